//! What a tree was compiled from, as a static.

use std::collections::BTreeSet;
use std::path::Path;

use bt_compiler::builds::{Build, Kind};
use bt_compiler::files::Search;
use bt_compiler::identity::Reading;
use bt_compiler::model::{Backing, Key, Node, Tree, Value};
use bt_compiler::resolve::{Hole, literal_default};
use bt_compiler::source::Sources;
use bt_compiler::syntax::{Literal, Local, Parameter, Sort};
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;

use crate::expand::blackboard::start_of_key;
use crate::expand::names::{mirrored, number};
use crate::expand::patch::numbers;
use crate::input::{Fragments, Input};

/// Where a tree's files are, for a build that reloads.
pub struct Paths<'a> {
    pub tops: Vec<Hole>,
    pub sources: &'a Sources,
    pub search: &'a Search,
}

/// `numbered` lists the builds of all the kinds in the order of their numbers.
pub fn source<'a>(
    (kinds, numbered): (&[Kind], &[&Build]),
    input: &Input,
    methods: impl Iterator<Item = &'a String>,
    keys: &[Key],
    paths: Option<&Paths<'_>>,
) -> TokenStream {
    let (locals, shell) = (&input.locals, Local::compiled("", &[], []));
    let has_shell = kinds.iter().any(|kind| kind.local.is_none());
    let kinds = kinds.iter().map(|kind| {
        let (local, limit) = (
            kind.local.map_or(&shell, |index| &locals[index]),
            kind.limit,
        );
        let (name, keys) = (&local.name, local.keys.iter().map(|(key, _)| key));
        let (parameters, takes_child) = (local.parameters.iter(), local.takes_child);
        let parameters = parameters.map(|declared| parameter(declared, &input.fragments));
        let builds = kind.builds.iter().filter_map(|own| {
            let index = numbered
                .iter()
                .position(|other| std::ptr::eq(own, *other))?;
            Some(build((own, index), paths.is_some()))
        });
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
    let with_words = input
        .blackboard
        .fields
        .iter()
        .filter(|field| field.words.is_some());
    let words = with_words.map(|field| {
        let (name, words) = (field.name.unraw().to_string(), field.word_names());
        quote!((#name, &[#(#words),*]))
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
        #[allow(clippy::unreadable_literal, clippy::needless_bitwise_bool)]
        static __SOURCE: __bt::Source = __bt::Source {
            paths: &[#(#tops),*],
            has_shell: #has_shell,
            holes: &[#(#holes),*],
            starts: &[#(#starts),*],
            words: &[#(#words),*],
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
        .filter(|key| !matches!(key.backing, Backing::Open(_)))
        .map(|Key { name, field, .. }| quote!((#name, #field)));
    let open_keys = (0..tree.keys().len()).filter_map(|key| open_key(tree, key));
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
            open_keys: &[#(#open_keys),*],
            events: <<__Builds as __bt::NthBuild<#index>>::State as __bt::State>::EVENTS,
            slots: &[#(#slots),*],
            hosts: &[#(#hosts),*],
            located: &[#(#located),*],
            files: #files,
            observes: #observes,
        }
    }
}

fn open_key(tree: &Tree, index: usize) -> Option<TokenStream> {
    let key = Some(&tree.keys()[index]).filter(|key| matches!(key.backing, Backing::Open(_)))?;
    let (parameter, ending) = key.setting_and_ending();
    let parameter = optional(parameter.map(|position| quote!(#position)));
    let uses = tree.nodes().iter().flat_map(Node::key_uses);
    let accesses = uses.filter(|used| used.key == index);
    let accesses: BTreeSet<_> = accesses.map(|used| format!("{:?}", used.access)).collect();
    let mut settings = tree
        .nodes()
        .iter()
        .flat_map(|node| node.operation.settings());
    let is_optional = settings.all(|setting| {
        matches!(setting, Value::Finding(_))
            || setting.key_uses().iter().all(|used| used.key != index)
    });
    Some(quote! {
        __bt::OpenKey { parameter: #parameter, ending: #ending, accesses: &[#(#accesses),*], is_optional: #is_optional }
    })
}

fn parameter(parameter: &Parameter, fragments: &Fragments) -> TokenStream {
    let (name, literal) = (&parameter.name, literal_default(parameter));
    let default = parameter.default.as_ref();
    let default = optional(default.map(|_| setting(literal.as_ref())));
    let sort = match parameter.sort {
        Sort::Integer { min, max } => quote!(__bt::ParameterSort::Integer { min: #min, max: #max }),
        Sort::Converted(holds) => {
            let (holds, has_words) = (holds.word(), !parameter.words.is_empty());
            let ty = parameter.ty.as_ref().map(|ty| &fragments[ty.code].tokens);
            // A type may have the name of the engine's and be another.
            quote!({
                #[allow(unused_imports)]
                use __bt::TypeOtherwise as _;
                [__bt::ParameterSort::Other, __bt::ParameterSort::Converted(#holds)][(<__bt::TypeProbe<#ty>>::IS_KEY | #has_words) as __bt::usize]
            })
        }
        sort => {
            let sort = mirrored(sort);
            quote!(__bt::ParameterSort::#sort)
        }
    };
    let words = &parameter.words;
    quote!(__bt::KindParameter { name: #name, sort: #sort, words: &[#(#words),*], default: #default })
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
