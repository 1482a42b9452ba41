use bt_core::prelude::*;

fn idle() -> bool {
    true
}

fn event_take(name: &str) -> bool {
    name.is_empty()
}

behavior_tree! {
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        selector { event_take("Hit"), idle() }
    }
}

behavior_tree! {
    struct Clear;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        selector { { event_take("Hit") }, { idle() }, @event_take("Hit"), @idle() }
    }
}

fn main() {}
