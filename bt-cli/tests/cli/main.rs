//! Runs the `bt` command on files in a temporary folder.

mod check;
mod graph;
mod kinds;
mod pasted;
mod run;
mod show;
mod support;
