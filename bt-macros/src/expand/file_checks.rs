//! Errors that only rustc can find, reworded to show the line of the `.tbt` file.
//!
//! rustc can point only at the path in the macro call. So each requirement gets a trait of its own,
//! whose `on_unimplemented` message holds the rendered line. It has the real trait for a
//! supertrait, and rustc leaves out an error that another at the same place implies.

use std::collections::HashSet;

use bt_compiler::catalog::{Access, Host, Rule};
use bt_compiler::diagnostic::Diagnostic;
use bt_compiler::model::{NodeId, Value};
use bt_compiler::source::Origin;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::Generator;
use super::methods::host_name;
use crate::tokens;

/// Stands for rustc's `{Self}` until the file's own braces have been escaped.
const THE_TYPE: &str = "THE_TYPE";

#[derive(Default)]
pub struct FileChecks {
    pub items: TokenStream,
    /// For the top of each function, since rustc compares errors within one.
    pub statement: TokenStream,
}

#[derive(PartialEq, Eq, Hash, Clone, Copy)]
enum Requirement<'a> {
    Host(Host),
    Key(usize, Access),
    Method(&'a str),
}

impl<'a> Generator<'a> {
    pub(super) fn file_checks(&self) -> FileChecks {
        let (mut items, mut uses, mut seen) = (TokenStream::new(), Vec::new(), HashSet::new());
        let in_files = (0..self.tree.nodes.len())
            .filter(|&id| matches!(self.tree[id].origin, Origin::File(_)));
        for id in in_files {
            for requirement in self.requirements(id) {
                // Two traits with one method would hide each other's message.
                let place = (!matches!(requirement, Requirement::Method(_)))
                    .then(|| self.spans[id].start());
                if seen.insert((requirement, place)) {
                    let (item, usage) = self.check(id, requirement, seen.len());
                    items.extend(item);
                    uses.extend(usage);
                }
            }
        }
        let statement = if uses.is_empty() {
            TokenStream::new()
        } else {
            quote!(if false { #(#uses)* })
        };
        FileChecks { items, statement }
    }

    fn requirements(&self, id: NodeId) -> Vec<Requirement<'a>> {
        let node = &self.tree[id];
        let mut hosts = node.needs();
        let mut requirements = Vec::new();
        for (key, access) in node.key_uses() {
            let declared = self.input.blackboard.field(&self.tree.keys[key].field);
            let holds_objects = declared.is_none_or(|field| {
                ["Value", "ObjectId"]
                    .iter()
                    .any(|name| tokens::mention(&field.ty, name))
            });
            hosts.extend((access.locates() && holds_objects).then_some(Host::Locate));
            requirements.extend(declared.map(|_| Requirement::Key(key, access)));
        }
        if !self.input.tick.is_implicit() {
            requirements.extend(hosts.into_iter().map(Requirement::Host));
        }
        if let (Rule::Call, [Value::Text(method)]) = (node.rule(), &node.settings[..]) {
            requirements.push(Requirement::Method(method));
        }
        requirements
    }

    fn check(
        &self,
        id: NodeId,
        requirement: Requirement<'_>,
        serial: usize,
    ) -> (TokenStream, Option<TokenStream>) {
        let (name, function) = (
            format_ident!("__Needed{serial}"),
            Ident::new(&format!("__needed{serial}"), self.spans[id]),
        );
        let (explanation, span) = (self.explanation(id, requirement), self.spans[id]);
        let (real, parameter, argument) = match requirement {
            Requirement::Host(host) => {
                let cx = self.cx_at(id);
                (host_name(host), quote!(&mut T), quote!(#cx))
            }
            Requirement::Key(key, access) => {
                let parameter = if access.writes() {
                    quote!(&mut T)
                } else {
                    quote!(T)
                };
                (
                    format_ident!("{}", format!("{access:?}")),
                    parameter,
                    self.key_argument(key, access, span),
                )
            }
            Requirement::Method(method) => {
                // No type has this method, but rustc explains why when it finds no other.
                let (fallback, method) = (
                    format_ident!("__Fallback{serial}"),
                    format_ident!("{method}"),
                );
                let items = quote! {
                    #explanation
                    trait #name {}
                    trait #fallback { fn #method(&self) {} }
                    impl<T: #name + ?::core::marker::Sized> #fallback for T {}
                };
                return (items, None);
            }
        };
        let items = quote! {
            #explanation
            trait #name: __bt::#real {}
            #[diagnostic::do_not_recommend]
            impl<T: __bt::#real + ?::core::marker::Sized> #name for T {}
            fn #function<T: #name + ?::core::marker::Sized>(_: #parameter) {}
        };
        (items, Some(quote_spanned!(span=> #function(#argument);)))
    }

    fn explanation(&self, id: NodeId, requirement: Requirement<'_>) -> TokenStream {
        let (node, key) = (&self.tree[id], self.tree[id].kind.key);
        let (message, help) = match requirement {
            Requirement::Host(host) => (
                format!(
                    "`{THE_TYPE}` does not implement `bt_core::host::{host:?}`, which `{key}` needs"
                ),
                "implement it for the context that `tick` takes".to_owned(),
            ),
            Requirement::Key(index, access) => (
                format!(
                    "a field of type `{THE_TYPE}` does not suit what `{key}` does with the key {:?}",
                    self.tree.keys[index].name
                ),
                format!(
                    "declare `{}` as {}",
                    self.tree.keys[index].field,
                    access.suitable_types()
                ),
            ),
            Requirement::Method(method) => (
                format!("`{THE_TYPE}` has no method `{method}` for this `call`"),
                format!(
                    "add `fn {method}(&mut self) -> bool` to it, or correct the name in the file"
                ),
            ),
        };
        let error = Diagnostic {
            chain: self.tree.chain(id),
            ..Diagnostic::error(node.origin, message).help(help)
        };
        let text = error
            .render_bare(self.sources)
            .replace('{', "{{")
            .replace('}', "}}")
            .replacen(THE_TYPE, "{Self}", 1);
        quote!(#[diagnostic::on_unimplemented(message = #text, label = "in this file")])
    }
}
