//! glTF's typed arrays. Each is checked once, and then read where it lies, one element at a time.

use std::borrow::Cow;

use anyhow::{Result, bail, ensure};
use bytemuck::pod_read_unaligned as read;
use serde::Deserialize;

use super::document::{Document, item};

/// The longest that an accessor with no data of its own may make a mesh or a list of instances.
const MOST_ZEROS: usize = 1 << 16;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Declaration {
    buffer_view: Option<usize>,
    #[serde(default)]
    byte_offset: usize,
    component_type: u32,
    #[serde(default)]
    normalized: bool,
    pub count: usize,
    #[serde(rename = "type")]
    shape: String,
    sparse: Option<Sparse>,
}

#[derive(Deserialize)]
struct Sparse {
    count: usize,
    indices: SparseList,
    values: SparseList,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SparseList {
    buffer_view: usize,
    #[serde(default)]
    byte_offset: usize,
    component_type: Option<u32>,
}

#[derive(Clone, Copy)]
struct Component {
    size: usize,
    read: fn(&[u8]) -> f64,
    /// What stands for 1 if it is normalised.
    unit: f64,
}

impl Component {
    const FLOAT: Self = Self { size: 4, read: |bytes| read::<f32>(bytes).into(), unit: 1.0 };

    fn new(code: u32) -> Option<Self> {
        Some(match code {
            5120 => Self { size: 1, read: |bytes| read::<i8>(bytes).into(), unit: 127.0 },
            5121 => Self { size: 1, read: |bytes| read::<u8>(bytes).into(), unit: 255.0 },
            5122 => Self { size: 2, read: |bytes| read::<i16>(bytes).into(), unit: 32767.0 },
            5123 => Self { size: 2, read: |bytes| read::<u16>(bytes).into(), unit: 65535.0 },
            5125 => {
                Self { size: 4, read: |bytes| read::<u32>(bytes).into(), unit: u32::MAX.into() }
            }
            5126 => Self::FLOAT,
            _ => return None,
        })
    }
}

struct Elements<'a> {
    bytes: Cow<'a, [u8]>,
    count: usize,
    stride: usize,
    component: Component,
}

impl Elements<'_> {
    fn get(&self, element: usize, channel: usize) -> f64 {
        let Component { size, read, .. } = self.component;
        read(&self.bytes[element * self.stride + channel * size..][..size])
    }

    /// Where a value is, in a list that rises.
    fn find(&self, value: usize) -> Option<usize> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low.midpoint(high);
            match (self.get(middle, 0) as usize).cmp(&value) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}

pub struct Accessor<'a> {
    index: usize,
    pub count: usize,
    pub width: usize,
    /// What stands for 1, and whether the values are to be divided by it.
    unit: f64,
    pub normalized: bool,
    dense: Option<Elements<'a>>,
    /// The indices of the elements that are replaced, and their values.
    sparse: Option<[Elements<'a>; 2]>,
}

impl<'a> Accessor<'a> {
    /// `widths` are the counts of components that its use allows.
    pub fn new(document: &'a Document<'_>, index: usize, widths: &[usize]) -> Result<Self> {
        let declared: Declaration = item(&document.root.accessors, "accessor", index)?;
        let shapes = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let shape =
            shapes.iter().find(|shape| shape.0 == declared.shape && widths.contains(&shape.1));
        let (Some(&(_, width)), Some(component)) = (shape, Component::new(declared.component_type))
        else {
            bail!("accessor {index} has the wrong type");
        };
        let elements = |view, offset: usize, count: usize, width: usize, component: Component| {
            let ((bytes, view), size) = (document.view(view)?, width * component.size);
            let stride = view.byte_stride.filter(|&stride| stride != 0).unwrap_or(size);
            let needed = count
                .checked_sub(1)
                .map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
            ensure!(
                stride >= size && offset.saturating_add(needed) <= bytes.len(),
                "accessor {index} claims {count} values, which its {} bytes do not hold",
                bytes.len()
            );
            Ok(Elements { bytes: bytes[offset..].into(), count, stride, component })
        };
        let Declaration { count, normalized, byte_offset, .. } = declared;
        let dense =
            declared.buffer_view.map(|view| elements(view, byte_offset, count, width, component));
        let sparse = declared.sparse.map(|Sparse { count, indices, values }| {
            let Some(index_type) = indices.component_type.and_then(Component::new) else {
                bail!("accessor {index} has sparse indices of the wrong type");
            };
            Ok([
                elements(indices.buffer_view, indices.byte_offset, count, 1, index_type)?,
                elements(values.buffer_view, values.byte_offset, count, width, component)?,
            ])
        });
        let (dense, sparse) = (dense.transpose()?, sparse.transpose()?);
        Ok(Self { index, count, width, unit: component.unit, normalized, dense, sparse })
    }

    /// With values that were decoded elsewhere in place of its own. They keep its integers' scale,
    /// unless they were stored as floats.
    pub fn with_values(self, values: &[f32], were_floats: bool) -> Self {
        let (count, bytes) =
            (values.len() / self.width, bytemuck::cast_slice(values).to_vec().into());
        let dense =
            Some(Elements { bytes, count, stride: 4 * self.width, component: Component::FLOAT });
        Self { count, dense, unit: if were_floats { 1.0 } else { self.unit }, ..self }
    }

    /// Its count, for when that decides how much memory is taken.
    pub fn backed_count(&self) -> Result<usize> {
        let (Self { index, count, .. }, replaced) =
            (self, self.sparse.as_ref().map_or(0, |sparse| sparse[0].count));
        ensure!(
            self.dense.is_some() || *count <= replaced + MOST_ZEROS,
            "accessor {index} claims {count} values, which is more than the file holds"
        );
        Ok(*count)
    }

    /// Itself, if it has a value for each of `count` things.
    pub fn covering(self, count: usize) -> Result<Self> {
        ensure!(
            self.count >= count,
            "accessor {} has {} values, and needs {count}",
            self.index,
            self.count
        );
        Ok(self)
    }

    /// A channel that it lacks is 1, as a missing alpha is.
    pub fn get<const N: usize>(&self, element: usize) -> [f64; N] {
        let replaced = self
            .sparse
            .as_ref()
            .and_then(|[indices, values]| Some((values, indices.find(element)?)));
        let source = replaced.or(self.dense.as_ref().map(|dense| (dense, element)));
        std::array::from_fn(|channel| match source {
            _ if channel >= self.width => 1.0,
            None => 0.0,
            Some((elements, at)) if self.normalized && self.unit != 1.0 => {
                (elements.get(at, channel) / self.unit).max(-1.0)
            }
            Some((elements, at)) => elements.get(at, channel),
        })
    }
}
