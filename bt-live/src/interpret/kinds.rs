//! The interpreter's one match on the kinds.

use bt_compiler::model::{Behavior, Comparison, Finding, KeyUse, NodeId, Operand, Trigger};
use bt_core::__private::{self as bt, StepAction};
use bt_core::Status::{self, Failure, Running, Success};
use bt_core::{IntoStatus, Value};

use super::game::Host;
use super::walk::{Errand, Walk};

impl Walk<'_> {
    #[expect(clippy::too_many_lines, reason = "it has an arm for every kind")]
    pub(super) fn behave(&mut self, id: NodeId, starts: bool) -> Status {
        #[allow(clippy::enum_glob_use, reason = "the match lists every kind")]
        use Behavior::*;
        let node = &self.version.tree[id];
        let children = &node.children[..];
        let now = self.state.clock;
        let dt = self.dt;
        match &node.behavior {
            Sequence => self.in_order(children, Success),
            Selector => self.in_order(children, Failure),
            ReactiveSequence => self.reactive(children, Success),
            ReactiveSelector => self.reactive(children, Failure),
            RandomSelector => self.shuffled(id, starts, children, Failure),
            RandomSequence => self.shuffled(id, starts, children, Success),
            ResumingSequence => {
                self.rota(id, starts.then_some(bt::Rota::resume), children, Success)
            }
            RoundRobin => self.rota(id, starts.then_some(bt::Rota::go_round), children, Failure),
            Branch => self.branch(children),
            Parallel { require_all } if get(require_all) => self.quorum(starts, children, None),
            Parallel { .. } => self.quorum(starts, children, Some(1)),
            Quorum { successes } => self.quorum(starts, children, Some(get(successes))),
            Race => self.race(children),

            Subtree { child, .. } => self.tick(*child),
            Invert { child } => self.translate(*child, Failure, Success),
            Succeed { child } => self.translate(*child, Success, Success),
            Fail { child } => self.translate(*child, Failure, Failure),
            Repeat { times, child } => self.again(id, starts, *child, Success, get(times)),
            Retry { times, child } => self.again(id, starts, *child, Failure, get(times)),
            UntilFail { child } => self.translate(*child, Running, Success),
            UntilSuccess { child } => self.translate(*child, Success, Running),
            Cooldown { seconds, child } => {
                if self.state.of::<bt::Cooldown>(id).is_closed(now) {
                    return Failure;
                }
                self.record(*child, |state, _| {
                    state.of::<bt::Cooldown>(id).close(now, get(seconds));
                })
            }
            CooldownOn { trigger, child, .. } => {
                if starts && self.cooldown(id).is_some_and(|(it, _)| it.is_closed(now)) {
                    return Failure;
                }
                self.extend_cooldown(id, starts && *trigger == Trigger::Start);
                let status = self.tick(*child);
                self.extend_cooldown(id, status != Running && trigger.follows(status == Success));
                status
            }
            Throttle { seconds, child } => match *self.state.of::<bt::Throttle>(id) {
                last if last.is_closed(now) => last.has_succeeded().into_status(),
                _ => self.record(*child, |state, result| {
                    let last = state.of::<bt::Throttle>(id);
                    last.close(result, now, get(seconds));
                }),
            },
            Timeout { seconds, child } => {
                let timeout = self.state.of_run::<bt::LongTimeout>(id, starts);
                if timeout.expires(get(seconds), dt) {
                    self.abort(*child);
                    return Failure;
                }
                self.tick(*child)
            }
            Once { child } => match *self.state.of::<bt::Once>(id) {
                once if once.is_closed() => once.has_succeeded().into_status(),
                _ => self.record(*child, |state, result| {
                    state.of::<bt::Once>(id).close(result);
                }),
            },

            Compiled { .. } => self.step_kind(id, StepAction::Tick),
            Call { .. } => self.game.call(self.version.bound[id]),
            Wait { seconds, up_to } if starts => {
                let seconds = bt::between(get(seconds), get(up_to), self.game.host());
                bt::wait(seconds, dt).map_or(Success, |wait| {
                    *self.state.of::<bt::LongWait>(id) = wait;
                    Running
                })
            }
            Wait { .. } if self.state.of::<bt::LongWait>(id).is_over(dt) => Success,
            Wait { .. } | Idle => Running,
            Log { text } => bt::log(word(text)).into_status(),
            Chance { probability } => bt::chance(self.game.host(), get(probability)).into_status(),
            EventReceived {
                event,
                within_seconds,
                consume,
            } => {
                let mailbox = &mut self.state.mailboxes[*event];
                bt::event_received(now, mailbox, get(within_seconds), get(consume)).into_status()
            }
            EventTake {
                event,
                store_as,
                within_seconds,
            } => {
                let (mailbox, mut value) = (&mut self.state.mailboxes[*event], Value::Empty);
                let is_taken = bt::event_take(now, mailbox, &mut value, get(within_seconds));
                (is_taken && self.game.set_key(self.version.keys[store_as.key], value))
                    .into_status()
            }
            EventSend { event } => bt::event_send(self.game.host(), word(event)).into_status(),
            BbHas { key } => self.with(key, |cx, key| bt::bb_has(cx, *key)),
            BbClear { key } => self.with(key, |_, key| bt::bb_clear(key)),
            BbSet { key, value } => self.with(key, |_, key| bt::bb_set(key, get(value))),
            BbFlag { key } => self.with(key, |_, key| bt::bb_flag(*key)),
            BbNumber { key, value, add } => {
                self.with(key, |_, key| bt::bb_number(key, get(value), get(add)))
            }
            BbCompare { key, test, value } => self.with(key, |_, key| {
                bt::bb_compare(*key, comparison(*test), get(value))
            }),
            BbHere { key } => self.with(key, |cx, key| bt::bb_here(cx, key)),
            See {
                object,
                range,
                field_of_view,
                eye_height,
                store_as,
                sight_points,
            } => {
                let [range, cone, eye] = [range, field_of_view, eye_height].map(get);
                let (object, points) = (word(object), get(sight_points));
                self.find(*store_as, |cx, key, at| {
                    bt::see(cx, object, range, cone, eye, key, at, points)
                })
            }
            Near {
                object,
                distance,
                store_as,
            } => self.find(*store_as, |cx, key, at| {
                bt::near(cx, word(object), get(distance), key, at)
            }),
            Within { key, distance } => {
                self.with(key, |cx, key| bt::within(cx, *key, get(distance)))
            }
            Hear {
                within_seconds,
                hearing,
                store_as,
            } => {
                let mut ear = *self.state.of(id);
                let [within, hearing] = [within_seconds, hearing].map(get);
                let heard = self.find(*store_as, |cx, key, source| {
                    bt::hear(cx, &mut ear, within, hearing, key, source)
                });
                *self.state.of(id) = ear;
                heard
            }
            NavPosition {
                position,
                speed,
                stop_distance,
            } => self.walk(id, false, |_| {
                bt::nav_position(get(position), get(speed), get(stop_distance))
            }),
            NavObject {
                object,
                speed,
                stop_distance,
            } => self.walk(id, true, |this| {
                let (speed, short) = (get(speed), get(stop_distance));
                bt::nav_object(this.game.host(), word(object), speed, short)
            }),
            NavTarget {
                key,
                speed,
                stop_distance,
                follow,
            } => self.walk(id, get(follow), |this| {
                let key = this.read(key);
                bt::nav_target(this.game.host(), key, get(speed), get(stop_distance))
            }),
            NavPatrol {
                waypoints,
                speed,
                stop_distance,
            } => self.walk(id, false, |this| {
                let patrol = &mut this.state.of::<Errand>(id).patrol;
                let (speed, short) = (get(speed), get(stop_distance));
                bt::nav_patrol(this.game.host(), patrol, word(waypoints), speed, short)
            }),
            NavWander { radius, speed } => self.walk(id, false, |this| {
                let home = &mut this.state.home;
                bt::nav_wander(this.game.host(), home, get(radius), get(speed))
            }),
            NavStop => bt::nav_stop(self.game.host()).into_status(),
            NavFace { key, turn_speed } => {
                self.with(key, |cx, key| bt::nav_face(cx, dt, *key, get(turn_speed)))
            }

            WeightedSelector { .. }
            | UtilitySelector { .. }
            | ReactiveUtility { .. }
            | Service { .. }
            | When { .. }
            | Decorate { .. }
            | Task { .. }
            | Slot { .. }
            | Latent { .. }
            | Expression(_)
            | Local { .. }
            | If { .. }
            | Match(_)
            | While(_)
            | ForRange(_)
            | ForList(_)
            | Invalid => {
                unreachable!("a sound file holds no Rust")
            }
        }
    }

    /// What a node does of its own when it is aborted, after its children have been.
    pub(super) fn end(&mut self, id: NodeId) {
        match self.version.tree[id].behavior {
            Behavior::Compiled { .. } => _ = self.step_kind(id, StepAction::Abort),
            Behavior::CooldownOn { trigger, .. } => {
                self.extend_cooldown(id, trigger == Trigger::End);
            }
            _ => {
                if let Some(asked) = self
                    .state
                    .existing(id)
                    .and_then(|it: &mut Errand| it.asked.take())
                {
                    asked.abort(self.game.host());
                }
            }
        }
    }

    /// The deadline and the length of a `cooldown.on`.
    fn cooldown(&mut self, id: NodeId) -> Option<(&mut bt::Cooldown, f32)> {
        let Behavior::CooldownOn { seconds, group, .. } = &self.version.tree[id].behavior else {
            return None;
        };
        let cooldown = match *group {
            Some(group) => self.state.group(self.version.groups[group]),
            None => self.state.of(id),
        };
        Some((cooldown, get(seconds)))
    }

    fn extend_cooldown(&mut self, id: NodeId, is_triggered: bool) {
        let now = self.state.clock;
        if let Some((cooldown, seconds)) = self.cooldown(id).filter(|_| is_triggered) {
            cooldown.extend(now, seconds);
            self.share_groups();
        }
    }

    fn read(&self, used: &KeyUse) -> Value {
        self.game.key(self.version.keys[used.key])
    }

    /// Runs a leaf on a copy of a key, and stores that if the leaf is one that writes.
    fn with<T: IntoStatus>(
        &mut self,
        used: &KeyUse,
        leaf: impl FnOnce(&mut dyn Host, &mut Value) -> T,
    ) -> Status {
        let mut value = self.read(used);
        let result = leaf(self.game.host(), &mut value);
        if used.access.writes() {
            self.game.set_key(self.version.keys[used.key], value);
        }
        result.into_status()
    }

    fn find(
        &mut self,
        keys: Finding,
        leaf: impl FnOnce(&mut dyn Host, &mut Value, &mut Value) -> bool,
    ) -> Status {
        let Some([key, detail]) = &keys else {
            return leaf(self.game.host(), &mut Value::Empty, &mut Value::Empty).into_status();
        };
        let mut value = self.read(detail);
        let found = self.with(key, |cx, key| leaf(cx, key, &mut value));
        self.game.set_key(self.version.keys[detail.key], value);
        found
    }
}

fn known<T>(setting: &Operand<T>) -> &T {
    setting.known().expect("a file's settings are literals")
}

fn word(setting: &Operand<String>) -> &str {
    known(setting).as_str()
}

fn get<T: Copy>(setting: &Operand<T>) -> T {
    *known(setting)
}

fn comparison(sign: Comparison) -> bt::Comparison {
    match sign {
        Comparison::Less => bt::Comparison::Less,
        Comparison::LessOrEqual => bt::Comparison::LessOrEqual,
        Comparison::Greater => bt::Comparison::Greater,
        Comparison::GreaterOrEqual => bt::Comparison::GreaterOrEqual,
        Comparison::Equal => bt::Comparison::Equal,
        Comparison::NotEqual => bt::Comparison::NotEqual,
    }
}
