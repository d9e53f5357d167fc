// The states of fixed_function.h, through vertexlight's C interface as a shim would use it.
#include <stdlib.h>
#include <string.h>

#include "../../../crates/capi/include/vertexlight.h"
#include "fixed_function.h"

#define LIGHTS (DIRECTIONALS + POINTS)
#define COPY(to, from) memcpy(to, from, sizeof from)

struct Material {
    float diffuse[4], specular[4], shininess;
};

// The new state of one draw. The light is the last.
struct Turn {
    float model[16];
    struct Material material;
    struct Light light;
};

struct Setup {
    float projection[16], viewport[4], fog[2];
    struct Material material;
    struct Light lights[8];
};

enum Change { MATRIX, MATERIAL, LIGHT };

static vertexlight_shader *shader;
static enum Change change;

static void check(vertexlight_status status) {
    if (status != VERTEXLIGHT_OK) abort();
}

#ifdef DIRECT3D
static vertexlight_direct3d9_state state;
static vertexlight_direct3d9_light lights[LIGHTS];

static void take_material(const struct Material *m) {
    COPY(state.material.ambient, m->diffuse), COPY(state.material.diffuse, m->diffuse);
    COPY(state.material.specular, m->specular), state.material.power = m->shininess;
}

static void take_light(vertexlight_direct3d9_light *to, const struct Light *l) {
    to->light_type = l->position[3] == 0 ? 3 : 1, to->range = l->range;
    COPY(to->ambient, l->ambient), COPY(to->diffuse, l->diffuse), COPY(to->specular, l->specular);
    COPY(to->attenuation, l->attenuation);
    for (int i = 0; i < 3; i++) to->position[i] = l->position[i], to->direction[i] = -l->position[i];
}

#define DEFAULT_STATE vertexlight_default_direct3d9_state()
#define DEFAULT_LIGHT vertexlight_default_direct3d9_light()
#define SET_STATE vertexlight_shader_set_direct3d9
#define SET_MATERIAL vertexlight_shader_set_direct3d9_material
#define SET_LIGHT vertexlight_shader_set_direct3d9_light
#define CLIP_SPACE VERTEXLIGHT_CLIP_DIRECT3D9
#define NORMALIZES normalize_normals
#else
static vertexlight_opengl_state state;
static vertexlight_opengl_light lights[LIGHTS];

static void take_material(const struct Material *m) {
    COPY(state.front.ambient, m->diffuse), COPY(state.front.diffuse, m->diffuse);
    COPY(state.front.specular, m->specular), state.front.shininess = m->shininess;
#ifdef TWO_SIDED
    state.back = state.front;
#endif
}

static void take_light(vertexlight_opengl_light *to, const struct Light *l) {
    COPY(to->ambient, l->ambient), COPY(to->diffuse, l->diffuse), COPY(to->specular, l->specular);
    COPY(to->position, l->position), COPY(to->spot_direction, l->axis), to->spot_exponent = l->exponent;
    to->constant_attenuation = l->attenuation[0], to->linear_attenuation = l->attenuation[1];
    to->quadratic_attenuation = l->attenuation[2];
#ifdef SPOTS
    to->spot_cutoff_half_degrees = 20;
#endif
}

#define DEFAULT_STATE vertexlight_default_opengl_state()
#define DEFAULT_LIGHT vertexlight_default_opengl_light(0)
#define SET_STATE vertexlight_shader_set_opengl
#ifdef TWO_SIDED
#define FACE 0x0408  // GL_FRONT_AND_BACK
#else
#define FACE 0x0404  // GL_FRONT
#endif
#define SET_MATERIAL(shader, state) vertexlight_shader_set_opengl_materials(shader, FACE, state)
#define SET_LIGHT vertexlight_shader_set_opengl_light
#define CLIP_SPACE VERTEXLIGHT_CLIP_OPENGL
#define NORMALIZES normalize
#endif

