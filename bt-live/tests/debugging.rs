//! Profiles, and the view in a game with several trees, threads and despawns.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use bt_core::Runner;
use bt_core::prelude::*;
use bt_live::{Listener, LiveView, Profile, Recorder};
use serde_json::{Value as Json, json};

#[derive(Debug)]
#[expect(dead_code, reason = "it is only shown")]
enum Job {
    Haul(ObjectId),
}

struct Secret;

behavior_tree! {
    struct Haul { trips: u32 }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        sequence { self.trips += 1, wait(1.0) }
    }
}

behavior_tree! {
    struct Worker {
        #[key]
        hunger: u8,
        job: Option<Job> = Some(Job::Haul(ObjectId(7))),
        _secret: Secret = Secret,
    }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        reactive_selector {
            reactive_sequence { self.hunger > 5, rest(2.0 * f32::from(self.hunger)) },
            sequence { event_received("Bell"), wait(9.0) },
            task(Haul::new()),
        }
    }

    fn rest(seconds: f32) { wait(seconds) }
}

fn profile(period: usize) -> Profile {
    let (mut worker, mut profile) = (Worker::new(), Profile::new());
    for tick in 0..100 {
        worker.hunger = if (tick / period).is_multiple_of(2) {
            0
        } else {
            9
        };
        profile.tick(&mut worker, &mut (), 0.25);
    }
    profile
}

#[test]
fn a_profile_counts_nested_nodes_too() {
    let profile = profile(10);
    let nodes = profile.nodes();
    let wait = nodes
        .iter()
        .find(|counts| counts.node.label() == "wait(1.0)")
        .unwrap();
    assert_eq!(
        (wait.runs, wait.successes, wait.failures, wait.aborts),
        (15, 10, 0, 5)
    );
    assert!((wait.seconds - 10.0).abs() < 1e-6, "{wait:?}");
    assert_eq!(nodes[2].failures, 50);
}

#[test]
fn a_profile_blames_the_slow_leaf() {
    const NAP: Duration = Duration::from_millis(20);
    behavior_tree! {
        struct Slow;
        fn tick(&mut self, cx: &mut (), dt: f32) { sequence { std::thread::sleep(NAP), wait(1.0) } }
    }
    let mut profile = Profile::new();
    profile.tick(&mut Slow::new(), &mut (), 0.1);
    assert!(profile.nodes()[1].busy >= NAP && profile.slowest_tick() >= NAP);
}

#[test]
fn branches_that_keep_aborting_each_other_are_named() {
    assert_eq!(profile(10).oscillations(), []);
    let [found] = profile(2).oscillations()[..] else {
        panic!()
    };
    assert_eq!(
        found.branches.map(bt_core::NodeInfo::kind),
        ["reactive.sequence", "task"]
    );
    assert_eq!(found.switches, 49);
    assert!(found.to_string().contains("task(Haul::new())"));
}

fn ask(view: &LiveView, request: &str) -> (u16, Json) {
    let url = view.url();
    let request = request.replacen(" /", &format!(" /{}/", url.split_once('=').unwrap().1), 1);
    let mut stream = TcpStream::connect(url.split('/').nth(2).unwrap()).unwrap();
    write!(stream, "{request} HTTP/1.0\r\nHost: localhost\r\n\r\n").unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    (
        head[9..12].parse().unwrap(),
        body.parse().unwrap_or_default(),
    )
}

fn news(view: &LiveView) -> Json {
    ask(view, "GET /private/news").1
}

fn last(list: &Json) -> Json {
    list.as_array().unwrap().last().unwrap().clone()
}

fn serve() -> LiveView {
    LiveView::serve_on("127.0.0.1:0").unwrap()
}

#[test]
fn listeners_listen_together_and_count_the_time_slept() {
    let folder = tempfile::tempdir().unwrap();
    let play = |sleeps: bool| {
        let (view, path) = (serve(), folder.path().join("run.btrec"));
        let (mut profile, mut recorder) = (Profile::new(), Some(Recorder::create(&path).unwrap()));
        let (mut runner, mut events, mut ticks) = (Runner::new(Haul::new()), 0, 0);
        for _ in 0..16 {
            let tick = |tree: &mut Haul, dt| {
                ticks += 1;
                let mut all = (&mut profile, &mut recorder, view.agent(0));
                all.tick_traced(tree, &mut (), dt, |_, _| events += 1)
            };
            if sleeps {
                runner.tick_unless_quiet(0.125, tick);
            } else {
                runner.tick_with(0.125, tick);
            }
        }
        recorder.unwrap().finish().unwrap();
        assert_eq!(events, 12);
        let wait = profile.nodes()[2];
        assert_eq!((wait.runs, wait.successes, wait.seconds), (2, 2, 1.75));
        assert_eq!(
            last(&news(&view)["frames"])["fields"],
            json!([["trips", "2"]])
        );
        let recording = std::fs::read_to_string(path).unwrap();
        let lines = recording.lines().map(|line| line.parse::<Json>().unwrap());
        let times: Vec<_> = lines
            .filter_map(|line| line["frame"]["time"].as_f64())
            .collect();
        assert_eq!(times.len(), ticks);
        times
    };
    assert_eq!(play(false).len(), 16);
    assert_eq!(play(true), [0.125, 1.0, 1.125, 2.0]);
}

