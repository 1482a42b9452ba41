//! What a node is known by after its tree has been patched. `docs/patches.md` has the rules, and
//! bt-core's `patch` module applies them.
//!
//! Saves store these hashes, so no hash here may ever change.

mod keys;
mod reading;
mod text;
mod uses;

pub use keys::Identity;
pub use reading::{Reading, Shape, ValueType, holders, may_start, value_type};
pub use text::{hash_of_field, mix};
pub(crate) use uses::{UseOfFile, known_by, tags_of_uses};
