//! `Reloading`, with real saves of the files that these trees were compiled from.

include!(concat!(env!("OUT_DIR"), "/copies.rs"));

macro_rules! include_copy {
    ($($input:tt)*) => { with_copy! { include_tree $($input)* } };
}

mod refusals;
mod state;
mod support;
mod switching;
