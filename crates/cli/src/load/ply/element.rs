//! One vertex or face of a PLY file.

use glam::{DVec3, Vec2, Vec3, Vec4};
use ply_rs_bw::ply::{
    ElementDef, Property, PropertyAccess, PropertyAccessResult, PropertyType, ScalarType,
};

use crate::load::text;

#[derive(Default)]
pub struct Element {
    pub position: DVec3,
    pub normal: Vec3,
    pub color: Vec4,
    /// With v upwards, here and in `corner_uvs`.
    pub uv: Vec2,
    pub corners: Vec<u32>,
    pub corner_uvs: Vec<f32>,
    pub texture: usize,
}

impl Element {
    /// From a line of an ASCII file. The parser's own reader refuses numbers such as `1.` and `.5`.
    pub fn from_line(line: &[u8], definition: &ElementDef) -> Option<Self> {
        let (mut element, mut numbers) = (Self::new(), text::words(line).map(text::parse::<f64>));
        for (name, property) in &definition.properties {
            let first = numbers.next()??;
            match &property.data_type {
                PropertyType::Scalar(ScalarType::Float | ScalarType::Double) => {
                    element.set(name, first, 1.0)
                }
                PropertyType::Scalar(ScalarType::UShort) => element.set(name, first, 65535.0),
                PropertyType::Scalar(_) => element.set(name, first, 255.0),
                PropertyType::List(..) => {
                    let list: Option<Vec<f64>> =
                        (0..first as usize).map(|_| numbers.next()?).collect();
                    element.set_list(name, list?);
                }
            }
        }
        Some(element)
    }

    /// `white` is the value of a full colour channel in the property's type.
    fn set(&mut self, name: &str, value: f64, white: f32) {
        match name {
            "x" => self.position.x = value,
            "y" => self.position.y = value,
            "z" => self.position.z = value,
            "nx" => self.normal.x = value as f32,
            "ny" => self.normal.y = value as f32,
            "nz" => self.normal.z = value as f32,
            "s" | "u" | "texture_u" | "texture_s" => self.uv.x = value as f32,
            "t" | "v" | "texture_v" | "texture_t" => self.uv.y = value as f32,
            "red" | "diffuse_red" => self.color.x = value as f32 / white,
            "green" | "diffuse_green" => self.color.y = value as f32 / white,
            "blue" | "diffuse_blue" => self.color.z = value as f32 / white,
            "alpha" => self.color.w = value as f32 / white,
            "texnumber" => self.texture = if value < 0.0 { usize::MAX } else { value as usize },
            _ => {}
        }
    }

    fn set_list<T: Into<f64>>(&mut self, name: &str, list: Vec<T>) {
        let values = list.into_iter().map(Into::into);
        match name {
            // A negative index becomes one that is out of range.
            "vertex_indices" | "vertex_index" => {
                self.corners = values
                    .map(|index| if index >= 0.0 { index as u32 } else { u32::MAX })
                    .collect();
            }
            "texcoord" => self.corner_uvs = values.map(|value| value as f32).collect(),
            _ => {}
        }
    }
}

impl PropertyAccess for Element {
    fn new() -> Self {
        Self { color: Vec4::ONE, ..Self::default() }
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        match property {
            Property::Char(value) => self.set(name, value.into(), 255.0),
            Property::UChar(value) => self.set(name, value.into(), 255.0),
            Property::Short(value) => self.set(name, value.into(), 255.0),
            Property::UShort(value) => self.set(name, value.into(), 65535.0),
            Property::Int(value) => self.set(name, value.into(), 255.0),
            Property::UInt(value) => self.set(name, value.into(), 255.0),
            Property::Float(value) => self.set(name, value.into(), 1.0),
            Property::Double(value) => self.set(name, value, 1.0),
            Property::ListChar(list) => self.set_list(name, list),
            Property::ListUChar(list) => self.set_list(name, list),
            Property::ListShort(list) => self.set_list(name, list),
            Property::ListUShort(list) => self.set_list(name, list),
            Property::ListInt(list) => self.set_list(name, list),
            Property::ListUInt(list) => self.set_list(name, list),
            Property::ListFloat(list) => self.set_list(name, list),
            Property::ListDouble(list) => self.set_list(name, list),
        }
        PropertyAccessResult::Set
    }
}
