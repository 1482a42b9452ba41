//! The tree once more, as plain Rust, for rust-analyzer alone.
//!
//! To complete a word it expands the macro with and without a marker at the cursor, and expects the
//! two results to agree up to there. A plan depends on the whole tree, so this comes first instead,
//! and each of its tokens depends only on what stands before it. It also gives kinds and subtrees
//! items to hover over and to go to.

use bt_compiler::catalog::{Kind, SettingType};
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::token::{Brace, Paren};
use syn::{Expr, Token};

use crate::input::{Input, Item};
use crate::tokens::{at_separator, between, until_separator};

pub fn outline(input: &Input) -> TokenStream {
    let of_sets = input.sets.iter().flat_map(|set| &set.written);
    let functions = input.written.iter().chain(of_sets);
    let functions = functions.filter_map(Item::function);
    let (ticks, locals): (Vec<_>, Vec<_>) = functions.partition(|function| function.name == "tick");
    // rustc does not say so of itself.
    let is_analyzer = std::env::var_os("RUST_ANALYZER_INTERNALS_DO_NOT_USE").is_some();
    let Some(tick) = ticks.first().filter(|_| is_analyzer) else {
        return TokenStream::new();
    };
    let names = Outliner(locals.iter().map(|local| local.name).collect());
    let locals = locals.iter().map(|local| {
        let (docs, name, body) = (&local.docs, local.name, names.list(local.body.clone()));
        let parameters = without_defaults(&local.signature);
        (
            quote!(|#parameters| { #body };),
            quote!(#docs fn #name(#parameters) {}),
        )
    });
    let (bodies, functions): (Vec<_>, Vec<_>) = locals.unzip();
    let (cfg, name) = (input.blackboard.cfg(), &input.blackboard.name);
    let (parameters, arguments, bounds) = input.blackboard.generics.split_for_impl();
    let (signature, top) = (&tick.signature, names.list(tick.body.clone()));
    let imports = input.sets.iter().map(|set| &set.imports);
    quote! {
        #cfg
        #[allow(warnings)]
        const _: () = {
            struct __Subtree;
            impl #parameters #name #arguments #bounds {
                #[doc(hidden)]
                fn __outline #signature { #top #(#bodies)* }
            }
            impl __Subtree { #(#functions)* }
            #(#imports)*
        };
    }
}

/// What stands in the parentheses, without each `= value`.
fn without_defaults(signature: &TokenStream) -> TokenStream {
    let list = signature.clone().into_iter().find_map(|token| match token {
        TokenTree::Group(list) => Some(list.stream()),
        _ => None,
    });
    let mut in_default = false;
    let is_kept = |token: &TokenTree| {
        in_default = is_sign(token, '=') || in_default && !is_sign(token, ',');
        !in_default
    };
    list.into_iter().flatten().filter(is_kept).collect()
}

fn is_sign(token: &TokenTree, sign: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == sign)
}

/// Knows the names of the local subtrees.
struct Outliner<'a>(Vec<&'a Ident>);

