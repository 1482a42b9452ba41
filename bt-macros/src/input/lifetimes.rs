//! Names what a type leaves unnamed.

use proc_macro2::Span;
use quote::format_ident;
use syn::visit_mut::{self, VisitMut};
use syn::{GenericParam, Lifetime, Type, TypeReference, parse_quote};

/// Replaces `'_`, and the lifetime that a `&` leaves out.
pub fn name_elided_lifetimes(ty: &mut Type, name: &mut dyn FnMut(Span) -> Lifetime) {
    NameLifetimes(name).visit_type_mut(ty);
}

struct NameLifetimes<'a>(&'a mut dyn FnMut(Span) -> Lifetime);

impl VisitMut for NameLifetimes<'_> {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident == "_" {
            *lifetime = self.0(lifetime.span());
        }
    }

    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            // A lifetime that a function's signature elides belongs to that function.
            Type::FnPtr(_) => return,
            Type::Reference(reference @ TypeReference { lifetime: None, .. }) => {
                reference.lifetime =
                    Some(self.0(crate::tokens::located_at(reference.and_token.span)));
            }
            _ => {}
        }
        visit_mut::visit_type_mut(self, ty);
    }

    fn visit_parenthesized_generic_arguments_mut(
        &mut self,
        _: &mut syn::ParenthesizedGenericArguments,
    ) {
    }
}

/// Replaces each `impl Trait` by a parameter, which it adds to the list.
pub fn name_impl_traits(ty: &mut Type, added: &mut Vec<GenericParam>) {
    NameImplTraits(added).visit_type_mut(ty);
}

struct NameImplTraits<'a>(&'a mut Vec<GenericParam>);

impl VisitMut for NameImplTraits<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        visit_mut::visit_type_mut(self, ty);
        if let Type::ImplTrait(syn::TypeImplTrait { bounds, .. }) = ty {
            let name = format_ident!("__Cx{}", self.0.len());
            self.0.push(parse_quote!(#name: #bounds));
            *ty = parse_quote!(#name);
        }
    }
}
