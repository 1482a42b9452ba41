use bt_core::prelude::*;
use bt_live::{Mod, Reloading};
use bt_live_tests::diary;

use crate::{Boxer, Ring, file, load};

#[test]
fn a_mod_uses_the_games_kinds_methods_and_fields() {
    let brawler = load(&[
        (
            "a/b/Top.tbt",
            "sequence\n call Bow\n twice\n  subtree Combo.tbt",
        ),
        (
            "a/Combo.tbt",
            "sequence\n punch $stamina Hook\n bb.number stamina -1 true",
        ),
    ]);
    let mut boxer = brawler.unwrap().spawn(Boxer::new());
    let answers = [(); 2].map(|()| boxer.tick(&mut Ring, 1.0));
    assert_eq!(answers, [Status::Running, Status::Success]);
    assert_eq!(diary(), ["bow", "hook 5", "hook 4"]);
    assert_eq!(boxer.get_key("stamina"), Some(Value::Number(3.0)));
    assert_eq!(boxer.mod_path(), Some("a/b/Top.tbt"));
}

#[test]
fn an_agent_without_one_runs_the_compiled_tree() {
    let mut boxer = Reloading::new(Boxer::new());
    boxer.tick(&mut Ring, 1.0);
    assert_eq!((diary(), boxer.mod_path()), (vec!["jab 1".into()], None));
}

#[test]
fn what_the_game_does_not_offer_is_refused_with_its_place() {
    for (outline, words) in [
        ("kick", "unknown kind `kick`"),
        ("call Quit", "the game offers no method `quit`"),
        ("call Bow2", "did you mean `bow`?"),
        ("chance", "needs `Random`"),
        ("punch hard", "bad `force` for `punch`"),
        ("punch 1 uppercut", "expected one of `jab`, `hook`"),
        ("twice", "`twice` needs a child"),
        ("bb.number rounds 1", "the field `rounds` does not suit"),
        ("subtree ../Secret.tbt", "not a path within the mod"),
        ("subtree /etc/passwd", "not a path within the mod"),
        ("subtree Gone.tbt", "cannot read `Gone.tbt`"),
        ("subtree Bad.tbt", "runs itself"),
    ] {
        let error = load(&[("Bad.tbt", outline)]).unwrap_err().to_string();
        assert!(
            error.contains(words) && error.contains("Bad.tbt:2:"),
            "{error}"
        );
        assert!(!error.contains("rebuild"), "{error}");
    }
}

#[test]
fn warnings_do_not_stop_it() {
    let loaded = load(&[("Odd.tbt", "wait 1 0 7")]).unwrap();
    assert!(loaded.warnings().contains("too many settings"));
}

#[test]
fn a_mod_past_a_limit_is_refused() {
    let big = Mod::<Boxer>::load("Big.tbt", |_| Ok(vec![b' '; 2 << 20]));
    assert!(big.unwrap_err().to_string().contains("limit of 1 MiB"));

    // Each file runs the next one twice.
    let bomb = Mod::<Boxer>::load("0", |path| {
        let next = path.parse::<u8>().unwrap() + 1;
        let text = format!("sequence\n subtree {next}\n subtree {next}");
        Ok(file(if next < 30 { &text } else { "idle" }).into())
    });
    assert!(
        bomb.unwrap_err()
            .to_string()
            .contains("more than 10000 nodes")
    );
}

#[test]
fn loading_the_same_mods_again_keeps_no_more_memory() {
    let both = || {
        let good = load(&[("Again.tbt", "twice\n punch 2 hook")]).unwrap();
        good.spawn(Boxer::new()).tick(&mut Ring, 0.1);
        load(&[("Wrong.tbt", "sequence\n bb.set new\n call Nothing")]).unwrap_err();
    };
    both();
    let kept = allocation_counter::measure(|| (0..10_000).for_each(|_| both()));
    // Other tests share the list of loaded mods, so this one may be the last to grow or clear it.
    assert!(kept.bytes_current < 10_000, "{kept:?}");
}
