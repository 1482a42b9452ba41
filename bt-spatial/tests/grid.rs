//! Compares the grid with a search that reads every point.

use bt_core::ObjectId;
use bt_core::host::{Body, Facing, Find, ObjectSearch, Ray, Sight};
use bt_core::prelude::*;
use bt_spatial::{Grid, Neighbors, Point};
use fastrand::Rng;

const ANY_ID: ObjectId = ObjectId(u64::MAX);

type Map = fn(&mut Rng) -> [f32; 3];

const MAPS: [(&str, Map); 11] = [
    ("square", |rng| spread(rng, [200.0, 0.0, 200.0])),
    ("road", |rng| spread(rng, [20.0, 1.0, 5e3])),
    ("line", |rng| spread(rng, [5e3, 0.0, 0.0])),
    ("tower", |rng| spread(rng, [5.0, 900.0, 5.0])),
    ("cube", |rng| spread(rng, [60.0; 3])),
    ("ties", |rng| spread(rng, [30.0, 0.0, 30.0]).map(f32::round)),
    ("piles", |rng| spread(rng, [2.0, 0.0, 2.0]).map(f32::round)),
    ("far from the origin", |rng| {
        spread(rng, [90.0, 0.0, 90.0]).map(|coordinate| coordinate + 3e7)
    }),
    ("clusters", |rng| {
        let (size, middle) = [(0.01, 0.0), (3.0, 10.0), (40.0, 1e5), (9.0, -700.0)][rng.usize(..4)];
        spread(rng, [size, 0.0, size]).map(|coordinate| coordinate + middle)
    }),
    ("outliers", |rng| {
        let size = [1e6, 1e20, f32::MAX]
            .get(rng.usize(..200))
            .unwrap_or(&200.0);
        spread(rng, [*size, 0.0, *size])
    }),
    ("every magnitude", |rng| {
        let size = 2_f32.powi(rng.i32(-126..128));
        spread(rng, [size; 3])
    }),
];

fn spread(rng: &mut Rng, size: [f32; 3]) -> [f32; 3] {
    size.map(|size| (rng.f32() - 0.5) * size)
}

fn scatter(rng: &mut Rng, map: Map, count: u64) -> Vec<Point> {
    let mut ids: Vec<_> = (0..count).map(ObjectId).collect();
    rng.shuffle(&mut ids);
    let point = |id| Point {
        id,
        position: map(rng),
    };
    ids.into_iter().map(point).collect()
}

fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    glam::Vec3::from(a).distance(b.into())
}

behavior_tree! {
    struct Senses { range: f32, close: Option<ObjectId>, seen: Option<ObjectId> }

    fn tick(&mut self, cx: &mut Seeker<'_>, dt: f32) {
        sequence {
            near("Any", self.range, "close"),
            see("Any", self.range, store_as = "seen"),
        }
    }
}

struct Seeker<'a> {
    me: Point,
    points: &'a [Point],
    grid: Option<&'a Grid>,
    rays: Vec<ObjectId>,
}

impl Body for Seeker<'_> {
    fn id(&self) -> ObjectId {
        self.me.id
    }

    fn position(&self) -> [f32; 3] {
        self.me.position
    }
}

impl Facing for Seeker<'_> {
    fn yaw(&self) -> f32 {
        1.0
    }
}

impl Sight for Seeker<'_> {
    fn is_clear(&mut self, ray: Ray) -> bool {
        self.rays.push(ray.target);
        ray.target.0.is_multiple_of(11)
    }
}

impl Find for Seeker<'_> {
    fn find(&mut self, search: &mut ObjectSearch<'_>) {
        let admits = |id: ObjectId| id.0 % 7 != 3;
        if let Some(grid) = self.grid {
            return grid.offer(search, admits);
        }
        for point in self.points.iter().filter(|point| admits(point.id)) {
            search.offer(point.id, point.position);
        }
    }
}

