//! Choices drawn from bytes, which proptest or a fuzzer supplies.

use arbitrary::Unstructured;
use glam::Vec3;
use proptest::prelude::any;
use proptest::test_runner::{Config, RngSeed, TestRunner};

pub struct Dice<'a> {
    bytes: Unstructured<'a>,
    /// Some numbers are any finite float at all, and not from the range asked for.
    wild: bool,
}

impl<'a> Dice<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes: Unstructured::new(bytes), wild: false }
    }

    pub fn wild(bytes: &'a [u8]) -> Self {
        Self { wild: true, ..Self::new(bytes) }
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.bytes.int_in_range(0..=end as u32 - 1).unwrap_or(0) as usize
    }

    /// False once the bytes run out, so that a shrunk input has few options.
    pub fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == chances - 1
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn bits(&mut self) -> u32 {
        self.bytes.arbitrary().unwrap_or(0)
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        if self.wild && self.one_in(8) {
            let extreme = self.pick(&[0.0, -0.0, 1e-45, 1e-38, 1e-19, 1e19, f32::MAX, f32::MIN]);
            let any = f32::from_bits(self.bits());
            return if any.is_finite() && self.one_in(2) { any.copysign(low) } else { extreme };
        }
        low + (high - low) * self.below(1 << 16) as f32 / 65535.0
    }

    /// Evenly spread over the powers of ten.
    pub fn magnitude(&mut self, least: f32, most: f32) -> f32 {
        self.between(least.log2(), most.log2()).exp2().min(f32::MAX)
    }

    pub fn vector(&mut self, reach: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.between(-reach, reach)))
    }

    /// Unit, and often exactly along an axis.
    pub fn direction(&mut self) -> Vec3 {
        let axis = self.pick(&[Vec3::Z, Vec3::X, Vec3::NEG_Y, Vec3::NEG_Z]);
        if self.one_in(6) { axis } else { self.vector(1.0).normalize_or(axis) }
    }

    pub fn color(&mut self, brightest: f32) -> [f32; 3] {
        [(); 3].map(|()| self.between(0.0, brightest))
    }
}

/// Runs `property` on `cases` seeded strings of bytes, and shrinks one that makes it panic.
/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override both.
pub fn for_all(cases: u32, property: impl Fn(&[u8])) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let mut runner = TestRunner::new(proptest::test_runner::contextualize_config(config));
    let outcome = runner.run(&proptest::collection::vec(any::<u64>(), 400), |words| {
        property(bytemuck::cast_slice(&words));
        Ok(())
    });
    match outcome {
        Ok(()) => {}
        Err(proptest::test_runner::TestError::Fail(reason, _)) => panic!("{reason}"),
        Err(error) => panic!("{error}"),
    }
}
