//! Planning the light loop: its passes, its copy, and how its inputs reach it.

use super::planner::Planner;
use super::step::Step;
use crate::error::Error;
use crate::scene::{Highlight, Secondary, Term};
use crate::stages::light::{Colors, Encoding, Lighting, OUTPUTS, Shading, Shape};
use crate::stages::tile::Plane;
use crate::stages::vertices::Sources;
use crate::state::{Count, Kinds, Normalizing};
use crate::stream::{Stream, StreamSet};
use crate::streams::{Format, Layout, Nibbles, Route};

const VECTORS: &[Route] = &[Route::Rows, Route::Planes];

impl Planner<'_> {
    #[inline(never)]
    pub(super) fn light(&mut self) -> Result<(), Error> {
        let (mut both, count) = match (self.shading(false), self.shading(true)) {
            (Some(front), Some(back)) => ([front, back], 2),
            (Some(side), None) | (None, Some(side)) => ([side; 2], 1),
            (None, None) => return Ok(()),
        };
        let sides = &mut both[..count];
        let [positions, normals] = self.vectors(sides)?;
        let (tint, tint_follows_normal) = self.tint(sides);
        self.ingredients(sides);

        let passes = if self.share_a_pass(sides) { 1 } else { 2 };
        (0..passes).for_each(|index| self.push(Step::Light { index }));
        for side in sides.iter_mut() {
            // A second pass reads the inputs again, and the first one's outputs may be in their place.
            let may_write = passes == 1 || side.is_back;
            self.finish_side(side, tint.encoding, may_write);
        }
        let sources = Sources { reached: Nibbles::of(self.reached), positions, normals };
        for sides in sides.chunks(count / usize::from(passes)) {
            let (shape, back_shines) = self.shape(sides);
            let sides = [sides[0], sides[sides.len() - 1]];
            self.plan.lightings.push(Lighting {
                sources,
                tint,
                tint_follows_normal,
                sides,
                shape,
                back_shines,
            });
        }
        Ok(())
    }

    /// Has the loop use a stream where it lies, if that is one of these ways. Returns whether it does.
    #[inline(never)]
    pub(super) fn reach(&mut self, layout: Layout, routes: &[Route]) -> bool {
        let can =
            !self.request.is_short && layout.route.is_some_and(|route| routes.contains(&route));
        if can {
            self.reached = self.reached.with(layout.stream);
        }
        can
    }

    fn reaches_rows(&self, stream: Stream) -> bool {
        self.reached.has(stream)
            && self.stream(stream).is_some_and(|from| from.route == Some(Route::Rows))
    }

    /// The planes of the positions and of the normals, for those that the loop does not reach.
    #[inline(never)]
    fn vectors(&mut self, sides: &[Shading]) -> Result<[Plane; 2], Error> {
        let [mut positions, mut normals] = [Plane::FIRST; 2];
        let Some(from) = self.stream(Stream::Normals) else {
            let stream =
                self.request.streams.streams().first_of(StreamSet::of(OUTPUTS.as_flattened()));
            return Err(Error::Missing {
                stream: stream.unwrap_or(Stream::Output),
                needs: "normals",
            });
        };
        if self.normals.is_some() || !self.reach(from, VECTORS) {
            normals = self.fetch_normals(from);
        }

        let (scene, shines) = (self.request.scene, sides.iter().any(Shading::shines));
        if self.request.lights.kinds != Kinds::Directional || shines && scene.has_local_viewer {
            let from = self.stream(Stream::Positions).ok_or(Error::MissingPositions)?;
            if self.positions.is_some() || scene.is_projective || !self.reach(from, VECTORS) {
                positions = self.divided_positions(from);
            }
        }
        Ok([positions, normals])
    }

    /// The first vertex colours, and whether the loop finds them in the normals' rows.
    #[inline(never)]
    fn tint(&mut self, sides: &[Shading]) -> (Colors, bool) {
        let is_used = sides.iter().any(|side| side.tint_of.contains(&1));
        let Some(from) = self.stream(Stream::Colors).filter(|_| is_used) else {
            return (Colors::new(Encoding::Unused), false);
        };
        let is_for_the_loop = sides.iter().all(|side| self.takes_as_it_is(side, from));
        let mut tint = Colors::new(Encoding::Floats);
        if is_for_the_loop && from.format.is_word() {
            tint.encoding = Encoding::Bytes { is_bgra: from.format == Format::Bgra8 };
            if from.is_attached && self.reaches_rows(Stream::Normals) {
                return (tint, true);
            } else if !self.reach(from, &[Route::Packed]) {
                tint.plane = self.fetch(from, 1);
            }
        } else if !(is_for_the_loop && self.reach(from, &[Route::Planes])) {
            (tint.plane, self.tint_alphas[0]) = self.fetch_color(from);
            self.plan.ingredients.tints[0] = Some(tint.plane);
        }
        (tint, false)
    }

    /// Whether only the light loop has a use for the first vertex colours, and can do without a plane
    /// of their alphas.
    #[inline(never)]
    fn takes_as_it_is(&self, side: &Shading, from: Layout) -> bool {
        let passes_alpha = match side.color.encoding {
            Encoding::Bytes { .. } if from.format.is_word() => {
                side.replaced[Term::Diffuse as usize]
                    || self.request.sides[usize::from(side.is_back)].is_opaque
            }
            _ => from.format == Format::F32x3 || !self.writes_alpha(side.outputs()[0]),
        };
        !side.tint_of.contains(&1) || !side.keeps_sums && passes_alpha && !from.handling.srgb
    }

    /// The inputs that only later stages read.
    #[inline(never)]
    fn ingredients(&mut self, sides: &[Shading]) {
        let uses_second = sides.iter().any(|side| {
            side.tint_of.contains(&2)
                || self.has(side.outputs()[1]) && self.secondary(side) == Secondary::SecondColors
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
        if self.request.scene.has_harmonics {
            for &Shading { is_back, .. } in sides {
                let to = self.take(3);
                self.plan.ingredients.harmonics[usize::from(is_back)] = Some(to);
                self.push(Step::Harmonics { to, is_back });
            }
        }
    }

    /// A light is on one side of a vertex only, so one highlight can serve both. Phong's base is the
    /// same on both sides. Blinn's changes sign, so it must not show from behind.
    fn share_a_pass(&self, sides: &[Shading]) -> bool {
        let [front, back] = sides else { return true };
        let turns = |side: &Shading| {
            side.highlight != Highlight::Blinn
                || !self.request.sides[usize::from(side.is_back)].shines_from_behind
        };
        !self.request.is_fallback
            && turns(front)
            && turns(back)
            && (self.request.scene.sides_are_alike || !front.shines() || !back.shines())
    }

    /// The least that a pass over these sides needs, and whether its highlight is the back's. Any
    /// rare option needs a general copy of the loop.
    #[inline(never)]
    fn shape(&self, sides: &[Shading]) -> (Shape, bool) {
        let (scene, lights, two_sided) =
            (self.request.scene, self.request.lights, sides.len() == 2);
        let shining = *sides.iter().find(|side| side.shines()).unwrap_or(&sides[0]);
        let traits = self.request.sides[usize::from(shining.is_back)];
        let has_specular = sides.iter().any(|side| side.specular.encoding != Encoding::Unused);
        let is_rare = match shining.highlight {
            Highlight::None => false,
            Highlight::Phong => {
                traits.has_odd_power || scene.normalizing != Normalizing::Roughly || has_specular
            }
            Highlight::Blinn => {
                traits.has_odd_power && traits.shines_from_behind || two_sided && has_specular
            }
        };
        let kinds = match lights.kinds {
            _ if is_rare || lights.count == Count::Many => Kinds::Any,
            _ if sides[0].is_back || sides.iter().any(|side| side.keeps_sums) => Kinds::Any,
            // The copies for directional lights have no room for a sight.
            Kinds::Directional if shining.shines() && scene.has_local_viewer => Kinds::Bare,
            kinds => kinds,
        };
        let is_lone = lights.count == Count::One && !shining.highlight_is_apart;
        (Shape { kinds, highlight: shining.highlight, two_sided, is_lone }, shining.is_back)
    }
}
