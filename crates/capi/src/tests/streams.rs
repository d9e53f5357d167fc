//! Formats, geometry, transforms and threads.

use super::*;

#[test]
fn every_format_that_is_read() {
    let shader = white(&Scene::new(&[], Viewer::at([0.0; 3])));
    let bytes = bytemuck::cast::<_, [u8; 16]>(RGBA);
    let formats = [
        (VERTEXLIGHT_FORMAT_F32X3, Format::F32x3),
        (VERTEXLIGHT_FORMAT_F32X4, Format::F32x4),
        (VERTEXLIGHT_FORMAT_SNORM8X3, Format::Snorm8x3),
        (VERTEXLIGHT_FORMAT_SNORM16X3, Format::Snorm16x3),
        (VERTEXLIGHT_FORMAT_SINT16X3, Format::Sint16x3),
        (VERTEXLIGHT_FORMAT_HOMOGENEOUS, Format::Homogeneous),
    ];
    for (c_format, format) in formats {
        let [mut found, mut expected] = [[[9.0; 4]]; 2];
        Handle::new().shade(
            1,
            &[input(VERTEXLIGHT_IN_POSITIONS, &[bytes], c_format)],
            &[output(VERTEXLIGHT_OUT_EYE_POSITIONS, &mut found)],
        );
        let vertices = Vertices::from_positions(Input::bytes(&bytes, 16, 1, format.at(0)));
        shader
            .shade(vertices, Outputs::default().with_eye_positions(Output::packed4(&mut expected)))
            .unwrap();
        assert_eq!(found, expected);
    }
}

#[test]
fn planes_in_and_out() {
    let ([x, y, z], mut results) = (&POSITIONS, [[9.0_f32; 3]; 4]);
    let positions = vertexlight_input {
        role: VERTEXLIGHT_IN_POSITIONS,
        format: VERTEXLIGHT_FORMAT_PLANAR3,
        planes: [x.as_ptr(), y.as_ptr(), z.as_ptr(), null()],
        ..Default::default()
    };
    let planes = results.each_mut().map(|plane| plane.as_mut_ptr());
    Handle::new().shade(
        3,
        &[positions],
        &[vertexlight_output {
            role: VERTEXLIGHT_OUT_EYE_POSITIONS,
            format: VERTEXLIGHT_FORMAT_PLANAR4,
            planes,
            ..Default::default()
        }],
    );
    assert_eq!(results, [*x, *y, *z, [1.0; 3]]);
}

#[test]
fn every_output_of_geometry() {
    let viewport = [10.0, 20.0, 640.0, 480.0, 0.1, 0.9];
    let mut matrix = IDENTITY;
    matrix[3] = [0.5, 0.0, -3.0, 1.0];
    for (clip_space, projection) in (VERTEXLIGHT_CLIP_OPENGL..)
        .zip([Projection::opengl(&matrix), Projection::direct3d9(&matrix)])
    {
        let (handle, mut shader) = (Handle::new(), white(&Scene::new(&[], Viewer::at([0.0; 3]))));
        ok!(vertexlight_shader_set_projection(
            handle.0,
            clip_space,
            matrix.as_ptr().cast(),
            viewport.as_ptr()
        ));
        ok!(vertexlight_shader_set_model(handle.0, TURNED.as_ptr().cast(), null()));
        shader
            .set_projection(&projection.with_viewport([10.0, 20.0, 640.0, 480.0], [0.1, 0.9]))
            .and(shader.set_model(&TURNED))
            .unwrap();

        let [mut found, mut expected] = [([[[9.0; 4]; 3]; 4], [99_u8; 3]); 2];
        let roles = [
            VERTEXLIGHT_OUT_CLIP_POSITIONS,
            VERTEXLIGHT_OUT_WINDOW_POSITIONS,
            VERTEXLIGHT_OUT_EYE_POSITIONS,
            VERTEXLIGHT_OUT_EYE_NORMALS,
        ];
        let mut outputs = Vec::from_iter(
            roles.into_iter().zip(&mut found.0).map(|(role, values)| output(role, values)),
        );
        outputs.push(output_at(
            VERTEXLIGHT_OUT_CLIP_CODES,
            VERTEXLIGHT_FORMAT_U8,
            found.1.as_mut_ptr().cast(),
            1,
        ));
        let mut summary = vertexlight_clip_summary::default();
        ok!(vertexlight_shade(
            handle.0,
            3,
            inputs().as_ptr(),
            2,
            outputs.as_ptr(),
            5,
            &mut summary
        ));

        let [clip, window, eye, normals] =
            expected.0.each_mut().map(|values| Output::packed4(values));
        let outputs = Outputs::default()
            .with_clip_positions(clip)
            .with_window_positions(window)
            .with_eye_positions(eye)
            .with_eye_normals(normals);
        let codes = shader
            .shade_with_summary(vertices(), outputs.with_clip_codes(Output::codes(&mut expected.1)))
            .unwrap();
        assert_eq!((found, summary.all, summary.any), (expected, codes.all, codes.any));
        assert_ne!(codes.all, codes.any);

        for (count, codes) in [(0, ClipSummary::EMPTY), (3, codes)] {
            ok!(vertexlight_shade(handle.0, count, inputs().as_ptr(), 1, null(), 0, &mut summary));
            assert_eq!((summary.all, summary.any), (codes.all, codes.any));
        }
    }
}

