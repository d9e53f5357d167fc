//! Positions and normals: into the frame, into eye and clip space, and what follows from those.

use bytemuck::cast;

use super::tile::{Plane, Tile};
use crate::math::Vec3;
use crate::math::matrix::Matrix4;
use crate::scene::{ClipSpace, ClipSummary};
use crate::simd::{Register, each};
use crate::streams::{Exclusive, Planes, Shared};
use crate::terms::clip::{self, Window};
use crate::terms::fog::{FogConstants, FogKind};
use crate::terms::transform::{self, Pattern};

/// A normal as it is written: through a matrix, and finite.
#[inline(always)]
fn written_normal<R: Register>(normal: Vec3<R>, matrix: &[[f32; 4]; 3], normalize: bool) -> [R; 4] {
    let raw = transform::linear(normal, matrix, Pattern::Full);
    let Vec3(result) = if normalize { transform::normalize(raw) } else { raw };
    // A normal too long to square becomes zero.
    let in_range = R::splat(f32::INFINITY).gt(raw.length_squared());
    each!(i < 4 => if i < 3 { result[i % 3].keep(in_range) } else { R::splat(0.0) })
}

/// A position as it is written: through a matrix, and finite.
#[inline(always)]
fn written_position<R: Register>(position: Vec3<R>, w: Option<R>, matrix: &Matrix4) -> [R; 4] {
    each!(row < 4 => transform::projective(position, w, matrix, row).finite())
}

#[inline(always)]
pub(crate) fn eye_normals<R: Register>(
    tile: &Tile<'_, R>,
    to: Plane,
    matrix: &[[f32; 4]; 3],
    normalize: bool,
) {
    stage!((normalize, [false, true]), {
        let matrix = *matrix;
        for slot in tile.all() {
            slot.store(to, written_normal(slot.vector(Plane::NORMAL), &matrix, normalize));
        }
    });
}

/// Takes the positions through a 4×4 matrix, into four planes or, for `depth_only`, the third.
#[inline(always)]
pub(crate) fn project<R: Register>(
    tile: &Tile<'_, R>,
    to: Plane,
    matrix: &Matrix4,
    has_w: bool,
    depth_only: bool,
) {
    stage!((has_w, [false, true]), (depth_only, [false, true]), {
        let matrix = *matrix;
        for slot in tile.all() {
            let w = if has_w { Some(slot.channel(Plane::POSITION, 3)) } else { None };
            let position = written_position(slot.vector(Plane::POSITION), w, &matrix);
            if depth_only { slot.set_channel(to, 2, position[2]) } else { slot.store(to, position) }
        }
    });
}

/// [`eye_normals`] from the caller's planes straight to three of theirs. A transform does too
/// little to pay for a tile.
#[inline(always)]
pub(crate) fn planar_normals<R: Register>(
    from: Planes<'_, Shared>,
    to: Planes<'_, Exclusive>,
    matrix: &[[f32; 4]; 3],
) {
    stage!({
        let matrix = *matrix;
        to.map_from::<R, 3>(
            from,
            #[inline(always)]
            |normal| written_normal(Vec3(normal), &matrix, true),
        );
    });
}

/// Likewise [`project`], to four planes.
#[inline(always)]
pub(crate) fn planar_positions<R: Register>(
    from: Planes<'_, Shared>,
    to: Planes<'_, Exclusive>,
    matrix: &Matrix4,
) {
    stage!({
        let matrix = *matrix;
        to.map_from::<R, 4>(
            from,
            #[inline(always)]
            |position| written_position(Vec3(position), None, &matrix),
        );
    });
}

/// Divides three planes by the fourth.
#[inline(always)]
pub(crate) fn divide<R: Register>(tile: &Tile<'_, R>, position: Plane) {
    stage!({
        for slot in tile.all() {
            slot.store(
                position,
                transform::divide(slot.vector(position), slot.channel(position, 3)).0,
            );
        }
    });
}

#[inline(always)]
pub(crate) fn clip_codes<R: Register>(
    tile: &Tile<'_, R>,
    clip: Plane,
    to: Plane,
    space: ClipSpace,
) -> ClipSummary {
    stage!((space, [ClipSpace::OpenGl, ClipSpace::Direct3d]), {
        let (mut all, mut any) = (R::splat_bits(ClipSummary::EMPTY.all.into()), R::splat(0.0));
        for slot in tile.all() {
            let codes = clip::codes(slot.load(clip), space);
            slot.set(to, codes);
            (all, any) = (all & codes, any | codes);
        }
        let (mut all_quad, mut any_quad) = (all.quad(0), any.quad(0));
        for quad in 1..R::LANES / 4 {
            (all_quad, any_quad) = (all_quad & all.quad(quad), any_quad | any.quad(quad));
        }
        let ([a, b, c, d], [e, f, g, h]): ([u32; 4], [u32; 4]) = (cast(all_quad), cast(any_quad));
        ClipSummary { all: (a & b & c & d) as u8, any: (e | f | g | h) as u8 }
    })
}

#[inline(always)]
pub(crate) fn window<R: Register>(tile: &Tile<'_, R>, clip: Plane, to: Plane, window: &Window) {
    stage!({
        let window = *window;
        for slot in tile.all() {
            slot.store(to, window.position(slot.load(clip)));
        }
    });
}

#[inline(always)]
pub(crate) fn fog<R: Register>(tile: &Tile<'_, R>, eye: Plane, to: Plane, fog: &FogConstants) {
    let (kind, by_distance) = (fog.kind, fog.by_distance);
    stage!(
        (kind, [FogKind::Linear, FogKind::Exponential, FogKind::ExponentialSquared]),
        (by_distance, [false, true]),
        {
            let fog = *fog;
            for slot in tile.all() {
                let eye = slot.vector(eye);
                let c = if by_distance {
                    eye.dot(eye).sqrt()
                } else {
                    eye.0[2] & R::splat_bits(!(1 << 31))
                };
                slot.set(to, fog.factor(c.min(R::splat(f32::MAX)), kind));
            }
        }
    );
}
