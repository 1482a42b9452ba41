use bevy_app::{App, Update};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bt_bevy::bt_core::host::Events;
use bt_bevy::prelude::*;

use crate::support::{Game, assert_near, warnings};

#[derive(Component)]
struct Tool(&'static str);

#[derive(Resource, Default)]
struct Ledger(Vec<String>);

struct Workshop;

impl Context for Workshop {
    type Own = &'static Tool;
    type Shared = Serial<ResMut<'static, Ledger>>;
    type Host = ();
}

type Cx<'a, 'w, 's> = Agent<'a, 'w, 's, Workshop>;

struct Claim;

impl Task<Cx<'_, '_, '_>> for Claim {
    fn start(&mut self, cx: &mut Cx) {
        cx.shared.0.push(format!("claim {}", cx.own.0));
    }

    fn tick(&mut self, _: &mut Cx, _: f32) -> Status {
        Status::Running
    }

    fn end(&mut self, cx: &mut Cx, aborted: bool) {
        assert!(aborted);
        cx.shared.0.push(format!("release {}", cx.own.0));
        cx.on_tree_event("Released");
    }
}

behavior_tree! {
    struct Worker;

    fn tick(&mut self, cx: &mut Cx<'_, '_, '_>, dt: f32) {
        task(Claim)
    }
}

fn workshop(app: &mut App) {
    app.init_resource::<Ledger>()
        .add_plugins(BehaviorPlugin::<Worker, Workshop>::new());
}

fn ledger(game: &mut Game) -> Vec<String> {
    std::mem::take(&mut game.world().resource_mut::<Ledger>().0)
}

/// One worker in mid-task, and another whom nothing may disturb.
fn at_work() -> (Game, Entity) {
    let mut game = Game::new(workshop);
    let worker = game.spawn((Behavior::new(Worker::new()), Tool("saw")));
    game.spawn((Behavior::new(Worker::new()), Tool("axe")));
    game.run(2);
    assert_eq!(ledger(&mut game), ["claim saw", "claim axe"]);
    (game, worker)
}

#[track_caller]
fn assert_releases_once(act: impl FnOnce(EntityWorldMut)) {
    let (mut game, worker) = at_work();
    act(game.world().entity_mut(worker));
    assert_eq!(ledger(&mut game), ["release saw"]);
    assert_eq!(game.sent(), [(worker, "Released".to_owned())]);
    game.run(2);
    let _ = game.world().try_despawn(worker);
    assert_eq!(ledger(&mut game), [""; 0]);
}

#[test]
fn despawning_aborts() {
    assert_releases_once(|worker| worker.despawn());
}

#[test]
fn despawning_a_parent_aborts() {
    assert_releases_once(|worker| {
        let id = worker.id();
        let mut parent = worker.into_world_mut().spawn_empty();
        parent.add_child(id);
        parent.despawn();
    });
}

#[test]
fn despawning_a_disabled_entity_aborts() {
    assert_releases_once(|mut worker| {
        worker.insert(Disabled);
        worker.despawn();
    });
}

#[test]
fn removing_the_tree_aborts() {
    assert_releases_once(|mut worker| _ = worker.remove::<Behavior<Worker>>());
}

#[test]
fn removing_the_tree_along_with_its_components_aborts() {
    assert_releases_once(|mut worker| _ = worker.remove::<(Tool, Behavior<Worker>)>());
    assert_releases_once(|mut worker| _ = worker.clear());
}

#[test]
fn replacing_the_tree_aborts_the_old_one_with_the_old_components() {
    let (mut game, worker) = at_work();
    let new = (Tool("drill"), Behavior::new(Worker::new()));
    game.world().entity_mut(worker).insert(new);
    game.run(2);
    assert_eq!(ledger(&mut game), ["release saw", "claim drill"]);
}

#[test]
fn a_despawn_command_aborts_within_the_frame() {
    let (mut game, worker) = at_work();
    let despawn = move |mut commands: Commands| commands.entity(worker).despawn();
    game.0.add_systems(Update, despawn.after(BehaviorSystems));
    game.run(1);
    assert_eq!(ledger(&mut game), ["release saw"]);
}

