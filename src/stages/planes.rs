//! Where the lighting stages leave their results for each other: the first planes of a tile.

use super::tile::Plane;

/// N, in three planes.
pub(crate) const NORMAL: Plane = Plane::FIRST;
/// An 8-bit vertex colour.
pub(crate) const WORD: Plane = NORMAL.plus(3);
/// In the model's frame.
pub(crate) const POSITION: Plane = WORD.plus(1);
/// The vector of each highlight's `Sight`. Phong's is followed by its squared length.
pub(super) const BLINN_SIGHT: Plane = POSITION.plus(3);
pub(super) const PHONG_SIGHT: Plane = BLINN_SIGHT.plus(3);

// These are of the light that is being added. A loop may load or store neighbours together.
/// The front's N·L, times the distance.
pub(super) const ALONG_NORMAL: Plane = PHONG_SIGHT.plus(4);
pub(super) const DISTANCE_SQUARED: Plane = ALONG_NORMAL.plus(1);
/// The front's N·L.
pub(super) const COSINE: Plane = DISTANCE_SQUARED.plus(1);
/// The attenuation times the cone.
pub(super) const FALLOFF: Plane = COSINE.plus(1);
/// Twice a highlight's base, and then what multiplies its power.
pub(super) const GLINT: Plane = FALLOFF.plus(1);
/// A cone's. It is done with before any highlight.
pub(super) const GAP: Plane = GLINT;

/// The sum of that name, for the first side that a call lights.
pub(crate) const LIT: Plane = GLINT.plus(2);

/// How many there are.
pub(crate) const WORKING_PLANES: usize = LIT.index() + 3;

/// Where one side's light is summed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sums {
    /// The diffuse light, and each other term that has no planes of its own.
    pub(crate) lit: Plane,
    pub(crate) ambient: Plane,
    pub(crate) highlight: Plane,
    pub(crate) highlight_alpha: Option<Plane>,
}
