//! `#[words(Calm, Angry)]`, which offers the variants of an enum to files.

use bt_compiler::words::are_same;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Attribute, GenericArgument, PathArguments, Token, Type};

use super::parser::Parser;

/// The variants that a field or a parameter lists.
pub struct Words {
    variants: Vec<Ident>,
    /// This is the enum, without any `Option` around it.
    ty: Type,
    is_optional: bool,
}

impl Parser {
    /// Reads the list of a field or a parameter of this type.
    pub(super) fn variants(&mut self, attribute: &Attribute, ty: &Type) -> Option<Words> {
        let list = attribute.parse_args_with(Punctuated::<Ident, Token![,]>::parse_terminated);
        let variants: Vec<_> = list.into_iter().flatten().collect();
        if variants.is_empty() {
            let help = "list variants without fields, as in `#[words(Calm, Angry)]`";
            self.error(attribute, "`words` takes the variants of an enum", help);
            return None;
        }
        let inner = inside_option(ty);
        let words = Words {
            variants,
            ty: inner.unwrap_or(ty).clone(),
            is_optional: inner.is_some(),
        };
        let names = words.names();
        for (index, name) in names.iter().enumerate() {
            if let Some(twin) = names[..index].iter().find(|other| are_same(other, name)) {
                let message = format!("`{twin}` and `{name}` are one word to a file");
                let help = "letter case and `_` do not count, so leave one out";
                self.error(&words.variants[index], &message, help);
            }
        }
        Some(words)
    }
}

impl Words {
    pub fn names(&self) -> Vec<String> {
        let names = self.variants.iter();
        names.map(|name| name.unraw().to_string()).collect()
    }

    /// A closure from a `Value` to an `Option` of the field's or the parameter's type.
    pub fn parser(&self) -> TokenStream {
        let (ty, variants, names) = (&self.ty, &self.variants, self.names());
        let (indices, some) = (0..names.len(), self.is_optional.then(|| quote!(__bt::Some)));
        let empty = (self.is_optional)
            .then(|| quote!(_ if __value == __bt::Value::Empty => __bt::Some(__bt::None),));
        quote! {
            |__value: __bt::Value| match __bt::word_index(__value, const { &[#(__bt::Word::new(#names)),*] }) {
                #(__bt::Some(#indices) => __bt::Some(#some(<#ty>::#variants)),)*
                #empty
                _ => __bt::None,
            }
        }
    }

    /// The key's type that a field reads as, and the arms of a `match` on the field that give it.
    pub fn reader(&self) -> (TokenStream, TokenStream) {
        let (ty, variants, names) = (&self.ty, &self.variants, self.names());
        let some = self.is_optional.then(|| quote!(__bt::Some));
        let (key, empty) = if self.is_optional {
            let empty = quote!(__bt::None => __bt::None,);
            (quote!(__bt::Option<__bt::Word>), empty)
        } else {
            (quote!(__bt::Word), quote!())
        };
        let arms = quote! {
            #(#some(<#ty>::#variants) => #some(const { __bt::Word::new(#names) }),)*
            #empty
            _ => #some(__bt::Word::UNLISTED),
        };
        (key, arms)
    }
}

fn inside_option(ty: &Type) -> Option<&Type> {
    let last = match ty {
        Type::Group(group) => return inside_option(&group.elem),
        Type::Path(path) => path.path.segments.last()?,
        _ => return None,
    };
    match &last.arguments {
        PathArguments::AngleBracketed(angled) if last.ident == "Option" => {
            match angled.args.first()? {
                GenericArgument::Type(inner) => Some(inner),
                _ => None,
            }
        }
        _ => None,
    }
}
