//! The sizes beyond which a tree is refused.

/// The largest `.tbt` file, in bytes.
pub const MAX_FILE_BYTES: usize = 4 << 20;

/// The most levels of nodes beneath a top node. Calls of subtrees count; a file's `root` does not.
pub const MAX_DEPTH: usize = 128;

/// The most nodes in a tree, after its subtrees are expanded.
pub const MAX_NODES: usize = 10_000;

/// The most `param`, `key` and `local` lines in a tree, after its subtrees are expanded.
pub const MAX_DECLARATIONS: usize = 10_000;

/// The most arms of one `@match`, each of which is a level of the generated code.
pub const MAX_ARMS: usize = 128;

/// The most settings on one `node` line of a file.
pub const MAX_SETTINGS: usize = 64;

/// The most bytes in the keys and settings of a tree's files, after its subtrees are expanded.
pub const MAX_TEXT_BYTES: usize = 16 << 20;

/// The most lines in a file, besides blank ones and comments. A tree of [`MAX_NODES`] needs two
/// for each node, and the rest is room for loose ones.
pub const MAX_LINES: usize = 5 * MAX_NODES;

/// The most characters in the name of a key, a method or a node.
pub const MAX_NAME_CHARS: usize = 256;

/// The most bytes in all the files of a mod.
pub const MAX_MOD_BYTES: usize = 1 << 20;

/// The most events of one name that an `event.take` can keep waiting.
pub const MAX_QUEUE: u32 = 64;
