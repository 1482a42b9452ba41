//! Values over time, with only as many keys as it takes.

use std::ops::Range;

/// A value that changes in steps, and may be absent.
#[derive(Clone, Debug)]
pub(super) struct Steps<T>(Vec<(f64, Option<T>)>);

impl<T> Default for Steps<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: PartialEq> Steps<T> {
    pub(super) fn set(&mut self, time: f64, value: Option<T>) {
        self.0.pop_if(|(latest, _)| *latest >= time);
        if self.0.last().and_then(|(_, last)| last.as_ref()) != value.as_ref() {
            self.0.push((time, value));
        }
    }

    /// Returns each value with the spans of time in which it holds. The last span never ends.
    pub(super) fn spans(&self) -> Vec<(&T, Vec<Range<f64>>)> {
        let mut spans: Vec<(&T, Vec<Range<f64>>)> = Vec::new();
        let ends = self.0.iter().skip(1).map(|(time, _)| *time);
        for ((start, value), end) in self.0.iter().zip(ends.chain([f64::INFINITY])) {
            let Some(value) = value else { continue };
            let span = *start..end;
            match spans.iter_mut().find(|(known, _)| *known == value) {
                Some((_, times)) => times.push(span),
                None => spans.push((value, vec![span])),
            }
        }
        spans
    }
}

/// `N` numbers that change in straight lines between keys.
#[derive(Clone, Debug, Default)]
pub(super) struct Curve<const N: usize> {
    keys: Vec<(f64, [f64; N])>,
    /// For each number, the slopes from the last key but one that pass near every sample since.
    slopes: Vec<Range<f64>>,
}

impl<const N: usize> Curve<N> {
    pub(super) fn keys(&self) -> &[(f64, [f64; N])] {
        &self.keys
    }

    pub(super) fn latest(&self) -> Option<[f64; N]> {
        self.keys.last().map(|(_, value)| *value)
    }

    pub(super) fn is_constant(&self) -> bool {
        let same = |a: &[f64; N], b: &[f64; N]| a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-3);
        self.keys
            .iter()
            .all(|(_, value)| same(value, &self.keys[0].1))
    }

    /// Adds a sample. It replaces the last key if the longer line still passes within `tolerance`
    /// of every sample that it stands for.
    pub(super) fn add(&mut self, time: f64, value: [f64; N], tolerance: f64) {
        let slope = |(since, from): (f64, [f64; N]), axis: usize, offset: f64| {
            (value[axis] + offset - from[axis]) / (time - since)
        };
        let extends = match self.keys[..] {
            [.., (latest, _)] if latest >= time => true,
            [.., base, _] => (0..N).all(|axis| self.slopes[axis].contains(&slope(base, axis, 0.0))),
            _ => false,
        };
        if extends {
            self.keys.pop();
        } else {
            self.slopes = vec![f64::NEG_INFINITY..f64::INFINITY; N];
        }
        if let Some(&base) = self.keys.last() {
            for (axis, slopes) in self.slopes.iter_mut().enumerate() {
                slopes.start = slopes.start.max(slope(base, axis, -tolerance));
                slopes.end = slopes.end.min(slope(base, axis, tolerance));
            }
        }
        self.keys.push((time, value));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve(of: impl Fn(f64) -> f64) -> Curve<1> {
        let mut curve = Curve::default();
        for time in (0..=1000).map(|frame| f64::from(frame) / 100.0) {
            curve.add(time, [of(time)], 0.02);
        }
        curve
    }

    #[test]
    fn a_walk_and_a_rest_take_three_keys() {
        let curve = curve(|time| time.min(4.0) * 3.0);
        assert_eq!(curve.keys(), [(0.0, [0.0]), (4.0, [12.0]), (10.0, [12.0])]);
    }

    #[test]
    fn a_slow_bend_stays_within_the_tolerance() {
        let curve = curve(f64::sin);
        assert!(curve.keys().len() < 40);
        for pair in curve.keys().windows(2) {
            let ((start, [from]), (end, [to])) = (pair[0], pair[1]);
            assert!((from.midpoint(to) - start.midpoint(end).sin()).abs() < 0.021);
        }
    }

    #[test]
    fn steps_are_grouped_by_value() {
        let mut steps = Steps::default();
        let values = [Some('a'), Some('a'), None, Some('b'), Some('a')];
        for (time, value) in (0..).zip(values) {
            steps.set(f64::from(time), value);
        }
        let b = 3.0..4.0;
        let expected = [(&'a', vec![0.0..2.0, 4.0..f64::INFINITY]), (&'b', vec![b])];
        assert_eq!(steps.spans(), expected);
    }
}
