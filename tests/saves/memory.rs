//! Which node has a cooldown, a result or a place after a patch.

use crate::formats::*;
use crate::patching::Agent;

#[test]
fn memory_follows_its_node_wherever_that_moves() {
    patch!(|cx| { sequence { once { cx.act('p') }, cooldown(30) { cx.act('q') }, throttle(30) { cx.act('r') } } }
        => { sequence { throttle(9) { cx.act('r') }, invert { cooldown(9) { cx.act('q') } }, succeed { once { cx.act('p') } }, cx.act('a') } })
    .keeps_all()
    .does(1.0, "a");
}

#[test]
fn memory_stays_in_its_place_if_only_the_children_are_rewritten() {
    patch!(|cx| { sequence { cx.act('r'), once { cx.act('p') } } } => { sequence { cx.act('r'), once { cx.act('q') }, cx.act('a') } })
        .keeps_all()
        .does(1.0, "r a");
}

#[test]
fn a_rewritten_node_after_other_siblings_gets_nothing() {
    patch!(|cx| { parallel { cx.act('r'), once { cx.act('p') }, cooldown(30) { cx.act('p') } } }
        => { parallel { once { cx.act('q') }, cooldown(30) { cx.act('q') } } })
    .loses("1 cooldown, 1 result of `once`")
    .does(1.0, "q q");
}

#[test]
fn a_newcomer_in_the_place_of_a_node_that_has_moved_gets_nothing() {
    patch!(|cx| { sequence { once { cx.act('p') } } } => { sequence { once { cx.act('q') }, succeed { once { cx.act('p') } } } })
        .keeps_all()
        .does(1.0, "q");
}

#[test]
fn a_node_that_moves_into_the_place_of_a_removed_one_gets_nothing() {
    patch!(|cx| { selector { once { cx.act('p') }, once { cx.act('q') } } } => { selector { once { cx.act('q') } } })
        .loses("1 result of `once`")
        .does(1.0, "q");
}

#[test]
fn a_twin_that_is_left_does_not_inherit_from_one_that_is_removed() {
    patch!(|cx| { selector { sequence { cx.act('p'), once { cx.act('r') } }, sequence { cx.act('q'), once { cx.act('r') } } } }
        => { selector { sequence { cx.act('q'), once { cx.act('r') } } } })
    .loses("1 result of `once`")
    .does(1.0, "q r");
}

#[test]
fn a_new_twin_gets_nothing() {
    patch!(|cx| { selector { sequence { cx.act('p'), once { cx.act('r') } } } }
        => { parallel { sequence { cx.act('q'), once { cx.act('r') } }, sequence { cx.act('p'), once { cx.act('r') } } } })
    .does(1.0, "q r p r");
    patch!(|cx| { parallel { sequence { cx.act('p'), once { cx.act('r') } } } }
        => { parallel { sequence { cx.act('q'), once { cx.act('r') } }, sequence { cx.act('p'), once { cx.act('r') } } } })
    .keeps_all()
    .does(1.0, "q r p");
}

#[test]
fn twins_go_by_their_numbers_when_they_change_places() {
    patch!(|cx| { selector { once { cx.note(1.to_string()) }, once { cx.note(2.to_string()) } } }
        => { selector { once { cx.note(2.to_string()) }, once { cx.note(1.to_string()) } } })
    .keeps_all()
    .does(1.0, "2");
}

#[test]
fn twins_go_by_their_order_at_last() {
    patch!(|cx| { selector { cooldown(30) { cx.act('p') }, cooldown(30) { cx.act('p') } } }
        => { selector { cx.act('x'), cooldown(30) { cx.act('p') }, cooldown(30) { cx.act('p') }, cx.act('a') } })
    .keeps_all()
    .does(1.0, "x p")
    .does(1.0, "x a");
}

