//! An interpreted run as it is saved. `docs/mods.md` describes the format.

use std::mem::discriminant;
use std::sync::Arc;

use bt_compiler::fingerprint::fingerprint;
use bt_core::__private::{BodyState, Reloadable};
use bt_core::Value;
use serde::{Deserialize, Serialize};

use super::Agent;
use crate::run::interpret::{Program, SavedNodes, SavedShared};

/// `B` is what a kind's body is saved or loaded as.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedRun<B> {
    pub name: String,
    shape: String,
    keys: Vec<(String, Value)>,
    shared: SavedShared,
    nodes: SavedNodes,
    bodies: Vec<B>,
}

impl<B> SavedRun<B> {
    /// Whether its nodes mean the same in this version.
    pub fn fits(&self, version: &Program) -> bool {
        self.shape == *shape(version)
    }
}

/// It ignores numbers, so that a mod which has only been tuned goes on.
fn shape(version: &Program) -> &String {
    version.shape.get_or_init(|| {
        let print = fingerprint(&version.tree, &[]);
        format!("{:x}{}", print.hashes[0], print.marks)
    })
}

impl<T: Reloadable> Agent<T> {
    pub(crate) fn save_run(&self) -> Option<SavedRun<&T::Body>> {
        let run = self.run.as_ref()?;
        let keys = run.new_keys.0.iter();
        Some(SavedRun {
            name: run.version.name.to_owned(),
            shape: shape(&run.version).clone(),
            keys: keys.map(|(&key, &value)| (key.into(), value)).collect(),
            shared: run.state.save_shared(&run.version),
            nodes: run.state.save_nodes(),
            bodies: run.bodies.iter().collect(),
        })
    }

    /// Goes over to a version, and on from a save as far as that still applies.
    pub(crate) fn load_run<B>(
        &mut self,
        version: &Arc<Program>,
        saved: SavedRun<B>,
        body: impl Fn(B) -> Option<T::Body>,
    ) -> Result<(), &'static str> {
        self.switch(Arc::clone(version));
        let run = self.run.as_mut().expect("it has just been given one");
        let fits = saved.fits(version);
        for (field, value) in saved.keys {
            // A key that the mod has dropped is out of everyone's reach.
            if let Some(key) = version.keys.iter().find(|key| key.field == field) {
                let write = |field, value| self.compiled.write_field(field, value);
                _ = run.new_keys.set(key, value, write);
            }
        }
        let groups = run
            .bodies
            .iter_mut()
            .flat_map(|it| it.state_mut().groups().0);
        let groups: Vec<_> = groups.copied().collect();
        run.state.load_shared(version, saved.shared, &groups);
        let bodies: Vec<_> = saved.bodies.into_iter().map_while(body).collect();
        let is_whole = |body: &T::Body| !body.state().has_restarted();
        run.has_restarted = !(fits
            && bodies.iter().all(is_whole)
            && (bodies.iter().map(discriminant)).eq(run.bodies.iter().map(discriminant)));
        if !run.has_restarted {
            run.state.load_nodes(version, saved.nodes)?;
            run.bodies = bodies;
        }
        Ok(())
    }
}
