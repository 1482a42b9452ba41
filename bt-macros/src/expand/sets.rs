//! What a tree needs for the Rust of its sets of kinds.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::headers::Headers;
use crate::input::Input;
use crate::tokens::{ends, located_at};

/// Returns the sets' imports, and a function that compiles only if each set can take the context.
pub fn items(input: &Input, headers: &Headers<'_>) -> TokenStream {
    if input.sets.is_empty() {
        return TokenStream::new();
    }
    let with_signature = input.sets.iter().filter(|set| set.lent > 0);
    let calls = with_signature.map(|set| {
        let (path, span) = (&set.path, located_at(ends(&set.path).0));
        let lent = input.tick.lent().take(set.lent).map(|(name, _)| name);
        quote_spanned!(span=> #path::__context(#(#lent),*);)
    });
    let head = quote!(#[allow(dead_code, clippy::unused_self)] fn __suits_its_sets);
    let signature = headers.of_method(&head, &quote!(), &quote!());
    let check = headers.inherent_impl(&quote!(#signature { #(#calls)* }));
    let imports = input.sets.iter().map(|set| &set.imports);
    quote!(#(#imports)* #check)
}
