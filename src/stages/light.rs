//! The light loop. A pair of registers of vertices stays put while each light adds to its sums.
//!
//! The loop has copies for the usual kinds of light, in which their options are constants, and
//! general copies for the rest. All are this same code.

use super::mix::Direct;
use super::prepare::Vertices;
use super::surface::{Options, Shape, Surface};
use super::tile::{Plane, Tile};
use crate::math::Vec3;
use crate::scene::Highlight;
use crate::simd::{Lanes, Pair, Register, each};
use crate::state::{Kinds, PreparedLight, Side, State};
use crate::streams::{Exclusive, Upcoming};
use crate::terms::harmonics;

/// In a tile of no more vertices than this, a wrong guess at what can be left out costs more than
/// the right ones save.
const FEW_VERTICES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sides {
    Front,
    Back,
    /// A light is on one side only, so one highlight serves both.
    Both,
}

/// One run of the loop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pass<'a> {
    /// Whose highlight it computes.
    pub(crate) side: &'a Side,
    pub(crate) sides: Sides,
    /// `None` also if the call has no use for it.
    pub(crate) highlight: Highlight,
    /// The specular colour's alpha, if the highlight's sum has a fourth plane.
    pub(crate) alpha: Option<f32>,
}

/// What a tile's pass works on.
pub(crate) struct Work<'a, R> {
    pub(crate) vertices: Vertices<'a, R>,
    pub(crate) lights: &'a [&'a PreparedLight],
    /// The tile holds the sums of earlier lights.
    pub(crate) resumes: bool,
    /// Where the colours go, in place of the sums.
    pub(crate) direct: Option<Direct<'a, R>>,
}

impl Pass<'_> {
    /// The copy of the loop that it runs.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn kinds(&self, state: &State) -> Kinds {
        let is_usual = self.alpha.is_none()
            && self.sides != Sides::Back
            && (self.highlight == Highlight::None || self.side.gate.bias == 0.0);
        let is_capped_phong = self.highlight == Highlight::Phong && state.diffuse_cap == 1.0;
        match state.lights.kinds {
            _ if !is_usual || is_capped_phong => Kinds::Any,
            // Blinn's copies for directional lights have no room for a sight.
            Kinds::Directional
                if self.highlight == Highlight::Blinn && state.setting.viewer.is_point() =>
            {
                Kinds::Bare
            }
            kinds => kinds,
        }
    }
}

