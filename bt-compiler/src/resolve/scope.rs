//! The names that the Rust in a node can see, and the rules that it must keep.

use std::sync::Arc;

use super::declared::{FileScope, Substituted};
use super::game::{Game, Meaning};
use super::names::{KeyName, Names};
use crate::catalog::{Access, SettingType};
use crate::diagnostic::Diagnostic;
use crate::model::{Argument, Bound, Constructor, Expression, KeyUse, NodeId, Watch, Watched};
use crate::source::Origin;
use crate::syntax::{self, Form, Node, Parameter, Place, Rust, Type, mentions};

pub const WATCH_HELP: &str =
    "list fields of the tree's struct, as in `watch = [self.target, self.alert]`";

#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub game: &'a Game<'a>,
    /// The local subtree whose body this is, and the arguments of its call.
    pub call: Option<(usize, &'a [Argument])>,
    /// The names that patterns bind, outermost first.
    pub bound: &'a [Bound],
    /// The names that the file declares, if the node is in one.
    pub file: Option<&'a FileScope>,
    /// The use of a file that led here, even through Rust.
    pub usage: Option<usize>,
}

impl<'a> Scope<'a> {
    /// Returns the scope of a file or of a parameter's default, which sees no parameters or bound
    /// names.
    pub fn outermost(self) -> Self {
        Self {
            call: None,
            bound: &[],
            file: None,
            ..self
        }
    }

    /// Puts a file's literal argument in the place of its `$name`.
    pub fn substitute(
        self,
        argument: &syntax::Argument,
        ty: SettingType,
    ) -> Result<Substituted, String> {
        let substitute = |file: &FileScope| file.substitute(argument, ty);
        self.file.map_or(Ok(Substituted::Unchanged), substitute)
    }

    /// A node's use of the key that a name means here.
    pub fn key_use(
        self,
        names: &mut Names,
        (name, access): (&str, Access),
        user: NodeId,
        origin: Origin,
    ) -> Result<KeyUse, Diagnostic> {
        match self.file {
            Some(file) => file.key_use(names, (name, access), user, origin),
            None => names.key_use(&KeyName::of_agent(name), access, user, origin),
        }
    }

    fn parameters(self) -> impl Iterator<Item = (&'a Parameter, &'a Argument)> {
        let pairs = |(local, arguments): (usize, _)| {
            std::iter::zip(&self.game.locals[local].parameters, arguments)
        };
        self.call.map(pairs).into_iter().flatten()
    }

