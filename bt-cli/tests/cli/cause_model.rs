//! Random trees, and a model of their ticks that knows which node decided what.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;

use bt_core::Status::{self, Failure, Running, Success};

const PARENTS: [&str; 19] = [
    "sequence",
    "selector",
    "selector",
    "reactive.sequence",
    "reactive.selector",
    "parallel",
    "race",
    "quorum",
    "branch",
    "states",
    "invert",
    "succeed",
    "once",
    "cooldown",
    "repeat",
    "timeout",
    "uninterruptible",
    "pause.while",
    "when",
];
/// Each `wait` takes this many ticks, each `timeout` allows them, and each `cooldown` lasts them.
const TICKS: u32 = 3;

#[derive(Default)]
pub struct Node {
    pub kind: &'static str,
    parent: Option<usize>,
    children: Vec<usize>,
    /// A `goto` names this state.
    target: usize,
    runs: bool,
    ticks: u32,
    /// A `bb.flag` has a key of its own, and a `when` keeps what it saw there last.
    pub flag: bool,
    /// A `states` keeps its state, and the `goto` that has just chosen it.
    state: usize,
    goto: Option<usize>,
    answer: Option<Status>,
    /// A `cooldown` is closed before this tick.
    opens: u32,
    /// The children of a `quorum` that have succeeded in this run.
    successes: usize,
}

/// A result and the node that it came from, or else the deepest node that runs.
pub type Answer = (Status, usize);

#[derive(Default)]
pub struct Model {
    pub nodes: Vec<Node>,
    seed: u64,
    pub clock: u32,
    /// The failures and aborts of a tick, each with the node that decided.
    pub endings: Vec<(usize, usize)>,
    /// The nodes that a tick passed over or paused, each with the node that decided.
    pub skips: BTreeMap<usize, usize>,
    pub ticked: BTreeSet<usize>,
    admitted: Option<usize>,
}

