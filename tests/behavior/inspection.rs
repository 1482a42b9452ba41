//! The table of nodes, the active path and `explain`.

use bt_core::NodeInfo;

use crate::run::*;

const FIRST_LINE: u32 = line!();
behavior_tree! {
    #[derive(Clone, Debug, PartialEq)]
    struct Guard { #[key] ammo: f32 = 3.0 }

    fn tick(&mut self, cx: &mut Game, dt: f32) {
        sequence {
            once { self.ammo > 0.0 },
            cooldown(8.0) { event_received("Hit", 5.0, consume = false) },
            parallel {
                timeout(9.0) { rest(2.5) },
                service((), every = 4.0) { repeat(5) { true } },
                subtree("trees/Errand.tbt"),
            },
        }
    }

    fn rest(seconds: f32) { wait(seconds) }
}

fn alerted() -> Trial<Guard> {
    let mut run = Trial::new(Guard::new());
    run.tree.send_event("Hit");
    run
}

#[test]
fn the_table_lists_every_node_with_its_parent_and_source() {
    let guard = Guard::new();
    assert_eq!(guard.tree_name(), "Guard");
    let row = |node: &NodeInfo| (node.kind(), node.parent(), node.line() - FIRST_LINE);
    let rows: Vec<_> = guard.nodes()[..9].iter().map(row).collect();
    let expected = [
        ("sequence", None, 6),
        ("once", Some(0), 7),
        ("expression", Some(1), 7),
        ("cooldown", Some(0), 8),
        ("event.received", Some(3), 8),
        ("parallel", Some(0), 9),
        ("timeout", Some(5), 10),
        ("local", Some(6), 10),
        ("wait", Some(7), 17),
    ];
    assert_eq!(rows, expected);
    assert!((0..).zip(guard.nodes()).all(|(id, node)| node.id() == id));

    let (leaf, last) = (&guard.nodes()[2], guard.nodes().last().unwrap());
    assert_eq!((leaf.label(), leaf.file()), ("self.ammo > 0.0", file!()));
    assert_eq!(last.label(), r#"bb.number("errands", 1, true)"#);
    assert!(last.file().ends_with("trees/Errand.tbt") && last.line() == 6);
}

#[test]
fn the_active_path_forks_and_leaves_out_what_has_finished() {
    let mut run = alerted();
    assert_eq!(run.tree.active_path().count(), 0);
    let path = run.answers("RR").tree.active_path().map(NodeInfo::kind);
    let expected = "sequence parallel timeout local wait service repeat";
    assert_eq!(path.collect::<Vec<_>>().join(" "), expected);
    assert!(!run.tree.is_running(usize::MAX));
}

/// The explanation without the places in the source.
fn explanation(tree: &Guard) -> String {
    let text = tree.explain().to_string();
    let lines = text.lines().map(|line| {
        let end = line.rfind("  (").unwrap_or(line.len());
        &line[..end]
    });
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn explain_shows_the_running_branch_its_timers_and_the_keys() {
    let mut run = alerted();
    let idle = "Guard is not running\nevent Hit was just sent\nkey errands = empty\nkey ammo = 3";
    assert_eq!(explanation(&run.tree), idle);
    let running = "\
Guard is running
  sequence
    parallel
      timeout(9.0): 2.00 s used
        rest(2.5)
          wait(seconds): 0.50 s left
      service((), every = 4.0): due in 3.00 s
        repeat(5): 2 counted
once remembers Success
cooldown(8.0) is ready in 7.00 s
cooldown(10) is ready in 10.00 s
event Hit is 1.00 s old
key errands = 1
key ammo = 3";
    assert_eq!(explanation(&run.answers("RR").tree), running);
    let place = format!("0.50 s left  ({}:{})", file!(), FIRST_LINE + 17);
    assert!(run.tree.explain().to_string().contains(&place));
}

#[test]
fn trees_are_equal_whatever_finished_nodes_have_left_behind() {
    behavior_tree! {
        #[derive(Clone, Debug, PartialEq)]
        struct Timed;

        fn tick(&mut self, cx: &mut Game, dt: f32) { timeout(9.0) { repeat(9) { cx.act('a') } } }
    }
    let (mut one, mut other) = (Trial::new(Timed::new()), Trial::new(Timed::new()));
    one.given("a=S").answers("RR").given("a=R").answers("R");
    assert_ne!(one.tree, other.answers("RRR").tree);
    assert_eq!(one.abort("").tree, Timed::new());
    assert_ne!(one.answers("R").tree, other.tree);
    assert_eq!(one.answers("RR").tree, other.tree);
}
