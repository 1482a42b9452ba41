//! Saves and loads the values of an interpreted run: moves, key values, and what is in kinds' bodies.

use std::fmt;

use bt_compiler::identity::ValueType;
use bt_core::__private::{
    BodyState, Expected, Holder, LoadableRun, LoadsBuilds, LostValue, Reloadable, Run, SavableRun,
    SavesBuilds, Shape, Stage, reader_of,
};
use bt_core::Value;
use serde::de::{DeserializeSeed, Error, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::instance::Instance;
use super::lost::LostTask;
use super::rows::keeper_of_values;
use crate::run::interpret::is_key_values;

impl<B: BodyState + SavesBuilds> SavableRun for Instance<B> {
    fn run(&self) -> &dyn Run {
        self
    }

    fn save_value<S: Serializer>(&self, row: usize, to: S) -> Result<S::Ok, S::Error> {
        let values = keeper_of_values(&self.version, row).map(|id| self.state.key_values(id));
        let body = self
            .body_at(row)
            .filter(|_| !is_key_values(self.version.identity().traits[row].value_type));
        match (values, body, self.state.asked(self.node_at(row))) {
            (Some(values), Some((body, within)), _) => (values, InBody(body, within)).serialize(to),
            (Some(values), None, _) => values.serialize(to),
            (None, Some((body, within)), _) => body.save_value(within, to),
            (None, None, Some(asked)) => asked.serialize(to),
            (None, None, None) => Err(serde::ser::Error::custom(
                "a panic has left a move unfinished",
            )),
        }
    }

    fn lost(&self, index: usize) -> Option<Holder<'_>> {
        match self.lost.get(index)? {
            LostTask::Move(_) => self.version.identity().holder(ValueType::of_moves().hash),
            LostTask::InBody { holder, .. } => Some(*holder),
        }
    }

    fn save_lost<S: Serializer>(&self, index: usize, to: S) -> Result<S::Ok, S::Error> {
        match &self.lost[index] {
            LostTask::Move(asked) => asked.serialize(to),
            LostTask::InBody { body, holder, .. } => body.save_value(holder.node.into(), to),
        }
    }
}

struct InBody<B>(B, usize);

impl<B: SavesBuilds> Serialize for InBody<&B> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.save_value(self.1, serializer)
    }
}

impl<'de, B: LoadsBuilds> DeserializeSeed<'de> for InBody<&mut B> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let expected = Expected {
            may_be_empty: true,
            layout: None,
        };
        self.0.load_value(self.1, expected, deserializer)
    }
}

/// Reads the arguments of a kind whose body has stored more.
impl<'de, B: LoadsBuilds> Visitor<'de> for InBody<&mut B> {
    type Value = Vec<Value>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the arguments of a game's kind")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut pair: A) -> Result<Vec<Value>, A::Error> {
        let (values, stored) = (pair.next_element()?, pair.next_element_seed(self)?);
        stored
            .and(values)
            .ok_or_else(|| Error::custom("the save ends too soon"))
    }
}

/// An instance, with the tree whose kinds can end its lost tasks.
pub(super) struct Loading<'a, T: Reloadable>(pub &'a mut Instance<T::Body>);

impl<T: Reloadable<Body: LoadsBuilds>> LoadableRun for Loading<'_, T> {
    fn run(&mut self) -> &mut dyn Run {
        self.0
    }

    fn load_value<'de, D: Deserializer<'de>>(
        &mut self,
        row: usize,
        expected: Expected,
        from: D,
    ) -> Result<(), D::Error> {
        let instance = &mut *self.0;
        let (id, keeps_values) = (
            instance.node_at(row),
            keeper_of_values(&instance.version, row).is_some(),
        );
        let has_only_values = is_key_values(instance.version.identity().traits[row].value_type);
        let values = match instance.body_at_mut(row) {
            _ if has_only_values => Vec::deserialize(from)?,
            Some((body, within)) if keeps_values => {
                from.deserialize_tuple(2, InBody(body, within))?
            }
            Some((body, within)) => return body.load_value(within, expected, from),
            None => {
                return Deserialize::deserialize(from)
                    .map(|asked| instance.state.set_asked(id, Some(asked)));
            }
        };
        instance.state.set_key_values(&instance.version, id, values);
        Ok(())
    }

    fn load_lost<'de, D: Deserializer<'de>>(
        &mut self,
        lost: LostValue,
        from: D,
    ) -> Result<bool, D::Error> {
        let kinds = T::source().map_or(&[][..], |source| source.kinds);
        let builds = kinds
            .iter()
            .flat_map(|kind| kind.builds.iter().map(move |build| (kind, build)));
        let readers = builds
            .filter_map(|(kind, build)| Some((kind, build, reader_of(build.identity, lost)?)));
        let reader = readers.min_by_key(|(.., holder)| holder.value_type != lost.value_type);
        let task = if lost.value_type == ValueType::of_moves().hash {
            LostTask::Move(Deserialize::deserialize(from)?)
        } else if let Some((kind, build, holder)) = reader
            && let Some(mut body) = T::new_body(build.number)
        {
            let node = usize::from(holder.node);
            body.run_mut().set_stage(node, Stage::Running);
            body.load_value(node, lost.expected, from)?;
            let is_decorator = build.identity.traits[node].shape == Shape::Decorator;
            LostTask::InBody {
                body,
                kind,
                holder,
                is_decorator,
            }
        } else if is_key_values(lost.value_type) {
            return Vec::<Value>::deserialize(from).map(|_| false);
        } else {
            return IgnoredAny::deserialize(from).map(|_| false);
        };
        if lost.needs_end {
            // A decorator is met before its children and must end after them.
            let comes_before = |task: &&LostTask<_>| {
                lost.is_in_order
                    || !matches!(
                        task,
                        LostTask::InBody {
                            is_decorator: true,
                            ..
                        }
                    )
            };
            let index = self.0.lost.iter().take_while(comes_before).count();
            self.0.lost.insert(index, task);
        }
        Ok(lost.needs_end)
    }
}