#[inline(never)]
pub(crate) fn light<R: Register>(
    tile: &Tile<'_, R>,
    pass: &Pass<'_>,
    work: &Work<'_, R>,
    upcoming: &mut Upcoming,
) {
    use Highlight::{Blinn, None as Matte, Phong};
    use Kinds::{Any, Bare, Directional, Ranged};
    let kinds = if R::IS_FALLBACK { Any } else { pass.kinds(work.vertices.state) };
    // One light leaves so little work for each vertex that a loop around it shows.
    let is_lone = work.lights.len() == 1
        && pass.sides == Sides::Front
        && pass.highlight == Phong
        && matches!(kinds, Directional | Bare);
    macro_rules! copies {
        ($($pattern:pat => $kinds:ident, $highlight:ident, $two_sided:literal, $is_lone:literal;)*) => {
            match (kinds, pass.highlight, pass.sides == Sides::Both) {
                $($pattern if is_lone == $is_lone => entered!(run(tile, pass, work, Shape { kinds: $kinds, highlight: $highlight, two_sided: $two_sided, is_lone: $is_lone }, upcoming)),)*
                _ => unreachable!("`kinds` names no other copy"),
            }
        };
    }
    copies! {
        (Directional, Matte, false) => Directional, Matte, false, false;
        (Directional, Blinn, false) => Directional, Blinn, false, false;
        (Directional, Phong, false) => Directional, Phong, false, true;
        (Bare, Phong, false) => Bare, Phong, false, true;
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
fn run<R: Register>(
    tile: &Tile<'_, R>,
    pass: &Pass<'_>,
    work: &Work<'_, R>,
    shape: Shape,
    upcoming: &mut Upcoming,
) {
    align_frame();
    let (Work { vertices, lights, .. }, is_general) = (work, shape.kinds == Kinds::Any);
    let is_back = is_general && !shape.two_sided && pass.sides == Sides::Back;
    let options = Options::new(
        shape,
        vertices.state,
        pass.side,
        pass.highlight,
        tile.capacity() > FEW_VERTICES,
    );
    let alpha_factor = pass.alpha.filter(|_| is_general && !shape.two_sided);
    let alpha = tile.registers::<Exclusive, 1>(Plane::SPECULAR[usize::from(is_back)].plus(3));

    for slot in (0..tile.slots()).step_by(2) {
        upcoming.prefetch::<R>(2);
        let mut surface = Surface::new(options, vertices, slot, is_back);
        if is_general && work.resumes {
            load_sums(&mut surface, tile, slot, is_back);
        } else if alpha_factor.is_some() {
            alpha.store(slot, [Pair::splat(0.0)]);
        }
        for light in if shape.is_lone { &lights[..1] } else { lights } {
            if let Some(weight) = surface.add(light)
                && let Some(factor) = alpha_factor
            {
                let both = (light.specular.as_array()[3] * factor).clamp(f32::MIN, f32::MAX);
                alpha.store(slot, [Pair::splat(both).mul_add(weight, alpha.load(slot)[0])]);
            }
        }
        match &work.direct {
            Some(direct) if !shape.two_sided => direct.write(slot, surface.front_sums()),
            _ => store_sums(&surface, tile, slot, is_back),
        }
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn load_sums<R: Register>(
    surface: &mut Surface<'_, Pair<R>>,
    tile: &Tile<'_, R>,
    slot: usize,
    is_back: bool,
) {
    surface.ambient = Vec3(tile.registers::<Exclusive, 3>(Plane::AMBIENT[0]).load(slot));
    let _ = each!(side < 2 => if side == 0 || surface.options.shape.two_sided {
        let index = side | usize::from(is_back);
        surface.diffuse[side] = Vec3(tile.registers::<Exclusive, 3>(Plane::DIFFUSE[index]).load(slot));
        surface.specular[side] = Vec3(tile.registers::<Exclusive, 3>(Plane::SPECULAR[index]).load(slot));
    });
}

#[cfg_attr(not(unoptimized), inline(always))]
fn store_sums<R: Register>(
    surface: &Surface<'_, Pair<R>>,
    tile: &Tile<'_, R>,
    slot: usize,
    is_back: bool,
) {
    let options = &surface.options;
    // Both sides receive the same ambient light.
    if options.has_ambient {
        tile.registers(Plane::AMBIENT[0]).store(slot, surface.ambient.0);
    }
    let _ = each!(side < 2 => if side == 0 || options.shape.two_sided {
        let index = side | usize::from(is_back);
        tile.registers(Plane::DIFFUSE[index]).store(slot, surface.diffuse[side].0);
        if options.shines {
            tile.registers(Plane::SPECULAR[index]).store(slot, surface.specular[side].0);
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

/// Sets one side's ambient sum to the light that varies with the normal, plus that of the lights.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn harmonics<R: Register>(
    tile: &Tile<'_, R>,
    vertices: &Vertices<'_, R>,
    is_back: bool,
) {
    stage!({
        let state = vertices.state;
        let Some(scene) = &state.setting.harmonics else { return };
        let rows = each!(i < 3 => if is_back { -state.frame.rows[i] } else { state.frame.rows[i] }.to_array());
        let [of_lights, sum] = each!(i < 2 => tile.registers::<Exclusive, 3>(Plane::AMBIENT[i & usize::from(is_back)]));
        for slot in (0..tile.slots()).step_by(2) {
            let light = harmonics::harmonics(
                vertices.normal(vertices.raw_normal(slot), true),
                &rows,
                &scene.coefficients,
                scene.floor,
            );
            sum.store(
                slot,
                if state.lights.any.ambient { light + Vec3(of_lights.load(slot)) } else { light }.0,
            );
        }
    });
}
