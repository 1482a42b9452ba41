//! Matches what a file needs with the Rust that was compiled in. For a compiled tree rustc does this.

mod open_keys;

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};

use bt_compiler::catalog::{Access, Host};
use bt_compiler::diagnostic::{Diagnostic, Lint};
use bt_compiler::files::Files;
use bt_compiler::limits::MAX_NODES;
use bt_compiler::model::{self, Argument, KeyUse, NodeId, Operation, Owner, Tree};
use bt_compiler::names::snake_case;
use bt_compiler::source::Origin;
use bt_compiler::suggest::nearest;
use bt_compiler::syntax::{KeyType, Literal};
use bt_compiler::words;
use bt_core::__private::{Build, KindParameter, ParameterSort, Setting};
use bt_core::{ObjectId, Value, Word};

use super::intern::intern;
use super::rust::{Rust, StandIn};

/// This sample value has a fraction, as the numbers that nodes write may.
const FRACTION: Value = Value::Number(0.5);
const NUMBER: Value = Value::Number(0.0);
const FLAG: Value = Value::Flag(false);
const POSITION: Value = Value::Position([0.0; 3]);
const OBJECT: Value = Value::Object(ObjectId(0));

#[derive(Clone, Copy)]
pub(crate) struct Key {
    pub name: &'static str,
    pub field: &'static str,
    /// Whether the compiled struct lacks that field, or keeps it from a mod.
    pub is_new: bool,
    /// A file says that the key holds this in a new agent.
    pub start: Option<Value>,
    /// Whether the key is a literal argument, which always holds its start.
    pub is_constant: bool,
}

/// A node of one of the game's kinds.
pub(crate) struct KindUse {
    pub build: &'static Build,
    pub settings: Vec<Setting>,
    /// The settings that are `$key`s, by position.
    pub keyed: Vec<(usize, KeyUse, &'static KindParameter)>,
    /// The `$key`s of parameters that the body converts and keeps when it starts.
    pub converted: Vec<(usize, KeyUse)>,
    /// Where each of the build's nodes is in the version's table, and then where those end.
    pub rows: Vec<u16>,
}

impl KindUse {
    /// Returns the node's settings, with these values for the `$key`s among them.
    pub fn settings_with(&self, values: impl Iterator<Item = Value>) -> Cow<'_, [Setting]> {
        let mut settings = Cow::from(&self.settings);
        for (&(index, ..), value) in self.keyed.iter().zip(values) {
            settings.to_mut()[index] = Setting::Key(value);
        }
        settings
    }

    /// Puts in what the keys hold now. A body that is only looked at cannot reach any by itself.
    pub fn refresh(
        &self,
        settings: &mut Cow<'_, [Setting]>,
        is_viewed: bool,
        read: impl Fn(usize) -> Value,
    ) {
        for &(index, used) in &self.converted {
            settings.to_mut()[index] = Setting::Key(read(used.key));
        }
        for (index, setting) in self.settings.iter().enumerate().filter(|_| is_viewed) {
            if let Setting::Held(key) = *setting {
                settings.to_mut()[index] = Setting::Key(read(key));
            }
        }
    }
}

/// The game's code that a node stands for.
#[derive(Clone, Copy)]
pub(crate) enum Bound {
    Nothing,
    Method(usize),
    Use(usize),
    StandIn(StandIn),
}

#[derive(Default)]
pub(super) struct Bindings {
    pub keys: Vec<Key>,
    pub nodes: Vec<Bound>,
    pub uses: Vec<KindUse>,
    /// The names of the host traits that the nodes need.
    pub hosts: BTreeSet<String>,
}

