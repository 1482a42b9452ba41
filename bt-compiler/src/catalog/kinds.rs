//! The kinds. Each entry is a variant of [`Operation`] and a row of [`KINDS`].
//!
//! A released kind can get a new setting only `by name`: files may have surplus ones already.

use super::define::kinds;
use super::schema::Access::{
    Clear, ReadNumber, ReadPlace, ReadPresence, ReadWord, WriteAny, WriteFlag, WriteNumber,
    WriteObject, WritePosition, WriteWord,
};
use super::schema::Demand::{Any, Closure, Lent, MaybeClosure};
use super::schema::Family::{
    self, Code, Decorator, Instant, Lasting, Parallel, Scored, Selector, Sequence, Subtree,
};
use super::schema::{Availability, Host, Kind, Sense, Setting, SettingType};
use super::values::{
    Aborts, Argument, Comparison, Constructor, Control, Count, Evaluated, Event, Expression,
    Finding, Flag, Given, Group, KeyUse, Method, NodeId, Number, Optional, Path, Position,
    StateName, Text, Trigger, Value, Watch,
};

kinds! {
    /// Ticks its children in order while they succeed, and resumes at the one that is running.
    [Engine, Sequence] "sequence" => Sequence
    /// Ticks its children in order while they fail, and resumes at the one that is running.
    [Engine, Selector] "selector" => Selector
    /// A sequence that begins at its first child on every tick. When an earlier child does not
    /// succeed, a later one that was running is aborted.
    [Engine, Sequence] "reactive.sequence" => ReactiveSequence
    /// A selector that begins at its first child on every tick. When an earlier child does not
    /// fail, a later one that was running is aborted.
    [Engine, Selector] "reactive.selector" => ReactiveSelector
    /// A selector that shuffles its children each time it starts.
    [Engine, Selector, Random] "random.selector" => RandomSelector
    /// A sequence that shuffles its children each time it starts.
    [Extension, Sequence, Random] "random.sequence" => RandomSequence
    /// A sequence that keeps its place when a child fails or it is aborted, and begins there next
    /// time. Success sends it back to its first child.
    [Extension, Sequence] "resuming.sequence" => ResumingSequence
    /// A selector that begins after the child that finished last, and wraps around. Each child has
    /// at most one try in a run, and one that was aborted is first in the next.
    [Extension, Selector] "round.robin" => RoundRobin
    /// Takes three children. If the first succeeds it runs the second, and otherwise the third.
    [Extension, Selector] "branch" => Branch
    /// A selector that draws its order by its children's scores, as weights, each time it starts. A
    /// weight of 0 or less is never tried.
    [Extension, Scored("weight"), Random] "weighted_selector" => WeightedSelector {
        ; scores: Vec<Number>
    }
    /// A selector that tries the child with the highest score first, as scored when it starts. Ties
    /// keep their order, and NaN is never tried.
    [Extension, Scored("score")] "utility_selector" => UtilitySelector { ; scores: Vec<Number> }
    /// Reads its children's scores on every tick, adds `inertia` for the running one, and tries
    /// them from the highest down, as a reactive selector would. Ties keep their order, and NaN is
    /// never tried.
    [Extension, Scored("score")] "reactive.utility" => ReactiveUtility {
        inertia: Number in Signed = "0"; scores: Vec<Number>
    }
    /// Ticks every child that has not finished, then decides and aborts the rest. With
    /// `require_all` one failure fails it and it succeeds when all have; without, one success is
    /// enough and it fails when all have.
    [Engine, Parallel] "parallel" => Parallel { require_all: Flag = "true" }
    /// Ticks every child that has not finished. It succeeds once `successes` of them have, fails once
    /// too few are left, and then aborts the rest.
    [Extension, Parallel] "quorum" => Quorum { successes: Count = "1" }
    /// Ticks its children in order. The first to finish decides at once, and the others are
    /// aborted.
    [Extension, Parallel] "race" => Race
    /// Runs one of its children, at first the first, and answers as it does. It stays in that state
    /// through finishes and aborts, until a `goto` names another.
    [Extension, Selector] "states" => States
    /// Names its child, directly under `states`. Rust can write `name => node` instead.
    [Extension, Decorator] "state" => State { name: StateName = "calm"; child: NodeId }
    /// Runs another file's tree in its place, on the same blackboard.
    [Engine, Subtree] "subtree" => Subtree { tree: Path = "AI/Subtree.tbt"; child: NodeId }
    /// In a local subtree, runs the node that the call has in its braces.
    [RustOnly, Subtree] "child" => Child
    /// Gives its child a score, directly under a weighted or utility kind. Rust can write
    /// `value => node` instead.
    [Extension, Decorator] "score" => Score { value: Number in Signed = "1"; child: NodeId }
    /// Swaps its child's success and failure.
    [Engine, Decorator] "invert" => Invert { ; child: NodeId }
    /// Turns its child's failure into success.
    [Engine, Decorator] "succeed" => Succeed { ; child: NodeId }
    /// Turns its child's success into failure.
    [Extension, Decorator] "fail" => Fail { ; child: NodeId }
    /// Runs its child, at most once a tick, until it has succeeded `times` times; 0 is forever. A
    /// failure ends it.
    [Engine, Decorator] "repeat" => Repeat { times: Count = "0"; child: NodeId }
    /// Runs its child, at most once a tick, until it has failed `times` times; 0 is forever. A
    /// success ends it.
    [Extension, Decorator] "retry" => Retry { times: Count = "3"; child: NodeId }
    /// Runs its child, at most once a tick, and succeeds when the child fails.
    [Engine, Decorator] "until.fail" => UntilFail { ; child: NodeId }
    /// Runs its child, at most once a tick, and succeeds when the child does.
    [Extension, Decorator] "until.success" => UntilSuccess { ; child: NodeId }
    /// Fails without ticking its child for `seconds` after the child last finished. An abort starts
    /// no cooldown.
    [Engine, Decorator] "cooldown" => Cooldown { seconds: Number = "2"; child: NodeId }
    /// Fails without ticking its child for `seconds` after the `trigger`: the child's start, success
    /// or failure, or any end, even an abort. Nodes that name one `group` share a deadline, which a
    /// trigger never brings forward.
    [Extension, Decorator] "cooldown.on" => CooldownOn {
        trigger: Trigger = "success", seconds: Number = "2", group: Group = ""; child: NodeId
    }
    /// Gives its child's last result, without ticking the child, for `seconds` after the child
    /// finished. An abort does not count.
    [Extension, Decorator] "throttle" => Throttle { seconds: Number = "0.25"; child: NodeId }
    /// Aborts its child and fails once it has run for more than `seconds`, counting the `dt` of its
    /// first tick.
    [Engine, Decorator] "timeout" => Timeout { seconds: Number = "5"; child: NodeId }
    /// Runs its child until it finishes for the first time, and gives that result from then on.
    [Engine, Decorator] "once" => Once { ; child: NodeId }
    /// Does some work before its child: when it starts, and then once in `every` seconds, give or
    /// take a uniform `deviation`. The work is `run`, or else the first of two children.
    [Extension, Decorator] "service" => Service {
        run: Optional(Any), every: Number = "0.5", deviation: Number = "0"
    }
    /// Runs its child if a condition holds: `condition`, or else the first of two children. It can go
    /// on observing that, to abort its own branch or to take over from a later child of its selector.
    [Extension, Decorator] "when" => When {
        condition: Optional(Any),
        aborts: Aborts = "none",
        watch: Watch,
        restart: Flag = "false"
    }
    /// While its child runs, no node above it rechecks a condition or a score. If the child took more
    /// than one tick, its answer is given a tick later, after the checks that have waited.
    [Extension, Decorator] "uninterruptible" => Uninterruptible { ; child: NodeId }
    /// Runs on without ticking its child while a condition holds: `condition`, or else the first of two
    /// children. The child's timers stand still, its tasks are paused, and its moves halt.
    [Extension, Decorator] "pause.while" => PauseWhile { condition: Optional(Any), watch: Watch }
    /// Runs its child under a `Decorator` of the game's own.
    [RustOnly, Decorator] "decorate" => Decorate {
        value: Constructor, with: Optional(Lent); child: NodeId
    }
    /// Builds a `Task` when it starts, and runs it.
    [RustOnly, Code] "task" => Task {
        value: Constructor, with: Optional(Lent)
    }
    /// Runs the `Task` that a field holds, and leaves it there.
    [RustOnly, Code] "slot" => Slot {
        field: Expression(Lent), with: Optional(Lent)
    }
    /// Gives `begin` a ticket, and runs until the game hands the ticket back with a result.
    [RustOnly, Code] "latent" => Latent {
        begin: Expression(Closure), on_abort: Optional(MaybeClosure)
    }
    /// Succeeds after `seconds`, counting the `dt` of its first tick. With a greater `up_to`, it
    /// draws its time uniformly between the two.
    [Engine, Lasting] "wait" => Wait { seconds: Number in Signed = "1", up_to: Number = "0" }
    /// Runs until it is aborted.
    [Extension, Lasting] "idle" => Idle
    /// Switches the nearest `states` above it that has a state of this name. That node aborts its
    /// child, and starts the new state on the next tick. The first `goto` of a tick wins.
    [Extension, Lasting] "goto" => Goto { state: StateName = "calm"; target: NodeId }
    /// Writes `text` to the `log` crate at the info level, and succeeds.
    [Engine, Instant] "log" => Log { text: Text = "Hello" }
    /// Calls the context's method of that name in snake case. The result converts as a leaf's does.
    [Engine, Code] "call" => Call { method: Method = "DoSomething" }
    /// Succeeds with that probability.
    [Engine, Instant, Random] "chance" => Chance { probability: Number in Fraction = "0.5" }
    /// Succeeds if the game sent that event at most `within_seconds` ago. The event is dropped when
    /// it is consumed or too old.
    [Engine, Instant] "event.received" => EventReceived {
        event: Event = "Hit", within_seconds: Number = "1", consume: Flag = "true"
    }
    /// Takes the oldest event of that name that is at most `within_seconds` old, and stores the value
    /// that it carries. Fails if there is none, or if the key's type cannot hold that value. Up to
    /// `queue` events can wait.
    [Extension, Instant] "event.take" => EventTake {
        event: Event = "Hit", store_as: KeyUse(WriteAny) = "value", within_seconds: Number = "1",
        queue: Count = "4" by name
    }
    /// Tells the game of an event, and succeeds.
    [Engine, Instant, Events] "event.send" => EventSend { event: Text = "Alarm" }
    /// Succeeds unless the key is empty or holds an object that is gone.
    [Engine, Instant] "bb.has" => BbHas { key: KeyUse(ReadPresence) = "target" }
    /// Empties the key, and succeeds.
    [Engine, Instant] "bb.clear" => BbClear { key: KeyUse(Clear) = "target" }
    /// Stores a flag, and succeeds.
    [Engine, Instant] "bb.set" => BbSet { key: KeyUse(WriteFlag) = "alert", value: Flag = "true" }
    /// Succeeds if the key holds a true flag or a number other than 0.
    [Engine, Instant] "bb.flag" => BbFlag { key: KeyUse(ReadNumber) = "alert" }
    /// Stores a number, or adds it to what the key holds, and succeeds.
    [Engine, Instant] "bb.number" => BbNumber {
        key: KeyUse(WriteNumber) = "count", value: Number in Signed = "1", add: Flag = "false"
    }
    /// Compares the key, read as a number, with `value`. Numbers within 0.0001 are equal. Fails if
    /// the key is empty.
    [Engine, Instant] "bb.compare" => BbCompare {
        key: KeyUse(ReadNumber) = "count", test: Comparison = ">=", value: Number in Signed = "3"
    }
    /// Succeeds if the key holds this word, such as a variant that its field lists in `#[words(..)]`.
    [Extension, Instant] "bb.is" => BbIs { key: KeyUse(ReadWord) = "mood", word: Text = "calm" }
    /// Stores a word, and succeeds.
    [Extension, Instant] "bb.choose" => BbChoose { key: KeyUse(WriteWord) = "mood", word: Text = "calm" }
    /// Stores a Rust value of any type that a key can have, and succeeds. Fails and leaves the key as
    /// it is if the value is `None` or does not fit.
    [RustOnly, Instant] "bb.store" => BbStore { key: KeyUse(WriteAny) = "target", value: Expression(Lent) }
    /// Stores the agent's position, and succeeds.
    [Engine, Instant, Body] "bb.here" => BbHere { key: KeyUse(WritePosition) = "post" }
    /// Finds the nearest match that is in range, inside the view cone and not hidden. Stores it
    /// under the key, and where it was under `KEY.position`.
    [Engine, Instant, Body, Facing, Find, Sight] "see" => See {
        object: Text = "Player",
        range: Number = "12",
        field_of_view: Number = "110",
        eye_height: Number in Signed = "1.6",
        store_as: Finding(WriteObject, "position", WritePosition) = "target",
        sight_points: Count = "1"
    }
    /// Finds the nearest match within `distance`, whatever is in the way. Stores it under the key,
    /// and where it was under `KEY.position`.
    [Engine, Instant, Body, Find] "near" => Near {
        object: Text = "Player",
        distance: Number = "3",
        store_as: Finding(WriteObject, "position", WritePosition) = "target"
    }
    /// Succeeds if the key's place is at most `distance` away.
    [Engine, Instant, Body] "within" => Within {
        key: KeyUse(ReadPlace) = "target", distance: Number = "2"
    }
    /// Finds the newest recent noise within its radius times `hearing` that another made and that
    /// this node has yet to hear. Stores where it was under the key, and its maker, if any, under
    /// `KEY.source`.
    [Engine, Instant, Body, Hearing] "hear" => Hear {
        within_seconds: Number = "1",
        hearing: Number = "1",
        store_as: Finding(WritePosition, "source", WriteObject) = "noise"
    }
    /// Moves to a point.
    [Engine, Lasting, Navigate] "nav.position" => NavPosition {
        position: Position = "0 0 0", speed: Number = "3", stop_distance: Number = "0.3"
    }
    /// Moves to the match with the lowest id, following it.
    [Engine, Lasting, Body, Find, Navigate] "nav.object" => NavObject {
        object: Text = "Player", speed: Number = "3", stop_distance: Number = "1"
    }
    /// Moves to the key's place. With `follow` it reads the key again on every tick.
    [Engine, Lasting, Navigate] "nav.target" => NavTarget {
        key: KeyUse(ReadPlace) = "target",
        speed: Number = "4",
        stop_distance: Number = "1",
        follow: Flag = "true"
    }
    /// Moves to the next waypoint of a route, one per run, wrapping around. An aborted leg is
    /// walked again, and a failed one is skipped.
    [Engine, Lasting, Navigate, Waypoints] "nav.patrol" => NavPatrol {
        waypoints: Text = "Waypoints", speed: Number = "2", stop_distance: Number = "0.3"
    }
    /// Moves to a random point within `radius` of where the agent was on the tree's first tick.
    [Engine, Lasting, Random, Body, Navigate] "nav.wander" => NavWander {
        radius: Number = "6", speed: Number = "2", stop_distance: Number = "0.3" by name
    }
    /// Stops the mover, and succeeds.
    [Engine, Instant, Navigate] "nav.stop" => NavStop
    /// Turns toward the key's place at `turn_speed` degrees a second (at least 1), and succeeds on
    /// the tick that completes the turn. Fails if the key has no place.
    [Engine, Lasting, Body, Facing, Turn] "nav.face" => NavFace {
        key: KeyUse(ReadPlace) = "target", turn_speed: Number = "360"
    }

    unnamed {
        /// A leaf that is a Rust expression.
        Expression(Expression),
        /// A call of a local subtree or of a game's kind, whose body is its child.
        Local { local: usize, name: String, arguments: Vec<Argument>, evaluated: Vec<Evaluated>, child: NodeId },
        /// A game's kind whose body has been compiled, with what a file gives for each parameter.
        Compiled { local: usize, name: String, settings: Vec<Argument>, lasts: bool },
        /// An `@if`. With one child, it has an answer for a false condition: success, or else failure.
        If { control: Control, skips_to_success: Option<bool> },
        /// A `@match`, with a child for each arm.
        Match(Control),
        /// A `@while`.
        While(Control),
        /// A `@for` over a range.
        ForRange(Control),
        /// A `@for` over a list.
        ForList(Control),
        /// Stands in for a mistake, so that the rest of the tree can still be checked.
        Invalid,
    }
}

