//! Where each node's state lives.
//!
//! A *lane* is a program counter: it names the one node at which its region rests, and holds that
//! node's state. Timers, counts and cells hold the state of the nodes above it. All four are handed
//! out like a stack, so that nodes which cannot run together share them.

use std::ops::Range;

use crate::catalog::{Memory, Pace, Rule};
use crate::model::{Node, NodeId, Tree, Value};

/// The storage of a whole tree.
#[derive(Debug, Default)]
pub struct Layout {
    /// Each node's share.
    pub seats: Vec<Seat>,
    /// How much shared storage there is.
    pub extent: Extent,
    /// How many cooldowns there are.
    pub cooldowns: usize,
    /// How many `once`s there are.
    pub onces: usize,
    /// How many patrols there are.
    pub patrols: usize,
    /// How many `hear`s there are.
    pub ears: usize,
    /// The first node that asks where the agent began, if any does.
    pub first_wanderer: Option<NodeId>,
    /// Whether any node reads the clock.
    pub clock: bool,
}

/// One node's share of the storage.
#[derive(Clone, Debug, Default)]
pub struct Seat {
    /// The lane of its region.
    pub lane: usize,
    /// How the lane can rest at it, if it can.
    pub rest: Option<Rest>,
    /// Its state outside the lane.
    pub storage: Storage,
    /// What it uses that a branch further right may still hold when it starts.
    pub contested: Claims,
    /// The most that such a branch can be.
    pub(super) rival: Rival,
    /// The most that it can be to a branch further left.
    as_rival: Rival,
    own: Claims,
    /// One past all that it and its descendants use.
    reach: Extent,
}

/// A branch that may be running while a reactive node tries an earlier child.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rival {
    #[default]
    None,
    /// Aborting it only moves its lane.
    Silent,
    /// The game can tell when it is aborted.
    Visible,
}

/// How a lane rests at a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rest {
    /// With no state.
    Bare,
    /// With the node's state.
    Stateful,
    /// Only within a tick: a selector has let in this child's `when`.
    Admitted,
}

/// A node's state outside its lane. The numbers index the state's arrays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Storage {
    /// It has none.
    #[default]
    None,
    /// A shared `f32`.
    Timer(usize),
    /// A shared `u32`.
    Count(usize),
    /// A shared enum, for arguments, an order, or what a `when` last saw.
    Cell {
        /// Which one.
        index: usize,
        /// It is in use while the node's lane rests between the node and this one.
        until: NodeId,
    },
    /// A deadline of its own.
    Cooldown(usize),
    /// A result of its own.
    Once(usize),
    /// A next waypoint of its own.
    Patrol(usize),
    /// A last noise of its own.
    Ear(usize),
}

/// An amount of each sort of shared storage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the module explains the four sorts")]
pub struct Extent {
    pub lanes: usize,
    pub timers: usize,
    pub counts: usize,
    pub cells: usize,
}

/// A range of each sort of shared storage.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the module explains the four sorts")]
pub struct Claims {
    pub lanes: Range<usize>,
    pub timers: Range<usize>,
    pub counts: Range<usize>,
    pub cells: Range<usize>,
}

impl Extent {
    fn max(self, other: Self) -> Self {
        Self {
            lanes: self.lanes.max(other.lanes),
            timers: self.timers.max(other.timers),
            counts: self.counts.max(other.counts),
            cells: self.cells.max(other.cells),
        }
    }
}

impl Claims {
    fn between(start: Extent, end: Extent) -> Self {
        Self {
            lanes: start.lanes..end.lanes,
            timers: start.timers..end.timers,
            counts: start.counts..end.counts,
            cells: start.cells..end.cells,
        }
    }

    fn below(&self, limit: Extent) -> Self {
        let cut = |range: &Range<usize>, limit: usize| range.start..range.end.min(limit);
        Self {
            lanes: cut(&self.lanes, limit.lanes),
            timers: cut(&self.timers, limit.timers),
            counts: cut(&self.counts, limit.counts),
            cells: cut(&self.cells, limit.cells),
        }
    }

    /// Whether it claims nothing.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        [&self.lanes, &self.timers, &self.counts, &self.cells]
            .into_iter()
            .all(Range::is_empty)
    }
}

impl Layout {
    pub(super) fn new(tree: &Tree) -> Self {
        let mut layout = Self {
            seats: vec![Seat::default(); tree.nodes.len()],
            ..Self::default()
        };
        layout.extent = layout.seat(
            tree,
            0,
            0,
            Extent {
                lanes: 1,
                ..Extent::default()
            },
        );
        layout.clock = layout.cooldowns > 0 || !tree.events.is_empty();
        let wanders = |node: &Node| matches!(node.rule(), Rule::Builtin(_, Some(Memory::Home)));
        layout.first_wanderer = tree.nodes.iter().position(wanders);
        layout.contest(tree, 0, Rival::None, Extent::default());
        layout
    }

