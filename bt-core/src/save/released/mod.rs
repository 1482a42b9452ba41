//! Reads the saves of earlier releases, which have version 1 or 3.
//!
//! They hold less about their nodes. A run goes on only where they show that to be safe.

mod fingerprint;
mod labels;
mod nodes;
mod validate;

use serde::de::{IgnoredAny, SeqAccess};
use serde::{Deserialize, Deserializer};

use self::fingerprint::{Changes, Marks};
use self::nodes::{RememberingNodes, RunningNodes};
use super::compiled::{Loadable, keep_lost};
use super::elements::{Each, List, next, next_with, skip_rest};
use super::read::{Named, SavedHome, next_clock};
use crate::builtin::Home;
use crate::machine::{NodeState, Packed, Role, Storage, running_in};
use crate::patch::{NodeSet, Run, Stage, Traits, Worth, carry_common, carry_events, place_common};
use crate::ticket::Tickets;
use crate::{Losses, NodeInfo};

pub use self::fingerprint::Fingerprint;
pub use self::labels::Label;
pub use self::nodes::load_order;

/// Reads the parts after the version. The entries of version 3 have labels.
pub(super) fn load<'de, T: Loadable, A: SeqAccess<'de>>(
    state: &mut T,
    is_labeled: bool,
    mut parts: A,
) -> Result<Losses, A::Error> {
    let (hashes, mut losses) = (next(&mut parts)?, Losses::default());
    // A bare tree whose run an interpreter had taken over.
    if hashes == [0; 3] {
        return skip_rest(parts).map(|()| Losses {
            run: true,
            ..losses
        });
    }
    if is_labeled {
        next::<_, u64>(&mut parts)?;
    }
    let changes = next_with(
        &mut parts,
        Marks {
            tree: T::FINGERPRINT,
            hashes,
        },
    )?;
    let (now, home) = (
        next_clock(&mut parts)?,
        next::<_, Option<TupleHome>>(&mut parts)?,
    );
    place_common(
        state,
        now,
        Home(home.and_then(|home| home.0)),
        Tickets::default(),
    );
    next_with(
        &mut parts,
        List(Named {
            run: state,
            losses: &mut losses,
            are_events: true,
        }),
    )?;
    match changes {
        Some(changes) => {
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
            validate::whole(state, is_labeled)?;
            keep_what_is_safe(state, &changes, &mut losses);
        }
        None if is_labeled => labels::load(state, &mut losses, &mut parts)?,
        None => {
            next_with(
                &mut parts,
                List(Each(&mut |_: IgnoredAny| losses.run = true)),
            )?;
            skip_rest(parts)?;
        }
    }
    Ok(losses)
}

struct TupleHome(Option<[f32; 3]>);

impl<'de> Deserialize<'de> for TupleHome {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let home = deserializer.deserialize_tuple(3, List(SavedHome(None)));
        home.map(|home| Self(home.0))
    }
}

/// The tree has the shape that it had, but some of its leaves may read differently.
fn keep_what_is_safe<T: Loadable>(state: &mut T, changes: &Changes, losses: &mut Losses) {
    forget_changed_memory(state, T::IDENTITY.traits, changes, losses);
    let running = running(state);
    if may_go_on(T::NODES, &running, changes) {
        return start_idle_children(state, &running);
    }
    let mut old = core::mem::take(state);
    restart(&old, state, T::IDENTITY.traits, losses);
    for node in T::NODES {
        if running.contains(node.id()) {
            end_later(state, &mut old, node, losses);
        }
    }
}

fn running(run: &dyn Run) -> NodeSet {
    let mut running = NodeSet::EMPTY;
    for node in running_in(run.rows(), |node| run.stage(node.id()) == Stage::Running) {
        running.insert(node.id());
    }
    running
}

fn may_go_on(nodes: &[NodeInfo], running: &NodeSet, changes: &Changes) -> bool {
    // A node that runs its children in another order than they are written may have passed any.
    let reach = |node: &NodeInfo| match (node.role, node.storage) {
        (Role::Parallel, _) | (_, Storage::Order(..)) => node.end,
        _ => node.id + 1,
    };
    let mut running = nodes.iter().filter(|node| running.contains(node.id()));
    running.all(|node| changes.are_after(reach(node)))
}

fn forget_changed_memory(
    run: &mut dyn Run,
    traits: &[Traits],
    changes: &Changes,
    losses: &mut Losses,
) {
    for node in run.rows() {
        if traits[node.id()].has_memory
            && !changes.spare_memory_of(node)
            && let Some(own) = run.node_state(node.id())
        {
            Worth::of(own, run).count_in(losses);
            set_memory(run, node, Packed::default());
        }
    }
}

/// Copies all but the run.
fn restart(old: &dyn Run, new: &mut dyn Run, traits: &[Traits], losses: &mut Losses) {
    losses.run = true;
    carry_common(old, new, losses);
    carry_events(old, new, losses);
    for node in old
        .rows()
        .iter()
        .filter(|node| traits[node.id()].has_memory)
    {
        set_memory(
            new,
            node,
            old.node_state(node.id()).map_or([0; 2], NodeState::pack),
        );
    }
}

fn set_memory(run: &mut dyn Run, node: &NodeInfo, memory: Packed) {
    if let Some(own) = run.node_state_mut(node.id()) {
        own.unpack(memory);
    }
}

/// Takes a running node's value out of `old` if it needs an `end`.
fn end_later<T: Loadable>(state: &mut T, old: &mut T, node: &NodeInfo, losses: &mut Losses) {
    let holder = T::IDENTITY.holder(T::IDENTITY.traits[node.id()].value_type);
    if let Some(holder) = holder.filter(|holder| !holder.name.is_empty())
        && !keep_lost(state, old, node.id, false)
    {
        losses.add_task(holder.name);
    }
}

/// A save of version 3 that was made just after a patch may have some.
fn start_idle_children(run: &mut dyn Run, running: &NodeSet) {
    let nodes = run.rows();
    let forks = nodes
        .iter()
        .filter(|node| matches!(node.role, Role::Parallel | Role::Race));
    for child in forks
        .filter(|fork| running.contains(fork.id()))
        .flat_map(|fork| fork.children(nodes))
    {
        if run.stage(child.id()) == Stage::Idle {
            run.set_stage(child.id(), Stage::Starting);
        }
    }
}
