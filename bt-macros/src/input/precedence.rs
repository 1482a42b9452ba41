//! rustc forgets the invisible group around a `macro_rules!` fragment once it has passed through a
//! procedural macro, so that `2.0 * $sum` would multiply only the first term.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote_spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Macro};

use crate::tokens::located_at;

/// Puts real parentheses around each fragment that an operator next to it could tear apart.
pub fn preserve(expression: &mut Expr) {
    visit_mut::visit_expr_mut(&mut Parenthesize, expression);
}

struct Parenthesize;

impl VisitMut for Parenthesize {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        visit_mut::visit_expr_mut(self, expression);
        if let Expr::Group(group) = expression
            && is_operation(&group.expr)
        {
            *expression = Expr::Paren(syn::ExprParen {
                attrs: Vec::new(),
                paren_token: syn::token::Paren(located_at(group.group_token.span)),
                expr: group.expr.clone(),
            });
        }
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        call.tokens = in_tokens(call.tokens.clone());
    }
}

fn in_tokens(tokens: TokenStream) -> TokenStream {
    let each = |token| {
        let TokenTree::Group(group) = token else {
            return token.into();
        };
        let inner = in_tokens(group.stream());
        // A macro may need a negative number to stay a literal.
        if group.delimiter() == Delimiter::None
            && syn::parse2::<syn::Lit>(inner.clone()).is_err()
            && syn::parse2(inner.clone()).is_ok_and(|inner| is_operation(&inner))
        {
            return quote_spanned!(located_at(group.span())=> (#inner));
        }
        let mut rebuilt = Group::new(group.delimiter(), inner);
        rebuilt.set_span(group.span());
        TokenStream::from(TokenTree::Group(rebuilt))
    };
    tokens.into_iter().map(each).collect()
}

fn is_operation(expression: &Expr) -> bool {
    match expression {
        Expr::Group(group) => is_operation(&group.expr),
        Expr::Binary(_)
        | Expr::Unary(_)
        | Expr::Cast(_)
        | Expr::Range(_)
        | Expr::Reference(_)
        | Expr::Closure(_) => true,
        _ => false,
    }
}
