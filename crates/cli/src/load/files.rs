//! The files that a model names. Each is read once, and only from a folder that is allowed.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;
use rustc_hash::FxHashMap;

use crate::model::Model;
use crate::texture::Image;

/// The default allows no folder.
#[derive(Default)]
pub struct Files {
    /// The model's own path.
    pub model: PathBuf,
    allowed: Vec<PathBuf>,
    read: RefCell<FxHashMap<PathBuf, Arc<Vec<u8>>>>,
    /// The index of each image in the model, or `None` if it could not be read.
    images: RefCell<FxHashMap<PathBuf, Option<usize>>>,
}

impl Files {
    /// Allows the model's folder, and the others.
    pub fn new(model: &Path, others: &[PathBuf]) -> Result<Self> {
        let mut files = Self { model: model.to_owned(), ..Self::default() };
        for folder in others.iter().cloned().chain([files.folder()]) {
            let found = folder.canonicalize();
            files.allowed.push(found.with_context(|| format!("the folder {}", folder.display()))?);
        }
        Ok(files)
    }

    /// Allows no folder, but has one file.
    pub fn in_memory(name: &str, bytes: &[u8]) -> Self {
        let read = FxHashMap::from_iter([(name.into(), Arc::new(bytes.to_vec()))]);
        Self { read: read.into(), ..Self::default() }
    }

    pub fn folder(&self) -> PathBuf {
        Path::new(".").join(self.model.parent().unwrap_or(Path::new("")))
    }

    pub fn into_paths(self) -> Vec<PathBuf> {
        self.read.into_inner().into_keys().chain([self.model]).collect()
    }

    /// Where a name leads from a folder, through any links.
    pub fn locate(&self, folder: &Path, name: &[u8]) -> Result<PathBuf> {
        let name = name.replace("\\", "/");
        ensure!(!name.starts_with(b"//") && !name.contains_str("://"), "it is not a local file");
        if self.allowed.is_empty() {
            let path = name.to_path_lossy().into_owned();
            return Some(path)
                .filter(|path| self.read.borrow().contains_key(path))
                .context("it is not in memory");
        }
        let path = folder.join(name.to_path_lossy()).canonicalize()?;
        ensure!(
            self.allowed.iter().any(|folder| path.starts_with(folder)),
            "it is outside the model's folder; to read it, pass --allow-folder {}",
            path.parent().unwrap_or(&path).display()
        );
        Ok(path)
    }

    /// [`locate`](Self::locate), or else the file of that name in the folder itself. Exporters
    /// write paths from their own machine.
    pub fn locate_loosely(&self, folder: &Path, name: &[u8]) -> Result<PathBuf> {
        self.locate(folder, name).or_else(|error| {
            let last = name.rsplit(|byte| b"/\\".contains(byte)).next().unwrap_or(name);
            self.locate(folder, last).map_err(|_| error)
        })
    }

    /// Reads a file that has been located.
    pub fn read(&self, path: &Path) -> Result<Arc<Vec<u8>>> {
        if let Some(known) = self.read.borrow().get(path) {
            return Ok(known.clone());
        }
        let bytes = Arc::new(read(path)?);
        self.read.borrow_mut().insert(path.to_owned(), bytes.clone());
        Ok(bytes)
    }

    /// The index of an image file in the model. If it cannot be had, the model gets a warning.
    pub fn image(&self, name: &[u8], located: Result<PathBuf>, model: &mut Model) -> Option<usize> {
        let name = name.to_str_lossy();
        match located {
            Err(error) => add_image(&name, Err(error), model),
            Ok(path) => *self
                .images
                .borrow_mut()
                .entry(path)
                .or_insert_with_key(|path| add_image(&name, self.read(path), model)),
        }
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    // A device or a pipe might never end.
    ensure!(std::fs::metadata(path)?.is_file(), "it is not a regular file");
    Ok(std::fs::read(path)?)
}

/// Returns its index, or gives the model a warning.
pub fn add_image(name: &str, file: Result<Arc<Vec<u8>>>, model: &mut Model) -> Option<usize> {
    match file.and_then(|file| Image::new(name, file)) {
        Ok(image) => model.images.push(image),
        Err(error) => {
            model.warn(format!("{name}: {error:#}; the texture is left out"));
            return None;
        }
    }
    Some(model.images.len() - 1)
}
