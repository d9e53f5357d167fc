//! Generated from `include/vertexlight.h` by `bindings.sh`.

#![allow(improper_ctypes, clippy::undocumented_unsafe_blocks)]

use super::shader::vertexlight_shader;

pub const VERTEXLIGHT_VERSION: u32 = 200;
pub type vertexlight_status = u32;
pub const VERTEXLIGHT_OK: vertexlight_status_code = 0;
pub const VERTEXLIGHT_BAD_POINTER: vertexlight_status_code = 1;
pub const VERTEXLIGHT_BAD_ENUM: vertexlight_status_code = 2;
pub const VERTEXLIGHT_BAD_PARAMETER: vertexlight_status_code = 3;
pub const VERTEXLIGHT_BAD_STREAM: vertexlight_status_code = 4;
pub const VERTEXLIGHT_INTERNAL_ERROR: vertexlight_status_code = 5;
pub type vertexlight_status_code = u32;
pub const VERTEXLIGHT_CLIP_OPENGL: vertexlight_clip_space = 1;
pub const VERTEXLIGHT_CLIP_DIRECT3D9: vertexlight_clip_space = 2;
pub type vertexlight_clip_space = u32;
pub const VERTEXLIGHT_FOG_LINEAR: vertexlight_fog_kind = 1;
pub const VERTEXLIGHT_FOG_EXPONENTIAL: vertexlight_fog_kind = 2;
pub const VERTEXLIGHT_FOG_EXPONENTIAL_SQUARED: vertexlight_fog_kind = 3;
pub type vertexlight_fog_kind = u32;
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct vertexlight_fog {
    pub kind: u32,
    pub start: f32,
    pub end: f32,
    pub density: f32,
    pub by_distance: u32,
    pub reserved: [u32; 3usize],
}
pub const VERTEXLIGHT_IN_POSITIONS: vertexlight_role = 1;
pub const VERTEXLIGHT_IN_NORMALS: vertexlight_role = 2;
pub const VERTEXLIGHT_IN_COLORS: vertexlight_role = 3;
pub const VERTEXLIGHT_IN_SECOND_COLORS: vertexlight_role = 4;
pub const VERTEXLIGHT_IN_SURFACE: vertexlight_role = 5;
pub const VERTEXLIGHT_IN_OCCLUSION: vertexlight_role = 6;
pub const VERTEXLIGHT_OUT_COLOR: vertexlight_role = 65;
pub const VERTEXLIGHT_OUT_SPECULAR: vertexlight_role = 66;
pub const VERTEXLIGHT_OUT_BACK: vertexlight_role = 67;
pub const VERTEXLIGHT_OUT_BACK_SPECULAR: vertexlight_role = 68;
pub const VERTEXLIGHT_OUT_CLIP_POSITIONS: vertexlight_role = 69;
pub const VERTEXLIGHT_OUT_CLIP_CODES: vertexlight_role = 70;
pub const VERTEXLIGHT_OUT_WINDOW_POSITIONS: vertexlight_role = 71;
pub const VERTEXLIGHT_OUT_EYE_POSITIONS: vertexlight_role = 72;
pub const VERTEXLIGHT_OUT_EYE_NORMALS: vertexlight_role = 73;
pub const VERTEXLIGHT_OUT_FOG: vertexlight_role = 74;
pub type vertexlight_role = u32;
pub const VERTEXLIGHT_FORMAT_F32: vertexlight_format = 1;
pub const VERTEXLIGHT_FORMAT_F32X3: vertexlight_format = 2;
pub const VERTEXLIGHT_FORMAT_F32X4: vertexlight_format = 3;
pub const VERTEXLIGHT_FORMAT_RGBA8: vertexlight_format = 4;
pub const VERTEXLIGHT_FORMAT_BGRA8: vertexlight_format = 5;
pub const VERTEXLIGHT_FORMAT_U8: vertexlight_format = 6;
pub const VERTEXLIGHT_FORMAT_SNORM8X3: vertexlight_format = 7;
pub const VERTEXLIGHT_FORMAT_SNORM16X3: vertexlight_format = 8;
pub const VERTEXLIGHT_FORMAT_SINT16X3: vertexlight_format = 9;
pub const VERTEXLIGHT_FORMAT_HOMOGENEOUS: vertexlight_format = 10;
pub const VERTEXLIGHT_FORMAT_PLANAR3: vertexlight_format = 65;
pub const VERTEXLIGHT_FORMAT_PLANAR4: vertexlight_format = 66;
pub type vertexlight_format = u32;
pub const VERTEXLIGHT_FLAG_SRGB: vertexlight_flag = 1;
pub const VERTEXLIGHT_FLAG_KEEP_ALPHA: vertexlight_flag = 2;
pub const VERTEXLIGHT_FLAG_ACCUMULATE: vertexlight_flag = 4;
pub const VERTEXLIGHT_FLAG_CONSTANT: vertexlight_flag = 8;
pub type vertexlight_flag = u32;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct vertexlight_input {
    pub role: u32,
    pub format: u32,
    pub data: *const ::core::ffi::c_void,
    pub stride: usize,
    pub flags: u32,
    pub reserved: [u32; 1usize],
    pub planes: [*const f32; 4usize],
}
impl Default for vertexlight_input {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct vertexlight_output {
    pub role: u32,
    pub format: u32,
    pub data: *mut ::core::ffi::c_void,
    pub stride: usize,
    pub flags: u32,
    pub reserved: [u32; 1usize],
    pub planes: [*mut f32; 4usize],
}
impl Default for vertexlight_output {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct vertexlight_clip_summary {
    pub all: u8,
    pub any: u8,
}
pub const VERTEXLIGHT_LIGHT_POINT: vertexlight_light_kind = 1;
pub const VERTEXLIGHT_LIGHT_DIRECTIONAL_FROM: vertexlight_light_kind = 2;
pub const VERTEXLIGHT_LIGHT_DIRECTIONAL_ALONG: vertexlight_light_kind = 3;
pub type vertexlight_light_kind = u32;
pub const VERTEXLIGHT_RANGE_NONE: vertexlight_range_kind = 0;
pub const VERTEXLIGHT_RANGE_HARD: vertexlight_range_kind = 1;
pub const VERTEXLIGHT_RANGE_SMOOTH: vertexlight_range_kind = 2;
pub type vertexlight_range_kind = u32;
pub const VERTEXLIGHT_CONE_NONE: vertexlight_cone_kind = 0;
pub const VERTEXLIGHT_CONE_OPENGL_HALF_DEGREES: vertexlight_cone_kind = 1;
pub const VERTEXLIGHT_CONE_OPENGL_HALF_COSINE: vertexlight_cone_kind = 2;
pub const VERTEXLIGHT_CONE_DIRECT3D_FULL_RADIANS: vertexlight_cone_kind = 3;
pub const VERTEXLIGHT_CONE_DIRECT3D_HALF_COSINES: vertexlight_cone_kind = 4;
pub const VERTEXLIGHT_CONE_UNITY_LIGHT_ATTEN: vertexlight_cone_kind = 5;
pub const VERTEXLIGHT_CONE_GLTF_HALF_RADIANS: vertexlight_cone_kind = 6;
pub const VERTEXLIGHT_CONE_GLTF_HALF_COSINES: vertexlight_cone_kind = 7;
pub type vertexlight_cone_kind = u32;
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct vertexlight_light {
    pub kind: u32,
    pub place: [f32; 3usize],
    pub color: [f32; 3usize],
    pub attenuation: [f32; 3usize],
    pub attenuation_cap: f32,
    pub range_kind: u32,
    pub range: f32,
    pub cone_kind: u32,
    pub cone_axis: [f32; 3usize],
    pub cone: [f32; 3usize],
    pub ambient: [f32; 3usize],
    pub has_specular: u32,
    pub specular: [f32; 3usize],
    pub reserved: [u32; 5usize],
}
pub const VERTEXLIGHT_HARMONICS_NONE: vertexlight_harmonics_kind = 0;
pub const VERTEXLIGHT_HARMONICS_POLYNOMIAL: vertexlight_harmonics_kind = 1;
pub const VERTEXLIGHT_HARMONICS_L2: vertexlight_harmonics_kind = 2;
pub const VERTEXLIGHT_HARMONICS_UNITY: vertexlight_harmonics_kind = 3;
pub const VERTEXLIGHT_HARMONICS_SKY_AND_GROUND: vertexlight_harmonics_kind = 4;
pub type vertexlight_harmonics_kind = u32;
pub const VERTEXLIGHT_NORMALS_NORMALIZED: vertexlight_normals = 0;
pub const VERTEXLIGHT_NORMALS_RESCALED: vertexlight_normals = 1;
pub const VERTEXLIGHT_NORMALS_UNCHANGED: vertexlight_normals = 2;
pub type vertexlight_normals = u32;
pub const VERTEXLIGHT_SPECULAR_BY_OUTPUTS: vertexlight_specular = 0;
pub const VERTEXLIGHT_SPECULAR_COMBINED: vertexlight_specular = 1;
pub const VERTEXLIGHT_SPECULAR_SEPARATE: vertexlight_specular = 2;
pub type vertexlight_specular = u32;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct vertexlight_scene {
    pub viewer: [f32; 3usize],
    pub viewer_is_direction: u32,
    pub ambient: [f32; 3usize],
    pub harmonics_kind: u32,
    pub harmonics: *const f32,
    pub view: *const f32,
    pub normals: u32,
    pub specular: u32,
    pub clamp: u32,
    pub cap_diffuse: u32,
    pub reserved: [u32; 8usize],
}
impl Default for vertexlight_scene {
    fn default() -> Self {
        let mut s = ::core::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::core::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
pub const VERTEXLIGHT_MODEL_LAMBERT: vertexlight_model = 1;
pub const VERTEXLIGHT_MODEL_PHONG: vertexlight_model = 2;
pub const VERTEXLIGHT_MODEL_BLINN_PHONG: vertexlight_model = 3;
pub type vertexlight_model = u32;
pub const VERTEXLIGHT_FACING_BY_MODEL: vertexlight_facing = 0;
pub const VERTEXLIGHT_FACING_FRONT: vertexlight_facing = 1;
pub const VERTEXLIGHT_FACING_FRONT_OR_EDGE: vertexlight_facing = 2;
pub const VERTEXLIGHT_FACING_ANY: vertexlight_facing = 3;
pub type vertexlight_facing = u32;
pub const VERTEXLIGHT_SOURCE_DEFAULT: vertexlight_source = 0;
pub const VERTEXLIGHT_SOURCE_MATERIAL: vertexlight_source = 1;
pub const VERTEXLIGHT_SOURCE_COLORS: vertexlight_source = 2;
pub const VERTEXLIGHT_SOURCE_SECOND_COLORS: vertexlight_source = 3;
pub const VERTEXLIGHT_SOURCE_MATERIAL_TIMES_COLORS: vertexlight_source = 4;
pub const VERTEXLIGHT_SOURCE_MATERIAL_TIMES_SECOND_COLORS: vertexlight_source = 5;
pub type vertexlight_source = u32;
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct vertexlight_material {
    pub model: u32,
    pub diffuse: [f32; 3usize],
    pub specular: [f32; 3usize],
    pub shininess: f32,
    pub emissive: [f32; 3usize],
    pub has_ambient: u32,
    pub ambient: [f32; 3usize],
    pub has_alpha: u32,
    pub alpha: f32,
    pub facing: u32,
    pub zero_to_the_zero_is_one: u32,
    pub diffuse_source: u32,
    pub specular_source: u32,
    pub ambient_source: u32,
    pub emissive_source: u32,
    pub reserved: [u32; 5usize],
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct vertexlight_opengl_light {
    pub made_by_default: u32,
    pub ambient: [f32; 4usize],
    pub diffuse: [f32; 4usize],
    pub specular: [f32; 4usize],
    pub position: [f32; 4usize],
    pub spot_direction: [f32; 3usize],
    pub spot_exponent: f32,
    pub spot_cutoff_half_degrees: f32,
    pub constant_attenuation: f32,
    pub linear_attenuation: f32,
    pub quadratic_attenuation: f32,
    pub reserved: [u32; 3usize],
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct vertexlight_opengl_material {
    pub emission: [f32; 4usize],
    pub ambient: [f32; 4usize],
    pub diffuse: [f32; 4usize],
    pub specular: [f32; 4usize],
    pub shininess: f32,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct vertexlight_opengl_state {
    pub made_by_default: u32,
    pub ambient: [f32; 4usize],
    pub local_viewer: u32,
    pub separate_specular: u32,
    pub normalize: u32,
    pub rescale_normal: u32,
    pub clamp_vertex_color: u32,
    pub color_material: u32,
    pub color_material_face: u32,
    pub color_material_mode: u32,
    pub current_color: [f32; 4usize],
    pub front: vertexlight_opengl_material,
    pub back: vertexlight_opengl_material,
    pub fog: u32,
    pub fog_mode: u32,
    pub fog_start: f32,
    pub fog_end: f32,
    pub fog_density: f32,
    pub reserved: [u32; 8usize],
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct vertexlight_direct3d9_light {
    pub light_type: u32,
    pub diffuse: [f32; 4usize],
    pub specular: [f32; 4usize],
    pub ambient: [f32; 4usize],
    pub position: [f32; 3usize],
    pub direction: [f32; 3usize],
    pub range: f32,
    pub falloff: f32,
    pub attenuation: [f32; 3usize],
    pub theta_full_radians: f32,
    pub phi_full_radians: f32,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct vertexlight_direct3d9_material {
    pub diffuse: [f32; 4usize],
    pub ambient: [f32; 4usize],
    pub specular: [f32; 4usize],
    pub emissive: [f32; 4usize],
    pub power: f32,
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct vertexlight_direct3d9_state {
    pub made_by_default: u32,
    pub ambient: u32,
    pub local_viewer: u32,
    pub specular_enable: u32,
    pub normalize_normals: u32,
    pub color_vertex: u32,
    pub diffuse_source: u32,
    pub specular_source: u32,
    pub ambient_source: u32,
    pub emissive_source: u32,
    pub material: vertexlight_direct3d9_material,
    pub view: [f32; 16usize],
    pub fog_enable: u32,
    pub range_fog_enable: u32,
    pub fog_vertex_mode: u32,
    pub fog_table_mode: u32,
    pub fog_start: f32,
    pub fog_end: f32,
    pub fog_density: f32,
    pub reserved: [u32; 8usize],
}
pub const VERTEXLIGHT_UNITY_FORWARD: vertexlight_unity_light_kind = 1;
pub const VERTEXLIGHT_UNITY_POINT: vertexlight_unity_light_kind = 2;
pub const VERTEXLIGHT_UNITY_VERTEX: vertexlight_unity_light_kind = 3;
pub type vertexlight_unity_light_kind = u32;
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct vertexlight_unity_light {
    pub kind: u32,
    pub position: [f32; 4usize],
    pub color: [f32; 4usize],
    pub range: f32,
    pub atten: [f32; 4usize],
    pub spot_direction: [f32; 4usize],
    pub matrix_v: [f32; 16usize],
    pub reserved: [u32; 4usize],
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct vertexlight_unity_surface {
    pub albedo: [f32; 3usize],
    pub emission: [f32; 3usize],
    pub specular: f32,
    pub gloss: f32,
    pub alpha: f32,
    pub is_blinn_phong: u32,
    pub spec_color: [f32; 4usize],
    pub reserved: [u32; 4usize],
}
pub const VERTEXLIGHT_GLTF_DIRECTIONAL: vertexlight_gltf_light_type = 1;
pub const VERTEXLIGHT_GLTF_POINT: vertexlight_gltf_light_type = 2;
pub const VERTEXLIGHT_GLTF_SPOT: vertexlight_gltf_light_type = 3;
pub type vertexlight_gltf_light_type = u32;
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct vertexlight_gltf_light {
    pub made_by_default: u32,
    pub light_type: u32,
    pub color: [f32; 3usize],
    pub intensity: f32,
    pub range: f32,
    pub inner_cone_half_radians: f32,
    pub outer_cone_half_radians: f32,
    pub world: [f32; 16usize],
    pub reserved: [u32; 3usize],
}
#[repr(C)]
#[derive(Debug, Default, Copy, Clone)]
pub struct vertexlight_wgsl_interface {
    pub group: u32,
    pub binding: u32,
    pub uniform_lights: u32,
    pub colors: u32,
    pub second_colors: u32,
    pub surface: u32,
    pub occlusion: u32,
    pub specular: u32,
    pub back: u32,
    pub back_specular: u32,
    pub reserved: [u32; 6usize],
}
unsafe extern "C" {
    pub fn vertexlight_version() -> u32;
    pub fn vertexlight_last_error() -> *const ::core::ffi::c_char;
    pub fn vertexlight_shader_new(created: *mut *mut vertexlight_shader) -> vertexlight_status;
    pub fn vertexlight_shader_free(shader: *mut vertexlight_shader);
    pub fn vertexlight_shader_set_model(
        shader: *mut vertexlight_shader,
        model: *const f32,
        normal_matrix: *const f32,
    ) -> vertexlight_status;
    pub fn vertexlight_shader_set_projection(
        shader: *mut vertexlight_shader,
        clip_space: u32,
        projection: *const f32,
        viewport: *const f32,
    ) -> vertexlight_status;
    pub fn vertexlight_default_fog() -> vertexlight_fog;
    pub fn vertexlight_shader_set_fog(
        shader: *mut vertexlight_shader,
        fog: *const vertexlight_fog,
    ) -> vertexlight_status;
    pub fn vertexlight_shade(
        shader: *const vertexlight_shader,
        count: usize,
        inputs: *const vertexlight_input,
        input_count: usize,
        outputs: *const vertexlight_output,
        output_count: usize,
        summary: *mut vertexlight_clip_summary,
    ) -> vertexlight_status;
    pub fn vertexlight_par_shade(
        shader: *const vertexlight_shader,
        count: usize,
        inputs: *const vertexlight_input,
        input_count: usize,
        outputs: *const vertexlight_output,
        output_count: usize,
        summary: *mut vertexlight_clip_summary,
    ) -> vertexlight_status;
    pub fn vertexlight_default_light() -> vertexlight_light;
    pub fn vertexlight_default_scene() -> vertexlight_scene;
    pub fn vertexlight_shader_set_scene(
        shader: *mut vertexlight_shader,
        scene: *const vertexlight_scene,
        lights: *const vertexlight_light,
        light_count: usize,
    ) -> vertexlight_status;
    pub fn vertexlight_shader_set_light(
        shader: *mut vertexlight_shader,
        index: usize,
        light: *const vertexlight_light,
    ) -> vertexlight_status;
    pub fn vertexlight_default_material() -> vertexlight_material;
    pub fn vertexlight_shader_set_material(
        shader: *mut vertexlight_shader,
        front: *const vertexlight_material,
        back: *const vertexlight_material,
    ) -> vertexlight_status;
    pub fn vertexlight_default_opengl_light(index: u32) -> vertexlight_opengl_light;
    pub fn vertexlight_opengl_light_set_position(
        light: *mut vertexlight_opengl_light,
        position: *const f32,
        model_view: *const f32,
    ) -> vertexlight_status;
    pub fn vertexlight_opengl_light_set_spot_direction(
        light: *mut vertexlight_opengl_light,
        direction: *const f32,
        model_view: *const f32,
    ) -> vertexlight_status;
    pub fn vertexlight_default_opengl_material() -> vertexlight_opengl_material;
    pub fn vertexlight_default_opengl_state() -> vertexlight_opengl_state;
    pub fn vertexlight_shader_set_opengl(
        shader: *mut vertexlight_shader,
        state: *const vertexlight_opengl_state,
        lights: *const vertexlight_opengl_light,
        light_count: usize,
    ) -> vertexlight_status;
    pub fn vertexlight_shader_set_opengl_materials(
        shader: *mut vertexlight_shader,
        face: u32,
        state: *const vertexlight_opengl_state,
    ) -> vertexlight_status;
    pub fn vertexlight_shader_set_opengl_light(
        shader: *mut vertexlight_shader,
        index: usize,
        light: *const vertexlight_opengl_light,
    ) -> vertexlight_status;
    pub fn vertexlight_default_direct3d9_light() -> vertexlight_direct3d9_light;
    pub fn vertexlight_default_direct3d9_material() -> vertexlight_direct3d9_material;
    pub fn vertexlight_default_direct3d9_state() -> vertexlight_direct3d9_state;
    pub fn vertexlight_shader_set_direct3d9(
        shader: *mut vertexlight_shader,
        state: *const vertexlight_direct3d9_state,
        lights: *const vertexlight_direct3d9_light,
        light_count: usize,
    ) -> vertexlight_status;
    pub fn vertexlight_shader_set_direct3d9_material(
        shader: *mut vertexlight_shader,
        state: *const vertexlight_direct3d9_state,
    ) -> vertexlight_status;
    pub fn vertexlight_shader_set_direct3d9_light(
        shader: *mut vertexlight_shader,
        index: usize,
        light: *const vertexlight_direct3d9_light,
    ) -> vertexlight_status;
    pub fn vertexlight_default_unity_light() -> vertexlight_unity_light;
    pub fn vertexlight_shader_set_unity(
        shader: *mut vertexlight_shader,
        scene: *const vertexlight_scene,
        lights: *const vertexlight_unity_light,
        light_count: usize,
    ) -> vertexlight_status;
    pub fn vertexlight_shader_set_unity_light(
        shader: *mut vertexlight_shader,
        index: usize,
        light: *const vertexlight_unity_light,
    ) -> vertexlight_status;
    pub fn vertexlight_default_unity_surface() -> vertexlight_unity_surface;
    pub fn vertexlight_shader_set_unity_surface(
        shader: *mut vertexlight_shader,
        surface: *const vertexlight_unity_surface,
    ) -> vertexlight_status;
    pub fn vertexlight_default_gltf_light(light_type: u32) -> vertexlight_gltf_light;
    pub fn vertexlight_shader_set_gltf(
        shader: *mut vertexlight_shader,
        scene: *const vertexlight_scene,
        lights: *const vertexlight_gltf_light,
        light_count: usize,
    ) -> vertexlight_status;
    pub fn vertexlight_shader_set_gltf_light(
        shader: *mut vertexlight_shader,
        index: usize,
        light: *const vertexlight_gltf_light,
    ) -> vertexlight_status;
    pub fn vertexlight_backend_name(index: usize) -> *const ::core::ffi::c_char;
    pub fn vertexlight_shader_set_backend(
        shader: *mut vertexlight_shader,
        backend: *const ::core::ffi::c_char,
    ) -> vertexlight_status;
    pub fn vertexlight_transform(
        matrix: *const f32,
        count: usize,
        input: *const vertexlight_input,
        output: *const vertexlight_output,
        backend: *const ::core::ffi::c_char,
    ) -> vertexlight_status;
    pub fn vertexlight_default_wgsl_interface() -> vertexlight_wgsl_interface;
    pub fn vertexlight_wgsl_source(
        shader: *const vertexlight_shader,
        streams: *const vertexlight_wgsl_interface,
        text: *mut ::core::ffi::c_char,
        size: *mut usize,
    ) -> vertexlight_status;
    pub fn vertexlight_wgsl_parameters(
        shader: *const vertexlight_shader,
        streams: *const vertexlight_wgsl_interface,
        bytes: *mut ::core::ffi::c_void,
        size: *mut usize,
    ) -> vertexlight_status;
}
