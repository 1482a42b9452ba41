//! A tree as it was written, in Rust or in a file, before any name is looked up.

use std::sync::Arc;

use crate::source::Origin;

/// A fragment of Rust. Only the macro knows its tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Code(pub usize);

/// A Rust expression, and all that the compiler needs to know of it.
#[derive(Debug, PartialEq)]
pub struct Rust {
    /// This handle stands for the expression's tokens.
    pub code: Code,
    /// This is the expression's text, on one line.
    pub text: String,
    /// This is the expression's outermost form.
    pub form: Form,
    /// This is set if a `?` or a `return` would leave the expression.
    pub escapes: bool,
    /// This is set if the expression calls a macro, which may hide a `?` or a `return`.
    pub has_macro: bool,
    /// This is the expression's type, if that is named or can be told from how it is written.
    pub ty: Option<Type>,
}

/// A Rust type. Two are the same if they are written alike.
#[derive(Clone, Debug, Eq)]
pub struct Type {
    /// This handle stands for the type's tokens.
    pub code: Code,
    /// This is the type's text, on one line.
    pub text: String,
    /// This is the type of the items, if the type is written like a list.
    pub item: Option<Box<Type>>,
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl std::hash::Hash for Type {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

/// Whether Rust may use a name, as it does in `"{name}"` and `"{:0name$}"` too.
#[must_use]
pub fn mentions(rust: &str, name: &str) -> bool {
    let in_word = unicode_ident::is_xid_continue;
    rust.match_indices(name).any(|(at, _)| {
        let (before, after) = (&rust[..at], &rust[at + name.len()..]);
        after.starts_with('$') || !(before.ends_with(in_word) || after.starts_with(in_word))
    })
}

/// A node and everything written under it.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// What stands before the settings.
    pub head: Head,
    /// The settings, or a local subtree's arguments.
    pub arguments: Vec<Argument>,
    /// The children, in running order.
    pub children: Vec<Node>,
    /// The `score` of `score => node`.
    pub score: Option<Argument>,
    /// The name that `#[name("greeting")]` or a file's `# name` line gives it.
    pub name: Option<String>,
    /// Where the head is.
    pub origin: Origin,
}

impl Node {
    /// A node with no settings and no children.
    #[must_use]
    pub fn bare(head: Head, origin: Origin) -> Self {
        Self {
            head,
            arguments: Vec::new(),
            children: Vec::new(),
            score: None,
            name: None,
            origin,
        }
    }
}

/// What names a node.
#[derive(Clone, Debug, PartialEq)]
pub enum Head {
    /// A kind's key in a file, such as `nav.wander`.
    Key(String),
    /// A kind or a local subtree in Rust source, such as `nav_wander`.
    Name(String),
    /// A Rust expression.
    Expression(Arc<Rust>),
    /// Rust's control flow, behind an `@`.
    Control(Box<Control>),
    /// Something whose error has been reported already.
    Invalid,
}

/// The head of an `@if`, a `@match`, a `@while` or a `@for`.
#[derive(Clone, Debug, PartialEq)]
pub struct Control {
    /// The keyword says which control flow this is.
    pub keyword: Keyword,
    /// This is the head as it was written.
    pub text: String,
    /// The node evaluates this test to decide. The test finds the subject in the variable
    /// `__subject`, and a list's index in `__index`.
    pub test: Arc<Rust>,
    /// The node keeps this value if a pattern binds a part of it. For a list, the value is an
    /// `Option` of an item.
    pub subject: Option<Subject>,
    /// These patterns belong to the node's first children.
    pub patterns: Vec<Pattern>,
}

/// What a [`Control`] is, and so what its test gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keyword {
    /// The test of an `@if` gives a `bool`.
    If,
    /// The test of an `if` after an `else` gives a `bool`.
    ElseIf,
    /// The test of a `@while` gives a `bool`.
    While,
    /// The test of a `@match` gives the index of an arm.
    Match,
    /// The test of a `@for` over a range gives the first number and the last, if there are any.
    ForRange,
    /// The test of a `@for` over a list gives whether there is an item at the index.
    ForList,
}

/// The value that patterns take apart.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    /// This Rust gives a copy of the subject. Its `ty` is the one written after `as`.
    pub rust: Arc<Rust>,
    /// The subject was written as this field or name, which may have a declared type.
    pub place: Option<Place>,
    /// The subject was written here.
    pub origin: Origin,
}

/// A place is a field or a name, whose type may have been declared.
#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    /// `self.name`
    Field(String),
    /// A parameter, or a name that a pattern binds.
    Name(String),
}

/// A Rust pattern.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    /// These are the pattern's tokens.
    pub rust: Arc<Rust>,
    /// The pattern binds these names.
    pub names: Vec<Arc<Rust>>,
    /// This is the text of the condition after its `if`, or else empty.
    pub guard: String,
}

