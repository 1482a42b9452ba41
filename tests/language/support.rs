//! A context that records what happens to it, and a task that reports to it.

use bt_core::prelude::*;

#[derive(Default)]
pub struct Diary {
    pub alarm: bool,
    lines: Vec<String>,
}

impl Diary {
    pub fn say(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    /// Records that a value was evaluated.
    pub fn note<T>(&mut self, line: &str, value: T) -> T {
        self.say(line);
        value
    }

    /// What was said since the last call.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.lines).join(", ")
    }
}

impl bt_core::host::Events for Diary {
    fn on_tree_event(&mut self, name: &str) {
        self.say(name);
    }
}

impl bt_core::host::Random for Diary {
    fn random(&mut self) -> f32 {
        0.5
    }
}

/// Succeeds on the last of its ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chore {
    pub name: &'static str,
    pub ticks: u32,
}

impl Chore {
    pub fn new(name: &'static str, ticks: u32) -> Self {
        Self { name, ticks }
    }
}

impl Task<Diary> for Chore {
    fn start(&mut self, diary: &mut Diary) {
        diary.say(format!("start {}", self.name));
    }

    fn tick(&mut self, diary: &mut Diary, _: f32) -> Status {
        diary.say(self.name);
        self.ticks = self.ticks.saturating_sub(1);
        if self.ticks == 0 {
            Status::Success
        } else {
            Status::Running
        }
    }

    fn end(&mut self, diary: &mut Diary, aborted: bool) {
        diary.say(format!(
            "{} {}",
            if aborted { "abort" } else { "end" },
            self.name
        ));
    }
}

/// The first letters of a tree's answers to some ticks of a second each.
pub fn answers<C: ?Sized>(tree: &mut impl Task<C>, cx: &mut C, ticks: usize) -> String {
    let letter = |_| match tree.tick(cx, 1.0) {
        Status::Success => 'S',
        Status::Failure => 'F',
        Status::Running => 'R',
    };
    (0..ticks).map(letter).collect()
}

/// What the diary gained in each of some ticks of a second.
pub fn story(tree: &mut impl Task<Diary>, diary: &mut Diary, ticks: usize) -> Vec<String> {
    let told = |_| {
        tree.tick(diary, 1.0);
        diary.take()
    };
    (0..ticks).map(told).collect()
}
