//! One light on one group of vertices.
//!
//! Every shortcut stands for adding zero to each lane, so a vertex gets the same bits whether
//! or not its neighbours let the shortcut be taken.

use super::constants::{FrameConstants, LightColors, LightConstants, MaterialConstants};
use super::options::{Options, Reach, Shape};
use super::specular::{self, Base, Ray, Sight};
use super::{attenuation, diffuse, normal};
use crate::math::{TINY, Vec3};
use crate::scene::Highlight;
use crate::simd::{Lanes, Mask};

/// Vertices in the frame, as every light sees them.
#[derive(Clone, Copy)]
pub(crate) struct Surface<L> {
    pub(crate) position: Vec3<L>,
    pub(crate) normal: Vec3<L>,
    /// Unused under Lambert.
    pub(crate) sight: Sight<L>,
}

impl<L: Lanes> Surface<L> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn new(
        position: Vec3<L>,
        normal: Vec3<L>,
        frame: &FrameConstants<L::Scalar>,
        material: &MaterialConstants<L::Scalar>,
        options: &Options,
    ) -> Self {
        let position = normal::position(position, frame, options.distortion);
        let normal = normal::normal(normal, frame, options);
        let viewer = Vec3::uniform(&frame.viewer);
        let to_viewer = if options.viewer_at_point { viewer - position } else { viewer };
        let sight = match options.highlight {
            Highlight::None => Sight::blind(),
            _ => specular::sight(to_viewer, &normal, material, options),
        };
        Self { position, normal: normal.vector, sight }
    }

    /// Whether [`Sums::add`] would add zero to every lane, because the light is behind them or out of range.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn is_unlit_by(
        &self,
        shape: Shape,
        light: &LightConstants<L::Scalar>,
        material: &MaterialConstants<L::Scalar>,
    ) -> bool {
        let to_light = self.towards(shape, light);
        let faces = self.normal.dot(to_light).gt(L::uniform(material.facing_above));
        if shape.reach == Reach::Unlimited {
            return faces.none() & !shape.ambient;
        }
        let reached = L::uniform(light.reach_squared).gt(to_light.length_squared());
        if shape.ambient { reached.none() } else { (faces & reached).none() }
    }

    /// Unit for a directional light, and otherwise as long as the distance.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn towards(&self, shape: Shape, light: &LightConstants<L::Scalar>) -> Vec3<L> {
        let place = Vec3::uniform(&light.place);
        if shape.at_point { place - self.position } else { place }.named("to_light")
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
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn new(
        normal: Vec3<L>,
        frame: &FrameConstants<L::Scalar>,
        material: &MaterialConstants<L::Scalar>,
        options: &Options,
    ) -> Self {
        let mut ambient = Vec3::uniform(&material.scene_ambient);
        if options.harmonics {
            ambient =
                ambient + diffuse::harmonics(normal, frame) * Vec3::uniform(&material.ambient);
        }
        let diffuse = if options.one_sum { Vec3::uniform(&material.unlit) } else { Vec3::zero() };
        Self { ambient, diffuse, specular: Vec3::zero() }
    }

    /// Adds `attenuation · cone · (Ma·La + Md·Ld·(N·L)⁺ + Ms·Ls·facing·highlight)`.
    #[cfg_attr(not(unoptimized), inline(always))]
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
        let to_light = surface.towards(shape, light);
        let along_normal = surface.normal.dot(to_light).named("light_along_normal");

        // For a directional light these stay 1, and the compiler drops what they multiply.
        let (mut distance_squared, mut inverse_distance, mut falloff) = (one, one, one);
        if shape.at_point {
            distance_squared = to_light.length_squared().named("distance_squared");
            // A cone's edge needs L to the last bit.
            let inverse = if shape.cone.is_some() {
                distance_squared.rsqrt()
            } else {
                distance_squared.rsqrt_estimate()
            };
            inverse_distance = inverse.named("inverse_distance");
            falloff = attenuation::by_distance(distance_squared, inverse_distance, light, shape)
                .named("attenuation");
        }
        if let Some(power) = shape.cone {
            let gap = attenuation::cone_gap(to_light, distance_squared, inverse_distance, light)
                .named("gap");
            falloff = attenuation::within_cone(falloff, gap, &light.cone, power).named("falloff");
        }

        if shape.ambient && !options.one_sum {
            self.ambient = Vec3::uniform(&colors.ambient).mul_add(falloff.max(zero), self.ambient);
        }
        let weight = diffuse::lambert(along_normal * inverse_distance, falloff, options)
            .named("diffuse_weight");
        self.diffuse = Vec3::uniform(&colors.diffuse).mul_add(weight, self.diffuse);

        let (sight, faces) = (&surface.sight, along_normal.gt(L::uniform(material.facing_above)));
        let ray = Ray { to_light, distance_squared, is_unit: !shape.at_point };
        let (base, possible) = match options.highlight {
            Highlight::None => return,
            Highlight::Phong => (Base::phong(&ray, sight), faces),
            Highlight::Blinn => {
                let (base, has_halfway) = Base::blinn(&ray, surface.normal, sight);
                (base, faces & has_halfway)
            }
        };
        let visible = possible & base.rough.gt(sight.visible_above);
        let mut strength = falloff.keep(visible);
        if options.seek_highlights && visible.none() {
            return;
        }
        // A zero L has a zero base, which shows only where 0⁰ is 1.
        if options.zero_to_the_zero_is_one && shape.at_point {
            strength = strength.keep(distance_squared.gt(L::splat(2.0 * TINY)));
        }
        // A lane with no strength may have an infinite highlight, and the NaN must become 0.
        let weight = (base.power(material, options).named("highlight") * strength)
            .max(zero)
            .named("specular_weight");
        let sum = if options.one_sum { &mut self.diffuse } else { &mut self.specular };
        *sum = Vec3::uniform(&colors.specular).mul_add(weight, *sum);
    }
}
