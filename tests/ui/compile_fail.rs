//! What each kind of mistake looks like in a build.
//!
//! After changing a message, run `TRYBUILD=overwrite cargo test -p bt-ui-tests` and read the diff.

#[test]
fn mistakes_are_reported_as_recorded() {
    let cases = trybuild::TestCases::new();
    for topic in ["items", "nodes", "rust", "files", "lints"] {
        cases.compile_fail(format!("{topic}/*.rs"));
    }
}
