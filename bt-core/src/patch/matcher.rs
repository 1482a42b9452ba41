//! Builds a run from the entries of another version, from the top down.

use core::fmt;

use super::entries::{Entry, Standing, child_above};
use super::identity::{Identity, Keys, NodeKey, Shape};
use super::node_set::NodeSet;
use super::run::{Run, Stage};
use crate::machine::StateSort;
use crate::{NodeInfo, Status};

/// Why entries cannot be a run of the very tree that they are said to be from.
pub struct Damage<'a> {
    pub node: Option<&'a NodeInfo>,
    pub why: &'a str,
}

impl fmt::Display for Damage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let why = self.why;
        match self.node {
            Some(node) => write!(
                f,
                "the save is impossible: node {} (`{node}`) {why}",
                node.id
            ),
            None => write!(f, "the save is impossible: it {why}"),
        }
    }
}

/// Keeps as much of a run as is safe. The run that it builds starts blank, but for its memory.
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub struct Matcher<'a> {
    identity: Identity<'a>,
    rows: &'static [NodeInfo],
    /// If so, nodes go by their ids.
    is_only_tuned: bool,
    /// If so, whatever does not fit is damage.
    is_strict: bool,
    /// This is the deepest node that may get more children.
    open: Option<usize>,
    /// This counts it and its ancestors.
    depth: usize,
    /// This counts those among them that only watch.
    watchers: usize,
    /// Whether one of its children runs or starts.
    has_child: bool,
    taken: NodeSet,
    is_cut: bool,
}

impl<'a> Matcher<'a> {
    /// `hashes` are those of the old version.
    #[must_use]
    pub fn new(run: &dyn Run, identity: Identity<'a>, hashes: [u64; 3]) -> Self {
        Self {
            identity,
            rows: run.rows(),
            is_only_tuned: identity.is_only_tuned(hashes),
            is_strict: identity.is_only_tuned(hashes),
            open: None,
            depth: 0,
            watchers: 0,
            has_child: false,
            taken: NodeSet::EMPTY,
            is_cut: false,
        }
    }

    /// Counts what does not fit as lost, for entries that come from a run and not from a file. A
    /// panic may have left that run unfinished.
    #[must_use]
    pub fn forgiving(self) -> Self {
        Self {
            is_strict: false,
            ..self
        }
    }

