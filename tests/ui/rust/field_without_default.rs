use bt_core::prelude::*;

struct Mood;

behavior_tree! {
    struct Guard { mood: Mood }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        true
    }
}

fn main() {}
