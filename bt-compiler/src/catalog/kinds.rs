//! The table of kinds.

use super::Access::{
    Clear, ReadNumber, ReadPlace, ReadPresence, WriteFlag, WriteNumber, WriteObject, WritePosition,
};
use super::Host::{Body, Events, Facing, Find, Hearing, Navigate, Random, Sight, Turn, Waypoints};
use super::SettingType::{
    Choice, Count, Event, Finding, Flag, Key, Method, Number, Path, Position, Text,
};
use super::{Availability, Host, Kind, Memory, Pace, Rule, Setting, SettingType};

const INSTANT: Rule = Rule::Builtin(Pace::Instant, None);
const ASKS_ONCE: Pace = Pace::Move { follows: false };
const FOLLOWS: Pace = Pace::Move { follows: true };
const FOUND_OBJECT: SettingType = Finding(WriteObject, "position", WritePosition);

/// Every kind that can be written by name.
pub static KINDS: &[Kind] = &[
    engine("root", Rule::Root).does("Where a file's tree begins. Answers as its one child."),
    engine("sequence", Rule::Sequence)
        .does("Ticks its children in order while they succeed, and resumes at the one that is running."),
    engine("selector", Rule::Selector)
        .does("Ticks its children in order while they fail, and resumes at the one that is running."),
    engine("reactive.sequence", Rule::ReactiveSequence)
        .does("A sequence that begins at its first child on every tick. When an earlier child does not succeed, a later one that was running is aborted."),
    engine("reactive.selector", Rule::ReactiveSelector)
        .does("A selector that begins at its first child on every tick. When an earlier child does not fail, a later one that was running is aborted."),
    engine("random.selector", Rule::RandomSelector)
        .needs(&[Random])
        .does("A selector that shuffles its children each time it starts."),
    rust_only("weighted_selector", Rule::WeightedSelector)
        .needs(&[Random])
        .does("A selector of `weight => node` pairs that draws its order by weight each time it starts. A weight of 0 or less is never tried."),
    rust_only("utility_selector", Rule::UtilitySelector)
        .does("A selector of `score => node` pairs that tries the highest score first, as scored when it starts. Ties keep their order, and NaN is never tried."),
    engine("parallel", Rule::Parallel)
        .takes(&[setting("require_all", Flag, "true")])
        .does("Ticks every child that has not finished, then decides and aborts the rest. With `require_all` one failure fails it and it succeeds when all have; without, one success is enough and it fails when all have."),
    extension("race", Rule::Race)
        .does("Ticks its children in order. The first to finish decides at once, and the others are aborted."),
    engine("subtree", Rule::Subtree)
        .takes(&[setting("tree", Path, "AI/Subtree.tbt")])
        .does("Runs another file's tree in its place, on the same blackboard."),
    engine("invert", Rule::Invert).does("Swaps its child's success and failure."),
    engine("succeed", Rule::Succeed).does("Turns its child's failure into success."),
    extension("fail", Rule::Fail).does("Turns its child's success into failure."),
    engine("repeat", Rule::Repeat)
        .takes(&[setting("times", Count, "0")])
        .does("Runs its child, at most once a tick, until it has succeeded `times` times; 0 is forever. A failure ends it."),
    extension("retry", Rule::Retry)
        .takes(&[setting("times", Count, "3")])
        .does("Runs its child, at most once a tick, until it has failed `times` times; 0 is forever. A success ends it."),
    engine("until.fail", Rule::UntilFail)
        .does("Runs its child, at most once a tick, and succeeds when the child fails."),
    extension("until.success", Rule::UntilSuccess)
        .does("Runs its child, at most once a tick, and succeeds when the child does."),
    engine("cooldown", Rule::Cooldown)
        .takes(&[setting("seconds", Number, "2")])
        .does("Fails without ticking its child for `seconds` after the child last finished. An abort starts no cooldown."),
    engine("timeout", Rule::Timeout)
        .takes(&[setting("seconds", Number, "5")])
        .does("Aborts its child and fails once it has run for more than `seconds`, counting the `dt` of its first tick."),
    engine("once", Rule::Once)
        .does("Runs its child until it finishes for the first time, and gives that result from then on."),
    rust_only("service", Rule::Service)
        .takes(&[code("run"), setting("every", Number, "0.5"), setting("deviation", Number, "0")])
        .does("Evaluates `run` before its child: when it starts, and again after each `every` seconds, give or take a uniform `deviation`."),
    rust_only("when", Rule::When)
        .takes(&[
            code("condition"),
            setting("aborts", Choice(&["none", "own_branch", "lower_priority", "both"]), "none"),
            optional_code("watch"),
            setting("restart", Flag, "false"),
        ])
        .does("Runs its child if `condition` holds. It can go on observing the condition, to abort its own branch or to take over from a later child of its selector."),
    rust_only("decorate", Rule::Decorate)
        .takes(&[code("value"), optional_code("with")])
        .does("Runs its child under a `Decorator` of the game's own."),
    rust_only("task", Rule::Task)
        .takes(&[code("value"), optional_code("with")])
        .does("Builds a `Task` when it starts, and runs it."),
    rust_only("slot", Rule::Slot)
        .takes(&[code("field"), optional_code("with")])
        .does("Runs the `Task` that a field holds, and leaves it there."),
    rust_only("latent", Rule::Latent)
        .takes(&[code("begin"), optional_code("on_abort")])
        .does("Gives `begin` a ticket, and runs until the game hands the ticket back with a result."),
    engine("wait", Rule::Wait)
        .takes(&[setting("seconds", Number, "1"), setting("up_to", Number, "0")])
        .does("Succeeds after `seconds`, counting the `dt` of its first tick. With a greater `up_to`, it draws its time uniformly between the two."),
    engine("log", INSTANT)
        .takes(&[setting("text", Text, "Hello")])
        .does("Writes `text` to the `log` crate at the info level, and succeeds."),
    engine("call", Rule::Call)
        .takes(&[setting("method", Method, "DoSomething")])
        .does("Calls the context's method of that name in snake case. The result converts as a leaf's does."),
    engine("chance", INSTANT)
        .takes(&[setting("probability", Number, "0.5")])
        .needs(&[Random])
        .does("Succeeds with that probability."),
    engine("event.received", INSTANT)
        .takes(&[
            setting("event", Event, "Hit"),
            setting("within_seconds", Number, "1"),
            setting("consume", Flag, "true"),
        ])
        .does("Succeeds if the game sent that event at most `within_seconds` ago. The event is dropped when it is consumed or too old."),
    engine("event.send", INSTANT)
        .takes(&[setting("event", Text, "Alarm")])
        .needs(&[Events])
        .does("Tells the game of an event, and succeeds."),
    engine("bb.has", INSTANT)
        .takes(&[setting("key", Key(ReadPresence), "target")])
        .does("Succeeds unless the key is empty or holds an object that is gone."),
    engine("bb.clear", INSTANT)
        .takes(&[setting("key", Key(Clear), "target")])
        .does("Empties the key, and succeeds."),
    engine("bb.set", INSTANT)
        .takes(&[setting("key", Key(WriteFlag), "alert"), setting("value", Flag, "true")])
        .does("Stores a flag, and succeeds."),
    engine("bb.flag", INSTANT)
        .takes(&[setting("key", Key(ReadNumber), "alert")])
        .does("Succeeds if the key holds a true flag or a number other than 0."),
    engine("bb.number", INSTANT)
        .takes(&[
            setting("key", Key(WriteNumber), "count"),
            setting("value", Number, "1"),
            setting("add", Flag, "false"),
        ])
        .does("Stores a number, or adds it to what the key holds, and succeeds."),
    engine("bb.compare", INSTANT)
        .takes(&[
            setting("key", Key(ReadNumber), "count"),
            setting("test", Choice(&["<", "<=", ">", ">=", "==", "!="]), ">="),
            setting("value", Number, "3"),
        ])
        .does("Compares the key, read as a number, with `value`. Numbers within 0.0001 are equal. Fails if the key is empty."),
    engine("bb.here", INSTANT)
        .takes(&[setting("key", Key(WritePosition), "post")])
        .needs(&[Body])
        .does("Stores the agent's position, and succeeds."),
    engine("see", INSTANT)
        .takes(&[
            setting("object", Text, "Player"),
            setting("range", Number, "12"),
            setting("field_of_view", Number, "110"),
            setting("eye_height", Number, "1.6"),
            setting("store_as", FOUND_OBJECT, "target"),
            setting("sight_points", Count, "1"),
        ])
        .needs(&[Body, Facing, Find, Sight])
        .does("Finds the nearest match that is in range, inside the view cone and not hidden. Stores it under the key, and where it was under `KEY.position`."),
    engine("near", INSTANT)
        .takes(&[
            setting("object", Text, "Player"),
            setting("distance", Number, "3"),
            setting("store_as", FOUND_OBJECT, "target"),
        ])
        .needs(&[Body, Find])
        .does("Finds the nearest match within `distance`, whatever is in the way. Stores it under the key, and where it was under `KEY.position`."),
    engine("within", INSTANT)
        .takes(&[setting("key", Key(ReadPlace), "target"), setting("distance", Number, "2")])
        .needs(&[Body])
        .does("Succeeds if the key's place is at most `distance` away."),
    engine("hear", Rule::Builtin(Pace::Instant, Some(Memory::Ear)))
        .takes(&[
            setting("within_seconds", Number, "1"),
            setting("hearing", Number, "1"),
            setting("store_as", Finding(WritePosition, "source", WriteObject), "noise"),
        ])
        .needs(&[Body, Hearing])
        .does("Finds the newest recent noise within its radius times `hearing` that another made and that this node has yet to hear. Stores where it was under the key, and its maker, if any, under `KEY.source`."),
    engine("nav.position", Rule::Builtin(ASKS_ONCE, None))
        .takes(&[
            setting("position", Position, "0 0 0"),
            setting("speed", Number, "3"),
            setting("stop_distance", Number, "0.3"),
        ])
        .needs(&[Navigate])
        .does("Moves to a point."),
    engine("nav.object", Rule::Builtin(FOLLOWS, None))
        .takes(&[
            setting("object", Text, "Player"),
            setting("speed", Number, "3"),
            setting("stop_distance", Number, "1"),
        ])
        .needs(&[Body, Find, Navigate])
        .does("Moves to the match with the lowest id, following it."),
    engine("nav.target", Rule::Builtin(FOLLOWS, None))
        .takes(&[
            setting("key", Key(ReadPlace), "target"),
            setting("speed", Number, "4"),
            setting("stop_distance", Number, "1"),
            setting("follow", Flag, "true"),
        ])
        .needs(&[Navigate])
        .does("Moves to the key's place. With `follow` it reads the key again on every tick."),
    engine("nav.patrol", Rule::Builtin(ASKS_ONCE, Some(Memory::Patrol)))
        .takes(&[
            setting("waypoints", Text, "Waypoints"),
            setting("speed", Number, "2"),
            setting("stop_distance", Number, "0.3"),
        ])
        .needs(&[Navigate, Waypoints])
        .does("Moves to the next waypoint of a route, one per run, wrapping around. An aborted leg is walked again, and a failed one is skipped."),
    engine("nav.wander", Rule::Builtin(ASKS_ONCE, Some(Memory::Home)))
        .takes(&[setting("radius", Number, "6"), setting("speed", Number, "2")])
        .needs(&[Random, Body, Navigate])
        .does("Moves to a random point within `radius` of where the agent was on the tree's first tick, stopping 0.3 short."),
    engine("nav.stop", INSTANT).needs(&[Navigate]).does("Stops the mover, and succeeds."),
    engine("nav.face", Rule::Builtin(Pace::Gradual, None))
        .takes(&[setting("key", Key(ReadPlace), "target"), setting("turn_speed", Number, "360")])
        .needs(&[Body, Facing, Turn])
        .does("Turns toward the key's place at `turn_speed` degrees a second (at least 1), and succeeds on the tick that completes the turn. Fails if the key has no place."),
];

