//! Saved values load as they were, and are checked when a shader takes them.

use serde_json::{from_str, from_value, to_string, to_value};
use vertexlight::{
    Attenuation, Cone, IDENTITY, Light, Material, Scene, Shader, Viewer, direct3d9, opengl,
};

/// A change to these names would lose what users have saved.
#[test]
fn a_saved_light_and_material_load() {
    let light = r#"{"place": {"Point": [1, 2, 3]}, "ambient": null, "diffuse": [4, 4, 4], "specular": [4, 4, 4],
        "specular_alpha": 0, "attenuation": {"polynomial": [0, 0, 1], "cap": 1e32, "range": {"Smooth": 9}},
        "spot": {"axis": [0, 0, -1], "cone": {"Gltf": {"inner": 1, "outer": 0.5}}}, "lenient": false}"#;
    let (attenuation, cone) =
        (Attenuation::INVERSE_SQUARE.with_smooth_range(9.0), Cone::gltf_half_cosines(1.0, 0.5));
    assert_eq!(
        from_str::<Light>(light).unwrap(),
        Light::spot([1.0, 2.0, 3.0], [0.0, 0.0, -1.0], [4.0; 3], attenuation, cone)
    );

    let material = r#"{"colors": [[0, 0, 0, 0], [1, 0, 0, 0], [1, 0, 0, 1], [1, 1, 1, 0]],
        "sources": ["Material", "MaterialTimesColors", "MaterialTimesColors", "Material"], "names_sources": false,
        "secondary": "Opaque", "highlight": "Phong", "shininess": 8, "facing": "FrontOrEdge",
        "zero_to_the_zero_is_one": false, "lenient": false}"#;
    assert_eq!(
        from_str::<Material>(material).unwrap(),
        Material::phong([1.0, 0.0, 0.0], [1.0; 3], 8.0)
    );
}

#[test]
fn the_apis_states_and_what_they_make_come_back_the_same() {
    let (gl, d3d) = (opengl::State::default(), direct3d9::State::default());
    let spot = opengl::Light { spot_cutoff_half_degrees: 17.0, ..opengl::Light::LIGHT0 };
    let saved = (gl, d3d, spot, Light::from(spot), d3d.material(), gl.scene(&[]).viewer());
    assert_eq!(saved, from_str(&to_string(&saved).unwrap()).unwrap());
}

#[test]
fn a_loaded_value_outside_its_domain_is_an_error() {
    let mut json = to_value(Material::phong([1.0; 3], [1.0; 3], 8.0)).unwrap();
    json["shininess"] = (-1).into();
    let shader =
        Shader::new(&Scene::new(&[], Viewer::at([0.0; 3])), &from_value(json).unwrap(), &IDENTITY);
    assert!(shader.unwrap_err().to_string().contains("shininess"));
}
