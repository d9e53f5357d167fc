//! One light on one group of vertices.
//!
//! Every early return is a shortcut for adding zero to each lane, so a vertex gets the same bits
//! whether or not its neighbours let the shortcut be taken.

use super::constants::{FrameConstants, LightColors, LightConstants, MaterialConstants};
use super::normal;
use super::options::{Options, Reach, Shape};
use super::specular::{self, Base, Sight};
use super::{attenuation, diffuse};
use crate::math::{TINY, Vec3};
use crate::scene::Highlight;
use crate::simd::{Lanes, Mask};

/// Vertices in the frame, as every light sees them.
#[derive(Clone, Copy)]
pub(crate) struct Surface<L> {
    pub(crate) position: Vec3<L>,
    pub(crate) normal: Vec3<L>,
    sight: Option<Sight<L>>,
}

impl<L: Lanes> Surface<L> {
    #[inline(always)]
    pub(crate) fn new(
        position: Vec3<L>,
        normal: Vec3<L>,
        frame: &FrameConstants<L::Scalar>,
        material: &MaterialConstants<L::Scalar>,
        options: &Options,
    ) -> Self {
        let position = normal::distort(position, &frame.position_matrix, options.distortion);
        let position = position.named("position");
        let normal = normal::normal(normal, frame, options);
        let viewer = Vec3::uniform(&frame.viewer);
        let to_viewer = if options.viewer_at_point { viewer - position } else { viewer };
        let sight = match options.highlight {
            Highlight::None => None,
            _ => Some(specular::sight(to_viewer, &normal, material, options)),
        };
        Self { position, normal: normal.vector, sight }
    }

    /// Towards a light: unit for a directional one, and otherwise as long as the distance.
    #[inline(always)]
    fn to_light(&self, shape: Shape, light: &LightConstants<L::Scalar>) -> Vec3<L> {
        let place = Vec3::uniform(&light.place);
        if shape.at_point { place - self.position } else { place }.named("to_light")
    }

    /// Whether [`Sums::add`] would add zero to every lane, because the light is behind them or
    /// out of range.
    #[inline(always)]
    pub(crate) fn is_unlit_by(
        &self,
        shape: Shape,
        light: &LightConstants<L::Scalar>,
        material: &MaterialConstants<L::Scalar>,
    ) -> bool {
        let to_light = self.to_light(shape, light);
        let faces = self.normal.dot(to_light).gt(L::uniform(material.facing_above));
        if shape.reach == Reach::Unlimited {
            return faces.none() & !shape.ambient;
        }
        let reached = L::uniform(light.reach_squared).gt(to_light.length_squared());
        if shape.ambient { reached.none() } else { (faces & reached).none() }
    }
}

/// The light received so far, by the material colour that multiplies it.
#[derive(Clone, Copy)]
pub(crate) struct Sums<L> {
    pub(crate) ambient: Vec3<L>,
    /// With [`Options::one_sum`], everything.
    pub(crate) diffuse: Vec3<L>,
    pub(crate) specular: Vec3<L>,
}

impl<L: Lanes> Sums<L> {
    /// Before any light.
    #[inline(always)]
    pub(crate) fn new(
        surface: &Surface<L>,
        frame: &FrameConstants<L::Scalar>,
        material: &MaterialConstants<L::Scalar>,
        options: &Options,
    ) -> Self {
        let mut ambient = Vec3::uniform(&material.scene_ambient);
        if options.harmonics {
            let harmonics = diffuse::harmonics(surface.normal, frame);
            ambient = ambient + harmonics * Vec3::uniform(&material.ambient);
        }
        let diffuse = if options.one_sum { Vec3::uniform(&material.unlit) } else { Vec3::zero() };
        Self { ambient, diffuse, specular: Vec3::zero() }
    }

    /// Adds `attenuation · cone · (Ma·La + Md·Ld·(N·L)⁺ + Ms·Ls·facing·highlight)`.
    #[inline(always)]
    pub(crate) fn add(
        &mut self,
        surface: &Surface<L>,
        shape: Shape,
        light: &LightConstants<L::Scalar>,
        colors: &LightColors<L::Scalar>,
        material: &MaterialConstants<L::Scalar>,
        options: &Options,
    ) {
        let (zero, one) = (L::splat(0.0), L::splat(1.0));
        let to_light = surface.to_light(shape, light);
        let along_normal = surface.normal.dot(to_light).named("light_along_normal");

        let (mut distance_squared, mut inverse_distance) = (None, one);
        let (mut cosine, mut falloff) = (along_normal, None);
        if shape.at_point {
            let squared = to_light.length_squared().named("distance_squared");
            let reached = L::uniform(light.reach_squared).gt(squared);

            // A cone's edge needs L to the last bit.
            inverse_distance =
                if shape.cone.is_some() { squared.rsqrt() } else { squared.rsqrt_estimate() };
            inverse_distance = inverse_distance.named("inverse_distance");
            let open = attenuation::inverse_polynomial(squared, inverse_distance, light);
            let ranged = match shape.reach {
                Reach::Unlimited => open,
                Reach::Hard => open.keep(reached),
                Reach::Smooth => (open * attenuation::smooth_window(squared, light)).keep(reached),
            };
            distance_squared = Some(squared);
            (cosine, falloff) =
                (along_normal * inverse_distance, Some(ranged.named("attenuation")));
        }
        if let Some(power) = shape.cone {
            let squared = distance_squared.unwrap_or(one);
            let gap =
                attenuation::cone_gap(to_light, squared, inverse_distance, light).named("gap");
            let inside = L::uniform(light.cone.gap_below).gt(gap);
            if inside.none() {
                return;
            }
            let cone = attenuation::cone(gap, &light.cone, power) * falloff.unwrap_or(one);
            falloff = Some(cone.keep(inside).named("falloff"));
        }

        if shape.ambient {
            let weight = falloff.unwrap_or(one).max(zero).named("ambient_weight");
            self.ambient = Vec3::uniform(&colors.ambient).mul_add(weight, self.ambient);
        }
        let weight = diffuse::lambert(cosine, falloff, options).named("diffuse_weight");
        self.diffuse = Vec3::uniform(&colors.diffuse).mul_add(weight, self.diffuse);

        let Some(sight) = &surface.sight else { return };
        let mut visible = along_normal.gt(L::uniform(material.facing_above));
        let base = match options.highlight {
            Highlight::None => return,
            Highlight::Phong => Base::phong(to_light, distance_squared, sight),
            Highlight::Blinn => {
                let (base, has_halfway) =
                    Base::blinn(to_light, distance_squared, surface.normal, sight);
                visible = visible & has_halfway;
                base
            }
        };
        visible = visible & base.rough.gt(sight.visible_above);
        let mut strength = falloff.unwrap_or(one).keep(visible);
        if options.seek_highlights && visible.none() {
            return;
        }
        // A zero or overflowed L has a zero base, which shows only where 0⁰ is 1.
        if let (true, Some(squared)) = (options.zero_to_the_zero_is_one, distance_squared) {
            strength = strength.keep(squared.gt(L::splat(2.0 * TINY)) & strength.gt(zero));
        }
        let highlight = base.power(material, options).named("highlight");
        let weight = (highlight * strength).named("specular_weight");
        let sum = if options.one_sum { &mut self.diffuse } else { &mut self.specular };
        *sum = Vec3::uniform(&colors.specular).mul_add(weight, *sum);
    }
}
