use bt_core::prelude::*;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        rest
    }

    #[node("game.rest")]
    fn rest() { true }

    #[node("game.rest")]
    #[node(rest)]
    fn rest() { false }
}

fn main() {}
