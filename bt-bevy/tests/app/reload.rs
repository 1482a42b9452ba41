use std::fs::{self, File};
use std::time::{Duration, Instant, SystemTime};

use bt_bevy::prelude::*;
use bt_live::Reloading;

use crate::support::Game;

include_tree! {
    "trees/Edited.tbt",
    struct Edited;

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32);
}

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/app/trees/Edited.tbt");

/// Puts the file back, with its old date so that nothing is rebuilt.
struct Restore(SystemTime);

impl Drop for Restore {
    fn drop(&mut self) {
        fs::write(PATH, include_str!("trees/Edited.tbt")).unwrap();
        let file = File::options().write(true).open(PATH).unwrap();
        file.set_modified(self.0).unwrap();
    }
}

#[test]
fn saving_the_file_changes_running_agents() {
    let mut game = Game::new(BehaviorPlugin::<Reloading<Edited>>::new());
    let agent = game.spawn(Behavior::new(Reloading::new(Edited::new())));
    game.run(1);
    assert!(game.get::<Mover>(agent).destination().is_some());

    let _restore = Restore(fs::metadata(PATH).unwrap().modified().unwrap());
    let edited = "node 1 root 0 0\nnode 2 event.send 0 120 \"Reloaded\"\nlink 1 2\n";
    fs::write(PATH, edited).unwrap();
    let start = Instant::now();
    while game.said() != ["Reloaded"] {
        assert!(
            start.elapsed() < Duration::from_mins(1),
            "it never reloaded"
        );
        std::thread::sleep(Duration::from_millis(10));
        game.run(1);
    }
    let mover = game.get::<Mover>(agent);
    assert_eq!(mover.destination(), None, "the old move was aborted");
}
