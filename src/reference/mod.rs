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
mod terms;
mod vector;

pub use self::envelope::Envelope;
use self::vector::V3;
use crate::error::{Error, Part};
use crate::scene::{ColorSource, Light, Material, Normals, Place, Scene, check};

/// One vertex's inputs, as [`Vertices`](crate::Vertices) would carry them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// In the model's space.
    pub position: [f32; 3],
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
        Self { position, normal, colors: [None; 2], surface: [1.0; 4], occlusion: 1.0 }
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
}

/// What a [`Shader`](crate::Shader) made from the same arguments computes.
#[derive(Clone, Copy, Debug)]
pub struct Reference<'a> {
    scene: Scene<'a>,
    /// By [`Side`].
    materials: [Material; 2],
    model: [[f32; 4]; 4],
    normal_matrix: [V3; 3],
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
        let normal_matrix = terms::inverse_transpose(columns(model));
        Ok(Self { scene: *scene, materials: [*material; 2], model: *model, normal_matrix })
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
        Ok(Self { normal_matrix: normal_matrix.map(V3::from), ..self })
    }

    /// ```text
    /// lit    = Ma·A + Σ attenuation · cone · (Ma·La + Md·Ld·(N·L)⁺ + Ms·Ls·facing·highlight)
    /// colour = surface · (Me + occlusion · lit)
    /// ```
    pub fn shade(&self, vertex: &Vertex, side: Side) -> Lit {
        let material = &self.materials[side as usize];
        let ([me, ma, md, ms], alpha) = material_colors(material, vertex);
        let (p, n) = (self.offset(vertex), self.normal(vertex, side));
        let v = self.towards(self.scene.setting.viewer, p).unit();

        let (mut lit, mut highlights) = (ma * self.ambient(n), V3::ZERO);
        for light in self.scene.lights {
            let [la, ld, ls] = light_colors(light);
            let to_light = self.towards(light.place, p);
            let l = to_light.unit();
            let falloff = terms::attenuation(light, to_light.length())
                * terms::cone(light, terms::rho(light, l));
            let highlight = terms::base(material, n, l, v)
                .map_or(0.0, |base| terms::highlight(material, n.dot(l), base));
            lit = lit + (ma * la + md * ld * self.diffuse(n.dot(l))) * falloff;
            highlights = highlights + ms * ls * (highlight * falloff);
        }

        let (surface, occlusion) = (V3::truncate(vertex.surface), f64::from(vertex.occlusion));
        let (color, specular) =
            (surface * (me + lit * occlusion), surface * highlights * occlusion);
        self.finish(color, specular, alpha * f64::from(vertex.surface[3]))
    }

    /// Puts the highlight where the scene wants it, and clamps.
    fn finish(&self, color: V3, highlight: V3, alpha: f64) -> Lit {
        let (V3([r, g, b]), V3(specular)) = match self.scene.setting.separate_specular {
            Some(true) => (color, highlight),
            _ => (color + highlight, V3::ZERO),
        };
        let clamp = |x: f64| if self.scene.setting.clamp { x.clamp(0.0, 1.0) } else { x };
        Lit { color: [r, g, b, alpha].map(clamp), specular: specular.map(clamp) }
    }

    /// The vertex in the space of the lights, measured from the model's origin.
    fn offset(&self, vertex: &Vertex) -> V3 {
        V3::from(vertex.position).through(columns(&self.model))
    }

    /// From the vertex at `offset` to a light or the viewer.
    fn towards(&self, place: Place, offset: V3) -> V3 {
        match place {
            Place::Direction(direction) => V3(direction),
            Place::Point(point) => V3(point) - V3::truncate(self.model[3]) - offset,
        }
    }

    fn normal(&self, vertex: &Vertex, side: Side) -> V3 {
        let n = V3::from(vertex.normal).through(self.normal_matrix);
        let n = match self.scene.setting.normals {
            Normals::Normalized => n.unit(),
            Normals::Rescaled => n * self.normal_matrix[2].inverse_length(),
            Normals::Unchanged => n,
        };
        if side == Side::Back { n * -1.0 } else { n }
    }

    fn ambient(&self, n: V3) -> V3 {
        let setting = &self.scene.setting;
        let coefficients = setting.harmonics.map_or([[0.0; 3]; 9], |harmonics| harmonics.0);
        let parts = coefficients.into_iter().zip(terms::harmonic_basis(n));
        parts.fold(setting.ambient.into(), |sum, (color, basis)| sum + V3::from(color) * basis)
    }

    fn diffuse(&self, n_dot_l: f64) -> f64 {
        if self.scene.setting.cap_diffuse { n_dot_l.clamp(0.0, 1.0) } else { n_dot_l.max(0.0) }
    }
}

/// What [`Transform::normals`](crate::Transform::normals) computes.
pub fn transform_normal(model: &[[f32; 4]; 4], normal: [f32; 3]) -> [f64; 3] {
    V3::from(normal).through(terms::inverse_transpose(columns(model))).unit().0
}

/// What [`Transform::clip_positions`](crate::Transform::clip_positions) computes.
pub fn clip_position(mvp: &[[f32; 4]; 4], [x, y, z]: [f32; 3]) -> [f64; 4] {
    [0, 1, 2, 3].map(|row| {
        mvp.iter()
            .zip([x, y, z, 1.0])
            .map(|(column, c)| f64::from(column[row]) * f64::from(c))
            .sum()
    })
}

fn columns(model: &[[f32; 4]; 4]) -> [V3; 3] {
    [model[0], model[1], model[2]].map(V3::truncate)
}

/// La, Ld and Ls.
fn light_colors(light: &Light) -> [V3; 3] {
    [light.ambient.unwrap_or_default(), light.diffuse, light.specular].map(V3::from)
}

/// Me, Ma, Md and Ms at this vertex, and Md's alpha.
fn material_colors(material: &Material, vertex: &Vertex) -> ([V3; 4], f64) {
    let terms = [0, 1, 2, 3].map(|term| {
        let own = (V3::from(material.colors[term]), f64::from(material.alpha));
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
    (terms.map(|term| term.0), terms[crate::scene::Term::Diffuse as usize].1)
}
