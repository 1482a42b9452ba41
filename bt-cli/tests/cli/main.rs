//! Runs the `bt` command on files in a temporary folder.

mod check;
mod graph;
mod kinds;
mod pasted;
mod run;
mod run_failures;
mod run_files;
mod show;
mod support;