/// A leaf that is a Rust expression.
pub static EXPRESSION: Kind = rust_only("expression", Rule::Expression).takes(&[code("value")]);

/// A call of a local subtree, or a game-defined kind.
pub static LOCAL: Kind = rust_only("local", Rule::Local);

/// Stands in for a node with an error.
pub static INVALID: Kind = rust_only("invalid", Rule::Invalid);

const fn engine(key: &'static str, rule: Rule) -> Kind {
    Kind {
        key,
        rule,
        settings: &[],
        needs: &[],
        availability: Availability::Engine,
        summary: "",
    }
}

const fn extension(key: &'static str, rule: Rule) -> Kind {
    Kind {
        availability: Availability::Extension,
        ..engine(key, rule)
    }
}

const fn rust_only(key: &'static str, rule: Rule) -> Kind {
    Kind {
        availability: Availability::RustOnly,
        ..engine(key, rule)
    }
}

impl Kind {
    const fn takes(self, settings: &'static [Setting]) -> Self {
        Self { settings, ..self }
    }

    const fn needs(self, needs: &'static [Host]) -> Self {
        Self { needs, ..self }
    }

    const fn does(self, summary: &'static str) -> Self {
        Self { summary, ..self }
    }
}

const fn setting(name: &'static str, ty: SettingType, default: &'static str) -> Setting {
    Setting {
        name,
        ty,
        default: Some(default),
    }
}

const fn code(name: &'static str) -> Setting {
    Setting {
        name,
        ty: SettingType::Code { required: true },
        default: None,
    }
}

const fn optional_code(name: &'static str) -> Setting {
    Setting {
        name,
        ty: SettingType::Code { required: false },
        default: None,
    }
}
