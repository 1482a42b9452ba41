//! `Reloading`, with real saves of the files that these trees were compiled from.

mod keeping;
mod mixed;
mod refusals;
mod state;
mod switching;
