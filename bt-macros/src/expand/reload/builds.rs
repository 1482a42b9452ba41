//! Resolves each game-defined kind as a small tree of its own, whose arguments come at run time.

use bt_compiler::catalog::{Rule, SettingType};
use bt_compiler::diagnostic::Diagnostic;
use bt_compiler::files::{Files, Search};
use bt_compiler::model::{Expression, Key, Tree, Value};
use bt_compiler::resolve::{Game, Resolved, Top, resolve};
use bt_compiler::source::Origin;
use bt_compiler::syntax::{Argument, Code, Form, Head, Literal, Node, Parameter, Sort, Written};
use syn::ext::IdentExt;
use syn::{Expr, parse_quote};

use crate::details::Details;
use crate::expand::number;
use crate::input::{Input, peeled};

/// The call of the kind. Above it is a `selector`, so that its body may be an observing `when`.
pub(super) const CALL: usize = 1;

/// Stands for a text that comes at run time, since the resolver takes only a literal for one.
const MARKER: &str = "textgivenatruntime";

pub struct Kind {
    /// Its index among the local subtrees.
    pub(super) local: usize,
    pub(super) builds: Vec<Build>,
    /// Why there is no build for every setting, if there is not.
    pub(super) limit: &'static str,
}

pub(super) struct Build {
    pub tree: Tree,
    pub details: Vec<Details>,
    pub files: Files,
    pub keys: Vec<Key>,
    pub fixed: Fixed,
}

/// The arguments that are compiled in, by position. `None` is a default that is not a literal.
type Fixed = Vec<(usize, Option<Literal>)>;

/// Builds every kind that files can name, whether or not `compiled` uses it.
pub fn kinds(input: &mut Input, compiled: &Tree, search: &Search) -> Vec<Kind> {
    let mut builder = Builder {
        input,
        compiled,
        search,
    };
    let locals = builder.input.locals.iter().enumerate();
    let offered = locals.filter(|(_, local)| !local.keys.is_empty());
    let offered: Vec<_> = offered.map(|(index, _)| index).collect();
    offered.into_iter().map(|it| builder.kind(it)).collect()
}

/// A parameter's default, if it is a literal that a file could have given.
pub(super) fn literal_default(parameter: &Parameter) -> Option<Literal> {
    let Written::Rust(_, Form::Literal(literal)) = &parameter.default.as_ref()?.value else {
        return None;
    };
    match (parameter.sort, literal) {
        (Sort::Other, _) | (_, Literal::Other(_)) => None,
        #[expect(clippy::cast_precision_loss, reason = "it serves for a float")]
        (Sort::F32 | Sort::F64, Literal::Integer(integer)) => Some(Literal::Float(*integer as f64)),
        _ => Some(literal.clone()),
    }
}

struct Builder<'a> {
    input: &'a mut Input,
    compiled: &'a Tree,
    search: &'a Search,
}

