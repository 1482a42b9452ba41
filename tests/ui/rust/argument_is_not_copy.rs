use bt_core::prelude::*;

behavior_tree! {
    struct Guard { name: String }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        greet(self.name.clone())
    }

    fn greet(name: String) { sequence { name.is_empty(), wait(1.0), name.is_ascii() } }
}

fn main() {}
