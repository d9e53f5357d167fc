//! OBJ. It is read a line at a time, so that an odd line spoils only itself.

use std::collections::hash_map::Entry;

use anyhow::Result;
use glam::{DVec3, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::files::Files;
use super::mesh::{self, Kind, Mesh};
use super::mtl::Libraries;
use super::normals::Smoothing;
use super::text;
use crate::color;
use crate::model::Model;

/// The index of what a corner does not name.
const NONE: u32 = u32::MAX;

/// The indices of a position, a texture coordinate and a normal.
type Corner = [u32; 3];

#[derive(Clone, Copy)]
struct Face {
    line: usize,
    corners: u32,
    /// The index of its material's name.
    name: u32,
    smoothing: Smoothing,
}

/// What the lines have said. A face may come before its vertices, and a library after its use.
struct Statements {
    /// One that could not be read is NaN, so that the later ones keep their numbers.
    positions: Vec<DVec3>,
    /// By position, as far as the last that has one. Its alpha is 0 where it has none.
    colors: Vec<Vec4>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    corners: Vec<Corner>,
    faces: Vec<Face>,
    /// The state that the next face gets.
    next: Face,
    names: FxHashMap<Vec<u8>, u32>,
    libraries: Libraries,
}

pub fn parse(bytes: Vec<u8>, files: &Files, model: &mut Model) -> Result<()> {
    let mut said = Statements::new();
    let mut joined = Vec::new();
    for (number, mut line) in text::lines(&text::unmarked(&bytes)) {
        let is_continued = line.ends_with(b"\\") && !line.starts_with(b"#");
        if is_continued || !joined.is_empty() {
            joined.extend(&line[..line.len() - usize::from(is_continued)]);
            joined.push(b' ');
            line = joined.trim_ascii();
        }
        if !is_continued {
            said.next.line = number;
            if let Err(cause) = said.take(line, files, model) {
                warn(files, number, cause, model);
            }
            joined.clear();
        }
    }
    drop(bytes);
    said.into_mesh(files, model)?.finish(model)
}

fn warn(files: &Files, line: usize, cause: &str, model: &mut Model) {
    model.warn(format!("{}, line {line}: {cause}, and is left out", files.model.display()));
}

impl Statements {
    fn new() -> Self {
        Self {
            positions: Vec::new(),
            colors: Vec::new(),
            uvs: Vec::new(),
            normals: Vec::new(),
            corners: Vec::new(),
            faces: Vec::new(),
            next: Face { line: 0, corners: 0, name: 0, smoothing: Smoothing::ByAngle },
            names: FxHashMap::from_iter([(Vec::new(), 0)]),
            libraries: Libraries::default(),
        }
    }

    fn take(&mut self, line: &[u8], files: &Files, model: &mut Model) -> Result<(), &'static str> {
        let (keyword, rest) = text::first_word(line);
        match keyword {
            b"v" => {
                let numbers = text::numbers::<6>(rest).filter(|numbers| numbers.1 >= 3);
                self.positions.push(numbers.map_or(DVec3::NAN, |(all, _)| DVec3::from_slice(&all)));
                let (all, count) =
                    numbers.ok_or("a vertex is not finite, or is not three numbers")?;
                if count == 6 {
                    self.colors.resize(self.positions.len() - 1, Vec4::ZERO);
                    self.colors.push(DVec3::from_slice(&all[3..]).as_vec3().extend(1.0));
                }
            }
            b"vt" => {
                let numbers = text::numbers::<2>(rest);
                let [u, v] = numbers.map_or([0.0; 2], |numbers| numbers.0);
                self.uvs.push(Vec2::new(u as f32, (1.0 - v) as f32));
                numbers.ok_or("a texture coordinate is not finite numbers")?;
            }
            // One that is not finite is computed, as a zero one is.
            b"vn" => self.normals.push(
                text::numbers(rest).map_or(Vec3::ZERO, |(all, _)| DVec3::from(all).as_vec3()),
            ),
            b"f" => self.take_face(rest)?,
            b"s" => {
                self.next.smoothing = match text::words(rest).next() {
                    None | Some(b"0" | b"off") => Smoothing::Flat,
                    Some(word) => Smoothing::Group(text::parse(word).unwrap_or(1)),
                }
            }
            b"usemtl" => {
                let next = self.names.len() as u32;
                self.next.name = *self.names.entry(rest.to_vec()).or_insert(next);
            }
            b"mtllib" => self.libraries.read(rest, files, model),
            b"l" | b"p" => _ = model.unused.insert("points and lines".into()),
            b"curv" | b"surf" => _ = model.unused.insert("curves and curved surfaces".into()),
            _ => {}
        }
        Ok(())
    }

    fn take_face(&mut self, text: &[u8]) -> Result<(), &'static str> {
        let (start, counts) =
            (self.corners.len(), [self.positions.len(), self.uvs.len(), self.normals.len()]);
        for word in text::words(text) {
            let mut corner = [NONE; 3];
            for ((index, word), count) in
                corner.iter_mut().zip(word.split(|&byte| byte == b'/')).zip(counts)
            {
                *index = match text::parse::<i32>(word) {
                    Some(from_first @ 1..) => from_first as u32 - 1,
                    Some(from_last @ ..=-1) => {
                        (count as u32).checked_add_signed(from_last).unwrap_or(NONE)
                    }
                    _ => NONE,
                };
            }
            self.corners.push(corner);
        }
        let corners = (self.corners.len() - start) as u32;
        if corners < 3 {
            self.corners.truncate(start);
            return Err("a face has fewer than three corners");
        }
        self.faces.push(Face { corners, ..self.next });
        Ok(())
    }

    /// With one vertex for each different corner.
    fn into_mesh(mut self, files: &Files, model: &mut Model) -> Result<Mesh> {
        let mut mesh = Mesh::new(mesh::located(&std::mem::take(&mut self.positions)));
        let positions = std::mem::take(&mut mesh.whole.positions);
        let mut names = Vec::from_iter(self.names);
        names.sort_by_key(|name| name.1);
        let color =
            |position: u32| self.colors.get(position as usize).filter(|color| color.w > 0.0);
        let white =
            if self.colors.iter().any(|color| color.max_element() > 1.5) { 255.0 } else { 1.0 };
        mesh.whole.uvs.resize(usize::from(!self.uvs.is_empty()), Vec::new());

        // By position: the texture coordinate, normal and vertex of its first corner. Most positions
        // have no other, and this is far quicker than the map.
        let mut firsts = vec![[NONE; 3]; positions.len()];
        let (mut known, mut materials) = (FxHashMap::default(), FxHashMap::default());
        let (mut rest, mut vertices) = (&self.corners[..], Vec::new());
        for face in &self.faces {
            let corners =
                rest.split_off(..face.corners as usize).expect("each face has its corners");
            let is_known =
                |corner: &Corner| positions.get(corner[0] as usize).is_some_and(|p| p.is_finite());
            if !corners.iter().all(is_known) {
                warn(
                    files,
                    face.line,
                    "a face uses a vertex that is out of bounds or unreadable",
                    model,
                );
                continue;
            }
            vertices.clear();
            for &corner @ [position, uv, normal] in corners {
                let whole = &mut mesh.whole;
                let first = &mut firsts[position as usize];
                let mut add = || {
                    whole.positions.push(positions[position as usize]);
                    if !self.normals.is_empty() {
                        whole
                            .normals
                            .push(self.normals.get(normal as usize).copied().unwrap_or_default());
                    }
                    if !self.colors.is_empty() {
                        whole.colors.push(
                            color(position)
                                .map_or(Vec4::ONE, |c| (c.truncate() / white).extend(1.0)),
                        );
                    }
                    if let [set] = &mut whole.uvs[..] {
                        set.push(self.uvs.get(uv as usize).copied().unwrap_or_default());
                    }
                    whole.positions.len() as u32 - 1
                };
                if first[2] == NONE {
                    *first = [uv, normal, add()];
                }
                let is_first = first[..2] == [uv, normal];
                vertices.push(if is_first {
                    first[2]
                } else {
                    *known.entry(corner).or_insert_with(add)
                });
            }
            let has_uvs = corners.iter().all(|corner| (corner[1] as usize) < self.uvs.len());
            let has_colors = corners.iter().any(|corner| color(corner[0]).is_some());
            let material = match materials.entry((face.name, has_colors)) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) => {
                    let name = &names[face.name as usize].0;
                    *entry.insert(self.libraries.material(name, has_colors, files, model) as u32)
                }
            };
            mesh.add_face(&vertices, Kind { material, has_uvs, has_colors }, face.smoothing)?;
        }
        mesh.whole.colors = color::decode(&mesh.whole.colors);
        Ok(mesh)
    }
}
