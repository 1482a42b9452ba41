use bt_core::prelude::*;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence {
            #[name = "nap"]
            wait(1.0),
            #[name(nap)]
            wait(2.0),
            #[name(" ")]
            wait(3.0),
            #[name("nap")]
            #[name("doze")]
            wait(4.0),
        }
    }
}

fn main() {}