/// The root is in every file and in no model.
pub const ROOT: Kind = Kind {
    availability: Availability::Engine,
    ..unnamed(
        "root",
        Decorator,
        "Where a file's tree begins. Answers as its one child.",
    )
};

/// The kind of [`Operation::Expression`].
pub static EXPRESSION: Kind = unnamed(
    "expression",
    Code,
    "A Rust expression, evaluated on each tick of it.",
);

/// The kind of [`Operation::Local`] and [`Operation::Compiled`].
pub static LOCAL: Kind = unnamed(
    "local",
    Subtree,
    "A local subtree, or a kind that the game defines.",
);

/// The kinds of Rust's control flow.
pub static CONTROLS: [Kind; 4] = [
    unnamed(
        "if",
        Selector,
        "Chooses by its condition when it starts, and answers as the chosen node.",
    ),
    unnamed(
        "match",
        Selector,
        "Chooses an arm when it starts, and answers as that arm's node.",
    ),
    unnamed(
        "while",
        Decorator,
        "Runs its child, at most once a tick, while its condition holds before each run. A failure ends it.",
    ),
    unnamed(
        "for",
        Decorator,
        "Runs its child for each item, at most once a tick. A failure ends it.",
    ),
];

/// The kind of [`Operation::Invalid`].
pub static INVALID: Kind = unnamed("invalid", Code, "");

const fn unnamed(key: &'static str, family: Family, summary: &'static str) -> Kind {
    Kind {
        key,
        family,
        settings: &[],
        needs: &[],
        availability: Availability::RustOnly,
        summary,
    }
}
