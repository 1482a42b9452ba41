use bt_core::prelude::*;

behavior_tree! {
    struct Guard { pair: (u8, u8) }

    fn tick(&mut self, cx: &mut Vec<f32>, dt: f32) {
        sequence {
            @if let Some(pause) = cx.pop() { wait(pause) },
            @for pause in cx.to_vec() { wait(pause) },
            @match self.pair { (mut first, _) => first > 0 },
        }
    }
}

fn main() {}