    /// Seats a node and its descendants in the storage from `base` on, and returns their reach.
    fn seat(&mut self, tree: &Tree, id: NodeId, lane: usize, base: Extent) -> Extent {
        let node = &tree[id];
        let mut free = base;
        // The selector above a guard has seated it already.
        if self.seats[id].storage == Storage::None {
            self.seats[id].storage = self.storage(node, &mut free);
        }
        if node.rule() == Rule::Selector {
            self.seat_guards(tree, node, &mut free);
        }
        let mut reach = free;
        for &child in &node.children {
            reach = if forks(node) {
                self.seat(
                    tree,
                    child,
                    reach.lanes,
                    Extent {
                        lanes: reach.lanes + 1,
                        ..reach
                    },
                )
            } else {
                self.seat(tree, child, lane, free).max(reach)
            };
        }
        let itself = match rest(node) {
            None => Rival::None,
            Some(_) if aborts_visibly(node) => Rival::Visible,
            Some(_) => Rival::Silent,
        };
        let children = node
            .children
            .iter()
            .map(|&child| self.seats[child].as_rival);
        let as_rival = children.fold(itself, Rival::max);
        let seat = &mut self.seats[id];
        *seat = Seat {
            lane,
            rest: seat.rest.or(rest(node)),
            as_rival,
            // A fork can abort what it has only just started, so it answers for all beneath it.
            own: Claims::between(base, if forks(node) { reach } else { free }),
            reach,
            ..seat.clone()
        };
        reach
    }

    fn storage(&mut self, node: &Node, free: &mut Extent) -> Storage {
        let mut cell = || Storage::Cell {
            index: take(&mut free.cells),
            until: node.end,
        };
        match node.rule() {
            Rule::RandomSelector | Rule::WeightedSelector | Rule::UtilitySelector => cell(),
            Rule::Local if stores_arguments(node) => cell(),
            Rule::When if *node.setting("watch") != Value::Absent => cell(),
            Rule::Timeout | Rule::Service => Storage::Timer(take(&mut free.timers)),
            Rule::Repeat | Rule::Retry if *node.setting("times") != Value::Count(0) => {
                Storage::Count(take(&mut free.counts))
            }
            Rule::Cooldown => Storage::Cooldown(take(&mut self.cooldowns)),
            Rule::Once => Storage::Once(take(&mut self.onces)),
            Rule::Builtin(_, Some(Memory::Patrol)) => Storage::Patrol(take(&mut self.patrols)),
            Rule::Builtin(_, Some(Memory::Ear)) => Storage::Ear(take(&mut self.ears)),
            _ => Storage::None,
        }
    }

    /// A guard is rechecked while a later child runs, so what it saw, and the arguments that it can
    /// see, must last as long as the selector runs.
    fn seat_guards(&mut self, tree: &Tree, selector: &Node, free: &mut Extent) {
        for &child in &selector.children {
            let guard = tree.through_locals(child);
            if tree[guard].aborts_lower_priority() {
                self.seats[child].rest = Some(Rest::Admitted);
                for id in (child..=guard).filter(|&id| id == guard || stores_arguments(&tree[id])) {
                    self.seats[id].storage = Storage::Cell {
                        index: take(&mut free.cells),
                        until: selector.end,
                    };
                }
            }
        }
    }

    /// `held` is how far the storage of the node's rivals reaches.
    fn contest(&mut self, tree: &Tree, id: NodeId, mut rival: Rival, mut held: Extent) {
        let (node, seat) = (&tree[id], &mut self.seats[id]);
        (seat.contested, seat.rival) = (seat.own.below(held), rival);
        if forks(node) {
            (rival, held) = Default::default();
        }
        let reactive = matches!(node.rule(), Rule::ReactiveSequence | Rule::ReactiveSelector);
        for &child in node.children.iter().rev() {
            self.contest(tree, child, rival, held);
            let seat = &self.seats[child];
            if reactive && seat.as_rival != Rival::None {
                (rival, held) = (rival.max(seat.as_rival), held.max(seat.reach));
            }
        }
    }
}

fn take(counter: &mut usize) -> usize {
    *counter += 1;
    *counter - 1
}

/// Whether each of its children has a lane of its own.
fn forks(node: &Node) -> bool {
    matches!(node.rule(), Rule::Parallel | Rule::Race | Rule::Decorate)
}

fn stores_arguments(node: &Node) -> bool {
    node.settings
        .iter()
        .any(|argument| matches!(argument, Value::Code(_)))
}

fn rest(node: &Node) -> Option<Rest> {
    match node.rule() {
        Rule::Task
        | Rule::Wait
        | Rule::Latent
        | Rule::Decorate
        | Rule::Builtin(Pace::Move { .. }, _) => Some(Rest::Stateful),
        Rule::Expression
        | Rule::Call
        | Rule::Slot
        | Rule::Builtin(Pace::Gradual, _)
        | Rule::Parallel
        | Rule::Race
        | Rule::Repeat
        | Rule::Retry
        | Rule::UntilFail
        | Rule::UntilSuccess => Some(Rest::Bare),
        Rule::Invalid if node.children.is_empty() => Some(Rest::Bare),
        _ => None,
    }
}

/// Whether there is anything to do when a lane that rests at this node is aborted.
#[must_use]
pub fn aborts_visibly(node: &Node) -> bool {
    match node.rule() {
        Rule::Task | Rule::Slot | Rule::Builtin(Pace::Move { .. }, _) => true,
        Rule::Latent => *node.setting("on_abort") != Value::Absent,
        _ => forks(node),
    }
}
