//! Local subtrees.

use std::sync::Arc;

use bt_compiler::source::Origin;
use bt_compiler::syntax::{Head, KeyType, Local, Node, Parameter, Rust, Sort};
use proc_macro2::Ident;
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, Generics, LitStr, ReturnType, Token, Type, parenthesized};

use super::attributes::lint_level;
use super::parser::Parser;
use super::words::Words;
use crate::tokens;

pub struct LocalSignature {
    pub parameters: Vec<Ident>,
    /// The function's `#[allow(..)]` and the like go on each piece of its Rust.
    pub lint_levels: Vec<Attribute>,
    /// This is the function's doc comment, on one line.
    pub about: String,
}

/// What a parameter's attributes offer to files.
#[derive(Default)]
struct Offer {
    words: Vec<String>,
    variants: Option<Words>,
    holds: Option<KeyType>,
}

impl Parser {
    pub(super) fn local(
        &mut self,
        stream: ParseStream<'_>,
        attributes: Vec<Attribute>,
    ) -> syn::Result<(Local, LocalSignature)> {
        stream.parse::<Token![fn]>()?;
        let name: Ident = stream.parse()?;
        let generics: Generics = stream.parse()?;
        if generics.lt_token.is_some() {
            let message = "a subtree cannot be generic, since the tree stores its arguments";
            return Err(syn::Error::new_spanned(generics, message));
        }
        let (parameters, names) = self.parameters(stream)?.into_iter().unzip();
        if let returned @ ReturnType::Type(..) = stream.parse()? {
            let help = "its body is a node, not a function's body; ordinary functions go outside the macro";
            self.error(&returned, "a subtree has no return type", help);
        }
        let body = self.body(stream, &name)?;
        let holes = holes(&body, self.local_names.contains("child"));
        if holes > 1 {
            let help = "each node stands in one place; move `child` to where the branches meet";
            self.error(&name, &format!("`{name}` has more than one `child`"), help);
        }
        let origin = self.fragments.origin(&name);
        let mut local = Local {
            name: name.unraw().to_string(),
            keys: Vec::new(),
            parameters,
            body: Some(body),
            takes_child: holes > 0,
            lasts: true,
            origin,
        };
        let mut signature = LocalSignature {
            parameters: names,
            lint_levels: Vec::new(),
            about: about(&attributes),
        };
        for attribute in attributes {
            if let Some(level) = lint_level(&attribute) {
                signature.lint_levels.push(level);
            } else if attribute.path().is_ident("node") {
                local.keys.extend(self.node_key(&attribute));
            } else if !attribute.path().is_ident("doc") {
                let help =
                    "it takes doc comments, `#[node(\"key\")]` and lint levels such as `#[allow]`";
                self.error(&attribute, "a subtree cannot have this attribute", help);
            }
        }
        Ok((local, signature))
    }

    fn node_key(&mut self, attribute: &Attribute) -> Option<(String, Origin)> {
        let Ok(key) = attribute.parse_args::<LitStr>() else {
            let help = "write `#[node(\"game.ammo\")]`";
            self.error(attribute, "`node` takes the kind's key", help);
            return None;
        };
        Some((key.value(), self.fragments.origin(&key)))
    }

    fn parameters(&mut self, stream: ParseStream<'_>) -> syn::Result<Vec<(Parameter, Ident)>> {
        let list;
        parenthesized!(list in stream);
        let mut parameters = Vec::new();
        while !list.is_empty() {
            if list.peek(Token![&]) || list.peek(Token![self]) {
                let receiver: syn::Receiver = list.parse()?;
                self.error(
                    &receiver,
                    "a subtree does not list `self`",
                    "`self` and the parameters of `tick` are in scope in every node",
                );
            } else {
                parameters.push(self.parameter(&list, parameters.len())?);
            }
            self.comma(&list, "parameters")?;
        }
        Ok(parameters)
    }

