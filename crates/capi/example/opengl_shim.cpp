// The vertex stage of a software OpenGL: one call from an engine's vertices to what it rasterizes.
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include <vertexlight.h>

struct Vertex {
    float position[3], normal[3];
    uint8_t color[4];
};

struct Transformed {
    float clip[4], window[4];
    uint8_t color[4], codes;
};

static void check(vertexlight_status status) {
    if (status == VERTEXLIGHT_OK) return;
    std::fprintf(stderr, "vertexlight: %s\n", vertexlight_last_error());
    std::exit(EXIT_FAILURE);
}

// glDrawArrays. Returns whether anything may be in view.
static bool draw(const vertexlight_shader *shader, const Vertex *in, Transformed *out, size_t count) {
    const vertexlight_input inputs[] = {
        vertexlight_default_input(VERTEXLIGHT_IN_POSITIONS, VERTEXLIGHT_FORMAT_F32X3, in->position, sizeof *in),
        vertexlight_default_input(VERTEXLIGHT_IN_NORMALS, VERTEXLIGHT_FORMAT_F32X3, in->normal, sizeof *in),
        vertexlight_default_input(VERTEXLIGHT_IN_COLORS, VERTEXLIGHT_FORMAT_RGBA8, in->color, sizeof *in),
    };
    const vertexlight_output outputs[] = {
        vertexlight_default_output(VERTEXLIGHT_OUT_CLIP_POSITIONS, VERTEXLIGHT_FORMAT_F32X4, out->clip, sizeof *out),
        vertexlight_default_output(VERTEXLIGHT_OUT_WINDOW_POSITIONS, VERTEXLIGHT_FORMAT_F32X4, out->window, sizeof *out),
        vertexlight_default_output(VERTEXLIGHT_OUT_COLOR, VERTEXLIGHT_FORMAT_RGBA8, out->color, sizeof *out),
        vertexlight_default_output(VERTEXLIGHT_OUT_CLIP_CODES, VERTEXLIGHT_FORMAT_U8, &out->codes, sizeof *out),
    };
    vertexlight_clip_summary summary;
    check(vertexlight_shade(shader, count, inputs, 3, outputs, 4, &summary));
    return summary.all == 0;
}

int main() {
    vertexlight_shader *shader;
    check(vertexlight_shader_new(&shader));

    // glEnable(GL_LIGHT0) and glEnable(GL_COLOR_MATERIAL).
    vertexlight_opengl_state state = vertexlight_default_opengl_state();
    const vertexlight_opengl_light light = vertexlight_default_opengl_light(0);
    state.color_material = 1;
    check(vertexlight_shader_set_opengl(shader, &state, &light, 1));

    // glFrustum(-1, 1, -1, 1, 1, 3), glViewport(0, 0, 640, 480) and glTranslatef(0, 0, -2).
    const float projection[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -2, -1, 0, 0, -3, 0};
    const float viewport[6] = {0, 0, 640, 480, 0, 1};
    const float model_view[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -2, 1};
    check(vertexlight_shader_set_projection(shader, VERTEXLIGHT_CLIP_OPENGL, projection, viewport));
    check(vertexlight_shader_set_model(shader, model_view, nullptr));

    const Vertex mesh[2] = {{{1, 0, 0}, {0, 0, 1}, {100, 0, 0, 255}}, {{9, 0, 0}, {1, 0, 0}, {100, 0, 0, 255}}};
    Transformed out[2];
    const bool visible = draw(shader, mesh, out, 2);
    vertexlight_shader_free(shader);

    for (const Transformed &vertex : out)
        std::printf("x %g, red %d, codes %d\n", vertex.window[0], vertex.color[0], vertex.codes);
    const bool right = visible && std::fabs(out[0].window[0] - 480) < 0.01f && out[0].color[0] == 120 &&
                       out[1].color[0] == 20 && out[1].codes == 2;
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
