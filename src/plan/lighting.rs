//! Planning the lighting: how its inputs reach the tile, and which stage adds each light.

use super::planner::Planner;
use super::step::Step;
use super::terms::{SidePlan, is_packed};
use crate::error::Error;
use crate::scene::{Highlight, Secondary, Term};
use crate::stages::light::Lighting;
use crate::stages::load::{Loading, Source};
use crate::stages::planes::{LIT, NORMAL, POSITION, WORD};
use crate::stages::prepare::{Preparing, Work};
use crate::stages::shading::OUTPUTS;
use crate::stages::tile::Plane;
use crate::state::{Distortion, EARLY_LIGHTS, Paint};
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
        let (lights, first) = (self.request.lights, sides[0].shading);
        let is_plain = count == 1 && !first.is_back && !first.shines();
        let early_lights = if is_plain { lights.leading.min(EARLY_LIGHTS as u8) } else { 0 };
        let preparing = self.prepare(sides, positions, normals, early_lights);
        let early_lights = preparing.early_lights();
        let has_all_lights = early_lights > 0 && early_lights == lights.leading && !lights.at_point;
        if has_all_lights && !first.ambient_is_apart {
            self.push(Step::Prepare(preparing.dropping_normals()));
        } else {
            self.push(Step::Prepare(preparing));
            self.push(Step::Light);
        }
        for (index, side) in sides.iter_mut().enumerate() {
            if self.request.scene.has_harmonics {
                let (to, is_back) = (self.take(3), side.shading.is_back);
                self.plan.ingredients.harmonics[usize::from(is_back)] = Some(to);
                self.push(Step::Harmonics { to, is_back });
            }
            let lit = if index == 0 { LIT } else { self.take(3) };
            self.finish_side(side, lit, tint);
        }
        self.plan.lighting = Lighting {
            sides: [sides[0].shading, sides[count - 1].shading],
            is_two_sided: count == 2,
            early_lights,
        };
        Ok(())
    }

    /// Whether a stream lies in this way, and has enough vertices to be used as it lies.
    pub(super) fn reaches(&self, layout: Layout, route: Route) -> bool {
        !self.request.is_short && layout.route == Some(route)
    }

    /// Has vectors read where they lie, or else fetched straight to the planes that they are bound for.
    fn source(&mut self, from: Layout, planes: Plane) -> Source {
        if self.reaches(from, Route::Rows) {
            Source::Rows { have_colors: false }
        } else if self.reaches(from, Route::Planes) {
            Source::Planes { with_positions: false }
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

    /// Brings the vertices into the model's frame, and works out what every light needs of them.
    #[inline(never)]
    fn prepare(
        &mut self,
        sides: &[SidePlan],
        positions: Option<Source>,
        mut normals: Source,
        early_lights: u8,
    ) -> Preparing {
        let scene = self.request.scene;
        let is_distorted = scene.distortion != Distortion::None;
        match positions {
            Some(from @ Source::Planes { .. }) if normals == from && !is_distorted => {
                normals = Source::Planes { with_positions: true }
            }
            Some(from) => self.load(Stream::Positions, from, POSITION, scene.distortion),
            None => {}
        }
        if is_distorted {
            self.load(Stream::Normals, normals, NORMAL, scene.distortion);
            normals = Source::Tile(NORMAL);
        }
        let looks_for = |highlight| {
            sides.iter().any(|side| side.shading.has_sight && side.shading.highlight == highlight)
        };
        let work = Work {
            normalizing: scene.normalizing,
            early_lights,
            has_blinn_sight: looks_for(Highlight::Blinn),
            has_phong_sight: looks_for(Highlight::Phong),
            has_local_viewer: scene.has_local_viewer
                && sides.iter().any(|side| side.shading.shines()),
        };
        Preparing::new(normals, work, &sides[0].shading)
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
            self.load(from.stream, Source::Planes { with_positions: false }, to, Distortion::None);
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
        let passes_alpha = if from.format.is_word() && self.stream(output).is_some_and(is_packed) {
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
