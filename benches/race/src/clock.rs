//! Timing several contenders fairly on a noisy machine.

use std::hint::black_box;
use std::time::{Duration, Instant};

const ROUNDS: usize = 15;

/// The least that the first contender's round lasts.
const ROUND: Duration = Duration::from_millis(2);

/// After its second round, a contender this many times slower than the first is done.
const OUTPACED: f64 = 8.0;

/// Nanoseconds per call of `call(contender, turn)`, for each contender: the median of its rounds.
/// The best round would favour whoever happened to run while the machine was quiet.
///
/// They take turns, and every round of every contender gets the same sequence of `turn`s.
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
    let mut times = vec![Vec::new(); contenders];
    for number in 0..ROUNDS {
        for contender in 0..contenders {
            if number < 2 || median(&times[contender]) < OUTPACED * median(&times[0]) {
                times[contender].push(round(contender, calls).as_secs_f64() * 1e9 / calls as f64);
                times[contender].sort_by(f64::total_cmp);
            }
        }
    }
    times.iter().map(|times| median(times)).collect()
}

fn median(sorted: &[f64]) -> f64 {
    sorted[(sorted.len() - 1) / 2]
}
