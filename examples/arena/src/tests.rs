//! `bt-cli/tests/cli/project.rs` takes the `bt` command through this folder.

use bt_live::__private::interpreting;
use bt_live::Reloading;

use crate::bout::{Bout, Brain};
use crate::fighter::Fighter;
use crate::{MODS, load};

fn rest_of(bout: &mut Bout<impl Brain, impl Brain>) -> Vec<String> {
    std::iter::from_fn(|| bout.step()).flatten().collect()
}

#[test]
fn each_mod_fights_to_the_end_and_a_save_changes_nothing() {
    for name in ["berserker", "turtle"] {
        let challenger = load(name).unwrap();
        assert_eq!(challenger.warnings(), "");
        let mut bout = Bout::new(Reloading::default(), challenger.spawn(Fighter::new()));
        for _ in 0..15 {
            bout.step();
        }
        let save = serde_json::to_string(&bout).unwrap();
        let mut loaded: Bout<Reloading<Fighter>, Reloading<Fighter>> =
            serde_json::from_str(&save).unwrap();
        let story = rest_of(&mut bout);
        assert!(story.last().unwrap().ends_with("wins"), "{story:?}");
        assert!(
            story
                .iter()
                .any(|line| line.starts_with("the challenger's"))
        );
        assert_eq!(rest_of(&mut loaded), story);
    }
}

#[test]
fn a_new_champions_file_runs_inside_the_rust_around_it() {
    let story = |file: &str| {
        let champion = interpreting(Fighter::new(), &format!("{MODS}/{file}"));
        rest_of(&mut Bout::new(champion.unwrap(), Reloading::default()))
    };
    let compiled = rest_of(&mut Bout::new(Reloading::default(), Reloading::default()));
    assert_eq!(story("../assets/Champion.tbt"), compiled);
    assert_ne!(story("berserker/Main.tbt"), compiled);
}
