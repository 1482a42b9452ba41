//! What a node needs of the tree's state, and the terms that declare it.

use super::flow::{Again, Flow, Gate, Keeps, Turns};
use super::operands::Operands;
use super::steps::Status::Failure;
use super::steps::{Member, Status, Step, Term, Type, core, var};
use crate::model::{Control, Count, Number, Trigger, Watched};

/// What a node needs of the tree's state.
#[derive(Default)]
pub(super) struct Needs {
    pub keeps: Keeps,
    pub clock: bool,
    pub pacing: bool,
    pub home: bool,
    /// What lets a tree sleep although each tick reaches this node. For a test or a gate it is a
    /// `Forecast`, and for a timer the seconds until it is due.
    pub foresight: Option<Term>,
    /// The function that moves its timer on.
    pub sleep: &'static str,
}

/// Notes what a node needs of the tree's state, as its terms come to name that.
pub(super) struct Declarer<'a> {
    pub terms: Operands<'a>,
    pub needs: &'a mut Needs,
}

/// Whether a setting runs the game's code.
pub(super) fn is_rust(setting: &Term) -> bool {
    matches!(setting, Term::Rust(..) | Term::Scope(..) | Term::After(..))
}

impl Declarer<'_> {
    pub fn run(&mut self, ty: &'static str) -> Term {
        self.needs.keeps = Keeps::Run(ty);
        Term::Storage(self.terms.id)
    }

    pub fn memory(&mut self, ty: &'static str) -> Term {
        self.needs.keeps = Keeps::Memory(ty);
        Term::Storage(self.terms.id)
    }

    pub fn clock(&mut self) -> Term {
        self.needs.clock = true;
        Term::Member(Member::Clock)
    }

    pub fn pacing(&mut self) -> Term {
        self.needs.pacing = true;
        Term::Member(Member::Pacing)
    }

    /// The gate of a `cooldown` or a `cooldown.on`.
    pub fn cooldown<'n>(
        &mut self,
        trigger: Trigger,
        seconds: &'n Number,
        group: Option<usize>,
    ) -> Flow<'n> {
        let (own, now, terms) = (self.memory("Cooldown"), self.clock(), self.terms);
        if let Some(group) = group {
            self.needs.keeps = Keeps::Shared("Group", group);
        }
        self.foresee("Cooldown::foresee", [own.clone(), now.clone()]);
        let close = |is_due: bool| is_due.then(|| terms.close_cooldown(seconds));
        Flow::Gate(Gate {
            is_closed: terms.call("Cooldown::is_closed", [own, now]),
            succeeds: None,
            on_start: close(trigger == Trigger::Start),
            on_result: [true, false].map(|success| close(trigger.follows(success))),
            on_abort: (trigger == Trigger::End).then_some(seconds),
        })
    }

    /// A setting that is Rust rules it out, since a tick would run that.
    pub fn foresee(&mut self, function: &'static str, arguments: impl Into<Vec<Term>>) {
        let arguments = arguments.into();
        self.needs.foresight = (!arguments.iter().any(is_rust)).then(|| core(function, arguments));
    }

    pub fn home(&mut self) -> Term {
        self.needs.home = true;
        Term::Member(Member::Home)
    }

    /// An order that a function gives on each start.
    pub fn ordered(
        &mut self,
        go_on: Status,
        function: &'static str,
        arguments: Vec<Term>,
    ) -> Flow<'static> {
        let (id, order) = (self.terms.id, || [var("order")]);
        self.needs.keeps = Keeps::Cell(vec![Type::Order(self.terms.tree[id].children.len())]);
        let (cell, held) = (Term::Storage(id), Term::Cell(id, order().into()));
        let (current, advance) = (
            core("Order::current", order()),
            core("Order::advance", order()),
        );
        Flow::Turns(Turns {
            go_on,
            begin: Step::Set(
                cell.clone(),
                Term::Cell(id, vec![self.terms.call(function, arguments)]),
            ),
            current: cell
                .clone()
                .prefixed("&")
                .matched(held.clone(), current, Term::Core("None")),
            advance: Step::If(cell.lent().binds(held), vec![Step::Do(advance)], Vec::new()),
            always_advances: false,
        })
    }

    /// The children's own order, from a place that outlives a run.
    pub fn rota(&mut self, go_on: Status, begin: &'static str) -> Flow<'static> {
        let own = self.memory("Rota");
        let children = Term::index(self.terms.tree[self.terms.id].children.len());
        let step = |function| Step::Do(core(function, [own.clone().lent(), children.clone()]));
        Flow::Turns(Turns {
            go_on,
            begin: step(begin),
            advance: step("Rota::advance"),
            current: core("Rota::current", [own]),
            always_advances: go_on == Failure,
        })
    }

    pub fn again(
        &mut self,
        counted: Status,
        otherwise: Status,
        times: Option<&Count>,
    ) -> Flow<'static> {
        let times = times.filter(|times| times.known() != Some(&0));
        let arguments = times.map(|times| [self.run("Count").lent(), self.terms.count(times)]);
        let is_last = arguments.map(|arguments| self.terms.call("Count::reaches", arguments));
        Flow::Again(Again {
            counted,
            otherwise,
            is_last,
        })
    }

    /// Keeps whether a condition held, and what the watched fields were then.
    pub fn seen(&mut self, watch: &[Watched]) {
        let ty = |watched: &Watched| watched.ty.clone().map_or(Type::Core("Value"), Type::Rust);
        let types = [Type::Core("bool")].into_iter().chain(watch.iter().map(ty));
        self.needs.keeps = Keeps::Cell(types.collect());
    }

    /// Keeps what its patterns bind, and then some counters.
    pub fn subject<'c>(&mut self, control: &'c Control, counters: usize) -> &'c Control {
        let subject = control
            .subject
            .iter()
            .map(|subject| Type::Rust(subject.ty.clone()));
        let types: Vec<_> = subject.chain(vec![Type::Core("u32"); counters]).collect();
        if !types.is_empty() {
            self.needs.keeps = Keeps::Cell(types);
        }
        control
    }

    pub fn scores(&self, scores: &[Number]) -> Term {
        Term::Array(
            scores
                .iter()
                .map(|score| self.terms.number(score))
                .collect(),
        )
    }
}
