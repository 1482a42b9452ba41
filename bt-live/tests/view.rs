//! The live view's server, as a page sees it. The page itself is tested with `bt run`.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;

use bt_core::Runner;
use bt_core::prelude::*;
use bt_live::LiveView;
use serde_json::{Value as Json, json};

behavior_tree! {
    #[derive(Clone, Debug, PartialEq)]
    struct Gunner {
        #[key]
        ammo: f32,
    }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        reactive_selector {
            sequence { self.ammo > 0.0, self.ammo -= 1.0 },
            wait(2.0, up_to = 0.0),
        }
    }
}

behavior_tree! {
    struct Sleeper;

    fn tick(&mut self, cx: &mut (), dt: f32) {
        wait(9.0)
    }
}

fn serve() -> LiveView {
    LiveView::serve_on("127.0.0.1:0").unwrap()
}

fn address(view: &LiveView) -> String {
    view.url().split('/').nth(2).unwrap().to_owned()
}

fn token(view: &LiveView) -> String {
    view.url().split_once("?token=").unwrap().1.to_owned()
}

/// The status and the body.
fn send(view: &LiveView, request: &str, headers: &str) -> (u16, String) {
    let request = request.replacen(" /", &format!(" /{}/", token(view)), 1);
    send_as_is(view, &request, headers)
}

fn send_as_is(view: &LiveView, request: &str, headers: &str) -> (u16, String) {
    let mut stream = TcpStream::connect(address(view)).unwrap();
    let request = format!("{request} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n");
    stream.write_all(request.as_bytes()).unwrap();
    answer(stream)
}

fn answer(mut stream: TcpStream) -> (u16, String) {
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    (head[9..12].parse().unwrap(), body.to_owned())
}

fn ask(view: &LiveView, request: &str) -> (u16, String) {
    send(view, request, "Host: localhost\r\n")
}

fn get(view: &LiveView, path: &str) -> Json {
    ask(view, &format!("GET {path}")).1.parse().unwrap()
}

fn last_frame(view: &LiveView) -> Json {
    let news = get(view, "/private/news");
    news["frames"].as_array().unwrap().last().unwrap().clone()
}

#[test]
fn a_tree_runs_the_same_traced_or_not() {
    let view = serve();
    let mut trees = [(); 3].map(|()| Gunner::new());
    for tick in 0..40 {
        let [plain, traced, other] = &mut trees;
        if tick % 7 == 3 {
            (plain.ammo, traced.ammo, other.ammo) = (2.0, 2.0, 2.0);
        }
        let status = plain.tick(&mut (), 0.5);
        assert_eq!(view.tick(0, traced, &mut (), 0.5), status);
        assert_eq!(view.tick(1, other, &mut (), 0.5), status);
        assert_eq!([&*traced, other], [&*plain; 2]);
    }
}

#[test]
fn frames_tell_what_each_node_did() {
    let view = serve();
    let mut runner = Runner::new(Gunner::new());
    runner.tick_with(0.1, |tree, dt| view.tick("Ann", tree, &mut (), dt));
    // Running is 4, success 1, failure 2 and an abort 3.
    assert_eq!(last_frame(&view)["states"], "42204");

    runner.tree_mut().ammo = 3.0;
    runner.tick_with(0.1, |tree, dt| view.tick("Ann", tree, &mut (), dt));
    let frame = last_frame(&view);
    assert_eq!(
        (&frame["states"], &frame["values"]),
        (&json!("11113"), &json!(["2"]))
    );

    let nodes = &get(&view, "/private/news")["trees"][0]["nodes"];
    assert_eq!(nodes[2]["title"], "self.ammo > 0.0");
    let seconds = json!({ "name": "seconds", "value": "2.0", "isDefault": false });
    assert_eq!(nodes[4]["settings"][0], seconds);
    assert!(nodes[4]["source"].as_str().unwrap().ends_with("view.rs:22"));
    assert_eq!(get(&view, "/private/news?version=1")["trees"], json!([]));
}

#[test]
fn only_the_picked_agent_is_traced() {
    let view = serve();
    let (mut gunner, mut sleeper) = (Gunner::new(), Sleeper::new());
    let mut tick = || {
        view.tick(7, &mut gunner, &mut (), 0.1);
        view.tick(7, &mut sleeper, &mut (), 0.1);
    };
    tick();
    assert_eq!(get(&view, "/private/news")["agent"]["tree"], "Gunner");
    assert_eq!(last_frame(&view)["states"], "42204");

    let found = get(&view, "/private/agents?search=SLEEP+7");
    assert_eq!((&found["total"], &found["found"]), (&json!(2), &json!(1)));
    let key = found["agents"][0]["key"].as_str().unwrap();
    assert_eq!(
        ask(&view, &format!("POST /private/pick?agent={key}")).0,
        200
    );
    assert_eq!(get(&view, "/private/news")["frames"], json!([]));
    tick();
    assert_eq!(last_frame(&view)["states"], "4");

    for wrong in ["1", "0", "x", ""] {
        assert_eq!(
            ask(&view, &format!("POST /private/pick?agent={wrong}")).0,
            404
        );
    }
}

