//! Turns a list of marks and forward jumps into as few nested blocks as it can.

use std::collections::{HashMap, HashSet};

use super::ops::{Label, Op, Target};

pub(super) fn structure(mut ops: Vec<Op>) -> Vec<Op> {
    for op in &mut ops {
        if let Op::Turns(_, lists) = op {
            *lists = lists.drain(..).map(structure).collect();
        }
    }
    // Dropping dead steps brings jumps next to their marks, and shortening jumps kills more steps.
    loop {
        let before = ops.len();
        ops = prune(shorten(ops));
        if ops.len() == before {
            return nest(ops);
        }
    }
}

/// Sends each jump straight to where it ends up, and drops those that only go on to the next step.
fn shorten(ops: Vec<Op>) -> Vec<Op> {
    let mut aliases = HashMap::<Label, Target>::new();
    let mut reversed = Vec::new();
    // Where falling through from the step in hand leads, if that has a name.
    let mut onward = None;
    for mut op in ops.into_iter().rev() {
        op.each_target(&mut |target| {
            if let Target::Label(label) = target {
                *target = aliases.get(label).copied().unwrap_or(*target);
            }
        });
        if !matches!(op, Op::Turns(..)) {
            op.each_target(&mut |target| {
                if Some(*target) == onward {
                    *target = Target::Next;
                }
            });
        }
        if let Op::Resume(arms) = &mut op {
            arms.retain(|(_, target)| *target != Target::Next);
        }
        onward = match (&op, onward) {
            (Op::Mark(label), Some(target)) => {
                aliases.insert(*label, target);
                continue;
            }
            (Op::Jump(Target::Next), _) => continue,
            (Op::Resume(arms), _) if arms.is_empty() => continue,
            (Op::Keep, _) => onward,
            (Op::Mark(label), None) => Some(Target::Label(*label)),
            (Op::Jump(target), _) => Some(*target),
            _ => None,
        };
        reversed.push(op);
    }
    reversed.reverse();
    reversed
}

/// Drops the steps that nothing reaches, and the marks that nothing jumps to.
fn prune(mut ops: Vec<Op>) -> Vec<Op> {
    let mut wanted = HashSet::new();
    let mut reachable = true;
    ops.retain_mut(|op| {
        let keep = match op {
            Op::Mark(label) => wanted.contains(label),
            Op::Keep => true,
            _ => reachable,
        };
        if keep {
            each_label(op, |label| _ = wanted.insert(label));
            reachable = op.falls_through();
        }
        keep
    });
    ops
}

/// Replaces each mark by a block around everything since the first jump to it.
fn nest(ops: Vec<Op>) -> Vec<Op> {
    let mut first_jumps = HashMap::new();
    // Each finished step, and the position in `ops` at which it begins.
    let mut done: Vec<(usize, Op)> = Vec::new();
    for (position, mut op) in ops.into_iter().filter(|op| *op != Op::Keep).enumerate() {
        if let Op::Mark(label) = op {
            let first = done.partition_point(|(begin, _)| *begin <= first_jumps[&label]) - 1;
            let begin = done[first].0;
            let block = Op::Block(label, done.drain(first..).map(|(_, op)| op).collect());
            done.push((begin, block));
        } else {
            each_label(&mut op, |label| {
                _ = first_jumps.entry(label).or_insert(position);
            });
            done.push((position, op));
        }
    }
    done.into_iter().map(|(_, op)| op).collect()
}

fn each_label(op: &mut Op, mut visit: impl FnMut(Label)) {
    op.each_target(&mut |target| {
        if let Target::Label(label) = target {
            visit(*label);
        }
    });
}
