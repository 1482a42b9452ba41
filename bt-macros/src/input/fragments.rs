//! The Rust that bt-compiler holds by opaque handles.

use bt_compiler::source::{Origin, Token};
use bt_compiler::syntax::{Code, Form, Literal};
use proc_macro2::Span;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Expr, ExprLit, ExprUnary, Lit, Type, UnOp};

use crate::tokens;

#[derive(Default)]
pub struct Fragments {
    expressions: Vec<Expr>,
    /// The `Type` of `task::<Type>(expression)`.
    types: Vec<Option<Type>>,
    spans: Vec<(Span, Span)>,
}

impl Fragments {
    pub fn add(&mut self, expression: Expr) -> (Code, Form) {
        let form = form(&expression, Code(self.expressions.len()));
        self.expressions.push(expression);
        self.types.push(None);
        (Code(self.expressions.len() - 1), form)
    }

    pub fn origin(&mut self, tokens: &impl ToTokens) -> Origin {
        self.spans.push(tokens::ends(tokens));
        Origin::Token(Token(self.spans.len() - 1))
    }

    pub fn ends(&self, token: Token) -> (Span, Span) {
        self.spans[token.0]
    }

    pub fn span(&self, origin: Origin) -> Option<Span> {
        match origin {
            Origin::Token(token) => Some(self.ends(token).0),
            Origin::File(_) => None,
        }
    }

    pub fn name_type(&mut self, code: Code, ty: Type) {
        self.types[code.0] = Some(ty);
    }

    pub fn named_type(&self, code: Code) -> Option<&Type> {
        self.types[code.0].as_ref()
    }
}

impl std::ops::Index<Code> for Fragments {
    type Output = Expr;

    fn index(&self, code: Code) -> &Expr {
        &self.expressions[code.0]
    }
}

/// An expression without parentheses, or the invisible ones that `macro_rules!` adds.
pub fn peeled(expression: &Expr) -> &Expr {
    match expression {
        Expr::Group(group) => peeled(&group.expr),
        Expr::Paren(parenthesized) => peeled(&parenthesized.expr),
        other => other,
    }
}

fn form(expression: &Expr, code: Code) -> Form {
    match peeled(expression) {
        Expr::Path(path) => path
            .path
            .get_ident()
            .map_or(Form::Other, |name| Form::Name(name.unraw().to_string())),
        other => literal(other, code).map_or(Form::Other, Form::Literal),
    }
}

fn literal(expression: &Expr, code: Code) -> Option<Literal> {
    let known = match peeled(expression) {
        Expr::Lit(ExprLit { lit, .. }) => match lit {
            Lit::Int(integer) if integer.suffix().starts_with('f') => {
                integer.base10_parse().ok().map(Literal::Float)
            }
            Lit::Int(integer) => integer.base10_parse().ok().map(Literal::Integer),
            Lit::Float(float) => float
                .base10_parse()
                .ok()
                .filter(|float: &f64| float.is_finite())
                .map(Literal::Float),
            Lit::Bool(flag) => Some(Literal::Flag(flag.value)),
            Lit::Str(text) => Some(Literal::Text(text.value())),
            _ => None,
        },
        Expr::Unary(ExprUnary {
            op: UnOp::Neg(_),
            expr,
            ..
        }) => match literal(expr, code)? {
            Literal::Integer(integer) => Some(Literal::Integer(-integer)),
            Literal::Float(float) => Some(Literal::Float(-float)),
            _ => None,
        },
        Expr::Array(array) => {
            let elements: Option<Vec<_>> = array
                .elems
                .iter()
                .map(|element| literal(element, code))
                .collect();
            position(&elements?).map(Literal::Position)
        }
        _ => return None,
    };
    Some(known.unwrap_or(Literal::Other(code)))
}

#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_precision_loss,
    reason = "positions are `f32`"
)]
fn position(elements: &[Literal]) -> Option<[f32; 3]> {
    let number = |element: &Literal| match *element {
        Literal::Integer(integer) => Some(integer as f32),
        Literal::Float(float) => Some(float as f32).filter(|float| float.is_finite()),
        _ => None,
    };
    let [x, y, z] = elements else { return None };
    Some([number(x)?, number(y)?, number(z)?])
}
