//! Reads a save straight into a running state, compiled or interpreted, with no heap.

use serde::de::{DeserializeSeed, Error, SeqAccess};
use serde::{Deserialize, Deserializer};

use super::elements::{Each, Elements, List, WithText, next, next_with};
use super::layout::SavedFields;
use super::{Bits, VERSION};
use crate::Losses;
use crate::builtin::{Home, Mailbox};
use crate::machine::Packed;
use crate::patch::{
    Entry, Identity, Keys, Matcher, Memory, MemoryMatcher, NodeKey, Run, Standing, Worth,
    place_common, place_event, place_group,
};
use crate::rules::{Group, Moment};
use crate::type_names::{LONGEST, Name};

/// A blank run, with the values whose types only generated code knows.
pub trait LoadableRun {
    fn run(&mut self) -> &mut dyn Run;

    fn load_value<'de, D: Deserializer<'de>>(
        &mut self,
        node: usize,
        expected: Expected,
        from: D,
    ) -> Result<(), D::Error>;

    /// Reads a value whose node is gone, and returns whether the first tick will end it.
    fn load_lost<'de, D: Deserializer<'de>>(
        &mut self,
        lost: LostValue,
        from: D,
    ) -> Result<bool, D::Error>;
}

/// What a save says of a value before it.
#[derive(Clone, Copy, Default)]
pub struct Expected {
    /// Only a guard that has not been evaluated can lack its value.
    pub may_be_empty: bool,
    /// A format that goes by position needs this to notice that a type has changed.
    pub layout: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct LostValue {
    pub value_type: u64,
    pub needs_end: bool,
    /// Whether an earlier load lost it. If not, it comes before the lost nodes above it.
    pub is_in_order: bool,
    pub expected: Expected,
}

/// Reads a running state, and gives what it has lost.
pub struct RunLoader<'a, T> {
    pub target: &'a mut T,
    pub identity: Identity<'a>,
    /// This is the hash of the fields that follow the state, or 0 if none do.
    pub fields: u32,
}

impl<'de, T: LoadableRun> DeserializeSeed<'de> for RunLoader<'_, T> {
    type Value = Losses;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Losses, D::Error> {
        List(self).deserialize(deserializer)
    }
}

impl<'de, T: LoadableRun> Elements<'de> for RunLoader<'_, T> {
    type Value = Losses;

    fn read<A: SeqAccess<'de>>(self, mut parts: A) -> Result<Losses, A::Error> {
        self.after_version(next(&mut parts)?, parts)
    }
}

impl<T: LoadableRun> RunLoader<'_, T> {
    pub(super) fn after_version<'de, A: SeqAccess<'de>>(
        self,
        version: u32,
        mut parts: A,
    ) -> Result<Losses, A::Error> {
        if version != VERSION {
            return Err(Error::custom(format_args!(
                "the save has format version {version}, but this build of bt-core reads versions 1, 3 and {VERSION}"
            )));
        }
        let (
            Self {
                target,
                identity,
                fields,
            },
            parts,
        ) = (self, &mut parts);
        let is_positional = next::<_, SavedFields>(parts)?.check(fields)?;
        let (hashes, mut losses, run) = (next(parts)?, Losses::default(), target.run());
        let (now, SavedHome(home)) = (next_clock(parts)?, next_with(parts, List(SavedHome(None)))?);
        place_common(run, now, Home(home), next(parts)?);
        next_with(
            parts,
            List(Named {
                run,
                losses: &mut losses,
                are_events: true,
            }),
        )?;
        next_with(
            parts,
            List(Named {
                run,
                losses: &mut losses,
                are_events: false,
            }),
        )?;
        read_memory(
            run,
            MemoryMatcher::new(identity, hashes),
            &mut losses,
            parts,
        )?;
        let matcher = Matcher::new(run, identity, hashes);
        next_with(
            parts,
            List(Entries {
                target,
                identity,
                matcher,
                is_positional,
                losses,
            }),
        )
    }
}

pub(super) fn next_clock<'de, A: SeqAccess<'de>>(parts: &mut A) -> Result<Moment, A::Error> {
    let now: Moment = next(parts)?;
    let is_possible = (0.0..).contains(&now.0);
    is_possible.then_some(now).ok_or_else(|| {
        Error::custom("the save is impossible: its clock is negative or not a number")
    })
}

/// A position, or an empty list.
pub(super) struct SavedHome(pub(super) Option<[f32; 3]>);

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

/// Reads the list of events, or else that of groups.
pub(super) struct Named<'a> {
    pub run: &'a mut dyn Run,
    pub losses: &'a mut Losses,
    pub are_events: bool,
}

impl<'de> Elements<'de> for Named<'_> {
    type Value = ();

    fn read<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        while list
            .next_element_seed(super::elements::Pair(&mut self))?
            .is_some()
        {}
        Ok(())
    }
}

impl<'de> Elements<'de> for &mut Named<'_> {
    type Value = ();

    fn read<A: SeqAccess<'de>>(self, mut pair: A) -> Result<(), A::Error> {
        let Named {
            run,
            losses,
            are_events,
        } = self;
        if !*are_events {
            let deadline: Group = next(&mut pair)?;
            return next_with(
                &mut pair,
                WithText(|name: &str| place_group(*run, name, deadline, losses)),
            );
        }
        let inbox = next_with(&mut pair, WithText(|name: &str| run.inbox(name)))?;
        let (held, (common, _)) = (next::<_, Mailbox>(&mut pair)?, run.shared());
        if let (Some(inbox), Some(then)) = (inbox, held.date())
            && !(0.0..=common.now().0).contains(&then.0)
        {
            return Err(Error::custom(format_args!(
                "the save is impossible: event `{}` came at a time that the clock has not shown",
                inbox.name
            )));
        }
        place_event(*run, inbox, held, losses);
        Ok(())
    }
}

