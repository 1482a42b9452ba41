//! Lets bt-explore write states so that those which behave alike are equal. What is written that way
//! is only compared, and never loaded.

extern crate std;

use core::cell::Cell;

use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::write::SavableRun;
use crate::host::MoveToken;
use crate::patch::{Identity, Run};
use crate::{Ticket, Value};

std::thread_local! {
    /// While a thread has one, it stands in for the format of saves.
    pub static CANONICAL: Cell<Option<&'static dyn Canonical>> = const { Cell::new(None) };
}

pub trait Canonical {
    /// Lists what tells a run from others.
    fn list(&self, run: &dyn Run, identity: Identity<'_>, write: &mut dyn FnMut(RunPart));

    /// These two give the number to write in place of a token's own.
    fn ticket(&self, ticket: Ticket) -> u64;
    fn move_token(&self, token: MoveToken) -> u32;
}

#[derive(Clone, Copy)]
pub enum RunPart {
    Number(u64),
    Name(&'static str),
    Value(Value),
    /// This stands for the value that a node holds.
    ValueOf(usize),
}

pub(super) fn save<T: SavableRun, S: Serializer>(
    canonical: &dyn Canonical,
    source: &T,
    identity: Identity<'_>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let (run, mut result) = (source.run(), Ok(()));
    let mut parts = serializer.serialize_seq(None)?;
    if let Some(home) = run.shared().0.home {
        parts.serialize_element(&home.0)?;
    }
    canonical.list(run, identity, &mut |part| {
        let written = match part {
            RunPart::Number(number) => parts.serialize_element(&number),
            RunPart::Name(name) => parts.serialize_element(name),
            RunPart::Value(value) => parts.serialize_element(&value),
            RunPart::ValueOf(node) => parts.serialize_element(&Held::Node(source, node)),
        };
        result = core::mem::replace(&mut result, Ok(())).and(written);
    });
    result?;
    for (index, holder) in (0..).map_while(|index| Some((index, source.lost(index)?))) {
        parts.serialize_element(&(holder.value_type, Held::Lost(source, index)))?;
    }
    parts.end()
}

enum Held<'a, T> {
    Node(&'a T, usize),
    Lost(&'a T, usize),
}

impl<T: SavableRun> Serialize for Held<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Node(source, node) => source.save_value(node, serializer),
            Self::Lost(source, index) => source.save_lost(index, serializer),
        }
    }
}

impl Serialize for Ticket {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let renumbered = CANONICAL.get().map(|canonical| canonical.ticket(*self));
        serializer.serialize_u64(renumbered.unwrap_or(self.number))
    }
}

impl Serialize for MoveToken {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let renumbered = CANONICAL.get().map(|canonical| canonical.move_token(*self));
        serializer.serialize_u32(renumbered.unwrap_or(self.0))
    }
}
