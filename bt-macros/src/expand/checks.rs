//! Mistakes that only rustc can find: a missing host trait or method, or a key of the wrong type.
//!
//! Left to itself, rustc would report one at every use. So each requirement is checked once, for
//! the first node that has it. All uses share a span with the check, and rustc leaves out an error
//! that another at the same span implies.
//!
//! rustc cannot point into a `.tbt` file. There the check goes through a trait of its own, whose
//! `on_unimplemented` message holds the rendered line, and whose supertrait is the real one.

use std::collections::HashSet;

use bt_compiler::catalog::{Access, Host};
use bt_compiler::diagnostic::Diagnostic;
use bt_compiler::model::{KeyUse, NodeId, Operation, Tree};
use bt_compiler::plan::{self, Blame, Term};
use bt_compiler::source::{Origin, Sources};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::names::mirrored;
use super::steps::Emitter;
use crate::input::Suspect;

/// Stands for rustc's `{Self}` or `{C}` until the file's own braces have been escaped.
const THE_TYPE: &str = "THE_TYPE";

pub struct Checks {
    pub items: TokenStream,
    /// This statement goes at the top of each function, since rustc compares errors within one.
    pub statement: TokenStream,
}

#[derive(PartialEq, Eq, Hash, Clone, Copy)]
enum Requirement<'a> {
    Host(Host),
    /// `Locate`, if the type of this key can hold an object.
    Locate(usize),
    Key(usize, Access),
    Method(&'a str),
}

pub struct Checker<'a> {
    pub tree: &'a Tree,
    pub sources: &'a Sources,
    pub emitter: Emitter<'a>,
}

