// One vertex of the fixed-function race, for ISPC and for C. The file that includes this supplies
// `uniform`, `rsqrt`, `rcp`, `min`, `max`, `select`, `pow`, INLINE, FOR_EACH_LIGHT, IS_POINT and SHOWS.

struct Sum {
    float r, g, b;
};

#define ADD(sum, color, weight) \
    sum.r += color[0] * (weight); \
    sum.g += color[1] * (weight); \
    sum.b += color[2] * (weight)

INLINE int32_t to_byte(float value) { return (int32_t)(min(value, 1.f) * 255 + 0.5f); }

INLINE int32_t pack(float r, float g, float b) { return to_byte(r) | to_byte(g) << 8 | to_byte(b) << 16; }

INLINE float signed_byte(int32_t word, uniform int byte) { return (word << (24 - 8 * byte) >> 24) * (1.f / 127); }

INLINE float lambert(float cosine) {
#ifdef DIRECT3D
    cosine = min(cosine, 1.f);
#endif
    return max(cosine, 0.f);
}

struct Lit {
    int32_t first, second;
    float depth;
};

INLINE struct Lit light_vertex(const uniform struct State *uniform s, float x, float y, float z, float u, float v,
                               float w, int32_t color) {
    float px = ROW(s->model, 0, x, y, z) + s->model[0][3];
    float py = ROW(s->model, 1, x, y, z) + s->model[1][3];
    float pz = ROW(s->model, 2, x, y, z) + s->model[2][3];
    float nx = ROW(s->normal_matrix, 0, u, v, w);
    float ny = ROW(s->normal_matrix, 1, u, v, w);
    float nz = ROW(s->normal_matrix, 2, u, v, w);
#ifdef NORMALIZE
    float scale = rsqrt(nx * nx + ny * ny + nz * nz);
    nx *= scale; ny *= scale; nz *= scale;
#endif
#ifdef LOCAL_VIEWER
    float inverse = -rsqrt(px * px + py * py + pz * pz);
    float vx = px * inverse, vy = py * inverse, vz = pz * inverse;
#else
    uniform float vx = 0, vy = 0, vz = VIEWER_Z;
#endif

    struct Sum lit = {s->ambient[0], s->ambient[1], s->ambient[2]}, shine = {0, 0, 0};
    struct Sum back = lit, back_shine = shine;
    FOR_EACH_LIGHT(j) {
        const uniform struct Light *uniform light = &s->lights[j];
        float lx = light->position[0], ly = light->position[1], lz = light->position[2], attenuation = 1;
#if POINTS
        if (IS_POINT(j)) {
            lx -= px; ly -= py; lz -= pz;
            float d2 = lx * lx + ly * ly + lz * lz;
            float k = rsqrt(d2);
            lx *= k; ly *= k; lz *= k;
            attenuation = rcp(light->attenuation[0] + light->attenuation[1] * d2 * k + light->attenuation[2] * d2);
#ifdef DIRECT3D
            attenuation = select(d2 <= light->range * light->range, attenuation, 0.f);
#endif
#ifdef SPOTS
            float rho = -(lx * light->axis[0] + ly * light->axis[1] + lz * light->axis[2]);
            if (!SHOWS(rho >= light->cos_cutoff)) continue;
            attenuation *= select(rho >= light->cos_cutoff, pow(rho, light->exponent), 0.f);
#endif
            ADD(lit, light->ambient, attenuation);
#ifdef TWO_SIDED
            ADD(back, light->ambient, attenuation);
#endif
        }
#endif
        float nl = nx * lx + ny * ly + nz * lz;
        ADD(lit, light->diffuse, lambert(nl) * attenuation);
#ifdef TWO_SIDED
        ADD(back, light->diffuse, lambert(-nl) * attenuation);
#endif
#ifdef SPECULAR
#if POINTS || defined(LOCAL_VIEWER)
        float hx = lx + vx, hy = ly + vy, hz = lz + vz;
        float nh = (nx * hx + ny * hy + nz * hz) * rsqrt(hx * hx + hy * hy + hz * hz);
#else
        float nh = nx * light->halfway[0] + ny * light->halfway[1] + nz * light->halfway[2];
#endif
#ifdef TWO_SIDED
        nh = select(nl > 0, nh, -nh);
        if (SHOWS(nh > s->faintest)) {
            float highlight = select(nh > s->faintest, pow(nh, s->shininess) * attenuation, 0.f);
            ADD(shine, light->specular, select(nl > 0, highlight, 0.f));
            ADD(back_shine, light->specular, select(nl > 0, 0.f, highlight));
        }
#else
        if (SHOWS((nl > 0) & (nh > s->faintest))) {
            float highlight = select((nl > 0) & (nh > s->faintest), pow(nh, s->shininess) * attenuation, 0.f);
            ADD(shine, light->specular, highlight);
        }
#endif
#endif
    }

#ifdef COLORS
    float r = (color & 255) * (1.f / 255), g = (color >> 8 & 255) * (1.f / 255), b = (color >> 16 & 255) * (1.f / 255);
    int32_t alpha = color >> 24 << 24;
#else
    uniform float r = s->material[0], g = s->material[1], b = s->material[2];
    uniform int32_t alpha = (int32_t)0xFF000000;
#endif
    struct Lit result;
    result.depth = pz;
#ifdef SEPARATE
    result.first = pack(lit.r * r, lit.g * g, lit.b * b) | alpha;
    result.second = pack(shine.r, shine.g, shine.b);
#else
    result.first = pack(lit.r * r + shine.r, lit.g * g + shine.g, lit.b * b + shine.b) | alpha;
    result.second = pack(back.r * r + back_shine.r, back.g * g + back_shine.g, back.b * b + back_shine.b) | alpha;
#endif
    return result;
}

