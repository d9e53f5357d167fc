//! Moving a run of the caller's elements to and from registers, a tile at a time.
//!
//! There is no scalar tail. The last register of a run overlaps the one before it, and in a run
//! shorter than a register some lanes repeat a vertex. A vertex that is in two lanes
//! gets the same bits in both, so writing it twice does no harm.

#![allow(unsafe_code)]

use core::marker::PhantomData;
use core::ops::Range;

use super::format::Format;
use super::view::{Exclusive, Shared, Storage, View};
use super::words::{Addresses, WIDEST_ROW_STRIDE};
use crate::simd::{Register, each};

pub(crate) enum Elements<'a, Access> {
    Planes(Planes<'a, Access>),
    Strip(Strip<'a, Access>),
    Constant([f32; 4]),
}

/// One or more valid floats in each of the first `channels` planes.
#[derive(Clone, Copy)]
pub(crate) struct Planes<'a, Access> {
    planes: &'a [*mut f32; 4],
    start: usize,
    count: usize,
    access: PhantomData<Access>,
}

/// One or more valid elements.
#[derive(Clone, Copy)]
pub(crate) struct Strip<'a, Access> {
    first: *mut u8,
    stride: usize,
    format: Format,
    count: usize,
    view: PhantomData<&'a Access>,
}

impl<Access: Copy> View<'_, Access> {
    /// Those of the vertices in `range`, which is not empty.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn elements(&self, &Range { start, end }: &Range<usize>) -> Elements<'_, Access> {
        let count = end.wrapping_sub(start);
        let is_within = start < end && self.len().is_some_and(|len| end <= len);
        match *self.storage() {
            Storage::Interleaved { first, stride } if is_within => {
                let (first, format) = (first.wrapping_add(start * stride), self.format());
                Elements::Strip(Strip { first, stride, format, count, view: PhantomData })
            }
            Storage::Planar(ref planes) if is_within => {
                Elements::Planes(Planes { planes, start, count, access: PhantomData })
            }
            Storage::Constant(value) => Elements::Constant(value),
            _ => unreachable!("a call's streams are checked"),
        }
    }
}

impl<Access: Copy> View<'_, Access> {
    /// The address and the stride of a vertex's element, if it is worth prefetching. The address
    /// need not be valid.
    #[inline]
    pub(super) fn start(&self, vertex: usize) -> Option<(*const u8, usize)> {
        match *self.storage() {
            Storage::Interleaved { first, stride } if stride <= 2 * WIDEST_ROW_STRIDE => {
                Some((first.wrapping_add(vertex * stride).cast_const(), stride))
            }
            _ => None,
        }
    }
}

/// Runs `$body` for each of `$slots`, with `$at` at the first of its vertices.
macro_rules! each_register {
    ($slot:ident in $slots:expr, $at:ident < $count:expr => $body:expr) => {{
        let (mut next, last) = (0, $count.saturating_sub(R::LANES));
        for $slot in $slots {
            let $at = next.min(last);
            next += R::LANES;
            $body;
        }
    }};
}

impl<Access> Planes<'_, Access> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn firsts<const N: usize>(&self) -> [*mut f32; N] {
        assert!(!self.planes[N - 1].is_null());
        each!(i < N => self.planes[i].wrapping_add(self.start))
    }

    /// Gives `take` each slot with a register from each of the first `N` planes.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn read<R: Register, const N: usize, Slot>(
        self,
        slots: impl Iterator<Item = Slot>,
        take: impl Fn(Slot, [R; N]),
    ) {
        let (planes, count) = (self.firsts::<N>(), self.count);
        if count >= R::LANES {
            each_register!(slot in slots, at < count => take(slot, each!(i < N => {
                // SAFETY: a whole register of floats from `at` is within the count.
                unsafe { planes[i].add(at).cast::<R>().read_unaligned() }
            })));
        } else {
            for slot in slots {
                take(
                    slot,
                    each!(i < N => {
                        // SAFETY: each address is that of a float within the count.
                        unsafe { Addresses::new(planes[i].cast(), 4, 0, count).gather::<R, 4, 4>()[0] }
                    }),
                );
            }
        }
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

    /// Writes what `give` makes of each slot to the first `N` planes.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn write<R: Register, const N: usize, Slot>(
        self,
        slots: impl Iterator<Item = Slot>,
        give: impl Fn(Slot) -> [R; N],
    ) {
        let (planes, count) = (self.firsts::<N>(), self.count);
        if count >= R::LANES {
            each_register!(slot in slots, at < count => {
                let values = give(slot);
                // SAFETY: a whole register of floats from `at` is within the count.
                let _ = each!(i < N => unsafe { planes[i].add(at).cast::<R>().write_unaligned(values[i]) });
            });
        } else {
            for slot in slots {
                let values = give(slot);
                for (plane, value) in planes.into_iter().zip(values) {
                    // SAFETY: each address is that of a float within the count.
                    unsafe { Addresses::new(plane.cast(), 4, 0, count).scatter::<R, 4>([value; 4]) };
                }
            }
        }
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
        let Self { first, stride, format, count, .. } = self;
        assert!(BYTES <= format.size());
        let is_long = count >= R::LANES;
        if is_long && stride == BYTES && (BYTES == 4 || BYTES == 12 && R::SPLITS_TRIPLES) {
            each_register!(slot in slots, at < count => {
                // SAFETY: a register's worth of elements from `at` is `BYTES / 4` whole registers.
                let [a, b, c] = each!(i < 3 => unsafe {
                    first.add(at * BYTES).cast::<R>().add(i % BYTES.div_ceil(4)).read_unaligned()
                });
                let [x, y, z] = if BYTES == 4 { [a, b, c] } else { R::split_triples([a, b, c]) };
                take(slot, [x, y, z, z]);
            });
        } else if ROW == BYTES || count >= 4 && (ROW - BYTES..=WIDEST_ROW_STRIDE).contains(&stride) {
            each_register!(slot in slots, at < count => take(slot, {
                // SAFETY: each element but a quad's last has a successor, and its row ends within
                // that or in the bytes between them.
                unsafe { Addresses::new(first, stride, at, count).gather::<R, BYTES, ROW>() }
            }));
        } else {
            each_register!(slot in slots, at < count => take(slot, {
                // SAFETY: only elements are read.
                unsafe { Addresses::new(first, stride, at, count).gather::<R, BYTES, BYTES>() }
            }));
        }
    }
}

impl Strip<'_, Exclusive> {
    /// The inverse of [`read`](Self::read) for the slot at this index, and for 1, 4, 12 or 16 bytes.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn write<R: Register, const BYTES: usize>(&self, slot: usize, words: [R; 4]) {
        let Self { first, stride, format, count, .. } = *self;
        assert!(BYTES <= format.size());
        let at = (slot * R::LANES).min(count.saturating_sub(R::LANES));
        // SAFETY: only elements are written. Packed ones are, if a register of them is within the
        // count.
        unsafe {
            match (BYTES, stride == BYTES && count >= R::LANES) {
                (1, true) => {
                    first.add(at).copy_from_nonoverlapping(words[0].low_bytes().as_ptr(), R::LANES)
                }
                (4, true) => first.add(4 * at).cast::<R>().write_unaligned(words[0]),
                _ => Addresses::new(first, stride, at, count).scatter::<R, BYTES>(words),
            }
        }
    }
}