#[test]
fn searches_find_what_reading_every_point_finds() {
    let (mut rng, mut grid) = (Rng::with_seed(1), Grid::default());
    for (name, map) in MAPS {
        for count in [1_200, 0, 1, 2, 8, 9, 30, 200] {
            let points = scatter(&mut rng, map, count);
            grid.rebuild(&points);
            for _ in 0..120 {
                let stranger = Point {
                    id: ANY_ID,
                    position: map(&mut rng),
                };
                let mut me = *points
                    .get(rng.usize(..=points.len() * 3 / 2))
                    .unwrap_or(&stranger);
                let odd = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -4e3];
                if let Some(&odd) = odd.get(rng.usize(..40)) {
                    me.position[rng.usize(..3)] = odd;
                }
                let exact = rng
                    .choice(&points)
                    .map_or(2.0, |point| distance(me.position, point.position));
                let ranges = [
                    0.0,
                    1.0,
                    5.0,
                    12.0,
                    1e30,
                    exact,
                    f32::INFINITY,
                    f32::NAN,
                    -1.0,
                ];
                let range = ranges[rng.usize(..ranges.len())];
                let case = format!("{count} on {name}, {range} from {me:?}");

                let [indexed, scanned] = [Some(&grid), None].map(|grid| {
                    let (mut senses, rays) = (Senses::new(), Vec::new());
                    let mut seeker = Seeker {
                        me,
                        points: &points,
                        grid,
                        rays,
                    };
                    senses.range = range;
                    senses.tick(&mut seeker, 0.0);
                    (senses.close, senses.seen, seeker.rays)
                });
                assert_eq!(indexed, scanned, "{case}");

                let mut visited = Vec::new();
                grid.around(me.position, (range, ANY_ID), |point| {
                    visited.push(point);
                    (range, ANY_ID)
                });
                let [visited, all] = [&visited, &points].map(|points| {
                    let near = points
                        .iter()
                        .filter(|point| distance(me.position, point.position) <= range);
                    let mut ids: Vec<_> = near.map(|point| point.id).collect();
                    ids.sort_unstable();
                    ids
                });
                assert_eq!(visited, all, "{case}");
            }
        }
    }
}

#[test]
fn the_nearest_is_found_in_a_few_visits_however_the_points_lie() {
    let (mut rng, mut grid) = (Rng::with_seed(2), Grid::default());
    // On the last map, most distances overflow or underflow, and so tie.
    for (name, map) in &MAPS[..MAPS.len() - 1] {
        let points = scatter(&mut rng, *map, 5_000);
        grid.rebuild(&points);
        let mut visits = 0;
        for me in &points {
            let mut best = (1e9, ANY_ID);
            grid.around(me.position, best, |point| {
                visits += 1;
                let found = (distance(me.position, point.position), point.id);
                if point.id != me.id && found < best {
                    best = found;
                }
                best
            });
        }
        assert!(visits < points.len() * 12, "{visits} on {name}");
    }
}

#[test]
fn a_known_neighbor_is_nearer_than_every_other_point() {
    let (mut rng, mut grid) = (Rng::with_seed(3), Grid::default());
    let mut neighbors = Neighbors::default();
    for (name, map) in MAPS {
        for count in [0, 1, 2, 8, 9, 30, 200, 900] {
            let mut points = scatter(&mut rng, map, count);
            // Some ids then share their low bits.
            for point in points.iter_mut().step_by(30) {
                point.id.0 += (1 << 32) + 1;
            }
            grid.rebuild(&points);
            neighbors.rebuild(&grid);
            let mut known = 0;
            for me in &points {
                let Some(neighbor) = neighbors.of(me.id) else {
                    continue;
                };
                let gap = |other: &Point| distance(me.position, other.position);
                let others = points.iter().filter(|other| other.id != me.id);
                let nearest: Vec<_> = others
                    .filter(|other| gap(other) <= gap(&neighbor))
                    .collect();
                assert_eq!(nearest, [&neighbor], "{count} on {name}, from {me:?}");
                known += 1;
            }
            if count >= 200 && ["square", "road"].contains(&name) {
                assert!(known > count * 8 / 10, "{known} of {count} on {name}");
            }
        }
    }
}
