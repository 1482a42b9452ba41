//! The flows with one child, but for `when`.

use super::lowering::{ABORT, CHILD, CHILD_ENDS, Exits, Lowering, RUNS_ON, first_charge, to};
use crate::model::{Constructor, Convertible, Evaluated, Expression, NodeId, Source};
use crate::plan::flow::{Again, Built, Gate, Periodic};
use crate::plan::operands::{setting, verbatim};
use crate::plan::steps::{Place, Status, Step, Term, Type, Usage, core, var};

pub(super) const ANSWERED: &str = "*_child_answered";

impl Lowering<'_> {
    pub(super) fn again(&mut self, id: NodeId, again: &Again, exits: Exits) {
        self.entry(id..id + 1, id, CHILD, None);
        let of_child = exits.with(again.counted.inverted(), exits.on(again.otherwise));
        self.child(id, of_child.with(again.counted, to(id, ANSWERED)));
        self.mark(id, ANSWERED);
        if let Some(is_last) = &again.is_last {
            self.jump_if(is_last.clone(), exits.on(again.counted));
        }
        self.rest_above(id, None, exits);
    }

    pub(super) fn gate(&mut self, id: NodeId, gate: &Gate<'_>, exits: Exits) {
        const CLOSES: [&str; 2] = ["*_passes_success", "*_passes_failure"];
        self.only_if(gate.is_closed.clone(), |this| {
            if let Some(succeeds) = &gate.succeeds {
                this.jump_if(succeeds.clone(), exits.success);
            }
            this.jump(exits.failure);
        });
        self.steps.extend(gate.on_start.clone().map(Step::Do));
        match gate.on_abort {
            Some(_) => self.race(id, exits.back_to(id, CLOSES)),
            None => self.child(id, exits.back_to(id, CLOSES)),
        }
        self.endings(id, CLOSES, exits, |this, status| {
            let told = &gate.on_result[usize::from(status == Status::Failure)];
            this.steps.extend(told.clone().map(Step::Do));
        });
    }

    pub(super) fn limit(&mut self, id: NodeId, is_over: &Term, exits: Exits) {
        let charge = Term::Variable("charge", Some(id));
        self.variable(charge.clone(), Term::Dt);
        self.set(charge, first_charge());
        self.resume_here(id);
        self.only_if(is_over.clone(), |this| {
            this.abort_if_among(this.beneath(id), id);
            this.jump(exits.failure);
        });
        self.resuming(|this| this.child(id, exits));
    }

    pub(super) fn periodic(&mut self, id: NodeId, periodic: &Periodic, exits: Exits) {
        self.resume_here(id);
        self.only_if(periodic.is_due.clone(), |this| {
            let work = periodic
                .work
                .clone()
                .unwrap_or_else(|| this.evaluate_branch(id));
            this.bind(Term::Any, work);
            this.run(periodic.rest.clone());
        });
        self.resuming(|this| this.body(id, exits));
    }

    /// The call of a local subtree, which fails if a `?` in one of its arguments does.
    pub(super) fn local(&mut self, id: NodeId, arguments: &[Evaluated], exits: Exits) {
        let mut stored = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            let variable = Term::Variable("argument", Some(index));
            self.push(Step::Declare(variable.clone()));
            let evaluate = |this: &mut Self, rust| {
                let value = this.evaluate(id, rust, Type::Rust(argument.ty.clone()), exits);
                this.set(variable.clone(), value);
            };
            let origin = match &argument.source {
                Source::Rust(rust) => {
                    evaluate(self, rust);
                    rust.origin
                }
                Source::Default(rust) => {
                    let given = setting("given", argument.parameter).binds(var("given").some());
                    let take = Step::Set(variable.clone(), var("given"));
                    let otherwise = self.apart(|this| evaluate(this, rust));
                    self.push(Step::If(given, vec![take], otherwise));
                    rust.origin
                }
                Source::Converted(conversion, given) => {
                    let (terms, value) = (self.terms(id), var("value"));
                    let convert = |this: &mut Self, value| {
                        let converted = core("convert", [value, verbatim(conversion)]);
                        this.push(Step::LetElse(var("given").some(), converted, exits.failure));
                        this.set(variable.clone(), var("given"));
                    };
                    match given {
                        Convertible::Literal(literal) => {
                            convert(self, terms.literal_value(literal));
                        }
                        Convertible::Key(used) => convert(self, terms.value_of(*used)),
                        Convertible::Setting(default) => {
                            let given = setting("given_value", argument.parameter);
                            let take = self.apart(|this| convert(this, value.clone()));
                            let otherwise = self.apart(|this| match default {
                                Some(rust) => evaluate(this, rust),
                                None => this.jump(exits.failure),
                            });
                            self.push(Step::If(given.binds(value.some()), take, otherwise));
                        }
                    }
                    self.tree[id].origin
                }
                Source::Key(used) => {
                    self.set(variable.clone(), self.terms(id).read_key(*used));
                    used.origin
                }
            };
            let blame = self.terms(id).at(origin);
            stored.push(core("argument", [variable]).blamed(blame));
        }
        if !stored.is_empty() {
            self.set(Term::Storage(id), Term::Cell(id, stored));
        }
        self.child(id, exits);
    }

    /// Sets a variable to a value of the game's, or fails if a `?` in it does.
    pub(super) fn construct(
        &mut self,
        id: NodeId,
        constructor: &Constructor,
        into: &Term,
        exits: Exits,
    ) {
        let value = self.evaluate(
            id,
            &constructor.expression,
            Type::Rust(constructor.ty.clone()),
            exits,
        );
        self.set(into.clone(), value);
        self.steps.extend(self.seed(id, into.clone()));
    }

    /// The value of the game's Rust, for the next step. The node fails if a `?` in it does.
    pub(super) fn evaluate(
        &mut self,
        id: NodeId,
        expression: &Expression,
        ty: Type,
        exits: Exits,
    ) -> Term {
        if !expression.rust.escapes {
            return self.terms(id).rust(expression, Usage::Typed(ty));
        }
        let option = self.terms(id).rust(expression, Usage::Fallible(ty));
        self.push(Step::LetElse(var("built").some(), option, exits.failure));
        var("built")
    }

    pub(super) fn decorate(&mut self, id: NodeId, decorator: &Built<'_>, exits: Exits) {
        const ANSWERS: [(&str, Status); 3] = [
            (CHILD_ENDS[0], Status::Success),
            (CHILD_ENDS[1], Status::Failure),
            ("*_child_running", Status::Running),
        ];
        let own = Term::Variable("decorator", Some(id));
        let answer = Term::Variable("answer", Some(id));
        let terms = self.terms(id);
        let hook = |method, last| decorator.hooks.call(terms, method, own.clone(), last);
        let runs_on = answer.clone().is(Term::Status(Status::Running));
        self.variables
            .extend([own.clone(), answer.clone()].map(Step::Declare));

        self.resume_here(id);
        self.acquire(id, decorator, &own, "Decorator::start", exits);
        let overrules = hook("Decorator::before", Some(Term::Dt));
        self.bind(var("before"), overrules);
        let is_overruled = var("before").binds(var("status").some());
        self.only_if(is_overruled, |this| {
            this.set(answer.clone(), var("status"));
            this.jump(to(id, ABORT));
        });
        let answers = ANSWERS.iter();
        let of_child = answers.fold(exits, |exits, &(landing, status)| {
            exits.with(status, to(id, landing))
        });
        self.region(self.items(id)[0], of_child, [Place::Idle; 2]);
        for (landing, status) in ANSWERS {
            self.mark(id, landing);
            self.set(answer.clone(), Term::Status(status));
            self.jump(to(id, ANSWERED));
        }
        self.mark(id, ANSWERED);
        self.set(
            answer.clone(),
            hook("Decorator::after", Some(answer.clone())),
        );
        self.jump_if(runs_on.clone(), to(id, RUNS_ON));

        self.mark(id, ABORT);
        self.abort_children(id);
        self.jump_if(runs_on, to(id, RUNS_ON));
        self.run(hook("Decorator::end", Some(Term::flag(false))));
        self.run(core("discard", [own.clone()]));
        self.finish(answer, exits);
        self.mark(id, RUNS_ON);
        self.rest_above(id, Some(own), exits);
    }
}
