// The workloads of scene.h, through vertexlight's C interface. Here `model` is columns.
#include <stdlib.h>
#include <string.h>

#include "../../../crates/capi/include/vertexlight.h"
#include "scene.h"

#define RGB(from) from[0], from[1], from[2]

static vertexlight_shader *shader;
// Null for the best, as a program would pass.
static const char *backend;

static void check(vertexlight_status status) {
    if (status != VERTEXLIGHT_OK) abort();
}

static vertexlight_material material(const float *diffuse, const float *specular, float shininess) {
    vertexlight_material m = {VERTEXLIGHT_MODEL_PHONG, {RGB(diffuse)}, {RGB(specular)}, shininess};
#ifdef BLINN
    m.model = VERTEXLIGHT_MODEL_BLINN_PHONG;
#endif
    return m;
}

// Once for each case, as an engine does when its lights change.
void prepare(const struct Scene *s) {
    vertexlight_light lights[8];
    for (int i = 0; i < s->light_count; i++) {
        const struct Light *l = &s->lights[i];
        lights[i] = (vertexlight_light){
            l->position[3] != 0 ? VERTEXLIGHT_LIGHT_POINT : VERTEXLIGHT_LIGHT_DIRECTIONAL_FROM,
            {RGB(l->position)}, {RGB(l->color)}, {RGB(l->attenuation)},
#ifdef SPOT
            .cone_kind = VERTEXLIGHT_CONE_GLTF_HALF_COSINES, .cone_axis = {RGB(l->axis)}, .cone = {l->cos_inner, l->cos_outer}
#endif
        };
    }
    const vertexlight_scene scene = {.viewer = {RGB(s->eye)}, .ambient = {0.1f, 0.1f, 0.1f}};
    const vertexlight_material front = material(s->diffuse, s->specular, s->shininess);
    const vertexlight_material back = material(s->back_diffuse, s->back_specular, s->shininess);
    if (!shader) check(vertexlight_shader_new(&shader));
    backend = strcmp(BACKEND, vertexlight_backend_name(0)) ? BACKEND : NULL;
    check(vertexlight_shader_set_backend(shader, backend));
    check(vertexlight_shader_set_scene(shader, &scene, lights, s->light_count));
    check(vertexlight_shader_set_material(shader, &front, &back));
}

#define PLANES(role, p) {VERTEXLIGHT_##role, VERTEXLIGHT_FORMAT_PLANAR3, .planes = {RGB((p))}}

void shade(const struct Scene *s, int count, const float *const *src, float *const *dst) {
#if defined(NORMALS)
    const vertexlight_input input = PLANES(IN_NORMALS, src + 3);
    const vertexlight_output output = PLANES(OUT_EYE_NORMALS, dst);
    check(vertexlight_transform((const float *)s->model, count, &input, &output, backend));
#elif defined(CLIP)
    const vertexlight_input input = PLANES(IN_POSITIONS, src);
    const vertexlight_output output = {VERTEXLIGHT_OUT_CLIP_POSITIONS, VERTEXLIGHT_FORMAT_PLANAR4, .planes = {RGB(dst), dst[3]}};
    check(vertexlight_transform((const float *)s->model, count, &input, &output, backend));
#else
#if defined(INTERLEAVED)
    const vertexlight_input inputs[] = {
        {VERTEXLIGHT_IN_POSITIONS, VERTEXLIGHT_FORMAT_F32X3, src[0], 32}, {VERTEXLIGHT_IN_NORMALS, VERTEXLIGHT_FORMAT_F32X3, src[0] + 3, 32}};
    const vertexlight_output outputs[] = {{VERTEXLIGHT_OUT_COLOR, VERTEXLIGHT_FORMAT_RGBA8, dst[0], 4}};
#else
    const vertexlight_input inputs[] = {
        PLANES(IN_POSITIONS, src), PLANES(IN_NORMALS, src + 3),
#ifdef COLORS
        PLANES(IN_COLORS, src + 6),
#endif
    };
    const vertexlight_output outputs[] = {
        PLANES(OUT_COLOR, dst),
#ifdef TWO_SIDED
        PLANES(OUT_BACK, dst + 3),
#endif
    };
#endif
    check(vertexlight_shader_set_model(shader, (const float *)s->model, NULL));
    check(vertexlight_shade(shader, count, inputs, sizeof inputs / sizeof *inputs, outputs, sizeof outputs / sizeof *outputs, NULL));
#endif
}
