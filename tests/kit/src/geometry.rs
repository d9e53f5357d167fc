//! The contract's lines on positions, clip codes and fog.

use glam::{DMat4, DVec3, DVec4, Mat4};
use vertexlight::reference::{self, Vertex};
use vertexlight::{
    Backend, ClipSummary, Fog, IDENTITY, Normals, Output, Outputs, Projection, Shader, Stream,
};

use crate::generate::rotation;
use crate::{Case, Dice, Engine, Shaded, backends, checks};

/// The bound on a coordinate, as a fraction of the sum of its terms' sizes.
const POSITION: f64 = 1e-6;
const FOG: f64 = 2e-5;

const VECTORS: [Stream; 4] =
    [Stream::ClipPositions, Stream::WindowPositions, Stream::EyePositions, Stream::EyeNormals];

/// All of one vertex but its colours. What a call does not write stays 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placed {
    pub clip: [f32; 4],
    pub window: [f32; 4],
    pub eye: [f32; 4],
    pub normal: [f32; 4],
    pub fog: f32,
    pub codes: u8,
}

/// A call that has a projection and fog.
#[derive(Clone, Debug)]
pub struct Stage {
    pub case: Case,
    pub projection: Projection,
    pub fog: Fog,
}

impl Stage {
    pub fn shader(&self, backend: Backend) -> Result<Shader, vertexlight::Error> {
        let mut shader = self.case.shader()?.with_backend(backend);
        shader.set_projection(&self.projection).and(shader.set_fog(&self.fog)).map(|()| shader)
    }

    /// Every output but the colours.
    pub fn place(&self, backend: Backend) -> Vec<Placed> {
        self.run(backend, false, |_| true).0
    }

    /// Likewise on the reference and on every backend, each with its name.
    pub fn place_everywhere(&self) -> impl Iterator<Item = (&'static str, Vec<Placed>)> {
        let (reference, narrow) =
            (self.case.reference().expect("a valid case"), |vector: [f64; 4]| {
                vector.map(|c| c as f32)
            });
        let place = |vertex| {
            let clip = reference.clip_position(&self.projection, vertex);
            Placed {
                clip: narrow(clip),
                window: narrow(
                    reference::window_position(&self.projection, clip).expect("a viewport"),
                ),
                eye: narrow(reference.eye_position(vertex)),
                normal: narrow(DVec3::from(reference.eye_normal(vertex)).extend(0.0).into()),
                fog: reference::fog_factor(&self.fog, reference.fog_coordinate(&self.fog, vertex))
                    as f32,
                codes: reference::clip_codes(&self.projection, clip),
            }
        };
        backends()
            .map(|backend| (backend.name(), self.place(backend)))
            .chain([("reference", self.case.vertices.iter().map(place).collect())])
    }

    fn run(
        &self,
        backend: Backend,
        lights: bool,
        wanted: impl Fn(Stream) -> bool,
    ) -> (Vec<Placed>, Vec<[Shaded; 2]>) {
        let (shader, len) =
            (self.shader(backend).expect("a valid stage"), self.case.vertices.len());
        let (mut vectors, mut fog, mut codes) =
            (VECTORS.map(|_| vec![[0.0; 4]; len]), vec![0.0; len], vec![0; len]);
        let mut summary = None;
        let colors = self.case.run(|vertices, colors| {
            let mut outputs = if lights { colors } else { Outputs::default() };
            let all =
                VECTORS.into_iter().zip(vectors.iter_mut().map(|values| Output::packed4(values)));
            let all = all.chain([
                (Stream::Fog, Output::scalars(&mut fog)),
                (Stream::ClipCodes, Output::codes(&mut codes)),
            ]);
            all.filter(|output| wanted(output.0))
                .for_each(|(stream, output)| outputs.set(stream, output));
            match wanted(Stream::ClipCodes) {
                true => {
                    shader.shade_with_summary(vertices, outputs).map(|found| summary = Some(found))
                }
                false => shader.shade(vertices, outputs),
            }
        });
        let merged = codes
            .iter()
            .fold(ClipSummary::EMPTY, |all, &code| all.merge(ClipSummary { all: code, any: code }));
        assert!(
            summary.is_none_or(|summary| summary == merged),
            "{backend:?}: {summary:?} of {codes:?}"
        );
        let [clip, window, eye, normal] = vectors;
        let placed = |i: usize| Placed {
            clip: clip[i],
            window: window[i],
            eye: eye[i],
            normal: normal[i],
            fog: fog[i],
            codes: codes[i],
        };
        ((0..len).map(placed).collect(), colors.expect("valid streams"))
    }

