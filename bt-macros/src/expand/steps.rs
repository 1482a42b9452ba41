//! Spells a plan's steps and terms.

use std::collections::BTreeSet;

use bt_compiler::model::NodeId;
use bt_compiler::plan::{Blame, Label, Member, Mode, Place, Routine, Step, Target, Term, Usage};
use bt_compiler::syntax;
use proc_macro2::Delimiter::{self, Brace, Bracket, Parenthesis};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Lifetime;

use super::flavor::Flavor;
use super::names::{Names, cell_type, chunk_variant, lane_type, mirrored, number};
use super::out::Out;
use super::rust;
use super::spans::Spans;
use crate::input::Input;

#[derive(Clone, Copy)]
pub struct Emitter<'a> {
    pub input: &'a Input,
    pub names: &'a Names<'a>,
    pub spans: &'a Spans<'a>,
    pub flavor: Flavor,
    pub typed_leaves: &'a BTreeSet<NodeId>,
}

impl<'a> Emitter<'a> {
    pub fn new(input: &'a Input, names: &'a Names<'a>, spans: &'a Spans<'a>) -> Self {
        static NONE: BTreeSet<NodeId> = BTreeSet::new();
        Self {
            input,
            names,
            spans,
            flavor: Flavor::PLAIN,
            typed_leaves: &NONE,
        }
    }

    pub fn body(&self, steps: &[Step]) -> TokenStream {
        let mut tokens = TokenStream::new();
        self.steps(&mut Out::new(&mut tokens), steps);
        tokens
    }

    pub fn expression(&self, term: &Term) -> TokenStream {
        self.at(Span::call_site(), term)
    }

    fn steps(&self, out: &mut Out<'_>, steps: &[Step]) {
        for step in steps {
            self.step(out, step);
            if !matches!(
                step,
                Step::If(..) | Step::Match(..) | Step::Repeat(..) | Step::Block(..)
            ) {
                out.sign(";");
            }
        }
    }

    fn block(&self, out: &mut Out<'_>, steps: &[Step]) {
        out.group(Brace, |out| self.steps(out, steps));
    }

