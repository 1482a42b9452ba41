//! Where one can walk, and the shortest ways, by polyanya.

use glam::Vec2;
use polyanya::geo::{self, Area, BooleanOps, BoundingRect, Contains, LinesIter};
use polyanya::{Coords, Mesh, Triangulation};
use rstar::RTree;
use rstar::primitives::Line;

use crate::{Obstacle, Scene, flat};

/// How far off the mesh rounding may leave a point that is meant to be on its edge.
const TOLERANCE: f32 = 0.005;

/// Corners are rounded to this, so that edges that are meant to meet leave no sliver between them.
const GRID: f32 = 1.0 / 256.0;

/// Where to look for the mesh around a point. Polyanya's own search tries only one side.
const NUDGES: [[f32; 2]; 9] = [
    [0.0, 0.0],
    [1.0, 0.0],
    [-1.0, 0.0],
    [0.0, 1.0],
    [0.0, -1.0],
    [1.0, 1.0],
    [1.0, -1.0],
    [-1.0, 1.0],
    [-1.0, -1.0],
];

/// How many points a wanderer draws before it gives up.
const DRAWS: usize = 32;

/// How far the engine moves a destination to get it onto walkable ground.
const SNAP_DISTANCE: f32 = 2.0;

/// The ground less the obstacles, which are grown by the agents' radius.
pub(crate) struct NavMesh {
    islands: Vec<Island>,
    agent_radius: f32,
}

/// A piece of ground in which every point can be reached from every other.
struct Island {
    edges: RTree<Line<[f32; 2]>>,
    min: Vec2,
    max: Vec2,
    mesh: Mesh,
}

impl NavMesh {
    pub(crate) fn new(scene: &Scene) -> Self {
        let ground = Obstacle::new([0.0; 3], [scene.width, 0.0, scene.depth]);
        let footprints: Vec<_> = (scene.obstacles.iter())
            .map(|obstacle| footprint(obstacle, scene.agent_radius))
            .collect();
        // Merged first, so that the triangulation meets no edges that cross.
        let walkable = footprint(&ground, 0.0).difference(&geo::unary_union(&footprints));
        Self {
            islands: reassign_holes(walkable)
                .into_iter()
                .filter_map(Island::new)
                .collect(),
            agent_radius: scene.agent_radius,
        }
    }

    /// Returns the corners of the shortest path, the first one last. If `to` cannot be stood on,
    /// the path ends as near as it can. That end must put a body within `reach` of `to`, or else be
    /// the nearest walkable ground and within `SNAP_DISTANCE`.
    pub(crate) fn path(&self, from: Vec2, to: Vec2, reach: f32) -> Option<Vec<Vec2>> {
        let (island, start) = self.island_at(from)?;
        let end = island.nearest(to)?;
        let gap = end.position().distance(to) - TOLERANCE;
        let is_nearer = |other: &Island| {
            to.clamp(other.min, other.max).distance(to) < gap
                && (other.nearest(to)).is_some_and(|nearest| nearest.position().distance(to) < gap)
        };
        let snaps = || gap <= SNAP_DISTANCE && !self.islands.iter().any(is_nearer);
        if gap > reach + self.agent_radius && !snaps() {
            return None;
        }
        let mut corners = island.mesh.path(start, end)?.path;
        corners.reverse();
        if start.position().distance(from) > 2.0 * TOLERANCE {
            corners.push(start.position());
        }
        Some(corners)
    }

    /// A point that can be reached from `from`, uniform over such points within the circle.
    pub(crate) fn reachable_point(
        &self,
        from: Vec2,
        center: Vec2,
        radius: f32,
        mut random: impl FnMut() -> f32,
    ) -> Option<Vec2> {
        let (island, start) = self.island_at(from)?;
        let min = island.min.max(center - radius);
        let max = island.max.min(center + radius);
        std::iter::repeat_with(|| min + (max - min) * Vec2::new(random(), random()))
            .take(DRAWS)
            .chain([start.position()])
            .filter(|point| point.distance(center) <= radius)
            .find(|&point| island.locate(point).is_some())
    }

    /// The island that the point is on, or the nearest one for someone who stands in an obstacle.
    fn island_at(&self, point: Vec2) -> Option<(&Island, Coords)> {
        let gap = |place: &Coords| place.position().distance(point);
        let islands = || self.islands.iter();
        islands()
            .find_map(|island| Some((island, island.locate(point)?)))
            .or_else(|| {
                islands()
                    .filter_map(|island| Some((island, island.nearest(point)?)))
                    .min_by(|(_, a), (_, b)| gap(a).total_cmp(&gap(b)))
            })
    }
}

impl Island {
    fn new(outline: geo::Polygon<f32>) -> Option<Self> {
        let bounds = outline.bounding_rect()?;
        let edges = outline.lines_iter().filter(|edge| edge.start != edge.end);
        let edges = edges
            .map(|edge| Line::new(edge.start.into(), edge.end.into()))
            .collect();
        let mut mesh = Triangulation::from_geo_polygon(outline).as_navmesh();
        mesh.set_search_steps(1);
        mesh.bake();
        Some(Self {
            edges: RTree::bulk_load(edges),
            min: bounds.min().x_y().into(),
            max: bounds.max().x_y().into(),
            mesh,
        })
    }

    fn locate(&self, point: Vec2) -> Option<Coords> {
        let near = point.clamp(self.min, self.max).distance(point) <= TOLERANCE;
        let nudged = NUDGES.map(|nudge| point + Vec2::from(nudge) * TOLERANCE / 2.0);
        (nudged.into_iter().filter(|_| near)).find_map(|point| self.mesh.get_closest_point(point))
    }

    fn nearest(&self, point: Vec2) -> Option<Coords> {
        self.locate(point).or_else(|| {
            let edge = self.edges.nearest_neighbor(&point.into())?;
            self.locate(edge.nearest_point(&point.into()).into())
        })
    }
}

/// Gives each hole to the smallest outline around it. geo 0.33 now and then picks another, and
/// walkers would pass through that obstacle.
fn reassign_holes(pieces: geo::MultiPolygon<f32>) -> Vec<geo::Polygon<f32>> {
    let (rims, holes): (Vec<_>, Vec<_>) = pieces.into_iter().map(geo::Polygon::into_inner).unzip();
    let mut outlines: Vec<_> = (rims.into_iter())
        .map(|rim| (geo::Polygon::new(rim, Vec::new()), Vec::new()))
        .collect();
    outlines.sort_by(|(a, _), (b, _)| a.unsigned_area().total_cmp(&b.unsigned_area()));
    for hole in holes.into_iter().flatten() {
        // A hole may touch an outline at a corner, but not along an edge.
        let home = hole
            .lines()
            .map(|edge| edge.start + edge.delta() / 2.0)
            .find_map(|on| outlines.iter().position(|(rim, _)| rim.contains(&on)));
        if let Some(home) = home {
            outlines[home].1.push(hole);
        }
    }
    (outlines.into_iter())
        .map(|(rim, holes)| geo::Polygon::new(rim.into_inner().0, holes))
        .collect()
}

fn footprint(obstacle: &Obstacle, margin: f32) -> geo::Polygon<f32> {
    let half = flat(obstacle.size) / 2.0 + margin;
    let turn = Vec2::from_angle(-obstacle.facing.to_radians());
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
        .map(|corner| flat(obstacle.position) + turn.rotate(half * Vec2::from(corner)))
        .map(|corner| (corner / GRID).round() * GRID);
    geo::Polygon::new(corners.iter().map(Vec2::to_array).collect(), Vec::new())
}
