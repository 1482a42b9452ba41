//! The struct's attributes: its derives, its `cfg`s and `#[tree(..)]`.

use bt_compiler::diagnostic::Lint;
use bt_compiler::suggest::nearest;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, ExprLit, Lit, Meta, MetaList, MetaNameValue, Path, Token, parse_quote};

use super::parser::Parser;

/// A derive that bears on the running state.
#[derive(Clone, Copy, PartialEq)]
pub enum Derive {
    Clone,
    Copy,
    Debug,
    PartialEq,
    Serialize,
    Deserialize,
    Reflect,
}

/// Each derive on the struct, with the predicates of the `cfg_attr`s around it.
#[derive(Default)]
pub struct Derives(Vec<(Derive, Vec<TokenStream>)>);

/// When a derive is on: always, or under a `cfg` predicate.
pub struct Condition(Option<TokenStream>);

#[derive(Default)]
pub struct Options {
    pub assets: Option<String>,
    pub allowed: Vec<Lint>,
    /// These paths lead to sets from `kind_set!`.
    pub kinds: Vec<Path>,
    /// Files may call these methods, besides the ones that the compiled files call.
    pub methods: Vec<Ident>,
    pub mods: Option<Span>,
}

impl Condition {
    /// Returns an attribute that makes an item exist only under this condition.
    pub fn cfg(&self) -> TokenStream {
        self.0
            .as_ref()
            .map(|predicate| quote!(#[cfg(#predicate)]))
            .unwrap_or_default()
    }

    /// Returns an attribute that applies only under this condition.
    pub fn attribute(&self, content: &TokenStream) -> TokenStream {
        match &self.0 {
            Some(predicate) => quote!(#[cfg_attr(#predicate, #content)]),
            None => quote!(#[#content]),
        }
    }
}

impl Derives {
    pub fn implicit(saves: bool) -> Self {
        let serde = [Derive::Serialize, Derive::Deserialize]
            .into_iter()
            .filter(|_| saves);
        Self(
            [Derive::Clone, Derive::Debug]
                .into_iter()
                .chain(serde)
                .map(|derive| (derive, Vec::new()))
                .collect(),
        )
    }

    /// The derives that a part of the running state takes over.
    pub fn for_state(&self, with_partial_eq: bool) -> TokenStream {
        let derives = [
            (Derive::Clone, quote!(::core::clone::Clone)),
            (Derive::Copy, quote!(::core::marker::Copy)),
            (Derive::Debug, quote!(::core::fmt::Debug)),
            (Derive::PartialEq, quote!(::core::cmp::PartialEq)),
        ];
        let wanted = derives
            .into_iter()
            .filter(|(derive, _)| with_partial_eq || *derive != Derive::PartialEq);
        let derive = |(derive, path)| Some(self.when(&[derive])?.attribute(&quote!(derive(#path))));
        wanted.filter_map(derive).collect()
    }

    /// Returns the condition under which any of these is derived, or `None` if none ever is.
    pub fn when(&self, any_of: &[Derive]) -> Option<Condition> {
        let cases: Vec<_> = self
            .0
            .iter()
            .filter(|(derive, _)| any_of.contains(derive))
            .map(|(_, all)| all)
            .collect();
        let always = cases.iter().any(|all| all.is_empty());
        (!cases.is_empty())
            .then(|| Condition((!always).then(|| quote!(any(#(all(#(#cases),*)),*)))))
    }
}

fn derive_named(name: &str) -> Option<Derive> {
    Some(match name {
        "Clone" => Derive::Clone,
        "Copy" => Derive::Copy,
        "Debug" => Derive::Debug,
        "PartialEq" => Derive::PartialEq,
        "Serialize" => Derive::Serialize,
        "Deserialize" => Derive::Deserialize,
        "Reflect" => Derive::Reflect,
        _ => return None,
    })
}

fn split_cfg_attr(list: &MetaList) -> Option<(TokenStream, Vec<Meta>)> {
    let mut tokens = list
        .path
        .is_ident("cfg_attr")
        .then(|| list.tokens.clone().into_iter())?;
    let predicate = tokens
        .by_ref()
        .take_while(|token| token.to_string() != ",")
        .collect();
    let inner = syn::parse::Parser::parse2(
        Punctuated::<Meta, Token![,]>::parse_terminated,
        tokens.collect(),
    );
    Some((predicate, inner.ok()?.into_iter().collect()))
}

/// The predicate under which an item exists, unless it always does.
pub(super) fn predicate_of(attributes: &[Attribute]) -> Option<TokenStream> {
    all_cfgs(attributes.iter().map(|attribute| &attribute.meta))
}

pub(super) fn cfg_of(attributes: &[Attribute]) -> TokenStream {
    Condition(predicate_of(attributes)).cfg()
}

fn all_cfgs<'a>(metas: impl Iterator<Item = &'a Meta>) -> Option<TokenStream> {
    let predicate = |meta: &Meta| {
        let list = meta.require_list().ok()?;
        if list.path.is_ident("cfg") {
            return Some(list.tokens.clone());
        }
        let (condition, inner) = split_cfg_attr(list)?;
        all_cfgs(inner.iter()).map(|inner| quote!(any(not(#condition), #inner)))
    };
    let predicates: Vec<_> = metas.filter_map(predicate).collect();
    match &predicates[..] {
        [] | [_] => predicates.into_iter().next(),
        _ => Some(quote!(all(#(#predicates),*))),
    }
}

/// A lint level, in the form that can go on every piece of a function's Rust. An `expect` becomes
/// an `allow`, since only some of the pieces would meet it.
pub(super) fn lint_level(attribute: &Attribute) -> Option<Attribute> {
    let mut level = attribute.clone();
    let Meta::List(list) = &mut level.meta else {
        return None;
    };
    match list.path.get_ident()?.to_string().as_str() {
        "allow" | "warn" | "deny" => {}
        "expect" => list.path = parse_quote!(allow),
        _ => return None,
    }
    Some(level)
}

impl Parser {
    /// Notes the derives, and takes out `Default`, which the macro implements.
    pub(super) fn derives(&mut self, mut attributes: Vec<Attribute>) -> (Derives, Vec<Attribute>) {
        let mut derives = Derives::default();
        for attribute in &mut attributes {
            self.find_derives(&mut attribute.meta, &[], &mut derives);
        }
        (derives, attributes)
    }

    fn find_derives(&mut self, meta: &mut Meta, predicates: &[TokenStream], derives: &mut Derives) {
        let Meta::List(list) = meta else { return };
        if list.path.is_ident("derive")
            && let Ok(paths) = list.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)
        {
            let mut kept = Vec::new();
            for path in paths {
                let name = path.segments.last().map(|last| last.ident.to_string());
                match name.as_deref().unwrap_or_default() {
                    "Default" => {}
                    name @ ("Eq" | "Hash" | "PartialOrd" | "Ord") => self.error(
                        &path,
                        &format!(
                            "a tree cannot derive `{name}`, since its running state may hold floats"
                        ),
                        "remove it, or implement it by hand for the fields that matter",
                    ),
                    name => {
                        derives
                            .0
                            .extend(derive_named(name).map(|derive| (derive, predicates.to_vec())));
                        kept.push(path);
                    }
                }
            }
            list.tokens = quote!(#(#kept),*);
        } else if let Some((predicate, mut inner)) = split_cfg_attr(list) {
            let predicates = [predicates, std::slice::from_ref(&predicate)].concat();
            for meta in &mut inner {
                self.find_derives(meta, &predicates, derives);
            }
            list.tokens = quote!(#predicate, #(#inner),*);
        }
    }

    pub(super) fn options(&mut self, attributes: &[Attribute]) -> Options {
        let help = "`tree` takes `assets = \"dir\"`, `allow(lint)`, `kinds(set)`, `methods(name)` and `mods`";
        let mut options = Options::default();
        for attribute in attributes {
            let Ok(list) =
                attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)
            else {
                self.error(attribute, "malformed `tree` attribute", help);
                continue;
            };
            for option in &list {
                match option {
                    Meta::NameValue(MetaNameValue {
                        path,
                        value:
                            Expr::Lit(ExprLit {
                                lit: Lit::Str(folder),
                                ..
                            }),
                        ..
                    }) if path.is_ident("assets") => {
                        options.assets = Some(folder.value());
                    }
                    Meta::List(lints) if lints.path.is_ident("allow") => {
                        self.lints(lints, &mut options.allowed);
                    }
                    Meta::List(sets) if sets.path.is_ident("kinds") => {
                        let parse = |list: ParseStream<'_>| {
                            list.parse_terminated(Path::parse_mod_style, Token![,])
                        };
                        match sets.parse_args_with(parse) {
                            Ok(paths) => options.kinds.extend(paths),
                            Err(error) => self.syntax_error(&error),
                        }
                    }
                    Meta::List(names) if names.path.is_ident("methods") => {
                        match names
                            .parse_args_with(Punctuated::<Ident, Token![,]>::parse_terminated)
                        {
                            Ok(names) => options.methods.extend(names),
                            Err(error) => self.syntax_error(&error),
                        }
                    }
                    Meta::Path(path) if path.is_ident("mods") => {
                        options.mods = Some(crate::tokens::ends(path).0);
                    }

                    _ => self.error(option, "unknown option", help),
                }
            }
        }
        options
    }

    fn lints(&mut self, list: &MetaList, allowed: &mut Vec<Lint>) {
        let names = Lint::ALL.map(Lint::name);
        for token in list
            .tokens
            .clone()
            .into_iter()
            .filter(|token| token.to_string() != ",")
        {
            let name = token.to_string();
            if let Some(lint) = Lint::ALL.into_iter().find(|lint| lint.name() == name) {
                allowed.push(lint);
            } else {
                let help = nearest(&name, names).map_or_else(
                    || format!("the lints are `{}`", names.join("`, `")),
                    |similar| format!("did you mean `{similar}`?"),
                );
                self.error(&token, &format!("unknown lint `{name}`"), &help);
            }
        }
    }
}
