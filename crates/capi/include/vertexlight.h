// vertexlight: SIMD vertex lighting. MIT OR Apache-2.0. This header is C99 and C++11.
//
//   1. Versions and errors            5. Lighting as OpenGL does
//   2. Making a shader                6. Lighting as Direct3D 9 does
//   3. Shading vertices               7. Unity and glTF
//   4. Lights and materials           8. Backends, transforms and WGSL
//
// These rules hold throughout:
//
// - A function that fails has changed nothing, and vertexlight_last_error() names the cause.
// - No pointer is kept past a call. None may be null, unless its comment says so or its count is 0.
// - A matrix is 16 floats, column by column, with the translation at 12 to 14. OpenGL's matrices
//   and a D3DMATRIX both lie that way.
// - A uint32_t that says whether something is so is true if it is not 0.
// - Each struct has a vertexlight_default_* function. If you zero a struct instead, a field that
//   you leave out either has its default or is an error that names it.
// - Fields named `reserved` must be 0. Later versions take new fields from them, so that no struct
//   changes its size, and a program that is newer than its library gets an error.

#ifndef VERTEXLIGHT_H
#define VERTEXLIGHT_H

#include <stddef.h>
#include <stdint.h>

// On Windows, define VERTEXLIGHT_SHARED to use the DLL. The CMake package does so for you.
#ifndef VERTEXLIGHT_API
#if defined(_WIN32) && defined(VERTEXLIGHT_SHARED)
#define VERTEXLIGHT_API __declspec(dllimport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define VERTEXLIGHT_API __attribute__((visibility("default")))
#else
#define VERTEXLIGHT_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

// ---- 1. Versions and errors -------------------------------------------------------------------

// The header's version, as major * 10000 + minor * 100 + patch.
#define VERTEXLIGHT_VERSION 200

// The library's version, in the same form.
VERTEXLIGHT_API uint32_t vertexlight_version(void);

typedef uint32_t vertexlight_status;

enum vertexlight_status_code {
    VERTEXLIGHT_OK = 0,
    VERTEXLIGHT_BAD_POINTER = 1,    // A pointer is null or misaligned.
    VERTEXLIGHT_BAD_ENUM = 2,       // A kind, role, format, flag or name is not one of those listed.
    VERTEXLIGHT_BAD_PARAMETER = 3,  // A number is outside its domain, or contradicts another.
    VERTEXLIGHT_BAD_STREAM = 4,     // A stream is missing or unsuitable, or lacks what it needs.
    VERTEXLIGHT_INTERNAL_ERROR = 5  // The library has a fault. Please report it.
};

// Why this thread's latest failed call failed. The text is valid until its next call fails.
VERTEXLIGHT_API const char *vertexlight_last_error(void);

// ---- 2. Making a shader -----------------------------------------------------------------------

// Lights, a material and matrices, checked and prepared. Keep one, and between draws change only
// what has changed. Nothing allocates then, unless a scene has more than 8 lights and more than any
// before it. Any number of threads may shade with it while none changes it.
typedef struct vertexlight_shader vertexlight_shader;

// Makes a shader with no lights, a white Lambert material and the identity matrix.
VERTEXLIGHT_API vertexlight_status vertexlight_shader_new(vertexlight_shader **created);

// Frees a shader. Null is ignored.
VERTEXLIGHT_API void vertexlight_shader_free(vertexlight_shader *shader);

// Sets the matrix that takes vertices into the space of the lights: OpenGL's model-view matrix, or
// Direct3D's world matrix. `normal_matrix` is 9 floats, column by column, or null for the model's
// inverse transpose. After OpenGL's or Direct3D's state has been set, any finite matrix is taken.
// Otherwise a projective or transposed one is an error.
VERTEXLIGHT_API vertexlight_status vertexlight_shader_set_model(
    vertexlight_shader *shader, const float model[16], const float *normal_matrix);

enum vertexlight_clip_space {
    VERTEXLIGHT_CLIP_OPENGL = 1,    // Clip z runs from -w to w, and window y rises with clip y.
    VERTEXLIGHT_CLIP_DIRECT3D9 = 2  // Clip z runs from 0 to w, and window y falls as clip y rises.
};

