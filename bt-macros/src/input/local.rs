//! Local subtrees.

use bt_compiler::syntax::{Head, Local, Node, Parameter, Sort};
use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Attribute, Lifetime, LitStr, Token, Type, parenthesized, token};

use super::{Parser, name_elided_lifetimes, node};
use crate::tokens;

pub struct LocalSignature {
    pub parameters: Vec<(Ident, Type)>,
    /// Its `#[allow(..)]` and the like, which go on each piece of its Rust.
    pub lint_levels: Vec<Attribute>,
}

impl Parser {
    pub(super) fn local(
        &mut self,
        stream: ParseStream<'_>,
        attributes: Vec<Attribute>,
    ) -> syn::Result<(Local, LocalSignature)> {
        stream.parse::<Token![fn]>()?;
        let name: Ident = stream.parse()?;
        if stream.peek(Token![<]) {
            return Err(stream.error("a subtree cannot be generic"));
        }
        let (parameters, typed) = self.parameters(stream)?.into_iter().unzip();
        if !stream.peek(token::Brace) {
            return Err(stream
                .error("expected the subtree's top node in braces; a subtree has no return type"));
        }
        let body = self.body(stream, &name)?;
        let origin = self.fragments.origin(&name);
        let mut local = Local {
            name: name.unraw().to_string(),
            keys: Vec::new(),
            parameters,
            body,
            origin,
        };
        let mut signature = LocalSignature {
            parameters: typed,
            lint_levels: Vec::new(),
        };
        for attribute in attributes {
            match attribute.path().get_ident().map(Ident::to_string).as_deref() {
                Some("doc") => {}
                Some("allow" | "warn" | "deny") => signature.lint_levels.push(attribute),
                Some("node") => match attribute.parse_args::<LitStr>() {
                    Ok(key) => local.keys.push((key.value(), self.fragments.origin(&key))),
                    Err(_) => self.error(&attribute, "`node` takes the kind's key", "write `#[node(\"game.ammo\")]`"),
                },
                _ => self.error(
                    &attribute,
                    "a subtree cannot have this attribute",
                    "it takes doc comments, `#[node(\"key\")]`, `#[allow]`, `#[warn]` and `#[deny]`",
                ),
            }
        }
        Ok((local, signature))
    }

    fn parameters(
        &mut self,
        stream: ParseStream<'_>,
    ) -> syn::Result<Vec<(Parameter, (Ident, Type))>> {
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
                parameters.push(self.parameter(&list)?);
            }
            if !list.is_empty() {
                list.parse::<Token![,]>()?;
            }
        }
        Ok(parameters)
    }

    fn parameter(&mut self, list: ParseStream<'_>) -> syn::Result<(Parameter, (Ident, Type))> {
        let name: Ident = list.parse()?;
        list.parse::<Token![:]>()?;
        let mut ty: Type = list.parse()?;
        // An argument is kept from one tick to the next.
        name_elided_lifetimes(&mut ty, &mut |span| Lifetime::new("'static", span));
        let default = match list.parse::<Option<Token![=]>>()? {
            Some(_) => Some(self.value(None, node::expression(list)?)),
            None => None,
        };
        let origin = self.fragments.origin(&name);
        Ok((
            Parameter {
                name: name.unraw().to_string(),
                sort: sort(&ty),
                default,
                origin,
            },
            (name, ty),
        ))
    }
}

/// The same subtree, with nothing in it.
pub(super) fn emptied((local, signature): (Local, LocalSignature)) -> (Local, LocalSignature) {
    let body = Node {
        head: Head::Invalid,
        arguments: Vec::new(),
        children: Vec::new(),
        ..local.body
    };
    (Local { body, ..local }, signature)
}

fn sort(ty: &Type) -> Sort {
    let integer = |min, max| Sort::Integer { min, max };
    match tokens::squeezed(ty).as_str() {
        "f32" => Sort::F32,
        "f64" => Sort::F64,
        "bool" => Sort::Flag,
        "&'staticstr" => Sort::Text,
        "[f32;3]" => Sort::Position,
        "u8" => integer(0, u8::MAX.into()),
        "u16" => integer(0, u16::MAX.into()),
        "u32" => integer(0, u32::MAX.into()),
        "u64" | "usize" => integer(0, u64::MAX.into()),
        "u128" => integer(0, i128::MAX),
        "i8" => integer(i8::MIN.into(), i8::MAX.into()),
        "i16" => integer(i16::MIN.into(), i16::MAX.into()),
        "i32" => integer(i32::MIN.into(), i32::MAX.into()),
        "i64" | "isize" => integer(i64::MIN.into(), i64::MAX.into()),
        "i128" => integer(i128::MIN, i128::MAX),
        _ => Sort::Other,
    }
}
