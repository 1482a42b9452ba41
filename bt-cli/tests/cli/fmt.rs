//! What `bt fmt` must leave working.

use std::fs;

use bt_core::prelude::*;
use bt_live::Mod;

use crate::support::{Game, run, sequence};

behavior_tree! {
    #[tree(mods)]
    struct Beast;

    fn tick(&mut self, cx: &mut (), dt: f32) { wait(1.0) }
}

const MAIN: &str = "game/mods/wild/Main.tbt";

fn with_mod(path: &str, project: &str) -> Game {
    Game::with(&[
        ("game/Cargo.toml", ""),
        ("game/bt.toml", &format!("version = 1\n{project}")),
        (MAIN, &sequence(&[&format!("subtree {path}")])),
        ("game/mods/wild/Part.tbt", &sequence(&["wait 1"])),
        ("game/mods/wild/Deep/Part.tbt", &sequence(&["wait 2"])),
    ])
}

fn read(game: &Game, file: &str) -> String {
    fs::read_to_string(game.0.path().join(file)).unwrap()
}

fn loads_as_mod(game: &Game) -> bool {
    let folder = game.0.path().join("game/mods/wild");
    Mod::<Beast>::load("Main.tbt", |path| fs::read(folder.join(path))).is_ok()
}

#[test]
fn a_path_keeps_its_start_wherever_fmt_runs() {
    for (written, formatted) in [
        ("Part.tbt", "Part.tbt"),
        (r"deep\PART.tbt", "Deep/Part.tbt"),
    ] {
        for project in ["", "assets = '.'"] {
            for (folder, target) in [(".", "game"), ("game", "."), ("game/mods/wild", "../..")] {
                let game = with_mod(written, project);
                let mut fmt = game.command(&format!("fmt {target}"));
                assert_eq!(run(fmt.current_dir(game.0.path().join(folder))).code, 0);
                let text = read(&game, MAIN);
                assert!(text.contains(&format!(" \"{formatted}\"\n")), "{text}");
                assert_eq!(game.bt("check game").code, 0);
                assert!(loads_as_mod(&game));
            }
        }
    }
}

#[test]
fn a_path_is_not_moved_for_the_engine_if_it_would_mean_another_file() {
    let game = with_mod("Part.tbt", "assets = 'mods'\nengine = true");
    let twin = game.0.path().join("game/wild");
    fs::create_dir(&twin).unwrap();
    fs::write(twin.join("Part.tbt"), sequence(&["wait 3"])).unwrap();
    game.bt("fmt game");
    assert!(read(&game, MAIN).contains(" \"Part.tbt\""));
    let told = game.bt("check game").err;
    assert!(
        told.contains("asset folder alone") && !told.contains("bt fmt"),
        "{told}"
    );

    fs::remove_dir_all(twin).unwrap();
    game.bt("fmt game");
    assert!(read(&game, MAIN).contains(" \"wild/Part.tbt\""));
}

#[test]
fn check_refuses_the_letter_case_that_a_mod_does() {
    let game = with_mod("deep/Part.tbt", "");
    let check = game.bt("check game");
    assert_eq!(check.code, 1);
    #[cfg(target_os = "linux")]
    assert!(!loads_as_mod(&game));
    for words in ["wrong letter case", "Main.tbt:4:", "write `Deep/Part.tbt`"] {
        assert!(check.err.contains(words), "{check:?}");
    }
    assert!(game.bt(&format!("show {MAIN}")).out.contains("2.0"));
}

#[test]
fn a_read_only_file_does_not_stop_the_others() {
    let text = sequence(&["wait 1"]);
    let game = Game::with(&[("A.tbt", &text), ("B.tbt", &text)]);
    let file = game.0.path().join("A.tbt");
    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(file, permissions).unwrap();

    let fmt = game.bt("fmt A.tbt B.tbt");
    assert_eq!((fmt.code, fmt.out.trim()), (2, "B.tbt"));
    assert!(
        fmt.err.contains("`A.tbt`: the file is read-only"),
        "{fmt:?}"
    );
    assert_eq!(read(&game, "A.tbt"), text);
}

#[test]
fn a_file_keeps_its_hard_links() {
    let text = sequence(&["wait 1"]).replace(' ', "    ");
    let game = Game::with(&[("AI/A.tbt", &text)]);
    let path = |name| game.0.path().join(name);
    fs::hard_link(path("AI/A.tbt"), path("B.tbt")).unwrap();
    assert_eq!(game.bt("fmt AI").code, 0);
    assert!(read(&game, "B.tbt").ends_with("\"1\"\nlink 1 2\nlink 2 3\n"));
    assert_eq!(read(&game, "B.tbt"), read(&game, "AI/A.tbt"));
    assert_eq!(fs::read_dir(path("AI")).unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn a_file_keeps_its_group_and_its_mode() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

    let game = Game::with(&[("A.tbt", &sequence(&["wait 1"]))]);
    let file = game.0.path().join("A.tbt");
    fs::set_permissions(&file, fs::Permissions::from_mode(0o660)).unwrap();
    // Any other group that this user may give it.
    let own = file.metadata().unwrap().gid();
    let mut others = (1..2000).filter(|&group| group != own);
    let group = others.find(|&group| chown(&file, None, Some(group)).is_ok());

    assert_eq!(game.bt("fmt A.tbt").out.trim(), "A.tbt");
    let new = file.metadata().unwrap();
    assert_eq!(
        (new.gid(), new.mode() & 0o777),
        (group.unwrap_or(own), 0o660)
    );
}