pub(super) fn bind(
    rust: &Rust,
    tree: &Tree,
    files: &mut Files<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Bindings {
    // A setting with a mistake would look like one that was not compiled in.
    let is_sound = !diagnostics.iter().any(Diagnostic::is_error);
    let mut binder = Binder {
        rust,
        tree,
        compiled_keys: compiled_keys(rust),
        diagnostics,
        reported: HashSet::new(),
        bound: Bindings {
            nodes: vec![Bound::Nothing; tree.nodes().len()],
            ..Bindings::default()
        },
        size: tree.nodes().len(),
    };
    for (id, node) in tree.nodes().iter().enumerate() {
        binder.hosts_and_keys(id);
        let stand_in = |name| {
            let scripts = &rust.stand_ins.as_ref()?.scripts;
            Some(Bound::StandIn(
                scripts.get(name).copied().unwrap_or_default(),
            ))
        };
        let bound = match &node.operation {
            Operation::Call { method } => {
                stand_in(&method.name).or_else(|| binder.method(id, &method.name))
            }
            Operation::Compiled {
                local, settings, ..
            } if is_sound => {
                stand_in(&node.head).or_else(|| binder.kind(id, *local, settings, files))
            }
            _ => None,
        };
        binder.bound.nodes[id] = bound.unwrap_or(Bound::Nothing);
    }
    binder.warn_of_hidden_fields();
    binder.check_declarations();
    binder.check_words();
    binder.bound.keys = binder.keys();
    binder.bind_open_keys();
    binder.bound
}

/// The name and the field of each key of the compiled tree.
fn compiled_keys(rust: &Rust) -> Vec<(&'static str, &'static str)> {
    let with_field = |&name| {
        let is_field = (rust.field_accepts)(name, Value::Empty).is_some();
        let field = snake_case(name).filter(|_| !is_field);
        (name, field.map_or(name, |field| intern(&field)))
    };
    rust.keys.iter().map(with_field).collect()
}

struct Binder<'a> {
    rust: &'a Rust,
    tree: &'a Tree,
    compiled_keys: Vec<(&'static str, &'static str)>,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// Each lack is told once, at the first node that it stops.
    reported: HashSet<String>,
    bound: Bindings,
    /// How many nodes there are with the bodies of the kinds bound so far.
    size: usize,
}

