//! The same lighting as WGSL, for any engine that runs it.
//!
//! The source is written by running the kernel's own terms over a type that records them, so there
//! is no second copy of the equation. It declares one buffer, which
//! [`Program::parameters`] fills, and a function to call from a vertex, fragment or compute shader:
//!
//! ```wgsl
//! fn vertexlight_front(vertex: VertexlightVertex) -> VertexlightLit
//! ```
//!
//! The vertex has `position` and `normal`, in the model's space, and then the optional inputs of
//! its [`Interface`]. The result has `color: vec4f`, `specular: vec3f` and `specular_alpha: f32`.
//! Positions and fog are left to your own shader. A buffer that does not fit the source gives
//! magenta.
//!
//! ```
//! use vertexlight::wgsl::{Interface, Program};
//! use vertexlight::{IDENTITY, Light, Material, Scene, Shader, Viewer};
//!
//! let lights = [Light::directional_from([0.0, 1.0, 1.0], [1.0; 3])];
//! let scene = Scene::new(&lights, Viewer::at([0.0, 0.0, 5.0]));
//! let mut shader = Shader::new(&scene, &Material::phong([1.0; 3], [1.0; 3], 8.0), &IDENTITY)?;
//! let program = Program::new(&shader, Interface::new(0, 0));
//! assert!(program.source().contains("fn vertexlight_front"));
//!
//! // New values need new bytes, and no new source.
//! shader.set_material(&Material::phong([0.5; 3], [0.0; 3], 2.0))?;
//! assert!(!program.parameters(&shader)?.is_empty());
//! # Ok::<(), vertexlight::Error>(())
//! ```

mod layout;
mod options;
mod print;
mod record;
mod source;

use self::layout::{FrameParameters, LightParameters, MaterialParameters, Pack};
use self::options::{SceneOptions, SideOptions, fingerprint, number};
use crate::error::Error;
use crate::shader::Shader;
use crate::state::{Shape, State};
use crate::stream::{Stream, StreamSet};

/// Where the parameters are bound, and which optional inputs and outputs there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interface {
    group: u32,
    binding: u32,
    streams: StreamSet,
    uniform_lights: Option<u32>,
}

impl Interface {
    /// With positions, normals and the front colour. The parameters are a read-only storage buffer.
    pub fn new(group: u32, binding: u32) -> Self {
        let streams = StreamSet::of(&[Stream::Positions, Stream::Normals, Stream::Output]);
        Self { group, binding, streams, uniform_lights: None }
    }

    /// Adds a stream. The inputs become members of `VertexlightVertex`, in this order:
    /// `color: vec4f`, `second_color: vec4f`, `surface: vec4f`, `occlusion: f32`. A specular
    /// output acts as it does on the CPU, and a back output adds `vertexlight_back`.
    #[must_use]
    pub fn with(self, stream: Stream) -> Self {
        Self { streams: self.streams.with(stream), ..self }
    }

    /// Makes the parameters a uniform buffer with room for this many lights. WebGL2 and WebGPU's
    /// compatibility mode have no storage buffers in the vertex stage.
    #[must_use]
    pub fn with_uniform_lights(self, lights: u32) -> Self {
        Self { uniform_lights: Some(lights), ..self }
    }

    /// The bind group of the parameters.
    pub fn group(self) -> u32 {
        self.group
    }

    /// Their binding in it.
    pub fn binding(self) -> u32 {
        self.binding
    }

    /// The lights that a uniform buffer has room for, or `None` for a storage buffer.
    pub fn uniform_lights(self) -> Option<u32> {
        self.uniform_lights
    }
}

/// All that the source depends on: a shader's options, and none of its values.
///
/// It is cheap to make. The number of lights is a value, and their kinds are options.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    interface: Interface,
    scene: SceneOptions,
    /// Front, then back if there is one.
    sides: Vec<SideOptions>,
    shapes: Vec<Shape>,
}

impl Program {
    /// The program that lights as `shader` does.
    pub fn new(shader: &Shader, interface: Interface) -> Self {
        let state = &shader.state;
        let has_back = interface.streams.has(Stream::BackOutput)
            || interface.streams.has(Stream::BackSpecularOutput);
        let mut shapes: Vec<_> = state.lights.each.iter().map(|light| light.declared).collect();
        shapes.sort_unstable();
        shapes.dedup();
        Self {
            interface,
            scene: SceneOptions::of(state),
            sides: sides(state)[..=usize::from(has_back)].into(),
            shapes,
        }
    }

    /// The WGSL, to put before your own. All its names start with `vertexlight` or `Vertexlight`.
    pub fn source(&self) -> String {
        source::module(self)
    }

    /// The interface that it was made with.
    pub fn interface(&self) -> Interface {
        self.interface
    }

    /// The contents of its buffer, for a shader's values.
    ///
    /// # Errors
    /// [`Error::Misfit`] if the shader needs another program.
    pub fn parameters(&self, shader: &Shader) -> Result<Vec<u8>, Error> {
        let (state, room) =
            (&shader.state, self.interface.uniform_lights.map(|lights| lights as usize));
        let reason = if SceneOptions::of(state) != self.scene {
            "its scene has other options"
        } else if !sides(state).starts_with(&self.sides) {
            "its material has other options"
        } else if !state.lights.each.iter().all(|light| self.shapes.contains(&light.declared)) {
            "it has another kind of light"
        } else if room.is_some_and(|room| state.lights.each.len() > room) {
            "it has more lights than the uniform buffer holds"
        } else {
            return Ok(pack(state, room.unwrap_or(0)));
        };
        Err(Error::Misfit { reason })
    }
}

/// The contents of the storage buffer, for any [`Program`] of this shader.
/// [`Program::parameters`] also checks that the two fit.
pub fn parameters(shader: &Shader) -> Vec<u8> {
    pack(&shader.state, 0)
}

fn sides(state: &State) -> [SideOptions; 2] {
    [&state.front, state.back()].map(SideOptions::of)
}

/// With room for at least this many lights.
fn pack(state: &State, room: usize) -> Vec<u8> {
    let (mut pack, lights) = (Pack(Vec::new()), &state.lights.each);
    pack.word(lights.len() as u32);
    sides(state).into_iter().for_each(|side| pack.word(fingerprint(SceneOptions::of(state), side)));
    FrameParameters::visit(&mut pack, Some(state));
    for side in [&state.front, state.back()] {
        MaterialParameters::visit(&mut pack, Some(side));
    }
    // A binding must have room for one light, even if none is read.
    for light in (0..lights.len().max(room).max(1)).map(|index| lights.get(index)) {
        LightParameters::visit(&mut pack, light);
        pack.word(light.map_or(0, |light| number(light.declared)));
    }
    pack.align();
    pack.0
}
