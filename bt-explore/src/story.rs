//! Runs the frames of a counterexample again, to tell them in words or to record them.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::panic::{self, AssertUnwindSafe};
use std::{io, mem, ptr};

use bt_core::__private::{Listener as OnEvent, Observed, Sealed, forward_tree};
use bt_core::{NodeInfo, NodePath, Status, Trace, TraceEvent, Tree};
use bt_live::{Listener, Recorder};
use serde::Serialize;
use serde_json::Value as Json;

use crate::choice::{Answer, Script};
use crate::explorer::Frame;
use crate::session::{self, Session};

/// A tick tells only this many of its last leaves that finish at once.
const MOST_INSTANT_LEAVES: usize = 8;
/// A longer story leaves out its middle.
const MOST_PARAGRAPHS: usize = 60;

/// A value of the world that is no list or struct is known by its path.
type Fields = BTreeMap<String, String>;

#[derive(Default)]
pub(crate) struct Narrator {
    start: Vec<String>,
    /// Each frame has its lines.
    frames: Vec<Vec<String>>,
    /// These three are of the frame that is running.
    choices: Vec<String>,
    lines: Vec<String>,
    leaves: Vec<Leaf>,
    /// Each outermost tree has its address, and what `explain` said last.
    trees: Vec<(usize, String)>,
    /// A recorder has the index of its tree.
    recorder: Option<(usize, Recorder)>,
}

struct Leaf {
    node: &'static NodeInfo,
    event: TraceEvent,
    is_instant: bool,
    drawn: Option<f32>,
}

impl Narrator {
    pub fn recording(tree: usize, recorder: Recorder) -> Self {
        Self {
            recorder: Some((tree, recorder)),
            ..Self::default()
        }
    }

    pub fn finish_recording(self) -> io::Result<()> {
        (self.recorder).map_or(Ok(()), |(_, recorder)| recorder.finish())
    }

    pub fn trees(&self) -> usize {
        self.trees.len()
    }

    pub fn chose(&mut self, value: u32, is_flag: bool) {
        self.choices.push(if is_flag {
            (value == 1).to_string()
        } else {
            value.to_string()
        });
    }

    pub fn drew(&mut self, seconds: f32) {
        let last = self.leaves.last_mut();
        if let Some(wait) = last.filter(|leaf| leaf.event == TraceEvent::Started) {
            wait.drawn = Some(seconds);
        }
    }

    fn hear(&mut self, node: &'static NodeInfo, event: TraceEvent) {
        match self.leaves.last_mut() {
            Some(last) if last.event == TraceEvent::Started && ptr::eq(last.node, node) => {
                (last.event, last.is_instant) = (event, event != TraceEvent::Aborted);
            }
            _ => self.leaves.push(Leaf {
                node,
                event,
                is_instant: false,
                drawn: None,
            }),
        }
    }

    fn index_of(&mut self, address: usize) -> usize {
        let known = self.trees.iter().position(|tree| tree.0 == address);
        known.unwrap_or_else(|| {
            self.trees.push((address, String::new()));
            self.trees.len() - 1
        })
    }

    /// Makes a line of what an outermost tree has just done.
    fn end_act(&mut self, name: &str, index: usize, is_abort: bool) {
        let instants = self.leaves.iter().filter(|leaf| leaf.is_instant).count();
        let mut left_out = instants.saturating_sub(MOST_INSTANT_LEAVES);
        let mut parts = Vec::from_iter(is_abort.then(|| "the game aborts it".to_owned()));
        parts.extend((left_out > 0).then(|| format!("{left_out} more leaves finish")));
        for leaf in self.leaves.drain(..) {
            if leaf.is_instant && left_out > 0 {
                left_out -= 1;
                continue;
            }
            let verb = match leaf.event {
                TraceEvent::Started => "starts",
                TraceEvent::Succeeded => "succeeds",
                TraceEvent::Failed => "fails",
                _ => "is aborted",
            };
            let drawn = leaf.drawn.map(|seconds| format!("draws {seconds} s and "));
            parts.push(format!(
                "`{}` {}{verb}",
                leaf.node,
                drawn.unwrap_or_default()
            ));
        }
        if parts.is_empty() {
            parts.push("goes on".to_owned());
        }
        let number = (index > 0).then(|| format!(" (tree {index})"));
        self.lines.push(format!(
            "{name}{}: {}",
            number.unwrap_or_default(),
            parts.join("; ")
        ));
    }

    fn end_frame(&mut self, changes: Option<String>) {
        let choices = mem::take(&mut self.choices);
        let choices = (!choices.is_empty()).then(|| format!("choices: {}", choices.join(", ")));
        let lines = choices.into_iter().chain(self.lines.drain(..));
        self.frames.push(lines.chain(changes).collect());
    }

    /// The frames from `loop_start` on can be repeated forever.
    pub fn tell(self, loop_start: Option<usize>) -> String {
        let mut paragraphs = vec![("at the start".to_owned(), self.start)];
        let (before, round) = self
            .frames
            .split_at(loop_start.unwrap_or(usize::MAX).min(self.frames.len()));
        let mut told = 0;
        for alike in [before, round]
            .into_iter()
            .flat_map(|frames| frames.chunk_by(PartialEq::eq))
        {
            let numbers = match alike.len() {
                1 => format!("frame {}", told + 1),
                count => format!("frames {} to {}", told + 1, told + count),
            };
            let remark = (loop_start == Some(told)).then_some(", where the loop begins");
            paragraphs.push((numbers + remark.unwrap_or_default(), alike[0].clone()));
            told += alike.len();
        }
        if paragraphs.len() > MOST_PARAGRAPHS {
            let middle = MOST_PARAGRAPHS / 2..paragraphs.len() - MOST_PARAGRAPHS / 2;
            let gap = vec!["a recording has the frames that are left out here".to_owned()];
            paragraphs.splice(middle, [("…".to_owned(), gap)]);
        }
        let explained = self.trees.iter().flat_map(|tree| tree.1.lines());
        paragraphs.push((
            "after its last tick".to_owned(),
            explained.map(str::to_owned).collect(),
        ));

        let mut story = String::new();
        for (heading, lines) in paragraphs.iter().filter(|(_, lines)| !lines.is_empty()) {
            _ = writeln!(story, "  {heading}");
            for line in lines {
                _ = writeln!(story, "    {line}");
            }
        }
        story
    }
}

