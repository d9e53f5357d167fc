//! One element of a vertex stream, moved to or from four words without touching its neighbours.

use wide::f32x4;

/// Reads an element into the low bytes of four little-endian words.
///
/// # Safety
/// `BYTES` bytes at `from` are readable.
#[inline(always)]
pub(super) unsafe fn read<const BYTES: usize>(from: *const u8) -> f32x4 {
    // SAFETY: each arm reads bytes 0..BYTES, unaligned.
    let words = unsafe {
        let word = |at: usize| from.add(at).cast::<u32>().read_unaligned();
        let half = |at: usize| u32::from(from.add(at).cast::<u16>().read_unaligned());
        match BYTES {
            3 => [half(0) | u32::from(from.add(2).read()) << 16, 0, 0, 0],
            4 => [word(0), 0, 0, 0],
            6 => [word(0), half(4), 0, 0],
            12 => [word(0), word(4), word(8), 0],
            16 => from.cast::<[u32; 4]>().read_unaligned(),
            _ => unreachable!("no format has this size"),
        }
    };
    bytemuck::cast(words)
}

/// Writes the low `BYTES` bytes of `words`.
///
/// # Safety
/// `BYTES` bytes at `to` are writable.
#[inline(always)]
pub(super) unsafe fn write<const BYTES: usize>(words: f32x4, to: *mut u8) {
    let [x, y, z, w] = words.to_array();
    // SAFETY: each arm writes bytes 0..BYTES, unaligned.
    unsafe {
        match BYTES {
            12 => {
                to.cast::<u64>().write_unaligned(bytemuck::cast::<_, [u64; 2]>(words)[0]);
                to.add(8).cast::<f32>().write_unaligned(z);
            }
            16 => to.cast::<[f32; 4]>().write_unaligned([x, y, z, w]),
            _ => unreachable!("no output format has this size"),
        }
    }
}

/// Writes one word per lane: cheaper than a transpose when the element is a single word.
///
/// # Safety
/// Four bytes are writable at `first + i * stride` for each lane `i`.
#[inline(always)]
pub(super) unsafe fn write_words<const LANES: usize>(
    words: [u32; LANES],
    first: *mut u8,
    stride: usize,
) {
    for (lane, word) in words.into_iter().enumerate() {
        // SAFETY: the caller vouches for each lane's element.
        unsafe { first.add(lane * stride).cast::<u32>().write_unaligned(word) };
    }
}
