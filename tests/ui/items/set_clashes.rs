use bt_core::prelude::*;

kind_set! {
    mod melee {
        #[node("attack")]
        fn swing() { wait(1.0) }

        fn rest() { wait(2.0) }
    }
}

kind_set! {
    mod ranged {
        #[node("attack")]
        fn shoot() { wait(1.0) }
    }
}

behavior_tree! {
    #[tree(kinds(melee, ranged))]
    struct Soldier;

    fn tick(&mut self, cx: &mut (), dt: f32) { sequence { swing, shoot, rest } }

    fn rest() { wait(3.0) }
}

behavior_tree! {
    #[tree(kinds(melee, melee))]
    struct Brute;

    fn tick(&mut self, cx: &mut (), dt: f32) { swing }
}

fn main() {}
