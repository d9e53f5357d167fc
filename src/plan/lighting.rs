//! Planning the lighting: how its inputs reach the tile, and which stage adds each light.

use super::planner::Planner;
use super::step::{Rare, Step};
use super::terms::{SidePlan, takes_packed_sums};
use crate::error::Error;
use crate::scene::{Highlight, Secondary, Term};
use crate::stages::light::Lighting;
use crate::stages::load::{Loading, Source};
use crate::stages::one_pass::OnePass;
use crate::stages::planes::{LIT, NORMAL, POSITION, WORD};
use crate::stages::prepare::{Preparing, Work};
use crate::stages::shading::{OUTPUTS, Shading};
use crate::stages::tile::Plane;
use crate::state::{Distortion, EARLY_LIGHTS, Normalizing, Paint};
use crate::stream::{Stream, StreamSet};
use crate::streams::{Format, Layout, Route};
use crate::terms::transform::Pattern;

impl Planner<'_> {
    #[inline(never)]
    pub(super) fn light(&mut self) -> Result<(), Error> {
        let (mut both, count) = match (self.shading(false), self.shading(true)) {
            (Some(front), Some(back)) => ([front, back], 2),
            (Some(side), None) | (None, Some(side)) => ([side; 2], 1),
            (None, None) => return Ok(()),
        };
        let sides = &mut both[..count];
        let (positions, mut normals) = self.vectors(sides)?;
        let tint = self.tint(sides, &mut normals);
        self.ingredients(sides);
        for (index, side) in sides.iter_mut().enumerate() {
            let lit = if index == 0 { LIT } else { self.take(3) };
            self.give_sums(side, lit);
        }
        let lights = self.request.lights;
        // A light that has a highlight gets its diffuse term in the same loop.
        if !sides.iter().any(|side| side.shading.shines()) {
            let early_lights = lights.leading.min(EARLY_LIGHTS as u8);
            sides.iter_mut().for_each(|side| side.shading.early_lights = early_lights);
        }
        let has_light_stage = lights.at_point
            || usize::from(lights.leading) > EARLY_LIGHTS
            || sides.iter().any(|side| side.shading.shines() || side.ambient_is_apart);
        self.plan.lighting = Lighting {
            sides: [sides[0].shading, sides[count - 1].shading],
            is_two_sided: count == 2,
        };
        if !has_light_stage && let Some(pass) = self.one_pass(sides, normals) {
            self.push(Step::OnePass(pass));
            self.finish_specular(&sides[0]);
            return Ok(());
        }
        let (mut work, mut normals) = self.bring_into_frame(sides, positions, normals);
        for (index, side) in sides.iter().enumerate() {
            self.prepare(&side.shading, normals, work, has_light_stage || index + 1 < count);
            (work, normals) = (Work::plain(Normalizing::No), Source::Tile(NORMAL));
        }
        if has_light_stage {
            self.push(Step::Light);
        }
        for side in sides {
            if self.request.scene.has_harmonics {
                let (to, is_back) = (self.take(3), side.shading.is_back);
                self.plan.ingredients.harmonics[usize::from(is_back)] = Some(to);
                self.push(Rare::Harmonics { to, is_back });
            }
            self.finish_color(side, tint);
            self.finish_specular(side);
        }
        Ok(())
    }

    /// For a call whose lights are all early. `None` unless that stage has a copy for it.
    fn one_pass(&self, sides: &[SidePlan], normals: Source) -> Option<OnePass> {
        let ([side], Source::Rows { have_colors }) = (sides, normals) else { return None };
        let (scene, packing) = (self.request.scene, self.packing(side, None)?);
        let has_copy = !self.request.is_fallback
            && !side.shading.is_back
            && side.shading.early_lights > 0
            && side.is_tinted == have_colors
            && packing.is_direct
            && scene.distortion == Distortion::None
            && scene.normalizing != Normalizing::Exactly;
        has_copy
            .then_some(OnePass { packing, normalizes: scene.normalizing == Normalizing::Roughly })
    }

    /// Has vectors read where they lie, or else fetched straight to the planes that they are bound for.
    fn source(&mut self, from: Layout, planes: Plane) -> Source {
        if self.reaches(from, Route::Rows) {
            Source::Rows { have_colors: false }
        } else if self.reaches(from, Route::Planes) {
            Source::Planes
        } else {
            self.fetch_to(from, planes, 3);
            Source::Tile(planes)
        }
    }

    /// Where the positions are, if lighting has a use for them, and the normals.
    #[inline(never)]
    fn vectors(&mut self, sides: &[SidePlan]) -> Result<(Option<Source>, Source), Error> {
        let Some(from) = self.stream(Stream::Normals) else {
            let stream =
                self.request.streams.streams().first_of(StreamSet::of(OUTPUTS.as_flattened()));
            return Err(Error::Missing {
                stream: stream.unwrap_or(Stream::Output),
                needs: "normals",
            });
        };
        let normals = self.normals.map_or_else(|| self.source(from, NORMAL), Source::Tile);

        let (scene, shines) = (self.request.scene, sides.iter().any(|side| side.shading.shines()));
        if !(self.request.lights.at_point || shines && scene.has_local_viewer) {
            return Ok((None, normals));
        }
        let from = self.stream(Stream::Positions).ok_or(Error::MissingPositions)?;
        let is_divided =
            scene.distortion == Distortion::Projective || from.format == Format::Homogeneous;
        let positions = match self.positions.is_some() || is_divided {
            true => Source::Tile(self.divided_positions(from)),
            false => self.source(from, POSITION),
        };
        Ok((Some(positions), normals))
    }

    /// Returns what every light needs worked out, and where the normals then are.
    #[inline(never)]
    fn bring_into_frame(
        &mut self,
        sides: &[SidePlan],
        positions: Option<Source>,
        mut normals: Source,
    ) -> (Work, Source) {
        let scene = self.request.scene;
        let looks_for = |highlight| {
            sides.iter().any(|side| side.shading.has_sight && side.shading.highlight == highlight)
        };
        let work = Work {
            has_blinn_sight: looks_for(Highlight::Blinn),
            has_phong_sight: looks_for(Highlight::Phong),
            has_local_viewer: scene.has_local_viewer
                && sides.iter().any(|side| side.shading.shines()),
            ..Work::plain(scene.normalizing)
        };
        let is_read_directly = |planner: &Self, work| {
            scene.distortion == Distortion::None
                && planner.usual(normals, work, &sides[0].shading).is_some()
        };
        if let Some(from) = positions {
            if from == normals && is_read_directly(self, work.and_positions()) {
                return (work.and_positions(), normals);
            }
            self.load(Stream::Positions, from, POSITION, scene.distortion);
        }
        if !is_read_directly(self, work) {
            self.load(Stream::Normals, normals, NORMAL, scene.distortion);
            normals = Source::Tile(NORMAL);
        }
        (work, normals)
    }

    fn usual(&self, normals: Source, work: Work, side: &Shading) -> Option<Preparing> {
        Preparing::usual(normals, work, side).filter(|_| !self.request.is_fallback)
    }

    /// Starts a side's sum.
    #[inline(never)]
    fn prepare(&mut self, side: &Shading, normals: Source, work: Work, keeps_normals: bool) {
        let mut preparing =
            self.usual(normals, work, side).unwrap_or(Preparing::general(normals, work, side));
        let are_in_place = normals == Source::Tile(NORMAL) && work.normalizing == Normalizing::No;
        preparing.keeps_normals = keeps_normals && !are_in_place;
        self.push(Step::Prepare(preparing));
    }

    fn load(&mut self, stream: Stream, from: Source, to: Plane, distortion: Distortion) {
        let pattern = match distortion {
            Distortion::None => None,
            // A division by w has stages of its own, which have already applied the matrix.
            Distortion::Projective if stream == Stream::Positions => None,
            Distortion::Diagonal => Some(Pattern::Diagonal),
            Distortion::Full | Distortion::Projective => Some(Pattern::Full),
        };
        if pattern.is_some() || from != Source::Tile(to) {
            self.push(Step::Load(Loading { stream, from, to, pattern }));
        }
    }

    /// Brings in the first vertex colours, if they are used. It returns their planes, unless they stay
    /// 8-bit colours in [`WORD`].
    #[inline(never)]
    fn tint(&mut self, sides: &[SidePlan], normals: &mut Source) -> Option<Plane> {
        let is_used = sides.iter().any(|side| side.shading.tint_of.contains(&1));
        let from = self.stream(Stream::Colors).filter(|_| is_used)?;
        let is_as_it_is = sides.iter().all(|side| self.takes_as_it_is(side, from));
        if is_as_it_is && from.format.is_word() {
            if from.is_attached
                && let Source::Rows { have_colors } = normals
            {
                *have_colors = true;
            } else {
                self.fetch_to(from, WORD, 1);
            }
            return None;
        }
        let to;
        if is_as_it_is && self.reaches(from, Route::Planes) {
            to = self.take(3);
            self.load(from.stream, Source::Planes, to, Distortion::None);
        } else {
            (to, self.tint_alphas[0]) = self.fetch_color(from);
        }
        Some(*self.plan.ingredients.tints[0].insert(to))
    }

    /// Whether a side can do without decoding the first vertex colours, and without a plane of their
    /// alphas.
    #[inline(never)]
    fn takes_as_it_is(
        &self,
        SidePlan { shading, mixes_color, mixes_highlight, .. }: &SidePlan,
        from: Layout,
    ) -> bool {
        let output = shading.outputs()[0];
        let passes_alpha =
            if from.format.is_word() && self.stream(output).is_some_and(takes_packed_sums) {
                shading.paints[Term::Diffuse as usize] == Paint::White
                    || self.request.sides[usize::from(shading.is_back)].is_opaque
            } else {
                from.format == Format::F32x3 || !self.writes_alpha(output)
            };
        !shading.tint_of.contains(&1)
            || !mixes_color && !mixes_highlight && passes_alpha && !from.handling.srgb
    }

    /// The inputs that only later stages read.
    #[inline(never)]
    fn ingredients(&mut self, sides: &[SidePlan]) {
        let uses_second = sides.iter().any(|side| {
            side.shading.tint_of.contains(&2)
                || self.has(side.shading.outputs()[1])
                    && self.secondary(&side.shading) == Secondary::SecondColors
        });
        if let Some(from) = self.stream(Stream::SecondColors).filter(|_| uses_second) {
            let (rgb, alpha) = self.fetch_color(from);
            (self.plan.ingredients.tints[1], self.tint_alphas[1]) = (Some(rgb), alpha);
        }
        if let Some(from) = self.stream(Stream::Surface) {
            let (rgb, alpha) = self.fetch_color(from);
            (self.plan.ingredients.surface, self.surface_alpha) = (Some(rgb), alpha);
        }
        self.plan.ingredients.occlusion =
            self.stream(Stream::Occlusion).map(|from| self.fetch(from, 1));
    }
}
