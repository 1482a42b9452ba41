//! Loads the nodes of a save that was made before the tree was edited, each at its new place.

use serde::de::value::SeqDeserializer;
use serde::de::{Error, SeqAccess};

use super::elements::{Elements, List, Pair, next, next_with, skip_rest};
use super::identity::{self, Each, Found, Identities, Label, LabelOf, sort_of};
use super::read::{load_memory, load_remainder, load_running};
use super::{Loadable, remembers, validate};
use crate::machine::{self, FAILED, IDLE, RESTARTED, Role, SUCCEEDED, StateSort, Storage};
use crate::{NodeInfo, Status};

/// With no heap, the children of one node are matched on the stack. Any beyond count as unclear.
const MOST_CHILDREN: usize = 512;

pub fn load<'de, T: Loadable, A: SeqAccess<'de>>(
    state: &mut T,
    identities: &'static Identities,
    parts: &mut A,
) -> Result<(), A::Error> {
    let mut loader = Loader {
        state,
        identities,
        previous: None,
        is_lost: false,
    };
    next_with(
        parts,
        List(Entries {
            loader: &mut loader,
            is_running: true,
        }),
    )?;
    let ends_well = |node| validate::may_be_deepest::<A::Error>(node).is_ok();
    if loader.is_lost || !loader.previous.is_none_or(ends_well) {
        loader.restart();
    }
    next_with(
        parts,
        List(Entries {
            loader: &mut loader,
            is_running: false,
        }),
    )?;
    if loader.is_lost || validate::whole::<_, A::Error>(loader.state, true).is_err() {
        loader.restart();
    }
    Ok(())
}

struct Loader<'a, T> {
    state: &'a mut T,
    identities: &'static Identities,
    /// The running node that was loaded last.
    previous: Option<&'static NodeInfo>,
    is_lost: bool,
}

/// Reads the entries of the running nodes, or else those of the memory.
struct Entries<'a, 'b, T> {
    loader: &'a mut Loader<'b, T>,
    is_running: bool,
}

struct Entry<'a, 'b, T> {
    loader: &'a mut Loader<'b, T>,
    is_running: bool,
}

impl<'de, T: Loadable> Elements<'de> for Entries<'_, '_, T> {
    type Value = ();

    fn read<A: SeqAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while (entries.next_element_seed(Pair(Entry {
            loader: &mut *self.loader,
            is_running: self.is_running,
        }))?)
        .is_some()
        {}
        Ok(())
    }
}

impl<'de, T: Loadable> Elements<'de> for Entry<'_, '_, T> {
    type Value = ();

    fn read<A: SeqAccess<'de>>(self, mut entry: A) -> Result<(), A::Error> {
        let Self { loader, is_running } = self;
        let mut found = [Found::Unclear; MOST_CHILDREN];
        let mut places = found.iter_mut();
        let mut note = |child| {
            if let Some(place) = places.next() {
                *place = loader.identities.find(child);
            }
        };
        let label = next_with(&mut entry, LabelOf(&mut note))?;
        let has_read = if is_running {
            loader.running(&label, &found, &mut entry)?
        } else {
            loader.memory(&label, &found, &mut entry)?
        };
        if has_read { Ok(()) } else { skip_rest(entry) }
    }
}