impl<'a> Checker<'a> {
    pub fn checks(&self) -> Checks {
        let (mut items, mut uses, mut seen) = (TokenStream::new(), Vec::new(), HashSet::new());
        for id in 0..self.tree.nodes().len() {
            for requirement in self.requirements(id) {
                // The undeclared keys have one type, so one check serves them all.
                let serves = match requirement {
                    Requirement::Locate(key) if !self.is_declared(key) => {
                        Requirement::Host(Host::Locate)
                    }
                    other => other,
                };
                if seen.insert(serves) {
                    let (item, usage) = self.check(id, requirement, seen.len());
                    items.extend(item);
                    uses.push(usage);
                }
            }
        }
        let statement = if uses.is_empty() {
            TokenStream::new()
        } else {
            quote!(if false { #(#uses)* })
        };
        Checks { items, statement }
    }

    fn is_declared(&self, key: usize) -> bool {
        let blackboard = &self.emitter.input.blackboard;
        blackboard.field(&self.tree.keys()[key].field).is_some()
    }

    fn span(&self, id: NodeId) -> Span {
        self.emitter.spans.node(id)
    }

    fn context(&self, blame: Blame) -> TokenStream {
        self.emitter
            .expression(&Term::Blamed(blame, Term::Context.into()))
    }

    fn key(&self, id: NodeId, key: usize, access: Access) -> TokenStream {
        let origin = self.tree[id].origin;
        self.emitter.expression(&plan::key(
            self.tree,
            KeyUse {
                key,
                access,
                origin,
            },
        ))
    }

    fn requirements(&self, id: NodeId) -> Vec<Requirement<'a>> {
        let node = &self.tree[id];
        let hosts = node.needs().into_iter();
        let mut requirements: Vec<_> = hosts.map(Requirement::Host).collect();
        for KeyUse { key, access, .. } in node.key_uses() {
            requirements.extend(
                self.is_declared(key)
                    .then_some(Requirement::Key(key, access)),
            );
            requirements.extend(access.locates().then_some(Requirement::Locate(key)));
        }
        // Without a signature, the host traits are the bounds of `tick`.
        if self.emitter.input.tick.is_implicit() {
            requirements.retain(|requirement| {
                !matches!(requirement, Requirement::Host(_) | Requirement::Locate(_))
            });
        }
        if let (Operation::Call { method }, Origin::File(_)) = (&node.operation, node.origin) {
            requirements.push(Requirement::Method(&method.name));
        }
        requirements
    }

    /// The items that check a requirement, and the statement that uses them.
    fn check(
        &self,
        id: NodeId,
        requirement: Requirement<'_>,
        serial: usize,
    ) -> (TokenStream, TokenStream) {
        let (mut items, node_span) = (TokenStream::new(), self.span(id));
        let (real, by_reference, argument) = match requirement {
            Requirement::Host(host) => (mirrored(host), true, self.context(Blame::Context)),
            Requirement::Locate(key) => return self.check_locate(id, key, serial),
            Requirement::Key(key, access) => {
                (mirrored(access), access.writes(), self.key(id, key, access))
            }
            Requirement::Method(method) => {
                items = self.explain_missing_method(id, method, serial);
                let cx = self.context(Blame::Node(id, self.tree[id].origin));
                let method = Ident::new(method, node_span);
                let call = quote_spanned!(node_span=> (*#cx).#method());
                (format_ident!("IntoStatus"), false, call)
            }
        };
        let (explained, bound) = self.bound(id, requirement, &real, serial);
        let function = self.check_name(id, serial, node_span);
        let (parameter, maybe_sized) = if by_reference {
            (quote!(&mut T), quote!(+ ?::core::marker::Sized))
        } else {
            (quote!(T), quote!())
        };
        items.extend(quote_spanned! {node_span=>
            #explained
            fn #function<T: #bound #maybe_sized>(_: #parameter) {}
        });
        (items, quote_spanned!(node_span=> #function(#argument);))
    }

    fn check_locate(&self, id: NodeId, key: usize, serial: usize) -> (TokenStream, TokenStream) {
        let span = self.emitter.spans.of(Blame::Key(key));
        let (explained, bound) = self.bound(
            id,
            Requirement::Locate(key),
            &format_ident!("FoundBy"),
            serial,
        );
        let function = self.check_name(id, serial, span);
        let items = quote_spanned! {self.span(id)=>
            #explained
            fn #function<C: ?::core::marker::Sized>(_: &mut C, _: impl __bt::Key<Objects: #bound>) {}
        };
        let cx = self.context(Blame::Key(key));
        let key = self.key(id, key, Access::ReadPlace);
        (items, quote_spanned!(span=> #function(#cx, #key);))
    }

    /// rustc shows it, so it names the node's kind.
    fn check_name(&self, id: NodeId, serial: usize, span: Span) -> Ident {
        Ident::new(&format!("__{}{serial}", self.tree[id].kind.name()), span)
    }

    /// The trait to ask for in place of `real`, after the items that define it.
    fn bound(
        &self,
        id: NodeId,
        requirement: Requirement<'_>,
        real: &Ident,
        serial: usize,
    ) -> (TokenStream, TokenStream) {
        let span = self.span(id);
        let (parameter, argument, the_type) = match requirement {
            Requirement::Locate(_) => (
                quote!(C: ?::core::marker::Sized),
                quote_spanned!(span=> <C>),
                "{C}",
            ),
            _ => (quote!(), quote!(), "{Self}"),
        };
        let name = Ident::new(&format!("__{real}{serial}"), span);
        let real = Ident::new(&real.to_string(), span);
        let real = quote_spanned!(span=> __bt::#real #argument);
        if let Origin::Token(_) = self.tree[id].origin {
            return (TokenStream::new(), real);
        }
        let explanation = self.explanation(id, self.wording(id, requirement), the_type);
        let items = quote_spanned! {span=>
            #explanation
            trait #name<#parameter>: #real {}
            #[diagnostic::do_not_recommend]
            impl<T: #real + ?::core::marker::Sized, #parameter> #name #argument for T {}
        };
        (items, quote!(#name #argument))
    }

    /// No type gets the method from these traits, but rustc explains why when it finds no other.
    fn explain_missing_method(&self, id: NodeId, method: &str, serial: usize) -> TokenStream {
        let wording = (
            format!("`{THE_TYPE}` has no method `{method}` for this `call`"),
            format!("add `fn {method}(&mut self) -> bool` to it, or correct the name in the file"),
        );
        let explanation = self.explanation(id, wording, "{Self}");
        let has = format_ident!("__HasMethod{serial}");
        let gives = format_ident!("__Method{serial}");
        let method = format_ident!("{method}");
        quote_spanned! {self.span(id)=>
            #explanation
            trait #has {}
            trait #gives { fn #method(&self) {} }
            impl<T: #has + ?::core::marker::Sized> #gives for T {}
        }
    }

    fn wording(&self, id: NodeId, requirement: Requirement<'_>) -> (String, String) {
        let kind = &self.tree[id].head;
        let lacks = |host: Host| {
            format!(
                "`{THE_TYPE}` does not implement `bt_core::host::{host:?}`, which `{kind}` needs"
            )
        };
        match requirement {
            Requirement::Host(Host::Random) if self.tree[id].draws_its_time() => (
                lacks(Host::Random),
                "implement it, or give that node a fixed time".to_owned(),
            ),
            Requirement::Host(host) => (
                lacks(host),
                "implement it for the context that `tick` takes".to_owned(),
            ),
            Requirement::Locate(key) => (
                lacks(Host::Locate),
                format!(
                    "implement it or, if the key never holds an object, declare `{}: Option<[f32; 3]>`",
                    self.tree.keys()[key].field
                ),
            ),
            Requirement::Key(key, access) => {
                let key = &self.tree.keys()[key];
                (
                    format!(
                        "a field of type `{THE_TYPE}` does not suit what `{kind}` does with the key {:?}",
                        key.name
                    ),
                    format!("declare `{}` as {}", key.field, access.suitable_types()),
                )
            }
            Requirement::Method(method) => (
                format!("a `call` cannot answer with `{THE_TYPE}`, which `{method}` returns"),
                "return `bool`, `()`, `Status`, or an `Option` or `Result` of those".to_owned(),
            ),
        }
    }

    fn explanation(
        &self,
        id: NodeId,
        (message, help): (String, String),
        the_type: &str,
    ) -> TokenStream {
        let error = Diagnostic {
            chain: self.tree.chain(id),
            ..Diagnostic::error(self.tree[id].origin, message).help(help)
        };
        let text = error
            .render_bare(self.sources)
            .replace('{', "{{")
            .replace('}', "}}")
            .replacen(THE_TYPE, the_type, 1);
        quote!(#[diagnostic::on_unimplemented(message = #text, label = "here")])
    }
}

/// Fails to compile if the game has a function of a kind's name, since the call could mean either.
/// rustc refuses an import that both a glob and an outer scope could supply.
pub fn no_function_is_named(kind: &Ident) -> TokenStream {
    quote! {
        #[allow(unused_imports, clippy::wildcard_imports)]
        const _: () = {
            mod __kinds { pub fn #kind() {} }
            use __kinds::*;
            use #kind as _;
        };
    }
}

/// Adds the cause to rustc's error for a node in plain Rust. Only rustc knows whether the game has
/// a function of that name, which hides the deprecated one.
pub fn suggest_sigil(Suspect { keyword, name }: &Suspect) -> TokenStream {
    let note = format!(
        "this `{keyword}` is plain Rust, which cannot hold nodes; write `@{keyword}` to run `{name}` as a node"
    );
    quote! {
        #[allow(unused_imports, dead_code, clippy::all, clippy::pedantic)]
        const _: () = {
            mod __node { #[deprecated(note = #note)] pub fn #name() {} }
            use __node::*;
            fn __look_up() {
                use self::*;
                let _ = #name;
            }
        };
    }
}
