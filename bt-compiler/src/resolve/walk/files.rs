//! The step of the walk into a file.

use super::{Site, Subtree, Walk};
use crate::catalog::INVALID;
use crate::diagnostic::{Diagnostic, excerpt};
use crate::files::{Files, Opened};
use crate::identity::{self, UseOfFile};
use crate::model::{NodeId, Operation, Passed, Path};
use crate::resolve::declared::FileScope;
use crate::resolve::parameters::{Binder, Caller};
use crate::resolve::{Hole, matching};
use crate::source::{FileId, Origin};
use crate::syntax::{self, Argument, Declaration, Declares, Head, KeyType};
use crate::tbt::Document;

/// The name of a `subtree` node's first setting.
const PATH: &str = "tree";

/// A `subtree` node without the arguments that are for its file's parameters.
pub fn with_path_alone(node: &syntax::Node) -> syntax::Node {
    let is_path = |(position, argument): &(usize, &Argument)| match &argument.name {
        Some((name, _)) => name == PATH,
        None => *position == 0,
    };
    let arguments = node.arguments.iter().enumerate().filter(is_path);
    syntax::Node {
        arguments: arguments.map(|(_, argument)| argument.clone()).collect(),
        ..syntax::Node::bare(node.head.clone(), node.origin)
    }
}

fn parameters(document: &Document) -> Vec<&Declaration> {
    let all = document.declarations.iter();
    all.filter(|line| line.declares == Declares::Param)
        .collect()
}

impl Walk<'_, '_> {
    /// Expands the file of a `subtree` node, or in a shell only reads the node's arguments.
    pub(super) fn subtree(&mut self, id: NodeId, node: &syntax::Node, path: &Path, site: Site<'_>) {
        let spellings: Vec<_> = path.spellings.iter().map(String::as_str).collect();
        let opened = self.open(path.origin, |files, found| {
            files.open(&spellings, path.origin, found)
        });
        let Some((file, document)) = opened else {
            return self.define(id, &INVALID, Operation::Invalid);
        };
        let parameters = parameters(&document);
        let names = parameters.iter().map(|parameter| parameter.name.as_str());
        let names: Vec<_> = std::iter::once(PATH).chain(names).collect();
        self.nodes[id].written = matching::spelled(node, names.iter().copied());
        // Surplus settings are ignored only where they always were, and could be no arguments.
        let is_lenient = parameters.is_empty() && matches!(node.head, Head::Key(_));
        let given = matching::arguments_of(node, &names, is_lenient, &mut self.report);
        let is_misnamed = given.iter().flatten().count() < node.arguments.len();

        let mut binder = self.binder(id, String::new(), Caller::Node, path.origin, site);
        let scope = binder.parameters(&parameters, &given[1..], is_misnamed);
        let (usage, passed) = (binder.usage, binder.passed);
        self.nodes[id].passed = passed;
        let known_by = self.known_by(id, &parameters);
        self.names.uses[usage].known_by.clone_from(&known_by);
        self.nodes[id].known_by = known_by;
        if !self.is_shell {
            self.enter_file(
                (file, &document),
                (usage, scope),
                path.origin,
                site.under(id),
            );
            self.require_child(id);
        }
    }

    /// What a `subtree` node's use of its file is known by, once its arguments have been read.
    fn known_by(&self, id: NodeId, parameters: &[&Declaration]) -> String {
        let node = &self.nodes[id];
        let words = node.passed.iter().filter_map(|argument| {
            let Passed::Text(word) = &argument.value else {
                return None;
            };
            let line = (parameters.iter()).find(|line| line.name == argument.parameter)?;
            let default = line.value.as_ref().and_then(Argument::as_text);
            let counts = matches!(line.ty, KeyType::Key | KeyType::Text) && default != Some(word);
            counts.then_some((line.name.as_str(), word.as_str()))
        });
        let above = std::iter::successors(node.parent, |&id| self.nodes[id].parent);
        let calls = above
            .map(|id| &self.nodes[id])
            .take_while(|above| matches!(above.origin, Origin::Token(_)))
            .filter(|above| matches!(above.operation, Operation::Local { .. }));
        identity::known_by(
            node,
            words.collect(),
            calls.filter_map(|call| call.name.as_deref()),
        )
    }

    /// Expands a file that no `subtree` node runs: a tree's top file, or one in a hole of a shell.
    pub fn file(
        &mut self,
        (origin, caller, hole): (Origin, Caller, Option<&Hole>),
        site: Site<'_>,
        open: impl FnOnce(&mut Files<'_>, &mut Vec<Diagnostic>) -> Opened,
    ) {
        let Some((file, document)) = self.open(origin, open) else {
            return;
        };
        let parameters = parameters(&document);
        let arguments = hole.map_or(&[][..], |hole| &hole.arguments);
        let argument = |parameter: &&Declaration| {
            let (_, text) = arguments.iter().find(|(name, _)| *name == parameter.name)?;
            Some(Argument::text(text.clone(), parameter.origin))
        };
        let given: Vec<_> = parameters.iter().map(argument).collect();
        for (name, _) in arguments {
            if parameters.iter().all(|parameter| parameter.name != *name) {
                let name = excerpt(name);
                let message = format!("the game gives this file an argument for `{name}`");
                let help = "keep that `param` line, or rebuild the game";
                self.report.error(document.top.origin, message, help);
            }
        }
        let known_by = hole.map(|hole| hole.known_by.clone()).unwrap_or_default();
        let mut binder = self.binder(self.nodes.len(), known_by, caller, origin, site);
        let given: Vec<_> = given.iter().map(Option::as_ref).collect();
        let scope = binder.parameters(&parameters, &given, false);
        let usage = binder.usage;
        self.enter_file((file, &document), (usage, scope), origin, site);
    }

    fn open(
        &mut self,
        origin: Origin,
        open: impl FnOnce(&mut Files<'_>, &mut Vec<Diagnostic>) -> Opened,
    ) -> Opened {
        let mut found = Vec::new();
        let opened = open(self.files, &mut found);
        for mut diagnostic in found {
            if diagnostic.origin != origin {
                diagnostic.chain.push(origin);
            }
            self.report.add(diagnostic);
        }
        let declarations = opened.as_ref()?.1.declarations.len();
        let is_too_large = self.size.declare(declarations, origin, &mut self.report);
        opened.filter(|_| !is_too_large)
    }

    /// Begins a new use of a file.
    fn binder<'b>(
        &'b mut self,
        id: NodeId,
        known_by: String,
        caller: Caller,
        origin: Origin,
        site: Site<'b>,
    ) -> Binder<'b> {
        self.names.uses.push(UseOfFile {
            caller: site.scope.usage,
            known_by,
        });
        Binder {
            id,
            usage: self.names.uses.len() - 1,
            caller,
            origin,
            scope: site.scope,
            names: &mut self.names,
            report: &mut self.report,
            passed: Vec::new(),
        }
    }

    fn enter_file(
        &mut self,
        (file, document): (FileId, &Document),
        (usage, mut names): (usize, FileScope),
        origin: Origin,
        site: Site<'_>,
    ) {
        let mut scope = site.scope.outermost();
        if !self.enter(Subtree::File(file), origin, scope.game) {
            return;
        }
        self.report.chain.push(origin);
        let first = self.nodes.len();
        names.declare_keys(
            &document.declarations,
            (usage, first),
            &mut self.names,
            &mut self.report,
        );
        (scope.file, scope.usage) = (Some(&names), Some(usage));
        self.node(&document.top, Site { scope, ..site });
        self.report.chain.pop();
        self.calls.pop();
    }
}
