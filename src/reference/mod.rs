//! The equation in scalar f64, one vertex at a time: the specification that the kernels are held to.
//!
//! It shares no maths with them. It is written to be read, not to be fast.
//!
//! ```
//! use vertexlight::reference::{Reference, Side, Vertex};
//! use vertexlight::{IDENTITY, Light, Material, Scene, Viewer};
//!
//! let lights = [Light::directional_from([0.0, 3.0, 4.0], [1.0; 3])];
//! let scene = Scene::new(&lights, Viewer::at([0.0, 0.0, 5.0]));
//! let reference = Reference::new(&scene, &Material::lambert([1.0; 3]), &IDENTITY)?;
//! let lit = reference.shade(&Vertex::new([0.0; 3], [0.0, 0.0, 1.0]), Side::Front);
//! assert!((lit.color[0] - 0.8).abs() < 1e-12);
//! # Ok::<(), vertexlight::Error>(())
//! ```

mod envelope;
mod geometry;
mod terms;
mod vector;

pub use self::envelope::Envelope;
pub use self::geometry::{
    clip_codes, clip_position, fog_factor, transform_normal, window_position,
};
use self::vector::{M4, V3};
use crate::error::{Error, Part};
use crate::math::matrix::Wide;
use crate::scene::{ColorSource, Light, Material, Normals, Place, Scene, Secondary, Term, check};

/// One vertex's inputs, as [`Vertices`](crate::Vertices) would carry them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// In the model's space.
    pub position: [f32; 3],
    /// 1, unless the position is homogeneous.
    pub w: f32,
    /// In the model's space.
    pub normal: [f32; 3],
    /// The first and the second vertex colour, where the call has them.
    pub colors: [Option<[f32; 4]>; 2],
    /// Multiplies the result.
    pub surface: [f32; 4],
    /// Multiplies the light received.
    pub occlusion: f32,
}

impl Vertex {
    /// With no vertex colour, a white surface and no shadow.
    pub fn new(position: [f32; 3], normal: [f32; 3]) -> Self {
        Self { position, w: 1.0, normal, colors: [None; 2], surface: [1.0; 4], occlusion: 1.0 }
    }
}

/// Which side of a vertex to light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// With N and the material.
    Front,
    /// With −N and the back material.
    Back,
}

/// One side of one vertex, lit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lit {
    /// RGBA.
    pub color: [f64; 4],
    /// The highlight if the scene [separates it](Scene::with_separate_specular), or else black.
    pub specular: [f64; 3],
    /// The alpha of the specular output, where there is no fog.
    pub specular_alpha: f64,
}

/// What a [`Shader`](crate::Shader) made from the same arguments computes.
#[derive(Clone, Copy, Debug)]
pub struct Reference<'a> {
    scene: Scene<'a>,
    /// By [`Side`].
    materials: [Material; 2],
    /// As it was given.
    model: M4,
    own_normal_matrix: Option<[V3; 3]>,
    /// Into the space in which lighting is done.
    placement: M4,
}

impl<'a> Reference<'a> {
    /// As [`Shader::new`](crate::Shader::new).
    ///
    /// # Errors
    /// The same.
    pub fn new(
        scene: &Scene<'a>,
        material: &Material,
        model: &[[f32; 4]; 4],
    ) -> Result<Self, Error> {
        check::draw(scene, material, model)?;
        let (setting, model) = (&scene.setting, M4::from(model));
        let placement = setting.lighting_view().map_or(model, |view| M4(view.0).times(model));
        let placement = M4(setting.models.without_drift(Wide(placement.0)).0);
        Ok(Self {
            scene: *scene,
            materials: [*material; 2],
            model,
            own_normal_matrix: None,
            placement,
        })
    }

    /// As [`Shader::with_back_material`](crate::Shader::with_back_material).
    ///
    /// # Errors
    /// The same.
    pub fn with_back_material(mut self, material: &Material) -> Result<Self, Error> {
        check::material(Part::BackMaterial, material)?;
        self.materials[Side::Back as usize] = *material;
        Ok(self)
    }

