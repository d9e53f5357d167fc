//! Planning how values in the tile reach an output.

use super::planner::Planner;
use super::step::{Step, Value};
use crate::stages::tile::Plane;
use crate::stream::Stream;
use crate::streams::{Format, Handling, Layout};

/// Where an output's values will be, once they are computed.
#[derive(Clone, Copy)]
pub(super) struct Computed {
    pub(super) first: Plane,
    pub(super) fourth: Value,
}

impl Computed {
    /// Consecutive planes that are written as they are.
    pub(super) fn planes(first: Plane) -> Self {
        Self { first, fourth: Value::Plane(first.plus(3)) }
    }
}

impl Planner<'_> {
    pub(super) fn writes_alpha(&self, stream: Stream) -> bool {
        self.stream(stream).is_some_and(|output| output.channels_written() == 4)
    }

    /// Writes an output. This may change its first three planes.
    #[inline(never)]
    pub(super) fn store(&mut self, output: Layout, computed: Computed) {
        let (Computed { first, fourth }, to) = (self.handle(output, computed), output.stream);
        let (fourth, channels) = match (output.format.is_bytes(), output.channels_written(), fourth)
        {
            (true, 1, _) => return self.push(Step::StoreBytes { to, from: first }),
            (true, _, alpha) => {
                self.push(Step::Pack {
                    color: first,
                    alpha,
                    is_bgra: output.format == Format::Bgra8,
                });
                (first, 1)
            }
            (false, 4, Value::Plane(plane)) => (plane, 4),
            (false, 4, Value::Number(value)) => {
                let to = self.workspace().plus(3);
                self.push(Step::Fill { to, channels: 1, value });
                (to, 4)
            }
            (false, channels, _) => (first, channels as u8),
        };
        self.push(Step::StoreFloats { to, channels, from: [first, fourth] });
    }

    /// Encodes as sRGB, adds to what is there, or fetches the alpha that 8-bit colours keep.
    fn handle(&mut self, output: Layout, mut computed: Computed) -> Computed {
        let (Handling { srgb, keep_alpha, add }, first) = (output.handling, computed.first);
        let channels = output.channels_written().min(3) as u8;
        if srgb {
            self.push(Step::Srgb { first, channels, encodes: true });
        }
        if add {
            let before = self.workspace().plus(4);
            self.fetch_to(output, before, channels.into());
            self.push(Step::Accumulate { sum: first, more: before, channels });
        } else if keep_alpha && output.format.is_word() {
            let before = self.workspace().plus(4);
            self.fetch_to(output, before, 1);
            self.push(Step::Unpack { plane: before, is_bgra: false });
            computed.fourth = Value::Plane(before.plus(3));
        }
        computed
    }
}
