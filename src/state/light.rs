//! A light, as the stages want it.

use bytemuck::cast;

use super::frame::Frame;
use crate::math::Vec3;
use crate::math::matrix::finite;
use crate::math::scalar::{Vector, dot, unit, widen};
use crate::scene::{Attenuation, Edge, Light, Place, Rgb, Setting, Spot};
use crate::simd::{Lanes, Portable, Quad};
use crate::terms::attenuation::{AttenuationConstants, Reach};
use crate::terms::cone::{self, ConeConstants, ConePower};
use crate::terms::power::Power;
use crate::terms::specular::OPPOSED;

/// The terms of the equation that a light has. A directional light has none of the last three:
/// for it they are constants, which are folded into its colours and the scene's ambient light.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Shape {
    pub(crate) at_point: bool,
    pub(crate) reach: Reach,
    pub(crate) cone: Option<ConePower>,
    pub(crate) ambient: bool,
}

impl Shape {
    const DIRECTIONAL: Self =
        Self { at_point: false, reach: Reach::Unlimited, cone: None, ambient: false };

    /// Those that it was given, whatever their values.
    #[inline]
    fn declared(light: &Light) -> Self {
        let cone = light.spot.as_ref().map(|spot| match spot.cone.0 {
            Edge::OpenGl { .. } | Edge::Direct3d { .. } => ConePower::General,
            Edge::Unity { .. } => ConePower::One,
            Edge::Gltf { .. } => ConePower::Two,
        });
        let (reach, ambient) = (Reach::of(light.attenuation.range), light.ambient.is_some());
        if light.place.is_point() {
            Self { at_point: true, reach, cone, ambient }
        } else {
            Self::DIRECTIONAL
        }
    }
}

/// Where a light or the viewer is in the space of the lights, ready to be moved into a frame.
///
/// The wide tag lines its variants up, so that a copy reads what was just written in the same pieces.
#[derive(Clone, Copy, Debug)]
#[repr(u64)]
pub(super) enum Anchor {
    Point([f64; 3]),
    /// Unit, or zero.
    Direction([f32; 4]),
}

impl Anchor {
    #[inline]
    pub(super) fn new(place: Place) -> Self {
        match place {
            Place::Point(point) => Self::Point(point),
            Place::Direction(direction) => Self::Direction(round(unit(direction)).to_array()),
        }
    }

    #[inline(always)]
    pub(super) fn in_frame(&self, frame: &Frame) -> Quad {
        match *self {
            Self::Point([x, y, z]) => frame.point([x, y, z, 0.0]),
            Self::Direction(direction) => frame.direction(Quad::from_array(direction)),
        }
    }
}

/// What a light of each kind needs again when the frame or the viewer changes.
#[derive(Clone, Copy, Debug)]
enum Given {
    Point(Attenuation),
    /// Towards the light: unit, or zero. H needs all its digits where L + V is nearly 0.
    Directional(Vector),
}

/// A new shader copies room for eight of these, so its size counts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PreparedLight {
    /// What its values leave of `declared`.
    pub(crate) shape: Shape,
    pub(crate) declared: Shape,
    /// Its specular colour is not black.
    pub(crate) shines: bool,
    /// It has a use for `axis`.
    pub(crate) has_axis: bool,
    /// Its polynomial depends on the distance.
    pub(crate) fades: bool,
    /// It is at a point, has no cone, and does not fade towards the end of its range.
    pub(crate) is_plain_point: bool,

    pub(crate) ambient: Quad,
    pub(crate) diffuse: Quad,
    pub(crate) specular: Quad,
    pub(crate) cone: ConeConstants<f32>,
    pub(crate) cone_fit: Option<Power>,

    // In the frame.
    /// A position, or a unit vector towards the light.
    pub(crate) place: Quad,
    /// Of a spot light: the way that it travels, unit. Of a directional light under a far viewer: H.
    pub(crate) axis: Quad,
    pub(crate) attenuation: AttenuationConstants<f32>,

    // In the space of the lights.
    anchor: Anchor,
    given_axis: Quad,
    given: Given,
}

impl PreparedLight {
    /// To be [`set`](Self::set).
    pub(super) const BLANK: Self = Self {
        shape: Shape::DIRECTIONAL,
        declared: Shape::DIRECTIONAL,
        shines: false,
        has_axis: false,
        fades: false,
        is_plain_point: false,
        ambient: Quad::ZERO,
        diffuse: Quad::ZERO,
        specular: Quad::ZERO,
        cone: ConeConstants::UNUSED,
        cone_fit: None,
        place: Quad::ZERO,
        axis: Quad::ZERO,
        attenuation: AttenuationConstants::UNUSED,
        anchor: Anchor::Point([0.0; 3]),
        given_axis: Quad::ZERO,
        given: Given::Directional([0.0; 3]),
    };

