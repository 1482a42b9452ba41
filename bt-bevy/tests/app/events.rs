use bevy_app::Update;
use bevy_ecs::prelude::*;
use bt_bevy::bt_core::Ticket;
use bt_bevy::prelude::*;

use crate::support::Game;

behavior_tree! {
    struct Echo;

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
        sequence { event_received("Ping"), event_send("Pong"), event_send("Again") }
    }
}

#[test]
fn an_event_is_answered_in_the_same_frame_by_its_target_alone() {
    let mut game = Game::new(BehaviorPlugin::<Echo>::new());
    let [_, target] = [(); 2].map(|()| game.spawn(Behavior::new(Echo::new())));
    let ping = move |mut commands: Commands| commands.trigger(ToTree::new(target, "Ping"));
    game.0
        .add_systems(Update, ping.run_if(run_once).before(BehaviorSystems));
    game.run(1);
    let answers = ["Pong", "Again"].map(|name| (target, name.to_owned()));
    assert_eq!(game.sent(), answers);
    game.run(2);
    assert_eq!(game.sent(), []);
}

#[test]
fn an_entity_observer_runs_before_later_systems() {
    #[derive(Component)]
    struct Answered;

    #[derive(Resource, Default)]
    struct Seen(usize);

    let mut game = Game::new(BehaviorPlugin::<Echo>::new());
    let echo = game.spawn(Behavior::new(Echo::new()));
    let mark = |event: On<FromTree>, mut commands: Commands| {
        commands.entity(event.entity).insert(Answered);
    };
    let count = |answered: Query<&Answered>, mut seen: ResMut<Seen>| seen.0 = answered.count();
    game.world().entity_mut(echo).observe(mark);
    game.0
        .init_resource::<Seen>()
        .add_systems(Update, count.after(BehaviorSystems));
    game.world().trigger(ToTree::new(echo, "Ping"));
    game.run(1);
    assert_eq!(game.world().resource::<Seen>().0, 1);
}

#[test]
fn events_that_nobody_awaits_are_dropped() {
    let mut game = Game::new(BehaviorPlugin::<Echo>::new());
    let (echo, rock, gone) = (
        game.spawn(Behavior::new(Echo::new())),
        game.spawn(()),
        game.spawn(Behavior::new(Echo::new())),
    );
    game.world().despawn(gone);
    for (entity, name) in [(echo, "Pang"), (rock, "Ping"), (gone, "Ping")] {
        game.world().trigger(ToTree::new(entity, name));
    }
    game.run(1);
    assert_eq!(game.sent(), []);
}

#[test]
fn a_parallel_crowds_events_come_in_order() {
    let mut game = Game::new(BehaviorPlugin::<Echo>::new());
    let mut expected = Vec::new();
    for index in 0..2000 {
        let echo = game.spawn(Behavior::new(Echo::new()));
        // Two tables, so that no order of batches gives the order of entities.
        if index % 2 == 0 {
            game.world().entity_mut(echo).insert(Name::new("Even"));
        }
        game.world().trigger(ToTree::new(echo, "Ping"));
        expected.extend(["Pong", "Again"].map(|name| (echo, name.to_owned())));
    }
    expected.sort_by_key(|&(entity, _)| bt_bevy::object_of(entity));
    game.run(1);
    assert!(game.sent() == expected);
}

#[test]
fn a_system_trades_values_and_completes_a_ticket_without_the_trees_type() {
    #[derive(Resource, Default)]
    struct Replies(Vec<Value>);

    behavior_tree! {
        struct Trader { price: f32, ticket: Option<Ticket> }

        fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
            sequence {
                event_take("Offer", "price"),
                cx.trigger("Counter", self.price * 2.0),
                selector { latent(|ticket| self.ticket = Some(ticket)), event_send("Refused") },
            }
        }
    }
    let mut game = Game::new(BehaviorPlugin::<Trader>::new());
    game.0.init_resource::<Replies>().add_observer(
        |event: On<FromTree>, mut replies: ResMut<Replies>| {
            replies.0.push(event.value);
        },
    );
    let trader = game.spawn(Behavior::new(Trader::new()));
    game.world()
        .trigger(ToTree::new(trader, "Offer").with_value(21.0));
    game.run(3);
    let ticket = game.get::<Behavior<Trader>>(trader).tree().ticket.unwrap();
    game.world()
        .trigger(CompleteTicket::new(trader, ticket, false));
    game.world()
        .trigger(CompleteTicket::new(trader, ticket, true));
    game.run(1);
    assert_eq!(game.said(), ["Counter", "Refused"]);
    assert_eq!(
        game.world().resource::<Replies>().0,
        [Value::Number(42.0), Value::Empty]
    );
}
