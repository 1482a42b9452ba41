//! The lints that follow the values of keys. bt-live's test `lints` runs random trees against them.

use crate::support::{check, check_declaring};

/// Asserts the line and the lint of every finding, as in `"6 always_fails"`.
#[track_caller]
fn assert_finds(sketch: &str, expected: &[&str]) {
    let (findings, text) = check(&[sketch]);
    let brief = |finding: &String| {
        let (line, rest) = finding.split_once(":12 ").unwrap_or(("?", finding));
        format!("{line} {}", rest.split(':').next().unwrap())
    };
    let found: Vec<_> = findings.iter().map(brief).collect();
    assert_eq!(found, expected, "{sketch}\n{text}");
}

#[track_caller]
fn assert_clean(sketch: &str) {
    assert_finds(sketch, &[]);
}

#[test]
fn a_warning_names_both_nodes_and_the_remedy() {
    let (findings, text) = check(&[
        "selector { sequence { bb.compare health < 50, wait }, sequence { bb.compare health < 20, wait }, wait }",
    ]);
    assert_eq!(
        findings,
        [
            "6:12 always_fails: this `bb.compare health < 20` always fails: it runs only after `bb.compare health < 50` has failed"
        ]
    );
    assert!(text.contains("see also 0.tbt:3:12"), "{text}");
    assert!(text.contains("put the narrower test first"), "{text}");
}

#[test]
fn a_test_is_shadowed_by_an_earlier_branch_in_every_form() {
    for selector in ["selector", "reactive.selector"] {
        for guard in ["sequence", "reactive.sequence", "when", "when own_branch"] {
            for (wide, narrow) in [
                ("bb.compare hp < 50", "bb.compare hp <= 20"),
                ("within foe 5", "within foe 2"),
                ("bb.flag alert", "bb.compare alert == 1"),
                ("bb.has foe", "within foe"),
            ] {
                let tree = |first, second| {
                    format!(
                        "{selector} {{ {guard} {{ {first}, wait }}, {guard} {{ {second}, wait }}, wait }}"
                    )
                };
                assert_finds(&tree(wide, narrow), &["6 always_fails"]);
                assert_clean(&tree(narrow, wide));
            }
        }
    }
    assert_finds(
        "selector { when both { bb.compare hp < 50, wait }, when both { bb.compare hp < 20, wait }, idle }",
        &["6 always_fails"],
    );
}

#[test]
fn a_branch_that_can_fail_later_shadows_nothing() {
    for body in ["nav.wander", "chance", "timeout { wait }", "call"] {
        assert_clean(&format!(
            "selector {{ sequence {{ bb.flag a, {body} }}, sequence {{ bb.flag a, wait }} }}"
        ));
    }
    // The second guard is rechecked while the last branch runs, and the first is not.
    assert_clean("selector { when { bb.flag a, wait }, when both { bb.flag a, wait }, idle }");
}

#[test]
fn contradictions_are_exact_at_the_edges() {
    let both =
        |first, second| format!("sequence {{ bb.compare n {first}, bb.compare n {second} }}");
    for (first, second) in [
        ("> 5", "< 3"),
        ("> 5", "<= 5"),
        ("== 5", "!= 5"),
        ("== 5", "== 5.001"),
        ("< 0", ">= -0"),
    ] {
        assert_finds(&both(first, second), &["3 always_fails"]);
    }
    for (first, second) in [
        (">= 5", "<= 5"),
        ("== 5", "> 5"),
        ("== 5", "== 5.00015"),
        ("> 5", "> 3"),
    ] {
        assert_clean(&both(first, second));
    }
    let by_key = both("> 5", "< $m");
    assert_eq!(
        check_declaring(&[("key m number\nkey n number", &by_key)]).0,
        [""; 0]
    );
}

#[test]
fn the_first_test_to_rule_a_value_out_is_blamed() {
    let (findings, _) = check(&[
        "selector { bb.compare n == 1, bb.compare n == 2, bb.compare n == 3, bb.compare n == 1 }",
    ]);
    assert!(findings[0].ends_with("after `bb.compare n == 1` has failed"));
}

#[test]
fn a_key_that_was_just_written_is_known() {
    for read in [
        "nav.target k",
        "nav.face k",
        "nav.position $k",
        "within k",
        "bb.has k",
        "bb.flag k",
        "bb.compare k < $k",
    ] {
        assert_finds(
            &format!("sequence {{ bb.clear k, event.send, {read}, log }}"),
            &["4 always_fails"],
        );
    }
    assert_finds(
        "sequence { bb.set k, invert { bb.flag k }, log }",
        &["3 always_fails"],
    );
    assert_finds(
        "sequence { bb.number k 2, parallel { wait, bb.compare k > 2 } }",
        &["5 always_fails"],
    );
}