#[test]
fn a_tree_that_never_ticked_has_nothing_to_abort() {
    let mut game = Game::new(workshop);
    let worker = game.spawn((Behavior::new(Worker::new()), Tool("saw")));
    game.world().despawn(worker);
    assert_eq!(ledger(&mut game), [""; 0]);
}

#[test]
fn switching_off_aborts_and_switching_on_starts_again() {
    let (mut game, worker) = at_work();
    game.get_mut::<Behavior<Worker>>(worker).set_enabled(false);
    game.run(3);
    assert_eq!(ledger(&mut game), ["release saw"]);
    game.get_mut::<Behavior<Worker>>(worker).set_enabled(true);
    game.run(3);
    assert_eq!(ledger(&mut game), ["claim saw"]);
}

#[test]
fn switching_off_and_on_between_ticks_aborts_nothing() {
    let (mut game, worker) = at_work();
    let mut behavior = game.get_mut::<Behavior<Worker>>(worker);
    behavior.set_enabled(false);
    behavior.set_enabled(true);
    game.run(2);
    assert_eq!(ledger(&mut game), [""; 0]);
}

#[test]
fn switching_off_twice_or_just_before_a_despawn_aborts_once() {
    let (mut game, worker) = at_work();
    for _ in 0..2 {
        game.get_mut::<Behavior<Worker>>(worker).set_enabled(false);
    }
    game.run(1);
    assert_eq!(game.sent(), [(worker, "Released".to_owned())]);

    assert_releases_once(|mut worker| {
        let mut behavior = worker.get_mut::<Behavior<Worker>>().unwrap();
        behavior.set_enabled(false);
        worker.despawn();
    });
}

#[test]
fn by_hand_an_abort_starts_again_and_a_switch_takes_effect_on_the_next_tick() {
    let mut game = Game::new(BehaviorPlugin::<Worker, Workshop>::new().by_hand());
    game.world().init_resource::<Ledger>();
    let worker = game.spawn((Behavior::new(Worker::new()), Tool("saw")));
    let tick = move |mut workers: Agents<Worker, Workshop>| workers.tick(worker, 1.0);
    let abort = move |mut workers: Agents<Worker, Workshop>| workers.abort(worker);

    game.world().run_system_once(tick).unwrap();
    assert!(game.world().run_system_once(abort).unwrap());
    game.world().run_system_once(tick).unwrap();
    assert_eq!(ledger(&mut game), ["claim saw", "release saw", "claim saw"]);

    game.get_mut::<Behavior<Worker>>(worker).set_enabled(false);
    for _ in 0..2 {
        assert_eq!(game.world().run_system_once(tick).unwrap(), None);
    }
    assert_eq!(ledger(&mut game), ["release saw"]);
}

#[test]
fn a_shared_resource_may_come_late_and_go_early() {
    warnings("Worker");
    let mut game = Game::new(BehaviorPlugin::<Worker, Workshop>::new());
    game.run(1);
    game.world().init_resource::<Ledger>();
    let busy = game.spawn((Behavior::new(Worker::new()), Tool("saw")));
    game.run(1);
    assert_eq!(ledger(&mut game), ["claim saw"]);
    let idle = game.spawn((Behavior::new(Worker::new()), Tool("axe")));

    game.world().remove_resource::<Ledger>();
    game.world().despawn(busy);
    game.world().despawn(idle);
    game.run(1);
    let mut gone = warnings("Worker");
    gone.retain(|warning| warning.contains("shares is gone"));
    let [warning] = gone.try_into().unwrap();
    assert!(warning.contains(&format!("entity {busy} ")) && warning.contains("no `end`"));
}

#[test]
fn losing_a_single_that_the_context_needs_is_reported() {
    struct Hunt;

    impl Context for Hunt {
        type Own = ();
        type Shared = Parallel<Single<'static, 'static, &'static Tool>>;
        type Host = ();
    }

    behavior_tree! {
        struct Hunter;

        fn tick(&mut self, cx: &mut Agent<'_, '_, '_, Hunt>, dt: f32) {
            wait(9.0)
        }
    }
    warnings("Hunter");
    let mut game = Game::new(BehaviorPlugin::<Hunter, Hunt>::new());
    let prey = game.spawn(Tool("saw"));
    let hunter = game.spawn(Behavior::new(Hunter::new()));
    game.run(1);
    game.world().despawn(prey);
    game.world().despawn(hunter);
    let [warning] = warnings("Hunter").try_into().unwrap();
    assert!(warning.contains("shares is gone") && warning.contains("no `end`"));
}