#[test]
fn backends_and_transforms() {
    let names = (0..)
        .map(|index| made!(vertexlight_backend_name(index)))
        .take_while(|name| !name.is_null());
    assert_eq!(names.clone().count(), Backend::available().count());
    for name in names {
        ok!(vertexlight_shader_set_backend(Handle::new().0, name));
        let (mut results, matrix, down) = ([[9.0; 4]], IDENTITY.as_ptr().cast(), [[0_i8, -127, 0]]);
        let positions = input(VERTEXLIGHT_IN_POSITIONS, &[PLACE], VERTEXLIGHT_FORMAT_F32X3);
        ok!(vertexlight_transform(
            matrix,
            1,
            &positions,
            &output(VERTEXLIGHT_OUT_CLIP_POSITIONS, &mut results),
            name
        ));
        assert_eq!(results, [[0.3, 0.4, 2.0, 1.0]]);
        let normals = input(VERTEXLIGHT_IN_NORMALS, &down, VERTEXLIGHT_FORMAT_SNORM8X3);
        ok!(vertexlight_transform(
            matrix,
            1,
            &normals,
            &output(VERTEXLIGHT_OUT_EYE_NORMALS, &mut results),
            name
        ));
        assert!((results[0][1] + 1.0).abs() < 1e-6);
    }
}

/// Whether a call that is large enough to share gives what one thread does.
fn sharing_changes_nothing() -> bool {
    const COUNT: usize = 300_001;
    let handle = Handle::new();
    ok!(vertexlight_shader_set_opengl(
        handle.0,
        &vertexlight_default_opengl_state(),
        &vertexlight_default_opengl_light(0),
        1
    ));
    let normals = Vec::from_iter((0..COUNT).map(|i| [0.1, 0.2, (i as f32).sin()]));
    let inputs = [input(VERTEXLIGHT_IN_NORMALS, &normals, VERTEXLIGHT_FORMAT_F32X3), inputs()[4]];
    let [alone, shared] = [vertexlight_shade, vertexlight_par_shade].map(|shade| {
        let mut colors = vec![[f32::NAN; 4]; COUNT];
        ok!(shade(
            handle.0,
            COUNT,
            inputs.as_ptr(),
            2,
            &output(VERTEXLIGHT_OUT_COLOR, &mut colors),
            1,
            null_mut()
        ));
        colors
    });
    alone == shared && alone[1] != alone[4]
}

#[test]
fn threads_give_the_same_bits() {
    assert!(sharing_changes_nothing());
}

#[test]
#[cfg_attr(not(unix), ignore = "only Unix forks")]
fn a_forked_child_shades_without_its_parents_threads() {
    assert!(sharing_changes_nothing());
    // SAFETY: the child only computes and exits, and the alarm ends it if it hangs.
    #[cfg(unix)]
    unsafe {
        let (child, mut status) = (libc::fork(), -1);
        if child == 0 {
            libc::alarm(60);
            libc::_exit(i32::from(!sharing_changes_nothing()));
        }
        assert_eq!((libc::waitpid(child, &mut status, 0), status), (child, 0));
    }
}

#[test]
#[cfg_attr(
    not(all(target_os = "linux", target_pointer_width = "64")),
    ignore = "it asks for stacks that 64-bit Linux refuses"
)]
fn threads_that_cannot_start_are_done_without() {
    // Where the harness cannot start a thread for a test, it runs the test on its own.
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    again
        .args(["--exact", "tests::streams::threads_give_the_same_bits"])
        .env("RUST_MIN_STACK", (1_u64 << 60).to_string());
    let run = again.env("RUST_TEST_THREADS", "1").output().unwrap();
    assert!(
        run.status.success() && String::from_utf8_lossy(&run.stdout).contains("1 passed"),
        "{run:?}"
    );
}
