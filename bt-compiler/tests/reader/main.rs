//! Reading, writing, finding and checking `.tbt` files.

mod declarations;
mod errors;
mod expansion;
mod files;
mod flow;
mod forgiving;
mod invariants;
mod limits;
mod lints;
mod names;
mod properties;
mod reserved;
mod settings;
mod support;
