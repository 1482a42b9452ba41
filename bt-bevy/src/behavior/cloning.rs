//! What `EntityCloner` does with a `Behavior`, whose running tasks must never be copied.

use std::cell::Cell;

use bevy_ecs::component::ComponentCloneBehavior;
use bevy_ecs::entity::{ComponentCloneCtx, SourceComponent};
use bevy_ecs::prelude::*;
use bt_core::Tree;

use super::Behavior;
use crate::Mover;

thread_local! {
    /// The source and the target of the last `Mover` that was moved. A cloner visits components in
    /// any order, and lends no world until it has visited them all.
    static MOVED_MOVER: Cell<Option<[Entity; 2]>> = const { Cell::new(None) };
}

pub(crate) fn clone_mover(source: &SourceComponent, cloning: &mut ComponentCloneCtx) {
    if cloning.moving() {
        MOVED_MOVER.set(Some([cloning.source(), cloning.target()]));
    }
    if let Some(mover) = source.read::<Mover>() {
        cloning.write_target_component(mover.clone());
    }
}

impl<T: Tree + Send + Sync + 'static> Behavior<T> {
    /// For `EntityClonerBuilder::override_clone_behavior`. The clone is a fresh agent with these
    /// settings, a new tree and a seed of its own, and its `Mover` stands still.
    #[must_use]
    pub fn clone_as_new() -> ComponentCloneBehavior
    where
        T: Default,
    {
        ComponentCloneBehavior::Custom(|source, cloning| {
            if let Some(original) = source.read::<Self>() {
                cloning.write_target_component(Self::from(original.runner.__anew(T::default())));
            }
            let clone = cloning.target();
            let stop = move |world: &mut World| {
                if let Some(mut mover) = world.get_mut::<Mover>(clone) {
                    mover.stop();
                }
            };
            // What is deferred still comes before the clone gets its components.
            cloning.queue_deferred(move |world, _| world.commands().queue(stop));
        })
    }

    /// Bevy's default would copy a registered `Behavior` through reflection. A tree that is moved
    /// goes on if its `Mover` comes along, and is otherwise aborted.
    pub(super) fn leave_out_or_move(_: &SourceComponent, cloning: &mut ComponentCloneCtx) {
        if !cloning.moving() {
            return;
        }
        let [source, target] = [cloning.source(), cloning.target()];
        cloning.queue_deferred(move |world, _| {
            let mut source_entity = world.entity_mut(source);
            if let Some(mut behavior) = source_entity.get_mut::<Self>() {
                behavior.marks.is_moving = MOVED_MOVER.get() == Some([source, target]);
            }
            if let Some(mut behavior) = source_entity.take::<Self>() {
                behavior.marks.is_moving = false;
                world.entity_mut(target).insert(behavior);
            }
        });
    }
}
