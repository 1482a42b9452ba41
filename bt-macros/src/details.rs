//! What the Rust in a node's settings says about the node, and what is wrong with it.

use bt_compiler::catalog::{INVALID, Rule, SettingType};
use bt_compiler::diagnostic::Diagnostic;
use bt_compiler::model::{Node, Tree, Value};
use bt_compiler::source::Origin;
use proc_macro2::Ident;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Expr, GenericParam, Lifetime, Member, Path, Type, parse_quote};

use crate::input::{Input, name_elided_lifetimes, peeled};
use crate::{escapes, tokens};

#[derive(Default)]
pub struct Details {
    /// The type of a task's or a decorator's value.
    pub value_type: Option<Type>,
    /// The fields that a `when` watches.
    pub watched: Vec<(Ident, Type)>,
}

impl Details {
    /// One for each node. A node with a mistake becomes invalid.
    pub fn check(input: &Input, tree: &mut Tree, diagnostics: &mut Vec<Diagnostic>) -> Vec<Self> {
        let mut all = Vec::new();
        for id in 0..tree.nodes.len() {
            let mut checker = Checker {
                input,
                tree,
                node: &tree[id],
                errors: Vec::new(),
            };
            all.push(checker.details());
            for error in checker.errors {
                tree.nodes[id].kind = &INVALID;
                // A subtree is checked once for each use.
                if !diagnostics.contains(&error) {
                    diagnostics.push(error);
                }
            }
        }
        diagnostics.extend(raw_fields(input, tree));
        all
    }
}

/// The field for the key "type" is `type_`, so a declared `r#type` would be passed over.
fn raw_fields(input: &Input, tree: &Tree) -> impl Iterator<Item = Diagnostic> {
    tree.keys.iter().filter_map(|key| {
        let raw = &input.blackboard.field(key.field.strip_suffix('_')?)?.name;
        let message = format!(
            "the key {:?} is the field `{}`, not `{raw}`",
            key.name, key.field
        );
        let error = Diagnostic::error(tree[key.first_use].origin, message);
        Some(error.help(format!("rename the field to `{}`", key.field)))
    })
}

struct Checker<'a> {
    input: &'a Input,
    tree: &'a Tree,
    node: &'a Node,
    errors: Vec<Diagnostic>,
}

impl<'a> Checker<'a> {
    fn details(&mut self) -> Details {
        let mut details = Details::default();
        match self.node.rule() {
            Rule::Task | Rule::Decorate => details.value_type = self.value_type(),
            Rule::When => details.watched = self.watched(),
            Rule::Latent => self.check_latent(),
            Rule::Local => self.check_arguments(),
            _ => {}
        }
        self.check_escapes();
        details
    }

    /// The Rust given for a setting, and where.
    fn code(&self, index: usize) -> Option<(&'a Expr, Origin)> {
        let Value::Code(expression) = self.node.settings.get(index)? else {
            return None;
        };
        let origin = self.node.written.origins.get(index).copied().flatten();
        Some((
            &self.input.fragments[expression.code],
            origin.unwrap_or(self.node.origin),
        ))
    }

    fn error(&mut self, origin: Origin, message: impl Into<String>, help: impl Into<String>) {
        self.errors
            .push(Diagnostic::error(origin, message).help(help));
    }

    fn value_type(&mut self) -> Option<Type> {
        let (Value::Code(value), (expression, origin)) = (&self.node.settings[0], self.code(0)?)
        else {
            return None;
        };
        let Some(mut ty) = self
            .input
            .fragments
            .named_type(value.code)
            .cloned()
            .or_else(|| leading_type(expression))
        else {
            let help = format!("name it, as in `{}::<Type>(...)`", self.node.kind.key);
            self.error(
                origin,
                "cannot tell this value's type from how it is written",
                help,
            );
            return None;
        };
        // It is kept from one tick to the next.
        name_elided_lifetimes(&mut ty, &mut |span| Lifetime::new("'static", span));
        self.check_storable(&ty, origin);
        Some(ty)
    }

    fn watched(&mut self) -> Vec<(Ident, Type)> {
        let Some((list, origin)) = self.code(2) else {
            return Vec::new();
        };
        let help = "list fields of the tree's struct, as in `watch = [self.target, self.alert]`";
        let Expr::Array(list) = peeled(list) else {
            self.error(origin, "`watch` takes a list", help);
            return Vec::new();
        };
        if list.elems.is_empty() {
            self.error(
                origin,
                "`watch` is empty, so the condition would never be rechecked",
                help,
            );
        }
        let mut watched = Vec::new();
        for element in &list.elems {
            match own_field(element).and_then(|name| Some((name.clone(), self.field_type(name)?))) {
                Some((name, ty)) => {
                    self.check_storable(&ty, origin);
                    watched.push((name, ty));
                }
                None => self.error(
                    origin,
                    format!(
                        "`{}` is not a field of this tree",
                        tokens::as_written(element)
                    ),
                    help,
                ),
            }
        }
        watched
    }

