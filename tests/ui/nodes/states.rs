use bt_core::prelude::*;

behavior_tree! {
    struct Boss;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence {
            goto(calm),
            states {
                calm => sequence { event_take("Hit", "damage", queue = 0), goto(angyr) },
                angry => goto(calm),
                angry => wait(1.0),
            },
        }
    }
}

fn main() {}
