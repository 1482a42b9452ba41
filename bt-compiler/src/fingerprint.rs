//! The hashes by which saves of versions 1 and 3 know their tree. Only their readers need these.
//!
//! Those saves store them, so nothing here may ever change. That is why this file spells a node for
//! itself, though labels happen to read alike.

use crate::catalog::Kind;
use crate::model::{Aborts, Control, Node, NodeId, Operation, Spelled, Tree};
use crate::source::{Origin, Sources};
use crate::syntax::{Local, Written};

/// What tells an edited tree from one that has only been tuned.
#[derive(Debug)]
pub struct Fingerprint {
    /// Hashes of the tree's shape, of its wording in order, and of its wording in any order.
    pub hashes: [u64; 3],
    /// Three characters for each node that its words tell from others of its kind, hashed from
    /// those words without their numbers. They show a swap that came with other changes.
    /// After a colon come three for the name and three for the body of each subtree that is called.
    pub marks: String,
    /// These are the nodes that have the marks before the colon.
    pub marked: Vec<NodeId>,
    /// These are their marks as they were if each task and slot had `events = true`, which is gone.
    pub marks_with_events: String,
}

/// JavaScript, and tools such as `jq`, would round a longer hash.
const HASH_BITS: u32 = 48;

/// Takes a tree's fingerprint.
#[must_use]
pub fn fingerprint(tree: &Tree, locals: &[Local]) -> Fingerprint {
    let (mut shapes, mut in_order, mut marks) = (String::new(), String::new(), String::new());
    let (mut in_any_order, mut marks_with_events) = (0_u64, String::new());
    let (mut nameless, mut calls) = (Vec::new(), Vec::new());
    for (id, node) in tree.nodes().iter().enumerate() {
        let wording = squeezed(&wording(node));
        shapes += &shape(node);
        in_order.extend([&wording, "\n"]);
        in_any_order = in_any_order.wrapping_add(hash(&wording));
        if is_marked(node) {
            marks.extend(mark(&without_numbers(&wording)));
            let had_events = matches!(
                node.operation,
                Operation::Task { .. } | Operation::Slot { .. }
            );
            let former = wording
                .strip_suffix(')')
                .filter(|_| had_events)
                .map(|start| format!("{start},events=true)"));
            marks_with_events.extend(mark(&without_numbers(former.as_ref().unwrap_or(&wording))));
        }
        calls.extend(callee(node, locals).map(|name| (name, tree.span(id))));
        // Renaming a subtree does not change the body of its caller.
        nameless.push(match node.operation {
            Operation::Subtree { .. } => String::new(),
            Operation::Local { .. } => wording.replacen(&node.head, "", 1),
            _ => wording,
        });
    }
    marks.extend((!calls.is_empty()).then_some(':'));
    for (name, span) in calls {
        marks.extend([mark(&name), mark(&nameless[span][1..].join("\n"))].concat());
    }
    let hashes = [hash(&shapes), hash(&in_order), in_any_order];
    Fingerprint {
        hashes: hashes.map(|hash| hash % (1 << HASH_BITS)),
        marks,
        marks_with_events,
        marked: (0..tree.nodes().len())
            .filter(|&id| is_marked(&tree[id]))
            .collect(),
    }
}

/// Returns the three hashes by which version 3 knows each node: of it and its ancestors, of its
/// branch, and of the smallest branch above it that forks. None depends on a number.
#[must_use]
pub fn labels(tree: &Tree, sources: &Sources) -> Vec<[u64; 3]> {
    let own: Vec<_> = (0..tree.nodes().len())
        .map(|id| own_text(tree, id, sources))
        .collect();
    let mut branches = vec![0; own.len()];
    for (id, node) in tree.nodes().iter().enumerate().rev() {
        let children = node.children.iter();
        branches[id] = children.fold(hash(&own[id]), |so_far, &child| {
            hash(&format!("{so_far} {}", branches[child]))
        });
    }
    let mut by_id: Vec<[u64; 3]> = Vec::new();
    for (id, node) in tree.nodes().iter().enumerate() {
        let path = hash(&format!(
            "{} {}",
            node.parent.map_or(0, |parent| by_id[parent][0]),
            own[id]
        ));
        let fork = tree
            .ancestors(id)
            .find(|&ancestor| tree[ancestor].children.len() > 1);
        by_id.push(
            [path, branches[id], branches[fork.unwrap_or(0)]].map(|hash| hash % (1 << HASH_BITS)),
        );
    }
    by_id
}

