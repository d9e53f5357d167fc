// The fixed-function race in C: shaped for gcc's vectoriser and glibc's vector exp2f and log2f, or
// with -DSCALAR the plain loop that engines have. gcc vectorises few strides, so -DTILED first
// copies the vertices to planes. With -DCOPY it only moves the same bytes.
#include <math.h>

#include "fixed_function.h"

#define uniform
#define INLINE static inline __attribute__((always_inline))
#define rsqrt(x) (1 / sqrtf(x))
#define rcp(x) (1 / (x))
#define select(condition, yes, no) ((condition) ? (yes) : (no))
INLINE float min(float a, float b) { return a < b ? a : b; }
INLINE float max(float a, float b) { return a > b ? a : b; }

#ifdef SCALAR
#define pow powf
#define FOR_EACH_LIGHT(j) for (int j = 0; j < s->light_count; j++)
#define IS_POINT(j) (s->lights[j].position[3] != 0)
#define SHOWS(condition) (condition)
#else
// The two floors keep the vector functions off their slow scalar paths.
#define pow(base, exponent) exp2f(max((exponent) * log2f(max(base, 1e-30f)), -60.f))
#undef select
INLINE float select_float(int condition, float yes, float no) { return condition ? yes : no; }
#define select(condition, yes, no) _Generic((yes), float: select_float(condition, yes, no), default: (condition) * (yes))
// Unrolled, so that the loop over the vertices is the inner one and has no branch.
#define FOR_EACH_LIGHT(j) _Pragma("GCC unroll 8") for (int j = 0; j < DIRECTIONALS + POINTS; j++)
#define IS_POINT(j) (j >= DIRECTIONALS)
#define SHOWS(condition) 1
#endif
#include "fixed_function.inc"

#ifdef TILED
enum { TILE = 128, USED = STRIDE < 9 ? STRIDE : 9 };
#define WORD(k) tile[(k) % USED][i].word
#define FLOAT(k) tile[(k) % USED][i].value
#else
#define WORD(k) vertices[STRIDE * i + (k)]
#define FLOAT(k) ((const float *)vertices)[STRIDE * i + (k)]
#endif
#define PUT(i, result) put((struct Result *)firsts + (i), &result)

#ifdef WHOLE_LOOP
// Field by field, since gcc does not vectorise the copy of a struct.
INLINE void put(struct Result *restrict to, const struct Result *restrict from) {
#define FOUR(field) to->field[0] = from->field[0], to->field[1] = from->field[1], to->field[2] = from->field[2], to->field[3] = from->field[3]
#ifndef N64
    FOUR(window);
#endif
#ifdef PROCESS_VERTICES
    to->specular = from->specular;
#else
    FOUR(clip), to->codes = from->codes;
#endif
    to->color = from->color, to->uv[0] = from->uv[0], to->uv[1] = from->uv[1];
}
#endif

void draw(const struct State *restrict s, int count, int32_t *restrict vertices, int32_t *restrict firsts,
          int32_t *restrict seconds) {
#ifdef COPY
    typedef int32_t Block __attribute__((vector_size(32), aligned(4)));
    for (long i = 0; i + 8 <= count; i += 8) {
        Block *from = (Block *)(vertices + STRIDE * i), sum = {0};
        for (int k = 0; k < STRIDE; k++) sum ^= from[k];
#if defined(WHOLE_LOOP)
        for (unsigned k = 0; k < sizeof(struct Result) / 4; k++) ((Block *)((struct Result *)firsts + i))[k] = sum;
#elif defined(IN_PLACE)
        for (int k = 0; k < 8; k++) vertices[STRIDE * (i + k) + COLOR_WORD] = sum[k];
#else
        *(Block *)(firsts + i) = sum;
#if defined(SEPARATE) || defined(TWO_SIDED)
        *(Block *)(seconds + i) = sum;
#endif
#endif
    }
#elif defined(TILED)
    for (long start = 0; start < count; start += TILE) {
        const long left = count - start < TILE ? count - start : TILE;
        union { int32_t word; float value; } tile[USED][TILE];
        for (long i = 0; i < left; i++) {
#pragma GCC unroll 9
            for (int k = 0; k < USED; k++) tile[k][i].word = vertices[STRIDE * i + k];
        }
#ifdef IN_PLACE
#undef STORE
#define STORE(i) firsts[i] = lit.first
        int32_t firsts[TILE];
#endif
#pragma GCC ivdep
        for (long i = 0; i < left; i++) {
            SHADE(i);
        }
#if defined(IN_PLACE)
        for (long i = 0; i < left; i++) vertices[STRIDE * i + COLOR_WORD] = firsts[i];
#elif defined(WHOLE_LOOP)
        firsts += TILE * sizeof(struct Result) / 4;
#else
        firsts += TILE, seconds += TILE;
#endif
        vertices += TILE * STRIDE;
    }
#else
#pragma GCC ivdep
    for (long i = 0; i < count; i++) {
        SHADE(i);
    }
#endif
}
