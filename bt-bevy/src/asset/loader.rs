//! Reads a tree's files from an asset source.

use std::any::type_name;
use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy_app::{App, PreUpdate};
use bevy_asset::io::{AssetReaderError, Reader};
use bevy_asset::{
    Asset, AssetApp, AssetEvent, AssetLoader, AssetPath, AssetServer, Handle, LoadContext,
    ReadAssetBytesError,
};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use bt_live::{LoadError, Mod};

use super::TreeAsset;

/// This is `Mod::load` for some context.
type Check<T> = fn(&str, &mut dyn FnMut(&str) -> io::Result<Vec<u8>>) -> Result<Mod<T>, LoadError>;

pub(super) fn install<T: 'static>(app: &mut App, check: Check<T>) {
    if !app.world().contains_resource::<Failures>() {
        app.init_resource::<Failures>()
            .init_asset::<Subtree>()
            .register_asset_loader(SubtreeLoader)
            .add_systems(PreUpdate, retry_failures);
    }
    let failures = app.world().resource::<Failures>().clone();
    app.register_asset_loader(TreeLoader { check, failures });
}

struct TreeLoader<T> {
    check: Check<T>,
    failures: Failures,
}

impl<T: 'static> TypePath for TreeLoader<T> {
    fn type_path() -> &'static str {
        type_name::<Self>()
    }

    fn short_type_path() -> &'static str {
        type_name::<Self>()
    }
}

impl<T: 'static> AssetLoader for TreeLoader<T> {
    type Asset = TreeAsset<T>;
    type Settings = ();
    type Error = BevyError;

    /// The check cannot wait for a source. So it is repeated, each time with the files that the last
    /// one asked for in vain.
    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<TreeAsset<T>> {
        let top = context.path().clone();
        let name = top.path().to_string_lossy().replace('\\', "/");
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let mut files = HashMap::from([(name.clone(), Ok(bytes))]);
        let mut subtrees = Vec::new();
        loop {
            let mut wanted = Vec::new();
            let checked = (self.check)(&name, &mut |path| match files.get(path) {
                Some(Ok(bytes)) => Ok(bytes.clone()),
                Some(Err(error)) => Err(as_io_error(error)),
                None => {
                    wanted.push(path.to_owned());
                    Err(io::ErrorKind::WouldBlock.into())
                }
            });
            if wanted.is_empty() {
                let watched = if checked.is_err() {
                    subtrees
                } else {
                    Vec::new()
                };
                self.failures.lock().push((top, watched));
                let file = checked?;
                if !file.warnings().is_empty() {
                    log::warn!("{}", file.warnings());
                }
                return Ok(TreeAsset(file));
            }
            for path in wanted {
                let subtree =
                    AssetPath::from(PathBuf::from(&path)).with_source(top.source().clone_owned());
                files.insert(path, context.read_asset_bytes(subtree.clone()).await);
                subtrees.push(subtree);
            }
        }
    }

    fn extensions(&self) -> &[&str] {
        &["tbt"]
    }
}

fn as_io_error(error: &ReadAssetBytesError) -> io::Error {
    match error {
        ReadAssetBytesError::AssetReaderError(AssetReaderError::NotFound(_)) => {
            io::ErrorKind::NotFound.into()
        }
        other => io::Error::other(other.to_string()),
    }
}

/// Each tree that has been read lately, with the subtrees that it asked for if it failed. Bevy
/// forgets the dependencies of a failed load, so the fix of a subtree would go unnoticed.
#[derive(Resource, Clone, Default)]
struct Failures(Arc<Mutex<Vec<Outcome>>>);

type Outcome = (AssetPath<'static>, Vec<AssetPath<'static>>);

impl Failures {
    fn lock(&self) -> MutexGuard<'_, Vec<Outcome>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// This empty asset makes Bevy tell when a file changes.
#[derive(Asset, TypePath)]
struct Subtree;

#[derive(TypePath)]
struct SubtreeLoader;

impl AssetLoader for SubtreeLoader {
    type Asset = Subtree;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, _: &mut dyn Reader, (): &(), _: &mut LoadContext<'_>) -> Result<Subtree> {
        Ok(Subtree)
    }
}

fn retry_failures(
    failures: Res<Failures>,
    server: Res<AssetServer>,
    mut events: MessageReader<AssetEvent<Subtree>>,
    mut watched: Local<HashMap<AssetPath<'static>, Vec<Handle<Subtree>>>>,
) {
    let outcomes = std::mem::take(&mut *failures.lock());
    for (tree, subtrees) in outcomes {
        if subtrees.is_empty() || !server.watching_for_changes() {
            watched.remove(&tree);
        } else {
            // The new handles are made while the old ones live, so a known file is not read again.
            let handles = subtrees.into_iter().map(|path| server.load(path));
            watched.insert(tree, handles.collect());
        }
    }
    for event in events.read() {
        for (tree, subtrees) in &*watched {
            if subtrees
                .iter()
                .any(|subtree| event.is_loaded_with_dependencies(subtree))
            {
                server.reload(tree.clone());
            }
        }
    }
}