// Sets the projection, which clip positions, clip codes and window positions need. `viewport` is
// six floats: x, y, width, height, near depth and far depth. It may be null if no call asks for
// window positions.
VERTEXLIGHT_API vertexlight_status vertexlight_shader_set_projection(
    vertexlight_shader *shader, uint32_t clip_space, const float projection[16], const float *viewport);

// The fog factor is 1 where there is no fog. c is the size of a vertex's z in eye space.
enum vertexlight_fog_kind {
    VERTEXLIGHT_FOG_LINEAR = 1,              // (end - c) / (end - start)
    VERTEXLIGHT_FOG_EXPONENTIAL = 2,         // exp(-density * c)
    VERTEXLIGHT_FOG_EXPONENTIAL_SQUARED = 3  // exp(-(density * c)^2)
};

typedef struct vertexlight_fog {
    uint32_t kind;  // A vertexlight_fog_kind.
    float start, end, density;
    uint32_t by_distance;  // Whether c is the distance from the eye instead.
    uint32_t reserved[3];
} vertexlight_fog;

// Linear fog from 0 to 1.
VERTEXLIGHT_API vertexlight_fog vertexlight_default_fog(void);

// Sets the fog that a fog output needs. Setting OpenGL's or Direct3D's state replaces it.
VERTEXLIGHT_API vertexlight_status vertexlight_shader_set_fog(vertexlight_shader *shader, const vertexlight_fog *fog);

// ---- 3. Shading vertices ----------------------------------------------------------------------

// What a stream carries. A call has each at most once, in any order.
enum vertexlight_role {
    // In the model's space. A light or a viewer at a point needs positions, and any color normals.
    VERTEXLIGHT_IN_POSITIONS = 1,
    VERTEXLIGHT_IN_NORMALS = 2,
    VERTEXLIGHT_IN_COLORS = 3,
    VERTEXLIGHT_IN_SECOND_COLORS = 4,
    VERTEXLIGHT_IN_SURFACE = 5,    // A color that multiplies the result, such as a texture sample.
    VERTEXLIGHT_IN_OCCLUSION = 6,  // One float that multiplies the light received.

    VERTEXLIGHT_OUT_COLOR = 65,
    VERTEXLIGHT_OUT_SPECULAR = 66,  // The highlight, taken out of the color.
    VERTEXLIGHT_OUT_BACK = 67,      // The color of the back side, with the normal reversed.
    VERTEXLIGHT_OUT_BACK_SPECULAR = 68,
    VERTEXLIGHT_OUT_CLIP_POSITIONS = 69,  // Four floats, not divided by w.
    // One byte. Bits 0 to 5 are set where x < -w, x > w, y < -w, y > w, z < near and z > w.
    VERTEXLIGHT_OUT_CLIP_CODES = 70,
    VERTEXLIGHT_OUT_WINDOW_POSITIONS = 71,  // x, y and depth, and as a fourth float 1 / w.
    VERTEXLIGHT_OUT_EYE_POSITIONS = 72,
    VERTEXLIGHT_OUT_EYE_NORMALS = 73,
    // One float or one byte. It is written last, so it may be the alpha of another output.
    VERTEXLIGHT_OUT_FOG = 74
};

enum vertexlight_format {
    VERTEXLIGHT_FORMAT_F32 = 1,    // A color that is written as one channel gives its red.
    VERTEXLIGHT_FORMAT_F32X3 = 2,  // As a color that is read, it has alpha 1.
    VERTEXLIGHT_FORMAT_F32X4 = 3,  // As a position or a normal that is read, its fourth is ignored.
    VERTEXLIGHT_FORMAT_RGBA8 = 4,  // Bytes in that order. Output is clamped and rounded to nearest.
    VERTEXLIGHT_FORMAT_BGRA8 = 5,  // A D3DCOLOR.
    VERTEXLIGHT_FORMAT_U8 = 6,     // Output only: clip codes, or a fog factor or red with 255 for 1.
    VERTEXLIGHT_FORMAT_SNORM8X3 = 7,      // Input only: three int8_t, with 127 for 1.
    VERTEXLIGHT_FORMAT_SNORM16X3 = 8,     // Input only: three int16_t, with 32767 for 1.
    VERTEXLIGHT_FORMAT_SINT16X3 = 9,      // Input only: three int16_t that stand for themselves.
    VERTEXLIGHT_FORMAT_HOMOGENEOUS = 10,  // Input only: a position as four floats, whose w counts.
    // Three or four arrays of floats in `planes`. Leave `data` and `stride` 0.
    VERTEXLIGHT_FORMAT_PLANAR3 = 65,
    VERTEXLIGHT_FORMAT_PLANAR4 = 66
};

