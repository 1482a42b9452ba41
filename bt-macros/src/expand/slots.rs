//! The functions that reach the trees in slots between ticks.

use std::collections::BTreeMap;

use bt_compiler::model::{Expression, Operation, SlotField, Tree};
use bt_compiler::plan::Member;
use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::names::{Names, number};
use super::rust::list_of;
use crate::input::Input;

/// Fields, each with the place of a slot that names it.
pub type SlotFields<'a> = BTreeMap<SlotField, &'a Expression>;

/// A match that gives the tree of the slot `__node` while that runs, if any slot can be found.
pub fn running_tree(tree: &Tree, names: &Names<'_>, state: &TokenStream) -> Option<TokenStream> {
    let arms = tree.nodes().iter().enumerate().filter_map(|(id, node)| {
        let Operation::Slot { field, .. } = &node.operation else {
            return None;
        };
        let (lane, runs) = (names.field(Member::Lane(names.layout[id].lane)), names.place(id, &[]));
        let (id, place) = (number(id), names.rust(&field.rust));
        (field.is_readable_field()).then(|| quote!(#id if __bt::matches!(#state.#lane, #runs) => __bt::Probe(&#place).nested_tree(),))
    });
    let arms: TokenStream = arms.collect();
    (!arms.is_empty()).then(|| quote!(match __node { #arms _ => __bt::None }))
}

/// Two methods of `Compiled`.
pub fn of_compiled(input: &Input, fields: &SlotFields<'_>) -> Option<TokenStream> {
    let (this, (sends, shows)) = (input.tick.this, calls(input, fields));
    (!fields.is_empty()).then(|| {
        quote! {
            #[allow(deprecated)]
            #[inline(always)]
            fn offer_to_slots(&mut #this, __message: __bt::Message<'_>) -> __bt::bool { #(#sends)|* }

            #[allow(deprecated)]
            fn show_slots<'__a>(&'__a #this, __visit: __bt::ShowTree<'_, '__a>) { #(#shows;)* }
        }
    })
}

/// Emits the two slot methods of `Reloadable`, which are told which fields the running version
/// names.
#[cfg(any(feature = "reload", test))]
pub fn of_reloadable(input: &Input, fields: &SlotFields<'_>) -> Option<TokenStream> {
    let (this, (sends, shows)) = (input.tick.this, calls(input, fields));
    let paths: Vec<_> = fields.keys().map(|field| &field.path).collect();
    (!fields.is_empty()).then(|| {
        quote! {
            #[allow(deprecated)]
            fn offer_to_fields(&mut #this, __fields: &[&__bt::str], __message: __bt::Message<'_>) -> __bt::bool {
                #((__fields.contains(&#paths) && #sends))|*
            }

            #[allow(deprecated)]
            fn show_trees_in_fields<'__a>(&'__a #this, __fields: &[&__bt::str], __visit: __bt::ShowTree<'_, '__a>) {
                #(if __fields.contains(&#paths) { #shows; })*
            }
        }
    })
}

/// Returns for each field the call that sends it `__message` and the one that shows it to
/// `__visit`.
fn calls(input: &Input, fields: &SlotFields<'_>) -> (Vec<TokenStream>, Vec<TokenStream>) {
    let calls = fields.iter().map(|(field, place)| {
        let place = &input.fragments[place.rust.code].tokens;
        let (field, send, show) = if field.is_list {
            (list_of(place), quote!(send_to_each), quote!(show_each_tree))
        } else {
            (place.clone(), quote!(send), quote!(show_tree))
        };
        // With a named lifetime in the type of `self`, rustc would report a wrong field once more.
        let (this, shown) = (input.tick.this, within_this(field.clone()));
        (
            quote!(__bt::Probe(&mut #field).#send(__message)),
            quote!({ let __this: &Self = #this; __bt::Probe(&#shown).#show(__visit) }),
        )
    });
    calls.unzip()
}

/// The same place with `__this` for `self`.
fn within_this(place: TokenStream) -> TokenStream {
    let replaced = place.into_iter().map(|token| match token {
        TokenTree::Ident(name) if name == "self" => quote!(__this),
        TokenTree::Group(group) => {
            Group::new(group.delimiter(), within_this(group.stream())).into_token_stream()
        }
        other => other.into(),
    });
    replaced.collect()
}
