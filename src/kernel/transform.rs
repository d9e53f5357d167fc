//! The loops of the stand-alone transforms.

use super::sweep::WIDTH;
use crate::backend::Task;
use crate::buffers::{Planes, Tile};
use crate::error::Stream;
use crate::math::Vec3;
use crate::simd::{Group, Lanes, Register, each};

/// Unit normals through a normal matrix. A fourth output channel gets 0.
pub(crate) struct TransformNormals<'a>(pub(crate) &'a [[f32; 3]; 3], pub(crate) &'a Tile);

/// Positions, with w = 1, through a 4×4 matrix.
pub(crate) struct TransformPositions<'a>(pub(crate) &'a [[f32; 4]; 4], pub(crate) &'a Tile);

impl Task for TransformNormals<'_> {
    #[inline(always)]
    fn run<R: Register>(self) {
        let (columns, tile) = (*self.0, self.1);
        let (input, xyz, w) = planes(tile, Stream::Normals);
        for at in tile.groups(Group::<R, WIDTH>::LANES) {
            let raw = Vec3(input.load::<R, WIDTH>(at)).transform(&columns);
            let squared = raw.length_squared();
            // A normal too long to square becomes zero.
            let in_range = Group::splat(f32::INFINITY).gt(squared);
            let unit = raw * squared.rsqrt();
            xyz.store(at, each!(i < 3 => unit.0[i].keep(in_range)));
            if let Some(w) = w {
                w.store::<R, WIDTH>(at, [Group::splat(0.0)]);
            }
        }
    }
}

impl Task for TransformPositions<'_> {
    #[inline(always)]
    fn run<R: Register>(self) {
        let (columns, tile) = (*self.0, self.1);
        let (input, xyz, w) = planes(tile, Stream::Positions);
        for at in tile.groups(Group::<R, WIDTH>::LANES) {
            let position = input.load::<R, WIDTH>(at);
            let [clip_x, clip_y, clip_z, clip_w] = each!(row < 4 => {
                let entries = each!(column < 3 => Group::splat(columns[column][row]));
                let product = Group::dot(entries, position, Some(Group::splat(columns[3][row])));
                product.max(Group::splat(f32::MIN)).min(Group::splat(f32::MAX))
            });
            xyz.store(at, [clip_x, clip_y, clip_z]);
            if let Some(w) = w {
                w.store(at, [clip_w]);
            }
        }
    }
}

#[inline(always)]
fn planes(
    tile: &Tile,
    input: Stream,
) -> (Planes<'_, 3, false>, Planes<'_, 3, true>, Option<Planes<'_, 1, true>>) {
    (
        tile.input(input, 0).expect("a transform has its input"),
        tile.output(Stream::Output, 0).expect("a transform has its output"),
        tile.output(Stream::Output, 3),
    )
}
