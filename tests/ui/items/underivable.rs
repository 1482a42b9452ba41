use bt_core::prelude::*;

behavior_tree! {
    #[derive(PartialEq, Eq, Hash)]
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        true
    }
}

fn main() {
    let _ = Guard::new() == Guard::new();
}
