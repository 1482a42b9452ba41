//! How facts pass through composites and decorators.

use super::effects::is_move;
use super::facts::{Facts, Moment};
use super::walk::{Outcome, Walk};
use crate::catalog::Family;
use crate::model::{Node, NodeId, Operation, Tree};

impl Walk<'_> {
    pub fn sequence(&mut self, id: NodeId, entry: Facts, resumed: &Facts) -> Outcome {
        let mut outcome = Outcome::new(Ok(entry), Err(None));
        for &child in &self.tree[id].children {
            let next = self.visit(child, outcome.success, resumed);
            let failure = self.ledger.join(outcome.failure, next.failure);
            outcome = Outcome::new(next.success, failure);
        }
        outcome
    }

    /// A child may begin a run if an earlier run got as far as that child.
    pub fn resuming_sequence(&mut self, id: NodeId, entry: &Facts, resumed: &Facts) -> Outcome {
        let mut outcome = Outcome::new(Err(None), Err(None));
        for &child in &self.tree[id].children {
            let start = self.ledger.join(outcome.success, Ok(entry.clone()));
            let next = self.visit(child, start, resumed);
            let failure = self.ledger.join(outcome.failure, next.failure);
            outcome = Outcome::new(next.success, failure);
        }
        outcome
    }

    pub fn selector(&mut self, id: NodeId, entry: Facts, resumed: &Facts) -> Outcome {
        let tree = self.tree;
        let rechecks = self.rests.is_none() && has_guards(tree, id);
        let mut outcome = Outcome::new(Err(None), Ok(entry));
        // A later tick has these facts once it has rechecked the guards before a child.
        let mut resumed = resumed.clone();
        for &child in &tree[id].children {
            let mut start = outcome.failure;
            let after_recheck = rechecks.then(|| self.after_recheck(child, resumed.clone()));
            if rechecks
                && tree.guard(child).is_some()
                && self.effects.lasting.any_in(tree[child].end..tree[id].end)
            {
                start = start.map(|facts| self.ledger.common(facts, &resumed));
            }
            let next = if rechecks && self.may_skip_rechecks(child) {
                self.visit(child, start, &Facts::default())
            } else {
                self.visit(child, start, &resumed)
            };
            let success = self.ledger.join(outcome.success, next.success);
            outcome = Outcome::new(success, next.failure);
            resumed = after_recheck.unwrap_or(resumed);
        }
        outcome
    }

    /// Returns what holds when a selector has passed over a child on the way to a later one. A
    /// guard whose body cannot fail was last found false, so it would take over if it were true.
    fn after_recheck(&mut self, child: NodeId, facts: Facts) -> Facts {
        let guard = self.tree.guard(child);
        if let Some(&[condition, body]) = guard.map(|guard| &self.tree[guard].children[..])
            && self.endings[body].failure.is_none()
            && !self.effects.rust.any_in(child..body)
            && let Some(first) = self.first_tick(condition, facts.clone())
            && let Ok(failed) = first.outcome.failure
        {
            return failed;
        }
        self.despite(facts, self.tree.span(child))
    }

    pub fn reactive(
        &mut self,
        id: NodeId,
        entry: Facts,
        resumed: &Facts,
        goes_on_success: bool,
    ) -> Outcome {
        let (mut goes_on, mut stops) = (Ok(self.on_any_tick(id, entry, resumed)), Err(None));
        for &child in &self.tree[id].children {
            // Every tick of a child comes straight after the children before it.
            let resumed = match &goes_on {
                Ok(facts) if self.is_resumed(child) && !self.may_skip_rechecks(child) => {
                    facts.clone()
                }
                _ => Facts::default(),
            };
            let next = (self.visit(child, goes_on, &resumed)).inverted_unless(goes_on_success);
            (goes_on, stops) = (next.success, self.ledger.join(stops, next.failure));
        }
        if self.may_abort_rust(id) {
            stops = stops.map(|_| Facts::default());
        }
        Outcome::new(goes_on, stops).inverted_unless(goes_on_success)
    }

    pub fn subtree(&mut self, id: NodeId, entry: Facts, resumed: &Facts) -> Outcome {
        let mut entry = self.despite(entry, id..id + 1);
        // A guard is rechecked with the arguments of an earlier start.
        if self.tree.guard(id).is_none() {
            for (argument, value) in self.tree[id].stores() {
                if let [source] = value.key_uses()[..] {
                    entry.copy(source.key, argument);
                }
            }
        }
        self.visit(id + 1, Ok(entry), resumed)
    }

    pub fn branch(&mut self, id: NodeId, entry: Facts, resumed: &Facts) -> Outcome {
        let children = &self.tree[id].children;
        let test = self.visit(children[0], Ok(entry), resumed);
        let then = self.visit(children[1], test.success, resumed);
        let otherwise = self.visit(children[2], test.failure, resumed);
        let success = self.ledger.join(then.success, otherwise.success);
        Outcome::new(success, self.ledger.join(then.failure, otherwise.failure))
    }

    pub fn when(&mut self, id: NodeId, mut entry: Facts, resumed: &Facts) -> Outcome {
        let tree = self.tree;
        let (
            Operation::When {
                aborts, restart, ..
            },
            &[condition, body],
        ) = (&tree[id].operation, &tree[id].children[..])
        else {
            return self.visit(id + 1, Ok(entry), resumed);
        };
        if aborts.own_branch() {
            entry = self.on_any_tick(id, entry, resumed);
        }
        let mut tested = self.visit(condition, Ok(entry), &Facts::default());
        // An abort comes between the condition and what follows it.
        let aborts_body = aborts.own_branch() && self.may_abort_rust(id);
        if aborts_body {
            tested.failure = tested.failure.map(|_| Facts::default());
        }
        if aborts_body && restart.known() != Some(&false) {
            tested.success = tested.success.map(|_| Facts::default());
        } else if aborts.lower_priority() {
            tested.success = tested.success.map(|facts| self.after_takeover(id, facts));
        }
        let resumed = self.despite(resumed.clone(), id..body);
        let Outcome { success, failure } = self.visit(body, tested.success, &resumed);
        Outcome::new(success, self.ledger.join(tested.failure, failure))
    }

    /// A guard that takes over has a later branch aborted, and the calls that lead to the guard
    /// evaluate their arguments anew, before its body starts.
    fn after_takeover(&self, guard: NodeId, facts: Facts) -> Facts {
        let tree = self.tree;
        let calls = tree.ancestors(guard);
        let calls = calls.take_while(|&above| tree.guard(above).is_some());
        let child = calls.last().unwrap_or(guard);
        match tree[child].parent {
            Some(selector) if !(self.effects.rust).any_in(tree[child].end..tree[selector].end) => {
                self.despite(facts, child..guard)
            }
            _ => Facts::default(),
        }
    }

    pub fn service(&mut self, id: NodeId, entry: Facts, resumed: &Facts) -> Outcome {
        let &[work, body] = &self.tree[id].children[..] else {
            return self.visit(id + 1, Ok(entry), resumed);
        };
        let entry = self.on_any_tick(id, entry, resumed);
        let Outcome { success, failure } = self.visit(work, Ok(entry), &Facts::default());
        let worked = self.ledger.join(success, failure);
        let resumed = self.despite(resumed.clone(), id..body);
        self.visit(body, worked, &resumed)
    }

    pub fn timeout(&mut self, id: NodeId, entry: Facts, resumed: &Facts) -> Outcome {
        let rests = self.rest_count();
        let Outcome { success, failure } = self.visit(id + 1, Ok(entry.clone()), resumed);
        // Like a wait, a timeout is taken to outlast the first tick of a child that rests.
        let expired = match () {
            () if self.rest_count() > rests => Err(None),
            () if self.may_abort_rust(id) => Ok(Facts::default()),
            () => Ok(self.on_any_tick(id, entry, resumed)),
        };
        Outcome::new(success, self.ledger.join(failure, expired))
    }

    /// The answer of a child that took several ticks is given a tick later.
    pub fn uninterruptible(&mut self, id: NodeId, entry: Facts, resumed: &Facts) -> Outcome {
        let Outcome { success, failure } = self.visit(id + 1, Ok(entry), resumed);
        let [success, failure] = [success, failure]
            .map(|moment| moment.map(|facts| self.on_any_tick(id + 1, facts, resumed)));
        Outcome::new(success, failure)
    }

    /// Walks a decorator that may start its child again on the tick after one of its results.
    pub fn again(
        &mut self,
        id: NodeId,
        entry: Facts,
        resumed: &Facts,
        after_success: bool,
    ) -> Outcome {
        let entry = self.on_any_tick(id, entry, resumed);
        let outcome = self.visit(id + 1, Ok(entry), resumed);
        let outcome = outcome.inverted_unless(after_success);
        if let Ok(facts) = &outcome.success {
            self.rest(id, facts);
        }
        outcome.inverted_unless(after_success)
    }

    pub fn parallel(&mut self, id: NodeId, entry: &Facts, resumed: &Facts) -> Outcome {
        let tree = self.tree;
        let (mut tally, first_rest, mut moving) = (Tally::default(), self.rest_count(), None);
        let mut is_decided = false;
        for &child in &tree[id].children {
            let [entry, resumed] =
                [entry, resumed].map(|facts| self.despite(facts.clone(), id..child));
            let before = self.rest_count();
            let start = if is_decided { Err(None) } else { Ok(entry) };
            let outcome = self.visit(child, start, &resumed);
            if let Some(rests @ [_, ..]) = self.rests.as_ref().map(|rests| &rests[before..])
                && outcome.success.is_err()
                && outcome.failure.is_err()
                && rests.iter().all(|rest| is_move(&tree[rest.node]))
            {
                moving = Some(tree.span(child));
            }
            tally.add(outcome);
            // A race ticks no child after one that has finished.
            if matches!(tree[id].operation, Operation::Race)
                && !self.effects.lasting.any_in(tree.span(child))
            {
                is_decided = true;
            }
        }
        let throughout = self.throughout(id, entry.clone(), resumed);
        if let Some(rests) = &mut self.rests {
            // If one child is sure to be moving then so is the whole, wherever the others rest.
            let mut own = rests.split_off(first_rest);
            own.retain(|rest| moving.as_ref().is_none_or(|span| span.contains(&rest.node)));
            for rest in &mut own {
                rest.facts.clone_from(&throughout);
            }
            rests.append(&mut own);
        }
        tally.outcome(&tree[id], throughout)
    }

    /// Walks a node that may start any of its children at any time.
    pub fn in_any_order(&mut self, id: NodeId, entry: Facts, resumed: &Facts) -> Outcome {
        let node = &self.tree[id];
        let throughout = self.throughout(id, entry, resumed);
        let mut tally = Tally::default();
        for &child in &node.children {
            tally.add(self.visit(child, Ok(throughout.clone()), &throughout));
        }
        if node.may_last() {
            self.rest(id, &throughout);
        }
        tally.outcome(node, throughout)
    }

    /// Returns what holds at every moment within a node.
    fn throughout(&mut self, id: NodeId, entry: Facts, resumed: &Facts) -> Facts {
        let entry = self.on_any_tick(id, entry, resumed);
        self.despite(entry, self.tree.span(id))
    }
}

