//! One primitive's triangles and attributes, from its accessors or from Draco.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow};
use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder};
use serde::Deserialize;

use super::accessor::{Accessor, Declaration};
use super::document::{Document, item};

// glTF's modes.
const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

/// Accessors, by the name of their attribute.
pub type Attributes = BTreeMap<String, usize>;

#[derive(Deserialize)]
pub struct Primitive {
    #[serde(default)]
    pub attributes: Attributes,
    indices: Option<usize>,
    pub material: Option<usize>,
    mode: Option<u32>,
    #[serde(default)]
    pub targets: Vec<Attributes>,
    #[serde(default)]
    extensions: Extensions,
}

#[derive(Default, Deserialize)]
struct Extensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    draco: Option<Draco>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Draco {
    buffer_view: usize,
    attributes: BTreeMap<String, u32>,
}

impl Primitive {
    fn mode(&self) -> u32 {
        self.mode.unwrap_or(TRIANGLES)
    }

    pub fn has_triangles(&self) -> bool {
        matches!(self.mode(), TRIANGLES | STRIP | FAN) && self.attributes.contains_key("POSITION")
    }

    /// Without reading them.
    pub fn triangle_count(&self, document: &Document<'_>) -> Result<usize> {
        let (index, width) =
            self.indices.map_or((self.attributes["POSITION"], 3), |indices| (indices, 1));
        let corners = match self.extensions.draco {
            Some(_) => item::<Declaration>(&document.root.accessors, "accessor", index)?.count,
            None => Accessor::new(document, index, &[width])?.backed_count()?,
        };
        Ok(if self.mode() == TRIANGLES { corners / 3 } else { corners.saturating_sub(2) })
    }
}

/// A primitive whose data can be read.
pub struct Opened<'a> {
    document: &'a Document<'a>,
    primitive: &'a Primitive,
    draco: Option<(draco_core::Mesh, &'a Draco)>,
}

impl<'a> Opened<'a> {
    pub fn new(document: &'a Document<'a>, primitive: &'a Primitive) -> Result<Self> {
        let mut opened = Self { document, primitive, draco: None };
        if let Some(draco) = &primitive.extensions.draco {
            // The model's limit was checked against what the accessors claim.
            let faces = primitive.triangle_count(document)? as u64 + 1024;
            let limits = DecodeLimits::default().with_max_faces(faces).with_max_points(3 * faces);
            let mut buffer =
                DecoderBuffer::new(document.view(draco.buffer_view)?.0).with_limits(limits);
            let mut mesh = draco_core::Mesh::new();
            let outcome = MeshDecoder::new().decode(&mut buffer, &mut mesh);
            outcome.map_err(|_| {
                anyhow!("its Draco data is damaged, or larger than its accessors say")
            })?;
            opened.draco = Some((mesh, draco));
        }
        Ok(opened)
    }

    pub fn attribute(&self, name: &str, widths: &[usize]) -> Result<Option<Accessor<'a>>> {
        let Some(&index) = self.primitive.attributes.get(name) else { return Ok(None) };
        let accessor = Accessor::new(self.document, index, widths)?;
        let compressed =
            self.draco.as_ref().and_then(|(mesh, draco)| Some((mesh, draco.attributes.get(name)?)));
        let Some((mesh, &id)) = compressed else { return Ok(Some(accessor)) };
        let attribute = mesh
            .attribute_by_unique_id(id)
            .with_context(|| format!("its Draco data lacks {name}"))?;
        let values = attribute.read_f32s(mesh.num_points(), accessor.width);
        Ok(Some(accessor.with_values(&values, attribute.data_type() == DataType::Float32)))
    }

    pub fn triangles(&self, vertices: usize) -> Result<Vec<[u32; 3]>> {
        if let Some((mesh, _)) = &self.draco {
            return Ok(mesh.faces().iter().map(|face| face.map(|point| point.0)).collect());
        }
        let indices = self
            .primitive
            .indices
            .map(|index| Accessor::new(self.document, index, &[1]))
            .transpose()?;
        let count = indices.as_ref().map_or(vertices, |indices| indices.count);
        let triangle = |corners: [usize; 3]| {
            corners.map(|i| indices.as_ref().map_or(i as u32, |list| list.get::<1>(i)[0] as u32))
        };
        Ok(match self.primitive.mode() {
            STRIP => (2..count).map(|i| triangle([i - 2, i - 1 + i % 2, i - i % 2])).collect(),
            FAN => (2..count).map(|i| triangle([0, i - 1, i])).collect(),
            _ => (0..count / 3).map(|i| triangle([3 * i, 3 * i + 1, 3 * i + 2])).collect(),
        })
    }
}
