//! Each format and each command, on a plain square.

use std::path::Path;

use image::RgbImage;
use serde_json::{Value, json};

use crate::folder::{BACKGROUND, FRONT_VIEW, Folder, GRAY};

const SQUARE_OBJ: &str = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n";
const SQUARE_PLY: &str = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
    element face 1\nproperty list uchar int vertex_indices\nend_header\n-1 -1 0\n1 -1 0\n1 1 0\n-1 1 0\n4 0 1 2 3\n";
const HALVES: [[[f32; 3]; 3]; 2] = [
    [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0]],
    [[-1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]],
];

fn binary_stl(claimed: u32) -> Vec<u8> {
    let mut bytes = format!("{:79}\n", "solid but binary").into_bytes();
    bytes.extend(claimed.to_le_bytes());
    HALVES
        .iter()
        .for_each(|half| bytes.extend([&[0; 12], bytemuck::bytes_of(half), &[0; 2]].concat()));
    bytes
}

fn ascii_stl() -> String {
    let solid = |half: [[f32; 3]; 3]| {
        let corners = half.map(|[x, y, z]| format!("vertex {x} {y} {z}\n")).concat();
        format!("solid\nfacet normal 0 0 0\nouter loop\n{corners}endloop\nendfacet\nendsolid\n")
    };
    HALVES.map(solid).concat()
}

/// The square as a strip, with interleaved positions and texture coordinates in `my data.bin`.
fn gltf(folder: &Folder) -> Value {
    let strip: [[f32; 5]; 4] = [
        [-1.0, -1.0, 0.0, 0.0, 1.0],
        [1.0, -1.0, 0.0, 1.0, 1.0],
        [-1.0, 1.0, 0.0, 0.0, 0.0],
        [1.0, 1.0, 0.0, 1.0, 0.0],
    ];
    folder.write("my data.bin", bytemuck::bytes_of(&strip));
    json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "my%20data.bin", "byteLength": 80 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 80, "byteStride": 20 }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4, "min": [-1, -1, 0], "max": [1, 1, 0] },
            { "bufferView": 0, "byteOffset": 12, "componentType": 5126, "type": "VEC2", "count": 4 },
        ],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "mode": 5 }] }],
        "nodes": [{ "name": "parent", "children": [1], "scale": [-2, 2, 2] }, { "mesh": 0, "scale": [0.5, 0.5, 0.5] }],
        "scenes": [{ "nodes": [0] }],
    })
}

#[test]
fn every_format_draws_the_same_square_however_it_was_saved() {
    let folder = Folder::new();
    let expected = folder.write("a.obj", SQUARE_OBJ).render("a.obj", FRONT_VIEW);
    assert_eq!(
        [(10, 10), (29, 29), (9, 20), (20, 30)].map(|at| expected[at].0),
        [GRAY, GRAY, BACKGROUND, BACKGROUND]
    );

    let messy = |text: &str| {
        format!("\u{feff}\n{}", text.replace(' ', " \t").replace('\n', " # so\r\n\r\n"))
    };
    let (header, _) = SQUARE_PLY.split_once("-1 -1 0").unwrap();
    let mut binary_ply = header.replace("ascii", "binary_big_endian").into_bytes();
    binary_ply.extend(
        [HALVES[0].as_flattened(), &HALVES[1][2]].concat().iter().flat_map(|c| c.to_be_bytes()),
    );
    binary_ply.extend([4].into_iter().chain((0..4_i32).flat_map(i32::to_be_bytes)));
    let files = [
        ("café au lait.OBJ", messy(SQUARE_OBJ).into_bytes()),
        (
            "negative.obj",
            SQUARE_OBJ
                .replace("f 1 2 3 4", "mtllib gone.mtl\nusemtl x\nf -4 -3 \\\n-2 -1")
                .into_bytes(),
        ),
        (
            "backwards.obj",
            SQUARE_OBJ.replace("f 1 2 3 4", "vn 0 0 1\nf 4//1 3//1 2//1 1//1").into_bytes(),
        ),
        (
            "some normals.obj",
            SQUARE_OBJ.replace("f 1 2 3 4", "vn 1 0 0\nf 1//1 1//1 2//1\nf 1 2 3 4").into_bytes(),
        ),
        ("a.ply", SQUARE_PLY.into()),
        ("messy.Ply", messy(SQUARE_PLY).into_bytes()),
        ("old mac.ply", SQUARE_PLY.replace('\n', "\r").into_bytes()),
        ("old mac.obj", SQUARE_OBJ.replace('\n', "\r").into_bytes()),
        (
            "polyline.obj",
            SQUARE_OBJ.replace("f ", "v 2 2 0\nv 2 -2 0\nl 2 3 5 6\np 1 5 6\nf ").into_bytes(),
        ),
        ("binary.ply", binary_ply),
        ("a.stl", ascii_stl().into_bytes()),
        ("messy.STL", messy(&ascii_stl().to_uppercase()).into_bytes()),
        ("binary.stl", binary_stl(2)),
        ("mirrored.gltf", format!("\u{feff}{:#}", gltf(&folder)).into_bytes()),
    ];
    for (name, contents) in files {
        assert!(folder.write(name, contents).render(name, FRONT_VIEW) == expected, "{name}");
    }
}

