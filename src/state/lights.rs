//! All the lights of a shader, and what is true of them together.

use alloc::vec::Vec;

use smallvec::SmallVec;

use super::frame::Frame;
use super::light::{PreparedLight, color};
use super::traits::{EARLY_LIGHTS, LightTraits};
use crate::math::matrix::finite;
use crate::scene::{Light, Setting};
use crate::simd::{MAX_LANES, Quad};
use crate::terms::attenuation::Reach;

/// The lights that a shader holds without allocating.
const INLINE_LIGHTS: usize = 8;

/// With no more ranged lights than this, culling costs more than it saves.
const FEW_RANGED: usize = 8;

/// The x, y, z and squared reach of some lights, as four planes.
pub(crate) type Spheres = [[f32; MAX_LANES]; 4];

impl LightTraits {
    #[inline]
    fn with(self, light: &PreparedLight) -> Self {
        Self {
            at_point: self.at_point | light.shape.at_point,
            shines: self.shines | light.shines,
            specular_alpha: self.specular_alpha | (light.specular.as_array()[3] != 0.0),
            ambient_varies: self.ambient_varies | light.shape.ambient,
            ..self
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Lights {
    pub(crate) each: SmallVec<[PreparedLight; INLINE_LIGHTS]>,
    pub(crate) traits: LightTraits,
    /// The scene's ambient light, plus that of its directional lights.
    pub(crate) ambient: Quad,
    /// Empty unless the lights are culled.
    pub(crate) spheres: Vec<Spheres>,
}

impl Lights {
    pub(super) fn set_all(&mut self, lights: &[Light], setting: &Setting, frame: &Frame) {
        self.each.clear();
        self.spheres.clear();
        // Reserving is a call, and room for the spheres now spares `set_one` an allocation.
        if lights.len() > INLINE_LIGHTS {
            self.each.reserve_exact(lights.len());
            self.spheres.reserve_exact(lights.len().div_ceil(MAX_LANES));
        }
        for light in lights {
            let index = self.each.len();
            self.each.push(PreparedLight::BLANK);
            self.each[index].set(light, setting, frame);
        }
        self.summarize(setting);
    }

    pub(super) fn set_one(
        &mut self,
        index: usize,
        light: &Light,
        setting: &Setting,
        frame: &Frame,
    ) {
        let share = |light: &PreparedLight| {
            (LightTraits::default().with(light), light.constant_ambient(), light.shape.reach)
        };
        let prepared = &mut self.each[index];
        let before = share(prepared);
        prepared.set(light, setting, frame);
        let shares_differ = share(prepared) != before;
        if shares_differ {
            self.summarize(setting);
        } else if !self.spheres.is_empty() {
            self.set_sphere(index);
        }
    }

    /// Moves every light into a new frame, whose unit may have been `rescaled`.
    #[inline(always)]
    pub(super) fn place(&mut self, frame: &Frame, rescaled: bool) {
        for light in &mut self.each {
            light.place(frame);
        }
        if rescaled {
            self.each.iter_mut().for_each(|light| light.scale(frame));
        }
        if !self.spheres.is_empty() {
            self.set_spheres();
        }
    }

    #[inline(never)]
    fn summarize(&mut self, setting: &Setting) {
        let (mut any, mut ambient, mut ranged) =
            (LightTraits::default(), color(setting.ambient, 0.0), 0);
        for light in &self.each {
            (any, ambient) = (any.with(light), finite(ambient + light.constant_ambient()));
            ranged += usize::from(light.shape.reach != Reach::Unlimited);
        }
        let leading =
            self.each.iter().take(EARLY_LIGHTS + 1).take_while(|light| !light.shape.at_point);
        (self.traits, self.ambient) =
            (LightTraits { leading: leading.count() as u8, ..any }, ambient);
        self.spheres.clear();
        if ranged > FEW_RANGED {
            self.spheres.resize(self.each.len().div_ceil(MAX_LANES), Spheres::default());
            self.set_spheres();
        }
    }

    #[inline(never)]
    fn set_spheres(&mut self) {
        (0..self.each.len()).for_each(|index| self.set_sphere(index));
    }

    #[inline]
    fn set_sphere(&mut self, index: usize) {
        let light = &self.each[index];
        let mut sphere = light.place.to_array();
        sphere[3] =
            if light.shape.at_point { light.attenuation.reach_squared } else { f32::INFINITY };
        for (plane, value) in self.spheres[index / MAX_LANES].iter_mut().zip(sphere) {
            plane[index % MAX_LANES] = value;
        }
    }
}
