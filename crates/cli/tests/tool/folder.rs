//! A temporary folder in which the tool is run.

use std::path::PathBuf;
use std::process::Command;

use glam::DVec3;
use image::{RgbImage, RgbaImage};
use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{DefaultElement, Property};
use tempfile::TempDir;

/// Straight at the square from (−1, −1) to (1, 1), which then fills the middle half of the picture.
pub const FRONT_VIEW: &str = "--size 40x40 --eye 0,0,2 --target 0,0,0 --fov 90 --directional 0,0,1:1 --ambient 0 --lighting lambert";
pub const BACKGROUND: [u8; 3] = [36, 39, 44];
/// The default diffuse colour of 0.7, in sRGB.
pub const GRAY: [u8; 3] = [218; 3];

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const WHITE: [u8; 4] = [255; 4];
pub const ORANGE: [u8; 4] = [200, 100, 50, 255];

pub struct Folder(pub TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// What it printed to stderr.
    pub fn run(&self, command: &str, model: &str, flags: &str) -> Result<String, String> {
        let mut tool = Command::new(env!("CARGO_BIN_EXE_vertexlight"));
        let output = tool
            .current_dir(&self.0)
            .arg(command)
            .args((!model.is_empty()).then_some(model))
            .args(flags.split_whitespace())
            .output()
            .unwrap();
        let printed = String::from_utf8(output.stderr).unwrap();
        if output.status.success() { Ok(printed) } else { Err(printed) }
    }

    pub fn render(&self, model: &str, flags: &str) -> RgbImage {
        self.run("render", model, &format!("-o out.png {flags}")).unwrap();
        image::load_from_memory(&self.read("out.png")).unwrap().into_rgb8()
    }

    #[track_caller]
    pub fn refuses(&self, name: &str, contents: impl AsRef<[u8]>, cause: &str) {
        let message = self.write(name, contents).run("bake", name, "-o refused.glb").unwrap_err();
        assert!(
            message.starts_with(&format!("error: {name}: ")) && message.contains(cause),
            "{message}"
        );
        assert_eq!(message.lines().count(), 1, "{message}");
        assert!(!self.0.path().join("refused.glb").exists());
    }

    /// One row of pixels.
    pub fn png(&self, name: &str, pixels: &[[u8; 4]]) -> &Self {
        let image = RgbaImage::from_fn(pixels.len() as u32, 1, |x, _| pixels[x as usize].into());
        image.save(self.write(name, "").path(name)).unwrap();
        self
    }

    /// The left and the right half of the square are these colours, to within rounding. Returns the warnings.
    #[track_caller]
    pub fn shows(&self, model: &str, expected: [[u8; 4]; 2]) -> String {
        let printed = self.run("render", model, &format!("-o out.png {FRONT_VIEW}")).unwrap();
        let picture = image::open(self.path("out.png")).unwrap().into_rgb8();
        let found = [15, 24].map(|x| picture[(x, 24)].0);
        let is_near = found
            .iter()
            .zip(expected)
            .all(|(a, b)| a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= 1));
        assert!(is_near, "{model} shows {found:?}, not {expected:?}\n{printed}");
        printed
    }

    /// A bake in this format is drawn as the model is, from where the flags put the camera.
    #[track_caller]
    pub fn bakes_alike(&self, model: &str, extension: &str, view: &str) {
        let (name, lights) =
            (format!("baked.{extension}"), "--directional 1,2,3:0.8 --lighting lambert");
        self.run("bake", model, &format!("-o {name} {lights}")).unwrap();
        let [lit, baked] = [model, &name]
            .map(|model| self.render(model, &format!("--size 40x40 {lights} {view}")));
        let worst = lit.iter().zip(baked.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
        assert!(worst <= 2, "{name} differs from {model} by {worst}");
        assert!(lit.pixels().filter(|pixel| pixel.0 != BACKGROUND).count() > 20);
    }

    pub fn baked_vertices(&self, model: &str, flags: &str) -> Vec<Vertex> {
        self.run("bake", model, &format!("-o out.ply {flags}")).unwrap();
        let ply = Parser::<DefaultElement>::new().read_ply(&mut &self.read("out.ply")[..]).unwrap();
        let vertex = |element: &DefaultElement| {
            let number = |name: &str| match element[name] {
                Property::Double(value) => value,
                ref other => other.to_f32_lossy().unwrap().into(),
            };
            let [position, normal] =
                [["x", "y", "z"], ["nx", "ny", "nz"]].map(|names| names.map(number).into());
            Vertex { position, normal, red: number("red") as u8 }
        };
        ply.payload["vertex"].iter().map(vertex).collect()
    }

    /// The baked vertices are at these points, and nowhere else.
    #[track_caller]
    pub fn has_points(&self, model: &str, expected: &[[f64; 3]]) {
        let found =
            Vec::from_iter(self.baked_vertices(model, "").iter().map(|vertex| vertex.position));
        let expected = Vec::from_iter(expected.iter().copied().map(DVec3::from));
        let covers =
            |a: &[DVec3], b: &[DVec3]| a.iter().all(|a| b.iter().any(|b| a.distance(*b) < 1e-3));
        assert!(covers(&found, &expected) && covers(&expected, &found), "{found:?}");
    }
}

pub struct Vertex {
    pub position: DVec3,
    pub normal: DVec3,
    pub red: u8,
}