enum vertexlight_flag {
    VERTEXLIGHT_FLAG_SRGB = 1,        // Red, green and blue are sRGB-encoded.
    VERTEXLIGHT_FLAG_KEEP_ALPHA = 2,  // An output leaves alpha as it is.
    VERTEXLIGHT_FLAG_ACCUMULATE = 4,  // An output of linear floats is added to, and keeps its alpha.
    VERTEXLIGHT_FLAG_CONSTANT = 8     // An input is one element for all vertices. Leave `stride` 0.
};

// Nothing before the first element or after the last is read. With a stride of 64 or less, the
// bytes between two elements may be read, and are then ignored.
typedef struct vertexlight_input {
    uint32_t role;     // A VERTEXLIGHT_IN_*.
    uint32_t format;   // A vertexlight_format.
    const void *data;  // The first element, at any alignment.
    // The bytes from one element to the next, and at least an element's size. Unlike OpenGL's, it
    // cannot be 0 for tightly packed elements.
    size_t stride;
    uint32_t flags;  // Any of vertexlight_flag.
    uint32_t reserved[1];
    const float *planes[4];
} vertexlight_input;

// As vertexlight_input. Only the elements' own bytes are written. An element may overlap its own
// vertex's inputs, but no other vertex's.
typedef struct vertexlight_output {
    uint32_t role;  // A VERTEXLIGHT_OUT_*.
    uint32_t format;
    void *data;
    size_t stride;
    uint32_t flags;
    uint32_t reserved[1];
    float *planes[4];
} vertexlight_output;

// A stream with no flags and no planes. An array of these is quicker to fill than one with
// initializers, which gcc clears first with a slow instruction.
static inline vertexlight_input vertexlight_default_input(uint32_t role, uint32_t format, const void *data, size_t stride) {
    const vertexlight_input input = {role, format, data, stride, 0, {0}, {0, 0, 0, 0}};
    return input;
}

static inline vertexlight_output vertexlight_default_output(uint32_t role, uint32_t format, void *data, size_t stride) {
    const vertexlight_output output = {role, format, data, stride, 0, {0}, {0, 0, 0, 0}};
    return output;
}

typedef struct vertexlight_clip_summary {
    uint8_t all;  // The AND of the clip codes. Unless it is 0, nothing of the draw is in view.
    uint8_t any;  // Their OR. If it is 0, nothing needs clipping.
} vertexlight_clip_summary;

// Computes every output for `count` vertices. It does not allocate, lock or change the
// floating-point mode. If `count` is 0, the streams are not looked at. `summary` may be null, and
// otherwise needs a projection and positions, but no output of clip codes.
VERTEXLIGHT_API vertexlight_status vertexlight_shade(
    const vertexlight_shader *shader, size_t count, const vertexlight_input *inputs, size_t input_count,
    const vertexlight_output *outputs, size_t output_count, vertexlight_clip_summary *summary);

// vertexlight_shade, shared among threads if the call is large enough to gain, with the same
// results. A shared call allocates. The first starts a thread for each core, or RAYON_NUM_THREADS
// of them, and they stay. If they cannot start, or in a process that was forked after they started,
// the caller's thread does all the work.
VERTEXLIGHT_API vertexlight_status vertexlight_par_shade(
    const vertexlight_shader *shader, size_t count, const vertexlight_input *inputs, size_t input_count,
    const vertexlight_output *outputs, size_t output_count, vertexlight_clip_summary *summary);

// ---- 4. Lights and materials ------------------------------------------------------------------

enum vertexlight_light_kind {
    VERTEXLIGHT_LIGHT_POINT = 1,             // `place` is a point.
    VERTEXLIGHT_LIGHT_DIRECTIONAL_FROM = 2,  // `place` points towards the light.
    VERTEXLIGHT_LIGHT_DIRECTIONAL_ALONG = 3  // `place` is the way that the light travels.
};