    /// Takes the next entry, and returns its node if that goes on. The caller then hands over its
    /// value, unless the node is a `when` for which `can_take_value` is false.
    ///
    /// # Errors
    ///
    /// If the entries are damaged.
    pub fn place(
        &mut self,
        run: &mut dyn Run,
        entry: &Entry,
        can_take_value: &dyn Fn(usize) -> bool,
    ) -> Result<Option<usize>, Damage<'static>> {
        if entry.standing == Standing::Lost {
            self.is_cut = true;
            return Ok(None);
        }
        self.close_to(run, entry.depth)?;
        let found = match self.find(entry) {
            _ if self.depth != entry.depth => Err("runs without its parent"),
            None => Err("is not where the save has it"),
            Some(node) => self.check(run, node, entry, can_take_value).map(|()| node),
        };
        match found {
            Ok(node) => self.enter(run, node, entry).map(|()| Some(node)),
            Err(why) if self.is_strict => Err(match self.rows.get(entry.node) {
                None => Damage {
                    node: None,
                    why: "names a node that the tree lacks",
                },
                node => Damage { node, why },
            }),
            Err(_) => {
                self.lose(run, entry);
                Ok(None)
            }
        }
    }

    /// Completes the run, and returns whether any of it was lost.
    ///
    /// # Errors
    ///
    /// If the entries are damaged.
    pub fn finish(mut self, run: &mut dyn Run) -> Result<bool, Damage<'static>> {
        self.close_to(run, 0).map(|()| self.is_cut)
    }

    fn shape(&self, node: usize) -> Shape {
        self.identity.traits[node].shape
    }

    fn is_in(&self, test: impl Fn(Shape) -> bool) -> bool {
        self.open.is_some_and(|open| test(self.shape(open)))
    }

    /// The child of the open node that an entry is for.
    fn find(&self, entry: &Entry) -> Option<usize> {
        let is_child = |&node: &usize| {
            self.rows
                .get(node)
                .is_some_and(|row| row.parent() == self.open)
        };
        if self.is_only_tuned {
            return Some(entry.node).filter(is_child);
        }
        let within = self
            .open
            .map_or(0..1, |open| open + 1..self.rows[open].end.into());
        entry.keys.iter().find_map(|key| {
            let found = self.identity.find(key, within.clone());
            let node = match key.usage() {
                NodeKey::WHOLE | NodeKey::STEP => {
                    found.first_free(|node| self.taken.contains(node))
                }
                NodeKey::UNIQUE => {
                    let [first, last] = [found.iter().next()?, found.iter().next_back()?]
                        .map(|node| child_above(self.rows, self.open, node));
                    first.filter(|_| first == last)
                }
                NodeKey::START if entry.standing == Standing::Starting => found.only(),
                _ => None,
            };
            node.filter(|node| is_child(node) && !self.taken.contains(*node))
        })
    }

    /// Checks that a child of the open node can have an entry's standing.
    fn check(
        &self,
        run: &dyn Run,
        node: usize,
        entry: &Entry,
        can_take_value: &dyn Fn(usize) -> bool,
    ) -> Result<(), &'static str> {
        let traits = self.identity.traits[node];
        let require = |holds: bool, why| if holds { Ok(()) } else { Err(why) };
        require(!self.taken.contains(node), "is listed twice")?;
        let is_possible = match entry.standing {
            Standing::Watching => traits.is_guard && !self.has_child,
            _ if self.watchers > 0 => false,
            Standing::Running => traits.shape != Shape::Instant,
            Standing::Starting => self.may_start(node),
            Standing::Succeeded | Standing::Failed => self.is_in(|shape| shape == Shape::Parallel),
            Standing::Queued | Standing::Tried => self.is_in(Shape::has_order) && self.has_child,
            Standing::Lost => false,
        };
        require(is_possible, "cannot be in that state")?;
        if matches!(entry.standing, Standing::Running | Standing::Starting) {
            require(
                !self.has_child || self.is_in(Shape::forks),
                "runs beside another child",
            )?;
            require(
                run.matches_pattern(node),
                "runs with a value that its pattern does not match",
            )?;
        }
        let looks_again = traits.shape.looks_again() && !self.is_strict;
        let has_value = !entry.standing.has_value() || looks_again || can_take_value(node);
        require(has_value, "lacks its state, or has one of another type")?;
        // A gate that has been given another node's memory may be closed.
        let is_barred = entry.standing == Standing::Running
            && traits.has_memory
            && run.node_state(node).is_some_and(|own| {
                matches!(own.sort(), StateSort::Deadline | StateSort::Result)
                    && own.reading(run.shared().0.now()).is_some()
                    && own.pack() != entry.state
            });
        require(!is_barred, "runs although it is closed")
    }

    fn may_start(&self, node: usize) -> bool {
        self.is_in(Shape::forks)
            || self
                .identity
                .keys_for(node, NodeKey::START)
                .next()
                .is_some()
    }

    fn enter(
        &mut self,
        run: &mut dyn Run,
        node: usize,
        entry: &Entry,
    ) -> Result<(), Damage<'static>> {
        self.taken.insert(node);
        match entry.standing {
            Standing::Running => {
                self.give_turn(run, node);
                run.set_stage(node, Stage::Running);
                self.restore_state(run, node, entry)?;
            }
            Standing::Watching => self.watchers += 1,
            Standing::Starting => self.start(run, node),
            Standing::Succeeded => run.set_stage(node, Stage::Finished(Status::Success)),
            Standing::Failed => run.set_stage(node, Stage::Finished(Status::Failure)),
            Standing::Queued => self.give_turn(run, node),
            Standing::Tried | Standing::Lost => {}
        }
        if matches!(entry.standing, Standing::Running | Standing::Watching) {
            (self.open, self.depth, self.has_child) = (Some(node), self.depth + 1, false);
        }
        Ok(())
    }

    fn restore_state(
        &self,
        run: &mut dyn Run,
        node: usize,
        entry: &Entry,
    ) -> Result<(), Damage<'static>> {
        let Some(own) = run.node_state_mut(node) else {
            return Ok(());
        };
        if matches!(own.sort(), StateSort::Run | StateSort::Turn) {
            let position = if own.sort() == StateSort::Turn {
                own.pack()[0]
            } else {
                entry.state[0]
            };
            own.unpack([position, entry.state[1]]);
        }
        own.flaw().map_or(Ok(()), |why| {
            Err(Damage {
                node: Some(&self.rows[node]),
                why,
            })
        })
    }

    /// Tells a parent that keeps an order or a rota of its child.
    fn give_turn(&self, run: &mut dyn Run, child: usize) {
        let (Some(parent), position) = (self.open, self.identity.traits[child].position) else {
            return;
        };
        match self.shape(parent) {
            Shape::Shuffled | Shape::Scored => run.enqueue(parent, position),
            shape @ (Shape::Resuming | Shape::RoundRobin | Shape::States) => {
                let count = self.rows[parent].children(self.rows).count() as u64;
                if let Some(rota) = run.node_state_mut(parent) {
                    let left = match shape {
                        Shape::Resuming => count - u64::from(position),
                        _ => rota.pack()[1].clamp(1, count),
                    };
                    rota.unpack([position.into(), left]);
                }
            }
            _ => {}
        }
    }

    fn start(&mut self, run: &mut dyn Run, node: usize) {
        run.set_stage(node, Stage::Starting);
        self.has_child = true;
    }

    /// Starts whichever child now stands where a lost one ran, if the way to it is the same.
    fn lose(&mut self, run: &mut dyn Run, entry: &Entry) {
        if !matches!(entry.standing, Standing::Running | Standing::Starting) {
            return;
        }
        self.is_cut = true;
        let mut start = Entry {
            standing: Standing::Starting,
            keys: Keys::default(),
            ..*entry
        };
        start.keys.extend(
            entry
                .keys
                .iter()
                .filter(|key| key.usage() == NodeKey::START),
        );
        if self.depth == entry.depth
            && let Some(node) = self.find(&start)
            && self.check(run, node, &start, &|_| true).is_ok()
        {
            self.start(run, node);
        }
    }

    /// Closes nodes until only so many are open.
    fn close_to(&mut self, run: &mut dyn Run, depth: usize) -> Result<(), Damage<'static>> {
        while let Some(node) = self.open.filter(|_| self.depth > depth) {
            let goes_on = self.watchers == 0 && self.complete(run, node);
            (self.open, self.depth, self.has_child) =
                (self.rows[node].parent(), self.depth - 1, goes_on);
            if self.watchers > 0 {
                self.watchers -= 1;
            } else if !goes_on && self.is_strict {
                return Err(Damage {
                    node: Some(&self.rows[node]),
                    why: "runs without a running child",
                });
            } else if !goes_on {
                run.set_stage(node, Stage::Idle);
                if self.may_start(node) {
                    self.start(run, node);
                }
            }
        }
        Ok(())
    }

    /// Gives the open node's new children their turn, and returns whether the node can run on.
    fn complete(&self, run: &mut dyn Run, node: usize) -> bool {
        let shape = self.shape(node);
        let children = self.rows[node].children(self.rows).map(NodeInfo::id);
        if shape.forks() {
            for child in children {
                if run.stage(child) == Stage::Idle {
                    run.set_stage(child, Stage::Starting);
                }
            }
        } else if shape == Shape::Shuffled && self.has_child {
            for child in children.filter(|&child| !self.taken.contains(child)) {
                self.give_turn(run, child);
            }
        }
        self.has_child || !shape.needs_a_child()
    }
}
