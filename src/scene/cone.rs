//! How a spot light fades away from its axis.

/// Cosines are of half angles, in f64: a narrow cone's cosine is too near 1 for f32.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Edge {
    OpenGl { cutoff: f64, exponent: f32 },
    Direct3d { inner: f64, outer: f64, falloff: f32 },
    Unity { offset: f32, scale: f32 },
    Gltf { inner: f64, outer: f64 },
}

/// A spot light's profile: a factor of ρ, the cosine between its axis and the ray to a vertex.
///
/// ```
/// let cone = vertexlight::Cone::from_half_radians(0.25, 0.5);
/// assert_eq!(cone.half_radians(), [0.25, 0.5]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cone(pub(crate) Edge);

impl Cone {
    /// Full brightness within `inner` of the axis, and a smooth fade to nothing at `outer`. The
    /// curve is [glTF's](Self::gltf_half_radians).
    pub fn from_half_radians(inner: f32, outer: f32) -> Self {
        Self::gltf_half_radians(inner, outer)
    }

    /// OpenGL's: `max(ρ, 0)^exponent` within the cutoff, with 0⁰ = 1, and 0 outside it.
    pub fn opengl_half_degrees(cutoff: f32, exponent: f32) -> Self {
        // The sine of the complement, so that 90° gives exactly 0.
        let cosine = libm::sin((90.0 - f64::from(cutoff)).to_radians());
        Self(Edge::OpenGl { cutoff: if_finite(cutoff, cosine), exponent })
    }

    /// [`opengl_half_degrees`](Self::opengl_half_degrees), from the cosine of the half angle.
    pub fn opengl_half_cosine(cutoff: f32, exponent: f32) -> Self {
        Self(Edge::OpenGl { cutoff: cutoff.into(), exponent })
    }

    /// Direct3D's: 0 outside `phi`, otherwise 1 within `theta`, otherwise the ramp in ρ between
    /// them raised to `falloff`. A `theta` as wide as `phi`, or wider, gives a hard edge.
    pub fn direct3d_full_radians(theta: f32, phi: f32, falloff: f32) -> Self {
        Self(Edge::Direct3d { inner: cosine(theta, 0.5), outer: cosine(phi, 0.5), falloff })
    }

    /// [`direct3d_full_radians`](Self::direct3d_full_radians), from cos(θ/2) and cos(φ/2).
    pub fn direct3d_half_cosines(inner: f32, outer: f32, falloff: f32) -> Self {
        Self(Edge::Direct3d { inner: inner.into(), outer: outer.into(), falloff })
    }

    /// Unity's vertex lights': `saturate((max(ρ, 0) − x) · y)`, with the x and y of
    /// `unity_LightAtten`. `x` is the cosine of the half angle.
    pub fn unity_light_atten(x: f32, y: f32) -> Self {
        Self(Edge::Unity { offset: x, scale: y })
    }

    /// glTF's: `saturate((ρ − cos outer) / max(0.001, cos inner − cos outer))²`.
    pub fn gltf_half_radians(inner: f32, outer: f32) -> Self {
        Self(Edge::Gltf { inner: cosine(inner, 1.0), outer: cosine(outer, 1.0) })
    }

    /// [`gltf_half_radians`](Self::gltf_half_radians), from the cosines of the half angles.
    pub fn gltf_half_cosines(inner: f32, outer: f32) -> Self {
        Self(Edge::Gltf { inner: inner.into(), outer: outer.into() })
    }

    /// The angles from the axis at which the light begins to fade, and at which it ends.
    pub fn half_radians(&self) -> [f32; 2] {
        let cosines = match self.0 {
            Edge::OpenGl { cutoff, exponent } => {
                [if exponent == 0.0 { cutoff } else { 1.0 }, cutoff]
            }
            Edge::Direct3d { inner, outer, .. } | Edge::Gltf { inner, outer } => [inner, outer],
            Edge::Unity { offset, scale } => [offset + 1.0 / scale, offset].map(f64::from),
        };
        cosines.map(|cosine| libm::acos(cosine.clamp(-1.0, 1.0)) as f32)
    }

    /// The power to which its fade is raised.
    pub fn exponent(&self) -> f32 {
        match self.0 {
            Edge::OpenGl { exponent, .. } | Edge::Direct3d { falloff: exponent, .. } => exponent,
            Edge::Unity { .. } => 1.0,
            Edge::Gltf { .. } => 2.0,
        }
    }
}

fn cosine(radians: f32, fraction: f64) -> f64 {
    if_finite(radians, libm::cos(f64::from(radians) * fraction))
}

/// Keeps a bad angle as it came, for the error to show.
fn if_finite(angle: f32, cosine: f64) -> f64 {
    if angle.is_finite() { cosine } else { angle.into() }
}
