//! Files that need what was not compiled in.

use bt_core::prelude::*;
use bt_live::Reloading;
use bt_live_tests::editing::{Edited, eventually, reload};
use bt_live_tests::include_copy;

#[test]
fn the_last_good_tree_runs_on_and_the_error_has_its_line() {
    include_copy! {
        "Refusals.tbt",
        struct Marker { alert: bool, name: String }

        fn tick(&mut self, cx: &mut (), dt: f32);

        #[node("game.mark")]
        fn mark(key: &'static str) { sequence { bb_set(key), wait(1000.0) } }

        #[node("game.alarm")]
        fn alarm(level: u8 = 1) { when(self.alert, aborts = both) { level > 0 } }

        #[node("game.tally")]
        fn tally(event: &'static str = "Hit") { event_received(event) }
    }
    let (file, mut tree) = (Edited::new("Refusals.tbt"), Reloading::new(Marker::new()));
    tree.tick(&mut (), 1.0);
    for (node, words) in [
        ("call Shoot", "the method `shoot` was not compiled in"),
        ("game.fly", "unknown kind `game.fly`"),
        ("hear", "`hear` needs `Body + Hearing`, which this build"),
        ("bb.has target", "`bb.has` needs `Locate`"),
        ("bb.number alert", "the field `alert` does not suit"),
        ("bb.set name", "the field `name` does not suit"),
        ("game.tally Miss", "not compiled in with these settings"),
        (
            "game.mark name",
            "`name` does not suit what `game.mark` does",
        ),
        ("game.alarm 300", "300 is not between 0 and 255"),
        ("game.alarm", "must be directly under a `selector`"),
        ("game.mark", "needs a value for `key`"),
    ] {
        file.save(&[node]);
        let error = || {
            tree.error()
                .map(|error| error.to_string())
                .unwrap_or_default()
        };
        eventually(|| error().contains(words));
        assert!(error().contains("Refusals.tbt:4:"), "{}", error());
        println!("{}", error());
        assert_eq!(tree.tick(&mut (), 1.0), Status::Running);
        assert!(std::ptr::eq(tree.nodes(), Marker::new().nodes()));
    }
    assert!(tree.explain().to_string().contains("988.00 s left"));

    reload::<Reloading<Marker>>(&file, &["bb.flag alert"]);
    assert_eq!(
        (tree.tick(&mut (), 1.0), tree.error()),
        (Status::Success, None)
    );
}

#[test]
fn a_subtree_that_is_compiled_into_a_kind_cannot_change() {
    macro_rules! with_path {
        ($path:tt) => {
            include_copy! {
                "Delegating.tbt",
                struct Delegating;

                fn tick(&mut self, cx: &mut (), dt: f32);

                #[node("game.rest")]
                fn rest() { subtree($path) }
            }
        };
    }
    bt_live_tests::with_copy!(with_path "Delegated.tbt");
    let (file, mut tree) = (
        Edited::new("Delegated.tbt"),
        Reloading::new(Delegating::new()),
    );
    tree.tick(&mut (), 1.0);
    file.save(&["wait 0"]);
    eventually(|| tree.error().is_some());
    let error = tree.error().unwrap().to_string();
    assert!(
        error.contains("Delegated.tbt` has changed, but it is compiled into `game.rest`"),
        "{error}"
    );
    file.restore();
    eventually(|| tree.error().is_none());
    assert!(std::ptr::eq(tree.nodes(), Delegating::new().nodes()));
}

#[test]
fn a_kind_is_refused_only_where_it_needs_a_host_trait_that_the_context_lacks() {
    include_copy! {
        "Lacking.tbt",
        struct Lacking { #[key] foe: Value, #[key] post: Option<[f32; 3]> }

        fn tick(&mut self, cx: &mut impl Sized, dt: f32);

        #[node("game.pause")]
        fn pause(seconds: f32, up_to: f32 = 0) { wait(seconds, up_to) }

        #[node("game.roam")]
        fn roam() { random_selector { nav_wander, chance } }

        #[node("game.has_foe")]
        fn has_foe() { bb_has("foe") }

        #[node("game.has_post")]
        fn has_post() { bb_has("post") }
    }
    let (file, mut tree) = (Edited::new("Lacking.tbt"), Reloading::new(Lacking::new()));
    tree.tick(&mut (), 1.0);
    for (node, words) in [
        ("game.roam", "`game.roam` needs `Random + Body + Navigate`"),
        ("game.has_foe", "`game.has_foe` needs `Locate`"),
        ("game.pause 1 2", "`game.pause` needs `Random`"),
    ] {
        file.save(&[node]);
        let error = || {
            tree.error()
                .map(|error| error.to_string())
                .unwrap_or_default()
        };
        eventually(|| error().contains(words));
        assert!(error().contains("Lacking.tbt:4:"), "{}", error());
        assert_eq!(tree.tick(&mut (), 1.0), Status::Running);
    }

    reload::<Reloading<Lacking>>(&file, &["game.pause 1000", "game.has_post"]);
    tree.post = Some([0.0; 3]);
    assert_eq!(tree.tick(&mut (), 1000.0), Status::Success);
}
