//! Planning the colours.
//!
//! The material's constant colours are folded into the lights', so all the terms that one vertex
//! colour multiplies share a sum, and so do all that none multiplies. Most calls have one sum.

use super::lights::LightLoop;
use super::{COLOR_OUTPUTS, Computed, Plan, Step};
use crate::error::Error;
use crate::scene::{Highlight, Normals, Secondary, Setting, Term};
use crate::simd::{Quad, each};
use crate::stages::highlight::{SIGHT_PLANES, Sides, Specular};
use crate::stages::light::{Diffuse, Sum};
use crate::stages::mix::{Color, Curve, Factor};
use crate::stages::store::{Channel, Limit};
use crate::stages::tile::Plane;
use crate::state::{Distortion, Side, State};
use crate::stream::{Stream, StreamSet};
use crate::streams::{Call, Exclusive, Format, Handling, Shared, View};
use crate::terms::color::{Mixer, TINT_STREAMS};
use crate::terms::transform::Pattern;

/// The colour and specular outputs of the front, and of the back.
const OUTPUTS: [[Stream; 2]; 2] =
    [[Stream::Output, Stream::SpecularOutput], [Stream::BackOutput, Stream::BackSpecularOutput]];

/// A side has a sum for each tint, of which this is the one that no vertex colour multiplies.
const UNTINTED: usize = 0;

/// Planning is a good part of a small draw, so it has shorter copies for one-sided calls that have
/// none of these streams, and whose terms have one of the usual sets of tints.
const UNUSUAL: StreamSet = StreamSet::of(&[
    Stream::Surface,
    Stream::Occlusion,
    Stream::BackOutput,
    Stream::BackSpecularOutput,
]);
const NO_TINTS: u32 = 0;
const AMBIENT_AND_DIFFUSE: u32 = u32::from_le_bytes([0, 1, 1, 0]);
const DIFFUSE: u32 = u32::from_le_bytes([0, 0, 1, 0]);
const ANY_TINTS: u32 = u32::MAX;

/// Holds what depends on a call's streams, for its steps to refer to.
#[derive(Default)]
pub(super) struct Constants<'a> {
    lights: Option<LightLoop<'a>>,
    normals_and_colors: Option<View<'a, Shared>>,
}

/// A colour that has been fetched.
#[derive(Clone, Copy)]
struct Fetched {
    rgb: Plane,
    alpha: Option<Plane>,
}

/// The inputs that multiply light.
#[derive(Default)]
struct Multipliers {
    /// By sum.
    tints: [Option<Fetched>; 3],
    /// The format of first colours that are in their packed plane, and not yet among the tints.
    packed: Option<Format>,
    surface: Option<Fetched>,
    occlusion: Option<Plane>,
}

/// One side of a call.
struct SidePlan<'a> {
    side: &'a Side,
    outputs: [Option<&'a View<'a, Exclusive>>; 2],
    /// By term: the sum that it goes to.
    sum_of: [usize; 4],
    /// By term: the material's colour, or white where a vertex colour replaces it.
    factors: [Quad; 4],
    greatest_factor: Quad,
    /// By sum: what it is before any light.
    starts: [Quad; 3],
    /// By sum: its planes, if a light adds to it.
    planes: [Option<Plane>; 3],
    /// Whether the call has a use for its highlight.
    shines: bool,
    /// The planes of a highlight that is kept out of the colour.
    separate: Option<Plane>,
    highlight_has_alpha: bool,
}

/// Whether a specular output takes the fog factor for its alpha, as Direct3D's does.
#[inline(always)]
pub(super) fn fogs_specular(state: &State, call: &Call<'_>) -> bool {
    let fogs = |side: &Side, stream| {
        side.material.secondary != Secondary::Opaque && writes_alpha(call.outputs.get(stream))
    };
    state.fog.is_some()
        && (fogs(&state.front, Stream::SpecularOutput)
            || fogs(state.back(), Stream::BackSpecularOutput))
}

#[inline(always)]
fn writes_alpha(output: Option<&View<'_, Exclusive>>) -> bool {
    output.is_some_and(|output| output.channels_written() == 4)
}

