//! Saves and loads an agent that may be interpreted. `docs/saving.md` describes the format.

use std::mem::discriminant;
use std::sync::Arc;

use bt_compiler::diagnostic::excerpt;
use bt_compiler::fingerprint::fingerprint;
use bt_core::__private::{BodyState, LoadedBody, LoadsBuilds, Reloadable};
use bt_core::Value;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Reloading;
use super::instance::Instance;
use super::save::{Saved, write_interpreted};
use crate::run::interpret::{Program, SavedNodes, SavedShared};
use crate::run::mods;
use crate::run::versions::Versions;

/// `B` is what a kind's body is saved or loaded as.
#[derive(Serialize, Deserialize)]
struct SavedRun<B> {
    name: String,
    shape: String,
    keys: Vec<(String, Value)>,
    shared: SavedShared,
    nodes: SavedNodes,
    bodies: Vec<B>,
}

type LoadedRun<T> = SavedRun<LoadedBody<<T as Reloadable>::Body>>;

impl<B> SavedRun<B> {
    /// Whether its nodes mean the same in this version.
    fn fits(&self, version: &Program) -> bool {
        self.shape == *shape(version)
    }
}

/// It ignores numbers, so that a file which has only been tuned goes on.
fn shape(version: &Program) -> &String {
    version.shape.get_or_init(|| {
        let print = fingerprint(&version.tree, &[]);
        format!("{:x}{}", print.hashes[0], print.marks)
    })
}

impl<T: Reloadable<Body: Serialize> + Serialize> Serialize for Reloading<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(instance) = &self.live.instance else {
            return self.tree.serialize(serializer);
        };
        let keys = instance.new_keys.0.iter();
        let run = SavedRun {
            name: instance.version.name.to_owned(),
            shape: shape(&instance.version).clone(),
            keys: keys.map(|(&key, &value)| (key.into(), value)).collect(),
            shared: instance.state.save_shared(&instance.version),
            nodes: instance.state.save_nodes(),
            bodies: instance.bodies.iter().collect(),
        };
        write_interpreted(&self.tree, self.mod_path().is_some(), &run, serializer)
    }
}

impl<'de, T: Reloadable<Body: LoadsBuilds> + Deserialize<'de>> Deserialize<'de> for Reloading<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (mut agent, run) = match Saved::<T, LoadedRun<T>>::deserialize(deserializer)? {
            Saved::Compiled(tree) => return Ok(Self::new(tree)),
            Saved::Reloaded(tree, run) => (Self::on_own_files(tree), run),
            Saved::Mod(tree, run) => (Self::following(tree, find_mod::<T, _>(&run)?), run),
        };
        if let Some(instance) = &mut agent.live.instance {
            let loaded = load(instance, &mut agent.tree, run);
            loaded
                .map_err(|why| D::Error::custom(format_args!("the save is impossible: {why}")))?;
        }
        Ok(agent)
    }
}

impl<T: Reloadable> Reloading<T> {
    /// An agent that interprets its own files as they are now, in a build that can.
    #[cfg_attr(
        not(feature = "reload"),
        expect(unused_mut, reason = "no file is followed")
    )]
    fn on_own_files(tree: T) -> Self {
        let mut agent = Self {
            tree,
            live: super::Live::default(),
        };
        #[cfg(feature = "reload")]
        if let Some(program) = Self::own_files().and_then(crate::run::files::current_version::<T>) {
            agent.switch(program);
        }
        agent
    }
}

/// Of the mods that suit the save equally well, this is the one loaded last.
fn find_mod<T: Reloadable, E: Error>(run: &LoadedRun<T>) -> Result<Arc<Versions>, E> {
    let fits = |versions: &Arc<Versions>| versions.latest().is_some_and(|latest| run.fits(&latest));
    mods::loaded(T::source(), &run.name)
        .into_iter()
        .max_by_key(fits)
        .ok_or_else(|| {
            E::custom(format_args!(
                "the save runs the mod `{}`, which is not loaded",
                excerpt(&run.name)
            ))
        })
}

/// Goes on from a save, as far as that still applies to the version.
fn load<T: Reloadable>(
    instance: &mut Instance<T::Body>,
    tree: &mut T,
    saved: LoadedRun<T>,
) -> Result<(), &'static str> {
    let version = &Arc::clone(&instance.version);
    let fits = saved.fits(version);
    for (field, value) in saved.keys {
        // A key that the file has dropped is out of everyone's reach.
        if let Some(key) = version.keys.iter().find(|key| key.field == field) {
            let write = |field, value| tree.write_field(field, value);
            _ = instance.new_keys.set(key, value, write);
        }
    }
    let groups = instance
        .bodies
        .iter_mut()
        .flat_map(|body| body.state_mut().groups().0);
    let groups: Vec<_> = groups.copied().collect();
    instance.state.load_shared(version, saved.shared, &groups);
    let bodies: Vec<_> = saved.bodies.into_iter().map_while(|body| body.0).collect();
    let is_whole = |body: &T::Body| !body.state().has_restarted();
    instance.has_restarted = !(fits
        && bodies.iter().all(is_whole)
        && (bodies.iter().map(discriminant)).eq(instance.bodies.iter().map(discriminant)));
    if !instance.has_restarted {
        instance.state.load_nodes(version, saved.nodes)?;
        instance.bodies = bodies;
    }
    instance.update_bodies();
    Ok(())
}
