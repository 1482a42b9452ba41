//! Reads a save straight into a state, with no heap.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error, IgnoredAny, IntoDeserializer, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::fingerprint::HasMoved;
use super::null::load_state;
use super::validate::{self, impossible};
use super::{Bits, Loadable, Version, children, remembers};
use crate::builtin::Mailbox;
use crate::machine::{self, FAILED, NodeState, RESTARTED, Role, SUCCEEDED, State, Storage};
use crate::rules::{Moment, Order};
use crate::{NodeInfo, Status};

pub fn load<'de, T: Loadable, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let mut state = T::default();
    List(Parts(&mut state)).deserialize(deserializer)?;
    validate::whole(&state)?;
    Ok(state)
}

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
    List(Children(node, &mut order)).deserialize(deserializer)?;
    let running = children(T::NODES, node).position(|child| machine::runs(state, child));
    if running == order.current().map(usize::from) {
        Ok(order)
    } else {
        Err(impossible(node, "runs a child whose turn it is not"))
    }
}

/// Something that reads the elements of a list or a pair.
trait Elements<'de> {
    type Value;

    fn read<A: SeqAccess<'de>>(self, elements: A) -> Result<Self::Value, A::Error>;
}

struct List<E>(E);
struct Pair<E>(E);

impl<'de, E: Elements<'de>> DeserializeSeed<'de> for List<E> {
    type Value = E::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<E::Value, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, E: Elements<'de>> DeserializeSeed<'de> for Pair<E> {
    type Value = E::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<E::Value, D::Error> {
        deserializer.deserialize_tuple(2, List(self.0))
    }
}

impl<'de, E: Elements<'de>> Visitor<'de> for List<E> {
    type Value = E::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list in a tree's running state")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, elements: A) -> Result<E::Value, A::Error> {
        self.0.read(elements)
    }
}

fn next_with<'de, A: SeqAccess<'de>, S: DeserializeSeed<'de>>(
    elements: &mut A,
    seed: S,
) -> Result<S::Value, A::Error> {
    elements
        .next_element_seed(seed)?
        .ok_or_else(|| Error::custom("the tree's running state ends too soon"))
}

fn next<'de, A: SeqAccess<'de>, T: Deserialize<'de>>(elements: &mut A) -> Result<T, A::Error> {
    next_with(elements, PhantomData)
}

struct Parts<'a, T>(&'a mut T);

impl<'de, T: Loadable> Elements<'de> for Parts<'_, T> {
    type Value = ();

    fn read<A: SeqAccess<'de>>(self, mut parts: A) -> Result<(), A::Error> {
        let state = self.0;
        let Version = next(&mut parts)?;
        let tree = T::FINGERPRINT;
        if !tree.matches(next(&mut parts)?) || next_with(&mut parts, HasMoved(tree))? {
            state.rest(0, RESTARTED);
            while parts.next_element::<IgnoredAny>()?.is_some() {}
            return Ok(());
        }
        let now: Moment = next(&mut parts)?;
        if !(0.0..).contains(&now.0) {
            return Err(Error::custom(
                "the save is impossible: its clock is negative or not a number",
            ));
        }
        let first_position: Option<SavedHome> = next(&mut parts)?;
        let common = state.common_mut();
        if let Some(clock) = common.clock {
            *clock = now;
        }
        if let Some(home) = common.home {
            home.0 = first_position.and_then(|position| position.0);
        }
        next_with(&mut parts, List(Events(&mut *state)))?;
        next_with(&mut parts, List(RunningNodes(&mut *state)))?;
        next_with(&mut parts, List(RememberingNodes(state)))
    }
}

/// A position, or the empty list that stands for `None` in TOML.
struct SavedHome(Option<[f32; 3]>);

impl<'de> Deserialize<'de> for SavedHome {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_tuple(3, List(Self(None)))
    }
}

impl<'de> Elements<'de> for SavedHome {
    type Value = Self;

    fn read<A: SeqAccess<'de>>(self, mut axes: A) -> Result<Self, A::Error> {
        let Some(Bits(x)) = axes.next_element()? else {
            return Ok(self);
        };
        let (Bits(y), Bits(z)) = (next(&mut axes)?, next(&mut axes)?);
        Ok(Self(Some([x, y, z])))
    }
}

struct Events<'a, T>(&'a mut T);

impl<'de, T: Loadable> Elements<'de> for Events<'_, T> {
    type Value = ();

    fn read<A: SeqAccess<'de>>(self, mut events: A) -> Result<(), A::Error> {
        while let Some((Listener(index, _), held)) =
            events.next_element::<(Listener<T>, Mailbox)>()?
        {
            // Renaming an event is no edit, but nothing listens for the old name any more.
            if let Some(index) = index {
                self.0.common_mut().events[index] = held;
            }
        }
        Ok(())
    }
}

/// The mailbox that an event's name stands for.
struct Listener<T>(Option<usize>, PhantomData<T>);

impl<'de, T: State> Deserialize<'de> for Listener<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(Self(None, PhantomData))
    }
}

