//! OBJ, MTL, PLY and STL as exporters write them.

use crate::folder::{BLUE, Folder, GREEN, ORANGE, RED, WHITE};

/// Two quads that meet at x = 0.
const VERTICES: &str = "v -1 -1 0\nv 0 -1 0\nv 0 1 0\nv -1 1 0\nv 1 -1 0\nv 1 1 0\nvt .25 .5\n";
const FACES: [&str; 2] = ["f 1/1 2/1 3/1 4/1\n", "f 2/1 5/1 6/1 3/1\n"];
const LIGHT: &str = "--directional 0,0,1:1 --ambient 0";

fn halves(start: &str, names: [&[u8]; 2]) -> Vec<u8> {
    let half = |i: usize| [b"usemtl ", names[i], b"\n", FACES[i].as_bytes()].concat();
    [format!("{start}\n{VERTICES}").into_bytes(), half(0), half(1)].concat()
}

#[test]
fn a_material_may_have_any_name() {
    let pairs: [[&[u8]; 2]; 4] = [
        [b"Material #1", b"Material #2"],
        [b"\xd1\xf2", b"\xca\xf0"],
        [b"a b", b"a"],
        [b"#", b"a#"],
    ];
    for [left, right] in pairs {
        let library = [b"newmtl ", left, b"\nKd 1 0 0\nnewmtl\t", right, b" \r\nKd 0 0 1"].concat();
        let folder = Folder::new();
        folder.write("m.mtl", library).write("m.obj", halves("mtllib m.mtl", [left, right]));
        assert_eq!(folder.shows("m.obj", [RED, BLUE]), "");
    }
}

#[test]
fn a_comment_after_a_name_is_not_part_of_it() {
    let folder = Folder::new();
    folder
        .write("m.mtl", "\u{feff}newmtl a # red\nKd 1 0 0 # so\nnewmtl b\nmap_Kd t #2.png # so")
        .png("t #2.png", &[BLUE]);
    folder
        .write("m.obj", halves("mtllib m.mtl # so", [b"a", b"b # blue"]))
        .shows("m.obj", [RED, BLUE]);
}

#[test]
fn colours_and_maps_are_read_as_exporters_mean_them() {
    let folder = Folder::new();
    folder
        .png("lib/my wall.png", &[ORANGE])
        .png("lib/two.png", &[BLUE, BLUE, RED, RED])
        .png("lib/green.png", &[GREEN]);
    folder.write("m.obj", halves("mtllib lib\\m.mtl", [b"a"; 2]));
    let cases = [
        ("Kd 0.5", [188; 4]),
        ("Kd 0 0 0\nmap_Kd my wall.png", ORANGE),
        ("map_Kd -bm 1 -mm 0 1 my wall.png", ORANGE),
        ("map_kd C:\\Users\\somebody\\my wall.png", ORANGE),
        ("map_Kd two.png", BLUE),
        ("map_Kd -o 0.5 0 0 two.png", RED),
        ("map_Kd -s 3 two.png", RED),
        ("map_Kd -o 1 -clamp on two.png", RED),
        ("illum 2.0\nmap_bump\nNs much\nKs spectral a.rfl\nKd 1 0 0", RED),
        ("Kd 1 0 0\nKe 1 1 1\nmap_Ke green.png", [255, 255, 0, 255]),
        ("Kd 1 0 0\nKe 1 1 1\nmap_Ke gone.png", RED),
    ];
    for (lines, expected) in cases {
        folder.write("lib/m.mtl", format!("newmtl a\n{lines}\n")).shows("m.obj", [expected; 2]);
    }
}

#[test]
fn libraries_may_be_several_late_or_repeated() {
    let folder = Folder::new();
    folder.write("my a.mtl", "newmtl a\nKd 1 0 0").write("b.mtl", "newmtl b\nKd 0 0 1");
    let (both, late) = ("mtllib my a.mtl b.mtl\n", halves("", [b"a", b"b"]));
    for text in [halves(both, [b"a", b"b"]), [late, both.repeat(5000).into_bytes()].concat()] {
        assert_eq!(folder.write("m.obj", text).shows("m.obj", [RED, BLUE]), "");
    }
}

#[test]
fn an_unknown_material_is_named_and_no_name_is_none() {
    let folder = Folder::new();
    let printed =
        folder.write("m.obj", halves("", [b"missing", b""])).shows("m.obj", [[218; 4]; 2]);
    assert_eq!(printed, "warning: no library has the material missing, so it is left gray\n");
}

