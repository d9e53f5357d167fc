//! Positions and normals: into eye space, and the fog that follows from that.

use core::hint::cold_path;

use super::run::{Planned, Run};
use super::tile::{Plane, Slot, Tile};
use crate::math::Vec3;
use crate::math::matrix::{IDENTITY, Matrix4};
use crate::simd::{Register, each};
use crate::streams::{Exclusive, Planes, Shared};
use crate::terms::fog::FogConstants;
use crate::terms::transform::{self, Pattern};

/// Positions that have been fetched.
#[derive(Clone, Copy)]
pub(crate) struct Positions {
    pub(crate) x: Plane,
    pub(crate) has_w: bool,
}

impl Positions {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn of<R: Register>(self, slot: Slot<'_, R>) -> (Vec3<R>, Option<R>) {
        (
            slot.vector(self.x),
            Some(if self.has_w { slot.channel(self.x, 3) } else { R::splat(1.0) }),
        )
    }
}

/// A normal as it is written: through a matrix, and finite.
#[cfg_attr(not(unoptimized), inline(always))]
fn written_normal<R: Register>(normal: Vec3<R>, matrix: &[[f32; 4]; 3], normalize: bool) -> [R; 4] {
    let raw = transform::linear(normal, matrix, Pattern::Full);
    let Vec3(mut result) = if normalize { transform::normalize(raw) } else { raw };
    // A normal too long to square becomes zero.
    let in_range = R::splat(f32::INFINITY).gt(raw.length_squared());
    if R::bitmask(in_range) != (1 << R::LANES) - 1 {
        cold_path();
        result = each!(i < 3 => result[i].keep(in_range));
    }
    each!(i < 4 => if i < 3 { result[i % 3] } else { R::splat(0.0) })
}

/// A position as it is written: through a matrix, and finite.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn written_position<R: Register>(
    (position, w): (Vec3<R>, Option<R>),
    matrix: &Matrix4,
) -> [R; 4] {
    each!(row < 4 => transform::projective(position, w, matrix, row).finite())
}

#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn eye_normals<R: Register>(
    tile: &Tile<'_, R>,
    [from, to]: [Plane; 2],
    matrix: &[[f32; 4]; 3],
    normalize: bool,
) {
    entered!({
        let matrix = *matrix;
        for slot in tile.all() {
            slot.store(to, written_normal(slot.vector(from), &matrix, normalize));
        }
    });
}

/// Takes the positions through a 4×4 matrix, into four planes.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn project<R: Register>(
    tile: &Tile<'_, R>,
    from: Positions,
    to: Plane,
    matrix: &Matrix4,
) {
    entered!({
        let matrix = *matrix;
        for slot in tile.all() {
            slot.store(to, written_position(from.of(slot), &matrix));
        }
    });
}

/// [`eye_normals`] from the caller's planes straight to three of theirs. A transform does too
/// little to pay for a tile.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn planar_normals<R: Register>(
    from: Planes<'_, Shared>,
    to: Planes<'_, Exclusive>,
    matrix: &[[f32; 4]; 3],
) {
    entered!({
        let matrix = *matrix;
        to.map_from::<R, 3>(
            from,
            #[inline(always)]
            |normal| written_normal(Vec3(normal), &matrix, true),
        );
    });
}

/// Likewise [`project`], to four planes.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn planar_positions<R: Register>(
    from: Planes<'_, Shared>,
    to: Planes<'_, Exclusive>,
    matrix: &Matrix4,
) {
    entered!({
        let matrix = *matrix;
        to.map_from::<R, 4>(
            from,
            #[inline(always)]
            |position| written_position((Vec3(position), None), &matrix),
        );
    });
}

/// Divides three planes by the fourth.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn divide<R: Register>(tile: &Tile<'_, R>, from: Plane, to: Plane) {
    entered!({
        for slot in tile.all() {
            slot.store(to, transform::divide(slot.vector(from), slot.channel(from, 3)).0);
        }
    });
}

/// The fog factor, for positions that `matrix` takes to eye space.
#[inline(never)]
pub(crate) fn fog<R: Register>(run: &Run<'_, R>, from: Positions, to: Plane, matrix: &Matrix4) {
    let (tile, fog) = (&run.tile, run.state().fog.as_ref().planned());
    let divides = from.has_w || !matrix.iter().map(|column| column[3]).eq(IDENTITY[3]);
    if !divides && fog.is_linear_by_depth() && !R::IS_FALLBACK {
        entered!(tile, matrix => find_fog(tile, from, to, matrix, fog.as_linear_by_depth(), false));
    } else {
        entered!(tile, matrix => find_fog(tile, from, to, matrix, *fog, divides));
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn find_fog<R: Register>(
    tile: &Tile<'_, R>,
    from: Positions,
    to: Plane,
    &matrix: &Matrix4,
    fog: FogConstants,
    divides: bool,
) {
    for slot in tile.all() {
        let eye = if divides || fog.by_distance {
            let [x, y, z, w] = written_position(from.of(slot), &matrix);
            if divides { transform::divide(Vec3([x, y, z]), w) } else { Vec3([x, y, z]) }
        } else {
            Vec3([transform::projective(slot.vector(from.x), None, &matrix, 2); 3])
        };
        let depth = eye.0[2] & R::splat_bits(!(1 << 31));
        let c = if fog.by_distance { eye.dot(eye).sqrt() } else { depth };
        slot.set(to, fog.factor(c.min(R::splat(f32::MAX))));
    }
}