enum vertexlight_range_kind {
    VERTEXLIGHT_RANGE_NONE = 0,
    VERTEXLIGHT_RANGE_HARD = 1,   // No light where d > range.
    VERTEXLIGHT_RANGE_SMOOTH = 2  // The light is multiplied by max(1 - (d / range)^4, 0).
};

enum vertexlight_cone_kind {
    VERTEXLIGHT_CONE_NONE = 0,
    VERTEXLIGHT_CONE_OPENGL_HALF_DEGREES = 1,  // `cone` is the cutoff and the exponent.
    VERTEXLIGHT_CONE_OPENGL_HALF_COSINE = 2,
    VERTEXLIGHT_CONE_DIRECT3D_FULL_RADIANS = 3,  // `cone` is the inner angle, the outer, and the falloff.
    VERTEXLIGHT_CONE_DIRECT3D_HALF_COSINES = 4,
    VERTEXLIGHT_CONE_UNITY_LIGHT_ATTEN = 5,  // `cone` is the x and y of unity_LightAtten.
    VERTEXLIGHT_CONE_GLTF_HALF_RADIANS = 6,  // `cone` is the inner angle and the outer.
    VERTEXLIGHT_CONE_GLTF_HALF_COSINES = 7
};

typedef struct vertexlight_light {
    uint32_t kind;  // A vertexlight_light_kind.
    float place[3];
    float color[3];
    // A point light at the distance d fades by 1 / (a[0] + a[1] d + a[2] d^2). For no fading, give
    // 1, 0, 0. Three zeros are an error.
    float attenuation[3];
    float attenuation_cap;  // The most that this factor can be, or 0 for no cap.
    uint32_t range_kind;    // A vertexlight_range_kind.
    float range;
    uint32_t cone_kind;  // A vertexlight_cone_kind.
    float cone_axis[3];  // The way that the light travels.
    float cone[3];
    float ambient[3];
    uint32_t has_specular;  // Whether the highlight takes `specular` in place of `color`.
    float specular[3];
    uint32_t reserved[5];
} vertexlight_light;

// A white light from +z that does not fade.
VERTEXLIGHT_API vertexlight_light vertexlight_default_light(void);

enum vertexlight_harmonics_kind {
    VERTEXLIGHT_HARMONICS_NONE = 0,
    // 27 floats: the colors that multiply 1, x, y, z, xy, yz, zz, zx and xx - yy of the normal.
    VERTEXLIGHT_HARMONICS_POLYNOMIAL = 1,
    // 27 floats: the colors that multiply 1, y, z, x, xy, yz, 3zz - 1, zx and xx - yy. Clamped at 0.
    VERTEXLIGHT_HARMONICS_L2 = 2,
    // 28 floats: unity_SHAr, SHAg, SHAb, SHBr, SHBg, SHBb and SHC. Clamped at 0.
    VERTEXLIGHT_HARMONICS_UNITY = 3,
    // 9 floats: the direction up, the sky's color and the ground's.
    VERTEXLIGHT_HARMONICS_SKY_AND_GROUND = 4
};

enum vertexlight_normals {
    VERTEXLIGHT_NORMALS_NORMALIZED = 0,
    VERTEXLIGHT_NORMALS_RESCALED = 1,  // As by GL_RESCALE_NORMAL.
    VERTEXLIGHT_NORMALS_UNCHANGED = 2
};

// Where the highlight goes.
enum vertexlight_specular {
    VERTEXLIGHT_SPECULAR_BY_OUTPUTS = 0,  // To the specular output if there is one, else to the color.
    VERTEXLIGHT_SPECULAR_COMBINED = 1,
    VERTEXLIGHT_SPECULAR_SEPARATE = 2
};

// All that holds for every light and every material.
typedef struct vertexlight_scene {
    float viewer[3];  // A point in the space of the lights, or a direction towards the viewer.
    uint32_t viewer_is_direction;
    float ambient[3];
    uint32_t harmonics_kind;  // A vertexlight_harmonics_kind: ambient light that follows the normal.
    const float *harmonics;
    // The matrix from the space of the lights to eye space, or null if the two are the same. It
    // moves positions and fog, and changes no color.
    const float *view;
    uint32_t normals;      // A vertexlight_normals.
    uint32_t specular;     // A vertexlight_specular.
    uint32_t clamp;        // Whether float results are clamped to [0, 1].
    uint32_t cap_diffuse;  // Whether N.L stops at 1.
    uint32_t reserved[8];
} vertexlight_scene;

