//! A page's own errors fail the test that has it open.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bt_live::__private::serve_with;

use crate::driver;
use crate::page::Page;

#[test]
fn an_error_while_a_page_loads_fails_its_test() {
    let Some(program) = driver::wanted() else {
        return;
    };
    let serve = |script| serve_with(Some(0), move |call| call.file(&[("main.js", script)]));
    let sound = serve("").unwrap();
    let page = &mut Page::open(&program, &sound.url());
    for (script, words) in [
        ("throw new Error('at once')", "at once"),
        ("Promise.reject('a promise')", "a promise"),
        ("let let", "SyntaxError"),
        ("import './missing.js'", "cannot load"),
    ] {
        let broken = serve(script).unwrap();
        page.visit(&broken.url());
        let test = AssertUnwindSafe(|| page.until("false"));
        let failure = catch_unwind(test).unwrap_err();
        let failure = failure.downcast_ref::<String>().unwrap();
        assert!(failure.starts_with("the page has thrown"), "{failure}");
        assert!(failure.contains(words), "{failure}");
        page.browser.run(page.browser.client.goto(&sound.url()));
    }
}
