// Reads and writes the workload's bytes, and does next to nothing with them.
#include "scene.h"

void shade(const struct Scene *s, int count, const float *const *src, float *const *dst) {
    const float *a = src[0], *b = src[1], *c = src[2], *d = src[3], *e = src[4], *f = src[5];
    const float *g = src[6], *h = src[7], *k = src[8];
    float *p = dst[0], *q = dst[1], *r = dst[2], *t = dst[3], *u = dst[4], *v = dst[5];
#ifdef INTERLEAVED
    for (long block = 0; block + 16 <= count; block += 16) {
#pragma omp simd
        for (int i = 0; i < 16; i++) {
            const float *x = a + 8 * block + i;
            p[block + i] = x[0] + x[16] + x[32] + x[48] + x[64] + x[80] + x[96] + x[112];
        }
    }
#else
#pragma omp simd
    for (int i = 0; i < count; i++) {
#if defined(NORMALS)
        p[i] = d[i]; q[i] = e[i]; r[i] = f[i];
#elif defined(CLIP)
        p[i] = t[i] = a[i]; q[i] = b[i]; r[i] = c[i];
#elif defined(COLORS)
        p[i] = a[i] + d[i] + g[i]; q[i] = b[i] + e[i] + h[i]; r[i] = c[i] + f[i] + k[i];
#elif defined(TWO_SIDED)
        p[i] = a[i]; q[i] = b[i]; r[i] = c[i]; t[i] = d[i]; u[i] = e[i]; v[i] = f[i];
#else
        p[i] = a[i] + d[i]; q[i] = b[i] + e[i]; r[i] = c[i] + f[i];
#endif
    }
#endif
}
