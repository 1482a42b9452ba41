use bevy_app::Update;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bt_bevy::bt_core::Ticket;
use bt_bevy::prelude::*;

use crate::support::{FRAME, Game};

behavior_tree! {
    struct Porter {
        alarm: bool,
        ticket: Option<Ticket>,
    }

    fn tick(&mut self, cx: &mut Agent<'_, '_, '_>, dt: f32) {
        reactive_selector {
            sequence { event_received("Hit"), event_send("ouch") },
            selector {
                when(self.alarm, aborts = lower_priority, watch = [self.alarm]) {
                    sequence { event_send("alarmed"), self.alarm = false }
                },
                sequence {
                    wait(1.0),
                    event_send("rested"),
                    nav_position([4.0, 0.0, 0.0], 2.0, 0.0),
                    event_send("arrived"),
                    timeout(2.0) { latent(|ticket| self.ticket = Some(ticket)) },
                    event_send("paid"),
                    nav_position([0.0, 0.0, 0.0], 2.0, 0.0),
                },
            },
        }
    }
}

#[derive(Resource, Default)]
struct Changes(u32);

fn count_changes(porters: Query<(), Changed<Behavior<Porter>>>, mut changes: ResMut<Changes>) {
    changes.0 += u32::from(!porters.is_empty());
}

fn tick_on_every_frame(mut porters: Agents<Porter>) {
    porters.tick_all_with(FRAME.as_secs_f32(), Porter::tick);
}

/// What the porter says and where it is on each frame, and on how many it has changed.
fn story(sleeps: bool, mover: Mover) -> (Vec<(Vec<String>, Vec3)>, u32) {
    let plugin = BehaviorPlugin::<Porter>::new();
    let mut game = Game::new(if sleeps { plugin } else { plugin.by_hand() });
    if !sleeps {
        game.0
            .add_systems(Update, tick_on_every_frame.in_set(BehaviorTickSystems));
    }
    game.0.init_resource::<Changes>();
    game.0
        .add_systems(Update, count_changes.after(BehaviorSystems));
    let porter = game.spawn((Behavior::new(Porter::new()), mover));
    let frames = (0..200).map(|frame| {
        match frame {
            30 => {
                let mut behavior = game.get_mut::<Behavior<Porter>>(porter);
                let ticket = behavior.tree().ticket.unwrap();
                assert!(behavior.tree_mut().complete(ticket, true));
            }
            20 => game.get_mut::<Mover>(porter).arrive(),
            60 => game.world().trigger(ToTree::new(porter, "Hit")),
            75 => game.get_mut::<Mover>(porter).fail(),
            80 => game.get_mut::<Behavior<Porter>>(porter).tree_mut().alarm = true,
            _ => {}
        }
        game.run(1);
        (game.said(), game.position(porter))
    });
    let frames = frames.collect();
    (frames, game.world().resource::<Changes>().0)
}

#[test]
fn a_sleeper_does_the_same_on_the_same_frames_and_seldom_changes() {
    for mover in [Mover::default(), Mover::manual()] {
        let (awake, always) = story(false, mover.clone());
        let (asleep, seldom) = story(true, mover);
        assert_eq!(asleep, awake);
        for event in ["rested", "arrived", "paid", "ouch", "alarmed"] {
            assert!(awake.iter().any(|(said, _)| *said == [event]), "{event}");
        }
        assert_eq!(always, 200);
        assert!(seldom < always / 5, "{seldom}");
    }
}
