//! `#[name("greeting")]`

use bt_core::NodeInfo;
use bt_core::prelude::*;

#[test]
fn any_node_takes_a_name() {
    behavior_tree! {
        struct Host { mood: u8 }

        fn tick(&mut self, cx: &mut (), dt: f32) {
            #[name("top")]
            sequence {
                /// A doc comment may stand beside it.
                #[name("leaf")]
                self.mood < 9,
                #[name("call")]
                twice { #[name("passed")] true },
                #[name("if")]
                @if self.mood == 0 { #[name("then")] true }
                else #[name("else if")] if self.mood == 1 { true },
                #[name("match")]
                @match self.mood {
                    #[name("before the pattern")]
                    0 => wait(1.0),
                    1 => #[name("block")] { true }
                    _ => #[name("after the pattern")] wait(2.0),
                },
                utility_selector {
                    #[name("before the score")]
                    1.0 => true,
                    2.0 => #[name("after the score")] @idle,
                },
            }
        }

        fn twice() { #[name("body")] repeat(2) { #[name("hole")] child } }
    }
    let host = Host::new();
    let names = host
        .nodes()
        .iter()
        .filter_map(|it| Some((it.name()?, it.kind())));
    assert_eq!(
        names.collect::<Vec<_>>(),
        [
            ("top", "sequence"),
            ("leaf", "expression"),
            ("call", "local"),
            ("body", "repeat"),
            ("hole", "child"),
            ("passed", "expression"),
            ("if", "if"),
            ("then", "expression"),
            ("else if", "if"),
            ("match", "match"),
            ("before the pattern", "wait"),
            ("block", "expression"),
            ("after the pattern", "wait"),
            ("before the score", "expression"),
            ("after the score", "idle"),
        ]
    );
}

behavior_tree! {
    struct Greeter;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence {
            #[name("greeting")]
            wait(1.0),
            #[name("«a\" b»")]
            bow(),
        }
    }

    fn bow() { wait(2.0) }
}

#[test]
fn a_name_shows_before_the_label_and_is_no_part_of_it() {
    let mut greeter = Greeter::new();
    greeter.tick(&mut (), 0.5);
    let nodes = greeter.nodes();
    let parts = |node: &NodeInfo| (node.name(), node.label());
    assert_eq!(parts(&nodes[0]), (None, "sequence"));
    assert_eq!(parts(&nodes[2]), (Some("«a\" b»"), "bow"));
    assert_eq!(format!("{:>22}", nodes[1]), r#"  "greeting" wait(1.0)"#);
    let explanation = greeter.explain().to_string();
    assert!(
        explanation.contains("\n    \"greeting\" wait(1.0): "),
        "{explanation}"
    );
}

#[test]
fn is_doing_knows_a_node_by_its_name_and_still_by_its_function() {
    let mut greeter = Greeter::new();
    let mut after = |dt| {
        greeter.tick(&mut (), dt);
        ["greeting", "«a\" b»", "bow", ""].map(|name| greeter.is_doing(name).ok())
    };
    assert_eq!(after(0.5), [Some(true), Some(false), Some(false), None]);
    assert_eq!(after(0.5), [Some(false), Some(true), Some(true), None]);
}
