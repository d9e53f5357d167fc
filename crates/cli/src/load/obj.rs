//! OBJ and MTL.

use std::cell::RefCell;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3, Vec4};

use super::{files, polygon};
use crate::color;
use crate::model::{Material, Model, Part, Texture};

pub fn parse(bytes: Vec<u8>, folder: &Path, model: &mut Model) -> Result<()> {
    let (text, options) = (clean(&bytes, model)?, tobj::LoadOptions::default());
    let shared = RefCell::new(&mut *model);
    let (objects, materials) = tobj::load_obj_buf(&mut text.as_bytes(), &options, |name| {
        let (model, name) = (&mut **shared.borrow_mut(), name.to_string_lossy());
        let library = files::read_beside(folder, &name, model)
            .and_then(|bytes| Ok(tobj::load_mtl_buf(&mut clean(&bytes, model)?.as_bytes())?));
        Ok(library.unwrap_or_else(|error| {
            model.warnings.push(format!("{name}: {error}; its materials are left gray"));
            Default::default()
        }))
    })?;

    let mut images = rustc_hash::FxHashMap::default();
    for mtl in materials? {
        let mut material = material(&mtl, model);
        // Options come before the name.
        if let Some(map) = &mtl.diffuse_texture {
            let name =
                if map.starts_with('-') { map.rsplit(' ').next().unwrap_or(map) } else { map };
            if !images.contains_key(name) {
                images.insert(name.to_owned(), image(folder, name, model)?);
            }
            material.texture = images[name].map(Texture::new);
        }
        model.materials.push(material);
    }
    let plain = model.materials.len();
    model.materials.push(Material::default());
    model.materials.push(Material { diffuse: Vec4::ONE, ..Material::default() });
    // The parser gives a corner that names no normal or texture coordinate another corner's.
    let faces = || text.lines().filter_map(|line| line.strip_prefix("f "));
    let trust_normals = faces().all(|face| names_every(face, NORMAL));
    let mut mapped = faces().map(|face| names_every(face, TEXTURE_COORDINATE));
    for tobj::Model { mesh, .. } in objects {
        let faces: Vec<_> = corners_of_faces(&mesh).zip(&mut mapped).collect();
        for has_uvs in [true, false] {
            let alike = faces.iter().filter(|face| face.1 == has_uvs).map(|face| face.0.clone());
            let mut part = part(&mesh, alike, trust_normals, has_uvs)?;
            part.material =
                mesh.material_id.unwrap_or(plain + usize::from(!part.colors.is_empty()));
            model.parts.extend((!part.triangles.is_empty()).then_some(part));
        }
    }
    Ok(())
}

// Places in a corner, such as `1/2/3`.
const TEXTURE_COORDINATE: usize = 1;
const NORMAL: usize = 2;

fn names_every(face: &str, place: usize) -> bool {
    face.split(' ')
        .all(|corner| corner.split('/').nth(place).is_some_and(|index| !index.is_empty()))
}

/// Where each face lies in the mesh's indices.
fn corners_of_faces(mesh: &tobj::Mesh) -> impl Iterator<Item = Range<usize>> {
    // A mesh of triangles alone lists no arities.
    let arities = mesh.face_arities.iter().map(|&arity| arity as usize).chain(std::iter::repeat(3));
    arities.scan(0, |end, arity| {
        *end += arity;
        (*end <= mesh.indices.len()).then(|| *end - arity..*end)
    })
}

fn clean(bytes: &[u8], model: &mut Model) -> Result<String> {
    let mut text = String::with_capacity(bytes.len());
    for line in files::clean_lines(&files::decode(bytes)) {
        if let Some(continued) = line.strip_suffix(" \\") {
            text += &format!("{continued} ");
            continue;
        }
        let start = text.rfind('\n').map_or(0, |newline| newline + 1);
        text += &line;
        // The parser goes by the count of corners alone, so it would draw a long line as a face,
        // and drop a face that was cut short.
        let mut words = text[start..].split(' ');
        match words.next() {
            Some("l" | "p") => {
                model.unused.insert("points and lines".into());
                text.truncate(start);
                continue;
            }
            Some("f") => ensure!(
                words.count() >= 3,
                "the face {:?} has fewer than three corners",
                &text[start..]
            ),
            _ => {}
        }
        text.push('\n');
    }
    Ok(text)
}

