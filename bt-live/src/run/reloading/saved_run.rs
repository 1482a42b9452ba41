//! Saves and loads an agent that may be interpreted. `docs/save-format.md` describes the format.

use std::collections::BTreeMap;
use std::sync::Arc;

use bt_compiler::diagnostic::excerpt;
use bt_core::__private::{LoadsBuilds, Reloadable, RunLoader, SavesBuilds, save_run};
use bt_core::Value;
use serde::de::{Error, SeqAccess};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::instance::Instance;
use super::released::ReleasedRun;
use super::save::{Head, Interpreted, PARTS, Saved, VERSION};
use super::values::Loading;
use super::{Live, Reloading};
use crate::run::interpret::Program;
use crate::run::mods;
use crate::run::version::Key;

impl<T: Reloadable<Body: SavesBuilds> + Serialize> Serialize for Reloading<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(rename = "Reloading")]
        struct Wrapper<P> {
            __run: P,
        }

        match &self.live.instance {
            Some(instance) => Wrapper {
                __run: Parts(self, instance),
            }
            .serialize(serializer),
            None => self.tree.serialize(serializer),
        }
    }
}

/// They are a list, which unlike a tuple has its length in every format.
struct Parts<'a, T: Reloadable>(&'a Reloading<T>, &'a Instance<T::Body>);

impl<T: Reloadable<Body: SavesBuilds> + Serialize> Serialize for Parts<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(agent, instance) = self;
        let new_keys = (instance.version.keys.iter()).filter(|key| key.is_new && !key.is_constant);
        let keys = new_keys.filter_map(|key| {
            let value = instance.new_keys.get_new(key)?;
            // A key that a save lacks is loaded with its start.
            (value != Value::Empty || key.start.is_some()).then_some((key.name, value))
        });
        let keys: Vec<_> = keys.collect();
        let mut parts = serializer.serialize_seq(Some(PARTS))?;
        parts.serialize_element(&VERSION)?;
        parts.serialize_element(agent.mod_path().unwrap_or_default())?;
        parts.serialize_element(&instance.version.identity().hashes)?;
        parts.serialize_element(&agent.tree)?;
        parts.serialize_element(&keys)?;
        parts.serialize_element(instance)?;
        parts.end()
    }
}

impl<B: bt_core::__private::BodyState + SavesBuilds> Serialize for Instance<B> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        save_run(self, self.version.identity(), 0, serializer)
    }
}

impl<'de, T> Deserialize<'de> for Reloading<T>
where
    T: Reloadable<Body: LoadsBuilds, State: Deserialize<'de>> + Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match Saved::deserialize(deserializer)? {
            Saved::Compiled(tree) => Self::new(tree),
            Saved::Interpreted(agent) => agent,
        })
    }
}

impl<'de, T: Reloadable<Body: LoadsBuilds, State: Deserialize<'de>>> Interpreted<'de, T>
    for Reloading<T>
{
    type Released = ReleasedRun<T::Body>;

    fn load<A: SeqAccess<'de>>(head: Head<T>, mut run: A) -> Result<Self, A::Error> {
        let (live, program) = if !head.mod_path.is_empty() {
            find_mod(&head.mod_path, |program| {
                program.identity().is_only_tuned(head.hashes)
            })?
        } else if let Some(program) = Self::own_version() {
            (Live::default(), program)
        } else {
            return head.into_compiled(run).map(Self::new);
        };
        let mut instance = Instance::new::<T>(Arc::clone(&program));
        let loader = RunLoader {
            target: &mut Loading::<T>(&mut instance),
            identity: program.identity(),
            fields: 0,
        };
        let losses = run.next_element_seed(loader)?;
        instance.losses = losses.ok_or_else(|| Error::custom("the save ends too soon"))?;
        Ok(Self::loaded(head.tree, live, instance, head.keys, |key| {
            key.name
        }))
    }

    fn load_released<E: Error>(tree: T, mut run: Self::Released) -> Result<Self, E> {
        let (live, program) = find_mod(&run.name, |program| run.fits(program))?;
        let (mut instance, keys) = (Instance::new::<T>(program), std::mem::take(&mut run.keys));
        run.load_into(&mut instance)
            .map_err(|why| E::custom(format_args!("the save is impossible: {why}")))?;
        Ok(Self::loaded(tree, live, instance, keys, |key| key.field))
    }
}

impl<T: Reloadable> Reloading<T> {
    /// What its own files say now, in a build that can read them.
    fn own_version() -> Option<Arc<Program>> {
        #[cfg(feature = "reload")]
        return Self::own_files().and_then(crate::run::files::current_version::<T>);
        #[cfg(not(feature = "reload"))]
        None
    }

    fn loaded(
        mut tree: T,
        mut live: Live<T>,
        mut instance: Instance<T::Body>,
        keys: Vec<(String, Value)>,
        saved_name: fn(&Key) -> &'static str,
    ) -> Self {
        // A key that the file has dropped is out of everyone's reach.
        let keys: BTreeMap<_, _> = keys.into_iter().collect();
        for key in &instance.version.keys {
            if let Some(&value) = keys.get(saved_name(key)) {
                _ = instance
                    .new_keys
                    .set(key, value, |field, value| tree.write_field(field, value));
            }
        }
        // The game's own code may have left an event in the compiled tree.
        instance
            .state
            .collect_events(&instance.version, tree.state_mut());
        tree.retire();
        instance.update_bodies();
        live.instance = Some(Box::new(instance));
        Self { tree, live }
    }
}

/// Of the mods that suit the save equally well, this is the one loaded last.
fn find_mod<T: Reloadable, E: Error>(
    path: &str,
    fits: impl Fn(&Program) -> bool,
) -> Result<(Live<T>, Arc<Program>), E> {
    let loaded = mods::loaded(T::source(), path).into_iter();
    let latest = loaded.filter_map(|versions| Some((versions.numbered_latest()?, versions)));
    let ((generation, program), versions) = latest
        .max_by_key(|((_, program), _)| fits(program))
        .ok_or_else(|| {
            E::custom(format_args!(
                "the save runs the mod `{}`, which is not loaded",
                excerpt(path)
            ))
        })?;
    Ok((
        Live {
            instance: None,
            versions: Some(versions),
            generation,
        },
        program,
    ))
}
