use bt_core::prelude::*;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence {
            volley,
            volley(300),
            volley(cuont = 2),
            volley(1, 2),
        }
    }

    fn volley(count: u8) { count > 0 }
}

fn main() {}
