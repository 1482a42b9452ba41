//! From a tree as it was written to a checked [`Tree`].
//!
//! A mistake never stops the walk: its node becomes [`Operation::Invalid`], so that one build
//! reports every mistake and there is always a tree to generate.

mod arguments;
mod children;
mod control;
mod declared;
mod game;
mod key_rules;
mod matching;
mod names;
mod parameters;
mod report;
mod rules;
mod scope;
mod settings;
mod size;
mod states;
mod unknown_keys;
mod walk;

use std::path::{Path, PathBuf};

pub use arguments::literal_default;
pub use game::Game;
pub use states::UNKNOWN_STATE;

use crate::catalog::INVALID;
use crate::diagnostic::{Diagnostic, Lint};
use crate::files::Files;
use crate::model::{Operation, Tree};
use crate::source::Origin;
use crate::syntax::{self, Literal, Local};
use arguments::{Arguments, Call};
use names::Names;
use parameters::Caller;
use walk::{Site, Walk, unresolved};

/// Where a tree's top node is.
#[derive(Clone, Copy, Debug)]
pub enum Top<'a> {
    /// The top node is in Rust source.
    Node(&'a syntax::Node),
    /// The top node is under the root of the file at this path, which was named at this origin.
    File(&'a str, Origin),
    /// The top node is under the root of the file at this path, which is not searched for.
    Exactly(&'a Path),
    /// The same, for a tool. The file may be a subtree, so its parameters need no arguments.
    Alone(&'a Path),
    /// The top node calls this kind of the game's, with settings that come when the tree runs. The
    /// settings at the listed positions are fixed now: to a literal, or else to their default.
    Kind(usize, &'a [(usize, Option<Literal>)]),
    /// The top node is in Rust source, whose `subtree` nodes are left as holes for an interpreter.
    Shell(&'a syntax::Node),
    /// The top node is this kind, a shell that has been compiled, with these files in its holes.
    InShell(usize, &'a [Hole]),
}

/// A `subtree` node in Rust that has been compiled, whose file an interpreter is to run.
#[derive(Clone, Debug, Default)]
pub struct Hole {
    /// This is the file.
    pub path: PathBuf,
    /// The use of the file is known by this text.
    pub known_by: String,
    /// Each is a parameter's name and its argument, as a file would write that.
    pub arguments: Vec<(String, String)>,
}

/// A tree, and all that is wrong with it.
#[derive(Debug)]
pub struct Resolved {
    /// The tree. If there are errors, it is the nearest valid one.
    pub tree: Tree,
    /// The errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
}

/// Expands and checks a tree.
pub fn resolve(top: Top<'_>, game: Game<'_>, files: &mut Files<'_>) -> Resolved {
    let mut walk = Walk::new(files, game.locals.len());
    // Whatever runs an observing kind or file checks that it is under a selector.
    walk.above_all = matches!(top, Top::Kind(..) | Top::Alone(_)).then_some(&Operation::Selector);
    walk.is_shell = matches!(top, Top::Shell(_));
    game.check_names(&mut walk.report);
    let site = Site::top(&game);
    let (origin, is_file) = match top {
        Top::Node(node) | Top::Shell(node) => {
            walk.node(node, site);
            (node.origin, false)
        }
        Top::File(path, origin) => {
            walk.file((origin, Caller::Game, None), site, |files, found| {
                files.open(&[path], origin, found)
            });
            (origin, true)
        }
        Top::Exactly(path) | Top::Alone(path) => {
            let origin = Origin::OUTSIDE;
            let caller = match top {
                Top::Alone(_) => Caller::Nobody,
                _ => Caller::Game,
            };
            walk.file((origin, caller, None), site, |files, found| {
                files.open_exactly(path, origin, found)
            });
            (origin, true)
        }
        Top::Kind(index, fixed) => {
            let local = &game.locals[index];
            walk.nodes.push(unresolved(&local.name, local.origin, None));
            let call =
                Call::new(0, &mut walk.names).of_kind(local, fixed, site.scope, &mut walk.report);
            walk.local(0, index, call, site);
            walk.nodes[0].end = walk.nodes.len();
            (local.origin, false)
        }
        Top::InShell(shell, holes) => {
            let origin = Origin::OUTSIDE;
            walk.nodes.push(unresolved("", origin, None));
            walk.local(0, shell, Arguments::default(), site);
            for hole in holes {
                let entrance = (origin, Caller::Compiled, Some(hole));
                walk.file(entrance, site.under(0), |files, found| {
                    files.open_exactly(&hole.path, origin, found)
                });
            }
            walk.nodes[0].end = walk.nodes.len();
            (origin, true)
        }
    };
    finish(walk, &game, origin, is_file)
}

/// Checks what shows only in the whole tree.
fn finish(walk: Walk<'_, '_>, game: &Game<'_>, origin: Origin, is_file: bool) -> Resolved {
    let (mut nodes, mut names, mut report) = (walk.nodes, walk.names, walk.report);
    if walk.size.is_too_large || nodes.is_empty() {
        nodes = vec![unresolved("", origin, None)];
        nodes[0].end = 1;
        for key in &mut names.keys {
            key.first_use = 0;
        }
    }
    report.chain.extend(is_file.then_some(origin));
    key_rules::finish(&mut nodes, &mut names, game, &mut report);
    report.chain.clear();
    let Names {
        keys,
        events,
        groups,
        ..
    } = names;
    for node in &mut nodes {
        if !rules::watches_fields(node, &keys, game, &mut report) {
            (node.kind, node.operation) = (&INVALID, Operation::Invalid);
        }
    }
    states::link(&mut nodes, &mut report);
    for key in &keys {
        rules::check_key(key, nodes[key.first_use].origin, game, &mut report);
    }
    let tree = Tree::new(nodes, keys, events.names, groups.names);
    // Lints would only guess about a tree with holes in it.
    if !report.has_errors() {
        report.chain.extend(is_file.then_some(origin));
        let warnings = crate::lint::check(&tree);
        let unknown = unknown_keys::unknown_keys(&tree, game, &warnings);
        for warning in warnings.into_iter().chain(unknown) {
            report.add(warning);
        }
        report.chain.clear();
        let locals = std::iter::zip(game.locals, walk.called);
        for (Local { name, origin, .. }, _) in locals
            .filter(|(local, called)| !called && local.keys.is_empty() && local.body.is_some())
        {
            let message = format!("nothing runs `{name}`, so its nodes are not checked");
            let help = "run it, remove it, or offer it to files with `#[node(\"key\")]`";
            report.add(Diagnostic::warning(Lint::UnusedSubtree, *origin, message).help(help));
        }
    }
    Resolved {
        tree,
        diagnostics: report.abridged(),
    }
}
