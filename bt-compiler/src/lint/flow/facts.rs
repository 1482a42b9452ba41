//! What is known of the keys at one moment of a tick, and which node made it so.

use std::ops::Range;

use super::effects::Effects;
use super::values::Values;
use crate::model::NodeId;

/// Only this many facts are held at once. This and the next two limits bound the work for a node.
/// Forgetting can hide a fault, but cannot make one up.
const MAX_FACTS: usize = 32;
/// A fact is not made more exact once its values fall into this many ranges.
const MAX_RANGES: usize = 16;
/// The search for the node to blame goes back over this many facts.
const MAX_CAUSES: usize = 32;

/// What a fact is about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Subject(u32);

impl Subject {
    pub fn value(key: usize) -> Self {
        Self(u32::try_from(key * 2).expect("a tree's size is limited"))
    }

    /// The agent's distance from a key's place.
    pub fn distance(key: usize) -> Self {
        Self(Self::value(key).0 + 1)
    }

    fn is_distance(self) -> bool {
        self.0 % 2 == 1
    }

    pub fn key(self) -> usize {
        self.0 as usize / 2
    }
}

/// The step of a tick that established a fact.
#[derive(Clone, Copy)]
pub struct Cause {
    pub node: NodeId,
    /// A test had this result. A node that writes has none.
    pub succeeded: Option<bool>,
    /// This is true if other ways lead to the same moment, and have causes of their own.
    pub is_one_of_several: bool,
}

/// Why a node cannot end one way, or cannot start: the result of a test is settled beforehand.
#[derive(Clone, Copy)]
pub struct Blame {
    pub test: NodeId,
    pub always_succeeds: bool,
    pub key: usize,
    pub cause: Cause,
}

/// The facts that hold whenever a tick gets to some moment, in order of subject. The default knows
/// nothing.
#[derive(Clone, Default, PartialEq)]
pub struct Facts(Vec<(Subject, FactId)>);

impl Facts {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn knows(&self, subject: Subject) -> bool {
        self.about(subject).is_some()
    }

    /// Returns whether a key's value or its distance is known.
    pub fn mentions(&self, key: usize) -> bool {
        !self.of_key(key).is_empty()
    }

    fn of_key(&self, key: usize) -> Range<usize> {
        let first = self.0.partition_point(|(subject, _)| subject.key() < key);
        let own = (self.0[first..].iter()).take_while(|(subject, _)| subject.key() == key);
        first..first + own.count()
    }

    fn about(&self, subject: Subject) -> Option<FactId> {
        let index = self.0.binary_search_by_key(&subject, |&(about, _)| about);
        index.ok().map(|index| self.0[index].1)
    }

    /// Gives one key what is known of another, whose value it has just been given.
    pub fn copy(&mut self, from: usize, to: usize) {
        if let Some(fact) = self.about(Subject::value(from)) {
            self.set(Subject::value(to), fact);
        }
    }

    fn set(&mut self, subject: Subject, fact: FactId) {
        match self.0.binary_search_by_key(&subject, |&(about, _)| about) {
            Ok(index) => self.0[index].1 = fact,
            Err(index) if self.0.len() < MAX_FACTS => self.0.insert(index, (subject, fact)),
            Err(index) => {
                let oldest = (0..MAX_FACTS).min_by_key(|&index| self.0[index].1);
                let oldest = oldest.unwrap_or_default();
                self.0.remove(oldest);
                (self.0).insert(index - usize::from(oldest < index), (subject, fact));
            }
        }
    }
}

/// A moment of a tick has facts if a tick can get there. Otherwise a test may be to blame.
pub type Moment = Result<Facts, Option<Blame>>;

type FactId = u32;

struct Fact {
    values: Values,
    depends_on_the_scene: bool,
    cause: Cause,
    /// This wider fact held before the cause.
    earlier: Option<FactId>,
}

/// Holds every fact, so that a list of them is cheap to copy and compare.
#[derive(Default)]
pub struct Ledger(Vec<Fact>);

impl Ledger {
    fn add(&mut self, values: Values, cause: Cause, earlier: Option<FactId>) -> FactId {
        self.0.push(Fact {
            depends_on_the_scene: values.depends_on_the_scene(),
            values,
            cause,
            earlier,
        });
        FactId::try_from(self.0.len() - 1).expect("the work for a node is bounded")
    }

    fn get(&self, id: FactId) -> &Fact {
        &self.0[id as usize]
    }

    pub fn cause(&self, facts: &Facts, subject: Subject) -> Option<Cause> {
        facts.about(subject).map(|fact| self.get(fact).cause)
    }

