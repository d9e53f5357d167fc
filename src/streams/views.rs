//! The inputs or the outputs of a call. Each is checked as it is added, where the compiler usually
//! knows its format, and the check then costs next to nothing.

#![allow(unsafe_code)]

use core::fmt;
use core::mem::MaybeUninit;

use super::check::check;
use super::signature::Signature;
use super::view::View;
use crate::stream::Stream;

/// The OR and the AND of the lengths of some streams, which are equal if the lengths are. A stream
/// with a fault makes their lowest bits differ. It may since have been replaced.
#[derive(Clone, Copy)]
pub(super) struct Lengths {
    any: usize,
    all: usize,
}

impl Lengths {
    const NONE: Self = Self { any: 0, all: usize::MAX };

    #[inline(always)]
    pub(super) fn and(self, other: Self) -> Self {
        Self { any: self.any | other.any, all: self.all & other.all }
    }

    /// The length of every stream, if there is one and none had a fault.
    #[inline(always)]
    pub(super) fn agreed(self) -> Option<usize> {
        (self.any == self.all).then_some(self.any)
    }
}

/// Any of the `N` streams from the index `FIRST` on. One that is not there costs nothing.
#[derive(Clone, Copy)]
pub(super) struct Views<'a, Access: Copy, const FIRST: usize, const N: usize> {
    /// It has exactly the streams whose views are set, and describes them.
    signature: Signature,
    lengths: Lengths,
    views: [MaybeUninit<View<'a, Access>>; N],
}

impl<Access: Copy, const FIRST: usize, const N: usize> Default for Views<'_, Access, FIRST, N> {
    #[inline(always)]
    fn default() -> Self {
        let views = [const { MaybeUninit::uninit() }; N];
        Self { signature: Signature::default(), lengths: Lengths::NONE, views }
    }
}

impl<'a, Access: Copy, const FIRST: usize, const N: usize> Views<'a, Access, FIRST, N> {
    /// # Panics
    /// If the stream is not one of its own.
    #[inline(always)]
    pub(super) fn set(&mut self, stream: Stream, view: View<'a, Access>) {
        self.views[stream.index().wrapping_sub(FIRST)].write(view);
        if self.signature.has(stream) {
            self.signature.remove(stream);
        }
        self.signature.add(stream, &view);
        // Without a branch, which would leave the compiler unsure of all that follows.
        let doubt =
            usize::from(check(stream, stream.content(), &view, view.len().unwrap_or(0)).is_err());
        let own = view.len().map_or(Lengths::NONE, |len| Lengths { any: len, all: len });
        self.lengths = self.lengths.and(Lengths { any: own.any | doubt, all: own.all & !doubt });
    }

    #[inline(always)]
    pub(super) fn get(&self, stream: Stream) -> Option<&View<'a, Access>> {
        // SAFETY: it has the stream.
        self.signature.has(stream).then(|| unsafe { self.get_unchecked(stream) })
    }

    /// # Safety
    /// Its signature has the stream.
    #[inline(always)]
    pub(super) unsafe fn get_unchecked(&self, stream: Stream) -> &View<'a, Access> {
        // SAFETY: `set` wrote the view, at an index that it checked.
        unsafe { self.views.get_unchecked(stream.index() - FIRST).assume_init_ref() }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Stream, &View<'a, Access>)> {
        Stream::ALL.iter().filter_map(|&stream| Some((stream, self.get(stream)?)))
    }

    #[inline(always)]
    pub(super) fn signature(&self) -> Signature {
        self.signature
    }

    #[inline(always)]
    pub(super) fn lengths(&self) -> Lengths {
        self.lengths
    }

    /// As [`View::split_at`].
    pub(super) fn split_at(&self, index: usize) -> (Self, Self) {
        let (mut head, mut tail) = (Self::default(), Self::default());
        for (stream, view) in self.iter() {
            let halves = view.split_at(index);
            head.set(stream, halves.0);
            tail.set(stream, halves.1);
        }
        (head, tail)
    }
}

impl<Access: Copy + fmt::Debug, const FIRST: usize, const N: usize> fmt::Debug
    for Views<'_, Access, FIRST, N>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
