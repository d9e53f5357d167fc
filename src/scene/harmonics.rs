//! Ambient light that varies with the normal.

use super::Rgb;

/// Ambient light as nine spherical-harmonic coefficients per channel.
///
/// They multiply plain polynomials of the normal, in the space of the lights: the basis constants
/// and the cosine lobe are already folded in, as Unity has them.
///
/// ```
/// let sky = vertexlight::Harmonics::sky_and_ground([0.0, 1.0, 0.0], [0.4, 0.5, 0.8], [0.1; 3]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Harmonics {
    pub(crate) coefficients: [Rgb; 9],
    /// The least that the sum can be.
    pub(crate) floor: f32,
}

impl Harmonics {
    /// The colours that multiply 1, x, y, z, xy, yz, z², zx and x² − y². The sum is not clamped.
    pub fn from_polynomial(coefficients: [[f32; 3]; 9]) -> Self {
        Self { coefficients, floor: f32::MIN }
    }

    /// The colours that multiply 1, y, z, x, xy, yz, 3z² − 1, zx and x² − y²: the order of
    /// Unity's `SphericalHarmonicsL2`. As in Unity, the sum is clamped at 0.
    pub fn from_l2(coefficients: [[f32; 3]; 9]) -> Self {
        let [one, y, z, x, xy, yz, zonal, zx, xx_yy] = coefficients;
        let constant = [0, 1, 2].map(|channel| one[channel] - zonal[channel]);
        Self::from_polynomial([constant, x, y, z, xy, yz, zonal.map(|c| 3.0 * c), zx, xx_yy])
            .with_clamp()
    }

    /// `sky` on a normal that points `up`, `ground` on its opposite, and a blend between.
    /// `up` has any length; a zero one gives their mean everywhere.
    pub fn sky_and_ground(up: [f32; 3], sky: [f32; 3], ground: [f32; 3]) -> Self {
        let length = libm::sqrt(up.iter().map(|&x| f64::from(x) * f64::from(x)).sum());
        let mut coefficients = [[0.0; 3]; 9];
        for channel in 0..3 {
            let (sky, ground) = (0.5 * sky[channel], 0.5 * ground[channel]);
            coefficients[0][channel] = sky + ground;
            for axis in 0..3 {
                let share = f64::from(up[axis]) / length.max(f64::MIN_POSITIVE);
                coefficients[1 + axis][channel] = (sky - ground) * share as f32;
            }
        }
        Self::from_polynomial(coefficients)
    }

    /// Clamps the sum at 0, so that ringing in the harmonics cannot take other light away.
    #[must_use]
    pub fn with_clamp(self) -> Self {
        Self { floor: 0.0, ..self }
    }

    /// The colours, in the order of [`from_polynomial`](Self::from_polynomial).
    pub fn polynomial(&self) -> [[f32; 3]; 9] {
        self.coefficients
    }
}
