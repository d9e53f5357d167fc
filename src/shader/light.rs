//! A light, as the kernel wants it.

use super::frame::Frame;
use crate::kernel::constants::{ConeConstants, LightConstants};
use crate::kernel::options::{ConePower, Reach, Shape};
use crate::kernel::pass::PreparedLight;
use crate::math::TINY;
use crate::math::scalar::{narrow, saturate, widen};
use crate::scene::{Attenuation, Edge, Light, Range};

/// The gap at ρ = 0.
const RIGHT_ANGLE: f64 = 2.0;

/// The options that a light was given, whatever their values.
#[inline]
pub(crate) fn declared_shape(light: &Light) -> Shape {
    Shape {
        at_point: light.place.is_point(),
        reach: match light.attenuation.range {
            Range::Unlimited => Reach::Unlimited,
            Range::Hard(_) => Reach::Hard,
            Range::Smooth(_) => Reach::Smooth,
        },
        cone: light.spot.as_ref().map(|spot| match spot.cone.0 {
            Edge::OpenGl { .. } | Edge::Direct3d { .. } => ConePower::General,
            Edge::Unity { .. } => ConePower::One,
            Edge::Gltf { .. } => ConePower::Two,
        }),
        ambient: light.ambient.is_some(),
    }
}

/// All that depends on neither the frame nor a material.
#[inline]
pub(super) fn prepare(light: &Light) -> PreparedLight {
    let mut shape = declared_shape(light);
    shape.ambient = light.ambient.is_some_and(|color| color != [0.0; 3]);
    let least_denominator = (1.0 / light.attenuation.cap.min(Attenuation::MAX)).min(f32::MAX);
    let mut constants = LightConstants { least_denominator, ..LightConstants::default() };
    if let Some(spot) = &light.spot {
        constants.cone = cone(spot.cone.0, spot.axis == [0.0; 3] || light.has_no_direction());
        shape.cone = Some(match constants.cone.exponent {
            1.0 => ConePower::One,
            2.0 => ConePower::Two,
            _ => ConePower::General,
        });
    }
    PreparedLight { shape, class: shape.class(), constants, colors: Default::default() }
}

/// All that depends on the frame.
#[inline]
pub(super) fn place(light: &Light, frame: &Frame, constants: &mut LightConstants<f32>) {
    constants.place = frame.place(light.place);
    let ([constant, linear, quadratic], unit) = (widen(light.attenuation.polynomial), frame.unit);
    constants.polynomial = narrow([constant, linear * unit, quadratic * unit * unit]);
    if let Range::Hard(range) | Range::Smooth(range) = light.attenuation.range {
        let squared = (f64::from(range) / unit) * (f64::from(range) / unit);
        // One step up, so that a vertex exactly at the range is within it.
        constants.reach_squared = (saturate(squared) + TINY).next_up().min(f32::MAX);
        constants.inverse_range_squared = saturate(1.0 / squared);
    }
    if let Some(spot) = &light.spot {
        constants.axis = frame.direction(widen(spot.axis));
    }
}

/// Restates a cone in terms of the gap. `sideways` says that ρ is 0 for every vertex.
fn cone(edge: Edge, sideways: bool) -> ConeConstants<f32> {
    let gap = |cosine: f64| 2.0 - 2.0 * cosine;
    // Each cone is clamp((ρ − offset) · scale, least, most) ^ exponent.
    let (mut gap_below, mut least, mut most) = (f32::MAX, 0.0, 1.0);
    let (offset, scale, exponent) = match edge {
        Edge::OpenGl { cutoff, exponent } => {
            // The cutoff itself is inside, but ρ ≤ 0 is dark unless the exponent is 0.
            gap_below = (saturate(gap(cutoff)) + TINY).next_up().min(f32::MAX);
            if exponent > 0.0 {
                gap_below = gap_below.min(RIGHT_ANGLE as f32);
            }
            (0.0, 1.0, exponent)
        }
        Edge::Direct3d { inner, outer, falloff } => {
            gap_below = saturate(gap(outer));
            if inner > outer { (outer, 1.0 / (inner - outer), falloff) } else { (0.0, 0.0, 0.0) }
        }
        Edge::Unity { offset, scale } => {
            // ρ⁺ holds the ramp at its value for ρ = 0.
            let behind = (-offset * scale).clamp(0.0, 1.0);
            *if scale >= 0.0 { &mut least } else { &mut most } = behind;
            (offset.into(), scale.into(), 1.0)
        }
        Edge::Gltf { inner, outer } => (outer, 1.0 / (inner - outer).max(0.001), 2.0),
    };
    let (mut peak, mut slope, mut exponent) = ((1.0 - offset) * scale, 0.5 * scale, exponent);
    match edge {
        _ if exponent == 0.0 => (least, exponent) = (1.0, 1.0),
        Edge::OpenGl { .. } | Edge::Direct3d { .. } => least = TINY,
        // Where the ramp reaches 0, nothing is left to add.
        _ if least == 0.0 && scale > 0.0 => gap_below = saturate(gap(offset)),
        _ => {}
    }
    if sideways {
        gap_below = if f64::from(gap_below) > RIGHT_ANGLE { f32::MAX } else { -1.0 };
        (peak, slope) = (-offset * scale, 0.0);
    }
    ConeConstants { gap_below, peak: saturate(peak), slope: saturate(slope), least, most, exponent }
}
