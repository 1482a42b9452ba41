//! Runs the `bt` command on files in a temporary folder.

mod cause_model;
mod check;
mod edit;
mod engine;
mod fmt;
mod graph;
mod kinds;
mod names;
mod parameters;
mod pasted;
mod project;
mod replay;
mod run;
mod run_causes;
mod run_failures;
mod run_files;
mod show;
mod support;
