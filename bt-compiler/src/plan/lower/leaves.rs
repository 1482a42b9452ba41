//! The leaves that can run on. Each tells a start from a resume by its lane.

use super::lowering::{Exits, Lowering, RESUME, first_charge};
use crate::model::{Expression, NodeId};
use crate::plan::flow::{Built, Hooks, Move};
use crate::plan::operands::{host, verbatim};
use crate::plan::shape::Purpose;
use crate::plan::steps::{Member, Place, Status, Step, Term, Type, Usage, core, infix, var};
use crate::syntax::Literal;
use crate::syntax::mentions;

impl Lowering<'_> {
    /// A leaf without state.
    pub(super) fn answer(&mut self, id: NodeId, status: Term, exits: Exits) {
        self.entry(id..id + 1, id, RESUME, None);
        self.switch(status, exits, |this| this.rest(id, None, exits));
    }

    /// Most leaves are conditions and actions that never answer Running, but only rustc knows which.
    /// Jumps to them would crowd the dispatch and keep the optimizer from merging the leaves around
    /// them, so each jump asks the leaf's type, which folds to a constant.
    pub(super) fn expression(&mut self, id: NodeId, leaf: &Expression, exits: Exits) {
        let may_run = (self.purpose == Purpose::Tree).then(|| Term::MayRun(id, leaf.rust.clone()));
        self.entry(id..id + 1, id, RESUME, may_run);
        let patterns = [
            Term::Core("Answer::SUCCESS"),
            Term::Core("Answer::FAILURE"),
            Term::Any,
        ];
        let answer = self.terms(id).rust(leaf, Usage::Answer(id));
        self.switch_by(patterns, answer, exits, |this| this.rest(id, None, exits));
    }

    pub(super) fn wait(&mut self, id: NodeId, seconds: &Term, exits: Exits) {
        let wait = || var("wait");
        self.resume_here(id);
        let is_over = core("Wait::is_over", [wait(), Term::Dt]);
        let resume = self.apart(|this| this.jump_if(is_over.negated(), exits.running));
        let begins = core("wait", [seconds.clone(), first_charge()]).binds(wait().some());
        let begin =
            self.apart(|this| this.only_if(begins, |this| this.rest(id, Some(wait()), exits)));
        let is_there = self
            .lane_of(id)
            .lent()
            .binds(self.pattern(id, Some(wait())));
        self.push(Step::If(is_there, resume, begin));
        self.jump(exits.success);
    }

    pub(super) fn task(&mut self, id: NodeId, Built { value, hooks }: &Built<'_>, exits: Exits) {
        let (terms, ty, task) = (self.terms(id), Type::Rust(value.ty.clone()), || var("t"));
        let tick = |function, task| {
            let arguments = [task, terms.context(None), Term::Dt, frame()];
            core(function, arguments).blamed(terms.at(hooks.origin))
        };
        let begin_seeded = || {
            let seeded = [Step::Let(task().prefixed("mut"), task())].into_iter();
            Term::After(
                seeded.chain(self.seed(id, task())).collect(),
                tick("begin", task()).into(),
            )
        };
        let begin = if value.expression.rust.escapes {
            let option = terms.rust(&value.expression, Usage::Fallible(ty.clone()));
            let failed = Term::Core("Outcome::Failure");
            let begin = if self.layout.has_tickets {
                begin_seeded()
            } else {
                tick("begin", task())
            };
            option.matched(task().some(), begin, failed)
        } else if self.layout.has_tickets {
            let built = terms.rust(&value.expression, Usage::Typed(ty.clone()));
            Term::After(vec![Step::Let(task(), built)], begin_seeded().into())
        } else {
            tick("begin", terms.rust(&value.expression, Usage::Value))
        };
        let is_there = (self.lane_of(id).lent()).binds(self.pattern(id, Some(task())));
        self.resume_here(id);
        self.only_if(is_there, |this| {
            this.bind(var("status"), tick("Task::__again", task()));
            this.leave_unless_running(id, None, exits);
        });
        self.bind(Term::Typed(task().into(), "Outcome", ty), begin);
        let patterns = [
            Term::Core("Outcome::Success"),
            Term::Core("Outcome::Failure"),
            core("Outcome::Started", [task()]),
        ];
        self.switch_by(patterns, task(), exits, |this| {
            this.rest(id, Some(task()), exits);
        });
    }

    /// Goes by the `status` of a task that was ticked in its lane. One that has finished is dropped
    /// after its `end`, so that no abort ends it again.
    fn leave_unless_running(&mut self, id: NodeId, end: Option<Term>, exits: Exits) {
        let runs_on = var("status").is(Term::Status(Status::Running));
        self.jump_if(runs_on, exits.running);
        self.steps.extend(end.map(Step::Do));
        self.move_lane(self.layout[id].lane, Place::Idle);
        self.finish(var("status"), exits);
    }

    /// A task with a `with`. A traced one goes this way too, since it takes the listener.
    pub(super) fn lent_task(&mut self, id: NodeId, built: &Built<'_>, exits: Exits) {
        let (task, terms) = (|| var("task"), self.terms(id));
        let arguments = [Term::Dt, var("nesting"), self.nested_listener(id)];
        let tick = |own| {
            built
                .hooks
                .call(terms, "Task::__tick_nested", own, arguments.clone())
        };
        let end = |own| {
            built
                .hooks
                .call(terms, "Task::end", own, [Term::flag(false)])
        };
        self.resume_here(id);
        self.push(Step::Declare(task()));
        self.bind_nesting(id, &built.hooks);
        // If `with` may borrow all of `self`, the task must leave its lane while it is ticked.
        let spares_self =
            |with: &Expression| !with.rust.has_macro && !mentions(&with.rust.text, "self");
        if built.hooks.with.is_some_and(spares_self) && self.layout[id].captured.is_empty() {
            let held = || var("held").prefixed("*");
            let is_there = self
                .lane_of(id)
                .lent()
                .binds(self.pattern(id, Some(var("held"))));
            self.only_if(is_there, |this| {
                this.bind(var("status"), tick(held()));
                this.leave_unless_running(id, Some(end(held())), exits);
            });
            self.construct(id, built.value, &task(), exits);
            self.run(built.hooks.call(terms, "Task::start", task(), None));
        } else {
            self.acquire(id, built, &task(), "Task::start", exits);
        }
        self.rest_if_running(id, tick(task()), Some(task()), exits);
        self.run(end(task()));
        self.run(core("discard", [task()]));
        self.finish(var("status"), exits);
    }

    pub(super) fn slot(&mut self, id: NodeId, hooks: &Hooks<'_>, exits: Exits) {
        let (resumed, terms, lane) = (|| var("resumed"), self.terms(id), self.layout[id].lane);
        let hook = |method, last| hooks.call(terms, method, Term::Any, last);
        self.resume_here(id);
        self.bind(resumed(), self.rests_at(id));
        let start = hook("Task::start", Vec::new());
        let place = hooks.field.filter(|place| place.is_readable_field());
        self.only_if(resumed().negated(), |this| {
            this.steps
                .extend(place.and_then(|place| this.seed(id, verbatim(&place.rust))));
            this.run(start);
        });
        self.bind_nesting(id, hooks);
        self.rest_if_running(
            id,
            hook(
                "Task::__tick_nested",
                vec![Term::Dt, var("nesting"), self.nested_listener(id)],
            ),
            None,
            exits,
        );
        self.only_if(resumed(), |this| this.move_lane(lane, Place::Idle));
        self.run(hook("Task::end", vec![Term::flag(false)]));
        self.finish(var("status"), exits);
    }

    /// Binds `nesting` in a step of its own, since the call that takes it may borrow all of `self`.
    fn bind_nesting(&mut self, id: NodeId, hooks: &Hooks<'_>) {
        let is_clock_moved = (hooks.field).map_or(Term::flag(false), |place| {
            self.terms(id).keeps_the_clock(place)
        });
        self.bind(
            var("nesting"),
            core("Nesting::new", [frame(), is_clock_moved]),
        );
    }

    pub(super) fn walk(&mut self, id: NodeId, movement: &Move, exits: Exits) {
        let (asked, latest, blame) = (|| var("asked"), || var("move"), self.terms(id).blame());
        self.resume_here(id);
        self.bind(asked(), self.take(id));
        let standing = core("Move::standing", [host(), asked()]).blamed(blame);
        let stands = core("Ok", [asked().prefixed("mut")]);
        self.push(Step::LetElse(stands, standing, exits.failure));
        let ask = |this: &mut Self| {
            this.bind(var("destination"), movement.destination.clone());
            let ask = core("Move::ask", [host(), asked(), var("destination")]);
            this.set(asked(), ask.blamed(blame));
        };
        let starts = asked().is(Term::Core("None"));
        match &movement.follows {
            Term::Literal(Literal::Flag(true)) => ask(self),
            Term::Literal(_) => self.only_if(starts, ask),
            follows => self.only_if(infix("||", [starts, follows.clone()]), ask),
        }
        self.push(Step::LetElse(latest().some(), asked(), exits.failure));
        let status = core("Move::status", [host()]).blamed(blame);
        let Some(on_finish) = &movement.on_finish else {
            return self.switch(status, exits, |this| this.rest(id, Some(latest()), exits));
        };
        self.rest_if_running(id, status, Some(latest()), exits);
        self.run(on_finish.clone());
        self.finish(var("status"), exits);
    }

    pub(super) fn latent(&mut self, id: NodeId, begin: &Expression, exits: Exits) {
        let latent = || var("latent");
        self.resume_here(id);
        let is_there = self.lane_of(id).binds(self.pattern(id, Some(latent())));
        self.only_if(is_there, |this| {
            let status = core("Latent::status", [latent()]);
            this.switch(status, exits, |this| this.jump(exits.running));
        });
        let fresh = if self.layout.has_tickets {
            let context = Term::Context.prefixed("*").prefixed("&");
            let agent = self.terms(id).probe(context, "agent_id", Vec::new());
            core(
                "Latent::begin_counted",
                [Term::Member(Member::Tickets).lent(), agent],
            )
        } else {
            core("Latent::begin", [])
        };
        self.bind(latent(), fresh);
        self.bind(var("ticket"), core("Latent::ticket", [latent()]));
        let has_begun = self.terms(id).rust(begin, Usage::Effect);
        self.jump_if(has_begun.negated(), exits.failure);
        self.rest(id, Some(latent()), exits);
    }

    /// Keeps the tickets of a task that is a tree apart from those of its earlier runs.
    pub(super) fn seed(&self, id: NodeId, task: Term) -> Option<Step> {
        let tickets = vec![Term::Member(Member::Tickets).lent()];
        let seed = self.terms(id).probe(task.lent(), "seed_tickets", tickets);
        self.layout.has_tickets.then_some(Step::Do(seed))
    }

    /// Sets a variable to a task or a decorator: taken from its lane, or built and started.
    pub(super) fn acquire(
        &mut self,
        id: NodeId,
        built: &Built<'_>,
        own: &Term,
        start: &'static str,
        exits: Exits,
    ) {
        let begin = self.apart(|this| {
            this.construct(id, built.value, own, exits);
            this.run(built.hooks.call(this.terms(id), start, own.clone(), None));
        });
        let was_there = self.taken(id).binds(self.pattern(id, Some(var("held"))));
        let resume = Step::Set(own.clone(), var("held"));
        self.push(Step::If(was_there, vec![resume], begin));
    }

    /// What a node's lane held if that is the node, which then leaves it.
    fn taken(&self, id: NodeId) -> Term {
        core("take_if", [self.rests_at(id), self.lane_of(id).lent()])
    }

    /// Takes the node's state out of its lane, as an `Option`.
    pub(super) fn take(&self, id: NodeId) -> Term {
        let (held, none) = (self.pattern(id, Some(var("held"))), Term::Core("None"));
        self.taken(id).matched(held, var("held").some(), none)
    }

    /// Goes on only if the answer is not Running, and leaves it in `status`.
    fn rest_if_running(&mut self, id: NodeId, answer: Term, state: Option<Term>, exits: Exits) {
        self.bind(var("status"), answer);
        let runs_on = var("status").is(Term::Status(Status::Running));
        self.only_if(runs_on, |this| this.rest(id, state, exits));
    }

    /// Goes by a status that is not Running.
    pub(super) fn finish(&mut self, status: Term, exits: Exits) {
        self.jump_if(status.is(Term::Status(Status::Failure)), exits.failure);
        self.jump(exits.success);
    }
}

fn frame() -> Term {
    core(
        "Pacing::frame",
        [Term::Member(Member::Pacing).prefixed("&")],
    )
}