fn with_narrator<R>(work: impl FnOnce(&mut Narrator) -> R) -> R {
    session::with(|session| work(session.narrator.get_or_insert_default()))
}

/// Runs frames with the answers that they had. It ends at a frame that panics.
pub(crate) fn replay<T, W: Serialize>(
    mut state: (T, W),
    frame: &Frame<'_, T, W>,
    frames: &[Vec<Answer>],
    mut narrator: Narrator,
) -> Narrator {
    let (mut session, mut fields) = (Session::default(), Fields::new());
    narrator.start.extend(changes(&mut fields, &state.1));
    session.narrator = Some(narrator);
    for answers in frames {
        session.script = Script::new(answers.clone());
        let run = || session.enter(|| session::run_frame(&mut state, frame));
        let has_panicked = panic::catch_unwind(AssertUnwindSafe(run)).is_err();
        let narrator = session.narrator.get_or_insert_default();
        if !narrator.leaves.is_empty() {
            narrator.end_act("before the panic", 0, false);
        }
        narrator.end_frame(changes(&mut fields, &state.1));
        if has_panicked {
            break;
        }
    }
    session.narrator.unwrap_or_default()
}

/// Brings the fields up to date, and says which have changed.
fn changes(fields: &mut Fields, world: &impl Serialize) -> Option<String> {
    fn flatten(path: String, value: &Json, fields: &mut Fields) {
        match value {
            Json::Object(own) if !own.is_empty() => {
                for (name, value) in own {
                    flatten(format!("{path}.{name}"), value, fields);
                }
            }
            Json::Array(items) if items.iter().any(Json::is_object) => {
                for (index, value) in items.iter().enumerate() {
                    flatten(format!("{path}[{index}]"), value, fields);
                }
            }
            _ => _ = fields.insert(path, value.to_string()),
        }
    }

    let before = mem::take(fields);
    let world = serde_json::to_value(world)
        .ok()
        .filter(|world| !world.is_null())?;
    flatten(String::new(), &world, fields);
    let is_gone = |path: &&String| {
        !fields
            .keys()
            .any(|own| own.starts_with(*path) || path.starts_with(own))
    };
    let gone = before
        .keys()
        .filter(|path| !fields.contains_key(*path))
        .filter(is_gone);
    let gone = gone.map(|path| format!("{} is gone", path.trim_start_matches('.')));
    let changed = (fields.iter()).filter(|&(path, value)| before.get(path) != Some(value));
    let changed = changed.map(|(path, value)| match path.trim_start_matches('.') {
        "" => value.clone(),
        path => format!("{path} = {value}"),
    });
    let all: Vec<_> = changed.chain(gone).collect();
    (!all.is_empty()).then(|| format!("world: {}", all.join(", ")))
}

/// Has a tree act, and notes what its leaves do.
pub(crate) fn narrate(
    tree: &mut dyn Observed,
    dt: Option<f32>,
    is_outermost: bool,
    listener: OnEvent<'_>,
) -> Status {
    let nodes = tree.__as_dyn().table();
    let mut listen = |path: NodePath<'_>, event| {
        listener(path, event);
        if let (node, None) = path.__parts()
            && (nodes.get(node.id() + 1)).is_none_or(|next| next.parent() != Some(node.id()))
        {
            with_narrator(|narrator| narrator.hear(node, event));
        }
    };
    if !is_outermost {
        return tree.act(&mut listen);
    }
    let address = ptr::from_ref(tree.__as_dyn()).addr();
    let (index, mut recorder) = with_narrator(|narrator| {
        let index = narrator.index_of(address);
        (index, narrator.recorder.take_if(|(own, _)| *own == index))
    });
    let mut subject = Subject {
        tree,
        listener: &mut listen,
    };
    let mut listeners = recorder.as_mut().map(|(_, recorder)| recorder);
    let status = match dt {
        Some(dt) => listeners.tick(&mut subject, &mut (), dt),
        None => {
            listeners.abort(&mut subject, &mut ());
            Status::Failure
        }
    };
    let explained = subject.explain().to_string();
    with_narrator(|narrator| {
        narrator.trees[index].1 = explained;
        narrator.end_act(subject.tree_name(), index, dt.is_none());
        narrator.recorder = narrator.recorder.take().or(recorder);
    });
    status
}

/// Lets a recorder make the tick or the abort that a frame has asked for.
struct Subject<'a> {
    tree: &'a mut dyn Observed,
    listener: OnEvent<'a>,
}

impl Sealed for Subject<'_> {
    forward_tree!(|subject| subject.tree);
}

impl Trace<()> for Subject<'_> {
    fn tick_traced(
        &mut self,
        (): &mut (),
        _: f32,
        mut listener: impl FnMut(NodePath<'_>, TraceEvent),
    ) -> Status {
        self.tree.act(&mut |path, event| {
            (self.listener)(path, event);
            listener(path, event);
        })
    }

    fn abort_traced(&mut self, cx: &mut (), listener: impl FnMut(NodePath<'_>, TraceEvent)) {
        _ = self.tick_traced(cx, 0.0, listener);
    }
}
