//! Moving a run of the caller's elements to and from registers: all that touches them.
//!
//! There is no scalar tail. The last register of a run overlaps the one before it, and in a run
//! shorter than a register the spare lanes repeat the last vertex. A vertex that is in two lanes
//! gets the same bits in both, so writing it twice does no harm.

#![allow(unsafe_code)]

use core::marker::PhantomData;
use core::ops::Range;

use bytemuck::cast;

use super::format::Format;
use super::registers::Registers;
use super::view::{Exclusive, Shared, Storage, View};
use crate::simd::{Quad, Register, each};

/// A row may take in the bytes that follow an element only if the next is at most this far on.
const WIDEST_ROW_STRIDE: usize = 64;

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
            Storage::Interleaved { first, stride, .. } if is_within => {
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
            Storage::Interleaved { first, stride, .. } if stride <= 2 * WIDEST_ROW_STRIDE => {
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

impl<'a, Access> Planes<'a, Access> {
    /// The first three planes, of which there must be at least a register's worth.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn registers<R: Register>(self) -> Registers<'a, R, Access, 3> {
        assert!(self.count >= R::LANES);
        // SAFETY: the last register ends with the last float.
        unsafe { Registers::new(self.firsts(), R::LANES, self.count - R::LANES) }
    }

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
                        // SAFETY: each index is below the count.
                        unsafe { gather::<R, 4, 4>(|lane| planes[i].add(lane.min(count - 1)).cast())[0] }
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
                // SAFETY: each index is below the count.
                let _ = each!(i < N => unsafe {
                    scatter::<R, 4>([values[i]; 4], |lane| planes[i].add(lane.min(count - 1)).cast());
                });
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
        } else if is_long && (ROW == BYTES || (ROW - BYTES..=WIDEST_ROW_STRIDE).contains(&stride)) {
            each_register!(slot in slots, at < count => take(slot, {
                let first = first.wrapping_add(at * stride);
                // SAFETY: the elements are within the count. Each but the register's last has a
                // successor, and its row ends within that or in the bytes between them.
                unsafe { gather::<R, BYTES, ROW>(|lane| first.add(lane * stride)) }
            }));
        } else {
            each_register!(slot in slots, at < count => take(slot, {
                // SAFETY: each index is below the count, and only elements are read.
                unsafe { gather::<R, BYTES, BYTES>(|lane| first.add((at + lane).min(count - 1) * stride)) }
            }));
        }
    }
}

impl<'a> Strip<'a, Exclusive> {
    /// Packed words, of which there must be at least a register's worth.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn registers<R: Register>(self) -> Registers<'a, R, Exclusive, 1> {
        assert!(self.count >= R::LANES && self.stride == 4 && self.format.size() == 4);
        // SAFETY: the last register ends with the last word.
        unsafe { Registers::new([self.first.cast()], R::LANES, self.count - R::LANES) }
    }

    /// The inverse of [`read`](Self::read), for 1, 4, 12 or 16 bytes.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn write<R: Register, const BYTES: usize, Slot>(
        self,
        slots: impl Iterator<Item = Slot>,
        give: impl Fn(Slot) -> [R; 4],
    ) {
        let Self { first, stride, format, count, .. } = self;
        assert!(BYTES <= format.size());
        if count < R::LANES {
            for slot in slots {
                // SAFETY: each index is below the count.
                unsafe {
                    scatter::<R, BYTES>(give(slot), |lane| first.add(lane.min(count - 1) * stride))
                };
            }
        } else if stride == BYTES && BYTES <= 4 {
            each_register!(slot in slots, at < count => {
                let [word, ..] = give(slot);
                // SAFETY: a register's worth of elements from `at` is within the count, and packed.
                unsafe {
                    match BYTES {
                        1 => first.add(at).copy_from_nonoverlapping(word.low_bytes().as_ptr(), R::LANES),
                        _ => first.add(4 * at).cast::<R>().write_unaligned(word),
                    }
                }
            });
        } else {
            each_register!(slot in slots, at < count => {
                let first = first.wrapping_add(at * stride);
                // SAFETY: a register's worth of elements from `at` is within the count.
                unsafe { scatter::<R, BYTES>(give(slot), |lane| first.add(lane * stride)) }
            });
        }
    }
}

