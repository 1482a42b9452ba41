//! `@if`, `@match`, `@while` and `@for`. Each head becomes plain Rust that gives a verdict, so that
//! rustc checks its patterns as it would anywhere.

use std::sync::Arc;

use bt_compiler::catalog::{Arity, Kind};
use bt_compiler::syntax::{Control, Head, Keyword, Node, Pattern, Place, Subject};
use proc_macro2::{Delimiter, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::parse::discouraged::Speculative;
use syn::token::Brace;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Expr, Pat, PatIdent, Token, Type, braced};

use super::forms::{own_field, peeled};
use super::name::{attributes_with_name, is_name};
use super::parser::Parser;
use super::precedence;
use crate::tokens::{self, located_at};

/// What a head is made of, before it is known whether it binds anything.
struct Parts {
    keyword: Keyword,
    value: Expr,
    /// A plain condition has no arms.
    arms: Vec<Arm>,
}

struct Arm {
    pattern: Pat,
    guard: Option<Expr>,
    /// The arm ends here, which is where rustc suggests adding one that is missing.
    end: Span,
}

impl Arm {
    fn lone(pattern: Pat, guard: Option<Expr>) -> Self {
        let end = Span::call_site();
        Self {
            pattern,
            guard,
            end,
        }
    }
}

impl Parser {
    /// Whether control flow with nodes in it comes next, even if its `@` has been forgotten.
    pub(super) fn at_control(&self, stream: ParseStream<'_>) -> bool {
        let ahead = stream.fork();
        let has_sigil = ahead.parse::<Token![@]>().is_ok();
        let is_keyword = ahead.peek(Token![if])
            || ahead.peek(Token![match])
            || ahead.peek(Token![while])
            || ahead.peek(Token![for]);
        let holds_nodes = || match ahead.fork().parse::<Expr>() {
            Ok(control) => self.has_node_with_children(&control),
            Err(_) => {
                tokens::until_separator(&ahead).is_ok_and(|element| self.holds_nodes(element))
            }
        };
        is_keyword && (has_sigil || holds_nodes())
    }

    fn holds_nodes(&self, tokens: TokenStream) -> bool {
        let mut previous = String::new();
        tokens.into_iter().any(|token| {
            let TokenTree::Group(group) = token else {
                return std::mem::replace(&mut previous, token.to_string()) == "@";
            };
            let kind = Kind::by_name(&previous);
            let is_node = group.delimiter() == Delimiter::Brace
                && (self.is_node(&previous) || kind.is_some());
            // A kind's settings stand between its name and its children.
            if group.delimiter() != Delimiter::Parenthesis
                || kind.is_none_or(|kind| kind.arity() == Arity::Leaf)
            {
                previous.clear();
            }
            is_node || self.holds_nodes(group.stream())
        })
    }

    pub(super) fn control(&mut self, stream: ParseStream<'_>) -> syn::Result<Node> {
        if stream.parse::<Option<Token![@]>>()?.is_none() {
            let keyword = Ident::parse_any(&stream.fork())?;
            let message = format!("this `{keyword}` is plain Rust, which cannot hold nodes");
            self.error(&keyword, &message, &format!("write `@{keyword}`"));
        }
        self.after_sigil(stream, Keyword::If)
    }

    fn after_sigil(&mut self, stream: ParseStream<'_>, of_if: Keyword) -> syn::Result<Node> {
        let word = Ident::parse_any(stream)?;
        let (begin, mut arms, mut children) = (stream.cursor(), Vec::new(), Vec::new());
        if word == "for" {
            arms.push(Arm::lone(Pat::parse_multi_with_leading_vert(stream)?, None));
            stream.parse::<Token![in]>()?;
        }
        let mut value = head(stream)?;
        let text = format!(
            "@{word} {}",
            tokens::as_written(&tokens::between(begin, stream.cursor()))
        );
        let keyword = match word.to_string().as_str() {
            "for" if matches!(peeled(&value), Expr::Range(_)) => Keyword::ForRange,
            "for" => Keyword::ForList,
            "match" => Keyword::Match,
            "while" => Keyword::While,
            _ => of_if,
        };
        if keyword == Keyword::Match {
            (arms, children) = self.arms(stream)?.into_iter().unzip();
        } else {
            children.push(self.body(stream, &word)?);
        }
        if matches!(keyword, Keyword::If | Keyword::ElseIf | Keyword::While) {
            arms.extend(take_let(&mut value)?);
        }
        if word == "if" && stream.peek(Token![else]) {
            let otherwise = Ident::parse_any(stream)?;
            let attributes = attributes_with_name(stream)?;
            let node = if stream.peek(Brace) {
                self.body(stream, &otherwise)?
            } else {
                stream.parse::<Option<Token![@]>>()?;
                stream.fork().parse::<Token![if]>()?;
                self.after_sigil(stream, Keyword::ElseIf)?
            };
            children.push(self.attributed(&attributes, node));
        }
        let control = self.compose(
            Parts {
                keyword,
                value,
                arms,
            },
            text,
        );
        let node = Node::bare(Head::Control(control.into()), self.fragments.origin(&word));
        Ok(Node { children, ..node })
    }

