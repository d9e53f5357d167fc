//! `base^shininess`, mostly without `pow`.

use core::hint::cold_path;
use core::ops::Range;

use crate::math::TINY;
use crate::simd::{Lanes, Quad, each};

/// Each function here takes twice the base, which is what its Newton step leaves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Power {
    pub(crate) shininess: f32,
    /// So many square roots of the base make a low shininess high enough for a fit.
    roots: u8,
    /// The quartic is fitted to the highlight's fourth root, which is far smoother than it is.
    /// Otherwise it is the highlight itself, for shininess 0, 1, 2 or 3.
    is_root: bool,
    /// In 2 − 2·base, constant first.
    quartic: [f32; 5],
    /// A highlight shows only where a rough base, not twice that, is above this.
    pub(crate) visible_above: f32,
    /// The quartic holds only up to this, which just a normal longer than 1 can pass. For a
    /// shininess that has no quartic, every base passes it.
    pub(crate) fit_end: f32,
}

impl Power {
    /// For a material that has no highlight.
    pub(crate) const UNUSED: Self = Self {
        shininess: 0.0,
        roots: 0,
        is_root: false,
        quartic: [0.0; 5],
        visible_above: 0.0,
        fit_end: 0.0,
    };

    /// Becomes the power of that shininess, where it lies.
    #[inline(always)]
    pub(crate) fn set(&mut self, shininess: f32, zero_to_the_zero_is_one: bool) {
        match Band::of(shininess) {
            Some(band) => *self = band.fit(shininess),
            None => self.set_outside_the_bands(shininess, zero_to_the_zero_is_one),
        }
    }

    /// For a base of at most 1, if a fit is within 2e-5 for this exponent. A cone multiplies a highlight, so the
    /// errors of the two add up.
    #[inline(never)]
    pub(crate) fn closely_fitted(exponent: f32) -> Option<Self> {
        let mut fit = Self::UNUSED;
        fit.set(exponent, false);
        (fit.fit_end > 0.0 && exponent < LEAST_SHARP).then_some(fit)
    }

    #[inline(never)]
    fn set_outside_the_bands(&mut self, shininess: f32, zero_to_the_zero_is_one: bool) {
        let visible_above = match shininess > 0.0 {
            true => ((MARGIN * libm::exp(-FAINTEST / f64::from(shininess))) as f32).max(TINY),
            false if shininess == 0.0 && zero_to_the_zero_is_one => f32::MIN,
            false => TINY,
        };
        let unfitted = Self { shininess, visible_above, ..Self::UNUSED };
        // (1 − gap / 2)^shininess, multiplied out.
        let exact = |quartic| Self { quartic, fit_end: f32::MAX, ..unfitted };
        let of_roots = |roots: u8| {
            let raised = shininess * f32::from(1_u8 << roots);
            let fit = Band::of(raised)?.fit(raised);
            let fit_end = 2.0 + (fit.fit_end - 2.0) * raised / shininess;
            Some(Self { shininess, roots, visible_above, fit_end, ..fit })
        };
        *self = match shininess {
            0.0 => exact([1.0, 0.0, 0.0, 0.0, 0.0]),
            1.0 => exact([1.0, -0.5, 0.0, 0.0, 0.0]),
            2.0 => exact([1.0, -1.0, 0.25, 0.0, 0.0]),
            3.0 => exact([1.0, -1.5, 0.75, -0.125, 0.0]),
            _ => (1..=MOST_ROOTS).find_map(of_roots).unwrap_or(unfitted),
        };
    }

    /// Itself, if its quartic is of the fourth root and takes the base as it is. A loop then knows that.
    #[inline(always)]
    pub(crate) fn usual(&self) -> Option<Self> {
        (self.roots == 0 && self.is_root).then_some(Self { roots: 0, is_root: true, ..*self })
    }

    /// Whether 0⁰ is 1, so that every base has a highlight.
    #[inline(always)]
    pub(crate) fn shows_everywhere(&self) -> bool {
        self.visible_above < 0.0
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn fitted<L: Lanes<Scalar = f32>>(&self, mut twice_base: L) -> L {
        for _ in 0..self.roots {
            cold_path();
            twice_base = (twice_base + twice_base).sqrt();
        }
        let (gap, [c0, c1, c2, c3]) =
            (L::splat(2.0) - twice_base, each!(i < 4 => L::uniform(self.quartic[i])));
        let root = L::uniform(self.quartic[4])
            .mul_add(gap, c3)
            .mul_add(gap, c2)
            .mul_add(gap, c1)
            .mul_add(gap, c0);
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

/// Lowers the faintest base by more than the error of a rough one.
const MARGIN: f64 = 1.0 - 5e-4;

/// More would take longer than `pow`.
const MOST_ROOTS: u8 = 3;

/// The ln of the brightest highlight that a fit is trusted with.
const BRIGHTEST: f32 = 2e-3;

/// A range of shininess, and the fit for any shininess `s` in it.
///
/// The fit's `k`th coefficient over `s^k` changes so little with `s` that it is itself a quartic
/// in `1 / s`. Those are found at compile time, and a material only evaluates them.
struct Band {
    shininess: Range<f32>,
    /// By the power of `1 / s`: the fit's first coefficient and `visible_above`, and then its other four.
    terms: [[Quad; 2]; 5],
}

/// Constant first.
type Quartic = [f64; 5];

// A fit is exact where the highlight is e^−y for five y. These were chosen by a numeric search
// for the least error: 2e-5 with the first, and 6e-5 × max(1, shininess / 128) with the second.
const BROAD: [f64; 5] = [0.051, 0.478, 1.284, 2.762, 5.398];
const SHARP: [f64; 5] = [0.078, 0.713, 2.055, 4.343, 8.621];

const LEAST_SHARP: f32 = 25.0;

static BANDS: [Band; 3] = [
    Band::new(3.7..7.0, BROAD),
    Band::new(7.0..LEAST_SHARP, BROAD),
    Band::new(LEAST_SHARP..1000.0, SHARP),
];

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
        let visible_above =
            interpolate(inverses, five!(j => MARGIN * decay(FAINTEST * inverses[j])));
        let terms = five!(power => {
            let [a, b, c, d, e] = five!(k => coefficients[k][power] as f32);
            [Quad::from_array([a, visible_above[power] as f32, 0.0, 0.0]), Quad::from_array([b, c, d, e])]
        });
        Self { shininess, terms }
    }

    #[inline(always)]
    fn of(shininess: f32) -> Option<&'static Self> {
        BANDS.iter().find(|band| band.shininess.contains(&shininess))
    }

    #[inline(always)]
    fn fit(&self, shininess: f32) -> Power {
        let (x, square, [a, b, c, d, e]) = (1.0 / shininess, shininess * shininess, &self.terms);
        let [first, rest] =
            each!(i < 2 => (a[i] + b[i] * x) + ((c[i] + d[i] * x) + e[i] * (x * x)) * (x * x));
        let powers = Quad::from_array([shininess, square, square * shininess, square * square]);
        let ([c0, visible_above, ..], [c1, c2, c3, c4]) =
            (first.to_array(), (rest * powers).to_array());
        let (quartic, fit_end) = ([c0, c1, c2, c3, c4], 2.0 + 2.0 * BRIGHTEST * x);
        Power { shininess, roots: 0, is_root: true, quartic, visible_above, fit_end }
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