#[cfg(feature = "mods")]
#[test]
fn listeners_follow_a_run_through_a_reload() {
    behavior_tree! {
        #[tree(mods)]
        struct Host;

        fn tick(&mut self, cx: &mut (), dt: f32) { wait(1.0) }
    }
    let file = |seconds| Ok(format!("node 1 root 0 0\nnode 2 wait 0 0 {seconds}\nlink 1 2").into());
    let nap = bt_live::Mod::<Host>::load("Nap.tbt", |_| file(3)).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let (view, path) = (serve(), folder.path().join("run.btrec"));
    let (mut profile, mut recorder) = (Profile::new(), Recorder::create(&path).unwrap());
    let mut agent = nap.spawn(Host::new());
    let mut tick = || (&mut profile, &mut recorder, view.agent(0)).tick(&mut agent, &mut (), 1.0);
    tick();
    nap.reload(|_| file(9)).unwrap();
    assert_eq!(tick(), Status::Running);
    let (frame, tree) = (last(&news(&view)["frames"]), last(&news(&view)["trees"]));
    assert_eq!(tree["nodes"][0]["label"], "wait(9)");
    assert_eq!(
        (&frame["states"], &frame["events"]),
        (&json!("4"), &json!([]))
    );
    assert_eq!(tick(), Status::Success);

    let wait = profile.nodes()[0];
    assert_eq!(
        (wait.node.label(), wait.successes, wait.aborts),
        ("wait(9)", 1, 0)
    );
    recorder.finish().unwrap();
    let recording = std::fs::read_to_string(path).unwrap();
    let lines = recording.lines().map(|line| line.parse::<Json>().unwrap());
    let times: Vec<_> = lines
        .filter_map(|line| line["frame"]["time"].as_f64())
        .collect();
    assert_eq!(times, [1.0, 2.0, 3.0]);
    assert!(recording.contains("wait(3)") && recording.contains("wait(9)"));
}

#[test]
fn fields_arguments_and_nested_trees_are_shown() {
    let (view, mut worker) = (serve(), Worker::new());
    view.name_objects(|object| (object.0 == 7).then(|| "Crate".to_owned()));
    view.tick(0, &mut worker, &mut (), 0.25);
    let (frame, tree) = (last(&news(&view)["frames"]), last(&news(&view)["trees"]));
    assert_eq!(frame["values"], json!(["0"]));
    assert_eq!(
        frame["fields"],
        json!([["job", "Some(Haul(ObjectId(7) Crate))"], ["_secret", "_"]])
    );
    assert_eq!(frame["states"], "422002204414");
    assert_eq!(
        (&tree["nodes"][9]["parent"], &tree["nodes"][11]["label"]),
        (&json!(8), &json!("wait(1.0)"))
    );
    let notes = frame["notes"].as_array().unwrap();
    assert!(
        notes.contains(&json!([8, "trips", "1"]))
            && notes.contains(&json!([11, "now", "0.75 s left"])),
        "{notes:?}"
    );

    worker.hunger = 6;
    view.tick(0, &mut worker, &mut (), 0.25);
    assert_eq!(
        last(&news(&view)["frames"])["notes"][0],
        json!([3, "seconds", "12.0"])
    );
}

#[test]
fn changes_need_the_game_s_leave() {
    let hunger = "POST /private/change?what=key&name=hunger&value=9";
    let (view, mut worker) = (serve(), Worker::new());
    view.tick(0, &mut worker, &mut (), 0.25);
    assert_eq!(ask(&view, hunger).0, 403);
    let view = view.allow_changes().unwrap();
    assert_eq!(ask(&view, "POST /private/edit").0, 405);

    let mut change = |query: &str| {
        assert_eq!(ask(&view, &format!("POST /private/change?{query}")).0, 200);
        view.tick(0, &mut worker, &mut (), 0.25);
        let tip = worker.active_path().last().map(bt_core::NodeInfo::label);
        (
            tip.unwrap_or_default(),
            news(&view)["controls"]["notice"].to_string(),
        )
    };
    assert!(
        change("what=key&name=hunger&value=1+2+3")
            .1
            .contains("Cannot set hunger")
    );
    assert!(
        change("what=event&name=Gong")
            .1
            .contains("No node listens for Gong")
    );
    assert_eq!(change("what=event&name=Bell").0, "wait(9.0)");
    assert_eq!(change("what=restart").0, "wait(1.0)");
    assert_eq!(change("what=key&name=hunger&value=9").0, "wait(seconds)");
    assert_eq!(change("what=force&name=2&value=failure").0, "wait(1.0)");
    assert_eq!(change("what=force&name=2&value=").0, "wait(seconds)");
}

