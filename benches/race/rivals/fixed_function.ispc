// The fixed-function race as an ISPC user would write it. Vertices are gathered, or with -DSHUFFLE
// and a stride of 4 or 8 words, whole gangs are transposed.
#include "fixed_function.h"

#define INLINE static inline
#define FOR_EACH_LIGHT(j) for (uniform int j = 0; j < s->light_count; j++)
#define IS_POINT(j) (s->lights[j].position[3] != 0)
#define SHOWS(condition) any(condition)
#include "fixed_function.inc"

#define FLOAT(k) floatbits(WORD(k))

export void draw(const uniform State *uniform s, uniform int count, uniform int32 vertices[], uniform int32 firsts[],
                 uniform int32 seconds[]) {
    uniform int done = 0;
#ifdef SHUFFLE
    for (; done + programCount <= count; done += programCount) {
        int32 words[8];
#if STRIDE == 4
        aos_to_soa4(vertices + 4 * done, &words[0], &words[1], &words[2], &words[3]);
#else
        // Each transpose yields half a gang, with a vertex's two halves in neighbouring lanes.
        int32 a[4], b[4];
        aos_to_soa4(vertices + 8 * done, &a[0], &a[1], &a[2], &a[3]);
        aos_to_soa4(vertices + 8 * done + 4 * programCount, &b[0], &b[1], &b[2], &b[3]);
#define HALVES(k) \
    words[k] = shuffle(a[k], b[k], 2 * programIndex); \
    words[k + 4] = shuffle(a[k], b[k], 2 * programIndex + 1);
        HALVES(0) HALVES(1) HALVES(2) HALVES(3)
#endif
#define WORD(k) words[k]
#define PUT(i, result) ((uniform Result *uniform)firsts)[i] = result
        SHADE(done + programIndex);
#undef WORD
    }
#endif
    foreach (i = done ... count) {
#define WORD(k) vertices[STRIDE * i + (k)]
#define PUT(i, result) ((uniform Result *uniform)firsts)[i] = result
        SHADE(i);
    }
}
