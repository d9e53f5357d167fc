// Lights an engine's interleaved vertices in place, and checks the colours.
#include <stdio.h>
#include <stdlib.h>

#include <vertexlight.h>

typedef struct {
    float position[3], normal[3];
    uint8_t color[4];
    float uv[2];
} Vertex;

static void check(vertexlight_status status) {
    if (status == VERTEXLIGHT_OK) return;
    fprintf(stderr, "vertexlight: %s\n", vertexlight_last_error());
    exit(EXIT_FAILURE);
}

static void draw(vertexlight_shader *shader, const float model[16], Vertex *mesh, size_t count) {
    const vertexlight_input inputs[] = {
        {.role = VERTEXLIGHT_IN_POSITIONS, .format = VERTEXLIGHT_FORMAT_F32X3, .data = mesh->position, .stride = sizeof *mesh},
        {.role = VERTEXLIGHT_IN_NORMALS, .format = VERTEXLIGHT_FORMAT_F32X3, .data = mesh->normal, .stride = sizeof *mesh},
    };
    const vertexlight_output color = {
        .role = VERTEXLIGHT_OUT_COLOR, .format = VERTEXLIGHT_FORMAT_RGBA8, .data = mesh->color, .stride = sizeof *mesh};
    check(vertexlight_shader_set_model(shader, model, NULL));
    check(vertexlight_shade(shader, count, inputs, 2, &color, 1, NULL));
}

int main(void) {
    const vertexlight_light lamp = {
        .kind = VERTEXLIGHT_LIGHT_POINT, .place = {0, 0, 2}, .color = {4, 4, 4}, .attenuation = {0, 0, 1},
    };
    const vertexlight_scene scene = {.viewer = {0, 0, 5}};
    const vertexlight_material orange = {.model = VERTEXLIGHT_MODEL_LAMBERT, .diffuse = {1, 0.4f, 0}};

    vertexlight_shader *shader;
    check(vertexlight_shader_new(&shader));
    check(vertexlight_shader_set_scene(shader, &scene, &lamp, 1));
    check(vertexlight_shader_set_material(shader, &orange, NULL));

    const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    Vertex mesh[3] = {{.normal = {0, 0, 1}}, {.normal = {0, 0.6f, 0.8f}}, {.normal = {0, 0, -1}}};
    draw(shader, identity, mesh, 3);
    vertexlight_shader_free(shader);

    for (int i = 0; i < 3; i++)
        printf("%3d %3d %3d %3d\n", mesh[i].color[0], mesh[i].color[1], mesh[i].color[2], mesh[i].color[3]);
    const int right = mesh[0].color[1] == 102 && mesh[1].color[0] == 204 && mesh[2].color[0] == 0;
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
