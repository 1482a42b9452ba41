//! How much of a run goes on after a patch.

use bt_core::Crowd;

use crate::formats::*;
use crate::patching::Agent;

#[test]
fn other_branches_may_come_go_and_move_and_later_steps_may_change() {
    patch!(|cx| { selector { cx.act('x'), sequence { cx.act('p'), wait(3), cx.act('a') }, cx.act('b') } }
        => { selector { cx.act('y'), sequence { cx.act('c'), true }, sequence { cx.act('p'), wait(9), cx.act('d'), true } } })
    .keeps_all()
    .does(1.5, "")
    .does(0.5, "d");
}

#[test]
fn an_agent_that_was_tired_does_not_detonate() {
    patch!(|cx| { sequence { cx.check('p'), wait(3), cx.note("wake") } }
        => { sequence { cx.check('x'), wait(3), cx.note("detonate") } })
    .is_cut()
    .does(9.0, "x");
}

/// In each form the agent has passed `p`. The patch makes that `x`, which must keep it from `boom`.
macro_rules! never_behind {
    ($cx:ident $d:tt $gate:ident $($name:ident { $($node:tt)* })*) => {$(
        #[test]
        fn $name() {
            macro_rules! with {
                ($d version:ident $d $gate:tt) => { version!($d version |$cx| { $($node)* }); };
            }
            with!(Old 'p');
            with!(Edited 'x');
            let mut agent = Agent::after_a_tick(Old::new()).patch::<Edited>();
            let log = [(); 4].map(|()| agent.tick(9.0)).join(" ");
            assert!(log.contains('x') && !log.contains("boom"), "{log}");
        }
    )*};
}

mod never_behind_a_new_condition {
    use super::*;

