//! Adds the subtrees of the sets that a tree lists to its own.

use std::collections::HashSet;
use std::ops::Range;

use bt_compiler::catalog::Kind;
use bt_compiler::diagnostic::Diagnostic;
use bt_compiler::syntax::{Head, Local, Node};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::Path;
use syn::ext::IdentExt;

use super::KindSet;
use super::rename::{Renames, alias};
use crate::input::items::{self, Item};
use crate::input::parser::{Macro, Parser};
use crate::input::tick::{EXAMPLE, Tick};
use crate::input::{Items, LocalSignature};
use crate::tokens;

/// A set that has joined a tree.
pub struct JoinedSet {
    /// The tree names the set by this path.
    pub path: Path,
    /// These `use` items give the set's imports the names that its renamed Rust has for them.
    pub imports: TokenStream,
    /// The set's signature takes this many of the references that `tick` is lent.
    pub lent: usize,
    /// The set's subtrees are at these positions among the tree's.
    pub locals: Range<usize>,
    /// These are the set's subtrees, after the renaming.
    pub written: Vec<Item>,
}

impl KindSet {
    pub(in crate::input) fn subtree_names(&self) -> impl Iterator<Item = String> {
        items::subtree_names(&self.subtrees)
    }
}

impl Parser {
    /// Joins each set that has handed over its tokens. `None` stands for one with mistakes.
    pub(in crate::input) fn join_sets(
        &mut self,
        sets: &[Option<KindSet>],
        paths: &[Path],
        items: &mut Items,
    ) -> Vec<JoinedSet> {
        let (all_names, mut joined) = (self.local_names.clone(), Vec::new());
        let mut labels = HashSet::new();
        for (set, path) in sets.iter().zip(paths) {
            let mut next = JoinedSet {
                path: path.clone(),
                imports: TokenStream::new(),
                lent: 0,
                locals: items.locals.len()..items.locals.len(),
                written: Vec::new(),
            };
            let mut hidden = all_names.clone();
            hidden.retain(|name| Kind::by_name(name).is_some());
            for own in set.iter().flat_map(KindSet::subtree_names) {
                hidden.remove(&own);
            }
            self.local_names = &all_names - &hidden;
            let tick = items.tick.as_ref();
            let found = set.as_ref().zip(tick).and_then(|(set, tick)| {
                let mut label = set.name.unraw().to_string();
                while !labels.insert(label.clone()) {
                    label.push('_');
                }
                self.rename(set, &label, tick, &mut next)?;
                Some(self.items(Macro::KindSet, &next.written).locals)
            });
            if items.tick.is_none() && !items.incomplete {
                let help = format!("add a signature such as `{EXAMPLE};`");
                self.error(path, "a set needs to know the context's type", &help);
            }
            items.incomplete |= found.is_none();
            let mut found = found.unwrap_or_default();
            for (local, _) in &mut found {
                if self.clashes(local, path, &items.locals, &joined) {
                    local.keys.clear();
                }
            }
            // What has clashed is left out, so that it gives no further error.
            found.retain(|(new, _)| items.locals.iter().all(|(old, _)| old.name != new.name));
            for body in found.iter_mut().flat_map(|(local, _)| &mut local.body) {
                keep_built_in(body, &hidden);
            }
            items.locals.extend(found);
            next.locals.end = items.locals.len();
            joined.push(next);
        }
        self.local_names = all_names;
        joined
    }

    /// Fills in what a set becomes in this tree, unless it takes more than `tick` does.
    fn rename(
        &mut self,
        set: &KindSet,
        label: &str,
        tick: &Tick,
        joined: &mut JoinedSet,
    ) -> Option<()> {
        let (path, mut renames) = (&joined.path, Renames::default());
        let this = Ident::new("self", tick.this.span);
        renames.variables.push((this.clone(), this));
        if let Some(own) = self.items(Macro::KindSet, &set.signature).tick {
            if own.further.len() > tick.further.len() {
                let types = own.lent().map(|(_, ty)| tokens::as_written(ty));
                let help = format!(
                    "the set is written for `{}`",
                    types.collect::<Vec<_>>().join("`, `")
                );
                self.error(path, "this set takes more than `tick` is lent", &help);
                return None;
            }
            joined.lent = own.lent().count();
            let pairs = own.lent().zip(tick.lent()).map(|(own, new)| (own.0, new.0));
            let pairs = pairs.chain([(&own.dt, &tick.dt)]);
            (renames.variables).extend(pairs.map(|(own, new)| (own.clone(), new.clone())));
        }
        for import in &set.imports {
            let (name, alias) = (&import.name, alias(&import.name, label));
            (joined.imports).extend(quote!(#[allow(unused_imports)] use #path::#name as #alias;));
            renames.imports.push((name.clone(), alias));
        }
        let subtrees = (set.subtrees.iter()).map(|item| renames.apply(item.tokens()));
        joined.written = items::split(subtrees.collect());
        Some(())
    }

    /// Reports a subtree of the set at `path` whose name or key is taken already.
    fn clashes(
        &mut self,
        local: &Local,
        path: &Path,
        earlier: &[(Local, LocalSignature)],
        joined: &[JoinedSet],
    ) -> bool {
        let clash = earlier.iter().enumerate().find_map(|(index, (other, _))| {
            let is_shared = |key: &&String| other.keys.iter().any(|(other, _)| other == *key);
            let what = match local.keys.iter().map(|(key, _)| key).find(is_shared) {
                Some(key) => (format!("the kind `{key}`"), "give one of them another key"),
                None if other.name == local.name => {
                    (format!("a subtree `{}`", local.name), "rename one of them")
                }
                None => return None,
            };
            Some((index, what))
        });
        let Some((index, (what, help))) = clash else {
            return false;
        };
        let set = tokens::squeezed(path);
        let owner = joined.iter().find(|set| set.locals.contains(&index));
        let (origin, message, help) = match owner.map(|owner| tokens::squeezed(&owner.path)) {
            Some(owner) if owner == set => (
                self.fragments.origin(path),
                format!("the set `{set}` is listed twice"),
                "remove this one",
            ),
            Some(owner) => (
                self.fragments.origin(path),
                format!("the sets `{owner}` and `{set}` both define {what}"),
                help,
            ),
            None => (
                earlier[index].0.origin,
                format!("this tree and the set `{set}` both define {what}"),
                help,
            ),
        };
        let error = Diagnostic::error(origin, message);
        self.diagnostics.push(error.help(help));
        true
    }
}

/// Keeps a subtree that the set does not know from taking the place of a built-in kind in it.
fn keep_built_in(node: &mut Node, hidden: &HashSet<String>) {
    if let Head::Name(name) = &mut node.head
        && hidden.contains(name)
    {
        name.insert(0, '@');
    }
    for child in &mut node.children {
        keep_built_in(child, hidden);
    }
}
