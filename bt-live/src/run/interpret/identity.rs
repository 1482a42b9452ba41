//! What the rows of a version's table are known by, as they would be if it were compiled.

use bt_compiler::identity::{self, Reading, ValueType, mix};
use bt_compiler::model::Operation;
use bt_compiler::source::Origin;
use bt_core::__private::{Holder, Identity, Shape, Traits, traits};
use bt_core::NodeInfo;

use super::observers::observes;
use crate::run::version::{Bound, Version};

/// The upper half of the type of a list of key values: what a `when` has seen, or a kind's arguments.
const KEY_VALUES: u64 = 0x6b_6579;

/// Whether a type is such a list.
#[cfg(feature = "serde")]
pub(crate) fn is_key_values(value_type: u64) -> bool {
    value_type >> 24 == KEY_VALUES
}

/// This owns what an [`Identity`] borrows.
pub(super) struct Tables {
    keys: identity::Identity,
    traits: Vec<Traits>,
    holders: Vec<Holder<'static>>,
}

impl Tables {
    pub fn new(version: &Version) -> Self {
        let parents: Vec<_> = version.nodes.iter().map(NodeInfo::parent).collect();
        let readings: Vec<_> = (0..parents.len())
            .map(|row| reading(version, row))
            .collect();
        let keys = identity::Identity::new(&parents, &readings);
        let traits = readings
            .iter()
            .zip(&keys.positions)
            .map(|(reading, &position)| {
                let position = position.try_into().unwrap_or(u16::MAX);
                traits(
                    shape(reading.shape),
                    position,
                    reading.is_guard,
                    reading.has_memory(),
                    reading.value_type,
                )
            });
        // Only their names are asked for, since a lost task may be of a kind that this version lacks.
        let holder = |value_type, name| Holder {
            value_type,
            node: 0,
            name,
            ends: false,
        };
        let builds = version.uses.iter().map(|kind| kind.build.identity);
        let mut holders: Vec<_> = builds
            .flat_map(|identity| identity.holders)
            .copied()
            .collect();
        holders.push(holder(ValueType::of_moves().hash, "move"));
        let types = readings.iter().map(|reading| reading.value_type);
        holders.extend(
            types
                .filter(|&value_type| value_type != 0)
                .map(|value_type| holder(value_type, "")),
        );
        holders.sort_by_key(|holder| holder.value_type);
        holders.dedup_by_key(|holder| holder.value_type);
        Self {
            traits: traits.collect(),
            keys,
            holders,
        }
    }

    pub fn identity(&self) -> Identity<'_> {
        Identity {
            hashes: self.keys.hashes,
            traits: &self.traits,
            keys: &self.keys.keys,
            index: &self.keys.index,
            known: &self.keys.known,
            holders: &self.holders,
        }
    }
}

fn reading(version: &Version, row: usize) -> Reading {
    let (id, within) = version.places[row];
    let Some((_, kind)) = version.kind_use(id) else {
        let mut reading = Reading::of(&version.tree, id);
        reading.is_guard = observes(version, id);
        if matches!(version.tree[id].operation, Operation::When { .. }) {
            reading.value_type = KEY_VALUES << 24;
        } else if matches!(version.bound[id], Bound::StandIn(_)) {
            // It waits before it runs its child.
            reading.shape = identity::Shape::Loop;
        }
        return reading;
    };
    let in_body = Reading::from_words(kind.build.readings[within]);
    // A shell is in no file, and its body's top node stands for it.
    if within > 0 || !matches!(version.tree[id].origin, Origin::File(_)) {
        return in_body;
    }
    let mut call = Reading::of(&version.tree, id);
    let keyed: Vec<_> = kind
        .keyed
        .iter()
        .map(|&(position, ..)| position as u64)
        .collect();
    call.is_guard = in_body.is_guard;
    call.value_type = match (&keyed[..], in_body.value_type) {
        ([], stored) => stored,
        (_, 0) => KEY_VALUES << 24 | mix(&keyed) >> 40,
        (_, stored) => mix(&[mix(&keyed), stored]) >> 16,
    };
    call
}

fn shape(shape: identity::Shape) -> Shape {
    macro_rules! mirrored {
        ($($variant:ident)*) => { match shape { $(identity::Shape::$variant => Shape::$variant),* } };
    }
    mirrored!(Instant Leaf Branch When Loop Decorator Parallel Race Shuffled Scored Resuming RoundRobin Pause States)
}
