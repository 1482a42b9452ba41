//! `new`, `tick` and `abort`, the functions behind them, and the traits that call them.

use std::collections::BTreeSet;

use bt_compiler::catalog::Host;
use bt_compiler::model::NodeId;
use bt_compiler::plan::{Item, Mode, Op};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Generics, parse_quote};

use super::Generator;
use super::checks::Checks;

impl Generator<'_> {
    pub(super) fn methods(&self, checks: &Checks) -> TokenStream {
        let (new, default) = self.constructors();
        let functions = self.inherent_impl(&[
            new,
            self.tick_functions(checks),
            self.abort_functions(checks),
        ]);
        let task = self.context_impl(&quote!(Task), |context| {
            quote! {
                #[inline(always)]
                fn tick(&mut self, cx: &mut #context, dt: f32) -> __bt::Status {
                    Self::tick(self, cx, dt)
                }

                #[inline]
                fn end(&mut self, cx: &mut #context, _: bool) {
                    Self::abort(self, cx);
                }
            }
        });
        quote!(#functions #default #task)
    }

    pub(super) fn traced_methods(&self, checks: &Checks) -> TokenStream {
        let functions =
            self.inherent_impl(&[self.tick_functions(checks), self.abort_functions(checks)]);
        let (tick, abort, listener) = (self.part_name(0), self.abort_name(0), listener_type());
        let trace = self.context_impl(&quote!(Trace), |context| {
            quote! {
                fn tick_traced(&mut self, cx: &mut #context, dt: f32, mut listener: #listener) -> __bt::Status {
                    Self::#tick(self, cx, dt, &mut listener)
                }

                fn abort_traced(&mut self, cx: &mut #context, mut listener: #listener) {
                    Self::#abort(self, cx, &mut listener, __bt::IDLE);
                }
            }
        });
        quote!(#functions #trace)
    }

    pub(super) fn inherent_impl(&self, functions: &[TokenStream]) -> TokenStream {
        let header = self.impl_header(&quote!());
        quote! {
            // A leaf may be `todo!()` or `{ one_call() }`.
            #[allow(unreachable_code, unused_braces, unused_parens)]
            // `_dt` is ours to use, and every function takes the context as `tick` does.
            #[allow(clippy::used_underscore_binding, clippy::no_effect_underscore_binding, clippy::ptr_arg)]
            #header { #(#functions)* }
        }
    }

    /// `impl<..> Trait for Struct<..> where ..`, where `of` is `Trait for` or nothing.
    pub(super) fn impl_header(&self, of: &TokenStream) -> TokenStream {
        let name = &self.input.blackboard.name;
        let (parameters, arguments, bounds) = self.input.blackboard.generics.split_for_impl();
        quote!(impl #parameters #of #name #arguments #bounds)
    }

    /// Implements a trait whose parameter is the context.
    pub(super) fn context_impl(
        &self,
        name: &TokenStream,
        methods: impl Fn(&syn::Type) -> TokenStream,
    ) -> TokenStream {
        let (blackboard, own) = (&self.input.blackboard, self.tick_generics());
        let (context, added) = self.input.tick.spelled_out();
        let mut generics = blackboard.generics.clone();
        generics.params.extend(own.params.into_iter().chain(added));
        generics.make_where_clause().predicates.extend(
            own.where_clause
                .into_iter()
                .flat_map(|clause| clause.predicates),
        );
        let ((parameters, _, bounds), (_, arguments, _)) = (
            generics.split_for_impl(),
            blackboard.generics.split_for_impl(),
        );
        let (tree, methods) = (&blackboard.name, methods(&context));
        quote!(impl #parameters __bt::#name<#context> for #tree #arguments #bounds { #methods })
    }

    /// The generics of `tick`. Without a signature, they ask for what the nodes need.
    fn tick_generics(&self) -> Generics {
        let mut generics = self.input.tick.generics.clone();
        if !self.input.tick.is_implicit() {
            return generics;
        }
        let mut hosts: BTreeSet<_> = self
            .tree
            .nodes
            .iter()
            .flat_map(bt_compiler::model::Node::needs)
            .collect();
        let uses = self
            .tree
            .nodes
            .iter()
            .flat_map(bt_compiler::model::Node::key_uses);
        let located: BTreeSet<_> = uses
            .filter(|(_, access)| access.locates())
            .map(|(key, _)| key)
            .collect();
        let context = &self.input.tick.cx_type.elem;
        let bounds = &mut generics.make_where_clause().predicates;
        for key in located {
            match self
                .input
                .blackboard
                .field(&self.tree.keys[key].field)
                .map(|field| &field.ty)
            {
                Some(ty) => {
                    // Unlike `Key::Objects`, this is no further error for a type that is no key.
                    let maybe =
                        quote!({ use __bt::Otherwise as _; <__bt::Probe<#ty>>::HOLDS_OBJECTS });
                    bounds.push(parse_quote!(__bt::Objects<#maybe>: __bt::FoundBy<#context>));
                }
                None => _ = hosts.insert(Host::Locate),
            }
        }
        let hosts = hosts.into_iter().map(host_name);
        generics.params = parse_quote!(#context: #(__bt::#hosts +)* ?::core::marker::Sized);
        generics
    }

    pub(super) fn tick_functions(&self, checks: &Checks) -> TokenStream {
        let bodies = self.plan.functions(self.mode);
        bodies
            .iter()
            .enumerate()
            .map(|(part, ops)| self.tick_function(part, ops, checks))
            .collect()
    }

    fn tick_function(&self, part: usize, ops: &[Op], checks: &Checks) -> TokenStream {
        let (dt, name) = (&self.input.tick.dt, self.part_name(part));
        let prologue = (part == 0 && self.build.is_none()).then(|| self.prologue());
        let variables = self
            .nodes_in(&self.plan.parts.list[part].items)
            .into_iter()
            .map(|id| self.variables(id));
        let (checks, steps) = (&checks.statement, self.steps(ops));
        let body = quote!(#checks #prologue #(#variables)* #steps);
        let (parameter, returns) = (
            quote!(#[allow(unused_variables)] #dt: f32,),
            quote!(-> __bt::Status),
        );
        let attributes = &self.input.tick.attributes;
        let has = |name: &str| {
            attributes
                .iter()
                .any(|attribute| attribute.path().is_ident(name))
        };
        if (self.mode, part) != (Mode::Plain, 0) {
            return self.private_function(&name, &parameter, &returns, &body);
        }
        let doc = (!has("doc")).then(|| quote!(#[doc = " Runs the tree for one tick of `dt` seconds. A tree that has finished starts again."]));
        let inline = (!has("inline")).then(|| quote!(#[inline]));
        self.function(
            &quote!(#doc #inline #(#attributes)* pub fn #name),
            &parameter,
            &quote!(),
            &returns,
            &body,
        )
    }

    /// What every tick begins with.
    fn prologue(&self) -> TokenStream {
        let (layout, state, dt) = (&self.plan.layout, self.own_state(), &self.input.tick.dt);
        let clock = layout
            .clock
            .then(|| quote!(#state.clock = #state.clock.after_tick(#dt);));
        let events = (!self.tree.events.is_empty())
            .then(|| quote!(__bt::Mailbox::deliver(&mut #state.events, #state.clock);));
        let home = layout.first_wanderer.map(|id| {
            let cx = self.cx_at(id);
            quote!(__bt::Home::settle(&mut #state.home, #cx);)
        });
        quote! {
            #[allow(unused_variables)]
            let #dt = if #dt > 0.0 { #dt } else { 0.0 };
            #clock #events #home
        }
    }

    /// The nodes whose own code is in the same function as these items.
    fn nodes_in(&self, items: &[Item]) -> Vec<NodeId> {
        let (mut nodes, mut open) = (Vec::new(), items.to_vec());
        while let Some(item) = open.pop() {
            if let Item::Node(id) = item {
                nodes.push(id);
                open.extend(&self.plan.parts.items[id]);
            }
        }
        nodes
    }

    pub(super) fn part_name(&self, part: usize) -> Ident {
        match (self.mode, part) {
            (Mode::Plain, 0) => format_ident!("tick"),
            (Mode::Plain, _) => format_ident!("__tick_part{part}"),
            (Mode::Traced, _) => self.own_name(&format!("tick_part{part}_traced")),
        }
    }

    pub(super) fn call_part(&self, part: usize) -> TokenStream {
        let (tick, name) = (&self.input.tick, self.part_name(part));
        let (this, cx, dt) = (tick.this, &tick.cx, &tick.dt);
        let listener = (self.mode == Mode::Traced).then(|| self.tracing_arguments());
        quote!(Self::#name(#this, #cx, #dt, #listener))
    }

    pub(super) fn public_abort(&self, body: &TokenStream) -> TokenStream {
        let inline = self.abort_inlining();
        let head = quote! {
            /// Ends whatever is running, as aborted. The next tick starts at the top.
            #inline
            pub fn abort
        };
        self.function(&head, &quote!(), &quote!(), &quote!(), body)
    }

    pub(super) fn private_function(
        &self,
        name: &Ident,
        parameters: &TokenStream,
        returns: &TokenStream,
        body: &TokenStream,
    ) -> TokenStream {
        self.function(&quote!(fn #name), parameters, &quote!(), returns, body)
    }

    /// A method that takes the context, then `before`, then the listener if it traces, then `after`.
    pub(super) fn function(
        &self,
        head: &TokenStream,
        before: &TokenStream,
        after: &TokenStream,
        returns: &TokenStream,
        body: &TokenStream,
    ) -> TokenStream {
        let (tick, generics) = (&self.input.tick, self.tick_generics());
        let (this, cx, cx_type, bounds) =
            (tick.this, &tick.cx, &tick.cx_type, &generics.where_clause);
        let kind_use = self.kind_use_parameter();
        let listener = (self.mode == Mode::Traced)
            .then(listener_type)
            .map(|ty| quote!(#kind_use listener: &mut #ty,));
        let lint_levels = &tick.lint_levels;
        quote! {
            #(#lint_levels)*
            #head #generics (&mut #this, #[allow(unused_variables)] #cx: #cx_type, #before #listener #after) #returns #bounds {
                #body
            }
        }
    }
}

pub fn host_name(host: Host) -> Ident {
    format_ident!("{}", format!("{host:?}"))
}

fn listener_type() -> TokenStream {
    quote!(impl ::core::ops::FnMut(&'static __bt::NodeInfo, __bt::TraceEvent))
}
