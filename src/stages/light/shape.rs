//! What is a constant in each copy of the light loop.

use crate::scene::Highlight;
use crate::state::{Kinds, Normalizing, State};

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub(crate) kinds: Kinds,
    pub(crate) highlight: Highlight,
    pub(crate) two_sided: bool,
    /// There is exactly one light, and its highlight is not apart. So there is no tint.
    pub(crate) is_lone: bool,
}

impl Shape {
    /// It has every sum and every output that any copy has.
    pub(super) const GENERAL: Self =
        Self { kinds: Kinds::Any, highlight: Highlight::Blinn, two_sided: false, is_lone: false };

    #[inline(always)]
    pub(crate) fn sides(self) -> usize {
        1 + usize::from(self.two_sided)
    }

    #[inline(always)]
    pub(super) fn is_general(self) -> bool {
        self.kinds == Kinds::Any
    }

    #[inline(always)]
    pub(super) fn has_points(self) -> bool {
        self.kinds != Kinds::Directional
    }

    #[inline(always)]
    pub(super) fn has_ambient(self) -> bool {
        self.kinds >= Kinds::Ranged
    }

    #[inline(always)]
    pub(super) fn shines(self) -> bool {
        self.highlight != Highlight::None
    }

    /// The graphics APIs all use Blinn's highlight. So Phong's own copies are only for normals that are
    /// normalised, as they are by default, and for a shininess that has a fit.
    #[inline(always)]
    pub(super) fn is_plain_phong(self) -> bool {
        self.highlight == Highlight::Phong && !self.is_general()
    }

    #[inline(always)]
    pub(super) fn normals(self, state: &State) -> Normalizing {
        match self.highlight {
            _ if self.is_plain_phong() => Normalizing::Roughly,
            Highlight::Blinn
                if !self.is_general() && state.traits.normalizing != Normalizing::No =>
            {
                Normalizing::Exactly
            }
            Highlight::Blinn if !self.is_general() => Normalizing::No,
            _ => state.traits.normalizing,
        }
    }

    #[inline(always)]
    pub(super) fn has_specular_output(self) -> bool {
        self.highlight == Highlight::Blinn && !self.two_sided
    }

    /// A copy that has much arithmetic loses little by calling code that it shares with others.
    #[inline(always)]
    pub(super) fn shares_code(self) -> bool {
        self.is_general() || self.two_sided && self.has_points()
    }
}
