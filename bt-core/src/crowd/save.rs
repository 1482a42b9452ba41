//! A crowd as it is saved. `docs/save-format.md` describes the format.

use alloc::vec::Vec;
use core::cmp::Reverse;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::agents::Crowd;
use super::bit_set::{self, WIDTH};
use super::member::{Lag, Member};
use crate::Quiet;
use crate::rules::Moment;
use crate::save::version_among;

const VERSION: u32 = 2;
/// In this version the clock of a late agent has yet to count the time that it is behind.
const CLOCKS_BEHIND: u32 = 1;

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    version_among("crowd", [CLOCKS_BEHIND, VERSION], deserializer)
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Crowd")]
struct Saved<T> {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    now: Moment,
    budget: Option<usize>,
    turn: u32,
    agents: Vec<Place<T>>,
}

/// What an index holds, after its generation. The time is how far the tree is behind the clock.
#[derive(Serialize, Deserialize)]
enum Place<T> {
    Vacant(u32),
    Awake(u32, T),
    Asleep(u32, Moment, T),
    Late(u32, Moment, T),
}

impl<T: Serialize> Serialize for Crowd<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let places = self.members.iter().map(|member| {
            let (generation, behind) = (member.generation, Moment(self.now - member.since));
            match (&member.tree, member.lag) {
                (None, _) => Place::Vacant(generation),
                (Some(tree), Lag::None) => Place::Awake(generation, tree),
                (Some(tree), Lag::Asleep) => Place::Asleep(generation, behind, tree),
                (Some(tree), Lag::Late) => Place::Late(generation, behind, tree),
            }
        });
        let mut agents: Vec<_> = places.collect();
        while let Some(Place::Vacant(0)) = agents.last() {
            agents.pop();
        }
        let (now, turn) = (Moment(self.now), self.turn.try_into().unwrap_or(0));
        Saved {
            version: VERSION,
            now,
            budget: self.budget,
            turn,
            agents,
        }
        .serialize(serializer)
    }
}

/// When each sleeper wakes is worked out again, since a patch may have changed it.
impl<'de, T: Quiet + Deserialize<'de>> Deserialize<'de> for Crowd<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let checked = |Moment(time)| {
            let message = "the save is impossible: a time in the crowd is negative or not a number";
            (0.0..f64::INFINITY)
                .contains(&time)
                .then_some(time)
                .ok_or_else(|| D::Error::custom(message))
        };
        let saved = Saved::<T>::deserialize(deserializer)?;
        let mut crowd = Self::new();
        (crowd.now, crowd.budget, crowd.turn) =
            (checked(saved.now)?, saved.budget, saved.turn as usize);
        let version = saved.version;
        for (index, saved) in saved.agents.into_iter().enumerate() {
            if index % WIDTH == 0 {
                crowd.grow();
            }
            let (generation, lag, behind, tree) = match saved {
                Place::Vacant(generation) => (generation, Lag::None, 0.0, None),
                Place::Awake(generation, tree) => (generation, Lag::None, 0.0, Some(tree)),
                Place::Asleep(generation, behind, tree) => {
                    (generation, Lag::Asleep, checked(behind)?, Some(tree))
                }
                Place::Late(generation, behind, mut tree) => {
                    if version == CLOCKS_BEHIND {
                        tree.__wait(checked(behind)?);
                    }
                    (generation, Lag::Late, checked(behind)?, Some(tree))
                }
            };
            if tree.is_some() && lag != Lag::Asleep {
                bit_set::insert(&mut crowd.awake, index);
            }
            let since = crowd.now - behind;
            let until = since + tree.as_ref().map_or(0.0, |tree| tree.quiet_for().max(0.0));
            crowd.members[index] = Member {
                tree,
                generation,
                lag,
                since,
                until,
            };
        }
        let places = crowd.members.iter().enumerate();
        crowd.vacant = places
            .filter(|(_, member)| member.tree.is_none())
            .map(|(index, _)| Reverse(index))
            .collect();
        Ok(crowd)
    }
}
