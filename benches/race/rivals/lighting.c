// The workloads of scene.h, shaped for gcc's vectoriser and glibc's vector exp2f and log2f.
#include <math.h>
#include <stdint.h>

#include "scene.h"

#define ROW(m, i, x, y, z) (m[i][0] * x + m[i][1] * y + m[i][2] * z)

enum { TILE = 256 };

typedef struct {
    float px[TILE], py[TILE], pz[TILE], nx[TILE], ny[TILE], nz[TILE], vx[TILE], vy[TILE], vz[TILE];
} Tile;

typedef struct {
    const float *tint[3];
    float *front[3], *back[3];
} Colors;

// Inlined with a constant `is_point`, so that the loop has no branch.
static inline __attribute__((always_inline)) void add_light(
    const struct Scene *s, const struct Light light, const int is_point, const Tile *t, int count, const Colors c) {
#pragma omp simd
    for (int i = 0; i < count; i++) {
        float lx = light.position[0], ly = light.position[1], lz = light.position[2], attenuation = 1;
        if (is_point) {
            lx -= t->px[i]; ly -= t->py[i]; lz -= t->pz[i];
            float d2 = lx * lx + ly * ly + lz * lz, k = 1 / sqrtf(d2);
            lx *= k; ly *= k; lz *= k;
            attenuation = 1 / (light.attenuation[0] + light.attenuation[1] * d2 * k + light.attenuation[2] * d2);
        }
#ifdef SPOT
        float rho = -(lx * light.axis[0] + ly * light.axis[1] + lz * light.axis[2]);
        float cone = fminf(fmaxf((rho - light.cos_outer) / (light.cos_inner - light.cos_outer), 0), 1);
        attenuation *= cone * cone;
#endif
        float nl = t->nx[i] * lx + t->ny[i] * ly + t->nz[i] * lz;
#ifdef BLINN
        float hx = lx + t->vx[i], hy = ly + t->vy[i], hz = lz + t->vz[i];
        float base = (t->nx[i] * hx + t->ny[i] * hy + t->nz[i] * hz) / sqrtf(hx * hx + hy * hy + hz * hz);
#else
        float base = (2 * nl * t->nx[i] - lx) * t->vx[i] + (2 * nl * t->ny[i] - ly) * t->vy[i] +
                     (2 * nl * t->nz[i] - lz) * t->vz[i];
#endif
        // The two floors keep the vector functions off their slow scalar paths.
        float highlight = exp2f(fmaxf(s->shininess * log2f(fmaxf(base, 1e-30f)), -60.f));
        float specular = highlight * ((nl >= 0) & (base > 0) ? attenuation : 0);
        float diffuse = fmaxf(nl, 0) * attenuation;
#pragma GCC unroll 3
        for (int j = 0; j < 3; j++) {
#ifdef COLORS
            c.front[j][i] += light.color[j] * (s->diffuse[j] * c.tint[j][i] * diffuse + s->specular[j] * specular);
#else
            c.front[j][i] += light.color[j] * (s->diffuse[j] * diffuse + s->specular[j] * specular);
#endif
#ifdef TWO_SIDED
            float back_specular = highlight * ((nl < 0) & (base > 0) ? attenuation : 0);
            float back_diffuse = fmaxf(-nl, 0) * attenuation;
            c.back[j][i] += light.color[j] * (s->back_diffuse[j] * back_diffuse + s->back_specular[j] * back_specular);
#endif
        }
    }
}

static inline uint32_t to_byte(float value) { return (int32_t)(fminf(fmaxf(value, 0), 1) * 255 + 0.5f); }

