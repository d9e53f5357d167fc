//! All that is worked out once for each vertex, before the [light stage](super::light).
//!
//! It shares the loop that reads the normals, since loads wait for memory and arithmetic can hide behind
//! them. The APIs' default lights are directional and have no highlight, so the first few such lights
//! are added here too.

use super::align_frame;
use super::load::{Loading, Source, load, read};
use super::planes::{BLINN_SIGHT, LIT, NORMAL, PHONG_SIGHT, POSITION};
use super::reflectance::{Color, Unlit};
use super::run::Run;
use super::shading::Shading;
use crate::math::Vec3;
use crate::scene::Term;
use crate::simd::{Register, each};
use crate::state::{EARLY_LIGHTS, Normalizing, Paint};
use crate::stream::Stream;
use crate::terms::diffuse::lambert;
use crate::terms::specular::Sight;
use crate::terms::transform;

/// What the loop does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Work {
    pub(crate) normalizing: Normalizing,
    pub(crate) has_blinn_sight: bool,
    pub(crate) has_phong_sight: bool,
    /// There is a sight, and its viewer is at a point.
    pub(crate) has_local_viewer: bool,
    /// So many of the first lights are added to the front.
    pub(crate) early_lights: u8,
}

impl Work {
    const fn plain(normalizing: Normalizing, early_lights: u8) -> Self {
        let [has_blinn_sight, has_phong_sight, has_local_viewer] = [false; 3];
        Self { normalizing, has_blinn_sight, has_phong_sight, has_local_viewer, early_lights }
    }

    const fn blinn(normalizing: Normalizing) -> Self {
        Self { has_blinn_sight: true, has_local_viewer: true, ..Self::plain(normalizing, 0) }
    }

    const PHONG: Self = Self {
        has_phong_sight: true,
        has_local_viewer: true,
        ..Self::plain(Normalizing::Roughly, 0)
    };
}

/// The kinds of [`Source`] that have copies of the loop.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Rows,
    Planes,
    PlanesWithPositions,
    Tile,
}

/// Each of these has a copy of the loop in which it is a constant. A copy costs about 1 KB for each
/// instruction set.
const USUAL: [(Way, Work); 23] = {
    use Normalizing::{Exactly, No, Roughly};
    [
        (Way::Rows, Work::plain(No, 0)),
        (Way::Rows, Work::plain(No, 1)),
        (Way::Rows, Work::plain(No, 2)),
        (Way::Rows, Work::plain(No, 3)),
        (Way::Rows, Work::plain(Roughly, 0)),
        (Way::Rows, Work::plain(Roughly, 1)),
        (Way::Rows, Work::plain(Roughly, 2)),
        (Way::Rows, Work::plain(Roughly, 3)),
        (Way::Rows, Work::plain(Exactly, 0)),
        (Way::Rows, Work::blinn(No)),
        (Way::Rows, Work::blinn(Exactly)),
        (Way::Rows, Work::PHONG),
        (Way::Planes, Work::plain(Roughly, 1)),
        (Way::PlanesWithPositions, Work::plain(Roughly, 0)),
        (Way::PlanesWithPositions, Work::blinn(Exactly)),
        (Way::PlanesWithPositions, Work::PHONG),
        (Way::Tile, Work::plain(No, 0)),
        (Way::Tile, Work::plain(No, 1)),
        (Way::Tile, Work::plain(No, 2)),
        (Way::Tile, Work::plain(No, 3)),
        (Way::Tile, Work::plain(Exactly, 0)),
        (Way::Tile, Work::blinn(Exactly)),
        (Way::Tile, Work::PHONG),
    ]
};

/// What a plan has [`prepare`] do.
#[derive(Clone, Copy)]
pub(crate) struct Preparing {
    normals: Source,
    work: Work,
    /// An index of [`USUAL`], or its length.
    copy: u8,
    /// A later stage reads them.
    keeps_normals: bool,
    // These are of the first side that is lit.
    is_back: bool,
    unlit: Unlit,
    diffuse: Paint,
}