#[test]
fn a_fact_ends_with_the_tick_a_write_or_rust() {
    for between in [
        "wait",
        "call",
        "near Player 3 k",
        "event.take Hit k",
        "repeat 2 { log }",
        "succeed { sequence { chance, bb.here k } }",
        "parallel { bb.here k, log }",
    ] {
        assert_clean(&format!(
            "sequence {{ bb.clear k, {between}, nav.target k }}"
        ));
    }
    assert_clean("sequence { bb.clear k, until.success { bb.has k } }");
    assert_clean("sequence { bb.has k, event.send, invert { bb.has k } }");
    assert_clean("sequence { bb.flag k, reactive.selector { invert { bb.flag k }, wait } }");
}

#[test]
fn rust_that_is_aborted_may_change_any_key() {
    for guard in ["reactive.sequence", "when own_branch"] {
        let tree = |body| {
            format!("selector {{ {guard} {{ bb.flag a, succeed {{ {body} }} }}, bb.flag a }}")
        };
        assert_finds(&tree("nav.wander"), &["6 always_fails"]);
        assert_clean(&tree("call"));
    }
}

#[test]
fn a_redundant_test_is_harmless_until_it_hides_a_branch() {
    let cases = "sequence { bb.flag a, wait }, sequence { invert { bb.flag a }, wait }";
    assert_clean(&format!("selector {{ {cases} }}"));
    assert_finds(
        &format!("selector {{ {cases}, log, log }}"),
        &["10 unreachable_node", "9 unreachable_node"],
    );
    assert_finds(
        "sequence { bb.set a, branch { bb.flag a, log, log } }",
        &["6 unreachable_node"],
    );
}

#[test]
fn facts_pass_through_subtrees() {
    let (findings, text) = check(&[
        "selector { subtree 1.tbt, subtree 1.tbt }",
        "sequence { bb.flag a, wait }",
    ]);
    assert!(matches!(&findings[..], [only] if only.starts_with("2:12 always_fails")));
    assert!(text.contains("run from 0.tbt:3:"), "{text}");
}

#[test]
fn a_shared_subtree_may_have_a_branch_that_one_caller_does_not_need() {
    let shared = "selector { sequence { bb.flag a, wait }, wait }";
    let calm = "sequence { bb.set a false, subtree 1.tbt }";
    assert_eq!(check(&[calm, shared]).0.len(), 1);
    let both = format!("sequence {{ subtree 1.tbt, {calm} }}");
    assert_eq!(check(&[&both, shared]).0, [""; 0]);
}

#[test]
fn facts_pass_through_the_parameters_of_a_file() {
    let found = |caller: &str, lines, callee| check_declaring(&[("", caller), (lines, callee)]).0;
    let below = "sequence { bb.compare $what < $most, wait }";
    let pair = |first, second| {
        let caller = format!("selector {{ subtree 1.tbt {first}, subtree 1.tbt {second} }}");
        found(&caller, "param what key\nparam most number", below)
    };
    assert_eq!(
        pair("hp 50", "hp 20"),
        [
            "2:12 always_fails: this `bb.compare hp < 20` always fails: it runs only after `bb.compare hp < 50` has failed"
        ]
    );
    assert_eq!(pair("hp 20", "hp 50"), [""; 0]);
    assert_eq!(pair("hp 50", "ammo 20"), [""; 0]);
    let emptied = "sequence { bb.clear foe, subtree 1.tbt foe }";
    assert_eq!(
        found(emptied, "param prey object", "nav.target $prey"),
        [
            "1:12 always_fails: this `nav.target 1.prey` always fails: it runs only after `bb.clear foe`"
        ]
    );
    // A guard that takes over has tested the old argument, and its body gets the new one.
    let guard = "when lower_priority { bb.flag $on, sequence { invert { bb.flag $on }, wait } }";
    let observed = "selector { subtree 1.tbt $alert, idle }";
    let files = [("key alert flag", observed), ("param on flag", guard)];
    assert_eq!(check_declaring(&files).0, [""; 0]);
}

#[test]
fn unread_key() {
    let found = |lines, sketch| check_declaring(&[(lines, sketch)]).0;
    assert_eq!(
        found("local tries number 0", "bb.number tries 1 true"),
        ["4:7 unread_key: a `bb.number` writes the local `tries`, but no node reads it"]
    );
    assert_eq!(found("local foe object", "near Player 3 foe").len(), 1);
    for (lines, sketch) in [
        ("key tries number 0", "bb.number tries 1 true"),
        (
            "local tries number",
            "sequence { bb.number tries, wait $tries }",
        ),
        (
            "local foe object",
            "sequence { near Player 3 foe, within foe }",
        ),
        (
            "local foe object",
            "sequence { near Player 3 foe, within foe.position }",
        ),
    ] {
        assert_eq!(found(lines, sketch), [""; 0], "{sketch}");
    }
}