// A viewer at the origin, no ambient light and normalized normals. It is all zero.
VERTEXLIGHT_API vertexlight_scene vertexlight_default_scene(void);

// Sets the scene and all the lights. The materials and the matrices stay.
VERTEXLIGHT_API vertexlight_status vertexlight_shader_set_scene(
    vertexlight_shader *shader, const vertexlight_scene *scene, const vertexlight_light *lights, size_t light_count);

// Replaces the light at this index of the array that was last set. That may have been any kind of
// array, so this and the other set_*_light functions can also mix kinds of light.
VERTEXLIGHT_API vertexlight_status vertexlight_shader_set_light(
    vertexlight_shader *shader, size_t index, const vertexlight_light *light);

enum vertexlight_model {
    VERTEXLIGHT_MODEL_LAMBERT = 1,
    VERTEXLIGHT_MODEL_PHONG = 2,
    VERTEXLIGHT_MODEL_BLINN_PHONG = 3
};

// Which side of a surface a light must be on to give a highlight.
enum vertexlight_facing {
    VERTEXLIGHT_FACING_BY_MODEL = 0,       // FRONT under Blinn, and FRONT_OR_EDGE under Phong.
    VERTEXLIGHT_FACING_FRONT = 1,          // N.L > 0
    VERTEXLIGHT_FACING_FRONT_OR_EDGE = 2,  // N.L >= 0
    VERTEXLIGHT_FACING_ANY = 3
};

// Where one of a material's colors comes from. If a call lacks the stream, it is the material's.
enum vertexlight_source {
    // While all four sources are this, vertex colors multiply the diffuse and ambient colors.
    // Otherwise it means the material's color.
    VERTEXLIGHT_SOURCE_DEFAULT = 0,
    VERTEXLIGHT_SOURCE_MATERIAL = 1,
    VERTEXLIGHT_SOURCE_COLORS = 2,
    VERTEXLIGHT_SOURCE_SECOND_COLORS = 3,
    VERTEXLIGHT_SOURCE_MATERIAL_TIMES_COLORS = 4,
    VERTEXLIGHT_SOURCE_MATERIAL_TIMES_SECOND_COLORS = 5
};

typedef struct vertexlight_material {
    uint32_t model;  // A vertexlight_model.
    float diffuse[3];
    float specular[3];
    float shininess;
    float emissive[3];
    uint32_t has_ambient;  // Whether `ambient` multiplies ambient light, in place of `diffuse`.
    float ambient[3];
    uint32_t has_alpha;  // Whether the result has `alpha`, in place of 1.
    float alpha;
    uint32_t facing;                   // A vertexlight_facing.
    uint32_t zero_to_the_zero_is_one;  // Whether shininess 0 gives a highlight even where its base is 0.
    uint32_t diffuse_source, specular_source, ambient_source, emissive_source;  // Each a vertexlight_source.
    uint32_t reserved[5];
} vertexlight_material;

// White, opaque Lambert.
VERTEXLIGHT_API vertexlight_material vertexlight_default_material(void);

// Sets the materials and nothing else. `back` lights the back outputs. If it is null, `front` does.
VERTEXLIGHT_API vertexlight_status vertexlight_shader_set_material(
    vertexlight_shader *shader, const vertexlight_material *front, const vertexlight_material *back);

// ---- 5. Lighting as OpenGL does ---------------------------------------------------------------
//
// An API allows values of 0 that are not its defaults, so a field that was forgotten cannot be told
// from one that was meant. A struct that has `made_by_default` must therefore start as the result
// of its vertexlight_default_* function, which sets that field. Enums take the API's own values.

// The glLight parameters of one enabled light. They are in eye space, as glGetLight reports them.
typedef struct vertexlight_opengl_light {
    uint32_t made_by_default;
    float ambient[4], diffuse[4], specular[4];
    float position[4];
    float spot_direction[3];
    float spot_exponent;
    float spot_cutoff_half_degrees;  // 180 for no cone.
    float constant_attenuation, linear_attenuation, quadratic_attenuation;
    uint32_t reserved[3];
} vertexlight_opengl_light;

