//! `Reloading`, with real saves of the files that these trees were compiled from.

macro_rules! include_copy {
    ($($input:tt)*) => { bt_live_tests::with_copy! { include_tree $($input)* } };
}

mod mixed;
mod refusals;
mod state;
mod switching;
