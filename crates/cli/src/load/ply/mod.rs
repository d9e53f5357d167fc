//! PLY, ASCII and binary.

mod element;

use anyhow::{Context, Result, anyhow, ensure};
use glam::{Vec2, Vec4};
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{ElementDef, Encoding, Header};
use rustc_hash::FxHashMap;

use self::element::Element;
use super::files::Files;
use super::mesh::{self, Kind, Mesh};
use super::normals::Smoothing;
use super::text;
use crate::color;
use crate::model::{Material, Model, Part};
use crate::texture::Texture;

/// The header comment of a file whose colours already hold their light.
pub const BAKED_COMMENT: &str = "lighting baked by vertexlight";

/// Each list is empty, or has a value for each face or for each corner.
#[derive(Default)]
struct Faces {
    lengths: Vec<u32>,
    colors: Vec<Vec4>,
    /// Which of the header's textures each has.
    textures: Vec<Option<u32>>,
    corners: Vec<u32>,
    corner_uvs: Vec<Vec2>,
}

pub fn parse(bytes: Vec<u8>, files: &Files, model: &mut Model) -> Result<()> {
    let (header, body) =
        split(&bytes).context("it is truncated or not PLY: it has no \"end_header\"")?;
    let (mut declarations, mut textures, mut unlit) = (Vec::new(), Vec::new(), false);
    let parser = Parser::<Element>::new();
    for (number, line) in text::lines(&text::unmarked(header)) {
        match text::first_word(line) {
            (b"comment" | b"obj_info", comment) => {
                unlit |= bstr::join(" ", text::words(comment)) == BAKED_COMMENT.as_bytes();
                let (word, name) = text::first_word(comment);
                if word.eq_ignore_ascii_case(b"TextureFile") {
                    textures.push(text::file_name(name).to_vec());
                }
            }
            _ if line[0] == b'#' => {}
            _ => {
                let line = bstr::join(" ", text::words(line));
                ensure!(
                    parser.read_header_line(&String::from_utf8_lossy(&line)).is_ok(),
                    "line {number} is not a format, an element or a property"
                );
                declarations.extend(line.into_iter().chain(*b"\n"));
            }
        }
    }
    let header = parser.read_header(&mut Reader::new(&declarations[..]));
    let header =
        header.map_err(|_| anyhow!("its header lacks a line, or has one twice or out of order"))?;
    let (mut vertices, mut faces) = read_body(&header, body, model)?;
    drop(bytes);

    let is_mapped = !vertices.uvs.is_empty() || !faces.corner_uvs.is_empty();
    let texture = |name: &Vec<u8>| {
        let image = files.image(name, files.locate_loosely(&files.folder(), name), model)?;
        Some(Texture { image, ..Texture::default() })
    };
    let textures = Vec::from_iter(textures.iter().filter(|_| is_mapped).map(texture));
    if !faces.colors.is_empty() && !vertices.colors.is_empty() {
        model.unused.insert("face colours".into());
        faces.colors.clear();
    }
    let plain = Material {
        unlit,
        ..Material::plain(!vertices.colors.is_empty() || !faces.colors.is_empty())
    };
    model.add_material(plain.clone());
    let textured = |texture: Option<Texture>| {
        Some(model.add_material(Material {
            texture: Some(texture?),
            diffuse: Vec4::ONE,
            ..plain.clone()
        }) as u32)
    };
    let materials = Vec::from_iter(textures.into_iter().map(textured));
    (vertices.colors, faces.colors) = (linear(vertices.colors)?, linear(faces.colors)?);
    assemble(vertices, faces, &materials)?.finish(model)
}

fn read_body(header: &Header, mut body: &[u8], model: &mut Model) -> Result<(Part, Faces)> {
    let (parser, size) = (Parser::<Element>::new(), body.len());
    let is_data = |line: &&[u8]| line[0] != b'#' && !line.starts_with(b"comment");
    let mut lines = text::lines(body).map(|line| line.1).filter(is_data);
    let (mut points, mut vertices, mut faces) = (Vec::new(), Part::default(), Faces::default());
    for definition in
        header.elements.values().filter(|definition| !definition.properties.is_empty())
    {
        let (name, count) = (definition.name.as_str(), definition.count);
        ensure!(
            count.saturating_mul(definition.properties.len()) <= size,
            "it is truncated: its header claims {count} of \"{name}\", and it has {size} bytes of data"
        );
        super::check_size(count)?;
        let [normals, colors, uvs, corner_uvs] = [
            &["nx"][..],
            &["red", "diffuse_red"],
            &["s", "u", "texture_u", "texture_s"],
            &["texcoord"],
        ]
        .map(|names| has(definition, names));
        if name == "vertex" {
            ensure!(
                ["x", "y", "z"].iter().all(|axis| has(definition, &[axis])),
                "its vertices lack x, y or z"
            );
            vertices.uvs.resize(usize::from(uvs), Vec::new());
        } else if name != "face" && count > 0 {
            model.unused.insert(format!("\"{name}\" elements"));
        }
        for index in 1..=count {
            let element = match header.encoding {
                Encoding::Ascii => {
                    lines.next().and_then(|line| Element::from_line(line, definition))
                }
                Encoding::BinaryLittleEndian => {
                    parser.read_little_endian_element(&mut body, definition).ok()
                }
                Encoding::BinaryBigEndian => {
                    parser.read_big_endian_element(&mut body, definition).ok()
                }
            };
            let element = element
                .with_context(|| format!("{name} {index} of {count} is truncated or malformed"))?;
            if name == "vertex" {
                points.push(element.position);
                vertices.normals.extend(normals.then_some(element.normal));
                vertices.colors.extend(colors.then_some(element.color));
                vertices.uvs.iter_mut().for_each(|set| set.push(downwards(element.uv.into())));
            } else if name == "face" {
                if element.corners.len() < 3 {
                    model.unused.insert("points and lines".into());
                }
                faces.add(element, colors, corner_uvs);
            }
        }
    }
    let Part { origin, positions, .. } = mesh::located(&points);
    Ok((Part { origin, positions, ..vertices }, faces))
}

