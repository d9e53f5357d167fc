//! Highlights.
//!
//! A base is the cosine between two vectors that are not unit. It is squared and divided by their
//! squared lengths, and the exponent is halved: the divider is otherwise idle, and no error of
//! normalising is raised to the power.

use super::constants::MaterialConstants;
use super::normal::Normal;
use super::options::{Options, Power};
use crate::math::{TINY, Vec3};
use crate::scene::Highlight;
use crate::simd::Lanes;

/// |L + V|² at or below this is rounding noise, and H counts as zero.
const OPPOSED: f32 = 1e-12;

/// What every light's highlight needs of the viewer, worked out once per vertex.
#[derive(Clone, Copy)]
pub(crate) struct Sight<L: Lanes> {
    /// Phong: V reflected about N, so that R·V is its product with L. Blinn: unit V.
    vector: Vec3<L>,
    /// The squared length that the base is divided by, besides L's or H's: V's, or N's.
    squared: L,
    /// Neither N nor V is zero.
    pub(super) exists: L::Mask,
}

#[inline(always)]
pub(crate) fn sight<L: Lanes>(
    to_viewer: Vec3<L>,
    normal: &Normal<L>,
    options: &Options,
) -> Sight<L> {
    let to_viewer = to_viewer.named("to_viewer");
    let view_squared = to_viewer.length_squared().named("view_squared");
    let exists = normal.raw_squared.min(view_squared).gt(L::splat(2.0 * TINY));
    let (vector, squared) = if options.highlight == Highlight::Phong {
        // 2(N·V)N − V
        let along = normal.raw.dot(to_viewer).named("view_along_normal");
        let twice = along + along;
        let scale = if options.normalize { twice / normal.raw_squared } else { twice };
        (normal.raw.neg_mul_add(scale, to_viewer), view_squared)
    } else {
        let unit =
            if options.viewer_at_point { to_viewer * view_squared.rsqrt() } else { to_viewer };
        (unit, if options.normalize { normal.vector.dot(normal.vector) } else { L::splat(1.0) })
    };
    Sight { vector: vector.named("sight"), squared: squared.named("sight_squared"), exists }
}

/// `((R·V)⁺)²`. `distance_squared` is `None` where L is unit.
#[inline(always)]
pub(super) fn phong_squared<L: Lanes>(
    to_light: Vec3<L>,
    distance_squared: Option<L>,
    sight: &Sight<L>,
) -> L {
    // `sight` holds the reflection reversed, so a highlight is where the product is negative.
    let product = sight.vector.dot(to_light).min(L::splat(0.0)).named("r_dot_v");
    let lengths = match distance_squared {
        Some(squared) => squared.mul_add(sight.squared, L::splat(TINY)),
        None => sight.squared,
    };
    product / lengths * product
}

/// `((N·H)⁺)²`, and where H is not zero. `distance_squared` is `None` where L is unit.
#[inline(always)]
pub(super) fn blinn_squared<L: Lanes>(
    to_light: Vec3<L>,
    distance_squared: Option<L>,
    normal: Vec3<L>,
    sight: &Sight<L>,
) -> (L, L::Mask) {
    let (half, noise) = match distance_squared {
        // d·(L + V), which spares normalising L. A zero L leaves it under the noise too.
        Some(squared) => (
            sight.vector.mul_add(squared.sqrt(), to_light),
            squared.mul_add(L::splat(OPPOSED), L::splat(4.0 * TINY)),
        ),
        None => (sight.vector + to_light, L::splat(OPPOSED)),
    };
    let half = half.named("halfway");
    let half_squared = half.length_squared().named("halfway_squared");
    let product = normal.dot(half).max(L::splat(0.0)).named("n_dot_h");
    (
        product / half_squared.mul_add(sight.squared, L::splat(TINY)) * product,
        half_squared.gt(noise),
    )
}

/// `base^shininess`, for a base that is visible.
#[inline(always)]
pub(super) fn power<L: Lanes>(
    base_squared: L,
    material: &MaterialConstants<L::Scalar>,
    options: &Options,
) -> L {
    match options.power {
        Power::Fitted => fitted(base_squared, &material.fit),
        Power::FittedToRoot => fitted(base_squared.sqrt(), &material.fit),
        Power::Whole(1) => base_squared.sqrt(),
        Power::Whole(2) => base_squared,
        Power::Whole(_) => base_squared * base_squared.sqrt(),
        Power::General => {
            // Rounding can leave a cosine above 1, and a huge exponent would make much of it.
            let base =
                if options.normalize { base_squared.min(L::splat(1.0)) } else { base_squared };
            base.max(L::splat(TINY)).pow(L::uniform(material.half_shininess))
        }
    }
}

/// A quartic for the highlight's fourth root, which is far smoother than the highlight.
#[inline(always)]
fn fitted<L: Lanes>(x: L, fit: &[L::Scalar; 5]) -> L {
    let t = L::splat(1.0) - x;
    let mut root = L::uniform(fit[4]);
    for &coefficient in fit[..4].iter().rev() {
        root = root.mul_add(t, L::uniform(coefficient));
    }
    let square = root * root;
    square * square
}
