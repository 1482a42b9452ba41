//! Files with `param`, `key` and `local` lines: run from Rust, saved, patched, reloaded and as mods.
//! The differential test holds the interpreter to compiled code on them.

#![expect(clippy::float_cmp, reason = "the numbers are exact in binary")]

mod compiled;
mod interpreted;