    /// The argument that an expression stands for, if it is a parameter and nothing more.
    pub fn passed(self, rust: &Rust) -> Option<&'a Argument> {
        let Form::Name(name) = &rust.form else {
            return None;
        };
        let (_, argument) = self
            .parameters()
            .find(|(parameter, _)| parameter.name == *name)?;
        self.binding(name).is_none().then_some(argument)
    }

    fn binding(self, name: &str) -> Option<&'a Bound> {
        self.bound.iter().rfind(|bound| unraw(bound) == name)
    }

    /// What a node's name means, unless it could as well be a value that is in scope.
    pub fn meaning(self, name: &str, node: &Node) -> Result<Meaning, Diagnostic> {
        let meaning = self.game.by_name(name, node.origin)?;
        let is_value = self.binding(name).is_some()
            || self
                .parameters()
                .any(|(parameter, _)| parameter.name == name);
        let stands_alone = node.arguments.is_empty() && node.children.is_empty();
        if is_value && stands_alone && matches!(meaning, Meaning::Kind(kind) if !kind.is_reserved())
        {
            let error = Diagnostic::error(
                node.origin,
                format!("`{name}` is both a kind and a value here"),
            );
            return Err(error.help(format!(
                "write `@{name}` for the kind, or `{{ {name} }}` for the value"
            )));
        }
        Ok(meaning)
    }

    pub fn type_of(self, place: &Place) -> Option<&'a Type> {
        let name = match place {
            Place::Field(name) => return Some(&self.game.field(name)?.ty),
            Place::Name(name) => name,
        };
        let parameter = self
            .parameters()
            .find(|(parameter, _)| parameter.name == *name);
        match (self.binding(name), parameter) {
            (Some(bound), _) => bound.ty.as_ref(),
            (None, Some((parameter, _))) => parameter.ty.as_ref(),
            (None, None) => Some(
                &self
                    .game
                    .tick_parameters
                    .iter()
                    .find(|parameter| parameter.name == *name)?
                    .ty,
            ),
        }
    }

    pub fn expression(self, rust: &Arc<Rust>, origin: Origin) -> Expression {
        let uses = |name: &String| mentions(&rust.text, name);
        let mentioned = self
            .parameters()
            .enumerate()
            .filter(|(_, (parameter, _))| uses(&parameter.name));
        let is_innermost = |bound: &&Bound| {
            self.binding(unraw(bound))
                .is_some_and(|last| std::ptr::eq(last, *bound))
        };
        let bound = self.bound.iter().filter(is_innermost);
        Expression {
            bound: bound
                .filter(|bound| reads(&rust.text, unraw(bound)))
                .cloned()
                .collect(),
            rust: Arc::clone(rust),
            origin,
            local: self.call.map(|(local, _)| local),
            bindings: mentioned
                .map(|(index, (_, argument))| (index, argument.clone()))
                .collect(),
            needs_tick: self
                .game
                .tick_parameters
                .iter()
                .any(|parameter| uses(&parameter.name)),
        }
    }

    /// Resolves an expression that must not use `?` or `return`. Those are allowed only in Rust
    /// that is evaluated as a node starts, or for its effect.
    pub fn confined(self, rust: &Arc<Rust>, origin: Origin) -> Result<Expression, Diagnostic> {
        if !rust.escapes {
            return Ok(self.expression(rust, origin));
        }
        let help =
            "use `unwrap_or`, or pass the value to a local subtree, whose arguments may use `?`";
        Err(
            Diagnostic::error(origin, "`?` and `return` cannot leave a setting or a score")
                .help(help),
        )
    }

    pub fn constructor(
        self,
        rust: &Arc<Rust>,
        ty: &Type,
        origin: Origin,
    ) -> Result<Constructor, Diagnostic> {
        Ok(Constructor {
            expression: self.expression(rust, origin),
            ty: self.storable(ty, origin)?,
        })
    }

    /// Resolves a `watch` list. A field that the struct does not declare may be a key, which only
    /// the whole tree shows.
    pub fn watch(self, list: &Rust, origin: Origin) -> Result<Watch, Diagnostic> {
        let error = |message: &str| Diagnostic::error(origin, message).help(WATCH_HELP);
        let watched = |(text, field): &(String, Option<String>)| {
            let field = field.clone().unwrap_or_default();
            let declared = self.game.field(field.trim_start_matches("r#"));
            let ty = declared.map(|field| self.storable(&field.ty, origin));
            Ok(Watched {
                text: text.clone(),
                field,
                ty: ty.transpose()?,
                key: None,
                origin,
            })
        };
        match &list.form {
            _ if list.text == "[]" => Err(error(
                "`watch` is empty, so the condition would never be rechecked",
            )),
            Form::List(elements) => elements.iter().map(watched).collect(),
            _ => Err(error("`watch` takes a list")),
        }
    }

    /// Checks that a type can be stored in the running state, which is not generic.
    fn storable(self, ty: &Type, origin: Origin) -> Result<Type, Diagnostic> {
        let mut names = self
            .game
            .generics
            .iter()
            .map(String::as_str)
            .chain(["Self"]);
        let Some(name) = names.find(|name| mentions(&ty.text, name)) else {
            return Ok(ty.clone());
        };
        let message = format!("the running state cannot hold a type that depends on `{name}`");
        Err(Diagnostic::error(origin, message)
            .help("name a concrete type, or keep the value in a field and run it with `slot`"))
    }
}

fn unraw(bound: &Bound) -> &str {
    bound.name.text.trim_start_matches("r#")
}

/// Returns whether Rust reads a bound name. Each read costs a clone, so a field or a method of that
/// name does not count.
fn reads(rust: &str, name: &str) -> bool {
    mentions(
        &rust.replace("..", " ").replace(&format!(".{name}"), "._"),
        name,
    )
}
