//! Moving a run of the caller's elements to and from registers, a tile at a time.

#![allow(unsafe_code)]

use core::marker::PhantomData;

use super::group::{Group, Groups};
use super::portion::Portion;
use super::view::{Exclusive, Shared, Storage, View};
use super::words::{Addresses, WIDEST_ROW_STRIDE};
use crate::simd::{Register, each};
use crate::stream::Stream;

/// `count` valid floats in each plane that is not null.
#[derive(Clone, Copy)]
pub(crate) struct Planes<'a, Access> {
    planes: &'a [*mut f32; 4],
    count: usize,
    access: PhantomData<Access>,
}

/// One stream's elements for a portion. Each of its groups has valid ones.
#[derive(Clone, Copy)]
pub(crate) struct Strip<'a, R, Access> {
    first: *mut u8,
    stride: usize,
    /// Of an element, in bytes.
    size: usize,
    /// Of the whole call, which is at least one.
    count: usize,
    groups: Groups<R>,
    memory: PhantomData<&'a Access>,
}

impl<'a, R: Register> Portion<'a, R> {
    /// An input, or what an output holds. If it is planar, the elements are the floats of one `plane`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn input(&self, stream: Stream, plane: usize) -> Option<Strip<'a, R, Shared>> {
        self.strip(self.call.view(stream)?, plane)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn output(&self, stream: Stream, plane: usize) -> Option<Strip<'a, R, Exclusive>> {
        self.strip(self.call.output(stream)?, plane)
    }

    /// The view is one of the call's, and so is sound and has its length.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn strip<Access: Copy>(
        &self,
        view: &View<'a, Access>,
        plane: usize,
    ) -> Option<Strip<'a, R, Access>> {
        let (first, stride, size) = match *view.storage() {
            Storage::Interleaved { first, stride, .. } => (first, stride, view.format().size()),
            Storage::Planar(ref planes) if !planes[plane].is_null() => (planes[plane].cast(), 4, 4),
            _ => return None,
        };
        let (count, groups) = (self.call.len(), self.groups);
        Some(Strip { first, stride, size, count, groups, memory: PhantomData })
    }
}

impl<Access: Copy> View<'_, Access> {
    /// All its planes, if it is planar.
    #[inline(always)]
    pub(crate) fn planes(&self) -> Option<Planes<'_, Access>> {
        let Storage::Planar(planes) = self.storage() else { return None };
        Some(Planes { planes, count: self.len()?, access: PhantomData })
    }

    #[inline(always)]
    pub(crate) fn is_interleaved(&self) -> bool {
        matches!(self.storage(), Storage::Interleaved { .. })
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

impl<R: Register, Access> Strip<'_, R, Access> {
    #[inline(always)]
    fn address(&self, group: Group<R>, stride: usize) -> *mut u8 {
        self.first.wrapping_add(self.groups.start_of(group) * stride)
    }

    /// Gives `take` each group with the first `BYTES` bytes of its elements. Register
    /// `w` holds each element's 32-bit word `w`, and what lies past `BYTES` is unspecified.
    ///
    /// `ROW` is the least of 4, 8 and 16 that holds them: what one load can take.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn read<const BYTES: usize, const ROW: usize>(
        self,
        take: impl Fn(Group<R>, [R; 4]),
    ) {
        let Self { stride, size, count, .. } = self;
        assert!(BYTES <= size);
        let has_rows =
            ROW == BYTES || !R::IS_FALLBACK && (ROW - BYTES..=WIDEST_ROW_STRIDE).contains(&stride);
        if count < R::LANES || !has_rows {
            for group in self.groups.iter() {
                let addresses = Addresses::few(self.address(group, stride), stride, count);
                // SAFETY: only elements are read.
                take(group, unsafe { addresses.gather::<R, BYTES, BYTES>() });
            }
        } else if stride == BYTES && (BYTES == 4 || BYTES == 12 && R::SPLITS_TRIPLES) {
            for group in self.groups.iter() {
                let start = self.address(group, BYTES).cast::<R>();
                let [a, b, c] = each!(i < 3 => {
                    // SAFETY: a register's worth of packed elements is `BYTES / 4` whole registers.
                    unsafe { start.add(i % BYTES.div_ceil(4)).read_unaligned() }
                });
                let [x, y, z] = if BYTES == 4 { [a, b, c] } else { R::split_triples([a, b, c]) };
                take(group, [x, y, z, z]);
            }
        } else {
            for group in self.groups.iter() {
                let addresses = Addresses::new(self.address(group, stride), stride);
                // SAFETY: each element but a register's last has a successor, and its row ends within
                // that or in the bytes between them.
                take(group, unsafe { addresses.gather::<R, BYTES, ROW>() });
            }
        }
    }
}

impl<'a, R: Register> Strip<'a, R, Exclusive> {
    /// For the first 1, 4, 12 or 16 bytes of each element. It must be told whether they fill a register.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn writer<const BYTES: usize>(self, is_full: bool) -> Writer<'a, R, BYTES> {
        assert!(BYTES <= self.size && (self.count >= R::LANES || !is_full));
        Writer { strip: self, is_full }
    }
}

/// The inverse of [`Strip::read`].
pub(crate) struct Writer<'a, R, const BYTES: usize> {
    strip: Strip<'a, R, Exclusive>,
    is_full: bool,
}

impl<R: Register, const BYTES: usize> Writer<'_, R, BYTES> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn write(&self, group: Group<R>, words: [R; 4]) {
        let Strip { stride, count, .. } = self.strip;
        let start = self.strip.address(group, stride);
        // SAFETY: only elements are written.
        unsafe {
            match BYTES {
                _ if !self.is_full => {
                    Addresses::few(start, stride, count).scatter::<R, BYTES>(words)
                }
                1 if stride == 1 => {
                    start.copy_from_nonoverlapping(words[0].low_bytes().as_ptr(), R::LANES)
                }
                4 if stride == 4 => start.cast::<R>().write_unaligned(words[0]),
                _ => Addresses::new(start, stride).scatter::<R, BYTES>(words),
            }
        }
    }
}
