// The workloads of scene.h as an ISPC user would write them.
// INTERLEAVED gathers by default, and with -DSHUFFLE transposes whole gangs.
#include "scene.h"

#define ROW(m, i, x, y, z) (m[i][0] * x + m[i][1] * y + m[i][2] * z)

struct Colors {
    float r, g, b, back_r, back_g, back_b;
};

static inline Colors light_vertex(const uniform Scene *uniform s, uniform float faintest,
                                  float x, float y, float z, float u, float v, float w,
                                  float tint_r, float tint_g, float tint_b) {
    float px = ROW(s->model, 0, x, y, z) + s->model[0][3];
    float py = ROW(s->model, 1, x, y, z) + s->model[1][3];
    float pz = ROW(s->model, 2, x, y, z) + s->model[2][3];

    float nx = ROW(s->normal_matrix, 0, u, v, w);
    float ny = ROW(s->normal_matrix, 1, u, v, w);
    float nz = ROW(s->normal_matrix, 2, u, v, w);
    float k = rsqrt(nx * nx + ny * ny + nz * nz);
    nx *= k; ny *= k; nz *= k;

    float vx = s->eye[0] - px, vy = s->eye[1] - py, vz = s->eye[2] - pz;
    k = rsqrt(vx * vx + vy * vy + vz * vz);
    vx *= k; vy *= k; vz *= k;

    Colors c = {s->ambient[0] * tint_r, s->ambient[1] * tint_g, s->ambient[2] * tint_b,
                s->back_ambient[0], s->back_ambient[1], s->back_ambient[2]};
    float dr = s->diffuse[0] * tint_r, dg = s->diffuse[1] * tint_g, db = s->diffuse[2] * tint_b;
    for (uniform int j = 0; j < s->light_count; j++) {
        const uniform Light *uniform light = &s->lights[j];
        float lx = light->position[0], ly = light->position[1], lz = light->position[2];
        float attenuation = 1;
        if (light->position[3] != 0) {
            lx -= px; ly -= py; lz -= pz;
            float d2 = lx * lx + ly * ly + lz * lz;
            k = rsqrt(d2);
            lx *= k; ly *= k; lz *= k;
            attenuation = rcp(light->attenuation[0] + light->attenuation[1] * d2 * k + light->attenuation[2] * d2);
        }
#ifdef SPOT
        float rho = -(lx * light->axis[0] + ly * light->axis[1] + lz * light->axis[2]);
        if (!any(rho > light->cos_outer)) continue;
        float cone = clamp((rho - light->cos_outer) * (1 / (light->cos_inner - light->cos_outer)), 0.f, 1.f);
        attenuation *= cone * cone;
#endif
        float nl = nx * lx + ny * ly + nz * lz;
#ifdef BLINN
        float hx = lx + vx, hy = ly + vy, hz = lz + vz;
        float base = (nx * hx + ny * hy + nz * hz) * rsqrt(hx * hx + hy * hy + hz * hz);
#else
        float base = (2 * nl * nx - lx) * vx + (2 * nl * ny - ly) * vy + (2 * nl * nz - lz) * vz;
#endif
        float specular = 0;
#ifdef TWO_SIDED
        // R is the same on both sides, and the light is on only one of them.
        if (base > faintest) specular = pow(base, s->shininess) * attenuation;
        float back_specular = select(nl < 0, specular, 0.f), back_diffuse = max(-nl, 0.f) * attenuation;
        specular -= back_specular;
        c.back_r += light->color[0] * (s->back_diffuse[0] * back_diffuse + s->back_specular[0] * back_specular);
        c.back_g += light->color[1] * (s->back_diffuse[1] * back_diffuse + s->back_specular[1] * back_specular);
        c.back_b += light->color[2] * (s->back_diffuse[2] * back_diffuse + s->back_specular[2] * back_specular);
#else
        if (nl >= 0 && base > faintest) specular = pow(base, s->shininess);
        specular *= attenuation;
#endif
        float diffuse = max(nl, 0.f) * attenuation;
        c.r += light->color[0] * (dr * diffuse + s->specular[0] * specular);
        c.g += light->color[1] * (dg * diffuse + s->specular[1] * specular);
        c.b += light->color[2] * (db * diffuse + s->specular[2] * specular);
    }
    return c;
}

