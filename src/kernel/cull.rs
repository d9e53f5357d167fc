//! Leaving out the lights whose range ends before a tile begins.
//!
//! Such a light adds exactly zero to every vertex of the tile, so no bit of the result changes.
//! Rounding needs no margin: the distance to the box goes through the same steps as that to a
//! vertex, each of them monotonic, so it cannot come out the greater.

use alloc::vec::Vec;

use super::constants::FrameConstants;
use super::normal;
use super::options::{Distortion, Reach};
use super::pass::PreparedLight;
use crate::backend::Task;
use crate::buffers::Tile;
use crate::error::Stream;
use crate::math::Vec3;
use crate::simd::{Group, Lanes, MAX_REGISTER_LANES, Register, each};

/// With no more ranged lights than this, each light's own shortcut is cheaper.
const FEW: usize = 8;

/// The lights that reach a tile. If more do than it holds, the tile gets every light.
pub(crate) type Chosen = smallvec::SmallVec<[u32; CHOSEN]>;
const CHOSEN: usize = 512;

/// Each light's x, y, z and squared reach, in blocks of planes. Empty if culling would not pay.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spheres(Vec<[[f32; MAX_REGISTER_LANES]; 4]>);

impl Spheres {
    #[inline]
    pub(crate) fn fill(&mut self, lights: &[PreparedLight]) {
        self.0.clear();
        let is_ranged = |light: &&PreparedLight| light.shape.reach != Reach::Unlimited;
        if lights.len() <= FEW || lights.iter().filter(is_ranged).count() <= FEW {
            return;
        }
        self.0.extend(lights.chunks(MAX_REGISTER_LANES).map(|lights| {
            // Padding has a negative reach, so it is always left out.
            let mut block = [[-1.0; MAX_REGISTER_LANES]; 4];
            for (lane, light) in lights.iter().enumerate() {
                let [x, y, z] = light.constants.place;
                let reach = light.constants.reach_squared;
                let sphere = [x, y, z, if is_ranged(&light) { reach } else { f32::INFINITY }];
                (0..4).for_each(|plane| block[plane][lane] = sphere[plane]);
            }
            block
        }));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Sets `chosen` to the lights that may reach the tile, in order, or to `None` if too many do.
pub(crate) struct Cull<'a> {
    pub(crate) spheres: &'a Spheres,
    pub(crate) frame: &'a FrameConstants<f32>,
    pub(crate) distortion: Distortion,
    pub(crate) tile: &'a Tile,
    pub(crate) chosen: &'a mut Chosen,
    pub(crate) overflowed: &'a mut bool,
}

impl Task for Cull<'_> {
    #[inline(always)]
    fn run<R: Register>(self) {
        let [low, high] = self.bounds::<R>();
        self.chosen.clear();
        for (index, block) in self.spheres.0.iter().enumerate() {
            let mut near = 0;
            for lane in (0..MAX_REGISTER_LANES).step_by(R::LANES) {
                let [x, y, z, reach] =
                    each!(plane < 4 => Group([R::from_slice(&block[plane][lane..])]));
                let center = Vec3([x, y, z]);
                let outside =
                    center - Vec3(each!(i < 3 => center.0[i].max(low.0[i]).min(high.0[i])));
                let far = R::bitmask(outside.dot(outside).0[0].gt(reach.0[0]));
                near |= (!far & ((1 << R::LANES) - 1)) << lane;
            }
            while near != 0 {
                if self.chosen.len() == CHOSEN {
                    *self.overflowed = true;
                    return;
                }
                self.chosen.push((index * MAX_REGISTER_LANES) as u32 + near.trailing_zeros());
                near &= near - 1;
            }
        }
    }
}

impl Cull<'_> {
    /// The tile's box in the frame, in every lane. NaN coordinates, which no range reaches, are
    /// left out of it.
    #[inline(always)]
    fn bounds<R: Register>(&self) -> [Vec3<Group<R, 1>>; 2] {
        let positions = self.tile.input::<3>(Stream::Positions, 0).expect("ranges need positions");
        let (mut low, mut high) = ([Group::splat(f32::MAX); 3], [Group::splat(f32::MIN); 3]);
        for at in self.tile.groups(R::LANES) {
            let position = Vec3(positions.load::<R, 1>(at));
            let position = normal::position(position, self.frame, self.distortion).0;
            low = each!(i < 3 => position[i].min(low[i]));
            high = each!(i < 3 => position[i].max(high[i]));
        }
        [Vec3(each!(i < 3 => least(low[i]))), Vec3(each!(i < 3 => -least(-high[i])))]
    }
}

/// The least lane, in every lane.
#[inline(always)]
fn least<R: Register>(lanes: Group<R, 1>) -> Group<R, 1> {
    let mut values = lanes.0[0].to_array();
    let mut half = R::LANES / 2;
    while half > 0 {
        for i in 0..half {
            values[i] = if values[i] < values[i + half] { values[i] } else { values[i + half] };
        }
        half /= 2;
    }
    Group::splat(values[0])
}