    fn field_type(&self, name: &Ident) -> Option<Type> {
        let name = name.unraw().to_string();
        let declared = self
            .input
            .blackboard
            .field(&name)
            .map(|field| field.ty.clone());
        declared.or_else(|| {
            self.tree
                .keys
                .iter()
                .any(|key| key.field == name)
                .then(|| parse_quote!(__bt::Value))
        })
    }

    fn check_latent(&mut self) {
        for index in [0, 1] {
            let Some((expression, origin)) = self.code(index) else {
                continue;
            };
            let takes_a_ticket = match peeled(expression) {
                Expr::Closure(closure) => closure.inputs.len() == 1,
                // `on_abort` may do without it.
                _ => index == 1,
            };
            if !takes_a_ticket {
                self.error(
                    origin,
                    "expected a closure that takes the ticket",
                    "write `|ticket| cx.begin_work(ticket)`",
                );
            }
        }
    }

    fn check_arguments(&mut self) {
        let Some(local) = self.node.local else { return };
        for (index, (_, ty)) in self.input.signatures[local].parameters.iter().enumerate() {
            if let Some((_, origin)) = self.code(index) {
                self.check_storable(ty, origin);
            }
        }
    }

    /// The running state is not generic.
    fn check_storable(&mut self, ty: &Type, origin: Origin) {
        let parameters = self
            .input
            .blackboard
            .generics
            .params
            .iter()
            .chain(&self.input.tick.generics.params);
        let names = parameters.map(|parameter| match parameter {
            GenericParam::Type(parameter) => parameter.ident.to_string(),
            GenericParam::Const(parameter) => parameter.ident.to_string(),
            GenericParam::Lifetime(parameter) => parameter.lifetime.ident.to_string(),
        });
        if let Some(name) = names
            .chain(["Self".to_owned()])
            .find(|name| tokens::mention(ty, name))
        {
            let message = format!("the running state cannot hold a type that depends on `{name}`");
            self.error(
                origin,
                message,
                "name a concrete type, or keep the value in a field and run it with `slot`",
            );
        }
    }

    /// Only what is evaluated as a node starts, or for its effect, has somewhere to escape to.
    fn check_escapes(&mut self) {
        let kind = self.node.kind;
        let must_not_escape = |&(index, setting): &(usize, &bt_compiler::catalog::Setting)| {
            !matches!(setting.ty, SettingType::Code { .. })
                || setting.name == "with"
                || (kind.rule, index) == (Rule::Slot, 0)
        };
        let settings = kind
            .settings
            .iter()
            .enumerate()
            .filter(must_not_escape)
            .filter_map(|(index, _)| self.code(index));
        let score = match &self.node.score {
            Some(Value::Code(score)) => Some((&self.input.fragments[score.code], self.node.origin)),
            _ => None,
        };
        let escaping: Vec<_> = settings
            .chain(score)
            .filter(|(code, _)| escapes::first_escape(code).is_some())
            .collect();
        for (_, origin) in escaping {
            let help = "use `unwrap_or`, or pass the value to a local subtree, whose arguments may use `?`";
            self.error(
                origin,
                "`?` and `return` cannot leave a setting or a score",
                help,
            );
        }
    }
}

/// The expression's leading path, up to its first capitalized segment.
fn leading_type(expression: &Expr) -> Option<Type> {
    let path = match peeled(expression) {
        Expr::MethodCall(call) => return leading_type(&call.receiver),
        Expr::Call(call) => return leading_type(&call.func),
        Expr::Try(question) => return leading_type(&question.expr),
        Expr::Path(syn::ExprPath {
            qself: Some(qualified),
            ..
        }) => return Some((*qualified.ty).clone()),
        Expr::Path(path) => &path.path,
        Expr::Struct(literal) => &literal.path,
        _ => return None,
    };
    let capitalized = |segment: &syn::PathSegment| {
        segment
            .ident
            .unraw()
            .to_string()
            .starts_with(char::is_uppercase)
    };
    let segments = path
        .segments
        .iter()
        .take(path.segments.iter().position(capitalized)? + 1)
        .cloned()
        .collect();
    let path = Path {
        leading_colon: path.leading_colon,
        segments,
    };
    syn::parse2(path.into_token_stream()).ok()
}

/// The `name` of `self.name`.
fn own_field(expression: &Expr) -> Option<&Ident> {
    let Expr::Field(syn::ExprField {
        base,
        member: Member::Named(name),
        ..
    }) = peeled(expression)
    else {
        return None;
    };
    matches!(peeled(base), Expr::Path(base) if base.path.is_ident("self")).then_some(name)
}
