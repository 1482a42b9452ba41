//! Where each node's state lives.
//!
//! A *lane* is a program counter: it names the one node at which its region rests, and holds that
//! node's state. The nodes above it keep theirs in *arrays*, one for each of bt-core's types, or in
//! *cells*. All but memory is handed out like a stack, so that nodes which cannot run together
//! share it. A lane under a reactive node has a *spare*, where a rival waits while another branch
//! starts. In a variable, a panic would drop its tasks.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use heck::ToSnakeCase;

use super::allocate::allocate;
use super::flow::{Flow, Keeps, Role};
use super::kinds::Recipe;
use super::shape::Purpose;
use super::steps::{Member, Type};
use crate::identity::{holders, may_start, value_type};
use crate::inboxes::{Inbox, inboxes};
use crate::model::{NodeId, Stored, Tree};

/// rustc's time for one `match` grows with the enum, so a longer lane is an enum of enums.
const MOST_PLACES: usize = 320;
const CHUNK: usize = 128;
/// A tree has room for this many lost tasks, if it has as many types of task.
const FEW_LOST: usize = 3;

/// The running state of a whole tree.
#[derive(Debug, Default)]
pub struct Layout {
    /// Each node's share.
    pub shares: Vec<Share>,
    /// The nodes that each lane can rest at.
    pub lanes: Vec<Vec<NodeId>>,
    /// The lanes that have a spare.
    pub spares: BTreeSet<usize>,
    /// The types in each variant of each cell. The lane tells whose they are, so nodes with the
    /// same types share a variant.
    pub cells: Vec<Vec<Vec<Type>>>,
    /// The arrays.
    pub arrays: Vec<Array>,
    /// The room for each of the tree's events.
    pub inboxes: Vec<Inbox>,
    /// Whether any node reads the clock.
    pub has_clock: bool,
    /// Whether any node needs to know the length of a frame, or can sleep.
    pub has_pacing: bool,
    /// The first node that asks where the agent began, if any does.
    pub first_wanderer: Option<NodeId>,
    /// Whether it counts the tickets of its `latent` nodes, and of the trees in it.
    pub has_tickets: bool,
    /// These nodes end the values that a patch has left without a node, one for each type.
    pub enders: Vec<NodeId>,
    /// How many such values there is room for.
    pub lost: usize,
}

/// Room for the nodes that keep one of bt-core's types.
#[derive(Debug)]
pub struct Array {
    /// Every element of the array has this type.
    pub ty: &'static str,
    /// How many elements it has.
    pub len: usize,
}

/// A share is one node's part of the state.
#[derive(Debug)]
pub struct Share {
    /// The lane of its region.
    pub lane: usize,
    /// Which of that lane's chunks has its place, if the lane is cut up.
    pub chunk: Option<usize>,
    /// How it runs on.
    pub role: Role,
    /// The type of the state that it keeps in its lane.
    pub state: Option<Type>,
    /// The arguments that it keeps after that, with their types.
    pub captured: Vec<(Stored, Type)>,
    /// The node's state outside the lane is stored here.
    pub storage: Storage,
    /// Whether the game can tell when its lane is aborted while it rests there.
    pub aborts_visibly: bool,
    /// Whether its lane has a place from which it starts, for a run that a patch has cut short.
    pub may_start: bool,
    /// This is true if the node's selector lets it in by moving the lane to it, which lasts only
    /// within a tick.
    pub(super) is_guarded: bool,
    /// The node uses these cells and elements, which another branch may still hold when it starts.
    pub(super) contested: Vec<Member>,
    /// The node's children use these lanes, which another branch may still hold when it starts.
    pub(super) contested_lanes: Range<usize>,
    /// The most that such a branch can be.
    pub(super) rival: Rival,
}

/// A branch that may be running while a reactive node tries an earlier child.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rival {
    None,
    /// Aborting it only moves its lane.
    Silent,
    /// The game can tell when it is aborted.
    Visible,
}

