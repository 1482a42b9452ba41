//! `@if`, `@match`, `@while` and `@for`.

use crate::run::*;

#[derive(Clone, Debug, Default)]
enum Order {
    #[default]
    Rest,
    Haul {
        item: String,
        to: char,
    },
    Mine(u32),
}

#[test]
fn an_if_chooses_when_it_starts() {
    let mut run = run!(|cx| @if cx.check('p') { cx.act('a') } else if cx.check('q') { cx.act('b') } else { cx.act('c') });
    run.given("q=S").expect(Running, "p q b");
    run.given("p=S b=F").expect(Failure, "b");
    run.expect(Running, "p a").abort("");
    run.given("p=F q=F c=S").expect(Success, "p q c");
}

#[test]
fn without_an_else_its_parent_goes_on() {
    run!(|cx| sequence { @if cx.check('p') { false } else if cx.check('q') { false }, cx.act('a') }).expect(Running, "p q a");
    run!(|cx| reactive_selector { @if cx.check('p') { true }, cx.act('a') }).expect(Running, "p a");
}

#[test]
fn a_question_mark_in_a_head_fails_the_node() {
    run!(|cx| sequence { @if *cx.draws.first()? > 0.0 { true }, cx.act('a') }).expect(Failure, "");
    run!(|cx| @match *cx.draws.first()? as f32 { draw => draw > 0.0 }).answers("F");
    run!(|cx| @while *cx.draws.first()? > 0.0 { true }).answers("F");
    run!(|cx| @for _ in 0..u32::try_from(-1).ok()? { true }).answers("F");
}

#[test]
fn a_bound_name_keeps_its_value_until_its_node_ends() {
    behavior_tree! {
        #[derive(Clone, Debug)]
        struct Worker { order: Order }

        fn tick(&mut self, cx: &mut Game, dt: f32) {
            @match self.order {
                Order::Haul { item, to } => sequence { cx.note(item), go(to), cx.note(format!("{item} at {to}")) }
                Order::Mine(vein @ 1..) if cx.check('p') => { cx.note(format!("vein {vein}")) }
                Order::Mine(_) | Order::Rest => false,
            }
        }

        fn go(to: char) { task(Job(to)) }
    }
    let mut run = Trial::new(Worker::new());
    run.tree.order = Order::Haul {
        item: "wood".into(),
        to: 'a',
    };
    run.expect(Running, "wood +a a");
    run.tree.order = Order::Mine(4);
    assert!(
        run.tree
            .explain()
            .to_string()
            .contains("sequence with item = \"wood\", to = 'a'")
    );
    run.given("a=S").expect(Success, "a -a wood at a");
    run.expect(Failure, "p");
    run.given("p=S").expect(Success, "p vein 4");
}

#[test]
fn a_let_may_have_further_conditions_and_shadow_other_names() {
    behavior_tree! {
        #[derive(Clone)]
        struct Picky { pick: Option<u32> }

        fn tick(&mut self, cx: &mut Game, dt: f32) { choose(7, self.pick) }

        fn choose(number: u32, pick: Option<u32>) {
            @if let Some(number) = pick && number > 1 {
                @match number as u32 { number @ ..5 => cx.note(format!("few {number}")), _ => cx.note(number.to_string()) }
            } else {
                cx.note(format!("else {number}"))
            }
        }
    }
    let mut run = Trial::new(Picky::new());
    for (pick, log) in [
        (None, "else 7"),
        (Some(1), "else 7"),
        (Some(3), "few 3"),
        (Some(9), "9"),
    ] {
        run.tree.pick = pick;
        run.expect(Success, log);
    }
}

#[test]
fn a_binding_outlasts_a_branch_that_tries_to_preempt_it() {
    let mut run = run!(|cx| reactive_selector {
        @if let Some(name) = cx.log.is_empty().then_some('a') as Option<char> { cx.act(name) },
        @match 'b' as char { name => task(Job(name), with = *{ cx.note(name.to_uppercase().to_string()); &mut *cx }) },
    });
    run.given("a=F").expect(Running, "a B +b B b");
    run.expect(Running, "a B b");
    run.given("a=R").expect(Running, "a B !b");
}

#[test]
fn a_while_asks_before_each_run() {
    let mut run = run!(|cx| @while cx.check('p') { cx.act('a') });
    run.expect(Success, "p");
    run.given("p=S").expect(Running, "p a");
    run.given("p=F a=S")
        .expect(Running, "a")
        .expect(Success, "p");
    run.given("p=S a=F").expect(Failure, "p a");

    let mut run = run!(|cx| @while let Some(draw) = cx.draws.pop() as Option<f32> { wait(draw) });
    run.game.draws = vec![1.0, 2.0];
    run.answers("RRRS");
}

#[test]
fn a_for_counts_through_a_range_that_it_evaluates_once() {
    let mut run =
        run!(|cx| @for turn in 1..u32::try_from(cx.draws.len())? { cx.note(turn.to_string()) });
    run.expect(Success, "");
    run.game.draws = vec![0.0; 4];
    run.expect(Running, "1").game.draws.clear();
    run.expect(Running, "2").expect(Success, "3");
    run!(@for turn in u32::MAX - 1..=u32::MAX { turn > 0 }).answers("RSRS");
    run!(@for turn in 0..9 { turn < 1 }).answers("RFRF");
}

#[test]
fn a_for_reads_its_list_before_each_run() {
    behavior_tree! {
        #[derive(Clone)]
        struct Rounds { posts: Vec<char> }
        fn tick(&mut self, cx: &mut Game, dt: f32) { @for post in &self.posts { cx.act(post) } }
    }
    let mut run = Trial::new(Rounds::new());
    run.expect(Success, "");
    run.tree.posts = vec!['a', 'b'];
    run.expect(Running, "a");
    run.tree.posts = vec!['x', 'c', 'd'];
    run.given("a=S c=S d=S")
        .expect(Running, "a")
        .expect(Running, "c")
        .expect(Success, "d");
    run.given("x=S").expect(Running, "x").tree.posts.pop();
    run.expect(Success, "c")
        .expect(Running, "x")
        .tree
        .posts
        .pop();
    run.expect(Success, "");

    run!(|cx| @for (name, _) in [('a', 1), ('b', 2)] as [(char, u8); 2] { cx.note(name) })
        .expect(Running, "a")
        .expect(Success, "b");
    run!(@for _ in [(); 3] { true }).answers("RRS");
}

#[test]
fn a_pattern_that_binds_nothing_needs_no_type_and_no_room() {
    struct Opaque;
    behavior_tree! {
        struct Plain;
        fn tick(&mut self, seen: &mut Option<Opaque>, dt: f32) {
            @match seen { Some(Opaque) => Running, None => @while let None = seen { true } }
        }
    }
    assert_eq!(size_of::<Plain>(), 1);
    assert_eq!(Plain::new().tick(&mut Some(Opaque), 1.0), Running);
}

#[test]
fn without_its_sigil_it_is_a_leaf() {
    run!(|cx| if cx.check('p') { Success } else { cx.act('a') })
        .expect(Running, "p a")
        .expect(Running, "p a");
}
