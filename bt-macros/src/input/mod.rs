//! Parses a macro's input.

mod attributes;
mod blackboard;
mod fragments;
mod local;
mod node;
mod tick;

use std::collections::HashSet;
use std::path::Path;

use bt_compiler::diagnostic::Diagnostic;
use bt_compiler::limits::MAX_DEPTH;
use bt_compiler::names::upper_camel_case;
use bt_compiler::source::Origin;
use bt_compiler::syntax::{Local, Node};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser as _};
use syn::{Attribute, LitStr, Token, Visibility};

pub use attributes::{Condition, Derive};
pub use blackboard::{Blackboard, Field};
pub use fragments::{Fragments, peeled};
pub use local::LocalSignature;
pub use tick::{Tick, name_elided_lifetimes};

use crate::tokens;

/// Room for the deepest tree, with as much again for the Rust in its leaves.
const MAX_NESTING: usize = 2 * MAX_DEPTH;

#[derive(Clone, Copy, PartialEq)]
pub enum Macro {
    BehaviorTree,
    IncludeTree,
}

pub struct Input {
    /// The user's name for `bt_core`.
    pub krate: TokenTree,
    pub features: Features,
    /// The first token that the user wrote.
    pub span: Span,
    pub source: Source,
    pub blackboard: Blackboard,
    pub tick: Tick,
    pub locals: Vec<Local>,
    /// What only Rust knows of each of `locals`.
    pub signatures: Vec<LocalSignature>,
    pub fragments: Fragments,
}

/// bt-core's features.
#[derive(Clone, Copy)]
pub struct Features {
    pub serde: bool,
    pub trace: bool,
}

pub enum Source {
    Inline(Box<Node>),
    File(String, Origin),
}

/// Collects fragments and mistakes while it parses. A mistake in a node leaves the rest readable;
/// one in the items around the nodes is a [`syn::Error`].
#[derive(Default)]
struct Parser {
    local_names: HashSet<String>,
    fragments: Fragments,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Default)]
struct Items {
    blackboard: Option<Blackboard>,
    tick: Option<(Tick, Option<Node>)>,
    locals: Vec<(Local, LocalSignature)>,
}

impl Input {
    pub fn parse(which: Macro, tokens: TokenStream) -> syn::Result<(Self, Vec<Diagnostic>)> {
        if let Some(span) = tokens::nested_beyond(tokens.clone(), MAX_NESTING) {
            let message =
                format!("this is nested too deeply: a tree has at most {MAX_DEPTH} levels");
            return Err(syn::Error::new(span, message));
        }
        let mut parser = Parser {
            local_names: function_names(&tokens),
            ..Parser::default()
        };
        let input = (|stream: ParseStream<'_>| parser.input(which, stream)).parse2(tokens)?;
        Ok((input, parser.diagnostics))
    }
}

/// A subtree may be called before it is defined.
fn function_names(tokens: &TokenStream) -> HashSet<String> {
    let tokens: Vec<_> = tokens.clone().into_iter().collect();
    let names = tokens.windows(2).filter_map(|pair| match pair {
        [TokenTree::Ident(keyword), TokenTree::Ident(name)]
            if keyword == "fn" && name != "tick" =>
        {
            Some(name.unraw().to_string())
        }
        _ => None,
    });
    names.collect()
}

impl Parser {
    fn input(&mut self, which: Macro, stream: ParseStream<'_>) -> syn::Result<Input> {
        let krate = stream.parse()?;
        let features: TokenTree = stream.parse()?;
        let features = Features {
            serde: tokens::mention(&features, "serde"),
            trace: tokens::mention(&features, "trace"),
        };
        let span = stream.span();
        let path = (which == Macro::IncludeTree)
            .then(|| path(stream))
            .transpose()?;
        let mut items = Items::default();
        while !stream.is_empty() {
            self.item(stream, which, &mut items)?;
        }
        let blackboard = match (items.blackboard, &path) {
            (Some(blackboard), _) => blackboard,
            (None, Some(path)) => Blackboard::implicit(self.name_after(path), features),
            (None, None) => {
                return Err(syn::Error::new(
                    span,
                    "a tree begins with its struct, such as `struct Guard;`",
                ));
            }
        };
        let (tick, body) = items.tick.unzip();
        if tick.is_none() {
            self.check_that_tick_is_optional(which, &blackboard, &items.locals);
        }
        if let Some(tick) = &tick {
            self.check_parameter_names(tick, &items.locals);
        }
        let source = match (path, body.flatten()) {
            (Some(path), _) => Source::File(path.value(), self.fragments.origin(&path)),
            (None, Some(body)) => Source::Inline(Box::new(body)),
            (None, None) => Source::Inline(Box::new(self.invalid(&blackboard.name))),
        };
        // Their Rust cannot compile without the names that `tick` gives.
        let locals = if tick.is_some() {
            items.locals
        } else {
            items.locals.into_iter().map(local::emptied).collect()
        };
        let (locals, signatures) = locals.into_iter().unzip();
        let (tick, fragments) = (
            tick.unwrap_or_else(Tick::implicit),
            std::mem::take(&mut self.fragments),
        );
        Ok(Input {
            krate,
            features,
            span,
            source,
            blackboard,
            tick,
            locals,
            signatures,
            fragments,
        })
    }

