//! All that is worked out once for each vertex, before the [light stage](super::light).
//!
//! It shares the loop that reads the vertices, since loads wait for memory and arithmetic can hide behind
//! them. So does the diffuse term of the [early lights](EarlyLights).

use super::align_frame;
use super::early::EarlyLights;
use super::lit::Lit;
use super::load::{Source, read};
use super::planes::{BLINN_SIGHT, NORMAL, PHONG_SIGHT, POSITION};
use super::run::{Run, unplanned};
use super::shading::Shading;
use crate::math::Vec3;
use crate::simd::Register;
use crate::state::Normalizing;
use crate::stream::Stream;
use crate::terms::specular::Sight;
use crate::terms::transform;

/// What the loop does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Work {
    /// It reads the positions from the caller's planes, as it does the normals.
    pub(crate) with_positions: bool,
    pub(crate) normalizing: Normalizing,
    pub(crate) has_blinn_sight: bool,
    pub(crate) has_phong_sight: bool,
    /// There is a sight, and its viewer is at a point.
    pub(crate) has_local_viewer: bool,
}

impl Work {
    pub(crate) const fn plain(normalizing: Normalizing) -> Self {
        let [with_positions, has_blinn_sight, has_phong_sight, has_local_viewer] = [false; 4];
        Self { with_positions, normalizing, has_blinn_sight, has_phong_sight, has_local_viewer }
    }

    const fn blinn(normalizing: Normalizing) -> Self {
        Self { has_blinn_sight: true, has_local_viewer: true, ..Self::plain(normalizing) }
    }

    const PHONG: Self =
        Self { has_phong_sight: true, has_local_viewer: true, ..Self::plain(Normalizing::Roughly) };

    pub(crate) const fn and_positions(self) -> Self {
        Self { with_positions: true, ..self }
    }
}

/// The kinds of [`Source`]. Only the tile serves the back.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Rows,
    Planes,
    Tile,
}

/// A way, some work, and a number of early lights.
type Variant = (Way, Work, u8);

/// Each of these has a copy of the loop in which it is a constant. A copy costs about 1 KB for each
/// instruction set.
const USUAL: [Variant; 25] = {
    use Normalizing::{Exactly, No, Roughly};
    [
        (Way::Rows, Work::plain(No), 0),
        (Way::Rows, Work::plain(No), 1),
        (Way::Rows, Work::plain(No), 2),
        (Way::Rows, Work::plain(No), 3),
        (Way::Rows, Work::plain(Roughly), 0),
        (Way::Rows, Work::plain(Roughly), 1),
        (Way::Rows, Work::plain(Roughly), 2),
        (Way::Rows, Work::plain(Roughly), 3),
        (Way::Rows, Work::plain(Exactly), 0),
        (Way::Rows, Work::blinn(No), 0),
        (Way::Rows, Work::blinn(Exactly), 0),
        (Way::Rows, Work::PHONG, 0),
        (Way::Planes, Work::plain(Roughly), 1),
        (Way::Planes, Work::plain(Roughly).and_positions(), 0),
        (Way::Planes, Work::blinn(Exactly).and_positions(), 0),
        (Way::Planes, Work::PHONG.and_positions(), 0),
        (Way::Tile, Work::plain(No), 0),
        (Way::Tile, Work::plain(No), 1),
        (Way::Tile, Work::plain(No), 2),
        (Way::Tile, Work::plain(No), 3),
        (Way::Tile, Work::plain(Roughly), 0),
        (Way::Tile, Work::plain(Roughly), 1),
        (Way::Tile, Work::plain(Exactly), 0),
        (Way::Tile, Work::blinn(Exactly), 0),
        (Way::Tile, Work::PHONG, 0),
    ]
};

/// What a plan has [`prepare`] do.
#[derive(Clone, Copy)]
pub(crate) struct Preparing {
    normals: Source,
    work: Work,
    /// An index of [`USUAL`], or its length.
    copy: u8,
    pub(crate) is_back: bool,
    /// A later stage reads them.
    pub(crate) keeps_normals: bool,
}