    /// Reads what a parameter's attributes say of how a file gives it.
    fn offer(&mut self, attributes: &[Attribute], name: &Ident, ty: &Type, sort: Sort) -> Offer {
        let mut offer = Offer::default();
        for attribute in attributes {
            let texts =
                attribute.parse_args_with(Punctuated::<LitStr, Token![,]>::parse_terminated);
            let texts = texts.ok().filter(|texts| !texts.is_empty());
            let holds = attribute.parse_args::<Ident>().ok();
            let holds = holds.and_then(|word| KeyType::of_value(&word.to_string()));
            let marker = attribute.path().get_ident().map(Ident::to_string);
            match (marker.as_deref().unwrap_or_default(), texts, sort) {
                ("words", Some(texts), Sort::Text) => {
                    offer.words.extend(texts.iter().map(LitStr::value));
                }
                ("words", Some(_), _) => {
                    let help = "change its type, or list an enum's variants without quotes";
                    self.error(name, "a parameter with quoted `words` is a `&str`", help);
                }
                ("words", None, Sort::Other) => {
                    offer.variants = self.variants(attribute, ty);
                    offer.words = offer.variants.iter().flat_map(Words::names).collect();
                }
                ("setting", _, Sort::Other) if holds.is_some() => offer.holds = holds,
                _ => {
                    let help = "a `&str` takes `#[words(\"head\", \"legs\")]`, an enum `#[words(Head, Legs)]`, and a type of your own `#[setting(..)]` with `number`, `flag`, `position` or `object`";
                    self.error(attribute, "this parameter cannot have this attribute", help);
                }
            }
        }
        offer
    }

    /// The two conversions of `Parameter`.
    fn conversions(&mut self, offer: &Offer, ty: &Type) -> [Arc<Rust>; 2] {
        let span = tokens::located_at(tokens::ends(ty).0);
        let conversions = match &offer.variants {
            Some(words) => [words.parser(), words.parser()],
            None => [
                quote_spanned!(span=> __bt::converted::<#ty>),
                quote!({ #[allow(unused_imports)] use __bt::TypeOtherwise as _; <__bt::TypeProbe<#ty>>::converted }),
            ],
        };
        conversions.map(|tokens| self.fragments.verbatim(&tokens).into())
    }

    fn parameter(
        &mut self,
        list: ParseStream<'_>,
        position: usize,
    ) -> syn::Result<(Parameter, Ident)> {
        let attributes = Attribute::parse_outer(list)?;
        if let Some(mutable) = list.parse::<Option<Token![mut]>>()? {
            let help = "keep what changes in a field of the struct";
            self.error(&mutable, "a subtree's argument cannot change", help);
        }
        let name = match list.parse::<Option<Token![_]>>()? {
            Some(unnamed) => Ident::new(&format!("_{position}"), unnamed.span),
            None => list.parse()?,
        };
        list.parse::<Token![:]>()?;
        let written: Type = list.parse()?;
        let ty = self.fragments.stored_type(written.clone());
        let offer = self.offer(&attributes, &name, &written, Sort::of(&ty.text));
        let sort = Sort::of_parameter(&ty.text, !offer.words.is_empty(), offer.holds);
        let conversions =
            matches!(sort, Sort::Converted(_)).then(|| self.conversions(&offer, &written));
        let default = match list.parse::<Option<Token![=]>>()? {
            Some(_) => {
                let default = self.expression(list)?;
                Some(self.value(None, default, None))
            }
            None => None,
        };
        let origin = self.fragments.origin(&name);
        Ok((
            Parameter {
                name: name.unraw().to_string(),
                sort,
                words: offer.words,
                conversions,
                ty: Some(ty),
                is_optional: default.is_some(),
                default,
                origin,
            },
            name,
        ))
    }
}

/// Returns the same subtree with an empty body.
pub(super) fn emptied((local, signature): (Local, LocalSignature)) -> (Local, LocalSignature) {
    let body = Some(Node::bare(Head::Invalid, local.origin));
    (Local { body, ..local }, signature)
}

/// A local subtree that has the name `child` wins over the kind.
fn holes(node: &Node, is_name_taken: bool) -> usize {
    let is_one = matches!(&node.head, Head::Name(name) if name == "@child" || name == "child" && !is_name_taken);
    let beneath = node
        .children
        .iter()
        .map(|child| holes(child, is_name_taken));
    usize::from(is_one) + beneath.sum::<usize>()
}

fn about(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| {
        let doc = attribute
            .meta
            .require_name_value()
            .ok()
            .filter(|pair| pair.path.is_ident("doc"))?;
        Some(
            syn::parse2::<LitStr>(doc.value.to_token_stream())
                .ok()?
                .value(),
        )
    };
    let text = attributes
        .iter()
        .filter_map(line)
        .collect::<Vec<_>>()
        .join(" ");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
