//! Parses a macro's input.

mod attributes;
mod blackboard;
mod control;
mod escapes;
mod forms;
mod fragments;
mod items;
mod lifetimes;
mod local;
mod name;
mod node;
mod parser;
mod plain_control;
mod precedence;
mod sets;
mod tick;
mod words;

use std::collections::BTreeMap;
use std::path::Path;

use bt_compiler::diagnostic::Diagnostic;
use bt_compiler::limits::MAX_DEPTH;
use bt_compiler::model::{Operation, Tree};
use bt_compiler::names::upper_camel_case;
use bt_compiler::resolve::{Game, Top};
use bt_compiler::source::Origin;
use bt_compiler::syntax::{self, Local, Node};
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser as _};
use syn::{Attribute, GenericParam, LitStr, Token, Visibility};

pub use attributes::{Derive, Derives};
pub use blackboard::{Blackboard, Field};
pub use forms::literal;
pub use fragments::{Fragment, Fragments};
pub use items::Item;
pub use local::LocalSignature;
pub use parser::Macro;
pub use plain_control::Suspect;
pub use sets::{JoinedSet, KindSet, as_path};
pub use tick::Tick;
pub use words::Words;

use crate::tokens;
use parser::Parser;

/// This limit leaves room for the deepest tree, and as much again for the Rust in its leaves.
const MAX_NESTING: usize = 2 * MAX_DEPTH;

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
    /// Each of `locals` has a signature here, with the Rust that bt-compiler does not hold.
    pub signatures: Vec<LocalSignature>,
    pub fragments: Fragments,
    /// The kinds that are written as a call of a function of the game's would be.
    pub kinds_like_calls: Vec<Ident>,
    pub suspects: Vec<Suspect>,
    pub written: Vec<Item>,
    /// These are the listed sets that have handed over their tokens so far.
    pub sets: Vec<JoinedSet>,
    fields: Vec<syntax::Field>,
    generics: Vec<String>,
    tick_parameters: Vec<syntax::Field>,
}

/// bt-core's features.
#[derive(Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "each is on or off")]
pub struct Features {
    pub mods: bool,
    pub reflect: bool,
    pub reload: bool,
    pub serde: bool,
    pub trace: bool,
}

pub enum Source {
    Inline(Box<Node>),
    File(String, Origin),
}

#[derive(Default)]
struct Items {
    blackboard: Option<Blackboard>,
    tick: Option<Tick>,
    top: Option<Node>,
    locals: Vec<(Local, LocalSignature)>,
    /// Whether the struct or a function could not be read.
    incomplete: bool,
}

impl Input {
    /// Parses a macro's input. It fails only if there is no struct to generate.
    pub fn parse(which: Macro, tokens: TokenStream) -> syn::Result<(Self, Vec<Diagnostic>)> {
        let mut parser = Parser::default();
        let input = parser.input(which, tokens)?;
        Ok((input, parser.diagnostics))
    }

    pub fn top(&self) -> Top<'_> {
        match &self.source {
            Source::Inline(node) => Top::Node(node),
            Source::File(path, origin) => Top::File(path, *origin),
        }
    }

    /// The methods that a new version of a file, or a mod, may call.
    pub fn methods(&self, tree: &Tree) -> BTreeMap<String, Option<Span>> {
        let called = tree
            .nodes()
            .iter()
            .filter_map(|node| match &node.operation {
                Operation::Call { method } => Some((method.name.clone(), None)),
                _ => None,
            });
        let listed = self.blackboard.options.methods.iter();
        listed
            .map(|method| (method.to_string(), Some(method.span())))
            .chain(called)
            .collect()
    }

    /// Whether the struct derives one of these traits of serde's, under any `cfg`.
    pub fn has_serde(&self, any_of: &[Derive]) -> bool {
        self.features.serde && self.blackboard.derives.when(any_of).is_some()
    }

    pub fn is_saved(&self) -> bool {
        self.has_serde(&[Derive::Serialize, Derive::Deserialize])
    }

    pub fn is_subtree_of_a_set(&self, origin: Origin) -> bool {
        let mut joined = self.sets.iter().flat_map(|set| set.locals.clone());
        joined.any(|local| self.locals[local].origin == origin)
    }

    /// The Rust around the tree, as the compiler sees it.
    pub fn game(&self) -> Game<'_> {
        Game {
            locals: &self.locals,
            fields: &self.fields,
            keys: &[],
            generics: &self.generics,
            tick_parameters: &self.tick_parameters,
            generic_context: self.tick.is_implicit(),
        }
    }
}

