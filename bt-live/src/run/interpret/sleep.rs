//! For how long an interpreted tree is quiet, and how it makes up for the ticks that it then misses.

use std::ops::Range;

use bt_compiler::model::{KeyUse, NodeId, Operand, Operation, Watch};
use bt_compiler::stack::with_room;
use bt_core::__private::{self as bt, FOREVER, Forecast, FromKey, forever_if};
use bt_core::Status::{self, Failure, Success};
use bt_core::Value;
use bt_core::host::MoveToken;

use super::game::GameView;
use super::kinds::{as_word, comparison};
use super::observers::observes;
use super::state::{Kept, Seen, State};
use crate::run::version::Version;

/// Works out what the next ticks would do, without one.
pub(crate) struct Lookahead<'a> {
    pub version: &'a Version,
    pub state: &'a State,
    pub game: &'a dyn GameView,
    /// The token of the mover's destination, while it is on its way there.
    pub under_way: Option<MoveToken>,
}

impl Lookahead<'_> {
    /// The seconds for which ticks of a node would change nothing but time.
    #[expect(clippy::too_many_lines, reason = "the match lists every kind")]
    pub fn quiet_for(&self, id: NodeId) -> f64 {
        #[allow(clippy::enum_glob_use, reason = "the match lists every kind")]
        use Operation::*;
        if !self.state.runs(id) {
            return 0.0;
        }
        let children = &self.version.tree[id].children;
        let running = || children.iter().filter(|&&child| self.state.runs(child));
        let beneath = || {
            let quiet_for = |&child| {
                if self.is_held_still(child) {
                    FOREVER
                } else {
                    self.descend(child, Self::quiet_for)
                }
            };
            running().map(quiet_for).reduce(f64::min)
        };
        // A loop between two runs of its child has work to do.
        let limited = |limit: f64| beneath().unwrap_or(0.0).min(limit);
        let rechecking = |limit: f64| {
            limited(if limit < FOREVER && self.is_shielded(id) {
                FOREVER
            } else {
                limit
            })
        };
        let moving = || {
            self.state
                .asked(id)
                .map_or(0.0, |asked| asked.quiet_for(self.under_way))
        };
        let earlier = || {
            children
                .iter()
                .copied()
                .take_while(|&child| !self.state.runs(child))
        };
        let passed = |go_on| {
            earlier()
                .map(|child| self.descend(child, Self::forecast).passes_for(go_on))
                .fold(FOREVER, f64::min)
        };
        let quiet = match &self.version.tree[id].operation {
            Selector => rechecking(
                earlier()
                    .map(|child| self.unturned_for(child))
                    .fold(FOREVER, f64::min),
            ),
            ReactiveSequence => rechecking(passed(Success)),
            ReactiveSelector => rechecking(passed(Failure)),
            ReactiveUtility { .. } => rechecking(0.0),
            Parallel { require_all } => limited(forever_if(require_all.known().is_some())),
            Quorum { successes } => limited(forever_if(successes.known().is_some())),
            Timeout { seconds, .. } => limited(
                self.kept::<bt::LongTimeout>(id)
                    .quiet_for(self.get(seconds)),
            ),
            Service { .. } => limited(self.kept::<bt::LongService>(id).quiet_for()),
            PauseWhile { .. } => {
                let is_paused = self.state.is_paused(id);
                let limit =
                    bt::Pause::lasts_for(self.descend(children[0], Self::forecast), is_paused);
                if is_paused { limit } else { limited(limit) }
            }
            When { aborts, watch, .. } => rechecking(forever_if(
                !aborts.own_branch() || self.is_unchanged(id, watch),
            )),
            Sequence
            | RandomSelector
            | RandomSequence
            | ResumingSequence
            | RoundRobin
            | Branch
            | Race
            | States
            | State { .. }
            | Uninterruptible { .. }
            | WeightedSelector { .. }
            | UtilitySelector { .. }
            | Subtree { .. }
            | Score { .. }
            | Invert { .. }
            | Succeed { .. }
            | Fail { .. }
            | Repeat { .. }
            | Retry { .. }
            | UntilFail { .. }
            | UntilSuccess { .. }
            | Cooldown { .. }
            | CooldownOn { .. }
            | Throttle { .. }
            | Once { .. } => limited(FOREVER),
            Compiled { .. } => self.body_quiet_for(id).min(beneath().unwrap_or(FOREVER)),
            Wait { .. } => self.kept::<bt::LongWait>(id).quiet_for(),
            Idle => FOREVER,
            NavPosition { .. } | NavPatrol { .. } | NavWander { .. } => moving(),
            NavTarget { follow, .. } => moving().min(forever_if(!self.get(follow))),
            Goto { .. }
            | NavObject { .. }
            | NavFace { .. }
            | Call { .. }
            | Log { .. }
            | Chance { .. }
            | EventReceived { .. }
            | EventTake { .. }
            | EventSend { .. }
            | BbHas { .. }
            | BbClear { .. }
            | BbSet { .. }
            | BbFlag { .. }
            | BbIs { .. }
            | BbChoose { .. }
            | BbStore { .. }
            | BbNumber { .. }
            | BbCompare { .. }
            | BbHere { .. }
            | See { .. }
            | Near { .. }
            | Within { .. }
            | Hear { .. }
            | NavStop
            | Child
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
            | Invalid => 0.0,
        };
        // A timer that is not a number never runs out.
        if quiet.is_nan() {
            FOREVER
        } else {
            quiet.max(0.0)
        }
    }

    /// What a node would answer if it were started, and for how long.
    #[expect(clippy::too_many_lines, reason = "the match lists every kind")]
    fn forecast(&self, id: NodeId) -> Forecast {
        #[allow(clippy::enum_glob_use, reason = "the match lists every kind")]
        use Operation::*;
        let (node, now) = (&self.version.tree[id], self.state.clock);
        let forecast = |&child| self.descend(child, Self::forecast);
        let in_order =
            |go_on: Status| Forecast::in_order(node.children.iter().map(forecast), go_on);
        match &node.operation {
            Sequence | ReactiveSequence => in_order(Success),
            // A guard among its children is busy, so none is passed over here.
            Selector | ReactiveSelector => in_order(Failure),
            Subtree { .. } if node.stores().next().is_some() => Forecast::BUSY,
            Subtree { child, .. } | Score { child, .. } | State { child, .. } => forecast(child),
            Invert { child } => forecast(child).answering(Failure, Success),
            Succeed { child } => forecast(child).answering(Success, Success),
            Fail { child } => forecast(child).answering(Failure, Failure),
            CooldownOn {
                group: Some(group), ..
            } => {
                let deadline = self.state.groups.get(self.version.groups[*group]);
                deadline.copied().unwrap_or_default().foresee(now)
            }
            Cooldown { .. } | CooldownOn { .. } => self.kept::<bt::Cooldown>(id).foresee(now),
            Throttle { .. } => self.kept::<bt::Throttle>(id).foresee(now),
            Once { .. } => self.kept::<bt::Once>(id).foresee(),
            EventReceived {
                event,
                within_seconds,
                consume,
            } => bt::foresee_event(
                now,
                self.state.queue(self.version, *event),
                self.get(within_seconds),
                self.get(consume),
            ),
            EventTake { event, .. } => {
                bt::foresee_event(now, self.state.queue(self.version, *event), 0.0, true)
            }
            BbHas { key } => bt::foresee_presence(self.read(key)),
            BbIs { key, word } => Forecast::of(bt::bb_is(self.read(key), as_word(word))),
            BbFlag { key } => Forecast::of(bt::bb_flag(self.read(key))),
            BbCompare { key, test, value } => Forecast::of(bt::bb_compare(
                self.read(key),
                comparison(*test),
                self.get(value),
            )),
            Compiled { .. } => self
                .version
                .kind_use(id)
                .map_or(Forecast::BUSY, |(index, kind)| {
                    let values = kind
                        .keyed
                        .iter()
                        .map(|(_, key, parameter)| parameter.sort.narrowed(self.read(key)));
                    let mut settings = kind.settings_with(values);
                    kind.refresh(&mut settings, true, |key| {
                        self.game.key(&self.version.keys[key])
                    });
                    self.game.forecast_body(index, &settings)
                }),
            RandomSelector
            | RandomSequence
            | ResumingSequence
            | RoundRobin
            | Branch
            | WeightedSelector { .. }
            | UtilitySelector { .. }
            | ReactiveUtility { .. }
            | Parallel { .. }
            | Quorum { .. }
            | Race
            | Repeat { .. }
            | Retry { .. }
            | UntilFail { .. }
            | UntilSuccess { .. }
            | Timeout { .. }
            | Service { .. }
            | When { .. }
            | PauseWhile { .. }
            | Uninterruptible { .. }
            | States
            | Goto { .. }
            | Wait { .. }
            | Idle
            | Log { .. }
            | Call { .. }
            | Chance { .. }
            | EventSend { .. }
            | BbClear { .. }
            | BbSet { .. }
            | BbChoose { .. }
            | BbStore { .. }
            | BbNumber { .. }
            | BbHere { .. }
            | See { .. }
            | Near { .. }
            | Within { .. }
            | Hear { .. }
            | NavPosition { .. }
            | NavObject { .. }
            | NavTarget { .. }
            | NavPatrol { .. }
            | NavWander { .. }
            | NavStop
            | NavFace { .. }
            | Child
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
            | Invalid => Forecast::BUSY,
        }
    }

    /// Whether the child of an `uninterruptible` runs, at or beneath a node.
    pub fn is_shielded(&self, id: NodeId) -> bool {
        (self.state).shields(self.version, id, |index| self.game.body_shields(index))
    }

    /// Whether a node's parent is paused, or is a game's kind that has paused the hole that it is in.
    fn is_held_still(&self, id: NodeId) -> bool {
        self.version.tree[id].parent.is_some_and(|parent| {
            let Some((index, kind)) = self.version.kind_use(parent) else {
                return self.state.is_paused(parent);
            };
            let position = self.version.tree[parent]
                .children
                .partition_point(|&child| child < id);
            self.game
                .body(index)
                .is_paused_above(kind.build.holes[position])
        })
    }

    /// The branches that a pause holds still.
    pub fn paused(&self) -> Vec<Range<NodeId>> {
        let running = self.state.running_from(self.version, 0);
        let tops = running.filter(|&id| self.is_held_still(id));
        tops.map(|id| self.version.tree.span(id)).collect()
    }

    fn descend<R>(&self, child: NodeId, ask: impl FnOnce(&Self, NodeId) -> R) -> R {
        if self.version.checks_stack[child] {
            with_room(|| ask(self, child))
        } else {
            ask(self, child)
        }
    }

    /// For how long a selector's rechecks of an earlier child would find nothing.
    fn unturned_for(&self, id: NodeId) -> f64 {
        match &self.version.tree[id].operation {
            _ if !observes(self.version, id) => FOREVER,
            Operation::Subtree { child, .. } => self.unturned_for(*child),
            Operation::When { watch, .. } => forever_if(self.is_unchanged(id, watch)),
            _ => self.body_quiet_for(id),
        }
    }

    fn is_unchanged(&self, id: NodeId, watch: &Watch) -> bool {
        let keys = self.version.watched(watch);
        let is_same = |seen: &Seen| {
            seen.values
                .iter()
                .copied()
                .eq(keys.map(|key| self.game.key(key)))
        };
        !watch.is_empty() && self.state.peek(id).is_some_and(is_same)
    }

    /// A stand-in for a kind is never quiet.
    fn body_quiet_for(&self, id: NodeId) -> f64 {
        self.version.kind_use(id).map_or(0.0, |(index, kind)| {
            let mut settings = kind.settings_with(self.state.arguments(id).iter().copied());
            kind.refresh(&mut settings, true, |key| {
                self.game.key(&self.version.keys[key])
            });
            self.game.body_quiet_for(index, &settings)
        })
    }

    fn kept<T: Kept + Copy>(&self, id: NodeId) -> T {
        self.state.peek(id).copied().unwrap_or_default()
    }

    fn read(&self, used: &KeyUse) -> Value {
        self.game.key(&self.version.keys[used.key])
    }

    fn get<T: FromKey + Copy>(&self, setting: &Operand<T>) -> T {
        match setting {
            Operand::Known(value) => *value,
            Operand::Key(used) => T::from_key(self.read(used)),
            Operand::Computed(_) | Operand::Setting(_) => unreachable!("a file holds no Rust"),
        }
    }
}

impl State {
    /// Moves the clock on, and the running timers that are not `paused`. `sleep_body` does so for a use
    /// of a game's kind, and is told whether that is paused.
    pub fn sleep(
        &mut self,
        version: &Version,
        seconds: f64,
        paused: &[Range<NodeId>],
        sleep_body: &mut dyn FnMut(usize, bool),
    ) {
        self.clock.sleep(seconds);
        self.pacing.sleep(seconds);
        let mut next = 0;
        while let Some(id) = self.next_running(version, &mut next, 0) {
            let is_paused = paused.iter().any(|branch| branch.contains(&id));
            if let Some((index, _)) = version.kind_use(id) {
                sleep_body(index, is_paused);
            } else if is_paused {
                // Its timer stands still.
            } else if let Some(wait) = self.existing::<bt::LongWait>(id) {
                wait.sleep(seconds);
            } else if let Some(timeout) = self.existing::<bt::LongTimeout>(id) {
                timeout.sleep(seconds);
            } else if let Some(service) = self.existing::<bt::LongService>(id) {
                service.sleep(seconds);
            }
        }
    }
}