void prepare(const struct Setup *setup, int what_changes) {
    change = what_changes, state = DEFAULT_STATE;
#ifdef DIRECT3D
    state.ambient = 0x333333, state.ambient_source = 1, state.local_viewer = 0;
#ifdef SPECULAR
    state.specular_enable = 1;
#endif
#elif defined(COLORS)
    state.color_material = 1;
#endif
#ifdef LOCAL_VIEWER
    state.local_viewer = 1;
#endif
#ifdef NORMALIZE
    state.NORMALIZES = 1;
#elif defined(RESCALE)
    state.rescale_normal = 1;
#endif
    take_material(&setup->material);
    for (int i = 0; i < LIGHTS; i++) lights[i] = DEFAULT_LIGHT, take_light(&lights[i], &setup->lights[i]);
    if (!shader) check(vertexlight_shader_new(&shader));
    check(vertexlight_shader_set_backend(shader, BACKEND));
    check(SET_STATE(shader, &state, lights, LIGHTS));
#ifdef WHOLE_LOOP
    const float *v = setup->viewport, viewport[6] = {v[0], v[1], v[2], v[3], 0, 1};
    const vertexlight_fog fog = {.kind = VERTEXLIGHT_FOG_LINEAR, .start = setup->fog[0], .end = setup->fog[1]};
    check(vertexlight_shader_set_projection(shader, CLIP_SPACE, setup->projection, viewport));
    check(vertexlight_shader_set_fog(shader, &fog));
#endif
}

#define IN(role, format, word) \
    vertexlight_default_input(VERTEXLIGHT_IN_##role, VERTEXLIGHT_FORMAT_##format, vertices + (word), 4 * STRIDE)
#define OUT(role, format, data, stride) \
    vertexlight_default_output(VERTEXLIGHT_OUT_##role, VERTEXLIGHT_FORMAT_##format, data, stride)
// Not by way of OUT, which would expand a role such as SPECULAR, a macro here.
#define FIELD(role, format, data) \
    vertexlight_default_output(VERTEXLIGHT_OUT_##role, VERTEXLIGHT_FORMAT_##format, data, sizeof *results)

void draw(const struct Turn *turn, int count, int32_t *vertices, void *firsts, int32_t *seconds) {
    if (change == MATERIAL) {
        take_material(&turn->material);
        check(SET_MATERIAL(shader, &state));
    } else if (change == LIGHT) {
        take_light(&lights[LIGHTS - 1], &turn->light);
        check(SET_LIGHT(shader, LIGHTS - 1, &lights[LIGHTS - 1]));
    }
    check(vertexlight_shader_set_model(shader, turn->model, NULL));

    const vertexlight_input inputs[] = {
#if defined(N64)
        IN(POSITIONS, SINT16X3, 0), IN(NORMALS, SNORM8X3, 3),
#elif defined(SNORM8)
        IN(POSITIONS, F32X3, 0), IN(NORMALS, SNORM8X3, 3),
#else
        IN(POSITIONS, F32X3, 0), IN(NORMALS, F32X3, 3),
#endif
#ifdef COLORS
        IN(COLORS, RGBA8, COLOR_WORD),
#endif
    };
#ifdef WHOLE_LOOP
    struct Result *results = firsts;
#endif
    const vertexlight_output outputs[] = {
#if defined(SOFTWARE_GL)
        FIELD(CLIP_POSITIONS, F32X4, results->clip), FIELD(WINDOW_POSITIONS, F32X4, results->window),
        FIELD(COLOR, RGBA8, &results->color), FIELD(CLIP_CODES, U8, &results->codes),
#elif defined(N64)
        FIELD(CLIP_POSITIONS, F32X4, results->clip), FIELD(COLOR, RGBA8, &results->color),
        FIELD(FOG, U8, (char *)&results->color + 3), FIELD(CLIP_CODES, U8, &results->codes),
#elif defined(PROCESS_VERTICES)
        FIELD(WINDOW_POSITIONS, F32X4, results->window), FIELD(COLOR, RGBA8, &results->color),
        FIELD(SPECULAR, RGBA8, &results->specular),
#elif defined(IN_PLACE)
        OUT(COLOR, RGBA8, vertices + COLOR_WORD, 4 * STRIDE),
#elif defined(SEPARATE)
        OUT(COLOR, RGBA8, firsts, 4), OUT(SPECULAR, RGBA8, seconds, 4),
#elif defined(TWO_SIDED)
        OUT(COLOR, RGBA8, firsts, 4), OUT(BACK, RGBA8, seconds, 4),
#else
        OUT(COLOR, RGBA8, firsts, 4),
#endif
    };
    check(vertexlight_shade(shader, count, inputs, sizeof inputs / sizeof *inputs, outputs, sizeof outputs / sizeof *outputs, NULL));

#ifdef WHOLE_LOOP
    for (int i = 0; i < count; i++) {
#ifdef N64
        const int32_t both = vertices[i * STRIDE + 2];
        results[i].uv[0] = (int16_t)both * (1.0f / 32), results[i].uv[1] = (both >> 16) * (1.0f / 32);
#else
        memcpy(results[i].uv, vertices + (i + 1) * STRIDE - 2, sizeof results->uv);
#endif
    }
#endif
}
