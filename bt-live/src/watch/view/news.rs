//! Frames as the page gets them: with their trees, their causes and the counts so far.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::causes::{self, Cause, Shape};
use super::frame::FrameWithTree;

/// Adds frames, and the trees that they need beyond a known version.
pub(super) fn add_frames(news: &mut Json, frames: &[FrameWithTree], known: u64) {
    let (mut trees, mut sent) = (Vec::new(), Vec::new());
    // Most causes last for many frames, so each text is sent once.
    let mut texts = HashMap::new();
    let mut numbered = |causes: Vec<(usize, Cause)>| -> Json {
        let numbered = causes.into_iter().map(|(subject, Cause { node, text })| {
            let next = texts.len();
            json!([subject, node, *texts.entry(text).or_insert(next)])
        });
        numbered.collect()
    };
    for run in frames.chunk_by(|a, b| a.tree.version == b.tree.version) {
        let shape = Shape::new(Arc::clone(&run[0].tree));
        if shape.tree.version > known {
            trees.push(json!(*shape.tree));
        }
        for FrameWithTree { frame, before, .. } in run {
            let (causes, mut json) = (causes::of(&shape, frame), json!(**frame));
            json["endings"] = numbered(causes.endings);
            json["skips"] = numbered(causes.skips);
            json["before"] = json!(before.as_deref());
            sent.push(json);
        }
    }
    let mut texts = Vec::from_iter(texts);
    texts.sort_unstable_by_key(|&(_, number)| number);
    news["texts"] = texts.into_iter().map(|(text, _)| text).collect();
    news["trees"] = trees.into();
    news["frames"] = sent.into();
}