#[test]
fn a_face_without_texture_coordinates_is_not_textured() {
    let folder = Folder::new();
    RgbImage::from_pixel(1, 1, [255, 0, 0].into()).save(folder.0.path().join("red.png")).unwrap();
    let faces = "mtllib a.mtl\nusemtl m\nvt 0 0\nf 1/1 2/1 3/1\nf 1 3 4";
    folder.write("a.obj", SQUARE_OBJ.replace("f 1 2 3 4", faces));
    let picture = folder.write("a.mtl", "newmtl m\nmap_Kd red.png\n").render("a.obj", FRONT_VIEW);
    assert_eq!([(26, 26), (13, 13)].map(|at| picture[at].0), [[255, 0, 0], [255; 3]]);
}

#[test]
fn a_concave_polygon_keeps_its_notch() {
    let folder = Folder::new();
    let picture = folder
        .write("a.obj", SQUARE_OBJ.replace("f 1 2 3 4", "v 0 -0.5 0\nf 3 5 4 1 2"))
        .render("a.obj", FRONT_VIEW);
    assert_eq!([(20, 15), (11, 20), (28, 20)].map(|at| picture[at].0), [BACKGROUND, GRAY, GRAY]);
}

#[test]
fn the_nearer_face_wins_and_edges_are_smoothed() {
    let near = "v -.3 -.3 1 1 0 0\nv .275 -.3 1 1 0 0\nv .275 .3 1 1 0 0\nv -.3 .3 1 1 0 0\nf -4 -3 -2 -1\n";
    let far = SQUARE_OBJ.replace(" 0\n", " 0 0 0 1\n").replace("1 2 3 4", "-4 -3 -2 -1");
    for text in [format!("{near}{far}"), format!("{far}{near}")] {
        let picture = Folder::new().write("a.obj", text).render("a.obj", FRONT_VIEW);
        assert_eq!(
            [24, 25, 26].map(|x| picture[(x, 20)].0),
            [[255, 0, 0], [188, 0, 188], [0, 0, 255]]
        );
    }
}

#[test]
fn textures_are_perspective_correct_and_multiply_the_light() {
    let folder = Folder::new();
    let texture =
        RgbImage::from_fn(64, 1, |x, _| if x < 32 { [255, 0, 0] } else { [0, 255, 0] }.into());
    texture.save(folder.0.path().join("two tone.png")).unwrap();
    // It recedes to the right, so its middle, at x = 0, is not halfway across its picture.
    let slanted = "mtllib a.mtl\nusemtl m\nv -1 -1 1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 1\nvt 0 0\nvt 1 0\nf 1/1 2/2 3/2 4/1\n";
    folder.write("a.obj", slanted).write("a.mtl", "newmtl m\nmap_Kd two tone.png\n");
    folder
        .run("bake", "a.obj", &format!("-o a.glb {}", FRONT_VIEW.replace("--size 40x40 ", "")))
        .unwrap();
    for (model, shading) in [("a.obj", "vertex"), ("a.obj", "pixel"), ("a.glb", "vertex")] {
        let picture = folder.render(model, &format!("{FRONT_VIEW} --shading {shading}"));
        // cos 45° in sRGB.
        assert_eq!(
            [18, 21].map(|x| picture[(x, 20)].0),
            [[219, 0, 0], [0, 219, 0]],
            "{model} per {shading}"
        );
    }
}

