//! Follows the files of trees, and hands each new version to their agents.

mod following;
mod load;
mod registry;
mod thread;
mod watched;

pub use following::Following;
pub(crate) use load::Loader;
pub use registry::error_of;
#[cfg(feature = "view")]
pub use registry::warnings_of;
pub(crate) use watched::Watched;