    never_behind! { cx $ gate
        in_a_when { when(cx.check($gate)) { sequence { wait(3), cx.note("boom") } } }
        in_an_if { @if cx.check($gate) { sequence { wait(3), cx.note("boom") } } else { false } }
        in_an_else { @if !cx.check($gate) { false } else { sequence { wait(3), cx.note("boom") } } }
        in_a_while { @while cx.check($gate) { sequence { wait(3), cx.note("boom") } } }
        in_a_match { @match cx.check($gate) as bool { true => sequence { wait(3), cx.note("boom") }, false => false } }
        in_a_branch { branch { cx.check($gate), sequence { wait(3), cx.note("boom") }, false } }
        deep_in_a_step { sequence { selector { false, invert { !cx.check($gate) } }, wait(3), cx.note("boom") } }
        in_an_outer_sequence { sequence { cx.check($gate), timeout(99) { sequence { true, wait(3), cx.note("boom") } } } }
        in_a_parallel { sequence { parallel { sequence { cx.check($gate) }, wait(3) }, cx.note("boom") } }
        in_a_resuming_sequence { resuming_sequence { cx.check($gate), wait(3), cx.note("boom") } }
        in_a_named_sequence { #[name("plan")] sequence { cx.check($gate), wait(3), cx.note("boom") } }
        in_a_choice { selector { false, sequence { cx.check($gate), wait(3), cx.note("boom") } } }
    }
}

#[test]
fn a_random_sequence_tries_a_step_that_was_rewritten() {
    version!(Old |cx| { sequence { random_sequence { sequence { cx.check('p') }, wait(3) }, cx.note("boom") } });
    version!(Edited |cx| { sequence { random_sequence { sequence { cx.check('x') }, wait(3) }, cx.note("boom") } });
    for draw in [0.0, 0.9] {
        let mut agent = Agent::new(Old::new());
        agent.game.draws = vec![draw];
        agent.tick(1.0);
        agent.patch::<Edited>().does(9.0, "x");
    }
}

#[test]
fn a_wait_does_not_move_into_a_branch_with_another_condition() {
    patch!(|cx| { selector { sequence { cx.check('p'), wait(3) }, sequence { cx.check('x'), wait(3) } } }
        => { selector { sequence { cx.check('x'), wait(3), cx.note("boom") }, cx.act('a') } })
    .is_cut()
    .does(9.0, "x a");
}

#[test]
fn another_text_for_a_subtree_is_another_condition() {
    version!(Old |cx| { go('p') } fn go(gate: char) { sequence { cx.check(gate), wait(3) } });
    version!(Edited |cx| { go('x') } fn go(gate: char) { sequence { cx.check(gate), wait(3) } });
    Agent::after_a_tick(Old::new())
        .patch::<Edited>()
        .is_cut()
        .does(9.0, "x");
}

#[test]
fn a_sequence_goes_on_after_the_steps_that_it_has_passed() {
    patch!(|cx| { sequence { cx.act('p'), cx.act('a') } } => { sequence { cx.act('p'), cx.act('b') } })
        .is_cut()
        .does(1.0, "b");
    patch!(|cx| { sequence { cx.act('p'), task(Job('a')) } } => { sequence { cx.act('p'), cx.act('q'), task(Job('a')) } })
        .is_cut()
        .does(1.0, "!a q +a a");
}

#[test]
fn a_sequence_starts_again_if_a_passed_step_or_its_running_last_step_is_gone() {
    patch!(|cx| { sequence { cx.act('p'), sequence { cx.act('q'), cx.act('a') } } }
        => { sequence { cx.act('p'), sequence { cx.act('r'), cx.act('a') } } })
    .is_cut()
    .does(1.0, "r a");
    patch!(|cx| { sequence { cx.act('p'), sequence { cx.act('q'), cx.act('a') } } }
        => { sequence { cx.act('p'), sequence { cx.act('q') } } })
    .is_cut()
    .does(1.0, "q");
}

#[test]
fn a_selector_that_has_lost_its_child_starts_again() {
    patch!(|cx| { sequence { cx.act('p'), selector { cx.act('x'), cx.act('a') } } }
        => { sequence { cx.act('p'), selector { cx.act('x'), cx.act('b') } } })
    .is_cut()
    .does(1.0, "x b");
}

#[test]
fn a_timeout_and_a_loop_keep_their_counts_and_start_a_new_child() {
    patch!(|cx| { selector { timeout(3) { cx.act('a') }, cx.act('c') } } => { selector { timeout(3) { cx.act('b') }, cx.act('c') } })
        .is_cut()
        .does(1.0, "b")
        .does(1.5, "c");
    version!(Old |cx| { sequence { repeat(2) { cx.act('p') }, cx.act('c') } });
    version!(Edited |cx| { sequence { repeat(2) { cx.act('q') }, cx.act('c') } });
    Agent::after_a_tick(Old::new())
        .patch::<Edited>()
        .does(1.0, "q c");
}

#[test]
fn a_gate_a_when_and_an_if_stay_open_for_a_new_child() {
    patch!(|cx| { cooldown(30) { when(cx.check('p')) { @if cx.check('q') { cx.act('a') } else { false } } } }
        => { cooldown(30) { when(cx.check('p')) { @if cx.check('q') { cx.act('b') } else { false } } } })
    .is_cut()
    .does(1.0, "b");
}

#[test]
fn a_new_child_of_a_parallel_a_race_or_a_random_composite_gets_a_turn() {
    patch!(|cx| { parallel { cx.act('p'), race { task(Job('a')) } } }
        => { parallel { cx.act('b'), cx.act('p'), race { task(Job('a')), cx.act('c') } } })
    .keeps_all()
    .does(1.0, "b a c");
    patch!(|cx| { random_selector { cx.act('a') } } => { random_selector { cx.act('b'), cx.act('a') } })
        .keeps_all()
        .answer('a', Failure)
        .does(1.0, "a b");
}

#[test]
fn a_new_child_of_a_utility_selector_waits_for_the_next_run() {
    patch!(|cx| { utility_selector { 1 => cx.act('a') } } => { utility_selector { 2 => cx.act('b'), 1 => cx.act('a') } })
        .keeps_all()
        .answer('a', Failure)
        .does(1.0, "a")
        .does(1.0, "b");
}

#[test]
fn a_new_guard_is_evaluated_on_the_next_tick() {
    patch!(|cx| { selector { task(Job('a')) } }
        => { selector { when(cx.no_path, aborts = lower_priority) { true }, when(cx.yaw < 1.0, aborts = lower_priority) { cx.act('b') }, task(Job('a')) } })
    .keeps_all()
    .does(1.0, "!a b");
}

#[test]
fn a_new_guard_behind_stored_arguments_waits_for_the_next_run() {
    version!(Old |cx| { selector { cx.act('a') } });
    version!(Edited |cx| { selector { guard(cx.yaw), cx.act('a') } }
        fn guard(yaw: f32) { when(yaw < 1.0, aborts = lower_priority) { cx.act('b') } });
    Agent::after_a_tick(Old::new())
        .patch::<Edited>()
        .does(1.0, "a")
        .answer('a', Success)
        .does(1.0, "a")
        .does(1.0, "b");
}

#[test]
fn a_named_step_may_be_reworded_and_adding_the_name_loses_nothing() {
    version!(Bare |cx| { sequence { cx.check('p'), wait(4), cx.note("wake") } });
    version!(Named |cx| { sequence { #[name("tired")] cx.check('p'), wait(4), cx.note("wake") } });
    version!(Reworded |cx| { sequence { #[name("tired")] cx.check('x'), wait(4), cx.note("wake") } });
    let mut named = Agent::after_a_tick(Bare::new()).patch::<Named>();
    named.keeps_all().does(1.0, "");
    named.patch::<Reworded>().keeps_all().does(2.0, "wake");
}

#[test]
fn a_name_does_not_make_another_kind_read_the_same() {
    patch!(|cx| { sequence { #[name("step")] succeed { cx.check('x') }, wait(3) } }
        => { sequence { #[name("step")] sequence { cx.check('x') }, wait(3) } })
    .is_cut()
    .does(1.0, "x");
}

#[test]
fn a_step_that_is_about_to_start_survives_a_second_patch_only_behind_the_same_steps() {
    version!(Same |cx| { sequence { cx.act('p'), cx.act('c') } });
    version!(Other |cx| { sequence { cx.act('x'), cx.act('b') } });
    let agent = patch!(|cx| { sequence { cx.act('p'), cx.act('a') } } => { sequence { cx.act('p'), cx.act('b') } });
    agent.patch::<Same>().does(1.0, "c");
    agent.patch::<Other>().does(1.0, "x");
}

#[test]
fn a_sleeper_in_a_crowd_wakes_for_what_the_patch_has_changed() {
    version!(Old |cx| { sequence { cx.act('p'), wait(60) } });
    version!(Cut |cx| { sequence { cx.act('p'), cx.act('a') } });
    version!(Kept |cx| { sequence { cx.act('p'), wait(60), cx.act('b') } });
    version!(Lone |cx| { parallel { wait(60) } });
    version!(Joined |cx| { parallel { wait(60), cx.act('a') } });
    fn frame<T: Task<Game> + Tree>(crowd: &mut Crowd<T>, dt: f32) -> String {
        let mut game = Game::default();
        game.answers.insert('p', Success);
        crowd.tick(dt, |_, tree, dt| Task::tick(tree, &mut game, dt));
        game.take_log()
    }
    fn asleep<T: Task<Game> + Tree>(tree: T) -> Crowd<T> {
        let mut crowd = Crowd::new();
        crowd.insert(tree);
        frame(&mut crowd, 1.0);
        frame(&mut crowd, 1.0);
        assert_eq!(crowd.awake(), 0);
        crowd
    }
    let mut cut: Crowd<Cut> = through_json(&asleep(Old::new()));
    assert_eq!(frame(&mut cut, 1.0), "a");
    let mut joined: Crowd<Joined> = through_json(&asleep(Lone::new()));
    assert_eq!(frame(&mut joined, 1.0), "a");
    let mut kept: Crowd<Kept> = through_json(&asleep(Old::new()));
    assert_eq!([57.0, 1.0].map(|dt| frame(&mut kept, dt)), ["", "b"]);
}
