//! Any float anywhere: no panic, finite in and finite out, and a NaN spoils only its own vertex.

#![no_main]

use vertexlight_testkit::{Dice, Engine, checks, geometry};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    checks::robust(&Engine::backends(), &mut Dice::wild(bytes));
    geometry::robust(&mut Dice::wild(bytes));
});
