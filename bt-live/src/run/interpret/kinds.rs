//! The interpreter's one match on the kinds. It runs once for each node of a version, and leaves a
//! closure that holds the node's settings.

use std::ops::Range;

use bt_compiler::model::{Comparison, NodeId, Number, Operand, Operation, Trigger};
use bt_compiler::stack::with_room;
use bt_core::__private::{self as bt, BodyAction};
use bt_core::Status::{self, Failure, Running, Success};
use bt_core::{IntoStatus, Value};

use super::holds::may_be_shielded;
use super::observers::observes;
use super::state::MoveState;
use super::walk::{Code, Node, Shared, Visit, Walk, branch, leaf};
use crate::run::version::Version;

pub(super) fn prepare(version: &Version, id: NodeId, wrap: fn(Code) -> Code) -> Node {
    let children = version.tree[id].children.iter();
    let node = Node {
        id,
        children: children
            .map(|&child| with_room(|| prepare(version, child, wrap)))
            .collect(),
        code: wrap(code(version, id)),
        may_be_shielded: may_be_shielded(version, id),
        end,
    };
    if !version.checks_stack[id] {
        return node;
    }
    let code = node.code;
    Node {
        code: Box::new(move |walk: &mut Walk<'_>, node: &Node| with_room(|| code(walk, node))),
        end: |walk, node| with_room(|| end(walk, node)),
        ..node
    }
}

#[expect(clippy::too_many_lines, reason = "it has an arm for every kind")]
#[expect(
    clippy::redundant_closure_for_method_calls,
    reason = "a method's path fixes a lifetime"
)]
fn code(version: &Version, id: NodeId) -> Code {
    #[allow(clippy::enum_glob_use, reason = "the match lists every kind")]
    use Operation::*;
    let draws = version.tree[id].draws_its_time();
    // `timeout` says `visit.node.id` for `id`, and so shares the bounds check of `branch`.
    match version.tree[id].operation.clone() {
        Sequence => branch(|walk, visit| walk.in_order(visit, Success)),
        Selector if (version.tree[id].children.iter()).any(|&child| observes(version, child)) => {
            branch(|walk, visit| walk.observing(visit))
        }
        Selector => branch(|walk, visit| walk.in_order(visit, Failure)),
        ReactiveSequence => branch(|walk, visit| walk.reactive(visit, Success)),
        ReactiveSelector => branch(|walk, visit| walk.reactive(visit, Failure)),
        RandomSelector => branch(|walk, visit| walk.shuffled(visit, Failure)),
        RandomSequence => branch(|walk, visit| walk.shuffled(visit, Success)),
        ResumingSequence => branch(|walk, visit| walk.rota(visit, bt::Rota::resume, Success)),
        RoundRobin => branch(|walk, visit| walk.rota(visit, bt::Rota::go_round, Failure)),
        Branch => branch(|walk, visit| walk.branch(visit)),
        Parallel { require_all } => branch(move |walk, visit| {
            walk.quorum(visit, |walk| (!walk.get(&require_all)).then_some(1))
        }),
        Quorum { successes } => {
            branch(move |walk, visit| walk.quorum(visit, |walk| Some(walk.get(&successes))))
        }
        Race => branch(|walk, visit| walk.race(visit)),
        WeightedSelector { scores } => branch(move |walk, visit| walk.scored(visit, &scores, true)),
        UtilitySelector { scores } => branch(move |walk, visit| walk.scored(visit, &scores, false)),
        ReactiveUtility { inertia, scores } => {
            branch(move |walk, visit| walk.ranked(visit, &scores, &inertia))
        }

        States => branch(|walk, visit| walk.states(visit)),
        Goto { target, .. } => {
            let (states, index) = version.tree.place_of_state(target);
            let index = index.try_into().unwrap_or(u16::MAX);
            branch(move |walk, _| walk.state.of::<bt::CurrentState>(states).go_to(index))
        }
        Uninterruptible { .. } => branch(|walk, visit| walk.uninterruptible(visit)),
        PauseWhile { .. } => branch(|walk, visit| walk.pause_while(visit)),

        Subtree { .. } if version.tree[id].stores().next().is_some() => {
            let copies = version.tree[id].stores().map(|(key, value)| {
                let [source] = value.key_uses()[..] else {
                    unreachable!("a file holds no Rust")
                };
                (version.keys[key], source)
            });
            let copies: Vec<_> = copies.collect();
            branch(move |walk, visit| {
                for (key, source) in copies.iter().filter(|_| visit.starts) {
                    let value = walk.read(source);
                    walk.game.set_key(key, value);
                }
                walk.tick(visit.child())
            })
        }
        Subtree { .. } | Score { .. } | State { .. } => {
            branch(|walk, visit| walk.tick(visit.child()))
        }
        Invert { .. } => branch(|walk, visit| walk.translate(visit, Failure, Success)),
        Succeed { .. } => branch(|walk, visit| walk.translate(visit, Success, Success)),
        Fail { .. } => branch(|walk, visit| walk.translate(visit, Failure, Failure)),
        Repeat { times, .. } => branch(move |walk, visit| walk.again(visit, Success, &times)),
        Retry { times, .. } => branch(move |walk, visit| walk.again(visit, Failure, &times)),
        UntilFail { .. } => branch(|walk, visit| walk.translate(visit, Running, Success)),
        UntilSuccess { .. } => branch(|walk, visit| walk.translate(visit, Success, Running)),
        Cooldown { seconds, .. } => cooldown(Trigger::Finish, seconds, None),
        CooldownOn {
            trigger,
            seconds,
            group,
            ..
        } => cooldown(trigger, seconds, group),
        Throttle { seconds, .. } => branch(move |walk, visit| {
            let (now, last) = (walk.state.clock, *walk.state.of::<bt::Throttle>(id));
            if last.is_closed(now) {
                return last.has_succeeded().into_status();
            }
            walk.record(visit, |walk, result| {
                let seconds = walk.get(&seconds);
                (walk.state.of::<bt::Throttle>(id)).close(result, now, seconds);
            })
        }),
        Timeout { seconds, .. } => branch(move |walk, visit| {
            let seconds = walk.get(&seconds);
            let dt = if visit.starts {
                walk.state.pacing.charge(walk.dt)
            } else {
                walk.dt
            };
            let timeout = walk
                .state
                .of_run::<bt::LongTimeout>(visit.node.id, visit.starts);
            if timeout.expires(seconds, dt) {
                walk.abort(visit.child());
                return Failure;
            }
            walk.tick(visit.child())
        }),
        Once { .. } => branch(move |walk, visit| match *walk.state.of::<bt::Once>(id) {
            once if once.is_closed() => once.has_succeeded().into_status(),
            _ => walk.record(visit, |walk, result| {
                walk.state.of::<bt::Once>(id).close(result);
            }),
        }),
        Service {
            every, deviation, ..
        } => branch(move |walk, visit| {
            if (walk.state.of_run::<bt::LongService>(id, visit.starts)).is_due(walk.dt) {
                walk.tick(visit.child());
                let rest = bt::around(walk.get(&every), walk.get(&deviation), walk.game.host());
                walk.state.of::<bt::LongService>(id).rest(rest);
            }
            walk.tick(&visit.node.children[1])
        }),
        When {
            aborts,
            watch,
            restart,
            ..
        } => branch(move |walk, visit| walk.when(visit, aborts, &watch, &restart)),

        Compiled { .. } | Call { .. } if version.tree[id].is_at_once => branch(|walk, visit| {
            let status = walk.run_rust(visit);
            if status == Running {
                end(walk, visit.node);
            }
            (status == Success).into_status()
        }),
        Compiled { .. } | Call { .. } => branch(|walk, visit| walk.run_rust(visit)),
        Wait { seconds, up_to } => waiting(move |walk, visit| {
            if !visit.starts {
                let is_over = walk.state.of::<bt::LongWait>(id).is_over(walk.dt);
                return if is_over { Success } else { Running };
            }
            let mut seconds = walk.get(&seconds);
            if draws {
                seconds = bt::between(seconds, walk.get(&up_to), walk.game.host());
            }
            bt::wait(seconds, walk.state.pacing.charge(walk.dt)).map_or(
                Success,
                |started: bt::LongWait| {
                    *walk.state.of(id) = started;
                    Running
                },
            )
        }),
        Idle => branch(|_, _| Running),
        Log { text } => leaf(move |_| bt::log(word(&text))),
        Chance { probability } => leaf(move |walk| {
            let probability = walk.get(&probability);
            bt::chance(walk.game.host(), probability)
        }),
        EventReceived {
            event,
            within_seconds,
            consume,
        } => listening(version, event, move |walk, queue| {
            let (within, consume) = (walk.get(&within_seconds), walk.get(&consume));
            let (now, queue) = (walk.state.clock, &mut walk.state.mailboxes[queue]);
            bt::event_received(now, queue, within, consume)
        }),
        EventTake {
            event,
            store_as,
            within_seconds,
            ..
        } => listening(version, event, move |walk, queue| {
            let (within, mut value) = (walk.get(&within_seconds), Value::Empty);
            let (now, queue) = (walk.state.clock, &mut walk.state.mailboxes[queue]);
            bt::event_take(now, queue, &mut value, within) && walk.write(&store_as, value)
        }),
        EventSend { event } => leaf(move |walk| bt::event_send(walk.game.host(), word(&event))),
        BbHas { key } => leaf(move |walk| walk.with(&key, |cx, key| bt::bb_has(cx, *key))),
        BbClear { key } => leaf(move |walk| walk.with(&key, |_, key| bt::bb_clear(key))),
        BbSet { key, value } => leaf(move |walk| {
            let value = walk.get(&value);
            walk.with(&key, |_, key| bt::bb_set(key, value))
        }),
        BbFlag { key } => leaf(move |walk| bt::bb_flag(walk.read(&key))),
        BbNumber { key, value, add } => leaf(move |walk| {
            let (value, add) = (walk.get(&value), walk.get(&add));
            walk.with(&key, |_, key| bt::bb_number(key, value, add))
        }),
        BbCompare { key, test, value } => {
            let test = comparison(test);
            leaf(move |walk| bt::bb_compare(walk.read(&key), test, walk.get(&value)))
        }
        BbIs { key, word } => {
            let word = as_word(&word);
            leaf(move |walk| bt::bb_is(walk.read(&key), word))
        }
        BbChoose { key, word } => {
            let word = as_word(&word);
            leaf(move |walk| walk.with(&key, |_, key| bt::bb_choose(key, word)))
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
            let [range, cone, eye] =
                [&range, &field_of_view, &eye_height].map(|setting| walk.get(setting));
            let (object, points) = (word(&object), walk.get(&sight_points));
            walk.find(&store_as, |cx, key, at| {
                bt::see(cx, object, range, cone, eye, key, at, points)
            })
        }),
        Near {
            object,
            distance,
            store_as,
        } => leaf(move |walk| {
            let distance = walk.get(&distance);
            walk.find(&store_as, |cx, key, at| {
                bt::near(cx, word(&object), distance, key, at)
            })
        }),
        Within { key, distance } => leaf(move |walk| {
            let distance = walk.get(&distance);
            walk.with(&key, |cx, key| bt::within(cx, *key, distance))
        }),
        Hear {
            within_seconds,
            hearing,
            store_as,
        } => leaf(move |walk| {
            let mut ear: bt::Ear = *walk.state.of(id);
            let (within, hearing) = (walk.get(&within_seconds), walk.get(&hearing));
            let (dt, pacing) = (walk.dt, walk.state.pacing);
            let heard = walk.find(&store_as, |cx, key, source| {
                bt::hear(cx, &mut ear, dt, pacing, within, hearing, key, source)
            });
            *walk.state.of(id) = ear;
            heard
        }),
        NavPosition {
            position,
            speed,
            stop_distance,
        } => branch(move |walk, _| {
            walk.go(id, false, |walk| {
                let (speed, short) = (walk.get(&speed), walk.get(&stop_distance));
                match &position {
                    Operand::Key(key) => bt::nav_stored_position(walk.read(key), speed, short),
                    _ => bt::nav_position(walk.get(&position), speed, short),
                }
            })
        }),
        NavObject {
            object,
            speed,
            stop_distance,
        } => branch(move |walk, _| {
            walk.go(id, true, |walk| {
                let (speed, short) = (walk.get(&speed), walk.get(&stop_distance));
                bt::nav_object(walk.game.host(), word(&object), speed, short)
            })
        }),
        NavTarget {
            key,
            speed,
            stop_distance,
            follow,
        } => branch(move |walk, _| {
            walk.go(id, walk.get(&follow), |walk| {
                let (speed, short) = (walk.get(&speed), walk.get(&stop_distance));
                let key = walk.read(&key);
                bt::nav_target(walk.game.host(), key, speed, short)
            })
        }),
        NavPatrol {
            waypoints,
            speed,
            stop_distance,
        } => branch(move |walk, _| {
            walk.go(id, false, |walk| {
                let (speed, short) = (walk.get(&speed), walk.get(&stop_distance));
                let patrol = &mut walk.state.of::<MoveState>(id).patrol;
                bt::nav_patrol(walk.game.host(), patrol, word(&waypoints), speed, short)
            })
        }),
        NavWander {
            radius,
            speed,
            stop_distance,
        } => branch(move |walk, _| {
            walk.go(id, false, |walk| {
                let [radius, speed, short] =
                    [&radius, &speed, &stop_distance].map(|setting| walk.get(setting));
                bt::nav_wander(walk.game.host(), &mut walk.state.home, radius, speed, short)
            })
        }),
        NavStop => leaf(|walk| bt::nav_stop(walk.game.host())),
        NavFace { key, turn_speed } => branch(move |walk, _| {
            let (dt, speed) = (walk.dt, walk.get(&turn_speed));
            walk.with(&key, |cx, key| bt::nav_face(cx, dt, *key, speed))
        }),

        Child
        | BbStore { .. }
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

fn end(walk: &mut Walk<'_>, node: &Node) {
    let id = node.id;
    // A kind's body knows when to abort what is in its holes.
    if walk.version.kind_use(id).is_some() {
        walk.step_kind(node, BodyAction::Abort);
        return;
    }
    walk.abort_each(&node.children);
    if let Operation::CooldownOn {
        trigger: Trigger::End,
        seconds,
        group,
        ..
    } = &walk.version.tree[id].operation
    {
        close_cooldown(walk, id, seconds, *group);
    } else if let Some(asked) = walk
        .state
        .existing::<MoveState>(id)
        .and_then(|state| state.asked.take())
    {
        asked.abort(walk.game.host());
    }
}

/// The code of a `wait`. Most of its ticks only count down, and leave before the rest is set up.
fn waiting(tick: impl Fn(&mut Walk<'_>, Visit<'_>) -> Status + Shared) -> Code {
    let code = branch(tick);
    Box::new(move |walk: &mut Walk<'_>, node: &Node| {
        let goes_on = walk.state.runs(node.id)
            && (walk.state.existing::<bt::LongWait>(node.id))
                .is_some_and(|wait| wait.goes_on(walk.dt));
        if goes_on { Running } else { code(walk, node) }
    })
}