// GL_LIGHT0 + index, as it starts.
VERTEXLIGHT_API vertexlight_opengl_light vertexlight_default_opengl_light(uint32_t index);

// glLightfv(GL_POSITION), which takes a position through the model-view matrix of the moment.
VERTEXLIGHT_API vertexlight_status vertexlight_opengl_light_set_position(
    vertexlight_opengl_light *light, const float position[4], const float model_view[16]);

// glLightfv(GL_SPOT_DIRECTION), which takes a direction through the upper 3x3 of that matrix.
VERTEXLIGHT_API vertexlight_status vertexlight_opengl_light_set_spot_direction(
    vertexlight_opengl_light *light, const float direction[3], const float model_view[16]);

// The glMaterial parameters of one face.
typedef struct vertexlight_opengl_material {
    float emission[4], ambient[4], diffuse[4], specular[4];
    float shininess;
} vertexlight_opengl_material;

// OpenGL's material as it starts.
VERTEXLIGHT_API vertexlight_opengl_material vertexlight_default_opengl_material(void);

// For GL_LIGHT_MODEL_TWO_SIDE, give the call a back output.
typedef struct vertexlight_opengl_state {
    uint32_t made_by_default;
    float ambient[4];            // GL_LIGHT_MODEL_AMBIENT
    uint32_t local_viewer;       // GL_LIGHT_MODEL_LOCAL_VIEWER
    uint32_t separate_specular;  // Whether GL_LIGHT_MODEL_COLOR_CONTROL is GL_SEPARATE_SPECULAR_COLOR.
    uint32_t normalize, rescale_normal, clamp_vertex_color;
    uint32_t color_material;                            // Whether GL_COLOR_MATERIAL is enabled.
    uint32_t color_material_face, color_material_mode;  // The arguments of glColorMaterial.
    float current_color[4];  // glColor, which stands in for the colors in a call that has none.
    vertexlight_opengl_material front, back;
    uint32_t fog;       // Whether GL_FOG is enabled.
    uint32_t fog_mode;  // GL_LINEAR, GL_EXP or GL_EXP2.
    float fog_start, fog_end, fog_density;
    uint32_t reserved[8];
} vertexlight_opengl_state;

// OpenGL's state as it starts.
VERTEXLIGHT_API vertexlight_opengl_state vertexlight_default_opengl_state(void);

// Sets the scene, both materials, the fog and the enabled lights. The matrices stay.
VERTEXLIGHT_API vertexlight_status vertexlight_shader_set_opengl(
    vertexlight_shader *shader, const vertexlight_opengl_state *state, const vertexlight_opengl_light *lights,
    size_t light_count);

// Sets only what glMaterial, glColor and glColorMaterial change. `face` is GL_FRONT, GL_BACK or
// GL_FRONT_AND_BACK, and the other face stays as it was. GL_FRONT serves a shim whose calls have no
// back output.
VERTEXLIGHT_API vertexlight_status vertexlight_shader_set_opengl_materials(
    vertexlight_shader *shader, uint32_t face, const vertexlight_opengl_state *state);

// Replaces one light. `index` counts the enabled lights, as they were passed.
VERTEXLIGHT_API vertexlight_status vertexlight_shader_set_opengl_light(
    vertexlight_shader *shader, size_t index, const vertexlight_opengl_light *light);

// ---- 6. Lighting as Direct3D 9 does -----------------------------------------------------------

// Laid out as D3DLIGHT9, and like it in world space.
typedef struct vertexlight_direct3d9_light {
    uint32_t light_type;  // A D3DLIGHTTYPE.
    float diffuse[4], specular[4], ambient[4];
    float position[3], direction[3];
    float range, falloff;
    float attenuation[3];
    float theta_full_radians, phi_full_radians;
} vertexlight_direct3d9_light;

// What LightEnable makes of a light that was never set.
VERTEXLIGHT_API vertexlight_direct3d9_light vertexlight_default_direct3d9_light(void);

// Laid out as D3DMATERIAL9.
typedef struct vertexlight_direct3d9_material {
    float diffuse[4], ambient[4], specular[4], emissive[4];
    float power;
} vertexlight_direct3d9_material;

