//! Planning the colours: the passes of the light loop, and how each output is mixed from its sums.

use super::geometry::Geometry;
use super::{COLOR_OUTPUTS, Computed, Plan, Step};
use crate::error::Error;
use crate::scene::{Highlight, Secondary, Term};
use crate::simd::MAX_LANES;
use crate::stages::light::{Pass, Sides};
use crate::stages::mix::{AMBIENT_AND_DIFFUSE, Blend, DIFFUSE, NO_TINTS, TintOf};
use crate::stages::store::Channel;
use crate::stages::tile::Plane;
use crate::state::{Distortion, LIGHTS_PER_PASS, Side, State};
use crate::stream::{Stream, StreamSet};
use crate::streams::{Call, Exclusive, Format, Handling, Shared, View};
use crate::terms::color::TINT_STREAMS;

/// The colour and specular outputs of the front, and of the back.
const OUTPUTS: [[Stream; 2]; 2] =
    [[Stream::Output, Stream::SpecularOutput], [Stream::BackOutput, Stream::BackSpecularOutput]];
const BACK: StreamSet = StreamSet::of(&OUTPUTS[1]);
const MULTIPLIERS: StreamSet = StreamSet::of(&[Stream::Surface, Stream::Occlusion]);

/// Four planes that hold each output in turn, once the vertices that were there have been lit.
const RESULT: Plane = Plane::POSITION;

/// Holds what depends on a call's streams, for its steps to refer to.
#[derive(Default)]
pub(super) struct Constants<'a> {
    normals_and_colors: Option<View<'a, Shared>>,
}

/// The caller's memory that the light loop uses where it lies.
#[derive(Clone, Copy, Default)]
pub(super) struct Unstaged<'a> {
    pub(super) positions: Option<&'a View<'a, Shared>>,
    pub(super) normals: Option<&'a View<'a, Shared>>,
    pub(super) output: Option<&'a View<'a, Exclusive>>,
}

/// The planes of the alphas of the first and second vertex colours and the surface.
#[derive(Clone, Copy, Default)]
pub(super) struct Alphas {
    tints: [Option<Plane>; 2],
    surface: Option<Plane>,
}

/// What a call wants of one side.
#[derive(Clone, Copy)]
struct Wanted<'a> {
    pass: Pass<'a>,
    tint_of: TintOf,
    is_separate: bool,
}

impl<'a> Wanted<'a> {
    #[inline(always)]
    fn new(state: &'a State, call: &Call<'a>, index: usize) -> Self {
        let (side, [color, specular]) =
            (if index == 0 { &state.front } else { state.back() }, OUTPUTS[index]);
        let is_separate = state.setting.separate_specular.unwrap_or(call.present.has(specular));
        let tint_of = side.tints.among(call.present);
        let has_color = side.has_specular_color || tint_of[Term::Specular as usize] != 0;
        let shines = state.lights.any.shines
            && has_color
            && call.present.has(if is_separate { specular } else { color });
        let has_alpha = shines
            && is_separate
            && side.material.secondary == Secondary::Highlight
            && state.lights.any.specular_alpha
            && state.fog.is_none()
            && writes_alpha(call.outputs.get(specular));
        let alpha = has_alpha.then(|| own_alpha(side, tint_of, Term::Specular));
        let highlight = if shines { side.highlight } else { Highlight::None };
        Self {
            pass: Pass { side, sides: [Sides::Front, Sides::Back][index], highlight, alpha },
            tint_of,
            is_separate,
        }
    }

    #[inline(always)]
    fn shines(&self) -> bool {
        self.pass.highlight != Highlight::None
    }

