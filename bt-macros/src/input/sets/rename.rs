//! Rewrites a set's tokens so that its names keep their meaning inside a tree.

use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};
use quote::format_ident;
use syn::ext::IdentExt;

const OF_SET: &str = "__of_set_";

/// The name under which a tree imports one of a set's imports. It begins as the item's own name
/// does, since types and constants are told from other names by their capital.
pub fn alias(item: &Ident, set: &str) -> Ident {
    format_ident!("{}{OF_SET}{set}", item.unraw())
}

/// Spells an alias as `set::item`, which is how people and saves know it.
pub fn as_path(word: String) -> String {
    match word.split_once(OF_SET) {
        Some((item, set)) => format!("{set}::{item}"),
        None => word,
    }
}

/// Each list holds the set's names, with the tree's names for them.
#[derive(Default)]
pub struct Renames {
    /// These are `self` and the parameters of `tick`.
    pub variables: Vec<(Ident, Ident)>,
    pub imports: Vec<(Ident, Ident)>,
}

impl Renames {
    /// Rewrites one `fn` of the set.
    pub fn apply(&self, function: TokenStream) -> TokenStream {
        let mut declared = Vec::new();
        collect_declared(function.clone(), &mut declared);
        self.rewrite(function, &declared)
    }

    fn rewrite(&self, tokens: TokenStream, declared: &[Ident]) -> TokenStream {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let rewrite = |(index, token): (usize, &TokenTree)| {
            let (before, after) = (&tokens[..index], &tokens[index + 1..]);
            match token {
                TokenTree::Group(group) if !before.last().is_some_and(is_sign('#')) => {
                    let inner = self.rewrite(group.stream(), declared);
                    let mut rewritten = Group::new(group.delimiter(), inner);
                    rewritten.set_span(group.span());
                    rewritten.into()
                }
                TokenTree::Ident(word) if !is_member(before) && !is_label(after) => {
                    self.renamed(word, before, after, declared).into()
                }
                other => other.clone(),
            }
        };
        tokens.iter().enumerate().map(rewrite).collect()
    }

    fn renamed(
        &self,
        word: &Ident,
        before: &[TokenTree],
        after: &[TokenTree],
        declared: &[Ident],
    ) -> Ident {
        let find = |list: &[(Ident, Ident)]| {
            let found = list.iter().find(|(own, _)| own == word);
            found.map(|(_, new)| new.clone())
        };
        let names_an_item = match after {
            [TokenTree::Group(group), ..] => group.delimiter() == Delimiter::Parenthesis,
            [bang, TokenTree::Group(_), ..] if is_sign('!')(bang) => true,
            _ => after.first().is_some_and(is_sign(':')),
        };
        let is_setting = starts_with_lone('=', after)
            && before.last().is_none_or(is_sign(','))
            && word.to_string().starts_with(char::is_lowercase);
        if let Some(mut new) = find(&self.variables).filter(|_| !names_an_item) {
            // Only the tree's own token is in scope, but errors should point into the set.
            new.set_span(new.span().located_at(word.span()));
            return new;
        }
        match find(&self.imports) {
            Some(mut new) if names_an_item || !is_setting && !declared.contains(word) => {
                new.set_span(word.span());
                new
            }
            _ => word.clone(),
        }
    }
}

/// Collects the names of parameters and variables, which hide an import of the same name.
fn collect_declared(tokens: TokenStream, declared: &mut Vec<Ident>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        let follows_keyword = matches!(&tokens[..index], [.., TokenTree::Ident(word)]
            if word == "let" || word == "mut" || word == "for");
        match token {
            TokenTree::Group(group) => collect_declared(group.stream(), declared),
            TokenTree::Ident(word)
                if (follows_keyword || is_label(&tokens[index + 1..]))
                    && !word.to_string().starts_with(char::is_uppercase) =>
            {
                declared.push(word.clone());
            }
            _ => {}
        }
    }
}

/// Whether the name after these tokens is looked up in something else, or not at all.
fn is_member(before: &[TokenTree]) -> bool {
    match before {
        [.., first, second] if is_sign('.')(first) && is_sign('.')(second) => false,
        [.., first, second] if is_sign(':')(first) && is_sign(':')(second) => true,
        [.., TokenTree::Ident(word)] => word == "fn",
        [.., TokenTree::Punct(sign)] => matches!(sign.as_char(), '.' | '@' | '\''),
        _ => false,
    }
}

/// Whether the name before these tokens is that of a field or a parameter, as in `name: value`.
fn is_label(after: &[TokenTree]) -> bool {
    starts_with_lone(':', after)
}

/// Whether the tokens begin with a sign that is not the first half of `::`, `==` or `=>`.
fn starts_with_lone(sign: char, tokens: &[TokenTree]) -> bool {
    let is_pair = matches!(tokens, [TokenTree::Punct(first), TokenTree::Punct(second), ..]
        if first.spacing() == Spacing::Joint && [sign, '>'].contains(&second.as_char()));
    tokens.first().is_some_and(is_sign(sign)) && !is_pair
}

fn is_sign(sign: char) -> impl Fn(&TokenTree) -> bool {
    move |token| matches!(token, TokenTree::Punct(punct) if punct.as_char() == sign)
}
