//! What the game adds to the built-in kinds, and what a node's key or name means with that.

use std::collections::HashSet;

use super::report::Report;
use crate::catalog::{Availability, KINDS, Kind, ROOT};
use crate::diagnostic::Diagnostic;
use crate::model::Key;
use crate::source::Origin;
use crate::suggest::nearest;
use crate::syntax::{Field, Head, Local, Node};

/// The game's Rust around a tree.
#[derive(Clone, Copy, Debug, Default)]
pub struct Game<'a> {
    /// The local subtrees, and the game's kinds.
    pub locals: &'a [Local],
    /// The fields that the struct declares.
    pub fields: &'a [Field],
    /// The keys that the struct has for another tree than this one.
    pub keys: &'a [Key],
    /// The generic parameters of the struct and of `tick`.
    pub generics: &'a [String],
    /// The parameters of `tick`, each with the type that it refers to.
    pub tick_parameters: &'a [Field],
    /// Whether the context's type is left open, as in `include_tree!`'s short form. Such a tree
    /// has no methods to `call`.
    pub generic_context: bool,
}

pub enum Meaning {
    Kind(&'static Kind),
    Local(usize),
}

impl Game<'_> {
    pub(crate) fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    pub(super) fn by_key(&self, key: &str, origin: Origin) -> Result<Meaning, Diagnostic> {
        let game_keys = || {
            let locals = self.locals.iter().enumerate();
            locals.flat_map(|(index, local)| {
                local.keys.iter().map(move |(key, _)| (index, key.as_str()))
            })
        };
        let builtin = Kind::by_key(key);
        // Any spelling of a built-in key means the game's kind that replaces it.
        let replaces = |own: &str| own == key || builtin.is_some_and(|kind| kind.key == own);
        if let Some((index, _)) = game_keys().find(|(_, own)| replaces(own)) {
            return Ok(Meaning::Local(index));
        }
        let define = format!("define it with `#[node({key:?})]` on a `fn` in the macro's input");
        match builtin {
            Some(kind) if kind.availability == Availability::RustOnly => Err(Diagnostic::error(
                origin,
                format!("`{key}` takes Rust code, so a file cannot hold it"),
            )
            .help(
                "write it in a local subtree, and offer that to the file with `#[node(\"key\")]`",
            )),
            Some(kind) if kind.key == ROOT.key => Err(Diagnostic::error(
                origin,
                "`root` cannot be under another node",
            )
            .help("remove the link to it")),
            Some(kind) => Ok(Meaning::Kind(kind)),
            None => {
                let in_files = KINDS
                    .iter()
                    .filter(|kind| kind.availability != Availability::RustOnly);
                let known = in_files
                    .map(|kind| kind.key)
                    .chain(game_keys().map(|(_, own)| own));
                let help = match nearest(key, known) {
                    Some(similar) => format!("did you mean `{similar}`?"),
                    None if self.generic_context => format!(
                        "if it is your game's own kind, use the long form of `include_tree!`: give it a `fn tick` signature, and {define}"
                    ),
                    None => format!("if it is your game's own kind, {define}"),
                };
                Err(Diagnostic::error(origin, format!("unknown kind `{key}`")).help(help))
            }
        }
    }

    pub(super) fn by_name(&self, name: &str, origin: Origin) -> Result<Meaning, Diagnostic> {
        if let Some(index) = self.locals.iter().position(|local| local.name == name) {
            return Ok(Meaning::Local(index));
        }
        match Kind::by_name(name) {
            Some(kind) if kind.key == ROOT.key => {
                Err(Diagnostic::error(origin, "only a file has a `root`")
                    .help("the body of `tick` is the top node, so write its child there"))
            }
            Some(kind) => Ok(Meaning::Kind(kind)),
            None => {
                let name = name.strip_prefix('@').unwrap_or(name);
                let locals = self.locals.iter().map(|local| local.name.clone());
                let help = match nearest(name, KINDS.iter().map(Kind::name).chain(locals)) {
                    Some(similar) => format!("did you mean `{similar}`?"),
                    None => "only nodes have children or named settings; if this is a Rust expression, put it in braces".to_owned(),
                };
                Err(Diagnostic::error(origin, format!("unknown kind `{name}`")).help(help))
            }
        }
    }

    /// Refuses names that would make a look-up ambiguous.
    pub(super) fn check_names(&self, report: &mut Report) {
        let (mut names, mut keys) = (HashSet::new(), HashSet::new());
        for local in self.locals {
            if !names.insert(&local.name) {
                let message = format!("there are two subtrees named `{}`", local.name);
                report.error(local.origin, message, "rename one");
            }
            for (key, origin) in local.keys.iter().filter(|(key, _)| !keys.insert(key)) {
                let message = format!("the kind `{key}` is defined twice");
                report.error(*origin, message, "give one another key");
            }
            let mut earlier = HashSet::new();
            for parameter in &local.parameters {
                let name = &parameter.name;
                let taken_by = if !earlier.insert(name) {
                    "another parameter"
                } else if self.locals.iter().any(|local| local.name == *name)
                    && local.body.iter().any(|body| stands_alone(name, body))
                {
                    "a subtree"
                } else if Kind::by_name(name).is_some_and(Kind::is_reserved) {
                    "a built-in kind"
                } else {
                    continue;
                };
                let message = format!("the parameter `{name}` is named like {taken_by}");
                report.error(parameter.origin, message, "rename the parameter");
            }
        }
    }
}

/// Whether a child is nothing but this name, and so could mean a subtree or a parameter.
fn stands_alone(name: &str, node: &Node) -> bool {
    let bare = node.arguments.is_empty() && matches!(&node.head, Head::Name(head) if head == name);
    bare || node.children.iter().any(|child| stands_alone(name, child))
}