fn read_memory<'de, A: SeqAccess<'de>>(
    run: &mut dyn Run,
    mut matcher: MemoryMatcher<'_>,
    losses: &mut Losses,
    parts: &mut A,
) -> Result<(), A::Error> {
    next_with(parts, List(Each(&mut |key| matcher.know(NodeKey(key)))))?;
    let mut is_possible = true;
    let mut place = |(node, worth, keys, State(state)): (u64, u8, Keys, State)| {
        let worth = Worth::ALL
            .get(usize::from(worth))
            .copied()
            .unwrap_or(Worth::Nothing);
        let node = node.try_into().unwrap_or(usize::MAX);
        is_possible &= matcher.place(
            run,
            &Memory {
                node,
                worth,
                keys,
                state,
            },
            losses,
        );
    };
    next_with(parts, List(Each(&mut place)))?;
    is_possible.then_some(()).ok_or_else(|| {
        Error::custom("the save is impossible: it has memory for a node that keeps none")
    })
}

struct Entries<'a, T> {
    target: &'a mut T,
    identity: Identity<'a>,
    matcher: Matcher<'a>,
    is_positional: bool,
    losses: Losses,
}

impl<'de, T: LoadableRun> Elements<'de> for Entries<'_, T> {
    type Value = Losses;

    fn read<A: SeqAccess<'de>>(mut self, mut entries: A) -> Result<Losses, A::Error> {
        while entries.next_element_seed(List(&mut self))?.is_some() {}
        let run = self
            .matcher
            .finish(self.target.run())
            .map_err(Error::custom)?;
        Ok(Losses { run, ..self.losses })
    }
}

/// Reads one entry.
impl<'de, T: LoadableRun> Elements<'de> for &mut Entries<'_, T> {
    type Value = ();

    fn read<A: SeqAccess<'de>>(self, mut parts: A) -> Result<(), A::Error> {
        let (entry, traits) = (next_entry(&mut parts)?, self.identity.traits);
        let value_type = parts.next_element::<u64>()?;
        let has_same_type = |node: usize| traits[node].value_type == value_type.unwrap_or(0);
        let placed = self
            .matcher
            .place(self.target.run(), &entry, &has_same_type);
        let (node, Some(value_type)) = (placed.map_err(Error::custom)?, value_type) else {
            return Ok(());
        };
        let (name, layout) = (
            next_with(&mut parts, WithText(start_of))?,
            next(&mut parts)?,
        );
        let node = node.filter(|&node| has_same_type(node) && entry.standing.has_value());
        let expected = Expected {
            may_be_empty: entry.standing == Standing::Watching
                || node.is_none_or(|node| traits[node].shape.looks_again()),
            layout: self.is_positional.then_some(layout),
        };
        let needs_end = !name.as_str().is_empty();
        let lost = LostValue {
            value_type,
            needs_end,
            is_in_order: entry.standing == Standing::Lost,
            expected,
        };
        if !next_with(
            &mut parts,
            Value {
                target: &mut *self.target,
                node,
                lost,
            },
        )? && needs_end
        {
            self.losses.add_task(name.as_str());
        }
        Ok(())
    }
}

fn next_entry<'de, A: SeqAccess<'de>>(parts: &mut A) -> Result<Entry, A::Error> {
    let [node, depth] = [next::<_, u64>(parts)?, next(parts)?]
        .map(|number| number.try_into().unwrap_or(usize::MAX));
    let standing = Standing::ALL.get(usize::from(next::<_, u8>(parts)?));
    let standing = *standing
        .ok_or_else(|| Error::custom("the save is impossible: a node has an unknown standing"))?;
    Ok(Entry {
        node,
        depth,
        standing,
        keys: next(parts)?,
        state: next::<_, State>(parts)?.0,
    })
}

fn start_of(name: &str) -> Name {
    let mut bytes = name.bytes();
    Name([(); LONGEST].map(|()| bytes.next().unwrap_or(0)))
}

/// Reads a value into its node, or else as a lost one. It gives whether the value is kept.
struct Value<'a, T> {
    target: &'a mut T,
    node: Option<usize>,
    lost: LostValue,
}

impl<'de, T: LoadableRun> DeserializeSeed<'de> for Value<'_, T> {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<bool, D::Error> {
        match self.node {
            Some(node) => self
                .target
                .load_value(node, self.lost.expected, from)
                .map(|()| true),
            None => self.target.load_lost(self.lost, from),
        }
    }
}

impl<'de> Deserialize<'de> for Keys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut keys = Self::default();
        List(Each(&mut |key| keys.extend([NodeKey(key)]))).deserialize(deserializer)?;
        Ok(keys)
    }
}

struct State(Packed);

impl<'de> Deserialize<'de> for State {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut state = Packed::default();
        let mut numbers = state.iter_mut();
        let mut store = |number| {
            numbers
                .next()
                .into_iter()
                .for_each(|stored| *stored = number);
        };
        List(Each(&mut store)).deserialize(deserializer)?;
        Ok(Self(state))
    }
}