/// The code of a leaf that is given the place of an event's queue, and fails while that is empty.
fn listening(
    version: &Version,
    event: usize,
    tick: impl Fn(&mut Walk<'_>, Range<usize>) -> bool + Shared,
) -> Code {
    let inbox = version.events[event];
    let code = leaf(move |walk| tick(walk, inbox.range()));
    Box::new(move |walk: &mut Walk<'_>, node: &Node| {
        let is_empty = matches!(walk.state.mailboxes[inbox.first], bt::Mailbox::Empty);
        if is_empty { Failure } else { code(walk, node) }
    })
}

fn cooldown(trigger: Trigger, seconds: Number, group: Option<usize>) -> Code {
    branch(move |walk, visit| {
        let (id, now) = (visit.node.id, walk.state.clock);
        if visit.starts && deadline(walk, id, group).is_closed(now) {
            return Failure;
        } else if visit.starts && trigger == Trigger::Start {
            close_cooldown(walk, id, &seconds, group);
        }
        walk.record(visit, |walk, result| {
            if trigger.follows(result == Success) {
                close_cooldown(walk, id, &seconds, group);
            }
        })
    })
}

#[inline]
fn deadline<'a>(walk: &'a mut Walk<'_>, id: NodeId, group: Option<usize>) -> &'a mut bt::Cooldown {
    match group {
        Some(group) => walk.state.group(walk.version.groups[group]),
        None => walk.state.of(id),
    }
}

fn close_cooldown(walk: &mut Walk<'_>, id: NodeId, seconds: &Number, group: Option<usize>) {
    let (now, seconds) = (walk.state.clock, walk.get(seconds));
    deadline(walk, id, group).close(now, seconds);
}

fn word(setting: &Operand<String>) -> &str {
    setting.known().expect("a file's texts are literals")
}

pub(super) fn as_word(setting: &Operand<String>) -> bt::Word {
    bt::Word::new(word(setting))
}

pub(super) fn comparison(sign: Comparison) -> bt::Comparison {
    match sign {
        Comparison::Less => bt::Comparison::Less,
        Comparison::LessOrEqual => bt::Comparison::LessOrEqual,
        Comparison::Greater => bt::Comparison::Greater,
        Comparison::GreaterOrEqual => bt::Comparison::GreaterOrEqual,
        Comparison::Equal => bt::Comparison::Equal,
        Comparison::NotEqual => bt::Comparison::NotEqual,
    }
}
