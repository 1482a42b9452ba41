//! Nodes, their settings and their children.

use bt_compiler::catalog::{Arity, Kind};
use bt_compiler::diagnostic::Diagnostic;
use bt_compiler::syntax::{Argument, Head, Node, Written};
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{Parse, ParseStream, Parser as _};
use syn::token::{Brace, Paren};
use syn::{Attribute, Expr, Token, Type, braced, parenthesized};

use super::forms::leading_type;
use super::name::attributes_with_name;
use super::parser::Parser;
use super::precedence;
use crate::tokens::{at_separator, half_typed, located_at, until_separator};

/// What stands before a node's parentheses and braces.
struct Name {
    /// `@name` is always a built-in kind.
    builtin: bool,
    ident: Ident,
    /// The identifier or, where a file's key such as `nav.wander` stands for it, that key.
    text: String,
    /// The `Type` of `task::<Type>`.
    ty: Option<Type>,
}

impl Parse for Name {
    fn parse(stream: ParseStream<'_>) -> syn::Result<Self> {
        let builtin = stream.parse::<Option<Token![@]>>()?.is_some();
        let ident: Ident = stream.parse()?;
        let mut text = ident.unraw().to_string();
        let ahead = stream.fork();
        if ahead.parse::<Token![.]>().is_ok()
            && let Ok(rest) = ahead.parse::<Ident>()
            && let Some(kind) = Kind::by_key(&format!("{text}.{rest}"))
        {
            stream.advance_to(&ahead);
            kind.key.clone_into(&mut text);
        }
        let mut ty = None;
        if stores_a_value(&ident) && stream.peek(Token![::]) && stream.peek3(Token![<]) {
            stream.parse::<Token![::]>()?;
            stream.parse::<Token![<]>()?;
            ty = Some(stream.parse()?);
            stream.parse::<Token![>]>()?;
        }
        Ok(Self {
            builtin,
            ident,
            text,
            ty,
        })
    }
}

impl Parser {
    /// The one node in the braces of a function, or of a keyword such as `if`.
    pub(super) fn body(&mut self, stream: ParseStream<'_>, function: &Ident) -> syn::Result<Node> {
        let mut nodes = self.children(stream)?;
        match nodes.len() {
            1 => return Ok(nodes.remove(0)),
            0 => self.error(
                function,
                &format!("`{function}` has no node"),
                "its body is one node, such as `wait(1.0)`",
            ),
            count => {
                let message = format!("`{function}` has {count} top nodes, but takes one");
                self.error(
                    function,
                    &message,
                    "put them under a `sequence` or a `selector`",
                );
            }
        }
        Ok(Node {
            children: nodes,
            ..self.invalid(function)
        })
    }

    pub(super) fn invalid(&mut self, at: &impl ToTokens) -> Node {
        Node::bare(Head::Invalid, self.fragments.origin(at))
    }

    fn children(&mut self, stream: ParseStream<'_>) -> syn::Result<Vec<Node>> {
        let content;
        braced!(content in stream);
        self.separated(&content, "nodes", |this, list| {
            let (attributes, node) = (Attribute::parse_outer(list)?, this.scored_node(list)?);
            Ok(this.attributed(&attributes, node))
        })
    }