impl<T: State> Visitor<'_> for Listener<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an event's name")
    }

    fn visit_str<E>(self, name: &str) -> Result<Self, E> {
        Ok(Self(
            T::EVENTS.iter().position(|event| *event == name),
            PhantomData,
        ))
    }
}

struct RunningNodes<'a, T>(&'a mut T);

impl<'de, T: Loadable> Elements<'de> for RunningNodes<'_, T> {
    type Value = ();

    fn read<A: SeqAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut previous = None;
        while let Some(node) =
            entries.next_element_seed(Pair(RunningNode(&mut *self.0, previous)))?
        {
            previous = Some(node);
        }
        previous.map_or(Ok(()), validate::may_be_deepest)
    }
}

/// An id and that node's state, after the node listed before it.
struct RunningNode<'a, T>(&'a mut T, Option<&'static NodeInfo>);

impl<'de, T: Loadable> Elements<'de> for RunningNode<'_, T> {
    type Value = &'static NodeInfo;

    fn read<A: SeqAccess<'de>>(self, mut entry: A) -> Result<Self::Value, A::Error> {
        let Self(state, previous) = self;
        let id: u16 = next(&mut entry)?;
        let Some(node) = T::NODES.get(usize::from(id)) else {
            return Err(Error::custom(format_args!(
                "the save is impossible: the tree has no node {id}"
            )));
        };
        if previous.is_some_and(|it| it.id == id)
            && let Some(timer) = timer(state, node)
            && timer.add_remainder(next::<A, Bits>(&mut entry)?.0)
        {
            return Ok(node);
        }
        validate::may_follow(T::NODES, previous, node)?;
        validate::unfinished(state, node)?;
        // A running child, which comes next, moves the lane on.
        if matches!(node.role, Role::Leaf | Role::Loop | Role::Race) {
            state.rest(node.lane, id);
        }
        match (node.role, node.storage) {
            (Role::Task | Role::Decorate, _) | (_, Storage::Cell(..)) => {
                What::Running(id).load(state, &mut entry)?;
            }
            (_, Storage::Run(array, index)) => {
                What::Element(array, index).load(state, &mut entry)?;
            }
            (Role::Loop, _) => _ = next::<A, u32>(&mut entry)?,
            (Role::Parallel, _) => next_with(&mut entry, List(Results(state, node)))?,
            _ => What::Nothing.load(state, &mut entry)?,
        }
        Ok(node)
    }
}

fn timer<'a>(state: &'a mut impl Loadable, node: &NodeInfo) -> Option<&'a mut dyn NodeState> {
    match node.storage {
        Storage::Run(array, index) => state.in_array_mut(array, index.into()),
        _ if node.role == Role::Task => state.in_lane_mut(node.lane),
        _ => None,
    }
}

/// What each child of a `parallel` has answered.
struct Results<'a, T>(&'a mut T, &'static NodeInfo);

impl<'de, T: Loadable> Elements<'de> for Results<'_, T> {
    type Value = ();

    fn read<A: SeqAccess<'de>>(self, mut results: A) -> Result<(), A::Error> {
        let Self(state, node) = self;
        state.rest(node.lane, node.id);
        for child in children(T::NODES, node) {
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

struct RememberingNodes<'a, T>(&'a mut T);

impl<'de, T: Loadable> Elements<'de> for RememberingNodes<'_, T> {
    type Value = ();

    fn read<A: SeqAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        for node in T::NODES {
            if remembers(self.0, node) {
                let entry = entries.next_element_seed(Pair(RememberingNode(&mut *self.0, node)))?;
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

struct RememberingNode<'a, T>(&'a mut T, &'static NodeInfo);

impl<'de, T: Loadable> Elements<'de> for RememberingNode<'_, T> {
    type Value = ();

    fn read<A: SeqAccess<'de>>(self, mut entry: A) -> Result<(), A::Error> {
        let Self(state, node) = self;
        if next::<A, u16>(&mut entry)? != node.id {
            return Err(impossible(node, "lacks its memory"));
        }
        let what = match node.storage {
            Storage::Memory(array, index) => What::Element(array, index),
            _ => What::Remembering(node.id),
        };
        what.load(state, &mut entry)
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
        match entry.next_element_seed(Held(&mut *state, self))? {
            Some(()) => Ok(()),
            // In TOML a unit or `None` is left out.
            None => Held(state, self).deserialize(().into_deserializer()),
        }
    }
}

struct Held<'a, T>(&'a mut T, What);

impl<'de, T: Loadable> DeserializeSeed<'de> for Held<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.1 {
            What::Nothing => load_state(deserializer),
            What::Running(node) => self.0.load_node(node, false, deserializer),
            What::Remembering(node) => self.0.load_node(node, true, deserializer),
            What::Element(array, index) => self.0.load_element(array, index.into(), deserializer),
        }
    }
}

struct Children<'a, const N: usize>(&'static NodeInfo, &'a mut Order<N>);

impl<'de, const N: usize> Elements<'de> for Children<'_, N> {
    type Value = ();

    fn read<A: SeqAccess<'de>>(self, mut children: A) -> Result<(), A::Error> {
        let Self(node, order) = self;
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
