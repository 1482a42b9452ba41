//! Villagers that mostly wait, as a tree and as a state machine that is polled. About 1% are awake,
//! and one is alarmed on each frame.

use bevy_app::prelude::*;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_time::Time;
use bt_bevy::prelude::*;

use crate::guard::{Npc, Own};

/// A villager's shortest rest is this many frames.
const REST: u16 = 344;

fn step(npc: &mut Npc, id: u8) {
    npc.roll();
    npc.act(id);
}

fn rest(npc: &Npc) -> f32 {
    f32::from(REST + (npc.rng >> 20 & 63) as u16)
}

struct Move {
    id: u8,
    left: u8,
}

type Cx<'a, 'w, 's> = Agent<'a, 'w, 's, Own<Serial>>;

impl Task<Cx<'_, '_, '_>> for Move {
    fn start(&mut self, cx: &mut Cx) {
        self.left = cx.own.move_length();
    }

    fn tick(&mut self, cx: &mut Cx, _: f32) -> Status {
        step(&mut cx.own, self.id);
        self.left -= 1;
        if self.left == 0 {
            Status::Success
        } else {
            Status::Running
        }
    }

    fn end(&mut self, cx: &mut Cx, aborted: bool) {
        cx.own.aborts += u32::from(aborted);
    }
}

behavior_tree! {
    struct Routine { alarm: bool }

    fn tick(&mut self, cx: &mut Cx<'_, '_, '_>, dt: f32) {
        selector {
            when(self.alarm, aborts = lower_priority, watch = [self.alarm]) {
                sequence { task(Move { id: 1, left: 0 }), self.alarm = false }
            },
            sequence {
                step(&mut cx.own, 2),
                wait(rest(&cx.own)),
                task(Move { id: 3, left: 0 }),
                wait(rest(&cx.own)),
            },
        }
    }
}

#[derive(Component, Default)]
struct Machine {
    alarm: bool,
    state: State,
    steps: u8,
    timer: f32,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    RestBefore,
    RestAfter,
    #[default]
    Idle,
    Walk,
    Flee,
}

impl Machine {
    #[inline]
    fn tick(&mut self, npc: &mut Mut<'_, Npc>, dt: f32) {
        if self.alarm && self.state != State::Flee {
            npc.aborts += u32::from(self.state == State::Walk);
            (self.state, self.steps) = (State::Flee, npc.move_length());
        }
        if matches!(self.state, State::RestBefore | State::RestAfter) {
            self.timer -= dt;
            if self.timer > 0.0 {
                return;
            }
        }
        match self.state {
            State::Idle => {
                step(npc, 2);
                (self.state, self.timer) = (State::RestBefore, rest(npc) - dt);
                return;
            }
            State::RestAfter => {
                self.state = State::Idle;
                return;
            }
            State::RestBefore => (self.state, self.steps) = (State::Walk, npc.move_length()),
            State::Walk | State::Flee => {}
        }
        step(npc, if self.state == State::Flee { 1 } else { 3 });
        self.steps -= 1;
        if self.steps == 0 && self.state == State::Flee {
            (self.state, self.alarm) = (State::Idle, false);
        } else if self.steps == 0 {
            (self.state, self.timer) = (State::RestAfter, rest(npc) - dt);
        }
    }
}

/// Returns the app with the state machines, and the one with the plugin.
pub fn apps(agents: u32) -> [App; 2] {
    let mut polled = village::<Machine>(agents, |machine| machine.alarm = true);
    polled.add_systems(
        Update,
        |mut all: Query<(&mut Machine, &mut Npc)>, time: Res<Time>| {
            let dt = time.delta_secs();
            all.iter_mut()
                .for_each(|(mut machine, mut npc)| machine.tick(&mut npc, dt));
        },
    );
    let mut asleep =
        village::<Behavior<Routine>>(agents, |behavior| behavior.tree_mut().alarm = true);
    asleep.add_plugins(BehaviorPlugin::<Routine, Own<Serial>>::new());
    [polled, asleep]
}

fn village<B: Component<Mutability = Mutable> + Default>(agents: u32, alarm: fn(&mut B)) -> App {
    let mut app = crate::empty_app();
    let villagers = (0..agents).map(|index| (B::default(), Npc::new(index)));
    let ids: Vec<_> = app.world_mut().spawn_batch(villagers).collect();
    app.add_systems(
        First,
        move |mut brains: Query<&mut B>, mut frame: Local<usize>| {
            alarm(
                &mut brains
                    .get_mut(ids[*frame * 7919 % ids.len()])
                    .expect("nobody leaves"),
            );
            *frame += 1;
        },
    );
    app
}
