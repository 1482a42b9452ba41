//! Rust's control flow. The cell holds the subject, if a pattern binds any of it, and then a loop's
//! counters.

use super::decorators::ANSWERED;
use super::lowering::{Exits, Lowering, to};
use crate::model::{Control, NodeId};
use crate::plan::steps::{Status, Step, Term, Type, core, var};

const NEXT: &str = "*_goes_on";
const ARM: &str = "arm_*";

impl Lowering<'_> {
    pub(super) fn choose(&mut self, id: NodeId, control: &Control, skipped: Status, exits: Exits) {
        const ELSE: &str = "*_else";
        let holds = self.decide(id, control, Type::Core("bool"), exits);
        self.jump_if(holds.negated(), to(id, ELSE));
        self.child(id, exits);
        self.mark(id, ELSE);
        match self.items(id).get(1) {
            Some(&item) => self.item(item, exits),
            None => self.jump(exits.on(skipped)),
        }
    }

    pub(super) fn arms(&mut self, id: NodeId, control: &Control, exits: Exits) {
        let chosen = self.decide(id, control, Type::Core("u8"), exits);
        let later = self.tree[id].children.iter().enumerate().skip(1);
        let jump = |(index, &child)| (Term::index(index), vec![Step::Jump(to(child, ARM))]);
        // With one arm the match would go, and the game's Rust with it.
        self.bind(var("arm"), chosen);
        self.push(Step::match_some(var("arm"), later.map(jump)));
        for &item in self.items(id) {
            self.mark(self.span(item).start, ARM);
            self.item(item, exits);
        }
    }

    pub(super) fn while_true(&mut self, id: NodeId, control: &Control, exits: Exits) {
        self.entry(id..id + 1, id, NEXT, None);
        let holds = self.decide(id, control, Type::Core("bool"), exits);
        self.jump_if(holds.negated(), exits.success);
        self.run_once(id, exits);
        self.rest_above(id, None, exits);
    }

    /// The cell holds the number of the latest run, and that of the last.
    pub(super) fn for_range(&mut self, id: NodeId, control: &Control, exits: Exits) {
        const BODY: &str = "*_body";
        let (cell, counters) = (Term::Storage(id), || vec![var("number"), var("last")]);
        let bounds = self.evaluate(id, &control.test, Type::Core("Bounds"), exits);
        self.push(Step::LetElse(
            Term::Tuple(counters()).some(),
            bounds,
            exits.success,
        ));
        self.set(cell.clone(), Term::Cell(id, counters()));
        self.jump(to(id, BODY));
        self.entry(id..id + 1, id, NEXT, None);
        let is_there = cell
            .clone()
            .lent()
            .binds(Term::Cell(id, vec![var("number"), Term::Any]));
        self.only_if(is_there, |this| this.run(core("count_on", [var("number")])));
        self.mark(id, BODY);
        self.run_once(id, exits);
        let is_last = cell.matched(
            Term::Cell(id, counters()),
            core("is_last", counters()),
            Term::flag(true),
        );
        self.jump_if(is_last, exits.success);
        self.rest_above(id, None, exits);
    }

    /// The cell holds the item of the latest run, and the index of the next.
    pub(super) fn for_list(&mut self, id: NodeId, control: &Control, exits: Exits) {
        let before = control.subject.iter().map(|_| Term::Any);
        let held = Term::Cell(id, before.chain([var("next")]).collect());
        let next = Term::Storage(id).matched(held, var("next"), Term::index(0));
        self.empty_cell(id);
        self.entry(id..id + 1, id, NEXT, None);
        self.bind(var("index"), next.clone());
        let mut fields = Vec::new();
        if let Some(source) = &control.subject {
            let item = self.evaluate(
                id,
                &source.expression,
                Type::Maybe(source.ty.clone()),
                exits,
            );
            self.push(Step::LetElse(var("subject").some(), item, exits.success));
            fields.push(var("subject"));
        } else {
            self.succeed_if_spent(id, control, exits);
        }
        fields.push(core("u32::saturating_add", [var("index"), Term::index(1)]));
        self.set(Term::Storage(id), Term::Cell(id, fields));
        self.run_once(id, exits);
        self.bind(var("index"), next);
        self.succeed_if_spent(id, control, exits);
        self.rest_above(id, None, exits);
    }

    fn succeed_if_spent(&mut self, id: NodeId, control: &Control, exits: Exits) {
        let has_more = self.evaluate(id, &control.test, Type::Core("bool"), exits);
        self.jump_if(has_more.negated(), exits.success);
    }

    /// Goes on only when the child succeeds.
    fn run_once(&mut self, id: NodeId, exits: Exits) {
        self.child(id, exits.with(Status::Success, to(id, ANSWERED)));
        self.mark(id, ANSWERED);
    }

    /// The head's verdict, for the next step, with its subject stored.
    fn decide(&mut self, id: NodeId, control: &Control, verdict: Type, exits: Exits) -> Term {
        let Some(source) = &control.subject else {
            return self.evaluate(id, &control.test, verdict, exits);
        };
        let subject = self.evaluate(id, &source.expression, Type::Rust(source.ty.clone()), exits);
        self.bind(var("subject"), subject);
        let verdict = self.evaluate(id, &control.test, verdict, exits);
        self.bind(var("verdict"), verdict);
        self.set(Term::Storage(id), Term::Cell(id, vec![var("subject")]));
        var("verdict")
    }
}
