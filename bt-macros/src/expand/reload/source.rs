//! What a tree was compiled from, as a static.

use std::path::Path;

use bt_compiler::builds::{Build, Kind};
use bt_compiler::files::Search;
use bt_compiler::identity::Reading;
use bt_compiler::model::{Key, Node};
use bt_compiler::resolve::{Hole, literal_default};
use bt_compiler::source::Sources;
use bt_compiler::syntax::{Literal, Local, Parameter, Sort};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::expand::blackboard::start_of_key;
use crate::expand::names::{mirrored, number};
use crate::expand::patch::numbers;

/// Where a tree's files are, for a build that reloads.
pub struct Paths<'a> {
    pub tops: Vec<Hole>,
    pub sources: &'a Sources,
    pub search: &'a Search,
}

pub fn source<'a>(
    kinds: &[Kind],
    locals: &[Local],
    methods: impl Iterator<Item = &'a String>,
    keys: &[Key],
    paths: Option<&Paths<'_>>,
) -> TokenStream {
    let (mut numbers, shell) = (0.., Local::compiled("", &[], []));
    let has_shell = kinds.iter().any(|kind| kind.local.is_none());
    let kinds = kinds.iter().map(|kind| {
        let (local, limit) = (
            kind.local.map_or(&shell, |index| &locals[index]),
            kind.limit,
        );
        let (name, keys) = (&local.name, local.keys.iter().map(|(key, _)| key));
        let (parameters, takes_child) = (local.parameters.iter().map(parameter), local.takes_child);
        let builds = kind
            .builds
            .iter()
            .zip(&mut numbers)
            .map(|numbered| build(numbered, paths.is_some()));
        quote! {
            __bt::GameKind {
                name: #name,
                keys: &[#(#keys),*],
                parameters: &[#(#parameters),*],
                builds: &[#(#builds),*],
                takes_child: #takes_child,
                limit: #limit,
            }
        }
    });
    let text = |path: &Path| path.to_string_lossy().into_owned();
    let tops = paths.iter().flat_map(|paths| &paths.tops);
    let holes = tops.clone().filter(|_| has_shell).map(|hole| {
        let arguments = hole.arguments.iter();
        let arguments = arguments.map(|(name, text)| quote!((#name, #text)));
        let known_by = &hole.known_by;
        quote!((#known_by, &[#(#arguments),*]))
    });
    let tops = tops.map(|top| text(&top.path));
    let starts = keys.iter().filter_map(|key| {
        let (field, start) = (&key.field, start_of_key(key)?);
        Some(quote!((#field, #start)))
    });
    let root = paths
        .map(|paths| text(&paths.search.root))
        .unwrap_or_default();
    let assets = paths
        .and_then(|paths| paths.search.assets.as_deref())
        .map(text);
    let (assets, files) = (
        optional(assets.map(|folder| quote!(#folder))),
        files(paths.map(|paths| paths.sources)),
    );
    quote! {
        #[allow(clippy::unreadable_literal)]
        static __SOURCE: __bt::Source = __bt::Source {
            paths: &[#(#tops),*],
            has_shell: #has_shell,
            holes: &[#(#holes),*],
            starts: &[#(#starts),*],
            root: #root,
            assets: #assets,
            files: #files,
            methods: &[#(#methods),*],
            kinds: &[#(#kinds),*],
        };
    }
}

fn build((build, index): (&Build, usize), reloads: bool) -> TokenStream {
    let (tree, files) = (&build.tree, files(reloads.then(|| build.files.sources())));
    let fixed = build.fixed.iter().map(|(index, literal)| {
        let (index, setting) = (number(*index), setting(literal.as_ref()));
        quote!((#index, #setting))
    });
    let keys = tree
        .keys()
        .iter()
        .map(|Key { name, field, .. }| quote!((#name, #field)));
    let index = number(index);
    let slots = tree.slot_fields().into_keys().map(|field| field.path);
    let hosts = build.hosts().into_iter().map(|host| format!("{host:?}"));
    let uses = tree.nodes().iter().flat_map(Node::key_uses);
    let located = uses.filter(|used| used.access.locates());
    let located = located.map(|used| &tree.keys()[used.key].field);
    let (observes, lasts) = (
        tree.guard(0).is_some(),
        tree.nodes().iter().any(Node::may_last),
    );
    let readings = tree
        .span(0)
        .map(|id| numbers(&Reading::of(tree, id).to_words()));
    let holes = (0..tree.nodes().len()).filter(|&id| tree[id].is_hole());
    quote! {
        __bt::Build {
            number: #index,
            fixed: &[#(#fixed),*],
            nodes: <<__Builds as __bt::NthBuild<#index>>::State as __bt::State>::NODES,
            identity: <<__Builds as __bt::NthBuild<#index>>::State as __bt::Patchable>::IDENTITY,
            readings: &[#(#readings),*],
            holes: &[#(#holes),*],
            lasts: #lasts,
            keys: &[#(#keys),*],
            events: <<__Builds as __bt::NthBuild<#index>>::State as __bt::State>::EVENTS,
            slots: &[#(#slots),*],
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
    let words = &parameter.words;
    quote!(__bt::KindParameter { name: #name, sort: __bt::ParameterSort::#sort, words: &[#(#words),*], default: #default })
}

fn optional(value: Option<TokenStream>) -> TokenStream {
    value.map_or_else(|| quote!(__bt::None), |value| quote!(__bt::Some(#value)))
}

fn files(sources: Option<&Sources>) -> TokenStream {
    let files = sources.map_or(&[][..], Sources::files);
    let paths = files.iter().map(|file| file.path.to_string_lossy());
    let texts = files.iter().map(|file| &file.text);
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
