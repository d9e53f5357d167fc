//! All that a call writes.

use bytemuck::Pod;

use super::format::{Field, FieldOr};
use super::output::Output;
use super::view::{Exclusive, Memory, View};
use super::views::Views;
use crate::error::Flaw;
use crate::stream::{INPUTS, OUTPUTS, Stream};

/// The outputs of one call, all of one length. The default has none, and a lone [`Output`]
/// converts to the colour.
///
/// Each `with_` method takes an [`Output`] or, after [`fields_of`](Self::fields_of), a
/// [`Field`].
///
/// ```
/// use vertexlight::{Format, Outputs};
///
/// // Four floats of clip position, and then a colour whose alpha is the fog factor.
/// let mut transformed = [[0_u32; 5]; 24];
/// let outputs = Outputs::fields_of(&mut transformed)
///     .with_clip_positions(Format::F32x4.at(0))
///     .with_color(Format::Rgba8.at(16))
///     .with_fog(Format::U8.at(19));
/// ```
#[derive(Debug, Default)]
pub struct Outputs<'a> {
    pub(super) views: Views<'a, Exclusive, INPUTS, OUTPUTS>,
    pub(super) memory: Option<Memory<'a, Exclusive>>,
}

/// One method for each output, on a type that has `writing`.
macro_rules! output_methods {
    () => {
        output_methods! {
            /// The colour of the front side.
            with_color => Output,
            /// Takes the highlight out of the colour and writes it here.
            /// [`Scene::with_separate_specular`](crate::Scene::with_separate_specular) overrules that.
            /// Its alpha is 1, except under [Direct3D](crate::direct3d9).
            with_specular => SpecularOutput,
            /// Lights the back side too, with the normal reversed and the
            /// [back material](crate::Shader::with_back_material) if there is one.
            with_back => BackOutput,
            /// As `with_specular`, for the back side.
            with_back_specular => BackSpecularOutput,
            /// Four floats: each position through the model, view and
            /// [projection](crate::Shader::set_projection) matrices, not divided by w.
            with_clip_positions => ClipPositions,
            /// One byte, with a bit for each clip plane that the clip position is outside. See
            /// [`ClipSummary`](crate::ClipSummary) for the bits.
            with_clip_codes => ClipCodes,
            /// x, y and depth in the [viewport](crate::Projection::with_viewport), and as a fourth float 1 / w.
            with_window_positions => WindowPositions,
            /// Each position through the model and [view](crate::Scene::with_view) matrices, and as a fourth
            /// float its w.
            with_eye_positions => EyePositions,
            /// Each normal in eye space, normalised or rescaled as for lighting. A fourth float gets 0.
            with_eye_normals => EyeNormals,
            /// The [fog](crate::Shader::set_fog) factor, as a float or a byte. It is written last, so it may be
            /// the alpha of a colour that the same call writes.
            with_fog => Fog,
        }
    };
    ($($(#[$doc:meta])* $method:ident => $stream:ident,)+) => {$(
        $(#[$doc])*
        #[inline(always)]
        #[must_use]
        pub fn $method(self, to: impl Into<FieldOr<Output<'a>>>) -> Self {
            self.writing(Stream::$stream, to.into())
        }
    )+};
}
pub(super) use output_methods;

impl<'a> Outputs<'a> {
    /// The colour of the front side.
    #[inline(always)]
    pub fn new(color: Output<'a>) -> Self {
        Self::default().with_color(color)
    }

    /// No outputs yet, over the caller's own structs. Any number of their fields may be written.
    #[inline]
    pub fn fields_of<T: Pod>(vertices: &'a mut [T]) -> Self {
        let count = vertices.len();
        Self::fields_of_bytes(bytemuck::cast_slice_mut(vertices), size_of::<T>(), count)
    }

    /// [`fields_of`](Self::fields_of), over `count` vertices that are `stride` bytes apart. The
    /// buffer may end with the last field used of the last vertex.
    #[inline]
    pub fn fields_of_bytes(bytes: &'a mut [u8], stride: usize, count: usize) -> Self {
        Self { memory: Some(Memory::exclusive(bytes, stride, count)), ..Self::default() }
    }

    output_methods!();

    /// Adds or replaces any output, for code that learns its streams at run time.
    ///
    /// # Panics
    /// If `stream` is an input.
    #[inline(always)]
    pub fn set(&mut self, stream: Stream, output: Output<'a>) {
        self.views.set(stream, output.0);
    }

    /// Whether that stream is one of them.
    #[inline(always)]
    pub fn has(&self, stream: Stream) -> bool {
        self.views.signature().has(stream)
    }

    /// The vertices before `index`, and the rest. An index past the end leaves the rest empty.
    pub fn split_at(self, index: usize) -> (Self, Self) {
        let views = self.views.split_at(index);
        let memory = self.memory.map(|memory| memory.split_at(index)).unzip();
        (Self { views: views.0, memory: memory.0 }, Self { views: views.1, memory: memory.1 })
    }

    #[inline(always)]
    pub(super) fn resolve(&self, field: Field) -> View<'a, Exclusive> {
        match self.memory {
            Some(memory) => memory.confined_view(field, 0),
            None => View::flawed(Flaw::NoVertices, 0, field),
        }
    }

    #[inline(always)]
    pub(super) fn writing(mut self, stream: Stream, to: FieldOr<Output<'a>>) -> Self {
        let output = match to {
            FieldOr::Field(field) => Output(self.resolve(field)),
            FieldOr::Separate(output) => output,
        };
        self.set(stream, output);
        self
    }
}

impl<'a> From<Output<'a>> for Outputs<'a> {
    #[inline(always)]
    fn from(color: Output<'a>) -> Self {
        Self::new(color)
    }
}
