//! A plan as text, for tests and for people.

use super::layout::Storage;
use super::lower::Mode;
use super::shape::Plan;
use super::steps::{Label, Member, Place, Step, Target, Term, Type, Usage};
use crate::label;
use crate::model::NodeId;
use crate::syntax::Literal;

impl Plan<'_> {
    /// Each node's share of the state, and then each function.
    #[must_use]
    pub fn text(&self, mode: Mode) -> String {
        let shares = (0..self.layout.shares.len()).map(|id| self.share(id));
        let functions = self
            .functions(mode)
            .into_iter()
            .chain(self.offer())
            .chain(self.shields());
        let functions = functions.chain(self.sleep().into_iter().flatten());
        let functions = functions
            .map(|function| self.nested(0, &format!("\n{:?}", function.routine), &function.steps));
        shares.chain(functions).collect()
    }

    fn share(&self, id: NodeId) -> String {
        let share = &self.layout[id];
        let held = list(share.fields().map(ty), ", ");
        let kept = self.layout.cell_types(id);
        let storage = share.member().map(|member| self.member(member));
        let facts = [
            Some(format!("{:?}", share.role)),
            share.has_place().then(|| format!("in lane{}", share.lane)),
            share.chunk.map(|chunk| format!("chunk {chunk}")),
            (!held.is_empty()).then(|| format!("holds {held}")),
            storage.map(|name| match share.storage {
                Storage::Memory(..) => format!("remembers in {name}"),
                Storage::Cell { until, .. } => {
                    let types = list(kept.iter().map(ty), ", ");
                    format!("keeps {types} in {name} until {until}")
                }
                _ => format!("keeps {name}"),
            }),
        ];
        let indent = 2 * self.tree.ancestors(id).count();
        let facts = list(facts.into_iter().flatten(), ", ");
        format!("{:indent$}{}: {facts}\n", "", self.node(id))
    }

    fn nested(&self, indent: usize, head: &str, steps: &[Step]) -> String {
        let body = match (steps, steps.first().and_then(|step| self.line(step))) {
            ([], _) => " go on\n".to_owned(),
            ([_], Some(line)) => format!(" {line}\n"),
            _ => format!("\n{}", self.steps(indent + 2, steps)),
        };
        format!("{:indent$}{head}:{body}", "")
    }

    fn steps(&self, indent: usize, steps: &[Step]) -> String {
        let step = |step: &Step| match step {
            Step::If(test, then, otherwise) => {
                let then = self.nested(indent, &format!("if {}", self.term(test)), then);
                let otherwise =
                    (!otherwise.is_empty()).then(|| self.nested(indent, "else", otherwise));
                then + &otherwise.unwrap_or_default()
            }
            Step::Match(value, arms) => {
                let arm = |(pattern, steps): &(_, Vec<_>)| {
                    self.nested(indent + 2, &self.term(pattern), steps)
                };
                let arms: String = arms.iter().map(arm).collect();
                format!("{:indent$}match {}\n{arms}", "", self.term(value))
            }
            Step::Repeat(times, steps) => self.nested(indent, &format!("{times} times"), steps),
            // Flat, with the label where its jumps land, reads more easily than the blocks do.
            Step::Block(label, steps) => {
                let (steps, indent) = (self.steps(indent, steps), indent - 2);
                format!("{steps}{:indent$}'{}\n", "", self.label(*label))
            }
            _ => format!("{:indent$}{}\n", "", self.line(step).unwrap_or_default()),
        };
        steps.iter().map(step).collect()
    }

    /// A step that holds no others.
    fn line(&self, step: &Step) -> Option<String> {
        let jump = |target: &Target| match target {
            Target::Label(label) => format!("go to '{}", self.label(*label)),
            Target::Return(status) => format!("return {status:?}"),
        };
        Some(match step {
            Step::Let(to, value) => format!("let {} = {}", self.term(to), self.term(value)),
            Step::LetElse(to, value, target) => {
                let (to, value) = (self.term(to), self.term(value));
                format!("let {to} = {value} else {}", jump(target))
            }
            Step::Declare(value) => format!("let {}", self.term(value)),
            Step::Set(to, value) => format!("{} = {}", self.term(to), self.term(value)),
            Step::Do(value) => self.term(value),
            Step::Return(value) => format!("return {}", self.term(value)),
            Step::Jump(target) => jump(target),
            _ => return None,
        })
    }

    fn term(&self, term: &Term) -> String {
        let all = |terms: &[Term]| list(terms.iter().map(|term| self.term(term)), ", ");
        let operand = |term: &Term| match term {
            Term::Infix("&&" | "||", _) | Term::Is(..) => format!("({})", self.term(term)),
            _ => self.term(term),
        };
        match term {
            Term::Core(path) => (*path).to_owned(),
            Term::Call(path, terms) => format!("{path}({})", all(terms)),
            Term::Method(on, name, _, terms) => {
                format!("({}).{name}({})", self.term(on), all(terms))
            }
            Term::Run(routine, terms) => format!("{routine:?}({})", all(terms)),
            Term::Hole(_, action) => format!("{action} hole"),
            Term::Shields(nodes) => format!("Shields({nodes:?})"),
            Term::IsTree(task) => format!("{} is a tree", ty(task)),
            Term::Status(status) => format!("{status:?}"),
            Term::Comparison(sign) => format!("Comparison::{sign:?}"),
            Term::Number(number) => format!("{number:?}"),
            Term::Literal(Literal::Integer(integer)) => integer.to_string(),
            Term::Literal(Literal::Flag(flag)) => flag.to_string(),
            Term::Literal(Literal::Text(text)) => format!("{text:?}"),
            Term::Literal(other) => format!("{other:?}"),
            Term::Variable(name, number) => {
                format!("{name}{}", list(number.iter().map(usize::to_string), ""))
            }
            Term::Any => "_".into(),
            Term::Etc => "..".into(),
            Term::Dt => "dt".into(),
            Term::Context => "cx".into(),
            Term::This => "self".into(),
            Term::Settings => "settings".into(),
            Term::Const(term) => format!("const {}", self.term(term)),
            Term::Field(name) => format!("self.{name}"),
            Term::Member(member) => self.member(*member),
            Term::Storage(id) => list(
                self.layout[*id].member().map(|member| self.member(member)),
                "",
            ),
            Term::Place(_, Place::Node(id), terms) if terms.is_empty() => self.node(*id),
            Term::Place(_, Place::Node(id), terms) | Term::Cell(id, terms) => {
                format!("{}({})", self.node(*id), all(terms))
            }
            Term::Place(_, Place::Start(id), _) => format!("start {}", self.node(*id)),
            Term::Lost(id, terms) => format!("lost {}({})", self.node(*id), all(terms)),
            Term::Place(_, place, _) => format!("{place:?}"),
            Term::Chunk(_, chunk, value) => format!("chunk{chunk}({})", self.term(value)),
            Term::EmptyCell(_) => "Empty".into(),
            Term::Prefix(sign, value) if sign.len() == 1 => format!("{sign}{}", operand(value)),
            Term::Prefix(word, value) => format!("{word} {}", operand(value)),
            Term::Infix(infix, terms) => list(terms.iter().map(operand), &format!(" {infix} ")),
            Term::Differs(a, b) => format!("{} != {}", self.term(a), self.term(b)),
            Term::Tuple(terms) => format!("({})", all(terms)),
            Term::Array(terms) => format!("[{}]", all(terms)),
            Term::Is(value, pattern) | Term::Binds(value, pattern) => {
                format!("{} is {}", self.term(value), self.term(pattern))
            }
            Term::Match(value, arms) => {
                let arms = arms.iter().map(|(pattern, value)| {
                    format!("{} => {}", self.term(pattern), self.term(value))
                });
                format!("match {} {{ {} }}", self.term(value), list(arms, ", "))
            }
            Term::After(steps, value) if steps.is_empty() => self.term(value),
            Term::After(steps, value) => {
                let steps = list(steps.iter().filter_map(|step| self.line(step)), "; ");
                format!("{{ {steps}; {} }}", self.term(value))
            }
            Term::Rust(rust, Usage::Fallible(_) | Usage::Caught) => format!("try `{}`", rust.text),
            Term::Rust(rust, Usage::List) => format!("the list of `{}`", rust.text),
            Term::Rust(rust, _) => format!("`{}`", rust.text),
            Term::Scope(_, bound, value) => {
                let bound = bound
                    .iter()
                    .map(|(index, argument)| format!(" with #{index} = {}", self.term(argument)));
                self.term(value) + &list(bound, "")
            }
            Term::MayRun(..) => "it may run".into(),
            Term::Blamed(_, value) | Term::Typed(value, ..) => self.term(value),
        }
    }

    fn member(&self, member: Member) -> String {
        match self.layout.field(member) {
            (name, Some(index)) => format!("{name}[{index}]"),
            (name, None) => name,
        }
    }

    fn label(&self, label: Label) -> String {
        label.name(&label::name(&self.tree[label.node]))
    }

    fn node(&self, id: NodeId) -> String {
        format!("{}_{id}", label::name(&self.tree[id]))
    }
}

fn ty(ty: &Type) -> String {
    match ty {
        Type::Core(name) => (*name).to_owned(),
        Type::Rust(ty) => format!("`{}`", ty.text),
        other => format!("{other:?}"),
    }
}

fn list(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    items.into_iter().collect::<Vec<_>>().join(separator)
}
