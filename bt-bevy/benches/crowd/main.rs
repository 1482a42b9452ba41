//! Times the plugin against systems that do the same work without it.
//!
//! Only `Update` is timed. The contenders take turns, and each one's fastest frame counts.

#![expect(
    clippy::needless_pass_by_value,
    reason = "systems take their parameters by value"
)]

mod flock;
mod guard;
mod village;

use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_tasks::ComputeTaskPool;
use bevy_time::Time;
use bt_bevy::prelude::*;

use guard::{Guard, Machine, Npc, Own};

const ROUNDS: u32 = 40;
const FRAMES_PER_ROUND: u32 = 8;
/// These rounds are not timed, since the guards all begin on one branch, which makes the first
/// frames too fast.
const WARM_UP_ROUNDS: u32 = 10;

fn main() {
    // `cargo test --benches` runs it too, without this argument.
    let timed = std::env::args().any(|argument| argument == "--bench");
    let (crowds, rounds): (&[u32], _) = if timed {
        (&[10_000, 100_000], ROUNDS)
    } else {
        (&[1_000], 1)
    };
    println!("Nanoseconds per agent and frame");
    for &agents in crowds {
        compare("one thread", serial(agents), agents, rounds);
        let contenders = parallel(agents);
        let threads = format!("{} threads", ComputeTaskPool::get().thread_num());
        compare(&threads, contenders, agents, rounds);
    }
    compare_villages(crowds[crowds.len() - 1], rounds);
    let agents = crowds[0];
    let mut app = flock::app(agents);
    let time = (0..rounds)
        .map(|_| round(&mut app, agents, Duration::from_millis(16)))
        .fold(f64::INFINITY, f64::min);
    println!("{agents} agents that look for each other and walk: {time:.0}");
}

fn serial(agents: u32) -> [App; 3] {
    fn machine(mut guards: Query<(&mut Machine, &mut Npc)>, time: Res<Time>) {
        let dt = time.delta_secs();
        let guards = guards.iter_mut();
        guards.for_each(|(mut guard, mut npc)| guard.tick(&mut npc, dt));
    }
    fn tree(mut guards: Query<(&mut Guard, &mut Npc)>, time: Res<Time>) {
        let dt = time.delta_secs();
        let guards = guards.iter_mut();
        guards.for_each(|(mut guard, mut npc)| _ = guard.tick(&mut *npc, dt));
    }
    [
        crowd::<Machine>(agents, |app| app.add_systems(Update, machine)),
        crowd::<Guard>(agents, |app| app.add_systems(Update, tree)),
        crowd::<Behavior<Guard>>(agents, |app| {
            app.add_plugins(BehaviorPlugin::<Guard, Own<Serial>>::new())
        }),
    ]
}

fn parallel(agents: u32) -> [App; 3] {
    fn machine(mut guards: Query<(&mut Machine, &mut Npc)>, time: Res<Time>) {
        let dt = time.delta_secs();
        let guards = guards.par_iter_mut();
        guards.for_each(|(mut guard, mut npc)| guard.tick(&mut npc, dt));
    }
    fn tree(mut guards: Query<(&mut Guard, &mut Npc)>, time: Res<Time>) {
        let dt = time.delta_secs();
        let guards = guards.par_iter_mut();
        guards.for_each(|(mut guard, mut npc)| _ = guard.tick(&mut *npc, dt));
    }
    [
        crowd::<Machine>(agents, |app| app.add_systems(Update, machine)),
        crowd::<Guard>(agents, |app| app.add_systems(Update, tree)),
        crowd::<Behavior<Guard>>(agents, |app| {
            app.add_plugins(BehaviorPlugin::<Guard, Own<Parallel>>::new())
        }),
    ]
}

fn crowd<B: Component + Default>(agents: u32, add: impl FnOnce(&mut App) -> &mut App) -> App {
    let mut app = empty_app();
    add(&mut app).add_systems(First, |mut npcs: Query<&mut Npc>| {
        npcs.iter_mut().for_each(|mut npc| npc.stir());
    });
    app.world_mut()
        .spawn_batch((0..agents).map(|index| (B::default(), Npc::new(index))));
    app
}

fn empty_app() -> App {
    ComputeTaskPool::get_or_init(bevy_tasks::TaskPool::default);
    let mut app = App::new();
    app.init_resource::<Time>();
    // Waking a thread to run the one system would add the same noise to every contender.
    app.edit_schedule(Update, |schedule| {
        schedule.set_executor(bevy_ecs::schedule::SingleThreadedExecutor::new());
    });
    app
}

fn compare(threads: &str, mut contenders: [App; 3], agents: u32, rounds: u32) {
    let mut fastest = [f64::INFINITY; 3];
    for index in 0..WARM_UP_ROUNDS + rounds {
        for (app, fastest) in contenders.iter_mut().zip(&mut fastest) {
            let time = round(app, agents, Duration::from_secs(1));
            if index >= WARM_UP_ROUNDS {
                *fastest = fastest.min(time);
            }
        }
    }
    let [machine, tree, plugin] = contenders.each_mut().map(checksum);
    assert!(machine == tree && tree == plugin, "they did different work");

    let [machine, tree, plugin] = fastest;
    println!(
        "{agents} agents, {threads}: state machine {machine:.1}, tree by hand {tree:.1}, \
         plugin {plugin:.1} ({:.2} and {:.2} times those)",
        plugin / machine,
        plugin / tree,
    );
}

fn compare_villages(agents: u32, rounds: u32) {
    // All villagers begin their first rest together, and take this long to fall out of step.
    let warm_up = 20 * rounds;
    let (mut contenders, mut fastest) = (village::apps(agents), [f64::INFINITY; 2]);
    for index in 0..warm_up + rounds {
        for (app, fastest) in contenders.iter_mut().zip(&mut fastest) {
            let time = round(app, agents, Duration::from_secs(1));
            if index >= warm_up {
                *fastest = fastest.min(time);
            }
        }
    }
    let [machine, plugin] = contenders.each_mut().map(checksum);
    assert_eq!(machine, plugin, "they did different work");
    let [machine, plugin] = fastest;
    println!(
        "{agents} villagers, one thread: state machine {machine:.1}, plugin {plugin:.1} ({:.2} times that)",
        plugin / machine
    );
}

/// The nanoseconds per agent of the round's fastest frame.
fn round(app: &mut App, agents: u32, dt: Duration) -> f64 {
    let world = app.world_mut();
    let frame = |_| {
        world.resource_mut::<Time>().advance_by(dt);
        world.run_schedule(First);
        let start = Instant::now();
        world.run_schedule(Update);
        start.elapsed().as_secs_f64() * 1e9 / f64::from(agents)
    };
    (0..FRAMES_PER_ROUND)
        .map(frame)
        .fold(f64::INFINITY, f64::min)
}

fn checksum(app: &mut App) -> (u32, u32) {
    let world = app.world_mut();
    let mut npcs = world.query::<&Npc>();
    npcs.iter(world).fold((0, 0), |(sum, aborts), npc| {
        (sum.wrapping_add(npc.sum), aborts + npc.aborts)
    })
}
