//! The shortcut for a tick that only counts a `wait` down.
//!
//! Most agents of a crowd are waiting. The shortcut is small enough to be inlined wherever a tree is
//! ticked, and finds all the waits with one test where the dispatch would jump to each one's own.

use std::collections::BTreeMap;

use super::lowering::{Exits, Lowering, Mode};
use crate::model::NodeId;
use crate::plan::flow::Flow;
use crate::plan::shape::Purpose;
use crate::plan::steps::{Step, Term, core, infix, var};

/// The shortcut has at most this many groups of waits, and this many guards before each.
const FEW: usize = 8;

/// The waits that the shortcut serves, by the `when` nodes that a tick would recheck on its way.
type Waits = BTreeMap<Vec<NodeId>, Vec<NodeId>>;

impl Lowering<'_> {
    /// The steps that answer Running if a wait goes on and nothing else can happen. Otherwise they
    /// change nothing.
    pub(super) fn keep_waiting(&self) -> Option<Vec<Step>> {
        if self.mode == Mode::Traced || self.purpose == Purpose::Kind {
            return None;
        }
        let mut waits = Waits::new();
        self.find_waits(0, Vec::new(), &mut waits);
        // The last branches have the lowest priority, so they are where an agent idles.
        let last = waits.iter().skip(waits.len().saturating_sub(FEW));
        let mut steps = Vec::new();
        for (guards, waits) in last {
            let goes_on = core("Wait::goes_on", [var("state"), Term::Dt]);
            let tick = Step::If(goes_on, vec![Step::Jump(Exits::RETURN.running)], Vec::new());
            let groups = self.alike(waits.iter().copied()).into_iter();
            let arms = groups.map(|(pattern, _)| (pattern, vec![tick.clone()]));
            let tick = Step::match_some(Term::lane(0).lent(), arms);
            if guards.is_empty() {
                steps.push(tick);
                continue;
            }
            let places = waits.iter().map(|&id| self.pattern(id, None));
            let is_there = Term::lane(0).is(infix("|", places));
            let changes = guards.iter().filter_map(|&id| self.change_in(id));
            let tests = [is_there].into_iter().chain(changes.map(Term::negated));
            steps.push(Step::If(infix("&&", tests), vec![tick], Vec::new()));
        }
        (!steps.is_empty()).then_some(steps)
    }

    fn find_waits(&self, id: NodeId, mut guards: Vec<NodeId>, waits: &mut Waits) {
        let mut children = &self.tree[id].children[..];
        match self.flow(id) {
            Flow::Wait(..) => return waits.entry(guards).or_default().push(id),
            Flow::When(observer) => {
                if observer.aborts.own_branch() && !self.add_guard(id, &mut guards) {
                    return;
                }
                children = &children[children.len() - 1..];
            }
            Flow::Gate(gate) if gate.on_abort.is_none() => {}
            Flow::InOrder(_)
            | Flow::Turns(_)
            | Flow::Branch
            | Flow::Answers(..)
            | Flow::Again(_)
            | Flow::Call(_)
            | Flow::If(..)
            | Flow::Match(_)
            | Flow::While(_)
            | Flow::ForRange(_)
            | Flow::ForList(_) => {}
            // Any other node has work on every tick, or holds no wait.
            _ => return,
        }
        for &child in children {
            self.find_waits(child, guards.clone(), waits);
            let guard = self.tree.guard(child);
            if let Some(guard) = guard.filter(|_| self.layout[child].is_guarded)
                && !self.add_guard(guard, &mut guards)
            {
                return;
            }
        }
    }

    /// Returns `false` if the shortcut cannot go past this guard.
    fn add_guard(&self, id: NodeId, guards: &mut Vec<NodeId>) -> bool {
        guards.push(id);
        guards.len() <= FEW && self.change_in(id).is_some()
    }

    fn change_in(&self, guard: NodeId) -> Option<Term> {
        let Flow::When(observer) = self.flow(guard) else {
            unreachable!("a guard is a `when`")
        };
        self.has_changed(guard, &observer.condition)
    }
}
