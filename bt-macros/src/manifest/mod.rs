//! Keeps a tree's manifest in step with its Rust, in a project that has a `bt.toml`.

mod store;

use std::env;
use std::path::{self, Path, PathBuf};

use bt_compiler::builds;
use bt_compiler::catalog::Access;
use bt_compiler::diagnostic::Lint;
use bt_compiler::files::{Files, Search};
use bt_compiler::manifest::{
    DeclaredKey, FOLDER, GameKind, GameSetting, Manifest, PROJECT_FILE, spelled,
};
use bt_compiler::model::{Node, Tree};
use bt_compiler::resolve::{Top, literal_default, resolve};
use bt_compiler::source::Sources;
use bt_compiler::syntax::{Code, Parameter, Sort, Written};
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;

use crate::input::{Field, Input, Source, literal};
use crate::{report, tokens};
use store::Store;

const UPDATE: &str = "BT_UPDATE_MANIFESTS";

/// Writes the manifest if that is asked for, and otherwise warns if it is stale.
pub fn write_or_check(
    input: &Input,
    tree: &Tree,
    sources: &Sources,
    search: &Search,
) -> TokenStream {
    let (blackboard, has_kinds) = (
        &input.blackboard,
        input.locals.iter().any(|local| !local.keys.is_empty()),
    );
    let meets_files = has_kinds || blackboard.options.mods.is_some() || !sources.files().is_empty();
    if !meets_files {
        return TokenStream::new();
    }
    let (files, problem) = sync(input, tree, sources, search);
    let problem = problem.filter(|_| !blackboard.options.allowed.contains(&Lint::StaleManifest));
    let warning =
        problem.map(|text| report::warning(Lint::StaleManifest, &text, blackboard.name.span()));
    // Cargo runs the macro again when a file or the variable changes. It cannot wait for a project
    // file to appear, so the variable counts without one too.
    let (cfg, files) = (
        blackboard.cfg(),
        files.iter().filter_map(|file| file.to_str()),
    );
    quote! {
        #cfg
        const _: () = {
            let _ = ::core::option_env!(#UPDATE);
            #(let _ = ::core::include_bytes!(#files);)*
            #warning
        };
    }
}

/// Returns the files that the outcome depends on, and what is wrong.
fn sync(
    input: &Input,
    tree: &Tree,
    sources: &Sources,
    search: &Search,
) -> (Vec<PathBuf>, Option<String>) {
    // rust-analyzer knows no source file, and so leaves the writing to the build.
    let source = input
        .span
        .local_file()
        .filter(|_| env::var_os(UPDATE).is_some());
    let source = source.and_then(|file| path::absolute(file).ok());
    let mut folders = search.caller.as_ref().unwrap_or(&search.root).ancestors();
    let Some(project) = folders.find(|folder| folder.join(PROJECT_FILE).is_file()) else {
        let problem = format!(
            "this tree gets no manifest, since no `{PROJECT_FILE}` is above it\n  = help: create one, and run `cargo check` without `{UPDATE}` and then with it"
        );
        // A dependency has no reason to be in the project.
        let is_asked = source.is_some() && env::var_os("CARGO_PRIMARY_PACKAGE").is_some();
        return (Vec::new(), is_asked.then_some(problem));
    };
    let package = env::var("CARGO_PKG_NAME").unwrap_or_default();
    let stem = format!("{package}.{}", input.blackboard.name.unraw());
    let (store, manifest) = (
        Store { project, stem },
        of(input, tree, sources, search, project),
    );
    let (mut files, problem) = match source {
        Some(source) => match store.write(&manifest, &source) {
            Ok(file) => (vec![file], None),
            Err(cause) => (
                Vec::new(),
                Some(format!(
                    "cannot write this tree's manifest in `{FOLDER}`: {cause}"
                )),
            ),
        },
        None => match store.find(&manifest) {
            Ok(file) => (vec![file], None),
            Err(files) => (
                files,
                Some(format!(
                    "`{FOLDER}/{}.txt` does not say what this tree offers to files\n  = help: run `{UPDATE}=1 cargo check`, and commit it",
                    store.stem
                )),
            ),
        },
    };
    files.push(project.join(PROJECT_FILE));
    (files, problem)
}

fn of(input: &Input, tree: &Tree, sources: &Sources, search: &Search, project: &Path) -> Manifest {
    let top = sources
        .files()
        .first()
        .filter(|_| matches!(input.source, Source::File(..)));
    let file = top.and_then(|top| top.path.strip_prefix(project).ok());
    let kinds = input.locals.iter().enumerate().flat_map(|(index, local)| {
        local.keys.iter().map(move |(key, _)| {
            let body = resolve(
                Top::Kind(index, &[]),
                input.game(),
                &mut Files::new(search.clone()),
            );
            GameKind {
                key: key.clone(),
                function: local.name.clone(),
                takes_child: local.takes_child,
                lasts: body.tree.nodes().iter().any(Node::may_last),
                about: input.signatures[index].about.clone(),
                settings: local.parameters.iter().map(setting).collect(),
            }
        })
    });
    Manifest {
        file: file.map(|path| path.to_string_lossy().replace('\\', "/")),
        kinds: kinds.collect(),
        methods: input.methods(tree).into_keys().collect(),
        keys: keys(input, tree, search),
    }
}

fn setting(parameter: &Parameter) -> GameSetting {
    let ty = parameter
        .ty
        .as_ref()
        .filter(|_| parameter.sort != Sort::Text);
    let variant = || match &parameter.default.as_ref()?.value {
        Written::Rust(rust) => word_in(&rust.text, &parameter.words),
        Written::Text { .. } => None,
    };
    let text = ty.map_or("", |ty| &ty.text);
    let unmarked = Sort::of_parameter(text, !parameter.words.is_empty(), None);
    GameSetting {
        name: parameter.name.clone(),
        ty: ty.map_or("&'static str".to_owned(), |ty| ty.text.replace(' ', "")),
        is_optional: parameter.is_optional,
        default: (literal_default(parameter).as_ref().and_then(spelled)).or_else(variant),
        holds: match parameter.sort {
            Sort::Converted(holds) if unmarked != parameter.sort => Some(holds),
            _ => None,
        },
        words: parameter.words.clone(),
    }
}

/// The word that Rust such as `Mood::Calm` or `Some(Mood::Calm)` stands for.
fn word_in(rust: &str, words: &[String]) -> Option<String> {
    let rust = rust.replace(' ', "");
    let inner = rust
        .strip_prefix("Some(")
        .and_then(|rest| rest.strip_suffix(')'));
    let variant = inner.unwrap_or(&rust).rsplit("::").next()?;
    words.iter().find(|word| *word == variant).cloned()
}

/// A tree's own files can make a key of any field, but a mod reaches only those that are keys.
fn keys(input: &Input, tree: &Tree, search: &Search) -> Vec<DeclaredKey> {
    let fields = input.blackboard.fields.iter();
    if input.blackboard.options.mods.is_none() {
        let suits = |field: &Field| key(field).suits(Access::WriteAny);
        let possible = fields.filter(|field| field.is_key || suits(field).is_some());
        return possible.map(key).collect();
    }
    let kinds = builds::kinds(input.game(), tree, search);
    let bodies = kinds.iter().flat_map(|kind| &kind.builds);
    let named = bodies.flat_map(|body| body.tree.keys()).chain(tree.keys());
    let is_named = |field: &Field| named.clone().any(|key| field.name.unraw() == key.field);
    let keys = fields.filter(|field| field.is_key || is_named(field));
    keys.map(key).collect()
}

fn key(field: &Field) -> DeclaredKey {
    let (ty, words) = (tokens::squeezed(&field.ty), field.word_names());
    let start = match (&field.start, Sort::of(&ty)) {
        (Some(start), _) if !words.is_empty() => word_in(&tokens::squeezed(start), &words),
        (Some(start), _) => literal(start, Code(0)).as_ref().and_then(spelled),
        (None, Sort::Other) => None,
        (None, Sort::Flag) => Some("false".to_owned()),
        (None, Sort::Position) => Some("0 0 0".to_owned()),
        (None, _) => Some("0".to_owned()),
    };
    DeclaredKey {
        field: field.name.unraw().to_string(),
        ty,
        start,
        words,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::search;
    use crate::input::Macro;

    fn listed_keys(attribute: &str) -> Vec<String> {
        let source = format!(
            "bt_core [] {attribute}
            struct Trader {{ #[key] mood: f32, last_price: Coins, is_open: bool, gold: f32 }}
            fn tick(&mut self, cx: &mut (), dt: f32) {{ bb_number(\"lastPrice\") }}
            #[node(\"open\")]
            fn open() {{ bb_set(\"is_open\") }}"
        );
        let (input, _) = Input::parse(Macro::BehaviorTree, source.parse().unwrap()).unwrap();
        let search = search(&input);
        let tree = resolve(input.top(), input.game(), &mut Files::new(search.clone())).tree;
        let keys = keys(&input, &tree, &search);
        keys.into_iter().map(|key| key.field).collect()
    }

    #[test]
    fn a_tree_that_takes_mods_lists_only_the_fields_that_they_reach() {
        assert_eq!(
            listed_keys("#[tree(mods)]"),
            ["mood", "last_price", "is_open"]
        );
        assert_eq!(listed_keys(""), ["mood", "is_open", "gold"]);
    }
}
