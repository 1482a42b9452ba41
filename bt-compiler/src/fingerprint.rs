//! The hashes by which a save knows its tree. Saves store them, so they must never change.

use crate::catalog::Rule;
use crate::model::{Node, NodeId, Tree, Value};

/// What the macro knows about a node and the model does not, as text without white space.
#[derive(Debug)]
pub struct Description {
    /// The types of the state that it saves, and a game-defined kind's key.
    pub types: String,
    /// Its head and settings as written.
    pub wording: String,
}

/// What tells an edited tree from one that has only been tuned.
#[derive(Debug)]
pub struct Fingerprint {
    /// Hashes of the tree's shape, of its wording in order, and of its wording in any order.
    pub hashes: [u64; 3],
    /// Three characters for each node that its words tell from others of its kind, hashed from
    /// those words without their numbers. They show a swap that came with other changes.
    pub marks: String,
}

/// JavaScript, and tools such as `jq`, would round a longer hash.
const HASH_BITS: u32 = 48;

/// Takes a tree's fingerprint.
pub fn fingerprint(tree: &Tree, describe: impl Fn(NodeId) -> Description) -> Fingerprint {
    let (mut shape, mut in_order, mut marks) = (String::new(), String::new(), String::new());
    let mut in_any_order = 0_u64;
    for (id, node) in tree.nodes.iter().enumerate() {
        let Description { types, wording } = describe(id);
        // It decides what a `when` remembers.
        let aborts = match node.setting("aborts") {
            Value::Choice(mode) => mode,
            _ => "",
        };
        let children = node.children.len().to_string();
        shape.extend([
            node.kind.key,
            " ",
            &children,
            " ",
            aborts,
            " ",
            &types,
            "\n",
        ]);
        in_order.extend([&wording, "\n"]);
        in_any_order = in_any_order.wrapping_add(hash(&wording));
        if is_marked(node) {
            marks.extend(mark(&wording));
        }
    }
    let hashes = [hash(&shape), hash(&in_order), in_any_order];
    Fingerprint {
        hashes: hashes.map(|hash| hash % (1 << HASH_BITS)),
        marks,
    }
}

fn is_marked(node: &Node) -> bool {
    node.children.is_empty() || matches!(node.rule(), Rule::When | Rule::Service | Rule::Local)
}

fn mark(wording: &str) -> [char; 3] {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    let [a, b, c, ..] = hash(&without_numbers(wording)).to_le_bytes();
    [a, b, c].map(|byte| char::from(DIGITS[usize::from(byte % 64)]))
}

/// Drops the words that begin with a digit, and all dots and minus signs.
fn without_numbers(wording: &str) -> String {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let pieces = wording.split_inclusive(|c| !in_word(c));
    pieces
        .map(|piece| {
            if piece.starts_with(|c: char| c.is_ascii_digit()) {
                piece.trim_start_matches(in_word)
            } else {
                piece
            }
        })
        .flat_map(|piece| piece.split(['.', '-']))
        .collect()
}

/// 64-bit FNV-1a, since the standard library's hasher may differ from one release to the next.
/// Its results are then mixed, or their sum would miss one digit going up as another goes down.
fn hash(text: &str) -> u64 {
    let fnv = text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    let mixed = (fnv ^ (fnv >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ (mixed >> 32)
}
