// What every contender in C or ISPC is given. One of these macros picks the workload, so that each
// is compiled for exactly the work at hand:
//
//   PHONG, BLINN   planar floats in and out
//   SPOT           Phong, with glTF's cone on every light
//   COLORS         Phong, with a vertex colour that multiplies ambient and diffuse
//   TWO_SIDED      Phong, with a second colour from the reversed normal and a back material
//   INTERLEAVED    Phong, from 32-byte vertices to RGBA8
//   NORMALS, CLIP  the stand-alone transforms
//
// Each defines shade(scene, count, src, dst).
//   src: position x, y, z, normal x, y, z, colour r, g, b; or the interleaved vertices.
//   dst: r, g, b, back r, g, b; or x, y, z, w; or the RGBA8 words.

struct Light {
    float position[4];  // w = 0: xyz is the unit vector towards the light
    float color[3];
    float attenuation[3];  // constant, linear, quadratic
    float axis[3];         // unit, the way the light travels
    float cos_inner, cos_outer;
};

struct Scene {
    float model[4][4], normal_matrix[3][3];  // rows
    float eye[3], ambient[3], diffuse[3], specular[3], shininess;
    float back_ambient[3], back_diffuse[3], back_specular[3];
    int light_count;
    struct Light lights[8];
};
