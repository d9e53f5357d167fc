//! Choosing how a material's highlight is raised to its shininess.

use crate::kernel::options::Power;
use crate::math::TINY;

/// −ln of the faintest highlight that is kept: 2e-5, a tenth of the contract's bound.
const FAINTEST: f64 = 10.82;

/// The fit is exact where the highlight is e^−y for these five y. They were chosen by a numeric
/// search for the least error over each band of shininess.
struct Band {
    below: f32,
    power: Power,
    y: [f64; 5],
    /// e^(−y/4), the highlight's fourth root.
    root: [f64; 5],
}

const FITS_FROM: f32 = 3.7;

/// The fit is within 2e-5 up to shininess 50, 4e-5 at 128, and 1.5e-4 at 2000.
const BANDS: [Band; 3] = [
    Band::new(7.5, Power::FittedToRoot, [0.05, 0.378, 1.253, 2.705, 5.165]),
    Band::new(50.0, Power::Fitted, [0.042, 0.455, 1.339, 2.862, 5.724]),
    Band::new(2000.0, Power::Fitted, [0.078, 0.679, 2.003, 4.211, 8.228]),
];

impl Band {
    const fn new(below: f32, power: Power, y: [f64; 5]) -> Self {
        let (mut root, mut i) = ([0.0; 5], 0);
        while i < 5 {
            root[i] = decay(y[i] / 4.0);
            i += 1;
        }
        Self { below, power, y, root }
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
    let per_y = 2.0 / f64::from(shininess);
    if bounded
        && shininess >= FITS_FROM
        && let Some(band) = BANDS.iter().find(|band| shininess < band.below)
    {
        let rate = if band.power == Power::Fitted { per_y } else { per_y / 2.0 };
        let mut t = [0.0; 5];
        for (t, y) in t.iter_mut().zip(band.y) {
            *t = 1.0 - decay(rate * y);
        }
        let visible_above = decay(per_y * FAINTEST) as f32;
        return Plan { power: band.power, fit: interpolate(t, band.root), visible_above };
    }

    let whole = [1, 2, 3].into_iter().find(|&whole| f32::from(whole) == shininess);
    let visible_above = if shininess > 0.0 {
        // Held under 1, or a huge shininess would hide the very peak.
        (libm::exp(-per_y * FAINTEST) as f32).clamp(TINY, 1.0 - 1e-6)
    } else if shininess == 0.0 && zero_to_the_zero_is_one {
        -1.0
    } else {
        TINY
    };
    Plan { power: whole.map_or(Power::General, Power::Whole), fit: [0.0; 5], visible_above }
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
    c.map(|coefficient| coefficient as f32)
}
