use bt_core::prelude::*;

#[derive(Clone)]
struct Mood;

behavior_tree! {
    struct Guard { mood: Mood = Mood }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        when(true, aborts = own_branch, watch = [self.mood]) { wait(1.0) }
    }
}

fn main() {}
