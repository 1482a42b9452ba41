//! One version of a file and its subtrees, checked and ready to run. All agents share it.

mod bind;
mod intern;
mod load;
mod rust;
mod table;

pub(crate) use bind::Key;
pub(crate) use load::{Loader, Outcome, Texts};
pub(crate) use rust::Rust;
pub(crate) use table::Version;