impl<'a> Plan<'a> {
    #[inline(always)]
    pub(super) fn light(
        &mut self,
        state: &'a State,
        call: &Call<'a>,
        fog: Option<Plane>,
        room: &'a mut Constants<'a>,
    ) -> Result<(), Error> {
        if !call.present.meets(COLOR_OUTPUTS) {
            return Ok(());
        }
        match u32::from_le_bytes(state.front.tints.among(call.present)) {
            _ if call.present.meets(const { StreamSet::of(&OUTPUTS[1]) }) => {
                self.light_sides::<2, ANY_TINTS>(state, call, fog, room)
            }
            _ if call.present.meets(UNUSUAL) => {
                self.light_sides::<1, ANY_TINTS>(state, call, fog, room)
            }
            NO_TINTS => self.light_sides::<1, NO_TINTS>(state, call, fog, room),
            AMBIENT_AND_DIFFUSE => {
                self.light_sides::<1, AMBIENT_AND_DIFFUSE>(state, call, fog, room)
            }
            DIFFUSE => self.light_sides::<1, DIFFUSE>(state, call, fog, room),
            _ => self.light_sides::<1, ANY_TINTS>(state, call, fog, room),
        }
    }

    #[inline(never)]
    fn light_sides<const SIDES: usize, const TINTS: u32>(
        &mut self,
        state: &'a State,
        call: &Call<'a>,
        fog: Option<Plane>,
        Constants { lights: room, normals_and_colors }: &'a mut Constants<'a>,
    ) -> Result<(), Error> {
        // Every option is named, so that a new one cannot be forgotten. Those that are ignored
        // are already in the state's constants.
        let Setting {
            viewer,
            ref harmonics,
            normals,
            clamp,
            cap_diffuse,
            separate_specular,
            ambient: _,
            models: _,
            view: _,
            lights_in_eye_space: _,
        } = state.setting;
        let (lights, normalized) = (&state.lights, normals == Normals::Normalized);
        let starts_with_directional =
            lights.each.first().is_some_and(|light| !light.shape.at_point);

        let mut multipliers = Multipliers::default();
        let call = &Call {
            present: if TINTS == ANY_TINTS { call.present } else { call.present.without(UNUSUAL) },
            ..*call
        };
        let front = self.side::<TINTS>(
            state,
            call,
            0,
            separate_specular,
            starts_with_directional,
            &mut multipliers,
        );
        let back = if SIDES == 2 {
            Some(self.side::<TINTS>(
                state,
                call,
                1,
                separate_specular,
                starts_with_directional,
                &mut multipliers,
            ))
        } else {
            None
        };
        let shines = front.shines || back.as_ref().is_some_and(|back| back.shines);
        self.prepare(
            state,
            call,
            lights.any.at_point || shines && viewer.is_point(),
            multipliers.packed.is_some(),
            normals_and_colors,
        )?;

        let (first, second) = (&front, back.as_ref().unwrap_or(&front));
        let shared = SIDES == 2
            && state.sides_share_highlight
            && first.shines
            && second.shines
            && !first.highlight_has_alpha
            && !second.highlight_has_alpha;
        let mut specular = |side: &SidePlan<'a>, sides| Specular {
            material: side.side,
            sides,
            sums: [side.sum(Term::Specular), second.sum(Term::Specular)],
            has_alpha: side.highlight_has_alpha,
            // Where 0⁰ is 1, only the facing test keeps a zero normal's halfway product from showing.
            has_halfway: side.side.highlight == Highlight::Blinn
                && !viewer.is_point()
                && (side.side.gate.bias == 0.0 || side.side.gate.facing_above == 0.0),
            normalized,
            sight: self.take(SIGHT_PLANES),
        };
        let light_loop = &*room.insert(LightLoop {
            lights,
            diffuse: Diffuse {
                ambient: [first.sum(Term::Ambient), second.sum(Term::Ambient)],
                diffuse: [first.sum(Term::Diffuse), second.sum(Term::Diffuse)],
                two_sided: SIDES == 2,
                cap: cap_diffuse && !normalized,
            },
            starts: [first.diffuse_start(), second.diffuse_start()],
            speculars: [
                first
                    .shines
                    .then(|| specular(first, if shared { Sides::Both } else { Sides::Front })),
                (SIDES == 2 && second.shines && !shared).then(|| specular(second, Sides::Back)),
            ],
        });
        for specular in light_loop.speculars[..SIDES].iter().flatten() {
            if lights.any.point_shines || !specular.has_halfway {
                self.push(Step::Sight {
                    specular,
                    viewer: &state.viewer,
                    is_local: viewer.is_point(),
                });
            }
        }
        self.push(Step::Lights(light_loop));
        self.culls = !lights.spheres.is_empty();
        if let Some(scene) = harmonics {
            for (index, to) in light_loop.diffuse.ambient[..SIDES].iter().enumerate() {
                self.push(Step::Harmonics { scene, rows: &state.frame.rows, to, back: index == 1 });
            }
        }

