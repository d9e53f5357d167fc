//! Moving a run of the caller's elements to and from registers, a tile at a time.
//!
//! There is no scalar tail. The last register of a run overlaps the one before it, and in a run
//! shorter than a register some lanes repeat a vertex. A vertex that is in two lanes gets the same
//! bits in both, so writing it twice does no harm.

#![allow(unsafe_code)]

use core::marker::PhantomData;
use core::ops::Range;

use super::view::{Exclusive, Shared, Storage, View};
use super::words::{Addresses, Cursor, WIDEST_ROW_STRIDE};
use crate::simd::{Register, each};

/// `count` valid floats in each plane that is not null.
#[derive(Clone, Copy)]
pub(crate) struct Planes<'a, Access> {
    planes: &'a [*mut f32; 4],
    count: usize,
    access: PhantomData<Access>,
}

/// One or more valid elements.
#[derive(Clone, Copy)]
pub(crate) struct Strip<'a, Access> {
    first: *mut u8,
    stride: usize,
    /// Of an element, in bytes.
    size: usize,
    count: usize,
    view: PhantomData<&'a Access>,
}

impl<Access: Copy> View<'_, Access> {
    /// Those of the vertices in `range`, which is not empty. If it is planar, they are the floats of one
    /// `plane`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn strip(
        &self,
        &Range { start, end }: &Range<usize>,
        plane: usize,
    ) -> Strip<'_, Access> {
        let (first, stride, size) = match *self.storage() {
            Storage::Interleaved { first, stride, end, size } if end <= size => {
                (first, stride, self.format().size())
            }
            Storage::Planar(ref planes) if !planes[plane].is_null() => (planes[plane].cast(), 4, 4),
            _ => unreachable!("a call's streams are checked"),
        };
        assert!(start < end && self.len().is_some_and(|len| end <= len));
        Strip {
            first: first.wrapping_add(start * stride),
            stride,
            size,
            count: end - start,
            view: PhantomData,
        }
    }

    /// All its planes, if it is planar.
    #[inline(always)]
    pub(crate) fn planes(&self) -> Option<Planes<'_, Access>> {
        let Storage::Planar(planes) = self.storage() else { return None };
        Some(Planes { planes, count: self.len()?, access: PhantomData })
    }

    #[inline(always)]
    pub(crate) fn constant_value(&self) -> Option<&[f32; 4]> {
        if let Storage::Constant(value) = self.storage() { Some(value) } else { None }
    }
}

impl<Access> Planes<'_, Access> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn firsts<const N: usize>(&self) -> [*mut f32; N] {
        assert!(!self.planes[N - 1].is_null());
        each!(i < N => self.planes[i])
    }
}

impl Planes<'_, Exclusive> {
    /// Writes `map` of the first three planes of `from` to the first `N` planes, which may be the
    /// same ones. There must be at least a register's worth.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn map_from<R: Register, const N: usize>(
        self,
        from: Planes<'_, Shared>,
        map: impl Fn([R; 3]) -> [R; 4],
    ) {
        let (inputs, outputs, count) = (from.firsts::<3>(), self.firsts::<N>(), self.count);
        assert!(count >= R::LANES && count == from.count);
        let last = count - R::LANES;
        macro_rules! load {
            ($at:expr) => {
                // SAFETY: no register starts after the last.
                map(each!(i < 3 => unsafe { inputs[i].add($at).cast::<R>().read_unaligned() }))
            };
        }
        macro_rules! store {
            ($at:expr, $values:expr) => {{
                let values = $values;
                // SAFETY: no register starts after the last.
                let _ = each!(i < N => unsafe { outputs[i].add($at).cast::<R>().write_unaligned(values[i]) });
            }};
        }
        // The two ends overlap the registers between, which are aligned for the first output.
        // They are read first and written last, so that no result is read back.
        let (head, tail) = (load!(0), load!(last));
        let mut at = R::LANES - outputs[0].addr() / 4 % R::LANES;
        while at < last {
            store!(at, load!(at));
            at += R::LANES;
        }
        store!(0, head);
        store!(last, tail);
    }
}

