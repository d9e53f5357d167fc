//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, ValueEnum};
use glam::{DVec3, Vec3};

/// The longest side of a picture.
pub const MAX_SIZE: u32 = 8192;

const EXAMPLES: &str = "Examples:
  vertexlight render -o knot.png
  vertexlight render fox.glb -o fox.png --shading pixel --size 1920x1080
  vertexlight render part.stl -o part.png --lighting phong --point 2,3,1:1,0.8,0.6 --eye 0,1,5
  vertexlight bake room.gltf -o room.glb --spot 0,3,0:0,-1,0:35";

/// Lights a glTF, GLB, OBJ, PLY or STL model
#[derive(Parser)]
#[command(name = "vertexlight", version, after_help = EXAMPLES)]
pub enum Command {
    /// Draw the model as a PNG
    #[command(after_help = EXAMPLES)]
    Render(Render),
    /// Write the model as GLB or PLY, with its light as vertex colours
    #[command(after_help = EXAMPLES)]
    Bake(Bake),
}

#[derive(Args)]
pub struct Render {
    /// Without one, a generated knot
    pub model: Option<PathBuf>,
    /// The .png to write
    #[arg(short, long)]
    pub output: PathBuf,
    /// In pixels, each at most 8192 [default: 1024x768, or the shape of the file's camera]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Where the light is computed
    #[arg(long, default_value = "vertex")]
    pub shading: Shading,
    /// Draw six panels: Lambert, Phong and Blinn across, per vertex above and per pixel below
    #[arg(long, conflicts_with_all = ["shading", "lighting"])]
    pub compare: bool,
    #[command(flatten)]
    pub options: Options,
}

impl Render {
    /// `aspect` is the width over the height of the file's camera, if it has one.
    pub fn size(&self, aspect: Option<f64>) -> [u32; 2] {
        let aspect = aspect.unwrap_or(4.0 / 3.0);
        let fitted = [aspect.min(1.0), aspect.recip().min(1.0)]
            .map(|side| (1024.0 * side).round().max(1.0) as u32);
        self.size.unwrap_or(fitted)
    }
}

#[derive(Args)]
pub struct Bake {
    /// The model to read
    pub model: PathBuf,
    /// The .glb or .ply to write
    #[arg(short, long)]
    pub output: PathBuf,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Shading {
    /// At the vertices, and interpolated between them
    Vertex,
    /// At every pixel, from interpolated positions and normals
    Pixel,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum LightingModel {
    Lambert,
    Phong,
    Blinn,
}

#[derive(Args)]
pub struct Options {
    /// A folder that the model may read files from, besides its own. It may repeat
    #[arg(long, value_name = "FOLDER")]
    pub allow_folder: Vec<PathBuf>,

    /// A far light, from this direction. Any light flag replaces the file's lights, and may repeat
    #[arg(long, value_name = "X,Y,Z[:R,G,B]", value_parser = placed, allow_hyphen_values = true, help_heading = "Lights")]
    pub directional: Vec<Placed>,
    /// A light at this point. It fades by 1/d², and the colour is what reaches the model's middle
    #[arg(long, value_name = "X,Y,Z[:R,G,B]", value_parser = placed, allow_hyphen_values = true, help_heading = "Lights")]
    pub point: Vec<Placed>,
    /// A point light, the way that it shines, and its cone's half angle
    #[arg(long, value_name = "X,Y,Z:DX,DY,DZ:DEGREES[:R,G,B]", value_parser = spot, allow_hyphen_values = true, help_heading = "Lights")]
    pub spot: Vec<Spot>,
    /// Light from everywhere. All colours are linear, and one number means a gray
    #[arg(long, value_name = "R,G,B", default_value = "0.1", value_parser = color, help_heading = "Lights")]
    pub ambient: Vec3,
    /// Multiplies every light but the ambient [default: 1, or what suits the file's own lights]
    #[arg(long, value_parser = amount, help_heading = "Lights")]
    pub exposure: Option<f32>,

    /// The lighting model
    #[arg(long, default_value = "blinn", help_heading = "Material")]
    pub lighting: LightingModel,
    /// Replaces every material's diffuse colour
    #[arg(long, value_name = "R,G,B", value_parser = color, help_heading = "Material")]
    pub diffuse: Option<Vec3>,
    /// Replaces every material's specular colour
    #[arg(long, value_name = "R,G,B", value_parser = color, help_heading = "Material")]
    pub specular: Option<Vec3>,
    /// Replaces every material's shininess
    #[arg(long, value_parser = amount, help_heading = "Material")]
    pub shininess: Option<f32>,

    /// Where the camera is. A bake has highlights only if this is given
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true, help_heading = "Camera")]
    pub eye: Option<DVec3>,
    /// What it looks at [default: the model's middle]
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true, help_heading = "Camera")]
    pub target: Option<DVec3>,
    /// Which way is up [default: 0,1,0]
    #[arg(long, value_name = "X,Y,Z", value_parser = direction, allow_hyphen_values = true, help_heading = "Camera")]
    pub up: Option<DVec3>,
    /// Its full vertical angle of view [default: 35]
    #[arg(long, value_name = "DEGREES", value_parser = angle, help_heading = "Camera")]
    pub fov: Option<f32>,
}

