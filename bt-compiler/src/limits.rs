//! The sizes beyond which a tree is refused.

/// The largest `.tbt` file, in bytes.
pub const MAX_FILE_BYTES: usize = 4 << 20;

/// The most levels of nodes beneath a top node. Calls of subtrees count; a file's `root` does not.
pub const MAX_DEPTH: usize = 128;

/// The most nodes in a tree, after its subtrees are expanded.
pub const MAX_NODES: usize = 10_000;

/// The most settings on one `node` line of a file.
pub const MAX_SETTINGS: usize = 64;
