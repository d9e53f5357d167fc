//! A light's highlight: first its base, and then its power in the slots where that shows.

use super::light::Sum;
use super::tile::{Plane, Slot, SlotSet, Tile};
use crate::math::Vec3;
use crate::scene::Highlight;
use crate::simd::{Quad, Register, each};
use crate::state::{PreparedLight, Side};
use crate::terms::diffuse::faded;
use crate::terms::power::{self, Method};
use crate::terms::ray::{Ray, exists};
use crate::terms::specular::{Cosine, Sight};

/// The planes of a [`Sight`].
pub(crate) const SIGHT_PLANES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sides {
    Front,
    Back,
    /// A light is on one side only, so one power serves both.
    Both,
}

/// The highlight of one side, or of two that share it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Specular<'a> {
    pub(crate) material: &'a Side,
    pub(crate) sides: Sides,
    /// The second is for the back of [`Sides::Both`].
    pub(crate) sums: [Sum; 2],
    /// The sum has a fourth plane.
    pub(crate) has_alpha: bool,
    /// A directional light has one H for all vertices, and needs no sight.
    pub(crate) has_halfway: bool,
    pub(crate) normalized: bool,
    pub(crate) sight: Plane,
}

/// Sets the planes of the sight. `viewer` is a point if `is_local`, and otherwise a unit vector.
#[inline(always)]
pub(crate) fn sight<R: Register>(
    tile: &Tile<'_, R>,
    specular: &Specular<'_>,
    viewer: &Quad,
    is_local: bool,
) {
    // Only Phong asks whether the normals are normalised.
    let phong = (specular.material.highlight == Highlight::Phong).then_some(specular.normalized);
    stage!((phong, [None::<bool>, Some(false), Some(true)]), (is_local, [false, true]), {
        let (viewer, bias, to) = (
            Vec3::<R>::uniform(viewer.as_array()),
            R::splat(specular.material.gate.bias),
            specular.sight,
        );
        for slot in tile.all() {
            let normal = slot.vector(Plane::NORMAL);
            let to_viewer = if is_local { viewer - slot.vector(Plane::POSITION) } else { viewer };
            let sight = match phong {
                Some(normalized) => Sight::phong(to_viewer, normal, normalized, bias),
                None => Sight::blinn(to_viewer, normal, !is_local, bias),
            };
            slot.store(to, sight.vector.0);
            slot.set_channel(to, 3, sight.bias);
            if phong.is_some() {
                slot.set_channel(to, 4, sight.squared);
            }
        }
    });
}

#[inline(always)]
fn stored_sight<R: Register>(slot: Slot<'_, R>, planes: Plane) -> Sight<R> {
    Sight {
        vector: slot.vector(planes),
        bias: slot.channel(planes, 3),
        squared: slot.channel(planes, 4),
    }
}

/// How a base is found.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Base {
    PhongPoint,
    /// Where 0⁰ is 1, the zero base of a light that is on the vertex would show.
    PhongPointGuarded,
    PhongDirectional,
    BlinnPoint,
    BlinnDirectional,
    Halfway,
}