#[test]
fn an_odd_line_spoils_only_itself_and_is_named() {
    let text = format!("v 1,5 0 0\n{}f 1 2 3\nf 2 3\nf 2 3 4 5\nf 3 6 7 4\n", VERTICES);
    let printed = Folder::new().write("m.obj", text).shows("m.obj", [[218; 4]; 2]);
    assert!(
        [1, 9, 10].iter().all(|line| printed.contains(&format!("m.obj, line {line}: "))),
        "{printed}"
    );
}

#[test]
fn only_some_vertices_may_be_coloured() {
    let right = "v 0 -1 0 1 0 0 1\nv 1 -1 0 1 0 0\nv 1 1 0 1 0 0\nv 0 1 0 1 0 0\nf -4 -3 -2 -1";
    Folder::new()
        .write("m.obj", format!("{VERTICES}{}{right}", FACES[0]))
        .shows("m.obj", [[218; 4], RED]);
}

#[test]
fn smoothing_groups_decide_the_normals() {
    // A steep ridge and a shallow one, and whether each is smooth.
    let cases = [
        (1.0, ["1", "1"], true),
        (1.0, ["1", "2"], false),
        (0.1, ["off", "0"], false),
        (0.1, ["3", "3"], true),
    ];
    for (height, [left, right], is_smooth) in cases {
        let text = format!(
            "v -1 -1 0\nv 0 -1 {height}\nv 0 1 {height}\nv 1 -1 0\ns {left}\nf 1 2 3\nusemtl\ns {right}\nf 2 4 3"
        );
        let vertices = Folder::new().write("m.obj", text).baked_vertices("m.obj", "");
        let ridge = Vec::from_iter(vertices.iter().filter(|vertex| vertex.position.x == 0.0));
        assert!(
            ridge.len() >= 2
                && ridge.iter().all(|vertex| (vertex.normal.x.abs() < 1e-4) == is_smooth),
            "{left} {right}"
        );
    }
}

#[test]
fn map_coordinates_keep_their_precision() {
    // A ramp, 0.2 long where an f32 has steps of 0.5.
    let points =
        [[500000.0, 5400000.1, 0.0], [500002.0, 5400000.1, 0.0], [500000.0, 5400000.3, 0.02]];
    let lines = |start: &str| points.map(|[x, y, z]| format!("{start}{x} {y} {z}\n")).concat();
    let files = [
        ("m.obj", lines("v ") + "f 1 2 3"),
        (
            "m.stl",
            format!("solid\nfacet\nouter loop\n{}endloop\nendfacet\nendsolid", lines("vertex ")),
        ),
        ("m.ply", ply(3, "", "", &(lines("") + "3 0 1 2"))),
    ];
    for (name, text) in files {
        let folder = Folder::new();
        folder.write(name, text).run("bake", name, &format!("-o m.glb {LIGHT}")).unwrap();
        for model in [name, "m.glb"] {
            folder.has_points(model, &points);
            // 0.7 / √1.01 in sRGB.
            let vertices = folder.baked_vertices(model, LIGHT);
            let fronts = vertices.iter().filter(|vertex| vertex.normal.z > 0.0);
            assert_eq!(Vec::from_iter(fronts.map(|vertex| vertex.red)), [217; 3], "{name}");
        }
    }
}

fn ply(vertices: usize, comments: &str, more: &str, body: &str) -> String {
    format!(
        "ply\nformat ascii 1.0\n{comments}element vertex {vertices}\nproperty float x\nproperty float y\nproperty float z\n\
         element face {}\nproperty list uchar int vertex_indices\n{more}end_header\n{body}",
        body.lines().count() - vertices
    )
}

#[test]
fn a_ply_may_have_textures_and_bare_points() {
    let folder = Folder::new();
    folder.png("a b.png", &[ORANGE]).png("c.png", &[WHITE]);
    let body = "-1. -1. .0\n0 -1 0\n0 1 0\n-1 1 0\n+1 -1 0\n1e0 1 0\n4 0 1 2 3 8 0 0 1. 0 1 1 0 .9 0\n4 1 4 5 2 8 0 0 1 0 1 1 0 1 1";
    let (comments, more) = (
        "comment TextureFile  a b.png \ncomment TextureFile c.png\n",
        "property list uchar float texcoord\nproperty int texnumber\n",
    );
    folder.write("m.ply", ply(6, comments, more, body)).shows("m.ply", [ORANGE, WHITE]);
}
