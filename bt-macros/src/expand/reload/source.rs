//! What a tree was compiled from, as a static.

use std::collections::BTreeSet;
use std::path::Path;

use bt_compiler::files::Search;
use bt_compiler::model::{Key, Node};
use bt_compiler::resolve::literal_default;
use bt_compiler::source::Sources;
use bt_compiler::syntax::{Literal, Local, Parameter, Sort};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::builds::{Build, Kind};
use crate::expand::names::{mirrored, number};

pub fn source(
    kinds: &[Kind],
    locals: &[Local],
    methods: &BTreeSet<&str>,
    sources: &Sources,
    search: &Search,
) -> TokenStream {
    let mut numbers = 0..;
    let kinds = kinds.iter().map(|kind| {
        let (local, limit) = (&locals[kind.local], kind.limit);
        let (name, keys) = (&local.name, local.keys.iter().map(|(key, _)| key));
        let parameters = local.parameters.iter().map(parameter);
        let builds = kind.builds.iter().zip(&mut numbers).map(build);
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
    let text = |path: &Path| path.to_string_lossy().into_owned();
    let (path, root) = (text(&sources.files()[0].path), text(&search.root));
    let assets = optional(search.assets.as_deref().map(text).map(|it| quote!(#it)));
    let files = files(sources);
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

fn build((build, index): (&Build, usize)) -> TokenStream {
    let (tree, files) = (&build.tree, files(build.files.sources()));
    let fixed = build.fixed.iter().map(|(index, literal)| {
        let (index, setting) = (number(*index), setting(literal.as_ref()));
        quote!((#index, #setting))
    });
    let keys = tree
        .keys()
        .iter()
        .map(|Key { name, field, .. }| quote!((#name, #field)));
    let (index, events) = (number(index), tree.events());
    let hosts = build.hosts().into_iter().map(|it| format!("{it:?}"));
    let uses = tree.nodes().iter().flat_map(Node::key_uses);
    let located = uses.filter(|it| it.access.locates());
    let located = located.map(|it| &tree.keys()[it.key].field);
    let observes = tree.guard(0).is_some();
    quote! {
        __bt::Build {
            number: #index,
            fixed: &[#(#fixed),*],
            nodes: <<__Builds as __bt::NthBuild<#index>>::State as __bt::State>::NODES,
            keys: &[#(#keys),*],
            events: &[#(#events),*],
            hosts: &[#(#hosts),*],
            located: &[#(#located),*],
            files: #files,
            observes: #observes,
        }
    }
}

fn parameter(parameter: &Parameter) -> TokenStream {
    let (name, literal) = (&parameter.name, literal_default(parameter));
    let default = parameter.default.as_ref();
    let default = optional(default.map(|_| setting(literal.as_ref())));
    let sort = match parameter.sort {
        Sort::Integer { min, max } => quote!(Integer { min: #min, max: #max }),
        sort => mirrored(sort).into_token_stream(),
    };
    quote!(__bt::KindParameter { name: #name, sort: __bt::ParameterSort::#sort, default: #default })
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
