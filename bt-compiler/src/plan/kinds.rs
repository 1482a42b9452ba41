//! The planner's one match on the kinds: the flow of each, and the state that it declares.

use super::flow::{Built, Condition, Flow, Gate, Hooks, Keeps, Move, Observer, Periodic, Verdict};
use super::keys::key;
use super::needs::{Declarer, Needs, is_rust};
use super::operands::{Operands, host};
use super::steps::Status::{Failure, Success};
use super::steps::{Member, Status, Term, Type, Usage, core};
use crate::model::{Constructor, Expression, NodeId, Number, Operand, Operation, Tree, Trigger};

/// All that the rest of the planner knows of a node's kind.
pub(super) struct Recipe<'a> {
    pub flow: Flow<'a>,
    pub needs: Needs,
}

impl<'a> Recipe<'a> {
    pub fn of(tree: &'a Tree, id: NodeId) -> Self {
        let (terms, mut needs) = (Operands::of(tree, id), Needs::default());
        let flow = flow(
            terms,
            &mut Declarer {
                terms,
                needs: &mut needs,
            },
        );
        let flow = match flow {
            Flow::Answer(status) if tree[id].is_at_once => {
                Flow::Test(status.is(Term::Status(Success)))
            }
            Flow::Expression(leaf) if tree[id].is_at_once => {
                let answer = terms.rust(leaf, Usage::Answer(id));
                Flow::Test(answer.is(Term::Core("Answer::SUCCESS")))
            }
            other => other,
        };
        Self { flow, needs }
    }
}