    /// Returns the projection's matrix and viewport too.
    fn generate(dice: &mut Dice<'_>) -> (Self, [[f32; 4]; 4], [f32; 6]) {
        let mut case = Case::generate(dice);
        if case.scene.view().is_none() && dice.one_in(2) {
            case.scene = case.scene.with_view(
                &Mat4::from_rotation_translation(rotation(dice), dice.vector(3.0))
                    .to_cols_array_2d(),
            );
        }
        if dice.one_in(4) {
            for vertex in &mut case.vertices {
                vertex.w = dice.pick(&[0.5, 1.0, 3.0, -2.0]);
            }
        }
        let mut matrix = [(); 4].map(|()| [(); 4].map(|()| dice.between(-2.0, 2.0)));
        matrix = dice.pick(&[matrix, matrix, IDENTITY]);
        let viewport = [100.0, 100.0, 4000.0, 4000.0, 1.0, 1.0].map(|most| dice.between(0.0, most));
        let [rectangle @ .., near, far] = viewport;
        let projection = dice
            .pick(&[Projection::opengl(&matrix), Projection::direct3d9(&matrix)])
            .with_viewport(rectangle, [near, far]);
        let [start, end, density] = [5.0, 9.0, 2.0].map(|most| dice.between(0.0, most));
        let fog = dice.pick(&[
            Fog::linear(start, end),
            Fog::linear(end, end),
            Fog::exponential(density),
            Fog::exponential_squared(density),
        ]);
        (Self { case, projection, fog: dice.pick(&[fog, fog.by_distance()]) }, matrix, viewport)
    }
}

fn sizes(matrix: &[[f32; 4]; 4]) -> DMat4 {
    Mat4::from_cols_array_2d(matrix).as_dmat4().abs()
}

#[track_caller]
fn within(
    what: &str,
    found: [f32; 4],
    expected: [f64; 4],
    sizes: DVec4,
    context: &impl std::fmt::Debug,
) {
    let error = (DVec4::from(found.map(f64::from)) - DVec4::from(expected)).abs();
    assert!(
        error.cmple(POSITION * sizes + 1e-35).all(),
        "{what} is {found:?}, not {expected:?}\n{context:?}"
    );
}

