//! The inputs or the outputs of a call. Each is checked as it is added, where the compiler usually
//! knows its format, and the check then costs next to nothing.

#![allow(unsafe_code)]

use core::fmt;
use core::mem::MaybeUninit;

use super::check::check;
use super::signature::Signature;
use super::view::View;
use crate::stream::Stream;

/// Any of the `N` streams from the index `FIRST` on. One that is not there costs nothing.
#[derive(Clone, Copy)]
pub(super) struct Views<'a, Access: Copy, const FIRST: usize, const N: usize> {
    /// It has exactly the streams whose views are set, and describes them.
    signature: Signature,
    /// One of them had a fault, or another length than the rest. It may since have been replaced.
    is_doubtful: bool,
    len: Option<usize>,
    views: [MaybeUninit<View<'a, Access>>; N],
}

impl<Access: Copy, const FIRST: usize, const N: usize> Default for Views<'_, Access, FIRST, N> {
    #[inline(always)]
    fn default() -> Self {
        let views = [const { MaybeUninit::uninit() }; N];
        Self { signature: Signature::default(), is_doubtful: false, len: None, views }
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
        self.len = self.len.or(view.len());
        self.is_doubtful |= check(stream, stream.content(), &view, self.len.unwrap_or(0)).is_err();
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
    pub(super) fn is_doubtful(&self) -> bool {
        self.is_doubtful
    }

    /// That of the first stream that was not a constant.
    #[inline(always)]
    pub(super) fn len(&self) -> Option<usize> {
        self.len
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
