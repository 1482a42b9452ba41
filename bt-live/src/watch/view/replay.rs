//! Shows a recording in the page, two chapters at a time, so that one of any length opens.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex};

use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::frame::{Frame, FrameWithTree, Summary, Tree};
use super::http::{Call, Reply};
use super::recorder::{FORMAT, VERSION};
use super::routes::add_frames;
use crate::sync::lock;

const MAX_LINE_BYTES: u64 = 64 << 20;
/// A chapter with more frames than this is refused. A recorder writes about 1,000 at most.
const MAX_FRAMES_IN_CHAPTER: usize = 10_000;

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
    /// The next chapter begins here.
    next: Option<Place>,
    is_cut: bool,
}

/// A byte's offset, and the number of its line.
type Place = (u64, usize);

/// A span says where a chapter is in the file, and the times of its first and last frames.
struct ChapterSpan {
    place: Place,
    start: f64,
    end: f64,
}

/// An open recording.
pub struct Replay {
    /// Whether the file ends in the middle of a line.
    pub is_cut: bool,
    file: Mutex<BufReader<File>>,
    /// These are the chapters of the recording, in order.
    chapters: Vec<ChapterSpan>,
    /// This holds the index of the first chapter that is shown, and the content of those that are.
    shown: Mutex<(usize, Chapter)>,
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
        let (mut chapters, mut is_cut) = (Vec::new(), false);
        let mut next = Some((first.len() as u64, 2));
        while let Some(place) = next {
            let chapter = read_chapter(&mut file, place)?;
            let ends = chapter.frames.first().zip(chapter.frames.last());
            chapters.extend(ends.map(|(first, last)| ChapterSpan {
                place,
                start: first.frame.time,
                end: last.frame.time,
            }));
            (next, is_cut) = (chapter.next, chapter.is_cut);
        }
        if chapters.is_empty() {
            return Err("it ends before its first tick".to_owned());
        }
        let replay = Self {
            is_cut,
            file: Mutex::new(file),
            chapters,
            shown: Mutex::default(),
        };
        replay.show(replay.parts() - 1)?;
        Ok(replay)
    }

    fn parts(&self) -> usize {
        (self.chapters.len() - 1).max(1)
    }

    fn show(&self, part: usize) -> Result<(), String> {
        let mut both = Chapter::default();
        for &ChapterSpan { place, .. } in self.chapters.iter().skip(part).take(2) {
            let chapter = read_chapter(&mut lock(&self.file), place)?;
            both.frames.extend(chapter.frames);
            both.summary = chapter.summary.or(both.summary);
        }
        *lock(&self.shown) = (part, both);
        Ok(())
    }

    /// Describes a part of the recording, which the page lists in place of an agent.
    fn part(&self, part: usize, tree: &str) -> Json {
        let last = (part + 1).min(self.chapters.len() - 1);
        let (start, end) = (self.chapters[part].start, self.chapters[last].end);
        json!({ "key": part.to_string(), "name": format!("{start:.0} to {end:.0} s"), "tree": tree })
    }

    /// Answers the page's requests, as a running game would.
    pub fn answer(&self, call: &Call) -> Option<Reply> {
        if call.route() == ("POST", "/private/pick") {
            let part = call
                .parameter("agent")
                .parse()
                .ok()
                .filter(|&part| part < self.parts())?;
            return Some(
                self.show(part)
                    .map_or_else(|error| Reply::refusal(500, &error), |()| Reply::data(&true)),
            );
        }
        let (part, shown) = &*lock(&self.shown);
        let FrameWithTree { tree, frame: last } = shown.frames.last()?;
        let data = match call.route() {
            ("GET", "/private/news") => {
                let agent = self.part(*part, &tree.name);
                let mut news =
                    json!({ "game": 0, "now": last.time, "agent": agent, "isReplay": true });
                let is_known = call
                    .parameter("from")
                    .parse::<u64>()
                    .is_ok_and(|serial| serial > 0);
                add_frames(&mut news, if is_known { &[] } else { &shown.frames }, 0);
                news
            }
            ("GET", "/private/agents") => {
                let search = call.parameter("search");
                let parts = (0..self.parts()).map(|part| self.part(part, &tree.name));
                let is_found = |part: &Json| {
                    part["name"]
                        .as_str()
                        .is_some_and(|name| name.contains(&*search))
                };
                let parts: Vec<_> = parts.filter(is_found).collect();
                json!({
                    "total": self.parts(),
                    "found": parts.len(),
                    "agents": parts,
                    "errors": [],
                    "warnings": [],
                    "summary": shown.summary.clone().unwrap_or_default(),
                })
            }
            _ => return None,
        };
        Some(Reply::data(&data))
    }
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
                chapter.is_cut = !text.trim_ascii().is_empty();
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
            Some(Line::Tree(new)) => {
                let mut parents = new.nodes.iter().map(|node| node.parent).enumerate();
                if !parents
                    .all(|(index, parent)| parent.map_or(index == 0, |parent| parent < index))
                {
                    return Err(damaged(&"a node comes before its parent"));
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
                });
            }
        }
        offset += text.len() as u64;
    }
    Ok(chapter)
}
