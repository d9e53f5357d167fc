//! Building and loading the contenders that are written in C or ISPC.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use libloading::Library;
use vertexlight::Backend;

pub struct Builder {
    /// `None` if it is missing.
    ispc: Option<PathBuf>,
    sources: PathBuf,
    built: PathBuf,
    backend: Backend,
}

impl Builder {
    /// Prints the compilers' versions. `None` without gcc, which links ISPC's objects too, and for a
    /// backend whose instruction set the rivals are not built for.
    pub fn new(ispc: &Path, backend: Backend) -> Result<Option<Self>> {
        let [has_ispc, has_gcc] =
            [("ISPC", ispc), ("gcc", Path::new("gcc"))].map(|(name, compiler)| {
                let output = Command::new(compiler)
                    .arg("--version")
                    .output()
                    .ok()
                    .filter(|_| backend.name() != "portable");
                let text =
                    output.map(|output| String::from_utf8_lossy(&output.stdout).into_owned());
                println!(
                    "- {name}: {}",
                    text.as_deref()
                        .and_then(|text| text.lines().next())
                        .unwrap_or("missing for this backend")
                );
                text.is_some()
            });
        let built = std::env::current_exe()?.with_file_name("race-rivals");
        std::fs::create_dir_all(&built)?;
        let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("rivals");
        Ok(has_gcc.then(|| Self {
            ispc: has_ispc.then(|| ispc.to_owned()),
            sources,
            built,
            backend,
        }))
    }

    /// At every gang width, or none if ISPC is missing.
    pub fn ispc(&self, source: &str, defines: &[String]) -> Result<Vec<Library>> {
        let Some(ispc) = &self.ispc else { return Ok(Vec::new()) };
        let targets = match self.backend.name() {
            "avx512" => ["avx512skx-i32x16", "avx512skx-i16x32", "avx512skx-i8x64"],
            _ => ["avx2-i32x8", "avx2-i32x16", "avx2-i8x32"],
        };
        let build = |target| {
            let flags = ["-O3", "--pic", "--woff", &format!("--target={target}")];
            self.link(&self.compile(ispc, &self.sources.join(source), &flags, defines, "o")?, &[])
        };
        targets.into_iter().map(build).collect()
    }

    /// With gcc's best flags for this instruction set.
    pub fn c(&self, source: &str, more: &[String]) -> Result<Library> {
        let (arch, width) = match self.backend.name() {
            "avx512" => ("-march=x86-64-v4", "-mprefer-vector-width=512"),
            _ => ("-march=x86-64-v3", "-mprefer-vector-width=256"),
        };
        self.link(&self.object(source, &["-Ofast", arch, width, "-fopenmp-simd"], more)?, &[])
    }

    /// As an engine is built.
    pub fn plain_c(&self, source: &str, more: &[String]) -> Result<Library> {
        self.link(&self.object(source, &["-O2"], more)?, &[])
    }

    /// A C program of our own, linked with our library.
    pub fn ours(&self, source: &str, defines: &[String]) -> Result<Library> {
        let target = self.built.join("target");
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["build", "-q", "--profile", "c", "-p", "vertexlight-capi", "--target-dir"])
            .arg(&target);
        ensure!(cargo.current_dir(&self.sources).status()?.success(), "{cargo:?} failed");
        let folder = target.join("c").display().to_string();
        let object = self.object(
            source,
            &["-O2", &format!("-DBACKEND={:?}", self.backend.name())],
            defines,
        )?;
        self.link(&object, &[format!("-Wl,-L{folder},-rpath,{folder}"), "-lvertexlight".into()])
    }

    fn object(&self, source: &str, flags: &[&str], more: &[String]) -> Result<PathBuf> {
        self.compile(
            Path::new("gcc"),
            &self.sources.join(source),
            &[flags, &["-fPIC", "-c"]].concat(),
            more,
            "o",
        )
    }

    /// Apart from compiling: -Ofast would add start-up code that sets flush-to-zero for everyone.
    fn link(&self, object: &Path, libraries: &[String]) -> Result<Library> {
        let path =
            self.compile(Path::new("gcc"), object, &["-shared", "-lmvec", "-lm"], libraries, "so")?;
        // SAFETY: it was just built from our own sources, which run nothing when loaded.
        unsafe { Library::new(&path) }.with_context(|| format!("loading {}", path.display()))
    }

    /// Reuses an earlier build of the same input and headers with the same command.
    fn compile(
        &self,
        compiler: &Path,
        input: &Path,
        flags: &[&str],
        more: &[String],
        extension: &str,
    ) -> Result<PathBuf> {
        let mut hasher = DefaultHasher::new();
        (compiler, flags, more, std::fs::read(input)?).hash(&mut hasher);
        for header in [
            "scene.h",
            "fixed_function.h",
            "fixed_function.inc",
            "../../../crates/capi/include/vertexlight.h",
        ] {
            std::fs::read(self.sources.join(header))?.hash(&mut hasher);
        }
        let output = self.built.join(format!("{:016x}.{extension}", hasher.finish()));
        if !output.exists() {
            let mut command = Command::new(compiler);
            let status =
                command.arg(input).args(flags).args(more).arg("-o").arg(&output).status()?;
            ensure!(status.success(), "{command:?} failed");
        }
        Ok(output)
    }
}