/// Returns whether a selector may recheck a child. Nodes that are not in this tree may be guards.
pub fn has_guards(tree: &Tree, selector: NodeId) -> bool {
    fn may_be_guard(tree: &Tree, id: NodeId) -> bool {
        match tree[id].operation {
            _ if tree[id].is_hole() => true,
            Operation::Subtree { child, .. } | Operation::Local { child, .. } => {
                may_be_guard(tree, child)
            }
            Operation::When { aborts, .. } => aborts.lower_priority(),
            Operation::Compiled { .. } => true,
            _ => false,
        }
    }
    (tree[selector].children.iter()).any(|&child| may_be_guard(tree, child))
}

/// Counts the children that can succeed and that can fail, and keeps a reason why one cannot.
#[derive(Default)]
struct Tally {
    possible: [usize; 2],
    impossible: [Option<Moment>; 2],
}

impl Tally {
    fn add(&mut self, child: Outcome) {
        for (way, moment) in [child.success, child.failure].into_iter().enumerate() {
            match moment {
                Ok(_) => self.possible[way] += 1,
                Err(Some(_)) => self.impossible[way] = Some(moment),
                Err(None) => {}
            }
        }
    }

    fn outcome(mut self, node: &Node, throughout: Facts) -> Outcome {
        let needed = results_needed(node);
        let mut moment = |way: usize, facts| {
            if self.possible[way] >= needed[way] {
                Ok(facts)
            } else {
                self.impossible[way].take().unwrap_or(Err(None))
            }
        };
        Outcome::new(moment(0, throughout.clone()), moment(1, throughout))
    }
}

/// Returns how many children must at least succeed for a node to succeed, and fail for it to fail.
fn results_needed(node: &Node) -> [usize; 2] {
    let all = node.children.len();
    match &node.operation {
        Operation::Parallel { require_all } => match require_all.known() {
            Some(true) => [all, 1],
            Some(false) => [1, all],
            None => [1, 1],
        },
        Operation::Quorum { successes } => (successes.known()).map_or([0, 0], |&wanted| {
            [wanted as usize, all + 1 - wanted as usize]
        }),
        Operation::Race => [1, 1],
        Operation::RandomSequence => [all, 1],
        Operation::RandomSelector | Operation::RoundRobin => [1, all],
        _ if matches!(node.kind.family, Family::Scored(_)) => [1, 0],
        _ => [0, 0],
    }
}
