//! `task`, `slot`, `with`, and trees as tasks.

use std::rc::Rc;

use bt_core::prelude::*;

use crate::support::{Chore, Diary, answers, story};

#[test]
fn a_task_is_built_on_start_and_dropped_after_its_end() {
    struct Holder(Rc<()>);
    impl Task<Diary> for Holder {
        fn tick(&mut self, diary: &mut Diary, _: f32) -> Status {
            if diary.alarm {
                Status::Failure
            } else {
                Status::Running
            }
        }

        fn end(&mut self, diary: &mut Diary, aborted: bool) {
            diary.say(format!("{aborted} {}", Rc::strong_count(&self.0)));
        }
    }
    behavior_tree! {
        struct Owner { token: Rc<()> }
        fn tick(&mut self, cx: &mut Diary, dt: f32) { task(Holder(self.token.clone())) }
    }
    let (mut owner, mut diary) = (Owner::new(), Diary::default());
    let token = Rc::downgrade(&owner.token);
    answers(&mut owner, &mut diary, 2);
    assert_eq!(token.strong_count(), 2);
    diary.alarm = true;
    owner.tick(&mut diary, 0.0);
    assert_eq!((token.strong_count(), &*diary.take()), (1, "false 2"));

    diary.alarm = false;
    owner.tick(&mut diary, 0.0);
    owner.abort(&mut diary);
    assert_eq!((token.strong_count(), &*diary.take()), (1, "true 2"));

    owner.tick(&mut diary, 0.0);
    drop(owner);
    assert_eq!((token.strong_count(), &*diary.take()), (0, ""));
}

mod ai {
    use bt_core::prelude::*;

    use crate::support::Diary;

    #[derive(Default)]
    pub struct Say<T>(pub T);

    pub struct Idle;

    pub enum Gait {
        Walk,
        Run { speed: u8 },
    }

    impl Gait {
        pub fn faster(self) -> Self {
            match self {
                Self::Walk => Self::Run { speed: 1 },
                Self::Run { speed } => Self::Run { speed: speed + 1 },
            }
        }
    }

    impl<T: ToString> Task<Diary> for Say<T> {
        fn tick(&mut self, diary: &mut Diary, _: f32) -> Status {
            diary.note(&self.0.to_string(), Status::Success)
        }
    }

    impl Task<Diary> for Idle {
        fn tick(&mut self, diary: &mut Diary, _: f32) -> Status {
            diary.note("idle", Status::Success)
        }
    }

    impl Task<Diary> for Gait {
        fn tick(&mut self, diary: &mut Diary, dt: f32) -> Status {
            match *self {
                Self::Walk => Say("walk").tick(diary, dt),
                Self::Run { speed } => Say(speed).tick(diary, dt),
            }
        }
    }
}

#[test]
fn a_tasks_type_is_its_leading_path() {
    use ai::Idle;
    behavior_tree! {
        struct Typed;
        fn tick(&mut self, cx: &mut Diary, dt: f32) {
            sequence {
                task(Idle),
                task(ai::Gait::Walk),
                task(self::ai::Gait::Walk.faster().faster()),
                task(crate::tasks::ai::Gait::Run { speed: 7 }),
                task(ai::Say::<char>('x')),
                task(<ai::Say<u8>>::default()),
                task(value = ai::Say::<&str>("text")),
            }
        }
    }
    assert_eq!(
        story(&mut Typed::new(), &mut Diary::default(), 1),
        ["idle, walk, 2, 7, x, 0, text"]
    );
}

#[test]
fn any_other_task_names_its_type() {
    behavior_tree! {
        struct Named { next: Option<ai::Gait> = Some(ai::Gait::Walk) }
        fn tick(&mut self, cx: &mut Diary, dt: f32) {
            sequence {
                task::<ai::Say<&str>>(ai::Say("text")),
                task::<Box<dyn Task<Diary>>>(Box::new(ai::Idle)),
                task::<ai::Say<u8>>(with = *cx, value = ai::Say(1)),
                task::<ai::Gait>(self.next.take()?),
            }
        }
    }
    let (mut named, mut diary) = (Named::new(), Diary::default());
    assert_eq!(answers(&mut named, &mut diary, 2), "SF");
    assert_eq!(diary.take(), "text, idle, 1, walk, text, idle, 1");
}

struct Drain;

impl Task<(&mut Diary, &mut u32)> for Drain {
    fn tick(&mut self, (diary, left): &mut (&mut Diary, &mut u32), _: f32) -> Status {
        **left -= 1;
        diary.note(
            &left.to_string(),
            if **left == 0 {
                Status::Success
            } else {
                Status::Running
            },
        )
    }
}

#[test]
fn with_hands_a_task_a_field_or_a_part_of_the_context() {
    struct World {
        diary: Diary,
    }
    behavior_tree! {
        struct Lender { fuel: u32 = 2, spare: u32 = 1, drain: Drain = Drain }
        fn tick(&mut self, world: &mut World, dt: f32) {
            sequence {
                task(Drain, with = (&mut world.diary, &mut self.fuel)),
                task(Chore::new("dig", 1), with = world.diary),
                slot(self.drain, with = (&mut world.diary, &mut self.spare)),
            }
        }
    }
    let mut world = World {
        diary: Diary::default(),
    };
    assert_eq!(answers(&mut Lender::new(), &mut world, 2), "RS");
    assert_eq!(world.diary.take(), "1, 0, start dig, dig, end dig, 0");
}

