//! `Interpreter`, and how saves of its files are noticed.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use bt_core::prelude::*;
use bt_live::Interpreter;
use bt_world::{ObjectSpec, Scene, World};
use tempfile::TempDir;

/// A file whose root has one child, such as `wait 0 0 "2"`.
fn one(node: &str) -> String {
    format!("node 1 root 0 0\nnode 2 {node}\nlink 1 2\n")
}

fn stores(number: u8) -> String {
    one(&format!("bb.number 0 0 \"count\" \"{number}\""))
}

struct Game {
    folder: TempDir,
    world: World,
    me: bt_core::ObjectId,
}

impl Game {
    fn new() -> Self {
        let mut world = World::new(&Scene::new(20.0, 20.0)).unwrap();
        let me = world.spawn(&ObjectSpec::new("Me", [0.0; 3])).unwrap();
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("Cargo.toml"), "").unwrap();
        Self { folder, world, me }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn save(&self, name: &str, text: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    fn watch(&self, name: &str, text: &str) -> Interpreter {
        let tree = Interpreter::watch(self.save(name, text)).unwrap();
        // From here on only a notice can bring a reload.
        settle();
        tree
    }

    fn tick(&mut self, tree: &mut Interpreter) -> Status {
        tree.tick(&mut self.world.agent(self.me), 0.01)
    }

    #[track_caller]
    fn tick_until(&mut self, tree: &mut Interpreter, done: impl Fn(&Interpreter) -> bool) {
        let start = Instant::now();
        while {
            self.tick(tree);
            !done(tree)
        } {
            let patience = Duration::from_secs(20);
            assert!(start.elapsed() < patience, "{:?}", tree.error());
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    #[track_caller]
    fn expect_count(&mut self, tree: &mut Interpreter, count: u8) {
        let count = Some(Value::Number(count.into()));
        self.tick_until(tree, |tree| tree.get_key("count") == count);
        assert_eq!(tree.error(), None);
    }

    #[track_caller]
    fn expect_error(&mut self, tree: &mut Interpreter, words: &str) {
        let says = |error: bt_live::LoadError| error.to_string().contains(words);
        self.tick_until(tree, |tree| tree.error().is_some_and(says));
    }
}

/// Waits until every earlier save has been dealt with. One thread reloads all trees in order, so
/// a later save of another file shows that.
fn settle() {
    let mut game = Game::new();
    let mut sentinel = Interpreter::watch(game.save("Sentinel.tbt", &stores(0))).unwrap();
    // A new tree is read twice unprompted, so only the third save is sure to wait its turn.
    for count in 1..=3 {
        game.save("Sentinel.tbt", &stores(count));
        game.expect_count(&mut sentinel, count);
    }
}

#[test]
fn a_file_runs_with_no_rust() {
    let mut game = Game::new();
    let text = format!("tree \"Walker\"\n{}", one("nav.position 0 0 \"3 0 0\""));
    let mut tree = Interpreter::load(game.save("A.tbt", &text)).unwrap();
    assert_eq!(tree.tree_name(), "Walker");
    assert_eq!(game.tick(&mut tree), Status::Running);
    let path: Vec<_> = tree
        .active_path()
        .map(|node| (node.label(), node.line()))
        .collect();
    assert_eq!(path, [("nav.position(\"3 0 0\")", 3)]);
    for _ in 0..20 {
        game.world.step(0.1);
    }
    assert_eq!(game.tick(&mut tree), Status::Success);
}

#[test]
fn a_file_that_cannot_run_is_an_error_with_its_line() {
    let game = Game::new();
    for (node, words) in [
        (
            "call 0 0 \"Shoot\"",
            "no Rust here for `call` to find `shoot`",
        ),
        ("game.ammo 0 0", "unknown kind `game.ammo`"),
        ("wait 0 0 \"soon\"", "bad `seconds`"),
    ] {
        let error = Interpreter::load(game.save("A.tbt", &one(node))).unwrap_err();
        let error = error.to_string();
        assert!(
            error.contains(words) && error.contains("A.tbt:2:"),
            "{error}"
        );
    }
    let error = Interpreter::watch(game.path("None.tbt")).unwrap_err();
    assert!(error.to_string().contains("cannot read"), "{error}");
}

#[test]
fn every_clone_follows_a_save_and_a_loaded_tree_does_not() {
    let mut game = Game::new();
    let mut first = game.watch("A.tbt", &stores(1));
    let (mut second, mut fixed) = (
        first.clone(),
        Interpreter::load(game.path("A.tbt")).unwrap(),
    );
    game.save("A.tbt", &stores(2));
    game.expect_count(&mut first, 2);
    game.tick(&mut second);
    assert!(std::ptr::eq(first.nodes(), second.nodes()));
    game.expect_count(&mut fixed, 1);
}

#[test]
fn saving_by_renaming_works_every_time() {
    let mut game = Game::new();
    let mut tree = game.watch("A.tbt", &stores(1));
    for count in 2..5 {
        fs::rename(game.save(".A.tbt.swp", &stores(count)), game.path("A.tbt")).unwrap();
        game.expect_count(&mut tree, count);
    }
    fs::rename(game.path("A.tbt"), game.path("A.tbt~")).unwrap();
    game.save("A.tbt", &stores(5));
    game.expect_count(&mut tree, 5);
}

#[test]
fn a_broken_or_deleted_file_leaves_the_last_good_tree_running() {
    let mut game = Game::new();
    let mut tree = game.watch("A.tbt", &one("wait 0 0 \"1e9\""));
    game.tick(&mut tree);
    let good = tree.nodes();
    game.save("A.tbt", &one("wiat 0 0"));
    game.expect_error(&mut tree, "A.tbt:2:8");
    assert_eq!(bt_live::__private::error_of(good), tree.error());
    game.save("A.tbt", "node 1 root 0 0\nnode 2 wait 0 0 \"1");
    game.expect_error(&mut tree, "quote");
    fs::remove_file(game.path("A.tbt")).unwrap();
    game.expect_error(&mut tree, "cannot read");

    // Putting it back as it was is no change, so nothing restarts.
    game.save("A.tbt", &one("wait 0 0 \"1e9\""));
    game.tick_until(&mut tree, |tree| tree.error().is_none());
    game.tick(&mut tree);
    assert!(std::ptr::eq(good, tree.nodes()) && tree.is_running(0));
}

#[test]
fn a_subtree_is_followed_from_when_it_is_first_named() {
    let mut game = Game::new();
    let mut tree = game.watch("AI/A.tbt", &stores(1));
    game.save("AI/A.tbt", &one("subtree 0 0 \"Parts/B.tbt\""));
    game.expect_error(&mut tree, "cannot find the file `Parts/B.tbt`");
    for count in 2..4 {
        game.save("Parts/B.tbt", &stores(count));
        game.expect_count(&mut tree, count);
        settle();
    }
}

#[test]
fn a_folder_may_be_replaced() {
    let mut game = Game::new();
    let mut tree = game.watch("AI/A.tbt", &stores(1));
    game.save("New/A.tbt", &stores(2));
    fs::rename(game.path("AI"), game.path("Old")).unwrap();
    fs::rename(game.path("New"), game.path("AI")).unwrap();
    game.expect_count(&mut tree, 2);
    fs::remove_dir_all(game.path("AI")).unwrap();
    game.expect_error(&mut tree, "cannot read");
    for count in 3..5 {
        game.save("AI/A.tbt", &stores(count));
        game.expect_count(&mut tree, count);
        settle();
    }
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_followed() {
    let mut game = Game::new();
    let real = game.save("Real/A.tbt", &stores(1));
    std::os::unix::fs::symlink(real, game.path("A.tbt")).unwrap();
    let mut tree = game.watch("A.tbt", &stores(1));
    game.save("Real/A.tbt", &stores(2));
    game.expect_count(&mut tree, 2);
}

#[test]
fn a_folder_further_up_may_be_replaced_by_one_with_the_same_dates() {
    let mut game = Game::new();
    let mut tree = game.watch("assets/AI/A.tbt", &stores(1));
    let date = game.path("assets/AI/A.tbt").metadata().unwrap().modified();
    let next = File::options()
        .write(true)
        .open(game.save("next/AI/A.tbt", &stores(2)));
    next.unwrap().set_modified(date.unwrap()).unwrap();
    fs::rename(game.path("assets"), game.path("old")).unwrap();
    fs::rename(game.path("next"), game.path("assets")).unwrap();
    game.expect_count(&mut tree, 2);
    game.save("assets/AI/A.tbt", &stores(3));
    game.expect_count(&mut tree, 3);
}

#[cfg(unix)]
#[test]
fn a_link_above_a_subtree_may_be_pointed_elsewhere() {
    let mut game = Game::new();
    let point = |game: &Game, to: &str| {
        std::os::unix::fs::symlink(game.path(to), game.path("new")).unwrap();
        fs::rename(game.path("new"), game.path("Parts")).unwrap();
    };
    game.save("one/B.tbt", &stores(1));
    game.save("two/B.tbt", &stores(2));
    point(&game, "one");
    let mut tree = game.watch("AI/A.tbt", &one("subtree 0 0 \"Parts/B.tbt\""));
    point(&game, "two");
    game.expect_count(&mut tree, 2);
    game.save("two/B.tbt", &stores(3));
    game.expect_count(&mut tree, 3);
}

/// As on a network drive, the watched folder hears nothing of a write through another name.
#[test]
fn a_save_that_sends_no_notice_is_followed() {
    let mut game = Game::new();
    fs::hard_link(game.save("Far/A.tbt", &stores(1)), game.path("A.tbt")).unwrap();
    let mut tree = game.watch("A.tbt", &stores(1));
    game.save("Far/A.tbt", &stores(2));
    game.expect_count(&mut tree, 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_valid_first_half_is_not_run_while_the_file_is_open() {
    let mut game = Game::new();
    let mut tree = game.watch("A.tbt", &stores(1));
    let mut file = File::create(game.path("A.tbt")).unwrap();
    let half = "node 1 root 0 0\nnode 2 sequence 0 0\nnode 3 bb.set 0 0 \"half\"\n\
                node 4 bb.number -1 0 \"count\" \"2\"\nlink 1 2\nlink 2 3\n";
    file.write_all(half.as_bytes()).unwrap();
    settle();
    game.tick(&mut tree);
    assert_eq!(tree.get_key("half"), None);
    file.write_all(b"link 2 4\n").unwrap();
    drop(file);
    game.expect_count(&mut tree, 2);
}

#[cfg(windows)]
#[test]
fn a_file_is_read_once_its_writer_lets_go_of_it() {
    use std::os::windows::fs::OpenOptionsExt;

    let mut game = Game::new();
    let mut tree = game.watch("A.tbt", &stores(1));
    let mut options = File::options();
    let options = options.write(true).share_mode(0);
    let mut file = options.open(game.path("A.tbt")).unwrap();
    file.write_all(stores(2).as_bytes()).unwrap();
    game.expect_error(&mut tree, "cannot read");
    drop(file);
    game.expect_count(&mut tree, 2);
}

#[test]
fn an_event_ages_while_a_runner_is_off() {
    let mut game = Game::new();
    let file = game.save("Listener.tbt", &one("event.received 0 0 Hit 1"));
    for (disabled_for, answer) in [(1.0, Status::Success), (1.25, Status::Failure)] {
        let runner = bt_core::Runner::new(Interpreter::load(&file).unwrap());
        let mut runner = runner.with_enabled(false);
        let cx = &mut game.world.agent(game.me);
        runner.tree_mut().send_event("Hit");
        runner.tick(cx, disabled_for);
        runner.enable();
        assert_eq!(runner.tick(cx, 0.25), Some(answer));
    }
}

#[test]
fn an_editor_hands_a_running_agent_an_unsaved_version() {
    use bt_live::__private::{Opening, go_over, open};

    let mut game = Game::new();
    let path = game.save("A.tbt", &one("wait 0 0 0.015"));
    let mut tree = Interpreter::load(&path).unwrap();
    game.tick(&mut tree);
    let opening = Opening {
        unsaved: vec![(path.canonicalize().unwrap(), one("wait 0 0 9").into())],
        ..Opening::default()
    };
    go_over(&mut tree, &open(&path, opening).unwrap());
    let answers = [(); 4].map(|()| game.tick(&mut tree) == Status::Success);
    assert_eq!(answers, [true, false, false, false]);
}
