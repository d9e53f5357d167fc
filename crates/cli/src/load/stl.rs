//! STL, binary and ASCII. Its own normals are often wrong, so they are computed.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Result, ensure};

use super::files;
use crate::model::{Material, Model, Part};

const HEADER: usize = 84;

pub fn parse(mut bytes: Vec<u8>, _folder: &Path, model: &mut Model) -> Result<()> {
    // Binary files may start with "solid" too, so the size decides.
    let count = bytes.get(80..HEADER).map_or(0, bytemuck::pod_read_unaligned::<u32>);
    if bytes.len() as u64 >= HEADER as u64 + 50 * u64::from(count) {
        bytes[..80].fill(0);
    } else {
        let text = files::decode(&bytes);
        let is_text = !text.contains('\0')
            && files::clean_lines(&text)
                .next()
                .is_some_and(|line| line.to_lowercase().starts_with("solid"));
        ensure!(
            is_text,
            "it is truncated: its header claims {count} triangles, and it has {} bytes",
            bytes.len()
        );
        bytes = one_solid(&text)?.into_bytes();
    }

    let mut part = Part::default();
    for triangle in stl_io::create_stl_reader(&mut Cursor::new(bytes))? {
        let first = part.positions.len() as u32;
        part.positions.extend(triangle?.vertices.map(|vertex| glam::Vec3::from(vertex.0)));
        part.triangles.push([first, first + 1, first + 2]);
    }
    (model.parts, model.materials) = (vec![part], vec![Material::default()]);
    Ok(())
}

/// All of a file's solids as one, which is as many as the parser reads.
fn one_solid(text: &str) -> Result<String> {
    let (mut solid, mut ended) = ("solid all\n".to_owned(), false);
    for line in files::clean_lines(text).map(|line| line.to_lowercase()) {
        ended = line.starts_with("endsolid");
        if line.starts_with("facet") {
            solid += "facet normal 0 0 0\n";
        } else if !ended && !line.starts_with("solid") {
            solid += &(line + "\n");
        }
    }
    ensure!(ended, "it is truncated: it does not end with \"endsolid\"");
    Ok(solid + "endsolid\n")
}
