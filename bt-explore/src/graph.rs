//! The states and the frames between them, without the trees and worlds.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::choice::{Answer, Site};
use crate::session::Note;
use crate::switch::Switch;

/// States are numbered in the order they were found, so none has a shorter run than one before it.
pub(crate) type StateId = u32;

pub(crate) type Set<V> = IndexSet<V, RandomState>;

#[expect(
    clippy::cast_possible_truncation,
    reason = "the limits keep counts below 2^32"
)]
pub(crate) fn id(index: usize) -> u32 {
    index as u32
}

/// What was chosen and what happened in a frame.
#[derive(Default, PartialEq, Eq, Hash)]
pub(crate) struct Label {
    pub answers: Vec<Answer>,
    /// Each has the number of a place that asks for a choice, and its answer. Draws are left out.
    pub choices: Vec<(u32, u32)>,
    pub switches: Vec<Switch>,
}

#[derive(Default)]
pub(crate) struct Graph {
    /// Each state has the one that it was first reached from.
    pub parents: Vec<StateId>,
    /// Each state whose frames have been run has where those begin in `targets`, and its fan.
    expanded: Vec<(u32, u32)>,
    targets: Vec<StateId>,
    /// A fan lists the labels of a state's frames. Most states share theirs, so a frame takes 4 bytes.
    fans: Set<Vec<u32>>,
    labels: Set<Label>,
    /// A place that asks several times in a frame counts as several.
    sites: Set<(Site, usize)>,
}

impl Graph {
    pub fn states(&self) -> usize {
        self.parents.len()
    }

    pub fn frames(&self) -> usize {
        self.targets.len()
    }

    /// The states from this one on have not had their frames run.
    pub fn expanded(&self) -> usize {
        self.expanded.len()
    }

    pub fn labels(&self) -> &Set<Label> {
        &self.labels
    }

    /// Makes a fan of the notes of a state's frames.
    pub fn fan(&mut self, notes: &[Note]) -> u32 {
        let (mut fan, mut label, mut asked) = (Vec::new(), Label::default(), Vec::new());
        for &note in notes {
            match note {
                Note::Choice(place, answer) => {
                    let times = asked.iter().filter(|&&other| other == place).count();
                    let site = id(self.sites.insert_full((place, times)).0);
                    asked.push(place);
                    label.choices.push((site, answer.value));
                    label.answers.push(answer);
                }
                Note::Draw(answer) => label.answers.push(answer),
                Note::Switch(switch) => label.switches.push(switch),
                Note::EndOfFrame => {
                    fan.push(id(self.labels.insert_full(std::mem::take(&mut label)).0));
                    asked.clear();
                }
            }
        }
        id(self.fans.insert_full(fan).0)
    }

    /// Gives the next state its frames.
    pub fn expand(&mut self, fan: u32, targets: &[StateId]) {
        self.expanded.push((id(self.targets.len()), fan));
        self.targets.extend_from_slice(targets);
    }

    /// The targets of a state's frames, and their labels.
    fn frames_of(&self, state: StateId) -> (&[StateId], &[u32]) {
        let Some(&(start, fan)) = self.expanded.get(state as usize) else {
            return (&[], &[]);
        };
        let labels = &self.fans[fan as usize];
        (&self.targets[start as usize..][..labels.len()], labels)
    }

    /// Iterates over a state's frames, each as its target and its label.
    pub fn edges(&self, state: StateId) -> impl Iterator<Item = (StateId, usize)> {
        let (targets, labels) = self.frames_of(state);
        (targets.iter().copied()).zip(labels.iter().map(|&label| label as usize))
    }

    /// The answers for each frame of a shortest run to a state.
    pub fn run_to(&self, mut state: StateId) -> Vec<Vec<Answer>> {
        let mut frames = Vec::new();
        while state != 0 {
            let parent = self.parents[state as usize];
            let edge = self.edges(parent).find(|&(target, _)| target == state);
            frames.extend(edge.map(|(_, label)| self.labels[label].answers.clone()));
            state = parent;
        }
        frames.reverse();
        frames
    }

    /// The first state from which no run gets to one where the goal holds. A state that has not been
    /// expanded may yet get there.
    pub fn first_dead_end(&self, holds: Vec<bool>) -> Option<StateId> {
        let mut reaches = holds;
        reaches[self.expanded()..].fill(true);
        let all = 0..id(self.states());
        Components::new(self).each(
            all,
            |_| true,
            |component, _| {
                let leads_there = |&state: &StateId| {
                    let (targets, _) = self.frames_of(state);
                    reaches[state as usize]
                        || targets.iter().any(|&target| reaches[target as usize])
                };
                if component.iter().any(leads_there) {
                    for &state in component {
                        reaches[state as usize] = true;
                    }
                }
            },
        );
        reaches.iter().position(|reaches| !reaches).map(id)
    }
}

/// Finds strongly connected components by Tarjan's algorithm, with no recursion and no second copy
/// of the edges.
pub(crate) struct Components<'g> {
    graph: &'g Graph,
    /// Each state that is on the stack has the least index that it is known to reach.
    lowest: Vec<u32>,
}

const UNSEEN: u32 = 0;
const IN_COMPONENT: u32 = u32::MAX - 1;
const OUTSIDE: u32 = u32::MAX;

impl<'g> Components<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        Self {
            graph,
            lowest: vec![OUTSIDE; graph.states()],
        }
    }

    /// Visits the components of some states and of the frames whose labels are allowed, each after
    /// those that it leads to. The visitor also gets a test for being in the component.
    pub fn each(
        &mut self,
        states: impl Iterator<Item = StateId> + Clone,
        is_allowed: impl Fn(usize) -> bool,
        mut visit: impl FnMut(&[StateId], &dyn Fn(StateId) -> bool),
    ) {
        let lowest = &mut self.lowest;
        for state in states.clone() {
            lowest[state as usize] = UNSEEN;
        }
        // A state's index is its height on the stack. The path has those and each state's next frame.
        let (mut stack, mut path) = (Vec::new(), Vec::<(u32, u32)>::new());
        for root in states {
            let mut entered = (lowest[root as usize] == UNSEEN).then_some(root);
            loop {
                if let Some(state) = entered.take() {
                    stack.push(state);
                    lowest[state as usize] = id(stack.len());
                    path.push((id(stack.len()), 0));
                }
                let Some((index, next)) = path.last_mut() else {
                    break;
                };
                let start = *index as usize - 1;
                let state = stack[start] as usize;
                let (targets, labels) = self.graph.frames_of(id(state));
                // A frame that is descended into is looked at again on the way back.
                while let Some(&target) = targets.get(*next as usize) {
                    if is_allowed(labels[*next as usize] as usize) {
                        if lowest[target as usize] == UNSEEN {
                            entered = Some(target);
                            break;
                        }
                        lowest[state] = lowest[state].min(lowest[target as usize]);
                    }
                    *next += 1;
                }
                if entered.is_some() {
                    continue;
                }
                if lowest[state] == *index {
                    let mark = |lowest: &mut [u32], value| {
                        for &member in &stack[start..] {
                            lowest[member as usize] = value;
                        }
                    };
                    mark(lowest, IN_COMPONENT);
                    visit(&stack[start..], &|state| {
                        lowest[state as usize] == IN_COMPONENT
                    });
                    mark(lowest, OUTSIDE);
                    stack.truncate(start);
                }
                path.pop();
            }
        }
    }
}
