use crate::support::check;

#[track_caller]
fn assert_warns(sketch: &str, start: &str) {
    let (findings, _) = check(&[sketch]);
    assert!(
        matches!(&findings[..], [only] if only.starts_with(start)),
        "{findings:?}"
    );
}

#[track_caller]
fn assert_clean(sketch: &str) {
    assert_eq!(check(&[sketch]).0, [""; 0]);
}

#[test]
fn unreachable_node() {
    assert_warns(
        "selector { succeed { chance }, wait, wait }",
        "4:12 unreachable_node: this node is never reached: the `succeed` before it never fails",
    );
    assert_warns(
        "sequence { fail { chance }, log }",
        "4:12 unreachable_node: this node is never reached: the `fail` before it never succeeds",
    );
    assert_warns(
        "reactive.sequence { repeat { wait }, log }",
        "4:12 unreachable_node: this node is never reached: the `repeat` before it never finishes",
    );
    assert_warns(
        "sequence { idle, log }",
        "3:12 unreachable_node: this node is never reached: the `idle` before it never finishes",
    );
    assert_warns(
        "sequence { repeat 0 { chance }, log }",
        "4:12 unreachable_node",
    );
    assert_warns(
        "sequence { until.fail { log }, log }",
        "4:12 unreachable_node",
    );
    assert_warns(
        "selector { retry 0 { chance }, log }",
        "4:12 unreachable_node",
    );
    assert_warns(
        "reactive.selector { sequence { log, wait }, log }",
        "5:12 unreachable_node",
    );
    assert_warns(
        "selector { parallel false { chance, wait }, log }",
        "5:12 unreachable_node",
    );
}

#[test]
fn what_may_be_reached_is_not_unreachable() {
    assert_clean("selector { chance, succeed { chance } }");
    assert_clean("sequence { repeat 2 { wait }, until.fail { chance }, log }");
    assert_clean("sequence { race { repeat { wait }, wait }, log }");
    assert_clean("selector { cooldown { log }, timeout { repeat { wait } }, log }");
    assert_clean("selector { parallel true { chance, wait }, nav.wander, invert { log }, log }");
    assert_clean("random.selector { log, log }");
}

#[test]
fn starved_siblings() {
    assert_warns(
        "reactive.sequence { chance, wait 1, nav.wander }",
        "3:12 starved_siblings: this `wait` takes several ticks, and starves the nodes after it",
    );
    for slow in [
        "nav.patrol",
        "wait 0 2",
        "repeat 2 { log }",
        "sequence { chance, wait }",
    ] {
        assert_warns(
            &format!("reactive.sequence {{ {slow}, log }}"),
            "2:12 starved_siblings",
        );
    }
    assert_warns(
        "reactive.sequence { succeed { cooldown 1 { wait 0.5 } }, nav.target }",
        "2:12 starved_siblings",
    );
    for quick in [
        "wait 0",
        "once { wait }",
        "nav.face",
        "selector { chance, wait }",
    ] {
        assert_clean(&format!("reactive.sequence {{ {quick}, wait }}"));
    }
    assert_clean("reactive.sequence { succeed { sequence { chance, wait } }, wait }");
    assert_clean("reactive.selector { sequence { chance, wait }, wait }");
}

#[test]
fn short_timeout() {
    assert_warns(
        "timeout 1.5 { wait 2 }",
        "1:12 short_timeout: this timeout of 1.5 s is shorter than the 2 s of waiting beneath it",
    );
    assert_warns(
        "timeout 3 { sequence { wait 2, chance, wait 2 } }",
        "1:12 short_timeout",
    );
    assert_warns("timeout 3 { repeat 4 { wait } }", "1:12 short_timeout");
    assert_warns("timeout 1 { invert { wait 2 } }", "1:12 short_timeout");
    assert_clean("timeout 2 { wait 2 }");
    assert_clean("timeout 2 { wait 1 5 }");
    assert_clean("timeout 0.9 { repeat 3 { wait 0.3 } }");
    assert_clean("timeout 3 { parallel { wait 2, wait 2 } }");
    assert_clean("timeout 1 { selector { chance, wait 2 } }");
}

#[test]
fn similar_key() {
    assert_warns(
        "sequence { see, nav.target taregt, within taregt }",
        "3:27 similar_key: no node stores the key `taregt`, but one writes `target`",
    );
    for read in ["alrt", "alerts", "alart"] {
        assert_warns(
            &format!("sequence {{ bb.flag {read}, bb.set alert }}"),
            "2:24 similar_key",
        );
    }
    assert_warns("sequence { hear, within noise.sourc }", "3:23 similar_key");
    assert_clean("sequence { bb.set alert, bb.flag alarm }");
    assert_clean("sequence { bb.set cold, bb.set gold, bb.flag gold }");
    assert_clean("sequence { bb.here post1, within post2, bb.number x, bb.flag y }");
    assert_clean("sequence { bb.flag cold, bb.flag gold }");
}

#[test]
fn a_warning_in_a_subtree_names_its_lint_and_the_way_there_once() {
    let (findings, text) = check(&[
        "sequence { subtree 1.tbt, subtree 1.tbt }",
        "timeout 1 { wait 2 }",
    ]);
    assert_eq!(findings.len(), 1);
    assert!(text.starts_with("warning[short_timeout]: "), "{text}");
    assert!(
        text.contains("--> 1.tbt:1:12") && text.contains("run from 0.tbt:2:24"),
        "{text}"
    );
}

#[test]
fn odd_setting() {
    assert_warns(
        "chance 50",
        "1:23 odd_setting: this `probability` of 50 is above 1",
    );
    assert!(
        check(&["chance 50"])
            .1
            .contains("for 50 percent, write `0.5`")
    );
    assert_warns(
        "chance -0.5",
        "1:23 odd_setting: this `probability` of -0.5 is not between",
    );
    assert_warns(
        "nav.wander 6 -2",
        "1:29 odd_setting: this `speed` of -2 is below 0",
    );
    assert_warns(
        "see Player -12",
        "1:27 odd_setting: this `range` of -12 is below 0",
    );
    assert_warns(
        "see object=Player",
        "1:20 odd_setting: all of `object=Player` is taken as the `object`",
    );
    assert_warns(
        "bb.flag \"Key = alert\"",
        "1:24 odd_setting: all of `Key = alert`",
    );
    assert_clean("sequence { chance 1, chance 0, bb.number count -1, log a=b, near Player 0 }");
}

#[test]
fn twin_nodes() {
    assert_warns(
        "parallel { cooldown 3 { wait }, cooldown 9 { wait } }",
        "4:12 twin_nodes: this `cooldown",
    );
    assert_clean("sequence { once { log }, once { log } }");
    assert_clean("parallel { once { log a }, once { log b } }");
    assert_clean("parallel { timeout 9 { wait }, timeout 9 { wait } }");
}
