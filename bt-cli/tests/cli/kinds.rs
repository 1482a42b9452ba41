use std::fs;

use bt_compiler::catalog::KINDS;
use bt_compiler::diagnostic::Lint;

use crate::support::Game;

fn page(name: &str) -> String {
    let path = format!("{}/../docs/{name}", env!("CARGO_MANIFEST_DIR"));
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

#[test]
fn every_kind_is_listed_with_its_settings() {
    let text = Game::with(&[]).bt("kinds").out;
    for kind in KINDS {
        let is_its = |entry: &&str| entry.split_whitespace().next() == Some(kind.key);
        let entry = text.split("\n\n").find(is_its).expect(kind.key);
        let words = entry.split_whitespace().collect::<Vec<_>>().join(" ");
        let (_, settings) = words.split_once(kind.summary).expect(kind.key);
        for setting in kind.settings {
            assert!(settings.contains(setting.name), "{entry}");
            assert!(
                settings.contains(setting.default.unwrap_or_default()),
                "{entry}"
            );
        }
    }
}

#[test]
fn the_node_reference_is_in_step_with_the_catalog() {
    let tables = Game::with(&[]).bt("kinds --format markdown").out;
    assert!(
        page("nodes.md").contains(&format!("-->\n\n{tables}\n<!--")),
        "replace the tables in docs/nodes.md with `cargo run -p bt-cli -- kinds --format markdown`"
    );
}

#[test]
fn every_lint_is_documented() {
    let page = page("errors.md");
    for name in Lint::ALL.map(Lint::name) {
        assert!(page.contains(&format!("| `{name}` |")), "{name}");
    }
}