#[test]
fn removing_the_tree_stops_its_mover() {
    behavior_tree! {
        struct Hiker;

        fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
            nav_position([100.0, 0.0, 0.0], speed = 8.0)
        }
    }
    let mut game = Game::new(BehaviorPlugin::<Hiker>::new());
    let hiker = game.spawn(Behavior::new(Hiker::new()));
    game.run(2);
    game.world().entity_mut(hiker).remove::<Behavior<Hiker>>();
    assert_eq!(game.get::<Mover>(hiker).destination(), None);
    game.run(2);
    assert_near(game.position(hiker), [2.0, 0.0, 0.0]);
}

#[test]
fn removing_a_component_of_the_context_aborts_and_is_reported_by_name() {
    behavior_tree! {
        struct Careless;

        fn tick(&mut self, cx: &mut Cx<'_, '_, '_>, dt: f32) {
            task(Claim)
        }
    }
    warnings("Careless");
    let mut game = Game::new((workshop, BehaviorPlugin::<Careless, Workshop>::new()));
    let worker = game.spawn((Behavior::new(Careless::new()), Tool("saw")));
    game.run(1);
    game.world().entity_mut(worker).remove::<Tool>();
    assert_eq!(ledger(&mut game), ["claim saw", "release saw"]);
    game.run(3);
    game.world().entity_mut(worker).insert(Tool("axe"));
    game.run(1);
    // A new value of the component leaves the task running.
    game.world().entity_mut(worker).insert(Tool("drill"));
    game.run(1);
    game.world().despawn(worker);
    assert_eq!(ledger(&mut game), ["claim axe", "release drill"]);

    let [idle] = warnings("Careless").try_into().unwrap();
    assert!(idle.starts_with(&format!("entity {worker} has the tree")));
    assert!(
        idle.contains("lacks `app::aborts::Tool`, which `app::aborts::Workshop` needs"),
        "{idle}"
    );
}

#[test]
fn a_disabled_agent_that_loses_a_component_aborts() {
    assert_releases_once(|mut worker| _ = worker.insert(Disabled).remove::<Tool>());
}

#[test]
fn assigning_is_a_restore_and_ends_nothing() {
    let (mut game, worker) = at_work();
    *game.get_mut::<Behavior<Worker>>(worker) = Behavior::new(Worker::new());
    game.run(1);
    assert_eq!(ledger(&mut game), ["claim saw"]);
}

#[test]
fn a_tree_that_is_moved_with_its_mover_goes_on_and_one_that_loses_it_aborts() {
    behavior_tree! {
        struct Nomad { starts: u32 }

        fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
            sequence { self.starts += 1, nav_position([100.0, 0.0, 0.0], speed = 8.0) }
        }
    }
    warnings("Nomad");
    let mut game = Game::new(BehaviorPlugin::<Nomad>::new());
    let (old, new) = (game.spawn(Behavior::new(Nomad::new())), game.spawn(()));
    let careless = game.spawn(Behavior::new(Nomad::new()));
    game.run(2);
    game.world().entity_mut(careless).remove::<Mover>();
    assert_eq!(game.get::<Behavior<Nomad>>(careless).status(), None);
    game.world().despawn(careless);
    game.world()
        .entity_mut(old)
        .move_components::<Behavior<Nomad>>(new);
    game.run(2);

    assert_eq!(game.get::<Behavior<Nomad>>(new).tree().starts, 1);
    assert_near(game.position(new), [4.0, 0.0, 0.0]);
    assert_eq!(warnings("Nomad"), [""; 0]);
}

#[test]
fn a_tree_that_is_moved_while_it_has_its_context_aborts() {
    assert_releases_once(|mut worker| {
        let heir = worker.world_scope(|world| world.spawn_empty().id());
        worker.move_components::<Behavior<Worker>>(heir);
    });
}
