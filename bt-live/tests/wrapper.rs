//! What holds for `Reloading` with the `reload` feature and without it.

use bt_core::Runner;
use bt_core::prelude::*;
use bt_live::{Reloadable, Reloading};

include_tree!("doc/Counter.tbt");

#[test]
fn it_ticks_as_the_compiled_tree_does() {
    let mut runner = Runner::<Reloading<Counter>>::default();
    runner.reset(&mut (), "count 4").unwrap();
    assert_eq!(runner.tick(&mut (), 0.1), Some(Status::Success));

    let mut copy = runner.tree().clone();
    assert_eq!(copy.get_key("count"), Some(Value::Number(5.0)));
    copy.count = Value::Number(1.0);
    assert_eq!(copy.tick(&mut (), 0.1), Status::Success);
    assert_eq!((copy.count, copy.error()), (Value::Number(2.0), None));
    assert!(std::ptr::eq(copy.nodes(), Counter::new().nodes()));
    assert_eq!(format!("{copy:?}"), format!("{:?}", *copy));
}

#[test]
fn its_clock_runs_on_while_a_runner_is_off() {
    behavior_tree! {
        struct Cannon;

        fn tick(&mut self, cx: &mut (), dt: f32) { cooldown(2.0) { true } }
    }
    let mut runner = Runner::new(Reloading::new(Cannon::new()));
    runner.tick(&mut (), 0.25);
    runner.disable(&mut ());
    runner.tick(&mut (), 1.5);
    runner.enable();
    let answers = [(); 2].map(|()| runner.tick(&mut (), 0.25));
    assert_eq!(answers, [Some(Status::Failure), Some(Status::Success)]);
}

/// It can be a component.
const _: () = {
    const fn is_component<T: Send + Sync + 'static>() {}
    is_component::<Reloading<Counter>>();
};

#[test]
fn generic_code_can_name_its_bounds() {
    struct Squad<T: Reloadable>(Vec<Reloading<T>>);

    fn tick_all<T: Reloadable, C>(squad: &mut Squad<T>, cx: &mut C) -> Vec<Option<Value>>
    where
        Reloading<T>: Task<C>,
    {
        let tick = |tree: &mut Reloading<T>| {
            tree.tick(cx, 0.1);
            tree.get_key("count")
        };
        squad.0.iter_mut().map(tick).collect()
    }
    let mut squad = Squad(vec![Reloading::new(Counter::new())]);
    assert_eq!(tick_all(&mut squad, &mut ()), [Some(Value::Number(1.0))]);
}

#[cfg(not(feature = "mods"))]
#[test]
fn without_the_features_it_adds_nothing() {
    assert_eq!(size_of::<Reloading<Counter>>(), size_of::<Counter>());
}

#[cfg(feature = "serde")]
#[test]
fn a_save_made_after_a_reload_goes_on_in_compiled_code() {
    behavior_tree! {
        #[derive(serde::Deserialize)]
        struct Released { ammo: u32 }

        fn tick(&mut self, cx: &mut (), dt: f32) { wait(1000.0) }
    }
    // It was made a second into that wait.
    let save = include_str!("../../tests/live/tests/saves/fixtures/v2_after_reload.json");
    let mut loaded: Reloading<Released> = serde_json::from_str(save).unwrap();
    assert_eq!((loaded.ammo, loaded.lost_on_load().run), (4, false));
    let answers = [998.0, 1.0].map(|dt| loaded.tick(&mut (), dt));
    assert_eq!(answers, [Status::Running, Status::Success]);
}
