//! Sends the text of `log` nodes to the story, and messages about reloads to standard error.

use std::cell::RefCell;

use log::{LevelFilter, Log, Metadata, Record};

use crate::output;

thread_local! {
    static SAID: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

struct Logger;

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target() == "bt"
    }

    fn log(&self, record: &Record<'_>) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let text = record.args().to_string();
        if record
            .module_path()
            .is_some_and(|module| module.starts_with("bt_core"))
        {
            SAID.with_borrow_mut(|said| said.push(text));
        } else {
            output::message(&text);
        }
    }

    fn flush(&self) {}
}

pub fn install() {
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(LevelFilter::Info);
    }
}

/// What `log` nodes have said since the last call.
pub fn take() -> Vec<String> {
    SAID.take()
}
