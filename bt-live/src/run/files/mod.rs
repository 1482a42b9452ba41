//! Follows the files of trees, and hands each new version to their agents.

mod load;
mod registry;
mod thread;
mod watched;

pub(crate) use load::Loader;
#[cfg(feature = "serde")]
pub(crate) use registry::current_version;
pub use registry::error_of;
#[cfg(feature = "view")]
pub use registry::warnings_of;
pub(crate) use watched::Watched;
