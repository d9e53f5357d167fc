//! The light loop. It loads a pair of registers of vertices, lets each light add to their sums, and
//! writes their colours. Loading and packing then overlap the arithmetic, which they could not do
//! as stages of their own.
//!
//! The loop has copies for the usual kinds of light, in which their options are constants, and
//! general copies for the rest. All are this same code.

mod colors;
mod shading;
mod shape;
mod sums;
mod surface;

use core::ops::Range;

pub(crate) use self::colors::{Alpha, Bytes, Colors, Tint};
pub(crate) use self::shading::{Reflected, Shading};
use self::shape::Shape;
use self::sums::{Apart, Lit};
pub(crate) use self::sums::{SUM_PLANES, sum_planes};
use self::surface::Surface;
use super::group::groups;
use super::tile::Tile;
use super::vertices::Vertices;
use crate::scene::Highlight;
use crate::simd::{Register, cold, each};
use crate::state::{Kinds, Normalizing};
use crate::streams::Upcoming;

/// One run of the loop over a tile.
pub(crate) struct Pass<'a, R> {
    pub(crate) tile: Tile<'a, R>,
    pub(crate) range: Range<usize>,
    pub(crate) vertices: &'a Vertices<'a>,
    pub(crate) tint: &'a Tint<'a>,
    /// The front and the back, which share a highlight, or one side twice.
    pub(crate) sides: [&'a Shading<'a>; 2],
    pub(crate) two_sided: bool,
    /// Each light, once for each side.
    pub(crate) lights: &'a [Reflected<'a>],
    /// The tile holds the sums of earlier lights.
    pub(crate) resumes: bool,
    pub(crate) is_last: bool,
    pub(crate) upcoming: Option<&'a Upcoming>,
}

impl<'a, R: Register> Pass<'a, R> {
    /// The side whose highlight it computes.
    #[inline(always)]
    fn shining(&self, two_sided: bool) -> &'a Shading<'a> {
        self.sides[usize::from(two_sided && self.sides[0].highlight == Highlight::None)]
    }

    /// The kinds of light that its copy of the loop must take. Any rare option needs a general copy.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn kinds(&self, &Shading { side, highlight, .. }: &Shading<'_>) -> Kinds {
        let state = self.vertices.state;
        let is_plain = state.normalizing == Normalizing::Roughly
            && side.power.has_fit()
            && !side.power.shows_everywhere();
        match (state.lights.kinds, highlight) {
            _ if R::IS_FALLBACK || self.sides[0].is_back => Kinds::Any,
            _ if self.sides[0].keeps_sums || self.sides[1].keeps_sums => Kinds::Any,
            (_, Highlight::Phong) if !is_plain || self.sides[0].specular.is_used => Kinds::Any,
            _ if self.two_sided
                && (self.sides[0].specular.is_used || self.sides[1].specular.is_used) =>
            {
                Kinds::Any
            }
            (_, Highlight::Blinn) if side.shows_without_a_normal() => Kinds::Any,
            // Blinn's copies for directional lights have no room for a sight.
            (Kinds::Directional, Highlight::Blinn) if state.setting.viewer.is_point() => {
                Kinds::Bare
            }
            (kinds, _) => kinds,
        }
    }
}

#[inline(never)]
pub(crate) fn light<R: Register>(pass: &Pass<'_, R>) {
    use Highlight::{Blinn, None as Matte, Phong};
    use Kinds::{Any, Bare, Directional, Ranged};
    let two_sided = !R::IS_FALLBACK && pass.two_sided;
    let shining = pass.shining(two_sided);
    // One light leaves so little work for each vertex that a loop around it shows.
    let is_lone = pass.lights.len() == 1 && !shining.highlight_is_apart;
    macro_rules! copies {
        ($($pattern:pat => $kinds:ident, $highlight:ident, $two_sided:literal, $is_lone:literal;)*) => {
            match (pass.kinds(shining), shining.highlight, two_sided) {
                $($pattern if is_lone || !$is_lone => entered!(run(pass, Shape { kinds: $kinds, highlight: $highlight, two_sided: $two_sided, is_lone: $is_lone })),)*
                _ => unreachable!("the general copies take the rest"),
            }
        };
    }
    copies! {
        (Directional, Matte, false) => Directional, Matte, false, false;
        (Directional, Blinn, false) => Directional, Blinn, false, false;
        (Directional | Bare, Phong, false) => Bare, Phong, false, true;
        (Directional | Bare, Phong, false) => Bare, Phong, false, false;
        (Bare | Ranged, Matte, false) => Ranged, Matte, false, false;
        (Bare | Ranged, Blinn, false) => Ranged, Blinn, false, false;
        (Directional, Blinn, true) => Directional, Blinn, true, false;
        (Directional | Bare | Ranged, Matte, true) => Ranged, Matte, true, false;
        (_, Matte | Blinn, false) => Any, Blinn, false, false;
        (_, Matte | Blinn, true) => Any, Blinn, true, false;
        (_, Phong, false) => Any, Phong, false, false;
        (_, Phong, true) => Any, Phong, true, false;
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn run<R: Register>(pass: &Pass<'_, R>, shape: Shape) {
    align_frame();
    let (count, apart) =
        (1 + usize::from(shape.two_sided), each!(side < 2 => Apart::new(&pass.tile, side)));
    let (sides, shining) =
        (each!(side < 2 => pass.sides[side % count]), pass.shining(shape.two_sided));
    let (lights, state) =
        (if shape.is_lone { &pass.lights[..1] } else { pass.lights }, pass.vertices.state);
    let needs_positions = Surface::<R>::needs_positions(shape, state, shining.highlight);

    for group in groups(&pass.tile, &pass.range) {
        if let Some(upcoming) = pass.upcoming {
            cold();
            upcoming.prefetch::<R>(2);
        }
        let vertices = match shape.shares_code() {
            true => pass.vertices.call_load(&group, needs_positions),
            false => pass.vertices.load(&group, needs_positions),
        };
        let mut surface = Surface::new(shape, state, sides, shining, &vertices, apart);
        if shape.is_general() && pass.resumes {
            let _ = each!(side < 2 => if side < count {
                surface.lit[side] = sides[side].resume(&group, &apart[side]);
            });
        }
        for light in lights.chunks_exact(count) {
            surface.add(light);
        }
        let _ = each!(side < 2 => if side < count {
            let sums = Lit { group: &group, lit: surface.lit[side], apart: apart[side], word: vertices.word };
            match shape.shares_code() {
                true => call_finish(pass, sides[side], &sums),
                false => sides[side].finish(shape, &sums, pass.tint, &state.limits),
            }
        });
    }
}

/// The end of a group, in the one copy that the larger loops share.
#[inline(never)]
fn call_finish<R: Register>(pass: &Pass<'_, R>, side: &Shading<'_>, sums: &Lit<'_, R>) {
    entered!({
        if !pass.is_last || side.keeps_sums {
            side.keep(sums);
        }
        if pass.is_last {
            side.finish(Shape::GENERAL, sums, pass.tint, &pass.vertices.state.limits);
        }
    });
}

/// Aligns the caller's stack frame to a cache line, which LLVM does not do for spilled registers
/// alone. They would straddle lines.
#[cfg_attr(not(unoptimized), inline(always))]
fn align_frame() {
    #[repr(align(64))]
    struct CacheLine(#[expect(dead_code)] u8);
    core::hint::black_box(&mut CacheLine(0));
}
