use bt_core::prelude::*;

behavior_tree! {
    struct Guard<T: Default> { spare: T }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        task(T::default())
    }
}

fn main() {}