#[test]
fn a_highlight_between_vertices_shows_only_per_pixel() {
    let flags = "--size 40x40 --eye 0,0,2 --fov 90 --point 0,0,2:1 --ambient 0 --diffuse 0 --specular 1 --shininess 80 --lighting phong";
    let middle = |shading| {
        Folder::new()
            .write("a.obj", SQUARE_OBJ)
            .render("a.obj", &format!("{flags} --shading {shading}"))[(20, 20)][0]
    };
    assert!(middle("vertex") == 0 && middle("pixel") > 220);
}

#[test]
fn a_bake_is_not_lit_again_and_has_highlights_only_with_an_eye() {
    let folder = Folder::new();
    folder.write("a.obj", SQUARE_OBJ);
    for name in ["baked.glb", "baked.ply"] {
        // 0.25 and 0.5 in sRGB.
        for (eye, expected) in [("", 137), (" --eye 0,0,1e6", 188)] {
            folder
                .run(
                    "bake",
                    "a.obj",
                    &format!("-o {name} --directional 0,0,1:1 --ambient 0 --diffuse 0.25{eye}"),
                )
                .unwrap();
            assert_eq!(
                folder.render(name, "--size 40x40 --directional 1,0,0:9")[(20, 20)].0,
                [expected; 3],
                "{name}{eye}"
            );
        }
    }
}

#[test]
fn a_baked_gltf_keeps_its_hierarchy_lights_each_instance_and_names_its_losses() {
    let folder = Folder::new();
    let mut json = gltf(&folder);
    json["nodes"] = json!([{ "name": "parent", "children": [1, 2] }, { "mesh": 0 }, { "mesh": 0, "translation": [0, 0, -1], "rotation": [0, 1, 0, 0] }]);
    json["extensionsUsed"] = json!(["EXT_example"]);
    let printed = folder.write("a.gltf", json.to_string()).run(
        "bake",
        "a.gltf",
        "-o a.glb --directional 0,0,1:1 --ambient 0",
    );
    assert_eq!(printed.unwrap(), "warning: not kept: EXT_example\n");

    let baked = gltf::Gltf::from_slice(&folder.read("a.glb")).unwrap();
    let parent = baked.nodes().next().unwrap();
    assert_eq!(parent.name(), Some("parent"));
    let child = |node: gltf::Node<'_>| {
        let primitive = node.mesh().unwrap().primitives().next().unwrap();
        let reader = primitive.reader(|_| baked.blob.as_deref());
        assert!(primitive.material().unlit() && reader.read_tex_coords(0).is_some());
        (
            node.transform().decomposed().0[2],
            reader.read_colors(0).unwrap().into_rgb_u8().next().unwrap()[0],
        )
    };
    assert_eq!(Vec::from_iter(parent.children().map(child)), [(0.0, 179), (-1.0, 0)]);
}

#[test]
fn the_files_lights_and_camera_apply_and_are_exposed() {
    let folder = Folder::new();
    let mut json = gltf(&folder);
    json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [{ "type": "directional", "color": [0, 1, 0], "intensity": 90000 }] } });
    json["cameras"] = json!([{ "type": "orthographic", "orthographic": { "xmag": 4, "ymag": 4, "znear": 0, "zfar": 9 } }]);
    json["nodes"] = json!([{ "mesh": 0 }, { "camera": 0, "translation": [0, 0, 3], "extensions": { "KHR_lights_punctual": { "light": 0 } } }]);
    json["scenes"][0]["nodes"] = json!([0, 1]);
    let picture = folder
        .write("a.gltf", json.to_string())
        .render("a.gltf", "--size 40x40 --ambient 0 --lighting lambert");
    // 0.85 × 0.7 in sRGB.
    assert_eq!([14, 15].map(|x| picture[(x, 20)].0), [BACKGROUND, [0, 203, 0]]);
}

