//! The order of trace events. That each start has one end, and that tracing changes nothing, is
//! checked on every tick of every [`Trial`].

use bt_core::{NodeInfo, NodePath, Trace, TraceEvent};

use crate::run::*;

fn word(node: &NodeInfo, event: TraceEvent) -> String {
    let sign = match event {
        TraceEvent::Started => '+',
        TraceEvent::Succeeded => 'S',
        TraceEvent::Failed => 'F',
        TraceEvent::Aborted => '!',
        other => panic!("{other:?} is new"),
    };
    format!("{sign}{}", node.id())
}

impl<T: Trace<Game>> Trial<T> {
    /// Ticks, and checks the events. Each is a sign and a node's id.
    #[track_caller]
    fn traces(&mut self, expected: &str) -> &mut Self {
        let mut words = Vec::new();
        let listener = |node: NodePath<'_>, event| words.push(word(&node, event));
        self.tree.tick_traced(&mut self.game, 1.0, listener);
        assert_eq!(words.join(" "), expected);
        self.game.log.clear();
        self
    }
}

#[test]
fn a_parent_starts_before_its_children_and_ends_after_them() {
    let mut run = run!(selector { sequence { true, false, true }, invert { wait(3.0) } });
    run.traces("+0 +1 +2 S2 +3 F3 F1 +5 +6").traces("");
    run.traces("S6 F5 F0");
}

#[test]
fn a_reactive_node_reports_the_abort_after_the_earlier_childs_tick() {
    let mut run = run!(|cx| reactive_selector { cx.act('a'), sequence { wait(9.0) } });
    run.given("a=F").traces("+0 +1 F1 +2 +3").traces("+1 F1");
    run.given("a=R").traces("+1 !3 !2");
    run.given("a=F").traces("F1 +2 +3");
    run.given("a=S").traces("+1 S1 !3 !2 S0");
}

#[test]
fn a_guard_reports_the_abort_before_it_starts() {
    let mut run = run!(|cx| selector {
        when(cx.check('c'), aborts = both) { wait(9.0) },
        invert { wait(9.0) },
    });
    run.traces("+0 +1 F1 +3 +4").traces("");
    run.given("c=S").traces("!4 !3 +1 +2");
    run.given("c=F").traces("!2 F1 +3 +4");
}

#[test]
fn a_fork_reports_its_aborts_left_to_right_before_its_result() {
    let mut run = run!(race { invert { Running }, wait(2.0), parallel { Running, true } });
    run.traces("+0 +1 +2 +3 +4 +5 +6 S6");
    run.traces("S3 !2 !1 !5 !4 S0");
}

#[test]
fn a_child_that_is_not_ticked_is_not_reported() {
    let mut run = run!(sequence { once { true }, cooldown(9.0) { true }, timeout(0.5) { true } });
    run.traces("+0 +1 +2 S2 S1 +3 +4 S4 S3 +5 F5 F0");
    run.traces("+0 +1 S1 +3 F3 F0");
}

#[test]
fn a_loop_reports_each_run_of_its_child() {
    let mut run = run!(repeat(2) { true });
    run.traces("+0 +1 S1").traces("+1 S1 S0");
}

#[test]
fn plain_and_traced_ticks_mix() {
    let mut run = run!(sequence { wait(2.0), timeout(2.0) { task(Job('a')) }, true });
    run.answers("R").traces("S1 +2 +3").expect(Running, "a");
    run.traces("!3 F2 F0").answers("R").traces("S1 +2 +3");
    let mut words = Vec::new();
    let listener = |node: NodePath<'_>, event| words.push(word(&node, event));
    run.tree.abort_traced(&mut run.game, listener);
    assert_eq!(words, ["!3", "!2", "!0"]);
    assert_eq!(run.game.take_log(), "!a");
}
