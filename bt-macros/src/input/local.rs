//! Local subtrees.

use bt_compiler::source::Origin;
use bt_compiler::syntax::{Head, Local, Node, Parameter, Sort};
use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Attribute, Generics, LitStr, ReturnType, Token, parenthesized};

use super::attributes::lint_level;
use super::parser::Parser;

pub struct LocalSignature {
    pub parameters: Vec<Ident>,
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
        let body = Some(self.body(stream, &name)?);
        let origin = self.fragments.origin(&name);
        let mut local = Local {
            name: name.unraw().to_string(),
            keys: Vec::new(),
            parameters,
            body,
            origin,
        };
        let mut signature = LocalSignature {
            parameters: names,
            lint_levels: Vec::new(),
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

    fn parameter(
        &mut self,
        list: ParseStream<'_>,
        position: usize,
    ) -> syn::Result<(Parameter, Ident)> {
        if let Some(mutable) = list.parse::<Option<Token![mut]>>()? {
            let help = "keep what changes in a field of the struct";
            self.error(&mutable, "a subtree's argument cannot change", help);
        }
        let name = match list.parse::<Option<Token![_]>>()? {
            Some(unnamed) => Ident::new(&format!("_{position}"), unnamed.span),
            None => list.parse()?,
        };
        list.parse::<Token![:]>()?;
        let ty = self.fragments.stored_type(list.parse()?);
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
                sort: sort(&ty.text),
                ty: Some(ty),
                is_optional: default.is_some(),
                default,
                origin,
            },
            name,
        ))
    }
}

/// The same subtree, with nothing in it.
pub(super) fn emptied((local, signature): (Local, LocalSignature)) -> (Local, LocalSignature) {
    let body = Some(Node::bare(Head::Invalid, local.origin));
    (Local { body, ..local }, signature)
}

fn sort(ty: &str) -> Sort {
    let integer = |min, max| Sort::Integer { min, max };
    match ty.replace(' ', "").as_str() {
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
