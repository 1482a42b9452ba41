//! Watches trees as they tick: profiles, recordings and the live view.

pub(crate) mod listener;
pub(crate) mod profile;
#[cfg(feature = "view")]
pub(crate) mod view;