    fn item(
        &mut self,
        stream: ParseStream<'_>,
        which: Macro,
        items: &mut Items,
    ) -> syn::Result<()> {
        let attributes = Attribute::parse_outer(stream)?;
        let visibility: Visibility = stream.parse()?;
        if stream.peek(Token![struct]) {
            let blackboard = self.blackboard(stream, attributes, visibility)?;
            if items.blackboard.is_some() {
                let message = "a tree has one struct; another tree takes another macro call";
                return Err(syn::Error::new(blackboard.name.span(), message));
            }
            items.blackboard = Some(blackboard);
        } else if !stream.peek(Token![fn]) {
            return Err(stream.error("expected `struct` or `fn`; other items go outside the macro"));
        } else if function_name(stream)? != "tick" {
            items.locals.push(self.local(stream, attributes)?);
        } else if items.tick.is_some() {
            return Err(syn::Error::new(
                function_name(stream)?.span(),
                "a tree has one `tick`",
            ));
        } else {
            items.tick = Some(self.tick(stream, attributes, which)?);
        }
        Ok(())
    }

    fn check_that_tick_is_optional(
        &mut self,
        which: Macro,
        blackboard: &Blackboard,
        locals: &[(Local, LocalSignature)],
    ) {
        if which == Macro::BehaviorTree {
            let help = format!(
                "add `{} {{ ... }}`, with the top node for its body",
                tick::EXAMPLE
            );
            self.error(&blackboard.name, "this tree has no `tick`", &help);
        } else if let Some((local, _)) = locals.first() {
            let error =
                Diagnostic::error(local.origin, "a subtree needs to know the context's type");
            self.diagnostics
                .push(error.help(format!("add a signature such as `{};`", tick::EXAMPLE)));
        }
    }

    fn check_parameter_names(&mut self, tick: &Tick, locals: &[(Local, LocalSignature)]) {
        let own = [&tick.cx, &tick.dt];
        for name in own {
            let text = name.unraw().to_string();
            if self.local_names.contains(&text)
                || bt_compiler::catalog::Kind::by_name(&text).is_some()
            {
                self.error(
                    name,
                    &format!("the parameter `{name}` is named like a node"),
                    "rename the parameter",
                );
            }
        }
        let parameters = locals
            .iter()
            .flat_map(|(_, signature)| &signature.parameters);
        for (name, _) in parameters.filter(|(name, _)| own.contains(&name)) {
            let help = "the parameters of `tick` are in scope in every node, so leave this one out or rename it";
            self.error(
                name,
                &format!("`tick` has a parameter `{name}` already"),
                help,
            );
        }
    }

    fn name_after(&mut self, path: &LitStr) -> Ident {
        let slashed = path.value().replace('\\', "/");
        let stem = Path::new(&slashed)
            .file_stem()
            .and_then(|stem| stem.to_str());
        let name = stem.and_then(upper_camel_case).unwrap_or_else(|| {
            self.error(
                path,
                "no struct can be named after this file",
                "name one after the path: `\"...\", pub struct Guard;`",
            );
            "Unnamed".to_owned()
        });
        Ident::new(&name, crate::escapes::located_at(path.span()))
    }

    fn error(&mut self, at: &impl ToTokens, message: &str, help: &str) {
        let origin = self.fragments.origin(at);
        self.diagnostics
            .push(Diagnostic::error(origin, message).help(help));
    }
}

fn path(stream: ParseStream<'_>) -> syn::Result<LitStr> {
    let path = stream.parse().map_err(|error| {
        syn::Error::new(
            error.span(),
            "expected the path of a `.tbt` file as a string literal, such as \"AI/Guard.tbt\"",
        )
    })?;
    if !stream.is_empty() {
        stream.parse::<Token![,]>()?;
    }
    Ok(path)
}

fn function_name(stream: ParseStream<'_>) -> syn::Result<Ident> {
    let ahead = stream.fork();
    ahead.parse::<Token![fn]>()?;
    ahead.parse()
}
