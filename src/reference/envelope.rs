//! The accuracy contract as code: the range in which a kernel's result must lie.

use super::vector::{M4, V3};
use super::{Lit, Reference, Side, Vertex, light_colors, material_colors, terms};
use crate::scene::{Highlight, Light, Material, Place};

/// How far a position or a direction may be moved, as a fraction of its length.
const NUDGE: f64 = 1e-6;

/// The bound for B = 1 and shininess up to 128.
const TOLERANCE: f64 = 2e-4;

/// The results that the contract allows: from `low − tolerance` to `high + tolerance`.
///
/// `low` and `high` bracket the reference over all positions and directions within 1e-6 of the
/// given ones. They part only where the equation jumps or is too steep for f32.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Envelope {
    /// The least that each channel can be.
    pub low: Lit,
    /// The most.
    pub high: Lit,
    /// By RGBA channel: `2e-4 × max(1, B)`, and more in proportion above shininess 128.
    /// Infinite where B is past f32's range.
    pub tolerance: [f64; 4],
    /// The same for the specular output.
    pub specular_tolerance: [f64; 4],
}

impl Envelope {
    /// The worst channel's distance from the bracket, as a fraction of its tolerance: at most 1
    /// for a result that keeps the contract, and infinite for NaN. Channels not given are skipped.
    pub fn error(&self, color: &[f32], specular: &[f32]) -> f64 {
        let worst = |found: &[f32], low: [f64; 4], high: [f64; 4], tolerance: [f64; 4]| {
            let errors = found.iter().zip(low).zip(high).zip(tolerance);
            errors.fold(0.0, |worst: f64, (((&found, low), high), tolerance)| {
                let outside = (low - f64::from(found)).max(f64::from(found) - high);
                if found.is_nan() { f64::INFINITY } else { worst.max(outside / tolerance) }
            })
        };
        let (low, high) = (&self.low, &self.high);
        let secondary =
            |lit: &Lit| [lit.specular[0], lit.specular[1], lit.specular[2], lit.specular_alpha];
        worst(color, low.color, high.color, self.tolerance).max(worst(
            specular,
            secondary(low),
            secondary(high),
            self.specular_tolerance,
        ))
    }
}

/// The least and the most of a factor that is never negative.
type Span = [f64; 2];

/// A sum of colours, each weighted by a span.
#[derive(Clone, Copy)]
struct Bracket([V3; 2]);

impl Bracket {
    fn add(&mut self, color: V3, [least, most]: Span) {
        let (a, b) = (color * least, color * most);
        self.0 = [self.0[0] + a.zip(b, f64::min), self.0[1] + a.zip(b, f64::max)];
    }
}

/// A vector, and the angle by which nudging can turn it.
#[derive(Clone, Copy)]
struct Ray {
    unit: V3,
    length: f64,
    /// How far its tip can move.
    slack: f64,
}

impl Ray {
    fn new(vector: V3, slack: f64) -> Self {
        Self { unit: vector.unit(), length: vector.length(), slack }
    }

    fn turn(self) -> f64 {
        if self.slack == 0.0 {
            0.0
        } else if self.slack < self.length {
            libm::asin(self.slack / self.length)
        } else {
            core::f64::consts::PI
        }
    }
}

