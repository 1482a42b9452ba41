//! The causes that the page is told, against a model that knows who decided what.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::net::TcpStream;

use bt_core::{Tree, Value};
use bt_live::{Interpreter, LiveView};
use bt_world::{Scene, World};
use serde_json::Value as Json;

use crate::cause_model::Model;
use crate::support::Game;

/// The page's news, from the frame with this serial on.
fn news(view: &LiveView, from: &Json) -> Json {
    let url = view.url();
    let token = url.split_once('=').unwrap().1;
    let mut stream = TcpStream::connect(url.split('/').nth(2).unwrap()).unwrap();
    let request = format!(
        "GET /{token}/private/news?from={from}&version=1 HTTP/1.0\r\nHost: localhost\r\n\r\n"
    );
    stream.write_all(request.as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response.split_once("\r\n\r\n").unwrap().1.parse().unwrap()
}

fn numbers<T: serde::de::DeserializeOwned>(list: &Json) -> Vec<T> {
    serde_json::from_value(list.clone()).unwrap()
}

#[test]
fn a_stated_cause_is_what_decided() {
    let mut world = World::new(&Scene::sample()).unwrap();
    let agent = world.first("Agent").unwrap();
    let mut said = String::new();
    for seed in 0..300 {
        let mut model = Model::new(seed);
        model.grow(None, 4, false);
        let text = model.file();
        let game = Game::with(&[("T.tbt", &text)]);
        let mut tree = Interpreter::load(game.0.path().join("T.tbt")).unwrap();
        let (view, mut serial) = (LiveView::serve_on("127.0.0.1:0").unwrap(), Json::Null);
        for tick in 0..16 {
            for id in 0..model.nodes.len() {
                if model.nodes[id].kind == "bb.flag" {
                    let flag =
                        model.nodes[id].flag ^ (model.draw(if tick == 0 { 2 } else { 5 }) == 0);
                    model.nodes[id].flag = flag;
                    tree.set_key(&format!("k{id}"), Value::Flag(flag)).unwrap();
                }
            }
            model.clock = tick;
            (model.endings, model.skips, model.ticked) = Default::default();
            let status = view.tick(0, &mut tree, &mut world.agent(agent), 1.0);
            let news = news(&view, &serial);
            let frame = news["frames"].as_array().unwrap().last().unwrap();
            let context = || {
                format!(
                    "seed {seed}, tick {tick}\n{text}\n{frame}\n{}",
                    news["texts"]
                )
            };
            assert_eq!(model.tick(0).0, status, "{}", context());

            // Ticks that come quickly share a frame.
            let start = numbers::<usize>(&frame["ticks"]).pop().unwrap_or(0);
            let events = numbers::<usize>(&frame["events"]);
            let endings = numbers::<[usize; 3]>(&frame["endings"]).into_iter();
            let endings = endings.filter(|&[event, ..]| event >= start);
            let endings: Vec<_> = endings
                .map(|[event, node, _]| (events[event] / 4, node))
                .collect();
            assert_eq!(endings, model.endings, "{}", context());
            let skips = numbers::<[usize; 3]>(&frame["skips"]).into_iter();
            let skips: BTreeMap<_, _> = skips.map(|[top, node, _]| (top, node)).collect();
            assert_eq!(skips, model.skips, "{}", context());
            said += &news["texts"].to_string();
            serial = frame["serial"].clone();
        }
    }
    for words in [
        "ran out of time",
        "switched the state",
        "took over, as its condition held",
        "took over, after",
        "holds off the checks",
        "Paused",
        "will not ask again",
        "until this guard's condition turns true",
        "finished earlier",
        "is running, under",
        "takes effect on the next tick",
        "has not cooled down",
        "repeats its child's last failure",
        "Not chosen: branch chose",
    ] {
        assert!(said.contains(words), "no tree had the cause `{words}`");
    }
    for vague in [
        "stopped it",
        "Not ticked by",
        "at another child",
        "was true",
    ] {
        assert!(!said.contains(vague), "a cause said `{vague}`");
    }
}
