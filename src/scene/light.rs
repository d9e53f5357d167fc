//! Directional, point and spot lights.

use super::{Attenuation, Cone, Rgb};
use crate::math::scalar::widen;

/// Where a light or the viewer is. In f64, since OpenGL's `xyz / w` can leave f32's range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    /// Infinitely far along this vector.
    Direction([f64; 3]),
    Point([f64; 3]),
}

impl Place {
    pub(crate) fn is_point(self) -> bool {
        matches!(self, Self::Point(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    /// The way the light travels.
    pub(crate) axis: [f32; 3],
    pub(crate) cone: Cone,
}

/// One light, in the same space as the viewer. Colours are linear, and may exceed 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub(crate) place: Place,
    pub(crate) ambient: Option<Rgb>,
    pub(crate) diffuse: Rgb,
    pub(crate) specular: Rgb,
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

    #[inline]
    pub(crate) fn new(place: Place, color: Rgb, attenuation: Attenuation) -> Self {
        let (diffuse, specular) = (color, color);
        Self { place, ambient: None, diffuse, specular, attenuation, spot: None, lenient: false }
    }

    /// Whether L is zero everywhere, which only a lenient light's can be.
    #[inline]
    pub(crate) fn has_no_direction(&self) -> bool {
        self.lenient && self.place == Place::Direction([0.0; 3])
    }

    #[inline]
    pub(crate) fn lenient(mut self) -> Self {
        self.lenient = true;
        self
    }
}