    /// As [`Shader::with_normal_matrix`](crate::Shader::with_normal_matrix).
    ///
    /// # Errors
    /// The same.
    pub fn with_normal_matrix(self, normal_matrix: &[[f32; 3]; 3]) -> Result<Self, Error> {
        check::normal_matrix(normal_matrix)?;
        Ok(Self { own_normal_matrix: Some(normal_matrix.map(V3::from)), ..self })
    }

    /// ```text
    /// lit    = Ma·A + Σ attenuation · cone · (Ma·La + Md·Ld·(N·L)⁺ + Ms·Ls·facing·highlight)
    /// colour = surface · (Me + occlusion · lit)
    /// ```
    pub fn shade(&self, vertex: &Vertex, side: Side) -> Lit {
        let material = &self.materials[side as usize];
        let ([me, ma, md, ms], [alpha, _]) = material_colors(material, vertex);
        let (p, n) = (self.offset(vertex), self.normal(vertex, side));
        let v = self.towards(self.scene.setting.viewer, p).unit();

        let (mut lit, mut highlights) = (ma * self.ambient(n), V3::ZERO);
        let mut highlight_alpha = 0.0;
        for light in self.lights() {
            let light = &light;
            let [la, ld, ls] = light_colors(light);
            let to_light = self.towards(light.place, p);
            let l = to_light.unit();
            let falloff = terms::attenuation(light, to_light.length())
                * terms::cone(light, terms::rho(light, l));
            let highlight = terms::base(material, n, l, v)
                .map_or(0.0, |base| terms::highlight(material, n.dot(l), base));
            lit = lit + (ma * la + md * ld * self.diffuse(n.dot(l))) * falloff;
            highlights = highlights + ms * ls * (highlight * falloff);
            highlight_alpha += f64::from(light.specular_alpha) * highlight * falloff;
        }

        let (surface, occlusion) = (V3::truncate(vertex.surface), f64::from(vertex.occlusion));
        let (color, specular) =
            (surface * (me + lit * occlusion), surface * highlights * occlusion);
        let alphas = [
            alpha * f64::from(vertex.surface[3]),
            highlight_alpha * material_colors(material, vertex).1[1],
        ];
        self.finish(material, vertex, [color, specular], alphas)
    }

    /// Puts the highlight where the scene wants it, and clamps.
    fn finish(
        &self,
        material: &Material,
        vertex: &Vertex,
        [color, highlight]: [V3; 2],
        alphas: [f64; 2],
    ) -> Lit {
        let (V3([r, g, b]), V3([x, y, z]), highlight_alpha) =
            match self.scene.setting.separate_specular {
                Some(true) => (color, highlight, alphas[1]),
                _ => (color + highlight, V3::ZERO, 0.0),
            };
        let secondary = match material.secondary {
            Secondary::Opaque => [x, y, z, 1.0],
            Secondary::Highlight => [x, y, z, highlight_alpha],
            Secondary::SecondColors => vertex.colors[1].unwrap_or_default().map(f64::from),
        };
        let clamp = |x: f64| if self.scene.setting.clamp { x.clamp(0.0, 1.0) } else { x };
        let [specular @ .., specular_alpha] = secondary.map(clamp);
        Lit { color: [r, g, b, alphas[0]].map(clamp), specular, specular_alpha }
    }

    /// In the space in which lighting is done.
    fn lights(&self) -> impl Iterator<Item = Light> {
        let view = self.scene.setting.lighting_view();
        self.scene.lights.iter().map(move |light| view.map_or(*light, |view| light.through(&view)))
    }

    /// Where the model's origin is. A projective model is measured from the lights' own.
    fn origin(&self) -> V3 {
        if self.placement.is_affine() { terms::point(self.placement.0[3]) } else { V3::ZERO }
    }

