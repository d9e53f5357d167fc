//! Every backend against the reference, over all options.

#![no_main]

use vertexlight_testkit::{Case, Dice, Engine, checks, geometry};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let case = Case::generate(&mut Dice::new(bytes));
    for engine in Engine::backends() {
        checks::accurate(&engine, &case);
    }
    geometry::accurate(&mut Dice::new(bytes));
});
