//! One call, owned: everything that a shader, the reference or a GPU needs to make it.

use vertexlight::reference::{Reference, Side, Vertex};
use vertexlight::{
    Error, IDENTITY, Input, Light, Material, Output, Outputs, Scene, Shader, Vertices, Viewer,
};

#[derive(Clone, Debug)]
pub struct Case {
    pub lights: Vec<Light>,
    /// The viewer and the settings. Its own lights are unused.
    pub scene: Scene<'static>,
    pub material: Material,
    pub back_material: Option<Material>,
    pub model: [[f32; 4]; 4],
    pub normal_matrix: Option<[[f32; 3]; 3]>,
    /// A stream is given if any vertex departs from its default.
    pub vertices: Vec<Vertex>,
    pub two_sided: bool,
    pub specular_output: bool,
}

/// One side of one vertex. What a call does not write stays 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shaded {
    pub color: [f32; 4],
    pub specular: [f32; 4],
}

impl Shaded {
    pub fn bits(&self) -> ([u32; 4], [u32; 4]) {
        (self.color.map(f32::to_bits), self.specular.map(f32::to_bits))
    }
}

impl Case {
    /// One vertex at the origin that faces +z, with the viewer along +z.
    pub fn new(lights: &[Light], material: Material) -> Self {
        Self {
            lights: lights.to_vec(),
            scene: Scene::new(&[], Viewer::in_direction([0.0, 0.0, 1.0])),
            material,
            back_material: None,
            model: IDENTITY,
            normal_matrix: None,
            vertices: vec![Vertex::new([0.0; 3], [0.0, 0.0, 1.0])],
            two_sided: false,
            specular_output: false,
        }
    }

    pub fn seen_by(self, viewer: Viewer) -> Self {
        Self { scene: Scene::new(&[], viewer), ..self }
    }

    pub fn with_ambient(self, ambient: f32) -> Self {
        Self { scene: self.scene.with_ambient([ambient; 3]), ..self }
    }

    pub fn with_vertex(self, position: [f32; 3], normal: [f32; 3]) -> Self {
        Self { vertices: vec![Vertex::new(position, normal)], ..self }
    }

    pub fn with_model(self, model: glam::Mat4) -> Self {
        Self { model: model.to_cols_array_2d(), ..self }
    }

    pub fn sides(&self) -> &'static [Side] {
        if self.two_sided { &[Side::Front, Side::Back] } else { &[Side::Front] }
    }

    pub fn shader(&self) -> Result<Shader, Error> {
        let mut shader =
            Shader::new(&self.scene.with_lights(&self.lights), &self.material, &self.model)?;
        shader.set_back_material(self.back_material.as_ref())?;
        match &self.normal_matrix {
            Some(matrix) => shader.with_normal_matrix(matrix),
            None => Ok(shader),
        }
    }

    pub fn reference(&self) -> Result<Reference<'_>, Error> {
        let reference =
            Reference::new(&self.scene.with_lights(&self.lights), &self.material, &self.model)?
                .with_back_material(self.back_material.as_ref().unwrap_or(&self.material))?;
        self.normal_matrix.iter().try_fold(reference, Reference::with_normal_matrix)
    }

    /// Calls `shade` with packed floats, and returns the front and back of each vertex.
    pub fn run<E>(
        &self,
        shade: impl FnOnce(Vertices<'_>, Outputs<'_>) -> Result<(), E>,
    ) -> Result<Vec<[Shaded; 2]>, E> {
        let positions: Vec<_> = self.vertices.iter().map(|vertex| vertex.position).collect();
        let normals: Vec<_> = self.vertices.iter().map(|vertex| vertex.normal).collect();
        let (colors, surface, occlusion) =
            ([0, 1].map(|i| self.colors(i)), self.surface(), self.occlusion());
        let homogeneous = Vec::from_iter(
            self.vertices
                .iter()
                .map(|vertex| glam::Vec3::from(vertex.position).extend(vertex.w).to_array()),
        );
        let has_w = self.vertices.iter().any(|vertex| vertex.w != 1.0);
        let positions =
            if has_w { Input::homogeneous(&homogeneous) } else { Input::packed(&positions) };
        let mut vertices = Vertices::new(positions, Input::packed(&normals));
        if let Some(colors) = &colors[0] {
            vertices = vertices.with_colors(Input::packed4(colors));
        }
        if let Some(colors) = &colors[1] {
            vertices = vertices.with_second_colors(Input::packed4(colors));
        }
        if let Some(surface) = &surface {
            vertices = vertices.with_surface(Input::packed4(surface));
        }
        if let Some(occlusion) = &occlusion {
            vertices = vertices.with_occlusion(Input::scalars(occlusion));
        }

        let len = self.vertices.len();
        let [mut front, mut back] = [(); 2].map(|()| (vec![[0.0; 4]; len], vec![[0.0; 4]; len]));
        let mut outputs = Outputs::new(Output::packed4(&mut front.0));
        if self.specular_output {
            outputs = outputs.with_specular(Output::packed4(&mut front.1));
        }
        if self.two_sided {
            outputs = outputs.with_back(Output::packed4(&mut back.0));
        }
        if self.two_sided && self.specular_output {
            outputs = outputs.with_back_specular(Output::packed4(&mut back.1));
        }
        shade(vertices, outputs)?;
        Ok((0..len)
            .map(|i| [&front, &back].map(|side| Shaded { color: side.0[i], specular: side.1[i] }))
            .collect())
    }

    pub fn colors(&self, stream: usize) -> Option<Vec<[f32; 4]>> {
        self.vertices.iter().map(|vertex| vertex.colors[stream]).collect()
    }

    pub fn surface(&self) -> Option<Vec<[f32; 4]>> {
        self.stream(|vertex| vertex.surface, [1.0; 4])
    }

    pub fn occlusion(&self) -> Option<Vec<f32>> {
        self.stream(|vertex| vertex.occlusion, 1.0)
    }

    fn stream<T: PartialEq>(&self, value: impl Fn(&Vertex) -> T, default: T) -> Option<Vec<T>> {
        let values: Vec<_> = self.vertices.iter().map(value).collect();
        values.iter().any(|value| *value != default).then_some(values)
    }
}
