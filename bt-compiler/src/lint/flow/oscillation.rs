//! Finds two branches of a selector that take turns on every tick, though the game changes nothing.

use super::branches::has_guards;
use super::facts::{Blame, Facts, Subject};
use super::walk::{Rest, Walk};
use super::{spell, warning_about_two};
use crate::catalog::Family;
use crate::diagnostic::{Diagnostic, Lint};
use crate::lint::key_name;
use crate::model::{Aborts, NodeId, Operation};

pub fn check(walk: &mut Walk<'_>, selector: NodeId) -> Option<Diagnostic> {
    let tree = walk.tree;
    let is_reactive = match tree[selector].operation {
        Operation::ReactiveSelector => true,
        Operation::Selector => false,
        _ => return None,
    };
    let children = &tree[selector].children;
    (0..children.len() - 1).find_map(|index| {
        let guard = tree.guard(children[index]).filter(|&guard| {
            matches!(tree[guard].operation, Operation::When { aborts, .. } if aborts == Aborts::Both)
        });
        let may_undo_itself = (is_reactive || guard.is_some())
            && walk.effects.overwrites_what_it_reads(children[index]);
        let mut search = Search {
            walk,
            selector,
            urgent: index,
            guard,
        };
        may_undo_itself.then(|| search.run())?
    })
}

/// The search for a later branch that takes turns with a more urgent one.
struct Search<'w, 'a> {
    walk: &'w mut Walk<'a>,
    selector: NodeId,
    /// This is the urgent branch's place among the children.
    urgent: usize,
    /// In a selector that is not reactive, only this guard can bring the urgent branch back.
    guard: Option<NodeId>,
}

impl Search<'_, '_> {
    fn run(&mut self) -> Option<Diagnostic> {
        let tree = self.walk.tree;
        let children = &tree[self.selector].children;
        let rests = (self.walk)
            .first_tick(children[self.urgent], Facts::default())?
            .rests;
        let running = self.walk.at_all(&rests)?;
        let (mut facts, Blame { key, .. }) = self.gives_way(&rests, running)?;
        for (later, &child) in children.iter().enumerate().skip(self.urgent + 1) {
            let first = self.walk.first_tick(child, facts)?;
            if self.walk.effects.writers[key].any_in(tree.span(child))
                && let Some(running) = self.walk.at_all(&first.rests)
                && let Some(warning) = self.comes_round(later, &running)
            {
                return Some(warning);
            }
            facts = first.outcome.failure.ok()?;
        }
        None
    }

    /// Follows two ticks from a moment at which a later branch is running, and warns if they must
    /// lead back to such a moment. The other branches are taken to fail, if they can.
    fn comes_round(&mut self, later: usize, start: &Facts) -> Option<Diagnostic> {
        let tree = self.walk.tree;
        let children = &tree[self.selector].children;
        let facts = self.up_to_urgent(start.clone())?;
        let (rests, running) = self.must_run(children[self.urgent], facts)?;
        let facts = self.up_to_urgent(running)?;
        let (facts, blame) = self.gives_way(&rests, facts)?;
        let facts = self.all_fail(&children[self.urgent + 1..later], facts)?;
        let (_, end) = self.must_run(children[later], facts)?;
        let restores = self.walk.ledger.cause(&end, Subject::value(blame.key))?;
        let undoes = blame.cause;
        let is_cycle = self.walk.ledger.implies(&end, start)
            && tree.span(children[self.urgent]).contains(&undoes.node)
            && tree.span(children[later]).contains(&restores.node)
            && self.is_left_alone(blame.key);
        is_cycle.then(|| {
            let message = format!(
                "this {} and {} undo each other, so their branches abort each other on every tick",
                spell(tree, restores.node),
                spell(tree, undoes.node),
            );
            let help = format!(
                "{} is rechecked on every tick; change `{}` at the end of each branch, not at its start",
                spell(tree, blame.test),
                key_name(tree, blame.key),
            );
            warning_about_two(tree, [restores.node, undoes.node], Lint::Oscillation, message)
                .help(help)
        })
    }

    fn must_run(&mut self, branch: NodeId, facts: Facts) -> Option<(Vec<Rest>, Facts)> {
        // A branch that shields itself or leaves its state is not there to be aborted.
        let (effects, span) = (self.walk.effects, self.walk.tree.span(branch));
        if effects.shields.any_in(span.clone()) || effects.gotos.any_in(span) {
            return None;
        }
        let first = self.walk.first_tick(branch, facts)?;
        let running = self.walk.at_all(&first.rests)?;
        first.must_rest().then_some((first.rests, running))
    }

    fn up_to_urgent(&mut self, facts: Facts) -> Option<Facts> {
        let children = &self.walk.tree[self.selector].children;
        if self.guard.is_some() {
            return Some((self.walk).despite(facts, self.selector..children[self.urgent]));
        }
        self.all_fail(&children[..self.urgent], facts)
    }

    fn all_fail(&mut self, branches: &[NodeId], facts: Facts) -> Option<Facts> {
        branches.iter().try_fold(facts, |facts, &branch| {
            self.walk.first_tick(branch, facts)?.outcome.failure.ok()
        })
    }

    /// Follows the tick that comes back to the urgent branch. If a recheck must fail that branch,
    /// this returns the facts afterward and the reason.
    fn gives_way(&mut self, rests: &[Rest], mut facts: Facts) -> Option<(Facts, Blame)> {
        let tree = self.walk.tree;
        let (mut id, mut failed) = (tree[self.selector].children[self.urgent], Err(None));
        while !self.walk.effects.is_rust(id) {
            let children = &tree[id].children;
            let running = children.iter().position(|&child| {
                (rests.iter()).all(|rest| tree.span(child).contains(&rest.node))
            })?;
            let rechecked = match tree[id].operation {
                Operation::ReactiveSequence => &children[..running],
                Operation::When { aborts, .. } if aborts.own_branch() => &children[..running],
                Operation::Sequence
                | Operation::When { .. }
                | Operation::Subtree { .. }
                | Operation::Local { .. }
                | Operation::Child
                | Operation::Timeout { .. }
                | Operation::Repeat { .. } => &[],
                _ => return None,
            };
            for &condition in rechecked {
                let first = self.walk.first_tick(condition, facts)?;
                if !first.rests.is_empty() {
                    return None;
                }
                failed = self.walk.ledger.join(failed, first.outcome.failure);
                match first.outcome.success {
                    Ok(passed) => facts = passed,
                    Err(blame) => return failed.ok().zip(blame),
                }
            }
            if self.guard == Some(id) {
                break;
            }
            id = children[running];
        }
        None
    }

    /// Returns whether nothing outside the selector writes or tests the key while that runs.
    fn is_left_alone(&self, key: usize) -> bool {
        let Walk { tree, effects, .. } = *self.walk;
        let path = std::iter::once(self.selector).chain(tree.ancestors(self.selector));
        path.zip(tree.ancestors(self.selector)).all(|(below, id)| {
            let end = match tree[id].operation {
                Operation::Sequence | Operation::States => return true,
                Operation::Selector if !has_guards(tree, id) => return true,
                Operation::ReactiveUtility { .. } => return false,
                _ if tree[id].kind.family == Family::Parallel => tree[id].end,
                _ => tree[below].end,
            };
            [id..below, tree[below].end..end].into_iter().all(|span| {
                !effects.rust.any_in(span.clone())
                    && !effects.writers[key].any_in(span.clone())
                    && !effects.readers[key].any_in(span)
            })
        })
    }
}
