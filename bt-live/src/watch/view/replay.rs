//! Shows a recording in the page, a few chapters at a time, so that one of any length opens.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex};

use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::describe::kind_of;
use super::frame::{Frame, FrameWithTree, RUNNING, Summary, Tree};
use super::http::{Call, Reply};
use super::news::add_frames;
use super::recorder::{FORMAT, VERSION};
use crate::sync::lock;

const MAX_LINE_BYTES: u64 = 64 << 20;
/// A chapter with more frames than this is refused. A recorder writes about 1,000 at most.
const MAX_FRAMES_IN_CHAPTER: usize = 10_000;
/// The timeline leaves out an activity that is shorter than this share of the recording.
const BRIEFEST: f64 = 1.0 / 4000.0;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Line {
    Chapter(f64),
    Tree(Tree),
    Frame(Map<String, Json>),
    Summary(Summary),
}

#[derive(Default)]
struct Chapter {
    frames: Vec<FrameWithTree>,
    summary: Option<Summary>,
    /// Whether the file ends in the middle of a line.
    is_torn: bool,
    /// The next chapter begins here.
    next: Option<Place>,
}

/// A byte's offset, and the number of its line.
type Place = (u64, usize);

/// A span says where a chapter is in the file, and the times of its first and last frames.
struct ChapterSpan {
    place: Place,
    start: f64,
    end: f64,
    /// These are the counts that the chapter before it ends with.
    before: Arc<Summary>,
}

/// An open recording.
pub struct Replay {
    /// Whether the file lacks the end that a recorder gives it.
    pub is_cut: bool,
    file: Mutex<BufReader<File>>,
    /// These are the chapters of the recording, in order. There is at least one.
    chapters: Vec<ChapterSpan>,
    name: String,
    /// Each has when it began and ended, and the titles of the leaves that ran.
    activities: Vec<(f64, f64, String)>,
    /// This is the last summary.
    totals: Arc<Summary>,
}

impl Replay {
    /// # Errors
    ///
    /// If the file is no recording, or is damaged anywhere but in its last line.
    pub fn open(path: &Path) -> Result<Self, String> {
        let mut file = BufReader::new(File::open(path).map_err(|error| error.to_string())?);
        let first = read_line(&mut file).unwrap_or_default();
        let unmarked = first.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&first);
        let head: Json = serde_json::from_slice(unmarked).unwrap_or_default();
        if head["format"] != FORMAT {
            return Err("it is not a recording".to_owned());
        } else if head["version"] != VERSION {
            let version = &head["version"];
            return Err(format!(
                "it has version {version}, and this release reads {VERSION}"
            ));
        }
        let mut replay = Self {
            is_cut: false,
            file: Mutex::new(file),
            chapters: Vec::new(),
            name: String::new(),
            activities: Vec::new(),
            totals: Arc::default(),
        };
        let mut next = Some((first.len() as u64, 2));
        while let Some(place) = next {
            let chapter = read_chapter(&mut lock(&replay.file), place)?;
            next = chapter.next;
            replay.add(place, chapter);
        }
        if replay.chapters.is_empty() {
            return Err("it ends before its first tick".to_owned());
        }
        Ok(replay)
    }

    fn add(&mut self, place: Place, chapter: Chapter) {
        self.is_cut = chapter.is_torn || chapter.summary.is_none();
        let Some((first, last)) = chapter.frames.first().zip(chapter.frames.last()) else {
            return;
        };
        self.name.clone_from(&last.tree.name);
        self.chapters.push(ChapterSpan {
            place,
            start: first.frame.time,
            end: last.frame.time,
            before: Arc::clone(&self.totals),
        });
        for FrameWithTree { tree, frame, .. } in &chapter.frames {
            let titles = running_leaves(tree, frame);
            let current = self.activities.last_mut();
            if current.is_none_or(|(_, end, current)| {
                *end = frame.time;
                *current != titles
            }) {
                self.activities.push((frame.time, frame.time, titles));
            }
        }
        let briefest = BRIEFEST * (last.frame.time - self.chapters[0].start);
        let is_seen = |&(start, end, _): &_| end - start >= briefest || end >= last.frame.time;
        self.activities.retain(is_seen);
        if let Some(summary) = chapter.summary {
            self.totals = Arc::new(summary);
        }
    }

    fn frames_of(&self, span: &ChapterSpan) -> Result<Vec<FrameWithTree>, String> {
        let mut chapter = read_chapter(&mut lock(&self.file), span.place)?;
        if let Some(first) = chapter.frames.first_mut() {
            first.before = Some(Arc::clone(&span.before));
        }
        // An early recording has its warnings only in the summary.
        let unsaid = chapter
            .frames
            .iter_mut()
            .filter(|it| it.frame.warnings.is_none());
        for FrameWithTree { frame, .. } in unsaid {
            Arc::make_mut(frame).warnings = chapter.summary.as_ref().map(|it| it.warnings.clone());
        }
        Ok(chapter.frames)
    }

    /// Returns the frames of the chapter that has this moment, and of those on either side of it.
    fn frames_around(&self, time: f64) -> Result<Json, String> {
        let after = self.chapters.partition_point(|it| it.start <= time).max(1);
        let mut frames = Vec::new();
        for span in self
            .chapters
            .iter()
            .take(after + 1)
            .skip(after.saturating_sub(2))
        {
            frames.extend(self.frames_of(span)?);
        }
        let start = |index: usize| self.chapters.get(index).map(|it| it.start);
        let mut data =
            json!({ "middle": [start(after - 1), start(after)], "until": start(after + 1) });
        add_frames(&mut data, &frames, 0);
        Ok(data)
    }

    /// Returns the time and the index of the nearest such event before or after a moment.
    fn find(&self, event: usize, epoch: u64, time: f64, is_back: bool) -> Result<Json, String> {
        let is_beyond = |other: f64| if is_back { other < time } else { other > time };
        let spans = self.chapters.iter();
        let mut spans: Vec<_> = spans
            .filter(|it| is_beyond(it.start) || is_beyond(it.end))
            .collect();
        if is_back {
            spans.reverse();
        }
        for span in spans {
            let frames = self.frames_of(span)?;
            let frames = frames
                .iter()
                .filter(|it| it.tree.epoch == epoch && is_beyond(it.frame.time));
            let mut found = frames.flat_map(|FrameWithTree { frame, .. }| {
                let events = frame.events.iter().enumerate();
                events
                    .filter(|&(_, &it)| it == event)
                    .map(|(index, _)| (frame.time, index))
            });
            if let Some(found) = if is_back {
                found.next_back()
            } else {
                found.next()
            } {
                return Ok(json!(found));
            }
        }
        Ok(Json::Null)
    }

    /// Answers the page's requests.
    pub fn answer(&self, call: &Call) -> Option<Reply> {
        let (start, end) = (self.chapters.first()?.start, self.chapters.last()?.end);
        let time = call.parameter("time").parse().unwrap_or(end);
        let data = match call.route() {
            ("GET", "/private/news") => Ok(json!({
                "game": format!("{start} {end}"),
                "now": end,
                "agent": { "key": "0", "name": self.name, "tree": self.name },
                "isReplay": true,
            })),
            ("GET", "/private/recording") => Ok(json!({
                "start": start,
                "end": end,
                "isCut": self.is_cut,
                "activities": self.activities,
                "totals": *self.totals,
            })),
            ("GET", "/private/frames") => self.frames_around(time),
            ("GET", "/private/find") => self.find(
                call.parameter("event").parse().ok()?,
                call.parameter("epoch").parse().ok()?,
                time,
                call.parameter("step") == "-1",
            ),
            _ => return None,
        };
        Some(data.map_or_else(
            |error| Reply::refusal(500, &error),
            |data| Reply::data(&data),
        ))
    }
}

