use bt_core::prelude::*;

behavior_tree! {
    struct Guard;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        hundreds
    }

    fn hundreds() { sequence { tens, tens, tens, tens, tens, tens, tens, tens, tens, tens } }
    fn tens() { sequence { ones, ones, ones, ones, ones, ones, ones, ones, ones, ones } }
    fn ones() { sequence { ten, ten, ten, ten, ten, ten, ten, ten, ten, ten } }
    fn ten() { sequence { true, true, true, true, true, true, true, true, true, true } }
}

fn main() {
    let mut guard = Guard::new();
    guard.tick(&mut (), 0.1);
    guard.abort(&mut ());
}
