//! Expands `kind_set!`.
//!
//! A kind's body is compiled into each tree that uses it, so a set is a macro that hands its tokens
//! to the tree's macro. A module of the same name re-exports what the set imports.

use std::hash::{DefaultHasher, Hash, Hasher};

use bt_compiler::source::Sources;
use proc_macro2::{Group, Punct, Spacing, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::Visibility;
use syn::ext::IdentExt;

use crate::input::{Input, KindSet, Macro};
use crate::report;

pub fn define(tokens: TokenStream) -> TokenStream {
    let set = match syn::parse2::<KindSet>(tokens) {
        Ok(set) => set,
        Err(error) => return error.into_compile_error(),
    };
    let (attributes, visibility, name) = (&set.attributes, &set.visibility, &set.name);
    let (tick, fragments, mistakes) = set.check();
    let errors = mistakes.iter().map(|mistake| {
        let ends = mistake.token().map(|token| fragments.ends(token));
        let (start, end) = ends.unwrap_or((name.span(), name.span()));
        report::error(&mistake.render_bare(&Sources::default()), start, end)
    });
    let (shared, export) = match visibility {
        Visibility::Public(_) => (quote!(pub), quote!(#[macro_export])),
        Visibility::Restricted(_) => (quote!(pub(crate)), quote!()),
        Visibility::Inherited => (quote!(pub(super)), quote!()),
    };
    let imports = set.imports.iter().map(|import| {
        let (path, name) = (&import.path, &import.name);
        quote!(#[doc(hidden)] #[allow(unused_imports)] #shared use #path as #name;)
    });
    let context = tick.map(|tick| {
        let (generics, bounds) = (&tick.generics, &tick.generics.where_clause);
        let types = tick.lent().map(|(_, ty)| ty);
        quote! {
            #[doc(hidden)]
            #[allow(dead_code, clippy::all, clippy::pedantic)]
            #shared fn __context #generics (#(_: #types),*) #bounds {}
        }
    });
    // A set without tokens tells its trees that its mistakes have been reported here.
    let body = mistakes
        .is_empty()
        .then(|| with_own_crate(set.body.clone()));
    let handed = body.map(|body| quote!(mod #name { #body }));
    // Exported macros share the crate's root, whichever modules they are written in.
    let mut hasher = DefaultHasher::new();
    (
        name.span().file(),
        name.span().start(),
        set.body.to_string(),
    )
        .hash(&mut hasher);
    let hidden = format_ident!("__{}_{:x}", name.unraw(), hasher.finish());
    let cfg = set.cfg();
    quote! {
        #(#cfg #errors)*

        #(#attributes)*
        #visibility mod #name { #(#imports)* #context }

        #cfg
        #[doc(hidden)]
        #[allow(unused_macros, non_local_definitions)]
        #export
        macro_rules! #hidden {
            ([$($then:tt)*] $($input:tt)*) => { $($then)*! { { #handed } $($input)* } };
        }

        #cfg
        #[doc(hidden)]
        #[allow(unused_imports)]
        #visibility use #hidden as #name;
    }
}

/// Asks the next set that a tree lists for its tokens, if there is one that has not given them.
pub fn request(input: &Input, which: Macro, tokens: &TokenStream) -> Option<TokenStream> {
    let set = input.blackboard.options.kinds.get(input.sets.len())?;
    let (cfg, krate) = (input.blackboard.cfg(), &input.krate);
    let then = if which == Macro::IncludeTree {
        quote!(include_tree)
    } else {
        quote!(behavior_tree)
    };
    Some(quote!(#cfg #set! { [#krate::__private::#then] #tokens }))
}

/// Turns each `crate` into `$crate`, which means the set's crate in any other.
fn with_own_crate(tokens: TokenStream) -> TokenStream {
    let rewrite = |token| match token {
        TokenTree::Ident(word) if word == "crate" => {
            let mut dollar = Punct::new('$', Spacing::Alone);
            dollar.set_span(word.span());
            quote!(#dollar #word)
        }
        TokenTree::Group(group) => {
            let mut rewritten = Group::new(group.delimiter(), with_own_crate(group.stream()));
            rewritten.set_span(group.span());
            quote!(#rewritten)
        }
        other => other.into(),
    };
    tokens.into_iter().map(rewrite).collect()
}
