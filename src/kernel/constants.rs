//! The numbers that a kernel is given. `S` is `f32`, or a name in generated source.

/// What depends on the model matrix and the scene.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameConstants<S> {
    /// Columns. Takes a position into the frame.
    pub(crate) position_matrix: [[S; 3]; 3],
    /// Columns. Takes a normal into the frame.
    pub(crate) normal_matrix: [[S; 3]; 3],
    /// Columns. Takes a direction from the frame to the space of the lights.
    pub(crate) axes: [[S; 3]; 3],
    /// A position, or a unit vector towards the viewer.
    pub(crate) viewer: [S; 3],
    pub(crate) harmonics: [[S; 3]; 9],
}

/// What depends on one side's material.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MaterialConstants<S> {
    pub(crate) emissive: [S; 3],
    /// Ma, for the harmonics.
    pub(crate) ambient: [S; 3],
    /// Ma·A.
    pub(crate) scene_ambient: [S; 3],
    /// Me + Ma·A.
    pub(crate) unlit: [S; 3],
    pub(crate) alpha: S,
    /// By term: what stands in for a vertex colour that the call lacks.
    pub(crate) missing_colors: [[S; 3]; 4],
    pub(crate) missing_alpha: S,
    /// N·L must be above this for a highlight.
    pub(crate) facing_above: S,
    /// The base must be above this for a highlight.
    pub(crate) visible_above: S,
    pub(crate) shininess: S,
    /// The quartic of [`Power`](super::options::Power) in 2 − 2·base, constant first.
    pub(crate) fit: [S; 5],

    /// Results are above `floor`, or 0.
    pub(crate) floor: S,
    pub(crate) ceiling: S,
}

/// Where a light is and how far it reaches, in the frame's units.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LightConstants<S> {
    /// A position, or a unit vector towards the light.
    pub(crate) place: [S; 3],
    /// Constant, linear, quadratic.
    pub(crate) polynomial: [S; 3],
    /// 1 / cap.
    pub(crate) least_denominator: S,
    /// d² must be below this.
    pub(crate) reach_squared: S,
    pub(crate) inverse_range_squared: S,
    /// Unit, the way the light travels.
    pub(crate) axis: [S; 3],
    pub(crate) cone: ConeConstants<S>,
}

/// Every cone is `clamp(peak − slope · gap, least, most)^exponent` where `gap < gap_below`.
///
/// `gap` is |L + axis|², or 2 − 2ρ. Unlike ρ it keeps its precision near the axis, where a narrow
/// cone needs it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ConeConstants<S> {
    pub(crate) gap_below: S,
    pub(crate) peak: S,
    pub(crate) slope: S,
    pub(crate) least: S,
    pub(crate) most: S,
    pub(crate) exponent: S,
}

/// A light's colours, each times the material's.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LightColors<S> {
    pub(crate) diffuse: [S; 3],
    pub(crate) specular: [S; 3],
    pub(crate) ambient: [S; 3],
}
