//! What profiles, recorders and the live view have in common: they listen to a tick.

use bt_core::__private::Listener as OnEvent;
use bt_core::{NodePath, Status, Trace, TraceEvent, Tree};

/// Something that watches a tree tick: a [`Profile`](crate::Profile), a `Recorder`, or one agent of a
/// `LiveView`. The tree keeps its type, so it is saved, nested and put to sleep as ever.
///
/// A tuple of listeners listens together, and an `Option` of one listens while it is there.
///
/// ```
/// use bt_core::prelude::*;
/// use bt_live::{Listener, Profile};
///
/// behavior_tree! {
///     struct Sleeper;
///     fn tick(&mut self, cx: &mut (), dt: f32) { wait(1.0) }
/// }
///
/// let (mut sleeper, mut session, mut level) = (Sleeper::new(), Profile::new(), Some(Profile::new()));
/// (&mut session, &mut level).tick(&mut sleeper, &mut (), 1.0);
/// assert_eq!(session.nodes()[0].successes, 1);
/// ```
pub trait Listener {
    /// Ticks the tree exactly as its own `tick` would, and listens.
    fn tick<T: Trace<C>, C: ?Sized>(&mut self, tree: &mut T, cx: &mut C, dt: f32) -> Status {
        self.tick_traced(tree, cx, dt, |_, _| {})
    }

    /// Ticks the tree and listens, with a closure that listens too.
    fn tick_traced<T: Trace<C>, C: ?Sized>(
        &mut self,
        tree: &mut T,
        cx: &mut C,
        dt: f32,
        mut listener: impl FnMut(NodePath<'_>, TraceEvent),
    ) -> Status {
        let action = Action::on(tree, Some(dt));
        self.__listen(&mut Direct { tree, cx }, action, &mut listener)
    }

    /// Aborts the tree exactly as its own `abort` would, and listens.
    fn abort<T: Trace<C>, C: ?Sized>(&mut self, tree: &mut T, cx: &mut C) {
        let action = Action::on(tree, None);
        self.__listen(&mut Direct { tree, cx }, action, &mut |_, _| {});
    }

    /// Has the subject act, and hands each event on.
    #[doc(hidden)]
    fn __listen(
        &mut self,
        subject: &mut dyn Subject,
        action: Action,
        on_event: OnEvent<'_>,
    ) -> Status;
}

/// A tick or an abort.
#[derive(Clone, Copy)]
pub struct Action {
    /// An abort has none.
    pub(super) dt: Option<f32>,
    /// The seconds that the tree has slept since a listener last saw it.
    pub(super) slept: f32,
}

impl Action {
    fn on(tree: &mut impl Tree, dt: Option<f32>) -> Self {
        let slept = tree
            .__pacing()
            .map_or(0.0, bt_core::__private::Pacing::take_slept);
        Self { dt, slept }
    }
}

/// A tree and its context with their types hidden, and the listeners that are nearer to them.
pub trait Subject {
    fn type_name(&self) -> &'static str;
    fn tree(&mut self) -> &mut dyn Tree;
    fn act(&mut self, action: Action, on_event: OnEvent<'_>) -> Status;
}

struct Direct<'a, T, C: ?Sized> {
    tree: &'a mut T,
    cx: &'a mut C,
}

impl<T: Trace<C>, C: ?Sized> Subject for Direct<'_, T, C> {
    fn type_name(&self) -> &'static str {
        std::any::type_name::<T>()
    }

    fn tree(&mut self) -> &mut dyn Tree {
        self.tree
    }

    fn act(&mut self, action: Action, on_event: OnEvent<'_>) -> Status {
        let Some(dt) = action.dt else {
            self.tree.abort_traced(self.cx, on_event);
            return Status::Failure;
        };
        self.tree.tick_traced(self.cx, dt, on_event)
    }
}

struct Through<'a, L> {
    listener: &'a mut L,
    subject: &'a mut dyn Subject,
}

impl<L: Listener> Subject for Through<'_, L> {
    fn type_name(&self) -> &'static str {
        self.subject.type_name()
    }

    fn tree(&mut self) -> &mut dyn Tree {
        self.subject.tree()
    }

    fn act(&mut self, action: Action, on_event: OnEvent<'_>) -> Status {
        self.listener.__listen(self.subject, action, on_event)
    }
}

impl<L: Listener> Listener for &mut L {
    fn __listen(
        &mut self,
        subject: &mut dyn Subject,
        action: Action,
        on_event: OnEvent<'_>,
    ) -> Status {
        L::__listen(self, subject, action, on_event)
    }
}

impl<L: Listener> Listener for Option<L> {
    fn __listen(
        &mut self,
        subject: &mut dyn Subject,
        action: Action,
        on_event: OnEvent<'_>,
    ) -> Status {
        match self {
            Some(listener) => listener.__listen(subject, action, on_event),
            None => subject.act(action, on_event),
        }
    }
}

impl<A: Listener, B: Listener> Listener for (A, B) {
    fn __listen(
        &mut self,
        subject: &mut dyn Subject,
        action: Action,
        on_event: OnEvent<'_>,
    ) -> Status {
        let mut subject = Through {
            listener: &mut self.1,
            subject,
        };
        self.0.__listen(&mut subject, action, on_event)
    }
}

impl<A: Listener, B: Listener, C: Listener> Listener for (A, B, C) {
    fn __listen(
        &mut self,
        subject: &mut dyn Subject,
        action: Action,
        on_event: OnEvent<'_>,
    ) -> Status {
        (&mut self.0, (&mut self.1, &mut self.2)).__listen(subject, action, on_event)
    }
}
