//! The whole way from a macro's input to its output.

use std::path::{Path, PathBuf};

use bt_compiler::diagnostic::Diagnostic;
use bt_compiler::files::{Files, Search};
use bt_compiler::plan::Plan;
use bt_compiler::resolve::{Game, Resolved, Top, resolve};
use proc_macro2::TokenStream;
use quote::quote;

use crate::details::Details;
use crate::expand::{Generator, reload};
use crate::input::{Input, Macro, Source};
use crate::report;

pub fn compile(which: Macro, tokens: TokenStream) -> TokenStream {
    let (mut input, mut diagnostics) = match Input::parse(which, tokens) {
        Ok(parsed) => parsed,
        Err(error) => return error.into_compile_error(),
    };
    let search = search(&input);
    let mut files = Files::new(search.clone());
    let top = match &input.source {
        Source::Inline(node) => Top::Node(node),
        Source::File(path, origin) => Top::File(path, *origin),
    };
    let game = Game {
        locals: &input.locals,
        generic_context: input.tick.is_implicit(),
    };
    let Resolved {
        mut tree,
        diagnostics: found,
    } = resolve(top, game, &mut files);
    diagnostics.extend(found);
    let details = Details::check(&input, &mut tree, &mut diagnostics);
    let reloads = input.features.reload
        && which == Macro::IncludeTree
        && !diagnostics.iter().any(Diagnostic::is_error);
    let kinds = reloads.then(|| reload::kinds(&mut input, &tree, &search));

    let plan = Plan::new(&tree);
    let generator = Generator::new(&input, &plan, &details, files.sources());
    let bindings = (input.features.reload).then(|| generator.bindings(kinds.as_deref(), &search));
    let items = generator.items(bindings);
    let messages = report::messages(&input, &diagnostics, files.sources());
    // Cargo rebuilds the crate when a file that it includes changes.
    let paths = files
        .sources()
        .files()
        .iter()
        .filter_map(|file| file.path.to_str());
    let cfg = input.blackboard.cfg();
    quote! {
        #messages
        #items
        #(#cfg const _: &[::core::primitive::u8] = ::core::include_bytes!(#paths);)*
    }
}

fn search(input: &Input) -> Search {
    let root =
        std::env::var_os("CARGO_MANIFEST_DIR").map_or_else(|| PathBuf::from("."), PathBuf::from);
    // rust-analyzer knows no file, and rustc gives one relative to where it runs.
    let file = input
        .span
        .local_file()
        .and_then(|file| std::path::absolute(file).ok());
    Search {
        caller: file.as_deref().and_then(Path::parent).map(Path::to_owned),
        assets: input
            .blackboard
            .options
            .assets
            .as_ref()
            .map(|assets| root.join(assets)),
        root,
    }
}
