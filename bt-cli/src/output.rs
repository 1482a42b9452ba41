//! Results go to standard output, and messages to standard error.
//!
//! Both lose their colors under `NO_COLOR` and away from a terminal.

use std::io::{self, ErrorKind, Write};

use clap::builder::styling::AnsiColor;

use crate::Failure;

/// Prints a result. A pipe that closes early, as with `head`, is not a failure.
pub fn result(text: &str) -> Result<(), Failure> {
    finish(io::stdout().lock(), text)
}

/// Prints a result that has colors in it.
pub fn styled_result(text: &str) -> Result<(), Failure> {
    finish(anstream::stdout().lock(), text)
}

/// Prints a message and a line end.
pub fn message(text: &str) {
    // There is nowhere left to tell of a failure.
    _ = writeln!(anstream::stderr(), "{text}");
}

pub fn error(reason: &str) {
    let style = AnsiColor::BrightRed.on_default().bold();
    message(&format!("{style}error{style:#}: {reason}"));
}

fn finish(mut out: impl Write, text: &str) -> Result<(), Failure> {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Usage(format!("cannot write the output: {cause}")))
        }
        _ => Ok(()),
    }
}

pub fn count(number: usize, noun: &str) -> String {
    match number {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{number} {noun}s"),
    }
}
