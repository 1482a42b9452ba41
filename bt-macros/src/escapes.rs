//! `?` and `return` in a node's Rust, which must leave the node and not `tick`.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::ParseStream;
use syn::parse::discouraged::Speculative;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Item, Macro};

use crate::tokens;

/// The `Status` of a leaf that is not plain. A closure catches what escapes, even from a macro.
pub fn leaf(expr: &Expr) -> TokenStream {
    let span = located_at(tokens::ends(expr).0);
    let convert = quote_spanned!(span=> __bt::IntoStatus::into_status);
    let Rewritten { expr, .. } = rewritten(expr, &convert, &quote!(__bt::Failure));
    quote_spanned!(span=> (|| -> __bt::Status { #convert(#expr) })())
}

/// Whether nothing can escape from it.
pub fn is_plain(expr: &Expr) -> bool {
    let Rewritten {
        escapes, has_macro, ..
    } = rewritten(expr, &quote!(), &quote!());
    escapes.is_none() && !has_macro
}

/// The value as an `Option` that is `None` if a `?` failed, or nothing if it cannot escape.
pub fn fallible(expr: &Expr) -> Option<TokenStream> {
    let Rewritten { expr, escapes, .. } = rewritten(expr, &quote!(__bt::Some), &quote!(__bt::None));
    escapes.map(|_| quote!((|| __bt::Some(#expr))()))
}

/// The first `?` or `return` that would leave the expression.
pub fn first_escape(expr: &Expr) -> Option<Span> {
    rewritten(expr, &quote!(), &quote!()).escapes
}

/// A span that points at the user's code, but whose names and lints are the macro's.
pub fn located_at(span: Span) -> Span {
    Span::call_site().located_at(span)
}

struct Rewritten {
    expr: Expr,
    escapes: Option<Span>,
    has_macro: bool,
}

fn rewritten(expr: &Expr, convert: &TokenStream, failure: &TokenStream) -> Rewritten {
    let mut expr = expr.clone();
    let mut rewriter = Rewriter {
        convert,
        failure,
        escapes: None,
        has_macro: false,
    };
    rewriter.visit_expr_mut(&mut expr);
    Rewritten {
        expr,
        escapes: rewriter.escapes,
        has_macro: rewriter.has_macro,
    }
}

struct Rewriter<'a> {
    convert: &'a TokenStream,
    failure: &'a TokenStream,
    escapes: Option<Span>,
    has_macro: bool,
}

impl VisitMut for Rewriter<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if matches!(expr, Expr::Closure(_) | Expr::Async(_) | Expr::Const(_)) {
            return;
        }
        visit_mut::visit_expr_mut(self, expr);
        let (convert, failure) = (self.convert, self.failure);
        let (span, replacement) = match expr {
            Expr::Try(question) => {
                let (span, tried) = (question.question_token.span, &question.expr);
                let unwrapped = quote_spanned! {located_at(span)=>
                    (match __bt::Question::answer(#tried) {
                        __bt::Some(value) => value,
                        __bt::None => return #failure,
                    })
                };
                (span, unwrapped)
            }
            Expr::Return(early) => {
                let span = early.return_token.span;
                let value = early
                    .expr
                    .as_ref()
                    .map_or_else(|| quote!(()), ToTokens::to_token_stream);
                (
                    span,
                    quote_spanned!(located_at(span)=> return #convert(#value)),
                )
            }
            _ => return,
        };
        self.escapes.get_or_insert(span);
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

impl Rewriter<'_> {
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
