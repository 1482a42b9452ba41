use bt_core::prelude::*;

behavior_tree! {
    struct Guard { moods: Vec<bool> }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence { rest(true), escort(true) { wait(1.0) }, @for idle in self.moods { idle } }
    }

    fn rest(idle: bool) { idle }

    fn escort(child: bool) { child }
}

fn main() {}
