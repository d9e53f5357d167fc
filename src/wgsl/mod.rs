//! The same lighting as WGSL, for any engine that runs it.
//!
//! The source is written by running the kernel's own terms over a type that records them, so there
//! is no second copy of the equation. It declares one read-only storage buffer, which
//! [`parameters`] fills, and a function to call from a vertex, fragment or compute shader:
//!
//! ```wgsl
//! fn vertexlight_front(vertex: VertexlightVertex) -> VertexlightLit
//! ```
//!
//! The vertex has `position` and `normal`, in the model's space, and then the optional inputs of
//! its [`Interface`]. The result has `color: vec4f` and `specular: vec3f`.
//!
//! ```
//! use vertexlight::wgsl::{self, Interface, Program};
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
//! assert_eq!(Program::new(&shader, Interface::new(0, 0)), program);
//! assert!(!wgsl::parameters(&shader).is_empty());
//! # Ok::<(), vertexlight::Error>(())
//! ```

mod layout;
mod record;
mod source;

use self::layout::Pack;
use crate::kernel::options::{Distortion, Options, Power, Shape};
use crate::shader::light::declared_shape;
use crate::{Shader, Stream};

/// Where the parameters are bound, and which optional inputs and outputs there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interface {
    group: u32,
    binding: u32,
    /// Bit `i` is the stream with discriminant `i`.
    streams: u16,
}

impl Interface {
    /// With positions, normals and the front colour.
    pub fn new(group: u32, binding: u32) -> Self {
        Self { group, binding, streams: 0 }
            .with(Stream::Positions)
            .with(Stream::Normals)
            .with(Stream::Output)
    }

    /// Adds a stream. The inputs become members of `VertexlightVertex`, in this order:
    /// `color: vec4f`, `second_color: vec4f`, `surface: vec4f`, `occlusion: f32`. A specular
    /// output acts as it does on the CPU, and a back output adds `vertexlight_back`.
    #[must_use]
    pub fn with(mut self, stream: Stream) -> Self {
        self.streams |= 1 << stream as u16;
        self
    }

    fn has(self, stream: Stream) -> bool {
        self.with(stream) == self
    }
}

/// All that the source depends on: a shader's options, and none of its values.
///
/// It is cheap to make. While a shader's program equals the one that was compiled, only its
/// [`parameters`] need uploading. The number of lights is a value; their kinds are options.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    interface: Interface,
    /// Front, then back if there is one.
    sides: Vec<Options>,
    shapes: Vec<Shape>,
}

impl Program {
    /// The program that lights as `shader` does.
    pub fn new(shader: &Shader, interface: Interface) -> Self {
        let state = &shader.state;
        // Undo what the CPU chooses by value.
        let side = |back: bool, specular| {
            let material = &state.side(back).0.material;
            Options {
                highlight: material.highlight,
                zero_to_the_zero_is_one: material.zero_to_the_zero_is_one,
                power: Power::General,
                seek_highlights: false,
                distortion: Distortion::Full,
                ..state.pass(back, interface.has(specular), false).options
            }
        };
        let mut sides = vec![side(false, Stream::SpecularOutput)];
        if interface.has(Stream::BackOutput) || interface.has(Stream::BackSpecularOutput) {
            sides.push(side(true, Stream::BackSpecularOutput));
        }
        let mut shapes: Vec<_> = state.lights.iter().map(declared_shape).collect();
        shapes.sort_unstable_by_key(|&shape| number(shape));
        shapes.dedup();
        Self { interface, sides, shapes }
    }

    /// The WGSL, to put before your own. All its names start with `vertexlight` or `Vertexlight`.
    pub fn source(&self) -> String {
        source::module(self)
    }
}

/// The contents of the storage buffer, for any [`Program`] of this shader.
pub fn parameters(shader: &Shader) -> Vec<u8> {
    let (state, mut bytes) = (&shader.state, Vec::new());
    let mut pack = Pack(&mut bytes);
    let sides = [false, true].map(|back| state.side(back));
    pack.word(state.lights.len() as u32);
    layout::frame(&mut pack, &state.constants);
    for (side, _) in sides {
        layout::material(&mut pack, &side.constants);
    }
    // A binding must have room for one light, even if none is read.
    for index in 0..state.lights.len().max(1) {
        let light = state.prepared.get(index);
        for (_, colors) in sides {
            layout::colors(&mut pack, &light.map(|light| light.colors[colors]).unwrap_or_default());
        }
        layout::light(&mut pack, &light.map(|light| light.constants).unwrap_or_default());
        pack.word(state.lights.get(index).map_or(0, |light| number(declared_shape(light))));
    }
    pack.align();
    bytes
}

/// What a light's `shape` member holds.
fn number(shape: Shape) -> u32 {
    let cone = shape.cone.map_or(0, |power| 1 + power as u32);
    u32::from(shape.at_point)
        | u32::from(shape.ambient) << 1
        | (shape.reach as u32) << 2
        | cone << 4
}
