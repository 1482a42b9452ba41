//! The Rust that bt-compiler holds by opaque handles.

use std::sync::Arc;

use bt_compiler::source::{Origin, Token};
use bt_compiler::syntax::{self, Code, Form, Rust};
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::{Expr, Lifetime, Type};

use super::escapes::Rewriter;
use super::forms::{form, item_type, peeled};
use super::lifetimes::name_elided_lifetimes;
use crate::tokens;

#[derive(Default)]
pub struct Fragments {
    list: Vec<Fragment>,
    spans: Vec<(Span, Span)>,
}

/// An expression or a type.
pub struct Fragment {
    pub tokens: TokenStream,
    /// The spans of the first token and the last.
    pub ends: (Span, Span),
    /// These are the tokens rewritten for a closure that catches `?` and `return`, if the fragment
    /// has either.
    pub caught: Option<TokenStream>,
    /// If the fragment is a closure with one parameter, this holds the parameter and the body.
    pub closure: Option<(TokenStream, Box<Fragment>)>,
}

impl Fragment {
    fn new(mut expression: Expr, is_leaf: bool) -> (Self, Rewriter) {
        let tokens = expression.to_token_stream();
        let found = Rewriter::rewrite(&mut expression, is_leaf);
        let caught = found.escapes.then(|| expression.to_token_stream());
        let closure = match peeled(&expression) {
            Expr::Closure(closure) if closure.inputs.len() == 1 => {
                let (body, _) = Self::new((*closure.body).clone(), false);
                Some((closure.inputs[0].to_token_stream(), Box::new(body)))
            }
            _ => None,
        };
        let ends = tokens::ends(&tokens);
        let fragment = Self {
            tokens,
            ends,
            caught,
            closure,
        };
        (fragment, found)
    }
}

impl Fragments {
    /// Records an expression. `ty` is its type, if the tree stores its value.
    pub fn expression(&mut self, expression: Expr, is_leaf: bool, ty: Option<Type>) -> Arc<Rust> {
        let ty = ty.map(|ty| self.stored_type(ty));
        let code = Code(self.list.len());
        let form = form(&expression, code);
        let (fragment, found) = Fragment::new(expression, is_leaf);
        let text = tokens::as_written(&fragment.tokens);
        self.list.push(fragment);
        Arc::new(Rust {
            code,
            text,
            form,
            escapes: found.escapes,
            has_macro: found.has_macro,
            ty,
        })
    }

    pub fn ty(&mut self, ty: &Type) -> syntax::Type {
        let item = item_type(ty).map(|item| self.stored_type(item.clone()).into());
        let Rust { code, text, .. } = self.verbatim(ty);
        syntax::Type { code, text, item }
    }

    /// Records tokens that are not an expression.
    pub fn verbatim(&mut self, tokens: &impl ToTokens) -> Rust {
        let (tokens, code) = (tokens.to_token_stream(), Code(self.list.len()));
        let text = tokens::as_written(&tokens);
        self.list.push(Fragment {
            ends: tokens::ends(&tokens),
            tokens,
            caught: None,
            closure: None,
        });
        Rust {
            code,
            text,
            form: Form::Other,
            escapes: false,
            has_macro: false,
            ty: None,
        }
    }

    /// Records a type that is kept from one tick to the next.
    pub fn stored_type(&mut self, mut ty: Type) -> syntax::Type {
        name_elided_lifetimes(&mut ty, &mut |span| Lifetime::new("'static", span));
        self.ty(&ty)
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
}

impl std::ops::Index<Code> for Fragments {
    type Output = Fragment;

    fn index(&self, code: Code) -> &Fragment {
        &self.list[code.0]
    }
}