#[expect(clippy::too_many_lines, reason = "it has an arm for every kind")]
fn flow<'a>(terms: Operands<'a>, declarer: &mut Declarer<'_>) -> Flow<'a> {
    #[allow(clippy::enum_glob_use, reason = "the match lists every kind")]
    use Operation::*;
    let node = &terms.tree[terms.id];
    let number = |operand| terms.number(operand);
    let test = |function, first: &[Term]| Flow::Test(terms.builtin(function, first));
    let walk = |function, first: &[Term], follows| Move {
        destination: terms.builtin(function, first),
        follows: Term::flag(follows),
        on_finish: None,
    };
    match &node.operation {
        Sequence => Flow::InOrder(Success),
        Selector => Flow::InOrder(Failure),
        ReactiveSequence => Flow::Reactive(Success),
        ReactiveSelector => Flow::Reactive(Failure),
        RandomSelector => declarer.ordered(Failure, "Order::shuffled", vec![host()]),
        RandomSequence => declarer.ordered(Success, "Order::shuffled", vec![host()]),
        WeightedSelector { scores } => declarer.ordered(
            Failure,
            "Order::weighted",
            vec![declarer.scores(scores), host()],
        ),
        UtilitySelector { scores } => {
            declarer.ordered(Failure, "Order::by_score", vec![declarer.scores(scores)])
        }
        ReactiveUtility { inertia, scores } => {
            Flow::Ranked(declarer.scores(scores), number(inertia))
        }
        ResumingSequence => declarer.rota(Success, "Rota::resume"),
        RoundRobin => declarer.rota(Failure, "Rota::go_round"),
        Branch => Flow::Branch,
        Parallel { require_all } => Flow::Parallel(Verdict::All(require_all)),
        Quorum { successes } => Flow::Parallel(Verdict::AtLeast(successes)),
        Race => Flow::Race,
        States => {
            declarer.memory("CurrentState");
            Flow::States
        }
        Goto { target, .. } => {
            let (states, index) = terms.tree.place_of_state(*target);
            let arguments = [Term::Storage(states).lent(), Term::index(index)];
            Flow::Answer(core("CurrentState::go_to", arguments))
        }

        Subtree { .. } | Child if node.is_hole() => Flow::Hole,
        Subtree { .. } if node.stores().next().is_some() => Flow::Gate(Gate {
            is_closed: Term::flag(false),
            on_start: terms.store_arguments(),
            ..Gate::default()
        }),
        Subtree { .. } | Child | Score { .. } | State { .. } => Flow::Answers(Success, Failure),
        Invert { .. } => Flow::Answers(Failure, Success),
        Succeed { .. } => Flow::Answers(Success, Success),
        Fail { .. } => Flow::Answers(Failure, Failure),
        Repeat { times, .. } => declarer.again(Success, Failure, Some(times)),
        Retry { times, .. } => declarer.again(Failure, Success, Some(times)),
        UntilFail { .. } => declarer.again(Success, Success, None),
        UntilSuccess { .. } => declarer.again(Failure, Success, None),
        Cooldown { seconds, .. } => declarer.cooldown(Trigger::Finish, seconds, None),
        CooldownOn {
            trigger,
            seconds,
            group,
            ..
        } => declarer.cooldown(*trigger, seconds, *group),
        Throttle { seconds, .. } => {
            let (own, now) = (declarer.memory("Throttle"), declarer.clock());
            declarer.foresee("Throttle::foresee", [own.clone(), now.clone()]);
            let close = |result| {
                let arguments = [
                    own.clone().lent(),
                    Term::Status(result),
                    now.clone(),
                    number(seconds),
                ];
                Some(terms.call("Throttle::close", arguments))
            };
            Flow::Gate(Gate {
                on_result: [Success, Failure].map(close),
                is_closed: terms.call("Throttle::is_closed", [own.clone(), now]),
                succeeds: Some(terms.call("Throttle::has_succeeded", [own])),
                ..Gate::default()
            })
        }
        Timeout { seconds, .. } => {
            let own = declarer
                .run(timer(longest(seconds), ["Timeout", "LongTimeout"]))
                .lent();
            declarer.needs.sleep = "Timeout::sleep";
            declarer.foresee(
                "Timeout::quiet_for",
                [Term::Storage(terms.id).prefixed("&"), number(seconds)],
            );
            declarer.needs.pacing = true;
            let charge = Term::Variable("charge", Some(terms.id));
            Flow::Limit(terms.call("Timeout::expires", [own, number(seconds), charge]))
        }
        Once { .. } => {
            let own = declarer.memory("Once");
            declarer.foresee("Once::foresee", [own.clone()]);
            let close =
                |result| terms.call("Once::close", [own.clone().lent(), Term::Status(result)]);
            Flow::Gate(Gate {
                on_result: [Success, Failure].map(close).map(Some),
                is_closed: terms.call("Once::is_closed", [own.clone()]),
                succeeds: Some(terms.call("Once::has_succeeded", [own])),
                ..Gate::default()
            })
        }
        Service {
            run,
            every,
            deviation,
            ..
        } => {
            let most = longest(every) + longest(deviation);
            let own = declarer.run(timer(most, ["Service", "LongService"])).lent();
            declarer.needs.sleep = "Service::sleep";
            declarer.foresee(
                "Service::quiet_for",
                [Term::Storage(terms.id).prefixed("&")],
            );
            let mut rest = number(every);
            if node.draws_its_time() {
                rest = terms.call("around", [rest, number(deviation), host()]);
            }
            Flow::Periodic(Periodic {
                is_due: terms.call("Service::is_due", [own.clone(), Term::Dt]),
                work: run
                    .as_ref()
                    .map(|expression| terms.rust(expression, Usage::Effect)),
                rest: terms.call("Service::rest", [own, rest]),
            })
        }
        When {
            condition,
            aborts,
            watch,
            restart,
            ..
        } => {
            if aborts.lower_priority() || !watch.is_empty() {
                declarer.seen(watch);
            }
            Flow::When(Observer {
                condition: Condition {
                    rust: condition.as_ref(),
                    watch,
                },
                aborts: *aborts,
                restart,
            })
        }
        PauseWhile { condition, watch } => {
            if !watch.is_empty() {
                declarer.seen(watch);
            }
            Flow::Pause(Condition {
                rust: condition.as_ref(),
                watch,
            })
        }
        Uninterruptible { .. } => Flow::Parallel(Verdict::NextTick),
        Decorate { value, with, .. } => Flow::Decorate(built(value, with.as_ref())),
        Local { evaluated, .. } => {
            if !evaluated.is_empty() {
                let types = evaluated
                    .iter()
                    .map(|argument| Type::Rust(argument.ty.clone()));
                declarer.needs.keeps = Keeps::Cell(types.collect());
            }
            Flow::Call(evaluated)
        }

        If {
            control,
            skips_to_success,
        } => {
            let skipped = if *skips_to_success == Some(true) {
                Success
            } else {
                Failure
            };
            Flow::If(declarer.subject(control, 0), skipped)
        }
        Match(control) => Flow::Match(declarer.subject(control, 0)),
        While(control) => Flow::While(declarer.subject(control, 0)),
        ForRange(control) => Flow::ForRange(declarer.subject(control, 2)),
        ForList(control) => Flow::ForList(declarer.subject(control, 1)),

        Operation::Expression(leaf) if leaf.rust.escapes || leaf.rust.has_macro => {
            Flow::Answer(terms.rust(leaf, Usage::Caught))
        }
        Operation::Expression(leaf) => Flow::Expression(leaf),
        Task { value, with } => Flow::Task(built(value, with.as_ref())),
        Slot { field, with } => Flow::Slot(Hooks {
            origin: field.origin,
            field: Some(field),
            with: with.as_ref(),
        }),
        Latent { begin, on_abort } => Flow::Latent(begin, on_abort.as_ref()),
        Call { method } => {
            let (context, name) = (Term::Context.prefixed("*").into(), method.name.clone());
            let result = Term::Method(context, name, terms.at(method.origin), Vec::new());
            Flow::Answer(terms.call("IntoStatus::into_status", [result]))
        }
        Wait { seconds, up_to } => {
            let (most, mut time) = (longest(seconds).max(longest(up_to)), number(seconds));
            if node.draws_its_time() {
                time = terms.call("between", [time, number(up_to), host()]);
            }
            Flow::Wait(time, timer(most, ["Wait", "LongWait"]))
        }
        Idle => Flow::Answer(Term::Status(Status::Running)),
        Log { .. } => test("log", &[]),
        Chance { .. } => test("chance", &[host()]),
        EventReceived {
            event,
            within_seconds,
            consume,
        } => {
            let held = Term::Member(Member::Event(*event)).prefixed("&");
            let now = declarer.clock();
            declarer.foresee(
                "foresee_event",
                [
                    now.clone(),
                    held,
                    number(within_seconds),
                    terms.flag(consume),
                ],
            );
            test("event_received", &[now])
        }
        EventTake { event, .. } => {
            let held = Term::Member(Member::Event(*event)).prefixed("&");
            let now = declarer.clock();
            declarer.foresee(
                "foresee_event",
                [now.clone(), held, Term::Number(0.0), Term::flag(true)],
            );
            let mut arguments = [vec![now], terms.settings()].concat();
            arguments.pop();
            Flow::Test(terms.call("event_take", arguments))
        }
        EventSend { .. } => test("event_send", &[host()]),
        BbHas { key } => {
            declarer.foresee("foresee_presence", [terms.value_of(*key)]);
            test("bb_has", &[host()])
        }
        BbClear { .. } => test("bb_clear", &[]),
        BbSet { .. } => test("bb_set", &[]),
        BbFlag { key } => {
            declarer.foresee("Forecast::of", [core("bb_flag", [terms.value_of(*key)])]);
            test("bb_flag", &[])
        }
        BbNumber { .. } => test("bb_number", &[]),
        BbCompare {
            key,
            test: sign,
            value,
        } => {
            if !is_rust(&number(value)) {
                let arguments = [terms.value_of(*key), Term::Comparison(*sign), number(value)];
                declarer.foresee("Forecast::of", [core("bb_compare", arguments)]);
            }
            test("bb_compare", &[])
        }
        BbIs { key: used, word } => {
            let is = core("bb_is", [terms.value_of(*used), terms.word(word)]);
            declarer.foresee("Forecast::of", [is]);
            Flow::Test(terms.call("bb_is", [key(terms.tree, *used), terms.word(word)]))
        }
        BbChoose { key: used, word } => {
            Flow::Test(terms.call("bb_choose", [key(terms.tree, *used), terms.word(word)]))
        }
        BbStore { key: used, value } => {
            let value = terms.rust(value, Usage::Value);
            Flow::Test(terms.call("bb_store", [key(terms.tree, *used), value]))
        }
        BbHere { .. } => test("bb_here", &[host()]),
        See { .. } => test("see", &[host()]),
        Near { .. } => test("near", &[host()]),
        Within { .. } => test("within", &[host()]),
        Hear { .. } => test(
            "hear",
            &[
                host(),
                declarer.memory("Ear").lent(),
                Term::Dt,
                declarer.pacing(),
            ],
        ),
        NavPosition {
            position: Operand::Key(position),
            speed,
            stop_distance,
        } => {
            let arguments = [
                key(terms.tree, *position),
                number(speed),
                number(stop_distance),
            ];
            Flow::Move(Move {
                destination: terms.call("nav_stored_position", arguments),
                follows: Term::flag(false),
                on_finish: None,
            })
        }
        NavPosition { .. } => Flow::Move(walk("nav_position", &[], false)),
        NavObject { .. } => Flow::Move(walk("nav_object", &[host()], true)),
        NavTarget { follow, .. } => {
            let mut arguments = [vec![host()], terms.settings()].concat();
            arguments.pop();
            Flow::Move(Move {
                destination: terms.call("nav_target", arguments),
                follows: terms.flag(follow),
                on_finish: None,
            })
        }
        NavPatrol { .. } => {
            let own = declarer.memory("Patrol").lent();
            Flow::Move(Move {
                on_finish: Some(terms.call("Patrol::finish_leg", [own.clone()])),
                ..walk("nav_patrol", &[host(), own], false)
            })
        }
        NavWander { .. } => {
            Flow::Move(walk("nav_wander", &[host(), declarer.home().lent()], false))
        }
        NavStop => test("nav_stop", &[host()]),
        NavFace { .. } => Flow::Answer(terms.builtin("nav_face", &[host(), Term::Dt])),

        // Whatever is beneath a mistake is still compiled, so that rustc checks it.
        Invalid if !node.children.is_empty() => Flow::InOrder(Success),
        Invalid | Compiled { .. } => Flow::Test(Term::flag(false)),
    }
}

fn longest(seconds: &Number) -> f32 {
    seconds
        .known()
        .map_or(f32::INFINITY, |seconds| seconds.abs())
}

/// The smaller type counts as far as an `f32` needs no correcting, which bt-core's timers call `SHORT`.
fn timer(most: f32, [short, long]: [&'static str; 2]) -> &'static str {
    if most <= 8.0 { short } else { long }
}

fn built<'a>(value: &'a Constructor, with: Option<&'a Expression>) -> Built<'a> {
    let hooks = Hooks {
        origin: value.expression.origin,
        field: None,
        with,
    };
    Built { value, hooks }
}