impl Model {
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            ..Self::default()
        }
    }

    pub fn draw(&mut self, count: usize) -> usize {
        self.seed = self
            .seed
            .wrapping_mul(0x5851_f42d_4c95_7f2d)
            .wrapping_add(1);
        usize::try_from(self.seed >> 33).unwrap() % count
    }

    fn add(&mut self, kind: &'static str, parent: Option<usize>) -> usize {
        let id = self.nodes.len();
        self.nodes.push(Node {
            kind,
            parent,
            ..Node::default()
        });
        if let Some(parent) = parent {
            self.nodes[parent].children.push(id);
        }
        id
    }

    pub fn grow(&mut self, parent: Option<usize>, depth: usize, in_states: bool) {
        let under_selector = parent.is_some_and(|parent| self.nodes[parent].kind == "selector");
        let kind = if depth == 0 || parent.is_some() && self.draw(5) == 0 {
            ["bb.flag", "bb.flag", "wait", "wait", "goto"][self.draw(4 + usize::from(in_states))]
        } else if under_selector && self.draw(3) == 0 {
            "when"
        } else {
            PARENTS[self.draw(PARENTS.len())]
        };
        let id = self.add(kind, parent);
        let children = match kind {
            "bb.flag" | "wait" | "goto" => 0,
            "invert" | "succeed" | "once" | "cooldown" | "repeat" | "timeout"
            | "uninterruptible" | "pause.while" | "when" => 1,
            "branch" | "quorum" => 3,
            _ => 2 + self.draw(2),
        };
        if matches!(kind, "pause.while" | "when") {
            self.add("bb.flag", Some(id));
        }
        for _ in 0..children {
            let parent = if kind == "states" {
                self.add("state", Some(id))
            } else {
                id
            };
            self.grow(Some(parent), depth - 1, in_states || kind == "states");
        }
    }

    pub fn file(&mut self) -> String {
        let mut text = "node 1 root 0 0\n".to_owned();
        for id in 0..self.nodes.len() {
            let Node { kind, parent, .. } = self.nodes[id];
            let settings = match kind {
                "bb.flag" => format!("k{id}"),
                "wait" | "timeout" | "cooldown" => TICKS.to_string(),
                "quorum" => "2".to_owned(),
                "state" => format!("s{id}"),
                "when" if self.is_guard(id) => "both".to_owned(),
                "when" => "own_branch".to_owned(),
                "goto" => {
                    let above = std::iter::successors(parent, |&it| self.nodes[it].parent);
                    let all = above.filter(|&it| self.nodes[it].kind == "states");
                    let states: Vec<_> =
                        all.flat_map(|it| self.nodes[it].children.clone()).collect();
                    self.nodes[id].target = states[self.draw(states.len())];
                    format!("s{}", self.nodes[id].target)
                }
                _ => String::new(),
            };
            let (own, parent) = (id + 2, parent.map_or(1, |parent| parent + 2));
            writeln!(
                text,
                "node {own} {kind} {id} 0 {settings}\nlink {parent} {own}"
            )
            .unwrap();
        }
        text
    }

    fn is_guard(&self, id: usize) -> bool {
        let Node { kind, parent, .. } = self.nodes[id];
        kind == "when" && parent.is_some_and(|parent| self.nodes[parent].kind == "selector")
    }

    fn shield(&self, id: usize) -> Option<usize> {
        let node = &self.nodes[id];
        let mut running = node
            .children
            .iter()
            .filter(|&&child| self.nodes[child].runs);
        match node.kind {
            "uninterruptible" => running.next().map(|_| id),
            _ => running.find_map(|&child| self.shield(child)),
        }
    }

    fn skip(&mut self, nodes: &[usize], decider: usize) {
        let left_out = nodes.iter().filter(|node| !self.ticked.contains(node));
        self.skips.extend(left_out.map(|&node| (node, decider)));
    }

    fn abort(&mut self, id: usize, decider: usize) {
        if !std::mem::take(&mut self.nodes[id].runs) {
            return;
        }
        let children = self.nodes[id].children.clone();
        for &child in &children {
            self.abort(child, decider);
        }
        self.skip(&children, decider);
        self.ticked.insert(id);
        self.skips.remove(&id);
        self.endings.push((id, decider));
    }

    pub fn tick(&mut self, id: usize) -> Answer {
        let starts = !self.nodes[id].runs;
        self.ticked.insert(id);
        self.skips.remove(&id);
        self.nodes[id].ticks = if starts { 1 } else { self.nodes[id].ticks + 1 };
        let (status, decider) = self.decide(id, starts);
        self.nodes[id].runs = status == Running;
        if status == Failure {
            self.endings.push((id, decider));
        }
        (status, decider)
    }

    fn decide(&mut self, id: usize, starts: bool) -> Answer {
        let Node {
            kind,
            ticks,
            flag,
            target,
            ..
        } = self.nodes[id];
        let children = self.nodes[id].children.clone();
        match kind {
            "bb.flag" => (if flag { Success } else { Failure }, id),
            "wait" => (if ticks < TICKS { Running } else { Success }, id),
            "goto" => {
                let states = self.nodes[target].parent.unwrap();
                if self.nodes[states].goto.is_none() {
                    (self.nodes[states].goto, self.nodes[states].state) = (Some(id), target);
                }
                (Running, id)
            }
            "states" => {
                let state = self.nodes[id].state.max(children[0]);
                let answer = self.tick(state);
                let goto = self.nodes[id].goto.take();
                self.skip(&children, goto.unwrap_or(id));
                goto.map_or(answer, |goto| {
                    self.abort(state, goto);
                    (Running, id)
                })
            }
            "timeout" if ticks > TICKS => {
                self.abort(children[0], id);
                (Failure, id)
            }
            "state" | "timeout" | "invert" | "succeed" | "repeat" => {
                match (kind, self.tick(children[0])) {
                    ("invert", (Success, decider)) => (Failure, decider),
                    ("invert" | "succeed", (Failure, decider)) => (Success, decider),
                    ("repeat", (Success, _)) => (Running, id),
                    (_, answer) => answer,
                }
            }
            "once" | "cooldown" => self.gate(id),
            "branch" => self.branch(id),
            "uninterruptible" => {
                if let Some(answer) = self.nodes[id].answer.take().filter(|_| !starts) {
                    self.skip(&children, id);
                    return (answer, id);
                }
                let answer = self.tick(children[0]);
                if starts || answer.0 == Running {
                    return answer;
                }
                self.nodes[id].answer = Some(answer.0);
                (Running, id)
            }
            "pause.while" if self.tick(children[0]).0 == Success => {
                self.skip(&children, id);
                (Running, id)
            }
            "pause.while" => self.tick(children[1]),
            "when" => self.when(id, starts),
            "parallel" | "race" => self.side_by_side(id, starts),
            "quorum" => self.two_of_three(id, starts),
            _ => self.in_order(id),
        }
    }

    fn gate(&mut self, id: usize) -> Answer {
        let (node, child) = (&self.nodes[id], self.nodes[id].children[0]);
        if let Some(answer) = node.answer.or((self.clock < node.opens).then_some(Failure)) {
            self.skip(&[child], id);
            return (answer, id);
        }
        let answer = self.tick(child);
        match (answer.0, self.nodes[id].kind) {
            (Running, _) => {}
            (status, "once") => self.nodes[id].answer = Some(status),
            _ => self.nodes[id].opens = self.clock + TICKS,
        }
        answer
    }

    fn branch(&mut self, id: usize) -> Answer {
        let children = self.nodes[id].children.clone();
        let mut arms = children[1..].iter().copied();
        let arm = match arms.find(|&arm| self.nodes[arm].runs) {
            Some(arm) => arm,
            None => match self.tick(children[0]) {
                (Success, _) => children[1],
                (Failure, _) => children[2],
                running => {
                    self.skip(&children, running.1);
                    return running;
                }
            },
        };
        self.skip(&children, id);
        self.tick(arm)
    }

    fn two_of_three(&mut self, id: usize, starts: bool) -> Answer {
        let (children, mut answers) = (self.nodes[id].children.clone(), Vec::new());
        for &child in &children {
            if starts || self.nodes[child].runs {
                answers.push(self.tick(child));
            }
        }
        let with = |status| answers.iter().filter(move |answer| answer.0 == status);
        let earlier = if starts { 0 } else { self.nodes[id].successes };
        self.nodes[id].successes = earlier + with(Success).count();
        let answer = *match self.nodes[id].successes {
            2.. => with(Success).next_back(),
            few if few + with(Running).count() < 2 => with(Failure).next_back(),
            _ => with(Running).next(),
        }
        .unwrap();
        for &child in children.iter().filter(|_| answer.0 != Running) {
            self.abort(child, answer.1);
        }
        self.skip(&children, id);
        answer
    }

    /// Asks a `when`'s condition, if its key has changed or it must.
    fn ask(&mut self, id: usize, must: bool) -> Option<bool> {
        let condition = self.nodes[id].children[0];
        let flag = self.nodes[condition].flag;
        let has_changed = std::mem::replace(&mut self.nodes[id].flag, flag) != flag;
        (must || has_changed).then(|| self.tick(condition).0 == Success)
    }

    fn when(&mut self, id: usize, starts: bool) -> Answer {
        let [condition, body] = self.nodes[id].children[..] else {
            panic!()
        };
        let shield = self.shield(id);
        let asks = shield.is_none() && self.admitted.take() != Some(id);
        if asks && self.ask(id, starts) == Some(false) {
            self.abort(body, condition);
            self.skip(&[body], condition);
            return (Failure, condition);
        }
        self.skip(&[condition], shield.unwrap_or(id));
        self.tick(body)
    }

    fn side_by_side(&mut self, id: usize, starts: bool) -> Answer {
        let (is_race, children) = (
            self.nodes[id].kind == "race",
            self.nodes[id].children.clone(),
        );
        let mut answers = Vec::<Answer>::new();
        for &child in &children {
            let is_over = is_race && answers.iter().any(|answer| answer.0 != Running);
            if !is_over && (starts || self.nodes[child].runs) {
                answers.push(self.tick(child));
            }
        }
        let ends = |status| status == Failure || is_race && status == Success;
        let ending = answers.iter().rfind(|answer| ends(answer.0));
        let running = answers.iter().find(|answer| answer.0 == Running);
        let answer = *ending.or(running).or(answers.last()).unwrap();
        for &child in children.iter().filter(|_| answer.0 != Running) {
            self.abort(child, answer.1);
        }
        self.skip(&children, if is_race { answer.1 } else { id });
        answer
    }

    fn in_order(&mut self, id: usize) -> Answer {
        let (kind, children) = (self.nodes[id].kind, self.nodes[id].children.clone());
        let go_on = if kind.ends_with("sequence") {
            Success
        } else {
            Failure
        };
        let running = children.iter().position(|&child| self.nodes[child].runs);
        let (shield, is_reactive) = (self.shield(id), kind.starts_with("reactive"));
        let mut first = running
            .filter(|_| !is_reactive || shield.is_some())
            .unwrap_or(0);
        for (place, &child) in children.iter().enumerate().take(first) {
            if shield.is_none() && self.is_guard(child) && self.ask(child, false) == Some(true) {
                self.abort(children[first], child);
                (first, self.admitted) = (place, Some(child));
                break;
            }
            let rechecks = is_reactive || self.is_guard(child);
            self.skip(&[child], shield.filter(|_| rechecks).unwrap_or(id));
        }
        let mut answer = (go_on, id);
        for (place, &child) in children.iter().enumerate().skip(first) {
            answer = self.tick(child);
            if answer.0 != go_on {
                let later = &children[place + 1..];
                let winner = if answer.0 == Running { child } else { answer.1 };
                for &loser in later {
                    self.abort(loser, winner);
                }
                self.skip(later, answer.1);
                break;
            }
        }
        answer
    }
}
