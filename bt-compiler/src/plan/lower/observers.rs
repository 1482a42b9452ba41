//! `when`, and the selector that rechecks it.

use super::lowering::{CHILD, Exits, Lowering, to};
use crate::model::NodeId;
use crate::plan::flow::{Condition, Flow, Observer};
use crate::plan::layout::Storage;
use crate::plan::shape::Purpose;
use crate::plan::steps::{Place, Status, Step, Target, Term, Type, Usage, core, infix, var};

impl Lowering<'_> {
    /// Lowers a node's children, after the rechecks of those that are guarded.
    pub(super) fn guarded(&mut self, id: NodeId, children: impl FnOnce(&mut Self)) {
        let all = self.tree[id].children.iter().copied();
        let guarded: Vec<_> = all.filter(|&child| self.layout[child].is_guarded).collect();
        if guarded.is_empty() {
            return children(self);
        }
        for &child in &guarded {
            self.forget_guard(child);
        }
        self.resume_here(id);
        self.skip_if_shielded(id);
        for &child in &guarded {
            self.recheck(id, child);
        }
        self.mark(id, CHILD);
        self.resuming(children);
    }

    fn skip_if_shielded(&mut self, id: NodeId) {
        if let Some(is_shielded) = self.is_shielded(id) {
            self.jump_if(is_shielded, to(id, CHILD));
        }
    }

    /// A `?` in an argument can fail a child before its guard is evaluated.
    pub(super) fn forget_guard(&mut self, child: NodeId) {
        let chain = child..=self.tree.guard(child).unwrap_or(child);
        let in_cells = chain.filter(|&id| !self.layout.cell_types(id).is_empty());
        if let in_cells @ [_, _, ..] = &in_cells.collect::<Vec<_>>()[..] {
            for &id in in_cells {
                self.empty_cell(id);
            }
        }
    }

    /// Moves the lane to a guarded child if its condition has turned true while a later one runs.
    fn recheck(&mut self, selector: NodeId, child: NodeId) {
        const RECHECKED: &str = "*_rechecked";
        let later = self.tree[child].end..self.tree[selector].end;
        let (Some(places), Some(guard)) = (self.places(later.clone()), self.tree.guard(child))
        else {
            return;
        };
        let lane = self.layout[child].lane;
        self.jump_if(places.test().negated(), to(child, RECHECKED));
        self.skip_unless_turned(guard, to(child, RECHECKED));
        if self.abortable(later).is_some() {
            self.abort_lane(lane, selector);
        }
        self.move_lane(lane, Place::Node(child));
        self.mark(child, RECHECKED);
    }

    pub(super) fn skip_unless_turned(&mut self, id: NodeId, skip: Target) {
        let Flow::When(observer) = self.flow(id) else {
            unreachable!("a guard is a `when`")
        };
        self.skip_unless_changed(id, observer, skip);
        let restarts = self.terms(id).flag(observer.restart);
        let is_new = infix("||", [var("held").negated(), restarts]);
        let turned = infix("&&", [self.holds(id, &observer.condition), is_new]);
        let seen = Term::Cell(id, vec![var("held"), Term::Etc]);
        let turned = if self.may_be_new(id) {
            let held = Term::Storage(id).matched(seen, var("held"), Term::flag(false));
            Term::After(vec![Step::Let(var("held"), held)], turned.into())
        } else {
            Term::Storage(id).matched(seen, turned, Term::flag(false))
        };
        self.jump_if(turned.negated(), skip);
    }

    /// Whether a guard that has yet to be evaluated may have come with a patch, and can look by
    /// itself. Otherwise a `?` in an argument has failed it, and it stays out.
    fn may_be_new(&self, id: NodeId) -> bool {
        let mut calls =
            (self.tree.ancestors(id)).take_while(|&call| self.tree.guard(call) == Some(id));
        let stores_nothing = |call| {
            self.layout.cell_types(call).is_empty() && self.tree[call].stores().next().is_none()
        };
        self.purpose != Purpose::Tree && calls.all(stores_nothing)
    }

    pub(super) fn when(&mut self, id: NodeId, observer: &Observer<'_>, exits: Exits) {
        // A selector that has just let this guard in has evaluated it already.
        let above = std::iter::once(id).chain(self.tree.ancestors(id));
        let mut calls = above.take_while(|&call| self.tree.guard(call) == Some(id));
        if let Some(child) = calls.find(|&call| self.layout[call].is_guarded) {
            self.jump_if(self.rests_at(child), to(id, CHILD));
        }
        self.jump_if(self.holds(id, &observer.condition).negated(), exits.failure);
        if !observer.aborts.own_branch() {
            self.mark(id, CHILD);
            return self.body(id, exits);
        }
        self.jump(to(id, CHILD));

        self.resume_here(id);
        self.skip_if_shielded(id);
        self.skip_unless_changed(id, observer, to(id, CHILD));
        self.only_if(self.holds(id, &observer.condition).negated(), |this| {
            this.abort(this.beneath(id), id);
            this.jump(exits.failure);
        });
        if observer.restart.known() != Some(&false) {
            self.only_if(self.terms(id).flag(observer.restart), |this| {
                this.abort(this.beneath(id), id);
            });
        }
        self.mark(id, CHILD);
        self.resuming(|this| this.body(id, exits));
    }

    /// Evaluates the condition, and remembers it and the watched fields if it will recheck them.
    pub(super) fn holds(&self, id: NodeId, condition: &Condition<'_>) -> Term {
        let (terms, ty) = (self.terms(id), Type::Core("bool"));
        let holds = match condition.rust {
            None => self.evaluate_branch(id).is(Term::Status(Status::Success)),
            Some(expression) if expression.rust.escapes => {
                let option = terms.rust(expression, Usage::Fallible(ty));
                core("Option::unwrap_or", [option, Term::flag(false)])
            }
            Some(expression) => terms.rust(expression, Usage::Typed(ty)),
        };
        if self.layout[id].storage == Storage::None {
            return holds;
        }
        let copies = condition.watch.iter().map(|watched| {
            let field = terms.watched(watched).prefixed("&");
            core("Clone::clone", [field]).blamed(terms.at(watched.origin))
        });
        let seen = Term::Cell(id, [var("holds")].into_iter().chain(copies).collect());
        let steps = vec![
            Step::Let(var("holds"), holds),
            Step::Set(Term::Storage(id), seen),
        ];
        Term::After(steps, var("holds").into())
    }

    fn skip_unless_changed(&mut self, id: NodeId, observer: &Observer<'_>, skip: Target) {
        if let Some(has_changed) = self.has_changed(id, &observer.condition) {
            self.jump_if(has_changed.negated(), skip);
        }
    }

    /// Whether a watched field differs from what it last saw, if it watches any.
    pub(super) fn has_changed(&self, id: NodeId, condition: &Condition<'_>) -> Option<Term> {
        condition.watch.first()?;
        let seen = (0..condition.watch.len()).map(|index| Term::Variable("seen", Some(index)));
        let differences = condition
            .watch
            .iter()
            .zip(seen.clone())
            .map(|(watched, seen)| {
                let (old, new) = (seen.prefixed("*"), self.terms(id).watched(watched));
                Term::Differs(old.into(), new.into()).blamed(self.terms(id).at(watched.origin))
            });
        let pattern = Term::Cell(id, [Term::Any].into_iter().chain(seen).collect());
        let cell = Term::Storage(id).prefixed("&");
        Some(cell.matched(
            pattern,
            infix("||", differences),
            Term::flag(self.may_be_new(id)),
        ))
    }
}
