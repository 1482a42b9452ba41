//! The traits through which an interpreter reaches the struct and its kinds.

use std::collections::BTreeMap;

use bt_compiler::plan::{Mode, Routine};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;

use crate::expand::blackboard::{AddedKey, accessors};
use crate::expand::edition::Edition;
use crate::expand::headers::Headers;
use crate::expand::names::number;
use crate::input::{Blackboard, Derives};

/// The fields of `Hosts`.
const HOSTS: &str = "random events body facing turn locate find sight hearing navigate waypoints";

pub fn edition(build: usize) -> Edition {
    Edition {
        mode: Mode::Traced,
        build: Some(build),
    }
}

/// The state of one use of any kind.
pub fn body_type(builds: usize, derives: &Derives) -> TokenStream {
    let (derives, numbers) = (derives.for_state(false), (0..builds).map(number));
    let variants: Vec<_> = (0..builds).map(variant).collect();
    quote! {
        pub struct __Builds;

        #derives
        pub enum __Body { #(#variants(<__Builds as __bt::NthBuild<#numbers>>::State)),* }

        impl __bt::BodyState for __Body {
            fn state(&self) -> &dyn __bt::DynState {
                match *self { #(Self::#variants(ref __state) => __state),* }
            }

            fn state_mut(&mut self) -> &mut dyn __bt::DynState {
                match *self { #(Self::#variants(ref mut __state) => __state),* }
            }
        }
    }
}

/// Serde for that state, under each derive's `cfg`.
#[cfg(any(feature = "serde", test))]
pub fn body_saves(builds: usize, derives: &Derives) -> TokenStream {
    use crate::input::Derive;
    let numbers: Vec<_> = (0..builds).collect();
    let variants: Vec<_> = (0..builds).map(variant).collect();
    let [save, load] =
        [Derive::Serialize, Derive::Deserialize].map(|it| derives.when(&[it]).map(|it| it.cfg()));
    let save = save.map(|cfg| {
        quote! {
            #cfg
            impl __bt::serde::Serialize for __Body {
                fn serialize<__S: __bt::serde::Serializer>(&self, __to: __S) -> __bt::Result<__S::Ok, __S::Error> {
                    match *self { #(Self::#variants(ref __state) => __bt::serde::Serialize::serialize(&(#numbers, __state), __to)),* }
                }
            }
        }
    });
    let load = load.map(|cfg| {
        quote! {
            #cfg
            impl __bt::LoadsBuilds for __Body {
                fn load_build<'de, __D: __bt::serde::Deserializer<'de>>(__build: __bt::usize, __from: __D) -> __bt::Result<__bt::Option<Self>, __D::Error> {
                    match __build {
                        #(#numbers => __bt::Ok(__bt::Some(Self::#variants(__bt::load(__from)?))),)*
                        _ => __bt::skip_build(__from),
                    }
                }
            }
        }
    });
    quote!(#save #load)
}

/// `completes` tells for each build whether it takes messages.
pub fn reloadable(
    completes: &[bool],
    blackboard: &Blackboard,
    added: &[AddedKey],
    headers: &Headers<'_>,
) -> TokenStream {
    let header = headers.of_impl(&quote!(__bt::Reloadable for));
    let numbers = (0..completes.len()).map(number);
    let variants = (0..completes.len()).map(variant);
    let completions = (0..completes.len()).filter(|&build| completes[build]).map(|build| {
        let (variant, complete) = (variant(build), edition(build).name(Routine::Offer));
        quote! {
            __Body::#variant(ref mut __state) => {
                Self::#complete(self, __message, &mut __bt::KindUse { state: __state, settings: &[], holes: &mut |_, _, _, _| __bt::Failure })
            }
        }
    });
    // Every field, since a new version may use one as a key that this one does not.
    let (declared, added) = (blackboard.fields.iter(), added.iter());
    let declared = declared.map(|it| (it.cfg(), &it.name, it.ty.to_token_stream()));
    let added = added.map(|it| (it.cfg.clone(), &it.name, quote!(__bt::Value)));
    let fields = declared.chain(added).map(|(cfg, field, ty)| {
        let name = field.unraw().to_string();
        let accepts = quote!(#cfg #name => __bt::Some(<__bt::TypeProbe<#ty>>::accepts(__value)));
        (accepts, (cfg, name, field.clone()))
    });
    let (accepts, fields): (Vec<_>, Vec<_>) = fields.unzip();
    let (read, write) = (quote!(read_field), quote!(write_field));
    let accessors = accessors(&read, &write, &fields, &quote!());
    quote! {
        #header {
            type Body = __Body;

            fn source() -> __bt::Option<&'static __bt::Source> {
                __bt::Some(&__SOURCE)
            }

            fn new_body(__build: __bt::usize) -> __bt::Option<__Body> {
                match __build { #(#numbers => __bt::Some(__Body::#variants(__bt::blank())),)* _ => __bt::None }
            }

            #[allow(unreachable_patterns)]
            fn offer_to_body(&mut self, __body: &mut __Body, __message: __bt::Message<'_>) -> __bt::bool {
                match *__body { #(#completions)* _ => false }
            }

            fn retire(&mut self) {
                self.__bt.lane0 = __Lane0::Retired;
            }

            fn field_accepts(__name: &__bt::str, __value: __bt::Value) -> __bt::Option<__bt::bool> {
                use __bt::TypeOtherwise as _;
                match __name { #(#accepts,)* _ => __bt::None }
            }

            #accessors
        }
    }
}

/// The methods are called at `span`, as they are in `tick`, so that rustc tells of a mistake once.
pub fn bindings(
    builds: usize,
    methods: &BTreeMap<String, Option<Span>>,
    span: Span,
    headers: &Headers<'_>,
) -> TokenStream {
    let hosts = HOSTS.split(' ').map(|host| format_ident!("{host}"));
    let (lent, is_tuple) = (headers.lent(), headers.takes_a_tuple());
    let leader = is_tuple.then(|| quote!(let __cx = &mut *__cx.0;));
    let numbers = (0..methods.len()).map(number);
    let calls = methods.iter().map(|(method, listed)| {
        let span = listed.map_or(span, crate::tokens::located_at);
        let method = method
            .strip_prefix("r#")
            .map_or_else(|| Ident::new(method, span), |raw| Ident::new_raw(raw, span));
        quote_spanned!(span=> __bt::IntoStatus::into_status((*__cx).#method()))
    });
    let steps = (0..builds).map(|build| {
        let routines = [Routine::Tick(0), Routine::Recheck, Routine::Stop];
        let (variant, [tick, recheck, abort]) = (variant(build), routines.map(|it| edition(build).name(it)));
        quote! {
            __Body::#variant(ref mut __state) => {
                let __kind = &mut __bt::KindUse { state: __state, settings: __step.settings, holes: __holes };
                let __listener = &mut __step.listener;
                match __step.action {
                    __bt::BodyAction::Tick => Self::#tick(self, #lent, __step.dt, __kind, __listener),
                    __bt::BodyAction::Recheck => Self::#recheck(self, #lent, __step.dt, __kind, __listener),
                    __bt::BodyAction::Abort => {
                        Self::#abort(self, #lent, __bt::IDLE, __kind, __listener);
                        __bt::Failure
                    }
                }
            }
        }
    });
    headers.context_impl(&quote!(Bindings), |context| {
        let host = match context {
            syn::Type::Tuple(tuple) if is_tuple => match &tuple.elems[0] {
                syn::Type::Reference(first) => &first.elem,
                other => other,
            },
            _ => context,
        };
        quote! {
            fn hosts() -> __bt::Hosts<#context> {
                use __bt::HostOtherwise as _;
                __bt::Hosts { #(#hosts: <__bt::TypeProbe<#host>>::#hosts()),* }
            }

            fn call(__cx: &mut #context, __method: __bt::usize) -> __bt::Status {
                #leader
                match __method { #(#numbers => #calls,)* _ => __bt::Failure }
            }

            fn step_body(&mut self, __cx: &mut #context, __body: &mut __Body, mut __step: __bt::BodyCall<'_>, __holes: __bt::Holes<'_, __Body>) -> __bt::Status {
                match *__body { #(#steps)* }
            }
        }
    })
}

fn variant(build: usize) -> Ident {
    format_ident!("Build{build}")
}
