//! Matches what a file needs with the Rust that was compiled in. For a compiled tree rustc does this.

use std::collections::HashSet;

use bt_compiler::catalog::{Access, Host};
use bt_compiler::diagnostic::Diagnostic;
use bt_compiler::files::Files;
use bt_compiler::limits::MAX_NODES;
use bt_compiler::model::{self, Behavior, KeyUse, NodeId, Tree};
use bt_compiler::names::snake_case;
use bt_compiler::source::Origin;
use bt_compiler::suggest::nearest;
use bt_compiler::syntax::Literal;
use bt_core::__private::{Build, Setting};
use bt_core::{ObjectId, Value};

use super::intern::intern;
use super::rust::Rust;

const NUMBER: Value = Value::Number(0.0);
const FLAG: Value = Value::Flag(false);
const POSITION: Value = Value::Position([0.0; 3]);
const OBJECT: Value = Value::Object(ObjectId(0));

#[derive(Clone, Copy)]
pub(crate) struct Key {
    pub name: &'static str,
    pub field: &'static str,
    /// Whether the compiled struct lacks that field.
    pub is_new: bool,
}

/// A node of one of the game's kinds.
pub(crate) struct KindUse {
    pub build: &'static Build,
    pub settings: Vec<Setting>,
}

/// The compiled code that a tree's nodes stand for.
#[derive(Default)]
pub(super) struct Bound {
    pub keys: Vec<Key>,
    /// As `Version::bound`.
    pub indices: Vec<usize>,
    pub uses: Vec<KindUse>,
}

pub(super) fn check(
    rust: &Rust,
    tree: &Tree,
    files: &mut Files,
    diagnostics: &mut Vec<Diagnostic>,
) -> Bound {
    let mut binder = Binder {
        rust,
        tree,
        // A setting with a mistake would look like one that was not compiled in.
        sound: !diagnostics.iter().any(Diagnostic::is_error),
        diagnostics,
        reported: HashSet::new(),
        bound: Bound {
            indices: vec![0; tree.nodes().len()],
            ..Bound::default()
        },
        size: tree.nodes().len(),
    };
    for (id, node) in tree.nodes().iter().enumerate() {
        binder.hosts_and_keys(id);
        match &node.behavior {
            Behavior::Call { method } => binder.method(id, &method.name),
            Behavior::Compiled { local, settings } if binder.sound => {
                binder.kind(id, *local, settings, files);
            }
            _ => {}
        }
    }
    binder.list_keys();
    binder.bound
}

struct Binder<'a> {
    rust: &'a Rust,
    tree: &'a Tree,
    sound: bool,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// Each lack is told once, at the first node that it stops.
    reported: HashSet<String>,
    bound: Bound,
    /// How many nodes there are with the bodies of the kinds bound so far.
    size: usize,
}

