//! A node's settings and Rust as terms.
//!
//! Parameters are bound around each piece of Rust, not around a subtree's body. So a jump can land
//! anywhere in the body, and a subtree never sees its caller's names.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::keys::{self, key};
use super::steps::{Blame, Member, Status, Step, Term, Type, Usage, core, var};
use crate::model::{
    Argument, Bound, Count, Expression, Flag, KeyUse, NodeId, Number, Operand, Operation, Source,
    Stored, Text, Tree, Value, Watched,
};
use crate::source::Origin;
use crate::syntax::{Form, Literal, Rust};

/// Makes the terms of one node.
#[derive(Clone, Copy)]
pub(super) struct Operands<'a> {
    pub tree: &'a Tree,
    pub id: NodeId,
    /// The arguments that are read from the node's own copies, as they are when it is aborted.
    pub captured: &'a [(Stored, Type)],
}

impl<'a> Operands<'a> {
    pub fn of(tree: &'a Tree, id: NodeId) -> Self {
        Self {
            tree,
            id,
            captured: &[],
        }
    }

    pub fn blame(self) -> Blame {
        Blame::Node(self.id, self.tree[self.id].origin)
    }

    pub fn at(self, origin: Origin) -> Blame {
        Blame::Node(self.id, origin)
    }

    /// A call of bt-core. The game's Rust is evaluated first, since it may borrow what the call does.
    pub fn call(self, function: &'static str, arguments: impl Into<Vec<Term>>) -> Term {
        let (mut arguments, mut first, mut borrows) = (arguments.into(), Vec::new(), false);
        let is_evaluated = |term: &Term| match term {
            Term::Blamed(_, inner) => matches!(**inner, Term::Call(..) | Term::After(..)),
            _ => matches!(term, Term::Rust(..) | Term::Scope(..) | Term::After(..)),
        };
        let mut blame = None;
        for (index, argument) in arguments.iter_mut().enumerate() {
            if !is_evaluated(argument) {
                borrows |= matches!(argument, Term::Blamed(..) | Term::Prefix(..));
            } else if borrows {
                let variable = Term::Variable("setting", Some(index));
                first.push(Step::Let(
                    variable.clone(),
                    std::mem::replace(argument, variable),
                ));
            }
            // rustc blames the function too for a key's type.
            if let Term::Blamed(key @ Blame::Key(_), _) = argument {
                blame.get_or_insert(*key);
            }
        }
        let copies = keys::copy_indirect(self.tree, &mut arguments, &mut first);
        let mut call = Term::Call(function, arguments).blamed(blame.unwrap_or(self.blame()));
        if !copies.is_empty() {
            first.push(Step::Let(var("done"), call));
            call = keys::store_copies(self.tree, var("done"), &copies);
        }
        if first.is_empty() {
            call
        } else {
            Term::After(first, call.into()).blamed(self.blame())
        }
    }

    /// A call of a leaf's function, which takes these arguments and then the node's settings.
    pub fn builtin(self, function: &'static str, first: &[Term]) -> Term {
        self.call(function, [first, &self.settings()].concat())
    }

    pub fn close_cooldown(self, seconds: &Number) -> Term {
        let (own, now) = (Term::Storage(self.id).lent(), Term::Member(Member::Clock));
        self.call("Cooldown::close", [own, now, self.number(seconds)])
    }

    /// The context for a task or a decorator. In braces, one of the wrong type is the same error in
    /// every call, which rustc then shows once. They would drop the temporaries of a `with`.
    pub fn context(self, with: Option<&Expression>) -> Term {
        let braced = Term::After(Vec::new(), Term::Context.into());
        let context = with.map_or(braced, |with| verbatim(&with.rust).lent());
        context.blamed(self.blame())
    }

    /// A key as a `Value`. If its type is no key's, that is an error elsewhere.
    pub fn value_of(self, used: KeyUse) -> Term {
        if let Some(read) = keys::read_indirect(self.tree, used.key) {
            return core("Key::value", [read]);
        }
        let field = Term::Field(self.tree.keys()[used.key].field.clone()).prefixed("&");
        core(
            "Option::unwrap_or_default",
            [self.probe(field, "read_key", Vec::new())],
        )
    }

    /// What a `when` sees of a field that it watches.
    pub fn watched(self, watched: &Watched) -> Term {
        let read = (watched.key).and_then(|key| keys::read_indirect(self.tree, key));
        let field = || Term::Field(watched.field.clone());
        read.map_or_else(field, |read| core("Key::value", [read]))
    }

    /// A word as bt-core has it.
    pub fn word(self, word: &Text) -> Term {
        let text = self.operand(word, Type::Core("Text"), |text| {
            Term::Literal(Literal::Text(text.clone()))
        });
        match (word, core("Word::new", [text])) {
            (Operand::Known(_), word) => Term::Const(word.into()),
            (_, word) => word,
        }
    }

