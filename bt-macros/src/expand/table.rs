//! The static table of nodes.

use bt_compiler::catalog::{Pace, Rule};
use bt_compiler::label::{self, shortened};
use bt_compiler::model::{NodeId, Value};
use bt_compiler::plan::{Rest, Storage};
use bt_compiler::source::Origin;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::{Generator, number};
use crate::tokens;

impl Generator<'_> {
    pub(super) fn table(&self) -> TokenStream {
        let count = number(self.tree.nodes.len());
        let rows = self.tree.nodes.iter().enumerate().map(|(id, node)| {
            let numbers = [id, node.end, node.parent.unwrap_or(0), self.seat(id).lane].map(number);
            let (role, kind, label) = (self.role(id), node.kind.key, shortened(self.label(id)));
            let (file, line) = match node.origin {
                Origin::File(span) => {
                    let file = &self.sources[span.file];
                    (file.name.to_token_stream(), number(file.line(span.start)))
                }
                Origin::Token(token) => (quote!(__FILE), number(self.input.fragments.ends(token).0.start().line)),
            };
            quote!(__bt::NodeInfo::new(#(#numbers,)* __bt::Role::#role, #kind, #label, #file, #line))
        });
        quote! {
            const __FILE: &str = ::core::file!();
            static __NODES: [__bt::NodeInfo; #count] = [#(#rows),*];
        }
    }

    fn role(&self, id: NodeId) -> TokenStream {
        let (rule, seat) = (self.tree[id].rule(), self.seat(id));
        let indexed = |role: TokenStream, index| {
            let index = number(index);
            quote!(#role(#index))
        };
        match (seat.storage, rule) {
            (Storage::Timer(index), Rule::Timeout) => indexed(quote!(Timeout), index),
            (Storage::Timer(index), _) => indexed(quote!(Service), index),
            (Storage::Count(index), _) => {
                let count = indexed(quote!(__bt::Some), index);
                quote!(Loop(#count))
            }
            (Storage::Cell { index, until }, Rule::When | Rule::Local) => {
                let (index, until) = (number(index), number(until));
                quote!(Cell { index: #index, until: #until })
            }
            (Storage::Cell { index, .. }, _) => indexed(quote!(Order), index),
            (Storage::Cooldown(index), _) => indexed(quote!(Cooldown), index),
            (Storage::Once(index), _) => indexed(quote!(Once), index),
            (Storage::Patrol(index), _) => indexed(quote!(Patrol), index),
            (Storage::Ear(index), _) => indexed(quote!(Hear), index),
            (_, Rule::Repeat | Rule::Retry | Rule::UntilFail | Rule::UntilSuccess) => {
                quote!(Loop(__bt::None))
            }
            (_, Rule::Parallel) => quote!(Parallel),
            (_, Rule::Race) => quote!(Race),
            (_, Rule::Decorate) => quote!(Decorate),
            (_, Rule::Builtin(Pace::Instant, _)) => quote!(Instant),
            _ => match seat.rest {
                Some(Rest::Stateful) => quote!(Task),
                Some(Rest::Bare) => quote!(Leaf),
                Some(Rest::Admitted) | None => quote!(Branch),
            },
        }
    }

    /// A node as it was written, without its children.
    pub(super) fn label(&self, id: NodeId) -> String {
        let node = &self.tree[id];
        if let (Rule::Expression, [Value::Code(expression)]) = (node.rule(), &node.settings[..]) {
            return tokens::as_written(self.rust(*expression));
        }
        label::of(&node.written, |code| {
            tokens::as_written(&self.input.fragments[code])
        })
    }
}
