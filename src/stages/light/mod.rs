//! The light loop. It loads a pair of registers of vertices, lets each light add to their sums, and
//! writes their colours. Loading and packing then overlap the arithmetic, which they could not do
//! as stages of their own.
//!
//! The loop has copies for the usual kinds of light, in which their options are constants, and
//! general copies for the rest. All are this same code.

mod colors;
mod reflected;
mod shading;
mod shape;
mod sums;
mod surface;

use core::hint::cold_path;
use core::ops::Range;

use self::colors::Tint;
pub(crate) use self::colors::{Alpha, Colors, Encoding};
pub(crate) use self::reflected::{Reflectance, Reflected, Unlit};
pub(crate) use self::shading::{OUTPUTS, Shading};
pub(crate) use self::shape::Shape;
use self::sums::{Apart, Lit};
pub(crate) use self::sums::{SUM_PLANES, sum_planes};
use self::surface::Surface;
use super::group::{Group, groups};
use super::tile::Tile;
use super::vertices::{Sources, Vertices};
use crate::math::Vec3;
use crate::scene::Highlight;
use crate::simd::{Lanes, Pair, Register, each};
use crate::state::Kinds;
use crate::streams::Upcoming;

/// What a plan has the loop do.
#[derive(Clone, Copy)]
pub(crate) struct Lighting {
    pub(crate) sources: Sources,
    pub(crate) shape: Shape,
    /// The vertex colour that multiplies the light.
    pub(crate) tint: Colors,
    /// Its bytes are the fourth word of each normal's row.
    pub(crate) tint_follows_normal: bool,
    /// The highlight that it computes is the back's.
    pub(crate) back_shines: bool,
    /// The front and the back, which share a highlight, or one side twice.
    pub(crate) sides: [Shading; 2],
}

impl Lighting {
    /// It is read before either side's colour is written, since that may take its place.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn tint<R: Register>(&self, is_used: bool, group: &Group<'_, R>, word: Pair<R>) -> Tint<R> {
        if is_used {
            self.tint.tint(group, word, self.tint_follows_normal)
        } else {
            Tint { color: Vec3([Pair::splat(0.0); 3]), word }
        }
    }
}

/// One run of the loop over a tile.
pub(crate) struct Pass<'a, R> {
    pub(crate) vertices: Vertices<'a>,
    pub(crate) unlit: [&'a Unlit; 2],
    pub(crate) tile: Tile<'a, R>,
    pub(crate) range: Range<usize>,
    /// Each light, once for each side.
    pub(crate) lights: &'a [Reflected<'a>],
    /// The tile holds the sums of earlier lights.
    pub(crate) resumes: bool,
    pub(crate) is_last: bool,
    pub(crate) upcoming: Option<&'a Upcoming>,
}

#[inline(never)]
pub(crate) fn light<R: Register>(lighting: &Lighting, pass: &Pass<'_, R>) {
    use Highlight::{Blinn, None as Matte, Phong};
    use Kinds::{Any, Bare, Directional, Ranged};
    let Shape { kinds, highlight, two_sided, is_lone } = lighting.shape;
    // The rarest copy serves both highlights.
    let either = if highlight == Phong { Phong } else { Blinn };
    let (kinds, two_sided) = if R::IS_FALLBACK { (Any, false) } else { (kinds, two_sided) };
    macro_rules! copies {
        ($($pattern:pat => $kinds:ident, $highlight:ident, $two_sided:literal, $is_lone:literal;)*) => {
            match (kinds, highlight, two_sided) {
                $($pattern if is_lone || !$is_lone => entered!(run(lighting, pass, Shape { kinds: $kinds, highlight: $highlight, two_sided: $two_sided, is_lone: $is_lone })),)*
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
        (_, Phong, false) => Any, Phong, false, false;
        (_, _, true) => Any, either, true, false;
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn run<R: Register>(lighting: &Lighting, pass: &Pass<'_, R>, shape: Shape) {
    let (lighting, pass) = opaque((lighting, pass));
    let (count, apart) = (shape.sides(), each!(side < 2 => Apart::new(&pass.tile, side)));
    let (vertices, sides) = (&pass.vertices, each!(side < 2 => &lighting.sides[side % count]));
    let (lights, state) =
        (if shape.is_lone { &pass.lights[..1] } else { pass.lights }, vertices.state);
    let may_be_back = shape.two_sided || shape.is_general();
    let shining = (state.side(may_be_back && lighting.back_shines), lighting.shape.highlight);
    let needs_positions = Surface::<R>::needs_positions(shape, state, shining.1);

    for group in groups(&pass.tile, &vertices.streams, &pass.range) {
        if let Some(upcoming) = pass.upcoming {
            cold_path();
            upcoming.prefetch::<R>(2);
        }
        let framed = match shape.shares_code() {
            true => vertices.call_load(&group, needs_positions),
            false => vertices.load(&group, needs_positions),
        };
        let mut surface = Surface::new(shape, state, sides, pass.unlit, shining, &framed, apart);
        if shape.is_general() && pass.resumes {
            let _ = each!(side < 2 => if side < count {
                surface.lit[side] = sides[side].resume(&group, &apart[side]);
            });
        }
        for light in lights.chunks_exact(count) {
            surface.add(light);
        }
        if shape.shares_code() {
            call_finish(lighting, pass, &group, &{ surface.lit }[..count], framed.word);
            continue;
        }
        let is_tinted = !shape.is_lone && (sides[0].is_tinted || sides[1].is_tinted);
        let tint = lighting.tint(is_tinted, &group, framed.word);
        let _ = each!(side < 2 => if side < count {
            let sums = Lit { group: &group, lit: surface.lit[side], apart: apart[side], unlit: pass.unlit[side] };
            sides[side].finish(shape, &sums, &tint, OUTPUTS[side], &state.limits);
        });
    }
}

/// The end of a group, in the one copy that the larger loops share.
#[inline(never)]
fn call_finish<R: Register>(
    lighting: &Lighting,
    pass: &Pass<'_, R>,
    group: &Group<'_, R>,
    lit: &[Vec3<Pair<R>>],
    word: Pair<R>,
) {
    entered!({
        let is_tinted =
            pass.is_last && (lighting.sides[0].is_tinted || lighting.sides[1].is_tinted);
        let tint = lighting.tint(is_tinted, group, word);
        for (index, (side, &lit)) in lighting.sides.iter().zip(lit).enumerate() {
            let sums =
                Lit { group, lit, apart: Apart::new(&pass.tile, index), unlit: pass.unlit[index] };
            if !pass.is_last || side.keeps_sums {
                side.keep(&sums);
            }
            if pass.is_last {
                side.finish(
                    Shape::GENERAL,
                    &sums,
                    &tint,
                    side.outputs(),
                    &pass.vertices.state.limits,
                );
            }
        }
    });
}

/// Hides where references lead, or the compiler would copy each field to the stack before the loop.
///
/// It also aligns the caller's frame to a cache line, which LLVM does not do for spilled registers
/// alone. They would straddle lines.
#[cfg_attr(not(unoptimized), inline(always))]
fn opaque<T: Copy>(references: T) -> T {
    #[repr(align(64))]
    struct CacheLine<T>(T);
    core::hint::black_box(&mut CacheLine(references)).0
}
