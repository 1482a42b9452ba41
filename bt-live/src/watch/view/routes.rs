//! What the server answers. The page and the server ship together, so only `/` is for others to rely on.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use bt_core::{NodeInfo, Status};
use serde_json::{Value as Json, json};

use super::changes::Change;
use super::controls::Controls;
use super::http::{Call, Reply};
use super::layout;
use super::news::add_frames;
use super::registry::{Agent, Key};
use super::shared::Shared;

/// The page searches on the server, and gets no more agents than a list can usefully show.
const MAX_LISTED: usize = 200;

const FILES: &[(&str, &str)] = crate::__page![
    "index.html",
    "icon.svg",
    "style.css",
    "main.js",
    "dom.js",
    "server.js",
    "thrown.js",
    "canvas/board.js",
    "canvas/camera.js",
    "canvas/cards.js",
    "canvas/gestures.js",
    "canvas/minimap.js",
    "canvas/paint.js",
    "canvas/signposts.js",
    "canvas/surface.js",
    "canvas/tree-canvas.js",
    "live/counts.js",
    "live/events.js",
    "live/feed.js",
    "live/history.js",
    "live/recording.js",
    "panels/agents.js",
    "panels/blackboard.js",
    "panels/debugger.js",
    "panels/inspector.js",
    "panels/timeline.js",
    "panels/toolbar.js",
    "panels/world.js",
];

pub(super) fn answer(call: &Call, shared: &Shared) -> Reply {
    let number = |name| call.parameter(name).parse().unwrap_or(0);
    let may_change = shared.allows_changes.load(Relaxed);
    let done = |is_done: bool, otherwise| {
        if is_done {
            Reply::data(&true)
        } else {
            Reply::refusal(404, otherwise)
        }
    };
    match call.route() {
        ("GET", "/private/news") => {
            let focus = shared.focus();
            let frames = focus.history.since(number("from"));
            let mut news = json!({
                "game": shared.birth,
                "now": focus.controls.now(),
                "agent": focus.agent.as_ref().map(agent),
                "controls": focus.controls.to_json(),
                "mayChange": may_change,
            });
            drop(focus);
            add_frames(&mut news, &frames, number("version"));
            Reply::data(&news)
        }
        ("GET", "/private/agents") => Reply::data(&agents(shared, &call.parameter("search"))),
        ("POST", "/private/layout") => match layout::answer(&call.body) {
            Ok(layout) => Reply::data(&layout),
            Err(reason) => Reply::refusal(400, &reason),
        },
        ("POST", "/private/pick") => {
            let key = call.parameter("agent").parse();
            done(
                key.is_ok_and(|key| shared.pick(Key(key))),
                "There is no such agent.",
            )
        }
        ("POST", "/private/pace") => done(
            shared.focus().controls.set_pace(&call.parameter("to")),
            "There is no such pace.",
        ),
        ("POST", "/private/break") => for_agent(call, shared, |controls| {
            let (event, is_on) = (
                call.parameter("event").parse(),
                call.parameter("on") == "true",
            );
            event
                .map(|event| controls.set_breakpoint(event, is_on))
                .is_ok()
        }),
        ("POST", "/private/change") if may_change => {
            for_agent(call, shared, |controls| change(call, controls))
        }
        ("POST", "/private/change") => Reply::refusal(403, "This page may only watch."),
        ("GET", _) => call
            .file(FILES)
            .unwrap_or_else(|| Reply::refusal(404, "There is no such page.")),
        _ => Reply::refusal(405, "That method is not for this path."),
    }
}

/// Carries out an order, unless the page shows another agent or version than the one that is traced.
fn for_agent(call: &Call, shared: &Shared, order: impl FnOnce(&mut Controls) -> bool) -> Reply {
    let mut focus = shared.focus();
    let differs = |name, value: u64| {
        let shown = call.parameter(name);
        !shown.is_empty() && shown != value.to_string()
    };
    let traced = focus.agent.as_ref();
    if differs("agent", traced.map_or(0, |agent| agent.key.0.get())) {
        let name = traced.map_or("another agent", |agent| &agent.name);
        let reason = format!("Not done: {name} is traced now, and this page shows another agent");
        Reply::refusal(409, &reason)
    } else if differs("epoch", focus.controls.epoch()) {
        Reply::refusal(409, "Not done: the tree has been reloaded since")
    } else if order(&mut focus.controls) {
        Reply::data(&true)
    } else {
        Reply::refusal(404, "There is no such order.")
    }
}

fn change(call: &Call, controls: &mut Controls) -> bool {
    let [what, name, value] =
        ["what", "name", "value"].map(|name| call.parameter(name).into_owned());
    match (what.as_str(), name.parse(), value.as_str()) {
        ("key", ..) => controls.request(Change::Key(name, value)),
        ("event", ..) => controls.request(Change::Event(name)),
        ("restart", ..) => controls.request(Change::Restart),
        ("force", Ok(row), "success") => controls.force(row, Some(Status::Success)),
        ("force", Ok(row), "failure") => controls.force(row, Some(Status::Failure)),
        ("force", Ok(row), "") => controls.force(row, None),
        _ => return false,
    }
    true
}

fn agents(shared: &Shared, search: &str) -> Json {
    let (agents, tables) = shared.recent_agents();
    let search = search.to_lowercase();
    let matches = |agent: &&Arc<Agent>| {
        let text = || format!("{} {}", agent.name, agent.tree).to_lowercase();
        search.split_whitespace().all(|word| text().contains(word))
    };
    let found: Vec<_> = agents.iter().filter(matches).collect();
    let (errors, warnings): (Vec<_>, Vec<_>) = tables.into_iter().map(complaints).unzip();
    let [errors, warnings] = [errors, warnings].map(|texts| {
        let texts = texts.into_iter().filter(|text| !text.is_empty());
        texts.collect::<std::collections::BTreeSet<_>>()
    });
    json!({
        "total": agents.len(),
        "found": found.len(),
        "agents": found.into_iter().take(MAX_LISTED).map(agent).collect::<Json>(),
        "errors": errors,
        "warnings": warnings,
    })
}

fn agent(agent: &Arc<Agent>) -> Json {
    // JavaScript's numbers have too few bits for a key.
    json!({ "key": agent.key.0.to_string(), "name": agent.name, "tree": agent.tree })
}

/// The error and the warnings of a tree's files.
#[cfg(feature = "reload")]
fn complaints(nodes: &'static [NodeInfo]) -> (String, String) {
    let error = crate::run::files::error_of(nodes).map(|error| error.to_string());
    (
        error.unwrap_or_default(),
        crate::run::files::warnings_of(nodes),
    )
}

#[cfg(not(feature = "reload"))]
fn complaints(_: &'static [NodeInfo]) -> (String, String) {
    Default::default()
}
