//! STL, binary and ASCII. Its own normals are often wrong, so they are computed.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use glam::{DVec3, Vec3};

use super::files::Files;
use super::normals::{self, Smoothing};
use super::{mesh, text};
use crate::model::{Material, Model};

const HEADER: usize = 84;

pub fn parse(mut bytes: Vec<u8>, _: &Files, model: &mut Model) -> Result<()> {
    // Binary files may start with "solid" too, so the size decides.
    let count = bytes.get(80..HEADER).map_or(0, bytemuck::pod_read_unaligned::<u32>);
    let mut corners = Vec::new();
    if bytes.len() as u64 >= HEADER as u64 + 50 * u64::from(count) {
        super::check_size(count as usize)?;
        bytes[..80].fill(0);
        for triangle in stl_io::create_stl_reader(&mut Cursor::new(&bytes))? {
            corners.extend(triangle?.vertices.map(|vertex| Vec3::from(vertex.0).as_dvec3()));
        }
    } else {
        let text = text::unmarked(&bytes);
        let is_solid =
            |line: &[u8]| line.get(..5).is_some_and(|word| word.eq_ignore_ascii_case(b"solid"));
        ensure!(
            !text.contains(&0)
                && text::lines(&text)
                    .find(|line| line.1[0] != b'#')
                    .is_some_and(|line| is_solid(line.1)),
            "it is truncated: its header claims {count} triangles, and it has {} bytes",
            bytes.len()
        );
        read_ascii(&text, &mut corners)?;
    }
    drop(bytes);

    let mut part = mesh::located(&corners);
    part.triangles = (0..corners.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    drop(corners);
    mesh::check(&part)?;
    normals::complete(&mut part, |_| Smoothing::ByAngle);
    part.material = model.add_material(Material::default());
    super::place(part, model);
    Ok(())
}

/// The corners of all its solids.
fn read_ascii(text: &[u8], corners: &mut Vec<DVec3>) -> Result<()> {
    let (mut has_ended, mut start) = (false, 0);
    for (number, line) in text::lines(text).filter(|line| line.1[0] != b'#') {
        let (keyword, rest) = text::first_word(line);
        if keyword.eq_ignore_ascii_case(b"vertex") {
            let numbers = text::numbers(rest).filter(|numbers| numbers.1 == 3);
            corners.push(
                numbers
                    .with_context(|| {
                        format!("line {number}: a vertex is not three finite numbers")
                    })?
                    .0
                    .into(),
            );
        } else if corners.len() > start {
            ensure!(
                corners.len() == start + 3,
                "line {number}: a facet does not have three vertices"
            );
            start = corners.len();
        }
        has_ended = keyword.get(..8).is_some_and(|word| word.eq_ignore_ascii_case(b"endsolid"));
    }
    ensure!(has_ended, "it is truncated: it does not end with \"endsolid\"");
    Ok(())
}