/// `None` if the file is missing, as it so often is.
fn image(folder: &Path, name: &str, model: &mut Model) -> Result<Option<usize>> {
    match files::read_beside(folder, name, model) {
        Ok(bytes) => model.images.push(files::image(bytes, name).with_context(|| name.to_owned())?),
        Err(error) => {
            model.warnings.push(format!("{name}: {error}; the texture is left out"));
            return Ok(None);
        }
    }
    Ok(Some(model.images.len() - 1))
}

fn material(mtl: &tobj::Material, model: &mut Model) -> Material {
    let others = [
        &mtl.ambient_texture,
        &mtl.specular_texture,
        &mtl.normal_texture,
        &mtl.shininess_texture,
        &mtl.dissolve_texture,
    ];
    if others.iter().any(|map| map.is_some()) {
        model.unused.insert("textures other than map_Kd".into());
    }
    let (default, alpha) = (Material::default(), mtl.dissolve.unwrap_or(1.0));
    let plain = if mtl.diffuse_texture.is_some() { Vec3::ONE } else { default.diffuse.truncate() };
    // Below 2 the illumination model has no highlight, and neither has a shininess of 0.
    let shines =
        mtl.illumination_model.is_none_or(|illum| illum >= 2) && mtl.shininess != Some(0.0);
    Material {
        diffuse: mtl.diffuse.map_or(plain, Vec3::from).extend(alpha),
        specular: mtl.specular.filter(|_| shines).map_or(Vec3::ZERO, Vec3::from),
        emissive: mtl.emissive.map_or(Vec3::ZERO, Vec3::from),
        shininess: mtl.shininess.unwrap_or(default.shininess),
        kept: serde_json::json!({ "name": mtl.name, "alphaMode": if alpha < 1.0 { "BLEND" } else { "OPAQUE" } }),
        ..default
    }
}

/// One vertex for each different corner.
fn part(
    mesh: &tobj::Mesh,
    faces: impl Iterator<Item = Range<usize>>,
    trust_normals: bool,
    trust_uvs: bool,
) -> Result<Part> {
    let (positions, normals): (&[Vec3], &[Vec3]) =
        (bytemuck::cast_slice(&mesh.positions), bytemuck::cast_slice(&mesh.normals));
    let (colors, uvs): (&[Vec3], &[Vec2]) =
        (bytemuck::cast_slice(&mesh.vertex_color), bytemuck::cast_slice(&mesh.texcoords));
    let white = if mesh.vertex_color.iter().any(|&channel| channel > 1.5) { 255.0 } else { 1.0 };
    let complete = |indices: &[u32]| indices.len() == mesh.indices.len();
    let (has_normals, has_uvs) = (
        trust_normals && complete(&mesh.normal_indices),
        trust_uvs && complete(&mesh.texcoord_indices),
    );

    let mut part = Part { uvs: vec![Vec::new(); usize::from(has_uvs)], ..Part::default() };
    let mut known = rustc_hash::FxHashMap::default();
    let mut vertex = |part: &mut Part, corner: usize| {
        let (normal, uv) = (
            has_normals.then(|| mesh.normal_indices[corner] as usize),
            has_uvs.then(|| mesh.texcoord_indices[corner] as usize),
        );
        let position = mesh.indices[corner] as usize;
        *known.entry((position, normal, uv)).or_insert_with(|| {
            part.positions.push(positions[position]);
            part.normals
                .extend(normal.map(|index| normals.get(index).copied().unwrap_or_default()));
            part.colors.extend(
                (colors.len() == positions.len()).then(|| (colors[position] / white).extend(1.0)),
            );
            if let Some(index) = uv {
                part.uvs[0]
                    .push(uvs.get(index).map_or(Vec2::ZERO, |uv| Vec2::new(uv.x, 1.0 - uv.y)));
            }
            part.positions.len() as u32 - 1
        })
    };
    let mut corners = Vec::new();
    for face in faces {
        corners.clear();
        corners.extend(face.map(|corner| vertex(&mut part, corner)));
        polygon::add(&mut part, &corners)?;
    }
    ensure!(part.colors.iter().all(|color| color.is_finite()), "a vertex colour is not finite");
    part.colors = color::decode(&part.colors);
    Ok(part)
}
