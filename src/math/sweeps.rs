//! Each approximation against its documented bound, on every backend.
//!
//! The tests sample the floats of each domain. `cargo test --release --lib -- --ignored` visits all.

extern crate std;

use std::vec::Vec;

use super::srgb;
use crate::simd::{Backend, MAX_LANES, Register, Task};

#[derive(Clone, Copy, Debug)]
enum Function {
    Rsqrt,
    RsqrtQuick,
    RsqrtEstimate,
    RsqrtRough,
    RecipEstimate,
    Pow(f32),
    ToLinear,
    FromLinear,
}

impl Function {
    fn domain(self) -> [f32; 2] {
        match self {
            Self::ToLinear | Self::FromLinear => [0.0, 1.0],
            Self::RecipEstimate => [f32::MIN_POSITIVE, 0.5 / f32::MIN_POSITIVE],
            _ => [f32::MIN_POSITIVE, f32::MAX],
        }
    }

    /// The exact value, and the documented error.
    fn expected(self, x: f64) -> (f64, f64) {
        let relative = |exact: f64, bound: f64| (exact, exact * bound);
        match self {
            Self::Rsqrt => relative(1.0 / x.sqrt(), 2e-7),
            Self::RsqrtQuick => relative(1.0 / x.sqrt(), 4e-7),
            Self::RsqrtEstimate => relative(1.0 / x.sqrt(), 1.0 / 16384.0),
            Self::RsqrtRough => relative(1.0 / x.sqrt(), 4e-4),
            Self::RecipEstimate => relative(1.0 / x, 1.0 / 16384.0),
            Self::Pow(exponent) => {
                let log =
                    (x.ln() * f64::from(exponent)).clamp(-60.0 * 2_f64.ln(), 64.0 * 2_f64.ln());
                relative(log.exp(), 4e-6 + 1.2e-5 * log.abs())
            }
            Self::ToLinear => {
                (if x > 0.04045 { ((x + 0.055) / 1.055).powf(2.4) } else { x / 12.92 }, 6e-6)
            }
            Self::FromLinear => {
                (if x > 0.003_130_8 { 1.055 * x.powf(1.0 / 2.4) - 0.055 } else { 12.92 * x }, 6e-6)
            }
        }
    }
}

struct Evaluate<'a>(Function, &'a mut [[f32; MAX_LANES]]);

impl Task for Evaluate<'_> {
    type Output = ();

    fn run<R: Register>(self) {
        for values in self.1.as_flattened_mut().chunks_mut(R::LANES) {
            let x = bytemuck::pod_read_unaligned::<R>(bytemuck::cast_slice(values));
            let y = match self.0 {
                Function::Rsqrt => x.rsqrt(),
                Function::RsqrtQuick => x.rsqrt_quick(),
                Function::RsqrtEstimate => x.rsqrt_estimate(),
                Function::RsqrtRough => x.rsqrt_rough(),
                Function::RecipEstimate => x.recip_estimate(),
                Function::Pow(exponent) => x.pow(R::splat(exponent)),
                Function::ToLinear => srgb::to_linear(x),
                Function::FromLinear => srgb::from_linear(x),
            };
            values.copy_from_slice(bytemuck::cast_slice(&[y]));
        }
    }
}

/// Every `step`th float from `low`, and `high`.
fn sweep(function: Function, [low, high]: [f32; 2], step: usize) {
    let mut floats = (low.to_bits()..high.to_bits()).step_by(step).map(f32::from_bits).peekable();
    while floats.peek().is_some() {
        let inputs: Vec<_> =
            (0..256).map(|_| core::array::from_fn(|_| floats.next().unwrap_or(high))).collect();
        let expected: Vec<_> =
            inputs.as_flattened().iter().map(|&x| function.expected(x.into())).collect();
        for backend in Backend::available() {
            let mut results = inputs.clone();
            backend.run(Evaluate(function, &mut results));
            for ((x, &found), (exact, bound)) in
                inputs.as_flattened().iter().zip(results.as_flattened()).zip(&expected)
            {
                assert!(
                    (f64::from(found) - exact).abs() <= *bound,
                    "{backend:?}: {function:?} of {x:e} is {found:e}, not {exact:e}"
                );
            }
        }
    }
}

fn sweep_all(step: usize) {
    use Function::*;
    let powers = [0.001, 1.0 / 2.4, 1.0, 2.4, -3.0, 128.0, 5000.0].map(Pow);
    for function in
        [Rsqrt, RsqrtQuick, RsqrtEstimate, RsqrtRough, RecipEstimate, ToLinear, FromLinear]
            .into_iter()
            .chain(powers)
    {
        sweep(function, function.domain(), step);
        if step > 1 {
            // Errors peak near 1, so a sample is denser there.
            sweep(function, [0.7, 1.5_f32.min(function.domain()[1])], step / 200);
        }
    }
}

#[test]
fn sampled_floats_keep_the_bounds() {
    sweep_all(20_011);
}

#[test]
#[ignore = "takes minutes"]
fn all_floats_keep_the_bounds() {
    sweep_all(1);
}

#[test]
fn white_and_black_are_exact() {
    for function in [Function::ToLinear, Function::FromLinear] {
        for backend in Backend::available() {
            let mut values = [[0.0; MAX_LANES], [1.0; MAX_LANES]];
            backend.run(Evaluate(function, &mut values));
            assert_eq!(values.map(|lanes| lanes[0]), [0.0, 1.0], "{backend:?}: {function:?}");
        }
    }
}
