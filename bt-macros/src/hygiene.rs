//! Tests that generated code lets a game's items have any name that does not begin with `__`.

use std::collections::BTreeSet;
use std::fs;

use syn::visit_mut::{self, VisitMut};

use crate::compile::compile;
use crate::input::Macro;

/// The names that are looked up or bound in the game's scope.
#[derive(Default)]
struct Names {
    used: BTreeSet<String>,
    generics: BTreeSet<String>,
}

impl VisitMut for Names {
    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    fn visit_type_param_mut(&mut self, parameter: &mut syn::TypeParam) {
        self.generics.insert(parameter.ident.to_string());
        visit_mut::visit_type_param_mut(self, parameter);
    }

    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        self.used.insert(pattern.ident.to_string());
    }

    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        if path.leading_colon.is_none() {
            self.used.insert(path.segments[0].ident.to_string());
        }
        visit_mut::visit_path_mut(self, path);
    }
}

#[test]
fn generated_code_uses_only_its_own_names_and_the_games() {
    let derives = "#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]";
    let mut seen = 0;
    for entry in fs::read_dir("plans").unwrap() {
        let path = entry.unwrap().path();
        if path.extension().unwrap() != "tree" {
            continue;
        }
        let source = fs::read_to_string(&path).unwrap();
        let input = format!("bt_core [serde trace mods reload] {derives} {source}");
        let mut file = syn::parse2(compile(Macro::BehaviorTree, &input.parse().unwrap())).unwrap();
        let mut names = Names::default();
        names.visit_file_mut(&mut file);
        seen += names.used.len();
        let is_games = |name: &str| bt_compiler::syntax::mentions(&input, name);
        let is_lint = |name: &str| name.starts_with("tree_lint_") || name == "macro_rules";
        let strays = names.used.difference(&names.generics);
        let strays: Vec<_> = strays
            .filter(|name| {
                !(name.starts_with("__") || *name == "Self" || is_games(name) || is_lint(name))
            })
            .collect();
        assert!(strays.is_empty(), "{}: {strays:?}", path.display());
    }
    assert!(seen > 500);
}