impl Faces {
    fn add(&mut self, face: Element, has_color: bool, has_uvs: bool) {
        self.lengths.push(face.corners.len() as u32);
        self.colors.extend(has_color.then_some(face.color));
        self.corners.extend(&face.corners);
        let is_mapped = !has_uvs || face.corner_uvs.len() == 2 * face.corners.len();
        self.textures.push(face.texture.try_into().ok().filter(|_| is_mapped));
        if has_uvs {
            self.corner_uvs.extend(face.corner_uvs.as_chunks().0.iter().copied().map(downwards));
            self.corner_uvs.resize(self.corners.len(), Vec2::ZERO);
        }
    }
}

fn downwards([u, v]: [f32; 2]) -> Vec2 {
    Vec2::new(u, 1.0 - v)
}

fn linear(mut colors: Vec<Vec4>) -> Result<Vec<Vec4>> {
    ensure!(colors.iter().all(|color| color.is_finite()), "a colour is not finite");
    if colors.iter().any(|color| color.truncate().max_element() > 1.5) {
        // Floats that count to 255.
        colors
            .iter_mut()
            .for_each(|color| *color = (color.truncate() / 255.0).extend(color.w.min(1.0)));
    }
    Ok(color::decode(&colors))
}

/// `materials` has the material of each texture that could be read.
fn assemble(mut vertices: Part, faces: Faces, materials: &[Option<u32>]) -> Result<Mesh> {
    let mut corners = faces.corners;
    if !faces.colors.is_empty() || !faces.corner_uvs.is_empty() {
        // A vertex is split wherever its faces give it different values.
        let mut colors = faces
            .lengths
            .iter()
            .zip(&faces.colors)
            .flat_map(|(&len, &color)| (0..len).map(move |_| color));
        let (mut known, mut originals, mut own_colors, mut own_uvs) =
            (FxHashMap::default(), Vec::new(), Vec::new(), Vec::new());
        for (index, corner) in corners.iter_mut().enumerate() {
            mesh::check_corners(&[[*corner; 3]], vertices.positions.len())?;
            let (color, uv) = (colors.next(), faces.corner_uvs.get(index).copied());
            let bits: ([u32; 4], [u32; 2]) =
                (bytemuck::cast(color.unwrap_or_default()), bytemuck::cast(uv.unwrap_or_default()));
            *corner = *known.entry((*corner, bits)).or_insert_with(|| {
                own_colors.extend(color);
                own_uvs.extend(uv);
                originals.push(*corner);
                originals.len() as u32 - 1
            });
        }
        vertices = vertices.select(&originals);
        if !own_colors.is_empty() {
            vertices.colors = own_colors;
        }
        if !own_uvs.is_empty() {
            vertices.uvs = vec![own_uvs];
        }
    }

    let (mut mesh, mut rest) = (Mesh::new(vertices), &corners[..]);
    for (&len, texture) in faces.lengths.iter().zip(faces.textures) {
        let textured = texture.and_then(|texture| *materials.get(texture as usize)?);
        // Beside a texture, colours are a coarse copy of it or a placeholder.
        let kind =
            Kind { material: textured.unwrap_or(0), has_uvs: true, has_colors: textured.is_none() };
        let face = rest.split_off(..len as usize).expect("each face has its corners");
        mesh.add_face(face, kind, Smoothing::ByAngle)?;
    }
    Ok(mesh)
}

fn has(definition: &ElementDef, names: &[&str]) -> bool {
    names.iter().any(|&name| definition.properties.contains_key(name))
}

/// The header, through its last line's end, and the rest.
fn split(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    // A binary body may begin with either byte, so the line of "ply" says how lines end.
    let start = bytes.windows(3).position(|word| word == b"ply")?;
    let mut after = bytes[start..].iter().skip_while(|byte| !b"\r\n".contains(byte));
    let line_end = if after.find(|&&byte| byte != b'\r')? == &b'\n' { b'\n' } else { b'\r' };
    let mut end = 0;
    bytes.split_inclusive(|&byte| byte == line_end).find_map(|line| {
        end += line.len();
        line.trim_ascii_start().starts_with(b"end_header").then(|| bytes.split_at(end))
    })
}
