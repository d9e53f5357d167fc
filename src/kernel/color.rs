//! From the sums of light to the colours written: `surface · (Me + occlusion · lit)`.

use super::constants::MaterialConstants;
use super::light::Sums;
use super::options::{Options, SpecularGoes};
use crate::error::Stream;
use crate::math::Vec3;
use crate::scene::Term;
use crate::simd::{Lanes, each};

/// A group's optional inputs, fetched only when they are wanted.
pub(crate) trait Attributes<L> {
    fn rgb(&self, stream: Stream) -> Option<Vec3<L>>;
    /// `None` also where the stream has three channels.
    fn alpha(&self, stream: Stream) -> Option<L>;
    fn occlusion(&self) -> Option<L>;
}

/// The colour, and the highlight that was kept out of it.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn colors<L: Lanes>(
    sums: &Sums<L>,
    vertex: &impl Attributes<L>,
    material: &MaterialConstants<L::Scalar>,
    options: &Options,
) -> [Vec3<L>; 2] {
    if options.one_sum {
        // Nothing in it is negative, so only overflow and the clamp are left to see to.
        let ceiling = L::uniform(material.ceiling);
        return [Vec3(each!(i < 3 => sums.diffuse.0[i].min(ceiling))), Vec3::zero()];
    }

    let terms = [Vec3::uniform(&material.emissive), sums.ambient, sums.diffuse, sums.specular];
    let [emissive, ambient, diffuse, mut specular] = each!(term < 4 => match options.tints[term] {
        Some(stream) => match vertex.rgb(stream) {
            Some(color) => terms[term] * color,
            None => terms[term] * Vec3::uniform(&material.missing_colors[term]),
        },
        None => terms[term],
    });
    let mut lit = ambient + diffuse;
    if options.specular == SpecularGoes::IntoColor {
        (lit, specular) = (lit + specular, Vec3::zero());
    }
    if let Some(occlusion) = vertex.occlusion() {
        (lit, specular) = (lit * occlusion, specular * occlusion);
    }
    let mut color = emissive + lit.named("lit");
    if let Some(surface) = vertex.rgb(Stream::Surface) {
        (color, specular) = (color * surface, specular * surface);
    }

    let color = color.named("color");
    let color = Vec3(each!(i < 3 => settle(color.0[i], material)));
    if options.specular == SpecularGoes::IntoColor {
        return [color, Vec3::zero()];
    }
    let specular = specular.named("specular");
    [color, Vec3(each!(i < 3 => settle(specular.0[i], material)))]
}

/// The diffuse colour's alpha, times the surface's.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn alpha<L: Lanes>(
    vertex: &impl Attributes<L>,
    material: &MaterialConstants<L::Scalar>,
    options: &Options,
) -> L {
    let mut alpha = L::uniform(material.alpha);
    if let Some(stream) = options.tints[Term::Diffuse as usize] {
        if vertex.rgb(stream).is_none() {
            alpha = alpha * L::uniform(material.missing_alpha);
        } else if let Some(factor) = vertex.alpha(stream) {
            alpha = alpha * factor;
        }
    }
    if !options.one_sum
        && let Some(factor) = vertex.alpha(Stream::Surface)
    {
        alpha = alpha * factor;
    }
    settle(alpha.named("alpha"), material)
}

/// Applies the clamp, or else keeps an overflow finite: +∞ saturates, and −∞ or NaN becomes 0.
#[cfg_attr(not(unoptimized), inline(always))]
fn settle<L: Lanes>(value: L, material: &MaterialConstants<L::Scalar>) -> L {
    // Adding 0 turns −0 into +0. Which of them a sum ends as can depend on a shortcut.
    let kept = (value + L::splat(0.0)).keep(value.gt(L::uniform(material.floor)));
    kept.min(L::uniform(material.ceiling))
}