impl Parser {
    fn input(&mut self, which: Macro, tokens: TokenStream) -> syn::Result<Input> {
        let mut tokens = tokens.into_iter().peekable();
        // Each set puts its tokens in front, in braces.
        let mut sets = Vec::new();
        while let Some(TokenTree::Group(set)) = tokens.next_if(is_braced) {
            sets.insert(0, syn::parse2::<KindSet>(set.stream()).ok());
        }
        let (Some(krate), Some(features)) = (tokens.next(), tokens.next()) else {
            return Err(syn::Error::new(
                Span::call_site(),
                "use this macro through bt-core",
            ));
        };
        let features = Features {
            mods: tokens::mention(&features, "mods"),
            reflect: tokens::mention(&features, "reflect"),
            reload: tokens::mention(&features, "reload"),
            serde: tokens::mention(&features, "serde"),
            trace: tokens::mention(&features, "trace"),
        };
        let span = tokens.peek().map_or_else(Span::call_site, TokenTree::span);
        let path = (which == Macro::IncludeTree)
            .then(|| path(tokens.next(), span))
            .transpose()?;
        let written = items::split(tokens.collect());
        // A subtree may be called before it is defined.
        let of_sets = sets.iter().flatten().flat_map(KindSet::subtree_names);
        self.local_names = items::subtree_names(&written).chain(of_sets).collect();
        let mut items = self.items(which, &written);
        let struct_name = written.iter().find_map(|item| item.name("struct"));
        // Any crate can turn the feature on, which must not ask more of this one's tasks.
        let saves = features.serde && items.locals.is_empty();
        let blackboard = match (items.blackboard.take(), struct_name, &path) {
            (Some(blackboard), ..) => blackboard,
            (None, Some(name), _) => {
                // The signature may name the generics of a struct that could not be parsed.
                items.tick = None;
                Blackboard::implicit(name.clone(), saves)
            }
            (None, None, Some(path)) => Blackboard::implicit(self.name_after(path), saves),
            (None, None, None) => {
                let message = "a tree begins with its struct, such as `struct Guard;`";
                return Err(syn::Error::new(span, message));
            }
        };
        let sets = self.join_sets(&sets, &blackboard.options.kinds, &mut items);
        match &items.tick {
            Some(tick) => self.check_parameter_names(tick, &items.locals),
            None if items.incomplete => {}
            None => self.check_that_tick_is_optional(which, &blackboard, &items.locals),
        }
        self.check_options(&blackboard, features, items.tick.is_some());
        let source = match (path, items.top) {
            // The nodes would only give errors about the fields, parameters and subtrees that could
            // not be parsed.
            _ if items.incomplete => Source::Inline(Box::new(self.invalid(&blackboard.name))),
            (Some(path), _) => Source::File(path.value(), self.fragments.origin(&path)),
            (None, top) => Source::Inline(Box::new(
                top.unwrap_or_else(|| self.invalid(&blackboard.name)),
            )),
        };
        // Their Rust cannot compile without the names that `tick` gives.
        if items.tick.is_none() {
            items.locals = items.locals.into_iter().map(local::emptied).collect();
        }
        let (locals, signatures) = items.locals.into_iter().unzip();
        let tick = items.tick.unwrap_or_else(|| Tick::implicit(&blackboard));
        let generics = blackboard
            .generics
            .params
            .iter()
            .chain(&tick.generics.params);
        let fields = blackboard.fields.iter().map(|field| syntax::Field {
            name: field.name.unraw().to_string(),
            ty: self.fragments.ty(&field.ty),
            words: field.word_names(),
        });
        let fields = fields.collect();
        let seconds = syn::parse_quote!(__bt::f32);
        let parameters = tick.lent().map(|(name, ty)| (name, &*ty.elem));
        let parameters = parameters
            .chain([(&tick.dt, &seconds)])
            .map(|(name, ty)| syntax::Field {
                name: name.unraw().to_string(),
                ty: self.fragments.stored_type(ty.clone()),
                words: Vec::new(),
            });
        Ok(Input {
            fields,
            generics: generics
                .map(|generic| generic_name(generic).to_string())
                .collect(),
            tick_parameters: parameters.collect(),
            krate,
            features,
            span,
            source,
            tick,
            blackboard,
            locals,
            signatures,
            written,
            sets,
            fragments: std::mem::take(&mut self.fragments),
            suspects: std::mem::take(&mut self.suspects),
            kinds_like_calls: std::mem::take(&mut self.kinds_like_calls),
        })
    }