impl<T: Loadable> Loader<'_, T> {
    fn restart(&mut self) {
        self.is_lost = true;
        for node in T::NODES {
            self.state.rest(node.lane, IDLE);
        }
        self.state.rest(0, RESTARTED);
    }

    fn node(found: Found) -> Option<&'static NodeInfo> {
        match found {
            Found::At(id) => Some(&T::NODES[usize::from(id)]),
            Found::Gone | Found::Unclear => None,
        }
    }

    fn above_its_tip(&self, label: &Label) -> Option<&'static NodeInfo> {
        let tip = Self::node(self.identities.find(label.tip))?;
        [tip]
            .into_iter()
            .chain(tip.ancestors(T::NODES))
            .nth(label.depth.into())
    }

    /// Where among a node's children the one is that had this index.
    fn child(node: &NodeInfo, found: &[Found], index: usize) -> Found {
        match found.get(index).copied().unwrap_or(Found::Unclear) {
            Found::At(id) => {
                let mut children = (0..).zip(node.children(T::NODES));
                (children.find(|(_, child)| child.id == id))
                    .map_or(Found::Unclear, |(index, _)| Found::At(index))
            }
            other => other,
        }
    }

    /// Whether it has read the entry.
    fn running<'de, A: SeqAccess<'de>>(
        &mut self,
        label: &Label,
        found: &[Found],
        entry: &mut A,
    ) -> Result<bool, A::Error> {
        let Some(node) = self.above_its_tip(label).filter(|_| !self.is_lost) else {
            self.is_lost = true;
            return Ok(false);
        };
        let previous = self.previous.replace(node);
        if previous.is_some_and(|previous| previous.id == node.id)
            && load_remainder(self.state, node, entry)?
        {
            return Ok(true);
        }
        self.is_lost = machine::runs(self.state, node)
            || validate::may_run_after::<A::Error>(T::NODES, previous, node).is_err()
            || validate::unfinished::<A::Error>(self.state, node).is_err();
        if self.is_lost {
            return Ok(false);
        } else if node.role != Role::Parallel {
            return load_running(self.state, node, entry).map(|()| true);
        }
        self.state.rest(node.lane, node.id);
        let mut found = found.iter().copied();
        let mut each = |result: Status| {
            let child = found.next().unwrap_or(Found::Unclear);
            match Self::node(child).filter(|child| child.parent() == Some(node.id())) {
                _ if result == Status::Running || child == Found::Gone => {}
                Some(child) if result == Status::Success => self.state.rest(child.lane, SUCCEEDED),
                Some(child) => self.state.rest(child.lane, FAILED),
                None => self.is_lost = true,
            }
        };
        next_with(entry, List(Each(&mut each))).map(|()| true)
    }

    fn memory<'de, A: SeqAccess<'de>>(
        &mut self,
        label: &Label,
        found: &[Found],
        entry: &mut A,
    ) -> Result<bool, A::Error> {
        let node = self
            .above_its_tip(label)
            .or_else(|| Self::node(self.identities.find(label.own)));
        let Some(node) = node.filter(|node| remembers(self.state, node)) else {
            self.lose(label.worth);
            return Ok(false);
        };
        let running = (0..)
            .zip(node.children(T::NODES))
            .find(|(_, child)| machine::runs(self.state, child));
        match (node.storage, running.map(|(index, _)| index)) {
            (Storage::Order(..), Some(running)) => self.order(node, running, found, entry)?,
            (Storage::Memory(array, index), running)
                if sort_of(self.state, node) == Some(StateSort::Turn) =>
            {
                let (turn, left): (u16, u16) = next(entry)?;
                let count = node.children(T::NODES).fold(0, |count, _| count + 1);
                let ends_with_the_last = usize::from(turn) + usize::from(left) == label.children;
                let rota = match (running, Self::child(node, found, turn.into())) {
                    (Some(turn), _) if !ends_with_the_last => [turn, left.clamp(1, count)],
                    (Some(turn), _) | (None, Found::At(turn)) => [turn, count - turn],
                    _ => {
                        self.lose(label.worth);
                        [0, 0]
                    }
                };
                (self.state).load_element(array, index.into(), listed::<A::Error>(rota))?;
            }
            _ => load_memory(self.state, node, entry)?,
        }
        Ok(true)
    }

    /// A child that is new has no turn in this run.
    fn order<'de, A: SeqAccess<'de>>(
        &mut self,
        node: &NodeInfo,
        running: u16,
        found: &[Found],
        entry: &mut A,
    ) -> Result<(), A::Error> {
        let (mut order, mut len) = ([running; MOST_CHILDREN], 0);
        let mut each = |index: u16| match Self::child(node, found, index.into()) {
            _ if len == 0 => len = 1,
            Found::At(child) if len < MOST_CHILDREN && !order[..len].contains(&child) => {
                (order[len], len) = (child, len + 1);
            }
            Found::Gone => {}
            _ => self.is_lost = true,
        };
        next_with(entry, List(Each(&mut each)))?;
        let order = order[..len.max(1)].iter().copied();
        self.state
            .load_node(node.id, true, listed::<A::Error>(order))
    }

    fn lose(&mut self, worth: u8) {
        let mut losses = self.state.losses();
        let count = match worth {
            identity::COOLDOWN => &mut losses.cooldowns,
            identity::RESULT => &mut losses.results,
            identity::PLACE => &mut losses.places,
            _ => return,
        };
        *count = count.saturating_add(1);
        self.state.set_losses(losses);
    }
}

fn listed<E: Error>(
    numbers: impl IntoIterator<Item = u16>,
) -> SeqDeserializer<impl Iterator<Item = u16>, E> {
    SeqDeserializer::new(numbers.into_iter())
}