#[test]
fn unreachable_state() {
    assert_eq!(
        check(&["states { state calm { wait }, state angry { goto calm } }"]).0,
        ["4:12 unreachable_state: no `goto` leads to the state `angry`"]
    );
    assert_finds(
        "states { state a { wait }, state b { goto c }, state c { goto b } }",
        &["4 unreachable_state", "6 unreachable_state"],
    );
    assert_finds(
        "states { state a { sequence { bb.clear k, bb.has k, goto b } }, state b { wait } }",
        &["5 always_fails", "7 unreachable_state"],
    );
    assert_clean(
        "states { state a { states { state x { goto y }, state y { goto c } } }, \
         state b { wait }, state c { goto b } }",
    );
}

#[test]
fn ticks_pass_in_a_pause_a_change_of_state_and_under_a_shield() {
    assert_clean("sequence { bb.clear k, pause.while { chance, bb.has k } }");
    assert_clean("sequence { bb.clear k, states { state a { goto b }, state b { bb.has k } } }");
    assert_clean("sequence { uninterruptible { sequence { wait, bb.clear k } }, bb.has k }");
    assert_finds(
        "sequence { uninterruptible { bb.clear k }, bb.has k }",
        &["4 always_fails"],
    );
    for (above, test) in [
        ("reactive.sequence { bb.flag k,", "invert { bb.flag k }"),
        ("selector { when both { bb.flag k, wait },", "bb.flag k"),
    ] {
        let tree = |kind| format!("{above} {kind} {{ sequence {{ wait, {test} }} }} }}");
        assert_eq!(check(&[tree("timeout")]).0.len(), 1, "{above}");
        assert_clean(&tree("uninterruptible"));
    }
}

#[test]
fn oscillation() {
    let urgent = "reactive.sequence { bb.flag afraid, sequence { bb.set afraid false, wait } }";
    let later = "sequence { bb.set afraid, wait }";
    let pair = format!("reactive.selector {{ {urgent}, {later} }}");
    assert_eq!(
        check(&[&pair]).0,
        [
            "8:12 oscillation: this `bb.set afraid true` and `bb.set afraid false` undo each other, so their branches abort each other on every tick"
        ]
    );
    assert_finds(
        "selector { when both { bb.compare n > 5, sequence { bb.number n 0, nav.wander } }, \
         when { bb.flag other, wait }, \
         when { bb.compare n < 3, sequence { bb.number n 9, nav.patrol } } }",
        &["13 oscillation"],
    );
    assert_clean(&pair.replace("reactive.selector", "selector"));
    assert_clean(&pair.replace("reactive.sequence", "sequence"));
    assert_clean(&pair.replace("bb.set afraid, wait", "wait, bb.set afraid"));
    assert_clean(&pair.replace(later, &format!("cooldown.on start {{ {later} }}")));
    assert_clean(&pair.replace(later, &format!("uninterruptible {{ {later} }}")));
    assert_clean(&format!("service {{ bb.set afraid, {pair} }}"));
}

#[test]
fn competing_moves() {
    assert_eq!(
        check(&["parallel { nav.position \"1 0 0\", nav.target foe }"]).0,
        [
            "3:12 competing_moves: this `nav.target foe` and `nav.position 1 0 0` run at once under one `parallel`, but the agent has only one mover"
        ]
    );
    for (sketch, line) in [
        ("race { timeout { nav.wander }, repeat { nav.patrol } }", 5),
        ("quorum { nav.wander, sequence { see, nav.target } }", 5),
        ("parallel { parallel { wait, nav.wander }, nav.patrol }", 5),
        (
            "parallel { when { bb.flag a, nav.wander }, when { bb.flag a, nav.patrol } }",
            7,
        ),
        (
            "parallel { repeat { nav.patrol }, sequence { wait, nav.wander } }",
            6,
        ),
    ] {
        assert_finds(sketch, &[&format!("{line} competing_moves")]);
    }
    assert_clean("parallel { nav.wander, nav.face, wait }");
    assert_clean("parallel { nav.wander, sequence { wait 60, nav.patrol } }");
    assert_clean("parallel { when { bb.flag a, nav.wander }, when { bb.flag b, nav.patrol } }");
    assert_clean("parallel { sequence { call A, nav.wander }, sequence { call B, nav.patrol } }");
    assert_clean("race { nav.wander, log, nav.patrol }");
}

#[test]
fn a_fault_is_found_at_the_end_of_a_large_tree() {
    let branch = |key| format!("reactive.sequence {{ bb.flag k{key}, wait }}");
    let branches: Vec<_> = (0..3000).chain([7]).map(branch).collect();
    let sketch = format!("reactive.selector {{ {} }}", branches.join(", "));
    assert_finds(&sketch, &["9003 always_fails"]);
}
