//! All that a plan depends on in a call's streams: their formats and how they lie, but not where.

use super::format::{Format, Handling};
use super::view::{Storage, View};
use super::words::WIDEST_ROW_STRIDE;
use crate::stream::{Stream, StreamSet};

/// How a stream lies, if a loop can use it without fetching it first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    /// Vectors of floats, of which each but the last is followed by a word that may be read.
    Rows = 1,
    /// At least three planes of floats.
    Planes = 2,
    /// 8-bit colours that touch.
    Words = 4,
    /// 8-bit colours that do not.
    SpacedWords = 8,
}

impl Route {
    #[inline(always)]
    fn of<Access: Copy>(view: &View<'_, Access>) -> Option<Self> {
        match (*view.storage(), view.format()) {
            (Storage::Planar([_, _, z, _]), _) => (!z.is_null()).then_some(Self::Planes),
            (Storage::Interleaved { stride, .. }, Format::F32x3 | Format::F32x4) => {
                (12..=WIDEST_ROW_STRIDE).contains(&stride).then_some(Self::Rows)
            }
            (Storage::Interleaved { stride, .. }, Format::Rgba8 | Format::Bgra8) => {
                Some(if stride == 4 { Self::Words } else { Self::SpacedWords })
            }
            _ => None,
        }
    }
}

/// Four bits for each stream.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Nibbles(u64);

const _: () = assert!(4 * Stream::ALL.len() <= u64::BITS as usize && Format::ALL.len() < 16);

impl Nibbles {
    #[inline(always)]
    fn get(self, stream: Stream) -> u8 {
        (self.0 >> (4 * stream.index())) as u8 & 15
    }

    /// Whether these routes give a stream that one.
    #[inline(always)]
    pub(super) fn has(self, stream: Stream, route: Route) -> bool {
        self.0 & Self(0).with(stream, route as u8).0 != 0
    }

    #[inline(always)]
    fn with(self, stream: Stream, bits: u8) -> Self {
        Self(self.0 | u64::from(bits) << (4 * stream.index()))
    }
}

/// One stream, as a plan sees it.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub(crate) stream: Stream,
    pub(crate) format: Format,
    pub(crate) handling: Handling,
    pub(crate) route: Option<Route>,
    /// The vertex colours are the word that follows each normal, or the fog starts at the fourth byte of
    /// each front colour.
    pub(crate) is_attached: bool,
}

impl Layout {
    /// An output's channels, less an alpha that it keeps.
    pub(crate) fn channels_written(self) -> usize {
        self.handling.channels_written(self.format)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Signature {
    /// One more than each format's index, and 0 for a stream that is not there.
    formats: Nibbles,
    handlings: Nibbles,
    routes: Nibbles,
}

impl Signature {
    /// It must not have the stream yet.
    #[inline(always)]
    pub(super) fn add<Access: Copy>(&mut self, stream: Stream, view: &View<'_, Access>) {
        let Handling { srgb, keep_alpha, add } = view.handling;
        let handling = u8::from(srgb) | u8::from(keep_alpha) << 1 | u8::from(add) << 2;
        self.formats = self.formats.with(stream, view.format() as u8 + 1);
        self.handlings = self.handlings.with(stream, handling);
        self.routes = self.routes.with(stream, Route::of(view).map_or(0, |route| route as u8));
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, stream: Stream) {
        for nibbles in [&mut self.formats, &mut self.handlings, &mut self.routes] {
            nibbles.0 &= !Nibbles(0).with(stream, 15).0;
        }
    }

    /// See [`Layout::is_attached`].
    #[inline(always)]
    pub(super) fn attach(&mut self, stream: Stream) {
        self.handlings = self.handlings.with(stream, 8);
    }

    /// The two have no stream in common.
    #[inline(always)]
    pub(super) fn union(self, other: Self) -> Self {
        let ([a, b, c], [d, e, f]) = (self.words(), other.words());
        Self { formats: Nibbles(a | d), handlings: Nibbles(b | e), routes: Nibbles(c | f) }
    }

    #[inline(always)]
    pub(crate) fn words(self) -> [u64; 3] {
        let Self { formats, handlings, routes } = self;
        [formats.0, handlings.0, routes.0]
    }

    #[inline(always)]
    pub(crate) fn has(self, stream: Stream) -> bool {
        self.formats.get(stream) != 0
    }

    #[inline(always)]
    pub(super) fn routes(self) -> Nibbles {
        self.routes
    }

    #[inline(never)]
    pub(crate) fn streams(self) -> StreamSet {
        Stream::ALL.iter().copied().filter(|&stream| self.has(stream)).collect()
    }

    #[inline(never)]
    pub(crate) fn get(&self, stream: Stream) -> Option<Layout> {
        let format = *Format::ALL.get(usize::from(self.formats.get(stream)).checked_sub(1)?)?;
        let [srgb, keep_alpha, add, is_attached] =
            [1, 2, 4, 8].map(|bit| self.handlings.get(stream) & bit != 0);
        let routes = [Route::Rows, Route::Planes, Route::Words, Route::SpacedWords];
        let route = routes.into_iter().find(|&route| route as u8 == self.routes.get(stream));
        Some(Layout {
            stream,
            format,
            handling: Handling { srgb, keep_alpha, add },
            route,
            is_attached,
        })
    }
}
