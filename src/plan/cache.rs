//! The plans that this process has made.
//!
//! Planning takes longer than lighting a few dozen vertices, and a program has few kinds of draw.
//! An entry is written once and never replaced, so threads share it without a lock. A plan that finds
//! no room is made again by each call that needs it.

#![allow(unsafe_code)]

use core::cell::UnsafeCell;
use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU8, Ordering};

use super::request::Key;

/// The entries that one key may use.
const PROBES: usize = 8;

const EMPTY: u8 = 0;
#[cfg(target_has_atomic = "8")]
const CLAIMED: u8 = 1;
const FULL: u8 = 2;

/// An empty one is all zeros, and so takes no room in a program's file. Nothing in it is dropped.
pub(super) struct Cache<T, const ENTRIES: usize>([Entry<T>; ENTRIES]);

#[repr(C, align(64))]
struct Entry<T> {
    state: AtomicU8,
    /// Only the thread that claimed the entry writes these, and no other reads them until it is full.
    key: UnsafeCell<Key>,
    value: UnsafeCell<MaybeUninit<T>>,
}

// SAFETY: see the fields.
unsafe impl<T: Send + Sync> Sync for Entry<T> {}

impl<T> Entry<T> {
    /// Returns whether this thread may write it.
    fn claim(&self) -> bool {
        cfg_select! {
            target_has_atomic = "8" => {
                self.state.compare_exchange(EMPTY, CLAIMED, Ordering::Acquire, Ordering::Relaxed).is_ok()
            }
            _ => false,
        }
    }
}

impl<T: Copy, const ENTRIES: usize> Cache<T, ENTRIES> {
    pub(super) const fn new() -> Self {
        Self(
            [const {
                Entry {
                    state: AtomicU8::new(EMPTY),
                    key: UnsafeCell::new([0; _]),
                    value: UnsafeCell::new(MaybeUninit::uninit()),
                }
            }; ENTRIES],
        )
    }

    #[inline(always)]
    pub(super) fn get(&self, key: Key) -> Option<&T> {
        let mut full =
            self.entries(key).take_while(|entry| entry.state.load(Ordering::Acquire) == FULL);
        // SAFETY: a full entry has been written, and never changes.
        unsafe {
            let differences = |entry: &Entry<T>| {
                key.iter().zip(*entry.key.get()).fold(0, |any, (a, b)| any | a ^ b)
            };
            full.find(|entry| differences(entry) == 0)
                .map(|entry| (*entry.value.get()).assume_init_ref())
        }
    }

    /// Keeps the value if there is room. It never waits: if another thread is writing an entry that the
    /// key may use, that may be the same key, and a later call can try again.
    pub(super) fn offer(&self, key: Key, value: &T) {
        for entry in self.entries(key) {
            let state = entry.state.load(Ordering::Acquire);
            // SAFETY: a full entry never changes.
            if state == FULL && unsafe { *entry.key.get() } != key {
                continue;
            }
            if state == EMPTY && entry.claim() {
                // SAFETY: this thread has claimed it.
                unsafe { (*entry.key.get(), *entry.value.get()) = (key, MaybeUninit::new(*value)) };
                entry.state.store(FULL, Ordering::Release);
            }
            return;
        }
    }

    #[inline(always)]
    fn entries(&self, key: Key) -> impl Iterator<Item = &Entry<T>> {
        /// 2⁶⁴ over the golden ratio.
        const SCATTER: u64 = 0x9E37_79B9_7F4A_7C15;
        let folded = key.into_iter().fold(0_u64, |sum, word| sum.rotate_left(3).wrapping_add(word));
        let first = (folded.wrapping_mul(SCATTER) >> (u64::BITS - ENTRIES.ilog2())) as usize;
        (first..first + PROBES).map(|index| &self.0[index % ENTRIES])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(number: u64) -> Key {
        let mut key = [7; _];
        key[number as usize % size_of::<Key>().div_ceil(8)] += number;
        key
    }

    #[test]
    fn a_full_cache_keeps_what_it_has_and_confuses_nothing() {
        let cache = Cache::<u64, 16>::new();
        for number in (0..200).chain(0..200) {
            cache.offer(key(number), &number);
        }
        let found =
            Vec::from_iter((0..200).filter_map(|number| Some((number, *cache.get(key(number))?))));
        assert_eq!(found.len(), 16);
        assert!(found.iter().all(|(number, value)| number == value));
        assert_eq!(found[PROBES - 1].0, PROBES as u64 - 1);
    }

    #[test]
    fn threads_see_whole_entries() {
        for _ in 0..200 {
            let cache = Cache::<[u64; 32], 64>::new();
            let work = || {
                for number in 0..24 {
                    while cache.get(key(number)).is_none() {
                        cache.offer(key(number), &[number; 32]);
                    }
                    assert_eq!(cache.get(key(number)), Some(&[number; 32]));
                }
            };
            std::thread::scope(|scope| [scope.spawn(work), scope.spawn(work)].map(drop));
        }
    }
}
