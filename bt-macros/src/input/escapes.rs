//! `?` and `return` in a node's Rust, which must leave the node and not `tick`.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::ParseStream;
use syn::parse::discouraged::Speculative;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Item, Macro};

use crate::tokens::{self, located_at};

/// Rewrites Rust to stand in a closure, which catches what escapes, even from a macro.
pub struct Rewriter {
    /// `convert` turns a value into the closure's result, and `failure` is the result for a `?`
    /// that fails.
    convert: TokenStream,
    failure: TokenStream,
    pub escapes: bool,
    pub has_macro: bool,
}

impl Rewriter {
    /// Rewrites an expression for a closure that returns a `Status` if it is a leaf, and otherwise
    /// an `Option`.
    pub fn rewrite(expr: &mut Expr, is_leaf: bool) -> Self {
        let (convert, failure) = if is_leaf {
            let span = located_at(tokens::ends(expr).0);
            (
                quote_spanned!(span=> __bt::IntoStatus::into_status),
                quote!(__bt::Failure),
            )
        } else {
            (quote!(__bt::Some), quote!(__bt::None))
        };
        let mut rewriter = Self {
            convert,
            failure,
            escapes: false,
            has_macro: false,
        };
        rewriter.visit_expr_mut(expr);
        rewriter
    }
}

impl VisitMut for Rewriter {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if matches!(expr, Expr::Closure(_) | Expr::Async(_) | Expr::Const(_)) {
            return;
        }
        visit_mut::visit_expr_mut(self, expr);
        let (convert, failure) = (&self.convert, &self.failure);
        let replacement = match expr {
            Expr::Try(question) => {
                let (span, tried) = (question.question_token.span, &question.expr);
                quote_spanned! {located_at(span)=>
                    (match __bt::Question::answer(#tried) {
                        __bt::Some(__value) => __value,
                        __bt::None => return #failure,
                    })
                }
            }
            Expr::Return(early) => {
                let span = early.return_token.span;
                let value = early
                    .expr
                    .as_ref()
                    .map_or_else(|| quote!(()), ToTokens::to_token_stream);
                quote_spanned!(located_at(span)=> return #convert(#value))
            }
            _ => return,
        };
        self.escapes = true;
        *expr = Expr::Verbatim(replacement);
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        self.has_macro = true;
        let escapes = tokens::any(call.tokens.clone(), &mut |token| match token {
            TokenTree::Punct(punct) => punct.as_char() == '?',
            TokenTree::Ident(ident) => ident == "return",
            _ => false,
        });
        if escapes
            && let Ok(arguments) =
                call.parse_body_with(|body: ParseStream<'_>| self.arguments(body))
        {
            call.tokens = arguments;
        }
    }
}

impl Rewriter {
    /// Rewrites those of a macro's arguments that are expressions, as in `vec![first?; 3]` and
    /// `matches!(target?, Enemy { .. } if armed)`.
    fn arguments(&mut self, body: ParseStream<'_>) -> syn::Result<TokenStream> {
        let mut rewritten = TokenStream::new();
        while !body.is_empty() {
            let ahead = body.fork();
            if let Ok(mut argument) = ahead.parse::<Expr>()
                && tokens::at_separator(&ahead)
            {
                body.advance_to(&ahead);
                self.visit_expr_mut(&mut argument);
                argument.to_tokens(&mut rewritten);
            }
            rewritten.extend(tokens::until_separator(body)?);
            rewritten.extend(body.parse::<Option<TokenTree>>()?);
        }
        Ok(rewritten)
    }
}
