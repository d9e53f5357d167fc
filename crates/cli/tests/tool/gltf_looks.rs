//! glTF's materials, in a render and in the render of a bake.

use serde_json::json;

use crate::builder::{Gltf, SQUARE};
use crate::folder::{BACKGROUND, BLUE, Folder, ORANGE, RED, WHITE};

/// `t.png` is the one pixel `texel`. Returns the warnings.
#[track_caller]
fn looks(texel: [u8; 4], expected: [u8; 4], change: impl FnOnce(&mut Gltf)) -> String {
    let (folder, mut gltf) = (Folder::new(), Gltf::new(&SQUARE));
    change(&mut gltf);
    let printed = folder.png("t.png", &[texel]).shows(gltf.save(&folder, "m.gltf"), [expected; 2]);
    folder.bakes_alike("m.gltf", "glb", "");
    printed
}

#[test]
fn emission_is_added_after_the_texture() {
    looks(RED, [255, 188, 0, 255], |gltf| {
        gltf.set_base_texture("t.png");
        gltf.material()["emissiveFactor"] = json!([0, 0.5, 0]);
    });
    looks(ORANGE, ORANGE, |gltf| {
        gltf.material()["pbrMetallicRoughness"]["baseColorFactor"] = json!([0, 0, 0, 1]);
        (gltf.material()["emissiveFactor"], gltf.material()["emissiveTexture"]) =
            (json!([1, 1, 1]), gltf.texture("t.png"));
    });
}

#[test]
fn a_mask_cuts_at_its_cutoff_and_hides_nothing_behind_it() {
    for (mode, cutoff, expected) in
        [("MASK", json!(null), BLUE), ("MASK", json!(0.1), RED), ("OPAQUE", json!(null), RED)]
    {
        looks([255, 0, 0, 40], expected, |gltf| {
            gltf.set_base_texture("t.png");
            (gltf.material()["alphaMode"], gltf.material()["alphaCutoff"]) = (mode.into(), cutoff);
            add_layer(gltf, -0.1, [0.0, 0.0, 1.0, 1.0]);
        });
    }
}

fn add_layer(gltf: &mut Gltf, z: f32, color: [f32; 4]) {
    let mode = if color[3] < 1.0 { "BLEND" } else { "OPAQUE" };
    let material = gltf.push(
        "materials",
        json!({ "alphaMode": mode, "pbrMetallicRoughness": { "baseColorFactor": color } }),
    );
    let positions = gltf.accessor(&SQUARE.map(|[x, y, _]| [x, y, z]));
    let primitives = gltf.json["meshes"][0]["primitives"].as_array_mut().unwrap();
    primitives.push(json!({ "attributes": { "POSITION": positions }, "material": material }));
}

#[test]
fn blended_faces_are_laid_from_far_to_near_in_linear_light() {
    // Half red, over half blue, over white: 0.75, 0.25 and 0.5. The green one is hidden.
    looks(WHITE, [225, 137, 188, 255], |gltf| {
        add_layer(gltf, 0.2, [1.0, 0.0, 0.0, 0.5]);
        add_layer(gltf, -0.1, [0.0, 1.0, 0.0, 0.5]);
        add_layer(gltf, 0.1, [0.0, 0.0, 1.0, 0.5]);
    });
}

#[test]
fn the_edge_between_two_blended_triangles_is_not_drawn_twice() {
    let (folder, mut gltf) = (Folder::new(), Gltf::new(&SQUARE));
    *gltf.material() = json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 0.5] } });
    let picture = folder.render(
        gltf.save(&folder, "m.gltf"),
        "--size 32x32 --eye 0,0,2 --fov 90 --lighting lambert",
    );
    assert!(
        (8..24).all(|x| picture[(x, 31 - x)] == picture[(10, 10)])
            && picture[(10, 10)].0 != BACKGROUND
    );
}

#[test]
fn specular_glossiness_gives_its_diffuse_colour() {
    looks(ORANGE, [200, 0, 0, 255], |gltf| {
        let glossy =
            json!({ "diffuseFactor": [1, 0, 0, 1], "diffuseTexture": gltf.texture("t.png") });
        *gltf.material() =
            json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": glossy } });
        gltf.json["extensionsRequired"] = json!(["KHR_materials_pbrSpecularGlossiness"]);
    });
}

#[test]
fn a_missing_texture_and_a_required_material_extension_are_warnings() {
    let printed = looks(RED, WHITE, |gltf| {
        gltf.set_base_texture("gone.png");
        gltf.json["extensionsRequired"] = json!(["KHR_materials_sheen"]);
    });
    assert!(
        printed.contains("warning: gone.png: ") && printed.contains("KHR_materials_sheen"),
        "{printed}"
    );
}