impl Reference<'_> {
    /// What the contract allows for one side of one vertex.
    pub fn envelope(&self, vertex: &Vertex, side: Side) -> Envelope {
        let material = &self.materials[side as usize];
        let ([me, ma, md, ms], [alpha, ms_alpha]) = material_colors(material, vertex);
        let (surface, occlusion) = (V3::truncate(vertex.surface), f64::from(vertex.occlusion));
        let [me, ma, md, ms] =
            [me, ma * occlusion, md * occlusion, ms * occlusion].map(|m| m * surface);

        let n = self.normal(vertex, side);
        let normal_matrix = self.lighting_normal_matrix();
        let raw = V3::from(vertex.normal).through(normal_matrix);
        let stretch = normal_matrix.iter().fold(0.0, |most, column| column.length().max(most));
        let turn = Ray::new(raw, NUDGE * V3::from(vertex.normal).length() * stretch).turn();
        let viewer = self.ray(self.scene.setting.viewer, vertex);

        let unlit = me + ma * self.ambient(n);
        let (mut color, mut highlights) = (Bracket([unlit; 2]), Bracket([V3::ZERO; 2]));
        let mut b = me.abs() + (ma * V3::from(self.scene.setting.ambient)).abs();
        let longest = n.length().max(1.0);
        for coefficient in
            self.scene.setting.harmonics.iter().flat_map(|harmonics| harmonics.coefficients)
        {
            let part = (ma * V3::from(coefficient)).abs() * (longest * longest);
            b = b + part;
            color.add(part, [-2.0 * turn, 2.0 * turn]);
        }

        let (mut highlight_alpha, mut alpha_b) = (Bracket([V3::ZERO; 2]), 0.0);
        for light in self.lights() {
            let light = &light;
            let ([la, ld, ls], ray) = (light_colors(light), self.ray(light.place, vertex));
            let distances = [ray.length + ray.slack, (ray.length - ray.slack).max(0.0)];
            let (attenuation, cone) =
                (distances.map(|d| terms::attenuation(light, d)), cone(light, ray));
            let n_dot_l = cosines(n.unit(), ray.unit, turn + ray.turn()).map(|c| c * n.length());
            let highlight = highlight(material, n, turn, ray, viewer, n_dot_l);
            // A vertex that is moved nearer the light, or into its range, has a larger B of its own.
            let given = terms::attenuation(light, ray.length);
            let moved = [0.0, TOLERANCE * (attenuation[1] - given)];
            let weighted = |factor: Span| {
                [0, 1].map(|end| {
                    attenuation[end] * cone[end] * factor[end]
                        + moved[end] * cone[end].max(1.0) * factor[end].max(1.0)
                })
            };

            color.add(ma * la, weighted([1.0; 2]));
            color.add(md * ld, weighted(n_dot_l.map(|cosine| self.diffuse(cosine))));
            highlights.add(ms * ls, weighted(highlight));
            let both_alphas = ms_alpha * f64::from(light.specular_alpha);
            highlight_alpha.add(V3([both_alphas; 3]), weighted(highlight));
            alpha_b += both_alphas.abs() * highlight[1].max(1.0) * given * cone[1].max(1.0);
            let brightest = (ma * la).abs()
                + (md * ld).abs() * longest
                + (ms * ls).abs() * highlight[1].max(1.0);
            b = b + brightest * (given * cone[1].max(1.0));
        }

        let alpha = alpha * f64::from(vertex.surface[3]);
        let [low, high] = [0, 1].map(|end| {
            let alphas = [alpha, highlight_alpha.0[end].0[0]];
            self.finish(material, vertex, [color.0[end], highlights.0[end]], alphas)
        });
        let steepness = (f64::from(material.shininess).abs() / 128.0).max(1.0);
        let b = [b.0[0], b.0[1], b.0[2], alpha.abs()];
        let tolerance = |b: f64| {
            if b > f32::MAX.into() { f64::INFINITY } else { TOLERANCE * b.max(1.0) * steepness }
        };
        let specular_tolerance = [b[0], b[1], b[2], alpha_b].map(tolerance);
        Envelope { low, high, tolerance: b.map(tolerance), specular_tolerance }
    }

    fn ray(&self, place: Place, vertex: &Vertex) -> Ray {
        let from_origin = NUDGE * self.towards(place, V3::ZERO).length();
        let position = terms::point(super::homogeneous(vertex));
        let vertex_slack = NUDGE
            * if self.placement.is_affine() {
                let stretches = V3(self.placement.linear().map(V3::length));
                (position * stretches).length() / self.placement.0[3][3].abs()
            } else {
                // Each of x, y, z and w is as uncertain as the sum of its terms' sizes.
                let [x, y, z] = position.0;
                let sizes = M4(self.placement.0.map(|column| column.map(f64::abs)))
                    .apply([x, y, z, 1.0].map(f64::abs));
                let w = self.placement.apply([x, y, z, 1.0])[3].abs();
                let spread = V3([sizes[0], sizes[1], sizes[2]]).length()
                    + self.offset(vertex).length() * sizes[3];
                spread / (w - NUDGE * sizes[3]).max(1e-100)
            };
        let slack = if place.is_point() { from_origin + vertex_slack } else { from_origin };
        Ray::new(self.towards(place, self.offset(vertex)), slack)
    }
}

