//! The interpreter's one match on the kinds. It runs once for each node of a version, and leaves a
//! closure that holds the node's settings.

use bt_compiler::model::{Behavior, Comparison, NodeId, Operand, Trigger};
use bt_core::__private::{self as bt, StepAction};
use bt_core::Status::{Failure, Running, Success};
use bt_core::{IntoStatus, Value};

use super::state::Errand;
use super::walk::{Code, Node, Walk, branch, leaf};
use crate::version::Version;

pub(super) fn prepare(version: &Version, id: NodeId) -> Node {
    let children = version.tree[id].children.iter();
    Node {
        id,
        children: children.map(|&child| prepare(version, child)).collect(),
        code: code(version, id),
        end,
    }
}

#[expect(clippy::too_many_lines, reason = "it has an arm for every kind")]
#[expect(
    clippy::redundant_closure_for_method_calls,
    reason = "a method's path fixes a lifetime"
)]
fn code(version: &Version, id: NodeId) -> Code {
    #[allow(clippy::enum_glob_use, reason = "the match lists every kind")]
    use Behavior::*;
    match version.tree[id].behavior.clone() {
        Sequence => branch(|walk, run| walk.in_order(run, Success)),
        Selector => branch(|walk, run| walk.in_order(run, Failure)),
        ReactiveSequence => branch(|walk, run| walk.reactive(run, Success)),
        ReactiveSelector => branch(|walk, run| walk.reactive(run, Failure)),
        RandomSelector => branch(|walk, run| walk.shuffled(run, Failure)),
        RandomSequence => branch(|walk, run| walk.shuffled(run, Success)),
        ResumingSequence => branch(|walk, run| walk.rota(run, bt::Rota::resume, Success)),
        RoundRobin => branch(|walk, run| walk.rota(run, bt::Rota::go_round, Failure)),
        Branch => branch(|walk, run| walk.branch(run)),
        Parallel { require_all } => {
            branch(move |walk, run| walk.quorum(run, (!get(&require_all)).then_some(1)))
        }
        Quorum { successes } => branch(move |walk, run| walk.quorum(run, Some(get(&successes)))),
        Race => branch(|walk, run| walk.race(run)),

        Subtree { .. } => branch(|walk, run| walk.tick(run.child())),
        Invert { .. } => branch(|walk, run| walk.translate(run, Failure, Success)),
        Succeed { .. } => branch(|walk, run| walk.translate(run, Success, Success)),
        Fail { .. } => branch(|walk, run| walk.translate(run, Failure, Failure)),
        Repeat { times, .. } => branch(move |walk, run| walk.again(run, Success, get(&times))),
        Retry { times, .. } => branch(move |walk, run| walk.again(run, Failure, get(&times))),
        UntilFail { .. } => branch(|walk, run| walk.translate(run, Running, Success)),
        UntilSuccess { .. } => branch(|walk, run| walk.translate(run, Success, Running)),
        Cooldown { seconds, .. } => branch(move |walk, run| {
            let now = walk.state.clock;
            if walk.state.of::<bt::Cooldown>(id).is_closed(now) {
                return Failure;
            }
            walk.record(run, |it: &mut bt::Cooldown, _| it.close(now, get(&seconds)))
        }),
        CooldownOn { trigger, .. } => branch(move |walk, run| {
            let now = walk.state.clock;
            if run.starts && cooldown(walk, id).is_some_and(|(it, _)| it.is_closed(now)) {
                return Failure;
            }
            extend_cooldown(walk, id, run.starts && trigger == Trigger::Start);
            let status = walk.tick(run.child());
            extend_cooldown(
                walk,
                id,
                status != Running && trigger.follows(status == Success),
            );
            status
        }),
        Throttle { seconds, .. } => branch(move |walk, run| {
            let (now, last) = (walk.state.clock, *walk.state.of::<bt::Throttle>(id));
            if last.is_closed(now) {
                return last.has_succeeded().into_status();
            }
            walk.record(run, |it: &mut bt::Throttle, result| {
                it.close(result, now, get(&seconds));
            })
        }),
        Timeout { seconds, .. } => branch(move |walk, run| {
            let timeout = walk.state.of_run::<bt::LongTimeout>(id, run.starts);
            if timeout.expires(get(&seconds), walk.dt) {
                walk.abort(run.child());
                return Failure;
            }
            walk.tick(run.child())
        }),
        Once { .. } => branch(move |walk, run| match *walk.state.of::<bt::Once>(id) {
            once if once.is_closed() => once.has_succeeded().into_status(),
            _ => walk.record(run, bt::Once::close),
        }),

        Compiled { .. } => branch(move |walk, _| walk.step_kind(id, StepAction::Tick)),
        Call { .. } => branch(move |walk, _| walk.game.call(walk.version.bound[id])),
        Wait { seconds, up_to } => branch(move |walk, run| {
            let wait = walk.state.of::<bt::LongWait>(id);
            if !run.starts {
                return if wait.is_over(walk.dt) {
                    Success
                } else {
                    Running
                };
            }
            let seconds = bt::between(get(&seconds), get(&up_to), walk.game.host());
            bt::wait(seconds, walk.dt).map_or(Success, |started| {
                *wait = started;
                Running
            })
        }),
        Idle => branch(|_, _| Running),
        Log { text } => leaf(move |_| bt::log(word(&text))),
        Chance { probability } => leaf(move |walk| bt::chance(walk.game.host(), get(&probability))),
        EventReceived {
            event,
            within_seconds,
            consume,
        } => leaf(move |walk| {
            let (now, mailbox) = (walk.state.clock, &mut walk.state.mailboxes[event]);
            bt::event_received(now, mailbox, get(&within_seconds), get(&consume))
        }),
        EventTake {
            event,
            store_as,
            within_seconds,
        } => leaf(move |walk| {
            let (now, mailbox) = (walk.state.clock, &mut walk.state.mailboxes[event]);
            let mut value = Value::Empty;
            bt::event_take(now, mailbox, &mut value, get(&within_seconds))
                && walk.write(&store_as, value)
        }),
        EventSend { event } => leaf(move |walk| bt::event_send(walk.game.host(), word(&event))),
        BbHas { key } => leaf(move |walk| walk.with(&key, |cx, key| bt::bb_has(cx, *key))),
        BbClear { key } => leaf(move |walk| walk.with(&key, |_, key| bt::bb_clear(key))),
        BbSet { key, value } => {
            leaf(move |walk| walk.with(&key, |_, key| bt::bb_set(key, get(&value))))
        }
        BbFlag { key } => leaf(move |walk| bt::bb_flag(walk.read(&key))),
        BbNumber { key, value, add } => {
            leaf(move |walk| walk.with(&key, |_, key| bt::bb_number(key, get(&value), get(&add))))
        }
        BbCompare { key, test, value } => {
            let test = comparison(test);
            leaf(move |walk| bt::bb_compare(walk.read(&key), test, get(&value)))
        }
        BbHere { key } => leaf(move |walk| walk.with(&key, |cx, key| bt::bb_here(cx, key))),
        See {
            object,
            range,
            field_of_view,
            eye_height,
            store_as,
            sight_points,
        } => leaf(move |walk| {
            let [range, cone, eye] = [&range, &field_of_view, &eye_height].map(get);
            let (object, points) = (word(&object), get(&sight_points));
            walk.find(&store_as, |cx, key, at| {
                bt::see(cx, object, range, cone, eye, key, at, points)
            })
        }),
        Near {
            object,
            distance,
            store_as,
        } => leaf(move |walk| {
            walk.find(&store_as, |cx, key, at| {
                bt::near(cx, word(&object), get(&distance), key, at)
            })
        }),
        Within { key, distance } => {
            leaf(move |walk| walk.with(&key, |cx, key| bt::within(cx, *key, get(&distance))))
        }
        Hear {
            within_seconds,
            hearing,
            store_as,
        } => leaf(move |walk| {
            let mut ear: bt::Ear = *walk.state.of(id);
            let [within, hearing] = [&within_seconds, &hearing].map(get);
            let heard = walk.find(&store_as, |cx, key, source| {
                bt::hear(cx, &mut ear, within, hearing, key, source)
            });
            *walk.state.of(id) = ear;
            heard
        }),
        NavPosition {
            position,
            speed,
            stop_distance,
        } => branch(move |walk, _| {
            walk.go(id, false, |_| {
                bt::nav_position(get(&position), get(&speed), get(&stop_distance))
            })
        }),
        NavObject {
            object,
            speed,
            stop_distance,
        } => branch(move |walk, _| {
            let (speed, short) = (get(&speed), get(&stop_distance));
            walk.go(id, true, |walk| {
                bt::nav_object(walk.game.host(), word(&object), speed, short)
            })
        }),
        NavTarget {
            key,
            speed,
            stop_distance,
            follow,
        } => branch(move |walk, _| {
            walk.go(id, get(&follow), |walk| {
                let key = walk.read(&key);
                bt::nav_target(walk.game.host(), key, get(&speed), get(&stop_distance))
            })
        }),
        NavPatrol {
            waypoints,
            speed,
            stop_distance,
        } => branch(move |walk, _| {
            let (speed, short) = (get(&speed), get(&stop_distance));
            walk.go(id, false, |walk| {
                let patrol = &mut walk.state.of::<Errand>(id).patrol;
                bt::nav_patrol(walk.game.host(), patrol, word(&waypoints), speed, short)
            })
        }),
        NavWander { radius, speed } => branch(move |walk, _| {
            walk.go(id, false, |walk| {
                let home = &mut walk.state.home;
                bt::nav_wander(walk.game.host(), home, get(&radius), get(&speed))
            })
        }),
        NavStop => leaf(|walk| bt::nav_stop(walk.game.host())),
        NavFace { key, turn_speed } => branch(move |walk, _| {
            let dt = walk.dt;
            walk.with(&key, |cx, key| bt::nav_face(cx, dt, *key, get(&turn_speed)))
        }),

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
fn end(walk: &mut Walk<'_>, id: NodeId) {
    match walk.version.tree[id].behavior {
        Behavior::Compiled { .. } => _ = walk.step_kind(id, StepAction::Abort),
        Behavior::CooldownOn { trigger, .. } => extend_cooldown(walk, id, trigger == Trigger::End),
        _ => {
            let errand = walk.state.existing::<Errand>(id);
            if let Some(asked) = errand.and_then(|it| it.asked.take()) {
                asked.abort(walk.game.host());
            }
        }
    }
}

/// The deadline and the length of a `cooldown.on`.
fn cooldown<'a>(walk: &'a mut Walk<'_>, id: NodeId) -> Option<(&'a mut bt::Cooldown, f32)> {
    let Behavior::CooldownOn { seconds, group, .. } = &walk.version.tree[id].behavior else {
        return None;
    };
    let cooldown = match *group {
        Some(group) => walk.state.group(walk.version.groups[group]),
        None => walk.state.of(id),
    };
    Some((cooldown, get(seconds)))
}

fn extend_cooldown(walk: &mut Walk<'_>, id: NodeId, is_triggered: bool) {
    let now = walk.state.clock;
    if let Some((cooldown, seconds)) = cooldown(walk, id).filter(|_| is_triggered) {
        cooldown.extend(now, seconds);
        walk.share_groups();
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
