//! Reads a save straight into a state, with no heap.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::elements::{Elements, List, next, next_with, skip_rest};
use super::fingerprint::HasMoved;
use super::read::{RememberingNodes, RunningNodes};
use super::{Bits, Loadable, Version, edited, validate};
use crate::builtin::Mailbox;
use crate::machine::{RESTARTED, State};
use crate::rules::Moment;

pub fn load<'de, T: Loadable, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let mut state = T::default();
    List(Parts(&mut state)).deserialize(deserializer)?;
    Ok(state)
}

struct Parts<'a, T>(&'a mut T);

impl<'de, T: Loadable> Elements<'de> for Parts<'_, T> {
    type Value = ();

    fn read<A: SeqAccess<'de>>(self, mut parts: A) -> Result<(), A::Error> {
        let state = self.0;
        let is_labeled = match next(&mut parts)? {
            Version::NUMBER => false,
            Version::LABELED => true,
            other => return Err(Version::unknown(other)),
        };
        let (tree, hashes) = (T::FINGERPRINT, next(&mut parts)?);
        let is_same = if is_labeled {
            let (whole, has_shape) = (next::<_, u64>(&mut parts)?, tree.matches(hashes));
            let has_moved = next_with(&mut parts, HasMoved(Some(tree).filter(|_| has_shape)))?;
            !has_moved && T::IDENTITIES.is_none_or(|identities| identities.whole == whole)
        } else {
            tree.matches(hashes) && !next_with(&mut parts, HasMoved(Some(tree)))?
        };
        let identities = T::IDENTITIES.filter(|_| is_labeled && !is_same);
        if !is_same && identities.is_none() {
            state.rest(0, RESTARTED);
            return skip_rest(parts);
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
        if let Some(identities) = identities {
            edited::load(state, identities, &mut parts)?;
        } else {
            next_with(
                &mut parts,
                List(RunningNodes {
                    state: &mut *state,
                    is_labeled,
                }),
            )?;
            next_with(
                &mut parts,
                List(RememberingNodes {
                    state: &mut *state,
                    is_labeled,
                }),
            )?;
        }
        validate::whole(state, is_labeled)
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
            } else {
                let mut losses = self.0.losses();
                losses.events = losses.events.saturating_add(1);
                self.0.set_losses(losses);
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