/// A value given for a setting or a parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct Argument {
    /// The `name` of `name = value`, and where it is.
    pub name: Option<(String, Origin)>,
    /// The value.
    pub value: Written,
    /// Where the value is.
    pub origin: Origin,
}

impl Argument {
    /// A token of a file that has no escapes.
    #[must_use]
    pub fn text(text: String, origin: Origin) -> Self {
        let verbatim = text.clone();
        Self {
            name: None,
            value: Written::Text { text, verbatim },
            origin,
        }
    }

    /// Returns the argument's text, if it is a token of a file.
    #[must_use]
    pub fn as_text(&self) -> Option<&str> {
        match &self.value {
            Written::Text { text, .. } => Some(text),
            Written::Rust(_) => None,
        }
    }
}

/// A `param`, `key` or `local` line of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    /// The line begins with this word.
    pub declares: Declares,
    /// The name has no `$`.
    pub name: String,
    /// The line gives this type.
    pub ty: KeyType,
    /// A parameter's default or a key's start, which suits the type.
    pub value: Option<Argument>,
    /// Where the name is.
    pub origin: Origin,
}

/// What a [`Declaration`] declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declares {
    /// A parameter of the file.
    Param,
    /// A key of the agent.
    Key,
    /// A key of which each use of the file has its own.
    Local,
}

impl Declares {
    pub(crate) const ALL: [Self; 3] = [Self::Param, Self::Key, Self::Local];

    /// Returns the word that begins such a line.
    #[must_use]
    pub fn word(self) -> &'static str {
        ["param", "key", "local"][self as usize]
    }

    /// Returns the types that such a line can give.
    #[must_use]
    pub fn types(self) -> &'static [KeyType] {
        use KeyType::{Flag, Key, Number, Object, Position, Text};
        match self {
            Self::Param => &[Number, Flag, Position, Object, Key, Text],
            Self::Key | Self::Local => &[Number, Flag, Position, Object, KeyType::Word],
        }
    }
}

/// The type in a [`Declaration`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(
    missing_docs,
    reason = "the first four are the values that a key holds"
)]
pub enum KeyType {
    Number,
    Flag,
    Position,
    Object,
    /// The parameter stands for one of its caller's keys.
    Key,
    /// The parameter stands for a literal.
    Text,
    /// The key holds a word, as `bb.choose` stores one.
    Word,
}

impl KeyType {
    /// Returns the type as a file writes it.
    #[must_use]
    pub fn word(self) -> &'static str {
        [
            "number", "flag", "position", "object", "key", "text", "word",
        ][self as usize]
    }

    /// Returns the type of value that a word names.
    #[must_use]
    pub fn of_value(word: &str) -> Option<Self> {
        let mut types = Declares::Key.types().iter().copied();
        types.find(|ty| ty.word() == word)
    }

    /// Returns what a type of the game's engine, or an `Option` of it, is known to hold.
    #[must_use]
    pub fn of_engine(ty: &str) -> Option<Self> {
        let ty = ty.replace(' ', "");
        let inner = ty.split_once("Option<");
        let inner = inner.filter(|(path, _)| path.is_empty() || path.ends_with("option::"));
        let plain = inner.and_then(|(_, rest)| rest.strip_suffix('>'));
        let path = plain.unwrap_or(&ty);
        match path
            .rsplit("::")
            .next()
            .filter(|_| !path.contains(['&', '*', '<']))?
        {
            "Vec2" | "Vec3" | "Vec3A" => Some(Self::Position),
            "Entity" | "ObjectId" => Some(Self::Object),
            _ => None,
        }
    }
}

/// A value as it was written.
#[derive(Clone, Debug, PartialEq)]
pub enum Written {
    /// A token of a file.
    Text {
        /// The token with its quotes and escapes removed.
        text: String,
        /// The token with only its quotes removed, which is what `"AI\night.tbt"` means.
        verbatim: String,
    },
    /// A Rust expression.
    Rust(Arc<Rust>),
}

/// The form of a Rust expression.
#[derive(Debug, PartialEq)]
pub enum Form {
    /// A literal, perhaps negated.
    Literal(Literal),
    /// A single identifier.
    Name(String),
    /// An array that is no literal: the text of each element and, if that is `self.name`, the name.
    List(Vec<(String, Option<String>)>),
    /// A closure with this many parameters.
    Closure(usize),
    /// Anything else.
    Other,
}

/// A value known at compile time.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// `3`
    Integer(i128),
    /// `0.5`
    Float(f64),
    /// `true`
    Flag(bool),
    /// `"Player"`
    Text(String),
    /// `[4, 0, -2.5]`
    Position([f32; 3]),
    /// Any other literal, which only rustc can judge.
    Other(Code),
}

