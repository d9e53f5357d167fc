//! The parameter buffer. One list of fields both declares each struct and fills it.

use std::fmt::Write;

use super::record::Expr;
use crate::kernel::constants::{
    ConeConstants, FrameConstants, LightColors, LightConstants, MaterialConstants,
};
use crate::simd::Lanes;

/// Visits the fields of one WGSL struct, in order.
pub(super) trait Fields {
    type Value: Copy;

    fn scalar(&mut self, name: &str, value: f32) -> Self::Value;
    fn vector(&mut self, name: &str, value: [f32; 3]) -> [Self::Value; 3];
    /// For a constant that only the CPU uses.
    fn absent(&self) -> Self::Value;

    fn vectors<const N: usize>(
        &mut self,
        name: &str,
        values: [[f32; 3]; N],
    ) -> [[Self::Value; 3]; N];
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

impl Fields for Declare {
    type Value = Expr;

    fn scalar(&mut self, name: &str, _: f32) -> Expr {
        Expr::atom(self.member(name, "f32"))
    }

    fn vector(&mut self, name: &str, _: [f32; 3]) -> [Expr; 3] {
        Expr::components(&self.member(name, "vec3f"))
    }

    fn vectors<const N: usize>(&mut self, name: &str, _: [[f32; 3]; N]) -> [[Expr; 3]; N] {
        let array = self.member(name, &format!("array<vec3f, {N}>"));
        std::array::from_fn(|index| Expr::components(&format!("{array}[{index}]")))
    }

    fn absent(&self) -> Expr {
        Expr::splat(0.0)
    }
}

/// Appends values as WGSL lays them out: a `vec3f` takes 12 bytes and is aligned to 16, and so is
/// any array or struct that holds one.
pub(super) struct Pack<'a>(pub(super) &'a mut Vec<u8>);

impl Pack<'_> {
    /// Pads to where a vector, or the struct after this one, starts.
    pub(super) fn align(&mut self) {
        self.0.resize(self.0.len().next_multiple_of(16), 0);
    }

    pub(super) fn word(&mut self, word: u32) {
        self.0.extend(word.to_le_bytes());
    }
}

impl Fields for Pack<'_> {
    type Value = ();

    fn scalar(&mut self, _: &str, value: f32) {
        self.word(value.to_bits());
    }

    fn vector(&mut self, name: &str, value: [f32; 3]) -> [(); 3] {
        self.align();
        value.map(|component| self.scalar(name, component))
    }

    fn vectors<const N: usize>(&mut self, name: &str, values: [[f32; 3]; N]) -> [[(); 3]; N] {
        let visited = values.map(|value| self.vector(name, value));
        self.align();
        visited
    }

    fn absent(&self) {}
}

/// Builds `$kind` by visiting each listed field of `$from` with the method named beside it.
macro_rules! visit {
    ($fields:ident, $from:expr => $kind:ident { $($field:ident: $method:ident),* $(; $($rest:tt)*)? }) => {
        $kind { $($field: $fields.$method(stringify!($field), $from.$field),)* $($($rest)*)? }
    };
}

pub(super) fn frame<F: Fields>(
    fields: &mut F,
    from: &FrameConstants<f32>,
) -> FrameConstants<F::Value> {
    visit!(fields, from => FrameConstants {
        position_matrix: vectors, normal_matrix: vectors, axes: vectors, harmonics: vectors, viewer: vector
    })
}

pub(super) fn material<F: Fields>(
    fields: &mut F,
    from: &MaterialConstants<f32>,
) -> MaterialConstants<F::Value> {
    visit!(fields, from => MaterialConstants {
        missing_colors: vectors, emissive: vector, alpha: scalar, ambient: vector, missing_alpha: scalar,
        scene_ambient: vector, shininess: scalar, facing_above: scalar, visible_above: scalar,
        floor: scalar, ceiling: scalar;
        unlit: [fields.absent(); 3], fit: [fields.absent(); 5]
    })
}

pub(super) fn light<F: Fields>(
    fields: &mut F,
    from: &LightConstants<f32>,
) -> LightConstants<F::Value> {
    visit!(fields, from => LightConstants {
        place: vector, least_denominator: scalar, polynomial: vector, reach_squared: scalar,
        axis: vector, inverse_range_squared: scalar;
        cone: visit!(fields, from.cone => ConeConstants {
            gap_below: scalar, peak: scalar, slope: scalar, least: scalar, most: scalar, exponent: scalar
        })
    })
}

pub(super) fn colors<F: Fields>(fields: &mut F, from: &LightColors<f32>) -> LightColors<F::Value> {
    visit!(fields, from => LightColors { diffuse: vector, specular: vector, ambient: vector })
}
