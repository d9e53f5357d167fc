//! Where a glTF file's vertices are.

use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder, PointAttribute,
};
use optimesh::{indexcodec, vertexcodec};
use serde_json::json;

use crate::builder::{Gltf, SQUARE, TRIANGLE};
use crate::folder::{Folder, WHITE};

#[track_caller]
fn has_points(gltf: &mut Gltf, expected: &[[f64; 3]]) {
    let folder = Folder::new();
    folder.has_points(gltf.save(&folder, "m.gltf"), expected);
    folder.run("bake", "m.gltf", "-o m.glb").unwrap();
    folder.has_points("m.glb", expected);
}

fn moved([x, y, z]: [f64; 3]) -> [[f64; 3]; 3] {
    TRIANGLE
        .map(|point| point.map(f64::from))
        .map(|point| [point[0] + x, point[1] + y, point[2] + z])
}

#[test]
fn what_does_not_bear_on_the_picture_causes_no_refusal() {
    let (folder, mut gltf) = (Folder::new(), Gltf::new(&SQUARE));
    gltf.attribute("_BATCHID", &[[0.0_f32]; 6]);
    gltf.push("scenes", json!({ "name": "Empty" }));
    gltf.push("animations", json!({ "channels": [{ "target": { "path": "pointer" } }] }));
    gltf.push("materials", json!({ "alphaMode": 7 }));
    gltf.push("meshes", json!({ "primitives": "none" }));
    gltf.json["nodes"][0]["camera"] = gltf
        .push("cameras", json!({ "type": "orthographic", "perspective": { "yfov": 1 } }))
        .into();
    let printed = folder.shows(gltf.save(&folder, "m.gltf"), [WHITE; 2]);
    assert!(
        printed.ends_with("warning: not drawn: _BATCHID, animations\n")
            && printed.contains("node 0: its camera"),
        "{printed}"
    );
}

#[test]
fn joints_place_a_skinned_mesh_and_its_own_node_does_not() {
    let mut gltf = Gltf::new(&TRIANGLE);
    gltf.attribute("JOINTS_0", &[[0_u8, 1, 0, 0]; 3]);
    gltf.attribute("WEIGHTS_0", &[[0.75_f32, 0.25, 0.0, 0.0]; 3]);
    let binds =
        [0.0, -4.0].map(|y| glam::Mat4::from_translation([0.0, y, 0.0].into()).to_cols_array());
    gltf.json["skins"] =
        json!([{ "joints": [1, 2], "inverseBindMatrices": gltf.accessor(&binds) }]);
    gltf.json["nodes"] = json!([{ "mesh": 0, "skin": 0, "translation": [5, 0, 0] }, { "translation": [0, 0, 2], "children": [2] }, { "translation": [4, 0, 0] }]);
    has_points(&mut gltf, &moved([1.0, -1.0, 2.0]));
}

#[test]
fn morph_weights_are_the_nodes_or_else_the_meshs() {
    let mut gltf = Gltf::new(&TRIANGLE);
    let (indices, values) = (gltf.view(&[2]), gltf.view(bytemuck::bytes_of(&[0.0_f32, 2.0, 0.0])));
    let sparse = json!({ "count": 1, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } });
    let target = gltf.push(
        "accessors",
        json!({ "componentType": 5126, "type": "VEC3", "count": 3, "sparse": sparse }),
    );
    gltf.primitive()["targets"] = json!([{ "POSITION": target }]);
    gltf.json["meshes"][0]["weights"] = json!([0.5]);
    gltf.json["scenes"][0]["nodes"] =
        json!([0, gltf.push("nodes", json!({ "mesh": 0, "weights": [2] }))]);
    has_points(&mut gltf, &[[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 2.0, 0.0], [0.0, 5.0, 0.0]]);
}

#[test]
fn each_gpu_instance_is_placed_inside_its_node() {
    let mut gltf = Gltf::new(&TRIANGLE);
    let attributes = json!({ "TRANSLATION": gltf.accessor(&[[-3.0_f32, 0.0, 0.0], [0.0; 3]]), "SCALE": gltf.accessor(&[[1.0_f32; 3]; 2]) });
    gltf.json["nodes"][0] = json!({ "mesh": 0, "translation": [0, 7, 0], "extensions": { "EXT_mesh_gpu_instancing": { "attributes": attributes } } });
    has_points(&mut gltf, [moved([-3.0, 7.0, 0.0]), moved([0.0, 7.0, 0.0])].as_flattened());
}

#[test]
fn quantized_positions_may_be_plain_or_normalised() {
    for (normalized, scale) in [(false, 0.01), (true, 327.67)] {
        let mut gltf = Gltf::new(&TRIANGLE);
        gltf.attribute("POSITION", &TRIANGLE.map(|point| point.map(|c| 100 * c as i16)));
        gltf.json["accessors"][2]["normalized"] = normalized.into();
        gltf.json["nodes"][0]["scale"] = json!([scale, scale, scale]);
        gltf.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
        has_points(&mut gltf, &moved([0.0; 3]));
    }
}

