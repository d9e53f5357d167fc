//! Files, text and images.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Result, ensure};
use image::{ImageFormat, ImageReader, Limits};

use crate::model::{Image, Model};

/// The longest side of a texture.
const MAX_TEXTURE_SIZE: u32 = 16384;

pub fn read(path: &Path, model: &mut Model) -> Result<Vec<u8>> {
    // A device or a pipe might never end.
    ensure!(std::fs::metadata(path)?.is_file(), "it is not a regular file");
    model.files.push(path.to_owned());
    Ok(std::fs::read(path)?)
}

/// A file that a model names.
pub fn read_beside(folder: &Path, name: &str, model: &mut Model) -> Result<Vec<u8>> {
    let name = name.replace('\\', "/");
    ensure!(!name.starts_with("//") && !name.contains("://"), "it is not a local file");
    read(&folder.join(name), model)
}

pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Its lines that say something, with no `#` comments, and one space between words.
pub fn clean_lines(text: &str) -> impl Iterator<Item = String> {
    let clean = |line: &str| {
        Vec::from_iter(line.split_whitespace().take_while(|word| !word.starts_with('#'))).join(" ")
    };
    text.split(['\n', '\r']).map(clean).filter(|line| !line.is_empty())
}

/// `name` tells the format where the bytes do not, as TGA's do not.
pub fn image(bytes: Vec<u8>, name: &str) -> Result<Image> {
    let format = image::guess_format(&bytes).or_else(|_| ImageFormat::from_path(name))?;
    let (mut reader, mut limits) =
        (ImageReader::with_format(Cursor::new(&bytes), format), Limits::default());
    (limits.max_image_width, limits.max_image_height) =
        (Some(MAX_TEXTURE_SIZE), Some(MAX_TEXTURE_SIZE));
    reader.limits(limits);
    let pixels = reader.decode()?.into_rgba8();
    ensure!(!pixels.is_empty(), "it has no pixels");
    let encoded = matches!(format, ImageFormat::Png | ImageFormat::Jpeg)
        .then(|| (bytes, format.to_mime_type()));
    Ok(Image { pixels, encoded })
}
