//! How a surface answers light.

use super::Rgb;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Highlight {
    None,
    Phong,
    Blinn,
}

/// Which side of a surface a light must be on to give a highlight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Facing {
    /// N·L > 0. The default for Blinn.
    Front,
    /// N·L ≥ 0. The default for Phong.
    FrontOrEdge,
    /// Either side, as in Unity's surface `BlinnPhong`.
    Any,
}

/// One of a material's four colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Term {
    /// What it gives off by itself.
    Emissive,
    /// What multiplies ambient light.
    Ambient,
    /// What multiplies N·L. Alpha comes with it.
    Diffuse,
    /// What multiplies the highlight.
    Specular,
}

/// Where a [`Term`]'s colour comes from. If a call lacks the stream named, the material's own
/// colour is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColorSource {
    /// The material alone.
    #[default]
    Material,
    /// [`Vertices::with_colors`](crate::Vertices::with_colors), in place of the material's.
    Colors,
    /// [`Vertices::with_second_colors`](crate::Vertices::with_second_colors), in its place.
    SecondColors,
    /// The material's colour times the first vertex colour.
    MaterialTimesColors,
    /// The material's colour times the second vertex colour.
    MaterialTimesSecondColors,
}

/// A surface's colours, all linear, and its kind of highlight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// By [`Term`].
    pub(crate) colors: [Rgb; 4],
    /// By [`Term`].
    pub(crate) sources: [ColorSource; 4],
    pub(crate) alpha: f32,
    pub(crate) highlight: Highlight,
    pub(crate) shininess: f32,
    pub(crate) facing: Facing,
    pub(crate) zero_to_the_zero_is_one: bool,
    /// Made from Direct3D's state, where a negative power is no error.
    pub(crate) lenient: bool,
}

impl Material {
    /// Diffuse light only. The viewer plays no part.
    #[inline]
    pub fn lambert(diffuse: [f32; 3]) -> Self {
        Self {
            colors: [[0.0; 3], diffuse, diffuse, [0.0; 3]],
            sources: [ColorSource::Material; 4],
            alpha: 1.0,
            highlight: Highlight::None,
            shininess: 0.0,
            facing: Facing::Front,
            zero_to_the_zero_is_one: false,
            lenient: false,
        }
    }

    /// Diffuse light and the highlight `max(R·V, 0)^shininess`, where R is L reflected about N.
    #[inline]
    pub fn phong(diffuse: [f32; 3], specular: [f32; 3], shininess: f32) -> Self {
        let blinn = Self::blinn_phong(diffuse, specular, shininess);
        Self { highlight: Highlight::Phong, facing: Facing::FrontOrEdge, ..blinn }
    }

    /// Diffuse light and the highlight `max(N·H, 0)^shininess`, where H is halfway from L to V.
    #[inline]
    pub fn blinn_phong(diffuse: [f32; 3], specular: [f32; 3], shininess: f32) -> Self {
        let lambert = Self::lambert(diffuse).with_color(Term::Specular, specular);
        Self { highlight: Highlight::Blinn, shininess, ..lambert }
    }

    /// What multiplies ambient light. The diffuse colour by default.
    #[inline]
    #[must_use]
    pub fn with_ambient(self, color: [f32; 3]) -> Self {
        self.with_color(Term::Ambient, color)
    }

    /// What the surface gives off by itself. Black by default.
    #[inline]
    #[must_use]
    pub fn with_emissive(self, color: [f32; 3]) -> Self {
        self.with_color(Term::Emissive, color)
    }

    /// The alpha of the diffuse colour, and so of the result. 1 by default.
    #[inline]
    #[must_use]
    pub fn with_alpha(mut self, alpha: f32) -> Self {
        self.alpha = alpha;
        self
    }

    /// Lets a vertex colour replace or multiply one of the four colours.
    #[inline]
    #[must_use]
    pub fn with_source(mut self, term: Term, source: ColorSource) -> Self {
        self.sources[term as usize] = source;
        self
    }

    /// Which side a light must be on to give a highlight.
    #[inline]
    #[must_use]
    pub fn with_facing(mut self, facing: Facing) -> Self {
        self.facing = facing;
        self
    }

    /// At shininess 0, whether the highlight is 1 even where its base is 0, as in OpenGL.
    /// By default 0⁰ is 0.
    #[inline]
    #[must_use]
    pub fn with_zero_to_the_zero_as_one(mut self, one: bool) -> Self {
        self.zero_to_the_zero_is_one = one;
        self
    }

    #[inline]
    fn with_color(mut self, term: Term, color: Rgb) -> Self {
        self.colors[term as usize] = color;
        self
    }
}
