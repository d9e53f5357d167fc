//! Planning how values in the tile reach an output.

use super::planner::Planner;
use super::step::{Number, Rare, Step, Value};
use crate::stages::shading::{Alpha, Packing};
use crate::stages::tile::Plane;
use crate::state::Paint;
use crate::stream::Stream;
use crate::streams::{Format, Handling, Layout, Route};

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
            (true, 1, _) => return self.push(Rare::StoreBytes { to, from: first }),
            (true, _, alpha) => return self.pack(first, alpha, output),
            (false, 4, Value::Plane(plane)) => (plane, 4),
            (false, 4, Value::Number(value)) => {
                let to = self.workspace().plus(3);
                self.push(Rare::Fill { to, channels: 1, value });
                (to, 4)
            }
            (false, channels, _) => (first, channels as u8),
        };
        self.push(Rare::StoreFloats { to, channels, from: [first, fourth] });
    }

    /// Writes 8-bit colours.
    pub(super) fn pack(&mut self, from: Plane, alpha: Value, to: Layout) {
        let painted = |paint| Alpha { paint, ..Alpha::default() };
        let alpha = match alpha {
            Value::Plane(plane) => Alpha { plane: Some(plane), ..painted(Paint::White) },
            Value::Number(Number::One) => painted(Paint::White),
            Value::Number(Number::Zero) => painted(Paint::Black),
            Value::Number(Number::Alpha { is_back, .. }) => {
                Alpha { is_back, ..painted(Paint::Diffuse) }
            }
        };
        self.push(Step::Pack(self.packing_of(from, alpha, to)));
    }

    pub(super) fn packing_of(&self, from: Plane, alpha: Alpha, to: Layout) -> Packing {
        let (is_bgra, stream) = (to.format == Format::Bgra8, to.stream);
        let is_direct = alpha.plane.is_none() && self.reaches(to, Route::Words);
        Packing { from, is_tinted: false, alpha, is_bgra, stream, is_direct }
    }

    /// Encodes as sRGB, adds to what is there, or fetches the alpha that 8-bit colours keep.
    fn handle(&mut self, output: Layout, mut computed: Computed) -> Computed {
        let (Handling { srgb, keep_alpha, add }, first) = (output.handling, computed.first);
        let channels = output.channels_written().min(3) as u8;
        if srgb {
            self.push(Rare::Srgb { first, channels, encodes: true });
        }
        if add {
            let before = self.workspace().plus(4);
            self.fetch_to(output, before, channels.into());
            self.push(Rare::Accumulate { sum: first, more: before, channels });
        } else if keep_alpha && output.format.is_word() {
            let before = self.workspace().plus(4);
            self.fetch_to(output, before, 1);
            self.push(Rare::Unpack { plane: before, is_bgra: false });
            computed.fourth = Value::Plane(before.plus(3));
        }
        computed
    }
}