    fn items(&mut self, which: Macro, written: &[Item]) -> Items {
        let mut items = Items::default();
        for item in written {
            let parse = |stream: ParseStream<'_>| self.item(stream, which, &mut items);
            let parsed = match tokens::nested_beyond(item.tokens(), MAX_NESTING) {
                Some(span) => Err(syn::Error::new(
                    span,
                    format!("this is nested too deeply: a tree has at most {MAX_DEPTH} levels"),
                )),
                None => parse.parse2(item.tokens()),
            };
            if let Err(error) = parsed {
                self.syntax_error(&error);
                items.incomplete |= item.name("struct").or(item.name("fn")).is_some();
            }
        }
        items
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
                let help = "another tree takes another macro call, and other types go outside";
                self.error(&blackboard.name, "a tree has one struct", help);
            }
            items.blackboard.get_or_insert(blackboard);
        } else if !stream.peek(Token![fn]) {
            return Err(stream.error("expected `struct` or `fn`; other items go outside the macro"));
        } else if function_name(stream)? != "tick" {
            items.locals.push(self.local(stream, attributes)?);
        } else if items.tick.is_some() {
            let help = "remove this one, or make it a subtree with another name";
            self.error(&function_name(stream)?, "a tree has one `tick`", help);
            stream.parse::<TokenStream>()?;
        } else {
            let (tick, top) = self.tick(stream, attributes, which)?;
            (items.tick, items.top) = (Some(tick), top);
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

    fn check_options(
        &mut self,
        Blackboard { options, .. }: &Blackboard,
        features: Features,
        has_tick: bool,
    ) {
        if let Some(span) = options.mods.filter(|_| !features.mods) {
            let help = "add bt-live to Cargo.toml, with `features = [\"mods\"]`";
            self.error(
                &Ident::new("mods", span),
                "mods need bt-live's `mods` feature",
                help,
            );
        }
        if let Some(method) = options.methods.first().filter(|_| !has_tick) {
            let help = format!("add a signature such as `{};`", tick::EXAMPLE);
            self.error(method, "`methods` needs to know the context's type", &help);
        }
    }

    fn check_parameter_names(&mut self, tick: &Tick, locals: &[(Local, LocalSignature)]) {
        let own: Vec<_> = tick
            .lent()
            .map(|(name, _)| name)
            .chain([&tick.dt])
            .collect();
        for &name in &own {
            let text = name.unraw().to_string();
            if self.is_node(&text) {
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
        for name in parameters.filter(|name| own.contains(name)) {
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
        Ident::new(&name, tokens::located_at(path.span()))
    }
}

fn is_braced(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

fn path(token: Option<TokenTree>, span: Span) -> syn::Result<LitStr> {
    let tokens = items::ungrouped(token.into_token_stream());
    let path = match &tokens[..] {
        [literal @ TokenTree::Literal(_)] => syn::parse2(literal.to_token_stream()).ok(),
        _ => None,
    };
    let message =
        "expected the path of a `.tbt` file as a string literal, such as \"AI/Guard.tbt\"";
    path.ok_or_else(|| syn::Error::new(span, message))
}

fn function_name(stream: ParseStream<'_>) -> syn::Result<Ident> {
    let ahead = stream.fork();
    ahead.parse::<Token![fn]>()?;
    ahead.parse()
}

fn generic_name(parameter: &GenericParam) -> &Ident {
    match parameter {
        GenericParam::Type(parameter) => &parameter.ident,
        GenericParam::Const(parameter) => &parameter.ident,
        GenericParam::Lifetime(parameter) => &parameter.lifetime.ident,
    }
}
