//! One plugin shows every type of tree.

use std::io::{Read, Write};
use std::net::TcpStream;

use bevy_ecs::prelude::*;
use bt_bevy::LiveViewPlugin;
use bt_bevy::prelude::*;
use bt_live::LiveView;

use crate::support::*;

behavior_tree! {
    struct Chaser;

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
        sequence { near("Prey", 99.0), nav_target("target") }
    }
}

#[test]
fn agents_show_by_name_and_a_stop_pauses_the_game() {
    let view = LiveView::serve_on("127.0.0.1:0").unwrap();
    let ask = |request: &str| {
        let url = view.url();
        let request = request.replacen(" /", &format!(" /{}/", url.split_once('=').unwrap().1), 1);
        let mut stream = TcpStream::connect(url.split('/').nth(2).unwrap()).unwrap();
        write!(stream, "{request} HTTP/1.0\r\nHost: localhost\r\n\r\n").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    };
    let trees = (
        BehaviorPlugin::<Chaser>::new(),
        BehaviorPlugin::<Lookout>::new(),
    );
    let mut game = Game::new((trees, LiveViewPlugin::new(view.clone())));
    let wolf = game.spawn((Name::new("Wolf"), Behavior::new(Chaser::new())));
    game.spawn((Name::new("Prey"), at(50.0, 0.0)));
    game.run(1);
    game.spawn(Behavior::new(Lookout::new()));
    game.run(1);
    let (agents, news) = (ask("GET /private/agents"), ask("GET /private/news"));
    assert!(
        agents.contains("Wolf (") && agents.contains("Lookout"),
        "{agents}"
    );
    assert!(news.contains("Prey (object"), "{news}");

    let mut stride_after = |pace: &str| {
        ask(&format!("POST /private/pace?to={pace}"));
        let before = game.position(wolf).x;
        game.run(4);
        game.position(wolf).x - before
    };
    let [held, stepped, going] = ["stop", "step", "go"].map(&mut stride_after);
    assert!(held == 0.0 && stepped > 0.0 && (going - 4.0 * stepped).abs() < 0.001);
}
