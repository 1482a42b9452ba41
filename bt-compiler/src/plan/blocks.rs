//! Turns marks and forward jumps into as few nested blocks as it can.

use std::collections::{HashMap, HashSet};
use std::mem::take;

use super::steps::{Label, Place, Step, Target, Term};

pub(super) fn structure(mut steps: Vec<Step>) -> Vec<Step> {
    // Dropping dead steps brings jumps next to their marks, and shortening jumps kills more steps.
    loop {
        shorten(&mut steps, None, &mut HashMap::new());
        let before = steps.len();
        prune(&mut steps, &mut HashSet::new());
        if steps.len() == before {
            nest(&mut steps);
            return steps;
        }
    }
}

/// Sends each jump straight to where it ends up, and drops those that only go on to the next step.
/// `onward` is where falling out of the list leads, if that has a name.
fn shorten(
    steps: &mut Vec<Step>,
    mut onward: Option<Target>,
    aliases: &mut HashMap<Label, Target>,
) {
    for mut step in take(steps).into_iter().rev() {
        if let Step::Jump(target) | Step::LetElse(_, _, target) = &mut step
            && let Target::Label(label) = target
        {
            *target = aliases.get(label).copied().unwrap_or(*target);
        }
        let within = onward.filter(|_| !matches!(step, Step::Repeat(..)));
        for list in step.lists() {
            shorten(list, within, aliases);
        }
        if let Step::Match(_, arms) = &mut step
            && let Some((Term::Any, otherwise)) = arms.last()
            && otherwise.is_empty()
        {
            // Such a match only looks at a lane, so one that has nothing to do can go.
            arms.retain(|(pattern, steps)| {
                !steps.is_empty() || matches!(pattern, Term::Any) || is_lone_start(pattern)
            });
            if arms.len() == 1 {
                continue;
            }
        }
        onward = match (&step, onward) {
            (Step::Mark(label), Some(target)) => {
                aliases.insert(*label, target);
                continue;
            }
            (Step::Jump(target), Some(next)) if *target == next => continue,
            (Step::Mark(label), None) => Some(Target::Label(*label)),
            (Step::Jump(target), _) => Some(*target),
            (Step::Keep, _) => onward,
            _ => None,
        };
        steps.push(step);
    }
    steps.reverse();
}

/// An empty arm for a start place must stay, or a later arm for all of its node's places would match.
fn is_lone_start(pattern: &Term) -> bool {
    match pattern {
        Term::Chunk(.., place) => is_lone_start(place),
        _ => matches!(pattern, Term::Place(_, Place::Start(_), _)),
    }
}

/// Drops the steps that nothing reaches and the marks that nothing jumps to, and tells whether the
/// end of the list is reached.
fn prune(steps: &mut Vec<Step>, wanted: &mut HashSet<Label>) -> bool {
    let mut reachable = true;
    steps.retain_mut(|step| {
        let keep = match step {
            Step::Mark(label) => wanted.contains(label),
            Step::Keep => true,
            _ => reachable,
        };
        if keep {
            wanted.extend(label_of(step));
            let ends: Vec<_> = step
                .lists()
                .into_iter()
                .map(|list| prune(list, wanted))
                .collect();
            reachable = match step {
                Step::Jump(_) | Step::Return(_) => false,
                Step::If(..) | Step::Match(..) => ends.contains(&true),
                _ => true,
            };
        }
        keep
    });
    reachable
}

/// Replaces each mark by a block around everything since the first jump to it. Returns the labels
/// that the steps jump to.
fn nest(steps: &mut Vec<Step>) -> Vec<Label> {
    let mut first_jumps = HashMap::new();
    // Each finished step, and the position in the list at which it begins.
    let mut done: Vec<(usize, Step)> = Vec::new();
    for (position, mut step) in take(steps).into_iter().enumerate() {
        match step {
            Step::Keep => {}
            Step::Mark(label) => {
                let first = done.partition_point(|(begin, _)| *begin <= first_jumps[&label]) - 1;
                let begin = done[first].0;
                let block = done.drain(first..).map(|(_, step)| step).collect();
                done.push((begin, Step::Block(label, block)));
            }
            _ => {
                let own = label_of(&step);
                for label in step.lists().into_iter().flat_map(nest).chain(own) {
                    first_jumps.entry(label).or_insert(position);
                }
                done.push((position, simplify(step)));
            }
        }
    }
    steps.extend(done.into_iter().map(|(_, step)| step));
    first_jumps.into_keys().collect()
}

/// Rewrites a step as a person would write it.
fn simplify(step: Step) -> Step {
    match step {
        Step::If(test, then, otherwise) if then.is_empty() && !matches!(test, Term::Binds(..)) => {
            if otherwise.is_empty() {
                Step::Let(Term::Any, test)
            } else {
                Step::If(test.negated(), otherwise, then)
            }
        }
        Step::Match(value, mut arms) if matches!(&arms[..], [(only, _), (Term::Any, _)] if !matches!(only, Term::Infix("if", _))) =>
        {
            let ((pattern, then), (_, otherwise)) = (arms.remove(0), arms.remove(0));
            Step::If(value.binds(pattern), then, otherwise)
        }
        other => other,
    }
}

fn label_of(step: &Step) -> Option<Label> {
    match *step {
        Step::Jump(Target::Label(label)) | Step::LetElse(_, _, Target::Label(label)) => Some(label),
        _ => None,
    }
}
