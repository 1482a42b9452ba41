//! Compares the navigation mesh with a slow and obvious path finder, on heaps of overlapping boxes.

use bt_core::host::{Body, Navigate, Progress, Random};
use bt_world::{ObjectSpec, Obstacle, Scene, World};
use glam::{DVec2, Vec2};

use crate::{length, walk, yard};

/// Returns the numbers of the mazes to test. `BT_MAZES=5000` asks for more.
fn mazes() -> std::ops::Range<u32> {
    0..std::env::var("BT_MAZES").map_or(90, |count| count.parse().unwrap())
}

const HALF_GROUND: f64 = 15.0;

/// An obstacle's footprint, grown by a margin.
struct Footprint {
    center: DVec2,
    half: DVec2,
    turn: DVec2,
}

impl Footprint {
    fn new(obstacle: &Obstacle, margin: f64) -> Self {
        Self {
            center: ground(obstacle.position),
            half: ground(obstacle.size) / 2.0 + margin,
            turn: DVec2::from_angle(-f64::from(obstacle.facing).to_radians()),
        }
    }

    fn corners(&self) -> [DVec2; 4] {
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
            .map(|sign| self.center + self.turn.rotate((self.half + 1e-6) * DVec2::from(sign)))
    }

    fn blocks(&self, from: DVec2, to: DVec2) -> bool {
        let local = |point: DVec2| (self.turn * DVec2::new(1.0, -1.0)).rotate(point - self.center);
        let (start, way) = (local(from), local(to) - local(from));
        let (a, b) = ((-self.half - start) / way, (self.half - start) / way);
        a.min(b).max_element().max(0.0) < a.max(b).min_element().min(1.0)
    }
}

fn ground([x, _, z]: [f32; 3]) -> DVec2 {
    DVec2::new(x.into(), z.into())
}

fn is_in_the_open(obstacles: &[Obstacle], point: [f32; 3], margin: f64) -> bool {
    let (at, beside) = (ground(point), ground(point) + 1e-9);
    !(obstacles.iter()).any(|obstacle| Footprint::new(obstacle, margin).blocks(at, beside))
}

/// Dijkstra's algorithm over every corner.
fn shortest(obstacles: &[Obstacle], margin: f64, from: DVec2, to: DVec2) -> Option<f64> {
    let footprints: Vec<_> = obstacles
        .iter()
        .map(|obstacle| Footprint::new(obstacle, margin))
        .collect();
    let corners = footprints.iter().flat_map(Footprint::corners);
    let mut open: Vec<_> = (corners.filter(|corner| corner.abs().max_element() <= HALF_GROUND))
        .chain([to])
        .map(|point| (point, f64::INFINITY))
        .chain([(from, 0.0)])
        .collect();
    loop {
        open.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (here, walked) = open.pop().filter(|(_, walked)| walked.is_finite())?;
        if here == to {
            return Some(walked);
        }
        for (next, best) in &mut open {
            let through_here = walked + here.distance(*next);
            if through_here < *best
                && !footprints
                    .iter()
                    .any(|footprint| footprint.blocks(here, *next))
            {
                *best = through_here;
            }
        }
    }
}

/// A third of the mazes are on a grid, where edges and corners coincide, a third on a slanted grid,
/// where they nearly do, and the rest at any angle.
fn maze(number: u32, mut between: impl FnMut(f32, f32) -> f32) -> Vec<Obstacle> {
    let mut obstacle = || {
        let place = Vec2::new(between(-10.0, 10.0), between(-10.0, 10.0));
        let size = [between(0.6, 2.0), 3.0, between(1.0, 14.0)];
        let angle = between(0.0, 270.0);
        if number % 3 == 2 {
            return Obstacle::new([place.x * 1.5, 0.0, place.y * 1.5], size).facing(angle);
        }
        let slant: f32 = if number % 3 == 1 { 30.0 } else { 0.0 };
        let place = Vec2::from_angle(-slant.to_radians()).rotate(place.round());
        let size = size.map(|length| 2.0 * (length / 2.0).ceil() - 0.8);
        Obstacle::new([place.x, 0.0, place.y], size).facing(slant + 90.0 * (angle / 90.0).round())
    };
    (0..4 + number % 20).map(|_| obstacle()).collect()
}