static inline int32 to_byte(float value) { return (int32)(clamp(value, 0.f, 1.f) * 255 + 0.5f); }

static inline int32 pack(Colors c) { return to_byte(c.r) | to_byte(c.g) << 8 | to_byte(c.b) << 16 | 255 << 24; }

export void shade(const uniform Scene *uniform s, uniform int count,
                  const uniform float *uniform const *uniform src,
                  uniform float *uniform const *uniform dst) {
    const uniform float *uniform px = src[0], *uniform py = src[1], *uniform pz = src[2];
    const uniform float *uniform nx = src[3], *uniform ny = src[4], *uniform nz = src[5];
    const uniform float *uniform cr = src[6], *uniform cg = src[7], *uniform cb = src[8];
    uniform float *uniform out0 = dst[0], *uniform out1 = dst[1], *uniform out2 = dst[2];
    uniform float *uniform out3 = dst[3], *uniform out4 = dst[4], *uniform out5 = dst[5];
#if defined(NORMALS)
    foreach (i = 0 ... count) {
        float u = nx[i], v = ny[i], w = nz[i];
        float x = ROW(s->normal_matrix, 0, u, v, w), y = ROW(s->normal_matrix, 1, u, v, w);
        float z = ROW(s->normal_matrix, 2, u, v, w);
        float k = rsqrt(x * x + y * y + z * z);
        out0[i] = x * k; out1[i] = y * k; out2[i] = z * k;
    }
#elif defined(CLIP)
    foreach (i = 0 ... count) {
        float x = px[i], y = py[i], z = pz[i];
        float a = ROW(s->model, 0, x, y, z) + s->model[0][3], b = ROW(s->model, 1, x, y, z) + s->model[1][3];
        float c = ROW(s->model, 2, x, y, z) + s->model[2][3], d = ROW(s->model, 3, x, y, z) + s->model[3][3];
        out0[i] = a; out1[i] = b; out2[i] = c; out3[i] = d;
    }
#else
    const uniform float faintest = pow(2e-5f, 1 / s->shininess);  // below this base, no highlight shows
#ifdef INTERLEAVED
    uniform int32 *uniform rgba = (uniform int32 *uniform)out0;
    uniform int done = 0;
#ifdef SHUFFLE
    for (; done + programCount <= count; done += programCount) {
        // Each transpose yields half a gang, with a vertex's two halves in neighbouring lanes.
        float a0, a1, a2, a3, b0, b1, b2, b3;
        aos_to_soa4((uniform float *uniform)px + 8 * done, &a0, &a1, &a2, &a3);
        aos_to_soa4((uniform float *uniform)px + 8 * done + 4 * programCount, &b0, &b1, &b2, &b3);
        const int even = 2 * programIndex, odd = 2 * programIndex + 1;
        rgba[done + programIndex] = pack(light_vertex(
            s, faintest, shuffle(a0, b0, even), shuffle(a1, b1, even), shuffle(a2, b2, even),
            shuffle(a3, b3, even), shuffle(a0, b0, odd), shuffle(a1, b1, odd), 1, 1, 1));
    }
#endif
    foreach (i = done ... count) {
#pragma ignore warning(perf)
        float x = px[8 * i], y = px[8 * i + 1], z = px[8 * i + 2], u = px[8 * i + 3], v = px[8 * i + 4], w = px[8 * i + 5];
        rgba[i] = pack(light_vertex(s, faintest, x, y, z, u, v, w, 1, 1, 1));
    }
#else
    foreach (i = 0 ... count) {
#ifdef COLORS
        Colors c = light_vertex(s, faintest, px[i], py[i], pz[i], nx[i], ny[i], nz[i], cr[i], cg[i], cb[i]);
#else
        Colors c = light_vertex(s, faintest, px[i], py[i], pz[i], nx[i], ny[i], nz[i], 1, 1, 1);
#endif
        out0[i] = c.r; out1[i] = c.g; out2[i] = c.b;
#ifdef TWO_SIDED
        out3[i] = c.back_r; out4[i] = c.back_g; out5[i] = c.back_b;
#endif
    }
#endif
#endif
}
