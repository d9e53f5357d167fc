//! What `.ci/platforms` calls from Node.js.

use vertexlight::reference::{Reference, Side, Vertex};
use vertexlight::{
    Attenuation, Cone, Error, Input, Light, Material, Output, Scene, Shader, Vertices, Viewer,
};

/// The worst error over Phong and Blinn at one shininess, as a fraction of the contract's bound.
/// Infinite if the build lacks simd128, or a byte is not its float rounded.
#[unsafe(no_mangle)]
pub extern "C" fn worst_error(shininess: f32) -> f64 {
    let errors = [Material::phong, Material::blinn_phong]
        .map(|model| measure(&model([0.6; 3], [0.9; 3], shininess)));
    match errors {
        [Ok(phong), Ok(blinn)] if cfg!(target_feature = "simd128") => phong.max(blinn),
        _ => f64::INFINITY,
    }
}

fn measure(material: &Material) -> Result<f64, Error> {
    let fading = Attenuation::inverse_polynomial(0.5, 0.2, 0.1).with_smooth_range(9.0);
    let lights = [
        Light::directional_from([0.2, 1.0, 0.4], [0.5; 3]),
        Light::spot(
            [1.0, 0.0, 3.0],
            [-0.3, 0.0, -1.0],
            [2.0; 3],
            fading,
            Cone::opengl_half_degrees(20.0, 5.5),
        ),
    ];
    let scene = Scene::new(&lights, Viewer::at([0.0, 1.0, 4.0])).with_ambient([0.1; 3]);
    let model =
        [[1.0, 0.2, 0.0, 0.0], [0.0, 0.8, 0.1, 0.0], [0.3, 0.0, -1.1, 0.0], [0.1, 0.0, 0.2, 1.0]];
    let (shader, reference) =
        (Shader::new(&scene, material, &model)?, Reference::new(&scene, material, &model)?);

    let points: Vec<[f32; 3]> = (0..1001_u16)
        .map(|i| [0.37, 0.11, 0.053].map(|rate| (rate * f32::from(i)).sin()))
        .collect();
    let vertices = Vertices::new(Input::packed(&points), Input::packed(&points));
    let (mut floats, mut bytes) = (vec![[0.0; 4]; points.len()], vec![[0; 4]; points.len()]);
    shader.shade(vertices, Output::packed4(&mut floats))?;
    shader.shade(vertices, Output::rgba8(&mut bytes))?;

    let rounded =
        |(float, &byte): (&f32, &u8)| (255.0 * float.min(1.0) - f32::from(byte)).abs() <= 0.5001;
    let error = |(&point, color): (_, &[f32; 4])| {
        reference.envelope(&Vertex::new(point, point), Side::Front).error(color, &[])
    };
    let worst = points.iter().zip(&floats).map(error).fold(0.0, f64::max);
    Ok(if floats.as_flattened().iter().zip(bytes.as_flattened()).all(rounded) {
        worst
    } else {
        f64::INFINITY
    })
}
