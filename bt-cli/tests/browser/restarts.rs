//! A page that stays open while the game starts again.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;

use crate::driver;
use crate::game::Game;
use crate::page::Page;
use crate::tree;

#[test]
fn an_open_page_finds_the_game_again_while_its_token_is_kept() {
    let Some(program) = driver::wanted() else {
        return;
    };
    let (first, url) = Game::start(&tree("First", "1", "1"));
    let (folder, port) = (
        Arc::clone(&first.folder),
        url.split([':', '/']).nth(4).unwrap(),
    );
    let start = || Game::on_port(Arc::clone(&folder), "run Laps.tbt --live", port);
    assert!(!first.path(".cache").exists(), "port 0 keeps no token");
    drop(first);

    let (game, url) = start();
    let page = &mut Page::open(&program, &url);
    page.expect("title", "First");
    let token = game.path(&format!(".cache/bt/bt-{port}.token"));
    assert_eq!(
        token.metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
    drop(game);
    page.expect("connection", "No answer");

    fs::write(folder.path().join("Laps.tbt"), tree("Second", "1", "1")).unwrap();
    let (game, same) = start();
    assert_eq!(same, url);
    page.expect("title", "Second");
    drop(game);

    fs::write(token, "").unwrap();
    let (_game, other) = start();
    assert_eq!((other == url, other.len()), (false, url.len()));
    page.expect("connection", "another token");
}
