//! Files with `param`, `key` and `local` lines: run from Rust, saved, patched, reloaded and as mods.
//! The differential test holds the interpreter to compiled code on them.

mod compiled;
mod interpreted;
