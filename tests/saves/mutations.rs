//! No damage to a save causes a panic, on loading or after it.

use bt_core::host::Random;
use serde_json::{Value as Json, json};

use crate::everything::{Save, Story};
use crate::formats::*;

fn below(dice: &mut Game, limit: usize) -> usize {
    dice.random();
    usize::try_from(dice.seed >> 33).unwrap() % limit
}

/// Changes one place in a save, and keeps it JSON.
fn mutate(json: &mut Json, dice: &mut Game) {
    let words = ["Success", "Failure", "Running", "Sent", "NaN"];
    match json {
        Json::Object(fields) if below(dice, 10) > 0 => {
            let index = below(dice, fields.len());
            mutate(fields.values_mut().nth(index).unwrap(), dice);
        }
        Json::Array(items) if !items.is_empty() => {
            let (one, other) = (below(dice, items.len()), below(dice, items.len()));
            match below(dice, 12) {
                0 => _ = items.remove(one),
                1 => items.insert(one, items[other].clone()),
                2 => items.swap(one, other),
                _ => mutate(&mut items[one], dice),
            }
        }
        Json::Number(number) if below(dice, 4) > 0 => {
            let width = [3, 32, 64][below(dice, 3)];
            let bit = 1 << below(dice, width);
            *json = json!(number.as_u64().unwrap_or(0) ^ bit);
        }
        Json::String(_) => *json = json!(words[below(dice, words.len())]),
        Json::Bool(flag) => *flag = !*flag,
        _ => *json = [json!(null), json!([]), json!(0)][below(dice, 3)].clone(),
    }
}

/// Loads many damaged saves, and plays on with those that load.
fn survives(format: Format, damage: impl Fn(&Save, &mut Game) -> Vec<u8>) {
    let (mut story, mut dice) = (Story::new(4), Game::default());
    let (mut loaded, mut refused) = (0, 0);
    for _ in 0..150 {
        story.play(2);
        for _ in 0..10 {
            let Ok(save) = format.load::<Save>(&damage(&story.save(), &mut dice)) else {
                refused += 1;
                continue;
            };
            loaded += 1;
            let mut story = story.with(save);
            assert!(
                story
                    .runner
                    .tree()
                    .explain()
                    .to_string()
                    .starts_with("Everything is")
            );
            story.play(6);
            // What the tree has made of it must be a good save again.
            format.round_trip(story.runner.tree());
            story.runner.disable(&mut story.game);
            assert_eq!(story.runner.tree().active_path().count(), 0);
        }
    }
    assert!(loaded > 100 && refused > 100, "{loaded} and {refused}");
}

#[test]
fn no_changed_json_panics_on_load_or_after_it() {
    survives(Format::Json, |save, dice| {
        let mut json = serde_json::to_value(save).unwrap();
        for _ in 0..=below(dice, 2) {
            let part = ["/0", "/0/tree/__bt", "/0/tree/__bt/9", "/0/tree/__bt/10"][below(dice, 4)];
            if let Some(part) = json.pointer_mut(part) {
                mutate(part, dice);
            }
        }
        json.to_string().into()
    });
}

#[test]
fn no_changed_bytes_panic_on_load_or_after_it() {
    for format in [Format::Postcard, Format::Ron] {
        survives(format, |save, dice| {
            let mut bytes = format.save(save);
            let place = below(dice, bytes.len());
            match below(dice, 10) {
                0 => bytes.truncate(place),
                1 => _ = bytes.remove(place),
                _ => bytes[place] ^= 1 << below(dice, 8),
            }
            bytes
        });
    }
}

#[test]
fn no_changed_save_of_version_1_panics() {
    let saves: Vec<Json> = Format::Json
        .load(include_bytes!("fixtures/v1.json"))
        .unwrap();
    survives(Format::Json, |_, dice| {
        let mut json = saves[below(dice, saves.len())].clone();
        let part = ["/0", "/0/tree/__bt", "/0/tree/__bt/6", "/0/tree/__bt/7"][below(dice, 4)];
        mutate(json.pointer_mut(part).unwrap(), dice);
        json.to_string().into()
    });
}

/// Every value that differs from this one in one number, or by one item of a list.
fn neighbors(json: &Json) -> Vec<Json> {
    match json {
        Json::Number(_) => (0..9)
            .chain([65_535, 1 << 32, u64::MAX])
            .map(Json::from)
            .collect(),
        Json::Array(items) => {
            let mut all = Vec::new();
            for (index, item) in items.iter().enumerate() {
                let changed = neighbors(item).into_iter().map(|other| vec![other]);
                for others in changed.chain([vec![], vec![item.clone(); 2]]) {
                    all.push(
                        [&items[..index], &others, &items[index + 1..]]
                            .concat()
                            .into(),
                    );
                }
            }
            all
        }
        _ => vec![json!(null)],
    }
}

#[test]
fn no_single_change_panics_in_the_same_tree_or_a_patched_one() {
    fn plays<T: Task<Game> + Tree + Serialize + serde::de::DeserializeOwned>(save: &Json) -> bool {
        let Ok(mut tree) = T::deserialize(save) else {
            return false;
        };
        let mut game = Game::default();
        assert!(!tree.explain().to_string().is_empty());
        for answer in [Running, Failure, Success] {
            through_json::<T>(&tree);
            game.answers.insert('a', answer);
            Task::tick(&mut tree, &mut game, 1.0);
        }
        tree.end(&mut game, true);
        tree.active_path().count() == 0
    }
    macro_rules! busy {
        ($name:ident $($more:tt)*) => {
            version!($name |cx| { parallel {
                $($more)*
                once { true },
                cooldown(5) { timeout(9) { repeat(3) { decorate(Wrap('w')) { task(Job('a')) } } } },
                selector { guard(cx.yaw), random_sequence { cx.act('a'), wait(2) } },
                round_robin { false, resuming_sequence { true, cx.act('a') } },
                utility_selector { 1 => true, 2 => @for turn in 1..3 { sequence { cx.note(turn.to_string()), cx.act('a') } } },
                race { nav_patrol, cooldown_on(end, 9) { latent(|ticket| cx.begin('l', ticket)) } },
            } }
            fn guard(yaw: f32) { when(yaw > 1.0, aborts = lower_priority) { Running } });
        };
    }
    busy!(Old);
    busy!(Edited task(Job('n')),);
    let old = crate::patching::Agent::after_a_tick(Old::new()).tree;
    assert!(old.is_running(0));
    let (mut save, mut played) = (serde_json::to_value(old).unwrap(), [0, 0]);
    let all = neighbors(&save["__bt"]);
    for state in &all {
        save["__bt"] = state.clone();
        played[0] += usize::from(plays::<Old>(&save));
        played[1] += usize::from(plays::<Edited>(&save));
    }
    assert!(
        played.iter().all(|count| (100..all.len()).contains(count)),
        "{played:?}"
    );
}
