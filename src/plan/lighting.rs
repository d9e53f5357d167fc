//! Planning the light loop, and how its inputs reach it.

use super::list::List;
use super::wanted::{MULTIPLIERS, Wanted};
use super::{COLOR_OUTPUTS, Plan, Step, geometry};
use crate::error::Error;
use crate::scene::{Secondary, Term};
use crate::stages::geometry::Positions;
use crate::stages::light::{Colors, Encoding, Shading, Tint};
use crate::stages::mix::Ingredients;
use crate::stages::tile::Plane;
use crate::stages::vertices::{Vectors, Vertices};
use crate::state::{Distortion, State};
use crate::stream::{Stream, StreamSet};
use crate::streams::{Arrays, Call, Exclusive, Format, Shared, View};
use crate::terms::color::{TINT_STREAMS, TintOf};

/// A call with no other streams is planned by a copy of the code that has nothing else to ask.
const USUAL: StreamSet =
    StreamSet::of(&[Stream::Positions, Stream::Normals, Stream::Colors, Stream::Output, Stream::SpecularOutput]).union(geometry::OUTPUTS);

/// What the light loop works on, and the stages around it.
pub(crate) struct Lighting<'a> {
    pub(super) inputs: Inputs<'a>,
    /// Those that have an output.
    pub(super) sides: List<Shading<'a>, 2>,
}

pub(super) struct Inputs<'a> {
    pub(super) vertices: Vertices<'a>,
    pub(super) tint: Tint<'a>,
    pub(super) ingredients: Ingredients,
    /// The planes of the alphas of the first and second vertex colours, and of the surface.
    pub(super) tint_alphas: [Option<Plane>; 2],
    pub(super) surface_alpha: Option<Plane>,
}

impl<'a> Lighting<'a> {
    #[inline(always)]
    pub(crate) fn new(state: &'a State) -> Self {
        let inputs = Inputs {
            vertices: Vertices { state, positions: Vectors::UNSET, normals: Vectors::UNSET },
            tint: Tint { colors: Colors::NONE, follows_normal: false },
            ingredients: Ingredients::default(),
            tint_alphas: [None; 2],
            surface_alpha: None,
        };
        Self { inputs, sides: List::new() }
    }
}

impl Inputs<'_> {
    #[inline(always)]
    pub(super) fn alpha_of(&self, tint_of: TintOf, term: Term) -> Option<Plane> {
        *self.tint_alphas.get(usize::from(tint_of[term as usize]).wrapping_sub(1))?
    }

    /// Whether the loop reads one of these arrays. It cannot then write it too, since its last
    /// register overlaps the one before, and would read what that wrote.
    #[inline(always)]
    pub(super) fn meets<const N: usize>(&self, output: &Arrays<'_, Exclusive, N>) -> bool {
        let (Vertices { positions, normals, .. }, tint) = (&self.vertices, &self.tint.colors);
        positions.planes.arrays.meets(output)
            || normals.planes.arrays.meets(output)
            || tint.floats.arrays.meets(output)
            || tint.words.arrays.meets(output)
    }
}

impl<'a> Plan<'a> {
    #[inline(always)]
    pub(super) fn light(
        &mut self,
        lighting: &mut Lighting<'a>,
        call: &Call<'a>,
        fog: Option<Plane>,
    ) -> Result<(), Error> {
        if call.present.within(USUAL) != call.present || lighting.inputs.vertices.state.setting.harmonics.is_some() {
            return self.light_any_sides(lighting, call, fog);
        }
        let call = &Call { present: call.present.within(USUAL), ..*call };
        let front = Wanted::new(lighting.inputs.vertices.state, call, false);
        self.fetch_inputs(&mut lighting.inputs, call, [&front; 2])?;
        self.push(Step::Light);
        self.shade_side(lighting, call, &front, fog);
        Ok(())
    }

    #[inline(never)]
    fn light_any_sides(
        &mut self,
        lighting: &mut Lighting<'a>,
        call: &Call<'a>,
        fog: Option<Plane>,
    ) -> Result<(), Error> {
        let mut sides = List::<_, 2>::new();
        Wanted::each(lighting.inputs.vertices.state, call).for_each(|side| _ = sides.push(side));
        let sides = sides.as_slice();
        self.fetch_inputs(&mut lighting.inputs, call, [&sides[0], &sides[sides.len() - 1]])?;
        self.push(Step::Light);
        for side in sides {
            self.shade_side(lighting, call, side, fog);
        }
        Ok(())
    }

