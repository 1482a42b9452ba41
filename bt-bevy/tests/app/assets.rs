//! Trees from an asset source, which is in memory and reports its changes as a file watcher does.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetWatcher};
use bevy_asset::{AssetApp, AssetLoadFailedEvent, AssetPlugin, AssetServer, Handle};
use bevy_ecs::prelude::*;
use bt_bevy::prelude::*;
use bt_bevy::{TreeAsset, TreeAssetPlugin, TreeHandle};
use bt_live::Reloading;
use bt_live_tests::editing::eventually;

use crate::support::Game;

behavior_tree! {
    #[derive(serde::Serialize, serde::Deserialize)]
    #[tree(mods)]
    struct Herald;

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
        sequence { event_send("Compiled"), wait(9999.0) }
    }
}

type HeraldBehavior = Behavior<Reloading<Herald>>;
type Notify = Box<dyn Fn(AssetSourceEvent) + Send + Sync>;

/// It says `Begun`, and then runs its subtree again and again.
const TOP: &str = "node 1 root 0 0\nnode 2 sequence 0 0\nnode 3 event.send 0 0 Begun\nnode 4 repeat 9 0 0\n\
                   node 5 subtree 9 0 Cry.tbt\nlink 1 2\nlink 2 3\nlink 2 4\nlink 4 5";

fn leaf(node: &str, setting: &str) -> String {
    format!("node 1 root 0 0\nnode 2 {node} 0 0 {setting}\nlink 1 2")
}

struct Watcher;

impl AssetWatcher for Watcher {}

struct Studio {
    game: Game,
    files: Dir,
    notify: Arc<OnceLock<Notify>>,
}

impl Studio {
    fn new(texts: &[(&str, &str)]) -> Self {
        let (files, notify) = (Dir::default(), Arc::<OnceLock<Notify>>::default());
        for (path, text) in texts {
            files.insert_asset_text(Path::new(path), text);
        }
        let (root, slot) = (files.clone(), Arc::clone(&notify));
        let source =
            AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }))
                .with_watcher(move |sender| {
                    _ = slot.set(Box::new(move |event| sender.try_send(event).unwrap()));
                    Some(Box::new(Watcher))
                });
        let mut game = Game::new(BehaviorPlugin::<Reloading<Herald>>::new());
        let app: &mut App = &mut game.0;
        app.register_asset_source("pack", source).add_plugins((
            TaskPoolPlugin::default(),
            AssetPlugin {
                watch_for_changes_override: Some(true),
                ..AssetPlugin::default()
            },
            TreeAssetPlugin::<Herald>::default(),
        ));
        Self {
            game,
            files,
            notify,
        }
    }

    fn load(&mut self, path: &'static str) -> Handle<TreeAsset<Herald>> {
        self.game.world().resource::<AssetServer>().load(path)
    }

    fn save(&self, path: &str, text: &str) {
        self.files.insert_asset_text(Path::new(path), text);
        self.notify.get().unwrap()(AssetSourceEvent::ModifiedAsset(path.into()));
    }

    /// Returns all that is said up to this event, without repeats.
    fn run_until(&mut self, event: &str) -> Vec<String> {
        let mut said = Vec::new();
        eventually(|| {
            self.game.run(1);
            said.extend(self.game.said());
            said.iter().any(|name| name == event)
        });
        said.dedup();
        said
    }

    fn run_until_failure(&mut self) -> String {
        let mut error = None;
        eventually(|| {
            self.game.run(1);
            let mut failures = self
                .game
                .world()
                .resource_mut::<Messages<AssetLoadFailedEvent<TreeAsset<Herald>>>>();
            error = failures
                .drain()
                .next()
                .map(|failure| failure.error.to_string());
            error.is_some()
        });
        error.unwrap()
    }
}

#[test]
fn an_agent_runs_an_asset_and_follows_its_subtree_without_a_restart() {
    let mut studio = Studio::new(&[
        ("AI/Herald.tbt", TOP),
        ("Cry.tbt", &leaf("event.send", "One")),
    ]);
    let handle = studio.load("pack://AI/Herald.tbt");
    let herald = studio.game.spawn(TreeHandle(handle));
    assert_eq!(studio.run_until("One"), ["Begun", "One"]);

    studio.save("Cry.tbt", &leaf("event.sned", "Two"));
    let error = studio.run_until_failure();
    assert!(
        error.contains("event.sned") && error.contains("Cry.tbt:2:8"),
        "{error}"
    );
    assert_eq!(studio.run_until("One"), ["One"]);

    studio.save("Cry.tbt", &leaf("event.send", "Two"));
    assert!(!studio.run_until("Two").contains(&"Begun".to_owned()));

    let saved = serde_json::to_string(studio.game.get::<HeraldBehavior>(herald)).unwrap();
    let loaded: HeraldBehavior = serde_json::from_str(&saved).unwrap();
    studio.game.world().entity_mut(herald).insert(loaded);
    assert_eq!(studio.run_until("Two"), ["Two"]);

    studio
        .game
        .world()
        .entity_mut(herald)
        .insert(HeraldBehavior::default());
    assert_eq!(studio.run_until("Two"), ["Begun", "Two"]);

    studio
        .game
        .world()
        .entity_mut(herald)
        .remove::<TreeHandle<Herald>>();
    assert!(
        !studio
            .game
            .world()
            .entity(herald)
            .contains::<HeraldBehavior>()
    );
}

#[test]
fn the_compiled_tree_runs_until_a_broken_or_missing_subtree_is_fixed() {
    let broken = leaf("call", "Dance");
    let cases = [("Cry.tbt", "dance"), ("Other.tbt", "cannot read `Cry.tbt`")];
    for (path, complaint) in cases {
        let mut studio = Studio::new(&[("Fallback.tbt", TOP), (path, &broken)]);
        let handle = studio.load("pack://Fallback.tbt");
        studio
            .game
            .spawn((HeraldBehavior::default(), TreeHandle(handle)));
        let error = studio.run_until_failure();
        assert!(error.contains(complaint), "{error}");
        assert_eq!(studio.game.said(), ["Compiled"]);
        studio.game.run(2);

        studio.save("Cry.tbt", &leaf("event.send", "Fixed"));
        assert_eq!(studio.run_until("Fixed"), ["Begun", "Fixed"]);
    }
}
