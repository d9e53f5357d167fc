//! A light's ambient and diffuse terms, and the slots that it can light at all.
//!
//! Leaving a slot out stands for adding zero to each of its lanes, so a vertex gets the same bits
//! whether or not its neighbours let that happen.

use super::tile::{Plane, SlotSet, Tile};
use crate::math::Vec3;
use crate::scene::Harmonics;
use crate::simd::{Quad, Register, each};
use crate::state::PreparedLight;
use crate::terms::attenuation::Reach;
use crate::terms::cone::{self, ConePower};
use crate::terms::diffuse::{faded, lambert};
use crate::terms::harmonics;
use crate::terms::ray::Ray;

/// Where one term of one side adds up, and the material's colour for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sum {
    pub(crate) planes: Plane,
    /// Its product with any light's colour is finite.
    pub(crate) factor: Quad,
}

impl Sum {
    /// A light's colour, times the material's.
    #[inline(always)]
    pub(super) fn color(&self, light: Quad) -> [f32; 4] {
        (light * self.factor).to_array()
    }
}

/// Where ambient and diffuse light go. Each array is the front, and then the back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Diffuse {
    pub(crate) ambient: [Sum; 2],
    pub(crate) diffuse: [Sum; 2],
    pub(crate) two_sided: bool,
    pub(crate) cap: bool,
}

/// The diffuse term of a directional light. If it is the first, `starts` are the sums before it.
#[inline(always)]
pub(crate) fn directional<R: Register>(
    tile: &Tile<'_, R>,
    light: &PreparedLight,
    to: &Diffuse,
    starts: &[Quad; 2],
    is_first: bool,
) {
    let (two_sided, cap) = (to.two_sided, to.cap);
    stage!((two_sided, [false, true]), (cap, [false, true]), (is_first, [false, true]), {
        let (l, sums) = (Vec3::<R>::uniform(light.place.as_array()), to.diffuse);
        let colors = each!(side < 2 => Vec3::uniform(&sums[side].color(light.diffuse)));
        let starts = each!(side < 2 => Vec3::uniform(starts[side].as_array()));
        for slot in tile.all() {
            let cosine = slot.vector(Plane::NORMAL).dot(l);
            let _ = each!(side < 2 => if side == 0 || two_sided {
                let weight = lambert([cosine, -cosine][side], None, cap);
                let before = if is_first { starts[side] } else { slot.vector(sums[side].planes) };
                slot.store(sums[side].planes, colors[side].mul_add(weight, before).0);
            });
        }
    });
}

/// The slots that a point light reaches, and those of them that face it.
#[derive(Clone, Copy)]
pub(crate) struct Aim {
    pub(crate) reached: SlotSet,
    pub(crate) facing: SlotSet,
}

/// Sets the planes of a point light's distance and N·L. If the light is confined, it sets that of
/// its falloff to the window of its range.
#[inline(always)]
pub(crate) fn aim<R: Register>(
    tile: &Tile<'_, R>,
    light: &PreparedLight,
    facing_above: f32,
) -> Aim {
    // A cone multiplies the window, so it needs one too.
    let reach = if light.shape.is_confined() {
        light.shape.reach.max(Reach::Hard)
    } else {
        Reach::Unlimited
    };
    stage!((reach, [Reach::Unlimited, Reach::Hard, Reach::Smooth, Reach::Faded]), {
        let (place, attenuation) = (Vec3::<R>::uniform(light.place.as_array()), light.attenuation);
        let (mut reached, mut facing) = (SlotSet::EMPTY, SlotSet::EMPTY);
        for slot in tile.all() {
            let Ray { to_light, distance_squared } =
                Ray::to_point(place, slot.vector(Plane::POSITION));
            let (squared, along) =
                (distance_squared.expect("a point's"), slot.vector(Plane::NORMAL).dot(to_light));
            slot.store(Plane::DISTANCE_SQUARED, [squared, along]);
            let mut faces = along.gt(R::splat(facing_above));
            if reach != Reach::Unlimited {
                slot.set(Plane::FALLOFF, attenuation.window(squared, reach));
                reached.insert_if(slot, R::any(attenuation.reaches(squared)));
                faces = faces & attenuation.reaches(squared);
            }
            facing.insert_if(slot, R::any(faces));
        }
        Aim { reached: if reach == Reach::Unlimited { tile.every_slot() } else { reached }, facing }
    })
}