/// Sets the plane of twice the base, to 0 where there is no highlight. Returns the slots in which
/// it shows.
#[inline(always)]
pub(crate) fn base<R: Register>(
    tile: &Tile<'_, R>,
    slots: SlotSet,
    light: &PreparedLight,
    specular: &Specular<'_>,
) -> SlotSet {
    use Base::{
        BlinnDirectional, BlinnPoint, Halfway, PhongDirectional, PhongPoint, PhongPointGuarded,
    };
    let (material, sides) = (specular.material, specular.sides);
    let kind = match (material.highlight, light.shape.at_point) {
        (Highlight::Phong, true) if material.gate.bias > 0.0 => PhongPointGuarded,
        (Highlight::Phong, true) => PhongPoint,
        (Highlight::Phong, false) => PhongDirectional,
        (_, true) => BlinnPoint,
        (_, false) if specular.has_halfway => Halfway,
        (_, false) => BlinnDirectional,
    };
    stage!(
        (
            kind,
            [
                Halfway,
                BlinnPoint,
                BlinnDirectional,
                PhongPoint,
                PhongDirectional,
                PhongPointGuarded
            ]
        ),
        (sides, [Sides::Front, Sides::Both, Sides::Back]),
        {
            let (place, twice_halfway) =
                (Vec3::<R>::uniform(light.place.as_array()), Vec3::uniform(light.axis.as_array()));
            let (gate, visible_above, sight) =
                (material.gate, R::splat(material.power.visible_above), specular.sight);
            let (at_point, mut visible) =
                (matches!(kind, PhongPoint | PhongPointGuarded | BlinnPoint), SlotSet::EMPTY);
            for slot in tile.some(slots) {
                let (normal, sight, squared) = (
                    slot.vector(Plane::NORMAL),
                    stored_sight(slot, sight),
                    slot.get(Plane::DISTANCE_SQUARED),
                );
                let (ray, along) = if at_point {
                    let to_light = place - slot.vector(Plane::POSITION);
                    (
                        Ray { to_light, distance_squared: Some(squared) },
                        slot.get(Plane::ALONG_NORMAL),
                    )
                } else {
                    (Ray::along(place), normal.dot(place))
                };
                let twice = match kind {
                    Halfway => {
                        turned(normal.dot(twice_halfway), along, sides) + R::splat(gate.bias)
                    }
                    BlinnPoint | BlinnDirectional => {
                        let (mut cosine, has_halfway) = Cosine::blinn(ray, &sight, normal);
                        cosine.product = turned(cosine.product, along, sides);
                        cosine.twice(sight.bias).keep(has_halfway)
                    }
                    PhongPointGuarded => {
                        Cosine::phong(ray, &sight).twice(sight.bias).keep(exists(squared))
                    }
                    PhongPoint | PhongDirectional => Cosine::phong(ray, &sight).twice(sight.bias),
                };
                let twice = match sides {
                    Sides::Front => twice.keep(along.gt(R::splat(gate.facing_above))),
                    Sides::Back => twice.keep(R::splat(-gate.facing_above).gt(along)),
                    Sides::Both => twice,
                };
                slot.set(Plane::TWICE_BASE, twice);
                if sides == Sides::Both && !at_point {
                    slot.set(Plane::ALONG_NORMAL, along);
                }
                visible.insert_if(slot, R::any(twice.gt(visible_above)));
            }
            visible
        }
    )
}

/// A product with N, as the side that is being lit has it.
#[inline(always)]
fn turned<R: Register>(product: R, along_normal: R, sides: Sides) -> R {
    match sides {
        Sides::Front => product,
        Sides::Back => -product,
        Sides::Both => product ^ (along_normal & R::splat(-0.0)),
    }
}

/// The planes that a highlight is added to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    Rgb,
    Rgba,
    BothSides,
}

/// Raises the base to the shininess, and adds the highlight to its sum.
#[inline(always)]
pub(crate) fn shine<R: Register>(
    tile: &Tile<'_, R>,
    slots: SlotSet,
    light: &PreparedLight,
    specular: &Specular<'_>,
    has_falloff: bool,
) {
    let method = specular.material.power.method;
    let target = match specular.sides {
        Sides::Both => Target::BothSides,
        _ if specular.has_alpha => Target::Rgba,
        _ => Target::Rgb,
    };
    stage!(
        (method, [Method::Fitted, Method::Polynomial, Method::General]),
        (target, [Target::Rgb, Target::BothSides, Target::Rgba]),
        (has_falloff, [false, true]),
        {
            let (Side { power, gate, .. }, sums) = (*specular.material, specular.sums);
            let colors = each!(side < 2 => sums[side].color(light.specular));
            let largest_base = R::splat(if specular.normalized { 1.0 } else { f32::MAX });
            for slot in tile.some(slots) {
                let twice = slot.get(Plane::TWICE_BASE);
                let past_fit = twice.gt(R::splat(power.fit_end));
                let highlight = match method {
                    Method::Polynomial => power.polynomial(twice),
                    Method::Fitted if !R::any(past_fit) => power.fitted(twice),
                    Method::Fitted => {
                        rarely();
                        R::select(
                            past_fit,
                            power::general(twice, power.shininess, largest_base),
                            power.fitted(twice),
                        )
                    }
                    Method::General => power::general(twice, power.shininess, largest_base),
                };
                let falloff = if has_falloff { Some(slot.get(Plane::FALLOFF)) } else { None };
                let weight =
                    faded(highlight.keep(twice.gt(R::splat(power.visible_above))), falloff);
                if target == Target::BothSides {
                    let along = slot.get(Plane::ALONG_NORMAL);
                    let faces = [
                        along.gt(R::splat(gate.facing_above)),
                        R::splat(-gate.facing_above).gt(along),
                    ];
                    let _ = each!(side < 2 => slot.add(sums[side].planes, Vec3::uniform(&colors[side]), weight.keep(faces[side])));
                } else {
                    slot.add(sums[0].planes, Vec3::uniform(&colors[0]), weight);
                }
                if target == Target::Rgba {
                    slot.set_channel(
                        sums[0].planes,
                        3,
                        R::splat(colors[0][3]).mul_add(weight, slot.channel(sums[0].planes, 3)),
                    );
                }
            }
        }
    );
}

/// Has the compiler lay out and allocate registers for the other branch.
#[cold]
#[inline(always)]
fn rarely() {}
