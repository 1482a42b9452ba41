use bt_bevy::prelude::*;
use bt_live::Reloading;
use bt_live_tests::editing::{Edited, eventually};

use crate::support::Game;

bt_live_tests::with_copy! {
    include_tree "Walker.tbt",
    struct Walker;

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32);
}

#[test]
fn saving_the_file_changes_running_agents() {
    let mut game = Game::new(BehaviorPlugin::<Reloading<Walker>>::new());
    let agent = game.spawn(Behavior::new(Reloading::new(Walker::new())));
    game.run(1);
    assert!(game.get::<Mover>(agent).destination().is_some());

    let file = Edited::new("Walker.tbt");
    file.save(&["event.send Reloaded"]);
    eventually(|| {
        game.run(1);
        game.said() == ["Reloaded"]
    });
    let mover = game.get::<Mover>(agent);
    assert_eq!(mover.destination(), None, "the old move was aborted");
}
