//! Sets of kinds, as `kind_set!` is given them and as they join a tree.

mod join;
mod rename;

use bt_compiler::diagnostic::Diagnostic;
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, ItemUse, Token, UseTree, Visibility, braced};

pub use join::JoinedSet;
pub use rename::as_path;

use super::attributes::cfg_of;
use super::fragments::Fragments;
use super::items::{self, Item};
use super::parser::{Macro, Parser};
use super::tick::Tick;

/// A set is written as `mod name { imports, a signature for tick, subtrees }`.
pub struct KindSet {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub name: Ident,
    /// These are all the tokens in the braces.
    pub body: TokenStream,
    pub imports: Vec<Import>,
    /// This is the set's `fn tick`. A sound set has one at most.
    signature: Vec<Item>,
    subtrees: Vec<Item>,
}

/// One name of a `use`.
pub struct Import {
    pub path: TokenStream,
    pub name: Ident,
}

impl Parse for KindSet {
    fn parse(stream: ParseStream<'_>) -> syn::Result<Self> {
        let (attributes, visibility) = (Attribute::parse_outer(stream)?, stream.parse()?);
        if stream.parse::<Option<Token![mod]>>()?.is_none() {
            return Err(stream.error("a set is written like a module: `pub mod combat { ... }`"));
        }
        let (name, content);
        name = stream.parse()?;
        braced!(content in stream);
        let body = content.fork().parse()?;
        let (mut imports, mut rest) = (Vec::new(), TokenStream::new());
        while !content.is_empty() {
            if content.peek(Token![use]) {
                let item: ItemUse = content.parse()?;
                flatten(
                    &item.tree,
                    &item.leading_colon.to_token_stream(),
                    &mut imports,
                )?;
            } else {
                rest.extend([content.parse::<TokenTree>()?]);
            }
        }
        let items = items::split(rest);
        if let Some(other) = items.iter().find(|item| item.name("fn").is_none()) {
            let message = "a set holds only `use` and `fn`; other items go outside the macro, and fields in each tree's struct";
            return Err(syn::Error::new_spanned(other.tokens(), message));
        }
        let is_tick = |item: &Item| item.name("fn").is_some_and(|name| name == "tick");
        let (signature, subtrees) = items.into_iter().partition(is_tick);
        Ok(Self {
            attributes,
            visibility,
            name,
            body,
            imports,
            signature,
            subtrees,
        })
    }
}

impl KindSet {
    pub fn cfg(&self) -> TokenStream {
        cfg_of(&self.attributes)
    }

    /// Returns the set's signature, and the mistakes that show without a tree.
    pub fn check(&self) -> (Option<Tick>, Fragments, Vec<Diagnostic>) {
        let mut parser = Parser::default();
        let tick = parser.items(Macro::KindSet, &self.signature).tick;
        parser.local_names = items::subtree_names(&self.subtrees).collect();
        parser.items(Macro::KindSet, &self.subtrees);
        for item in &self.subtrees {
            crate::tokens::any(item.tokens(), &mut |token| {
                if matches!(token, TokenTree::Ident(word) if word == "super") {
                    let help = "import the item with a `use` at the top of the set";
                    parser.error(token, "in a set, only a `use` can name `super`", help);
                }
                false
            });
        }
        (tick, parser.fragments, parser.diagnostics)
    }
}

/// Lists the names that a `use` brings in. A trait that is imported as `_` gets a name too.
fn flatten(tree: &UseTree, prefix: &TokenStream, imports: &mut Vec<Import>) -> syn::Result<()> {
    let (item, name) = match tree {
        UseTree::Path(syn::UsePath { ident, tree, .. }) => {
            return flatten(tree, &quote!(#prefix #ident::), imports);
        }
        UseTree::Group(group) => {
            let mut trees = group.items.iter();
            return trees.try_for_each(|tree| flatten(tree, prefix, imports));
        }
        UseTree::Name(name) => (&name.ident, &name.ident),
        UseTree::Rename(renamed) => (&renamed.ident, &renamed.rename),
        UseTree::Glob(glob) => {
            let message = "a set imports each item by its name, as in `use super::{Npc, Swing};`";
            return Err(syn::Error::new_spanned(glob, message));
        }
    };
    let mut path: Vec<_> = quote!(#prefix #item).into_iter().collect();
    if item == "self" {
        path.truncate(path.len().saturating_sub(3));
    }
    let name = match path.last() {
        Some(TokenTree::Ident(module)) if name == "self" => module.clone(),
        _ if name == "_" => format_ident!("__Trait{}", imports.len()),
        _ => name.clone(),
    };
    let path = path.into_iter().collect();
    imports.push(Import { path, name });
    Ok(())
}