#[test]
fn a_crowd_on_several_threads_is_listed_in_part() {
    let view = serve();
    std::thread::scope(|scope| {
        for first in [0, 5000] {
            let view = view.clone();
            scope.spawn(move || {
                for number in first..first + 5000 {
                    view.tick(number, &mut Sleeper::new(), &mut (), 0.1);
                }
            });
        }
    });
    let census = get(&view, "/private/agents");
    // The few others sign in a round later.
    assert!((9_900..=10_000).contains(&census["total"].as_u64().unwrap()));
    assert_eq!(census["agents"].as_array().unwrap().len(), 200);
}

#[test]
fn nothing_is_answered_without_the_token() {
    let view = serve().allow_changes().unwrap();
    view.tick(0, &mut Gunner::new(), &mut (), 0.1);
    let (token, others) = (token(&view), token(&serve()));
    let status = |request: String| send_as_is(&view, &request, "Host: localhost\r\n").0;
    for (method, path) in [
        ("GET", "/?"),
        ("HEAD", "/?"),
        ("GET", "/main.js?"),
        ("GET", "/private/news?"),
        ("GET", "/private/agents?"),
        ("POST", "/private/pace?to=stop&"),
        ("POST", "/private/break?event=0&"),
        ("POST", "/private/change?what=restart&"),
    ] {
        assert_eq!(status(format!("{method} {path}")), 403, "{path}");
        for wrong in ["", &others, &token[1..], &format!("{token}0")] {
            assert_eq!(status(format!("{method} {path}token={wrong}")), 403);
            assert_eq!(status(format!("{method} /{wrong}{path}")), 403);
        }
        assert_eq!(
            status(format!("{method} {path}token={token}")),
            200,
            "{path}"
        );
    }
}

#[test]
fn head_is_answered_without_a_body() {
    let view = serve();
    assert_eq!(ask(&view, "HEAD /"), (200, String::new()));
    assert_eq!(ask(&view, "HEAD /private/news"), (200, String::new()));
    assert_eq!(ask(&view, "HEAD /nothing").0, 404);
}

fn lay_out(view: &LiveView, body: &str) -> (u16, String) {
    let mut stream = TcpStream::connect(address(view)).unwrap();
    let (token, length) = (token(view), body.len());
    let head = format!("POST /{token}/private/layout HTTP/1.0\r\nHost: localhost\r\n");
    write!(stream, "{head}Content-Length: {length}\r\n\r\n{body}").unwrap();
    answer(stream)
}

fn card(width: usize, children: &[usize], is_folded: bool) -> Json {
    json!({ "width": width, "height": 44, "children": children, "isFolded": is_folded })
}

#[test]
fn cards_stay_apart_and_in_order_however_they_are_stacked_and_folded() {
    const COUNT: usize = 90;
    let view = serve();
    let parent_of = |id: usize| id * 7919 % 101 % id;
    let children_of = |parent| (1..COUNT).filter(move |&id| parent_of(id) == parent);
    let width = |id: usize| 60 + id * 37 % 150;
    for (up_to, fold) in [(0, 0), (3, 0), (6, 5), (12, 0), (30, 7), (COUNT, 0)] {
        let is_folded = |id: usize| id > 0 && id.checked_rem(fold) == Some(0);
        let card_of = |id| {
            card(
                width(id),
                &children_of(id).collect::<Vec<_>>(),
                is_folded(id),
            )
        };
        let cards: Json = (0..COUNT).map(card_of).collect();
        let request = json!({ "cards": cards, "stacking": { "UpTo": up_to } });
        let answer: Json = lay_out(&view, &request.to_string()).1.parse().unwrap();
        let place = |id: usize| -> (usize, usize, bool) {
            serde_json::from_value(answer["places"][id].clone()).unwrap()
        };
        let (mut shown, mut waiting) = (Vec::new(), vec![0]);
        while let Some(id) = waiting.pop() {
            let (x, y, stacks) = place(id);
            for &(other, left, top) in &shown {
                let is_beside = x >= left + width(other) || left >= x + width(id);
                assert!(is_beside || y.abs_diff(top) > 44, "{id} on {other}");
            }
            shown.push((id, x, y));
            let children = children_of(id).filter(|_| !is_folded(id));
            let places: Vec<_> = children.clone().map(place).collect();
            assert!(places.iter().all(|child| child.1 > y));
            assert!(places.is_sorted_by_key(|child| if stacks { child.1 } else { child.0 }));
            waiting.extend(children);
        }
        assert_eq!(shown.len() == COUNT, fold == 0);
    }
}