impl<Access> Strip<'_, Access> {
    /// Gives `take` each slot with the first `BYTES` bytes of its elements. Register `w` holds
    /// each element's 32-bit word `w`, and what lies past `BYTES` is unspecified.
    ///
    /// `ROW` is the least of 4, 8 and 16 that holds them: what one load can take.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn read<R: Register, const BYTES: usize, const ROW: usize, Slot>(
        self,
        slots: impl Iterator<Item = Slot>,
        take: impl Fn(Slot, [R; 4]),
    ) {
        let Self { first, stride, size, count, .. } = self;
        assert!(BYTES <= size);
        let mut at = Cursor::<R>::new([0, count.saturating_sub(R::LANES)], stride);
        let has_rows =
            ROW == BYTES || !R::IS_FALLBACK && (ROW - BYTES..=WIDEST_ROW_STRIDE).contains(&stride);
        if count < R::LANES || !has_rows {
            for slot in slots {
                let addresses = Addresses::few(first.wrapping_add(at.advance()), stride, count);
                // SAFETY: only elements are read.
                take(slot, unsafe { addresses.gather::<R, BYTES, BYTES>() });
            }
        } else if stride == BYTES && (BYTES == 4 || BYTES == 12 && R::SPLITS_TRIPLES) {
            for slot in slots {
                let start = first.wrapping_add(at.advance()).cast::<R>();
                let [a, b, c] = each!(i < 3 => {
                    // SAFETY: a register's worth of packed elements is `BYTES / 4` whole registers.
                    unsafe { start.add(i % BYTES.div_ceil(4)).read_unaligned() }
                });
                let [x, y, z] = if BYTES == 4 { [a, b, c] } else { R::split_triples([a, b, c]) };
                take(slot, [x, y, z, z]);
            }
        } else {
            for slot in slots {
                let addresses = Addresses::new(first.wrapping_add(at.advance()), stride);
                // SAFETY: each element but a register's last has a successor, and its row ends within
                // that or in the bytes between them.
                take(slot, unsafe { addresses.gather::<R, BYTES, ROW>() });
            }
        }
    }
}

impl<'a> Strip<'a, Exclusive> {
    /// For the first 1, 4, 12 or 16 bytes of each element. It must be told whether they fill a register.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn writer<R: Register, const BYTES: usize>(
        self,
        is_full: bool,
    ) -> Writer<'a, R, BYTES> {
        let Self { first, stride, size, count, .. } = self;
        assert!(BYTES <= size && (count >= R::LANES || !is_full));
        let at = Cursor::new([0, count.saturating_sub(R::LANES)], stride);
        Writer { first, stride, few: (!is_full).then_some(count), at }
    }
}

/// The inverse of [`Strip::read`].
pub(crate) struct Writer<'a, R, const BYTES: usize> {
    first: *mut u8,
    stride: usize,
    /// How many elements there are, unless they are known to fill a register.
    few: Option<usize>,
    at: Cursor<'a, R>,
}

impl<R: Register, const BYTES: usize> Writer<'_, R, BYTES> {
    /// Writes the next register's vertices.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn write(&mut self, words: [R; 4]) {
        let (start, stride) = (self.first.wrapping_add(self.at.advance()), self.stride);
        // SAFETY: only elements are written.
        unsafe {
            match (BYTES, self.few) {
                (_, Some(count)) => Addresses::few(start, stride, count).scatter::<R, BYTES>(words),
                (1, _) if stride == 1 => {
                    start.copy_from_nonoverlapping(words[0].low_bytes().as_ptr(), R::LANES)
                }
                (4, _) if stride == 4 => start.cast::<R>().write_unaligned(words[0]),
                _ => Addresses::new(start, stride).scatter::<R, BYTES>(words),
            }
        }
    }
}
