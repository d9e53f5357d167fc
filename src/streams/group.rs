//! Walking some of a call's vertices, a register at a time.
//!
//! There is no scalar tail. The last group overlaps the one before it, and in a call shorter than a
//! register some lanes repeat a vertex. A vertex that is in two lanes gets the same bits in both, so writing
//! it twice does no harm.

use core::hint::cold_path;
use core::marker::PhantomData;
use core::ops::Range;

use crate::simd::Register;

/// The groups that cover some vertices.
#[derive(Clone, Copy)]
pub(super) struct Groups<R> {
    /// The vertices at which the first and the last start.
    first: usize,
    last: usize,
    last_offset: usize,
    lanes: PhantomData<R>,
}

/// One register's worth of consecutive vertices.
#[derive(Clone, Copy)]
pub(crate) struct Group<R> {
    offset: usize,
    start: usize,
    is_last: bool,
    // Those of its `Groups`.
    last: usize,
    last_offset: usize,
    lanes: PhantomData<R>,
}

impl<R: Register> Groups<R> {
    #[inline(always)]
    pub(super) fn new(Range { start: first, end }: Range<usize>) -> Self {
        assert!(first < end);
        let last_offset = (end - first - 1) / R::LANES * R::LANES;
        Self { first, last: end.saturating_sub(R::LANES), last_offset, lanes: PhantomData }
    }

    /// The vertex at which the last starts.
    #[inline(always)]
    pub(super) fn last(self) -> usize {
        self.last
    }

    /// The test that ends the loop also finds the last group, so the others pay nothing for it.
    #[inline(always)]
    pub(super) fn iter(self) -> impl Iterator<Item = Group<R>> {
        let Self { first, last, last_offset, lanes } = self;
        let (mut offset, mut start) = (0, first);
        core::iter::from_fn(
            #[inline(always)]
            move || {
                let mut group = Group { offset, start, is_last: false, last, last_offset, lanes };
                if offset >= last_offset {
                    cold_path();
                    if offset > last_offset {
                        return None;
                    }
                    (group.start, group.is_last) = (last, true);
                }
                (offset, start) = (offset + R::LANES, group.start + R::LANES);
                Some(group)
            },
        )
    }

    /// The vertex at which one of its own groups starts, which is no later than the last's.
    #[inline(always)]
    pub(super) fn start_of(self, group: Group<R>) -> usize {
        assert!(group.last == self.last);
        group.start
    }
}

impl<R: Register> Group<R> {
    /// The lanes of the groups before it.
    #[inline(always)]
    pub(crate) fn offset(self) -> usize {
        self.offset
    }

    /// The offset of the last group of the same vertices.
    #[inline(always)]
    pub(crate) fn last_offset(self) -> usize {
        self.last_offset
    }

    #[inline(always)]
    pub(super) fn is_last(self) -> bool {
        self.is_last
    }
}