/// Its kind, its types and its words, what it is to its parent, and its id in a file.
fn own_text(tree: &Tree, id: NodeId, sources: &Sources) -> String {
    let node = &tree[id];
    let part = node.parent.and_then(|parent| {
        let parent = &tree[parent];
        let index = parent.children.binary_search(&id).ok()?;
        let pattern = parent
            .control()
            .and_then(|control| control.patterns.get(index));
        let is_by_place = parent.control().is_some()
            || parent.branch().is_some()
            || matches!(parent.operation, Operation::Branch);
        pattern
            .map(|pattern| squeezed(&pattern.rust.text))
            .or(is_by_place.then(|| index.to_string()))
    });
    let in_file = match node.origin {
        Origin::File(span) => {
            let file = &sources[span.file];
            let lead = &file.text[file.line_start(file.line(span.start))..span.start];
            lead.split_whitespace().next_back()
        }
        Origin::Token(_) => None,
    };
    // Each arm answers for its own pattern.
    let (mode, types) = mode_and_types(node);
    let types = if node.control().is_some() {
        types.split('|').next().unwrap_or("")
    } else {
        &types
    };
    let words = without_numbers(&squeezed(&wording(node)));
    [
        node.kind.key,
        mode,
        types,
        &words,
        &part.unwrap_or_default(),
        in_file.unwrap_or(""),
    ]
    .join("\n")
}

/// The name of the subtree that a node calls. A game's kind goes by its function's.
fn callee(node: &Node, locals: &[Local]) -> Option<String> {
    match &node.operation {
        Operation::Local { local, .. } => Some(locals[*local].name.clone()),
        Operation::Subtree { tree, .. } => {
            Some(tree.spellings.last()?.to_lowercase().replace('\\', "/"))
        }
        _ => None,
    }
}

/// What decides the meaning of a node's saved state.
fn shape(node: &Node) -> String {
    let (mode, types) = mode_and_types(node);
    format!("{} {} {mode} {types}\n", node.kind.key, node.children.len())
}

fn mode_and_types(node: &Node) -> (&'static str, String) {
    let (mut mode, mut types) = ("", String::new());
    match &node.operation {
        Operation::Task { value, .. } | Operation::Decorate { value, .. } => {
            types = squeezed(&value.ty.text);
        }
        Operation::Slot { field, .. } => types = squeezed(&field.rust.text),
        Operation::When { aborts, watch, .. } => {
            mode = match aborts {
                Aborts::None => "none",
                Aborts::OwnBranch => "own_branch",
                Aborts::LowerPriority => "lower_priority",
                Aborts::Both => "both",
            };
            for watched in watch {
                let ty = watched.ty.as_ref().map_or("Value", |ty| &ty.text);
                types += &squeezed(&format!("{}:{ty},", watched.field));
            }
        }
        Operation::Local { evaluated, .. } => {
            if let Origin::File(_) = node.origin {
                types = node.head.to_lowercase();
            }
            for argument in evaluated {
                let ty = squeezed(&argument.ty.text);
                types.extend([",", &argument.parameter.to_string(), ":", &ty]);
            }
        }
        Operation::ForRange(_) => mode = "range",
        _ => {}
    }
    if let Some(Control {
        subject: Some(subject),
        patterns,
        ..
    }) = node.control()
    {
        let patterns = patterns.iter().filter(|pattern| !pattern.names.is_empty());
        types = squeezed(&subject.ty.text);
        types.extend(patterns.map(|pattern| squeezed(&format!("|{}", pattern.rust.text))));
    }
    (mode, types)
}

fn wording(node: &Node) -> String {
    let spell = |setting: &Spelled| {
        let value = match &setting.value {
            Written::Rust(rust) => rust.text.clone(),
            Written::Text { text, .. }
                if text.parse::<f32>().is_ok() || text.parse::<bool>().is_ok() =>
            {
                text.clone()
            }
            Written::Text { verbatim, .. } => format!("\"{verbatim}\""),
        };
        if setting.is_named {
            format!("{}={value}", setting.name)
        } else {
            value
        }
    };
    let settings: Vec<_> = node.written.iter().map(spell).collect();
    match &node.operation {
        Operation::Expression(expression) => expression.rust.text.clone(),
        _ if settings.is_empty() => head(node),
        _ => format!("{}({})", head(node), settings.join(",")),
    }
}

/// In Rust source, a kind whose name is not reserved is hashed with an `@`, written or not.
fn head(node: &Node) -> String {
    let is_bare = matches!(node.origin, Origin::Token(_)) && node.head == node.kind.name();
    let is_named = Kind::by_key(node.kind.key).is_some();
    let sigil = if is_bare && is_named && !node.kind.is_reserved() {
        "@"
    } else {
        ""
    };
    format!("{sigil}{}", node.head)
}

/// The text without white space, or the comma that rustfmt adds when it breaks a list over lines.
fn squeezed(text: &str) -> String {
    let text: String = text.split_whitespace().collect();
    text.replace(",>", ">")
        .replace(",)", ")")
        .replace(",]", "]")
        .replace(",}", "}")
}

fn is_marked(node: &Node) -> bool {
    use Operation::{Local, Service, When};
    node.children.is_empty()
        || node.control().is_some()
        || matches!(node.operation, When { .. } | Service { .. } | Local { .. })
}

fn mark(text: &str) -> [char; 3] {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    let [a, b, c, ..] = hash(text).to_le_bytes();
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
pub(crate) fn hash(text: &str) -> u64 {
    let fnv = text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    let mixed = (fnv ^ (fnv >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ (mixed >> 32)
}
