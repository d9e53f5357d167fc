//! One side of one call, and the choice of the loop that lights it.

use super::constants::{FrameConstants, LightColors, LightConstants, MaterialConstants};
use super::options::{Class, Options, Shape, SpecularGoes};
use super::sweep::{Sweep, is_wide};
use crate::backend::{Backend, Task};
use crate::buffers::Tile;
use crate::math::scalar::{dot, widen};
use crate::scene::Highlight;
use crate::simd::Register;

/// A light as the loops read it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PreparedLight {
    pub(crate) class: Class,
    pub(crate) shape: Shape,
    pub(crate) constants: LightConstants<f32>,
    /// Front, then back.
    pub(crate) colors: [LightColors<f32>; 2],
}

#[derive(Clone, Copy)]
pub(crate) struct Pass<'a> {
    pub(crate) options: Options,
    pub(crate) frame: &'a FrameConstants<f32>,
    pub(crate) material: &'a MaterialConstants<f32>,
    pub(crate) lights: &'a [PreparedLight],
    /// Which of each light's colours go with `material`.
    pub(crate) colors: usize,
}

// The instantiations. The general one can do the work of any other.
const GENERAL: u8 = 0;
const ONE_SUM: u8 = 1;
const LONE_DIRECTIONAL: u8 = 2;
const LONE_POINT: u8 = 3;

/// By discriminant, since an enum cannot be a const parameter.
const HIGHLIGHTS: [Highlight; 3] = [Highlight::None, Highlight::Phong, Highlight::Blinn];

/// Whether an instantiation gains enough to be worth its machine code.
const fn is_built(case: u8, highlight: usize, lanes: usize) -> bool {
    match (case, HIGHLIGHTS[highlight]) {
        (GENERAL, _) | (LONE_DIRECTIONAL, Highlight::None) => true,
        (LONE_DIRECTIONAL | LONE_POINT, Highlight::Phong) => true,
        (_, Highlight::None) => false,
        _ => is_wide(lanes),
    }
}

impl Pass<'_> {
    /// Lights the tile with the lights at the indices `chosen`, or with all of them.
    pub(crate) fn run(&self, backend: Backend, tile: &Tile, chosen: Option<&[u32]>) {
        let shines = self.options.highlight != Highlight::None;
        let seek_highlights = shines && (self.options.seek_highlights || turns_slowly(tile));
        let job = Job { pass: self, tile, chosen, seek_highlights };
        match self.options.highlight {
            Highlight::None => job.run::<{ Highlight::None as usize }>(backend),
            Highlight::Phong => job.run::<{ Highlight::Phong as usize }>(backend),
            Highlight::Blinn => job.run::<{ Highlight::Blinn as usize }>(backend),
        }
    }
}

/// A guess, from three samples, at whether normals turn so slowly from one group to the next that
/// a branch on highlights will be predicted.
fn turns_slowly(tile: &Tile) -> bool {
    const APART: usize = 32;
    const NEARLY_PARALLEL: f64 = 0.8;
    tile.len() > 4 * APART
        && [1, 2, 3].into_iter().all(|quarter| {
            let index = tile.len() / 4 * quarter;
            let (a, b) = (widen(tile.normal(index)), widen(tile.normal(index + APART)));
            dot(a, b) > NEARLY_PARALLEL * dot(a, a)
        })
}

struct Job<'a> {
    pass: &'a Pass<'a>,
    tile: &'a Tile,
    chosen: Option<&'a [u32]>,
    seek_highlights: bool,
}

impl Job<'_> {
    #[inline]
    fn run<const HIGHLIGHT: usize>(&self, backend: Backend) {
        let case = match self.pass.lights {
            _ if !self.pass.options.one_sum => GENERAL,
            [PreparedLight { class: Class::Point, .. }] => LONE_POINT,
            [PreparedLight { class: Class::Directional, .. }] => LONE_DIRECTIONAL,
            _ => ONE_SUM,
        };
        match if is_built(case, HIGHLIGHT, backend.lanes()) { case } else { GENERAL } {
            LONE_POINT => backend.run(Loop::<HIGHLIGHT, LONE_POINT>(self)),
            LONE_DIRECTIONAL => backend.run(Loop::<HIGHLIGHT, LONE_DIRECTIONAL>(self)),
            ONE_SUM => backend.run(Loop::<HIGHLIGHT, ONE_SUM>(self)),
            _ => backend.run(Loop::<HIGHLIGHT, GENERAL>(self)),
        }
    }
}

struct Loop<'a, const HIGHLIGHT: usize, const CASE: u8>(&'a Job<'a>);

impl<const HIGHLIGHT: usize, const CASE: u8> Task for Loop<'_, HIGHLIGHT, CASE> {
    #[inline(always)]
    fn run<R: Register>(self) {
        let Job { pass, tile, chosen, seek_highlights } = *self.0;
        // Restating what chose this instantiation lets the compiler drop the other branches.
        let mut options = Options {
            highlight: HIGHLIGHTS[HIGHLIGHT],
            one_sum: CASE != GENERAL,
            seek_highlights,
            ..pass.options
        };
        if options.one_sum {
            (options.normalize, options.zero_to_the_zero_is_one) = (true, false);
            (options.harmonics, options.cap_diffuse) = (false, false);
            (options.tints, options.specular) = ([None; 4], SpecularGoes::IntoColor);
        }

        let sweep = Sweep::new(Pass { options, ..*pass }, tile);
        if const { !is_built(CASE, HIGHLIGHT, R::LANES) } {
            unreachable!("the general loop is run instead");
        } else if const { CASE == LONE_DIRECTIONAL } {
            sweep.one_light::<R>(Shape::DIRECTIONAL);
        } else if const { CASE == LONE_POINT } {
            sweep.one_light::<R>(Shape::POINT);
        } else {
            sweep.many_lights::<R>(chosen);
        }
    }
}
