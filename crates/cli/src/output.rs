//! Writing a file that appears whole or not at all.

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use atomic_write_file::AtomicWriteFile;

/// As Linux has it.
const MOST_LINKS: usize = 40;

pub fn write<T>(
    path: &Path,
    contents: impl FnOnce(&mut BufWriter<AtomicWriteFile>) -> Result<T>,
) -> Result<T> {
    let attempt = || -> Result<T> {
        let target = follow_links(path)?;
        ensure!(target.is_file() || !target.exists(), "it is not a regular file");
        let mut file = BufWriter::new(AtomicWriteFile::open(target)?);
        let result = contents(&mut file)?;
        file.into_inner().map_err(|error| error.into_error())?.commit()?;
        Ok(result)
    };
    attempt().with_context(|| path.display().to_string())
}

/// Unlike `canonicalize`, it takes a link to a file that does not exist yet.
fn follow_links(path: &Path) -> Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    bail!("it is a link that leads back to itself")
}
