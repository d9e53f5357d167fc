//! `base^shininess`, mostly without `pow`.

use core::ops::Range;

use crate::math::TINY;
use crate::simd::{Lanes, each};

/// Each function here takes twice the base, which is what its Newton step leaves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Power {
    /// The quartic is fitted to the highlight's fourth root, which is far smoother than it is.
    /// Otherwise it is the highlight itself, for shininess 0, 1, 2 or 3.
    is_root: bool,
    pub(crate) shininess: f32,
    /// In 2 − 2·base, constant first.
    quartic: [f32; 5],
    /// A highlight shows only above this.
    pub(crate) visible_above: f32,
    /// The quartic holds only up to this, which just a normal longer than 1 can pass. For a
    /// shininess that has no quartic, every base passes it.
    pub(crate) fit_end: f32,
}

impl Power {
    /// For a material that has no highlight.
    pub(crate) const UNUSED: Self = Self {
        is_root: false,
        shininess: 0.0,
        quartic: [0.0; 5],
        visible_above: 0.0,
        fit_end: 0.0,
    };

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn new(shininess: f32) -> Self {
        if let Some(band) = BANDS.iter().find(|band| band.shininess.contains(&shininess)) {
            return band.fit(shininess);
        }
        Self::unfitted(shininess)
    }

    #[inline(never)]
    fn unfitted(shininess: f32) -> Self {
        let faintest =
            if shininess > 0.0 { 2.0 * libm::exp(-FAINTEST / f64::from(shininess)) } else { 0.0 };
        // (1 − gap / 2)^shininess, multiplied out.
        let (fit_end, quartic) = match shininess {
            0.0 => (f32::MAX, [1.0, 0.0, 0.0, 0.0, 0.0]),
            1.0 => (f32::MAX, [1.0, -0.5, 0.0, 0.0, 0.0]),
            2.0 => (f32::MAX, [1.0, -1.0, 0.25, 0.0, 0.0]),
            3.0 => (f32::MAX, [1.0, -1.5, 0.75, -0.125, 0.0]),
            _ => (0.0, [0.0; 5]),
        };
        // Under a huge exponent the threshold would round to a base of 1, and hide that too.
        let visible_above = (faintest as f32).clamp(TINY, 1.999_99);
        Self { is_root: false, shininess, quartic, visible_above, fit_end }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn polynomial<L: Lanes<Scalar = f32>>(&self, twice_base: L) -> L {
        let (gap, [c0, c1, c2, c3]) =
            (L::splat(2.0) - twice_base, each!(i < 4 => L::uniform(self.quartic[i])));
        L::uniform(self.quartic[4])
            .mul_add(gap, c3)
            .mul_add(gap, c2)
            .mul_add(gap, c1)
            .mul_add(gap, c0)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn fitted<L: Lanes<Scalar = f32>>(&self, twice_base: L) -> L {
        let root = self.polynomial(twice_base);
        if self.is_root { (root * root) * (root * root) } else { root }
    }
}

/// By `pow`. With unit normals `largest_base` is 1: rounding can leave a cosine above that, and a
/// huge exponent would make much of it.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn general<L: Lanes>(twice_base: L, shininess: L::Scalar, largest_base: L) -> L {
    // WGSL leaves the power of a base at or below 0 undefined.
    (twice_base * L::splat(0.5)).min(largest_base).max(L::splat(TINY)).pow(L::uniform(shininess))
}

/// `core::array::from_fn` for five elements, in a `const fn`.
macro_rules! five {
    ($index:ident => $element:expr) => {
        five!($index => $element; 0, 1, 2, 3, 4)
    };
    ($index:ident => $element:expr; $($at:literal),*) => {
        [$({ let $index: usize = $at; $element }),*]
    };
}

/// −ln of the faintest highlight that is kept: 2e-5, a tenth of the contract's bound.
const FAINTEST: f64 = 10.82;

/// The ln of the brightest highlight that a fit is trusted with.
const BRIGHTEST: f64 = 2e-3;

/// A range of shininess, and the fit for any shininess `s` in it.
///
/// The fit's `k`th coefficient over `s^k` changes so little with `s` that it is itself a quartic
/// in `1 / s`. Those are found at compile time, and a material only evaluates them.
struct Band {
    shininess: Range<f32>,
    coefficients: [Quartic; 5],
    /// Likewise a quartic in `1 / s`.
    visible_above: Quartic,
}

/// Constant first.
type Quartic = [f64; 5];

// A fit is exact where the highlight is e^−y for five y. These were chosen by a numeric search
// for the least error: 2e-5 with the first, and 6e-5 × max(1, shininess / 128) with the second.
const BROAD: [f64; 5] = [0.051, 0.478, 1.284, 2.762, 5.398];
const SHARP: [f64; 5] = [0.078, 0.713, 2.055, 4.343, 8.621];

static BANDS: [Band; 3] =
    [Band::new(3.7..7.0, BROAD), Band::new(7.0..25.0, BROAD), Band::new(25.0..1000.0, SHARP)];

impl Band {
    const fn new(shininess: Range<f32>, y: [f64; 5]) -> Self {
        const CHEBYSHEV: [f64; 5] = [0.024_472, 0.206_107, 0.5, 0.793_893, 0.975_528];
        let (least, most) = (1.0 / shininess.end as f64, 1.0 / shininess.start as f64);
        let inverses = five!(j => least + (most - least) * CHEBYSHEV[j]);
        let fourth_roots = five!(i => decay(y[i] / 4.0));
        let fits = five!(j => {
            let scaled_gaps = five!(i => (2.0 - 2.0 * decay(y[i] * inverses[j])) / inverses[j]);
            interpolate(scaled_gaps, fourth_roots)
        });
        let coefficients = five!(k => interpolate(inverses, five!(j => fits[j][k])));
        let visible_above = interpolate(inverses, five!(j => 2.0 * decay(FAINTEST * inverses[j])));
        Self { shininess, coefficients, visible_above }
    }

    #[inline]
    fn fit(&self, shininess: f32) -> Power {
        let s = f64::from(shininess);
        let (x, square) = (1.0 / s, s * s);
        let at = |[a, b, c, d, e]: Quartic| (a + b * x) + (x * x) * ((c + d * x) + (x * x) * e);
        let powers = [1.0, s, square, square * s, square * square];
        Power {
            is_root: true,
            shininess,
            quartic: five!(k => (powers[k] * at(self.coefficients[k])) as f32),
            visible_above: at(self.visible_above) as f32,
            fit_end: (2.0 + 2.0 * BRIGHTEST * x) as f32,
        }
    }
}

/// e^−x for x in [0, 3], at compile time.
const fn decay(x: f64) -> f64 {
    let (mut sum, mut order) = (1.0, 30.0);
    while order > 0.0 {
        (sum, order) = (1.0 - sum * x / order, order - 1.0);
    }
    sum
}

/// The quartic through five points, by Newton's divided differences.
const fn interpolate(t: [f64; 5], mut c: [f64; 5]) -> Quartic {
    let mut node = 0;
    while node < 4 {
        c = five!(i => if i > node { (c[i] - c[node]) / (t[i] - t[node]) } else { c[i] });
        node += 1;
    }
    // Horner's rule on Newton's form, with a polynomial for the running value.
    let mut sum = [c[4], 0.0, 0.0, 0.0, 0.0];
    while node > 0 {
        node -= 1;
        let raised = [c[node], sum[0], sum[1], sum[2], sum[3]];
        sum = five!(i => raised[i] - t[node] * sum[i]);
    }
    sum
}