impl Outliner<'_> {
    fn list(&self, nodes: TokenStream) -> TokenStream {
        each(nodes, |stream| self.node(stream))
    }

    /// Statements, with no value.
    fn node(&self, stream: ParseStream<'_>) -> syn::Result<TokenStream> {
        let is_builtin = stream.parse::<Option<Token![@]>>()?.is_some();
        let word = stream.cursor().ident().map(|(word, _)| word);
        let is_path = stream.peek2(Token![.]) || stream.peek2(Token![!]);
        let item = match word.filter(|_| is_builtin || !is_path) {
            Some(word) if !is_builtin && self.0.contains(&&word) => quote!(__Subtree::#word;),
            Some(word) => {
                // Without braces, a name that is not reserved may be the game's own function.
                let is_call = |kind: &Kind| {
                    !is_builtin
                        && !kind.is_reserved()
                        && stream.peek2(Paren)
                        && !stream.peek3(Brace)
                };
                match Kind::by_name(&word.to_string()).filter(|kind| !is_call(kind)) {
                    Some(kind) => documented(kind, &word),
                    None if is_builtin => return self.control(stream),
                    None => return rust(stream),
                }
            }
            None => return rust(stream),
        };
        stream.parse::<TokenTree>()?;
        while !(at_separator(stream) || stream.peek(Paren) || stream.peek(Brace)) {
            stream.parse::<TokenTree>()?;
        }
        let settings = each(inside(stream, Delimiter::Parenthesis), |list| {
            if list.peek(syn::Ident) && list.peek2(Token![=]) && !list.peek2(Token![==]) {
                let (_, _): (Ident, Token![=]) = (list.parse()?, list.parse()?);
            }
            // These are words, not Rust.
            let words = [SettingType::Aborts, SettingType::Trigger].map(SettingType::words);
            let is_word = |(word, _): (Ident, _)| {
                words
                    .into_iter()
                    .flatten()
                    .flatten()
                    .any(|choice| word == choice)
            };
            let is_choice = list.cursor().ident().is_some_and(is_word);
            rust(list).map(|tokens| if is_choice { quote!() } else { tokens })
        });
        let children = self.list(inside(stream, Delimiter::Brace));
        Ok(quote!(#item #settings #children))
    }

    /// Rust's own control flow, with nodes for its bodies.
    fn control(&self, stream: ParseStream<'_>) -> syn::Result<TokenStream> {
        let (is_match, is_for) = (stream.peek(Token![match]), stream.peek(Token![for]));
        let (mut tokens, mut in_type) = (TokenStream::new(), false);
        while !stream.is_empty() {
            in_type |= stream.peek(Token![as]);
            if !in_type && at_separator(stream) {
                break;
            }
            let token: TokenTree = stream.parse()?;
            let ends_pattern =
                stream.peek(Token![=]) || stream.peek(Token![in]) || stream.peek(Token![|]);
            match token {
                TokenTree::Group(body) if body.delimiter() == Delimiter::Brace && !ends_pattern => {
                    let body = if is_match {
                        self.arms(body.stream())
                    } else {
                        self.list(body.stream())
                    };
                    tokens.extend(quote!({ #body }));
                    in_type = false;
                    if !stream.peek(Token![else]) {
                        break;
                    }
                }
                // Rust cannot cast to `[Item]`.
                _ if in_type && is_for => {}
                token => token.to_tokens(&mut tokens),
            }
        }
        Ok(quote!(|| { #tokens };))
    }

    fn arms(&self, arms: TokenStream) -> TokenStream {
        each(arms, |stream| {
            let begin = stream.cursor();
            while !stream.is_empty() && !stream.peek(Token![=>]) {
                stream.parse::<TokenTree>()?;
            }
            let pattern = between(begin, stream.cursor());
            stream.parse::<Option<Token![=>]>>()?;
            syn::Attribute::parse_outer(stream)?;
            let node = if stream.peek(Brace) {
                self.list(inside(stream, Delimiter::Brace))
            } else {
                self.node(stream)?
            };
            Ok(quote!(#pattern => { #node }))
        })
    }
}

/// Rewrites each element of a list. A score's `=>` counts as a separator.
fn each(
    list: TokenStream,
    element: impl Fn(ParseStream<'_>) -> syn::Result<TokenStream>,
) -> TokenStream {
    let rewrite = |stream: ParseStream<'_>| {
        let mut tokens = TokenStream::new();
        while !stream.is_empty() {
            stream.parse::<Option<Token![=>]>>()?;
            syn::Attribute::parse_outer(stream)?;
            if at_separator(stream) {
                stream.parse::<Option<TokenTree>>()?;
            } else {
                tokens.extend(element(stream)?);
            }
        }
        Ok(tokens)
    };
    rewrite.parse2(list).unwrap_or_default()
}

/// The content of the group that comes next, if one does.
fn inside(stream: ParseStream<'_>, delimiter: Delimiter) -> TokenStream {
    let content = stream.step(|cursor| {
        let group = cursor.group(delimiter);
        Ok(group.map_or((quote!(), *cursor), |(inside, _, rest)| {
            (inside.token_stream(), rest)
        }))
    });
    content.unwrap_or_default()
}

/// An expression, whole or half typed, in a closure that catches its `?`.
fn rust(stream: ParseStream<'_>) -> syn::Result<TokenStream> {
    let begin = stream.cursor();
    if stream.fork().parse::<Expr>().is_ok() {
        stream.parse::<Expr>()?;
    } else {
        until_separator(stream)?;
    }
    let tokens = without_returns(between(begin, stream.cursor()));
    Ok(quote!(|| { (#tokens,); ::core::unreachable!() };))
}

/// Each `return` of a leaf may have another type. This way to leave takes any.
fn without_returns(tokens: TokenStream) -> TokenStream {
    let rewrite = |token| match token {
        TokenTree::Ident(word) if word == "return" => quote!(do yeet),
        TokenTree::Group(group) => {
            let mut rewritten = Group::new(group.delimiter(), without_returns(group.stream()));
            rewritten.set_span(group.span());
            rewritten.into_token_stream()
        }
        other => other.into(),
    };
    tokens.into_iter().map(rewrite).collect()
}

fn documented(kind: &Kind, word: &Ident) -> TokenStream {
    let (name, doc) = (
        Ident::new(&kind.name(), proc_macro2::Span::call_site()),
        kind.documentation(),
    );
    quote!({ #[doc = #doc] fn #name() {} #word; })
}
