//! A crowd as it is saved. `docs/saving.md` describes the format.

use alloc::vec::Vec;
use core::cmp::Reverse;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::agents::Crowd;
use super::block::WIDTH;
use crate::Quiet;
use crate::rules::Moment;
use crate::save::Version;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Crowd")]
struct Saved<T> {
    version: Version,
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
        let places = self
            .trees
            .as_flattened()
            .iter()
            .enumerate()
            .map(|(index, tree)| {
                let (block, at) = (&self.blocks[index / WIDTH], index % WIDTH);
                let (generation, behind) =
                    (block.generations[at], Moment(self.now - block.since[at]));
                match tree {
                    None => Place::Vacant(generation),
                    Some(tree) if block.asleep & 1 << at != 0 => {
                        Place::Asleep(generation, behind, tree)
                    }
                    Some(tree) if block.late & 1 << at != 0 => {
                        Place::Late(generation, behind, tree)
                    }
                    Some(tree) => Place::Awake(generation, tree),
                }
            });
        let mut agents: Vec<_> = places.collect();
        while let Some(Place::Vacant(0)) = agents.last() {
            agents.pop();
        }
        let (now, turn) = (Moment(self.now), self.turn.try_into().unwrap_or(0));
        Saved {
            version: Version,
            now,
            budget: self.budget,
            turn,
            agents,
        }
        .serialize(serializer)
    }
}

/// When each sleeper wakes is worked out anew, since a patch may have changed it.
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
        for (index, place) in saved.agents.into_iter().enumerate() {
            if index % WIDTH == 0 {
                crowd.grow();
            }
            let (block, at) = (&mut crowd.blocks[index / WIDTH], index % WIDTH);
            block.awake |= 1 << at;
            (block.generations[at], crowd.trees[index / WIDTH][at]) = match place {
                Place::Vacant(generation) => {
                    block.awake &= !(1 << at);
                    (generation, None)
                }
                Place::Awake(generation, tree) => (generation, Some(tree)),
                Place::Asleep(generation, behind, tree) => {
                    block.lull(at, crowd.now - checked(behind)?, tree.quiet_for().max(0.0));
                    (generation, Some(tree))
                }
                Place::Late(generation, behind, tree) => {
                    block.late |= 1 << at;
                    block.since[at] = crowd.now - checked(behind)?;
                    (generation, Some(tree))
                }
            };
        }
        let places = crowd.trees.as_flattened().iter().enumerate();
        crowd.vacant = places
            .filter(|(_, it)| it.is_none())
            .map(|(index, _)| Reverse(index))
            .collect();
        Ok(crowd)
    }
}
