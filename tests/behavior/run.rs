//! Runs a tree in the test game. Every tick and abort is also traced on a copy, which must do the same.

use std::collections::BTreeSet;

pub use bt_core::Status::{Failure, Running, Success};
pub use bt_core::prelude::*;
use bt_core::{NodeInfo, NodePath, Trace, TraceEvent};

pub use crate::host::{Game, Job, Wrap};

/// A [`Trial`] of a tree with no fields. Begin with `|cx|` to name the context.
macro_rules! run {
    ($(#[$option:meta])? |$cx:ident| $($node:tt)*) => {{
        bt_core::behavior_tree! {
            #[derive(Clone, Debug)]
            $(#[$option])?
            struct Subject;

            fn tick(&mut self, $cx: &mut Game, dt: f32) { $($node)* }
        }
        Trial::new(Subject::new())
    }};
    ($($node:tt)*) => { run!(|cx| $($node)*) };
}

pub struct Trial<T> {
    pub tree: T,
    pub game: Game,
    dt: f32,
}

impl<T: Clone + Task<Game> + Trace<Game>> Trial<T> {
    pub fn new(tree: T) -> Self {
        Self {
            tree,
            game: Game::default(),
            dt: 1.0,
        }
    }

    /// Sets what leaves answer from now on: `"a=S b=F c=R"`. `"a=_"` takes an answer away.
    pub fn given(&mut self, answers: &str) -> &mut Self {
        for answer in answers.split(' ') {
            match answer.chars().collect::<Vec<_>>()[..] {
                [name, '=', 'S'] => self.game.answers.insert(name, Success),
                [name, '=', 'F'] => self.game.answers.insert(name, Failure),
                [name, '=', 'R'] => self.game.answers.insert(name, Running),
                [name, '=', '_'] => self.game.answers.remove(&name),
                _ => panic!("`{answer}` is no answer"),
            };
        }
        self
    }

    /// Sets the length of the ticks from now on. It is one second at first.
    pub fn dt(&mut self, dt: f32) -> &mut Self {
        self.dt = dt;
        self
    }

    /// Ticks, and checks the answer and all that the game saw.
    #[track_caller]
    pub fn expect(&mut self, status: Status, log: &str) -> &mut Self {
        assert_eq!((self.tick(), &*self.game.take_log()), (status, log));
        self
    }

    /// Ticks once for each letter, which is the initial of its answer.
    #[track_caller]
    pub fn answers(&mut self, initials: &str) -> &mut Self {
        let mut answered = String::new();
        for _ in initials.chars() {
            answered.extend(format!("{:?}", self.tick()).chars().next());
        }
        assert_eq!(answered, initials);
        self.game.log.clear();
        self
    }

    #[track_caller]
    pub fn abort(&mut self, log: &str) -> &mut Self {
        let (mut tree, mut game, mut open) = self.copy();
        tree.abort_traced(&mut game, |node, event| follow(&mut open, node, event));
        self.tree.end(&mut self.game, true);
        self.compare(&tree, &game, &open);
        assert_eq!((open.len(), &*self.game.take_log()), (0, log));
        self
    }

    #[track_caller]
    pub fn tick(&mut self) -> Status {
        let (mut tree, mut game, mut open) = self.copy();
        let traced = tree.tick_traced(&mut game, self.dt, |node, event| {
            follow(&mut open, node, event);
        });
        let status = self.tree.tick(&mut self.game, self.dt);
        assert_eq!(traced, status, "tracing changed the answer");
        assert_eq!(open.is_empty(), status != Running);
        self.compare(&tree, &game, &open);
        status
    }

    fn copy(&self) -> (T, Game, BTreeSet<usize>) {
        (self.tree.clone(), self.game.clone(), running(&self.tree))
    }

    #[track_caller]
    fn compare(&self, traced: &T, game: &Game, open: &BTreeSet<usize>) {
        assert_eq!(game.log, self.game.log, "tracing changed what happened");
        assert_eq!(
            traced.explain().to_string(),
            self.tree.explain().to_string()
        );
        assert_eq!(*open, running(traced), "the trace and the tree disagree");
        let is_own = |node: &&NodeInfo| {
            self.tree
                .nodes()
                .as_ptr_range()
                .contains(&std::ptr::from_ref(node))
        };
        let path = self.tree.active_path().filter(is_own).map(NodeInfo::id);
        assert_eq!(*open, path.collect(), "the trace and the path disagree");
    }
}

fn running(tree: &impl Tree) -> BTreeSet<usize> {
    let ids = 0..tree.nodes().len();
    ids.filter(|&id| tree.is_running(id)).collect()
}

/// Keeps the set of the outermost tree's nodes that have started and not ended.
fn follow(open: &mut BTreeSet<usize>, node: NodePath<'_>, event: TraceEvent) {
    if let Some(host) = node.hosts().next() {
        assert!(
            open.contains(&host.id()),
            "{node} is {event:?} outside its host"
        );
        return;
    }
    let parent_runs = node.parent().is_none_or(|parent| open.contains(&parent));
    assert!(parent_runs, "{node:?} is {event:?} outside its parent");
    if event == TraceEvent::Started {
        assert!(open.insert(node.id()), "{node:?} started twice");
    } else {
        assert!(open.remove(&node.id()), "{node:?} is {event:?} unstarted");
    }
}
