//! What can be told of an expression from how it is written.

use bt_compiler::syntax::{Code, Form, Literal};
use proc_macro2::Ident;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Expr, ExprLit, ExprUnary, Lit, Member, Path, Type, UnOp};

use crate::tokens;

/// An expression without parentheses, or the invisible ones that `macro_rules!` adds.
pub fn peeled(expression: &Expr) -> &Expr {
    match expression {
        Expr::Group(group) => peeled(&group.expr),
        Expr::Paren(parenthesized) => peeled(&parenthesized.expr),
        other => other,
    }
}

pub fn form(expression: &Expr, code: Code) -> Form {
    match peeled(expression) {
        Expr::Path(path) => path
            .path
            .get_ident()
            .map_or(Form::Other, |name| Form::Name(name.unraw().to_string())),
        Expr::Closure(closure) => Form::Closure(closure.inputs.len()),
        Expr::Array(array) if literal(expression, code).is_none() => {
            let element = |item| {
                (
                    tokens::as_written(item),
                    own_field(item).map(Ident::to_string),
                )
            };
            Form::List(array.elems.iter().map(element).collect())
        }
        other => literal(other, code).map_or(Form::Other, Form::Literal),
    }
}

pub fn literal(expression: &Expr, code: Code) -> Option<Literal> {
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

/// The expression's leading path, up to its first capitalized segment.
pub fn leading_type(expression: &Expr) -> Option<Type> {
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

/// The `T` of `[T]`, `[T; N]` or `Vec<T>`, behind any pointer.
pub fn item_type(list: &Type) -> Option<&Type> {
    match list {
        Type::Slice(slice) => Some(&slice.elem),
        Type::Array(array) => Some(&array.elem),
        Type::Reference(syn::TypeReference { elem, .. })
        | Type::Paren(syn::TypeParen { elem, .. })
        | Type::Group(syn::TypeGroup { elem, .. }) => item_type(elem),
        Type::Path(path) => {
            let segment = path.path.segments.last()?;
            let syn::PathArguments::AngleBracketed(generics) = &segment.arguments else {
                return None;
            };
            let first = generics.args.iter().find_map(|argument| match argument {
                syn::GenericArgument::Type(ty) => Some(ty),
                _ => None,
            })?;
            match segment.ident.to_string().as_str() {
                "Vec" => Some(first),
                "Box" | "Rc" | "Arc" | "Cow" => item_type(first),
                _ => None,
            }
        }
        _ => None,
    }
}

/// The `name` of `self.name`.
pub fn own_field(expression: &Expr) -> Option<&Ident> {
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
