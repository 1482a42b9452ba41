//! The hashes by which a save knows its tree. Saves store them, so they must never change.

use crate::model::{NodeId, Tree, Value};

/// What the macro knows about a node and the model does not, as text without white space.
#[derive(Debug)]
pub struct Description {
    /// The types of the state that it saves, and a game-defined kind's key.
    pub types: String,
    /// Its head and settings as written.
    pub wording: String,
}

/// Hashes of the tree's shape, of its wording in order, and of its wording in any order.
pub fn fingerprint(tree: &Tree, describe: impl Fn(NodeId) -> Description) -> [u64; 3] {
    let (mut shape, mut in_order, mut in_any_order) = (FNV_START, FNV_START, 0_u64);
    for (id, node) in tree.nodes.iter().enumerate() {
        let Description { types, wording } = describe(id);
        // It decides what a `when` remembers.
        let aborts = match node.setting("aborts") {
            Value::Choice(mode) => mode,
            _ => "",
        };
        shape = fnv(
            shape,
            &format!(
                "{} {} {aborts} {types}\n",
                node.kind.key,
                node.children.len()
            ),
        );
        let line = format!("{wording}\n");
        in_order = fnv(in_order, &line);
        in_any_order = in_any_order.wrapping_add(fnv(FNV_START, &line));
    }
    [shape, in_order, in_any_order]
}

const FNV_START: u64 = 0xcbf2_9ce4_8422_2325;

/// 64-bit FNV-1a. The standard library's hasher may differ from one release to the next.
fn fnv(hash: u64, text: &str) -> u64 {
    text.bytes().fold(hash, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}
