//! Reads the entries of a save's nodes.

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, IgnoredAny, IntoDeserializer, SeqAccess};

use super::labels::LabelReader;
use super::validate::{self, impossible};
use crate::machine::{self, FAILED, NodeState, Role, SUCCEEDED, State, Storage};
use crate::rules::Order;
use crate::save::Bits;
use crate::save::compiled::Loadable;
use crate::save::elements::{Elements, List, Pair, next, next_with};
use crate::save::exact::load_exactly;
use crate::save::read::Expected;
use crate::{NodeInfo, Status};

/// The order of a random, weighted or utility selector, once the running nodes are known.
pub fn load_order<'de, T: State, D: Deserializer<'de>, const N: usize>(
    state: &T,
    node: u16,
    deserializer: D,
) -> Result<Order<N>, D::Error> {
    let node = &T::NODES[usize::from(node)];
    let mut order = Order {
        reversed: [0; N],
        len: 0,
    };
    List(Children {
        node,
        order: &mut order,
    })
    .deserialize(deserializer)?;
    let running = node
        .children(T::NODES)
        .position(|child| machine::runs(state, child));
    if running == order.current().map(usize::from) {
        Ok(order)
    } else {
        Err(impossible(node, "runs a child whose turn it is not"))
    }
}

fn next_id<'de, A: SeqAccess<'de>>(entry: &mut A, is_labeled: bool) -> Result<u16, A::Error> {
    if is_labeled {
        next_with(entry, LabelReader).map(|label| label.id)
    } else {
        next(entry)
    }
}

/// Reads the entries of the running nodes.
pub struct RunningNodes<'a, T> {
    pub state: &'a mut T,
    pub is_labeled: bool,
}

impl<'de, T: Loadable> Elements<'de> for RunningNodes<'_, T> {
    type Value = ();

    fn read<A: SeqAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut previous = None;
        while let Some(node) = entries.next_element_seed(Pair(RunningNode {
            state: &mut *self.state,
            previous,
            is_labeled: self.is_labeled,
        }))? {
            previous = Some(node);
        }
        previous.map_or(Ok(()), validate::may_be_deepest)
    }
}

/// An id and that node's state, after the node listed before it.
struct RunningNode<'a, T> {
    state: &'a mut T,
    previous: Option<&'static NodeInfo>,
    is_labeled: bool,
}

impl<'de, T: Loadable> Elements<'de> for RunningNode<'_, T> {
    type Value = &'static NodeInfo;

    fn read<A: SeqAccess<'de>>(self, mut entry: A) -> Result<Self::Value, A::Error> {
        let Self {
            state,
            previous,
            is_labeled,
        } = self;
        let id = next_id(&mut entry, is_labeled)?;
        let Some(node) = T::NODES.get(usize::from(id)) else {
            return Err(Error::custom(format_args!(
                "the save is impossible: the tree has no node {id}"
            )));
        };
        if previous.is_some_and(|previous| previous.id == id)
            && load_remainder(state, node, &mut entry)?
        {
            return Ok(node);
        }
        validate::may_follow(T::NODES, previous, node)?;
        validate::unfinished(state, node)?;
        if node.role == Role::Parallel {
            next_with(&mut entry, List(Results { state, node }))?;
        } else {
            load_running(state, node, &mut entry)?;
        }
        Ok(node)
    }
}

/// Whether the node is a timer, whose second entry this is.
fn load_remainder<'de, A: SeqAccess<'de>>(
    state: &mut impl Loadable,
    node: &NodeInfo,
    entry: &mut A,
) -> Result<bool, A::Error> {
    timer(state, node).map_or(Ok(false), |timer| {
        Ok(timer.add_remainder(next::<A, Bits>(entry)?.0))
    })
}

/// The state of any running node but a parallel.
pub fn load_running<'de, A: SeqAccess<'de>>(
    state: &mut impl Loadable,
    node: &NodeInfo,
    entry: &mut A,
) -> Result<(), A::Error> {
    // A running child, which comes next, moves the lane on.
    if matches!(node.role, Role::Leaf | Role::Loop | Role::Race) {
        state.rest(node.lane, node.id);
    }
    match (node.role, node.storage) {
        (Role::Task | Role::Decorate, _) | (_, Storage::Cell(..)) => {
            What::Running(node.id).load(state, entry)
        }
        (_, Storage::Run(array, index)) => What::Element(array, index).load(state, entry),
        (Role::Loop, _) => next::<A, u32>(entry).map(drop),
        _ => What::Nothing.load(state, entry),
    }
}

pub fn load_memory<'de, A: SeqAccess<'de>>(
    state: &mut impl Loadable,
    node: &NodeInfo,
    entry: &mut A,
) -> Result<(), A::Error> {
    let what = match node.storage {
        Storage::Memory(array, index) => What::Element(array, index),
        _ => What::Remembering(node.id),
    };
    what.load(state, entry)
}

