//! One step of a world's time: its cues, then its walkers.

use std::time::Duration;

use bt_core::ObjectId;
use bt_core::host::Pattern;

use crate::mover::amount;
use crate::{Action, Happening, World, duration};

/// A cue is played this much early rather than a whole step late: three steps of 0.1 need not add
/// up to the `f32` nearest 0.3.
const EARLY: Duration = Duration::from_micros(500);

impl World {
    /// Lets `dt` seconds pass: plays the cues that come due, moves the walkers and drops old noises.
    /// A `dt` that is negative or not finite counts as 0.
    pub fn step(&mut self, dt: f32) {
        let dt = if dt.is_finite() { amount(dt) } else { 0.0 };
        self.state.time = self.state.time.saturating_add(duration(dt));
        let lifetime = duration(self.state.scene.noise_lifetime);
        let oldest = self.state.time.saturating_sub(lifetime);
        self.state.noises.recent.forget_before(oldest);
        self.play_cues();

        let mut news = Vec::new();
        for object in self
            .state
            .objects
            .iter_mut()
            .filter(|object| !object.removed)
        {
            let blocked = object.mover.follow_route(&self.mesh, object.position);
            news.extend(blocked.map(|point| (object.id, Happening::Blocked(point))));
            if (object.mover).advance(&mut object.position, &mut object.yaw, dt) {
                self.index.changed(object);
            }
        }
        for (id, happening) in news {
            self.tell(Some(id), happening);
        }
    }

    /// Plays each cue that has come due, once, earliest first and then in the scene's order.
    fn play_cues(&mut self) {
        let now = self.state.time.saturating_add(EARLY);
        let mut due: Vec<_> = (self.state.cue_times.iter().enumerate())
            .filter_map(|(cue, time)| Some((time.filter(|&time| time <= now)?, cue)))
            .collect();
        due.sort_unstable();
        for (time, number) in due {
            let cue = self.state.scene.cues[number].clone();
            self.state.cue_times[number] = cue.every.and_then(|every| repeat(time, every, now));
            let pattern = Pattern::new(&cue.object);
            for id in self.name_index.matches(pattern).collect::<Vec<_>>() {
                self.play(id, &cue.action);
            }
        }
    }

    fn play(&mut self, id: ObjectId, action: &Action) {
        // The object may have been removed with its parent, earlier in the same cue.
        let Some(object) = self.state.object_mut(id) else {
            return;
        };
        match *action {
            Action::Walk {
                ref route,
                speed,
                repeat,
            } => object.mover.start_route(route.clone(), speed, repeat),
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

/// Returns the time of a cue's first repeat after `now`. Repeats that one long step has skipped are
/// dropped.
fn repeat(last: Duration, every: f32, now: Duration) -> Option<Duration> {
    let every = duration(every);
    let overdue = now.saturating_sub(last).as_nanos() % every.as_nanos();
    now.checked_add(every.checked_sub(Duration::from_nanos(overdue.try_into().ok()?))?)
}
