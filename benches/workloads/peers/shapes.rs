//! Each workload's tree.

use super::AgentLeaf::{Act, Attempt, Clear, Work};
use super::HunterLeaf::{Chase, InReach, SeesPrey, Strike, WalkToPost};
use super::Shape::{
    self, Cooldown, Leaf, Move, Parallel, Priorities, Repeat, Selector, Sequence, Timeout, Wait,
};
use crate::workloads::agent::Agent;
use crate::workloads::hunter::Hunter;
use crate::workloads::wide::MASKS;

pub fn guard() -> Shape<Agent> {
    Priorities(vec![
        (Some(Clear(0x7)), Sequence(vec![Move(1), Wait(5.0)])),
        (
            Some(Clear(0x38)),
            Sequence(vec![
                Selector(vec![Leaf(Attempt(2)), Leaf(Act(3))]),
                Wait(3.0),
            ]),
        ),
        (Some(Clear(0xc0)), Move(4)),
        (Some(Clear(0x300)), Sequence(vec![Move(5), Wait(4.0)])),
        (None, Sequence(vec![Leaf(Act(6)), Move(7), Wait(6.0)])),
    ])
}

pub fn deep(depth: u32) -> Shape<Agent> {
    (0..depth).fold(Leaf(Work(1000)), |inner, level| {
        if level % 2 == 0 {
            Sequence(vec![Leaf(Act(2 * level)), inner, Leaf(Act(2 * level + 1))])
        } else {
            Selector(vec![
                Leaf(Clear(1 << 30 | level)),
                inner,
                Leaf(Act(2 * level + 1)),
            ])
        }
    })
}

pub fn wide() -> Shape<Agent> {
    Priorities(
        (0..)
            .zip(MASKS)
            .map(|(id, mask)| (Some(Clear(mask)), Leaf(Work(id))))
            .collect(),
    )
}

pub fn mixed() -> Shape<Agent> {
    let flank = Parallel(vec![Move(3), Sequence(vec![Wait(3.0), Move(4)])]);
    let lap = Sequence(vec![Move(6), Wait(2.0)]);
    Priorities(vec![
        (
            Some(Clear(0x3)),
            Cooldown(6.0, Box::new(Sequence(vec![Leaf(Act(1)), Move(2)]))),
        ),
        (Some(Clear(0x8)), Timeout(8.0, Box::new(flank))),
        (None, Sequence(vec![Leaf(Act(5)), Repeat(3, Box::new(lap))])),
    ])
}

pub fn hunter() -> Shape<Hunter> {
    Priorities(vec![
        (Some(InReach), Sequence(vec![Leaf(Strike), Wait(3.0)])),
        (Some(SeesPrey), Leaf(Chase)),
        (None, Sequence(vec![Leaf(WalkToPost), Wait(4.0)])),
    ])
}
