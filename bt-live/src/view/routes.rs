//! What the server answers, and to whom. The page and the server ship together, so only `/` is
//! for others to rely on.

use std::net::IpAddr;
use std::sync::Arc;

use bt_core::{NodeInfo, Value};
use hyper::header::{self, HeaderValue};
use hyper::http::uri::Authority;
use hyper::{Method, Request, Response, StatusCode};
use serde_json::{Value as Json, json};

use super::describe;
use super::history::Frame;
use super::roster::{Agent, Key};
use super::shared::Shared;

/// The page searches on the server, and gets no more agents than a list can usefully show.
const MAX_LISTED: usize = 200;

macro_rules! files {
    ($($path:literal),* $(,)?) => { [$(($path, include_str!(concat!("page/", $path)))),*] };
}

const FILES: &[(&str, &str)] = &files![
    "index.html",
    "icon.svg",
    "style.css",
    "main.js",
    "dom.js",
    "canvas/camera.js",
    "canvas/layout.js",
    "canvas/paint.js",
    "canvas/surface.js",
    "canvas/tree-canvas.js",
    "live/feed.js",
    "live/history.js",
    "panels/agents.js",
    "panels/blackboard.js",
    "panels/inspector.js",
    "panels/timeline.js",
    "panels/toolbar.js",
    "panels/world.js",
];

const HEADERS: [(&str, &str); 4] = [
    ("cache-control", "no-store"),
    (
        "content-security-policy",
        "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

pub(super) fn answer<B>(request: &Request<B>, shared: &Shared) -> Response<String> {
    if let Err(reason) = admit(request) {
        return plain(StatusCode::FORBIDDEN, reason);
    }
    let query = request.uri().query().unwrap_or_default();
    let parameter = |name: &str| {
        let mut pairs = form_urlencoded::parse(query.as_bytes());
        pairs.find(|(key, _)| key == name).unwrap_or_default().1
    };
    let number = |name| parameter(name).parse().unwrap_or(0);
    let data = |data: Json| respond(StatusCode::OK, "application/json", data.to_string());
    match (request.method(), request.uri().path()) {
        (&Method::GET, "/private/news") => data(news(shared, number("from"), number("version"))),
        (&Method::GET, "/private/agents") => data(agents(shared, &parameter("search"))),
        (&Method::POST, "/private/pick") => match parameter("agent").parse() {
            Ok(key) if shared.pick(Key(key)) => data(Json::Null),
            _ => plain(StatusCode::NOT_FOUND, "There is no such agent."),
        },
        (&Method::GET, "/") => file("index.html"),
        (&Method::GET, path) => file(path.trim_start_matches('/')),
        _ => plain(
            StatusCode::METHOD_NOT_ALLOWED,
            "That method is not for this path.",
        ),
    }
}

/// Keeps other sites' pages out: one that calls the view has its own Origin, and one whose DNS name
/// was pointed at this machine has that name as its Host. The port may be a tunnel's.
fn admit<B>(request: &Request<B>) -> Result<(), &'static str> {
    let host = request.headers().get(header::HOST);
    let host = host.and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let is_no_dns_name = |host: &Authority| {
        let name = host.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost") || name.parse::<IpAddr>().is_ok()
    };
    let host = host.filter(is_no_dns_name);
    let host = host.ok_or("Open the live view by IP address, or as localhost.")?;
    match request.headers().get(header::ORIGIN) {
        Some(origin) if *origin != format!("http://{host}") => {
            Err("The live view answers only its own page.")
        }
        _ => Ok(()),
    }
}

fn file(path: &str) -> Response<String> {
    let Some(&(_, text)) = FILES.iter().find(|(known, _)| *known == path) else {
        return plain(StatusCode::NOT_FOUND, "There is no such page.");
    };
    let media_type = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    respond(StatusCode::OK, media_type, text.to_owned())
}

fn plain(status: StatusCode, text: &str) -> Response<String> {
    respond(status, "text/plain; charset=utf-8", text.to_owned())
}

fn respond(status: StatusCode, media_type: &'static str, body: String) -> Response<String> {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    for (name, value) in HEADERS.into_iter().chain([("content-type", media_type)]) {
        (response.headers_mut()).insert(name, HeaderValue::from_static(value));
    }
    response
}

/// The frames from a serial on, and the trees that they need beyond a known version.
fn news(shared: &Shared, from: u64, known: u64) -> Json {
    let news = shared.news(from);
    let versions = news.frames.chunk_by(|a, b| a.version == b.version);
    let trees = versions
        .map(|frames| &frames[0])
        .filter(|it| it.version > known);
    let trees = trees.map(|frame| {
        json!({
            "version": frame.version,
            "name": frame.tick.name,
            "keys": frame.tick.keys,
            "nodes": frame.tick.nodes.iter().map(describe::node).collect::<Json>(),
            "ground": shared.ground.get(),
        })
    });
    json!({
        "game": shared.birth,
        "now": shared.now().as_secs_f64(),
        "agent": news.agent.as_ref().map(agent),
        "trees": trees.collect::<Json>(),
        "frames": news.frames.iter().map(|it| frame(it)).collect::<Json>(),
    })
}

fn frame(frame: &Frame) -> Json {
    let states = frame
        .tick
        .states
        .iter()
        .map(|state| char::from(b'0' + state));
    json!({
        "serial": frame.serial,
        "time": frame.time.as_secs_f64(),
        "version": frame.version,
        "states": states.collect::<String>(),
        "values": frame.tick.values.iter().map(value).collect::<Json>(),
        "moment": frame.moment.as_deref(),
    })
}

fn value(value: &Value) -> String {
    match value {
        Value::Position([x, y, z]) => format!("{x:.2}, {y:.2}, {z:.2}"),
        _ => value.to_string(),
    }
}

fn agents(shared: &Shared, search: &str) -> Json {
    let (agents, tables) = shared.census();
    let search = search.to_lowercase();
    let matches = |agent: &&Arc<Agent>| {
        let text = || format!("{} {}", agent.name, agent.tree).to_lowercase();
        search.split_whitespace().all(|word| text().contains(word))
    };
    let found: Vec<_> = agents.iter().filter(matches).collect();
    let mut errors: Vec<_> = tables.into_iter().filter_map(reload_error).collect();
    errors.sort();
    errors.dedup();
    json!({
        "total": agents.len(),
        "found": found.len(),
        "agents": found.into_iter().take(MAX_LISTED).map(agent).collect::<Json>(),
        "errors": errors,
    })
}

fn agent(agent: &Arc<Agent>) -> Json {
    // JavaScript's numbers have too few bits for a key.
    json!({ "key": agent.key.0.to_string(), "name": agent.name, "tree": agent.tree })
}

#[cfg(feature = "reload")]
fn reload_error(nodes: &'static [NodeInfo]) -> Option<String> {
    crate::watch::error_of(nodes).map(|error| error.to_string())
}

#[cfg(not(feature = "reload"))]
fn reload_error(_: &'static [NodeInfo]) -> Option<String> {
    None
}
