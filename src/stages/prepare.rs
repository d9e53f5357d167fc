//! A vertex as the lights see it: in the model's frame.

use super::tile::{Plane, Tile};
use crate::math::Vec3;
use crate::scene::Normals;
use crate::simd::{Lanes, Pair, Register};
use crate::state::{Distortion, State};
use crate::streams::{Registers, Shared};
use crate::terms::transform::{self, Pattern};

/// Where a tile's vertices are, as they were given.
#[derive(Clone, Copy)]
pub(crate) struct Vertices<'a, R> {
    pub(crate) state: &'a State,
    pub(crate) positions: Registers<'a, R, Shared, 3>,
    pub(crate) normals: Registers<'a, R, Shared, 3>,
}

impl<'a, R: Register> Vertices<'a, R> {
    /// Those that have been fetched into the tile.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn fetched(state: &'a State, tile: &Tile<'a, R>) -> Self {
        Self {
            state,
            positions: tile.registers(Plane::POSITION),
            normals: tile.registers(Plane::NORMAL),
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn position(&self, slot: usize) -> Vec3<Pair<R>> {
        let (given, [matrix @ .., _]) =
            (Vec3(self.positions.load(slot)), &self.state.frame.position_matrix);
        match self.state.frame.distortion {
            // A division by w has stages of its own, which have already run.
            Distortion::None | Distortion::Projective => given,
            Distortion::Diagonal => transform::linear(given, matrix, Pattern::Diagonal),
            Distortion::Full => transform::linear(given, matrix, Pattern::Full),
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn raw_normal(&self, slot: usize) -> Vec3<Pair<R>> {
        let (given, matrix) = (Vec3(self.normals.load(slot)), &self.state.frame.normal_matrix);
        match self.state.frame.distortion {
            Distortion::None => given,
            Distortion::Diagonal => transform::linear(given, matrix, Pattern::Diagonal),
            Distortion::Full | Distortion::Projective => {
                transform::linear(given, matrix, Pattern::Full)
            }
        }
    }

    /// N. Unless it `is_exact`, which only Blinn's power needs, its length may be 2⁻¹⁴ off.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn normal(&self, raw: Vec3<Pair<R>>, is_exact: bool) -> Vec3<Pair<R>> {
        match self.state.setting.normals {
            Normals::Normalized if is_exact => transform::normalize(raw),
            Normals::Normalized => raw * raw.length_squared().rsqrt_estimate(),
            _ => raw,
        }
    }
}
