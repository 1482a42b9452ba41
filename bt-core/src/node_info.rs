//! The static description of a node.

use core::fmt;

use crate::machine::{Role, Storage};

/// One node of a tree, as [`Tree::nodes`](crate::Tree::nodes) lists it. It displays as its label,
/// after its name if it has one, as in `"greeting" wait(2)`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct NodeInfo {
    pub(crate) id: u16,
    /// The top node's is 0.
    parent: u16,
    /// This id is one past that of the node's last descendant.
    pub(crate) end: u16,
    pub(crate) lane: u16,
    pub(crate) role: Role,
    pub(crate) storage: Storage,
    line: u32,
    file: &'static str,
    kind: &'static str,
    /// How it displays. Its name and its label are slices of this.
    text: &'static str,
    label_start: u16,
    /// The name of the function that it calls, or the path of the file.
    callee: &'static str,
    #[cfg(feature = "trace")]
    spelling: Spelling,
}

/// The parts of a label, for the live view.
#[cfg(feature = "trace")]
#[derive(Clone, Copy, PartialEq, Eq)]
#[doc(hidden)]
pub struct Spelling {
    pub head: &'static str,
    /// Each given setting has its name, whether the name was written, and its value.
    pub settings: &'static [(&'static str, bool, &'static str)],
}

#[doc(hidden)]
#[must_use]
#[expect(
    clippy::too_many_arguments,
    reason = "one flat call per node compiles fastest"
)]
pub const fn node(
    id: u16,
    end: u16,
    parent: u16,
    lane: u16,
    role: Role,
    kind: &'static str,
    label: &'static str,
    file: &'static str,
    source_line: u32,
) -> NodeInfo {
    NodeInfo {
        id,
        parent,
        end,
        lane,
        role,
        storage: Storage::None,
        line: source_line,
        file,
        kind,
        text: label,
        label_start: 0,
        callee: "",
        #[cfg(feature = "trace")]
        spelling: Spelling {
            head: label,
            settings: &[],
        },
    }
}

impl NodeInfo {
    #[doc(hidden)]
    #[must_use]
    pub const fn __keeping(self, storage: Storage) -> Self {
        Self { storage, ..self }
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn __calling(self, callee: &'static str) -> Self {
        Self { callee, ..self }
    }

    /// `text` is the name in quotes, a space and the label.
    #[doc(hidden)]
    #[must_use]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "a name has at most 256 characters"
    )]
    pub const fn __named(self, text: &'static str) -> Self {
        Self {
            text,
            label_start: (text.len() - self.label().len()) as u16,
            ..self
        }
    }

    pub(crate) fn is_named(&self, name: &str) -> bool {
        let stem = || self.callee.strip_suffix(".tbt")?.rsplit('/').next();
        // A file writes a game's kind by its key.
        let head = || {
            self.label()
                .split('(')
                .next()
                .filter(|_| self.kind == "local")
        };
        self.name() == Some(name)
            || !self.callee.is_empty()
                && (self.callee == name || stem().or_else(head) == Some(name))
    }

    #[cfg(feature = "trace")]
    #[doc(hidden)]
    #[must_use]
    pub const fn __spelled(self, spelling: Spelling) -> Self {
        Self { spelling, ..self }
    }

    #[cfg(feature = "trace")]
    #[doc(hidden)]
    #[must_use]
    pub const fn __spelling(&self) -> Spelling {
        self.spelling
    }

    /// Returns this node as it would be at another place in a table.
    #[cfg(feature = "mods")]
    #[doc(hidden)]
    #[must_use]
    pub fn __moved(self, row_of: impl Fn(u16) -> u16) -> Self {
        let [id, parent, end] = [self.id, self.parent, self.end].map(row_of);
        Self {
            id,
            parent,
            end,
            ..self
        }
    }

    /// Returns the node's index in [`Tree::nodes`](crate::Tree::nodes).
    #[must_use]
    pub const fn id(&self) -> usize {
        self.id as usize
    }

    /// Returns the id of the node's parent. The top node has none.
    #[must_use]
    pub const fn parent(&self) -> Option<usize> {
        if self.id == 0 {
            None
        } else {
            Some(self.parent as usize)
        }
    }

    /// Its kind's key, such as `nav.wander`. A Rust leaf is an `expression`, and a call of a local
    /// subtree or a game-defined kind is `local`. Control flow is `if`, `match`, `while` or `for`.
    #[must_use]
    pub const fn kind(&self) -> &'static str {
        self.kind
    }

    /// How it was written, without its children and cut to 100 characters.
    #[must_use]
    pub const fn label(&self) -> &'static str {
        self.text.split_at(self.label_start as usize).1
    }

    /// The name that `#[name("greeting")]` or a file's `# name` line gives it.
    #[must_use]
    pub fn name(&self) -> Option<&'static str> {
        let quoted = &self.text[..usize::from(self.label_start)];
        quoted.strip_prefix('"')?.strip_suffix("\" ")
    }

    /// The Rust or `.tbt` file that it was written in.
    #[must_use]
    pub const fn file(&self) -> &'static str {
        self.file
    }

    /// Returns the node's line in its file, counted from 1.
    #[must_use]
    pub const fn line(&self) -> u32 {
        self.line
    }

    /// Iterates over the node's parent, its parent's parent, and so on.
    pub(crate) fn ancestors<'a>(
        &self,
        nodes: &'a [Self],
    ) -> impl Iterator<Item = &'a Self> + use<'a> {
        let parent = |node: &Self| node.parent().map(|parent| &nodes[parent]);
        core::iter::successors(parent(self), move |node| parent(node))
    }

    pub(crate) fn children<'a>(
        &self,
        nodes: &'a [Self],
    ) -> impl Iterator<Item = &'a Self> + Clone + use<'a> {
        let end = self.end;
        let child = move |id: u16| (id < end).then(|| &nodes[usize::from(id)]);
        core::iter::successors(child(self.id + 1), move |previous| child(previous.end))
    }

    #[cfg(any(feature = "serde", feature = "trace"))]
    pub(crate) fn contains(&self, id: u16) -> bool {
        (self.id..self.end).contains(&id)
    }
}

impl fmt::Debug for NodeInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "#{} {} ({}:{})",
            self.id, self.text, self.file, self.line
        )
    }
}

impl fmt::Display for NodeInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.text)
    }
}
