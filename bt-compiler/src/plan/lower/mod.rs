//! Each flow as steps. They are written for clarity, with many jumps to jumps; `blocks` tidies up.
//!
//! A node that finishes leaves its lane where it was unless an abort could be seen. That is safe
//! because every path out of a tick moves the lane, and because jumps only go forward: no later
//! step of this tick looks for a node that lies behind.

mod aborts;
mod composites;
mod control;
mod decorators;
mod dispatch;
mod functions;
mod holds;
mod leaves;
mod lowering;
mod messages;
mod nodes;
mod observers;
mod sleep;
mod waiting;

pub use functions::Function;
pub use lowering::Mode;