    /// Reads on past a wrong or missing separator, so that it is the only error.
    fn separated<T>(
        &mut self,
        stream: ParseStream<'_>,
        what: &str,
        mut element: impl FnMut(&mut Self, ParseStream<'_>) -> syn::Result<T>,
    ) -> syn::Result<Vec<T>> {
        let mut elements = Vec::new();
        while !stream.is_empty() {
            if at_separator(stream) {
                let extra: TokenTree = stream.parse()?;
                self.error(&extra, &format!("unexpected `{extra}`"), "remove it");
                continue;
            }
            elements.push(element(self, stream)?);
            self.comma(stream, what)?;
        }
        Ok(elements)
    }

    fn scored_node(&mut self, stream: ParseStream<'_>) -> syn::Result<Node> {
        if let Some(node) = self.unless_leaf(stream) {
            return node;
        }
        let expression = self.expression(stream)?;
        if stream.parse::<Option<Token![=>]>>()?.is_none() {
            return Ok(self.leaf(expression));
        }
        let score = Some(self.value(None, expression, None));
        Ok(Node {
            score,
            ..self.node(stream)?
        })
    }

    pub(super) fn node(&mut self, stream: ParseStream<'_>) -> syn::Result<Node> {
        let attributes = attributes_with_name(stream)?;
        let node = self.unless_leaf(stream).unwrap_or_else(|| {
            let expression = self.expression(stream)?;
            Ok(self.leaf(expression))
        })?;
        Ok(self.attributed(&attributes, node))
    }

    fn unless_leaf(&mut self, stream: ParseStream<'_>) -> Option<syn::Result<Node>> {
        if self.at_control(stream) {
            return Some(self.control(stream));
        }
        self.at_named_node(stream).then(|| self.named_node(stream))
    }

    /// A name is a node only if the item ends after its parentheses and braces.
    fn at_named_node(&self, stream: ParseStream<'_>) -> bool {
        let ahead = stream.fork();
        let Ok(name) = ahead.parse::<Name>() else {
            return false;
        };
        let inside = |delimiter| {
            let group = ahead.step(|cursor| {
                Ok(cursor
                    .group(delimiter)
                    .map_or((None, *cursor), |(inside, _, rest)| {
                        (Some(inside.token_stream()), rest)
                    }))
            });
            group.unwrap_or_default()
        };
        let settings = inside(Delimiter::Parenthesis);
        let has_children = inside(Delimiter::Brace).is_some();
        let known = name.builtin
            || self.is_node(&name.text)
            || fits_a_leaf_kind(&name.text, settings.as_ref());
        // No expression goes on with a name or a block, so there it is the comma that is missing.
        let ends = at_separator(&ahead)
            || ahead.peek(syn::Ident)
            || ahead.peek(Token![self])
            || ahead.peek(Token![_])
            || ahead.peek(Token![#])
            || ahead.peek(Brace);
        ends && (known || has_children || settings.is_some_and(names_a_setting))
    }

    /// Whether a name is a node however it is used.
    pub(super) fn is_node(&self, name: &str) -> bool {
        self.local_names.contains(name) || Kind::by_name(name).is_some_and(Kind::is_reserved)
    }

    fn named_node(&mut self, stream: ParseStream<'_>) -> syn::Result<Node> {
        let Name {
            builtin,
            ident,
            text,
            mut ty,
        } = stream.parse()?;
        if !builtin
            && !self.is_node(&text)
            && stream.peek(Paren)
            && Kind::by_name(&text).is_some_and(|kind| kind.arity() == Arity::Leaf)
        {
            self.kinds_like_calls.push(ident.clone());
        }
        let head = Head::Name(if builtin { format!("@{text}") } else { text });
        let mut node = Node::bare(head, self.fragments.origin(&ident));
        if stream.peek(Paren) {
            let content;
            parenthesized!(content in stream);
            let argument = |this: &mut Self, list: ParseStream<'_>| {
                let (name, value) = this.argument(list)?;
                let is_stored =
                    stores_a_value(&ident) && name.as_ref().is_none_or(|name| name == "value");
                let ty = is_stored.then(|| ty.take().or_else(|| leading_type(&value)));
                Ok(this.value(name.as_ref(), value, ty.flatten()))
            };
            node.arguments = self.separated(&content, "settings", argument)?;
        }
        if stream.peek(Brace) {
            node.children = self.children(stream)?;
        }
        if ident == "states" && (builtin || !self.local_names.contains("states")) {
            let sigil = if self.local_names.contains("state") {
                "@"
            } else {
                ""
            };
            let children = node.children.into_iter();
            node.children = children.map(|child| as_state(child, sigil)).collect();
        }
        Ok(node)
    }

    pub(super) fn leaf(&mut self, expression: Expr) -> Node {
        self.note_suspect(&expression);
        let origin = self.fragments.origin(&expression);
        Node::bare(
            Head::Expression(self.fragments.expression(expression, true, None)),
            origin,
        )
    }

    fn argument(&mut self, stream: ParseStream<'_>) -> syn::Result<(Option<Ident>, Expr)> {
        let labels =
            stream.peek(syn::Ident) && stream.peek2(Token![:]) && !stream.peek2(Token![::]);
        if !at_named_setting(stream) && !labels {
            return Ok((None, self.expression(stream)?));
        }
        let (name, sign): (Ident, TokenTree) = (stream.parse()?, stream.parse()?);
        if labels {
            self.error(
                &sign,
                "a setting is named with `=`",
                &format!("write `{name} = ...`"),
            );
        }
        Ok((Some(name), self.expression(stream)?))
    }

    /// Half-typed Rust goes to rustc as it is: its errors are better than ours, and an editor can
    /// still complete it.
    pub(super) fn expression(&mut self, stream: ParseStream<'_>) -> syn::Result<Expr> {
        if at_separator(stream) {
            let origin = self.fragments.origin(&Ident::new("here", stream.span()));
            self.diagnostics
                .push(Diagnostic::error(origin, "expected a value before this"));
            return Ok(Expr::Verbatim(quote!(::core::unreachable!())));
        }
        let ahead = stream.fork();
        if let Ok(mut expression) = ahead.parse() {
            stream.advance_to(&ahead);
            precedence::preserve(&mut expression);
            return Ok(expression);
        }
        let tokens = until_separator(stream)?;
        Ok(half_typed(&tokens, located_at(stream.span())))
    }

    pub(super) fn value(
        &mut self,
        name: Option<&Ident>,
        expression: Expr,
        ty: Option<Type>,
    ) -> Argument {
        let name = name.map(|name| (name.unraw().to_string(), self.fragments.origin(name)));
        let origin = self.fragments.origin(&expression);
        Argument {
            name,
            value: Written::Rust(self.fragments.expression(expression, false, ty)),
            origin,
        }
    }
}

/// Reads a child of `states` that is written `name => node` as `state(name) { node }`.
fn as_state(mut node: Node, sigil: &str) -> Node {
    let Some(name) = node.score.take() else {
        return node;
    };
    let state = Node::bare(Head::Name(format!("{sigil}state")), name.origin);
    Node {
        arguments: vec![name],
        children: vec![node],
        ..state
    }
}

/// Whether a name with these settings and no children can be a kind. If not, it is the game's own.
fn fits_a_leaf_kind(name: &str, settings: Option<&TokenStream>) -> bool {
    // Games have functions such as `goto(cx, place)`, and the kind takes only a state's name.
    let is_one_word = |list: &TokenStream| list.clone().into_iter().count() == 1;
    if name == "goto" {
        return settings.is_some_and(is_one_word);
    }
    let has_settings = settings.is_some_and(|list| !list.is_empty());
    Kind::by_name(name).is_some_and(|kind| {
        kind.arity() == Arity::Leaf && !(has_settings && kind.settings.is_empty())
    })
}

fn stores_a_value(kind: &Ident) -> bool {
    kind.unraw() == "task" || kind.unraw() == "decorate"
}

fn at_named_setting(stream: ParseStream<'_>) -> bool {
    stream.peek(syn::Ident) && stream.peek2(Token![=]) && !stream.peek2(Token![==])
}

/// No Rust function is called with `name = value`, so a name before such a list is meant as a node.
fn names_a_setting(list: TokenStream) -> bool {
    let search = |stream: ParseStream<'_>| {
        let mut found = false;
        while !stream.is_empty() {
            found |= at_named_setting(stream);
            stream.parse::<Expr>()?;
            stream.parse::<Option<Token![,]>>()?;
        }
        Ok(found)
    };
    search.parse2(list).unwrap_or_default()
}
