//! `bt run --live`: the page, the world as the page draws it, and the pace.

use std::collections::VecDeque;
use std::net::Ipv4Addr;
use std::time::{Duration, Instant};

use bt_live::LiveView;
use bt_world::{Object, World};
use serde_json::{Value, json};

use super::actor::Actor;
use crate::{Failure, output};

pub const FRAME: Duration = Duration::from_millis(20);
const STORY_LINES: usize = 5;
/// Every frame of the last 30 seconds is kept, so a huge scene is shown only in part.
const MAX_DRAWN: usize = 200;
/// After a longer stall, as on waking from sleep, the world goes on instead of catching up.
const MAX_LAG: Duration = Duration::from_millis(250);
/// A noise's ring has spread after this many seconds.
const RIPPLE: f32 = 1.2;
/// Obstacles lower than the default eye height are drawn as cover.
const EYE_HEIGHT: f32 = 1.6;

pub struct Live {
    view: LiveView,
    story: VecDeque<String>,
    due: Instant,
}

impl Live {
    pub fn start(port: Option<u16>) -> Result<Self, Failure> {
        let view = match port {
            Some(port) => LiveView::serve_on((Ipv4Addr::LOCALHOST, port)).map_err(|cause| {
                format!("cannot serve on port {port}: {cause}; `--port 0` picks a free one")
            }),
            None => LiveView::serve().map_err(|cause| format!("cannot serve the page: {cause}")),
        };
        let view = view.map_err(Failure::Usage)?;
        output::result(&format!("Watch at {}\n", view.url()))?;
        Ok(Self {
            view,
            story: VecDeque::new(),
            due: Instant::now(),
        })
    }

    pub fn view(&self) -> &LiveView {
        &self.view
    }

    pub fn show(&self, world: &World, actors: &[Actor]) {
        let agents = actors
            .iter()
            .filter_map(|it| Some(thing(world.object(it.id)?, &it.name, true)));
        let is_prop = |object: &&Object| {
            let is_agent = actors
                .binary_search_by_key(&object.id(), |it| it.id)
                .is_ok();
            !is_agent && object.children().is_empty()
        };
        let props = world
            .objects()
            .filter(is_prop)
            .map(|it| thing(it, it.name(), false));
        let noises = world.noises().take_while(|noise| noise.age < RIPPLE).map(|noise| {
            json!({ "at": flat(noise.position), "radius": noise.radius, "spread": noise.age / RIPPLE })
        });
        let moment = json!({
            "things": agents.chain(props).take(MAX_DRAWN).collect::<Value>(),
            "noises": noises.take(MAX_DRAWN).collect::<Value>(),
            "story": self.story,
        });
        bt_live::__private::show_world(&self.view, || ground(world), &moment);
    }

    /// Keeps the frame's part of the story, and sleeps until the next frame is due.
    pub fn end_frame(&mut self, story: &str) {
        self.story.extend(story.lines().map(str::to_owned));
        (self.story).drain(..self.story.len().saturating_sub(STORY_LINES));
        self.due += FRAME;
        if self.due.elapsed() > MAX_LAG {
            self.due = Instant::now();
        }
        std::thread::sleep(self.due.saturating_duration_since(Instant::now()));
    }
}

fn ground(world: &World) -> Value {
    let scene = world.scene();
    let obstacles = scene.obstacles.iter().map(|it| {
        json!({
            "at": flat(it.position),
            "size": flat(it.size),
            "yaw": it.facing.to_radians(),
            "isLow": it.position[1] + it.size[1] < EYE_HEIGHT,
        })
    });
    let routes = world
        .objects()
        .filter(|it| !it.children().is_empty())
        .map(|route| {
            let points = route.children().iter().filter_map(|&id| world.object(id));
            points
                .map(|it| json!(flat(it.position())))
                .collect::<Value>()
        });
    json!({
        "size": [scene.width, scene.depth],
        "obstacles": obstacles.collect::<Value>(),
        "routes": routes.collect::<Value>(),
    })
}

fn thing(object: &Object, name: &str, is_agent: bool) -> Value {
    json!({
        "name": name,
        "at": flat(object.position()),
        "yaw": is_agent.then(|| short(object.yaw())),
        "cone": object.view().map(|view| [view.range, view.field_of_view.to_radians()].map(short)),
    })
}

fn flat([x, _, z]: [f32; 3]) -> [f64; 2] {
    [x, z].map(short)
}

/// With no more digits than a picture needs.
fn short(number: f32) -> f64 {
    (f64::from(number) * 1000.0).round() / 1000.0
}