    fn arms(&mut self, stream: ParseStream<'_>) -> syn::Result<Vec<(Arm, Node)>> {
        let (list, mut arms);
        braced!(list in stream);
        arms = Vec::new();
        while !list.is_empty() {
            let mut attributes = syn::Attribute::parse_outer(&list)?;
            attributes.retain(is_name);
            let pattern = Pat::parse_multi_with_leading_vert(&list)?;
            let guard = list.parse::<Option<Token![if]>>()?.map(|_| list.parse());
            let guard = guard.transpose()?;
            list.parse::<Token![=>]>()?;
            attributes.extend(attributes_with_name(&list)?);
            let (begin, node) = (list.cursor(), self.arm(&list)?);
            let node = self.attributed(&attributes, node);
            let closing = tokens::between(begin, list.cursor()).into_iter().last();
            let end = closing.as_ref().map_or(list.span(), TokenTree::span);
            arms.push((
                Arm {
                    pattern,
                    guard,
                    end,
                },
                node,
            ));
            let ends_in_braces = matches!(closing, Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace);
            if !ends_in_braces || tokens::at_separator(&list) {
                self.comma(&list, "arms")?;
            }
        }
        Ok(arms)
    }

    /// Parses the node of a `@match` arm. A block ends its arm, whatever the next pattern begins
    /// with.
    fn arm(&mut self, list: ParseStream<'_>) -> syn::Result<Node> {
        if !list.peek(Brace) {
            return self.node(list);
        }
        let block = list.parse::<TokenTree>()?.into_token_stream();
        syn::parse::Parser::parse2(|block: ParseStream<'_>| self.node(block), block)
    }

    fn compose(
        &mut self,
        Parts {
            keyword,
            value,
            mut arms,
        }: Parts,
        text: String,
    ) -> Control {
        let patterns: Vec<_> = arms.iter_mut().map(|arm| self.pattern(arm)).collect();
        let binds = patterns.iter().any(|pattern| !pattern.names.is_empty())
            && keyword != Keyword::ForRange;
        let (origin, span) = (
            self.fragments.origin(&value),
            located_at(tokens::ends(&value).0),
        );
        let (value, ty) = without_type(value);
        let (is_place, place) = place(&value);
        let list = quote_spanned!(span=> &(#value)[..], __index);
        let subject = binds.then(|| {
            let copy = match keyword {
                Keyword::ForList => quote_spanned!(span=> __bt::item_at(#list)),
                _ if is_place => quote_spanned!(span=> __bt::bound(&#value)),
                _ => value.to_token_stream(),
            };
            let rust = self.synthesized(copy, ty);
            Subject {
                rust,
                place,
                origin,
            }
        });
        let matched = if binds {
            quote_spanned!(span=> __bt::bound(&__subject))
        } else {
            quote_spanned!(span=> (#value))
        };
        let indices = arms.iter().enumerate().map(|(index, arm)| {
            let mut index = Literal::usize_unsuffixed(index);
            index.set_span(located_at(arm.end));
            index
        });
        let arms = arms.iter().map(|Arm { pattern, guard, .. }| {
            let guard = guard.iter();
            quote!(#[allow(unused_variables)] #pattern #(if #guard)*)
        });
        let decision = match keyword {
            Keyword::ForRange => quote_spanned!(span=> __bt::Counted::bounds(#value)),
            Keyword::ForList => quote_spanned!(span=> __bt::has_item_at(#list)),
            Keyword::Match => {
                quote_spanned!(span=> match #matched { #(#arms => #indices,)* })
            }
            _ if patterns.is_empty() => value.to_token_stream(),
            _ => {
                quote_spanned!(span=> match #matched { #(#arms => true,)* #[allow(unreachable_patterns)] _ => false })
            }
        };
        Control {
            keyword,
            text,
            test: self.synthesized(decision, None),
            subject,
            patterns,
        }
    }

    fn synthesized(
        &mut self,
        tokens: TokenStream,
        ty: Option<Type>,
    ) -> Arc<bt_compiler::syntax::Rust> {
        let mut expression = syn::parse2(tokens.clone()).unwrap_or(Expr::Verbatim(tokens));
        precedence::preserve(&mut expression);
        self.fragments.expression(expression, false, ty)
    }

    fn pattern(&mut self, Arm { pattern, guard, .. }: &mut Arm) -> Pattern {
        let mut found = Names(Vec::new());
        found.visit_pat_mut(pattern);
        let mut names = Vec::new();
        for name in &found.0 {
            if name.by_ref.is_some() || name.mutability.is_some() {
                let help =
                    "remove the `ref` or `mut`, and keep what changes in a field of the struct";
                self.error(name, "a bound name is a copy, which cannot change", help);
            }
            names.push(self.fragments.verbatim(&name.ident).into());
        }
        Pattern {
            rust: self.fragments.verbatim(pattern).into(),
            names,
            guard: tokens::as_written(&guard.to_token_stream()),
        }
    }
}

/// Parses what comes before the braces. Half-typed Rust goes to rustc as it is.
fn head(stream: ParseStream<'_>) -> syn::Result<Expr> {
    let ahead = stream.fork();
    match Expr::parse_without_eager_brace(&ahead) {
        Ok(expression) if ahead.peek(Brace) => {
            stream.advance_to(&ahead);
            Ok(expression)
        }
        _ => {
            let mut tokens = TokenStream::new();
            while !stream.peek(Brace) && !stream.is_empty() {
                tokens.extend([stream.parse::<TokenTree>()?]);
            }
            if tokens.is_empty() {
                return Err(stream.error("expected a value, and then braces"));
            }
            Ok(tokens::half_typed(&tokens, located_at(stream.span())))
        }
    }
}

/// Reduces `let pattern = value && guard` to the value, and returns the pattern and the guard.
fn take_let(condition: &mut Expr) -> syn::Result<Option<Arm>> {
    let (mut first, mut rest) = (&*condition, Vec::new());
    while let Expr::Binary(
        both @ syn::ExprBinary {
            op: BinOp::And(_), ..
        },
    ) = first
    {
        rest.insert(0, &*both.right);
        first = &both.left;
    }
    if let Some(late) = rest
        .iter()
        .find(|condition| matches!(condition, Expr::Let(_)))
    {
        let message =
            "only the first condition can be a `let`; put this one in an `@if` of its own";
        return Err(syn::Error::new_spanned(late, message));
    }
    let Expr::Let(binding) = first else {
        return Ok(None);
    };
    let guard = (!rest.is_empty()).then(|| Expr::Verbatim(quote!(#(#rest)&&*)));
    let (pattern, value) = ((*binding.pat).clone(), (*binding.expr).clone());
    *condition = value;
    Ok(Some(Arm::lone(pattern, guard)))
}

/// Splits `value as Type`. A cast to a number stays, since it may be meant as one too.
fn without_type(value: Expr) -> (Expr, Option<Type>) {
    let Expr::Cast(cast) = peeled(&value) else {
        return (value, None);
    };
    let ty = tokens::squeezed(&cast.ty);
    let width = ty.strip_prefix(['u', 'i', 'f']).unwrap_or_default();
    let is_number = width == "size" || width.parse::<u8>().is_ok();
    let kept = if is_number { &value } else { &*cast.expr };
    (kept.clone(), Some((*cast.ty).clone()))
}

/// Returns whether a value is in a place that it cannot be moved from, and the field or name that
/// may declare its type.
fn place(value: &Expr) -> (bool, Option<Place>) {
    match peeled(value) {
        Expr::Path(path) => (
            true,
            path.path
                .get_ident()
                .map(|name| Place::Name(name.unraw().to_string())),
        ),
        Expr::Field(_) => (
            true,
            own_field(value).map(|name| Place::Field(name.unraw().to_string())),
        ),
        Expr::Index(_) => (true, None),
        Expr::Reference(reference) => place(&reference.expr),
        Expr::Unary(unary) if matches!(unary.op, syn::UnOp::Deref(_)) => {
            (true, place(&unary.expr).1)
        }
        _ => (false, None),
    }
}

/// This visitor collects the names that a pattern binds. A lone name that begins with a capital is
/// taken for a constant or a variant.
struct Names(Vec<PatIdent>);

impl VisitMut for Names {
    fn visit_pat_ident_mut(&mut self, name: &mut PatIdent) {
        let is_constant = name
            .ident
            .unraw()
            .to_string()
            .starts_with(char::is_uppercase);
        if !is_constant && self.0.iter().all(|known| known.ident != name.ident) {
            self.0.push(name.clone());
        }
        // They are errors, and rustc would add its own.
        (name.by_ref, name.mutability) = (None, None);
        visit_mut::visit_pat_ident_mut(self, name);
    }
}