    /// Whether its colour can be mixed straight to this output, with the packed vertex colour.
    #[inline(always)]
    fn suits_packed(&self, call: &Call<'_>, to: &View<'_, Exclusive>) -> bool {
        let has_tints_alpha = own_alpha(self.pass.side, self.tint_of, Term::Diffuse) == 1.0;
        let is_alike = call
            .vertices
            .get(Stream::Colors)
            .is_some_and(|from| from.format() == to.format() && !from.handling.srgb);
        matches!(self.tint_of, AMBIENT_AND_DIFFUSE | DIFFUSE) && has_tints_alpha && is_alike
    }
}

/// The alpha of one of a material's colours, or 1 where a vertex colour replaces that.
#[inline(always)]
fn own_alpha(side: &Side, tint_of: TintOf, term: Term) -> f32 {
    if tint_of[term as usize] != 0 && side.tints.replaces(term) {
        1.0
    } else {
        side.material.colors[term as usize][3]
    }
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

/// The end of the planes that the light loop uses.
#[inline(always)]
pub(super) fn first_free(state: &State, call: &Call<'_>) -> Plane {
    match () {
        () if call.present.meets(BACK) => Plane::AMBIENT[1].plus(3),
        () if state.lights.any.ambient || state.setting.harmonics.is_some() => Plane::DIFFUSE[1],
        () => Plane::AMBIENT[0],
    }
}

impl<'a> Plan<'a> {
    #[inline(always)]
    pub(super) fn light(
        &mut self,
        state: &'a State,
        call: &Call<'a>,
        geometry: Option<&Geometry>,
        room: &'a mut Constants<'a>,
    ) -> Result<(), Error> {
        if !call.present.meets(COLOR_OUTPUTS) {
            return Ok(());
        }
        let (front, fog) =
            (Wanted::new(state, call, 0), geometry.and_then(|geometry| geometry.fog));
        let back = if call.present.meets(BACK) { Some(Wanted::new(state, call, 1)) } else { None };
        let (is_packed, is_plain) =
            (self.fetch_tints(call, &front, back.as_ref()), !call.present.meets(MULTIPLIERS));
        let shines = front.shines() || back.is_some_and(|back| back.shines());
        let mut unstaged = self.fetch_vertices(
            state,
            call,
            state.lights.any.at_point || shines && state.setting.viewer.is_point(),
            is_packed,
            room,
        )?;

        let is_alone =
            !call.present.meets(const { COLOR_OUTPUTS.without(StreamSet::of(&[Stream::Output])) });
        let is_direct =
            is_plain && is_alone && front.tint_of == NO_TINTS && state.setting.harmonics.is_none();
        // The last register of a tile overlaps the one before, and would read what that wrote.
        let is_apart = |to: &View<'_, Exclusive>| {
            [unstaged.positions, unstaged.normals]
                .iter()
                .flatten()
                .all(|from| !to.as_shared().shares_a_plane_with(from))
        };
        let suits = |to: &View<'_, Exclusive>| {
            is_plain_bytes(to)
                || to.format() == Format::F32x3
                    && to.handling == Handling::PLAIN
                    && to.as_shared().is_planar()
                    && to.takes_registers()
        };
        unstaged.output =
            call.outputs.get(Stream::Output).filter(|to| is_direct && suits(to) && is_apart(to));
        (self.culls, self.unstaged) = (!state.lights.spheres.is_empty(), unstaged);
        match (back, unstaged.output) {
            (Some(back), _) => self.light_both(state, front.pass, back.pass),
            (None, Some(to)) => {
                self.pack(to, Step::Light { state, pass: front.pass });
                if geometry.is_none() && state.lights.each.len() <= LIGHTS_PER_PASS {
                    // No sum reaches the tile. Where nothing else does, the call is one pass.
                    self.free = if self.steps.as_slice().len() == 1 {
                        Plane::NONE
                    } else {
                        Plane::DIFFUSE[0]
                    };
                }
                return Ok(());
            }
            (None, None) => self.push(Step::Light { state, pass: front.pass }),
        }

        if state.setting.harmonics.is_some() {
            // The front goes last, since it replaces the sum that both start from.
            back.inspect(|_| self.push(Step::Harmonics { state, is_back: true }));
            self.push(Step::Harmonics { state, is_back: false });
        }
        if !is_plain {
            self.fetch_multipliers(call);
        }
        self.mix(state, call, &front, is_packed, fog);
        back.inspect(|back| self.mix_back(state, call, back, is_packed, fog));
        Ok(())
    }

    /// In one pass, if one highlight serves both sides.
    #[inline(always)]
    fn light_both(&mut self, state: &'a State, front: Pass<'a>, back: Pass<'a>) {
        let pass = if front.highlight == Highlight::None { back } else { front };
        let is_shared = match (front.highlight, back.highlight) {
            (Highlight::None, Highlight::None) => true,
            (Highlight::None, _) | (_, Highlight::None) => {
                pass.side.shares_highlight_with(pass.side)
            }
            _ => front.side.shares_highlight_with(back.side),
        };
        if is_shared && front.alpha.is_none() && back.alpha.is_none() {
            self.push(Step::Light { state, pass: Pass { sides: Sides::Both, ..pass } });
        } else {
            self.push(Step::Light { state, pass: front });
            self.push(Step::Light { state, pass: back });
        }
    }

    /// Fetches the vertex colours that are used, unless the first can stay packed, which it returns.
    #[inline(always)]
    fn fetch_tints(
        &mut self,
        call: &Call<'a>,
        front: &Wanted<'a>,
        back: Option<&Wanted<'a>>,
    ) -> bool {
        if !call.present.meets(const { StreamSet::of(&TINT_STREAMS) }) {
            return false;
        }
        let stays_packed = |wanted: &Wanted<'a>, index: usize| {
            let suits =
                |to: &View<'_, Exclusive>| is_plain_bytes(to) && wanted.suits_packed(call, to);
            wanted.tint_of == NO_TINTS || call.outputs.get(OUTPUTS[index][0]).is_some_and(suits)
        };
        let is_packed = !call.present.meets(MULTIPLIERS)
            && stays_packed(front, 0)
            && back.is_none_or(|back| stays_packed(back, 1));
        let used = u32::from_le_bytes(front.tint_of)
            | back.map_or(0, |back| u32::from_le_bytes(back.tint_of));
        if used & 0x0101_0101 != 0 && !is_packed {
            self.fetch_tint(call, 0);
        }
        let passes_second = |wanted: &Wanted<'a>, index: usize| {
            wanted.pass.side.material.secondary == Secondary::SecondColors
                && call.present.has(OUTPUTS[index][1])
        };
        if call.present.has(Stream::SecondColors)
            && (used & 0x0202_0202 != 0
                || passes_second(front, 0)
                || back.is_some_and(|back| passes_second(back, 1)))
        {
            self.fetch_tint(call, 1);
        }
        is_packed && used != 0
    }

    /// Fetches the positions and the normals, except those that are already planes.
    #[inline(always)]
    fn fetch_vertices(
        &mut self,
        state: &'a State,
        call: &Call<'a>,
        needs_positions: bool,
        packed_colors: bool,
        room: &'a mut Constants<'a>,
    ) -> Result<Unstaged<'a>, Error> {
        let Some(normals) = call.vertices.get(Stream::Normals) else {
            return Err(Error::Missing {
                stream: call.present.first_of(COLOR_OUTPUTS).unwrap_or(Stream::Output),
                needs: "normals",
            });
        };
        let (mut unstaged, is_long) = (Unstaged::default(), call.len >= MAX_LANES);
        if needs_positions {
            let positions = call.vertices.get(Stream::Positions).ok_or(Error::MissingPositions)?;
            let is_projective = state.frame.distortion == Distortion::Projective;
            if is_long && positions.is_planar() && !is_projective {
                unstaged.positions = Some(positions);
            } else if self.fetch_positions(positions) {
                self.push(Step::Divide(Plane::POSITION));
            }
            if is_projective {
                self.push(Step::Project {
                    to: Plane::POSITION,
                    matrix: &state.frame.position_matrix,
                    has_w: false,
                    depth_only: false,
                });
                self.push(Step::Divide(Plane::POSITION));
            }
        }
        let colors = call.vertices.get(Stream::Colors).filter(|_| packed_colors);
        if let Some(both) = colors.and_then(|colors| normals.joined_with(colors)) {
            self.fetch(room.normals_and_colors.insert(both), Plane::NORMAL, 4);
            return Ok(unstaged);
        }
        if is_long && normals.is_planar() {
            unstaged.normals = Some(normals);
        } else {
            self.fetch_once(Stream::Normals, normals, Plane::NORMAL, 3);
        }
        colors.inspect(|colors| self.fetch(colors, Plane::PACKED_COLOR, 1));
        Ok(unstaged)
    }

    #[inline(never)]
    fn fetch_tint(&mut self, call: &Call<'a>, index: usize) {
        (self.multipliers.tints[index], self.alphas.tints[index]) =
            self.fetch_color(call, TINT_STREAMS[index]);
    }

    #[inline(never)]
    fn fetch_multipliers(&mut self, call: &Call<'a>) {
        (self.multipliers.surface, self.alphas.surface) = self.fetch_color(call, Stream::Surface);
        if let Some(from) = call.vertices.get(Stream::Occlusion) {
            let to = self.take(1);
            self.multipliers.occlusion = Some(to);
            self.fetch(from, to, 1);
        }
    }

    /// Returns the planes of its red and its alpha.
    fn fetch_color(&mut self, call: &Call<'a>, stream: Stream) -> (Option<Plane>, Option<Plane>) {
        let Some(from) = call.vertices.get(stream) else { return (None, None) };
        let (rgb, channels) = (self.take(4), from.format().channels());
        self.fetch(from, rgb, channels);
        if from.format().is_bytes() {
            self.push(Step::Unpack { from: rgb, to: rgb, is_bgra: from.format() == Format::Bgra8 });
        }
        if from.handling.srgb {
            self.push(Step::Srgb { first: rgb, channels: 3, encodes: false });
        }
        (Some(rgb), (channels == 4).then_some(rgb.plus(3)))
    }

    #[inline(never)]
    fn mix_back(
        &mut self,
        state: &'a State,
        call: &Call<'a>,
        wanted: &Wanted<'a>,
        is_packed: bool,
        fog: Option<Plane>,
    ) {
        self.mix(state, call, wanted, is_packed, fog);
    }

    /// Mixes a side's sums into its outputs.
    #[inline(always)]
    fn mix(
        &mut self,
        state: &'a State,
        call: &Call<'a>,
        wanted: &Wanted<'a>,
        is_packed: bool,
        fog: Option<Plane>,
    ) {
        let (Wanted { pass, tint_of, is_separate }, index) =
            (*wanted, usize::from(wanted.pass.sides == Sides::Back));
        let (side, is_plain) = (pass.side, !call.present.meets(MULTIPLIERS));
        let blend = Blend { side, index: index as u8, tint_of, has: [false; 3] };

        if let Some(to) = call.outputs.get(OUTPUTS[index][0]) {
            let has_ambient = state.lights.any.ambient || state.setting.harmonics.is_some();
            let blend =
                Blend { has: [has_ambient, true, wanted.shines() && !is_separate], ..blend };
            let alpha = Channel::Constant(own_alpha(side, tint_of, Term::Diffuse));
            if is_plain && is_plain_bytes(to) && (is_packed || tint_of == NO_TINTS) {
                self.pack(to, Step::MixToBytes { state, blend, to, alpha });
            } else {
                self.mix_to_planes(
                    state,
                    &blend,
                    to,
                    alpha,
                    [self.alpha_of(tint_of, Term::Diffuse), self.alphas.surface],
                );
            }
        }

        let Some(to) = call.outputs.get(OUTPUTS[index][1]) else { return };
        let (secondary, mut tint_alpha) = (side.material.secondary, None);
        let alpha = match (secondary, fog) {
            (Secondary::Opaque, _) => Channel::Constant(1.0),
            (_, Some(fog)) => Channel::Plane(fog),
            (Secondary::SecondColors, _) if call.present.has(Stream::SecondColors) => {
                self.alphas.tints[1].map_or(Channel::Constant(1.0), Channel::Plane)
            }
            _ if pass.alpha.is_some() => {
                tint_alpha = self.alpha_of(tint_of, Term::Specular);
                Channel::Plane(Plane::SPECULAR[index].plus(3))
            }
            _ => Channel::Constant(0.0),
        };
        let blend = Blend {
            tint_of: [0, 0, 0, tint_of[Term::Specular as usize]],
            has: [false, false, wanted.shines() && is_separate],
            ..blend
        };
        match self.multipliers.tints[1] {
            Some(second) if secondary == Secondary::SecondColors => {
                self.pass_on(state, second, to, alpha)
            }
            _ if is_plain && is_plain_bytes(to) && blend.tint_of == NO_TINTS => {
                self.pack(to, Step::MixToBytes { state, blend, to, alpha })
            }
            _ => self.mix_to_planes(state, &blend, to, alpha, [tint_alpha, None]),
        }
    }

    #[inline(always)]
    fn alpha_of(&self, tint_of: TintOf, term: Term) -> Option<Plane> {
        *self.alphas.tints.get(usize::from(tint_of[term as usize]).wrapping_sub(1))?
    }

    /// Writes any colour to any output. `factors` multiply its alpha.
    #[inline(never)]
    fn mix_to_planes(
        &mut self,
        state: &'a State,
        blend: &Blend<'a>,
        to: &'a View<'a, Exclusive>,
        alpha: Channel,
        factors: [Option<Plane>; 2],
    ) {
        self.push(Step::MixToPlanes { state, blend: *blend, to: RESULT });
        self.store_result(state, to, alpha, factors);
    }

    /// Writes a copy of a colour, since storing may change its planes.
    #[inline(never)]
    fn pass_on(&mut self, state: &State, from: Plane, to: &'a View<'a, Exclusive>, alpha: Channel) {
        let (value, clamps) = (Channel::Constant(1.0), Some(state.setting.clamp));
        (0..3).for_each(|channel| {
            self.push(Step::Multiply {
                to: RESULT.plus(channel),
                value,
                factor: from.plus(channel),
                clamps,
            })
        });
        self.store_result(state, to, alpha, [None; 2]);
    }

    fn store_result(
        &mut self,
        state: &State,
        to: &'a View<'a, Exclusive>,
        mut alpha: Channel,
        factors: [Option<Plane>; 2],
    ) {
        let (plane, clamps) = (RESULT.plus(3), state.setting.clamp);
        if to.channels_written() == 4 {
            for factor in factors.into_iter().flatten() {
                self.push(Step::Multiply { to: plane, value: alpha, factor, clamps: None });
                alpha = Channel::Plane(plane);
            }
            alpha = match alpha {
                Channel::Constant(value) => {
                    Channel::Constant(if clamps { value.clamp(0.0, 1.0) } else { value } + 0.0)
                }
                Channel::Plane(factor) => {
                    self.push(Step::Multiply {
                        to: plane,
                        value: Channel::Constant(1.0),
                        factor,
                        clamps: Some(clamps),
                    });
                    Channel::Plane(plane)
                }
            };
        }
        self.store(to, Computed { first: RESULT, fourth: alpha });
    }
}

#[inline(always)]
fn is_plain_bytes(to: &View<'_, Exclusive>) -> bool {
    matches!(to.format(), Format::Rgba8 | Format::Bgra8) && to.handling == Handling::PLAIN
}