    /// A literal as a `Value`, where a text is a word.
    #[expect(clippy::cast_possible_truncation, reason = "the reader has checked it")]
    pub fn literal_value(self, literal: &Literal) -> Term {
        match literal {
            Literal::Text(word) => core("Value::Word", [self.word(&Operand::Known(word.clone()))]),
            Literal::Float(number) => core("Value::Number", [Term::Number(*number as f32)]),
            Literal::Flag(flag) => core("Value::Flag", [Term::flag(*flag)]),
            position => core("Value::Position", [Term::Literal(position.clone())]),
        }
    }

    /// A call of a method that does what the type of a value allows.
    pub fn probe(self, value: Term, method: &str, arguments: Vec<Term>) -> Term {
        Term::Method(
            core("Probe", [value]).into(),
            method.into(),
            self.blame(),
            arguments,
        )
    }

    /// Whether the clock of the tree at a slot's place moves with the agent's, even while the slot does
    /// not run.
    pub fn keeps_the_clock(self, place: &Expression) -> Term {
        let (usage, question) = match place.slot_field() {
            None => return Term::flag(false),
            Some(field) if field.is_list => (Usage::List, "is_list_of_trees"),
            Some(_) => (Usage::Place, "is_tree"),
        };
        self.probe(
            Term::Rust(Arc::clone(&place.rust), usage).lent(),
            question,
            Vec::new(),
        )
    }

    pub fn settings(self) -> Vec<Term> {
        let text = |text: &String| Term::Literal(Literal::Text(text.clone()));
        let terms = |value: Value| match value {
            Value::Number(number) => vec![self.number(&number)],
            Value::Count(count) => vec![self.count(&count)],
            Value::Flag(flag) => vec![self.flag(&flag)],
            Value::Position(point) => vec![self.position(&point)],
            Value::Text(value) => vec![self.operand(&value, Type::Core("Text"), text)],
            Value::Event(event) => vec![Term::Member(Member::Event(event)).lent()],
            Value::Comparison(comparison) => vec![Term::Comparison(comparison)],
            Value::KeyUse(used) => vec![key(self.tree, used)],
            Value::Finding(Some(keys)) => keys.map(|used| key(self.tree, used)).into(),
            Value::Finding(None) => vec![Term::Core("Value::Empty").lent(); 2],
            other => unreachable!("no function of bt-core takes {other:?}"),
        };
        let settings = self.tree[self.id].operation.settings();
        settings.into_iter().flat_map(terms).collect()
    }

    /// Copies the arguments of a `subtree` node into their keys, if it has any that are no literals.
    pub fn store_arguments(self) -> Option<Term> {
        let store = |(key, value): (usize, &Value)| {
            let value = match (value, &value.key_uses()[..]) {
                (_, &[source]) => self.value_of(source),
                (Value::Number(number), _) => core("Value::Number", [self.number(number)]),
                (Value::Flag(flag), _) => core("Value::Flag", [self.flag(flag)]),
                (Value::Position(point), _) => core("Value::Position", [self.position(point)]),
                (Value::Expression(object), _) => {
                    let object = self.rust(object, Usage::Place);
                    self.call("object_argument", [object])
                }
                (other, _) => unreachable!("no parameter takes {other:?}"),
            };
            Step::Set(Term::Field(self.tree.keys()[key].field.clone()), value)
        };
        let steps: Vec<_> = self.tree[self.id].stores().map(store).collect();
        (!steps.is_empty()).then(|| Term::After(steps, Term::Tuple(Vec::new()).into()))
    }

    fn position(self, position: &Operand<[f32; 3]>) -> Term {
        self.operand(position, Type::Position, |point| {
            Term::Literal(Literal::Position(*point))
        })
    }

    pub fn number(self, number: &Number) -> Term {
        self.operand(number, Type::Core("f32"), |&number| Term::Number(number))
    }

    pub fn count(self, count: &Count) -> Term {
        self.operand(count, Type::Core("u32"), |&count| {
            Term::index(count as usize)
        })
    }

    pub fn flag(self, flag: &Flag) -> Term {
        self.operand(flag, Type::Core("bool"), |&flag| Term::flag(flag))
    }

    fn operand<T>(self, operand: &Operand<T>, ty: Type, known: fn(&T) -> Term) -> Term {
        match operand {
            Operand::Known(value) => known(value),
            Operand::Computed(expression) => {
                match (&expression.rust.form, &expression.bindings[..]) {
                    (Form::Name(_), [(_, argument @ Argument::Stored(stored))])
                        if self.is_key(argument) && expression.bound.is_empty() =>
                    {
                        // The sleep functions read it too, and they cannot return Failure.
                        let (pattern, blank) = (var("argument"), core("blank", []));
                        let value = self.read_or(*stored, pattern, copy(var("argument")), blank);
                        core("recast", [value])
                    }
                    // A call such as `into()` may need to be told its type.
                    _ if ty == Type::Position
                        && !expression.rust.text.contains(['(', '[', '{']) =>
                    {
                        self.call("Point::point", [self.rust(expression, Usage::Value)])
                    }
                    _ => self.rust(expression, Usage::Typed(ty)),
                }
            }
            Operand::Setting(index) => setting("setting", *index),
            Operand::Key(used) => self.read_key(*used),
        }
    }

