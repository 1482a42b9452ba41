//! The game's Rust, wrapped for each use that a plan has for it.
//!
//! Braces end its temporaries, which may borrow what the next step needs.

use bt_compiler::plan::Usage;
use proc_macro2::Delimiter::{Brace, Parenthesis};
use proc_macro2::{TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use super::names::Names;
use super::out::Out;
use crate::input::Fragment;
use crate::tokens::located_at;

/// `leaf_type` names the variable that is to learn a leaf's type, if there is one.
pub fn spell(
    out: &mut Out<'_>,
    fragment: &Fragment,
    usage: &Usage,
    leaf_type: Option<&str>,
    names: &Names<'_>,
) {
    let (tokens, span) = (&fragment.tokens, located_at(fragment.ends.0));
    let caught = fragment.caught.as_ref().unwrap_or(tokens);
    match usage {
        Usage::Place => out.add(tokens),
Usage::List => out.add(list_of(tokens)),
        Usage::Value => out.add(quote_spanned!(span=> { #tokens })),
        Usage::Typed(ty) => {
            let ty = names.ty_at(ty, span);
            out.add(quote_spanned!(span=> { let __value: #ty = #tokens; __value }))
        }
        Usage::Fallible(ty) => {
            let ty = names.ty_at(ty, span);
            out.add(quote_spanned!(span=> { let __value: __bt::Option<#ty> = (|| __bt::Some(#caught))(); __value }))
        }
        // One that nothing jumps to takes the same call, so that the traced copy of a tree, which
        // jumps to more of them, has the same errors and rustc shows each once.
        Usage::Answer(_) => out.group(Brace, |out| {
            spanning(out, fragment, "answer");
            out.group(Parenthesis, |out| {
                out.add(tokens).sign(",");
                match leaf_type {
                    Some(variable) => out.word(variable),
                    None => out.core("LeafType"),
                };
            });
        }),
        Usage::Caught => {
            out.add(quote_spanned!(span=> { (|| -> __bt::Status { __bt::IntoStatus::into_status(#caught) })() }))
        }
        Usage::Effect => {
            let (binding, body) = match &fragment.closure {
                Some((parameter, body)) => (Some(quote!(let #parameter = __ticket;)), &**body),
                None => (None, fragment),
            };
            let (tokens, span) = (&body.tokens, located_at(body.ends.0));
            out.add(match &body.caught {
                Some(caught) => quote!({ #binding (|| __bt::Some(#caught))().is_some() }),
                None => quote_spanned!(span=> { #binding let _ = #tokens; true }),
            })
        }
    };
}

/// A function's path, placed so that an error about the call underlines the leaf.
pub fn spanning(out: &mut Out<'_>, leaf: &Fragment, function: &str) {
    out.at(located_at(leaf.ends.0)).word("__bt").sign("::");
    out.at(located_at(leaf.ends.1)).word(function);
}

/// The `list` of `list[index]`, which `macro_rules!` may have put in an invisible group.
pub fn list_of(element: &TokenStream) -> TokenStream {
    let mut tokens: Vec<_> = element.clone().into_iter().collect();
    match tokens.pop() {
        Some(TokenTree::Group(group)) if tokens.is_empty() => list_of(&group.stream()),
        _ => tokens.into_iter().collect(),
    }
}
