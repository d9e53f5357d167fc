//! glTF and GLB: the document, its nodes and its materials.

use std::collections::hash_map::Entry;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use glam::{Affine2, DMat4, Mat4, Vec3, Vec4};
use gltf::khr_lights_punctual::Kind;
use gltf::{Document, Glb};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};
use vertexlight::gltf::{Light, LightType};

use super::{MAX_ELEMENTS, files, gltf_mesh};
use crate::model::{Instance, Material, Model, Projection, Texture};

const SUPPORTED: [&str; 4] = [
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_texture_transform",
];

pub fn parse(bytes: Vec<u8>, folder: &Path, model: &mut Model) -> Result<()> {
    let (text, mut embedded) = if bytes.starts_with(b"glTF") {
        let claimed = bytes.get(8..12).map_or(u32::MAX, bytemuck::pod_read_unaligned) as usize;
        ensure!(
            (20..=bytes.len()).contains(&claimed),
            "it is truncated: its header claims {claimed} bytes, and it has {}",
            bytes.len()
        );
        let glb = Glb::from_slice(&bytes[..claimed])?;
        (files::decode(&glb.json).into_owned(), glb.bin.map(std::borrow::Cow::into_owned))
    } else {
        (files::decode(&bytes).into_owned(), None)
    };
    drop(bytes);
    let json: Value = serde_json::from_str(&text).context("its JSON is truncated or malformed")?;
    if let Some(name) = names(&json["extensionsRequired"]).find(|name| !SUPPORTED.contains(name)) {
        bail!("it requires the extension {name}, which is not supported");
    }
    gltf_mesh::check_indices(&json)?;
    let document = Document::from_json(serde_json::from_str(&text)?)?;
    note_unused(&json, model);

    let mut buffers = Vec::new();
    for buffer in document.buffers() {
        let data = match buffer.source() {
            gltf::buffer::Source::Bin => embedded.take().context("its binary chunk is missing")?,
            gltf::buffer::Source::Uri(uri) => fetch(uri, folder, model)?,
        };
        let (index, claimed) = (buffer.index(), buffer.length());
        ensure!(
            data.len() >= claimed,
            "buffer {index} is truncated: it claims {claimed} bytes, and has {}",
            data.len()
        );
        buffers.push(data);
    }

    let mut images = FxHashMap::default();
    for source in document.materials() {
        let mut material = material(&source, &json["materials"][model.materials.len()]);
        if let Some(info) = source.pbr_metallic_roughness().base_color_texture() {
            let index = info.texture().source().index();
            if let Entry::Vacant(entry) = images.entry(index) {
                let image = image(&json["images"][index], &document, &buffers, folder, model)
                    .with_context(|| format!("image {index}"))?;
                entry.insert(model.images.len());
                model.images.push(image);
            }
            material.texture = Some(texture(&info, images[&index], &json, model.materials.len()));
        }
        model.materials.push(material);
    }
    model.materials.push(Material { double_sided: false, ..Material::default() });
    model.materials.push(Material {
        double_sided: false,
        diffuse: Vec4::ONE,
        ..Material::default()
    });
    model.hierarchy = hierarchy(&json);
    place_nodes(&document, &buffers, model)
}

