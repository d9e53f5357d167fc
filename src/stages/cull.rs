//! Leaving out the lights whose range ends before a tile begins.
//!
//! Such a light adds exactly zero to every vertex of the tile, so no bit of the result changes.
//! Rounding needs no margin: the distance to the box goes through the same steps as that to a
//! vertex, each of them monotonic, so it cannot come out the greater.

use core::mem::replace;

use bytemuck::{cast_slice, pod_read_unaligned};

use super::planes::POSITION;
use super::tile::Tile;
use crate::math::Vec3;
use crate::simd::{MAX_LANES, Register, each};
use crate::state::{Lights, PreparedLight, Spheres};

/// The lights whose answers fill one word.
const LIGHTS_AT_ONCE: usize = u64::BITS as usize;

/// The least and the greatest corner of a box.
type Bounds = [[f32; 3]; 2];

/// Gives `add` each light from the `first` on that may reach the tile.
#[inline(never)]
pub(super) fn for_each_reaching<R: Register>(
    tile: &Tile<'_, R>,
    lights: &Lights,
    first: usize,
    add: &dyn Fn(&PreparedLight),
) {
    let (bounds, spheres) = (bounds(tile), lights.spheres.chunks(LIGHTS_AT_ONCE / MAX_LANES));
    let mut wanted = u64::MAX << first;
    for (lights, spheres) in lights.each.chunks(LIGHTS_AT_ONCE).zip(spheres) {
        let mut near = touching::<R>(spheres, &bounds) & replace(&mut wanted, u64::MAX);
        while let Some(light) = lights.get(near.trailing_zeros() as usize) {
            add(light);
            near &= near - 1;
        }
    }
}

/// The box around a tile's positions. NaN coordinates, which no range reaches, are left out.
#[inline(always)]
fn bounds<R: Register>(tile: &Tile<'_, R>) -> Bounds {
    entered!({
        let (mut low, mut high) = ([R::splat(f32::MAX); 3], [R::splat(f32::MIN); 3]);
        for slot in tile.all() {
            let Vec3(position) = slot.vector(POSITION);
            low = each!(i < 3 => position[i].min(low[i]));
            high = each!(i < 3 => position[i].max(high[i]));
        }
        [each!(i < 3 => least(low[i])), each!(i < 3 => -least(-high[i]))]
    })
}

#[inline(always)]
fn least<R: Register>(lanes: R) -> f32 {
    let mut least = lanes.quad(0);
    for quad in 1..R::LANES / 4 {
        least = least.fast_min(lanes.quad(quad));
    }
    let [a, b, c, d] = least.to_array();
    a.min(b).min(c.min(d))
}

/// A bit for each of up to [`LIGHTS_AT_ONCE`] spheres that may reach into the box.
#[inline(always)]
fn touching<R: Register>(spheres: &[Spheres], bounds: &Bounds) -> u64 {
    entered!({
        let (low, high, mut far) =
            (Vec3::<R>::uniform(&bounds[0]), Vec3::<R>::uniform(&bounds[1]), 0);
        for (index, block) in spheres.iter().enumerate() {
            for lane in (0..MAX_LANES).step_by(R::LANES) {
                let [x, y, z, reach] = each!(plane < 4 => pod_read_unaligned::<R>(cast_slice(&block[plane][lane..][..R::LANES])));
                let outside = Vec3([x, y, z])
                    - Vec3(each!(i < 3 => [x, y, z][i].max(low.0[i]).min(high.0[i])));
                far |= u64::from(R::bitmask(outside.dot(outside).gt(reach)))
                    << (index * MAX_LANES + lane);
            }
        }
        !far
    })
}
