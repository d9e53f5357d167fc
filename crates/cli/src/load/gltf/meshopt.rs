//! Buffer views that meshoptimizer compressed.

use bytemuck::cast_slice_mut;
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::Deserialize;

/// No data compresses by more than this, so a claim of more is refused before memory is taken.
const BEST_RATIO: usize = 2048;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Compressed {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

impl Compressed {
    pub fn decoded_size(&self) -> usize {
        self.count.saturating_mul(self.byte_stride)
    }

    pub fn decode(&self, source: &[u8]) -> Option<Vec<u8>> {
        let (size, stride) = (self.decoded_size(), self.byte_stride);
        if size / BEST_RATIO > source.len() {
            return None;
        }
        // Words, so that it can be seen as any of the filters' types.
        let mut words = vec![0_u32; size.div_ceil(4)];
        let bytes: &mut [u8] = &mut cast_slice_mut(&mut words)[..size];
        let has_triangles = self.count.is_multiple_of(3);
        match (self.mode.as_str(), stride) {
            ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => {
                vertexcodec::decode_vertex_buffer(bytes, self.count, stride, source).ok()
            }
            ("TRIANGLES", 2) if has_triangles => {
                indexcodec::decode_index_buffer::<u16>(cast_slice_mut(bytes), source).ok()
            }
            ("TRIANGLES", 4) if has_triangles => {
                indexcodec::decode_index_buffer::<u32>(cast_slice_mut(bytes), source).ok()
            }
            ("INDICES", 2) => {
                indexcodec::decode_index_sequence::<u16>(cast_slice_mut(bytes), source).ok()
            }
            ("INDICES", 4) => {
                indexcodec::decode_index_sequence::<u32>(cast_slice_mut(bytes), source).ok()
            }
            _ => None,
        }?;
        match (self.filter.as_deref().unwrap_or("NONE"), stride) {
            ("NONE", _) => {}
            ("OCTAHEDRAL", 4) => vertexfilter::decode_filter_oct8(cast_slice_mut(bytes)),
            ("OCTAHEDRAL", 8) => vertexfilter::decode_filter_oct16(cast_slice_mut(bytes)),
            ("QUATERNION", 8) => vertexfilter::decode_filter_quat(cast_slice_mut(bytes)),
            ("EXPONENTIAL", 4..) => vertexfilter::decode_filter_exp(cast_slice_mut(bytes)),
            ("COLOR", 4) => vertexfilter::decode_filter_color8(bytes),
            ("COLOR", 8) => vertexfilter::decode_filter_color16(cast_slice_mut(bytes)),
            _ => return None,
        }
        Some(bytes.to_vec())
    }
}
