//! Random cases over every option, aimed at the places where lighting code goes wrong.

use glam::{Mat3, Mat4, Quat, Vec3};
use vertexlight::reference::{self, Vertex};
use vertexlight::{
    Attenuation, ColorSource, Cone, Facing, Harmonics, Light, Material, Normals, Scene, Term,
    Viewer, direct3d9, opengl, unity,
};

use crate::{Case, Dice};

/// Of those in the contract's domain, apart from zero.
const SHORTEST_NORMAL: f32 = 1e-12;

/// A vertex in the space of the lights, for them to aim at.
#[derive(Clone, Copy)]
struct Target {
    position: Vec3,
    normal: Vec3,
    to_viewer: Vec3,
    /// The size of the model.
    unit: f32,
}

impl Case {
    /// Within the contract's domain, unless the dice are wild.
    pub fn generate(dice: &mut Dice<'_>) -> Self {
        if dice.one_in(5) {
            return Self::generate_api(dice);
        }
        // A third of the rest use no option, and so get the shortest plans.
        let options = !dice.one_in(3);
        let normals = match options && dice.one_in(4) {
            true => dice.pick(&[Normals::Unchanged, Normals::Rescaled]),
            false => Normals::Normalized,
        };
        let unit = if normals == Normals::Normalized && dice.one_in(6) {
            dice.magnitude(1e-15, 1e15)
        } else {
            1.0
        };
        let model = model(dice, unit, normals);
        let streams = [(); 4].map(|()| options && dice.one_in(4));
        let anchor = vertex(dice, normals, streams);

        let position = model.transform_point3(anchor.position.into());
        let normal = reference::transform_normal(&model.to_cols_array_2d(), anchor.normal);
        let normal = Vec3::from(normal.map(|c| c as f32)).normalize_or(Vec3::Z);
        let target = Target { position, normal, to_viewer: dice.direction(), unit };
        let viewer = match dice.below(8) {
            0..=4 => Viewer::at((position + target.to_viewer * distance(dice) * unit).into()),
            5 | 6 => Viewer::in_direction((target.to_viewer * dice.magnitude(1e-3, 1e3)).into()),
            _ => Viewer::at(position.into()),
        };
        let mut scene = Scene::new(&[], viewer).with_ambient(dice.color(0.3)).with_normals(normals);
        let separate = options && dice.one_in(4);
        if options {
            scene = scene
                .with_clamp(dice.one_in(4))
                .with_diffuse_cap(dice.one_in(4))
                .with_separate_specular(separate);
            if dice.one_in(5) {
                scene = scene.with_harmonics(Harmonics::from_polynomial(
                    [(); 9].map(|()| dice.vector(0.5).into()),
                ));
            }
        }

        let mut case = Self::new(&[], material(dice, options, normals));
        (case.scene, case.model) = (scene, model.to_cols_array_2d());
        case.two_sided = dice.one_in(4);
        case.specular_output = separate || options && dice.one_in(8);
        case.back_material = dice.one_in(3).then(|| material(dice, options, normals));
        if options && dice.one_in(8) {
            case.normal_matrix = Some(
                (Mat3::from_quat(rotation(dice)) * dice.between(0.7, 1.05)).to_cols_array_2d(),
            );
        }
        let (count, crowd) = (dice.pick(&[1, 1, 1, 2, 2, 3, 4, 8, 0]), dice.one_in(12));
        case.lights = (0..if crowd { 12 } else { count })
            .map(|_| light(dice, target, options, crowd))
            .collect();

        let spread = dice.pick(&[1.0, 1.0, 0.1, 1e-2, 1e-4]);
        case.vertices = vec![anchor];
        for _ in 0..dice.below(48) {
            let mut other = vertex(dice, normals, streams);
            let toward =
                |from: [f32; 3], to: [f32; 3]| Vec3::from(from).lerp(to.into(), spread).into();
            if spread < 1.0 {
                (other.position, other.normal) =
                    (toward(anchor.position, other.position), toward(anchor.normal, other.normal));
                // A short step from a zero normal towards a short one leaves the domain.
                if Vec3::from(other.normal).length() < SHORTEST_NORMAL {
                    other.normal = anchor.normal;
                }
            }
            case.vertices.push(other);
        }
        case
    }
}

pub(crate) fn rotation(dice: &mut Dice<'_>) -> Quat {
    Quat::from_axis_angle(dice.direction(), dice.between(0.0, 6.3))
}

fn distance(dice: &mut Dice<'_>) -> f32 {
    if dice.one_in(5) { dice.magnitude(1e-4, 1e6) } else { dice.between(0.5, 5.0) }
}