/// Every output of a random stage is within its bound, on every backend.
pub fn accurate(dice: &mut Dice<'_>) {
    let (stage @ Stage { case, projection, fog }, matrix, [x, y, width, height, near, far]) =
        &Stage::generate(dice);
    let raw_case = Case { scene: case.scene.with_normals(Normals::Unchanged), ..case.clone() };
    let (reference, raw) =
        (case.reference().expect("a valid case"), raw_case.reference().expect("a valid case"));
    let to_eye = sizes(&case.scene.view().unwrap_or(IDENTITY)) * sizes(&case.model);
    let raw_length = |normal| DVec3::from(raw.eye_normal(&Vertex::new([0.0; 3], normal))).length();
    let stretch = [0, 1, 2]
        .map(|axis| raw_length(glam::Vec3::AXES[axis].into()))
        .into_iter()
        .fold(0.0, f64::max);

    for backend in backends() {
        checks::accurate(&Engine::backend(backend), case);
        for (vertex, found) in case.vertices.iter().zip(stage.place(backend)) {
            let context = (backend, vertex, projection, fog, case.scene, case.model);
            let eye_sizes =
                to_eye * glam::Vec3::from(vertex.position).extend(vertex.w).abs().as_dvec4();
            let eye = reference.eye_position(vertex);
            within("the eye position", found.eye, eye, eye_sizes, &context);
            within(
                "the clip position",
                found.clip,
                reference.clip_position(projection, vertex),
                sizes(matrix) * eye_sizes,
                &context,
            );

            let clip = found.clip.map(f64::from);
            assert_eq!(found.codes, reference::clip_codes(projection, clip), "{context:?}");
            let ratios = DVec4::new(clip[0], clip[1], clip[2], 1.0).abs() / clip[3].abs();
            if ratios.max_element() < 1e30 {
                let [scale, offset] =
                    [[*width, *height, near + far, 1.0], [x + width, y + height, near + far, 0.0]]
                        .map(|sizes| DVec4::from(sizes.map(f64::from)));
                let expected = reference::window_position(projection, clip).expect("a viewport");
                within(
                    "the window position",
                    found.window,
                    expected,
                    ratios * scale + offset,
                    &context,
                );
            }

            // A normal's tip may move by that fraction of the longest that the matrix could make it.
            let normal = DVec3::from(reference.eye_normal(vertex));
            let longest = stretch * glam::Vec3::from(vertex.normal).as_dvec3().length();
            if raw_length(vertex.normal) > 1e-4 * longest || longest == 0.0 {
                let size = if longest == 0.0 {
                    0.0
                } else {
                    normal.length() * longest / raw_length(vertex.normal)
                };
                within(
                    "the eye normal",
                    found.normal,
                    normal.extend(0.0).into(),
                    DVec4::splat(size),
                    &context,
                );
            }

            let c = reference.fog_coordinate(fog, vertex);
            let slack = POSITION * (eye_sizes.truncate().length() + c * eye_sizes.w)
                / (eye[3].abs() - POSITION * eye_sizes.w).max(1e-100);
            let [a, b] = [(c - slack).max(0.0), c + slack].map(|c| reference::fog_factor(fog, c));
            assert!(
                (a.min(b) - FOG..=a.max(b) + FOG).contains(&found.fog.into()),
                "the fog is {}, not {a} to {b}\n{context:?}",
                found.fog
            );
        }
    }
}

/// For any finite numbers, every output is finite, and has the same bits whatever else is asked for.
pub fn robust(dice: &mut Dice<'_>) {
    let mut stage = Stage::generate(dice).0;
    stage
        .case
        .vertices
        .retain(|vertex| vertex.position.iter().chain(&vertex.normal).all(|c| c.is_finite()));
    let alone = dice.pick(&[
        VECTORS[0],
        VECTORS[1],
        VECTORS[2],
        VECTORS[3],
        Stream::Fog,
        Stream::ClipCodes,
    ]);
    let bits = |placed: &Placed| {
        let [clip, window, eye, normal] = [placed.clip, placed.window, placed.eye, placed.normal]
            .map(|vector| vector.map(f32::to_bits));
        [clip, window, eye, normal, [placed.fog.to_bits(); 4], [placed.codes.into(); 4]]
    };
    let at = VECTORS
        .into_iter()
        .chain([Stream::Fog, Stream::ClipCodes])
        .position(|stream| stream == alone)
        .expect("one of them");
    for backend in backends().filter(|&backend| stage.shader(backend).is_ok()) {
        let (all, colors) = stage.run(backend, true, |_| true);
        let (one, only_colors) = (
            stage.run(backend, false, |stream| stream == alone).0,
            stage.run(backend, true, |_| false).1,
        );
        for (index, placed) in all.iter().enumerate() {
            let is_finite = [placed.clip, placed.window, placed.eye, placed.normal]
                .as_flattened()
                .iter()
                .all(|c| c.is_finite());
            assert!(
                is_finite && (0.0..=1.0).contains(&placed.fog),
                "{backend:?}: {placed:?}\n{stage:?}"
            );
            assert_eq!(
                placed.codes,
                reference::clip_codes(&stage.projection, placed.clip.map(f64::from)),
                "{backend:?}: {placed:?}"
            );
            assert_eq!(
                bits(placed)[at],
                bits(&one[index])[at],
                "{backend:?}: {alone} of {index}\n{stage:?}"
            );
            assert_eq!(
                colors[index].map(|side| side.bits()),
                only_colors[index].map(|side| side.bits()),
                "{backend:?}: {index}\n{stage:?}"
            );
        }
    }
}