void shade(const struct Scene *scene, int total, const float *const *src, float *const *dst) {
    const struct Scene s = *scene;
#if defined(NORMALS) || defined(CLIP)
    float *out0 = dst[0], *out1 = dst[1], *out2 = dst[2], *out3 = dst[3];
    const float *px = src[0], *py = src[1], *pz = src[2], *nx = src[3], *ny = src[4], *nz = src[5];
#pragma omp simd
    for (int i = 0; i < total; i++) {
#ifdef NORMALS
        float x = ROW(s.normal_matrix, 0, nx[i], ny[i], nz[i]), y = ROW(s.normal_matrix, 1, nx[i], ny[i], nz[i]);
        float z = ROW(s.normal_matrix, 2, nx[i], ny[i], nz[i]), k = 1 / sqrtf(x * x + y * y + z * z);
        out0[i] = x * k; out1[i] = y * k; out2[i] = z * k;
#else
        float x = px[i], y = py[i], z = pz[i];
        out0[i] = ROW(s.model, 0, x, y, z) + s.model[0][3];
        out1[i] = ROW(s.model, 1, x, y, z) + s.model[1][3];
        out2[i] = ROW(s.model, 2, x, y, z) + s.model[2][3];
        out3[i] = ROW(s.model, 3, x, y, z) + s.model[3][3];
#endif
    }
#else
    Tile t;
    for (int start = 0; start < total; start += TILE) {
        int count = total - start < TILE ? total - start : TILE;
#ifdef INTERLEAVED
        enum { STEP = 8 };
        float sums[3][TILE];
        const float *px = src[0] + 8L * start, *py = px + 1, *pz = px + 2, *nx = px + 3, *ny = px + 4, *nz = px + 5;
        const Colors c = {.front = {sums[0], sums[1], sums[2]}};
#else
        enum { STEP = 1 };
        const float *px = src[0] + start, *py = src[1] + start, *pz = src[2] + start;
        const float *nx = src[3] + start, *ny = src[4] + start, *nz = src[5] + start;
        const Colors c = {{src[6] + start, src[7] + start, src[8] + start},
                          {dst[0] + start, dst[1] + start, dst[2] + start},
                          {dst[3] + start, dst[4] + start, dst[5] + start}};
#endif
#pragma omp simd
        for (int i = 0; i < count; i++) {
            float x = px[STEP * i], y = py[STEP * i], z = pz[STEP * i];
            float u = nx[STEP * i], v = ny[STEP * i], w = nz[STEP * i];
            t.px[i] = ROW(s.model, 0, x, y, z) + s.model[0][3];
            t.py[i] = ROW(s.model, 1, x, y, z) + s.model[1][3];
            t.pz[i] = ROW(s.model, 2, x, y, z) + s.model[2][3];
            x = ROW(s.normal_matrix, 0, u, v, w);
            y = ROW(s.normal_matrix, 1, u, v, w);
            z = ROW(s.normal_matrix, 2, u, v, w);
            float k = 1 / sqrtf(x * x + y * y + z * z);
            t.nx[i] = x * k; t.ny[i] = y * k; t.nz[i] = z * k;
            x = s.eye[0] - t.px[i]; y = s.eye[1] - t.py[i]; z = s.eye[2] - t.pz[i];
            k = 1 / sqrtf(x * x + y * y + z * z);
            t.vx[i] = x * k; t.vy[i] = y * k; t.vz[i] = z * k;
#pragma GCC unroll 3
            for (int j = 0; j < 3; j++) {
#ifdef COLORS
                c.front[j][i] = s.ambient[j] * c.tint[j][i];
#else
                c.front[j][i] = s.ambient[j];
#endif
#ifdef TWO_SIDED
                c.back[j][i] = s.back_ambient[j];
#endif
            }
        }
        for (int j = 0; j < s.light_count; j++) {
            if (s.lights[j].position[3] != 0) add_light(&s, s.lights[j], 1, &t, count, c);
            else add_light(&s, s.lights[j], 0, &t, count, c);
        }
#ifdef INTERLEAVED
        uint32_t *rgba = (uint32_t *)dst[0] + start;
#pragma omp simd
        for (int i = 0; i < count; i++)
            rgba[i] = to_byte(sums[0][i]) | to_byte(sums[1][i]) << 8 | to_byte(sums[2][i]) << 16 | 255u << 24;
#endif
    }
#endif
}