    pub fn store(&mut self, facts: &mut Facts, node: NodeId, key: usize, values: Values) {
        let cause = Cause {
            node,
            succeeded: None,
            is_one_of_several: false,
        };
        facts.set(Subject::value(key), self.add(values, cause, None));
    }

    /// Returns the moment after a test has had a result, which it has only for these values.
    pub fn narrow(
        &mut self,
        mut facts: Facts,
        (test, succeeded): (NodeId, bool),
        subject: Subject,
        values: Values,
    ) -> Moment {
        let earlier = facts.about(subject);
        let left = match earlier {
            None => values,
            Some(earlier) => {
                let held = &self.get(earlier).values;
                let left = held.intersection(&values);
                if left.is_empty() {
                    return Err(Some(Blame {
                        test,
                        always_succeeds: !succeeded,
                        key: subject.key(),
                        cause: self.first_to_exclude(earlier, &values),
                    }));
                } else if left == *held || left.ranges() > MAX_RANGES {
                    return Ok(facts);
                }
                left
            }
        };
        let cause = Cause {
            node: test,
            succeeded: Some(succeeded),
            is_one_of_several: false,
        };
        facts.set(subject, self.add(left, cause, earlier));
        Ok(facts)
    }

    fn first_to_exclude(&self, latest: FactId, values: &Values) -> Cause {
        let latest = self.get(latest);
        std::iter::successors(Some(latest), |fact| Some(self.get(fact.earlier?)))
            .take(MAX_CAUSES)
            .take_while(|fact| fact.values.intersection(values).is_empty())
            .fold(latest.cause, |_, fact| fact.cause)
    }

    /// Returns the moment that is reached by either of two ways.
    pub fn join(&mut self, one: Moment, other: Moment) -> Moment {
        match (one, other) {
            (Ok(one), Ok(other)) => Ok(self.common(one, &other)),
            (Ok(facts), Err(_)) | (Err(_), Ok(facts)) => Ok(facts),
            (Err(one), Err(other)) => Err(one.or(other)),
        }
    }

    /// Returns what holds in both of two cases.
    pub fn common(&mut self, mut one: Facts, other: &Facts) -> Facts {
        if other.is_empty() {
            return Facts::default();
        } else if one == *other {
            return one;
        }
        let mut others = other.0.iter().peekable();
        one.0.retain_mut(|(subject, fact)| {
            while others.next_if(|(about, _)| about < subject).is_some() {}
            let other = others.next_if(|(about, _)| about == subject);
            let wider = other.and_then(|&(_, other)| match other {
                same if same == *fact => Some(same),
                _ => self.widen(*fact, other),
            });
            wider.map(|wider| *fact = wider).is_some()
        });
        one
    }

    fn widen(&mut self, one: FactId, other: FactId) -> Option<FactId> {
        let (older, newer) = (self.get(one.min(other)), self.get(one.max(other)));
        let values = older.values.union(&newer.values);
        if values.is_everything() || values.ranges() > MAX_RANGES {
            return None;
        }
        // The two results of one test meet again in the fact that held before it.
        let shared = (newer.earlier)
            .filter(|&earlier| older.earlier == Some(earlier) || earlier == one.min(other));
        if let Some(shared) = shared.filter(|&shared| self.get(shared).values == values) {
            return Some(shared);
        }
        let cause = Cause {
            is_one_of_several: true,
            ..older.cause
        };
        Some(self.add(values, cause, shared))
    }

    /// Returns whether all that `weaker` says follows from `facts`.
    pub fn implies(&self, facts: &Facts, weaker: &Facts) -> bool {
        weaker.0.iter().all(|&(subject, weaker)| {
            let values = |fact| &self.get(fact).values;
            (facts.about(subject))
                .is_some_and(|fact| values(fact).without(values(weaker)).is_empty())
        })
    }

    /// Keeps the facts that still hold after any of a run of nodes have been ticked or aborted.
    pub fn despite(&self, mut facts: Facts, span: Range<NodeId>, effects: &Effects) -> Facts {
        if facts.is_empty() || effects.rust.any_in(span.clone()) {
            return Facts::default();
        }
        match effects.writes.within(span.clone()) {
            [] => {}
            &[key] => _ = facts.0.drain(facts.of_key(key)),
            _ => (facts.0)
                .retain(|(subject, _)| !effects.writers[subject.key()].any_in(span.clone())),
        }
        if effects.scene.any_in(span) {
            facts.0.retain(|&(subject, fact)| {
                !subject.is_distance() && !self.get(fact).depends_on_the_scene
            });
        }
        facts
    }
}