fn names(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// The object with only these properties.
fn only(object: &Value, keys: &[&str]) -> Value {
    Value::Object(
        keys.iter()
            .filter_map(|&key| Some((key.to_owned(), object.get(key)?.clone())))
            .collect::<Map<_, _>>(),
    )
}

fn hierarchy(json: &Value) -> Value {
    let mut kept = only(json, &["scene", "extras"]);
    let lists: [(_, &[_]); 3] = [
        (
            "nodes",
            &["name", "children", "matrix", "translation", "rotation", "scale", "camera", "extras"],
        ),
        ("scenes", &["name", "nodes", "extras"]),
        ("cameras", &["name", "type", "perspective", "orthographic", "extras"]),
    ];
    for (list, keys) in lists {
        if let Some(items) = json[list].as_array().filter(|items| !items.is_empty()) {
            kept[list] = items.iter().map(|item| only(item, keys)).collect();
        }
    }
    kept["asset"] = only(&json["asset"], &["copyright"]);
    kept
}

fn note_unused(json: &Value, model: &mut Model) {
    let lists = ["skins", "animations"]
        .into_iter()
        .filter(|list| json[list].as_array().is_some_and(|items| !items.is_empty()));
    let extensions = names(&json["extensionsUsed"]).filter(|name| !SUPPORTED.contains(name));
    let materials = json["materials"].as_array().into_iter().flatten();
    let maps = materials
        .flat_map(|material| [material, &material["pbrMetallicRoughness"]])
        .filter_map(Value::as_object)
        .flat_map(Map::keys);
    let maps = maps
        .map(String::as_str)
        .filter(|key| key.ends_with("Texture") && *key != "baseColorTexture");
    model.unused.extend(lists.chain(extensions).chain(maps).map(str::to_owned));
}

fn fetch(uri: &str, folder: &Path, model: &mut Model) -> Result<Vec<u8>> {
    if let Ok(data) = data_url::DataUrl::process(uri) {
        return Ok(data.decode_to_vec().context("a data URI is malformed")?.0);
    }
    files::read_beside(
        folder,
        &percent_encoding::percent_decode_str(uri).decode_utf8_lossy(),
        model,
    )
    .with_context(|| uri.to_owned())
}

fn image(
    json: &Value,
    document: &Document,
    buffers: &[Vec<u8>],
    folder: &Path,
    model: &mut Model,
) -> Result<crate::model::Image> {
    let view = json["bufferView"].as_u64().and_then(|index| document.views().nth(index as usize));
    let bytes = match (view, json["uri"].as_str()) {
        (Some(view), _) => gltf_mesh::view_bytes(&view, buffers)?.to_vec(),
        (None, uri) => fetch(uri.context("it has no source")?, folder, model)?,
    };
    files::image(bytes, "")
}

/// The nearest that a highlight comes to a metallic-roughness material.
fn material(source: &gltf::Material<'_>, json: &Value) -> Material {
    let pbr = source.pbr_metallic_roughness();
    let (diffuse, roughness) =
        (Vec4::from(pbr.base_color_factor()), pbr.roughness_factor().clamp(0.2, 1.0));
    // The factor of an emissive texture, which is not drawn, would make the whole surface glow.
    let glow = if source.emissive_texture().is_some() {
        0.0
    } else {
        source.emissive_strength().unwrap_or(1.0)
    };
    Material {
        diffuse,
        specular: Vec3::splat(0.5).lerp(diffuse.truncate(), pbr.metallic_factor())
            * (1.0 - roughness),
        emissive: Vec3::from(source.emissive_factor()) * glow,
        shininess: (2.0 / roughness.powi(4) - 2.0).max(1.0),
        texture: None,
        unlit: source.unlit(),
        double_sided: source.double_sided(),
        kept: only(json, &["name", "alphaMode", "alphaCutoff"]),
    }
}

fn texture(info: &gltf::texture::Info<'_>, image: usize, json: &Value, material: usize) -> Texture {
    let mut texture = Texture { uv_set: info.tex_coord() as usize, ..Texture::new(image) };
    if let Some(sampler) = info.texture().sampler().index() {
        texture.sampler =
            only(&json["samplers"][sampler], &["magFilter", "minFilter", "wrapS", "wrapT"]);
    }
    if let Some(transform) = info.texture_transform() {
        let extensions =
            &json["materials"][material]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"];
        texture.transform_json =
            only(&extensions["KHR_texture_transform"], &["offset", "rotation", "scale"]);
        texture.uv_set = transform.tex_coord().map_or(texture.uv_set, |set| set as usize);
        texture.transform = Affine2::from_scale_angle_translation(
            transform.scale().into(),
            -transform.rotation(),
            transform.offset().into(),
        );
    }
    texture
}

/// Walks the scene. Meshes are read when first met.
fn place_nodes(document: &Document, buffers: &[Vec<u8>], model: &mut Model) -> Result<()> {
    let roots = roots(document)?;
    let scene = document.default_scene().or(document.scenes().next());
    let mut stack: Vec<_> = scene
        .map_or(roots, |scene| scene.nodes().collect())
        .into_iter()
        .map(|node| (node, DMat4::IDENTITY))
        .collect();
    stack.reverse();
    if model.hierarchy["scenes"].is_null() {
        model.hierarchy["scenes"] =
            json!([{ "nodes": Vec::from_iter(stack.iter().map(|root| root.0.index())) }]);
    }

    let (mut meshes, mut seen, mut elements) =
        (FxHashMap::default(), vec![false; document.nodes().len()], 0);
    while let Some((node, parent)) = stack.pop() {
        ensure!(
            !std::mem::replace(&mut seen[node.index()], true),
            "node {} is in the scene twice",
            node.index()
        );
        let world = parent * Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
        if let Some(mesh) = node.mesh() {
            if let Entry::Vacant(entry) = meshes.entry(mesh.index()) {
                entry.insert(
                    gltf_mesh::read(&mesh, buffers, model)
                        .with_context(|| format!("mesh {}", mesh.index()))?,
                );
            }
            for part in meshes[&mesh.index()].clone() {
                elements +=
                    model.parts[part].triangles.len().max(model.parts[part].positions.len());
                ensure!(
                    elements <= MAX_ELEMENTS,
                    "it has more than {MAX_ELEMENTS} triangles or vertices"
                );
                model.instances.push(Instance { part, node: node.index(), world });
            }
        }
        model.lights.extend(node.light().map(|source| (light(&source), world)));
        model.camera = model.camera.or(node.camera().map(|camera| (projection(&camera), world)));
        stack.extend(Vec::from_iter(node.children()).into_iter().rev().map(|child| (child, world)));
    }
    if document.nodes().any(|node| node.mesh().is_some() && !seen[node.index()]) {
        model.unused.insert("meshes outside the default scene".into());
    }
    Ok(())
}

/// The nodes with no parent, once it is known that all of them form trees.
fn roots(document: &Document) -> Result<Vec<gltf::Node<'_>>> {
    let mut has_parent = vec![false; document.nodes().len()];
    for child in document.nodes().flat_map(|node| node.children()).map(|child| child.index()) {
        ensure!(
            !std::mem::replace(&mut has_parent[child], true),
            "node {child} has two parents, or is in a cycle"
        );
    }
    let roots: Vec<_> = document.nodes().filter(|node| !has_parent[node.index()]).collect();
    let (mut stack, mut reached) = (roots.clone(), 0);
    while let Some(node) = stack.pop() {
        reached += 1;
        stack.extend(node.children());
    }
    ensure!(reached == has_parent.len(), "its nodes form a cycle");
    Ok(roots)
}

fn light(source: &gltf::khr_lights_punctual::Light<'_>) -> Light {
    let plain = |light_type| Light {
        color: source.color(),
        intensity: source.intensity(),
        range: source.range(),
        ..Light::new(light_type)
    };
    match source.kind() {
        Kind::Directional => plain(LightType::Directional),
        Kind::Point => plain(LightType::Point),
        Kind::Spot { inner_cone_angle, outer_cone_angle } => Light {
            inner_cone_half_radians: inner_cone_angle,
            outer_cone_half_radians: outer_cone_angle,
            ..plain(LightType::Spot)
        },
    }
}

fn projection(camera: &gltf::Camera<'_>) -> Projection {
    match camera.projection() {
        gltf::camera::Projection::Perspective(view) => {
            Projection::Perspective { vertical_full_radians: view.yfov().into() }
        }
        gltf::camera::Projection::Orthographic(view) => {
            Projection::Orthographic { half_height: view.ymag().into() }
        }
    }
}