// Direct3D's material as it starts. It is all zero.
VERTEXLIGHT_API vertexlight_direct3d9_material vertexlight_default_direct3d9_material(void);

// The render states as SetRenderState takes them, except that floats are floats. The highlight
// always goes to the specular output. With specular off, that gets the second vertex color, and
// under vertex fog its alpha is the fog factor.
typedef struct vertexlight_direct3d9_state {
    uint32_t made_by_default;
    uint32_t ambient;  // A D3DCOLOR.
    uint32_t local_viewer, specular_enable, normalize_normals, color_vertex;
    uint32_t diffuse_source, specular_source, ambient_source, emissive_source;  // D3DMATERIALCOLORSOURCEs.
    vertexlight_direct3d9_material material;
    float view[16];  // D3DTS_VIEW
    uint32_t fog_enable, range_fog_enable;
    uint32_t fog_vertex_mode, fog_table_mode;  // D3DFOGMODEs. Table fog turns vertex fog off.
    float fog_start, fog_end, fog_density;
    uint32_t reserved[8];
} vertexlight_direct3d9_state;

// Direct3D's state as it starts.
VERTEXLIGHT_API vertexlight_direct3d9_state vertexlight_default_direct3d9_state(void);

// Sets the scene, the view matrix, the material, the fog and the enabled lights. The world matrix
// and the projection stay.
VERTEXLIGHT_API vertexlight_status vertexlight_shader_set_direct3d9(
    vertexlight_shader *shader, const vertexlight_direct3d9_state *state, const vertexlight_direct3d9_light *lights,
    size_t light_count);

// Sets only what SetMaterial, the sources, `color_vertex` and `specular_enable` change.
VERTEXLIGHT_API vertexlight_status vertexlight_shader_set_direct3d9_material(
    vertexlight_shader *shader, const vertexlight_direct3d9_state *state);

// Replaces one light. `index` counts the enabled lights, as they were passed.
VERTEXLIGHT_API vertexlight_status vertexlight_shader_set_direct3d9_light(
    vertexlight_shader *shader, size_t index, const vertexlight_direct3d9_light *light);

// ---- 7. Unity and glTF ------------------------------------------------------------------------

enum vertexlight_unity_light_kind {
    // _WorldSpaceLightPos0 and _LightColor0. A point fades by 1 / d.
    VERTEXLIGHT_UNITY_FORWARD = 1,
    // The same two, and `range`. A point fades as it does in Unity's surface shaders.
    VERTEXLIGHT_UNITY_POINT = 2,
    // unity_LightPosition, unity_LightColor, unity_LightAtten and unity_SpotDirection. Those are in
    // view space, and `matrix_v`, which is UNITY_MATRIX_V, takes them back to world space.
    VERTEXLIGHT_UNITY_VERTEX = 3
};

typedef struct vertexlight_unity_light {
    uint32_t kind;  // A vertexlight_unity_light_kind.
    float position[4], color[4];
    float range;
    float atten[4], spot_direction[4];
    float matrix_v[16];
    uint32_t reserved[4];
} vertexlight_unity_light;

// A white forward light from +z, with the `atten` of no cone and the identity for `matrix_v`.
VERTEXLIGHT_API vertexlight_unity_light vertexlight_default_unity_light(void);

// As vertexlight_shader_set_scene and vertexlight_shader_set_light, with Unity's lights.
VERTEXLIGHT_API vertexlight_status vertexlight_shader_set_unity(
    vertexlight_shader *shader, const vertexlight_scene *scene, const vertexlight_unity_light *lights, size_t light_count);
VERTEXLIGHT_API vertexlight_status vertexlight_shader_set_unity_light(
    vertexlight_shader *shader, size_t index, const vertexlight_unity_light *light);

// A surface shader's SurfaceOutput, under the Lambert or the BlinnPhong lighting model.
typedef struct vertexlight_unity_surface {
    float albedo[3], emission[3];
    float specular, gloss, alpha;
    uint32_t is_blinn_phong;
    float spec_color[4];  // _SpecColor
    uint32_t reserved[4];
} vertexlight_unity_surface;

// A SurfaceOutput as Unity starts it. It is all zero.
VERTEXLIGHT_API vertexlight_unity_surface vertexlight_default_unity_surface(void);

