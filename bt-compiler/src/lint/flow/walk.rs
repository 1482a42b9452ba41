//! The walk that carries facts through a tree, as a tick would.
//!
//! Each node is given two lists of facts: `entry` holds whenever it starts, and `resumed` whenever
//! a later tick comes back to it. Nothing is known at the top, since the game may change any key
//! between ticks. So no fact goes round a loop, and one pass is enough.

use std::ops::Range;

use super::effects::Effects;
use super::facts::{Blame, Facts, Ledger, Moment};
use crate::lint::endings::{Endings, may_fail_to_start};
use crate::model::{NodeId, Operation, Tree};
use crate::stack::with_room;

/// Besides twice its size, a tree may spend this many visits on first ticks in each lint.
const SPARE_VISITS: usize = 4096;

/// A node's first tick is followed only if a fact bears on one of this many of its first reads.
const MAX_LEADING_READS: usize = 8;

/// The moments at which a node has ended.
pub struct Outcome {
    pub success: Moment,
    pub failure: Moment,
}

impl Outcome {
    pub fn new(success: Moment, failure: Moment) -> Self {
        Self { success, failure }
    }

    pub fn inverted(self) -> Self {
        Self::new(self.failure, self.success)
    }

    pub fn inverted_unless(self, is_kept: bool) -> Self {
        if is_kept { self } else { self.inverted() }
    }

    pub fn forget(&mut self) {
        for facts in [&mut self.success, &mut self.failure].into_iter().flatten() {
            *facts = Facts::default();
        }
    }
}

/// What the walk found out about a node.
#[derive(Clone, Copy)]
pub enum Verdict {
    NeverStarts(Option<Blame>),
    Starts {
        never_succeeds: Option<Blame>,
        never_fails: Option<Blame>,
    },
}

/// A node that may answer Running on the first tick, and the facts that hold then.
pub struct Rest {
    pub node: NodeId,
    pub facts: Facts,
}

/// All that a node can do on the tick that starts it. A wait or a move is taken to outlast that
/// tick, so the outcome is complete only if there are no rests.
pub struct FirstTick {
    pub outcome: Outcome,
    pub rests: Vec<Rest>,
}

impl FirstTick {
    pub fn must_rest(&self) -> bool {
        self.outcome.success.is_err() && self.outcome.failure.is_err() && !self.rests.is_empty()
    }
}

pub struct Walk<'a> {
    pub tree: &'a Tree,
    pub endings: &'a [Endings],
    pub effects: &'a Effects,
    pub ledger: Ledger,
    /// The walk has these while it follows only the tick that starts a node.
    pub rests: Option<Vec<Rest>>,
    /// This bounds the visits that first ticks add, which keeps the whole walk linear.
    spare_visits: usize,
    verdicts: Vec<Verdict>,
}

impl<'a> Walk<'a> {
    pub fn new(tree: &'a Tree, endings: &'a [Endings], effects: &'a Effects) -> Self {
        Self {
            tree,
            endings,
            effects,
            ledger: Ledger::default(),
            rests: None,
            spare_visits: 2 * tree.nodes().len() + SPARE_VISITS,
            verdicts: Vec::new(),
        }
    }

    /// Walks the whole tree. The verdicts beneath a node that never starts mean nothing.
    pub fn verdicts(mut self) -> Vec<Verdict> {
        self.verdicts = vec![Verdict::NeverStarts(None); self.tree.nodes().len()];
        self.visit(0, Ok(Facts::default()), &Facts::default());
        self.verdicts
    }

    /// Follows the tick that starts a node, unless too many visits have been spent on that.
    pub fn first_tick(&mut self, id: NodeId, entry: Facts) -> Option<FirstTick> {
        if self.spare_visits == 0 {
            return None;
        }
        let outer = self.rests.replace(Vec::new());
        let outcome = self.visit(id, Ok(entry), &Facts::default());
        let rests = std::mem::replace(&mut self.rests, outer)?;
        Some(FirstTick { outcome, rests })
    }

