//! Hands out lanes and storage to the nodes, and finds what a rival may still be holding.

use std::ops::Range;

use super::flow::{Flow, Keeps, Role};
use super::kinds::Recipe;
use super::layout::{Array, Layout, Rival, Storage};
use super::shape::Purpose;
use super::steps::{Member, Status};
use crate::model::{NodeId, Tree};

/// Gives each node of a blank layout its lane and its storage. Returns the number of lanes too.
pub(super) fn allocate(
    tree: &Tree,
    recipes: &[Recipe<'_>],
    purpose: Purpose,
    layout: Layout,
) -> (Layout, usize) {
    let mut allocator = Allocator {
        tree,
        recipes,
        layout,
        claims: vec![Claim::default(); recipes.len()],
    };
    let mut free = Extent(vec![1]);
    if purpose == Purpose::Kind {
        allocator.allocate_guard(0, u16::MAX.into(), &mut free);
    }
    let lanes = allocator.allocate(0, 0, free).get(LANES);
    allocator.mark_contested(0, Rival::None, Extent::default());
    (allocator.layout, lanes)
}

/// How much there is of each sort of shared room: lanes, cells, and then each array.
#[derive(Clone, Default)]
struct Extent(Vec<usize>);

const LANES: usize = 0;
const CELLS: usize = 1;
const ARRAYS: usize = 2;

impl Extent {
    fn get(&self, sort: usize) -> usize {
        self.0.get(sort).copied().unwrap_or(0)
    }

    fn take(&mut self, sort: usize) -> usize {
        self.0.resize(self.0.len().max(sort + 1), 0);
        self.0[sort] += 1;
        self.0[sort] - 1
    }

    fn max(&self, other: &Self) -> Self {
        let sorts = 0..self.0.len().max(other.0.len());
        let larger = |sort| self.get(sort).max(other.get(sort));
        Self(sorts.map(larger).collect())
    }
}

/// A claim is the storage that has been allocated to a node.
#[derive(Clone, Default)]
struct Claim {
    own: Range<Extent>,
    /// The reach is one past all that the node and its descendants use.
    reach: Extent,
    /// The most that it can be to a branch further left.
    as_rival: Option<Rival>,
}

struct Allocator<'a> {
    tree: &'a Tree,
    recipes: &'a [Recipe<'a>],
    layout: Layout,
    claims: Vec<Claim>,
}

