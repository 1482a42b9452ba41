//! The places where a tree can stand.

use bt_core::Trace;
use bt_core::prelude::*;
use bt_live_tests::Npc;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::code::{Boxed, spawn};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nesting {
    None,
    Slot,
    Task,
}

impl Nesting {
    pub const ALL: [Self; 3] = [Self::None, Self::Slot, Self::Task];
}

/// The outermost tree of an agent.
pub trait Outermost: Task<Npc> + Trace<Npc> + PartialEq + Serialize + DeserializeOwned {
    /// How many nodes stand above the random tree.
    const DEPTH: usize = 1;

    fn spawn() -> Self;

    /// The random tree, if a game can reach it.
    fn subject(&self) -> Option<&Boxed>;
    fn subject_mut(&mut self) -> Option<&mut Boxed>;
}

impl Outermost for Boxed {
    const DEPTH: usize = 0;

    fn spawn() -> Self {
        spawn()
    }

    fn subject(&self) -> Option<&Boxed> {
        Some(self)
    }

    fn subject_mut(&mut self) -> Option<&mut Boxed> {
        Some(self)
    }
}

behavior_tree! {
    #[derive(PartialEq, Serialize, Deserialize)]
    pub struct InSlot { inner: Boxed = spawn() }

    fn tick(&mut self, npc: &mut Npc, dt: f32) { slot(self.inner) }
}

impl Outermost for InSlot {
    fn spawn() -> Self {
        Self::new()
    }

    fn subject(&self) -> Option<&Boxed> {
        Some(&self.inner)
    }

    fn subject_mut(&mut self) -> Option<&mut Boxed> {
        Some(&mut self.inner)
    }
}

behavior_tree! {
    #[derive(PartialEq, Serialize, Deserialize)]
    pub struct InTask;

    fn tick(&mut self, npc: &mut Npc, dt: f32) { task::<Boxed>(spawn()) }
}

impl Outermost for InTask {
    fn spawn() -> Self {
        Self::new()
    }

    fn subject(&self) -> Option<&Boxed> {
        None
    }

    fn subject_mut(&mut self) -> Option<&mut Boxed> {
        None
    }
}
