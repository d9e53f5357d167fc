//! PLY, ASCII and binary.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3, Vec4};
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{ElementDef, Encoding, Property, PropertyAccess, PropertyAccessResult};

use super::{files, polygon};
use crate::color;
use crate::model::{Material, Model, Part};

/// The header comment of a file whose colours already hold their light.
pub const BAKED_COMMENT: &str = "lighting baked by vertexlight";

/// A vertex or a face.
#[derive(Default)]
struct Element {
    position: Vec3,
    normal: Vec3,
    color: Vec4,
    uv: Vec2,
    corners: Vec<u32>,
}

impl PropertyAccess for Element {
    fn new() -> Self {
        Self { color: Vec4::ONE, ..Self::default() }
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        /// A negative index becomes one that is out of range.
        fn indices<T: TryInto<u32>>(list: Vec<T>) -> Vec<u32> {
            list.into_iter().map(|index| index.try_into().unwrap_or(u32::MAX)).collect()
        }
        let white = match property {
            Property::Float(_) | Property::Double(_) => 1.0,
            Property::UShort(_) => 65535.0,
            _ => 255.0,
        };
        let (slot, unit) = match name {
            "x" => (&mut self.position.x, 1.0),
            "y" => (&mut self.position.y, 1.0),
            "z" => (&mut self.position.z, 1.0),
            "nx" => (&mut self.normal.x, 1.0),
            "ny" => (&mut self.normal.y, 1.0),
            "nz" => (&mut self.normal.z, 1.0),
            "s" | "u" | "texture_u" => (&mut self.uv.x, 1.0),
            "t" | "v" | "texture_v" => (&mut self.uv.y, 1.0),
            "red" | "diffuse_red" => (&mut self.color[0], white),
            "green" | "diffuse_green" => (&mut self.color[1], white),
            "blue" | "diffuse_blue" => (&mut self.color[2], white),
            "alpha" => (&mut self.color[3], white),
            "vertex_indices" | "vertex_index" => {
                self.corners = match property {
                    Property::ListChar(list) => indices(list),
                    Property::ListUChar(list) => indices(list),
                    Property::ListShort(list) => indices(list),
                    Property::ListUShort(list) => indices(list),
                    Property::ListInt(list) => indices(list),
                    Property::ListUInt(list) => list,
                    _ => return PropertyAccessResult::UnsupportedType,
                };
                return PropertyAccessResult::Set;
            }
            _ => return PropertyAccessResult::Ignored,
        };
        let Some(value) = property.to_f32_lossy() else {
            return PropertyAccessResult::UnsupportedType;
        };
        *slot = value / unit;
        PropertyAccessResult::Set
    }
}

pub fn parse(bytes: Vec<u8>, _folder: &Path, model: &mut Model) -> Result<()> {
    let (header, mut body) =
        split(&bytes).context("it is truncated or not PLY: it has no \"end_header\"")?;
    let parser = Parser::<Element>::new();
    let is_comment = |line: &String| line.starts_with("comment") || line.starts_with("obj_info");
    let (comments, lines): (Vec<_>, Vec<_>) =
        files::clean_lines(&files::decode(header)).partition(is_comment);
    let header = parser.read_header(&mut Reader::new((lines.join("\n") + "\n").as_bytes()))?;
    let text = if header.encoding == Encoding::Ascii { files::decode(body) } else { "".into() };
    let mut lines = files::clean_lines(&text).filter(|line| !is_comment(line));

    let (mut part, mut faces, mut face_colors) = (Part::default(), Vec::new(), Vec::new());
    for definition in header.elements.values() {
        let (name, count) = (&definition.name, definition.count);
        let least = count.saturating_mul(definition.properties.len().max(1));
        ensure!(
            least <= bytes.len(),
            "it is truncated: its header claims {count} of {name:?}, and it has {} bytes",
            bytes.len()
        );
        let [normals, colors, uvs] =
            [&["nx"][..], &["red", "diffuse_red"], &["s", "u", "texture_u"]]
                .map(|names| has(definition, names));
        ensure!(
            name != "vertex" || ["x", "y", "z"].iter().all(|axis| has(definition, &[axis])),
            "its vertices lack x, y or z"
        );
        if name == "vertex" && uvs {
            part.uvs.push(Vec::new());
        } else if name != "vertex" && name != "face" && count > 0 {
            model.unused.insert(format!("{name:?} elements"));
        }
        for index in 0..count {
            let mut read = || -> Result<Element> {
                Ok(match header.encoding {
                    Encoding::Ascii => parser.read_ascii_element(
                        &lines.next().context("the file is truncated")?,
                        definition,
                    )?,
                    Encoding::BinaryLittleEndian => {
                        parser.read_little_endian_element(&mut body, definition)?
                    }
                    Encoding::BinaryBigEndian => {
                        parser.read_big_endian_element(&mut body, definition)?
                    }
                })
            };
            let element = read().with_context(|| {
                format!("{name} {} of {count} is cut short or malformed", index + 1)
            })?;
            if name == "vertex" {
                part.positions.push(element.position);
                part.normals.extend(normals.then_some(element.normal));
                part.colors.extend(colors.then_some(element.color));
                part.uvs
                    .iter_mut()
                    .for_each(|set| set.push(Vec2::new(element.uv.x, 1.0 - element.uv.y)));
            } else if name == "face" {
                faces.push(element.corners.len() as u32);
                faces.extend(element.corners);
                face_colors.extend(colors.then_some(element.color));
            }
        }
    }
    if !face_colors.is_empty() && !part.colors.is_empty() {
        model.unused.insert("face colours".into());
        face_colors.clear();
    }
    add_faces(&mut part, &faces, &face_colors)?;

    ensure!(part.colors.iter().all(|color| color.is_finite()), "a vertex colour is not finite");
    if part.colors.iter().any(|color| color.truncate().max_element() > 1.5) {
        // Floats that count to 255.
        part.colors
            .iter_mut()
            .for_each(|color| *color = (color.truncate() / 255.0).extend(color.w.min(1.0)));
    }
    part.colors = color::decode(&part.colors);
    let mut material = Material {
        unlit: comments.iter().any(|line| line.ends_with(BAKED_COMMENT)),
        ..Material::default()
    };
    if !part.colors.is_empty() {
        material.diffuse = Vec4::ONE;
    }
    (model.parts, model.materials) = (vec![part], vec![material]);
    Ok(())
}

/// `faces` is each face's count of corners, then the corners. A coloured face gets its own vertices.
fn add_faces(part: &mut Part, mut faces: &[u32], colors: &[Vec4]) -> Result<()> {
    let shared = if colors.is_empty() { Part::default() } else { std::mem::take(part) };
    let mut colors = colors.iter();
    while let Some(face) =
        faces.split_off_first().and_then(|&count| faces.split_off(..count as usize))
    {
        let Some(&color) = colors.next() else {
            polygon::add(part, face)?;
            continue;
        };
        let first = part.positions.len() as u32;
        for &index in face {
            let len = shared.positions.len();
            part.positions.push(
                *shared
                    .positions
                    .get(index as usize)
                    .with_context(|| format!("a face uses vertex {index}, but there are {len}"))?,
            );
            part.normals.extend(shared.normals.get(index as usize));
            part.colors.push(color);
        }
        polygon::add(part, &Vec::from_iter(first..part.positions.len() as u32))?;
    }
    Ok(())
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
