//! One side's material, as the kernel wants it.

use super::power;
use crate::error::Stream;
use crate::kernel::constants::{LightColors, MaterialConstants};
use crate::kernel::options::Power;
use crate::scene::{ColorSource, Facing, Highlight, Light, Material, Normals, Rgb, Setting, Term};
use crate::simd::each;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Side {
    pub(crate) material: Material,
    pub(crate) constants: MaterialConstants<f32>,
    /// By term: the material's colour, or white where a vertex colour replaces it.
    factors: [Rgb; 4],
    pub(super) tints: [Option<Stream>; 4],
    /// `None` also where the specular colour is black.
    pub(super) highlight: Highlight,
    pub(super) power: Power,
    /// Neither the material nor any light rules out [`Options::one_sum`](crate::kernel::options::Options::one_sum).
    pub(super) one_sum: bool,
}

impl Side {
    /// [`under`](Self::under) completes it.
    #[inline]
    pub(super) fn new(material: &Material, normals: Normals) -> Self {
        let mut factors = material.colors;
        let (mut tints, mut missing_colors) = ([None; 4], [[1.0; 3]; 4]);
        let (mut alpha, mut missing_alpha) = (material.alpha, 1.0);
        for (term, source) in material.sources.into_iter().enumerate() {
            let (stream, replaces) = match source {
                ColorSource::Material => continue,
                ColorSource::Colors => (Stream::Colors, true),
                ColorSource::SecondColors => (Stream::SecondColors, true),
                ColorSource::MaterialTimesColors => (Stream::Colors, false),
                ColorSource::MaterialTimesSecondColors => (Stream::SecondColors, false),
            };
            tints[term] = Some(stream);
            if replaces {
                core::mem::swap(&mut factors[term], &mut missing_colors[term]);
                if term == Term::Diffuse as usize {
                    core::mem::swap(&mut alpha, &mut missing_alpha);
                }
            }
        }

        let (shininess, bounded) = (material.shininess, normals == Normals::Normalized);
        let plan = power::plan(shininess, bounded, material.zero_to_the_zero_is_one);
        let constants = MaterialConstants {
            emissive: factors[Term::Emissive as usize],
            ambient: factors[Term::Ambient as usize],
            alpha,
            missing_colors,
            missing_alpha,
            facing_above: match material.facing {
                Facing::Front => 0.0,
                Facing::FrontOrEdge => -f32::MIN_POSITIVE,
                Facing::Any => f32::MIN,
            },
            visible_above: plan.visible_above,
            shininess,
            fit: plan.fit,

            ..MaterialConstants::default()
        };
        let shines = factors[Term::Specular as usize] != [0.0; 3];
        let highlight = if shines { material.highlight } else { Highlight::None };
        let material = *material;
        Self { material, constants, factors, tints, highlight, power: plan.power, one_sum: false }
    }

    /// Takes in the scene, and gives each light its colours on this side.
    #[inline]
    pub(super) fn under<'a>(
        &mut self,
        setting: &Setting,
        lights: impl Iterator<Item = (&'a Light, &'a mut LightColors<f32>)>,
    ) {
        let [emissive, ambient, diffuse, specular] = self.factors;
        let constants = &mut self.constants;
        constants.scene_ambient = product(ambient, setting.ambient);
        // Adding 0 rules out −0, which a skipped light would keep and an unskipped one would not.
        constants.unlit = each!(i < 3 => emissive[i] + constants.scene_ambient[i] + 0.0);
        (constants.floor, constants.ceiling) =
            if setting.clamp { (0.0, 1.0) } else { (f32::MIN, f32::MAX) };

        self.one_sum = self.tints == [None; 4] && not_negative(constants.unlit);
        for (light, colors) in lights {
            let ambient = light.ambient.map_or([0.0; 3], |color| product(color, ambient));
            *colors = LightColors { ambient, ..LightColors::default() };
            if !light.has_no_direction() {
                colors.diffuse = product(light.diffuse, diffuse);
                colors.specular = product(light.specular, specular);
            }
            self.one_sum &= (ambient == [0.0; 3])
                & not_negative(colors.diffuse)
                & not_negative(colors.specular);
        }
    }
}

#[inline]
fn product(a: Rgb, b: Rgb) -> Rgb {
    let channel = |i: usize| (a[i] * b[i]).clamp(f32::MIN, f32::MAX);
    [channel(0), channel(1), channel(2)]
}

#[inline]
fn not_negative([r, g, b]: Rgb) -> bool {
    (r >= 0.0) & (g >= 0.0) & (b >= 0.0)
}
