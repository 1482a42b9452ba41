//! Loads the run of a mod from a save of version 1.

use std::mem::discriminant;

use bt_compiler::fingerprint::fingerprint;
use bt_core::__private::{
    BodyState, LoadedBody, Run, Tickets, place_common, place_event, place_group,
};
use bt_core::{Losses, Value};
use serde::Deserialize;

use super::instance::Instance;
use crate::run::interpret::{Program, SavedNodes, SavedShared};

#[derive(Deserialize)]
#[serde(rename = "SavedRun", bound = "LoadedBody<B>: Deserialize<'de>")]
pub(super) struct ReleasedRun<B> {
    pub name: String,
    shape: String,
    /// They go by the names of their fields.
    pub keys: Vec<(String, Value)>,
    shared: SavedShared,
    nodes: SavedNodes,
    bodies: Vec<LoadedBody<B>>,
}

impl<B: BodyState> ReleasedRun<B> {
    /// Whether the version has the same shape, and its leaves read the same but for their numbers.
    pub fn fits(&self, version: &Program) -> bool {
        let print = version.released_shape.get_or_init(|| {
            let print = fingerprint(&version.tree, &[]);
            format!("{:x}{}", print.hashes[0], print.marks)
        });
        self.shape == *print
    }

    /// The save knows its nodes only by their ids, so after an edit it keeps nothing of theirs.
    pub fn load_into(self, instance: &mut Instance<B>) -> Result<(), &'static str> {
        let (fits, mut losses) = (self.fits(&instance.version), Losses::default());
        place_common(
            instance,
            self.shared.clock,
            self.shared.home,
            Tickets::default(),
        );
        for (name, held) in self.shared.events {
            let inbox = instance.inbox(&name);
            place_event(instance, inbox, held, &mut losses);
        }
        for (name, deadline) in self.shared.groups {
            place_group(instance, &name, deadline, &mut losses);
        }
        let bodies: Vec<_> = self.bodies.into_iter().map_while(|body| body.0).collect();
        losses.run = !fits
            || !bodies
                .iter()
                .map(discriminant)
                .eq(instance.bodies.iter().map(discriminant));
        if !losses.run {
            instance.state.load_nodes(&instance.version, self.nodes)?;
            instance.bodies = bodies;
        }
        instance.losses = losses;
        Ok(())
    }
}