#[test]
fn memory_never_passes_to_another_kind() {
    patch!(|cx| { #[name("gift")] cooldown(30) { cx.act('p') } } => { #[name("gift")] once { cx.act('p') } })
        .loses("1 cooldown")
        .does(1.0, "p");
    patch!(|cx| { cooldown(30) { cx.act('p') } } => { throttle(30) { cx.act('p') } })
        .loses("1 cooldown")
        .does(1.0, "p");
}

#[test]
fn a_name_holds_memory_through_a_move_and_a_rewrite_at_once() {
    version!(Bare |cx| { sequence { once { cx.act('p') } } });
    version!(Named |cx| { sequence { #[name("gift")] once { cx.act('p') } } });
    version!(Moved |cx| { sequence { once { cx.act('p') }, succeed { #[name("gift")] once { cx.act('q') } } } });
    let mut named = Agent::after_a_tick(Bare::new()).patch::<Named>();
    named.keeps_all().does(1.0, "");
    named.patch::<Moved>().keeps_all().does(1.0, "p");
}

#[test]
fn named_twins_keep_their_own() {
    patch!(|cx| { selector { #[name("a")] once { cx.act('p') }, #[name("b")] once { cx.act('p') } } }
        => { selector { #[name("b")] once { cx.act('p') }, #[name("a")] once { cx.act('p') } } })
    .keeps_all()
    .does(1.0, "p");
    patch!(|cx| { selector { #[name("a")] once { cx.act('p') }, #[name("b")] once { cx.act('p') } } }
        => { selector { #[name("b")] once { cx.act('p') } } })
    .loses("1 result of `once`")
    .does(1.0, "p");
}

#[test]
fn a_round_robin_keeps_whose_turn_it_is() {
    patch!(|cx| { round_robin { cx.act('p'), cx.act('q') } } => { round_robin { cx.act('r'), cx.act('p'), cx.act('q') } })
        .keeps_all()
        .does(1.0, "q");
}

#[test]
fn a_resuming_sequence_keeps_its_place_only_behind_the_same_steps() {
    version!(Old |cx| { resuming_sequence { cx.act('p'), cx.act('a') } });
    version!(Longer |cx| { resuming_sequence { cx.act('p'), cx.act('b'), cx.act('c') } });
    version!(Other |cx| { resuming_sequence { cx.act('x'), cx.act('a') } });
    let mut agent = Agent::after_a_tick(Old::new());
    agent.abort();
    agent.patch::<Longer>().keeps_all().does(1.0, "b");
    agent
        .patch::<Other>()
        .loses("1 place in a patrol or a rota")
        .does(1.0, "x");
}

#[test]
fn a_patrol_keeps_its_waypoint() {
    version!(Old | cx | { nav_patrol });
    version!(Edited |cx| { sequence { cx.act('p'), nav_patrol } });
    let mut agent = Agent::after_a_tick(Old::new());
    agent.tick(1.0);
    agent.tick(1.0);
    assert_eq!(agent.game.going_to(), Some([50.0, 0.0, 0.0]));
    let mut agent = agent.patch::<Edited>();
    agent.is_cut().does(1.0, "stop p go");
    assert_eq!(agent.game.going_to(), Some([50.0, 0.0, 0.0]));
}

#[test]
fn events_and_groups_go_by_their_names() {
    version!(Old |cx| { selector { event_received("Hit"), event_received("Gone"), cooldown_on(end, 30, "rest") { cx.act('p') } } });
    version!(Edited |cx| { sequence { invert { cooldown_on(end, 30, "rest") { cx.act('q') } }, event_received("Hit"), cx.act('a') } });
    let mut agent = Agent::after_a_tick(Old::new());
    assert!(agent.tree.send_event("Hit") && agent.tree.send_event("Gone"));
    agent.patch::<Edited>().loses("1 event").does(0.1, "a");
}

#[test]
fn the_report_sums_over_nested_trees_and_counts_a_running_slot_once() {
    macro_rules! outer {
        ($name:ident $inner:ident) => {
            behavior_tree! {
                #[derive(Serialize, Deserialize)]
                struct $name { finished: $inner, running: $inner, unused: $inner }

                fn tick(&mut self, cx: &mut Game, dt: f32) {
                    sequence {
                        race { slot(self.finished), true },
                        parallel { task($inner::new()), slot(self.running) },
                        slot(self.unused),
                    }
                }
            }
        };
    }
    mod old {
        use crate::formats::*;
        version!(Inner |cx| { parallel { cooldown(30) { true }, wait(3) } });
    }
    mod new {
        use crate::formats::*;
        version!(Inner |cx| { parallel { wait(3) } });
    }
    let save = {
        use old::Inner;
        outer!(Outer Inner);
        serde_json::to_vec(&ticked(Outer::new())).unwrap()
    };
    let lost = {
        use new::Inner;
        outer!(Outer Inner);
        serde_json::from_slice::<Outer>(&save)
            .unwrap()
            .lost_on_load()
    };
    assert_eq!(lost.to_string(), "lost: 3 cooldowns");
}

/// Lints are deprecation warnings, so this compiles only if `twin_nodes` warns where it should.
#[deny(deprecated, unfulfilled_lint_expectations)]
#[allow(dead_code, reason = "these trees are only compiled")]
mod twin_nodes {
    use crate::formats::*;

    macro_rules! twins {
        ($(#[$derive:meta])? $name:ident $($second:tt)*) => {
            behavior_tree! {
                $(#[$derive])?
                struct $name;
                fn tick(&mut self, cx: &mut (), dt: f32) { parallel { once { true }, $($second)* } }
            }
        };
    }

    twins!(NeverSaved once { true });
    twins!(#[derive(Serialize)] Named #[name("second")] once { true });

    #[expect(deprecated)]
    mod saved {
        use crate::formats::*;

        twins!(#[derive(Serialize)] Saved once { true });
    }
}
