use bt_core::prelude::*;

pub mod ai;

#[derive(Clone, Copy)]
pub struct Enemy {
    pub distance: f32,
}

pub struct Npc {
    pub enemy: Option<Enemy>,
    pub posts: Vec<u32>,
}

impl Npc {
    /// Fires one round.
    pub fn shoot(&mut self) -> bool {
        true
    }
}

behavior_tree! {
    pub struct Sentry { ammo: u32, alert: bool }

    fn tick(&mut self, cx: &mut Npc, dt: f32) {
        selector {
            when(self.alert, aborts = both, watch = [self.alert]) { volley(2) },
            sequence {
                cx.shoot(),
                wait(1.0, up_to = 0.0),
            },
            @if let Some(enemy) = cx.enemy as Option<Enemy> { enemy.distance < 3.0 },
            @for post in cx.posts as [u32] { post > 1 },
            @match self.ammo { 0 => idle, rounds => { volley(rounds) } },
            utility_selector { 1.0 => true, cx.enemy.map_or(0.0, |enemy| enemy.distance) => false },
            {
                let Some(first) = cx.posts.first() else { return false };
                if *first > cx.posts.last()? - 1 {
                    return Status::Running;
                }
            },
        }
    }

    /// Several shots in a row.
    fn volley(count: u32 = 1) {
        repeat(count) { { self.ammo -= 1; cx.shoot() } }
    }
}
