//! Resolves each of the game's kinds as a small tree of its own, whose settings come at run time.

use std::collections::BTreeSet;

use crate::catalog::Host;
use crate::diagnostic::Diagnostic;
use crate::files::{Files, Search};
use crate::model::{Argument, Backing, Node, Operation, Owner, Passed, Tree};
use crate::resolve::{Game, Hole, Resolved, Top, literal_default, resolve};
use crate::source::Origin;
use crate::syntax::{self, Literal, Sort};

/// One of the game's kinds, or the Rust around a tree's files, with its compiled bodies.
pub struct Kind {
    /// This is the kind's index among the local subtrees. A shell has none.
    pub local: Option<usize>,
    /// An interpreter takes the first of these bodies that fits a node's settings.
    pub builds: Vec<Build>,
    /// Why there is no build for every setting, if there is not.
    pub limit: &'static str,
}

/// A kind's body, with some of its arguments fixed.
pub struct Build {
    /// The body, whose top node is the call of the kind.
    pub tree: Tree,
    /// The subtree files that it runs.
    pub files: Files<'static>,
    /// The arguments that are compiled in.
    pub fixed: Fixed,
    /// Saves of version 1 know a build by its position among those without this mark.
    pub is_numbered_last: bool,
}

impl Build {
    fn has_open_keys(&self) -> bool {
        let mut keys = self.tree.keys().iter();
        keys.any(|key| matches!(key.backing, Backing::Open(_)))
    }

    /// The host traits that its nodes need.
    #[must_use]
    pub fn hosts(&self) -> BTreeSet<Host> {
        self.tree.nodes().iter().flat_map(Node::needs).collect()
    }
}

/// The arguments that are compiled in, by position. `None` is a default that is not a literal.
pub type Fixed = Vec<(usize, Option<Literal>)>;

/// Builds every kind that files can name, whether or not `compiled` uses it.
#[must_use]
pub fn kinds(game: Game<'_>, compiled: &Tree, search: &Search) -> Vec<Kind> {
    let game = Game {
        keys: compiled.keys(),
        ..game
    };
    let offered = (0..game.locals.len()).filter(|&local| !game.locals[local].keys.is_empty());
    offered
        .map(|local| kind(local, game, compiled, search))
        .collect()
}

/// The Rust around a tree's files as one more kind, and the file in each of its holes.
#[must_use]
pub fn shell(
    top: &syntax::Node,
    game: Game<'_>,
    compiled: &Tree,
    search: &Search,
) -> (Kind, Vec<Hole>) {
    let game = Game {
        keys: compiled.keys(),
        ..game
    };
    let (files, mut finder) = (Files::new(search.clone()), Files::new(search.clone()));
    let tree = resolve(Top::Shell(top), game, &mut finder).tree;
    let holes = tree.nodes().iter().filter_map(|node| {
        let Operation::Subtree { tree: path, .. } = &node.operation else {
            return None;
        };
        let spellings: Vec<_> = path.spellings.iter().map(String::as_str).collect();
        let (file, _) = finder.open(&spellings, path.origin, &mut Vec::new())?;
        let arguments = node.passed.iter().map(|argument| {
            let text = match &argument.value {
                Passed::Text(text) => text.clone(),
                Passed::Stored(key, _) => format!("${}", tree.keys()[*key].name),
            };
            (argument.parameter.clone(), text)
        });
        Some(Hole {
            path: finder.sources()[file].path.clone(),
            known_by: node.known_by.clone(),
            arguments: arguments.collect(),
        })
    });
    let holes = holes.collect();
    let builds = vec![Build {
        tree,
        files,
        fixed: Vec::new(),
        is_numbered_last: false,
    }];
    (
        Kind {
            local: None,
            builds,
            limit: "",
        },
        holes,
    )
}

