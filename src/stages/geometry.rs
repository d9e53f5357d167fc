//! Positions and normals: into eye and clip space, and what follows from those.

use core::hint::cold_path;
use core::ops::Range;

use bytemuck::cast;

use super::tile::{Plane, Slot, Tile};
use crate::math::Vec3;
use crate::math::matrix::{IDENTITY, Matrix4};
use crate::scene::ClipSummary;
use crate::simd::{Quad, Register, each};
use crate::state::Clip;
use crate::stream::Stream;
use crate::streams::{Call, Exclusive, Planes, Shared, View, Writer};
use crate::terms::clip;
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
    fn of<R: Register>(self, slot: Slot<'_, R>) -> (Vec3<R>, Option<R>) {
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
fn written_position<R: Register>((position, w): (Vec3<R>, Option<R>), matrix: &Matrix4) -> [R; 4] {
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

/// Where four floats of each vertex go.
#[derive(Clone, Copy)]
pub(crate) enum Sink<Caller> {
    Nowhere,
    Tile(Plane),
    Caller(Caller),
}

impl Sink<()> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn writer<'a, R: Register>(
        self,
        view: Option<&'a View<'a, Exclusive>>,
        range: &Range<usize>,
    ) -> Sink<Writer<'a, R, 16>> {
        match (self, view) {
            (Self::Tile(plane), _) => Sink::Tile(plane),
            (Self::Caller(()), Some(view)) => Sink::Caller(view.strip(range, 0).writer()),
            _ => Sink::Nowhere,
        }
    }
}

impl<R: Register> Sink<Writer<'_, R, 16>> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn write(&self, index: usize, slot: Slot<'_, R>, values: [R; 4]) {
        match self {
            Self::Nowhere => {}
            Self::Tile(plane) => slot.store(*plane, values),
            Self::Caller(writer) => writer.write(index, values),
        }
    }
}

/// What is wanted of the clip positions.
#[derive(Clone, Copy)]
pub(crate) struct ClipOutputs {
    pub(crate) clip: Sink<()>,
    pub(crate) window: Sink<()>,
    pub(crate) summary: bool,
}

/// Clip positions, clip codes and window positions. They share a loop, in which the stores of each
/// hide behind the arithmetic of the others.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn clip<R: Register>(
    tile: &Tile<'_, R>,
    from: Positions,
    projection: &Clip,
    to: &ClipOutputs,
    call: &Call<'_>,
    range: &Range<usize>,
) -> ClipSummary {
    entered!({
        let to_clip = to.clip.writer::<R>(call.output(Stream::ClipPositions), range);
        let to_window = to.window.writer::<R>(call.output(Stream::WindowPositions), range);
        let to_codes = call.output(Stream::ClipCodes).map(
            #[inline(always)]
            |codes| codes.strip(range, 0).writer::<R, 1>(),
        );
        let (mut all, mut any) = (R::splat_bits(ClipSummary::EMPTY.all.into()), R::splat(0.0));
        for (index, slot) in tile.all().enumerate() {
            let position = written_position(from.of(slot), &projection.matrix);
            if to.summary || to_codes.is_some() {
                let codes = clip::codes(position, projection.space());
                (all, any) = (all & codes, any | codes);
                if let Some(writer) = &to_codes {
                    writer.write(index, [codes; 4]);
                }
            }
            to_clip.write(index, slot, position);
            if !matches!(to.window, Sink::Nowhere)
                && let Some(window) = &projection.window
            {
                to_window.write(index, slot, window.position(position));
            }
        }
        if to.summary { summarize(all, any) } else { ClipSummary::EMPTY }
    })
}

#[cfg_attr(not(unoptimized), inline(always))]
fn summarize<R: Register>(all: R, any: R) -> ClipSummary {
    let (mut all_quad, mut any_quad) = (all.quad(0), any.quad(0));
    for quad in 1..R::LANES / 4 {
        (all_quad, any_quad) = (all_quad & all.quad(quad), any_quad | any.quad(quad));
    }
    let ([a, b, c, d], [e, f, g, h]): ([u32; 4], [u32; 4]) = (cast(all_quad), cast(any_quad));
    ClipSummary { all: (a & b & c & d) as u8, any: (e | f | g | h) as u8 }
}

/// The fog factor, for positions that `matrix` takes to eye space.
#[cfg_attr(not(unoptimized), inline(always))]
pub(crate) fn fog<R: Register>(
    tile: &Tile<'_, R>,
    from: Positions,
    to: Plane,
    matrix: &Matrix4,
    fog: &FogConstants,
) {
    entered!({
        let divides =
            from.has_w || Quad::transpose(cast(*matrix))[3] != Quad::from_array(IDENTITY[3]);
        for slot in tile.all() {
            let eye = if divides || fog.by_distance {
                let [x, y, z, w] = written_position(from.of(slot), matrix);
                if divides { transform::divide(Vec3([x, y, z]), w) } else { Vec3([x, y, z]) }
            } else {
                Vec3([transform::projective(slot.vector(from.x), None, matrix, 2); 3])
            };
            let depth = eye.0[2] & R::splat_bits(!(1 << 31));
            let c = if fog.by_distance { eye.dot(eye).sqrt() } else { depth };
            slot.set(to, fog.factor(c.min(R::splat(f32::MAX))));
        }
    });
}