impl Builder<'_> {
    /// Leaves as many arguments to run time as the body allows.
    fn kind(&mut self, local: usize) -> Kind {
        type Test = fn(Sort) -> bool;
        let attempts: [(Test, _); 3] = [
            (|_| false, ""),
            (
                |sort| sort == Sort::Text,
                "a text that names a key, an event, a method or a file is fixed at compile time",
            ),
            (|_| true, "its body needs its settings at compile time"),
        ];
        for (is_fixed, limit) in attempts {
            let choices = self.choices(local, is_fixed).into_iter();
            let builds: Vec<_> = choices.filter_map(|it| self.build(local, it)).collect();
            if !builds.is_empty() {
                return Kind {
                    local,
                    builds,
                    limit,
                };
            }
        }
        Kind {
            local,
            builds: Vec::new(),
            limit: "the compiled file does not use it, and it needs a key that the struct lacks, \
                    needs a setting at compile time, or has a mistake",
        }
    }

    /// The values that the compiled file gives to some parameters, and their defaults.
    fn choices(&self, local: usize, is_fixed: fn(Sort) -> bool) -> Vec<Fixed> {
        let parameters = self.input.locals[local].parameters.iter().enumerate();
        let fixed = parameters.filter(|(_, it)| it.sort != Sort::Other && is_fixed(it.sort));
        let mut choices = vec![
            (fixed.clone())
                .map(|(index, it)| (index, literal_default(it)))
                .collect::<Fixed>(),
        ];
        let uses = self.compiled.nodes.iter();
        for node in
            uses.filter(|it| it.local == Some(local) && matches!(it.origin, Origin::File(_)))
        {
            let choice = fixed.clone().map(|(index, _)| match &node.settings[index] {
                Value::Literal(Literal::Other(_)) => (index, None),
                Value::Literal(literal) => (index, Some(literal.clone())),
                _ => (index, None),
            });
            let choice = choice.collect();
            if !choices.contains(&choice) {
                choices.push(choice);
            }
        }
        choices
    }

    fn build(&mut self, local: usize, fixed: Fixed) -> Option<Build> {
        let (top, readers) = self.top(local, &fixed);
        let mut files = Files::new(self.search.clone());
        let game = Game {
            locals: &self.input.locals,
            generic_context: false,
        };
        let Resolved {
            mut tree,
            mut diagnostics,
        } = resolve(Top::Node(&top), game, &mut files);
        if diagnostics.iter().any(Diagnostic::is_error) {
            return None;
        }
        self.read_at_run_time(&mut tree, &readers);
        let keys = tree.keys.clone();
        // A `when` may watch a key that only the compiled file uses.
        tree.keys.extend_from_slice(&self.compiled.keys);
        let details = Details::check(self.input, &mut tree, &mut diagnostics);

        let is_field = |key: &Key| {
            self.input.blackboard.field(&key.field).is_some()
                || self.compiled.keys.iter().any(|it| it.field == key.field)
        };
        let sound = keys.iter().all(is_field) && !diagnostics.iter().any(Diagnostic::is_error);
        (sound && !names_something_by_marker(&tree, &keys)).then_some(Build {
            tree,
            details,
            files,
            keys,
            fixed,
        })
    }

    /// `selector { kind(arguments) }`, and the code that reads each argument at run time.
    fn top(&mut self, local: usize, fixed: &Fixed) -> (Node, Vec<Code>) {
        let local = self.input.locals[local].clone();
        let (mut arguments, mut readers) = (Vec::new(), Vec::new());
        for (index, parameter) in local.parameters.iter().enumerate() {
            let position = number(index);
            let given: Expr =
                parse_quote!(__bt::FromSetting::from_setting(kind_use.settings[#position]));
            let fragments = &mut self.input.fragments;
            let (reader, _) = fragments.add(parse_quote!(#given.unwrap_or_default()));
            readers.push(reader);
            let in_rust = parameter.default.as_ref();
            let in_rust = in_rust.filter(|_| literal_default(parameter).is_none());
            let fixed = fixed.iter().find(|(at, _)| *at == index);
            let literal = |literal| Written::Rust(reader, Form::Literal(literal));
            let value = match (parameter.sort, fixed, in_rust.map(|it| &it.value)) {
                (Sort::Other, ..) | (_, Some((_, None)), _) => continue,
                (_, Some((_, Some(value))), _) => literal(value.clone()),
                (_, None, Some(&Written::Rust(default, _))) => {
                    let default = &fragments[default];
                    let either = parse_quote!(match #given { __bt::Some(given) => given, __bt::None => #default });
                    Written::Rust(fragments.add(either).0, Form::Other)
                }
                (Sort::Text, ..) => literal(Literal::Text(format!("{MARKER}{index}"))),
                // Like a literal it needs no storage, and takes the type of the place it is put in.
                _ => literal(Literal::Other(reader)),
            };
            arguments.push(Argument {
                name: Some((parameter.name.clone(), parameter.origin)),
                value,
                origin: parameter.origin,
            });
        }
        let node = |name: &str, arguments, children| Node {
            head: Head::Name(name.to_owned()),
            arguments,
            children,
            score: None,
            origin: local.origin,
        };
        let call = node(&local.name, arguments, Vec::new());
        (node("@selector", Vec::new(), vec![call]), readers)
    }

    /// Puts the readers wherever the resolver would have put a literal argument itself.
    fn read_at_run_time(&self, tree: &mut Tree, readers: &[Code]) {
        let of_marker = |text: &str| readers.get(text.strip_prefix(MARKER)?.parse::<usize>().ok()?);
        for id in 0..tree.nodes.len() {
            let node = &tree[id];
            let settings = node.settings.iter().enumerate().map(|(index, value)| {
                let reader = match (node.kind.settings.get(index).map(|it| it.ty), value) {
                    (None, Value::Literal(Literal::Text(text))) => {
                        return of_marker(text).map(|&it| Value::Literal(Literal::Other(it)));
                    }
                    (Some(SettingType::Text), Value::Text(text)) => of_marker(text).copied(),
                    (Some(SettingType::Number | SettingType::Count), _) => {
                        self.passed(tree, value, readers)
                    }
                    _ => None,
                };
                reader.map(unscoped)
            });
            let settings: Vec<_> = settings.collect();
            let score = node.score.as_ref();
            let score = score.and_then(|score| self.passed(tree, score, readers));

            let node = &mut tree.nodes[id];
            node.score = score.map(unscoped).or(node.score.take());
            for (setting, read) in node.settings.iter_mut().zip(settings) {
                if let Some(read) = read {
                    *setting = read;
                }
            }
        }
    }

    /// The reader behind a value that is nothing but a parameter. `wait(seconds)` may take a `u32`.
    fn passed(&self, tree: &Tree, value: &Value, readers: &[Code]) -> Option<Code> {
        let Value::Code(Expression { code, scope }) = *value else {
            return None;
        };
        let Expr::Path(path) = peeled(&self.input.fragments[code]) else {
            return None;
        };
        let (name, call) = (path.path.get_ident()?.unraw(), &tree[scope?]);
        let mut parameters = self.input.locals[call.local?].parameters.iter();
        match call.settings[parameters.position(|it| name == it.name)?] {
            Value::Literal(Literal::Other(code)) if readers.contains(&code) => Some(code),
            _ => None,
        }
    }
}

fn unscoped(code: Code) -> Value {
    Value::Code(Expression { code, scope: None })
}

fn names_something_by_marker(tree: &Tree, keys: &[Key]) -> bool {
    let methods = tree
        .nodes
        .iter()
        .filter_map(|node| match &node.settings[..] {
            [Value::Text(method)] if node.rule() == Rule::Call => Some(method),
            _ => None,
        });
    let mut names = keys
        .iter()
        .map(|key| &key.name)
        .chain(&tree.events)
        .chain(methods);
    names.any(|name| name.starts_with(MARKER))
}
