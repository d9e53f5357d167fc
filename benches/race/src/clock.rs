//! Timing several contenders fairly on a noisy machine.

use std::hint::black_box;
use std::time::{Duration, Instant};

const ROUNDS: usize = 15;

/// The least that the first contender's round lasts.
const ROUND: Duration = Duration::from_millis(2);

/// After its second round, a contender this many times slower than the first is done.
const OUTPACED: f64 = 8.0;

/// Nanoseconds per call of `call(contender, turn)`, for each contender. They take turns in a
/// shuffled order, and every round of every contender gets the same sequence of `turn`s.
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
    let (mut order, mut rng) = (Vec::from_iter(0..contenders), fastrand::Rng::with_seed(1));
    for number in 0..ROUNDS {
        // A large input is warmer after some contenders than after others.
        rng.shuffle(&mut order);
        let mut times = vec![None; contenders];
        for &contender in &order {
            let is_in = number < 2 || median(&mut ratios[contender]) < OUTPACED;
            times[contender] = is_in.then(|| round(contender, calls));
        }
        let first = times[0].expect("its ratio is 1");
        best = best.min(first.as_secs_f64() * 1e9 / calls as f64);
        for (ratios, time) in ratios.iter_mut().zip(times) {
            ratios.extend(time.map(|time| time.div_duration_f64(first)));
        }
    }
    ratios.iter_mut().map(|ratios| median(ratios) * best).collect()
}

fn median(values: &mut [f64]) -> f64 {
    *values.select_nth_unstable_by((values.len() - 1) / 2, f64::total_cmp).1
}
