//! The f64 vectors in which constants are prepared.

pub(crate) type Vector = [f64; 3];

/// Three columns.
pub(crate) type Matrix = [Vector; 3];

#[inline]
pub(crate) fn sqrt(x: f64) -> f64 {
    // The same value either way, but only `std`'s is inlined.
    cfg_select! {
        feature = "std" => x.sqrt(),
        _ => libm::sqrt(x),
    }
}

#[inline]
pub(crate) fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline]
pub(crate) fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[inline]
pub(crate) fn scale(v: Vector, factor: f64) -> Vector {
    [v[0] * factor, v[1] * factor, v[2] * factor]
}

/// `1 / √x`, and 0 for 0: what makes a vector of that squared length unit, or leaves it zero.
#[inline]
pub(crate) fn rsqrt_or_zero(x: f64) -> f64 {
    // The root and the division do not wait for each other.
    if x > 0.0 { sqrt(x) * (1.0 / x) } else { 0.0 }
}

#[inline]
pub(crate) fn unit(v: Vector) -> Vector {
    scale(v, rsqrt_or_zero(dot(v, v)))
}

#[inline]
pub(crate) fn widen(v: [f32; 3]) -> Vector {
    [v[0].into(), v[1].into(), v[2].into()]
}

/// Rounds to f32, stopping short of infinity.
#[inline]
pub(crate) fn saturate(x: f64) -> f32 {
    (x as f32).clamp(f32::MIN, f32::MAX)
}

#[inline]
pub(crate) fn narrow(v: Vector) -> [f32; 3] {
    [saturate(v[0]), saturate(v[1]), saturate(v[2])]
}
