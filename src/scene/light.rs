//! Directional, point and spot lights.

use super::{Attenuation, Cone, LEAST_W, Rgb};
use crate::math::matrix::Wide;
use crate::math::scalar::{narrow, scale, unit, widen};

/// Where a light or the viewer is. In f64, since OpenGL's `xyz / w` can leave f32's range.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Place {
    /// Infinitely far along this vector.
    Direction([f64; 3]),
    Point([f64; 3]),
}

impl Place {
    pub(crate) fn is_point(self) -> bool {
        matches!(self, Self::Point(_))
    }

    pub(super) fn position(self) -> Option<[f32; 3]> {
        if let Self::Point(position) = self { Some(narrow(position)) } else { None }
    }

    pub(super) fn direction(self) -> Option<[f32; 3]> {
        if let Self::Direction(direction) = self { Some(narrow(direction)) } else { None }
    }

    pub(crate) fn through(self, matrix: &Wide) -> Self {
        match self {
            Self::Direction(direction) => Self::Direction(matrix.turn(direction)),
            Self::Point([x, y, z]) => {
                let [x, y, z, w] = matrix.apply([x, y, z, 1.0]);
                Self::Point(scale([x, y, z], 1.0 / if w == 0.0 { LEAST_W.into() } else { w }))
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Spot {
    /// The way the light travels.
    pub(crate) axis: [f32; 3],
    pub(crate) cone: Cone,
}

/// One light, in the same space as the viewer. Colours are linear, and may exceed 1.
///
/// ```
/// use vertexlight::{Attenuation, Light};
///
/// let lamp = Light::point([0.0, 2.0, 0.0], [4.0; 3], Attenuation::INVERSE_SQUARE);
/// let moved = lamp.with_position([1.0, 2.0, 0.0]);
/// assert_eq!((moved.position(), moved.diffuse()), (Some([1.0, 2.0, 0.0]), [4.0; 3]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Light {
    pub(crate) place: Place,
    pub(crate) ambient: Option<Rgb>,
    pub(crate) diffuse: Rgb,
    pub(crate) specular: Rgb,
    /// Direct3D's, which adds up in the alpha of the specular output.
    pub(crate) specular_alpha: f32,
    pub(crate) attenuation: Attenuation,
    pub(crate) spot: Option<Spot>,
    /// Made from a graphics API's state, where a zero direction is no error.
    pub(crate) lenient: bool,
}

impl Light {
    /// A light infinitely far away, given the way that it travels, at any length but zero.
    #[inline]
    pub fn directional_along(travel: [f32; 3], color: [f32; 3]) -> Self {
        Self::directional_from([-travel[0], -travel[1], -travel[2]], color)
    }

    /// A light infinitely far away, given a vector towards it, of any length but zero.
    #[inline]
    pub fn directional_from(towards_the_light: [f32; 3], color: [f32; 3]) -> Self {
        Self::new(Place::Direction(widen(towards_the_light)), color, Attenuation::NONE)
    }

    /// A light that shines every way from a point.
    #[inline]
    pub fn point(position: [f32; 3], color: [f32; 3], attenuation: Attenuation) -> Self {
        Self::new(Place::Point(widen(position)), color, attenuation)
    }

    /// A point light that shines within a cone about `travel`, which has any length but zero.
    #[inline]
    pub fn spot(
        position: [f32; 3],
        travel: [f32; 3],
        color: [f32; 3],
        attenuation: Attenuation,
        cone: Cone,
    ) -> Self {
        Self::point(position, color, attenuation).with_cone(travel, cone)
    }

    /// Confines any light to a cone about `travel`. A directional light meets the cone at one
    /// angle, so it is dimmed alike everywhere.
    #[inline]
    #[must_use]
    pub fn with_cone(mut self, travel: [f32; 3], cone: Cone) -> Self {
        self.spot = Some(Spot { axis: travel, cone });
        self
    }

    /// The light's own ambient colour, which fades with distance and cone but needs no facing.
    /// Black by default.
    #[inline]
    #[must_use]
    pub fn with_ambient(mut self, color: [f32; 3]) -> Self {
        self.ambient = Some(color);
        self
    }

    /// Replaces the colour of the diffuse term alone.
    #[inline]
    #[must_use]
    pub fn with_diffuse(mut self, color: [f32; 3]) -> Self {
        self.diffuse = color;
        self
    }

    /// Replaces the colour of the highlight alone.
    #[inline]
    #[must_use]
    pub fn with_specular(mut self, color: [f32; 3]) -> Self {
        self.specular = color;
        self
    }

    /// Moves the light to a point. A directional light becomes a point light.
    #[inline]
    #[must_use]
    pub fn with_position(self, position: [f32; 3]) -> Self {
        Self { place: Place::Point(widen(position)), ..self }
    }

    /// Moves the light infinitely far along a vector, which makes it directional.
    #[inline]
    #[must_use]
    pub fn with_direction_from(self, towards_the_light: [f32; 3]) -> Self {
        Self { place: Place::Direction(widen(towards_the_light)), ..self }
    }

    /// How it fades with distance. A directional light never does.
    #[inline]
    #[must_use]
    pub fn with_attenuation(self, attenuation: Attenuation) -> Self {
        Self { attenuation, ..self }
    }

    /// Lets a spot light shine every way.
    #[inline]
    #[must_use]
    pub fn without_cone(self) -> Self {
        Self { spot: None, ..self }
    }

    /// Takes its position, its direction and its cone's axis through a matrix. Its range and its
    /// attenuation keep their numbers.
    #[must_use]
    pub fn transformed(self, matrix: &[[f32; 4]; 4]) -> Self {
        self.through(&Wide::new(matrix))
    }

    /// `None` for a directional light.
    pub fn position(&self) -> Option<[f32; 3]> {
        self.place.position()
    }

    /// The vector towards a directional light.
    pub fn direction_from(&self) -> Option<[f32; 3]> {
        self.place.direction()
    }

    /// Its [ambient colour](Self::with_ambient).
    pub fn ambient(&self) -> [f32; 3] {
        self.ambient.unwrap_or_default()
    }

    /// The colour of its diffuse term.
    pub fn diffuse(&self) -> [f32; 3] {
        self.diffuse
    }

    /// The colour of its highlight.
    pub fn specular(&self) -> [f32; 3] {
        self.specular
    }

    /// How it fades with distance.
    pub fn attenuation(&self) -> Attenuation {
        self.attenuation
    }

    /// The way that a spot light travels, and its cone.
    pub fn cone(&self) -> Option<([f32; 3], Cone)> {
        self.spot.map(|spot| (spot.axis, spot.cone))
    }

    pub(crate) fn through(self, matrix: &Wide) -> Self {
        let turn = |spot: Spot| Spot { axis: narrow(unit(matrix.turn(widen(spot.axis)))), ..spot };
        Self { place: self.place.through(matrix), spot: self.spot.map(turn), ..self }
    }

    #[inline]
    pub(crate) fn new(place: Place, color: Rgb, attenuation: Attenuation) -> Self {
        let (diffuse, specular) = (color, color);
        Self {
            place,
            ambient: None,
            diffuse,
            specular,
            specular_alpha: 0.0,
            attenuation,
            spot: None,
            lenient: false,
        }
    }

    #[inline]
    pub(crate) fn lenient(mut self) -> Self {
        self.lenient = true;
        self
    }
}