/// A field of the tree's struct.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// This is the field's name, without any `r#`.
    pub name: String,
    /// This is the field's type.
    pub ty: Type,
    /// These are the variants in the field's `#[words(..)]`.
    pub words: Vec<String>,
}

/// A local subtree, which is a `fn` of the macro's input other than `tick`. With a key, it is a
/// kind of the game's too.
#[derive(Clone, Debug, PartialEq)]
pub struct Local {
    /// The function's name.
    pub name: String,
    /// The keys under which `#[node("key")]` offers it to files, and where each is.
    pub keys: Vec<(String, Origin)>,
    /// These are the function's parameters.
    pub parameters: Vec<Parameter>,
    /// This is the subtree's one top node, unless that has been compiled into the game.
    pub body: Option<Node>,
    /// This is set if the body has a `child`.
    pub takes_child: bool,
    /// Whether a body that has been compiled can run for more than a tick.
    pub lasts: bool,
    /// Where the name is.
    pub origin: Origin,
}

impl Local {
    /// Describes a leaf that is compiled into the game, so that its body is unknown. It may run for
    /// more than a tick.
    pub fn compiled(
        name: &str,
        keys: &[&str],
        parameters: impl IntoIterator<Item = Parameter>,
    ) -> Self {
        Self {
            name: name.to_owned(),
            keys: keys
                .iter()
                .map(|&key| (key.into(), Origin::OUTSIDE))
                .collect(),
            parameters: parameters.into_iter().collect(),
            body: None,
            takes_child: false,
            lasts: true,
            origin: Origin::OUTSIDE,
        }
    }
}

/// A parameter of a local subtree.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// This is the parameter's name.
    pub name: String,
    /// The sort says how a file's setting is parsed for the parameter.
    pub sort: Sort,
    /// This is the parameter's type, unless its subtree has been compiled.
    pub ty: Option<Type>,
    /// The parameter takes only these texts. An empty list allows any.
    pub words: Vec<String>,
    /// This Rust makes the parameter's type of a `Value`, if its sort is [`Sort::Converted`]. The
    /// second compiles for any type, since a kind is built whether or not a file gives the setting.
    pub conversions: Option<[Arc<Rust>; 2]>,
    /// This is set if the parameter has a default.
    pub is_optional: bool,
    /// This is the default, unless the parameter's subtree has been compiled.
    pub default: Option<Argument>,
    /// Where the name is.
    pub origin: Origin,
}

impl Parameter {
    /// Describes a parameter of a kind that is compiled into the game.
    #[must_use]
    pub fn compiled(name: &str, sort: Sort, is_optional: bool, words: Vec<String>) -> Self {
        Self {
            name: name.to_owned(),
            sort,
            ty: None,
            words,
            conversions: None,
            is_optional,
            default: None,
            origin: Origin::OUTSIDE,
        }
    }
}

/// The types that a file's setting can be parsed into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// An integer type with these bounds.
    Integer {
        /// The least value.
        min: i128,
        /// The greatest value.
        max: i128,
    },
    /// `f32`
    F32,
    /// `f64`
    F64,
    /// `bool`
    Flag,
    /// `&'static str`
    Text,
    /// `[f32; 3]`
    Position,
    /// A type of the game's, which is made of a value of this type.
    Converted(KeyType),
    /// Any other type, which only Rust source can give.
    Other,
}

impl Sort {
    /// Returns the sort of a parameter, which may list words or be marked with what it holds.
    #[must_use]
    pub fn of_parameter(ty: &str, has_words: bool, marked: Option<KeyType>) -> Self {
        match Self::of(ty) {
            Self::Other if has_words => Self::Converted(KeyType::Word),
            Self::Other => (marked.or(KeyType::of_engine(ty))).map_or(Self::Other, Self::Converted),
            plain => plain,
        }
    }

    /// Returns the sort of a type, judged by how the type is written.
    #[must_use]
    pub fn of(ty: &str) -> Self {
        let integer = |min, max| Self::Integer { min, max };
        match ty.replace(' ', "").as_str() {
            "f32" => Self::F32,
            "f64" => Self::F64,
            "bool" => Self::Flag,
            "&'staticstr" => Self::Text,
            "[f32;3]" => Self::Position,
            "u8" => integer(0, u8::MAX.into()),
            "u16" => integer(0, u16::MAX.into()),
            "u32" => integer(0, u32::MAX.into()),
            "u64" | "usize" => integer(0, u64::MAX.into()),
            "u128" => integer(0, i128::MAX),
            "i8" => integer(i8::MIN.into(), i8::MAX.into()),
            "i16" => integer(i16::MIN.into(), i16::MAX.into()),
            "i32" => integer(i32::MIN.into(), i32::MAX.into()),
            "i64" | "isize" => integer(i64::MIN.into(), i64::MAX.into()),
            "i128" => integer(i128::MIN, i128::MAX),
            _ => Self::Other,
        }
    }
}
