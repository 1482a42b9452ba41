use bt_core::prelude::*;

struct Npc;
struct Door;

kind_set! {
    mod broken {
        fn tick(&mut self, npc: &mut (), dt: f32) { wait(1.0) }

        fn greet() { super::greet() }
    }
}

kind_set! {
    mod everything {
        use super::*;
    }
}

kind_set! {
    mod people {
        use super::Npc;

        fn tick(&mut self, npc: &mut Npc, dt: f32);

        fn rest() { wait(1.0) }
    }
}

behavior_tree! {
    #[tree(kinds(broken))]
    struct Host;

    fn tick(&mut self, cx: &mut (), dt: f32) { greet }
}

behavior_tree! {
    #[tree(kinds(people))]
    struct Gate;

    fn tick(&mut self, door: &mut Door, dt: f32) { rest }
}

fn main() {}
