//! A glTF file's lists and bytes. An item is parsed only when it is used, so that what does not
//! bear on the picture cannot cause a refusal.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::meshopt;
use crate::load::files::Files;

/// The most that all compressed buffer views may grow to.
const MAX_DECOMPRESSED: usize = 2_000_000_000;

pub type List<'a> = Vec<&'a RawValue>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound = "'de: 'a")]
pub struct Root<'a> {
    pub accessors: List<'a>,
    pub animations: List<'a>,
    pub buffers: List<'a>,
    pub buffer_views: List<'a>,
    pub cameras: Vec<Value>,
    pub images: List<'a>,
    pub materials: List<'a>,
    pub meshes: List<'a>,
    pub nodes: List<'a>,
    pub samplers: List<'a>,
    pub scenes: List<'a>,
    pub skins: List<'a>,
    pub textures: List<'a>,
    pub scene: Option<usize>,
    pub asset: Value,
    pub extensions: Value,
    pub extensions_used: Vec<String>,
    pub extensions_required: Vec<String>,
    pub extras: Option<Box<RawValue>>,
}

/// One item of a list. `noun` is what errors call it.
pub fn item<'a, T: Deserialize<'a>>(list: &List<'a>, noun: &str, index: usize) -> Result<T> {
    let text = list
        .get(index)
        .with_context(|| format!("it uses {noun} {index}, but there are {}", list.len()))?;
    serde_json::from_str(text.get()).map_err(|error| {
        // Its line and column count from the item, and not from the file.
        let cause = error.to_string();
        anyhow!(
            "{noun} {index} is malformed: {}",
            cause.rsplit_once(" at line").map_or(&*cause, |parts| parts.0)
        )
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Buffer {
    uri: Option<String>,
    byte_length: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
    #[serde(default)]
    extensions: ViewExtensions,
}

#[derive(Default, Deserialize)]
struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    meshopt: Option<meshopt::Compressed>,
}

pub struct Document<'a> {
    pub root: Root<'a>,
    pub files: &'a Files,
    /// A GLB's binary chunk.
    embedded: Option<&'a [u8]>,
    /// `None` for that chunk.
    buffers: Vec<OnceCell<Option<Arc<Vec<u8>>>>>,
    /// By view.
    decompressed: Vec<OnceCell<Vec<u8>>>,
    room: Cell<usize>,
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str, embedded: Option<&'a [u8]>, files: &'a Files) -> Result<Self> {
        let root: Root<'a> = serde_json::from_str(text).map_err(|error| match error.is_eof() {
            true => anyhow!("its JSON is truncated"),
            false => {
                anyhow!("it is not glTF 2.0, at line {}, column {}", error.line(), error.column())
            }
        })?;
        let (buffers, decompressed) = (
            vec![OnceCell::new(); root.buffers.len()],
            vec![OnceCell::new(); root.buffer_views.len()],
        );
        Ok(Self { root, files, embedded, buffers, decompressed, room: Cell::new(MAX_DECOMPRESSED) })
    }

    /// A buffer view's bytes, decompressed if need be.
    pub fn view(&self, index: usize) -> Result<(&[u8], View)> {
        let view: View = item(&self.root.buffer_views, "buffer view", index)?;
        let slice = |buffer, start: usize, len| -> Result<&[u8]> {
            let bytes = self.buffer(buffer)?.get(start..start.saturating_add(len));
            bytes.with_context(|| format!("buffer view {index} reaches past its buffer"))
        };
        let Some(compressed) = &view.extensions.meshopt else {
            return Ok((slice(view.buffer, view.byte_offset, view.byte_length)?, view));
        };
        let bytes = or_try_init(&self.decompressed[index], || {
            let room = self.room.get().checked_sub(compressed.decoded_size());
            self.room.set(room.with_context(|| {
                format!("it decompresses to more than {MAX_DECOMPRESSED} bytes")
            })?);
            let source = slice(compressed.buffer, compressed.byte_offset, compressed.byte_length)?;
            compressed
                .decode(source)
                .with_context(|| format!("buffer view {index} has damaged meshopt data"))
        })?;
        Ok((bytes, view))
    }

    fn buffer(&self, index: usize) -> Result<&[u8]> {
        let buffer = || item::<Buffer>(&self.root.buffers, "buffer", index);
        let Some(cell) = self.buffers.get(index) else { return buffer().map(|_| &[][..]) };
        let owned = or_try_init(cell, || {
            let Buffer { uri, byte_length: claimed } = buffer()?;
            let owned = uri.map(|uri| self.fetch(&uri)).transpose()?;
            let len = owned.as_ref().map(|bytes| bytes.len()).or(self.embedded.map(<[u8]>::len));
            let len = len.context("its binary chunk is missing")?;
            ensure!(
                len >= claimed,
                "buffer {index} is truncated: it claims {claimed} bytes, and has {len}"
            );
            Ok(owned)
        })?;
        Ok(owned.as_ref().map_or(self.embedded.unwrap_or_default(), |bytes| bytes))
    }

    fn fetch(&self, uri: &str) -> Result<Arc<Vec<u8>>> {
        data(uri).unwrap_or_else(|| {
            let located = self.files.locate(&self.files.folder(), &file_name(uri));
            located.and_then(|path| self.files.read(&path)).with_context(|| uri.to_owned())
        })
    }
}

/// The bytes of a data URI, or `None` for any other kind.
pub fn data(uri: &str) -> Option<Result<Arc<Vec<u8>>>> {
    let decoded = data_url::DataUrl::process(uri).ok()?.decode_to_vec();
    Some(decoded.map(|(bytes, _)| Arc::new(bytes)).map_err(|_| anyhow!("a data URI is malformed")))
}

pub fn file_name(uri: &str) -> Vec<u8> {
    percent_encoding::percent_decode_str(uri).collect()
}

fn or_try_init<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}
