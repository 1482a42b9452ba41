//! Which nodes read the same, in every format.

use serde::de::DeserializeOwned;

use crate::everything::Story;
use crate::formats::*;

/// Saves `old` after a tick, and checks that it loads into the type of `new` at the same node.
#[track_caller]
pub fn resumes<Patched: Tree + DeserializeOwned>(
    old: impl Task<Game> + Tree + Serialize,
    _new: &Patched,
) {
    let old = ticked(old);
    assert!(old.is_running(0));
    for format in Format::ALL {
        let loaded: Patched = format.reload(&old);
        assert!(!loaded.lost_on_load().run, "{format:?}");
        let path = old.active_path().map(bt_core::NodeInfo::id);
        assert!(path.eq(loaded.active_path().map(bt_core::NodeInfo::id)));
    }
}

/// Saves `old` after a tick, and checks that it loads as a `new` one would run.
#[track_caller]
pub fn restarts<Patched>(old: impl Task<Game> + Serialize, new: &Patched)
where
    Patched: Task<Game> + Tree + Serialize + DeserializeOwned + Clone,
{
    let old = ticked(old);
    for format in Format::SELF_DESCRIBING {
        let loaded: Patched = format.reload(&old);
        assert!(loaded.lost_on_load().run, "{format:?}");
        assert_eq!(
            format.save(&ticked(loaded)),
            format.save(&ticked(new.clone()))
        );
    }
    let positional = Format::Postcard.load::<Patched>(&Format::Postcard.save(&old));
    assert!(positional.map_or(true, |loaded| loaded.lost_on_load().run));
}

#[test]
fn changed_numbers_are_no_edit() {
    resumes(
        tree!(timeout(5.0) { wait(3.0) }),
        &tree!(timeout { wait(2.0, up_to = 9.0) }),
    );
    resumes(tree!(repeat { true }), &tree!(repeat(3) { true }));
    resumes(tree!(repeat(3) { true }), &tree!(repeat { true }));
    resumes(
        tree!(sequence { wait(2.0), wait(3.0) }),
        &tree!(sequence { wait(3.0), wait(4.0) }),
    );
}

#[test]
fn one_number_going_up_as_another_goes_down_is_no_edit() {
    resumes(
        tree!(sequence { wait(6), wait(9) }),
        &tree!(sequence { wait(7), wait(8) }),
    );
}

#[test]
fn a_running_timer_keeps_its_old_time() {
    let mut new = tree!(wait(60.0));
    assert_eq!(new.tick(&mut Game::default(), 2.0), Running);
    new = Format::Json.reload(&ticked(tree!(wait(3.0))));
    assert_eq!(new.tick(&mut Game::default(), 2.0), Success);
}

#[test]
fn layout_and_comments_are_no_edit() {
    resumes(
        tree!(|cx| sequence { cx.act('a'), task(Job('c')) }),
        &tree!(|cx| sequence{
            // A comment.
            cx.act( 'a', ),
            task(Job('c')),
        }),
    );
}

#[test]
fn declaring_a_watched_key_is_no_edit() {
    behavior_tree! {
        #[derive(Serialize)]
        struct Old;

        fn tick(&mut self, cx: &mut Game, dt: f32) {
            when(true, aborts = own_branch, watch = [self.alert]) { repeat { bb_set } }
        }
    }
    behavior_tree! {
        #[derive(Deserialize)]
        #[serde(rename = "Old")]
        struct Patched { alert: Value }

        fn tick(&mut self, cx: &mut Game, dt: f32) {
            when(true, aborts = own_branch, watch = [self.alert]) { repeat { bb_set } }
        }
    }
    resumes(Old::new(), &Patched::new());
}

#[test]
fn a_held_event_goes_by_its_name() {
    let mut old = tree!(selector { event_received("Hit"), event_received("Old") });
    old.send_event("Old");
    let mut new = tree!(selector { event_received("Hit"), event_received("Edited") });
    assert_eq!(new.tick(&mut Game::default(), 1.0), Failure);
    new = Format::Json.reload(&old);
    assert!(!new.lost_on_load().run);
    assert_eq!(new.tick(&mut Game::default(), 1.0), Failure);
}

#[test]
fn changed_kinds_order_and_nesting_are_edits() {
    let old = || tree!(sequence { succeed { true }, wait(3.0) });
    restarts(old(), &tree!(sequence { invert { false }, wait(3.0) }));
    restarts(old(), &tree!(sequence { wait(3.0), succeed { true } }));
    restarts(
        old(),
        &tree!(sequence { sequence { succeed { true }, wait(3.0) } }),
    );
}

#[test]
fn another_type_of_task_is_an_edit() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Other(char);

    impl Task<Game> for Other {
        fn tick(&mut self, _: &mut Game, _: f32) -> Status {
            Running
        }
    }
    restarts(tree!(task(Job('a'))), &tree!(task(Other('a'))));
}

#[test]
fn swapped_leaves_are_an_edit() {
    restarts(
        tree!(|cx| sequence { cx.act('a'), cx.act('b') }),
        &tree!(|cx| sequence { cx.act('b'), cx.act('a') }),
    );
}

#[test]
fn swapped_leaves_are_an_edit_whatever_else_has_changed() {
    let old = || tree!(|cx| sequence { cx.act('a'), cx.yaw > 1.0, wait(1.0) });
    restarts(
        old(),
        &tree!(|cx| sequence { cx.yaw > 1.0, cx.act('a'), wait(2.0) }),
    );
    restarts(
        old(),
        &tree!(|cx| sequence { cx.yaw > 1.0, cx.act('b'), wait(1.0) }),
    );
    restarts(
        old(),
        &tree!(|cx| sequence { cx.yaw > -2.5, cx.act('b'), wait(1.0) }),
    );
}

#[test]
fn any_state_of_another_tree_is_skipped() {
    let (mut story, mut new) = (Story::new(3), tree!(wait(3.0)));
    assert!(!new.lost_on_load().run);
    for _ in 0..100 {
        story.play(3);
        for format in Format::SELF_DESCRIBING {
            new = format.reload(story.runner.tree());
            assert!(new.lost_on_load().run && new.active_path().count() == 0);
        }
    }
}

mod nested {
    use crate::formats::*;

    macro_rules! version {
        ($name:ident, $($inner:tt)*) => {
            mod $name {
                use crate::formats::*;

                behavior_tree! {
                    #[derive(Serialize, Deserialize)]
                    pub struct Inner;

                    fn tick(&mut self, cx: &mut Game, dt: f32) { $($inner)* }
                }
                behavior_tree! {
                    #[derive(Serialize, Deserialize)]
                    pub struct Outer { pub inner: Inner }

                    fn tick(&mut self, cx: &mut Game, dt: f32) {
                        parallel { task(Job('a')), task(Inner::new()), slot(self.inner) }
                    }
                }
            }
        };
    }
    version!(old, task(Job('i')));
    version!(new, invert { task(Job('i')) });

    #[test]
    fn an_edited_tree_inside_another_restarts_alone() {
        let mut outer: new::Outer = Format::Json.reload(&ticked(old::Outer::new()));
        assert!(outer.inner.lost_on_load().run && outer.lost_on_load().run);
        assert!(outer.is_running(0));
        let mut game = Game::default();
        outer.tick(&mut game, 1.0);
        assert_eq!(game.take_log(), "a !i +i i !i +i i");
    }
}
