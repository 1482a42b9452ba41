//! The signature of `tick`.

use bt_compiler::syntax::Node;
use proc_macro2::{Ident, Span};
use quote::format_ident;
use syn::parse::ParseStream;
use syn::{
    Attribute, FnArg, GenericParam, Generics, Lifetime, LifetimeParam, Pat, PatType, ReceiverKind,
    ReturnType, Signature, Token, Type, TypeParamBound, TypeReference, parse_quote, token,
};

use super::attributes::lint_level;
use super::blackboard::Blackboard;
use super::lifetimes::{name_elided_lifetimes, name_impl_traits};
use super::parser::{Macro, Parser};
use crate::tokens;

pub(super) const EXAMPLE: &str = "fn tick(&mut self, cx: &mut Npc, dt: f32)";

/// The user's own tokens for `self` and the parameters, since only they are in scope for the user's Rust.
pub struct Tick {
    /// These attributes go on the public `tick` alone.
    pub attributes: Vec<Attribute>,
    /// These lint levels hold for all of the user's Rust, whichever function it ends up in.
    pub lint_levels: Vec<Attribute>,
    pub generics: Generics,
    pub this: Token![self],
    pub cx: Ident,
    /// `&mut Context`
    pub cx_type: TypeReference,
    /// The parameters between the context and the time.
    pub further: Vec<(Ident, TypeReference)>,
    pub dt: Ident,
    implicit: bool,
}