#[test]
fn with_may_lend_the_whole_blackboard() {
    struct Spend;
    impl Task<Purse> for Spend {
        fn tick(&mut self, purse: &mut Purse, _: f32) -> Status {
            purse.coins -= 1;
            Status::Running
        }

        fn end(&mut self, purse: &mut Purse, _: bool) {
            purse.coins += 100;
        }
    }
    behavior_tree! {
        struct Purse { coins: u32 = 5 }
        fn tick(&mut self, cx: &mut (), dt: f32) { timeout(2) { task(Spend, with = *self) } }
    }
    let mut purse = Purse::new();
    assert_eq!(answers(&mut purse, &mut (), 3), "RRF");
    assert_eq!(purse.coins, 103);
}

#[test]
fn a_slot_runs_its_task_in_place() {
    behavior_tree! {
        struct Worker { chores: [Chore; 2] = [Chore::new("dig", 3), Chore::new("saw", 1)] }
        fn tick(&mut self, cx: &mut Diary, dt: f32) { sequence { chore(1), chore(self.chores.len() - 2) } }
        fn chore(index: usize) { slot(self.chores[index]) }
    }
    let (mut worker, mut diary) = (Worker::new(), Diary::default());
    assert_eq!(
        story(&mut worker, &mut diary, 2),
        ["start saw, saw, end saw, start dig, dig", "dig"]
    );
    worker.abort(&mut diary);
    assert_eq!((worker.chores[0].ticks, &*diary.take()), (1, "abort dig"));
}

#[test]
fn a_boxed_slot_is_filled_at_run_time() {
    struct Npc<'a>(&'a mut u8);
    struct Add(u8);
    impl Task<Npc<'_>> for Add {
        fn tick(&mut self, npc: &mut Npc<'_>, _: f32) -> Status {
            *npc.0 += self.0;
            Status::Success
        }
    }
    behavior_tree! {
        struct Caster { #[arg] spell: Box<dyn for<'a> Task<Npc<'a>>> }
        fn tick(&mut self, npc: &mut Npc<'_>, dt: f32) { slot(self.spell) }
    }
    let (mut caster, mut sum) = (Caster::new(Box::new(Add(1))), 0);
    caster.tick(&mut Npc(&mut sum), 0.0);
    caster.spell = Box::new(Caster::new(Box::new(Add(10))));
    caster.tick(&mut Npc(&mut sum), 0.0);
    assert_eq!(sum, 11);
}

#[test]
fn a_slot_may_borrow_its_task() {
    behavior_tree! {
        struct Helper<'a> { #[arg] chore: &'a mut dyn Task<Diary> }
        fn tick(&mut self, diary: &mut Diary, dt: f32) { slot(self.chore) }
    }
    let mut chore = Chore::new("dig", 2);
    let told = story(&mut Helper::new(&mut chore), &mut Diary::default(), 2);
    assert_eq!(told, ["start dig, dig", "dig, end dig"]);
    assert_eq!(chore.ticks, 0);
}

#[test]
fn a_slot_may_be_generic() {
    behavior_tree! {
        struct Twice<T> { #[arg] inner: T }
        fn tick<C>(&mut self, cx: &mut C, dt: f32) where T: Task<C> { repeat(2) { slot(self.inner) } }
    }
    assert_eq!(
        story(&mut Twice::new(ai::Idle), &mut Diary::default(), 2),
        ["idle", "idle"]
    );
}

behavior_tree! {
    struct Gun { shots: u32 }
    fn tick(&mut self, cx: &mut Diary, dt: f32) {
        selector {
            sequence { event_received("Jam"), task(Chore::new("clear", 9)) },
            cooldown(10) { { self.shots += 1; cx.say(format!("shot {}", self.shots)) } },
        }
    }
}

#[test]
fn task_starts_a_tree_afresh_and_slot_keeps_it() {
    behavior_tree! {
        struct Both { gun: Gun }
        fn tick(&mut self, cx: &mut Diary, dt: f32) { sequence { task(Gun::new()), slot(self.gun) } }
    }
    let mut both = Both::new();
    assert_eq!(
        story(&mut both, &mut Diary::default(), 2),
        ["shot 1, shot 1", "shot 1"]
    );
    assert_eq!(both.gun.shots, 1);
}

#[test]
fn an_inner_tree_hears_the_outer_ones_events_and_is_aborted_with_its_node() {
    behavior_tree! {
        struct Outer { gun: Gun }
        fn tick(&mut self, cx: &mut Diary, dt: f32) { timeout(1) { slot(self.gun) } }
    }
    let mut outer = Outer::new();
    assert!(outer.send_event("Jam"));
    assert_eq!(
        story(&mut outer, &mut Diary::default(), 2),
        ["start clear, clear", "abort clear"]
    );
}

#[test]
fn starting_a_tree_does_nothing_and_ending_it_aborts() {
    let (mut gun, mut diary) = (Gun::new(), Diary::default());
    gun.send_event("Jam");
    story(&mut gun, &mut diary, 1);
    Task::start(&mut gun, &mut diary);
    assert_eq!(story(&mut gun, &mut diary, 1), ["clear"]);
    Task::end(&mut gun, &mut diary, false);
    assert_eq!(diary.take(), "abort clear");
}
