//! Plays a scene's cues.

use std::time::Duration;

use bt_core::ObjectId;
use bt_core::host::{Destination, Pattern, Progress};
use serde::{Deserialize, Serialize};

use crate::terrain::NavMesh;
use crate::{Action, Happening, Object, World, duration};

/// A cue is played this much early rather than a whole step late: three steps of 0.1 need not add
/// up to the `f32` nearest 0.3.
const EARLY: Duration = Duration::from_micros(500);

/// A scripted walk.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Route {
    points: Vec<[f32; 3]>,
    /// The point after the one that is being walked to.
    next: usize,
    speed: f32,
    repeat: bool,
}

impl World {
    /// Plays each cue that has come due, once, earliest first and then in the scene's order.
    pub(crate) fn play_cues(&mut self) {
        let now = self.state.time.saturating_add(EARLY);
        let mut due: Vec<_> = (self.state.cue_times.iter().enumerate())
            .filter_map(|(cue, time)| Some((time.filter(|&time| time <= now)?, cue)))
            .collect();
        due.sort_unstable();
        for (time, number) in due {
            let cue = self.state.scene.cues[number].clone();
            self.state.cue_times[number] = cue.every.and_then(|every| repeat(time, every, now));
            let pattern = Pattern::new(&cue.object);
            let cast = self.objects().filter(|object| object.matches(pattern));
            for id in cast.map(Object::id).collect::<Vec<_>>() {
                self.play(id, &cue.action);
            }
        }
    }

    fn play(&mut self, id: ObjectId, action: &Action) {
        // It may have gone with its parent, earlier in the same cue.
        let Some(object) = self.state.object_mut(id) else {
            return;
        };
        match *action {
            Action::Walk {
                ref route,
                speed,
                repeat,
            } => {
                object.mover.stop();
                object.mover.route = Some(Box::new(Route {
                    points: route.clone(),
                    next: 0,
                    speed,
                    repeat,
                }));
            }
            Action::Noise { radius } => {
                let position = object.position;
                self.make_noise(position, radius, id);
            }
            Action::Event(ref name) => _ = self.send_event(id, name),
            Action::Teleport(position) => _ = self.teleport(id, position),
            Action::Remove => _ = self.remove(id),
        }
    }
}

/// The first repeat after `now`. Those that one long step has skipped are not made up for.
fn repeat(last: Duration, every: f32, now: Duration) -> Option<Duration> {
    let every = duration(every);
    let overdue = now.saturating_sub(last).as_nanos() % every.as_nanos();
    now.checked_add(every.checked_sub(Duration::from_nanos(overdue.try_into().ok()?))?)
}

/// Begins the next leg of a scripted walk, if one is due. Returns what is worth telling.
pub(crate) fn follow_route(object: &mut Object, mesh: &NavMesh) -> Option<Happening> {
    let mover = &mut object.mover;
    if mover.route.is_none() || mover.progress() == Progress::Moving {
        return None;
    }
    let mut route = mover.route.take()?;
    if route.repeat && route.next >= route.points.len() {
        route.next = 0;
    }
    let point = *route.points.get(route.next)?;
    route.next += 1;
    mover.go(
        Some(mesh),
        object.position,
        Destination::new(point, route.speed, 0.0),
    );
    if mover.progress() == Progress::Failed {
        return Some(Happening::Blocked(point));
    }
    mover.route = Some(route);
    None
}