pub(crate) fn model(dice: &mut Dice<'_>, unit: f32, normals: Normals) -> Mat4 {
    // Normals that keep their length must stay near 1, or the highlight leaves the domain.
    let range = if normals == Normals::Normalized { dice.pick(&[2.0, 2.0, 100.0]) } else { 1.03 };
    let scale =
        |dice: &mut Dice<'_>| dice.magnitude(1.0 / range, range) * dice.pick(&[1.0, 1.0, -1.0]);
    let axes = |dice: &mut Dice<'_>| Mat3::from_diagonal(Vec3::from([(); 3].map(|()| scale(dice))));
    let turn = Mat3::from_quat(rotation(dice));
    let linear = match dice.below(7) {
        0 => return Mat4::from_scale(Vec3::splat(unit)),
        1 | 2 => turn,
        3 => turn * scale(dice),
        4 => turn * axes(dice),
        5 => turn * axes(dice) * Mat3::from_quat(rotation(dice)),
        _ => turn * Mat3::from_diagonal(Vec3::new(1.0, 1.0, 0.0)) * Mat3::from_quat(rotation(dice)),
    };
    let reach = dice.pick(&[0.0, 3.0, 3.0, 1e7]);
    Mat4::from_translation(dice.vector(reach) * unit) * Mat4::from_mat3(linear * unit)
}

pub(crate) fn vertex(dice: &mut Dice<'_>, normals: Normals, streams: [bool; 4]) -> Vertex {
    let length = match (dice.below(16), normals) {
        (15, _) => 0.0,
        (12.., Normals::Normalized) => dice.magnitude(SHORTEST_NORMAL, 1e12),
        (8.., _) => dice.between(0.3, 1.02),
        _ => 1.0,
    };
    let position = if dice.one_in(8) { Vec3::ZERO } else { dice.vector(1.0) };
    let mut vertex = Vertex::new(position.into(), (dice.direction() * length).into());
    let mut rgba = || [(); 4].map(|()| dice.between(0.0, 1.5));
    vertex.colors = [streams[0].then(&mut rgba), streams[1].then(&mut rgba)];
    if streams[2] {
        vertex.surface = rgba();
    }
    if streams[3] {
        vertex.occlusion = dice.between(0.0, 0.99);
    }
    vertex
}

fn material(dice: &mut Dice<'_>, options: bool, normals: Normals) -> Material {
    let shininess = match (dice.below(4), normals) {
        (0, _) => dice.pick(&[0.0, 0.001, 1.0, 2.0, 3.0, 3.7, 6.99, 7.0, 24.99, 25.0, 32.0]),
        (1, Normals::Normalized) => dice.pick(&[128.0, 999.0, 1000.0, 5000.0, 1e9]),
        (_, Normals::Normalized) => dice.magnitude(0.3, 300.0),
        _ => dice.magnitude(0.3, 20.0),
    };
    // A black diffuse colour leaves the highlight the whole tolerance, and no more.
    let (diffuse, specular) =
        (if dice.one_in(4) { [0.0; 3] } else { dice.color(1.0) }, dice.color(1.0));
    let mut material = match dice.below(5) {
        0 | 1 => Material::phong(diffuse, specular, shininess),
        2 | 3 => Material::blinn_phong(diffuse, specular, shininess),
        _ => Material::lambert(diffuse),
    };
    if !options {
        return material;
    }
    if dice.one_in(16) {
        let material = direct3d9::Material {
            specular: [1.0; 4],
            power: dice.between(-1.0, 0.0),
            ..Default::default()
        };
        return direct3d9::State { specular_enable: true, material, ..Default::default() }
            .material();
    }
    material = material
        .with_emissive(dice.color(0.2))
        .with_ambient(dice.color(1.0))
        .with_alpha(dice.between(0.0, 1.2));
    material = material.with_facing(dice.pick(&[Facing::Front, Facing::FrontOrEdge, Facing::Any]));
    material = material.with_zero_to_the_zero_as_one(dice.one_in(2));
    for term in [Term::Emissive, Term::Ambient, Term::Diffuse, Term::Specular] {
        use ColorSource::{Colors, MaterialTimesColors, MaterialTimesSecondColors, SecondColors};
        if dice.one_in(6) {
            material = material.with_source(
                term,
                dice.pick(&[Colors, SecondColors, MaterialTimesColors, MaterialTimesSecondColors]),
            );
        }
    }
    material
}

