//! The bindings through which bt-live runs a new version of a file with the game's compiled Rust.
//! They exist only with bt-core's `reload` feature.

mod body;
mod builds;

use std::collections::BTreeSet;

use bt_compiler::catalog::Rule;
use bt_compiler::files::Search;
use bt_compiler::model::Value;
use bt_compiler::source::Sources;
use bt_compiler::syntax::{Literal, Sort};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;

use super::{Generator, number};
use body::Body;
pub use builds::kinds;
use builds::{Kind, literal_default};

/// The fields of `Hosts`.
const HOSTS: [&str; 11] = [
    "random",
    "events",
    "body",
    "facing",
    "turn",
    "locate",
    "find",
    "sight",
    "hearing",
    "navigate",
    "waypoints",
];

impl Generator<'_> {
    /// A tree without `kinds` is not a file, or has a mistake. It can be wrapped, and never reloads.
    pub fn bindings(&self, kinds: Option<&[Kind]>, search: &Search) -> TokenStream {
        let Some(kinds) = kinds else {
            let header = self.impl_header(&quote!(__bt::Reloadable for));
            let bindings = self.context_impl(&quote!(Bindings), |_| quote!());
            return quote!(#header { type Body = __bt::NoBody; } #bindings);
        };
        let builds = kinds.iter().flat_map(|kind| &kind.builds).enumerate();
        let bodies: Vec<_> = builds.map(|(index, it)| self.body(it, index)).collect();
        let calls = self.tree.nodes.iter().filter(|it| it.rule() == Rule::Call);
        let methods: BTreeSet<_> = calls
            .filter_map(|node| match &node.settings[..] {
                [Value::Text(method)] => Some(method.as_str()),
                _ => None,
            })
            .collect();
        let parts = [
            self.source(kinds, &bodies, &methods, search),
            self.body_type(bodies.len()),
            self.reloadable(&bodies),
            self.context_bindings(&bodies, &methods),
        ];
        let items = bodies.iter().map(|body| &body.items);
        quote!(#(#parts)* #(#items)*)
    }

    fn source(
        &self,
        kinds: &[Kind],
        bodies: &[Body],
        methods: &BTreeSet<&str>,
        search: &Search,
    ) -> TokenStream {
        let mut descriptions = bodies.iter().map(|body| &body.description);
        let kinds = kinds.iter().map(|kind| {
            let (local, limit) = (&self.input.locals[kind.local], kind.limit);
            let (name, keys) = (&local.name, local.keys.iter().map(|(key, _)| key));
            let parameters = local.parameters.iter().map(|parameter| {
                let (name, sort) = (&parameter.name, sort(parameter.sort));
                let default = parameter.default.as_ref();
                let default = optional(default.map(|_| setting(literal_default(parameter).as_ref())));
                quote!(__bt::KindParameter { name: #name, sort: __bt::ParameterSort::#sort, default: #default })
            });
            let builds = descriptions.by_ref().take(kind.builds.len());
            quote! {
                __bt::GameKind {
                    name: #name,
                    keys: &[#(#keys),*],
                    parameters: &[#(#parameters),*],
                    builds: &[#(#builds),*],
                    limit: #limit,
                }
            }
        });
        let text = |path: &std::path::Path| path.to_string_lossy().into_owned();
        let (path, root) = (text(&self.sources.files()[0].path), text(&search.root));
        let assets = optional(search.assets.as_deref().map(text).map(|it| quote!(#it)));
        let files = files(self.sources);
        quote! {
            static __SOURCE: __bt::Source = __bt::Source {
                path: #path,
                root: #root,
                assets: #assets,
                files: #files,
                methods: &[#(#methods),*],
                kinds: &[#(#kinds),*],
            };
        }
    }

    fn body_type(&self, count: usize) -> TokenStream {
        let (derives, numbers) = (self.state_derives(false), (0..count).map(number));
        let variants: Vec<_> = (0..count).map(variant).collect();
        quote! {
            pub struct __Builds;

            #derives
            pub enum __Body { #(#variants(<__Builds as __bt::NthBuild<#numbers>>::State)),* }

            impl __bt::BodyState for __Body {
                fn state(&self) -> &dyn __bt::Inspect {
                    match *self { #(Self::#variants(ref state) => state),* }
                }

                fn state_mut(&mut self) -> &mut dyn __bt::Inspect {
                    match *self { #(Self::#variants(ref mut state) => state),* }
                }
            }
        }
    }

    fn reloadable(&self, bodies: &[Body]) -> TokenStream {
        let (header, fields) = (
            self.impl_header(&quote!(__bt::Reloadable for)),
            self.fields(),
        );
        let numbers = (0..bodies.len()).map(number);
        let variants: Vec<_> = (0..bodies.len()).map(variant).collect();
        let completions = bodies.iter().map(|body| &body.complete);
        quote! {
            #header {
                type Body = __Body;

                fn source() -> __bt::Option<&'static __bt::Source> {
                    __bt::Some(&__SOURCE)
                }

                fn new_body(build: usize) -> __bt::Option<__Body> {
                    match build {
                        #(#numbers => __bt::Some(__Body::#variants(::core::default::Default::default())),)*
                        _ => __bt::None,
                    }
                }

                fn complete_body(&mut self, body: &mut __Body, ticket: __bt::Ticket, success: bool) -> bool {
                    match *body { #(__Body::#variants(ref mut state) => #completions),* }
                }

                fn retire(&mut self) {
                    self.__bt.lane0 = __Lane0::Retired;
                }

                #fields
            }
        }
    }

    /// Every field by its name, since a new version may use one as a key that this one does not.
    fn fields(&self) -> TokenStream {
        let blackboard = &self.input.blackboard;
        let declared = blackboard.fields.iter().map(|field| {
            let ty = &field.ty;
            (field.cfg(), field.name.clone(), quote!(#ty))
        });
        let (cfgs, added) = self.added_keys();
        let added = std::iter::zip(cfgs, added).map(|(cfg, name)| (cfg, name, quote!(__bt::Value)));
        let [mut accepts, mut reads, mut writes] = [const { Vec::new() }; 3];
        for (cfg, field, ty) in declared.chain(added) {
            let name = field.unraw().to_string();
            accepts.push(quote!(#cfg #name => __bt::Some(<__bt::TypeProbe<#ty>>::accepts(value))));
            reads.push(quote!(#cfg #name => __bt::Probe(&self.#field).read_key()));
            writes.push(quote!(#cfg #name => __bt::Probe(&mut self.#field).write_key(value)));
        }
        quote! {
            fn field_accepts(field: &str, value: __bt::Value) -> __bt::Option<bool> {
                use __bt::TypeOtherwise as _;
                match field { #(#accepts,)* _ => __bt::None }
            }

            #[allow(deprecated)]
            fn read_field(&self, field: &str) -> __bt::Option<__bt::Value> {
                use __bt::Otherwise as _;
                match field { #(#reads,)* _ => __bt::None }
            }

            #[allow(deprecated)]
            fn write_field(&mut self, field: &str, value: __bt::Value) -> __bt::Result<(), __bt::KeyError> {
                use __bt::Otherwise as _;
                match field { #(#writes,)* _ => __bt::Err(__bt::KeyError::Unknown) }
            }
        }
    }

    fn context_bindings(&self, bodies: &[Body], methods: &BTreeSet<&str>) -> TokenStream {
        self.context_impl(&quote!(Bindings), |context| {
            let hosts = HOSTS.map(|host| format_ident!("{host}"));
            let numbers = (0..methods.len()).map(number);
            // At the same place as in `tick`, so that rustc tells of a mistake only once.
            let calls = methods.iter().map(|method| {
                let method = Ident::new(method, self.spans[0]);
                quote_spanned!(self.spans[0]=> __bt::IntoStatus::into_status((*cx).#method()))
            });
            let variants = (0..bodies.len()).map(variant);
            let steps = bodies.iter().map(|body| &body.step);
            quote! {
                fn hosts() -> __bt::Hosts<#context> {
                    use __bt::HostOtherwise as _;
                    __bt::Hosts { #(#hosts: <__bt::TypeProbe<#context>>::#hosts()),* }
                }

                fn call(cx: &mut #context, method: usize) -> __bt::Status {
                    match method { #(#numbers => #calls,)* _ => __bt::Failure }
                }

                fn step_body(&mut self, cx: &mut #context, body: &mut __Body, mut step: __bt::Step<'_>) -> __bt::Status {
                    match *body { #(__Body::#variants(ref mut state) => #steps)* }
                }
            }
        })
    }
}

fn variant(build: usize) -> Ident {
    Ident::new(&format!("Build{build}"), Span::call_site())
}

fn optional(value: Option<TokenStream>) -> TokenStream {
    value.map_or_else(|| quote!(__bt::None), |value| quote!(__bt::Some(#value)))
}

fn files(sources: &Sources) -> TokenStream {
    let paths = sources.files().iter().map(|it| it.path.to_string_lossy());
    let texts = sources.files().iter().map(|it| &it.text);
    quote!(&[#((#paths, #texts)),*])
}

fn setting(literal: Option<&Literal>) -> TokenStream {
    let variant = match literal {
        Some(Literal::Integer(integer)) => quote!(Integer(#integer)),
        Some(Literal::Float(float)) => quote!(Float(#float)),
        Some(Literal::Flag(flag)) => quote!(Flag(#flag)),
        Some(Literal::Text(text)) => quote!(Text(#text)),
        Some(Literal::Position(position)) => quote!(Position([#(#position),*])),
        Some(Literal::Other(_)) | None => quote!(Default),
    };
    quote!(__bt::Setting::#variant)
}

fn sort(sort: Sort) -> TokenStream {
    match sort {
        Sort::Integer { min, max } => quote!(Integer { min: #min, max: #max }),
        Sort::F32 => quote!(F32),
        Sort::F64 => quote!(F64),
        Sort::Flag => quote!(Flag),
        Sort::Text => quote!(Text),
        Sort::Position => quote!(Position),
        Sort::Other => quote!(Other),
    }
}
