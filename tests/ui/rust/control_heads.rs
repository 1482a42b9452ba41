use bt_core::prelude::*;

behavior_tree! {
    struct Guard { pause: Option<f32>, posts: Vec<f32> }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence {
            @for _ in 0..self.posts.len() { wait(1.0) },
            @if self.pause { wait(1.0) },
        }
    }
}

#[derive(Clone, Default)]
enum Pause { #[default] Endless, For(f32) }

behavior_tree! {
    struct Sentry { pause: Pause }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        @match self.pause { Pause::For(pause) => wait(pause) }
    }
}

fn main() {}