/// Multiplies the falloff by the cone, and returns the slots that reach into it.
#[inline(always)]
pub(crate) fn cone<R: Register>(
    tile: &Tile<'_, R>,
    slots: SlotSet,
    light: &PreparedLight,
    power: ConePower,
) -> SlotSet {
    stage!((power, [ConePower::One, ConePower::Two, ConePower::General]), {
        let (place, axis) =
            (Vec3::<R>::uniform(light.place.as_array()), Vec3::uniform(light.axis.as_array()));
        let (cone, mut inside) = (light.cone, SlotSet::EMPTY);
        for slot in tile.some(slots) {
            let gap = cone::gap(
                place - slot.vector(Plane::POSITION),
                slot.get(Plane::DISTANCE_SQUARED),
                axis,
            );
            slot.set(
                Plane::FALLOFF,
                (slot.get(Plane::FALLOFF) * cone.factor(gap, power)).keep(cone.contains(gap)),
            );
            inside.insert_if(slot, R::any(cone.contains(gap)));
        }
        inside
    })
}

/// What a point light's falloff is made of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Falloff {
    One,
    Polynomial,
    /// The polynomial, times what the plane holds.
    Confined,
}

/// Where a point light's ambient colour goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ambient {
    None,
    /// The sum then passes through memory once, and not twice.
    WithDiffuse,
    Apart,
}

/// Whether [`point`] leaves a falloff in its plane, which otherwise is 1.
#[inline(always)]
pub(crate) fn has_falloff(light: &PreparedLight) -> bool {
    light.fades || light.shape.is_confined()
}

/// The ambient and diffuse terms of a point light, once it has been [aimed](aim).
#[inline(always)]
pub(crate) fn point<R: Register>(
    tile: &Tile<'_, R>,
    slots: SlotSet,
    light: &PreparedLight,
    to: &Diffuse,
) {
    let (two_sided, cap) = (to.two_sided, to.cap);
    let ambient_to = match light.shape.ambient {
        false => Ambient::None,
        true if to.ambient[0].planes == to.diffuse[0].planes
            && to.ambient[1].planes == to.diffuse[1].planes =>
        {
            Ambient::WithDiffuse
        }
        true => Ambient::Apart,
    };
    let kind = match light.fades {
        _ if light.shape.is_confined() => Falloff::Confined,
        true => Falloff::Polynomial,
        false => Falloff::One,
    };
    stage!(
        (kind, [Falloff::One, Falloff::Polynomial, Falloff::Confined]),
        (ambient_to, [Ambient::None, Ambient::WithDiffuse, Ambient::Apart]),
        (two_sided, [false, true]),
        (cap, [false, true]),
        {
            let (attenuation, Diffuse { ambient, diffuse, .. }) = (light.attenuation, *to);
            let ambient_colors =
                each!(side < 2 => Vec3::uniform(&ambient[side].color(light.ambient)));
            let diffuse_colors =
                each!(side < 2 => Vec3::uniform(&diffuse[side].color(light.diffuse)));
            for slot in tile.some(slots) {
                let [squared, along] = slot.load(Plane::DISTANCE_SQUARED);
                let inverse = squared.rsqrt_estimate();
                let open =
                    attenuation.inverse_polynomial(squared, inverse, ambient_to != Ambient::None);
                let falloff = match kind {
                    Falloff::One => None,
                    Falloff::Polynomial => Some(open),
                    Falloff::Confined => Some(open * slot.get(Plane::FALLOFF)),
                };
                if let Some(falloff) = falloff {
                    slot.set(Plane::FALLOFF, falloff);
                }
                let cosine = along * inverse;
                let _ = each!(side < 2 => if side == 0 || two_sided {
                    let ambient_planes = if ambient_to == Ambient::Apart { ambient[side].planes } else { diffuse[side].planes };
                    if ambient_to != Ambient::None {
                        slot.add(ambient_planes, ambient_colors[side], faded(R::splat(1.0), falloff));
                    }
                    slot.add(diffuse[side].planes, diffuse_colors[side], lambert([cosine, -cosine][side], falloff, cap));
                });
            }
        }
    );
}

/// Adds the ambient light that varies with the normal, on the front or the back.
#[inline(always)]
pub(crate) fn harmonics<R: Register>(
    tile: &Tile<'_, R>,
    scene: &Harmonics,
    rows: &[Quad; 3],
    to: &Sum,
    back: bool,
) {
    stage!({
        let rows = each!(i < 3 => if back { -rows[i] } else { rows[i] }.to_array());
        let factor = Vec3::<R>::uniform(to.factor.as_array());
        for slot in tile.all() {
            let light = harmonics::harmonics(
                slot.vector(Plane::NORMAL),
                &rows,
                &scene.coefficients,
                scene.floor,
            );
            slot.store(to.planes, (light * factor + slot.vector(to.planes)).0);
        }
    });
}