#[derive(Clone, Copy)]
pub struct Placed {
    pub place: DVec3,
    pub color: Vec3,
}

#[derive(Clone, Copy)]
pub struct Spot {
    pub light: Placed,
    pub travel: DVec3,
    pub half_degrees: f32,
}

type Parsed<T> = Result<T, String>;

fn number(text: &str) -> Parsed<f64> {
    text.trim()
        .parse()
        .ok()
        .filter(|&x: &f64| (x as f32).is_finite())
        .ok_or(format!("{text:?} is not a finite number"))
}

fn amount(text: &str) -> Parsed<f32> {
    Some(number(text)? as f32).filter(|&x| x >= 0.0).ok_or(format!("{text} is negative"))
}

fn angle(text: &str) -> Parsed<f32> {
    Some(number(text)? as f32)
        .filter(|&x| x > 0.0 && x < 180.0)
        .ok_or(format!("{text} is not between 0 and 180"))
}

fn triple<T>(text: &str, each: fn(&str) -> Parsed<T>) -> Parsed<[T; 3]> {
    let [x, y, z] = Vec::from_iter(text.split(','))[..] else {
        return Err(format!("{text:?} is not three numbers with commas between"));
    };
    Ok([each(x)?, each(y)?, each(z)?])
}

fn vector(text: &str) -> Parsed<DVec3> {
    triple(text, number).map(DVec3::from)
}

fn direction(text: &str) -> Parsed<DVec3> {
    vector(text)?.try_normalize().ok_or(format!("{text} has no direction"))
}

fn color(text: &str) -> Parsed<Vec3> {
    if text.contains(',') {
        triple(text, amount).map(Vec3::from)
    } else {
        amount(text).map(Vec3::splat)
    }
}

fn placed(text: &str) -> Parsed<Placed> {
    let (place, rest) = text.split_once(':').unwrap_or((text, "0.9"));
    Ok(Placed { place: vector(place)?, color: color(rest)? })
}

fn spot(text: &str) -> Parsed<Spot> {
    let [place, travel, degrees, ref color @ ..] = Vec::from_iter(text.splitn(4, ':'))[..] else {
        return Err("a spot needs a position, a direction and an angle, with colons between".into());
    };
    Ok(Spot {
        light: placed(&[&[place], color].concat().join(":"))?,
        travel: direction(travel)?,
        half_degrees: angle(degrees)?,
    })
}

fn size(text: &str) -> Parsed<[u32; 2]> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIZE).contains(side));
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or(format!("a size is WIDTHxHEIGHT, each from 1 to {MAX_SIZE}"))
}