/// Loads a row for each lane, and transposes them.
///
/// # Safety
/// `ROW` bytes are readable at the address of each lane but the last, and `BYTES` at the last's.
#[cfg_attr(not(unoptimized), inline(always))]
unsafe fn gather<R: Register, const BYTES: usize, const ROW: usize>(
    address: impl Fn(usize) -> *mut u8,
) -> [R; 4] {
    let row = |lane: usize| match lane + 1 {
        // SAFETY: passed on from the caller.
        next if next < R::LANES => unsafe { load::<ROW>(address(lane)) },
        // SAFETY: likewise.
        next if next == R::LANES => unsafe { load::<BYTES>(address(lane)) },
        _ => [0; 4],
    };
    if BYTES <= 4 {
        return [R::from_quads(each!(quad < 4 => cast(each!(i < 4 => row(4 * quad + i)[0])))); 4];
    }
    R::transpose(each!(i < 4 => R::from_quads(each!(quad < 4 => cast(row(4 * quad + i))))))
}

/// The inverse of [`gather`].
///
/// # Safety
/// `BYTES` bytes are writable at the address of each lane.
#[cfg_attr(not(unoptimized), inline(always))]
unsafe fn scatter<R: Register, const BYTES: usize>(
    words: [R; 4],
    address: impl Fn(usize) -> *mut u8,
) {
    let rows = if BYTES <= 4 { words } else { R::transpose(words) };
    let _ = each!(quad < 4 => if 4 * quad < R::LANES {
        let _ = each!(i < 4 => {
            let row = if BYTES <= 4 { Quad::splat(rows[0].quad(quad).as_array()[i]) } else { rows[i].quad(quad) };
            // SAFETY: passed on from the caller.
            unsafe { store::<BYTES>(row, address(4 * quad + i)) }
        });
    });
}

/// Reads into the low bytes of four little-endian words.
///
/// # Safety
/// `BYTES` bytes at `from` are readable.
#[cfg_attr(not(unoptimized), inline(always))]
unsafe fn load<const BYTES: usize>(from: *const u8) -> [u32; 4] {
    // SAFETY: each arm reads bytes 0..BYTES, unaligned.
    unsafe {
        let word = |at: usize| from.add(at).cast::<u32>().read_unaligned();
        let half = |at: usize| u32::from(from.add(at).cast::<u16>().read_unaligned());
        match BYTES {
            3 => [half(0) | u32::from(from.add(2).read()) << 16, 0, 0, 0],
            4 => [word(0), 0, 0, 0],
            6 => [word(0), half(4), 0, 0],
            8 => cast([from.cast::<u64>().read_unaligned(), 0]),
            12 => cast([from.cast::<u64>().read_unaligned(), word(8).into()]),
            16 => cast(from.cast::<Quad>().read_unaligned()),
            _ => unreachable!("no row has this size"),
        }
    }
}

/// Writes the low `BYTES` bytes of `words`.
///
/// # Safety
/// `BYTES` bytes at `to` are writable.
#[cfg_attr(not(unoptimized), inline(always))]
unsafe fn store<const BYTES: usize>(words: Quad, to: *mut u8) {
    let [x, _, z, _]: [u32; 4] = cast(words);
    // SAFETY: each arm writes bytes 0..BYTES, unaligned.
    unsafe {
        match BYTES {
            1 => to.write(x as u8),
            4 => to.cast::<u32>().write_unaligned(x),
            12 => {
                to.cast::<u64>().write_unaligned(cast::<_, [u64; 2]>(words)[0]);
                to.add(8).cast::<u32>().write_unaligned(z);
            }
            16 => to.cast::<Quad>().write_unaligned(words),
            _ => unreachable!("no output has this size"),
        }
    }
}
