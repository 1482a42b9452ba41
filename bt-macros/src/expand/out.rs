//! Appends tokens to a stream. Nested `quote!`s would make each piece a stream of its own, which
//! takes several calls into rustc and more than doubles the time to write a large tree.

use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, Span, TokenStream};
use quote::{ToTokens, TokenStreamExt};

pub struct Out<'a> {
    tokens: &'a mut TokenStream,
    /// Every token that the output makes itself gets this span.
    pub span: Span,
}

impl<'a> Out<'a> {
    pub fn new(tokens: &'a mut TokenStream) -> Self {
        Self {
            tokens,
            span: Span::call_site(),
        }
    }

    pub fn at(&mut self, span: Span) -> Out<'_> {
        Out {
            tokens: self.tokens,
            span,
        }
    }

    pub fn add(&mut self, tokens: impl ToTokens) -> &mut Self {
        tokens.to_tokens(self.tokens);
        self
    }

    pub fn word(&mut self, word: &str) -> &mut Self {
        self.tokens.append(Ident::new(word, self.span));
        self
    }

    pub fn sign(&mut self, sign: &str) -> &mut Self {
        for (at, character) in sign.char_indices() {
            let spacing = if at + 1 < sign.len() {
                Spacing::Joint
            } else {
                Spacing::Alone
            };
            let mut punct = Punct::new(character, spacing);
            punct.set_span(self.span);
            self.tokens.append(punct);
        }
        self
    }

    pub fn variant(&mut self, ty: impl ToTokens, variant: impl ToTokens) -> &mut Self {
        self.add(ty).sign("::").add(variant)
    }

    /// A path in `bt_core::__private`.
    pub fn core(&mut self, path: &str) -> &mut Self {
        self.word("__bt");
        for segment in path.split(':').filter(|segment| !segment.is_empty()) {
            self.sign("::").word(segment);
        }
        self
    }

    pub fn group(&mut self, delimiter: Delimiter, write: impl FnOnce(&mut Out<'_>)) -> &mut Self {
        let mut tokens = TokenStream::new();
        write(&mut Out {
            tokens: &mut tokens,
            span: self.span,
        });
        let mut group = Group::new(delimiter, tokens);
        group.set_span(self.span);
        self.tokens.append(group);
        self
    }
}
