//! A bake looks like the model, and one that an earlier release made still opens.

use serde_json::json;

use crate::builder::Gltf;
use crate::folder::{Folder, ORANGE};

const CORNERS: &str = "v 1 1 1\nv 1 -1 -1\nv -1 1 -1\nv -1 -1 1\n";
const OUTWARDS: &str = "f 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n";
const INWARDS: &str = "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

#[test]
fn a_solid_bakes_as_it_renders_from_every_side_however_it_is_wound() {
    for faces in [OUTWARDS, INWARDS, &format!("{INWARDS}{OUTWARDS}")] {
        let folder = Folder::new();
        folder.write("m.obj", format!("{CORNERS}{faces}"));
        for (extension, view) in
            ["glb", "ply"].into_iter().flat_map(|format| [(format, ""), (format, "--eye -3,-2,-5")])
        {
            folder.bakes_alike("m.obj", extension, view);
        }
    }
}

#[test]
fn an_open_or_muddled_surface_keeps_both_sides_in_glb_and_the_seen_side_in_ply() {
    for faces in ["f 1 3 2\nf 1 2 4\n", "f 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\n"] {
        let folder = Folder::new();
        folder.write("m.obj", format!("{CORNERS}{faces}"));
        for (extension, view) in [("glb", ""), ("glb", "--eye -3,-2,-5"), ("ply", "")] {
            folder.bakes_alike("m.obj", extension, view);
        }
    }
}

#[test]
fn a_sheet_gets_a_back_and_a_closed_solid_does_not() {
    let sheets = (1..30).map(|size| (format!("v 0 0 0\nv {size} 0 0\nv 0 {size} 0\nf 1 2 3"), 2));
    for (text, primitives) in sheets.chain([(format!("{CORNERS}{OUTWARDS}"), 1)]) {
        let folder = Folder::new();
        folder.write("m.obj", &text).run("bake", "m.obj", "-o m.glb").unwrap();
        let baked = gltf::Gltf::from_slice(&folder.read("m.glb")).unwrap();
        assert_eq!(baked.meshes().flat_map(|mesh| mesh.primitives()).count(), primitives, "{text}");
    }
}

#[test]
fn primitives_that_share_a_buffer_or_an_image_do_not_each_copy_it() {
    let points = Vec::from_iter(
        (0..30_000).map(|i| [(i / 3 + usize::from(i % 3 == 1)) as f32, f32::from(i % 3 == 2), 0.0]),
    );
    let (folder, mut gltf) = (Folder::new(), Gltf::new(&points));
    let first = gltf.primitive().clone();
    for index in 0..100 {
        let (mut primitive, texture) =
            (first.clone(), gltf.texture(&format!("{}t.png", "./".repeat(index as usize))));
        primitive["indices"] =
            gltf.accessor(&[0, 1, 2].map(|corner: u32| [3 * index + corner])).into();
        primitive["material"] = gltf
            .push("materials", json!({ "pbrMetallicRoughness": { "baseColorTexture": texture } }))
            .into();
        gltf.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(primitive);
    }
    gltf.json["meshes"][0]["primitives"].as_array_mut().unwrap().remove(0);
    folder.png("t.png", &[ORANGE]).run("bake", gltf.save(&folder, "m.gltf"), "-o m.glb").unwrap();
    let baked = gltf::Gltf::from_slice(&folder.read("m.glb")).unwrap();
    assert!(baked.images().len() == 1 && baked.accessors().all(|accessor| accessor.count() == 3));
}

/// `stored/` has what release 0.1.0 baked from `model.obj`, and how it rendered each bake.
#[test]
fn files_that_the_first_release_baked_render_as_they_did() {
    let stored = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    for extension in ["glb", "ply"] {
        let (folder, name) = (Folder::new(), format!("baked.{extension}"));
        let found = folder
            .write(&name, std::fs::read(stored.join(&name)).unwrap())
            .render(&name, "--size 48x36");
        let expected = image::open(stored.join(format!("{name}.png"))).unwrap().into_rgb8();
        assert!(found.iter().zip(expected.iter()).all(|(a, b)| a.abs_diff(*b) <= 1), "{name}");
    }
}
