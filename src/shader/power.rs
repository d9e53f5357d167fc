//! Choosing how a material's highlight is raised to its shininess.

use crate::kernel::options::Power;
use crate::math::TINY;

/// −ln of the faintest highlight that is kept: 2e-5, a tenth of the contract's bound.
const FAINTEST: f64 = 10.82;

/// The test for that sees a base that may be this much too small.
const ROUGH: f64 = 1.0 - 4e-4;

/// The fit is exact where the highlight is e^−y for these five y. They were chosen by a numeric
/// search for the least error over each band of shininess.
struct Band {
    below: f32,
    y: [f64; 5],
    /// e^(−y/4), the highlight's fourth root.
    root: [f64; 5],
}

const FITS_FROM: f32 = 3.7;

/// The fit is within 2e-5 in the first band, and 6e-5 × max(1, shininess / 128) in the second.
const BANDS: [Band; 2] = [
    Band::new(25.0, [0.051, 0.478, 1.284, 2.762, 5.398]),
    Band::new(1000.0, [0.078, 0.713, 2.055, 4.343, 8.621]),
];

impl Band {
    const fn new(below: f32, y: [f64; 5]) -> Self {
        let (mut root, mut i) = ([0.0; 5], 0);
        while i < 5 {
            root[i] = decay(y[i] / 4.0);
            i += 1;
        }
        Self { below, y, root }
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
    let per_y = 1.0 / f64::from(shininess);
    if bounded
        && shininess >= FITS_FROM
        && let Some(band) = BANDS.iter().find(|band| shininess < band.below)
    {
        let mut gaps = [0.0; 5];
        for (gap, y) in gaps.iter_mut().zip(band.y) {
            *gap = 2.0 - 2.0 * decay(per_y * y);
        }
        let visible_above = (decay(per_y * FAINTEST) * ROUGH) as f32;
        return Plan { power: Power::Fitted, fit: interpolate(gaps, band.root), visible_above };
    }

    let visible_above = if shininess > 0.0 {
        ((libm::exp(-per_y * FAINTEST) * ROUGH) as f32).max(TINY)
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

/// e^−x for x in [0, 6]: a Taylor series at x / 16, squared four times. Far quicker than `exp`,
/// and good to 2e-8 up to x = 1.5, where the nodes lie.
#[inline]
const fn decay(x: f64) -> f64 {
    let x = x * (-1.0 / 16.0);
    let square = x * x;
    let tail = (1.0 / 24.0 + x * (1.0 / 120.0)) * square + (0.5 + x * (1.0 / 6.0));
    let root16 = tail * square + (1.0 + x);
    let root4 = (root16 * root16) * (root16 * root16);
    (root4 * root4) * (root4 * root4)
}

/// The quartic through five points, constant first, by Newton's divided differences.
#[inline]
fn interpolate(t: [f64; 5], mut c: [f64; 5]) -> [f32; 5] {
    for order in 1..5 {
        for i in (order..5).rev() {
            c[i] = (c[i] - c[i - 1]) / (t[i] - t[i - order]);
        }
    }
    for node in (0..4).rev() {
        for i in node..4 {
            c[i] -= t[node] * c[i + 1];
        }
    }
    [c[0] as f32, c[1] as f32, c[2] as f32, c[3] as f32, c[4] as f32]
}
