//! Which file a path means.

use std::fs;

use bt_compiler::files::{Files, Listings, Search};
use bt_compiler::source::{Origin, Token};
use tempfile::TempDir;

const TREE: &str = "node 1 root 0 0\nnode 2 wait 0 0\nlink 1 2\n";
const RUST: Origin = Origin::Token(Token(0));

/// A folder with a crate in `game`, whose macro is called from `game/src/npc`.
struct Disk {
    folder: TempDir,
    files: Files<'static>,
}

impl Disk {
    fn with(paths: &[&str], assets: Option<&str>) -> Self {
        let folder = TempDir::new().unwrap();
        for path in paths {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, TREE).unwrap();
        }
        let root = folder.path().join("game");
        let files = Files::new(Search {
            caller: Some(root.join("src/npc")),
            assets: assets.map(|assets| root.join(assets)),
            root,
        });
        Self { folder, files }
    }

    /// The name of the file that was found, or the error and its hint.
    fn open(&mut self, spellings: &[&str], origin: Origin) -> String {
        let mut diagnostics = Vec::new();
        if let Some((file, _)) = self.files.open(spellings, origin, &mut diagnostics) {
            return self.files.sources()[file].name.clone();
        }
        let [error] = &diagnostics[..] else {
            panic!("{diagnostics:?}");
        };
        format!("{}; {}", error.message, error.help.as_ref().unwrap())
    }

    fn inside(&mut self, path: &str) -> Origin {
        let (_, document) = self.files.open(&[path], RUST, &mut Vec::new()).unwrap();
        document.top.origin
    }
}

#[test]
fn rust_source_looks_in_four_folders() {
    for folder in ["src/npc/", "", "assets/", "src/"] {
        let mut disk = Disk::with(&[&format!("game/{folder}AI/A.tbt")], None);
        assert_eq!(disk.open(&["AI/A.tbt"], RUST), format!("{folder}AI/A.tbt"));
        assert!(disk.files.sources().files()[0].path.is_absolute());
    }
    assert_eq!(
        Disk::with(&[], None).open(&["A.tbt"], RUST),
        "cannot find the file `A.tbt`; it was looked for in `src/npc`, `.`, `assets`, `src`"
    );
}

#[test]
fn a_file_looks_upward_as_far_as_the_root() {
    let paths = ["game/data/AI/town/A.tbt", "game/data/AI/B.tbt", "C.tbt"];
    let mut disk = Disk::with(&paths, None);
    let origin = disk.inside("data/AI/town/A.tbt");
    assert_eq!(disk.open(&["AI/B.tbt"], origin), "data/AI/B.tbt");
    assert!(disk.open(&["C.tbt"], origin).starts_with("cannot find"));
}

#[test]
fn a_file_outside_the_crate_finds_its_neighbors() {
    let mut disk = Disk::with(&["game/Cargo.toml", "art/AI/A.tbt", "art/AI/B.tbt"], None);
    let origin = disk.inside("../art/AI/A.tbt");
    let expected = disk.folder.path().join("art").join("AI").join("B.tbt");
    assert_eq!(
        disk.open(&["AI/B.tbt"], origin),
        expected.display().to_string()
    );
}

#[test]
fn two_candidates_are_an_error_that_the_asset_folder_settles() {
    let paths = ["game/A.tbt", "game/assets/A.tbt"];
    let error = Disk::with(&paths, None).open(&["A.tbt"], RUST);
    assert!(error.starts_with("`A.tbt` could mean several files: `A.tbt`, `assets/A.tbt`; name"));
    let mut settled = Disk::with(&paths, Some("assets"));
    assert_eq!(settled.open(&["A.tbt"], RUST), "assets/A.tbt");
}

