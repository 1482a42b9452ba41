//! What a picture shows of each node, in any format.

use bt_compiler::catalog;
use bt_compiler::manifest::GameKind;
use bt_compiler::model::{Node, NodeId, Operation, Owner, Tree};

use crate::values::settings;

/// Longer text is cut short, so that one `log` does not stretch the picture.
const MAX_CHARS: usize = 40;

/// A box in the picture. The root is the first, and parents come before their children.
pub struct Card {
    pub title: String,
    /// The name of each setting, which may be empty, and its value.
    pub rows: Vec<(String, String)>,
    pub family: Family,
    pub children: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Root,
    Composite,
    Decorator,
    Subtree,
    /// A leaf that finishes at once.
    Instant,
    /// A leaf that takes time.
    Lasting,
    /// A leaf that runs the game's code.
    Game,
}

pub struct Colors {
    pub fill: &'static str,
    pub border: &'static str,
    pub text: &'static str,
}

impl Family {
    pub const ALL: [Self; 7] = [
        Self::Root,
        Self::Composite,
        Self::Decorator,
        Self::Subtree,
        Self::Instant,
        Self::Lasting,
        Self::Game,
    ];

    fn of(node: &Node) -> Self {
        use catalog::Family::{
            Code, Decorator, Instant, Lasting, Parallel, Scored, Selector, Sequence, Subtree,
        };
        match (node.kind.family, &node.operation) {
            (Code, _) | (_, Operation::Compiled { .. }) => Self::Game,
            (Sequence | Selector | Scored(_) | Parallel, _) => Self::Composite,
            (Decorator, _) => Self::Decorator,
            (Subtree, _) => Self::Subtree,
            (Instant, _) => Self::Instant,
            (Lasting, _) => Self::Lasting,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Root => "top",
            Self::Composite => "composite",
            Self::Decorator => "decorator",
            Self::Subtree => "subtree",
            Self::Instant => "instant",
            Self::Lasting => "lasting",
            Self::Game => "game",
        }
    }

    pub fn colors(self) -> Colors {
        let (fill, border, text) = match self {
            Self::Root => ("#1e293b", "#1e293b", "#ffffff"),
            Self::Composite => ("#dbeafe", "#6ea3ee", "#1e3a8a"),
            Self::Decorator => ("#ede9fe", "#a78bfa", "#4c1d95"),
            Self::Subtree => ("#e2e8f0", "#94a3b8", "#1e293b"),
            Self::Instant => ("#fef3c7", "#e5b13a", "#78350f"),
            Self::Lasting => ("#d1fae5", "#4cbf94", "#064e3b"),
            Self::Game => ("#ffe4e6", "#f58b9b", "#881337"),
        };
        Colors { fill, border, text }
    }
}

impl Card {
    /// The title and the rows, for formats that cannot align columns.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let rows = self.rows.iter().map(|(name, value)| match name.as_str() {
            "" => value.clone(),
            _ => format!("{name} = {value}"),
        });
        std::iter::once(self.title.clone()).chain(rows)
    }
}

pub fn of(name: &str, tree: &Tree, kinds: &[GameKind]) -> Vec<Card> {
    let mut cards = vec![Card {
        title: label(name),
        rows: Vec::new(),
        family: Family::Root,
        children: Vec::new(),
    }];
    add(&mut cards, 0, tree, kinds, 0);
    cards
}

fn add(cards: &mut Vec<Card>, parent: usize, tree: &Tree, kinds: &[GameKind], id: NodeId) {
    let node = &tree[id];
    let kind = match node.operation {
        Operation::Compiled { .. } => &node.head,
        _ => node.kind.key,
    };
    let rows = settings(tree, node, kinds).into_iter();
    let rows = rows.map(|setting| {
        (
            setting.name.unwrap_or_default(),
            label(without_tag(tree, &setting.literal).as_str()),
        )
    });
    let title = match &node.name {
        Some(name) => format!("\"{}\" {}", label(name), label(kind)),
        None => label(kind),
    };
    let index = cards.len();
    cards[parent].children.push(index);
    cards.push(Card {
        title,
        rows: rows.collect(),
        family: Family::of(node),
        children: Vec::new(),
    });
    for &child in &node.children {
        add(cards, index, tree, kinds, child);
    }
}

/// Leaves out the digits that tell a key of one use of a file from those of the others.
fn without_tag(tree: &Tree, literal: &str) -> String {
    let is_own = |_: &_| {
        tree.keys()
            .iter()
            .any(|key| key.owner() != Owner::Agent && literal.contains(&key.name))
    };
    let split = literal.rsplit_once('@').filter(is_own);
    split.map_or_else(|| literal.to_owned(), |(name, _)| format!("{name}\""))
}

/// Cuts a text to one short line, without the characters that XML cannot hold even when they are
/// escaped.
fn label(text: &str) -> String {
    let is_unfit = |c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}');
    let mut chars = text.chars().map(|c| if is_unfit(c) { ' ' } else { c });
    let mut label: String = chars.by_ref().take(MAX_CHARS).collect();
    label.extend(chars.next().map(|_| '…'));
    label
}
