//! How each need is met. These trees know nothing of the site.

use bt_core::prelude::*;
use serde::Serialize;

use super::site::{BUNKS, Colonist, KITCHEN};

behavior_tree! {
    #[derive(Clone, Serialize)]
    pub struct Eat;

    fn tick(&mut self, me: &mut Colonist, dt: f32) {
        sequence { me.walk_to(KITCHEN), me.tell("eats"), wait(3.0), me.hunger = 0.0 }
    }
}

behavior_tree! {
    #[derive(Clone, Serialize)]
    pub struct Sleep;

    fn tick(&mut self, me: &mut Colonist, dt: f32) {
        sequence { me.walk_to(BUNKS), me.tell("sleeps"), wait(6.0), me.fatigue = 0.0 }
    }
}
