use bt_core::prelude::*;

struct Reload;

impl Task<()> for Reload {
    fn tick(&mut self, _: &mut (), _: f32) -> Status {
        Status::Running
    }
}

behavior_tree! {
    #[derive(Clone)]
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        task(Reload)
    }
}

fn main() {}
