//! Building and loading the contenders that are written in C or ISPC.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use libloading::Library;
use vertexlight::Backend;

use crate::case::{RawScene, Workload};
use crate::contender::Planes;
use crate::mesh::Mesh;

type Shade = unsafe extern "C" fn(*const RawScene, i32, *const *const f32, *const *mut f32);

pub struct Native {
    shade: Shade,
    workload: Workload,
    library: Library,
}

impl Native {
    /// Gives our own C contender its scene. False for any other, which takes it with each call.
    pub fn prepare(&self, scene: &RawScene) -> bool {
        // SAFETY: `rivals/ours.c` gives it this signature.
        unsafe {
            self.library
                .get::<unsafe extern "C" fn(*const RawScene)>(b"prepare")
                .map(|prepare| prepare(scene))
                .is_ok()
        }
    }

    #[inline]
    pub fn shade(&self, scene: &RawScene, mesh: &Mesh, out: &mut Planes) {
        let mut src = mesh.planes.each_ref().map(|plane| plane.as_ptr());
        if self.workload == Workload::Interleaved {
            src[0] = mesh.interleaved.as_ptr().cast();
        }
        assert!(out[self.workload.planes_written() - 1].len() == mesh.len());
        let dst = out.each_mut().map(|plane| plane.as_mut_ptr());
        // SAFETY: the planes that the workload uses have one element per vertex.
        unsafe { (self.shade)(scene, mesh.len() as i32, src.as_ptr(), dst.as_ptr()) }
    }
}

pub struct Builder {
    ispc: PathBuf,
    sources: PathBuf,
    built: PathBuf,
    avx512: bool,
}

impl Builder {
    /// `None` for a backend whose instruction set the rivals are not built for.
    pub fn new(ispc: &Path, backend: Backend) -> Result<Option<Self>> {
        let built = std::env::current_exe()?.with_file_name("race-rivals");
        std::fs::create_dir_all(&built)?;
        let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("rivals");
        let builder =
            Self { ispc: ispc.to_owned(), sources, built, avx512: backend.name() == "avx512" };
        Ok((backend.name() != "portable").then_some(builder))
    }

    /// The first line of each compiler's `--version`, or `None` where it is missing.
    pub fn versions(&self) -> [Option<String>; 2] {
        [&self.ispc, Path::new("gcc")].map(|compiler| {
            let output = Command::new(compiler).arg("--version").output().ok()?;
            Some(String::from_utf8_lossy(&output.stdout).lines().next()?.to_owned())
        })
    }

    /// Every gang width, and for interleaved data both ways of loading.
    pub fn ispc(&self, workload: Workload) -> Result<Vec<Native>> {
        let targets = if self.avx512 {
            ["avx512skx-i32x16", "avx512skx-i16x32", "avx512skx-i8x64"]
        } else {
            ["avx2-i32x8", "avx2-i32x16", "avx2-i8x32"]
        };
        let loads: &[&str] = if workload == Workload::Interleaved {
            &["-DGATHER", "-DSHUFFLE"]
        } else {
            &["-DGATHER"]
        };
        let builds = targets.iter().flat_map(|target| loads.iter().map(move |load| (target, load)));
        builds
            .map(|(target, load)| {
                let flags = [
                    "-O3",
                    "--pic",
                    "--woff",
                    &format!("--target={target}"),
                    load,
                    &define(workload),
                ];
                let object =
                    self.compile(&self.ispc, &self.sources.join("lighting.ispc"), &flags, "o")?;
                load_library(
                    &self.compile(Path::new("gcc"), &object, &["-shared"], "so")?,
                    workload,
                )
            })
            .collect()
    }

    /// With generic tuning, and tuned for this CPU.
    pub fn gcc(&self, workload: Workload) -> Result<Vec<Native>> {
        ["-mtune=generic", "-mtune=native"]
            .map(|tune| self.c("lighting.c", workload, &[tune]))
            .into_iter()
            .collect()
    }

    /// Our own library, as a C program links it.
    pub fn ours(&self, workload: Workload, backend: Backend) -> Result<Native> {
        let target = self.built.join("target");
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["build", "-q", "--release", "-p", "vertexlight-capi", "--target-dir"])
            .arg(&target);
        ensure!(cargo.current_dir(&self.sources).status()?.success(), "{cargo:?} failed");
        let folder = target.join("release").display().to_string();
        let linking = format!("-Wl,-L{folder},-rpath,{folder}");
        self.c(
            "ours.c",
            workload,
            &[&format!("-DBACKEND={:?}", backend.name()), &linking, "-lvertexlight"],
        )
    }

    pub fn c(&self, source: &str, workload: Workload, more: &[&str]) -> Result<Native> {
        let (arch, width) = if self.avx512 {
            ("-march=x86-64-v4", "-mprefer-vector-width=512")
        } else {
            ("-march=x86-64-v3", "-mprefer-vector-width=256")
        };
        let define = define(workload);
        let flags =
            [&["-Ofast", arch, width, "-fopenmp-simd", "-fPIC", "-c", &define], more].concat();
        let object = self.compile(Path::new("gcc"), &self.sources.join(source), &flags, "o")?;
        // Linked apart: -Ofast would add start-up code that sets flush-to-zero for everyone.
        let libraries =
            more.iter().copied().filter(|flag| flag.starts_with("-l") || flag.starts_with("-Wl"));
        let flags: Vec<_> = ["-shared", "-lmvec", "-lm"].into_iter().chain(libraries).collect();
        load_library(&self.compile(Path::new("gcc"), &object, &flags, "so")?, workload)
    }

    /// Reuses an earlier build of the same input with the same command.
    fn compile(
        &self,
        compiler: &Path,
        input: &Path,
        flags: &[&str],
        extension: &str,
    ) -> Result<PathBuf> {
        let mut hasher = DefaultHasher::new();
        let header = std::fs::read(self.sources.join("scene.h"))?;
        (compiler, flags, std::fs::read(input)?, header).hash(&mut hasher);
        let output = self.built.join(format!("{:016x}.{extension}", hasher.finish()));
        if !output.exists() {
            let mut command = Command::new(compiler);
            let status = command.arg(input).args(flags).arg("-o").arg(&output).status()?;
            ensure!(status.success(), "{command:?} failed");
        }
        Ok(output)
    }
}

fn define(workload: Workload) -> String {
    format!("-D{}", workload.name().to_uppercase())
}

fn load_library(path: &Path, workload: Workload) -> Result<Native> {
    // SAFETY: it was just built from our own sources, which give `shade` this signature.
    unsafe {
        let library = Library::new(path).with_context(|| format!("loading {}", path.display()))?;
        Ok(Native { shade: *library.get(b"shade")?, workload, library })
    }
}
