//! Records what a world answers, so that trees can be timed without it.

use std::slice::Iter;

use bt_core::ObjectId;
use bt_core::host::{
    Body, Destination, Find, Locate, MoveToken, Navigate, ObjectSearch, Progress, Random,
};
use bt_world::Agent;

#[derive(Default)]
pub struct Tape {
    selves: Vec<Me>,
    /// What each search found, and then `None`.
    finds: Vec<Option<(ObjectId, [f32; 3])>>,
    points: Vec<Option<[f32; 3]>>,
    progress: Vec<Progress>,
    draws: Vec<f32>,
}

/// What an agent knows of itself as its tick begins.
#[derive(Clone, Copy, Default)]
struct Me {
    id: ObjectId,
    position: [f32; 3],
    latest_move: MoveToken,
}

pub struct Recorder<'a> {
    agent: Agent<'a>,
    tape: &'a mut Tape,
}

pub struct Player<'a> {
    me: Me,
    selves: Iter<'a, Me>,
    finds: Iter<'a, Option<(ObjectId, [f32; 3])>>,
    points: Iter<'a, Option<[f32; 3]>>,
    progress: Iter<'a, Progress>,
    draws: Iter<'a, f32>,
}

impl Tape {
    /// The context for one tick.
    pub fn recording<'a>(&'a mut self, agent: Agent<'a>) -> Recorder<'a> {
        self.selves.push(Me {
            id: agent.id(),
            position: agent.position(),
            latest_move: agent.latest_move(),
        });
        Recorder { agent, tape: self }
    }

    pub fn player(&self) -> Player<'_> {
        Player {
            me: Me::default(),
            selves: self.selves.iter(),
            finds: self.finds.iter(),
            points: self.points.iter(),
            progress: self.progress.iter(),
            draws: self.draws.iter(),
        }
    }
}

impl Player<'_> {
    /// The context for the next tick.
    pub fn next_agent(&mut self) -> &mut Self {
        self.me = read(&mut self.selves);
        self
    }
}

fn write<T: Copy>(track: &mut Vec<T>, answer: T) -> T {
    track.push(answer);
    answer
}

fn read<T: Copy>(track: &mut Iter<'_, T>) -> T {
    *track.next().expect("the tape is as long as the run")
}

impl Body for Recorder<'_> {
    fn id(&self) -> ObjectId {
        self.agent.id()
    }

    fn position(&self) -> [f32; 3] {
        self.agent.position()
    }
}

impl Body for Player<'_> {
    fn id(&self) -> ObjectId {
        self.me.id
    }

    fn position(&self) -> [f32; 3] {
        self.me.position
    }
}

impl Find for Recorder<'_> {
    fn find(&mut self, search: &mut ObjectSearch<'_>) {
        for object in self
            .agent
            .world()
            .nearby("#Target", search.center(), search.range() + 0.01)
        {
            self.tape.finds.push(Some((object.id(), object.position())));
        }
        self.tape.finds.push(None);
        self.agent.find(search);
    }
}

impl Find for Player<'_> {
    fn find(&mut self, search: &mut ObjectSearch<'_>) {
        while let Some((id, position)) = read(&mut self.finds) {
            search.offer(id, position);
        }
    }
}

impl Locate for Recorder<'_> {
    fn position_of(&mut self, object: ObjectId) -> Option<[f32; 3]> {
        write(&mut self.tape.points, self.agent.position_of(object))
    }
}

impl Locate for Player<'_> {
    fn position_of(&mut self, _: ObjectId) -> Option<[f32; 3]> {
        read(&mut self.points)
    }
}

impl Random for Recorder<'_> {
    fn random(&mut self) -> f32 {
        write(&mut self.tape.draws, self.agent.random())
    }
}

impl Random for Player<'_> {
    fn random(&mut self) -> f32 {
        read(&mut self.draws)
    }
}

impl Navigate for Recorder<'_> {
    fn set_destination(&mut self, destination: Destination) -> MoveToken {
        self.agent.set_destination(destination)
    }

    fn latest_move(&self) -> MoveToken {
        self.agent.latest_move()
    }

    fn progress(&mut self) -> Progress {
        write(&mut self.tape.progress, self.agent.progress())
    }

    fn stop(&mut self) {
        self.agent.stop();
    }

    fn reachable_point(&mut self, center: [f32; 3], radius: f32) -> Option<[f32; 3]> {
        write(
            &mut self.tape.points,
            self.agent.reachable_point(center, radius),
        )
    }
}

impl Navigate for Player<'_> {
    fn set_destination(&mut self, destination: Destination) -> MoveToken {
        std::hint::black_box(destination);
        self.me.latest_move = self.me.latest_move.next();
        self.me.latest_move
    }

    fn latest_move(&self) -> MoveToken {
        self.me.latest_move
    }

    fn progress(&mut self) -> Progress {
        read(&mut self.progress)
    }

    fn stop(&mut self) {}

    fn reachable_point(&mut self, _: [f32; 3], _: f32) -> Option<[f32; 3]> {
        read(&mut self.points)
    }
}