    pub fn visit(&mut self, id: NodeId, entry: Moment, resumed: &Facts) -> Outcome {
        if self.rests.is_some() {
            self.spare_visits = self.spare_visits.saturating_sub(1);
        }
        let entry = match entry {
            Ok(entry) => entry,
            Err(blame) => {
                self.record(id, Verdict::NeverStarts(blame));
                return Outcome::new(Err(blame), Err(blame));
            }
        };
        if let Some(outcome) = self.outcome_if_never_resumed(id, &entry, resumed) {
            return outcome;
        }
        let mut outcome = if self.tree[id].children.is_empty() {
            self.step(id, entry, resumed)
        } else {
            with_room(|| self.step(id, entry, resumed))
        };
        // No test is to blame for what a node could not do anyway.
        if self.endings[id].success.is_none() {
            outcome.success = Err(None);
        }
        if self.endings[id].failure.is_none() {
            outcome.failure = Err(None);
        }
        let blame = |moment: &Moment| moment.as_ref().err().copied().flatten();
        let verdict = Verdict::Starts {
            never_succeeds: blame(&outcome.success),
            never_fails: blame(&outcome.failure),
        };
        self.record(id, verdict);
        outcome
    }

    fn record(&mut self, id: NodeId, verdict: Verdict) {
        if let Some(recorded) = self.verdicts.get_mut(id) {
            *recorded = verdict;
        }
    }

    /// A node that starts children on later ticks loses its facts for them. It keeps them if they
    /// show that it never has a later tick.
    fn outcome_if_never_resumed(
        &mut self,
        id: NodeId,
        entry: &Facts,
        resumed: &Facts,
    ) -> Option<Outcome> {
        let starts_children_again = match self.tree[id].operation {
            Operation::When { aborts, .. } => aborts.own_branch(),
            Operation::ReactiveSequence
            | Operation::ReactiveSelector
            | Operation::Service { .. }
            | Operation::Repeat { .. }
            | Operation::Retry { .. }
            | Operation::UntilFail { .. }
            | Operation::UntilSuccess { .. } => true,
            _ => false,
        };
        if !starts_children_again || entry.is_empty() || !self.is_resumed(id) || entry == resumed {
            return None;
        }
        let reads = self.effects.reads.within(self.tree.span(id));
        if !(reads.iter().take(MAX_LEADING_READS)).any(|&key| entry.mentions(key)) {
            return None;
        }
        let first = self.first_tick(id, entry.clone())?;
        first.rests.is_empty().then_some(first.outcome)
    }

    fn step(&mut self, id: NodeId, entry: Facts, resumed: &Facts) -> Outcome {
        if !self.effects.is_rust(id) {
            return self.by_kind(id, entry, resumed);
        }
        let mut outcome = self.by_kind(id, Facts::default(), &Facts::default());
        outcome.forget();
        if may_fail_to_start(&self.tree[id]) {
            outcome.failure = Ok(Facts::default());
        }
        outcome
    }

