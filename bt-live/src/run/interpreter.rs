//! A tree that is only ever a file.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bt_compiler::files::{Search, absolute, canonical};
use bt_compiler::model;
use bt_core::__private::{
    Bindings, ClockStep, Compiled, DynTree, EveryHost, Hosts, IDLE, NoBody, Pacing, Reloadable,
    Sealed, State, forward_tree, nest,
};
use bt_core::host::{
    Body, Events, Facing, Find, Hearing, Locate, Navigate, Random, Sight, Turn, Waypoints,
};
use bt_core::{NodeInfo, NodePath, Status, Task, Trace, TraceEvent, Tree};

use crate::run::error::LoadError;
use crate::run::files::{Loader, Watched};
use crate::run::reloading::Reloading;
use crate::run::version::{Rust, StandIns};

/// Runs a `.tbt` file that was never compiled, exactly as `include_tree!` would.
///
/// It ticks, as a [`Task`], with any context that has the eleven [host traits](bt_core::host). The
/// file cannot hold `call` nodes or game-defined kinds, since those are Rust. Clone it for more
/// agents: they share one copy of the file.
///
/// ```no_run
/// use bt_core::prelude::*;
/// use bt_live::Interpreter;
///
/// let mut guard = Interpreter::watch("assets/AI/Guard.tbt")?;
/// guard.set_keys("alert true")?;
/// println!("{}", guard.explain());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Interpreter {
    agent: Reloading<NoRust>,
    /// The files are followed for as long as an agent holds this.
    files: Arc<Watched>,
}

impl Interpreter {
    /// Reads a file and its subtrees, which are looked for in its folder and each one above it, up
    /// to the root of the crate that it is in.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, has a mistake, or needs Rust.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        open(path.as_ref(), Opening::default())
    }

    /// Like [`load`](Self::load), and goes over to the new version whenever one of the files is
    /// saved. It keeps its keys, and as much of its run as a saved game would.
    ///
    /// # Errors
    ///
    /// If the first version cannot be loaded. Later mistakes show in [`error`](Self::error).
    pub fn watch(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let opening = Opening {
            watches: true,
            ..Opening::default()
        };
        open(path.as_ref(), opening)
    }

    /// Why the files as they are now cannot run, while the last good version does.
    #[must_use]
    pub fn error(&self) -> Option<LoadError> {
        self.agent.error()
    }
}

/// How a tool opens a file.
#[derive(Clone, Default)]
pub struct Opening {
    /// An asset folder that wins over any other.
    pub assets: Option<PathBuf>,
    /// This is true if the interpreter reloads its files.
    pub watches: bool,
    /// Without stand-ins, a file cannot hold the game's kinds or call its methods.
    pub stand_ins: Option<StandIns>,
    /// What an editor has in place of some files.
    pub unsaved: Vec<(PathBuf, Vec<u8>)>,
}

/// Loads a file.
///
/// # Errors
///
/// If a file cannot be read, has a mistake, or needs Rust.
pub fn open(path: &Path, opening: Opening) -> Result<Interpreter, LoadError> {
    // The game may change its folder later.
    let path = absolute(path);
    let file = canonical(&path);
    let is_tool = opening.stand_ins.is_some();
    let loader = Loader {
        name: None,
        search: Search::around(&file, opening.assets.as_deref().map(absolute)),
        paths: vec![path],
        base: absolute(Path::new(".")),
        unsaved: opening.unsaved,
        rust: Rust {
            stand_ins: opening.stand_ins,
            ..Rust::of::<NoRust, dyn EveryHost>()
        },
    };
    let watched = Watched::load(loader, &[])?;
    // A tool has told of them already.
    if !is_tool {
        watched.warn();
    }
    if opening.watches {
        watched.follow();
    }
    Ok(Interpreter {
        agent: Reloading::following(NoRust, Arc::clone(&watched.versions)),
        files: watched,
    })
}

/// Has an agent go over to the tree of another on its next tick, as after a save of its own file.
pub fn go_over(agent: &mut Interpreter, to: &Interpreter) {
    agent.files = Arc::clone(&to.files);
    agent.agent.follow(Arc::clone(&agent.files.versions));
}