// Sets the material of both sides.
VERTEXLIGHT_API vertexlight_status vertexlight_shader_set_unity_surface(
    vertexlight_shader *shader, const vertexlight_unity_surface *surface);

enum vertexlight_gltf_light_type {
    VERTEXLIGHT_GLTF_DIRECTIONAL = 1,
    VERTEXLIGHT_GLTF_POINT = 2,
    VERTEXLIGHT_GLTF_SPOT = 3
};

// A light of KHR_lights_punctual, on its node. It must start as its default, as in section 5.
typedef struct vertexlight_gltf_light {
    uint32_t made_by_default;
    uint32_t light_type;  // A vertexlight_gltf_light_type.
    float color[3];
    float intensity;  // In candela or lux. A white surface that faces the light reflects 1 / pi of it.
    float range;      // 0 for none.
    float inner_cone_half_radians, outer_cone_half_radians;
    float world[16];  // The node's world matrix.
    uint32_t reserved[3];
} vertexlight_gltf_light;

// glTF's defaults, on a node that has the identity matrix.
VERTEXLIGHT_API vertexlight_gltf_light vertexlight_default_gltf_light(uint32_t light_type);

// As vertexlight_shader_set_scene and vertexlight_shader_set_light, with glTF's lights.
VERTEXLIGHT_API vertexlight_status vertexlight_shader_set_gltf(
    vertexlight_shader *shader, const vertexlight_scene *scene, const vertexlight_gltf_light *lights, size_t light_count);
VERTEXLIGHT_API vertexlight_status vertexlight_shader_set_gltf_light(
    vertexlight_shader *shader, size_t index, const vertexlight_gltf_light *light);

// ---- 8. Backends, transforms and WGSL ---------------------------------------------------------

// The name of an instruction set that this CPU has, best first, or null past the last.
VERTEXLIGHT_API const char *vertexlight_backend_name(size_t index);

// Runs a shader on the backend of that name. For null it runs on the best, as a new shader does.
VERTEXLIGHT_API vertexlight_status vertexlight_shader_set_backend(vertexlight_shader *shader, const char *backend);

// Transforms vectors without a shader. `backend` is a name, or null for the best.
//
// - From VERTEXLIGHT_IN_POSITIONS to VERTEXLIGHT_OUT_CLIP_POSITIONS, it multiplies by `matrix`.
// - From VERTEXLIGHT_IN_NORMALS to VERTEXLIGHT_OUT_EYE_NORMALS, it multiplies by the inverse
//   transpose of `matrix`, and normalizes.
VERTEXLIGHT_API vertexlight_status vertexlight_transform(
    const float matrix[16], size_t count, const vertexlight_input *input, const vertexlight_output *output,
    const char *backend);

// Where generated WGSL finds its values, and which optional inputs and outputs it has.
typedef struct vertexlight_wgsl_interface {
    uint32_t group, binding;
    // The lights that a uniform buffer has room for, which WebGL2 needs. 0 means a storage buffer.
    uint32_t uniform_lights;
    uint32_t colors, second_colors, surface, occlusion;  // Whether it has each of these inputs,
    uint32_t specular, back, back_specular;              // and each of these outputs.
    uint32_t reserved[6];
} vertexlight_wgsl_interface;

// A storage buffer at group 0 and binding 0, and no optional stream. It is all zero.
VERTEXLIGHT_API vertexlight_wgsl_interface vertexlight_default_wgsl_interface(void);

// Writes WGSL that declares vertexlight_front() and one buffer, as a C string. It depends on the
// shader's options, and on none of its values. It allocates.
//
// `size` holds the bytes that `text` has room for. It receives the bytes needed, also if the call
// fails because those are more. If `text` is null, only `size` is set.
VERTEXLIGHT_API vertexlight_status vertexlight_wgsl_source(
    const vertexlight_shader *shader, const vertexlight_wgsl_interface *streams, char *text, size_t *size);

// Writes the contents of that buffer. `bytes` and `size` act as `text` and `size` do above. WGSL
// that was made for other options lights every vertex magenta.
VERTEXLIGHT_API vertexlight_status vertexlight_wgsl_parameters(
    const vertexlight_shader *shader, const vertexlight_wgsl_interface *streams, void *bytes, size_t *size);

#ifdef __cplusplus
}
#endif

#endif
