//! The same trees as data, for the interpreters.

pub mod bhv;
mod bonsai;
mod boxed;
mod lite;
pub mod shapes;

use bt_core::{IntoStatus, Status};

pub use bonsai::Bonsai;
pub use boxed::Boxed;
pub use lite::Lite;

use super::agent::{Agent, Game};
use super::hunter::Hunter;

pub enum Shape<G: Leaves> {
    Sequence(Vec<Self>),
    Selector(Vec<Self>),
    /// A reactive selector of reactive sequences, each a condition and a body. The last may have
    /// no condition.
    Priorities(Vec<(Option<G::Leaf>, Self)>),
    Parallel(Vec<Self>),
    Timeout(f32, Box<Self>),
    Cooldown(f32, Box<Self>),
    Repeat(u32, Box<Self>),
    Wait(f32),
    Move(u8),
    Leaf(G::Leaf),
}

/// A game whose leaves can be named by a value.
pub trait Leaves: Game {
    type Leaf: Copy;

    fn run(&mut self, leaf: Self::Leaf) -> Status;

    /// Makes a node for one leaf, so that an interpreter whose nodes are objects chooses the leaf
    /// only once.
    fn specialize<N>(leaf: Self::Leaf, node: impl LeafNode<Self, N>) -> N;

    /// The agent that moves run on, in trees that have moves.
    fn agent(&mut self) -> &mut Agent;
}

/// Makes an interpreter's node from a closure.
pub trait LeafNode<G, N> {
    fn of<T: IntoStatus>(self, run: impl Fn(&mut G) -> T + 'static) -> N;
}

#[derive(Clone, Copy)]
pub enum AgentLeaf {
    Clear(u32),
    Act(u32),
    Attempt(u32),
    Work(u32),
}

impl Leaves for Agent {
    type Leaf = AgentLeaf;

    #[inline]
    fn run(&mut self, leaf: AgentLeaf) -> Status {
        Self::specialize(leaf, Now(self))
    }

    #[inline]
    fn specialize<N>(leaf: AgentLeaf, node: impl LeafNode<Self, N>) -> N {
        match leaf {
            AgentLeaf::Clear(mask) => node.of(move |agent| agent.clear(mask)),
            AgentLeaf::Act(id) => node.of(move |agent| agent.act(id)),
            AgentLeaf::Attempt(id) => node.of(move |agent| agent.attempt(id)),
            AgentLeaf::Work(id) => node.of(move |agent| agent.work(id)),
        }
    }

    #[inline]
    fn agent(&mut self) -> &mut Agent {
        self
    }
}

#[derive(Clone, Copy)]
pub enum HunterLeaf {
    InReach,
    SeesPrey,
    Strike,
    Chase,
    WalkToPost,
}

impl Leaves for Hunter {
    type Leaf = HunterLeaf;

    #[inline]
    fn run(&mut self, leaf: HunterLeaf) -> Status {
        Self::specialize(leaf, Now(self))
    }

    #[inline]
    fn specialize<N>(leaf: HunterLeaf, node: impl LeafNode<Self, N>) -> N {
        match leaf {
            HunterLeaf::InReach => node.of(|hunter| hunter.in_reach()),
            HunterLeaf::SeesPrey => node.of(|hunter| hunter.sees_prey()),
            HunterLeaf::Strike => node.of(Self::strike),
            HunterLeaf::Chase => node.of(Self::chase),
            HunterLeaf::WalkToPost => node.of(Self::walk_to_post),
        }
    }

    fn agent(&mut self) -> &mut Agent {
        unreachable!("the hunter's tree has no moves")
    }
}

/// Runs a leaf at once.
struct Now<'a, G>(&'a mut G);

impl<G> LeafNode<G, Status> for Now<'_, G> {
    #[inline]
    fn of<T: IntoStatus>(self, run: impl Fn(&mut G) -> T + 'static) -> Status {
        run(self.0).into_status()
    }
}