impl Preparing {
    /// It leaves the early lights out if no copy has them.
    pub(crate) fn new(normals: Source, mut work: Work, first: &Shading) -> Self {
        let way = match normals {
            Source::Rows { .. } => Way::Rows,
            Source::Planes { with_positions: false } => Way::Planes,
            Source::Planes { with_positions: true } => Way::PlanesWithPositions,
            Source::Tile(_) => Way::Tile,
        };
        if !USUAL.contains(&(way, work)) {
            work.early_lights = 0;
        }
        let copy = USUAL.iter().take_while(|&&usual| usual != (way, work)).count() as u8;
        let is_in_place = normals == Source::Tile(NORMAL) && work.normalizing == Normalizing::No;
        let (&Shading { is_back, unlit, paints, .. }, keeps_normals) = (first, !is_in_place);
        Self {
            normals,
            work,
            copy,
            keeps_normals,
            is_back,
            unlit,
            diffuse: paints[Term::Diffuse as usize],
        }
    }

    pub(crate) fn early_lights(&self) -> u8 {
        self.work.early_lights
    }

    /// For a plan that has no light stage.
    pub(crate) fn dropping_normals(self) -> Self {
        Self { keeps_normals: false, ..self }
    }
}

/// Sets the planes that every light reads, and starts [`LIT`].
#[inline(always)]
pub(crate) fn prepare<R: Register>(run: &Run<'_, R>, preparing: &Preparing) {
    macro_rules! copies {
        ($($copy:literal)*) => {
            match preparing.copy {
                $($copy if !R::IS_FALLBACK => entered!(prepare_as(run, preparing, USUAL[$copy])),)*
                _ => prepare_any(run, preparing),
            }
        };
    }
    copies!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22);
}

/// The one copy that serves all the rest reads from the tile.
#[inline(never)]
fn prepare_any<R: Register>(run: &Run<'_, R>, preparing: &Preparing) {
    let mut preparing = *preparing;
    if !matches!(preparing.normals, Source::Tile(_)) {
        let from = core::mem::replace(&mut preparing.normals, Source::Tile(NORMAL));
        load(run, &Loading { stream: Stream::Normals, from, to: NORMAL, pattern: None });
    }
    entered!(prepare_as(run, &preparing, (Way::Tile, preparing.work)));
}

#[cfg_attr(not(unoptimized), inline(always))]
fn prepare_as<R: Register>(run: &Run<'_, R>, preparing: &Preparing, (way, work): (Way, Work)) {
    let source = match (way, preparing.normals) {
        (Way::Rows, Source::Rows { have_colors }) => Source::Rows { have_colors },
        (Way::Tile, Source::Tile(planes)) => Source::Tile(planes),
        (Way::Planes, _) => Source::Planes { with_positions: false },
        (Way::PlanesWithPositions, _) => Source::Planes { with_positions: true },
        _ => unreachable!("its copy is for its source"),
    };
    if work.early_lights > 1 || work.has_local_viewer {
        align_frame();
    }
    let state = run.state();
    let side = state.side(preparing.is_back);
    let (viewer, unlit) =
        (Vec3::<R>::uniform(state.viewer.as_array()), preparing.unlit.rgb(state, side));
    let (lights, cap) =
        (&state.lights.each[..work.early_lights.into()], R::splat(state.diffuse_cap));
    let lights = each!(i < EARLY_LIGHTS => match lights.get(i) {
        Some(light) => {
            let color = Color::reflected(light.diffuse, side, preparing.diffuse).rgb();
            Some((Vec3::<R>::uniform(light.place.as_array()), color))
        }
        None => None,
    });
    let keeps_normals = preparing.keeps_normals || way != Way::Tile && work.early_lights == 0;
    read(
        run,
        Stream::Normals,
        source,
        if work.early_lights > 0 { 2 } else { 1 },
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
            let normal = match work.normalizing {
                Normalizing::No => raw_normal,
                Normalizing::Roughly => raw_normal * raw_normal.length_squared().rsqrt_estimate(),
                Normalizing::Exactly => transform::normalize(raw_normal),
            };
            if keeps_normals {
                slot.store(NORMAL, normal.0);
            }
            let mut lit = unlit;
            let _ = each!(i < EARLY_LIGHTS => if let Some((to_light, color)) = lights[i] {
                lit = color.mul_add(lambert(normal.dot(to_light), None, Some(cap)), lit);
            });
            slot.store(LIT, lit.0);
        },
    );
}

/// The vector of a sight. Where that does not exist it is NaN, and so is the base, which never shows.
#[cfg_attr(not(unoptimized), inline(always))]
fn marked<R: Register>(Sight { vector: Vec3([x, y, z]), exists, .. }: Sight<R>) -> [R; 3] {
    [R::select(exists, x, R::splat(f32::NAN)), y, z]
}