#[test]
fn paths_are_clear_and_shortest() {
    let (mut rng_world, rng_agent) = yard(&[], [0.0; 3]);
    let mut between =
        |low: f32, high: f32| low + (high - low) * rng_world.agent(rng_agent).random();
    let (mut arrivals, mut failures, mut detours) = (0, 0, 0);
    for number in mazes() {
        let obstacles = maze(number, &mut between);
        let mut scene = Scene::new(30.0, 30.0);
        scene.obstacles.clone_from(&obstacles);
        let mut world = World::new(&scene).unwrap();
        let in_the_open = |point, margin| is_in_the_open(&obstacles, point, margin);
        let spots: Vec<_> =
            std::iter::repeat_with(|| [between(-15.0, 15.0), 0.0, between(-15.0, 15.0)])
                .filter(|&point| in_the_open(point, 0.42))
                .take(8)
                .collect();
        for pair in spots.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            let case = format!("maze {number}, from {from:?} to {to:?}");
            let id = world.spawn(&ObjectSpec::new("Walker", from)).unwrap();
            // Gaps of exactly the walker's width may count as open or shut.
            let least = shortest(&obstacles, 0.39, ground(from), ground(to));
            let most = shortest(&obstacles, 0.41, ground(from), ground(to));

            let (progress, trail) = walk(&mut world, id, to, 0.0);
            assert!(trail.iter().all(|&at| in_the_open(at, 0.39)), "{case}");
            if progress == Progress::Arrived {
                arrivals += 1;
                let walked = f64::from(length(&trail));
                assert!(least.is_some_and(|least| walked > least * 0.95), "{case}");
                let detour = most.map_or(1.0, |most| walked / (most + 0.01));
                assert!(detour < 1.1, "{case}: {detour}");
                detours += u32::from(detour > 1.0);
            } else {
                failures += 1;
                assert_eq!(most, None, "{case}");
            }

            // From a point of the way, which is often on an edge or a corner, there is a way back.
            assert!(world.teleport(id, trail[trail.len() / 2]));
            assert_eq!(
                walk(&mut world, id, from, 0.0).0,
                Progress::Arrived,
                "{case}"
            );
            let here = world.agent(id).position();
            let point = world.agent(id).reachable_point(here, 9.0).unwrap();
            assert_eq!(
                walk(&mut world, id, point, 0.0).0,
                Progress::Arrived,
                "{case}"
            );
        }
    }
    assert!(arrivals > 200 && failures > 20, "{arrivals}, {failures}");
    // Polyanya misses the very shortest way about once in ten thousand times.
    assert!(detours <= arrivals / 1000, "{detours}");
}

#[test]
fn paths_are_found_at_the_far_corner_of_the_largest_ground() {
    let (mut rng_world, rng_agent) = yard(&[], [0.0; 3]);
    let mut between =
        |low: f32, high: f32| low + (high - low) * rng_world.agent(rng_agent).random();
    let center = [980.0, 0.0, -980.0];
    for number in mazes() {
        let mut scene = Scene::new(2000.0, 2000.0).with_seed(number.into());
        scene.obstacles = maze(number, &mut between);
        for obstacle in &mut scene.obstacles {
            obstacle.position[0] += center[0];
            obstacle.position[2] += center[2];
        }
        let mut world = World::new(&scene).unwrap();
        let id = world
            .spawn(&ObjectSpec::new("Walker", [955.0, 0.0, -980.0]))
            .unwrap();
        for _ in 0..10 {
            let Some(point) = world.agent(id).reachable_point(center, 18.0) else {
                continue;
            };
            let (progress, trail) = walk(&mut world, id, point, 0.0);
            assert_eq!(progress, Progress::Arrived, "maze {number}");
            assert!(
                trail
                    .iter()
                    .all(|&at| is_in_the_open(&scene.obstacles, at, 0.39)),
                "maze {number}"
            );
            assert!(world.teleport(id, trail[trail.len() / 2]));
        }
    }
}
