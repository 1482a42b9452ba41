//! One build of a game-defined kind. The usual generator writes it, as more methods of the user's
//! struct, which take their state as an argument.

use bt_compiler::model::Value;
use bt_compiler::plan::{Action, Mode, Plan, Spot, Test};
use bt_compiler::syntax::Literal;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::builds::{Build, CALL};
use super::{files, setting};
use crate::expand::checks::Checks;
use crate::expand::{Generator, number};

/// The generated parts of a build, by where they go.
pub(super) struct Body {
    pub items: TokenStream,
    /// Its `Build`.
    pub description: TokenStream,
    /// An expression of `state`, `cx` and `step`.
    pub step: TokenStream,
    /// An expression of `state`, `ticket` and `success`.
    pub complete: TokenStream,
}

impl Generator<'_> {
    pub(super) fn body(&self, build: &Build, index: usize) -> Body {
        let plan = Plan::new(&build.tree);
        let generator = Generator {
            mode: Mode::Traced,
            build: Some(index),
            ..Generator::new(self.input, &plan, &build.details, build.files.sources())
        };
        let [recheck, complete] = ["recheck", "complete"].map(|it| generator.own_name(it));
        let (tick, abort) = (generator.part_name(0), generator.abort_name(0));
        Body {
            items: generator.body_items(index, &recheck, &complete),
            description: generator.description(build, index),
            step: quote! {{
                let kind_use = &mut __bt::KindUse { state, settings: step.settings };
                let listener = &mut step.listener;
                match step.action {
                    __bt::StepAction::Tick => Self::#tick(self, cx, step.dt, kind_use, listener),
                    __bt::StepAction::Recheck => Self::#recheck(self, cx, step.dt, kind_use, listener),
                    __bt::StepAction::Abort => {
                        Self::#abort(self, cx, kind_use, listener, __bt::IDLE);
                        __bt::Failure
                    }
                }
            }},
            complete: quote! {
                Self::#complete(self, &mut __bt::KindUse { state, settings: &[] }, ticket, success)
            },
        }
    }

    fn body_items(&self, index: usize, recheck: &Ident, complete: &Ident) -> TokenStream {
        let (this, checks, offers) = (self.input.tick.this, Checks::default(), self.offers());
        let methods = self.inherent_impl(&[
            self.tick_functions(&checks),
            self.abort_functions(&checks),
            self.recheck(recheck),
            quote! {
                fn #complete(&mut #this, kind_use: &mut __bt::KindUse<'_, __State>, ticket: __bt::Ticket, success: bool) -> bool {
                    use __bt::Otherwise as _;
                    #(if #offers { return true; })*
                    false
                }
            },
        ]);
        let types = [
            self.state(),
            self.lane_types(),
            self.cell_types(),
            self.table(),
        ];
        let index = number(index);
        // Cargo rebuilds the crate when a file that it includes changes.
        let paths = self
            .sources
            .files()
            .iter()
            .filter_map(|it| it.path.to_str());
        quote! {
            const _: () = {
                #(#types)*
                #methods
                impl __bt::NthBuild<#index> for __Builds { type State = __State; }
                #(const _: &[::core::primitive::u8] = ::core::include_bytes!(#paths);)*
            };
        }
    }

    fn observer(&self) -> Option<usize> {
        Some(self.tree.through_locals(CALL)).filter(|&id| self.tree[id].aborts_lower_priority())
    }

    /// What a selector does for an observing child while a later one runs, but for the abort.
    fn recheck(&self, name: &Ident) -> TokenStream {
        let admission = self.observer().map(|guard| {
            let watches = *self.tree[guard].setting("watch") != Value::Absent;
            let changed = watches
                .then(|| self.test(&Test::Changed(guard)))
                .into_iter();
            let turns = self.test(&Test::Turns(guard));
            let admit = self.action(&Action::Move(0, Spot::Node(CALL)));
            quote!(if #((#changed) &&)* (#turns) { #admit return __bt::Success; })
        });
        let dt = &self.input.tick.dt;
        self.private_function(
            name,
            &quote!(#[allow(unused_variables)] #dt: f32,),
            &quote!(-> __bt::Status),
            &quote!(#admission __bt::Failure),
        )
    }

    fn description(&self, build: &Build, index: usize) -> TokenStream {
        let fixed = build
            .fixed
            .iter()
            .map(|(index, literal): &(_, Option<Literal>)| {
                let (index, setting) = (number(*index), setting(literal.as_ref()));
                quote!((#index, #setting))
            });
        let (names, fields): (Vec<_>, Vec<_>) =
            build.keys.iter().map(|key| (&key.name, &key.field)).unzip();
        let (index, events, files) = (number(index), &self.tree.events, files(self.sources));
        let (observes, wanders) = (
            self.observer().is_some(),
            self.plan.layout.first_wanderer.is_some(),
        );
        quote! {
            __bt::Build {
                number: #index,
                fixed: &[#(#fixed),*],
                nodes: <<__Builds as __bt::NthBuild<#index>>::State as __bt::State>::NODES,
                keys: &[#((#names, #fields)),*],
                events: &[#(#events),*],
                files: #files,
                observes: #observes,
                wanders: #wanders,
            }
        }
    }

    /// The name of a method that each build has one of, as the tree itself may.
    pub(in crate::expand) fn own_name(&self, name: &str) -> Ident {
        match self.build {
            Some(build) => format_ident!("__kind{build}_{name}"),
            None => format_ident!("__{name}"),
        }
    }

    /// What a traced function hands on to the next.
    pub(in crate::expand) fn tracing_arguments(&self) -> TokenStream {
        let kind_use = self.build.map(|_| quote!(kind_use,));
        quote!(#kind_use listener)
    }

    pub(in crate::expand) fn kind_use_parameter(&self) -> Option<TokenStream> {
        self.build
            .map(|_| quote!(kind_use: &mut __bt::KindUse<'_, __State>,))
    }
}
