//! A tree as it was written, in Rust or in a file, before any name is looked up.

use crate::source::Origin;

/// A fragment of Rust. Only the macro knows its tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Code(pub usize);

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
    /// Where the head is.
    pub origin: Origin,
}

/// What names a node.
#[derive(Clone, Debug, PartialEq)]
pub enum Head {
    /// A kind's key in a file, such as `nav.wander`.
    Key(String),
    /// A kind or a local subtree in Rust source, such as `nav_wander`.
    Name(String),
    /// A Rust expression.
    Expression(Code),
    /// Something whose error has been reported already.
    Invalid,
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
    /// A Rust expression, and as much of its form as the compiler cares about.
    Rust(Code, Form),
}

/// The form of a Rust expression.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// A literal, perhaps negated.
    Literal(Literal),
    /// A single identifier.
    Name(String),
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

/// A local subtree: a `fn` of the macro's input other than `tick`.
#[derive(Clone, Debug, PartialEq)]
pub struct Local {
    /// The function's name.
    pub name: String,
    /// The keys under which `#[node("key")]` offers it to files, and where each is.
    pub keys: Vec<(String, Origin)>,
    /// Its parameters.
    pub parameters: Vec<Parameter>,
    /// Its one top node.
    pub body: Node,
    /// Where the name is.
    pub origin: Origin,
}

/// A parameter of a local subtree.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// Its type, as far as a file can give a value of it.
    pub sort: Sort,
    /// The value after `=`.
    pub default: Option<Argument>,
    /// Where the name is.
    pub origin: Origin,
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
    /// Any other type, which only Rust source can give.
    Other,
}
