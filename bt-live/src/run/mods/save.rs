//! Saves an agent with the name of its mod, and finds that mod again.

use std::ptr;

use bt_compiler::diagnostic::excerpt;
use bt_core::__private::{LoadedBody, LoadsBuilds, TakesMods};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::load::LOADED;
use super::modded::Modded;
use crate::run::agent::SavedRun;
use crate::sync::lock;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Modded")]
struct Saved<T, B> {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    tree: T,
    run: Option<SavedRun<B>>,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(D::Error::custom(format_args!(
            "the save has format version {other}, but this build of bt-live reads version {VERSION}"
        ))),
    }
}

impl<T: TakesMods<Body: Serialize> + Serialize> Serialize for Modded<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = Saved {
            version: VERSION,
            tree: &**self,
            run: self.0.save_run(),
        };
        saved.serialize(serializer)
    }
}

impl<'de, T: TakesMods<Body: LoadsBuilds> + Deserialize<'de>> Deserialize<'de> for Modded<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::<T, LoadedBody<T::Body>>::deserialize(deserializer)?;
        let mut agent = Self::new(saved.tree);
        let Some(run) = saved.run else {
            return Ok(agent);
        };
        let loaded = lock(&LOADED).clone().into_iter();
        let ours = loaded.filter(|(it, _)| it.map(ptr::from_ref) == T::source().map(ptr::from_ref));
        let named = (ours.filter_map(|(_, it)| it.upgrade())).filter(|it| it.name == run.name);
        // Of those that are as good, this is the one loaded last.
        let Some(program) = named.max_by_key(|it| run.fits(it)) else {
            return Err(D::Error::custom(format_args!(
                "the save runs the mod `{}`, which is not loaded",
                excerpt(&run.name)
            )));
        };
        let loaded = agent.0.load_run(&program, run, |body| body.0);
        loaded.map_err(|why| D::Error::custom(format_args!("the save is impossible: {why}")))?;
        Ok(agent)
    }
}
