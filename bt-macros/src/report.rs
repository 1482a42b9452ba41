//! Errors and warnings as tokens.

use bt_compiler::diagnostic::{Diagnostic, Lint};
use bt_compiler::source::{Origin, Sources};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

use crate::input::Input;

pub fn messages(input: &Input, diagnostics: &[Diagnostic], sources: &Sources) -> TokenStream {
    let allowed = |diagnostic: &&Diagnostic| {
        diagnostic.lint.is_some_and(|lint| {
            input.blackboard.options.allowed.contains(&lint)
                || lint == Lint::TwinNodes && !input.is_saved()
                || lint == Lint::UnusedSubtree && input.is_subtree_of_a_set(diagnostic.origin)
        })
    };
    let mut shown: Vec<_> = diagnostics
        .iter()
        .filter(|diagnostic| !allowed(diagnostic))
        .collect();
    let ends = |diagnostic: &Diagnostic| {
        diagnostic
            .token()
            .map_or((input.span, input.span), |token| {
                input.fragments.ends(token)
            })
    };
    // Each stage reports its own mistakes, but people read from the top.
    shown.sort_by_cached_key(|diagnostic| ends(diagnostic).0.start());
    let cfg = input.blackboard.cfg();
    let messages = shown.into_iter().map(|diagnostic| {
        let (start, end) = ends(diagnostic);
        let mut text = diagnostic.render_bare(sources);
        if let Some(&Origin::Token(other)) = diagnostic.other.as_deref() {
            let place = input.fragments.ends(other).0.start();
            text = format!(
                "{text}\n = note: see also line {}, column {}",
                place.line,
                place.column + 1
            );
        }
        match diagnostic.lint {
            None => error(&text, start, end),
            Some(lint) => warning(lint, &text, start),
        }
    });
    quote!(#(#cfg #messages)*)
}

/// Makes an error that covers `start` to `end`. Stable Rust cannot join spans, but rustc underlines
/// a macro call from its first token to its last.
pub fn error(text: &str, start: Span, end: Span) -> TokenStream {
    let name = quote_spanned!(start=> compile_error!);
    quote_spanned!(end=> #name { #text })
}

/// Makes a warning as a deprecation, the only warning that a macro can raise on stable Rust.
pub fn warning(lint: Lint, text: &str, span: Span) -> TokenStream {
    let name = lint.name();
    let note = format!(
        "{text}\n = note: nothing is deprecated; `#[tree(allow({name}))]` on the struct silences this lint"
    );
    // rustc prints a macro's name without a path.
    let item = Ident::new(&format!("tree_lint_{name}"), span);
    let usage = quote_spanned!(span=> #item!{});
    quote! {
        const _: () = {
            #[deprecated(note = #note)]
            macro_rules! #item { () => {} }
            #usage
        };
    }
}