        multipliers.surface = call.input(Stream::Surface).map(|from| self.fetch_color(from));
        if let Some(from) = call.input(Stream::Occlusion) {
            let to = *multipliers.occlusion.insert(self.take(1));
            self.fetch(from, to, 1);
        }
        let limit = if clamp { Limit::Clamp } else { Limit::Finite };
        self.finish(&front, &mut multipliers, fog, limit);
        if let Some(back) = &back {
            self.finish(back, &mut multipliers, fog, limit);
        }
        Ok(())
    }

    /// Fetches the vertices, and takes them into the model's frame.
    #[inline(always)]
    fn prepare(
        &mut self,
        state: &'a State,
        call: &Call<'a>,
        needs_positions: bool,
        packed_colors: bool,
        joined: &'a mut Option<View<'a, Shared>>,
    ) -> Result<(), Error> {
        let Some(normals) = call.vertices.get(Stream::Normals) else {
            return Err(Error::Missing {
                stream: call.present.first_of(COLOR_OUTPUTS).unwrap_or(Stream::Output),
                needs: "normals",
            });
        };
        if needs_positions
            && self.fetch_positions(
                call.vertices.get(Stream::Positions).ok_or(Error::MissingPositions)?,
            )
        {
            self.push(Step::Divide(Plane::POSITION));
        }
        let colors = call.vertices.get(Stream::Colors).filter(|_| packed_colors);
        if let Some(both) = colors.and_then(|colors| normals.joined_with(colors)) {
            self.fetch(joined.insert(both), Plane::NORMAL, 4);
        } else {
            self.fetch_once(Stream::Normals, normals, Plane::NORMAL, 3);
            colors.inspect(|colors| self.fetch(colors, Plane::PACKED_COLOR, 1));
        }
        if state.frame.distortion != Distortion::None {
            self.distort(state, needs_positions);
        }
        if state.setting.normals == Normals::Normalized {
            self.push(Step::Normalize);
        }
        Ok(())
    }

    #[inline(never)]
    fn distort(&mut self, State { frame, .. }: &'a State, needs_positions: bool) {
        let (of_positions, of_normals) = match frame.distortion {
            Distortion::Diagonal => (Pattern::Diagonal, Pattern::Diagonal),
            Distortion::Triangular => (Pattern::Upper, Pattern::Lower),
            _ => (Pattern::Full, Pattern::Full),
        };
        self.push(Step::Distort {
            vector: Plane::NORMAL,
            matrix: &frame.normal_matrix,
            pattern: of_normals,
        });
        if needs_positions && frame.distortion == Distortion::Projective {
            self.push(Step::Project {
                to: Plane::POSITION,
                matrix: &frame.position_matrix,
                has_w: false,
                depth_only: false,
            });
            self.push(Step::Divide(Plane::POSITION));
        } else if needs_positions {
            let [matrix @ .., _] = &frame.position_matrix;
            self.push(Step::Distort { vector: Plane::POSITION, matrix, pattern: of_positions });
        }
    }

    /// Sorts a side's terms into sums, starts those, and fetches the colours that multiply them.
    #[inline(always)]
    fn side<const TINTS: u32>(
        &mut self,
        state: &'a State,
        call: &Call<'a>,
        index: usize,
        separate_specular: Option<bool>,
        starts_with_directional: bool,
        multipliers: &mut Multipliers,
    ) -> SidePlan<'a> {
        let (side, any) = (if index == 0 { &state.front } else { state.back() }, state.lights.any);
        let outputs = each!(i < 2 => call.outputs.get(OUTPUTS[index][i]));
        let tints =
            if TINTS == ANY_TINTS { side.tints.among(call.present) } else { TINTS.to_le_bytes() };
        let sum_of = each!(term < 4 => usize::from(tints[term]).min(2));
        let factors = each!(term < 4 => match sum_of[term] != UNTINTED && side.tints.replaces(Term::ALL[term]) {
            true => Quad::ONE,
            false => Quad::from_array(side.material.colors[term]),
        });
        let [emissive, ambient, diffuse, specular] = sum_of;

        let is_separate = separate_specular.unwrap_or(outputs[1].is_some());
        let shines = side.highlight != Highlight::None
            && any.shines
            && factors[Term::Specular as usize] != Quad::ZERO
            && outputs[usize::from(is_separate)].is_some();
        let highlight_has_alpha = shines
            && is_separate
            && side.material.secondary == Secondary::Highlight
            && any.specular_alpha
            && state.fog.is_none()
            && writes_alpha(outputs[1]);
        let separate = (shines && is_separate).then(|| {
            let to = self.take(4);
            self.push(Step::Fill {
                to,
                channels: 3 + usize::from(highlight_has_alpha),
                value: [0.0; 4],
            });
            to
        });

        let ambient_varies = any.ambient || state.setting.harmonics.is_some();
        let passes_second =
            side.material.secondary == Secondary::SecondColors && outputs[1].is_some();
        let (mut starts, mut planes) = ([Quad::ZERO; 3], [None; 3]);
        let _ = each!(sum < 3 => {
            if sum == ambient {
                starts[sum] = factors[Term::Ambient as usize] * state.lights.ambient;
            }
            if sum == emissive && !call.present.has(Stream::Occlusion) {
                starts[sum] += factors[Term::Emissive as usize];
            }
            if sum == diffuse || sum == ambient && ambient_varies || sum == specular && shines && !is_separate {
                let to = *planes[sum].insert(self.take(3));
                if sum != diffuse || !starts_with_directional {
                    self.push(Step::Fill { to, channels: 3, value: starts[sum].to_array() });
                }
            }
            let is_used = [emissive, ambient, diffuse].contains(&sum) || sum == specular && shines || sum == 2 && passes_second;
            if sum != UNTINTED && is_used && multipliers.tints[sum].is_none() && let Some(from) = call.input(TINT_STREAMS[(sum + 1) % 2]) {
                if sum == 1 && from.format().is_bytes() && !from.handling.srgb {
                    multipliers.packed = Some(from.format());
                } else {
                    multipliers.tints[sum] = Some(self.fetch_color(from));
                }
            }
        });
        SidePlan {
            side,
            outputs,
            sum_of,
            factors,
            greatest_factor: state.lights.greatest_factor,
            starts,
            planes,
            shines,
            separate,
            highlight_has_alpha,
        }
    }

    #[inline(never)]
    fn fetch_color(&mut self, from: &'a View<'a, Shared>) -> Fetched {
        let (rgb, channels) = (self.take(4), from.format().channels());
        self.fetch(from, rgb, channels);
        if from.format().is_bytes() {
            self.push(Step::Unpack { from: rgb, to: rgb, is_bgra: from.format() == Format::Bgra8 });
        }
        if from.handling.srgb {
            self.push(Step::Apply { first: rgb, channels: 3, curve: Curve::ToLinear });
        }
        Fetched { rgb, alpha: (channels == 4).then_some(rgb.plus(3)) }
    }

    /// Mixes a side's sums into its outputs.
    #[inline(always)]
    fn finish(
        &mut self,
        side: &SidePlan<'a>,
        multipliers: &mut Multipliers,
        fog: Option<Plane>,
        limit: Limit,
    ) {
        let is_stored = self.store_tinted(side, multipliers);
        let specular_is_tinted =
            side.separate.is_some() && side.sum_of[Term::Specular as usize] == 1;
        if let Some(format) = multipliers.packed.take_if(|_| !is_stored || specular_is_tinted) {
            let rgb = self.take(4);
            self.push(Step::Unpack {
                from: Plane::PACKED_COLOR,
                to: rgb,
                is_bgra: format == Format::Bgra8,
            });
            multipliers.tints[1] = Some(Fetched { rgb, alpha: Some(rgb.plus(3)) });
        }
        let Multipliers { tints, surface, occlusion, .. } = *multipliers;
        let tint_of = |term: Term| tints[side.sum_of[term as usize]];
        let (occlusion, surface_rgb) =
            (occlusion.map(Factor::Scalar), surface.map(|surface| Factor::Rgb(surface.rgb)));

        if let Some(to) = side.outputs[0].filter(|_| !is_stored) {
            let occluded = occlusion.map(|occlusion| {
                let emissive = constant(side.factors[Term::Emissive as usize]);
                (occlusion, Some(self.tinted(emissive, tint_of(Term::Emissive))))
            });
            let sums = each!(sum < 3 => side.color(sum));
            let has_light =
                |sum: usize| side.planes[sum].is_some() || side.starts[sum] != Quad::ZERO;
            let tinted = each!(i < 2 => tints[i + 1].filter(|_| has_light(i + 1)).map(|tint| (sums[i + 1], Factor::Rgb(tint.rgb))));
            let color = self.mix(sums[UNTINTED], tinted, occluded, surface_rgb);

            let mut alpha = Channel::Constant(side.factors[Term::Diffuse as usize].as_array()[3]);
            if writes_alpha(Some(to)) {
                alpha = self.times_alpha(alpha, tint_of(Term::Diffuse));
                alpha = self.times_alpha(alpha, surface);
            }
            let first = self.planes_of(color);
            self.store(to, Computed { first, fourth: alpha, limit });
        }

        if let Some(to) = side.outputs[1] {
            let (black, zero, one) =
                (constant(Quad::ZERO), Channel::Constant(0.0), Channel::Constant(1.0));
            let (color, alpha) = match (side.side.material.secondary, side.separate, tints[2]) {
                // The product is a copy, which storing may change.
                (Secondary::SecondColors, _, Some(second)) => (
                    self.tinted(constant(Quad::ONE), Some(second)),
                    self.times_alpha(one, Some(second)),
                ),
                (_, Some(planes), _) => {
                    let highlight = self.tinted(Color::Planes(planes), tint_of(Term::Specular));
                    let alpha = if side.highlight_has_alpha {
                        self.times_alpha(Channel::Plane(planes.plus(3)), tint_of(Term::Specular))
                    } else {
                        zero
                    };
                    (
                        self.mix(
                            highlight,
                            [],
                            occlusion.map(|occlusion| (occlusion, None)),
                            surface_rgb,
                        ),
                        alpha,
                    )
                }
                _ => (black, zero),
            };
            let fourth = if side.side.material.secondary == Secondary::Opaque {
                one
            } else {
                fog.map_or(alpha, Channel::Plane)
            };
            let first = self.planes_of(color);
            self.store(to, Computed { first, fourth, limit });
        }
    }

    /// Writes a side's colour in one step, if an 8-bit vertex colour is all that multiplies it.
    #[inline(always)]
    fn store_tinted(&mut self, side: &SidePlan<'a>, multipliers: &Multipliers) -> bool {
        let Multipliers { packed: Some(format), surface: None, occlusion: None, .. } = *multipliers
        else {
            return false;
        };
        let (Some(to), Some(sum)) = (side.outputs[0], side.planes[1]) else { return false };
        let has_tints_alpha = side.sum_of[Term::Diffuse as usize] == 1
            && side.factors[Term::Diffuse as usize].as_array()[3] == 1.0;
        let suits = to.format() == format
            && to.handling == Handling::PLAIN
            && has_tints_alpha
            && side.planes[2].is_none()
            && side.starts[2] == Quad::ZERO;
        if suits {
            self.push(Step::StoreTintedColors { to, sum, addend: side.color(UNTINTED) });
        }
        suits
    }

    #[inline(always)]
    fn tinted(&mut self, color: Color, tint: Option<Fetched>) -> Color {
        tint.map_or(color, |tint| self.mul_add(color, Factor::Rgb(tint.rgb), None))
    }

    #[inline(always)]
    fn times_alpha(&mut self, alpha: Channel, color: Option<Fetched>) -> Channel {
        match (alpha, color.and_then(|color| color.alpha)) {
            (_, None) => alpha,
            (Channel::Constant(1.0), Some(factor)) => Channel::Plane(factor),
            (_, Some(factor)) => {
                let (factors, to) = ([self.plane_of(alpha), factor], self.take(1));
                self.push(Step::Multiply { to, factors });
                Channel::Plane(to)
            }
        }
    }

    /// The planes of a colour, which for a constant are new ones.
    #[inline(always)]
    fn planes_of(&mut self, color: Color) -> Plane {
        match color {
            Color::Planes(planes) => planes,
            Color::Constant(value) => {
                let to = self.take(3);
                self.push(Step::Fill { to, channels: 3, value });
                to
            }
        }
    }
}