#[test]
fn any_spelling_is_one_file_that_is_read_once() {
    let name = "Мой ИИ/night.tbt";
    let mut disk = Disk::with(&[&format!("game/{name}")], None);
    assert_eq!(disk.open(&[name], RUST), name);
    assert_eq!(
        disk.open(&["Мой ИИ\night.tbt", r"Мой ИИ\night.tbt"], RUST),
        name
    );
    assert_eq!(disk.open(&["мой ии/NIGHT.TBT"], RUST), name);
    assert_eq!(disk.open(&["./Мой ИИ/../Мой ИИ//night.tbt"], RUST), name);
    assert_eq!(disk.files.sources().files().len(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn letter_case_matters_only_between_two_files() {
    let mut disk = Disk::with(&["game/ab.tbt", "game/AB.tbt"], None);
    assert_eq!(disk.open(&["ab.tbt"], RUST), "ab.tbt");
    let error = disk.open(&["Ab.tbt"], RUST);
    assert!(error.starts_with("`Ab.tbt` could mean several files: `AB.tbt`, `ab.tbt`; write"));
}

#[test]
fn a_slip_in_a_path_gets_a_suggestion() {
    let mut disk = Disk::with(&["game/assets/AI/Wander.tbt"], None);
    for path in ["AI/Wandr.tbt", "AI/Wander", "Al/Wander.tbt"] {
        let expected = format!("cannot find the file `{path}`; did you mean `AI/Wander.tbt`?");
        assert_eq!(disk.open(&[path], RUST), expected);
    }
    assert!(disk.open(&["AI"], RUST).starts_with("cannot find"));
    assert!(disk.open(&[""], RUST).starts_with("this path is empty"));
}

#[test]
fn trees_that_share_their_listings_list_a_folder_once() {
    let (folder, listings) = (TempDir::new().unwrap(), Listings::default());
    let hint = |listings: &Listings| {
        let search = Search {
            root: folder.path().to_owned(),
            caller: Some(folder.path().to_owned()),
            assets: None,
        };
        let mut errors = Vec::new();
        Files::new(search)
            .sharing(listings)
            .open(&["Wandr.tbt"], RUST, &mut errors);
        errors.remove(0).help.unwrap()
    };
    let before = hint(&listings);
    fs::write(folder.path().join("Wander.tbt"), TREE).unwrap();
    assert_eq!(hint(&listings), before);
    assert_eq!(hint(&Listings::default()), "did you mean `Wander.tbt`?");
}

#[test]
fn a_broken_file_is_tracked_and_reported_once() {
    let mut disk = Disk::with(&["game/A.tbt"], None);
    fs::write(disk.folder.path().join("game/A.tbt"), b"\xE9").unwrap();
    let mut diagnostics = Vec::new();
    for _ in 0..2 {
        assert!(
            disk.files
                .open(&["A.tbt"], RUST, &mut diagnostics)
                .is_some()
        );
    }
    assert_eq!(diagnostics.len(), 1);
    assert_eq!(disk.files.sources().files()[0].name, "A.tbt");
}

#[test]
fn an_editor_that_hides_the_calling_file_still_finds_a_tree_beside_it() {
    let trees = [
        "game/src/npc/AI/A.tbt",
        "game/src/old/AI/A.tbt",
        "game/src/B.tbt",
    ];
    let mut disk = Disk::with(&[&trees[..], &["game/src/npc/Unused.tbt"]].concat(), None);
    let root = disk.folder.path().join("game");
    fs::write(root.join("src/npc/mod.rs"), "include_tree!(\"AI/A.tbt\");").unwrap();
    fs::write(root.join("src/old/mod.rs"), "").unwrap();
    disk.files = Files::new(Search {
        root,
        caller: None,
        assets: None,
    });
    assert_eq!(disk.open(&["AI/A.tbt"], RUST), "src/npc/AI/A.tbt");
    assert_eq!(disk.open(&["B.tbt"], RUST), "src/B.tbt");
    assert!(disk.open(&["Unused.tbt"], RUST).starts_with("cannot find"));
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_only_to_go_up_from_it() {
    let mut disk = Disk::with(&["game/art/AI/A.tbt", "game/art/B.tbt"], None);
    let game = disk.folder.path().canonicalize().unwrap().join("game");
    std::os::unix::fs::symlink("art/AI", game.join("AI")).unwrap();
    std::os::unix::fs::symlink("B.tbt", game.join("art/Twin.tbt")).unwrap();
    assert_eq!(disk.open(&["art/../AI/A.tbt"], RUST), "AI/A.tbt");
    assert_eq!(
        bt_compiler::files::absolute(&game.join("AI/../Twin.tbt")),
        game.join("art/Twin.tbt")
    );
}

#[test]
#[cfg(unix)]
fn a_shipped_name_does_not_tell_where_the_game_was_built() {
    let shipped = |name| bt_compiler::files::shipped_name(name, "/home/dev/work/game".as_ref());
    assert_eq!(shipped("src/main.rs"), "src/main.rs");
    assert_eq!(shipped("/home/dev/work/game/src/main.rs"), "src/main.rs");
    assert_eq!(shipped("/home/dev/work/assets/A.tbt"), "../assets/A.tbt");
    assert_eq!(shipped("/mnt/dev/A.tbt"), "A.tbt");
}
