//! Timing several contenders fairly on a noisy machine.

use std::hint::black_box;
use std::time::{Duration, Instant};

const ROUNDS: usize = 9;

/// The least that the first contender's round lasts.
const ROUND: Duration = Duration::from_millis(2);

/// After its second round, a contender this many times slower than the first is done.
const OUTPACED: f64 = 8.0;

/// Nanoseconds per call of `call(contender, turn)`, for each contender: the best of its rounds.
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
    let mut best = vec![f64::INFINITY; contenders];
    for number in 0..ROUNDS {
        for contender in 0..contenders {
            if number < 2 || best[contender] < OUTPACED * best[0] {
                let each = round(contender, calls).as_secs_f64() * 1e9 / calls as f64;
                best[contender] = best[contender].min(each);
            }
        }
    }
    best
}
