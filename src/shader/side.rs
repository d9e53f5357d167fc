//! One side's material, as the kernel wants it.

use core::mem::swap;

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
    /// [`prepare`](Self::prepare) and [`under`](Self::under) complete it. They work in place,
    /// since a copy would have to wait for all that they compute.
    #[inline(always)]
    pub(super) fn unprepared(material: &Material) -> Self {
        Self {
            material: *material,
            constants: MaterialConstants::default(),
            factors: [[0.0; 3]; 4],
            tints: [None; 4],
            highlight: Highlight::None,
            power: Power::General,
            one_sum: false,
        }
    }

    /// All that depends on the material alone, given how normals are treated.
    pub(super) fn prepare(&mut self, normals: Normals) {
        let Self { material, constants, factors, .. } = self;
        let (shininess, bounded) = (material.shininess, normals == Normals::Normalized);
        let plan = power::plan(shininess, bounded, material.zero_to_the_zero_is_one);
        (self.power, constants.fit) = (plan.power, plan.fit);
        (constants.shininess, constants.visible_above) = (shininess, plan.visible_above);
        constants.facing_above = match material.facing {
            Facing::Front => 0.0,
            Facing::FrontOrEdge => -f32::MIN_POSITIVE,
            Facing::Any => f32::MIN,
        };

        (*factors, constants.missing_colors) = (material.colors, [[1.0; 3]; 4]);
        (constants.alpha, constants.missing_alpha) = (material.alpha, 1.0);
        self.tints = [None; 4];
        if material.sources != [ColorSource::Material; 4] {
            self.take_sources();
        }

        let [emissive, ambient, _, specular] = self.factors;
        (self.constants.emissive, self.constants.ambient) = (emissive, ambient);
        let shines = specular != [0.0; 3];
        self.highlight = if shines { self.material.highlight } else { Highlight::None };
    }

    /// A colour that a stream replaces is set aside, for calls that lack the stream.
    fn take_sources(&mut self) {
        let constants = &mut self.constants;
        for (term, source) in self.material.sources.into_iter().enumerate() {
            let (stream, replaces) = match source {
                ColorSource::Material => continue,
                ColorSource::Colors => (Stream::Colors, true),
                ColorSource::SecondColors => (Stream::SecondColors, true),
                ColorSource::MaterialTimesColors => (Stream::Colors, false),
                ColorSource::MaterialTimesSecondColors => (Stream::SecondColors, false),
            };
            self.tints[term] = Some(stream);
            if replaces {
                swap(&mut self.factors[term], &mut constants.missing_colors[term]);
                if term == Term::Diffuse as usize {
                    swap(&mut constants.alpha, &mut constants.missing_alpha);
                }
            }
        }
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
