//! The little geometry that the built-in nodes need. y is up, and yaw 0 faces +z.

use core::f32::consts::{PI, TAU};

/// Two places closer than this on the ground have no direction between them.
const SAME_SPOT: f32 = 0.01;

/// Absorbs the rounding of degrees to radians, so that an angle exactly at a limit is within it.
pub(crate) const ANGLE_TOLERANCE: f32 = 1e-5;

#[inline]
pub(crate) fn distance(from: [f32; 3], to: [f32; 3]) -> f32 {
    let (x, y, z) = (to[0] - from[0], to[1] - from[1], to[2] - from[2]);
    libm::sqrtf(x * x + y * y + z * z)
}

pub(crate) fn raised([x, y, z]: [f32; 3], height: f32) -> [f32; 3] {
    [x, y + height, z]
}

/// The shortest turn, in radians, that makes someone at `from` face `to`.
pub(crate) fn turn_toward(from: [f32; 3], yaw: f32, to: [f32; 3]) -> Option<f32> {
    let (x, z) = (to[0] - from[0], to[2] - from[2]);
    let same_spot = x * x + z * z <= SAME_SPOT * SAME_SPOT;
    (!same_spot).then(|| wrapped(libm::atan2f(x, z) - yaw))
}

/// Wraps an angle into the range from -π to π.
pub(crate) fn wrapped(angle: f32) -> f32 {
    if angle.abs() <= PI {
        angle
    } else {
        libm::remainderf(angle, TAU)
    }
}