/// The checked tree that it runs, whose nodes have the ids of [`Tree::nodes`].
#[must_use]
#[expect(clippy::missing_panics_doc, reason = "it cannot happen")]
pub fn model_of(interpreter: &Interpreter) -> &model::Tree {
    &interpreter
        .agent
        .program()
        .expect("it has had a version since it was opened")
        .tree
}

/// Interprets another file, once and for all, with an included tree's Rust. Tests hold that to the
/// same file compiled.
///
/// # Errors
///
/// If the file cannot run with that Rust.
#[expect(clippy::missing_panics_doc, reason = "only tests call it")]
pub fn interpreting<T: Bindings<C>, C: ?Sized>(
    tree: T,
    path: &str,
) -> Result<Reloading<T>, LoadError> {
    let source = T::source().expect("the tree is an included one");
    let loader = Loader {
        paths: vec![path.into()],
        ..Loader::new::<T>(source, Rust::of::<T, C>())
    };
    let watched = Watched::load(loader, tree.nodes())?;
    Ok(Reloading::following(tree, Arc::clone(&watched.versions)))
}

impl fmt::Debug for Interpreter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.tree_name();
        f.debug_tuple("Interpreter").field(&name).finish()
    }
}

impl Sealed for Interpreter {
    forward_tree!(|this| this.agent);
}

impl<C: ?Sized> Task<C> for Interpreter
where
    C: Random + Events + Body + Facing + Turn + Locate + Find + Sight,
    C: Hearing + Navigate + Waypoints,
{
    #[inline]
    fn tick(&mut self, cx: &mut C, dt: f32) -> Status {
        self.agent.tick(cx, dt)
    }

    fn pause(&mut self, cx: &mut C) {
        self.agent.pause(cx);
    }

    fn resume(&mut self, cx: &mut C) {
        self.agent.resume(cx);
    }

    fn end(&mut self, cx: &mut C, _: bool) {
        self.agent.abort(cx);
    }

    nest!(C);
}

impl<C: ?Sized> Trace<C> for Interpreter
where
    C: Random + Events + Body + Facing + Turn + Locate + Find + Sight,
    C: Hearing + Navigate + Waypoints,
{
    fn tick_traced(
        &mut self,
        cx: &mut C,
        dt: f32,
        listener: impl FnMut(NodePath<'_>, TraceEvent),
    ) -> Status {
        self.agent.tick_traced(cx, dt, listener)
    }

    fn abort_traced(&mut self, cx: &mut C, listener: impl FnMut(NodePath<'_>, TraceEvent)) {
        self.agent.abort_traced(cx, listener);
    }
}

impl<C: ?Sized> Bindings<C> for NoRust
where
    C: Random + Events + Body + Facing + Turn + Locate + Find + Sight,
    C: Hearing + Navigate + Waypoints,
{
    fn hosts() -> Hosts<C> {
        Hosts::all()
    }
}

/// A compiled tree with no nodes and no fields, for the first version to take over from.
#[derive(Clone)]
struct NoRust;

impl Reloadable for NoRust {
    type Body = NoBody;
}

impl Sealed for NoRust {
    fn __as_dyn(&self) -> &dyn DynTree {
        self
    }

    fn __as_dyn_mut(&mut self) -> &mut dyn DynTree {
        self
    }

    fn __move_clock(&mut self, _: ClockStep) {}

    fn __pacing(&mut self) -> Option<&mut Pacing> {
        None
    }
}

impl Compiled for NoRust {
    type State = Self;

    const NAME: &'static str = "";

    fn state(&self) -> &Self {
        self
    }

    fn state_mut(&mut self) -> &mut Self {
        self
    }
}

impl State for NoRust {
    const NODES: &'static [NodeInfo] = &[];

    fn place(&self, _: u16) -> u16 {
        IDLE
    }
}

impl<C: ?Sized> Task<C> for NoRust {
    fn tick(&mut self, _: &mut C, _: f32) -> Status {
        Status::Failure
    }
}

impl<C: ?Sized> Trace<C> for NoRust {
    fn tick_traced(
        &mut self,
        _: &mut C,
        _: f32,
        _: impl FnMut(NodePath<'_>, TraceEvent),
    ) -> Status {
        Status::Failure
    }

    fn abort_traced(&mut self, _: &mut C, _: impl FnMut(NodePath<'_>, TraceEvent)) {}
}
