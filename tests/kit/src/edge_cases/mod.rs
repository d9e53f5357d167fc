//! Small inputs that have broken shipped lighting code, with their right answers, and values worked
//! out by hand from the published equations. `edge_case_tests!` makes each a named test.

mod conventions;
mod equation;
mod shims;

use vertexlight::{Attenuation, Light, Material};

pub use self::conventions::*;
pub use self::equation::*;
pub use self::shims::*;
use crate::{Case, Engine};

/// One `#[test]` per function of this module, run on each of `$engines`.
#[macro_export]
macro_rules! edge_case_tests {
    ($engines:expr) => {
        $crate::edge_case_tests!($engines;
            back_facing_light, back_facing_light_under_blinn, light_edge_on, tiny_exponent,
            zero_to_the_zero, zero_normal, light_on_the_vertex, ambient_of_a_light_on_the_vertex,
            viewer_on_the_vertex,
            light_opposite_the_viewer, non_uniform_scale, mirrored_model, flattened_model,
            extreme_units, zero_attenuation, exponent_zero_outside_a_cone, inner_cone_wider_than_outer,
            vertex_exactly_at_the_range, zero_directions_in_api_state, negative_direct3d_state,
            homogeneous_opengl_position, normal_lengths, unity_surface_models, unity_vertex_lights,
            unity_harmonics, sky_and_ground, gltf_lights, occlusion_and_surface,
            vertex_colors_on_a_plain_material, a_matrix_that_drifted, a_homogeneous_factor,
            a_planar_shadows_matrix, a_projective_model_view, a_camera_that_turns, gl_color_with_no_array,
            gl_light_goes_through_the_model_view, specular_off, direct3d_specular_alpha, infinite_range,
            one_lux, harmonics_below_zero, unity_point_light, unity_vertex_lights_in_world_space
        );
    };
    ($engines:expr; $($name:ident),*) => {$(
        #[test]
        fn $name() {
            $engines.iter().for_each($crate::edge_cases::$name);
        }
    )*};
}

const WHITE: [f32; 3] = [1.0; 3];
const BLACK: [f32; 3] = [0.0; 3];
const X: [f32; 3] = [1.0, 0.0, 0.0];
const Z: [f32; 3] = [0.0, 0.0, 1.0];
const BEHIND: [f32; 3] = [0.8, 0.0, -0.6];
const ONE_OVER_D: Attenuation = Attenuation::inverse_polynomial(0.0, 1.0, 0.0);

fn phong(shininess: f32) -> Material {
    Material::phong(WHITE, WHITE, shininess)
}

fn blinn(shininess: f32) -> Material {
    Material::blinn_phong(WHITE, WHITE, shininess)
}

fn lambert() -> Material {
    Material::lambert(WHITE)
}

fn lit_from(towards: [f32; 3], material: Material) -> Case {
    Case::new(&[Light::directional_from(towards, WHITE)], material)
}

/// Red is `expected`: exactly where that is 0, and else within the bound.
#[track_caller]
fn expect(engine: &Engine, case: &Case, expected: f32) {
    let tolerance = if expected == 0.0 { 0.0 } else { 2e-4 * expected.max(1.0) };
    expect_within(engine, case, expected, tolerance);
}

/// Red is exactly the `ambient` light, with nothing added to it.
#[track_caller]
fn expect_only_ambient(engine: &Engine, case: &Case, ambient: f32) {
    expect_within(engine, case, ambient, 0.0);
}

#[track_caller]
fn expect_within(engine: &Engine, case: &Case, expected: f32, tolerance: f32) {
    let found = engine.shade(case)[0][0].color[0];
    assert!((found - expected).abs() <= tolerance, "{}: {found}, not {expected}", engine.name);
}