fn running_leaves(tree: &Tree, frame: &Frame) -> String {
    let nodes = tree.nodes.iter().zip(frame.states.bytes()).enumerate();
    let running: Vec<_> = nodes
        .filter(|(_, (_, state))| state & RUNNING != 0)
        .collect();
    let parents: HashSet<_> = running.iter().map(|(_, (node, _))| node.parent).collect();
    let leaves = running
        .iter()
        .filter(|(row, _)| !parents.contains(&Some(*row)));
    let titles: Vec<_> = leaves.map(|(_, (node, _))| node.title.as_str()).collect();
    titles.join(" + ")
}

fn read_line(file: &mut BufReader<File>) -> Result<Vec<u8>, String> {
    let mut line = Vec::new();
    match file.take(MAX_LINE_BYTES).read_until(b'\n', &mut line) {
        Ok(length) if length as u64 == MAX_LINE_BYTES => {
            Err("a line is longer than 64 MiB".to_owned())
        }
        Ok(_) => Ok(line),
        Err(error) => Err(error.to_string()),
    }
}

fn read_chapter(file: &mut BufReader<File>, (mut offset, first): Place) -> Result<Chapter, String> {
    file.seek(SeekFrom::Start(offset))
        .map_err(|error| error.to_string())?;
    let (mut chapter, mut tree, mut fields) = (Chapter::default(), None, Map::new());
    for number in first.. {
        let damaged = |why: &dyn std::fmt::Display| format!("line {number} is damaged: {why}");
        let text = read_line(file)?;
        let line = match serde_json::from_slice(&text) {
            Ok(line) => Some(line),
            Err(_) if !text.ends_with(b"\n") => {
                chapter.is_torn = !text.trim_ascii().is_empty();
                break;
            }
            Err(_) if text.trim_ascii().is_empty() => None,
            Err(error) => return Err(damaged(&error)),
        };
        match line {
            Some(Line::Chapter(start)) if number > first && start.is_finite() => {
                chapter.next = Some((offset, number));
                break;
            }
            Some(Line::Chapter(_)) | None => {}
            Some(Line::Summary(summary)) => chapter.summary = Some(summary),
            Some(Line::Tree(mut new)) => {
                let mut parents = new.nodes.iter().map(|node| node.parent).enumerate();
                if !parents
                    .all(|(index, parent)| parent.map_or(index == 0, |parent| parent < index))
                {
                    return Err(damaged(&"a node comes before its parent"));
                }
                for node in new.nodes.iter_mut().filter(|node| node.kind.is_empty()) {
                    node.kind = kind_of(node).to_owned();
                }
                tree = Some(Arc::new(new));
            }
            Some(Line::Frame(mut changed)) => {
                fields.append(&mut changed);
                let mut frame = Frame::deserialize(&fields).map_err(|error| damaged(&error))?;
                let tree = tree.clone().filter(|tree| tree.version == frame.version);
                let tree = tree.ok_or_else(|| damaged(&"its tree is missing"))?;
                if chapter.frames.len() == MAX_FRAMES_IN_CHAPTER {
                    return Err(damaged(&"its chapter has over 10,000 frames"));
                }
                frame.serial = number as u64;
                chapter.frames.push(FrameWithTree {
                    tree,
                    frame: Arc::new(frame),
                    before: None,
                });
            }
        }
        offset += text.len() as u64;
    }
    Ok(chapter)
}