#[test]
fn meshopt_views_are_decompressed() {
    let mut gltf = Gltf::new(&[[0.0; 3]; 3]);
    let indices = gltf.accessor(&[[9_u32]; 3]);
    gltf.primitive()["indices"] = indices.into();
    let (mut vertices, mut triangles) = ([0; 512], [0; 512]);
    let lengths = [
        vertexcodec::encode_vertex_buffer(&mut vertices, bytemuck::bytes_of(&TRIANGLE), 3, 12),
        indexcodec::encode_index_buffer(&mut triangles, &[0, 1, 2]),
    ];
    for (view, bytes, stride, mode) in [
        (0, &vertices[..lengths[0]], 12, "ATTRIBUTES"),
        (indices, &triangles[..lengths[1]], 4, "TRIANGLES"),
    ] {
        let source = gltf.view(bytes);
        let mut extension = gltf.json["bufferViews"][source].clone();
        (extension["byteStride"], extension["count"], extension["mode"]) =
            (stride.into(), 3.into(), mode.into());
        gltf.json["bufferViews"][view]["extensions"] =
            json!({ "EXT_meshopt_compression": extension });
    }
    gltf.json["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
    has_points(&mut gltf, &moved([0.0; 3]));
}

#[test]
fn draco_meshes_are_decompressed() {
    let (mut mesh, mut positions) = (draco_core::Mesh::new(), PointAttribute::new());
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 3);
    positions.buffer_mut().write(0, bytemuck::bytes_of(&TRIANGLE));
    mesh.add_attribute(positions);
    mesh.add_face([0_u32, 1, 2].map(Into::into));
    let (mut encoder, mut encoded) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut encoded).unwrap();

    let mut gltf = Gltf::new(&[[0.0; 3]; 3]);
    let extension =
        json!({ "bufferView": gltf.view(encoded.data()), "attributes": { "POSITION": 0 } });
    gltf.primitive()["extensions"] = json!({ "KHR_draco_mesh_compression": extension });
    gltf.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    has_points(&mut gltf, &moved([0.0; 3]));
}

#[test]
fn a_mesh_with_no_normals_is_flat() {
    let (a, b) = ([0.0, -1.0, 0.1], [0.0, 1.0, 0.1]);
    let (folder, mut gltf) =
        (Folder::new(), Gltf::new(&[a, b, [-1.0, 0.0, 0.0], b, a, [1.0, 0.0, 0.0]]));
    let vertices = folder.baked_vertices(gltf.save(&folder, "m.gltf"), "");
    assert!(
        vertices.len() == 6
            && vertices.iter().all(|vertex| (vertex.normal.x.abs() - 0.0995).abs() < 1e-3)
    );
}

/// A card of grass has normals that point up, and a little backwards.
#[test]
fn authored_normals_are_left_alone() {
    let (folder, mut gltf) = (Folder::new(), Gltf::new(&SQUARE));
    gltf.attribute("NORMAL", &[[0.0_f32, 0.9998, -0.02]; 6]);
    let picture = folder.render(
        gltf.save(&folder, "m.gltf"),
        "--size 9x9 --eye 0,0,5 --directional 0,1,0:1 --ambient 0",
    );
    assert_eq!(picture[(4, 4)].0, [255; 3]);
}

#[test]
fn a_camera_has_its_near_plane_and_its_shape() {
    let (folder, mut gltf) = (Folder::new(), Gltf::new(&SQUARE));
    gltf.json["scenes"][0]["nodes"] =
        json!([0, gltf.push("nodes", json!({ "camera": 0, "translation": [0, 0, 2] }))]);
    for (near, is_seen) in [(1.9, true), (2.1, false)] {
        gltf.json["cameras"] = json!([{ "type": "perspective", "perspective": { "yfov": 0.1, "aspectRatio": 16, "znear": near } }]);
        let printed = folder.run("render", gltf.save(&folder, "m.gltf"), "-o out.png").unwrap();
        assert_eq!(printed.contains("nothing is in view"), !is_seen);
        assert_eq!(image::image_dimensions(folder.path("out.png")).unwrap(), (1024, 64));
    }
    // A square picture still shows the lens's whole width of 3.2.
    gltf.json["cameras"][0]["perspective"]["znear"] = 1.into();
    let picture = folder.render(gltf.save(&folder, "m.gltf"), "--size 32x32");
    assert!(picture[(5, 16)][0] < 50 && picture[(6, 16)][0] > 150);
}

#[test]
fn a_fault_is_named_by_its_node_and_a_limit_is_checked_first() {
    let (folder, mut gltf) = (Folder::new(), Gltf::new(&vec![[0.0; 3]; 300_000]));
    gltf.json["meshes"][0]["primitives"] = vec![gltf.primitive().clone(); 1001].into();
    folder.refuses(
        "m.gltf",
        folder.read(gltf.save(&folder, "m.gltf")),
        "more than 100000000 triangles",
    );
    gltf.json["nodes"][0]["scale"] = "large".into();
    folder.refuses("m.gltf", gltf.json.to_string(), "node 0 is malformed");
}
