// What the contenders of the fixed-function race are given. Each is compiled for one state, as a
// shim would compile a loop for each state that it meets. These macros describe the state:
//
//   DIRECTIONALS, POINTS   the number of lights of each kind, in that order
//   DIRECT3D               Direct3D's rules and not OpenGL's: ranges, and N.L at most 1
//   SPOTS                  every point light has OpenGL's cone
//   SPECULAR, LOCAL_VIEWER, NORMALIZE, RESCALE
//   COLORS                 a vertex colour replaces the ambient and diffuse colours
//   SEPARATE, TWO_SIDED    a second output: the highlight, or the back side
//
// and these the vertices:
//
//   STRIDE                 the 32-bit words of one: position, normal, RGBA8 colour, and the rest
//   SNORM8                 the normal is three bytes in one word
//   IN_PLACE               the result replaces the colour
//   SOFTWARE_GL, N64, PROCESS_VERTICES   a whole vertex loop, over the structs below
//
// Each defines draw(state, count, vertices, firsts, seconds).

#ifdef ISPC
typedef int8 int8_t;
typedef int16 int16_t;
typedef int32 int32_t;
#else
#include <stdint.h>
#endif

struct Light {
    float position[4];  // w = 0: xyz is the unit vector towards the light
    float halfway[3];   // of a directional light under a far viewer
    float ambient[3];   // of a point light; a directional light's is in the scene's
    float diffuse[3], specular[3], attenuation[3], range;
    float axis[3], cos_cutoff, exponent;
};

struct State {
    float model[4][4], normal_matrix[3][3], clip[4][4];  // rows
    float ambient[3];
    float material[3];  // ambient and diffuse, where vertex colours do not replace them
    float shininess;
    float faintest;  // below this N.H, no highlight shows
    float window_scale[3], window_offset[3], fog_end, fog_scale;
    int light_count;
    struct Light lights[8];
};

#if defined(SOFTWARE_GL)
struct Result {
    float clip[4], window[4];
    int32_t color, codes;
    float uv[2];
};
#elif defined(N64)
// A vertex is three 16-bit coordinates and a flag, two 16-bit texture coordinates, and a normal.
struct Result {
    float clip[4];
    int32_t color, codes;  // alpha is the fog factor
    float uv[2];
};
#elif defined(PROCESS_VERTICES)
struct Result {
    float window[4];
    int32_t color, specular;  // the specular alpha is the fog factor
    float uv[2];
};
#endif

#if defined(SOFTWARE_GL) || defined(N64) || defined(PROCESS_VERTICES)
#define WHOLE_LOOP
#endif

#ifdef SNORM8
#define COLOR_WORD 4
#else
#define COLOR_WORD 6
#endif

#ifdef DIRECT3D
#define VIEWER_Z -1
#else
#define VIEWER_Z 1
#endif

#define ROW(m, i, x, y, z) (m[i][0] * x + m[i][1] * y + m[i][2] * z)
