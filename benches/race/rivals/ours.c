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
    vertexlight_material m = {VERTEXLIGHT_MODEL_PHONG, {RGB(diffuse), 1}, {RGB(specular)}, {RGB(diffuse)}, .shininess = shininess};
#if defined(BLINN)
    m.model = VERTEXLIGHT_MODEL_BLINN_PHONG;
#elif defined(COLORS)
    m.diffuse_source = m.ambient_source = VERTEXLIGHT_SOURCE_MATERIAL_TIMES_COLORS;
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
            {RGB(l->position)}, {RGB(l->color)}, {RGB(l->color)}, .attenuation = {RGB(l->attenuation)},
            .cone_axis = {RGB(l->axis)}, .cone = {l->cos_inner, l->cos_outer}};
#ifdef SPOT
        lights[i].cone_kind = VERTEXLIGHT_CONE_GLTF_HALF_COSINES;
#endif
    }
    const vertexlight_scene scene = {lights, s->light_count, .viewer = {RGB(s->eye)}, .ambient = {0.1f, 0.1f, 0.1f}};
    const vertexlight_material front = material(s->diffuse, s->specular, s->shininess);
    const vertexlight_material back = material(s->back_diffuse, s->back_specular, s->shininess);
    if (!shader) check(vertexlight_shader_create(&shader));
    backend = strcmp(BACKEND, vertexlight_backend_name(0)) ? BACKEND : NULL;
    check(vertexlight_shader_set_backend(shader, backend));
    check(vertexlight_shader_set_scene(shader, &scene));
    check(vertexlight_shader_set_material(shader, &front, &back));
}

#define PLANES(p) {.format = VERTEXLIGHT_FORMAT_PLANAR3, .planes = {RGB((p))}}

void shade(const struct Scene *s, int count, const float *const *src, float *const *dst) {
    // Kept between draws, like a vertex declaration, so that the absent streams are zeroed once.
    static vertexlight_vertices vertices;
    static vertexlight_outputs outputs;
    vertices.positions = (vertexlight_input)PLANES(src);
    vertices.normals = (vertexlight_input)PLANES(src + 3);
    outputs.color = (vertexlight_output)PLANES(dst);
#if defined(NORMALS)
    check(vertexlight_transform_normals(s->model[0], count, &vertices.normals, &outputs.color, backend));
#elif defined(CLIP)
    outputs.color.format = VERTEXLIGHT_FORMAT_PLANAR4;
    outputs.color.planes[3] = dst[3];
    check(vertexlight_transform_clip_positions(s->model[0], count, &vertices.positions, &outputs.color, backend));
#else
#if defined(COLORS)
    vertices.colors = (vertexlight_input)PLANES(src + 6);
#elif defined(TWO_SIDED)
    outputs.back = (vertexlight_output)PLANES(dst + 3);
#elif defined(INTERLEAVED)
    vertices.positions = (vertexlight_input){src[0], 32, VERTEXLIGHT_FORMAT_F32X3};
    vertices.normals = (vertexlight_input){src[0] + 3, 32, VERTEXLIGHT_FORMAT_F32X3};
    outputs.color = (vertexlight_output){dst[0], 4, VERTEXLIGHT_FORMAT_RGBA8};
#endif
    check(vertexlight_shader_set_model(shader, s->model[0], NULL));
    check(vertexlight_shade(shader, count, &vertices, &outputs));
#endif
}
