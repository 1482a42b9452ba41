//! Trees in trees.

use bt_core::{AnyTree, NodeInfo, Trace, TraceEvent};

use crate::run::*;

behavior_tree! {
    #[derive(Clone, Debug)]
    struct Fetch { #[arg] item: char }

    fn tick(&mut self, game: &mut Game, bag: &mut Vec<char>, load: &usize, dt: f32) {
        reactive_selector {
            event_received("Drop"),
            sequence { bag.len() < *load, pick_up(), bag.push(self.item) },
        }
    }

    fn pick_up() { timeout(9) { task(Job(self.item), with = *game) } }
}

behavior_tree! {
    #[derive(Clone, Debug)]
    struct Haul;

    fn tick(&mut self, game: &mut Game, bag: &mut Vec<char>, dt: f32) {
        sequence {
            task(Fetch::new('a'), with = (&mut *game, &mut *bag, &2)),
            @for item in bag { unload(item) },
        }
    }

    fn unload(item: char) { game.act(item.to_ascii_uppercase()) }
}

behavior_tree! {
    #[derive(Clone, Debug)]
    struct Worker { bag: Vec<char>, rests: bool }

    fn tick(&mut self, game: &mut Game, dt: f32) {
        @if self.rests { subtree("../language/trees/Count.tbt") } else {
            task(Haul::new(), with = (&mut *game, &mut self.bag))
        }
    }
}

#[test]
fn further_parameters_reach_every_node_and_the_abort() {
    let (mut fetch, mut game, mut bag) = (Fetch::new('a'), Game::default(), Vec::new());
    assert_eq!(fetch.tick(&mut game, &mut bag, &0, 1.0), Failure);
    assert_eq!(fetch.tick(&mut game, &mut bag, &1, 1.0), Running);
    fetch.abort(&mut game, &mut bag, &1);
    assert_eq!(game.take_log(), "+a a !a");

    let mut run = Trial::new(Worker::new());
    run.expect(Running, "+a a")
        .given("a=S A=S")
        .expect(Success, "a -a A");
    assert_eq!(run.tree.bag, ['a']);
}

#[test]
fn events_reach_a_tasks_tree_while_it_runs() {
    let mut run = Trial::new(Worker::new());
    assert!(
        !run.tree.send_event("Drop"),
        "no tree that listens is running"
    );
    run.answers("R");
    assert!(!run.tree.send_event("Other"));
    assert!(run.tree.send_event("Drop"));
    run.expect(Success, "!a");
}

behavior_tree! {
    #[derive(Clone)]
    struct Listener;
    fn tick(&mut self, game: &mut Game, dt: f32) { sequence { event_take("Hit"), listen() } }
    fn listen() { latent(|ticket| game.begin('a', ticket)) }
}

#[test]
fn a_field_in_a_slot_takes_events_before_it_runs() {
    behavior_tree! {
        #[derive(Clone)]
        struct Outer { inner: Listener }
        fn tick(&mut self, game: &mut Game, dt: f32) { slot(self.inner) }
    }
    let mut run = Trial::new(Outer::new());
    assert_eq!(run.tree.is_doing("listen"), Ok(false));
    assert!(run.tree.send_event_with("Hit", Value::Number(3.0)));
    run.expect(Running, "+a");
    assert_eq!(run.tree.inner.value, Value::Number(3.0));
}

#[test]
fn a_game_asks_by_name_what_is_running() {
    let mut run = Trial::new(Worker::new());
    let names = [
        "Worker",
        "Haul",
        "Fetch",
        "pick_up",
        "unload",
        "Count",
        "../language/trees/Count.tbt",
    ];
    let doing = |tree: &Worker| {
        names
            .into_iter()
            .filter(|name| tree.is_doing(name).unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(doing(&run.tree), [""; 0]);
    assert_eq!(
        doing(&run.answers("R").tree),
        ["Worker", "Haul", "Fetch", "pick_up"]
    );
    assert_eq!(
        doing(&run.given("a=S").answers("R").tree),
        ["Worker", "Haul", "unload"]
    );
    for misspelled in ["pickup", "haul", "", "trees/Count.tbt"] {
        assert!(run.tree.is_doing(misspelled).is_err(), "{misspelled}");
    }
}

#[test]
fn explain_and_the_path_see_into_nested_trees() {
    let mut run = Trial::new(Worker::new());
    run.answers("R");
    let text = run.tree.explain().to_string();
    assert!(text.contains("\n      Haul is running\n"), "{text}");
    assert!(text.contains("timeout(9): 1.00 s used"), "{text}");

    let path: Vec<_> = run.tree.active_path().map(NodeInfo::kind).collect();
    let expected = "if task sequence task reactive.selector sequence local timeout task";
    assert_eq!(path.join(" "), expected);
}

#[test]
fn the_path_comes_back_out_of_each_nested_tree_under_a_parallel() {
    behavior_tree! {
        #[derive(Clone)]
        struct Inner;
        fn tick(&mut self, game: &mut Game, dt: f32) { invert { idle } }
    }
    behavior_tree! {
        #[derive(Clone)]
        struct Middle;
        fn tick(&mut self, game: &mut Game, dt: f32) { race { task(Inner::new()), wait(9) } }
    }
    behavior_tree! {
        #[derive(Clone)]
        struct Outer { inner: Inner }
        fn tick(&mut self, game: &mut Game, dt: f32) {
            parallel { task(Middle::new()), true, slot(self.inner), idle }
        }
    }
    let mut run = Trial::new(Outer::new());
    let path = run.answers("R").tree.active_path();
    let path: Vec<_> = path
        .map(|node| format!("{}:{}", node.id(), node.kind()))
        .collect();
    let expected =
        "0:parallel 1:task 0:race 1:task 0:invert 1:idle 2:wait 3:slot 0:invert 1:idle 4:idle";
    assert_eq!(path.join(" "), expected);
}

#[test]
fn a_game_can_ask_through_boxes_and_of_a_tree_that_runs_itself() {
    behavior_tree! {
        struct Listener;
        fn tick(&mut self, game: &mut Game, dt: f32) { reactive_selector { event_received("Hit"), listen() } }
        fn listen() { idle }
    }
    behavior_tree! {
        struct Nest { #[arg] depth: u8 }
        fn tick(&mut self, game: &mut Game, dt: f32) {
            @if self.depth > 0 { task::<Box<Nest>>(Box::new(Nest::new(self.depth - 1))) } else { innermost() }
        }
        fn innermost() { task::<Box<Listener>>(Box::default()) }
    }
    let mut nest = Nest::new(3);
    let names = ["innermost", "Listener", "listen", "nothing"];
    let ask = |nest: &Nest| names.map(|name| nest.is_doing(name).ok());
    assert_eq!(ask(&nest), [Some(false), Some(false), Some(false), None]);

    nest.tick(&mut Game::default(), 1.0);
    assert_eq!(ask(&nest), [Some(true), Some(true), Some(true), None]);
    assert!(nest.send_event("Hit"));
    assert_eq!(nest.tick(&mut Game::default(), 1.0), Success);
}

#[test]
fn a_trace_follows_nested_trees_from_start_to_abort() {
    let (mut tree, mut game, mut open) = (Worker::new(), Game::default(), Vec::new());
    let mut most = 0;
    let mut follow = |path: bt_core::NodePath<'_>, event| {
        match event {
            TraceEvent::Started => open.push(path.to_string()),
            _ => assert_eq!(open.pop(), Some(path.to_string())),
        }
        most = most.max(open.len());
    };
    tree.tick_traced(&mut game, 1.0, &mut follow);
    tree.abort_traced(&mut game, &mut follow);
    assert_eq!((open.len(), most), (0, 9));
}

#[test]
fn a_boxed_tree_is_a_tree() {
    behavior_tree! {
        struct Puppet { #[arg] brain: Box<dyn AnyTree<Game> + Send> }
        fn tick(&mut self, game: &mut Game, dt: f32) { slot(self.brain) }
    }
    let (mut puppet, mut game) = (Puppet::new(Box::new(Listener::new())), Game::default());
    assert!(puppet.send_event_with("Hit", Value::Flag(true)));
    let mut started = Vec::new();
    puppet
        .brain
        .tick_traced(&mut game, 1.0, |node, _| started.push(node.kind()));
    assert_eq!(started.last(), Some(&"latent"));
    assert_eq!(puppet.tick(&mut game, 1.0), Running);
    assert_eq!(puppet.brain.get_key("value"), Some(Value::Flag(true)));
    assert_eq!(puppet.is_doing("listen"), Ok(true));
    assert!(puppet.explain().to_string().contains("Listener is running"));
    assert!(puppet.complete(game.tickets[0], true));
    assert_eq!(
        bt_core::Runner::new(puppet.brain).tick(&mut game, 1.0),
        Some(Success)
    );
}

#[test]
fn a_boxed_tree_may_take_a_context_with_lifetimes() {
    struct Lent<'a>(&'a mut u32);
    behavior_tree! {
        struct Counter;
        fn tick(&mut self, lent: &mut Lent<'_>, dt: f32) { *lent.0 += 1 }
    }
    let mut brain: Box<dyn for<'a> AnyTree<Lent<'a>>> = Box::new(Counter::new());
    let mut count = 0;
    brain.tick(&mut Lent(&mut count), 1.0);
    assert_eq!(
        (count, brain.explain().to_string().as_str()),
        (1, "Counter is not running")
    );
}
