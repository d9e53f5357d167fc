//! Planning how values in the tile reach an output.

use super::{Output, Plan, Step};
use crate::stages::store::Channel;
use crate::stages::tile::Plane;
use crate::streams::{Format, Handling};

/// Where an output's values will be, once they are computed.
#[derive(Clone, Copy)]
pub(super) struct Computed {
    pub(super) first: Plane,
    pub(super) fourth: Channel,
}

impl Computed {
    /// Consecutive planes that are written as they are.
    pub(super) fn planes(first: Plane) -> Self {
        Self { first, fourth: Channel::Plane(first.plus(3)) }
    }
}

impl<'a> Plan<'a> {
    /// Writes an output. This may change its first three planes.
    #[inline(never)]
    pub(super) fn store(&mut self, to: Output<'a>, mut computed: Computed) {
        if !to.handling.is_plain() {
            computed = self.handle(to, computed);
        }
        let (Computed { first, fourth }, channels) = (computed, to.channels_written());
        let (fourth, channels) = match (to.format().is_bytes(), channels, fourth) {
            (true, 1, _) => return self.push(Step::StoreBytes { to, from: first }),
            (true, _, alpha) => {
                self.push(Step::Pack {
                    color: first,
                    alpha,
                    is_bgra: to.format() == Format::Bgra8,
                });
                (first, 1)
            }
            (false, 4, Channel::Plane(plane)) => (plane, 4),
            (false, 4, Channel::Constant(value)) => {
                let to = self.workspace().plus(3);
                self.push(Step::Fill { to, channels: 1, value });
                (to, 4)
            }
            (false, channels, _) => (first, channels),
        };
        self.push(Step::StoreFloats { to, channels, from: [first, fourth] });
    }

    /// Encodes as sRGB, adds to what is there, or fetches the alpha that 8-bit colours keep.
    fn handle(&mut self, to: Output<'a>, mut computed: Computed) -> Computed {
        let (Handling { srgb, keep_alpha, add }, first) = (to.handling, computed.first);
        let (channels, before) = (to.channels_written().min(3), self.workspace().plus(4));
        if srgb {
            self.push(Step::Srgb { first, channels, encodes: true });
        }
        if add {
            self.push(Step::Fetch { from: to.as_shared(), to: before, channels });
            self.push(Step::Accumulate { sum: first, more: before, channels });
        } else if keep_alpha && to.format().is_bytes() && channels == 3 {
            self.push(Step::Fetch { from: to.as_shared(), to: before, channels: 1 });
            self.push(Step::Unpack { plane: before, is_bgra: false });
            computed.fourth = Channel::Plane(before.plus(3));
        }
        computed
    }
}
