//! The stages: loops over a [tile], each of which does one thing.
//!
//! Each is compiled once for each instruction set.

/// Evaluates `$body` in a function that is compiled for the register type `R`. Two of the variables that it
/// uses may be named, to be that function's own parameters.
macro_rules! entered {
    ($a:ident, $b:ident => $body:expr) => {
        R::enter(
            $a,
            $b,
            #[inline(always)]
            move |$a, $b| $body,
        )
    };
    ($body:expr) => {
        R::enter(
            (),
            (),
            #[inline(always)]
            move |(), ()| $body,
        )
    };
}

pub(crate) mod channels;
pub(crate) mod clip;
mod cull;
mod early;
pub(crate) mod fetch;
pub(crate) mod finish;
pub(crate) mod geometry;
pub(crate) mod light;
mod lit;
pub(crate) mod load;
pub(crate) mod mix;
pub(crate) mod one_pass;
pub(crate) mod planes;
pub(crate) mod prepare;
pub(crate) mod reflectance;
pub(crate) mod run;
pub(crate) mod shading;
mod slots;
pub(crate) mod store;
pub(crate) mod tile;

/// Aligns the caller's frame to a cache line, which LLVM does not do for spilled registers alone. They
/// would straddle lines.
#[cfg_attr(not(unoptimized), inline(always))]
fn align_frame() {
    #[repr(align(64))]
    struct CacheLine(#[expect(dead_code)] u8);
    core::hint::black_box(&mut core::mem::MaybeUninit::<CacheLine>::uninit());
}
