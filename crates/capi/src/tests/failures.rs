//! Each failure names its cause, and changes nothing.

use super::*;

const POINTER: u32 = VERTEXLIGHT_BAD_POINTER;
const ENUM: u32 = VERTEXLIGHT_BAD_ENUM;
const PARAMETER: u32 = VERTEXLIGHT_BAD_PARAMETER;
const STREAM: u32 = VERTEXLIGHT_BAD_STREAM;

/// Gives `failures` a shader, and checks that they leave it as it was.
#[track_caller]
fn refused<const N: usize>(
    failures: impl FnOnce(&Handle) -> [((u32, String), u32, &'static str); N],
) {
    let handle = Handle::new();
    ok!(vertexlight_shader_set_scene(
        handle.0,
        &vertexlight_scene { ambient: GRAY, ..Default::default() },
        null(),
        0
    ));
    for (found, status, message) in failures(&handle) {
        assert_eq!(found, (status, message.to_owned()));
    }
    handle.matches(&white(&Scene::new(&[], Viewer::at([0.0; 3])).with_ambient(GRAY)));
}

/// A copy of a struct, with some fields changed.
macro_rules! with {
    ($value:expr, $($($field:ident).+ = $new:expr),*) => {{
        let mut value = $value;
        $(value.$($field).+ = $new;)*
        value
    }};
}

#[test]
fn of_pointers_and_names() {
    let scene = vertexlight_scene::default();
    refused(|&Handle(shader)| {
        [
            (
                outcome!(vertexlight_shader_new(null_mut())),
                POINTER,
                "created is null or misaligned",
            ),
            (
                outcome!(vertexlight_shader_set_scene(null_mut(), &scene, null(), 0)),
                POINTER,
                "shader is null or misaligned",
            ),
            (
                outcome!(vertexlight_shader_set_model(shader, null(), null())),
                POINTER,
                "model is null or misaligned",
            ),
            (
                outcome!(vertexlight_shader_set_scene(shader, &scene, null(), 1)),
                POINTER,
                "lights is null or misaligned",
            ),
            (
                outcome!(vertexlight_wgsl_parameters(
                    shader,
                    &Default::default(),
                    null_mut(),
                    null_mut()
                )),
                POINTER,
                "size is null or misaligned",
            ),
            (
                outcome!(vertexlight_shader_set_backend(shader, c"gpu".as_ptr())),
                ENUM,
                "this CPU has no backend of that name",
            ),
            (
                outcome!(vertexlight_shader_set_light(shader, 0, &vertexlight_default_light())),
                PARAMETER,
                "light 0: the shader has only 0 lights",
            ),
        ]
    });
}

#[test]
fn of_a_light_that_is_left_partly_zero() {
    let good = made!(vertexlight_default_light());
    let point = with!(good, kind = VERTEXLIGHT_LIGHT_POINT);
    refused(|&Handle(shader)| {
        let set = |light| {
            outcome!(vertexlight_shader_set_scene(
                shader,
                &Default::default(),
                [good, light].as_ptr(),
                2
            ))
        };
        [
            (set(with!(good, kind = 0)), ENUM, "light 1: kind cannot be 0"),
            (set(with!(good, cone_kind = 8)), ENUM, "light 1: cone_kind cannot be 8"),
            (set(with!(good, range_kind = 3)), ENUM, "light 1: range_kind cannot be 3"),
            (
                set(with!(point, attenuation = [0.0; 3])),
                PARAMETER,
                "light 1: attenuation is all 0; for no fading, give 1, 0, 0",
            ),
            (
                set(with!(point, range = 5.0)),
                PARAMETER,
                "light 1: range is set, but range_kind is 0",
            ),
            (
                set(with!(point, range_kind = VERTEXLIGHT_RANGE_HARD)),
                PARAMETER,
                "light 1: range_kind is set, but range is 0",
            ),
            (set(with!(point, cone = RGB)), PARAMETER, "light 1: cone is set, but cone_kind is 0"),
            (
                set(with!(point, cone_axis = RGB)),
                PARAMETER,
                "light 1: cone_axis is set, but cone_kind is 0",
            ),
            (
                set(with!(point, cone_kind = 1, cone_axis = RGB)),
                PARAMETER,
                "light 1: cone_kind is set, but the cone's width is 0",
            ),
            (
                set(with!(point, cone_kind = 1, cone = RGB)),
                PARAMETER,
                "light 1: spot direction must be longer than zero, found 0",
            ),
            (
                set(with!(good, specular = RGB)),
                PARAMETER,
                "light 1: specular is set, but has_specular is 0",
            ),
            (
                set(with!(good, reserved = [1; _])),
                PARAMETER,
                "light 1: reserved must be 0; if it is, the program needs a newer library",
            ),
        ]
    });
}

#[test]
fn of_a_scene_or_a_material() {
    let (scene, good) = (vertexlight_scene::default(), made!(vertexlight_default_material()));
    refused(|&Handle(shader)| {
        let set_scene = |scene| outcome!(vertexlight_shader_set_scene(shader, &scene, null(), 0));
        let set_back = |back| {
            outcome!(vertexlight_shader_set_material(shader, &with!(good, diffuse = RGB), &back))
        };
        [
            (set_scene(with!(scene, normals = 3)), ENUM, "scene: normals cannot be 3"),
            (
                set_scene(with!(scene, harmonics = RGB.as_ptr())),
                PARAMETER,
                "scene: harmonics is set, but harmonics_kind is 0",
            ),
            (set_back(with!(good, model = 0)), ENUM, "back material: model cannot be 0"),
            (
                set_back(with!(good, ambient_source = 6)),
                ENUM,
                "back material: ambient_source cannot be 6",
            ),
            (
                set_back(with!(good, ambient = RGB)),
                PARAMETER,
                "back material: ambient is set, but has_ambient is 0",
            ),
            (
                set_back(with!(good, has_alpha = 0)),
                PARAMETER,
                "back material: alpha is set, but has_alpha is 0",
            ),
            (
                outcome!(vertexlight_shader_set_fog(shader, &Default::default())),
                ENUM,
                "fog: kind cannot be 0",
            ),
        ]
    });
}

#[test]
fn of_an_apis_state() {
    let (gl, d3d, scene) = (
        made!(vertexlight_default_opengl_state()),
        made!(vertexlight_default_direct3d9_state()),
        vertexlight_scene::default(),
    );
    let vertex_light = vertexlight_unity_light {
        kind: VERTEXLIGHT_UNITY_VERTEX,
        color: RGBA,
        ..Default::default()
    };
    refused(|&Handle(shader)| {
        let set_gl = |state| outcome!(vertexlight_shader_set_opengl(shader, &state, null(), 0));
        let set_d3d = |state| outcome!(vertexlight_shader_set_direct3d9(shader, &state, null(), 0));
        let set_unity = |light| outcome!(vertexlight_shader_set_unity(shader, &scene, &light, 1));
        [
            (
                set_gl(Default::default()),
                PARAMETER,
                "OpenGL state: it must start as vertexlight_default_opengl_state()",
            ),
            (set_gl(with!(gl, fog_mode = 1)), ENUM, "OpenGL state: fog_mode cannot be 1"),
            (
                set_gl(with!(gl, back.shininess = -1.0)),
                PARAMETER,
                "back material: shininess must be finite and at least 0, found -1",
            ),
            (
                outcome!(vertexlight_shader_set_opengl(shader, &gl, &Default::default(), 1)),
                PARAMETER,
                "light 0: it must start as vertexlight_default_opengl_light()",
            ),
            (
                set_d3d(Default::default()),
                PARAMETER,
                "Direct3D state: it must start as vertexlight_default_direct3d9_state()",
            ),
            (
                set_d3d(with!(d3d, ambient_source = 3)),
                ENUM,
                "Direct3D state: ambient_source cannot be 3",
            ),
            (
                outcome!(vertexlight_shader_set_direct3d9(shader, &d3d, &Default::default(), 1)),
                ENUM,
                "light 0: light_type cannot be 0",
            ),
            (
                outcome!(vertexlight_shader_set_gltf(shader, &scene, &Default::default(), 1)),
                PARAMETER,
                "light 0: it must start as vertexlight_default_gltf_light()",
            ),
            (
                set_unity(with!(vertex_light, kind = VERTEXLIGHT_UNITY_POINT)),
                PARAMETER,
                "light 0: its kind needs range, which is 0",
            ),
            (set_unity(vertex_light), PARAMETER, "light 0: its kind needs matrix_v, which is 0"),
            (
                set_unity(with!(vertex_light, matrix_v = bytemuck::cast(IDENTITY))),
                PARAMETER,
                "light 0: its kind needs atten, which is 0",
            ),
        ]
    });
}

#[test]
fn of_streams() {
    let mut results = [[7.0; 4]; 3];
    let (color, [positions, normals, ..]) = (output(VERTEXLIGHT_OUT_COLOR, &mut results), inputs());
    let planes = [RGB.as_ptr(); 4];
    let planar = vertexlight_input {
        role: normals.role,
        format: VERTEXLIGHT_FORMAT_PLANAR3,
        planes,
        ..Default::default()
    };
    refused(|handle| {
        let (read, write) = (
            |input| handle.shade(3, &[positions, input], &[color]),
            |output| handle.shade(3, &inputs(), &[output]),
        );
        let ambiguous = "normals: stride 0 is ambiguous; give 12 for tightly packed elements, or VERTEXLIGHT_FLAG_CONSTANT to repeat one";
        [
            (read(with!(normals, stride = 0)), STREAM, ambiguous),
            (
                read(with!(normals, stride = 3)),
                STREAM,
                "normals: the stride of 3 is shorter than the element's 12 bytes",
            ),
            (
                read(with!(normals, flags = VERTEXLIGHT_FLAG_CONSTANT)),
                STREAM,
                "normals: it is a constant, but has a stride of 12",
            ),
            (
                read(with!(normals, planes = planes)),
                STREAM,
                "normals: it has planes, but not a planar format",
            ),
            (
                read(with!(planar, format = 0)),
                STREAM,
                "normals: it has planes, but not a planar format",
            ),
            (
                read(with!(planar, stride = 4)),
                STREAM,
                "normals: a planar format takes planes, and no data, stride or constant flag",
            ),
            (
                read(with!(planar, planes = [null(); 4])),
                POINTER,
                "normals: plane 0 is null or misaligned",
            ),
            (read(with!(normals, data = null())), POINTER, "normals: data is null or misaligned"),
            (read(with!(normals, format = 0)), ENUM, "normals: format cannot be 0"),
            (
                read(with!(normals, role = VERTEXLIGHT_OUT_COLOR)),
                ENUM,
                "input 1: role cannot be 65",
            ),
            (read(positions), STREAM, "positions: the call has two streams in this role"),
            (
                read(with!(normals, role = VERTEXLIGHT_IN_COLORS)),
                STREAM,
                "output: cannot be computed without normals",
            ),
            (
                write(with!(color, flags = VERTEXLIGHT_FLAG_CONSTANT)),
                ENUM,
                "output: flags cannot be 8",
            ),
            (
                write(with!(color, stride = 0)),
                STREAM,
                "output: the stride of 0 is shorter than the element's 16 bytes",
            ),
            (
                write(with!(color, role = VERTEXLIGHT_OUT_CLIP_POSITIONS)),
                STREAM,
                "clip positions: cannot be computed without a projection, from set_projection",
            ),
            (handle.shade(3, &inputs(), &[]), STREAM, "the call has no output"),
            (
                outcome!(vertexlight_transform(
                    IDENTITY.as_ptr().cast(),
                    3,
                    &normals,
                    &color,
                    null()
                )),
                STREAM,
                "no transform leads from normals to output",
            ),
        ]
    });

    let planar_color = vertexlight_output {
        role: color.role,
        format: planar.format,
        planes: [color.data.cast(); 4],
        ..Default::default()
    };
    for (input, output) in [(normals, color), (planar, planar_color)] {
        let (status, message) = Handle::new().shade(usize::MAX / 3, &[input], &[output]);
        assert!(
            status == STREAM && message.starts_with("output: the last element ends at byte"),
            "{message}"
        );
    }
    assert_eq!(results, [[7.0; 4]; 3]);
}