    /// Becomes that light, where it lies: it is too large to move.
    #[inline(never)]
    pub(super) fn set(&mut self, light: &Light, setting: &Setting, frame: &Frame) {
        let moved;
        let light = match setting.lighting_view() {
            Some(view) => {
                moved = light.through(&view);
                &moved
            }
            None => light,
        };
        *self = Self { declared: Shape::declared(light), ..Self::BLANK };
        self.shape = self.declared;
        self.ambient = color(light.ambient.unwrap_or_default(), 0.0);
        self.diffuse = color(light.diffuse, 0.0);
        self.specular = color(light.specular, light.specular_alpha);
        match light.place {
            Place::Point(point) => {
                (self.anchor, self.given) = (Anchor::Point(point), Given::Point(light.attenuation));
                self.simplify_point(light);
                self.attenuation = AttenuationConstants::new(&light.attenuation, frame.unit);
            }
            Place::Direction(direction) => {
                self.simplify_directional(light, unit(direction), setting.viewer)
            }
        }
        self.shines = self.specular != Quad::ZERO;
        self.place(frame);
    }

    #[inline(always)]
    fn simplify_point(&mut self, light: &Light) {
        self.shape.ambient = self.ambient != Quad::ZERO;
        self.fades = light.attenuation.polynomial[1..] != [0.0; 2];
        self.is_plain_point = light.spot.is_none() && self.shape.reach <= Reach::Hard;
        if let Some(spot) = &light.spot {
            self.cone = ConeConstants::new(spot.cone.0, spot.axis == [0.0; 3]);
            (self.shape.cone, self.cone_fit) = (Some(self.cone.power()), self.cone.fit());
            (self.given_axis, self.has_axis) = (round(unit(widen(spot.axis))), true);
        }
    }

    #[inline(always)]
    fn simplify_directional(&mut self, light: &Light, l: Vector, viewer: Place) {
        if let Some(spot) = &light.spot {
            let factor = constant_cone(spot, l);
            for color in [&mut self.ambient, &mut self.diffuse, &mut self.specular] {
                *color = finite(*color * factor);
            }
        }
        if l == [0.0; 3] {
            (self.diffuse, self.specular) = (Quad::ZERO, Quad::ZERO);
        }
        (self.given, self.anchor) = (Given::Directional(l), Anchor::Direction(round(l).to_array()));
        self.find_halfway(viewer);
    }

    /// All that depends on the viewer, for a directional light. It must then be placed again.
    #[inline(always)]
    pub(super) fn find_halfway(&mut self, viewer: Place) {
        self.has_axis = false;
        if let Place::Direction(v) = viewer
            && let Given::Directional(l) = self.given
            && self.specular != Quad::ZERO
        {
            let v = unit(v);
            let sum = [l[0] + v[0], l[1] + v[1], l[2] + v[2]];
            (self.given_axis, self.has_axis) = (round(unit(sum)), dot(sum, sum) > OPPOSED.into());
        }
    }

    /// All that depends on where the frame is, and how it is turned.
    #[inline(always)]
    pub(super) fn place(&mut self, frame: &Frame) {
        self.place = self.anchor.in_frame(frame);
        if self.has_axis {
            self.axis = frame.direction(self.given_axis);
        }
    }

    /// All that depends on the frame's unit.
    #[inline]
    pub(super) fn scale(&mut self, frame: &Frame) {
        if let Given::Point(attenuation) = &self.given {
            self.attenuation = AttenuationConstants::new(attenuation, frame.unit);
        }
    }

    /// What it adds to the ambient light of every vertex.
    #[inline]
    pub(super) fn constant_ambient(&self) -> Quad {
        if self.shape.at_point { Quad::ZERO } else { self.ambient }
    }
}

/// What a cone leaves of a directional light.
#[cold]
fn constant_cone(spot: &Spot, l: Vector) -> Quad {
    let cone = ConeConstants::new(spot.cone.0, spot.axis == [0.0; 3] || l == [0.0; 3]);
    let [to_light, axis] =
        [l, unit(widen(spot.axis))].map(|v| Vec3::<Portable>::uniform(round(v).as_array()));
    let gap = cone::gap(to_light, Portable::splat(1.0), axis);
    cast(cone.factor(gap, cone.power()).keep(cone.contains(gap)))
}

#[inline]
pub(super) fn color([r, g, b]: Rgb, alpha: f32) -> Quad {
    Quad::from_array([r, g, b, alpha])
}

#[inline]
fn round([x, y, z]: Vector) -> Quad {
    Quad::from_array([x as f32, y as f32, z as f32, 0.0])
}
