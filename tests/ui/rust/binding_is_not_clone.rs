use bt_core::prelude::*;

struct Path;

behavior_tree! {
    struct Guard { path: Option<Path> }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        @while let Some(path) = self.path { drop(path) }
    }
}

fn main() {}