impl Preparing {
    /// `None` unless a copy does this.
    pub(crate) fn usual(normals: Source, work: Work, side: &Shading) -> Option<Self> {
        let way = match normals {
            Source::Tile(_) => Way::Tile,
            _ if side.is_back => return None,
            Source::Rows { .. } => Way::Rows,
            Source::Planes => Way::Planes,
        };
        let copy = USUAL.iter().position(|&usual| usual == (way, work, side.early_lights))? as u8;
        Some(Self { copy, ..Self::general(normals, work, side) })
    }

    /// The one copy that serves all the rest. It reads only the tile.
    pub(crate) fn general(normals: Source, work: Work, &Shading { is_back, .. }: &Shading) -> Self {
        Self { normals, work, copy: USUAL.len() as u8, is_back, keeps_normals: true }
    }
}

/// Sets the planes that every light reads, and starts a side's sum.
#[inline(never)]
pub(crate) fn prepare<R: Register>(run: &Run<'_, R>, preparing: &Preparing, shading: &Shading) {
    macro_rules! copies {
        ($($copy:literal)*) => {
            match preparing.copy {
                $($copy if !R::IS_FALLBACK => entered!(run, shading => prepare_as(run, preparing, shading, USUAL[$copy])),)*
                _ => entered!(run, shading => {
                    let work = Work { with_positions: false, ..preparing.work };
                    prepare_as(run, preparing, shading, (Way::Tile, work, shading.early_lights))
                }),
            }
        };
    }
    copies!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24);
}

#[cfg_attr(not(unoptimized), inline(always))]
fn prepare_as<R: Register>(
    run: &Run<'_, R>,
    preparing: &Preparing,
    shading: &Shading,
    (way, work, early_lights): Variant,
) {
    let source = match (way, preparing.normals) {
        (Way::Rows, Source::Rows { have_colors }) => Source::Rows { have_colors },
        (Way::Planes, _) => Source::Planes,
        (Way::Tile, Source::Tile(planes)) => Source::Tile(planes),
        _ => unplanned(),
    };
    if early_lights > 0 || work.has_local_viewer {
        align_frame();
    }
    let state = run.state();
    let side = match way {
        Way::Tile => Lit::new(state, shading),
        _ => Lit::front(state, shading),
    };
    let early = EarlyLights::new(state, side, early_lights);
    let viewer = Vec3::<R>::uniform(state.viewer.as_array());
    let keeps_normals = preparing.keeps_normals || way != Way::Tile;
    read(
        run,
        Stream::Normals,
        source,
        work.with_positions,
        if early_lights > 0 { 2 } else { 1 },
        #[inline(always)]
        |slot, raw_normal| {
            let to_viewer =
                if work.has_local_viewer { viewer - slot.vector(POSITION) } else { viewer };
            if work.has_blinn_sight {
                slot.store(
                    BLINN_SIGHT,
                    marked(Sight::blinn(to_viewer, raw_normal, !work.has_local_viewer)),
                );
            }
            if work.has_phong_sight {
                let sight =
                    Sight::phong(to_viewer, raw_normal, work.normalizing != Normalizing::No);
                let [x, y, z] = marked(sight);
                slot.store(PHONG_SIGHT, [x, y, z, sight.squared]);
            }
            let normal = normalized(raw_normal, work.normalizing);
            if keeps_normals {
                slot.store(NORMAL, normal.0);
            }
            slot.store(side.sum, early.sum(normal, side).0);
        },
    );
}

#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn normalized<R: Register>(normal: Vec3<R>, normalizing: Normalizing) -> Vec3<R> {
    match normalizing {
        Normalizing::No => normal,
        Normalizing::Roughly => normal * normal.length_squared().rsqrt_estimate(),
        Normalizing::Exactly => transform::normalize(normal),
    }
}

/// The vector of a sight. Where that does not exist it is NaN, and so is the base, which never shows.
#[cfg_attr(not(unoptimized), inline(always))]
fn marked<R: Register>(Sight { vector: Vec3([x, y, z]), exists, .. }: Sight<R>) -> [R; 3] {
    [R::select(exists, x, R::splat(f32::NAN)), y, z]
}
