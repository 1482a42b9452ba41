//! Cuts the input into items, so that a syntax error in one leaves the others readable.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use syn::ext::IdentExt;

/// The tokens of a `struct`, a `fn`, or whatever stands in their place.
pub struct Item(Vec<TokenTree>);

/// The parts of a `fn`, whether or not they can be parsed.
pub struct Function<'a> {
    pub docs: TokenStream,
    pub name: &'a Ident,
    /// What stands between the name and the body.
    pub signature: TokenStream,
    pub body: TokenStream,
}

impl Item {
    pub fn function(&self) -> Option<Function<'_>> {
        let (name, (last, head)) = (self.name("fn")?, self.0.split_last()?);
        let at = head
            .iter()
            .position(|token| matches!(token, TokenTree::Ident(word) if word == "fn"))?;
        let is_doc = |pair: &&[TokenTree]| {
            pair.last()
                .is_some_and(|token| token.to_string().starts_with("[doc"))
        };
        Some(Function {
            docs: head[..at]
                .chunks(2)
                .filter(is_doc)
                .flatten()
                .cloned()
                .collect(),
            name,
            signature: head.iter().skip(at + 2).cloned().collect(),
            body: match last {
                TokenTree::Group(body) => body.stream(),
                _ => TokenStream::new(),
            },
        })
    }

    pub fn tokens(&self) -> TokenStream {
        self.0.iter().cloned().collect()
    }

    /// Returns the item's name, if the item is the `struct` or `fn` that `keyword` asks for.
    pub fn name(&self, keyword: &str) -> Option<&Ident> {
        self.0.windows(2).find_map(|pair| match pair {
            [TokenTree::Ident(first), TokenTree::Ident(name)] if first == keyword => Some(name),
            _ => None,
        })
    }
}

/// The names of the functions other than `tick`.
pub fn subtree_names(items: &[Item]) -> impl Iterator<Item = String> {
    let functions = items.iter().filter_map(|item| item.name("fn"));
    let names = functions.map(|name| name.unraw().to_string());
    names.filter(|name| name != "tick")
}

/// Splits tokens into items. An item ends with its braces or a `;`. The braces of `Grid<{ N + 1 }>`
/// do not count.
pub fn split(tokens: TokenStream) -> Vec<Item> {
    let (mut items, mut item, mut open_angles) = (Vec::new(), Vec::new(), 0_usize);
    for token in ungrouped(tokens) {
        let in_arrow = matches!(item.last(), Some(TokenTree::Punct(last)) if last.as_char() == '-');
        let mut ends = false;
        match &token {
            TokenTree::Group(group) => {
                ends = group.delimiter() == Delimiter::Brace && open_angles == 0;
            }
            TokenTree::Punct(punct) => match punct.as_char() {
                '<' => open_angles += 1,
                '>' if !in_arrow => open_angles = open_angles.saturating_sub(1),
                // A comma follows the path, and rustfmt adds others to a call in parentheses.
                ',' if item.is_empty() => continue,
                other => ends = other == ';',
            },
            _ => {}
        }
        item.push(token);
        if ends {
            items.push(Item(std::mem::take(&mut item)));
            open_angles = 0;
        }
    }
    items.extend((!item.is_empty()).then_some(Item(item)));
    items
}

/// Opens the invisible groups that `macro_rules!` puts around its fragments.
pub fn ungrouped(tokens: TokenStream) -> Vec<TokenTree> {
    let open = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            ungrouped(group.stream())
        }
        other => vec![other],
    };
    tokens.into_iter().flat_map(open).collect()
}
