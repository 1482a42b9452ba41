//! What loading does with a field that an older save lacks.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;

use crate::input::{Blackboard, Condition, Field};
use crate::tokens;

/// What becomes of a field that a save lacks.
enum IfMissing {
    StartValue,
    /// The field has no start value. Left alone, serde would load an `Option` as `None`.
    Error,
}

/// The serde attributes by which a field says for itself how it loads.
const OWN_LOADING: [&str; 9] = [
    "borrow",
    "bound",
    "default",
    "deserialize_with",
    "flatten",
    "skip",
    "skip_deserializing",
    "skip_serializing_if",
    "with",
];

/// The attribute that gives a field its start value when an older save lacks it.
pub fn attribute(
    blackboard: &Blackboard,
    field: &Field,
    condition: &Condition,
) -> Option<TokenStream> {
    let (name, function) = (&blackboard.name, loader_name(field));
    let (_, arguments, _) = blackboard.generics.split_for_impl();
    let arguments = arguments.as_turbofish();
    let path = quote!(#name #arguments::#function).to_string();
    let setting = match if_missing(blackboard, field)? {
        IfMissing::StartValue => quote!(default = #path),
        IfMissing::Error => {
            // serde infers no bound for a field that has a function of its own.
            let bound = format!("{}: serde::Deserialize<'de>", field.ty.to_token_stream());
            let bound = is_generic(blackboard, field).then(|| quote!(bound(deserialize = #bound)));
            quote!(deserialize_with = #path, #bound)
        }
    };
    Some(condition.attribute(&quote!(serde(#setting))))
}

/// What to tell serde about a field, unless its own attributes or serde's habits settle it.
fn if_missing(blackboard: &Blackboard, field: &Field) -> Option<IfMissing> {
    let has_own = |setting: &str| {
        field.attributes.iter().any(|attribute| {
            tokens::mention(attribute, "serde") && tokens::mention(attribute, setting)
        })
    };
    let fields = &blackboard.fields;
    let needs_an_argument = fields
        .iter()
        .filter(|field| field.is_arg)
        .any(|argument| tokens::mention(&field.start, &argument.name.unraw().to_string()));
    if field.is_arg || needs_an_argument {
        // Its bound would need serde under that name, so ask that of as few games as possible.
        let no_option = is_generic(blackboard, field) && !tokens::mention(&field.ty, "Option");
        (!no_option && !OWN_LOADING.into_iter().any(has_own)).then_some(IfMissing::Error)
    } else {
        (!has_own("default")).then_some(IfMissing::StartValue)
    }
}

fn is_generic(blackboard: &Blackboard, field: &Field) -> bool {
    let mut parameters = blackboard.generics.type_params();
    parameters.any(|parameter| tokens::mention(&field.ty, &parameter.ident.to_string()))
}

/// The functions that [`attribute`] names.
pub fn loaders(blackboard: &Blackboard, condition: &Condition) -> TokenStream {
    let derived = condition.cfg();
    let functions = blackboard.fields.iter().filter_map(|field| {
            let (cfg, name, ty) = (field.cfg(), loader_name(field), &field.ty);
            let function = match (if_missing(blackboard, field)?, &field.start) {
                (IfMissing::StartValue, Some(value)) => quote!(fn #name() -> #ty { #value }),
                (IfMissing::StartValue, None) => {
                    quote!(fn #name() -> #ty { ::core::default::Default::default() })
                }
                (IfMissing::Error, _) => quote! {
                    fn #name<'__de, __D: __bt::serde::Deserializer<'__de>, __T: __bt::serde::Deserialize<'__de>>(__deserializer: __D) -> __bt::Result<__T, __D::Error> {
                        __T::deserialize(__deserializer)
                    }
                },
            };
            Some(quote!(#derived #cfg #[allow(clippy::unnecessary_wraps)] #function))
        });
    functions.collect()
}

fn loader_name(field: &Field) -> Ident {
    format_ident!("__load_{}", field.name)
}