/// The cosine between two unit or zero vectors, as their angle changes by up to `turn`.
fn cosines(a: V3, b: V3, turn: f64) -> Span {
    if turn == 0.0 || turn < 1.0 && (a == V3::ZERO || b == V3::ZERO) {
        return [a.dot(b); 2];
    }
    let angle = libm::atan2(a.cross(b).length(), a.dot(b));
    [angle + turn, angle - turn].map(|angle| libm::cos(angle.clamp(0.0, core::f64::consts::PI)))
}

/// The span of a function that is monotonic, apart from being 0 below a threshold. With a
/// negative exponent it is largest just past that threshold.
fn span(ends: Span, falls: bool) -> Span {
    let jumps = falls && ends[0] == 0.0 && ends[1] > 0.0;
    [ends[0].min(ends[1]), if jumps { libm::exp2(64.0) } else { ends[0].max(ends[1]) }]
}

fn cone(light: &Light, ray: Ray) -> Span {
    let Some(spot) = light.spot else { return [1.0; 2] };
    let axis = V3::from(spot.axis).unit();
    let turn = if axis == V3::ZERO { 0.0 } else { ray.turn() + NUDGE };
    let falls =
        matches!(spot.cone.0, crate::scene::Edge::Direct3d { falloff, .. } if falloff < 0.0);
    span(cosines(ray.unit * -1.0, axis, turn).map(|rho| terms::cone(light, rho)), falls)
}

fn highlight(
    material: &Material,
    n: V3,
    turn: f64,
    light: Ray,
    viewer: Ray,
    n_dot_l: Span,
) -> Span {
    let (l, v, others) = (light.unit, viewer.unit, light.turn() + viewer.turn());
    let (bases, may_vanish) = match material.highlight {
        Highlight::None => return [0.0; 2],
        Highlight::Phong => {
            // A normal that is not unit also stretches R, by an amount that turns with it.
            let (r, squared) = (n * (2.0 * n.dot(l)) - l, n.dot(n));
            let stretch = 4.0 * (squared - 1.0).abs() * (turn + others);
            let [low, high] = cosines(r.unit(), v, 2.0 * turn + others).map(|c| c * r.length());
            let longest = (2.0 * squared - 1.0).max(1.0);
            // A light that is on the vertex can be moved off it in any direction.
            let anywhere = light.turn() >= 1.0;
            (
                if anywhere {
                    [-longest, longest]
                } else {
                    [low - stretch, (high + stretch).min(longest)]
                },
                false,
            )
        }
        Highlight::Blinn => {
            let half = Ray::new(l + v, others);
            let bases = cosines(n.unit(), half.unit, turn + half.turn()).map(|c| c * n.length());
            (bases, half.length <= terms::OPPOSED + others)
        }
    };
    let stays_zero = |ray: Ray| ray.length == 0.0 && ray.slack == 0.0;
    if n == V3::ZERO && turn == 0.0 || stays_zero(light) || stays_zero(viewer) {
        return [0.0; 2];
    }
    let at = |n_dot_l| {
        span(bases.map(|base| terms::highlight(material, n_dot_l, base)), material.shininess < 0.0)
    };
    let may_vanish = may_vanish || turn.max(others) >= 1.0;
    [if may_vanish { 0.0 } else { at(n_dot_l[0])[0] }, at(n_dot_l[1])[1]]
}
