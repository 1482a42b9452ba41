//! Guards: built-in nodes, mixed with leaves that use the game's components and resources.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use bt_bevy::bt_core::ObjectId;
use bt_bevy::bt_core::host::Body;
use bt_bevy::entity_of;
use bt_bevy::prelude::*;

#[derive(Component)]
pub struct Arrows(pub u32);

#[derive(Component)]
pub struct Health(pub u32);

/// The village has one bell, and one guard at a time can ring it.
#[derive(Resource, Default)]
pub struct Bell {
    pub ringer: Option<Entity>,
    pub rung: bool,
}

#[derive(SystemParam)]
pub struct Village<'w, 's> {
    bell: ResMut<'w, Bell>,
    health: Query<'w, 's, &'static mut Health>,
    noises: MessageWriter<'w, Noise>,
}

pub struct Watch;

impl Context for Watch {
    type Own = &'static mut Arrows;
    type Shared = Serial<Village<'static, 'static>>;
    type Host = Spatial;
}

type Cx<'a, 'w, 's> = Agent<'a, 'w, 's, Watch>;

behavior_tree! {
    pub struct Guard {
        target: Option<ObjectId>,
    }

    fn tick(&mut self, cx: &mut Cx<'_, '_, '_>, dt: f32) {
        reactive_selector {
            reactive_sequence {
                see("#Wolf", range = 14.0, field_of_view = 200.0),
                selector { raise_alarm(), attack() },
            },
            nav_patrol("Walls"),
        }
    }

    fn raise_alarm() {
        sequence {
            !cx.shared.bell.rung && cx.shared.bell.ringer.is_none(),
            task(RingBell { left: 1.0 }),
            event_send("rings the bell"),
        }
    }

    fn attack() {
        sequence {
            cx.own.0 > 0,
            nav_target("target", stop_distance = 6.0),
            nav_face("target"),
            wait(1.0),
            shoot(cx, self.target?),
            event_send("shoots"),
        }
    }
}

fn shoot(cx: &mut Cx, target: ObjectId) -> Option<()> {
    let mut health = cx.shared.health.get_mut(entity_of(target)?).ok()?;
    health.0 = health.0.checked_sub(1)?;
    cx.own.0 -= 1;
    Some(())
}

/// Holds the bell while it runs, and lets go however it ends.
struct RingBell {
    left: f32,
}

impl Task<Cx<'_, '_, '_>> for RingBell {
    fn start(&mut self, cx: &mut Cx) {
        cx.shared.bell.ringer = Some(cx.entity);
    }

    fn tick(&mut self, cx: &mut Cx, dt: f32) -> Status {
        self.left -= dt;
        if self.left > 0.0 {
            return Status::Running;
        }
        let clang = Noise::new(Vec3::from(cx.position()), 60.0);
        cx.shared.noises.write(clang.made_by(cx.entity));
        cx.shared.bell.rung = true;
        Status::Success
    }

    fn end(&mut self, cx: &mut Cx, _aborted: bool) {
        cx.shared.bell.ringer = None;
    }
}
