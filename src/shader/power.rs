//! Choosing how a material's highlight is raised to its shininess.

use core::ops::Range;

use crate::kernel::options::Power;
use crate::math::TINY;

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

/// The test for that sees a base that may be this much too small.
const ROUGH: f64 = 1.0 - 4e-4;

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
        let visible_above =
            interpolate(inverses, five!(j => decay(FAINTEST * inverses[j]) * ROUGH));
        Self { shininess, coefficients, visible_above }
    }

    #[inline]
    fn plan(&self, shininess: f64) -> Plan {
        let (x, square) = (1.0 / shininess, shininess * shininess);
        let at = |[a, b, c, d, e]: Quartic| (a + b * x) + (x * x) * ((c + d * x) + (x * x) * e);
        let powers = [1.0, shininess, square, square * shininess, square * square];
        Plan {
            power: Power::Fitted,
            fit: five!(k => (powers[k] * at(self.coefficients[k])) as f32),
            visible_above: at(self.visible_above) as f32,
        }
    }
}

pub(super) struct Plan {
    pub(super) power: Power,
    pub(super) fit: [f32; 5],
    pub(super) visible_above: f32,
}

/// `bounded` says that the base cannot pass 1, beyond which a fit is wrong.
#[inline]
pub(super) fn plan(shininess: f32, bounded: bool, zero_to_the_zero_is_one: bool) -> Plan {
    if bounded && let Some(band) = BANDS.iter().find(|band| band.shininess.contains(&shininess)) {
        return band.plan(shininess.into());
    }

    let visible_above = if shininess > 0.0 {
        ((libm::exp(-FAINTEST / f64::from(shininess)) * ROUGH) as f32).max(TINY)
    } else if shininess == 0.0 && zero_to_the_zero_is_one {
        f32::MIN
    } else {
        TINY
    };
    // (1 − gap / 2)^shininess, multiplied out.
    let (power, fit) = match shininess {
        1.0 => (Power::Polynomial, [1.0, -0.5, 0.0, 0.0, 0.0]),
        2.0 => (Power::Polynomial, [1.0, -1.0, 0.25, 0.0, 0.0]),
        3.0 => (Power::Polynomial, [1.0, -1.5, 0.75, -0.125, 0.0]),
        _ => (Power::General, [0.0; 5]),
    };
    Plan { power, fit, visible_above }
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