impl Binder<'_> {
    fn refuse(&mut self, id: NodeId, message: String, help: Option<String>) {
        if self.reported.insert(message.clone()) {
            let error = Diagnostic {
                chain: self.tree.chain(id),
                ..Diagnostic::error(self.tree[id].origin, message)
            };
            self.diagnostics
                .push(help.into_iter().fold(error, Diagnostic::help));
        }
    }

    /// Refuses for a lack that only a new build of the game can mend.
    fn lack(&mut self, id: NodeId, message: String, help: impl Into<String>) {
        self.refuse(id, message, (!self.rust.is_shipped).then(|| help.into()));
    }

    /// Whether a key of the file is this field of the struct. The game's own files reach any field,
    /// as they would after a rebuild, and a mod only those that are keys already.
    fn reaches(&self, field: &str) -> bool {
        let builds = self.rust.kinds().iter().flat_map(|kind| kind.builds);
        let mut keys = (self.compiled_keys.iter()).chain(builds.flat_map(|build| build.keys));
        (self.rust.field_accepts)(field, Value::Empty).is_some()
            && (!self.rust.is_shipped || keys.any(|key| key.1 == field))
    }

    fn warn_of_hidden_fields(&mut self) {
        for key in (self.tree.keys().iter()).filter(|key| key.owner() == Owner::Agent) {
            let (field, id) = (&key.field, key.first_use);
            if (self.rust.field_accepts)(field, Value::Empty).is_some() && !self.reaches(field) {
                let message = format!(
                    "the game's field `{field}` is not a key, so this key is the mod's own"
                );
                let warning = Diagnostic {
                    chain: self.tree.chain(id),
                    ..Diagnostic::warning(Lint::OddSetting, self.tree[id].origin, message)
                };
                let help = "rename the key; to share the field, the game must mark it `#[key]`";
                self.diagnostics.push(warning.help(help));
            }
        }
    }

    /// A field must be able to hold what a `key` line says of it.
    fn check_declarations(&mut self) {
        for key in self.tree.keys() {
            let Some(declared) = key.declared.as_ref().filter(|_| self.reaches(&key.field)) else {
                continue;
            };
            let sample = start(key).unwrap_or(match declared.ty {
                KeyType::Number => NUMBER,
                KeyType::Flag => FLAG,
                KeyType::Position => POSITION,
                KeyType::Word => self.sample_word(&key.field),
                KeyType::Object | KeyType::Key | KeyType::Text => OBJECT,
            });
            if (self.rust.field_accepts)(&key.field, sample) == Some(false) {
                let message = format!("the game's field `{}` cannot hold this key", key.field);
                let help = "make the type and the start on this line agree with that field";
                self.diagnostics.push(Diagnostic {
                    chain: self.tree.chain(key.first_use),
                    ..Diagnostic::error(declared.origin, message).help(help)
                });
            }
        }
    }

    fn hosts_and_keys(&mut self, id: NodeId) {
        let tree = self.tree;
        let (kind, mut hosts) = (tree[id].kind.key, tree[id].needs());
        for KeyUse { key, access, .. } in tree[id].key_uses() {
            let model::Key { name, field, .. } = &tree.keys()[key];
            let locates = self.check_access(id, kind, (name, field), access);
            hosts.extend(locates.then_some(Host::Locate));
        }
        let names: Vec<_> = hosts.iter().map(|host| format!("{host:?}")).collect();
        self.require(id, kind, names.iter().map(String::as_str).collect());
    }

    /// Checks that a key's field suits a use, and returns whether that use needs `Locate`.
    fn check_access(
        &mut self,
        id: NodeId,
        kind: &str,
        (name, field): (&str, &str),
        access: Access,
    ) -> bool {
        let (rust, is_new) = (self.rust, !self.reaches(field));
        let accepts = |value| is_new || (rust.field_accepts)(field, value) == Some(true);
        let takes_words = matches!(
            access,
            Access::WriteWord | Access::ReadWord | Access::WriteAny
        );
        let word = takes_words.then(|| self.sample_word(field));
        if !samples(access).iter().copied().chain(word).any(accepts) {
            self.lack(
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
        access.locates() && accepts(OBJECT)
    }

    /// A word that a field can hold, if it can hold any.
    fn sample_word(&self, field: &str) -> Value {
        Value::Word(Word::new(self.rust.words_of(field).first().unwrap_or(&"")))
    }

    fn check_words(&mut self) {
        let words_of = |field: &str| {
            self.rust
                .words_of(field)
                .iter()
                .map(|&word| word.to_owned())
                .collect()
        };
        let mistakes = words::check(self.tree, false, words_of);
        self.diagnostics.extend(mistakes);
    }

    fn require(&mut self, id: NodeId, kind: &str, mut lacking: Vec<&str>) {
        self.bound
            .hosts
            .extend(lacking.iter().map(|&name| name.to_owned()));
        lacking.retain(|name| !self.rust.hosts.contains(name));
        if !lacking.is_empty() {
            let message = format!(
                "`{kind}` needs `{}`, which this build does not have",
                lacking.join(" + ")
            );
            let help = "rebuild; a tree can reload with every host trait of the context that its `fn tick` names";
            self.lack(id, message, help);
        }
    }

    fn method(&mut self, id: NodeId, method: &str) -> Option<Bound> {
        let Some(source) = self.rust.source else {
            let message = format!("there is no Rust here for `call` to find `{method}` in");
            let help = "a file that calls methods runs in its game, through `include_tree!`";
            self.lack(id, message, help);
            return None;
        };
        let index = source.methods.iter().position(|known| *known == method);
        let similar = nearest(method, source.methods).map(|name| format!("did you mean `{name}`?"));
        if index.is_none() && self.rust.is_shipped {
            self.refuse(id, format!("the game offers no method `{method}`"), similar);
        } else if index.is_none() {
            let help = similar.map_or("rebuild the game to call it".to_owned(), |similar| {
                similar + " If not, rebuild the game"
            });
            self.lack(
                id,
                format!("the method `{method}` was not compiled in"),
                help,
            );
        }
        index.map(Bound::Method)
    }

    fn kind(
        &mut self,
        id: NodeId,
        kind: usize,
        given: &[Argument],
        files: &mut Files<'_>,
    ) -> Option<Bound> {
        let (tree, kind) = (self.tree, &self.rust.kinds()[kind]);
        let key = &tree[id].head;
        let settings = given.iter().map(setting).zip(kind.parameters);
        let settings: Vec<_> = settings
            .map(|(given, parameter)| given.or(parameter.default).unwrap_or(Setting::Default))
            .collect();
        let fits = |(index, fixed): &(usize, Setting)| settings[*index] == *fixed;
        let Some(build) = kind
            .builds
            .iter()
            .find(|build| build.fixed.iter().all(fits))
        else {
            let message = match kind.builds {
                [] => format!("`{key}` was not compiled in"),
                _ => format!("`{key}` was not compiled in with these settings"),
            };
            self.lack(id, message, format!("rebuild the game: {}", kind.limit));
            return None;
        };
        let holds_objects = |field: &&str| (self.rust.field_accepts)(field, OBJECT) == Some(true);
        let locate = build.located.iter().any(holds_objects).then_some("Locate");
        self.require(id, key, [build.hosts, locate.as_slice()].concat());
        let mut above = tree.ancestors(id).map(|above| &tree[above].operation);
        let parent = above.find(|above| !matches!(above, Operation::Subtree { .. }));
        if build.observes && !matches!(parent, Some(Operation::Selector)) {
            let message = format!(
                "`{key}` aborts lower priorities, so it must be directly under a `selector`"
            );
            self.refuse(id, message, Some("link it to a `selector`".to_owned()));
        }
        for (path, text) in build.files.iter().filter(|_| !self.rust.is_shipped) {
            let opened = files.open_exactly(path.as_ref(), Origin::OUTSIDE, &mut Vec::new());
            if opened.is_none_or(|(file, _)| files.sources()[file].text != *text) {
                let message = format!("`{path}` has changed, but it is compiled into `{key}`");
                let help = "rebuild the game, or run that file with a `subtree` node of this one";
                self.lack(id, message, help);
            }
        }
        self.size += build.nodes.len() - 1;
        if self.size > MAX_NODES {
            let message = format!("the tree has more than {MAX_NODES} nodes");
            let help = "the nodes inside the game's kinds count, once for each use";
            self.refuse(id, message, Some(help.to_owned()));
        }
        let keyed = given
            .iter()
            .enumerate()
            .filter_map(|(index, argument)| match argument {
                Argument::Key(key) => Some((index, *key, &kind.parameters[index])),
                _ => None,
            });
        let (converted, keyed): (Vec<_>, _) = keyed
            .partition(|(.., parameter)| matches!(parameter.sort, ParameterSort::Converted(_)));
        self.bound.uses.push(KindUse {
            build,
            settings,
            keyed,
            converted: converted
                .iter()
                .map(|&(index, key, _)| (index, key))
                .collect(),
            rows: Vec::new(),
        });
        Some(Bound::Use(self.bound.uses.len() - 1))
    }

    /// The game may go on setting a key that the file no longer uses.
    fn keys(&self) -> Vec<Key> {
        let of_nodes = self.tree.keys().iter().map(|key| {
            let is_constant = key.owner() == Owner::Constant;
            // A mod's locals are its own, even where the compiled file has the same.
            let is_own = is_constant || self.rust.is_shipped && key.owner() != Owner::Agent;
            Key {
                name: intern(&key.name),
                field: intern(&key.field),
                is_new: is_own || !self.reaches(&key.field),
                start: start(key),
                is_constant,
            }
        });
        let of_kinds = self.bound.uses.iter().flat_map(|kind| kind.build.keys);
        let compiled = of_kinds
            .chain(&self.compiled_keys)
            .map(|&(name, field)| Key {
                name,
                field,
                is_new: !self.reaches(field),
                start: None,
                is_constant: false,
            });
        let mut names = HashSet::new();
        let all = of_nodes.chain(compiled);
        all.filter(|key| names.insert(key.name)).collect()
    }
}

#[expect(clippy::cast_possible_truncation, reason = "the reader has checked it")]
fn start(key: &model::Key) -> Option<Value> {
    match *key.start()? {
        Literal::Float(number) => Some(Value::Number(number as f32)),
        Literal::Flag(flag) => Some(Value::Flag(flag)),
        Literal::Position(position) => Some(Value::Position(position)),
        Literal::Text(ref word) => Some(Value::Word(Word::new(word))),
        _ => None,
    }
}

/// A field suits an access if it can hold one of these.
fn samples(access: Access) -> &'static [Value] {
    match access {
        Access::WriteFlag => &[FLAG],
        Access::WriteNumber => &[FRACTION],
        Access::WritePosition | Access::ReadPosition => &[POSITION],
        Access::WriteObject | Access::ReadObject => &[OBJECT],
        Access::WriteWord | Access::ReadWord => &[],
        Access::WriteAny => &[FLAG, NUMBER, POSITION, OBJECT],
        Access::ReadNumber => &[NUMBER, FLAG],
        Access::ReadPlace => &[POSITION, OBJECT],
        Access::Clear | Access::ReadPresence => &[Value::Empty],
    }
}

fn setting(argument: &Argument) -> Option<Setting> {
    let literal = match argument {
        Argument::Literal(literal, _) => literal,
        Argument::Key(_) => return Some(Setting::Key(Value::Empty)),
        _ => return None,
    };
    Some(match *literal {
        Literal::Integer(integer) => Setting::Integer(integer),
        Literal::Float(float) => Setting::Float(float),
        Literal::Flag(flag) => Setting::Flag(flag),
        Literal::Text(ref text) => Setting::Text(intern(text)),
        Literal::Position(position) => Setting::Position(position),
        Literal::Other(_) => return None,
    })
}
