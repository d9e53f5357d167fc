//! Random states of OpenGL and Direct3D, with the matrices that only those two take.

use glam::{Mat4, Vec3, Vec4};
use vertexlight::{Normals, direct3d9, opengl};

use crate::generate::{model, rotation, vertex};
use crate::{Case, Dice};

impl Case {
    pub(crate) fn generate_api(dice: &mut Dice<'_>) -> Self {
        let normalize = dice.one_in(2);
        let normals = if normalize { Normals::Normalized } else { Normals::Unchanged };
        let mut model = model(dice, 1.0, normals);
        model.w_axis = dice.vector(3.0).extend(1.0);
        match dice.below(6) {
            4 if normalize => model *= dice.pick(&[0.5, 3.0, -2.0]),
            5 => (model.x_axis.w, model.y_axis.w, model.z_axis.w) = dice.vector(0.3).into(),
            _ => {}
        }
        let case =
            if dice.one_in(2) { opengl(dice, normalize) } else { direct3d9(dice, normalize) };
        let streams = [dice.one_in(2), dice.one_in(3), false, false];
        Self {
            vertices: (0..=dice.below(48)).map(|_| vertex(dice, normals, streams)).collect(),
            ..case.with_model(model)
        }
    }
}

fn rgba(dice: &mut Dice<'_>, brightest: f32) -> [f32; 4] {
    if dice.one_in(4) { [0.0; 4] } else { [(); 4].map(|()| dice.between(0.0, brightest)) }
}

/// A normal a little longer than 1 makes much of a large one, and soon leaves the contract's domain.
fn shininess(dice: &mut Dice<'_>) -> f32 {
    if dice.one_in(4) { dice.pick(&[0.0, 1.0, 64.0]) } else { dice.between(0.0, 64.0) }
}

fn opengl(dice: &mut Dice<'_>, normalize: bool) -> Case {
    use opengl::{Face, Mode};
    let [front, back] = [(); 2].map(|()| opengl::Material {
        emission: rgba(dice, 0.2),
        ambient: rgba(dice, 1.0),
        diffuse: rgba(dice, 1.0),
        specular: rgba(dice, 1.0),
        shininess: shininess(dice),
    });
    let modes = [
        Mode::AmbientAndDiffuse,
        Mode::AmbientAndDiffuse,
        Mode::Emission,
        Mode::Ambient,
        Mode::Diffuse,
        Mode::Specular,
    ];
    let state = opengl::State {
        local_viewer: dice.one_in(3),
        separate_specular: dice.one_in(3),
        normalize,
        rescale_normal: dice.one_in(4),
        clamp_vertex_color: dice.one_in(2),
        color_material: dice.one_in(2).then(|| {
            (dice.pick(&[Face::FrontAndBack, Face::Front, Face::Back]), dice.pick(&modes))
        }),
        current_color: rgba(dice, 1.0),
        front,
        back: dice.pick(&[front, back]),
        ..Default::default()
    };
    let light = |dice: &mut Dice<'_>| opengl::Light {
        ambient: rgba(dice, 0.3),
        diffuse: rgba(dice, 1.0),
        specular: rgba(dice, 1.0),
        position: dice.vector(5.0).extend(dice.pick(&[0.0, 1.0, 0.5])).into(),
        spot_direction: dice.direction().into(),
        spot_exponent: shininess(dice),
        spot_cutoff_half_degrees: dice.pick(&[180.0, 180.0, 90.0, 40.0]),
        linear_attenuation: dice.pick(&[0.0, 0.3]),
        quadratic_attenuation: dice.pick(&[0.0, 0.1]),
        ..opengl::Light::LIGHT0
    };
    let lights = Vec::from_iter((0..dice.below(5)).map(|_| light(dice).into()));
    Case {
        scene: state.scene(&[]),
        back_material: Some(state.back_material()),
        two_sided: dice.one_in(3),
        specular_output: state.separate_specular,
        ..Case::new(&lights, state.front_material())
    }
}

fn direct3d9(dice: &mut Dice<'_>, normalize_normals: bool) -> Case {
    use direct3d9::{LightType, Source};
    let [diffuse_source, specular_source, ambient_source, emissive_source] =
        [(); 4].map(|()| dice.pick(&[Source::Material, Source::Color1, Source::Color2]));
    let rigid = Mat4::from_rotation_translation(rotation(dice), dice.vector(5.0));
    let stretch = Vec3::ONE + dice.vector(if normalize_normals { 0.5 } else { 0.02 });
    let state = direct3d9::State {
        ambient: dice.bits() & 0x3F3F_3F3F,
        local_viewer: dice.one_in(2),
        specular_enable: dice.one_in(2),
        normalize_normals,
        color_vertex: !dice.one_in(5),
        diffuse_source,
        specular_source,
        ambient_source,
        emissive_source,
        material: direct3d9::Material {
            diffuse: rgba(dice, 1.0),
            ambient: rgba(dice, 1.0),
            specular: rgba(dice, 1.0),
            emissive: rgba(dice, 0.2),
            power: shininess(dice),
        },
        view: dice
            .pick(&[Mat4::IDENTITY, rigid, rigid * Mat4::from_diagonal(Vec4::from((stretch, 1.0)))])
            .to_cols_array_2d(),
        ..Default::default()
    };
    let light = |dice: &mut Dice<'_>| direct3d9::Light {
        light_type: dice.pick(&[LightType::Directional, LightType::Point, LightType::Spot]),
        diffuse: rgba(dice, 1.0),
        specular: rgba(dice, 1.0),
        ambient: rgba(dice, 0.3),
        position: dice.vector(5.0).into(),
        direction: dice.direction().into(),
        range: dice.pick(&[4.0, 7.0, 1e19]),
        falloff: dice.pick(&[1.0, 1.0, 2.5]),
        attenuation: dice.pick(&[[1.0, 0.0, 0.0], [0.0, 0.5, 0.0], [0.5, 0.1, 0.05]]),
        theta_full_radians: dice.between(0.0, 1.0),
        phi_full_radians: dice.between(1.0, 3.0),
    };
    let lights = Vec::from_iter((0..dice.below(5)).map(|_| light(dice).into()));
    Case {
        scene: state.scene(&[]),
        specular_output: !dice.one_in(3),
        ..Case::new(&lights, state.material())
    }
}
