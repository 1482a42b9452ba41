//! Leaves like a real game's: distance and cone tests, and steering. It shows how much of the
//! difference is left once the leaves do some work.

use bt_core::prelude::*;

use super::agent::Game;

type Vector = [f32; 3];

const POSTS: [Vector; 4] = [
    [9.0, 0.0, 9.0],
    [-9.0, 1.0, 9.0],
    [-9.0, 0.0, -9.0],
    [9.0, 2.0, -9.0],
];

/// The cosine of half of 110 degrees.
const CONE: f32 = 0.573_576_4;

pub struct Hunter {
    position: Vector,
    facing: Vector,
    /// The prey runs in a circle.
    prey: Vector,
    post: usize,
    strikes: u32,
}

impl Game for Hunter {
    fn new(index: u32) -> Self {
        let spread = |factor: u32| {
            f32::from((index.wrapping_add(1).wrapping_mul(factor) >> 24) as u8) / 8.0 - 16.0
        };
        let (position, prey) = (
            [spread(2_654_435_761), 0.0, spread(2_246_822_519)],
            [spread(3_266_489_917), 0.5, 14.0],
        );
        Self {
            position,
            facing: [0.0, 0.0, 1.0],
            prey,
            post: index as usize % POSTS.len(),
            strikes: 0,
        }
    }

    #[inline]
    fn advance(&mut self) {
        self.prey[0] -= self.prey[2] * 0.05;
        self.prey[2] += self.prey[0] * 0.05;
    }

    fn checksum(&self) -> u32 {
        self.position[0].to_bits().wrapping_add(self.strikes)
    }

    fn aborts(&self) -> u32 {
        0
    }
}

impl Hunter {
    #[inline]
    fn toward(&self, [x, y, z]: Vector) -> (Vector, f32) {
        let [x, y, z] = [
            x - self.position[0],
            y - self.position[1],
            z - self.position[2],
        ];
        let distance = (x * x + y * y + z * z).sqrt().max(0.001);
        ([x / distance, y / distance, z / distance], distance)
    }

    #[inline]
    fn steer(&mut self, to: Vector, step: f32) -> bool {
        let (direction, distance) = self.toward(to);
        self.facing = direction;
        for (position, direction) in self.position.iter_mut().zip(direction) {
            *position += direction * step.min(distance);
        }
        distance <= step
    }

    #[inline]
    pub fn in_reach(&self) -> bool {
        self.toward(self.prey).1 <= 2.0
    }

    #[inline]
    pub fn sees_prey(&self) -> bool {
        let (([x, y, z], distance), facing) = (self.toward(self.prey), self.facing);
        distance <= 12.0 && x * facing[0] + y * facing[1] + z * facing[2] >= CONE
    }

    #[inline]
    pub fn strike(&mut self) {
        self.strikes += 1;
    }

    #[inline]
    pub fn chase(&mut self) -> Status {
        if self.steer(self.prey, 0.7) {
            Status::Success
        } else {
            Status::Running
        }
    }

    #[inline]
    pub fn walk_to_post(&mut self) -> Status {
        if !self.steer(POSTS[self.post], 0.5) {
            return Status::Running;
        }
        self.post = (self.post + 1) % POSTS.len();
        Status::Success
    }
}

behavior_tree! {
    pub struct Hunt;

    fn tick(&mut self, cx: &mut Hunter, dt: f32) {
        reactive_selector {
            reactive_sequence { cx.in_reach(), sequence { cx.strike(), wait(3) } },
            reactive_sequence { cx.sees_prey(), cx.chase() },
            sequence { cx.walk_to_post(), wait(4) },
        }
    }
}

#[derive(Clone, Copy, Default)]
pub enum HandWritten {
    #[default]
    Moving,
    Recovering(f32),
    Resting(f32),
}

impl Task<Hunter> for HandWritten {
    #[inline]
    fn tick(&mut self, hunter: &mut Hunter, dt: f32) -> Status {
        let (state, left) = match (hunter.in_reach(), std::mem::take(self)) {
            (true, Self::Recovering(left)) => (Self::Recovering(left - dt), left - dt),
            (true, _) => {
                hunter.strike();
                (Self::Recovering(3.0 - dt), 3.0 - dt)
            }
            _ if hunter.sees_prey() => return hunter.chase(),
            (_, Self::Resting(left)) => (Self::Resting(left - dt), left - dt),
            _ if hunter.walk_to_post() == Status::Running => return Status::Running,
            _ => (Self::Resting(4.0 - dt), 4.0 - dt),
        };
        if left <= 0.0 {
            return Status::Success;
        }
        *self = state;
        Status::Running
    }
}
