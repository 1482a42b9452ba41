//! What the live view adds to a frame of 10,000 agents, with no page open and with one.

use std::hint::black_box;
use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use bt_core::prelude::*;
use bt_live::LiveView;

const AGENTS: usize = 10_000;
const FRAMES: usize = 600;
const DT: f32 = 1.0 / 60.0;

behavior_tree! {
    struct Gunner { ammo: u32 }

    fn tick(&mut self, cx: &mut (), dt: f32) {
        reactive_selector {
            sequence { self.ammo == 0, wait(1.0), self.ammo = 5 },
            sequence { wait(0.2), self.ammo -= 1 },
        }
    }
}

/// Prints how long frames take at 60 a second, and returns the median in microseconds.
fn measure(name: &str, plain: Option<f64>, tick: impl Fn(usize, &mut Gunner) -> Status) -> f64 {
    let mut crowd: Vec<_> = (0..AGENTS).map(|_| Gunner::new()).collect();
    let mut frame = || {
        thread::sleep(Duration::from_secs_f32(DT));
        let start = Instant::now();
        for (number, gunner) in crowd.iter_mut().enumerate() {
            black_box(tick(number, gunner));
        }
        start.elapsed().as_secs_f64() * 1e6
    };
    // The first signs everyone in.
    frame();
    let mut times: Vec<_> = (0..FRAMES).map(|_| frame()).collect();
    times.sort_by(f64::total_cmp);
    let (median, slow) = (times[FRAMES / 2], times[FRAMES * 99 / 100]);
    let ratio = median / plain.unwrap_or(median);
    println!("{name:12} median {median:5.0} µs ({ratio:.1}x), 99th percentile {slow:5.0} µs");
    median
}

/// Asks as often as the page does, though for all 30 seconds each time.
fn browse(view: &LiveView, is_done: &AtomicBool) -> io::Result<()> {
    let url = view.url().replace("http://", "");
    let (address, query) = url.split_once('/').unwrap_or_default();
    let paths = ["news"; 6].into_iter().chain(["agents"]).cycle();
    for path in paths.take_while(|_| !is_done.load(Relaxed)) {
        let mut stream = TcpStream::connect(address)?;
        write!(
            stream,
            "GET /private/{path}{query} HTTP/1.0\r\nHost: localhost\r\n\r\n"
        )?;
        let mut response = String::new();
        stream.read_to_string(&mut response)?;
        assert!(response.starts_with("HTTP/1.0 200"), "{response}");
        thread::sleep(Duration::from_millis(50));
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let view = LiveView::serve_on("127.0.0.1:0")?;
    let viewed = |number, gunner: &mut Gunner| view.tick(number, gunner, &mut (), DT);
    let plain = measure("no view", None, |_, gunner| gunner.tick(&mut (), DT));
    measure("page closed", Some(plain), viewed);
    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| browse(&view, &is_done).expect("the view answers"));
        measure("page open", Some(plain), viewed);
        is_done.store(true, Relaxed);
    });
    Ok(())
}
