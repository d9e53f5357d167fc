//! MTL, the materials of an OBJ file.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use bstr::{ByteSlice, join};
use glam::{DVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::files::Files;
use super::text;
use crate::model::{Alpha, Material, Model};
use crate::texture::{CLAMP_TO_EDGE, Texture, Transform};

/// What follows one `newmtl`.
#[derive(Default)]
struct Definition {
    folder: PathBuf,
    diffuse: Option<Vec3>,
    specular: Option<Vec3>,
    emissive: Option<Vec3>,
    shininess: Option<f32>,
    illumination: Option<f32>,
    dissolve: Option<f32>,
    transparency: Option<f32>,
    diffuse_map: Option<Map>,
    emissive_map: Option<Map>,
    dissolve_map: Option<Map>,
    has_other_maps: bool,
}

struct Map {
    name: Vec<u8>,
    /// All but its image.
    texture: Texture,
}

#[derive(Default)]
pub struct Libraries {
    read: FxHashSet<PathBuf>,
    /// By whole name, and by the part before any `#`, which may have begun a comment.
    definitions: [FxHashMap<Vec<u8>, Rc<Definition>>; 2],
    is_incomplete: bool,
}

fn keys(name: &[u8]) -> [Vec<u8>; 2] {
    [join(" ", name.fields_with(|c| c.is_ascii_whitespace())), join(" ", text::words(name))]
}

impl Libraries {
    /// Reads those that an `mtllib` line names. A name may have spaces, so each ends at ".mtl".
    pub fn read(&mut self, mut names: &[u8], files: &Files, model: &mut Model) {
        while !names.is_empty() && !names.starts_with(b"# ") {
            let ends_name =
                |end: &[u8]| end[..4].eq_ignore_ascii_case(b".mtl") && end[4].is_ascii_whitespace();
            let (name, rest) = names
                .split_at(names.windows(5).position(ends_name).map_or(names.len(), |at| at + 4));
            let (name, rest) = (text::file_name(name), rest.trim_ascii_start());
            names = if rest.starts_with(b"#") { &[] } else { rest };
            let outcome = files.locate_loosely(&files.folder(), name).and_then(|path| {
                if self.read.insert(path.clone()) {
                    self.define(&files.read(&path)?, &path, name, model);
                }
                Ok(())
            });
            if let Err(error) = outcome {
                self.is_incomplete = true;
                model.warn(format!("{}: {error}; its materials are left gray", name.as_bstr()));
            }
        }
    }

    fn define(&mut self, bytes: &[u8], path: &Path, file: &[u8], model: &mut Model) {
        let (bytes, mut found) = (text::unmarked(bytes), Vec::new());
        for (number, line) in text::lines(&bytes) {
            let (keyword, rest) = text::first_word(line);
            let keyword = keyword.to_ascii_lowercase();
            if keyword == b"newmtl" {
                let folder = path.parent().unwrap_or(path).to_owned();
                found.push((rest, Definition { folder, ..Definition::default() }));
            } else if found.last_mut().is_some_and(|last| last.1.take(&keyword, rest).is_none()) {
                let (file, keyword) = (file.as_bstr(), text::first_word(line).0.as_bstr());
                model.warn(format!(
                    "{file}, line {number}: {keyword} cannot be read, and is left out"
                ));
            }
        }
        for (name, definition) in found {
            let definition = Rc::new(definition);
            for (known, key) in self.definitions.iter_mut().zip(keys(name)) {
                known.entry(key).or_insert_with(|| definition.clone());
            }
        }
    }

    /// Adds the material of this name to the model, and returns its index.
    pub fn material(
        &self,
        name: &[u8],
        has_colors: bool,
        files: &Files,
        model: &mut Model,
    ) -> usize {
        let ([whole, short], [by_whole, by_short]) = (keys(name), &self.definitions);
        let found = by_whole.get(&whole).or(by_whole.get(&short)).or(by_short.get(&whole));
        if found.is_none() && !short.is_empty() && !self.is_incomplete {
            model.warn(format!(
                "no library has the material {}, so it is left gray",
                name.as_bstr()
            ));
        }
        let material = found.map_or(Material::plain(has_colors), |definition| Material {
            name: Some(whole.to_str_lossy().into_owned()),
            ..definition.material(has_colors, files, model)
        });
        model.add_material(material)
    }
}

impl Definition {
    /// `None` if the line is odd.
    fn take(&mut self, keyword: &[u8], rest: &[u8]) -> Option<()> {
        let number =
            || text::words(rest).find_map(text::number).map(|number| number.max(0.0) as f32);
        let color = || match text::numbers::<3>(rest)? {
            ([gray, ..], 1) => Some(Vec3::splat(gray.max(0.0) as f32)),
            (all, 3) => Some(DVec3::from(all).as_vec3().max(Vec3::ZERO)),
            _ => None,
        };
        match keyword {
            b"kd" => self.diffuse = Some(color()?),
            b"ks" => self.specular = Some(color()?),
            b"ke" => self.emissive = Some(color()?),
            b"ns" => self.shininess = Some(number()?),
            b"illum" => self.illumination = Some(number()?),
            b"d" => self.dissolve = Some(number()?),
            b"tr" => self.transparency = Some(number()?),
            b"map_kd" => self.diffuse_map = Some(Map::parse(rest)?),
            b"map_ke" => self.emissive_map = Some(Map::parse(rest)?),
            b"map_d" => self.dissolve_map = Some(Map::parse(rest)?),
            b"bump" | b"disp" | b"decal" | b"refl" | b"norm" => self.has_other_maps = true,
            _ => self.has_other_maps |= keyword.starts_with(b"map_") && !rest.is_empty(),
        }
        Some(())
    }

    fn material(&self, has_colors: bool, files: &Files, model: &mut Model) -> Material {
        let [texture, emissive_texture] = [&self.diffuse_map, &self.emissive_map].map(|map| {
            let Map { name, texture } = map.as_ref()?;
            let image = files.image(name, files.locate_loosely(&self.folder, name), model)?;
            Some(Texture { image, ..*texture })
        });
        let has_alpha_map = matches!((&self.diffuse_map, &self.dissolve_map), (Some(a), Some(b)) if a.name == b.name);
        if self.has_other_maps || self.dissolve_map.is_some() && !has_alpha_map {
            model.unused.insert("textures other than map_Kd and map_Ke".into());
        }
        // Some exporters write black beside a map, and mean the map as it is.
        let beside_map =
            |color: Option<Vec3>| color.filter(|&color| color != Vec3::ZERO).unwrap_or(Vec3::ONE);
        let plain = Material::plain(has_colors);
        let diffuse = match self.diffuse_map {
            Some(_) => beside_map(self.diffuse),
            None => self.diffuse.unwrap_or(plain.diffuse.truncate()),
        };
        let emissive = match (&self.emissive_map, emissive_texture) {
            (None, _) => self.emissive.unwrap_or_default(),
            (Some(_), None) => Vec3::ZERO,
            (Some(_), Some(_)) => beside_map(self.emissive),
        };
        // Exporters disagree on whether `Tr 1` is clear or opaque, and nobody exports what is clear.
        let from_transparency =
            self.transparency.filter(|&clear| clear < 1.0).map(|clear| 1.0 - clear);
        let alpha = self.dissolve.or(from_transparency).unwrap_or(1.0).min(1.0);
        // Below 2 the illumination model has no highlight, and neither has a shininess of 0.
        let shines =
            self.illumination.is_none_or(|model| model >= 2.0) && self.shininess != Some(0.0);
        Material {
            diffuse: diffuse.extend(alpha),
            specular: self.specular.filter(|_| shines).unwrap_or_default(),
            emissive,
            shininess: self.shininess.unwrap_or(plain.shininess),
            texture,
            emissive_texture,
            alpha: if alpha < 1.0 || has_alpha_map { Alpha::Blend } else { Alpha::Opaque },
            ..plain
        }
    }
}

impl Map {
    /// Options, and then a name that may have spaces.
    fn parse(mut rest: &[u8]) -> Option<Self> {
        let (mut texture, mut offset, mut scale) = (Texture::default(), [0.0; 2], [1.0; 2]);
        loop {
            let (option, after) = text::first_word(rest);
            match option {
                b"-o" => rest = take_numbers(after, &mut offset),
                b"-s" => rest = take_numbers(after, &mut scale),
                b"-t" | b"-mm" => rest = take_numbers(after, &mut []),
                b"-clamp" | b"-bm" | b"-blendu" | b"-blendv" | b"-boost" | b"-cc" | b"-imfchan"
                | b"-texres" | b"-type" | b"-colorspace" => {
                    let value;
                    (value, rest) = text::first_word(after);
                    if (option, value) == (b"-clamp", b"on") {
                        (texture.sampling.wrap_s, texture.sampling.wrap_t) =
                            (Some(CLAMP_TO_EDGE), Some(CLAMP_TO_EDGE));
                    }
                }
                _ => break,
            }
        }
        // OBJ's v runs upwards.
        let offset = [offset[0], 1.0 - scale[1] - offset[1]];
        texture.transform = Transform { offset, rotation: 0.0, scale };
        let name = text::file_name(rest).to_vec();
        (!name.is_empty() && offset[1].is_finite()).then_some(Self { name, texture })
    }
}

/// Reads up to three, keeps as many as fit, and returns what follows.
fn take_numbers<'a>(mut rest: &'a [u8], kept: &mut [f32]) -> &'a [u8] {
    for index in 0..3 {
        let (word, after) = text::first_word(rest);
        let Some(number) = text::number(word) else { break };
        kept.get_mut(index).into_iter().for_each(|slot| *slot = number as f32);
        rest = after;
    }
    rest
}