impl Binder<'_> {
    fn refuse(&mut self, id: NodeId, message: String, help: impl Into<String>) {
        if self.reported.insert(message.clone()) {
            self.diagnostics.push(Diagnostic {
                chain: self.tree.chain(id),
                ..Diagnostic::error(self.tree[id].origin, message).help(help)
            });
        }
    }

    fn hosts_and_keys(&mut self, id: NodeId) {
        let (tree, rust) = (self.tree, self.rust);
        let (kind, mut hosts) = (tree[id].kind.key, tree[id].needs());
        for KeyUse { key, access, .. } in tree[id].key_uses() {
            let model::Key { name, field, .. } = &tree.keys()[key];
            let accepts = |value| (rust.field_accepts)(field, value).unwrap_or(true);
            hosts.extend((access.locates() && accepts(OBJECT)).then_some(Host::Locate));
            if !samples(access).iter().copied().any(accepts) {
                self.refuse(
                    id,
                    format!(
                        "the field `{field}` does not suit what `{kind}` does with the key {name:?}"
                    ),
                    format!(
                        "use another key, or declare it as {} and rebuild",
                        access.suitable_types()
                    ),
                );
            }
        }
        let names: Vec<_> = hosts.iter().map(|host| format!("{host:?}")).collect();
        self.require(id, kind, names.iter().map(String::as_str).collect());
    }

    fn require(&mut self, id: NodeId, kind: &str, mut lacking: Vec<&str>) {
        lacking.retain(|name| !self.rust.hosts.contains(name));
        if !lacking.is_empty() {
            let message = format!(
                "`{kind}` needs `{}`, which this build does not have",
                lacking.join(" + ")
            );
            let help = "rebuild; a tree can reload with every host trait of the context that its `fn tick` names";
            self.refuse(id, message, help);
        }
    }

    fn method(&mut self, id: NodeId, method: &str) {
        let Some((_, source)) = self.rust.compiled else {
            let message = format!("there is no Rust here for `call` to find `{method}` in");
            let help = "a file that calls methods runs in its game, through `include_tree!`";
            return self.refuse(id, message, help);
        };
        match source.methods.iter().position(|known| *known == method) {
            Some(index) => self.bound.indices[id] = index,
            None => self.refuse(
                id,
                format!("the method `{method}` was not compiled in"),
                nearest(method, source.methods).map_or_else(
                    || "rebuild the game to call it".to_owned(),
                    |similar| format!("did you mean `{similar}`? If not, rebuild the game"),
                ),
            ),
        }
    }

    fn kind(&mut self, id: NodeId, kind: usize, given: &[Option<Literal>], files: &mut Files) {
        let (tree, kind) = (self.tree, &self.rust.kinds()[kind]);
        let key = &tree[id].head;
        let given = given
            .iter()
            .map(|it| setting(it.as_ref()?))
            .zip(kind.parameters);
        let settings: Vec<_> = given
            .map(|(given, parameter)| given.or(parameter.default).unwrap_or(Setting::Default))
            .collect();
        let fits = |(index, fixed): &(usize, Setting)| settings[*index] == *fixed;
        let Some(build) = kind.builds.iter().find(|it| it.fixed.iter().all(fits)) else {
            let message = match kind.builds {
                [] => format!("`{key}` was not compiled in"),
                _ => format!("`{key}` was not compiled in with these settings"),
            };
            return self.refuse(id, message, format!("rebuild the game: {}", kind.limit));
        };
        let holds_objects = |field: &&str| (self.rust.field_accepts)(field, OBJECT) == Some(true);
        let locate = build.located.iter().any(holds_objects).then_some("Locate");
        self.require(id, key, [build.hosts, locate.as_slice()].concat());
        let parent = tree[id].parent.map(|parent| &tree[parent].behavior);
        if build.observes && !matches!(parent, Some(Behavior::Selector)) {
            let message = format!(
                "`{key}` aborts lower priorities, so it must be directly under a `selector`"
            );
            self.refuse(id, message, "link it to a `selector`");
        }
        for (path, text) in build.files {
            let opened = files.open_exactly(path.as_ref(), Origin::OUTSIDE, &mut Vec::new());
            if opened.is_none_or(|(file, _)| files.sources()[file].text != *text) {
                let message = format!("`{path}` has changed, but it is compiled into `{key}`");
                let help = "rebuild the game, or run that file with a `subtree` node of this one";
                self.refuse(id, message, help);
            }
        }
        self.size += build.nodes.len() - 1;
        if self.size > MAX_NODES {
            let message = format!("the tree has more than {MAX_NODES} nodes");
            let help = "the nodes inside the game's kinds count, once for each use";
            self.refuse(id, message, help);
        }
        self.bound.indices[id] = self.bound.uses.len();
        self.bound.uses.push(KindUse { build, settings });
    }

    /// The game may go on setting a key that the file no longer uses.
    fn list_keys(&mut self) {
        let (rust, bound) = (self.rust, &mut self.bound);
        let of_nodes = self.tree.keys().iter();
        let of_nodes = of_nodes.map(|key| (intern(&key.name), intern(&key.field)));
        let of_kinds = bound.uses.iter().flat_map(|it| it.build.keys).copied();
        let compiled = rust.keys.iter().map(|&name| {
            let is_field = (rust.field_accepts)(name, Value::Empty).is_some();
            let field = snake_case(name).filter(|_| !is_field);
            (name, field.map_or(name, |field| intern(&field)))
        });
        let mut names = HashSet::new();
        let all = of_nodes.chain(of_kinds).chain(compiled);
        let keys = all.filter(|(name, _)| names.insert(*name));
        bound.keys = keys
            .map(|(name, field)| Key {
                name,
                field,
                is_new: (rust.field_accepts)(field, Value::Empty).is_none(),
            })
            .collect();
    }
}

/// A field suits an access if it can hold one of these.
fn samples(access: Access) -> &'static [Value] {
    match access {
        Access::WriteFlag => &[FLAG],
        Access::WriteNumber => &[NUMBER],
        Access::WritePosition => &[POSITION],
        Access::WriteObject => &[OBJECT],
        Access::WriteAny => &[FLAG, NUMBER, POSITION, OBJECT],
        Access::ReadNumber => &[NUMBER, FLAG],
        Access::ReadPlace => &[POSITION, OBJECT],
        Access::Clear | Access::ReadPresence => &[Value::Empty],
    }
}

fn setting(literal: &Literal) -> Option<Setting> {
    Some(match *literal {
        Literal::Integer(integer) => Setting::Integer(integer),
        Literal::Float(float) => Setting::Float(float),
        Literal::Flag(flag) => Setting::Flag(flag),
        Literal::Text(ref text) => Setting::Text(intern(text)),
        Literal::Position(position) => Setting::Position(position),
        Literal::Other(_) => return None,
    })
}
