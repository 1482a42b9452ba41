//! Small questions about token streams.

use proc_macro2::{Delimiter, LineColumn, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::buffer::Cursor;
use syn::parse::ParseStream;
use syn::{Expr, Token};

use crate::input::as_path;

/// Whether any token, at any depth, passes a test.
pub fn any(tokens: TokenStream, test: &mut impl FnMut(&TokenTree) -> bool) -> bool {
    tokens.into_iter().any(|token| {
        test(&token) || matches!(&token, TokenTree::Group(group) if any(group.stream(), test))
    })
}

/// Whether the tokens may use a name.
pub fn mention(tokens: &impl ToTokens, name: &str) -> bool {
    bt_compiler::syntax::mentions(&tokens.to_token_stream().to_string(), name)
}

/// A span that points at the user's code, but whose names and lints are the macro's.
pub fn located_at(span: Span) -> Span {
    Span::call_site().located_at(span)
}

/// The first token that is nested deeper than `limit`, in groups or behind prefix operators. It
/// does not recurse, since syn's parser would overflow the stack on what this refuses.
pub fn nested_beyond(tokens: TokenStream, limit: usize) -> Option<Span> {
    let (mut open, mut operators) = (vec![tokens.into_iter()], 0);
    while let Some(innermost) = open.last_mut() {
        let token = innermost.next();
        operators = if let Some(TokenTree::Punct(_)) = token {
            operators + 1
        } else {
            0
        };
        match token {
            Some(token) if open.len() + operators > limit => return Some(token.span()),
            Some(TokenTree::Group(group)) => open.push(group.stream().into_iter()),
            Some(_) => {}
            None => _ = open.pop(),
        }
    }
    None
}

/// Whether an element of a list ends here.
pub fn at_separator(stream: ParseStream<'_>) -> bool {
    stream.is_empty() || stream.peek(Token![,]) || stream.peek(Token![;])
}

/// The rest of an element of a list, whatever it is.
pub fn until_separator(stream: ParseStream<'_>) -> syn::Result<TokenStream> {
    let mut tokens = TokenStream::new();
    while !at_separator(stream) {
        tokens.extend([stream.parse::<TokenTree>()?]);
    }
    Ok(tokens)
}

/// What has been parsed since `begin`.
pub fn between(mut begin: Cursor<'_>, end: Cursor<'_>) -> TokenStream {
    let mut tokens = TokenStream::new();
    while let Some((token, rest)) = begin.token_tree().filter(|_| begin < end) {
        tokens.extend([token]);
        begin = rest;
    }
    tokens
}

/// An expression that syn cannot parse, for rustc to judge.
pub fn half_typed(tokens: &TokenStream, span: Span) -> Expr {
    // rustc reads on as if a trailing dot were not there, and would object to the type too.
    Expr::Verbatim(if tokens.to_string().ends_with('.') {
        quote_spanned!(span=> { (#tokens,); ::core::unreachable!() })
    } else {
        quote_spanned!(span=> { #tokens })
    })
}

/// The spans of the first and the last token.
pub fn ends(tokens: &impl ToTokens) -> (Span, Span) {
    let mut spans = tokens
        .to_token_stream()
        .into_iter()
        .map(|token| token.span());
    let first = spans.next().unwrap_or_else(Span::call_site);
    (first, spans.last().unwrap_or(first))
}

/// The tokens on one line, with a space wherever the source has white space.
pub fn as_written(tokens: &impl ToTokens) -> String {
    let mut line = Line {
        text: String::new(),
        end: None,
    };
    line.extend(tokens.to_token_stream());
    line.text
}

/// The tokens as text without white space.
pub fn squeezed(tokens: &impl ToTokens) -> String {
    tokens
        .to_token_stream()
        .to_string()
        .split_whitespace()
        .collect()
}

struct Line {
    text: String,
    end: Option<LineColumn>,
}

impl Line {
    fn extend(&mut self, tokens: TokenStream) {
        for token in tokens {
            let TokenTree::Group(group) = token else {
                let text = match &token {
                    TokenTree::Ident(word) => as_path(word.to_string()),
                    other => other.to_string(),
                };
                self.push(&text, token.span());
                // The tokens that a macro generates all have the same span.
                if matches!(token, TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint) {
                    self.end = None;
                }
                continue;
            };
            let (open, close) = match group.delimiter() {
                Delimiter::Parenthesis => ("(", ")"),
                Delimiter::Brace => ("{", "}"),
                Delimiter::Bracket => ("[", "]"),
                Delimiter::None => ("", ""),
            };
            self.push(open, group.span_open());
            self.extend(group.stream());
            self.push(close, group.span_close());
        }
    }

    fn push(&mut self, text: &str, span: Span) {
        if text.is_empty() {
            return;
        }
        let glued = self.text.ends_with(['(', '[', '\'']) || matches!(text, ")" | "]" | "." | ",");
        // An editor may give every token the same span.
        let in_word = |c: char| c.is_alphanumeric() || c == '_';
        let would_merge = self.text.ends_with(in_word) && text.starts_with(in_word);
        if would_merge || !glued && self.end.is_some_and(|end| end != span.start()) {
            self.text.push(' ');
        }
        self.text.push_str(text);
        self.end = Some(span.end());
    }
}
