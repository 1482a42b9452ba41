//! Sets of the values that a key can hold.

use std::ops::Range;

use crate::model::Comparison;

/// Each value is a point on one line. The numbers come first and in order, and a flag is 0 or 1,
/// since no test can tell it from those. The other values follow infinity.
type Point = i32;

const INFINITY: Point = f32::INFINITY.to_bits().cast_signed();
const NAN: Point = INFINITY + 1;
const POSITION: Point = INFINITY + 2;
const OBJECT: Point = INFINITY + 3;
const GONE_OBJECT: Point = INFINITY + 4;
const EMPTY: Point = INFINITY + 5;
const LINE: Range<Point> = -INFINITY..EMPTY + 1;

/// `bb.compare` takes numbers that differ by no more than this as equal.
const TOLERANCE: f32 = 0.0001;

/// A set of values, held as the points at which its ranges begin and end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Values(Vec<Point>);

impl Values {
    fn range(points: Range<Point>) -> Self {
        Self(if points.is_empty() {
            Vec::new()
        } else {
            vec![points.start, points.end]
        })
    }

    pub fn empty_key() -> Self {
        Self::range(EMPTY..EMPTY + 1)
    }

    pub fn not_empty() -> Self {
        Self::range(LINE.start..EMPTY)
    }

    pub fn position() -> Self {
        Self::range(POSITION..POSITION + 1)
    }

    pub fn with_a_place() -> Self {
        Self::range(POSITION..GONE_OBJECT)
    }

    pub fn number(number: f32) -> Self {
        Self::range(point(number)..point(number) + 1)
    }

    pub fn numbers_up_to(most: f32) -> Self {
        Self::range(LINE.start..point(most) + 1)
    }

    /// Returns the values for which `bb.has` succeeds.
    pub fn present() -> Self {
        Self::range(LINE.start..GONE_OBJECT)
    }

    /// Returns the values for which `bb.flag` succeeds, of which NaN is one.
    pub fn truthy() -> Self {
        Self(vec![LINE.start, 0, 1, NAN + 1])
    }

    /// Returns the values for which `bb.compare` succeeds, given a finite `value`.
    pub fn comparing(test: Comparison, value: f32) -> Self {
        let at = point(value);
        let equal = || {
            first_where(|number| number - value >= -TOLERANCE)..first_where(|number| {
                number - value > TOLERANCE
            })
        };
        let mut numbers = match test {
            Comparison::Less => Self::range(LINE.start..at),
            Comparison::LessOrEqual => Self::range(LINE.start..at + 1),
            Comparison::Greater => Self::range(at + 1..NAN),
            Comparison::GreaterOrEqual => Self::range(at..NAN),
            Comparison::Equal => Self::range(equal()),
            Comparison::NotEqual => Self::range(LINE.start..NAN).without(&Self::range(equal())),
        };
        // A position or an object is read as 0.
        if numbers.contains(0) {
            numbers.0.extend([POSITION, EMPTY]);
        }
        numbers
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_everything(&self) -> bool {
        self.0 == [LINE.start, LINE.end]
    }

    pub fn ranges(&self) -> usize {
        self.0.len() / 2
    }

    /// Returns whether a key could leave the set because its object is removed or comes back.
    pub fn depends_on_the_scene(&self) -> bool {
        self.contains(OBJECT) != self.contains(GONE_OBJECT)
    }

    fn contains(&self, point: Point) -> bool {
        self.0.partition_point(|&bound| bound <= point) % 2 == 1
    }

    pub fn complement(&self) -> Self {
        let inner = self.0.strip_prefix(&[LINE.start]);
        let (start, inner) = inner.map_or((&[LINE.start][..], &self.0[..]), |inner| (&[], inner));
        Self(match inner.strip_suffix(&[LINE.end]) {
            Some(inner) => [start, inner].concat(),
            None => [start, inner, &[LINE.end]].concat(),
        })
    }

    pub fn union(&self, other: &Self) -> Self {
        self.complement().without(other).complement()
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let mut bounds = Vec::with_capacity(self.0.len() + other.0.len());
        for range in other.0.chunks_exact(2) {
            let first = self.0.partition_point(|&bound| bound <= range[0]);
            let last = self.0.partition_point(|&bound| bound < range[1]);
            bounds.extend_from_slice(&range[..first % 2]);
            bounds.extend_from_slice(&self.0[first..last]);
            bounds.extend_from_slice(&range[2 - last % 2..]);
        }
        Self(bounds)
    }

    pub fn without(&self, other: &Self) -> Self {
        self.intersection(&other.complement())
    }
}

fn point(number: f32) -> Point {
    let magnitude = number.abs().to_bits().cast_signed();
    match number {
        _ if number.is_nan() => NAN,
        ..0.0 => -magnitude,
        _ => magnitude,
    }
}

/// Finds the least number that passes a test which all greater ones pass too. A search gets the
/// rounding of the tick's own arithmetic exactly right.
fn first_where(passes: impl Fn(f32) -> bool) -> Point {
    let (mut failing, mut passing) = (-INFINITY, INFINITY);
    while failing + 1 < passing {
        let middle = failing.midpoint(passing);
        let magnitude = f32::from_bits(middle.unsigned_abs());
        if passes(if middle < 0 { -magnitude } else { magnitude }) {
            passing = middle;
        } else {
            failing = middle;
        }
    }
    passing
}
