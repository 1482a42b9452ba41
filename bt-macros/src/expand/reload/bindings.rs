//! The traits through which an interpreter reaches the struct and its kinds.

use std::collections::BTreeMap;

use bt_compiler::plan::{Mode, Routine};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;

use crate::expand::blackboard::{AddedKey, accessors};
use crate::expand::flavor::Flavor;
use crate::expand::headers::Headers;
use crate::expand::names::number;
use crate::input::{Blackboard, Derives, Words};

/// The fields of `Hosts`.
const HOSTS: &str = "random events body facing turn locate find sight hearing navigate waypoints";

pub fn flavor(build: usize) -> Flavor {
    Flavor {
        mode: Mode::Traced,
        build: Some(build),
    }
}

/// The state of one use of any kind.
pub fn body_type(builds: usize, derives: &Derives) -> TokenStream {
    let (derives, numbers) = (derives.for_state(true), (0..builds).map(number));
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

            fn run(&self) -> &dyn __bt::MovableRun {
                match *self { #(Self::#variants(ref __state) => __state),* }
            }

            fn run_mut(&mut self) -> &mut dyn __bt::MovableRun {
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
    let [save, load] = [Derive::Serialize, Derive::Deserialize]
        .map(|derive| derives.when(&[derive]).map(|condition| condition.cfg()));
    let save = save.map(|cfg| {
        quote! {
            #cfg
            impl __bt::SavesBuilds for __Body {
                fn save_value<__S: __bt::serde::Serializer>(&self, __node: __bt::usize, __to: __S) -> __bt::Result<__S::Ok, __S::Error> {
                    match *self { #(Self::#variants(ref __state) => __bt::SavableRun::save_value(__state, __node, __to)),* }
                }
            }
        }
    });
    let load = load.map(|cfg| {
        quote! {
            #cfg
            impl __bt::LoadsBuilds for __Body {
                fn load_value<'de, __D: __bt::serde::Deserializer<'de>>(&mut self, __node: __bt::usize, __expected: __bt::Expected, __from: __D) -> __bt::Result<(), __D::Error> {
                    match *self { #(Self::#variants(ref mut __state) => __bt::LoadableRun::load_value(__state, __node, __expected, __from)),* }
                }

                fn load_build<'de, __D: __bt::serde::Deserializer<'de>>(__build: __bt::usize, __from: __D) -> __bt::Result<__bt::Option<Self>, __D::Error> {
                    match __build {
                        #(#numbers => __bt::Ok(__bt::load_whole(__from)?.map(Self::#variants)),)*
                        _ => __bt::skip_build(__from),
                    }
                }
            }
        }
    });
    quote!(#save #load)
}

/// The functions that a build has only where it needs them.
pub struct Optional {
    pub routines: Vec<Routine>,
    pub finds_slots: bool,
}

pub fn slot_finder(build: usize) -> Ident {
    format_ident!("__kind{build}_tree_in_slot")
}

/// The methods of `Reloadable` that call such a function of whichever build a body is of.
fn dispatchers(builds: &[Optional]) -> TokenStream {
    let arms = |routine, arguments: TokenStream| -> TokenStream {
        let having = (0..builds.len()).filter(|&build| builds[build].routines.contains(&routine));
        let arm = |build| {
            let (variant, function) = (variant(build), flavor(build).name(routine));
            quote!(__Body::#variant(__state) => Self::#function(self, #arguments),)
        };
        having.map(arm).collect()
    };
    let lent = quote!(&mut __bt::KindUse {
        state: __state,
        settings: &[],
        keys: &(),
        holes: &mut |_, _, _, _| __bt::Failure
    });
    let viewed = quote!(&__bt::KindView {
        state: __state,
        settings: __settings
    });
    let offers = arms(Routine::Offer, quote!(__message, #lent));
    let sleeps = arms(Routine::Sleep, quote!(__seconds, #lent));
    let quiet_times = arms(Routine::QuietFor, quote!(__under_way, #viewed));
    let shields = arms(Routine::Shields, quote!(0, __bt::IDLE, #viewed));
    let forecasts = arms(Routine::Forecast, viewed);
    let finding = (0..builds.len()).filter(|&build| builds[build].finds_slots);
    let (variants, finders) = (finding.clone().map(variant), finding.map(slot_finder));
    quote! {
        fn offer_to_body(&mut self, __body: &mut __Body, __message: __bt::Message<'_>) -> __bt::bool {
            match __body { #offers _ => false }
        }

        fn sleep_body(&mut self, __body: &mut __Body, __seconds: __bt::f64) {
            match __body { #sleeps _ => {} }
        }

        fn body_quiet_for(&self, __body: &__Body, __settings: &[__bt::Setting], __under_way: __bt::Option<__bt::MoveToken>) -> __bt::f64 {
            match __body { #quiet_times _ => 0.0 }
        }

        fn body_shields(&self, __body: &__Body) -> __bt::bool {
            let __settings = &[] as &[__bt::Setting];
            match __body { #shields _ => false }
        }

        fn forecast_body(&self, __body: &__Body, __settings: &[__bt::Setting]) -> __bt::Forecast {
            match __body { #forecasts _ => __bt::Forecast::BUSY }
        }

        fn tree_in_body(&self, __body: &__Body, __node: __bt::u16) -> __bt::Option<&dyn __bt::DynTree> {
            match __body { #(__Body::#variants(__state) => Self::#finders(self, __state, __node),)* _ => __bt::None }
        }
    }
}

pub fn reloadable(
    builds: &[Optional],
    in_slots: &TokenStream,
    blackboard: &Blackboard,
    added: &[AddedKey],
    headers: &Headers<'_>,
) -> TokenStream {
    let header = headers.of_impl(&quote!(__bt::Reloadable for));
    let (numbers, variants) = (
        (0..builds.len()).map(number),
        (0..builds.len()).map(variant),
    );
    let dispatchers = dispatchers(builds);

    // Every field, since a new version may use one as a key that this one does not.
    let (declared, added) = (blackboard.fields.iter(), added.iter());
    let declared = declared.map(|field| (field.cfg(), &field.name, field.ty.to_token_stream()));
    let added = added.map(|field| (field.cfg.clone(), &field.name, quote!(__bt::Value)));
    let fields = declared.chain(added).map(|(cfg, field, ty)| {
        let name = field.unraw().to_string();
        let words = blackboard
            .field(&name)
            .and_then(|field| field.words.as_ref());
        let accepts = words.map(Words::parser).map_or_else(
            || quote!(<__bt::TypeProbe<#ty>>::accepts(__value)),
            |parser| quote!(__bt::convert(__value, #parser).is_some()),
        );
        let accepts = quote!(#cfg #name => __bt::Some(#accepts));
        (accepts, (cfg, name, field.clone()))
    });
    let (accepts, fields): (Vec<_>, Vec<_>) = fields.unzip();
    let (read, write) = (quote!(read_field), quote!(write_field));
    let accessors = accessors(&read, &write, &fields, &blackboard.fields, &quote!());
    quote! {
        #[allow(unreachable_patterns, clippy::match_single_binding)]
        #header {
            type Body = __Body;

            fn source() -> __bt::Option<&'static __bt::Source> {
                __bt::Some(&__SOURCE)
            }

            fn new_body(__build: __bt::usize) -> __bt::Option<__Body> {
                match __build { #(#numbers => __bt::Some(__Body::#variants(__bt::blank())),)* _ => __bt::None }
            }

            #dispatchers
            #in_slots

            fn movable(&mut self) -> __bt::Option<(&mut dyn __bt::MovableRun, __bt::Identity<'static>)> {
                __bt::Some((&mut self.__bt, <__State as __bt::Patchable>::IDENTITY))
            }

            fn retire(&mut self) {
                self.__bt = __bt::blank();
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
        let routines = [Routine::Tick(0), Routine::Recheck, Routine::Stop, Routine::SetPaused(0)];
        let (variant, [tick, recheck, abort, set_paused]) = (variant(build), routines.map(|routine| flavor(build).name(routine)));
        quote! {
            __Body::#variant(ref mut __state) => {
                let __kind = &mut __bt::KindUse { state: __state, settings: __step.settings, keys: __step.keys, holes: __holes };
                let __listener = &mut __step.listener;
                match __step.action {
                    __bt::BodyAction::Tick => Self::#tick(self, #lent, __step.dt, __kind, __listener),
                    __bt::BodyAction::Recheck => Self::#recheck(self, #lent, __step.dt, __kind, __listener),
                    __bt::BodyAction::Abort => {
                        Self::#abort(self, #lent, __bt::IDLE, __kind, __listener);
                        __bt::Failure
                    }
                    __action => Self::#set_paused(self, #lent, __action == __bt::BodyAction::Pause, __kind, __listener),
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
