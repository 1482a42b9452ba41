//! Reading, writing and finding `.tbt` files.

mod errors;
mod files;
mod forgiving;
mod invariants;
mod limits;
mod properties;
mod settings;
mod support;
