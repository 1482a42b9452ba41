//! Many agents, of whom only those with something to do are ticked.

mod agents;
mod batch;
mod bit_set;
mod calendar;
mod id;
mod member;
#[cfg(feature = "serde")]
mod save;

pub use agents::Crowd;
pub use batch::Batch;
pub use id::AgentId;