/// A node's state outside its lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// The node has no state outside its lane.
    None,
    /// An array and an index, which are its own while it runs.
    Run(usize, usize),
    /// An array and an index, which are its own for good.
    Memory(usize, usize),
    /// A variant of a cell.
    Cell {
        /// Which cell.
        index: usize,
        /// Which variant.
        variant: usize,
        /// It is in use while the node's lane rests between the node and this one, and always
        /// if that is `u16::MAX`.
        until: NodeId,
    },
}

impl Share {
    /// Returns whether the node's lane has a place for it.
    #[must_use]
    pub fn has_place(&self) -> bool {
        self.is_guarded || !matches!(self.role, Role::Instant | Role::Branch)
    }

    /// Whether a lane at it leads to its very start. A node with a place of its own tells a start
    /// from a later tick by itself.
    pub(super) fn is_entered_at_start(&self) -> bool {
        self.is_guarded || self.may_start && !self.has_place()
    }

    /// The types of its place's fields.
    pub fn fields(&self) -> impl Iterator<Item = &Type> {
        let captured = self.captured.iter().map(|(_, ty)| ty);
        self.state.iter().chain(captured)
    }

    /// Where its storage is.
    #[must_use]
    pub fn member(&self) -> Option<Member> {
        match self.storage {
            Storage::None => None,
            Storage::Run(array, index) | Storage::Memory(array, index) => {
                Some(Member::Element(array, index))
            }
            Storage::Cell { index, .. } => Some(Member::Cell(index)),
        }
    }
}