    /// A kind that has no arm here loses every fact that a later tick or one of its nodes could
    /// change, which is right for any kind that does not start its children out of turn.
    fn by_kind(&mut self, id: NodeId, entry: Facts, resumed: &Facts) -> Outcome {
        use Operation as Kind;
        let node = &self.tree[id];
        let child = id + 1;
        match &node.operation {
            _ if node.children.is_empty() => self.leaf(id, entry, resumed),
            Kind::Sequence => self.sequence(id, entry, resumed),
            Kind::Selector => self.selector(id, entry, resumed),
            Kind::ReactiveSequence => self.reactive(id, entry, resumed, true),
            Kind::ReactiveSelector => self.reactive(id, entry, resumed, false),
            Kind::ResumingSequence => self.resuming_sequence(id, &entry, resumed),
            Kind::Branch => self.branch(id, entry, resumed),
            Kind::When { .. } => self.when(id, entry, resumed),
            Kind::Service { .. } => self.service(id, entry, resumed),
            Kind::Timeout { .. } => self.timeout(id, entry, resumed),
            Kind::Subtree { .. } => self.subtree(id, entry, resumed),
            Kind::Uninterruptible { .. } => self.uninterruptible(id, entry, resumed),
            Kind::Local { .. } | Kind::Child | Kind::Score { .. } | Kind::State { .. } => {
                self.visit(child, Ok(entry), resumed)
            }
            Kind::Invert { .. } => self.visit(child, Ok(entry), resumed).inverted(),
            Kind::Succeed { .. } | Kind::Fail { .. } => {
                let Outcome { success, failure } = self.visit(child, Ok(entry), resumed);
                Outcome::new(self.ledger.join(success, failure), Err(None))
                    .inverted_unless(matches!(node.operation, Kind::Succeed { .. }))
            }
            Kind::Repeat { .. } => self.again(id, entry, resumed, true),
            Kind::Retry { .. } | Kind::UntilSuccess { .. } => self.again(id, entry, resumed, false),
            Kind::UntilFail { .. } => self.again(id, entry, resumed, true).inverted(),
            Kind::Cooldown { .. } | Kind::CooldownOn { .. } => {
                let Outcome { success, failure } = self.visit(child, Ok(entry.clone()), resumed);
                Outcome::new(success, self.ledger.join(failure, Ok(entry)))
            }
            Kind::Once { .. } | Kind::Throttle { .. } => {
                let Outcome { success, failure } = self.visit(child, Ok(entry.clone()), resumed);
                let success = self.ledger.join(success, Ok(entry.clone()));
                Outcome::new(success, self.ledger.join(failure, Ok(entry)))
            }
            Kind::Parallel { .. } | Kind::Quorum { .. } | Kind::Race => {
                self.parallel(id, &entry, resumed)
            }
            _ => self.in_any_order(id, entry, resumed),
        }
    }

    /// Returns whether the walk has to allow for later ticks of a node.
    pub fn is_resumed(&self, id: NodeId) -> bool {
        self.rests.is_none() && self.effects.lasting.any_in(self.tree.span(id))
    }

    /// Returns what holds whenever a node is ticked, for the first time or not.
    pub fn on_any_tick(&mut self, id: NodeId, entry: Facts, resumed: &Facts) -> Facts {
        if entry.is_empty() || !self.is_resumed(id) {
            return entry;
        }
        self.ledger.common(entry, resumed)
    }

    /// Returns whether a later tick may come to a node without the rechecks above it.
    pub fn may_skip_rechecks(&self, id: NodeId) -> bool {
        self.effects.shields.any_in(self.tree.span(id))
    }

    pub fn despite(&self, facts: Facts, span: Range<NodeId>) -> Facts {
        self.ledger.despite(facts, span, self.effects)
    }

    /// Returns whether a later tick of a node may abort Rust, whose `end` may change any key.
    pub fn may_abort_rust(&self, id: NodeId) -> bool {
        self.rests.is_none() && self.effects.rust.any_in(self.tree.span(id))
    }

    /// Notes that a node may answer Running, if the walk follows a first tick.
    pub fn rest(&mut self, node: NodeId, facts: &Facts) {
        if let Some(rests) = &mut self.rests {
            let facts = (self.ledger).despite(facts.clone(), node..node + 1, self.effects);
            rests.push(Rest { node, facts });
        }
    }

    pub fn rest_count(&self) -> usize {
        self.rests.as_ref().map_or(0, Vec::len)
    }

    /// Returns what holds at every one of some rests.
    pub fn at_all<'r>(&mut self, rests: impl IntoIterator<Item = &'r Rest>) -> Option<Facts> {
        let mut rests = rests.into_iter();
        let first = rests.next()?.facts.clone();
        Some(rests.fold(first, |facts, rest| self.ledger.common(facts, &rest.facts)))
    }
}