#[test]
fn a_layout_of_what_is_no_tree_is_refused() {
    let view = serve();
    let request = |children: &[Vec<usize>], width| {
        let cards: Json = children.iter().map(|it| card(width, it, false)).collect();
        json!({ "cards": cards, "stacking": { "ToFit": [0, -1] } }).to_string()
    };
    let chain: Vec<_> = (1..3000).map(|next| vec![next]).chain([vec![]]).collect();
    for (body, words) in [
        ("{".to_owned(), "EOF"),
        (request(&[vec![]], 70_000), "invalid value"),
        (request(&[], 9), "one tree"),
        (request(&[vec![0]], 9), "one tree"),
        (request(&[vec![7]], 9), "one tree"),
        (request(&[vec![], vec![]], 9), "one tree"),
        (request(&[vec![1, 1], vec![], vec![]], 9), "one tree"),
        (request(&chain, 9), "too large"),
    ] {
        let (status, reason) = lay_out(&view, &body);
        assert!(status == 400 && reason.contains(words), "{reason}");
    }
    assert_eq!(lay_out(&view, &request(&[vec![1], vec![]], 0)).0, 200);
}

#[test]
fn other_sites_are_refused() {
    let view = serve();
    for (headers, status) in [
        ("Host: 127.0.0.1:7437\r\n", 200),
        ("Host: [::1]:80\r\n", 200),
        ("Host: localhost:9\r\nOrigin: http://localhost:9\r\n", 200),
        ("Host: localhost:9\r\nOrigin: http://localhost:8\r\n", 403),
        ("Host: localhost\r\nOrigin: http://site.example\r\n", 403),
        ("Host: localhost\r\nOrigin: null\r\n", 403),
        ("Host: site.example\r\nOrigin: http://site.example\r\n", 403),
        ("Host: localhost.site.example\r\n", 403),
        ("Host: 127.0.0.1.site.example\r\n", 403),
        ("", 403),
    ] {
        for request in ["GET /", "GET /private/news", "GET /private/agents"] {
            assert_eq!(
                send(&view, request, headers).0,
                status,
                "{request} {headers}"
            );
        }
    }
}

#[test]
fn every_file_of_the_page_is_served_and_no_other() {
    let view = serve();
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/watch/view/page");
    let mut paths = vec![String::new()];
    while let Some(path) = paths.pop() {
        let file = page.join(path.trim_start_matches('/'));
        if file.is_dir() {
            let names = file
                .read_dir()
                .unwrap()
                .map(|entry| entry.unwrap().file_name());
            let names = names.filter(|name| !name.as_encoded_bytes().starts_with(b"."));
            paths.extend(names.map(|name| format!("{path}/{}", name.display())));
        } else {
            let text = std::fs::read_to_string(file)
                .unwrap()
                .replace("TOKEN", &token(&view));
            assert_eq!(ask(&view, &format!("GET {path}")), (200, text), "{path}");
        }
    }
    assert_eq!(ask(&view, "GET /../mod.rs").0, 404);
    assert_eq!(ask(&view, "POST /private/news").0, 405);
}

#[test]
fn stalled_clients_hold_up_neither_the_game_nor_a_page() {
    let view = serve();
    let stall = |request: String| {
        let mut stream = TcpStream::connect(address(&view)).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    };
    let mut half_written: Vec<_> = (0..50).map(|_| stall("GET / HT".to_owned())).collect();
    let _never_read = stall(
        format!(
            "GET /{}/style.css HTTP/1.1\r\nHost: localhost\r\n\r\n",
            token(&view)
        )
        .repeat(1000),
    );

    view.tick(0, &mut Sleeper::new(), &mut (), 0.1);
    assert_eq!(last_frame(&view)["states"], "4");
    assert_eq!(
        half_written[0].read(&mut [0]).unwrap_or(0),
        0,
        "the oldest is closed"
    );
}

#[test]
fn the_port_is_held_until_the_last_clone_is_dropped() {
    let view = serve();
    let (address, clone) = (address(&view), view.clone());
    drop(view);
    assert!(LiveView::serve_on(&address).is_err());
    assert_eq!(ask(&clone, "GET /").0, 200);
    drop(clone);
    assert!(std::net::TcpListener::bind(&address).is_ok());
}