#[test]
fn a_change_that_a_pick_drops_is_told_of() {
    let (view, mut workers) = (
        serve().allow_changes().unwrap(),
        [(0, Worker::new()), (1, Worker::new())],
    );
    tick_all(&view, &mut workers);
    let agents = ask(&view, "GET /private/agents").1;
    let [first, second] = [0, 1].map(|place| agents["agents"][place]["key"].as_str().unwrap());
    let change = format!("POST /private/change?what=key&name=hunger&value=9&agent={first}");
    assert_eq!(ask(&view, &change).0, 200);
    ask(&view, &format!("POST /private/pick?agent={second}"));
    assert_eq!(ask(&view, &change).0, 409);
    tick_all(&view, &mut workers);
    assert_eq!(workers.map(|(_, worker)| worker.hunger), [0, 0]);
    assert_eq!(
        news(&view)["controls"]["notice"],
        "Did not set hunger: another agent was picked before the next tick"
    );
}

#[test]
fn a_cause_quotes_no_value_that_was_written_later() {
    behavior_tree! {
        struct Latch;
        fn tick(&mut self, cx: &mut (), dt: f32) {
            selector { bb_flag("open"), bb_flag("lit"), bb_set("open", true) }
        }
    }
    let view = serve();
    view.tick(0, &mut Latch::new(), &mut (), 0.1);
    assert_eq!(
        news(&view)["texts"],
        json!([
            "failed: the key \"open\" was not set",
            "failed: the key \"lit\" was empty"
        ])
    );
}

#[test]
fn a_game_that_asks_stops_at_a_breakpoint_and_steps() {
    let (view, mut worker) = (serve(), Worker::new());
    let mut play = || {
        (0..20)
            .filter(|_| {
                !view.should_pause() && view.tick(0, &mut worker, &mut (), 0.25) != Status::Failure
            })
            .count()
    };
    assert_eq!(play(), 20);
    // The nested wait's success.
    ask(&view, "POST /private/break?event=45&on=true");
    assert_eq!(play(), 4);
    let frame = last(&news(&view)["frames"]);
    assert_eq!(
        frame["events"][usize::try_from(frame["hit"].as_u64().unwrap()).unwrap()],
        45
    );
    ask(&view, "POST /private/pace?to=step");
    assert_eq!(play(), 1);
    ask(&view, "POST /private/pace?to=go");
    assert_eq!(play(), 3);
}

fn tick_all(view: &LiveView, agents: &mut [(u32, impl bt_core::Trace<()>)]) {
    for (id, tree) in agents {
        view.tick(id, tree, &mut (), 0.1);
    }
}

#[test]
fn the_list_follows_a_game_with_several_trees_threads_and_despawns() {
    let view = serve();
    let mut workers: Vec<_> = (0..8).map(|id| (id, Worker::new())).collect();
    let mut haulers: Vec<_> = (0..8).map(|id| (id, Haul::new())).collect();
    let mut play_until = |alive: usize| {
        workers.truncate(alive.saturating_sub(8));
        for _ in 0..3000 {
            std::thread::scope(|scope| {
                scope.spawn(|| tick_all(&view, &mut workers));
                scope.spawn(|| tick_all(&view, &mut haulers));
            });
            let census = ask(&view, "GET /private/agents").1;
            if census["total"] == alive {
                return census;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        panic!("the list never came to {alive}");
    };
    let census = play_until(16);
    let worker = census["agents"]
        .as_array()
        .unwrap()
        .iter()
        .find(|agent| agent["tree"] == "Worker")
        .unwrap();
    ask(
        &view,
        &format!(
            "POST /private/pick?agent={}",
            worker["key"].as_str().unwrap()
        ),
    );
    play_until(16);

    // One that was picked stays, for its last moments.
    let census = play_until(8);
    assert!(
        census["agents"]
            .as_array()
            .unwrap()
            .iter()
            .all(|agent| agent["tree"] == "Haul")
    );
    assert_eq!(last(&news(&view)["trees"])["name"], "Worker");
    ask(
        &view,
        &format!(
            "POST /private/pick?agent={}",
            census["agents"][0]["key"].as_str().unwrap()
        ),
    );
    play_until(8);
    assert_eq!(news(&view)["trees"][0]["name"], "Haul");
}

#[test]
fn an_agent_may_be_picked_while_another_ticks_it() {
    behavior_tree! {
        struct Foreman { hauler: Haul }

        fn tick(&mut self, view: &mut LiveView, dt: f32) {
            sequence {
                view.tick("hauler", &mut self.hauler, &mut (), 1.0),
                { ask(view, &format!("POST /private/pick?agent={}", key_of_hauler(view))); },
                view.tick("hauler", &mut self.hauler, &mut (), 1.0),
            }
        }
    }
    fn key_of_hauler(view: &LiveView) -> String {
        let found = ask(view, "GET /private/agents?search=hauler").1;
        found["agents"][0]["key"].as_str().unwrap().to_owned()
    }
    let (view, mut foreman) = (serve(), Foreman::new());
    assert_eq!(
        view.tick(0, &mut foreman, &mut view.clone(), 1.0),
        Status::Success
    );
    assert_eq!(
        (foreman.hauler.trips, &news(&view)["agent"]["name"]),
        (2, &json!("hauler"))
    );
}
