//! The static table of nodes, and the files that they came from.

use bt_compiler::files::{crate_root, shipped_name};
use bt_compiler::label;
use bt_compiler::plan::{Plan, Storage, Type};
use bt_compiler::source::{Origin, Sources};
use proc_macro2::Delimiter::Parenthesis;
use proc_macro2::TokenStream;
use quote::quote;

use super::names::{mirrored, number};
use super::out::Out;
use crate::input::Fragments;

/// `is_spelled` adds the parts of each label, which only the live view needs.
pub fn nodes(
    plan: &Plan<'_>,
    sources: &Sources,
    fragments: &Fragments,
    is_spelled: bool,
) -> TokenStream {
    let root = &crate_root();
    let mut rows = TokenStream::new();
    let mut out = Out::new(&mut rows);
    for (id, node) in plan.tree.nodes().iter().enumerate() {
        let share = &plan.layout[id];
        out.core("node").group(Parenthesis, |out| {
            for value in [id, node.end, node.parent.unwrap_or(0), share.lane] {
                out.add(number(value)).sign(",");
            }
            out.core("Role").sign("::").add(mirrored(share.role));
            for text in [node.kind.key, &label::of(node)] {
                out.sign(",").add(text);
            }
            let line = match node.origin {
                Origin::File(span) => {
                    out.sign(",")
                        .add(shipped_name(&sources[span.file].name, root));
                    sources[span.file].line(span.start)
                }
                Origin::Token(token) => {
                    let span = fragments.ends(token).0;
                    // Only rustc knows files. Elsewhere they are of no use.
                    let file = span.local_file().map(|_| span.file()).unwrap_or_default();
                    out.sign(",").add(shipped_name(&file, root));
                    span.start().line
                }
            };
            out.sign(",").add(number(line));
        });
        out.add(storage(share.storage, plan.layout.cell_types(id)));
        out.add(label::part(node).map(|name| quote!(.__calling(#name))));
        out.add(label::with_name(node).map(|text| quote!(.__named(#text))));
        if is_spelled && !node.written.is_empty() {
            let settings = label::settings(node)
                .map(|(name, is_named, value)| quote!((#name, #is_named, #value)));
            let head = &node.head;
            out.add(
                quote!(.__spelled(__bt::Spelling { head: #head, settings: &[#(#settings),*] })),
            );
        }
        out.sign(",");
    }
    let count = number(plan.tree.nodes().len());
    quote!(static __NODES: [__bt::NodeInfo; #count] = [#rows];)
}

fn storage(storage: Storage, in_cell: &[Type]) -> Option<TokenStream> {
    let (variant, a, b) = match (storage, in_cell) {
        (Storage::None, _) => return None,
        (Storage::Run(array, index), _) => (quote!(Run), array, index),
        (Storage::Memory(array, index), _) => (quote!(Memory), array, index),
        (Storage::Cell { index, until, .. }, [Type::Order(_)]) => (quote!(Order), index, until),
        (Storage::Cell { index, until, .. }, _) => (quote!(Cell), index, until),
    };
    let [a, b] = [a, b].map(number);
    Some(quote!(.__keeping(__bt::Storage::#variant(#a, #b))))
}

/// Cargo rebuilds the crate when a file that it includes changes.
pub fn dependencies(sources: &Sources) -> TokenStream {
    let paths = sources.files().iter().filter_map(|file| file.path.to_str());
    quote!(#(const _: &[__bt::u8] = ::core::include_bytes!(#paths);)*)
}
