//! Reads any bytes as a `.tbt` file, renders its diagnostics, and writes it back.

#![no_main]

#[path = "../../../bt-compiler/tests/reader/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| invariants::check(bytes));