impl Tick {
    /// Makes a `tick` that is generic over its context, whose bounds follow from the tree's nodes.
    pub fn implicit(blackboard: &Blackboard) -> Self {
        let is_taken = |name: &str| {
            blackboard.name == name
                || tokens::mention(&blackboard.generics, name)
                || blackboard
                    .fields
                    .iter()
                    .any(|field| tokens::mention(&field.ty, name))
        };
        let context = format_ident!(
            "{}",
            if is_taken("Context") {
                "__Context"
            } else {
                "Context"
            }
        );
        Self {
            attributes: Vec::new(),
            lint_levels: Vec::new(),
            generics: Generics::default(),
            this: <Token![self]>::default(),
            cx: format_ident!("__cx"),
            cx_type: parse_quote!(&mut #context),
            further: Vec::new(),
            dt: format_ident!("__dt"),
            implicit: true,
        }
    }

    pub fn is_implicit(&self) -> bool {
        self.implicit
    }

    /// The context, and the further parameters.
    pub fn lent(&self) -> impl Iterator<Item = (&Ident, &TypeReference)> {
        let further = self.further.iter().map(|(name, ty)| (name, ty));
        [(&self.cx, &self.cx_type)].into_iter().chain(further)
    }

    /// Returns the context type of the tree's `Task` impl, as the header must write it, and the
    /// generic parameters that this adds. With further parameters, the type is a tuple of them all.
    pub fn spelled_out(&self) -> (Type, Vec<GenericParam>) {
        let lent = self.lent().map(|(_, ty)| ty);
        let tuple = parse_quote!((#(#lent,)*));
        let mut context = if self.further.is_empty() {
            &*self.cx_type.elem
        } else {
            &tuple
        };
        while let Type::Paren(syn::TypeParen { elem, .. })
        | Type::Group(syn::TypeGroup { elem, .. }) = context
        {
            context = elem;
        }
        let mut context = context.clone();
        if let Type::TraitObject(object) = &mut context
            && !object
                .bounds
                .iter()
                .any(|bound| matches!(bound, TypeParamBound::Lifetime(_)))
        {
            object.bounds.push(parse_quote!('_));
            context = parse_quote!((#object));
        }
        let mut added = Vec::new();
        name_elided_lifetimes(&mut context, &mut |_| {
            let lifetime = Lifetime::new(&format!("'__cx{}", added.len()), Span::call_site());
            added.push(GenericParam::Lifetime(LifetimeParam::new(lifetime.clone())));
            lifetime
        });
        name_impl_traits(&mut context, &mut added);
        (context, added)
    }
}

impl Parser {
    pub(super) fn tick(
        &mut self,
        stream: ParseStream<'_>,
        attributes: Vec<Attribute>,
        which: Macro,
    ) -> syn::Result<(Tick, Option<Node>)> {
        let signature: Signature = stream.parse()?;
        let body = if stream.peek(token::Brace) {
            Some(self.body(stream, &signature.ident)?)
        } else {
            stream.parse::<Token![;]>()?;
            None
        };
        match (which, &body) {
            (Macro::BehaviorTree, None) => {
                self.error(
                    &signature.ident,
                    "`tick` has no body",
                    "give it the top node in braces, or read a file with `include_tree!`",
                );
            }
            (Macro::IncludeTree, Some(_)) => {
                self.error(
                    &signature.ident,
                    "here the file is the body of `tick`",
                    "end the signature with `;`",
                );
            }
            (Macro::KindSet, Some(_)) => {
                self.error(
                    &signature.ident,
                    "in a set, `tick` only names the context and the time",
                    "end the signature with `;`",
                );
            }
            _ => {}
        }
        Ok((self.signature(signature, attributes)?, body))
    }

    fn signature(
        &mut self,
        signature: Signature,
        mut attributes: Vec<Attribute>,
    ) -> syn::Result<Tick> {
        let like_this = format!("write `{EXAMPLE}`");
        let inputs: Vec<_> = signature.inputs.iter().collect();
        let [
            FnArg::Receiver(receiver),
            FnArg::Typed(cx),
            ref further @ ..,
            FnArg::Typed(dt),
        ] = inputs[..]
        else {
            let message = format!(
                "`tick` takes `&mut self`, a context and the seconds since the last tick: {like_this}"
            );
            return Err(syn::Error::new(signature.paren_token.span.join(), message));
        };
        if !matches!(receiver.kind, ReceiverKind::Reference(_, _, Some(_))) {
            self.error(receiver, "`tick` takes `&mut self`", &like_this);
        }
        if tokens::squeezed(&dt.ty) != "f32" {
            self.error(
                &dt.ty,
                "the time since the last tick is an `f32`, in seconds",
                &like_this,
            );
        }
        if let ReturnType::Type(_, ty) = &signature.output
            && !tokens::squeezed(ty).ends_with("Status")
        {
            self.error(
                ty,
                "`tick` always returns `Status`",
                "leave the return type out",
            );
        }
        let further = further
            .iter()
            .enumerate()
            .map(|(index, parameter)| lent(parameter, index));
        let further = further.collect::<syn::Result<_>>()?;
        let cx_type = match ungrouped(&cx.ty) {
            Type::Reference(reference) if reference.mutability.is_some() => reference.clone(),
            other => {
                self.error(
                    other,
                    "the context is lent as `&mut`",
                    "a tree that needs none can take `&mut ()`",
                );
                let context = if let Type::Reference(shared) = other {
                    &shared.elem
                } else {
                    other
                };
                parse_quote!(&mut #context)
            }
        };
        let (this, cx, dt) = (receiver.self_token, name(cx, "__cx")?, name(dt, "__dt")?);
        let lint_levels = attributes.iter().filter_map(lint_level).collect();
        attributes.retain(|attribute| lint_level(attribute).is_none());
        Ok(Tick {
            attributes,
            lint_levels,
            generics: signature.generics,
            this,
            cx,
            cx_type,
            further,
            dt,
            implicit: false,
        })
    }
}

fn ungrouped(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungrouped(&group.elem),
        _ => ty,
    }
}

fn lent(parameter: &FnArg, index: usize) -> syn::Result<(Ident, TypeReference)> {
    if let FnArg::Typed(typed) = parameter
        && let Type::Reference(ty) = ungrouped(&typed.ty)
    {
        return Ok((name(typed, &format!("__lent{index}"))?, ty.clone()));
    }
    let message = "what comes between the context and the time is lent, as `&` or `&mut`";
    Err(syn::Error::new_spanned(parameter, message))
}

fn name(parameter: &PatType, if_unnamed: &str) -> syn::Result<Ident> {
    match &*parameter.pat {
        Pat::Ident(named) => Ok(named.ident.clone()),
        Pat::Wild(_) => Ok(Ident::new(if_unnamed, Span::call_site())),
        pattern => Err(syn::Error::new_spanned(pattern, "expected a name or `_`")),
    }
}
