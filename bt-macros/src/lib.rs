//! The procedural macros behind `bt-core`.