impl Mixer for Plan<'_> {
    type Color = Color;
    type Factor = Factor;

    #[inline(always)]
    fn mul_add(&mut self, color: Color, factor: Factor, addend: Option<Color>) -> Color {
        let color = self.planes_of(color);
        self.push(Step::MulAdd { color, factor, addend: addend.unwrap_or(constant(Quad::ZERO)) });
        Color::Planes(color)
    }
}

impl SidePlan<'_> {
    /// Where a term adds up. The planes mean nothing if no light adds to it.
    #[inline(always)]
    fn sum(&self, term: Term) -> Sum {
        let planes = self
            .separate
            .filter(|_| term == Term::Specular)
            .or(self.planes[self.sum_of[term as usize]]);
        Sum {
            planes: planes.unwrap_or(Plane::FALLOFF),
            factor: self.factors[term as usize]
                .fast_min(self.greatest_factor)
                .fast_max(-self.greatest_factor),
        }
    }

    #[inline(always)]
    fn color(&self, sum: usize) -> Color {
        self.planes[sum].map_or(constant(self.starts[sum]), Color::Planes)
    }

    #[inline(always)]
    fn diffuse_start(&self) -> Quad {
        self.starts[self.sum_of[Term::Diffuse as usize]]
    }
}

#[inline(always)]
fn constant(color: Quad) -> Color {
    Color::Constant(color.to_array())
}
