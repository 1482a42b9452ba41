//! Sets of kinds, which several trees share.

use bt_core::prelude::*;

/// Nothing in here is in scope where the trees are.
mod library {
    use bt_core::prelude::*;

    #[derive(Default)]
    pub struct Npc {
        pub log: Vec<String>,
    }

    pub trait Speaks {
        fn say(&mut self, text: &str);
    }

    impl Speaks for Npc {
        fn say(&mut self, text: &str) {
            self.log.push(text.to_owned());
        }
    }

    pub struct Swing(pub u32);

    impl Task<Npc> for Swing {
        fn tick(&mut self, npc: &mut Npc, _: f32) -> Status {
            npc.say(&format!("swing {}", self.0));
            Status::Running
        }

        fn end(&mut self, npc: &mut Npc, _: bool) {
            npc.say("end");
        }
    }

    pub fn reach(size: u32) -> u32 {
        size * 2
    }

    kind_set! {
        pub mod melee {
            use super::{Npc, Speaks as _, Swing, reach};

            fn tick(&mut self, npc: &mut Npc, seconds: f32);

            #[node("game.ammo")]
            fn has_ammo(count: u32 = 1) { self.ammo >= count }

            #[node("melee.swing")]
            fn swing(size: u32 = 1) {
                sequence { wind_up, task(Swing(reach(size))) }
            }

            fn wind_up() {
                sequence { npc.say(&format!("up {}", seconds * 2.0)), wait(0.0) }
            }

            fn boast(reach: u32) {
                npc.say(&[reach].map(crate::sets::library::reach)[0].to_string())
            }
        }
    }

    kind_set! {
        pub(crate) mod talk {
            use super::Speaks;

            fn tick(&mut self, speaker: &mut impl Speaks, count: &mut u32, dt: f32);

            fn greet() { { speaker.say("hello"); *count += 1 } }
        }
    }
}

use library::{Npc, melee};

kind_set! {
    mod timing {
        fn twice() { repeat(2) { child } }
    }
}

/// The set's items of these names must not be mistaken for them.
struct Swing;

impl Task<Npc> for Swing {
    fn tick(&mut self, npc: &mut Npc, _: f32) -> Status {
        npc.log.push(format!("own swing {}", reach()));
        Status::Running
    }
}

fn reach() -> u32 {
    99
}

#[test]
fn a_set_keeps_the_meaning_of_its_names() {
    behavior_tree! {
        #[tree(kinds(melee))]
        struct Knight { ammo: u32 = 1 }

        fn tick(&mut self, cx: &mut Npc, dt: f32) {
            selector { sequence { has_ammo, boast(4), swing(size = 3) }, task(Swing), wait }
        }

        fn wait() { cx.log.push("own wait".into()) }
    }

    let (mut knight, mut npc) = (Knight::new(), Npc::default());
    assert_eq!(knight.tick(&mut npc, 0.25), Status::Running);
    assert_eq!(knight.is_doing("swing"), Ok(true));
    let labels: Vec<_> = knight.nodes().iter().map(ToString::to_string).collect();
    assert!(
        labels.contains(&"task(melee::Swing(melee::reach(size)))".to_owned()),
        "{labels:?}"
    );
    knight.abort(&mut npc);
    knight.ammo = 0;
    knight.tick(&mut npc, 0.25);
    assert_eq!(npc.log, ["8", "up 0.5", "swing 6", "end", "own swing 99"]);
}

#[test]
fn a_tree_takes_several_sets() {
    behavior_tree! {
        #[tree(kinds(library::talk, timing), kinds(self::melee))]
        struct Herald;

        fn tick(&mut self, me: &mut Npc, greetings: &mut u32, _: f32) { twice { greet } }
    }

    let (mut herald, mut npc, mut greetings) = (Herald::new(), Npc::default(), 0);
    assert_eq!(herald.tick(&mut npc, &mut greetings, 0.1), Status::Running);
    assert_eq!(herald.tick(&mut npc, &mut greetings, 0.1), Status::Success);
    assert_eq!((greetings, npc.log.len()), (2, 2));
}

#[test]
fn a_file_uses_the_kinds_of_a_set() {
    trait Fires {
        fn open_fire(&mut self) {}
    }

    impl Fires for Npc {}

    include_tree! {
        "bt-core/doc/Gunner.tbt",
        #[tree(kinds(melee))]
        struct Gunner { ammo: u32 = 2 }

        fn tick(&mut self, npc: &mut Npc, dt: f32);
    }

    let (mut gunner, mut npc) = (Gunner::new(), Npc::default());
    assert_eq!(gunner.tick(&mut npc, 0.1), Status::Success);
    gunner.ammo = 1;
    assert_eq!(gunner.tick(&mut npc, 0.1), Status::Failure);
}
