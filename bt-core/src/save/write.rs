//! Writes a running state, compiled or interpreted.

use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::elements::{Items, serialize_shown};
use super::layout::{Fields, layout_of};
use super::{Bits, VERSION};
use crate::machine::Packed;
use crate::patch::{
    Entry, Holder, Identity, Keys, Run, Standing, each_entry, each_memory, held_events,
};
use crate::rules::Group;

/// A run, with the values whose types only generated code knows.
pub trait SavableRun {
    fn run(&self) -> &dyn Run;

    fn save_value<S: Serializer>(&self, node: usize, serializer: S) -> Result<S::Ok, S::Error>;

    /// The type of one of the tasks that have yet to get their `end`.
    fn lost(&self, index: usize) -> Option<Holder<'_>>;

    fn save_lost<S: Serializer>(&self, index: usize, serializer: S) -> Result<S::Ok, S::Error>;

    /// Whether the real run is elsewhere, so that this save lacks it.
    fn is_retired(&self) -> bool {
        false
    }
}

/// Writes a list and not a struct, since tools that sort keys must not move the version from the front.
/// `fields` is the hash of the fields that follow it, or 0 if none do.
pub fn save_run<T: SavableRun, S: Serializer>(
    source: &T,
    identity: Identity<'_>,
    fields: u32,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    #[cfg(feature = "explore")]
    if let Some(canonical) = super::canonical::CANONICAL.get() {
        return super::canonical::save(canonical, source, identity, serializer);
    }
    let (run, part) = (source.run(), |list| Part {
        source,
        identity,
        list,
    });
    let common = run.shared().0;
    let home = common.home.and_then(|home| home.0);
    let mut has_memory = false;
    each_memory(run, identity, &mut |_| has_memory = true);

    let mut parts = serializer.serialize_seq(Some(11))?;
    parts.serialize_element(&VERSION)?;
    parts.serialize_element(&Fields { fields })?;
    parts.serialize_element(&identity.hashes)?;
    parts.serialize_element(&common.now())?;
    parts.serialize_element(&Items(home.into_iter().flatten().map(Bits)))?;
    parts.serialize_element(&common.tickets.copied().unwrap_or_default())?;
    parts.serialize_element(&Items(held_events(run)))?;
    parts.serialize_element(&part(List::Groups))?;
    parts.serialize_element(if has_memory { identity.known } else { &[] })?;
    parts.serialize_element(&part(List::Memory))?;
    parts.serialize_element(&part(List::Run))?;
    parts.end()
}

#[derive(Clone, Copy)]
enum List {
    Groups,
    Memory,
    Run,
}

struct Part<'a, T> {
    source: &'a T,
    identity: Identity<'a>,
    list: List,
}

impl<T: SavableRun> Serialize for Part<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (run, identity) = (self.source.run(), self.identity);
        match self.list {
            List::Groups => serialize_shown(serializer, |show| {
                run.each_group(&mut |name, deadline| {
                    if deadline != Group::default() {
                        show((deadline, name));
                    }
                });
            }),
            List::Memory => serialize_shown(serializer, |show| {
                each_memory(run, identity, &mut |memory| {
                    show((
                        memory.node as u64,
                        memory.worth as u8,
                        memory.keys,
                        State(memory.state),
                    ));
                });
            }),
            List::Run => serialize_shown(serializer, |show| self.each_entry(show)),
        }
    }
}

impl<'a, T: SavableRun> Part<'a, T> {
    fn each_entry(&self, show: &mut dyn FnMut(SavedEntry<'a, T>)) {
        let (source, identity) = (self.source, self.identity);
        each_entry(source.run(), identity, &mut |&entry| {
            let holder = identity.holder(identity.traits[entry.node].value_type);
            let holder = holder.filter(|_| entry.standing.has_value());
            show(SavedEntry {
                source,
                entry,
                holder,
            });
        });
        let lost = (0..).map_while(|index| source.lost(index)).map(Some);
        for (node, holder) in lost.chain(source.is_retired().then_some(None)).enumerate() {
            let entry = Entry {
                node,
                depth: 0,
                standing: Standing::Lost,
                keys: Keys::default(),
                state: Packed::default(),
            };
            show(SavedEntry {
                source,
                entry,
                holder,
            });
        }
    }
}

struct SavedEntry<'a, T> {
    source: &'a T,
    entry: Entry,
    holder: Option<Holder<'a>>,
}

impl<T: SavableRun> Serialize for SavedEntry<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (entry, is_readable) = (&self.entry, serializer.is_human_readable());
        let mut parts =
            serializer.serialize_seq(Some(if self.holder.is_some() { 9 } else { 5 }))?;
        parts.serialize_element(&(entry.node as u64))?;
        parts.serialize_element(&(entry.depth as u64))?;
        parts.serialize_element(&(entry.standing as u8))?;
        parts.serialize_element(&entry.keys)?;
        parts.serialize_element(&State(entry.state))?;
        if let Some(holder) = self.holder {
            let value = Value(self.source, entry);
            parts.serialize_element(&holder.value_type)?;
            parts.serialize_element(holder.name)?;
            // A format that people read names each field.
            parts.serialize_element(&if is_readable { 0 } else { layout_of(&value) })?;
            parts.serialize_element(&value)?;
        }
        parts.end()
    }
}

struct Value<'a, T>(&'a T, &'a Entry);

impl<T: SavableRun> Serialize for Value<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(source, entry) = self;
        match entry.standing {
            Standing::Lost => source.save_lost(entry.node, serializer),
            _ => source.save_value(entry.node, serializer),
        }
    }
}

impl Serialize for Keys {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Items(self.iter().map(|key| key.0)).serialize(serializer)
    }
}

/// Zeros at the end are left out.
struct State(Packed);

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let last = self.0.iter().rposition(|&number| number != 0);
        self.0[..last.map_or(0, |last| last + 1)].serialize(serializer)
    }
}