impl Layout {
    /// A tree that is the body of a game's kind may be under a selector that it does not hold.
    pub(super) fn new(
        tree: &Tree,
        recipes: &[Recipe<'_>],
        purpose: Purpose,
        is_saved: bool,
    ) -> Self {
        let type_of = |stored: Stored| match &recipes[stored.call].needs.keeps {
            Keeps::Cell(types) => types[stored.index].clone(),
            _ => unreachable!("what is stored is in a cell"),
        };
        let share = |(id, Recipe { flow, .. }): (NodeId, &Recipe<'_>)| {
            let ((role, state), captured) = (flow.role(), flow.captured().into_iter());
            Share {
                lane: 0,
                chunk: None,
                role,
                state,
                captured: captured.map(|stored| (stored, type_of(stored))).collect(),
                storage: Storage::None,
                aborts_visibly: flow.on_abort().is_some(),
                may_start: purpose != Purpose::Tree && may_start(tree, id),
                is_guarded: false,
                contested: Vec::new(),
                contested_lanes: 0..0,
                rival: Rival::None,
            }
        };
        let layout = Self {
            shares: recipes.iter().enumerate().map(share).collect(),
            inboxes: inboxes(tree),
            has_clock: recipes.iter().any(|recipe| recipe.needs.clock),
            has_pacing: recipes
                .iter()
                .any(|recipe| recipe.needs.pacing || recipe.flow.may_rest_quietly()),
            first_wanderer: recipes.iter().position(|recipe| recipe.needs.home),
            has_tickets: is_saved
                && recipes.iter().any(|recipe| {
                    matches!(
                        recipe.flow,
                        Flow::Latent(..) | Flow::Task(_) | Flow::Slot(_)
                    )
                }),
            ..Self::default()
        };
        let (layout, lanes) = allocate(tree, recipes, purpose, layout);
        let mut layout = layout.with_lanes(lanes);
        if purpose == Purpose::Loadable {
            layout.make_room_for_lost(tree);
        }
        layout
    }

    /// Without a heap the room is fixed, and the version that made a save may have run more at once.
    fn make_room_for_lost(&mut self, tree: &Tree) {
        let enders = holders(tree).into_iter().filter(|(_, ty)| ty.ends);
        self.enders = enders.map(|(id, _)| id).collect();
        let ends = |&id: &NodeId| value_type(&tree[id]).is_some_and(|ty| ty.ends);
        let lanes: BTreeSet<_> = tree.span(0).filter(ends).map(|id| self[id].lane).collect();
        let has_tasks = (self.enders.iter()).any(|&id| self[id].state != Some(Type::Core("Move")));
        self.lost = (lanes.len() + usize::from(has_tasks)).max(self.enders.len().min(FEW_LOST));
    }

    fn with_lanes(mut self, count: usize) -> Self {
        self.lanes = vec![Vec::new(); count];
        let shares = self.shares.iter().enumerate();
        for (id, share) in shares.filter(|(_, share)| share.has_place() || share.may_start) {
            self.lanes[share.lane].push(id);
        }
        for long in self.lanes.iter().filter(|lane| lane.len() > MOST_PLACES) {
            for (index, &id) in long.iter().enumerate() {
                self.shares[id].chunk = Some(index / CHUNK);
            }
        }
        self
    }

    /// The nodes of each of a lane's chunks. A short lane has none.
    #[must_use]
    pub fn chunks(&self, lane: usize) -> Vec<&[NodeId]> {
        let nodes = &self.lanes[lane];
        nodes
            .chunks(CHUNK)
            .filter(|_| nodes.len() > MOST_PLACES)
            .collect()
    }

    /// Those of these nodes that have a place, in the order of their variants, and those that have
    /// a start place. Nodes that hold one of bt-core's types stand together, so that a single
    /// comparison finds all the waits.
    #[must_use]
    pub fn places(&self, nodes: &[NodeId]) -> (Vec<NodeId>, Vec<NodeId>) {
        let nodes = nodes.iter().copied();
        let mut own: Vec<_> = nodes.clone().filter(|&id| self[id].has_place()).collect();
        own.sort_by_key(|&id| match self[id].state {
            Some(Type::Core(name)) => name,
            _ => "",
        });
        (own, nodes.filter(|&id| self[id].may_start).collect())
    }

    /// The field of the state that a member is or, with an index, is in. An event's index is that of
    /// its inbox.
    #[must_use]
    pub fn field(&self, member: Member) -> (String, Option<usize>) {
        match member {
            Member::Lane(lane) => (format!("lane{lane}"), None),
            Member::Spare(lane) => (format!("spare{lane}"), None),
            Member::Cell(cell) => (format!("cell{cell}"), None),
            Member::Element(array, index) => {
                (self.arrays[array].ty.to_snake_case() + "s", Some(index))
            }
            Member::Clock => ("clock".into(), None),
            Member::Pacing => ("pacing".into(), None),
            Member::Tickets => ("tickets".into(), None),
            Member::Lost => ("lost".into(), None),
            Member::Home => ("home".into(), None),
            Member::Events => ("events".into(), None),
            Member::Event(event) => ("events".into(), Some(event)),
        }
    }

    /// The types that a node keeps in its cell. Most have none.
    #[must_use]
    pub fn cell_types(&self, id: NodeId) -> &[Type] {
        match self.shares[id].storage {
            Storage::Cell { index, variant, .. } => &self.cells[index][variant],
            _ => &[],
        }
    }

    /// Nodes of one lane, in groups that one `match` arm can serve.
    pub fn alike(&self, nodes: impl IntoIterator<Item = NodeId>) -> Vec<Vec<NodeId>> {
        let (mut groups, mut known) = (Vec::<Vec<NodeId>>::new(), HashMap::new());
        for id in nodes {
            let Share { state, chunk, .. } = &self.shares[id];
            let group = *known.entry((state, chunk)).or_insert(groups.len());
            groups.resize_with(groups.len().max(group + 1), Vec::new);
            groups[group].push(id);
        }
        groups
    }
}

impl std::ops::Index<NodeId> for Layout {
    type Output = Share;

    fn index(&self, id: NodeId) -> &Share {
        &self.shares[id]
    }
}
