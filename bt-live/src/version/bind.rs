//! Matches what a file needs with the Rust that was compiled in. For a compiled tree rustc does this.

use std::collections::HashSet;

use bt_compiler::catalog::{Access, Host, Rule};
use bt_compiler::diagnostic::Diagnostic;
use bt_compiler::files::Files;
use bt_compiler::limits::MAX_NODES;
use bt_compiler::model::{self, NodeId, Tree};
use bt_compiler::names::snake_case;
use bt_compiler::suggest::nearest;
use bt_compiler::syntax::Literal;
use bt_core::__private::Setting;
use bt_core::{ObjectId, Value};

use super::load::is_unchanged;
use super::{Key, KindUse, Loader, intern};

const NUMBER: Value = Value::Number(0.0);
const FLAG: Value = Value::Flag(false);
const POSITION: Value = Value::Position([0.0; 3]);
const OBJECT: Value = Value::Object(ObjectId(0));

/// The compiled code that a tree's nodes stand for.
#[derive(Default)]
pub(super) struct Bound {
    pub keys: Vec<Key>,
    /// The method of each `call`, in the order of the nodes.
    pub methods: Vec<usize>,
    pub uses: Vec<KindUse>,
}

pub(super) fn check(
    loader: &Loader,
    tree: &Tree,
    files: &mut Files,
    diagnostics: &mut Vec<Diagnostic>,
) -> Bound {
    let mut binder = Binder {
        loader,
        tree,
        // A setting with a mistake would look like one that was not compiled in.
        sound: !diagnostics.iter().any(Diagnostic::is_error),
        diagnostics,
        reported: HashSet::new(),
        bound: Bound::default(),
        size: tree.nodes.len(),
    };
    for (id, node) in tree.nodes.iter().enumerate() {
        binder.hosts_and_keys(id);
        match (node.rule(), &node.settings[..], node.local) {
            (Rule::Call, [model::Value::Text(method)], _) => binder.method(id, method),
            (Rule::Local, _, Some(kind)) if binder.sound => binder.kind(id, kind, files),
            _ => {}
        }
    }
    binder.list_keys();
    binder.bound
}

struct Binder<'a> {
    loader: &'a Loader,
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
        let (tree, loader) = (self.tree, self.loader);
        let (kind, mut hosts) = (tree[id].kind.key, tree[id].needs());
        for (key, access) in tree[id].key_uses() {
            let model::Key { name, field, .. } = &tree.keys[key];
            let accepts = |value| (loader.field_accepts)(field, value).unwrap_or(true);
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
        let names = hosts.into_iter().map(|host| format!("{host:?}"));
        let lacking: Vec<_> = names
            .filter(|name| !loader.hosts.contains(&name.as_str()))
            .collect();
        if !lacking.is_empty() {
            self.refuse(
                id,
                format!("`{kind}` needs `{}`, which this build does not have", lacking.join(" + ")),
                "rebuild; a tree can reload with every host trait of the context that its `fn tick` names",
            );
        }
    }

    fn method(&mut self, id: NodeId, method: &str) {
        let Some((_, source)) = self.loader.compiled else {
            return self.refuse(
                id,
                format!("there is no Rust here for `call` to find `{method}` in"),
                "a file that calls methods runs in its game, through `include_tree!`",
            );
        };
        match source.methods.iter().position(|known| *known == method) {
            Some(index) => self.bound.methods.push(index),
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

    fn kind(&mut self, id: NodeId, kind: usize, files: &mut Files) {
        let (tree, kind) = (self.tree, &self.loader.kinds()[kind]);
        let key = &tree[id].written.head;
        let given = tree[id].settings.iter().map(setting).zip(kind.parameters);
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
        let parent = tree[id].parent.map(|parent| tree[parent].rule());
        if build.observes && parent != Some(Rule::Selector) {
            self.refuse(
                id,
                format!(
                    "`{key}` aborts lower priorities, so it must be directly under a `selector`"
                ),
                "link it to a `selector`",
            );
        }
        for (path, text) in build.files {
            if !is_unchanged(files, path, text) {
                self.refuse(
                    id,
                    format!("`{path}` has changed, but it is compiled into `{key}`"),
                    "rebuild the game, or run that file with a `subtree` node of this one",
                );
            }
        }
        // The selector above the kind is left out, and the model has the call and a stand-in.
        self.size += build.nodes.len() - 3;
        if self.size > MAX_NODES {
            self.refuse(
                id,
                format!("the tree has more than {MAX_NODES} nodes"),
                "the nodes inside the game's kinds count, once for each use",
            );
        }
        self.bound.uses.push(KindUse {
            node: id,
            build,
            settings,
        });
    }

    /// The game may go on setting a key that the file no longer uses.
    fn list_keys(&mut self) {
        let (loader, bound) = (self.loader, &mut self.bound);
        let of_nodes = self.tree.keys.iter();
        let of_nodes = of_nodes.map(|key| (intern(&key.name), intern(&key.field)));
        let of_kinds = bound.uses.iter().flat_map(|it| it.build.keys).copied();
        let compiled = loader.keys.iter().map(|&name| {
            let is_field = (loader.field_accepts)(name, Value::Empty).is_some();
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
                is_new: (loader.field_accepts)(field, Value::Empty).is_none(),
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
        Access::ReadNumber => &[NUMBER, FLAG],
        Access::ReadPlace => &[POSITION, OBJECT],
        Access::Clear | Access::ReadPresence => &[Value::Empty],
    }
}

fn setting(value: &model::Value) -> Option<Setting> {
    Some(match *value {
        model::Value::Literal(Literal::Integer(integer)) => Setting::Integer(integer),
        model::Value::Literal(Literal::Float(float)) => Setting::Float(float),
        model::Value::Literal(Literal::Flag(flag)) => Setting::Flag(flag),
        model::Value::Literal(Literal::Text(ref text)) => Setting::Text(intern(text)),
        model::Value::Literal(Literal::Position(position)) => Setting::Position(position),
        _ => return None,
    })
}
