//! The agent's own place in the scene.

use crate::ObjectId;

/// Who and where the agent is.
///
/// ```
/// use bt_core::{ObjectId, host::Body};
///
/// struct Npc {
///     index: u64,
///     x: f32,
///     y: f32,
/// }
///
/// impl Body for Npc {
///     fn id(&self) -> ObjectId {
///         ObjectId(self.index)
///     }
///
///     // A 2D game lies on the ground plane.
///     fn position(&self) -> [f32; 3] {
///         [self.x, 0.0, -self.y]
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "a node asks where the agent is, but `{Self}` cannot say",
    label = "needs `bt_core::host::Body`"
)]
pub trait Body {
    /// The agent's own id, by which it never finds itself or hears its own noise. It must be the id
    /// that [`Find`](super::Find) offers for this agent, and that its noises carry.
    fn id(&self) -> ObjectId;

    /// Where its feet are.
    fn position(&self) -> [f32; 3];
}

/// Which way the agent faces.
#[diagnostic::on_unimplemented(
    message = "a node asks which way the agent faces, but `{Self}` cannot say",
    label = "needs `bt_core::host::Facing`"
)]
pub trait Facing {
    /// The angle about the vertical, in radians: 0 faces +z, and π/2 faces +x.
    fn yaw(&self) -> f32;
}

/// Turns the agent on the spot.
#[diagnostic::on_unimplemented(
    message = "a node turns the agent, but `{Self}` cannot turn",
    label = "needs `bt_core::host::Turn`"
)]
pub trait Turn {
    /// Sets the angle that [`Facing::yaw`] gives from now on. It is between -π and π. Turn the agent
    /// at once, since the node has already limited the speed.
    fn set_yaw(&mut self, yaw: f32);
}
