//! How a surface answers light.

use super::Rgb;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Highlight {
    #[default]
    None,
    Phong,
    Blinn,
}

/// What a specular output holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Secondary {
    /// The highlight, and alpha 1.
    #[default]
    Opaque,
    /// Direct3D with specular on: the highlight in all four channels.
    Highlight,
    /// Direct3D with specular off: the second vertex colour, or zeros.
    SecondColors,
}

/// Which side of a surface a light must be on to give a highlight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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

impl Term {
    pub(crate) const ALL: [Self; 4] =
        [Self::Emissive, Self::Ambient, Self::Diffuse, Self::Specular];
}

/// Where a [`Term`]'s colour comes from. If a call lacks the stream named, the material's own
/// colour is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
///
/// ```
/// use vertexlight::Material;
///
/// let red = Material::blinn_phong([0.8, 0.1, 0.1], [0.5; 3], 32.0);
/// let polished = red.with_shininess(128.0);
/// assert_eq!((polished.diffuse(), polished.shininess()), ([0.8, 0.1, 0.1], 128.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Material {
    /// By [`Term`]. The diffuse and specular colours have an alpha, and the others have 0.
    pub(crate) colors: [[f32; 4]; 4],
    /// By [`Term`].
    pub(crate) sources: [ColorSource; 4],
    /// Until a source is named, vertex colours multiply the diffuse and ambient colours.
    pub(crate) names_sources: bool,
    pub(crate) secondary: Secondary,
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
        let ([r, g, b], tinted) = (diffuse, ColorSource::MaterialTimesColors);
        Self {
            colors: [[0.0; 4], [r, g, b, 0.0], [r, g, b, 1.0], [0.0; 4]],
            sources: [ColorSource::Material, tinted, tinted, ColorSource::Material],
            names_sources: false,
            secondary: Secondary::Opaque,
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

    /// What multiplies N·L. The ambient colour stays as it is.
    #[inline]
    #[must_use]
    pub fn with_diffuse(self, color: [f32; 3]) -> Self {
        self.with_color(Term::Diffuse, color)
    }

    /// What multiplies the highlight, which a Lambert material does not have.
    #[inline]
    #[must_use]
    pub fn with_specular(self, color: [f32; 3]) -> Self {
        self.with_color(Term::Specular, color)
    }

    /// The highlight's exponent.
    #[inline]
    #[must_use]
    pub fn with_shininess(self, shininess: f32) -> Self {
        Self { shininess, ..self }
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
        self.colors[Term::Diffuse as usize][3] = alpha;
        self
    }

    /// Lets a vertex colour replace or multiply one of the four colours.
    ///
    /// Until this is called, vertex colours multiply the diffuse and ambient colours, as in glTF.
    /// After it, they affect only the terms that were named.
    #[inline]
    #[must_use]
    pub fn with_source(mut self, term: Term, source: ColorSource) -> Self {
        if !self.names_sources {
            self = self.with_sources([ColorSource::Material; 4]);
        }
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

    /// What it gives off by itself.
    pub fn emissive(&self) -> [f32; 3] {
        self.color(Term::Emissive)
    }

    /// What multiplies ambient light.
    pub fn ambient(&self) -> [f32; 3] {
        self.color(Term::Ambient)
    }

    /// What multiplies N·L.
    pub fn diffuse(&self) -> [f32; 3] {
        self.color(Term::Diffuse)
    }

    /// What multiplies the highlight.
    pub fn specular(&self) -> [f32; 3] {
        self.color(Term::Specular)
    }

    /// The alpha of the diffuse colour.
    pub fn alpha(&self) -> f32 {
        self.colors[Term::Diffuse as usize][3]
    }

    /// The highlight's exponent.
    pub fn shininess(&self) -> f32 {
        self.shininess
    }

    /// Where one of its colours comes from.
    pub fn source(&self, term: Term) -> ColorSource {
        self.sources[term as usize]
    }

    /// Which side a light must be on to give a highlight.
    pub fn facing(&self) -> Facing {
        self.facing
    }

    /// By [`Term`].
    #[inline]
    pub(crate) fn with_sources(self, sources: [ColorSource; 4]) -> Self {
        Self { sources, names_sources: true, ..self }
    }

    fn color(&self, term: Term) -> Rgb {
        let [rgb @ .., _] = self.colors[term as usize];
        rgb
    }

    #[inline]
    fn with_color(mut self, term: Term, color: Rgb) -> Self {
        self.colors[term as usize][..3].copy_from_slice(&color);
        self
    }
}

/// White Lambert.
impl Default for Material {
    fn default() -> Self {
        Self::lambert([1.0; 3])
    }
}
