//! The parameter buffer. One list of fields both declares each struct and fills it.

use std::fmt::Write;

use super::record::Expr;
use crate::math::matrix::IDENTITY;
use crate::simd::Quad;
use crate::state::{Distortion, Paint, PreparedLight, Side, State};
use crate::terms::attenuation::AttenuationConstants;
use crate::terms::cone::ConeConstants;

/// Visits the fields of one WGSL struct, in order.
pub(super) trait Fields {
    type Value: Copy;

    fn scalar(&mut self, name: &str, value: f32) -> Self::Value;
    /// Three floats, or four.
    fn vector<const N: usize>(&mut self, name: &str, value: [f32; N]) -> [Self::Value; N];
    fn vectors<const N: usize, const M: usize>(
        &mut self,
        name: &str,
        values: [[f32; N]; M],
    ) -> [[Self::Value; N]; M];
}

/// Writes the members of a struct, and gives expressions that read them from `variable`.
pub(super) struct Declare {
    variable: &'static str,
    pub(super) members: String,
}

impl Declare {
    pub(super) fn new(variable: &'static str) -> Self {
        Self { variable, members: String::new() }
    }

    fn member(&mut self, name: &str, kind: &str) -> String {
        let _ = writeln!(self.members, "    {name}: {kind},");
        format!("{}.{name}", self.variable)
    }
}

fn components<const N: usize>(path: &str) -> [Expr; N] {
    std::array::from_fn(|i| if N == 3 { Expr::vec3(path)[i] } else { Expr::vec4(path)[i] })
}

impl Fields for Declare {
    type Value = Expr;

    fn scalar(&mut self, name: &str, _: f32) -> Expr {
        Expr::scalar(&self.member(name, "f32"))
    }

    fn vector<const N: usize>(&mut self, name: &str, _: [f32; N]) -> [Expr; N] {
        components(&self.member(name, &format!("vec{N}f")))
    }

    fn vectors<const N: usize, const M: usize>(
        &mut self,
        name: &str,
        _: [[f32; N]; M],
    ) -> [[Expr; N]; M] {
        let array = self.member(name, &format!("array<vec{N}f, {M}>"));
        std::array::from_fn(|index| components(&format!("{array}[{index}]")))
    }
}

/// Appends values as WGSL lays them out: a vector is aligned to 16 bytes, and so is any array or
/// struct that holds one.
pub(super) struct Pack(pub(super) Vec<u8>);

impl Pack {
    /// Pads to where a vector, or the struct after this one, starts.
    pub(super) fn align(&mut self) {
        self.0.resize(self.0.len().next_multiple_of(16), 0);
    }

    pub(super) fn word(&mut self, word: u32) {
        self.0.extend(word.to_le_bytes());
    }
}

impl Fields for Pack {
    type Value = ();

    fn scalar(&mut self, _: &str, value: f32) {
        self.word(value.clamp(f32::MIN, f32::MAX).to_bits());
    }

    fn vector<const N: usize>(&mut self, name: &str, value: [f32; N]) -> [(); N] {
        self.align();
        value.map(|component| self.scalar(name, component))
    }

    fn vectors<const N: usize, const M: usize>(
        &mut self,
        name: &str,
        values: [[f32; N]; M],
    ) -> [[(); N]; M] {
        let visited = values.map(|value| self.vector(name, value));
        self.align();
        visited
    }
}

/// Defines a struct of parameters, and its `visit`, from the method and the value of each field.
/// It starts with a vector, and so is aligned.
macro_rules! parameters {
    ($name:ident from $from:ident: $source:ty { $($field:ident: $kind:ty = $method:ident($value:expr),)* }) => {
        pub(super) struct $name<S> {
            $(pub(super) $field: $kind,)*
        }

        impl<S: Copy> $name<S> {
            /// With no source, every value is zero.
            pub(super) fn visit(fields: &mut impl Fields<Value = S>, source: Option<&$source>) -> Self {
                Self { $($field: fields.$method(stringify!($field), source.map(|$from| $value).unwrap_or_default()),)* }
            }
        }
    };
}

fn xyz(quad: Quad) -> [f32; 3] {
    let [xyz @ .., _] = quad.to_array();
    xyz
}

/// A frame that has no distortion does not keep its matrices.
fn if_distorted<const N: usize>(state: &State, matrix: [[f32; 4]; N]) -> [[f32; 4]; N] {
    if state.frame.distortion == Distortion::None {
        std::array::from_fn(|i| IDENTITY[i])
    } else {
        matrix
    }
}

parameters!(FrameParameters from state: State {
    position_matrix: [[S; 4]; 4] = vectors(if_distorted(state, state.frame.position_matrix)),
    normal_matrix: [[S; 4]; 3] = vectors(if_distorted(state, state.frame.normal_matrix)),
    rows: [[S; 4]; 3] = vectors(state.frame.rows.map(Quad::to_array)),
    harmonics: [[S; 3]; 9] = vectors(state.setting.harmonics.map(|harmonics| harmonics.coefficients).unwrap_or_default()),
    viewer: [S; 3] = vector(xyz(state.viewer)),
    least_harmonics: S = scalar(state.setting.harmonics.map_or(0.0, |harmonics| harmonics.floor)),
    ambient: [S; 3] = vector(xyz(state.lights.ambient)),
});

parameters!(MaterialParameters from side: Side {
    colors: [[S; 4]; 4] = vectors(Paint::OWN.map(|paint| side.paint(paint).to_array())),
    shininess: S = scalar(side.power.shininess),
    visible_above: S = scalar(side.power.visible_above),
    facing_above: S = scalar(side.facing_above),
});

parameters!(LightParameters from light: PreparedLight {
    specular: [S; 4] = vector(light.specular.to_array()),
    diffuse: [S; 3] = vector(xyz(light.diffuse)),
    least_denominator: S = scalar(light.attenuation.least_denominator),
    ambient: [S; 3] = vector(xyz(light.ambient)),
    reach_squared: S = scalar(light.attenuation.reach_squared),
    place: [S; 3] = vector(xyz(light.place)),
    inverse_range_squared: S = scalar(light.attenuation.inverse_range_squared),
    polynomial: [S; 3] = vector(light.attenuation.polynomial),
    gap_below: S = scalar(light.cone.gap_below),
    axis: [S; 3] = vector(xyz(light.axis)),
    peak: S = scalar(light.cone.peak),
    slope: S = scalar(light.cone.slope),
    least: S = scalar(light.cone.least),
    most: S = scalar(light.cone.most),
    exponent: S = scalar(light.cone.exponent),
});

impl<S: Copy> LightParameters<S> {
    pub(super) fn attenuation(&self) -> AttenuationConstants<S> {
        let Self { polynomial, least_denominator, reach_squared, inverse_range_squared, .. } =
            *self;
        AttenuationConstants { polynomial, least_denominator, reach_squared, inverse_range_squared }
    }

    pub(super) fn cone(&self) -> ConeConstants<S> {
        let Self { gap_below, peak, slope, least, most, exponent, .. } = *self;
        ConeConstants { gap_below, peak, slope, least, most, exponent }
    }
}
