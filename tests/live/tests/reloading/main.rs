//! `Reloading`, with real saves of the files that these trees were compiled from.

mod mixed;
mod refusals;
mod state;
mod switching;
