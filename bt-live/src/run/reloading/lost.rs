//! The tasks and moves that a save has lost to a patch, until the first tick ends them.

use bt_core::__private::{
    Bindings, BodyAction, BodyCall, GameKind, Holder, Move, NO_TIME, Reach, Setting, reach,
};
use bt_core::Status;

#[derive(Clone)]
#[cfg_attr(
    not(feature = "serde"),
    expect(dead_code, reason = "only a save loses any")
)]
pub(super) enum LostTask<B> {
    Move(Move),
    /// The task is all that runs in a body of its own, at the holder's node.
    InBody {
        body: B,
        kind: &'static GameKind,
        holder: Holder<'static>,
        is_decorator: bool,
    },
}

impl<B> LostTask<B> {
    #[cold]
    pub fn end<T: Bindings<C, Body = B>, C: ?Sized>(self, compiled: &mut T, cx: &mut C) {
        let mut game = reach(compiled, cx);
        match self {
            // A game that no longer has a mover has none to stop.
            Self::Move(asked) if T::hosts().navigate.is_some() => asked.abort(game.host()),
            Self::Move(_) => {}
            Self::InBody { mut body, kind, .. } => {
                let defaults = kind.parameters.iter().map(|parameter| parameter.default);
                let settings: Vec<_> = defaults
                    .map(|default| default.unwrap_or(Setting::Default))
                    .collect();
                let call = BodyCall {
                    keys: &(),
                    action: BodyAction::Abort,
                    dt: NO_TIME,
                    settings: &settings,
                    listener: &mut |_, _| {},
                };
                _ = game.step_body(&mut body, call, &mut |_, _, _, _| Status::Failure);
            }
        }
    }
}

impl<B: PartialEq> PartialEq for LostTask<B> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Move(own), Self::Move(other)) => own == other,
            (Self::InBody { body, .. }, Self::InBody { body: other, .. }) => body == other,
            _ => false,
        }
    }
}
