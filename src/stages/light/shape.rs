//! What is a constant in each copy of the light loop.

use crate::scene::Highlight;
use crate::state::Kinds;

#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) kinds: Kinds,
    pub(super) highlight: Highlight,
    pub(super) two_sided: bool,
    /// There is exactly one light.
    pub(super) is_lone: bool,
}

impl Shape {
    /// Its sums and its outputs are those of every other.
    pub(super) const GENERAL: Self =
        Self { kinds: Kinds::Any, highlight: Highlight::Blinn, two_sided: false, is_lone: false };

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

    #[inline(always)]
    pub(super) fn has_specular_output(self) -> bool {
        self.highlight == Highlight::Blinn
    }

    /// A copy that has much arithmetic loses little by calling code that it shares with others.
    #[inline(always)]
    pub(super) fn shares_code(self) -> bool {
        self.is_general() || self.two_sided && self.has_points()
    }
}
