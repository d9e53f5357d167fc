//! Formats, strides, offsets, lengths and splits.

#![no_main]

use vertexlight_testkit::layouts::{Call, Misaligned};
use vertexlight_testkit::{Dice, backends};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let dice = &mut Dice::new(bytes);
    let call = Call::generate(dice);
    backends().for_each(|backend| call.check(backend, &mut Misaligned(dice.below(64))));
});