    /// Fetches what the loop cannot read where it lies, and all that later stages read.
    #[inline(always)]
    fn fetch_inputs(
        &mut self,
        inputs: &mut Inputs<'a>,
        call: &Call<'a>,
        sides: [&Wanted<'a>; 2],
    ) -> Result<(), Error> {
        let (state, vertices) = (inputs.vertices.state, &mut inputs.vertices);
        let Some(normals) = call.vertices.get(Stream::Normals) else {
            let stream = call.present.first_of(COLOR_OUTPUTS).unwrap_or(Stream::Output);
            return Err(Error::Missing { stream, needs: "normals" });
        };
        if self.normals.is_some() || !read_unstaged(&mut vertices.normals, normals) {
            vertices.normals.planes.plane = self.fetch_normals(normals);
        }

        let shines = sides[0].shines || sides[1].shines;
        if state.lights.any.at_point || shines && state.setting.viewer.is_point() {
            let positions = call.vertices.get(Stream::Positions).ok_or(Error::MissingPositions)?;
            let is_projective = state.frame.distortion == Distortion::Projective;
            if self.positions.is_some() || is_projective || !read_unstaged(&mut vertices.positions, positions) {
                vertices.positions.planes.plane = self.divided_positions(state, positions);
            }
        }

        if let Some(colors) = call.vertices.get(Stream::Colors) {
            self.fetch_tint(inputs, colors, sides);
        }
        if call.present.meets(const { MULTIPLIERS.with(Stream::SecondColors) }) || state.setting.harmonics.is_some() {
            self.fetch_ingredients(inputs, call);
        }
        Ok(())
    }

    /// After any division by w.
    #[inline(never)]
    fn divided_positions(&mut self, state: &'a State, from: &'a View<'a, Shared>) -> Plane {
        let Positions { mut x, has_w } = self.fetch_positions(from);
        let is_projective = state.frame.distortion == Distortion::Projective;
        if has_w || is_projective {
            let to = self.take(4);
            if has_w {
                self.push(Step::Divide { from: x, to });
                x = to;
            }
            if is_projective {
                let (from, matrix) = (Positions { x, has_w: false }, &state.frame.position_matrix);
                self.push(Step::Project { from, to, matrix });
                self.push(Step::Divide { from: to, to });
                x = to;
            }
        }
        x
    }

    /// The first vertex colours, if they are used.
    #[inline(always)]
    fn fetch_tint(&mut self, inputs: &mut Inputs<'a>, from: &'a View<'a, Shared>, [front, back]: [&Wanted<'a>; 2]) {
        if !(front.uses_tint(0) || back.uses_tint(0)) {
            return;
        }
        let is_for_the_loop = !from.handling.srgb && front.takes_as_it_is(from.format()) && back.takes_as_it_is(from.format());

        let Tint { colors, follows_normal } = &mut inputs.tint;
        colors.encoding = if is_for_the_loop { encoding(from.format()) } else { Encoding::Floats };
        if is_for_the_loop && from.format().is_bytes() {
            if inputs.vertices.normals.rows.join(from) {
                *follows_normal = true;
            } else if let Some(words) = from.words() {
                colors.words.arrays = words;
            } else {
                colors.words.plane = self.fetch(from, 1);
            }
        } else if is_for_the_loop && let Some(planes) = from.planes() {
            colors.floats.arrays = planes;
        } else {
            (colors.floats.plane, inputs.tint_alphas[0]) = self.fetch_color(from);
            inputs.ingredients.tints[0] = Some(colors.floats.plane);
        }
    }

    /// The inputs that only later stages read.
    #[inline(never)]
    fn fetch_ingredients(&mut self, inputs: &mut Inputs<'a>, call: &Call<'a>) {
        let (state, ingredients) = (inputs.vertices.state, &mut inputs.ingredients);
        let mut sides = Wanted::each(state, call);
        let uses_second = |side: Wanted<'a>| {
            side.uses_tint(1) || side.specular.is_some() && side.side.material.secondary == Secondary::SecondColors
        };
        if let Some(from) = call.vertices.get(TINT_STREAMS[1]).filter(|_| sides.any(uses_second)) {
            let (rgb, alpha) = self.fetch_color(from);
            (ingredients.tints[1], inputs.tint_alphas[1]) = (Some(rgb), alpha);
        }
        if let Some(from) = call.vertices.get(Stream::Surface) {
            let (rgb, alpha) = self.fetch_color(from);
            (ingredients.surface, inputs.surface_alpha) = (Some(rgb), alpha);
        }
        ingredients.occlusion = call.vertices.get(Stream::Occlusion).map(|from| self.fetch(from, 1));
        if state.setting.harmonics.is_some() {
            for Wanted { is_back, .. } in Wanted::each(state, call) {
                let to = *ingredients.harmonics[usize::from(is_back)].insert(self.take(3));
                self.push(Step::Harmonics { to, is_back });
            }
        }
    }

    /// Returns the planes of its red and its alpha.
    #[inline(never)]
    fn fetch_color(&mut self, from: &'a View<'a, Shared>) -> (Plane, Option<Plane>) {
        let channels = from.format().channels();
        let rgb = self.fetch(from, channels);
        if from.format().is_bytes() {
            self.push(Step::Unpack { plane: rgb, is_bgra: from.format() == Format::Bgra8 });
        }
        if from.handling.srgb {
            self.push(Step::Srgb { first: rgb, channels: 3, encodes: false });
        }
        (rgb, (channels == 4).then(|| rgb.plus(3)))
    }
}

/// Has the loop read the vectors where they lie, and returns whether it can.
#[inline(always)]
fn read_unstaged<'a>(vectors: &mut Vectors<'a>, view: &View<'a, Shared>) -> bool {
    if let Some(rows) = view.rows() {
        vectors.rows = rows;
    } else if let Some(planes) = view.planes() {
        vectors.planes.arrays = planes;
    } else {
        return false;
    }
    true
}

#[inline(always)]
pub(super) fn encoding(format: Format) -> Encoding {
    match format {
        Format::Rgba8 => Encoding::Rgba8,
        Format::Bgra8 => Encoding::Bgra8,
        _ => Encoding::Floats,
    }
}