#ifdef WHOLE_LOOP
// All of a result but its texture coordinates.
INLINE struct Result finish_vertex(const uniform struct State *uniform s, float x, float y, float z, struct Lit lit) {
    struct Result result;
    float cx = ROW(s->clip, 0, x, y, z) + s->clip[0][3], cy = ROW(s->clip, 1, x, y, z) + s->clip[1][3];
    float cz = ROW(s->clip, 2, x, y, z) + s->clip[2][3], cw = ROW(s->clip, 3, x, y, z) + s->clip[3][3];
    int32_t fog = to_byte(max((s->fog_end - max(lit.depth, -lit.depth)) * s->fog_scale, 0.f)) << 24;
    result.color = lit.first;
#ifndef PROCESS_VERTICES
    result.clip[0] = cx; result.clip[1] = cy; result.clip[2] = cz; result.clip[3] = cw;
    result.codes = select(cx < -cw, 1, 0) | select(cx > cw, 2, 0) | select(cy < -cw, 4, 0) | select(cy > cw, 8, 0) |
                   select(cz < -cw, 16, 0) | select(cz > cw, 32, 0);
#endif
#ifndef N64
    float rhw = rcp(cw);
    result.window[0] = cx * rhw * s->window_scale[0] + s->window_offset[0];
    result.window[1] = cy * rhw * s->window_scale[1] + s->window_offset[1];
    result.window[2] = cz * rhw * s->window_scale[2] + s->window_offset[2];
    result.window[3] = rhw;
#endif
#if defined(N64)
    result.color = (lit.first & 0xFFFFFF) | fog;
#elif defined(PROCESS_VERTICES)
    result.specular = lit.second | fog;
#endif
    return result;
}
#endif

// Reads vertex i with WORD(k) and FLOAT(k), which the includer defines, and writes its results.
#if defined(N64)
#define SHADE(i) \
    int32_t xy = WORD(0), uv = WORD(2), normal = WORD(3); \
    float x = xy << 16 >> 16, y = xy >> 16, z = WORD(1) << 16 >> 16; \
    struct Lit lit = light_vertex(s, x, y, z, signed_byte(normal, 0), signed_byte(normal, 1), signed_byte(normal, 2), 0); \
    struct Result result = finish_vertex(s, x, y, z, lit); \
    result.uv[0] = (uv << 16 >> 16) * (1.f / 32); \
    result.uv[1] = (uv >> 16) * (1.f / 32); \
    PUT(i, result)
#elif defined(WHOLE_LOOP)
#define SHADE(i) \
    float x = FLOAT(0), y = FLOAT(1), z = FLOAT(2); \
    struct Result result = finish_vertex(s, x, y, z, light_vertex(s, x, y, z, FLOAT(3), FLOAT(4), FLOAT(5), WORD(6))); \
    result.uv[0] = FLOAT(STRIDE - 2); \
    result.uv[1] = FLOAT(STRIDE - 1); \
    PUT(i, result)
#else
#ifdef SNORM8
#define NORMAL signed_byte(WORD(3), 0), signed_byte(WORD(3), 1), signed_byte(WORD(3), 2)
#else
#define NORMAL FLOAT(3), FLOAT(4), FLOAT(5)
#endif
#if defined(IN_PLACE)
#define STORE(i) vertices[STRIDE * (i) + COLOR_WORD] = lit.first
#elif defined(SEPARATE) || defined(TWO_SIDED)
#define STORE(i) firsts[i] = lit.first; seconds[i] = lit.second
#else
#define STORE(i) firsts[i] = lit.first
#endif
#define SHADE(i) \
    struct Lit lit = light_vertex(s, FLOAT(0), FLOAT(1), FLOAT(2), NORMAL, WORD(COLOR_WORD)); \
    STORE(i)
#endif
