//! The methods through which a field with `#[words(..)]` is a key.

use bt_compiler::plan::word_methods;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use super::headers::Headers;
use crate::input::{Blackboard, Field};

/// The names of the methods that read and write a field with words.
pub fn methods_of(field: &Ident) -> [Ident; 2] {
    word_methods(&field.unraw().to_string()).map(|name| format_ident!("{name}"))
}

pub fn items(blackboard: &Blackboard, headers: &Headers<'_>) -> Option<TokenStream> {
    let methods: TokenStream = blackboard.fields.iter().filter_map(methods).collect();
    (!methods.is_empty()).then(|| headers.inherent_impl(&methods))
}

fn methods(field: &Field) -> Option<TokenStream> {
    let (words, cfg, name) = (field.words.as_ref()?, field.cfg(), &field.name);
    let ([read, write], (key, arms)) = (methods_of(name), words.reader());
    let parser = words.parser();
    let expected = format!("one of `{}`", words.names().join("`, `"));
    Some(quote! {
        #cfg
        #[inline]
        #[allow(unreachable_patterns, deprecated)]
        fn #read(&self) -> #key {
            match self.#name { #arms }
        }

        #cfg
        #[inline]
        #[allow(deprecated)]
        fn #write(&mut self, __new: __bt::Value) -> __bt::Result<(), __bt::KeyError> {
            __bt::store_word(self.#read(), &mut self.#name, __new, #parser, #expected)
        }
    })
}
