//! What each leaf asks of a key, and what it leaves there.

use super::effects::is_move;
use super::facts::{Facts, Subject};
use super::values::Values;
use super::walk::{Outcome, Walk};
use crate::catalog::Family;
use crate::model::{NodeId, Operand, Operation};

impl Walk<'_> {
    pub fn leaf(&mut self, id: NodeId, entry: Facts, resumed: &Facts) -> Outcome {
        let (key, needed) = match &self.tree[id].operation {
            Operation::BbHas { key } => {
                return self.test(id, entry, Subject::value(key.key), Values::present);
            }
            Operation::BbFlag { key } => {
                return self.test(id, entry, Subject::value(key.key), Values::truthy);
            }
            &Operation::BbCompare {
                key,
                test,
                value: Operand::Known(value),
            } if value.is_finite() => {
                let passing = || Values::comparing(test, value);
                return self.test(id, entry, Subject::value(key.key), passing);
            }
            Operation::BbCompare { key, .. } => (key.key, Values::not_empty()),
            Operation::Within { key, .. }
            | Operation::NavTarget { key, .. }
            | Operation::NavFace { key, .. } => (key.key, Values::with_a_place()),
            Operation::NavPosition {
                position: Operand::Key(key),
                ..
            } => (key.key, Values::position()),
            _ => return self.action(id, entry, resumed),
        };
        if !entry.mentions(key) && !self.is_read_later(id, key) {
            return self.action(id, entry, resumed);
        }
        // The leaf fails at once unless the key holds what it needs, and may fail anyway.
        let passed = (self.ledger).narrow(entry.clone(), (id, true), Subject::value(key), needed);
        match (passed, &self.tree[id].operation) {
            (Err(blame), _) => Outcome::new(Err(blame), Ok(entry)),
            (
                Ok(passed),
                &Operation::Within {
                    distance: Operand::Known(most),
                    ..
                },
            ) if most.is_finite() => {
                let (subject, near) = (Subject::distance(key), Values::numbers_up_to(most));
                let failure = (self.ledger).narrow(entry, (id, false), subject, near.complement());
                Outcome::new(
                    self.ledger.narrow(passed, (id, true), subject, near),
                    failure,
                )
            }
            (Ok(_), _) => self.action(id, entry, resumed),
        }
    }

    /// Walks a leaf that succeeds for some values and fails for all others.
    fn test(
        &mut self,
        id: NodeId,
        entry: Facts,
        subject: Subject,
        passing: impl FnOnce() -> Values,
    ) -> Outcome {
        if !entry.knows(subject) && !self.is_read_later(id, subject.key()) {
            return Outcome::new(Ok(entry.clone()), Ok(entry));
        }
        let passing = passing();
        let failing = passing.complement();
        let success = (self.ledger).narrow(entry.clone(), (id, true), subject, passing);
        let failure = self.ledger.narrow(entry, (id, false), subject, failing);
        Outcome::new(success, failure)
    }

    /// A fact that no node will ask for would only crowd out others. The lints that follow first
    /// ticks go from one tick into the next, where earlier nodes may ask.
    fn is_read_later(&self, id: NodeId, key: usize) -> bool {
        self.rests.is_some() || self.effects.readers[key].last() > Some(id)
    }

    fn action(&mut self, id: NodeId, entry: Facts, resumed: &Facts) -> Outcome {
        let node = &self.tree[id];
        if node.kind.family != Family::Instant {
            self.rest(id, &entry);
        }
        let takes_time = match &node.operation {
            Operation::Wait { seconds, .. } => seconds.known().is_some_and(|&time| time > 0.0),
            _ => is_move(node),
        };
        if takes_time && self.rests.is_some() {
            return Outcome::new(Err(None), Err(None));
        }
        let entry = self.on_any_tick(id, entry, resumed);
        let mut facts = self.despite(entry, id..id + 1);
        if let Some((key, values)) = stored(&node.operation)
            && self.is_read_later(id, key)
        {
            self.ledger.store(&mut facts, id, key, values);
        }
        if self.endings[id].failure.is_none() {
            return Outcome::new(Ok(facts), Err(None));
        }
        Outcome::new(Ok(facts.clone()), Ok(facts))
    }
}

/// Returns the key that a leaf always writes and what it leaves there, if that is known.
fn stored(operation: &Operation) -> Option<(usize, Values)> {
    Some(match *operation {
        Operation::BbClear { key } => (key.key, Values::empty_key()),
        Operation::BbHere { key } => (key.key, Values::position()),
        Operation::BbSet {
            key,
            value: Operand::Known(flag),
        } => (key.key, Values::number(flag.into())),
        Operation::BbNumber {
            key,
            value: Operand::Known(number),
            add: Operand::Known(false),
        } => (key.key, Values::number(number)),
        _ => return None,
    })
}