/// Leaves as many arguments to run time as the body allows.
fn kind(local: usize, game: Game<'_>, compiled: &Tree, search: &Search) -> Kind {
    type Test = fn(Sort) -> bool;
    let attempts: [(Test, _); 3] = [
        (|_| false, ""),
        (
            |sort| sort == Sort::Text,
            "a text that names an event, a method or a file is fixed at compile time",
        ),
        (
            |sort| !matches!(sort, Sort::Other | Sort::Converted(_)),
            "its body needs its settings at compile time",
        ),
    ];
    // `open` lists the parameters that name keys, for builds that find their keys when they run.
    let builds_with = |is_fixed: Test, open: Option<&[usize]>| -> Vec<_> {
        let is_fixed =
            |index, sort| is_fixed(sort) && !open.is_some_and(|open| open.contains(&index));
        let choices = choices(local, is_fixed, game, compiled).into_iter();
        let builds = choices.filter_map(|choice| build(local, choice, game, search));
        builds
            .filter(|build| build.has_open_keys() == open.is_some())
            .collect()
    };
    let first_that_builds = |open: Option<&[usize]>| {
        let mut tried =
            (attempts.iter()).map(|&(is_fixed, limit)| (builds_with(is_fixed, open), limit));
        tried.find(|(builds, _)| !builds.is_empty())
    };
    let (mut builds, mut limit) = first_that_builds(None).unwrap_or((
        Vec::new(),
        "it has `child` twice, or runs a file with a `local` or an argument that is no literal, \
         or the compiled file does not use it and it needs a setting at compile time or has a mistake",
    ));
    // A `wait` whose `up_to` comes at run time needs `Random`, which the compiled uses may not.
    if let Some(open) = builds
        .first()
        .filter(|build| build.tree.nodes().iter().any(Node::draws_its_time))
    {
        let (hosts, fixed) = (open.hosts(), builds_with(attempts[2].0, None));
        builds.splice(
            ..0,
            fixed.into_iter().filter(|build| build.hosts() != hosts),
        );
    }
    if !limit.is_empty() {
        let body = resolve(Top::Kind(local, &[]), game, &mut Files::new(search.clone())).tree;
        let keys = body.keys().iter();
        let naming: Vec<_> = keys.filter_map(|key| key.setting_and_ending().0).collect();
        if let Some((open, own_limit)) = first_that_builds(Some(&naming)) {
            builds.extend(open);
            limit = own_limit;
        }
    }
    Kind {
        local: Some(local),
        builds,
        limit,
    }
}

/// The values that the compiled file gives to some parameters, and their defaults.
fn choices(
    local: usize,
    is_fixed: impl Fn(usize, Sort) -> bool + Copy,
    game: Game<'_>,
    compiled: &Tree,
) -> Vec<Fixed> {
    let parameters = game.locals[local].parameters.iter().enumerate();
    let fixed = parameters.filter(|(index, parameter)| is_fixed(*index, parameter.sort));
    let defaults = fixed
        .clone()
        .map(|(index, parameter)| (index, literal_default(parameter)));
    let mut choices: Vec<Fixed> = vec![defaults.collect()];
    // A list of words is short enough to have a build for each.
    for (index, parameter) in fixed.clone() {
        for word in &parameter.words {
            let mut choice = choices[0].clone();
            choice
                .iter_mut()
                .filter(|fixed| fixed.0 == index)
                .for_each(|fixed| fixed.1 = Some(Literal::Text(word.clone())));
            choices.extend((!choices.contains(&choice)).then_some(choice));
        }
    }
    for node in compiled.nodes() {
        if let Operation::Local {
            local: called,
            arguments,
            ..
        } = &node.operation
            && matches!(node.origin, Origin::File(_))
            && *called == local
        {
            let choice = fixed.clone().map(|(index, _)| match &arguments[index] {
                Argument::Literal(literal, _) if !matches!(literal, Literal::Other(_)) => {
                    (index, Some(literal.clone()))
                }
                _ => (index, None),
            });
            let choice = choice.collect();
            if !choices.contains(&choice) {
                choices.push(choice);
            }
        }
    }
    choices
}

fn build(local: usize, fixed: Fixed, game: Game<'_>, search: &Search) -> Option<Build> {
    let mut files = Files::new(search.clone());
    let Resolved { tree, diagnostics } = resolve(Top::Kind(local, &fixed), game, &mut files);
    // An interpreter has one state for a kind's child.
    let is_sound = tree.keys().iter().all(|key| key.owner() == Owner::Agent)
        && tree.nodes().iter().filter(|node| node.is_hole()).count() <= 1
        && !diagnostics.iter().any(Diagnostic::is_error);
    let mut parameters = game.locals[local].parameters.iter();
    let mut build = Build {
        tree,
        files,
        fixed,
        is_numbered_last: parameters
            .any(|parameter| parameter.conversions.is_some() && !parameter.is_optional),
    };
    build.is_numbered_last |= build.has_open_keys();
    is_sound.then_some(build)
}