    /// The vertex in the space of the lights, measured from the model's origin.
    fn offset(&self, vertex: &Vertex) -> V3 {
        let V3([x, y, z]) = terms::point(homogeneous(vertex));
        if self.placement.is_affine() {
            V3([x, y, z]).through(self.placement.linear()) * (1.0 / self.placement.0[3][3])
        } else {
            terms::point(self.placement.apply([x, y, z, 1.0]))
        }
    }

    /// From the vertex at `offset` to a light or the viewer.
    fn towards(&self, place: Place, offset: V3) -> V3 {
        match place {
            Place::Direction(direction) => V3(direction),
            Place::Point(point) => V3(point) - self.origin() - offset,
        }
    }

    /// For normals, where positions go through the model matrix and then `view`.
    fn normal_matrix(&self, view: Option<M4>) -> [V3; 3] {
        match (self.own_normal_matrix, view) {
            (Some(own), None) => own,
            (Some(own), Some(view)) => {
                own.map(|column| column.through(terms::inverse_transpose(view.linear())))
            }
            (None, _) => terms::inverse_transpose(
                view.map_or(self.model, |view| view.times(self.model)).linear(),
            ),
        }
    }

    fn lighting_normal_matrix(&self) -> [V3; 3] {
        self.normal_matrix(self.scene.setting.lighting_view().map(|view| M4(view.0)))
    }

    fn normal(&self, vertex: &Vertex, side: Side) -> V3 {
        let n = self.normal_through(self.lighting_normal_matrix(), vertex);
        if side == Side::Back { n * -1.0 } else { n }
    }

    fn normal_through(&self, matrix: [V3; 3], vertex: &Vertex) -> V3 {
        let n = V3::from(vertex.normal).through(matrix);
        match self.scene.setting.normals {
            Normals::Normalized => n.unit(),
            Normals::Rescaled => n * matrix[2].inverse_length(),
            Normals::Unchanged => n,
        }
    }

    fn ambient(&self, n: V3) -> V3 {
        let setting = &self.scene.setting;
        let varying = setting.harmonics.map_or(V3::ZERO, |harmonics| {
            let parts = harmonics.coefficients.into_iter().zip(terms::harmonic_basis(n));
            let sum = parts.fold(V3::ZERO, |sum, (color, basis)| sum + V3::from(color) * basis);
            sum.zip([harmonics.floor; 3].into(), f64::max)
        });
        V3::from(setting.ambient) + varying
    }

    fn diffuse(&self, n_dot_l: f64) -> f64 {
        if self.scene.setting.cap_diffuse { n_dot_l.clamp(0.0, 1.0) } else { n_dot_l.max(0.0) }
    }
}

fn homogeneous(vertex: &Vertex) -> [f64; 4] {
    let [x, y, z] = vertex.position;
    [x, y, z, vertex.w].map(f64::from)
}

/// La, Ld and Ls.
fn light_colors(light: &Light) -> [V3; 3] {
    [light.ambient.unwrap_or_default(), light.diffuse, light.specular].map(V3::from)
}

/// Me, Ma, Md and Ms at this vertex, and the alphas of Md and Ms.
fn material_colors(material: &Material, vertex: &Vertex) -> ([V3; 4], [f64; 2]) {
    let terms = [0, 1, 2, 3].map(|term| {
        let own = (V3::truncate(material.colors[term]), f64::from(material.colors[term][3]));
        let [first, second] =
            vertex.colors.map(|color| color.map(|c| (V3::truncate(c), f64::from(c[3]))));
        let times = |(color, alpha): (V3, f64)| (own.0 * color, own.1 * alpha);
        match material.sources[term] {
            ColorSource::Material => None,
            ColorSource::Colors => first,
            ColorSource::SecondColors => second,
            ColorSource::MaterialTimesColors => first.map(times),
            ColorSource::MaterialTimesSecondColors => second.map(times),
        }
        .unwrap_or(own)
    });
    (terms.map(|term| term.0), [Term::Diffuse, Term::Specular].map(|term| terms[term as usize].1))
}