    /// A `$key`, as whichever type its place asks for. It is blamed so that `call` reads it first.
    pub fn read_key(self, used: KeyUse) -> Term {
        core("from_key", [self.value_of(used)]).blamed(self.at(used.origin))
    }

    pub fn rust(self, expression: &Expression, usage: Usage) -> Term {
        self.scoped(
            &[expression],
            Term::Rust(Arc::clone(&expression.rust), usage),
        )
    }

    /// A term that holds these expressions, in the scope that they were written in.
    pub fn scoped(self, expressions: &[&Expression], mut term: Term) -> Term {
        let bound = expressions.iter().flat_map(|expression| &expression.bound);
        let bound: BTreeMap<_, _> = bound.map(|binding| (&binding.name.text, binding)).collect();
        if !bound.is_empty() {
            let bind = |binding: &Bound| Step::Let(verbatim(&binding.name), self.bound(binding));
            term = Term::After(bound.into_values().map(bind).collect(), term.into());
        }
        let Some(local) = expressions.first().and_then(|expression| expression.local) else {
            return term;
        };
        let mentioned = expressions
            .iter()
            .flat_map(|expression| &expression.bindings);
        let bound: BTreeMap<_, _> = mentioned
            .map(|(index, argument)| (*index, self.argument(argument)))
            .collect();
        Term::Scope(local, bound.into_iter().collect(), term.into())
    }

    fn argument(self, argument: &Argument) -> Term {
        match argument {
            Argument::Literal(literal, origin) => {
                Term::Literal(literal.clone()).blamed(self.at(*origin))
            }
            Argument::Setting(index, _) => setting("setting", *index),
            // As a literal does, it serves for a number of any type.
            Argument::Stored(stored) if self.is_key(argument) => {
                core("recast", [self.capture(*stored)])
            }
            Argument::Stored(stored) => self.capture(*stored),
            Argument::Key(_) | Argument::Invalid => core("invalid", []),
        }
    }

    /// Whether an argument was given as `$key`.
    fn is_key(self, argument: &Argument) -> bool {
        matches!(argument, Argument::Stored(Stored { call, index })
            if matches!(&self.tree[*call].operation, Operation::Local { evaluated, .. }
                if matches!(evaluated[*index].source, Source::Key(_))))
    }

    /// A copy of what a name is bound to, by matching its pattern again.
    fn bound(self, binding: &Bound) -> Term {
        let part = core("bound", [verbatim(&binding.name)]).blamed(self.at(binding.origin));
        self.read(binding.stored, verbatim(&binding.pattern), part)
    }

    /// Matches a stored value by reference. That fails only if a leaf has replaced the tree under
    /// itself.
    fn read(self, stored: Stored, pattern: Term, then: Term) -> Term {
        let fail = Term::Status(Status::Failure).prefixed("return");
        self.read_or(stored, pattern, then, fail)
    }

    fn read_or(self, stored: Stored, pattern: Term, then: Term, otherwise: Term) -> Term {
        let (place, pattern) = match self.captured.iter().position(|capture| capture.0 == stored) {
            Some(position) => {
                let copy = Term::Variable("captured", Some(position));
                let copy = core("Some", [copy.prefixed("&")]);
                return copy.matched(pattern.some(), then, core("invalid", []));
            }
            None => (Term::Storage(stored.call), in_cell(stored, pattern)),
        };
        place.prefixed("&").matched(pattern, then, otherwise)
    }

    /// A copy of a stored value, for a node to keep.
    pub fn capture(self, stored: Stored) -> Term {
        self.read(stored, var("argument"), copy(var("argument")))
    }
}

/// The pattern of a cell whose stored value matches a pattern.
pub(super) fn in_cell(Stored { call, index }: Stored, pattern: Term) -> Term {
    let mut fields = vec![Term::Any; index];
    fields.extend([pattern, Term::Etc]);
    Term::Cell(call, fields)
}

pub(super) fn verbatim(rust: &Arc<Rust>) -> Term {
    Term::Rust(Arc::clone(rust), Usage::Place)
}

fn copy(reference: Term) -> Term {
    core("Clone::clone", [reference])
}

/// The context, for a node whose host trait it may lack.
pub(super) fn host() -> Term {
    Term::Context.blamed(Blame::Context)
}

pub(super) fn setting(reader: &'static str, index: usize) -> Term {
    Term::Call(reader, vec![Term::Settings, Term::index(index)])
}