impl Allocator<'_> {
    /// Allocates storage from `base` on to a node and its descendants, and returns their reach.
    fn allocate(&mut self, id: NodeId, lane: usize, base: Extent) -> Extent {
        let (node, role, mut free) = (&self.tree[id], self.layout[id].role, base.clone());
        // The selector above a guard has allocated its storage already.
        if self.layout[id].storage == Storage::None {
            self.store(id, node.end, &mut free);
        }
        if matches!(self.recipes[id].flow, Flow::InOrder(Status::Failure)) {
            for &child in &node.children {
                self.allocate_guard(child, node.end, &mut free);
            }
        }
        let is_region = role == Role::Region;
        let inner = if is_region { free.take(LANES) } else { lane };
        let mut reach = free.clone();
        for &child in &node.children {
            reach = if role.forks() && !is_region {
                self.allocate(child, reach.take(LANES), reach)
            } else {
                self.allocate(child, inner, free.clone()).max(&reach)
            };
        }
        let share = &mut self.layout.shares[id];
        share.lane = lane;
        let itself = match role {
            Role::Instant | Role::Branch => share.may_start.then_some(Rival::Silent),
            _ if share.aborts_visibly => Some(Rival::Visible),
            _ => Some(Rival::Silent),
        };
        let children = node
            .children
            .iter()
            .map(|&child| self.claims[child].as_rival);
        self.claims[id] = Claim {
            as_rival: children.fold(itself, Option::max),
            // A fork can abort what it has only just started, so it answers for all beneath it.
            own: base..if role.forks() { reach.clone() } else { free },
            reach: reach.clone(),
        };
        reach
    }

    /// A guard is rechecked while a later child runs, so what it saw, and the arguments that it can
    /// see, must last as long as the selector runs.
    fn allocate_guard(&mut self, child: NodeId, until: NodeId, free: &mut Extent) {
        if let Some(guard) = self.tree.guard(child) {
            self.layout.shares[child].is_guarded = true;
            (child..=guard).for_each(|id| self.store(id, until, free));
        }
    }

    fn store(&mut self, id: NodeId, until: NodeId, free: &mut Extent) {
        let (cells, arrays) = (&mut self.layout.cells, &mut self.layout.arrays);
        let mut array = |ty| {
            let known = arrays.iter().position(|array| array.ty == ty);
            known.unwrap_or_else(|| {
                arrays.push(Array { ty, len: 0 });
                arrays.len() - 1
            })
        };
        self.layout.shares[id].storage = match &self.recipes[id].needs.keeps {
            Keeps::Nothing => Storage::None,
            Keeps::Run(ty) => {
                let array = array(ty);
                let index = free.take(ARRAYS + array);
                arrays[array].len = arrays[array].len.max(index + 1);
                Storage::Run(array, index)
            }
            Keeps::Memory(ty) => {
                let array = array(ty);
                arrays[array].len += 1;
                Storage::Memory(array, arrays[array].len - 1)
            }
            &Keeps::Shared(ty, index) => {
                let array = array(ty);
                arrays[array].len = arrays[array].len.max(index + 1);
                Storage::Memory(array, index)
            }
            Keeps::Cell(types) => {
                let index = free.take(CELLS);
                cells.resize_with(cells.len().max(index + 1), Vec::new);
                let variants = &mut cells[index];
                let known = variants.iter().position(|variant| variant == types);
                let variant = known.unwrap_or(variants.len());
                variants.extend(known.is_none().then(|| types.clone()));
                Storage::Cell {
                    index,
                    variant,
                    until,
                }
            }
        };
    }

    /// `held` is how far the room of the node's rivals reaches.
    fn mark_contested(&mut self, id: NodeId, mut rival: Rival, mut held: Extent) {
        let (share, own) = (&mut self.layout.shares[id], &self.claims[id].own);
        share.rival = rival;
        let indices = |sort| own.start.get(sort)..own.end.get(sort).min(held.get(sort));
        share.contested_lanes = indices(LANES);
        share.contested.extend(indices(CELLS).map(Member::Cell));
        for sort in ARRAYS..held.0.len() {
            let element = |index| Member::Element(sort - ARRAYS, index);
            share.contested.extend(indices(sort).map(element));
        }
        if share.role.forks() {
            (rival, held) = (Rival::None, Extent::default());
        }
        let (flow, children) = (&self.recipes[id].flow, &self.tree[id].children);
        let is_reactive = matches!(flow, Flow::Reactive(_));
        let preempting = match flow {
            // The last of several children has no rival.
            Flow::Reactive(_) => &children[..(children.len() - 1).max(1)],
            Flow::Ranked(..) => {
                let whole = &self.claims[id];
                (rival, held) = (
                    rival.max(whole.as_rival.unwrap_or(rival)),
                    held.max(&whole.reach),
                );
                children
            }
            _ => &[][..],
        };
        for child in preempting {
            let Claim { own, reach, .. } = &self.claims[*child];
            (self.layout.spares).extend(own.start.get(LANES)..reach.get(LANES));
        }
        for &child in children.iter().rev() {
            if self.tree[id].branch() == Some(child) {
                // It is evaluated while any other node may be running.
                self.mark_contested(child, Rival::None, self.claims[child].reach.clone());
                continue;
            }
            self.mark_contested(child, rival, held.clone());
            let Claim {
                as_rival, reach, ..
            } = &self.claims[child];
            if let Some(as_rival) = as_rival.filter(|_| is_reactive) {
                (rival, held) = (rival.max(as_rival), held.max(reach));
            }
        }
    }
}
