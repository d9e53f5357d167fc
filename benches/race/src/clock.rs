//! Timing several contenders fairly on a noisy machine.

use std::hint::black_box;
use std::time::{Duration, Instant};

const ROUNDS: usize = 15;

/// The least that the first contender's round lasts.
const ROUND: Duration = Duration::from_millis(2);

/// After its second round, a contender this many times slower than the first is done.
const OUTPACED: f64 = 8.0;

/// Nanoseconds per call of `call(contender, turn)`, for each contender. They take turns, and every
/// round of every contender gets the same sequence of `turn`s.
///
/// A shared core can halve its speed at any moment. So each time is taken relative to the first
/// contender's in the same round, and the median of those counts. The first contender's own time is
/// its best.
pub fn race(contenders: usize, mut call: impl FnMut(usize, usize)) -> Vec<f64> {
    let mut round = |contender, calls| {
        call(contender, calls);
        let start = Instant::now();
        (0..calls).for_each(|turn| call(contender, black_box(turn)));
        start.elapsed()
    };
    let mut calls = 2;
    while round(0, calls) < ROUND {
        calls *= 2;
    }
    let (mut best, mut ratios) = (f64::INFINITY, vec![Vec::new(); contenders]);
    ratios[0].push(1.0);
    for number in 0..ROUNDS {
        let first = round(0, calls);
        best = best.min(first.as_secs_f64() * 1e9 / calls as f64);
        for (contender, ratios) in ratios.iter_mut().enumerate().skip(1) {
            if number < 2 || median(ratios) < OUTPACED {
                ratios.push(round(contender, calls).div_duration_f64(first));
            }
        }
    }
    ratios.iter_mut().map(|ratios| median(ratios) * best).collect()
}

fn median(values: &mut [f64]) -> f64 {
    *values.select_nth_unstable_by((values.len() - 1) / 2, f64::total_cmp).1
}
