//! What a node's key or name means.

use super::Resolver;
use crate::catalog::{Availability, KINDS, Kind, Rule};
use crate::diagnostic::Diagnostic;
use crate::source::Origin;
use crate::suggest::nearest;
use crate::syntax::{self, Code, Head};

pub(super) enum Meaning {
    Kind(&'static Kind),
    Local(usize),
    Expression(Code),
    Unknown,
}

impl Resolver<'_> {
    pub(super) fn look_up(&mut self, node: &syntax::Node) -> Meaning {
        let meaning = match &node.head {
            Head::Key(key) => self.by_key(key, node.origin),
            Head::Name(name) => self.by_name(name, node.origin),
            Head::Expression(code) => Ok(Meaning::Expression(*code)),
            Head::Invalid => Ok(Meaning::Unknown),
        };
        meaning.unwrap_or_else(|error| {
            self.report(error);
            Meaning::Unknown
        })
    }

    fn by_key(&self, key: &str, origin: Origin) -> Result<Meaning, Diagnostic> {
        let game_keys = || {
            let locals = self.game.locals.iter().enumerate();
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
            Some(kind) if kind.rule == Rule::Root => Err(Diagnostic::error(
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
                    None if self.game.generic_context => format!(
                        "if it is your game's own kind, use the long form of `include_tree!`: give it a `fn tick` signature, and {define}"
                    ),
                    None => format!("if it is your game's own kind, {define}"),
                };
                Err(Diagnostic::error(origin, format!("unknown kind `{key}`")).help(help))
            }
        }
    }

    fn by_name(&self, name: &str, origin: Origin) -> Result<Meaning, Diagnostic> {
        if let Some(index) = self.game.locals.iter().position(|local| local.name == name) {
            return Ok(Meaning::Local(index));
        }
        let name = name.strip_prefix('@').unwrap_or(name);
        match Kind::by_name(name) {
            Some(kind) if kind.rule == Rule::Root => {
                Err(Diagnostic::error(origin, "only a file has a `root`")
                    .help("the body of `tick` is the top node, so write its child there"))
            }
            Some(kind) => Ok(Meaning::Kind(kind)),
            None => {
                let locals = self.game.locals.iter().map(|local| local.name.clone());
                let help = match nearest(name, KINDS.iter().map(Kind::name).chain(locals)) {
                    Some(similar) => format!("did you mean `{similar}`?"),
                    None => "only nodes have children or named settings; if this is a Rust expression, put it in braces".to_owned(),
                };
                Err(Diagnostic::error(origin, format!("unknown kind `{name}`")).help(help))
            }
        }
    }

    /// Refuses names that would make a look-up ambiguous.
    pub(super) fn check_locals(&mut self) {
        let locals = self.game.locals;
        let mut keys = std::collections::HashSet::new();
        for (index, local) in locals.iter().enumerate() {
            if locals[..index]
                .iter()
                .any(|earlier| earlier.name == local.name)
            {
                let message = format!("there are two subtrees named `{}`", local.name);
                self.report(Diagnostic::error(local.origin, message).help("rename one"));
            }
            for (key, origin) in &local.keys {
                if !keys.insert(key) {
                    let message = format!("the kind `{key}` is defined twice");
                    self.report(Diagnostic::error(*origin, message).help("give one another key"));
                }
            }
            for (index, parameter) in local.parameters.iter().enumerate() {
                let name = &parameter.name;
                let taken_by = if local.parameters[..index]
                    .iter()
                    .any(|earlier| earlier.name == *name)
                {
                    "another parameter"
                } else if locals.iter().any(|local| local.name == *name)
                    && stands_alone(name, &local.body)
                {
                    "a subtree"
                } else if Kind::by_name(name).is_some() {
                    "a built-in kind"
                } else {
                    continue;
                };
                let message = format!("the parameter `{name}` is named like {taken_by}");
                self.report(
                    Diagnostic::error(parameter.origin, message).help("rename the parameter"),
                );
            }
        }
    }
}

/// Whether a child is nothing but this name, and so could mean a subtree or a parameter.
fn stands_alone(name: &str, node: &syntax::Node) -> bool {
    let bare = node.arguments.is_empty() && matches!(&node.head, Head::Name(head) if head == name);
    bare || node.children.iter().any(|child| stands_alone(name, child))
}
