//! Each factor of the equation.

use super::vector::V3;
use crate::scene::{Attenuation, Edge, Facing, Highlight, LEAST_W, Light, Material, Range};

/// L + V shorter than this counts as zero.
pub(super) const OPPOSED: f64 = 1e-6;

/// A flattened matrix has no inverse. Its cofactors stand in, with the longest column unit.
pub(super) fn inverse_transpose([a, b, c]: [V3; 3]) -> [V3; 3] {
    let cofactors = [b.cross(c), c.cross(a), a.cross(b)];
    let determinant = a.dot(b.cross(c));
    let flattened = determinant.abs() <= 1e-6 * a.length() * b.length() * c.length();
    let longest =
        cofactors.iter().fold(f64::MIN_POSITIVE, |most, column| most.max(column.length()));
    cofactors.map(|column| column * (1.0 / if flattened { longest } else { determinant }))
}

/// The point that a homogeneous position stands for.
pub(super) fn point([x, y, z, w]: [f64; 4]) -> V3 {
    V3([x, y, z].map(|c| c / if w == 0.0 { LEAST_W.into() } else { w }))
}

pub(super) fn harmonic_basis(V3([x, y, z]): V3) -> [f64; 9] {
    [1.0, x, y, z, x * y, y * z, z * z, z * x, x * x - y * y]
}

pub(super) fn attenuation(light: &Light, d: f64) -> f64 {
    let Attenuation { polynomial, cap, range } =
        if light.place.is_point() { light.attenuation } else { Attenuation::NONE };
    let [k0, k1, k2] = polynomial.map(f64::from);
    let window = match range {
        Range::Unlimited => 1.0,
        Range::Hard(r) => f64::from(d <= f64::from(r)),
        Range::Smooth(r) => saturate(1.0 - libm::pow(d / f64::from(r), 4.0)),
        Range::Faded(r) => saturate((1.0 - libm::pow(d / f64::from(r), 2.0)) / (1.0 - 0.8 * 0.8)),
    };
    (1.0 / (k0 + k1 * d + k2 * d * d)).abs().min(cap.min(Attenuation::MAX).into()) * window
}

/// The cosine between a spot's axis and the ray to the vertex.
pub(super) fn rho(light: &Light, l: V3) -> f64 {
    light.spot.map_or(1.0, |spot| -l.dot(V3::from(spot.axis).unit()))
}

pub(super) fn cone(light: &Light, rho: f64) -> f64 {
    let Some(spot) = light.spot else { return 1.0 };
    match spot.cone.0 {
        Edge::OpenGl { cutoff, exponent } if rho >= cutoff => power(rho.clamp(0.0, 1.0), exponent),
        Edge::OpenGl { .. } => 0.0,
        Edge::Direct3d { outer, .. } if rho <= outer => 0.0,
        Edge::Direct3d { inner, .. } if rho >= inner => 1.0,
        Edge::Direct3d { inner, outer, falloff } => power((rho - outer) / (inner - outer), falloff),
        Edge::Unity { offset, scale } => {
            saturate((rho.max(0.0) - f64::from(offset)) * f64::from(scale))
        }
        Edge::Gltf { inner, outer } => {
            power(saturate((rho - outer) / (inner - outer).max(0.001)), 2.0)
        }
    }
}

/// R·V or N·H. `None` where there is no highlight, because a vector that it needs is zero.
pub(super) fn base(material: &Material, n: V3, l: V3, v: V3) -> Option<f64> {
    match material.highlight {
        _ if [n, l, v].contains(&V3::ZERO) => None,
        Highlight::None => None,
        Highlight::Phong => Some((n * (2.0 * n.dot(l)) - l).dot(v)),
        Highlight::Blinn => ((l + v).length() > OPPOSED).then(|| n.dot((l + v).unit())),
    }
}

/// facing · (base⁺)^shininess.
pub(super) fn highlight(material: &Material, n_dot_l: f64, base: f64) -> f64 {
    let facing = match material.facing {
        Facing::Front => n_dot_l > 0.0,
        Facing::FrontOrEdge => n_dot_l >= 0.0,
        Facing::Any => true,
    };
    if facing && base > 0.0 {
        power(base, material.shininess)
    } else {
        f64::from(facing && material.shininess == 0.0 && material.zero_to_the_zero_is_one)
    }
}

/// Capped at 2⁶⁴, which only a long normal or a negative exponent reaches.
fn power(base: f64, exponent: f32) -> f64 {
    libm::pow(base, exponent.into()).min(libm::exp2(64.0))
}

fn saturate(x: f64) -> f64 {
    x.clamp(0.0, 1.0)
}