    fn step(&self, out: &mut Out<'_>, step: &Step) {
        match step {
            Step::Let(pattern, value) => {
                out.add(
                    matches!(pattern, Term::Dt | Term::Rust(..))
                        .then(|| quote!(#[allow(unused_variables)])),
                );
                self.binding(out, value, pattern);
            }
            Step::LetElse(pattern, value, target) => {
                self.term(out.word("let"), pattern);
                self.operand(out.sign("="), value);
                self.block(out.word("else"), &[Step::Jump(*target)]);
            }
            Step::Declare(variable) => self.term(out.word("let").word("mut"), variable),
            Step::Set(place, value) => {
                self.term(out, place);
                self.term(out.sign("="), value);
            }
            Step::Do(value) => self.term(out, value),
            Step::Return(value) => self.term(out.word("return"), value),
            Step::Jump(Target::Return(status)) => {
                self.term(out.word("return"), &Term::Status(*status));
            }
            Step::Jump(Target::Label(label)) => _ = out.word("break").add(self.label(*label)),
            Step::If(test, then, otherwise) => {
                match test {
                    Term::Is(value, pattern) => self.binding(out.word("if"), value, pattern),
                    _ => self.term(out.word("if"), test),
                }
                self.block(out, then);
                match &otherwise[..] {
                    [] => {}
                    [other @ Step::If(..)] => self.step(out.word("else"), other),
                    _ => self.block(out.word("else"), otherwise),
                }
            }
            Step::Match(value, arms) => {
                self.arms(out, value, arms, |out, steps| match &steps[..] {
                    [only @ (Step::Return(_) | Step::Jump(_))] => self.step(out, only),
                    _ => self.block(out, steps),
                });
            }
            Step::Repeat(times, steps) => self.block(out.add(quote!(for _ in 0..#times)), steps),
            Step::Block(label, steps) => self.block(out.add(self.label(*label)).sign(":"), steps),
            Step::Mark(_) | Step::Keep => unreachable!("a finished plan has neither"),
        }
    }

    fn arms<T>(
        &self,
        out: &mut Out<'_>,
        value: &Term,
        arms: &[(Term, T)],
        body: impl Fn(&mut Out<'_>, &T),
    ) {
        self.term(out.word("match"), value);
        out.group(Brace, |out| {
            for (pattern, arm) in arms {
                self.term(out, pattern);
                body(out.sign("=>"), arm);
                out.sign(",");
            }
        });
    }

    fn binding(&self, out: &mut Out<'_>, value: &Term, pattern: &Term) {
        self.term(out.word("let"), pattern);
        self.term(out.sign("="), value);
    }

    fn label(&self, label: Label) -> Lifetime {
        let name = label.name(self.names.node(label.node));
        Lifetime::new(&format!("'{name}"), Span::call_site())
    }

    #[expect(clippy::too_many_lines, reason = "it has an arm for every term")]
    fn term(&self, out: &mut Out<'_>, term: &Term) {
        let (tick, names) = (&self.input.tick, self.names);
        match term {
            Term::Core(path) => _ = out.core(path),
            Term::Call(path, arguments) => self.list(out.core(path), Parenthesis, arguments),
            Term::Typed(pattern, path, ty) => {
                self.term(out, pattern);
                out.sign(":").core(path);
                out.sign("<").add(names.ty(ty)).sign(">");
            }
            Term::Method(on, name, blame, arguments) => {
                let name = Ident::new(name, self.spans.of(*blame));
                out.group(Parenthesis, |out| self.term(out, on));
                self.list(out.sign(".").add(name), Parenthesis, arguments);
            }
            Term::Run(routine, arguments) => self.run(out, *routine, arguments),
            Term::Status(status) => _ = out.word("__bt").sign("::").add(mirrored(status)),
            Term::Comparison(sign) => _ = out.core("Comparison").sign("::").add(mirrored(sign)),
            Term::Number(number) => _ = out.add(Literal::f32_unsuffixed(*number)),
            Term::Literal(literal) => self.literal(out, literal),
            Term::Variable(name, number) => _ = out.word(&variable(name, *number)),
            Term::Any => _ = out.word("_"),
            Term::Etc => _ = out.sign(".."),
            Term::Dt => _ = out.add(&tick.dt),
            Term::Context => relocated(out, tick.cx.clone()),
            Term::This => _ = out.add(tick.this),
            Term::Field(name) => {
                relocated(out, Ident::new("self", tick.this.span));
                let raw = name
                    .strip_prefix("r#")
                    .map(|bare| Ident::new_raw(bare, out.span));
                let field = raw.unwrap_or_else(|| Ident::new(name, out.span));
                out.sign(".").add(field);
            }
            Term::Const(term) => _ = out.word("const").group(Brace, |out| self.term(out, term)),
            Term::Settings => _ = out.word("__kind").sign(".").word("settings"),
            Term::Member(member) => self.member(out, *member),
            Term::Storage(id) => {
                let member = names.layout[*id].member();
                self.member(out, member.expect("the node has declared its storage"));
            }
            Term::Place(lane, Place::Node(id), fields) => {
                let ty = lane_type(*lane, names.layout[*id].chunk);
                out.variant(ty, names.variant(*id));
                if !fields.is_empty() {
                    self.list(out, Parenthesis, fields);
                }
            }
            Term::Place(lane, Place::Start(id), _) => {
                out.variant(
                    lane_type(*lane, names.layout[*id].chunk),
                    names.start_variant(*id),
                );
            }
            Term::Lost(id, fields) => {
                let fields: Vec<_> = fields.iter().map(|field| self.expression(field)).collect();
                out.add(names.lost(*id, &fields));
            }
            Term::Place(lane, place, _) => _ = out.variant(lane_type(*lane, None), mirrored(place)),
            Term::Chunk(lane, chunk, inner) => {
                out.variant(lane_type(*lane, None), chunk_variant(*chunk));
                out.group(Parenthesis, |out| self.term(out, inner));
            }
            Term::Cell(id, fields) => {
                self.list(out.add(names.cell_variant(*id)), Parenthesis, fields);
            }
            Term::EmptyCell(cell) => _ = out.add(cell_type(*cell)).sign("::").word("Empty"),
            Term::Prefix("&mut", operand) => self.operand(out.sign("&").word("mut"), operand),
            Term::Prefix(word @ ("mut" | "return"), operand) => {
                self.operand(out.word(word), operand);
            }
            Term::Prefix(sign, operand) => self.operand(out.sign(sign), operand),
            Term::Infix(infix, operands) => self.infix(out, infix, operands),
            Term::Differs(a, b) => {
                let (a, b) = (self.at(out.span, a), self.at(out.span, b));
                out.add(quote_spanned!(out.span=> ({ #[allow(clippy::float_cmp)] let __differs = #a != #b; __differs })));
            }
            Term::Tuple(terms) => {
                out.group(Parenthesis, |out| {
                    for term in terms {
                        self.term(out, term);
                        out.sign(",");
                    }
                });
            }
            Term::Array(terms) => self.list(out, Bracket, terms),
            Term::Is(value, pattern) => {
                out.core("matches").sign("!").group(Parenthesis, |out| {
                    self.term(out, value);
                    self.term(out.sign(","), pattern);
                });
            }
            Term::Binds(value, pattern) => self.binding(out, value, pattern),
            Term::Match(value, arms) => {
                self.arms(out, value, arms, |out, value| self.term(out, value));
            }
            Term::After(steps, value) => {
                out.group(Brace, |out| {
                    self.steps(out, steps);
                    if !matches!(&**value, Term::Tuple(items) if items.is_empty()) {
                        self.term(out, value);
                    }
                });
            }
            Term::Rust(expression, usage) => {
                let leaf_type = match usage {
                    Usage::Answer(id) if self.typed_leaves.contains(id) => {
                        Some(variable("type", Some(*id)))
                    }
                    _ => None,
                };
                let fragment = &self.input.fragments[expression.code];
                rust::spell(out, fragment, usage, leaf_type.as_deref(), names);
            }
            Term::Scope(local, bound, value) => self.scope(out, *local, bound, value),
            Term::MayRun(id, expression) => {
                let ty = variable("type", Some(*id));
                rust::spanning(out, &self.input.fragments[expression.code], "may_run");
                out.group(Parenthesis, |out| _ = out.word(&ty).sign(",").word(&ty));
            }
            Term::Blamed(Blame::Context, _) if self.flavor.build.is_some() => {
                let lent = self.lent();
                out.add(quote!(&mut __bt::lend::<Self, _>(#lent)));
            }
            Term::Shields(nodes) => {
                let (this, name) = (tick.this, self.flavor.name(Routine::Shields));
                let [first, end] = [nodes.start, nodes.end].map(number);
                let view = (self.flavor.build).map(|_| {
                    quote!(&__bt::KindView {
                        state: &*__kind.state,
                        settings: __kind.settings
                    })
                });
                let can_shield = self.flavor.can_shield();
                out.add(quote!((Self::#can_shield && #this.#name(#first, #end, #view))));
            }
            Term::IsTree(ty) => {
                let ty = names.ty(ty);
                out.add(quote!(<__bt::Probe<#ty>>::IS_TREE));
            }
            Term::Hole(id, action) => {
                let (this, lent, id) = (tick.this, self.lent(), number(*id));
                let action = Ident::new(action, Span::call_site());
                out.add(
                    quote!(__bt::step_hole(#this, #lent, __kind, #id, __bt::BodyAction::#action)),
                );
            }
            Term::Blamed(blame, term) => self.term(&mut out.at(self.spans.of(*blame)), term),
        }
    }

    /// What the tree takes as a task.
    fn lent(&self) -> TokenStream {
        let tick = &self.input.tick;
        let lent = tick.lent().map(|(name, ty)| {
            let mutability = ty.mutability;
            quote!(&#mutability *#name)
        });
        let tuple = (!tick.further.is_empty()).then(|| quote!(&mut));
        quote!(#tuple (#(#lent),*))
    }

    fn run(&self, out: &mut Out<'_>, routine: Routine, arguments: &[Term]) {
        let (tick, mut flavor) = (&self.input.tick, self.flavor);
        if matches!(routine, Routine::SetPaused(_)) && flavor.build.is_none() {
            flavor = Flavor::PLAIN;
        }
        out.add(tick.this).sign(".").add(flavor.name(routine));
        out.group(Parenthesis, |out| {
            out.add(&tick.cx);
            for (name, _) in &tick.further {
                out.sign(",").add(name);
            }
            for argument in arguments {
                self.term(out.sign(","), argument);
            }
            out.add(flavor.build.map(|_| quote!(, __kind)));
            out.add((flavor.mode == Mode::Traced).then(|| quote!(, __listener)));
        });
    }

    fn at(&self, span: Span, term: &Term) -> TokenStream {
        let mut tokens = TokenStream::new();
        self.term(&mut Out::new(&mut tokens).at(span), term);
        tokens
    }

    fn list(&self, out: &mut Out<'_>, delimiter: Delimiter, terms: &[Term]) {
        out.group(delimiter, |out| self.infix(out, ",", terms));
    }

    fn infix(&self, out: &mut Out<'_>, infix: &str, terms: &[Term]) {
        for (index, term) in terms.iter().enumerate() {
            match infix {
                _ if index == 0 => {}
                "if" => _ = out.word(infix),
                _ => _ = out.sign(infix),
            }
            if matches!(infix, "&&" | "||") {
                self.operand(out, term);
            } else {
                self.term(out, term);
            }
        }
    }

    /// A term that no operator beside it can tear apart.
    fn operand(&self, out: &mut Out<'_>, term: &Term) {
        if let Term::Infix(..)
        | Term::Match(..)
        | Term::After(..)
        | Term::Rust(..)
        | Term::Scope(..) = term
        {
            out.group(Parenthesis, |out| self.term(out, term));
        } else {
            self.term(out, term);
        }
    }

    fn member(&self, out: &mut Out<'_>, member: Member) {
        match self.flavor.build {
            Some(_) => out.word("__kind").sign(".").word("state"),
            None => out.add(self.input.tick.this).sign(".").word("__bt"),
        };
        let (field, index) = self.names.layout.field(member);
        out.sign(".").word(&field);
        if let Member::Event(event) = member {
            let mailboxes = &self.names.layout.inboxes[event].mailboxes;
            let [first, end] = [mailboxes.start, mailboxes.end].map(number);
            out.add(quote!([#first..#end]));
        } else if let Some(index) = index {
            out.group(Bracket, |out| _ = out.add(number(index)));
        }
    }

    fn literal(&self, out: &mut Out<'_>, literal: &syntax::Literal) {
        let mut token = match *literal {
            syntax::Literal::Integer(integer) => Literal::i128_unsuffixed(integer),
            syntax::Literal::Float(float) => Literal::f64_unsuffixed(float),
            syntax::Literal::Text(ref text) => Literal::string(text),
            syntax::Literal::Position(position) => {
                return self.list(out, Bracket, &position.map(Term::Number));
            }
            syntax::Literal::Flag(flag) => {
                out.word(&flag.to_string());
                return;
            }
            syntax::Literal::Other(code) => {
                out.add(&self.input.fragments[code].tokens);
                return;
            }
        };
        token.set_span(out.span);
        out.add(token);
    }

    fn scope(&self, out: &mut Out<'_>, local: usize, bound: &[(usize, Term)], value: &Term) {
        let (signature, value) = (&self.input.signatures[local], self.at(out.span, value));
        let bindings = bound.iter().map(|(index, argument)| {
            let ty = self.input.locals[local].parameters[*index].ty.as_ref();
            let ty = ty.map(|ty| &self.input.fragments[ty.code].tokens);
            let (name, argument) = (&signature.parameters[*index], self.expression(argument));
            quote!(#[allow(unused_variables)] let #name: #ty = #argument;)
        });
        out.add(match &signature.lint_levels[..] {
            [] if bound.is_empty() => value,
            [] => quote!({ #(#bindings)* #value }),
            levels => quote!({ #(#bindings)* #(#levels)* let __value = #value; __value }),
        });
    }
}

/// Adds one of the user's names, which only their own token has in scope.
fn relocated(out: &mut Out<'_>, mut name: Ident) {
    name.set_span(name.span().located_at(out.span));
    out.add(name);
}

/// Hygiene would not keep a constant of the game's from standing in for a plain name.
fn variable(name: &str, number: Option<usize>) -> String {
    number.map_or_else(|| format!("__{name}"), |number| format!("__{name}{number}"))
}