#[test]
fn computed_normals_keep_hard_edges_hard() {
    for (depth, vertices) in [("-2", 7), ("-0.2", 5)] {
        let folder = Folder::new();
        folder
            .write("a.obj", format!("{SQUARE_OBJ}v 2 0 {depth}\nf 2 5 3\n"))
            .run("bake", "a.obj", "-o a.ply")
            .unwrap();
        assert!(
            String::from_utf8_lossy(&folder.read("a.ply"))
                .contains(&format!("element vertex {vertices}\n"))
        );
    }
}

#[test]
fn the_first_picture_is_framed_in_any_units() {
    let folder = Folder::new();
    let scaled = |one: &str| {
        SQUARE_OBJ
            .replace("1 0\n", &format!("{one} 0\n"))
            .replace("v -1 ", &format!("v -{one} "))
            .replace("v 1 ", &format!("v {one} "))
    };
    let pictures = ["1e-9", "1e9"]
        .map(|one| folder.write("a.obj", scaled(one)).render("a.obj", "--size 40x40"));
    for picture in pictures.into_iter().chain([folder.render("", "--size 40x40")]) {
        let drawn = picture.pixels().filter(|pixel| pixel[0] > 120).count();
        assert!(
            drawn > 300
                && (0..40)
                    .all(|i| picture[(0, i)].0 == BACKGROUND && picture[(i, 0)].0 == BACKGROUND),
            "{drawn}"
        );
    }
}

#[test]
fn bad_files_get_one_line_that_names_the_cause() {
    let folder = Folder::new();
    folder.refuses("a.obj", "", "no triangles");
    folder.refuses("a.obj", SQUARE_OBJ.replace("3 4\n", "3 9\n"), "out of bounds");
    folder.refuses("a.obj", SQUARE_OBJ.replace(" 3 4\n", ""), "fewer than three corners");
    folder.refuses("a.obj", SQUARE_OBJ.replace("v 1 1", "v nan 1"), "not finite");
    folder.refuses("a.ply", SQUARE_PLY.replace("2 3\n", "2 4\n"), "uses vertex 4, but there are 4");
    folder.refuses(
        "a.ply",
        SQUARE_PLY.replace("vertex 4", "vertex 4000000000"),
        "claims 4000000000",
    );
    folder.refuses("a.ply", SQUARE_PLY.replace("4 0 1 2 3\n", ""), "truncated");
    folder.refuses("a.ply", SQUARE_PLY.replace("float y", "real y"), "line 5 is not");
    folder.refuses("a.stl", binary_stl(u32::MAX), "claims 4294967295 triangles");
    folder.refuses("a.stl", ascii_stl().strip_suffix("endsolid\n").unwrap(), "truncated");
    folder.refuses("a.glb", b"glTF\x02\0\0\0\xff\xff\xff\x7f", "claims 2147483647 bytes");
    folder.refuses("a.fbx", "", "must end in");
    let changes = [
        ("/nodes/1", json!({ "children": [0] }), "cycle"),
        ("/accessors/0/count", json!(4_000_000_000_u32), "4000000000"),
        ("/accessors/0/type", json!("VEC2"), "wrong type"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(7), "uses accessor 7"),
        ("/buffers/0/byteLength", json!(999), "truncated"),
        ("/buffers/0/uri", json!("http://localhost/a.bin"), "not a local file"),
        ("/buffers/0/uri", json!("."), "not a regular file"),
        ("/extensionsRequired", json!(["EXT_unheard_of"]), "requires the extension EXT_unheard_of"),
    ];
    for (pointer, value, cause) in changes {
        let mut json = gltf(&folder);
        json["extensionsRequired"] = json!([]);
        *json.pointer_mut(pointer).unwrap() = value;
        folder.refuses("a.gltf", json.to_string(), cause);
    }
}

#[test]
fn an_output_never_replaces_an_input_or_passes_the_size_limit() {
    let folder = Folder::new();
    assert!(
        folder
            .write("a.ply", SQUARE_PLY)
            .run("bake", "a.ply", "-o ./a.ply")
            .unwrap_err()
            .contains("would replace an input")
    );
    assert_eq!(folder.read("a.ply"), SQUARE_PLY.as_bytes());
    assert!(
        folder
            .run("render", "a.ply", "-o a.png --size 8193x1")
            .unwrap_err()
            .contains("from 1 to 8192")
    );
    assert_eq!(std::fs::read_dir(Path::new(folder.0.path())).unwrap().count(), 1);
}
