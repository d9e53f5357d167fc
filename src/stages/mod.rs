//! The stages: loops over a [tile], each of which does one thing.
//!
//! Each is compiled once for each instruction set.

/// Evaluates `$body` in a function that is compiled for the register type `R`.
macro_rules! entered {
    ($body:expr) => {
        R::enter(
            #[inline(always)]
            move || $body,
        )
    };
}

pub(crate) mod channels;
pub(crate) mod cull;
pub(crate) mod fetch;
pub(crate) mod geometry;
pub(crate) mod group;
pub(crate) mod light;
pub(crate) mod mix;
pub(crate) mod store;
pub(crate) mod tile;
pub(crate) mod vertices;