fn timer<'a>(state: &'a mut impl Loadable, node: &NodeInfo) -> Option<&'a mut dyn NodeState> {
    match node.storage {
        Storage::Run(array, index) => state.in_array_mut(array, index.into()),
        _ if node.role == Role::Task => state.in_lane_mut(node.lane),
        _ => None,
    }
}

/// What each child of a `parallel` has answered.
struct Results<'a, T> {
    state: &'a mut T,
    node: &'static NodeInfo,
}

impl<'de, T: Loadable> Elements<'de> for Results<'_, T> {
    type Value = ();

    fn read<A: SeqAccess<'de>>(self, mut results: A) -> Result<(), A::Error> {
        let Self { state, node } = self;
        state.rest(node.lane, node.id);
        for child in node.children(T::NODES) {
            match next(&mut results)? {
                Status::Success => state.rest(child.lane, SUCCEEDED),
                Status::Failure => state.rest(child.lane, FAILED),
                Status::Running => {}
            }
        }
        match results.next_element::<Status>()? {
            Some(_) => Err(impossible(node, "has more results than children")),
            None => Ok(()),
        }
    }
}

/// Whether a node has an entry in the save's last list, which is read once the running nodes are known.
fn remembers(state: &impl State, node: &NodeInfo) -> bool {
    match node.storage {
        Storage::Memory(..) | Storage::Order(..) => machine::is_in_use(state, node),
        Storage::Cell(..) => machine::is_in_use(state, node) && !machine::runs(state, node),
        Storage::None | Storage::Run(..) => false,
    }
}

pub struct RememberingNodes<'a, T> {
    pub state: &'a mut T,
    pub is_labeled: bool,
}

impl<'de, T: Loadable> Elements<'de> for RememberingNodes<'_, T> {
    type Value = ();

    fn read<A: SeqAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        for node in T::NODES {
            if remembers(self.state, node) {
                let entry = entries.next_element_seed(Pair(RememberingNode {
                    state: &mut *self.state,
                    node,
                    is_labeled: self.is_labeled,
                }))?;
                entry.ok_or_else(|| impossible(node, "lacks its memory"))?;
            }
        }
        match entries.next_element::<IgnoredAny>()? {
            Some(_) => Err(Error::custom(
                "the save is impossible: it has memory for a node that keeps none",
            )),
            None => Ok(()),
        }
    }
}

struct RememberingNode<'a, T> {
    state: &'a mut T,
    node: &'static NodeInfo,
    is_labeled: bool,
}

impl<'de, T: Loadable> Elements<'de> for RememberingNode<'_, T> {
    type Value = ();

    fn read<A: SeqAccess<'de>>(self, mut entry: A) -> Result<(), A::Error> {
        let Self {
            state,
            node,
            is_labeled,
        } = self;
        if next_id(&mut entry, is_labeled)? != node.id {
            return Err(impossible(node, "lacks its memory"));
        }
        load_memory(state, node, &mut entry)
    }
}

/// What follows the id in a node's entry.
#[derive(Clone, Copy)]
enum What {
    Nothing,
    Running(u16),
    Remembering(u16),
    Element(u8, u16),
}

impl What {
    fn load<'de, A: SeqAccess<'de>>(
        self,
        state: &mut impl Loadable,
        entry: &mut A,
    ) -> Result<(), A::Error> {
        match entry.next_element_seed(Held {
            state: &mut *state,
            what: self,
        })? {
            Some(()) => Ok(()),
            // In TOML a unit or `None` is left out.
            None => Held { state, what: self }.deserialize(().into_deserializer()),
        }
    }
}

struct Held<'a, T> {
    state: &'a mut T,
    what: What,
}

impl<'de, T: Loadable> DeserializeSeed<'de> for Held<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.what {
            What::Nothing => load_exactly(deserializer),
            What::Running(node) => self
                .state
                .load_node(node, Expected::default(), deserializer),
            What::Remembering(node) => self.state.load_node(
                node,
                Expected {
                    may_be_empty: true,
                    layout: None,
                },
                deserializer,
            ),
            What::Element(array, index) => {
                self.state.load_element(array, index.into(), deserializer)
            }
        }
    }
}

struct Children<'a, const N: usize> {
    node: &'static NodeInfo,
    order: &'a mut Order<N>,
}

impl<'de, const N: usize> Elements<'de> for Children<'_, N> {
    type Value = ();

    fn read<A: SeqAccess<'de>>(self, mut children: A) -> Result<(), A::Error> {
        let Self { node, order } = self;
        let mut listed = [false; N];
        while let Some(child) = children.next_element::<u16>()? {
            match listed.get_mut(usize::from(child)) {
                Some(listed @ false) => *listed = true,
                _ => {
                    return Err(impossible(
                        node,
                        "lists a child twice, or one that it does not have",
                    ));
                }
            }
            order.reversed[usize::from(order.len)] = child;
            order.len += 1;
        }
        order.reversed[..usize::from(order.len)].reverse();
        Ok(())
    }
}
