//! Compiles a macro's input to its output.

use std::path::Path;

use bt_compiler::diagnostic::Diagnostic;
use bt_compiler::files::{Files, Search, crate_root};
use bt_compiler::resolve::{Resolved, resolve};
use bt_compiler::words;
use proc_macro2::TokenStream;
use quote::quote;

use crate::input::{Field, Input, Macro};
use crate::{expand, kind_set, manifest, report};

pub fn compile(which: Macro, tokens: &TokenStream) -> TokenStream {
    let (input, mut diagnostics) = match Input::parse(which, tokens.clone()) {
        Ok(parsed) => parsed,
        Err(error) => return error.into_compile_error(),
    };
    if let Some(request) = kind_set::request(&input, which, tokens) {
        return request;
    }
    let search = search(&input);
    let mut files = Files::new(search.clone());
    let Resolved {
        tree,
        diagnostics: found,
    } = resolve(input.top(), input.game(), &mut files);
    diagnostics.extend(found);
    diagnostics.extend(words::check(&tree, false, |field| {
        (input.blackboard.field(field)).map_or_else(Vec::new, Field::word_names)
    }));
    let is_sound = !diagnostics.iter().any(Diagnostic::is_error);
    let manifest =
        is_sound.then(|| manifest::write_or_check(&input, &tree, files.sources(), &search));
    let messages = report::messages(&input, &diagnostics, files.sources());
    let items = expand::items(&input, &tree, files.sources(), is_sound.then_some(&search));
    let outline = expand::outline(&input);
    quote!(#outline #messages #manifest #items)
}

pub fn search(input: &Input) -> Search {
    let root = crate_root();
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