/// `ranged` lights come in crowds, to be culled.
fn light(dice: &mut Dice<'_>, target: Target, options: bool, ranged: bool) -> Light {
    let Target { position, normal, to_viewer, unit } = target;
    let towards = match dice.below(8) {
        0 | 1 => dice.direction(),
        2 => normal,
        3 => -normal,
        4 => normal.any_orthonormal_vector(),
        5 => -to_viewer,
        _ => (-to_viewer.reflect(normal) + dice.vector(0.1) * dice.pick(&[1.0, 0.1, 0.0]))
            .normalize_or(normal),
    };
    let distance = if dice.one_in(16) { 0.0 } else { distance(dice) } * unit;
    let mut color = dice.color(1.0).map(|c| c * dice.pick(&[1.0, 1.0, 1e3]));
    if options && dice.one_in(16) {
        color[0] = -color[0];
    }

    let mut light = if !ranged && dice.one_in(3) {
        Light::directional_from((towards * dice.magnitude(1e-3, 1e3)).into(), color)
    } else {
        let [constant, linear, quadratic] =
            [(); 3].map(|()| if dice.one_in(3) { 0.0 } else { dice.between(0.01, 1.0) });
        let mut attenuation =
            Attenuation::inverse_polynomial(constant, linear / unit, quadratic / unit / unit);
        let range =
            if dice.one_in(3) && distance > 0.0 { distance } else { dice.between(0.5, 6.0) * unit };
        if ranged || options && dice.one_in(3) {
            attenuation = if dice.one_in(2) {
                attenuation.with_range(range)
            } else {
                attenuation.with_smooth_range(range)
            };
        }
        if options && dice.one_in(5) {
            attenuation = attenuation.with_cap(dice.between(0.1, 2.0));
        }
        Light::point((position + towards * distance).into(), color, attenuation)
    };
    if !options {
        return light;
    }
    if unit == 1.0 && dice.one_in(20) {
        let [r, g, b] = color;
        return unity::point_light(
            (position + towards * distance).extend(1.0).into(),
            [r, g, b, 1.0],
            dice.between(0.5, 6.0),
        );
    }
    if dice.one_in(20) {
        // What only a graphics API's state can hold: zero directions.
        let position = dice.pick(&[[0.0; 4], (position + towards * distance).extend(1.0).into()]);
        let (spot_direction, ambient) = (dice.pick(&[[0.0; 3], [0.0, 1.0, 0.0]]), [0.3; 4]);
        let (spot_cutoff_half_degrees, spot_exponent) =
            (dice.pick(&[180.0, 90.0, 45.0]), dice.pick(&[0.0, 2.0]));
        return opengl::Light {
            position,
            ambient,
            spot_direction,
            spot_cutoff_half_degrees,
            spot_exponent,
            ..opengl::Light::LIGHT0
        }
        .into();
    }
    if dice.one_in(2) {
        let outer = dice.magnitude(0.01, 2.6);
        // The target is on the axis, on the outer edge, or between.
        let share = dice.between(0.0, 1.2);
        let off_axis = Quat::from_axis_angle(
            towards.any_orthonormal_vector(),
            outer * dice.pick(&[0.0, 1.0, share, share]),
        );
        light = light
            .with_cone((off_axis * -towards * dice.magnitude(0.1, 10.0)).into(), cone(dice, outer));
    }
    if dice.one_in(4) {
        light = light.with_ambient(dice.color(0.3));
    }
    if dice.one_in(4) {
        light = light.with_specular(dice.color(1.0)).with_diffuse(dice.color(1.0));
    }
    light
}

fn cone(dice: &mut Dice<'_>, outer: f32) -> Cone {
    let inner =
        outer * if dice.one_in(4) { dice.pick(&[0.0, 1.0]) } else { dice.between(0.0, 1.2) };
    let exponent = if dice.one_in(2) {
        dice.pick(&[0.0, 0.001, 1.0, 2.0, 128.0])
    } else {
        dice.magnitude(0.1, 64.0)
    };
    match dice.below(8) {
        0 => Cone::opengl_half_degrees(outer.to_degrees(), exponent),
        1 => Cone::opengl_half_cosine(outer.cos(), exponent),
        2 => Cone::direct3d_full_radians(2.0 * inner, 2.0 * outer, exponent),
        3 => Cone::direct3d_half_cosines(inner.cos(), outer.cos(), dice.pick(&[exponent, -0.5])),
        4 | 5 => Cone::unity_light_atten(
            outer.cos(),
            dice.pick(&[1.0, 1.0, -1.0]) / (inner.cos() - outer.cos()).abs().max(1e-3),
        ),
        6 => Cone::gltf_half_radians(inner, outer),
        _ => Cone::gltf_half_cosines(inner.cos(), outer.cos()),
    }
}
