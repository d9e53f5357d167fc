//! Any layout gives what planes of floats give, and touches no byte but its own.

use std::ops::DerefMut;

use vertexlight::{
    Attenuation, Backend, Fog, Format, IDENTITY, Input, Light, Material, Output, Outputs,
    Projection, Scene, Shader, Vertices, Viewer,
};

use vertexlight::Stream as Role;

use crate::Dice;

const UNTOUCHED: u8 = 0x3E;

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub format: Format,
    /// `None` is a plane per channel, for the float formats.
    pub stride: Option<usize>,
    pub srgb: bool,
    pub keep_alpha: bool,
    pub add: bool,
}

impl Layout {
    pub const VECTORS: [Format; 6] = [
        Format::F32x3,
        Format::F32x4,
        Format::Snorm8x3,
        Format::Snorm16x3,
        Format::Sint16x3,
        Format::Homogeneous,
    ];
    pub const COLORS: [Format; 4] = [Format::Rgba8, Format::Bgra8, Format::F32x3, Format::F32x4];

    pub fn planar(format: Format) -> Self {
        Self { format, stride: None, srgb: false, keep_alpha: false, add: false }
    }

    pub fn strided(format: Format, gap: usize) -> Self {
        Self { stride: Some(format.size() + gap), ..Self::planar(format) }
    }

    fn generate(dice: &mut Dice<'_>, formats: &[Format]) -> Self {
        let (format, any_gap) = (dice.pick(formats), dice.below(70));
        let layout = Self::strided(format, dice.pick(&[0, 0, 20, any_gap]));
        if layout.may_be_planar() && dice.one_in(3) { Self::planar(format) } else { layout }
    }

    pub fn may_be_planar(self) -> bool {
        self.is_float() && self.format != Format::Homogeneous
    }

    fn is_float(self) -> bool {
        matches!(self.format, Format::F32 | Format::F32x3 | Format::F32x4 | Format::Homogeneous)
    }

    fn channels(self) -> usize {
        match self.format {
            Format::F32 | Format::U8 => 1,
            Format::F32x4 | Format::Homogeneous | Format::Rgba8 | Format::Bgra8 => 4,
            _ => 3,
        }
    }

    /// The buffer and the bytes that hold one channel of one vertex.
    fn locate(self, index: usize, channel: usize) -> (usize, std::ops::Range<usize>) {
        let size = self.format.size() / self.channels();
        let slot = if self.format == Format::Bgra8 { [2, 1, 0, 3][channel] } else { channel };
        let (buffer, start) =
            self.stride.map_or((channel, 4 * index), |stride| (0, index * stride + slot * size));
        (buffer, start..start + size)
    }

    fn read(self, bytes: &[u8]) -> f32 {
        match *bytes {
            [byte] if self.format == Format::Snorm8x3 => (f32::from(byte as i8) / 127.0).max(-1.0),
            [byte] => f32::from(byte) / 255.0,
            [low, high] if self.format == Format::Sint16x3 => {
                i16::from_ne_bytes([low, high]).into()
            }
            [low, high] => (f32::from(i16::from_ne_bytes([low, high])) / 32767.0).max(-1.0),
            _ => bytemuck::pod_read_unaligned(bytes),
        }
    }
}

/// Where buffers come from.
pub trait Memory {
    type Buffer: DerefMut<Target = [u8]>;
    fn take(&mut self, len: usize, align: usize) -> Self::Buffer;
}

/// Heap memory that ends with the buffer, and starts this far past a cache line.
pub struct Misaligned(pub usize);

pub struct Offset(Box<[u8]>, usize);

impl Memory for Misaligned {
    type Buffer = Offset;
    fn take(&mut self, len: usize, align: usize) -> Offset {
        let wanted = self.0 / align * align;
        let bytes = vec![0; len + 64].into_boxed_slice();
        let start = wanted.wrapping_sub(bytes.as_ptr().addr()) % 64;
        Offset(bytes, start)
    }
}

impl std::ops::Deref for Offset {
    type Target = [u8];
    fn deref(&self) -> &[u8] {
        &self.0[self.1..][..self.0.len() - 64]
    }
}

impl DerefMut for Offset {
    fn deref_mut(&mut self) -> &mut [u8] {
        let len = self.0.len() - 64;
        &mut self.0[self.1..][..len]
    }
}

/// A stream in buffers of exactly the size that it needs.
struct Stream<B> {
    layout: Layout,
    len: usize,
    buffers: Vec<B>,
}

impl<B: DerefMut<Target = [u8]>> Stream<B> {
    /// `tail` is bytes beyond the last element.
    fn new(
        memory: &mut impl Memory<Buffer = B>,
        layout: Layout,
        len: usize,
        tail: usize,
        seed: u32,
    ) -> Self {
        let mut buffers: Vec<_> = match layout.stride {
            Some(_) if len == 0 => vec![memory.take(0, 1)],
            Some(stride) => vec![memory.take(stride * (len - 1) + layout.format.size() + tail, 1)],
            None => (0..layout.channels()).map(|_| memory.take(4 * len, 4)).collect(),
        };
        buffers.iter_mut().for_each(|buffer| buffer.fill(UNTOUCHED));
        let mut stream = Self { layout, len, buffers };
        stream.fill(0, seed);
        stream
    }

    fn fill(&mut self, offset: usize, mut state: u32) {
        for (index, channel) in
            (0..self.len).flat_map(|index| (0..self.layout.channels()).map(move |c| (index, c)))
        {
            state = state.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
            let (buffer, range) = self.layout.locate(index, channel);
            let bytes = if self.layout.is_float() {
                (state as i32 as f32 / 2e9).to_ne_bytes()
            } else {
                state.to_be_bytes()
            };
            self.buffers[buffer][offset..][range.clone()].copy_from_slice(&bytes[..range.len()]);
        }
    }

    /// Its values, as the planes of a plain stream.
    fn planes(&self, offset: usize) -> Vec<Vec<f32>> {
        let value = |index, channel| {
            let (buffer, range) = self.layout.locate(index, channel);
            self.layout.read(&self.buffers[buffer][offset..][range])
        };
        (0..self.layout.channels())
            .map(|channel| (0..self.len).map(|index| value(index, channel)).collect())
            .collect()
    }

    fn input(&self, offset: usize) -> Input<'_> {
        match self.layout.stride {
            Some(stride) => {
                Input::bytes(&self.buffers[0], stride, self.len, self.layout.format.at(offset))
            }
            None => planar_input(
                &self.buffers.iter().map(|buffer| bytemuck::cast_slice(buffer)).collect::<Vec<_>>(),
            ),
        }
    }

    fn output(&mut self) -> Output<'_> {
        let Layout { format, stride, srgb, keep_alpha, add } = self.layout;
        let mut output = match stride {
            Some(stride) => Output::bytes(&mut self.buffers[0], stride, self.len, format.at(0)),
            None => planar_output(
                self.buffers.iter_mut().map(|buffer| bytemuck::cast_slice_mut(buffer)),
            ),
        };
        output = if srgb { output.with_srgb() } else { output };
        output = if keep_alpha { output.with_alpha_kept() } else { output };
        if add { output.with_accumulation() } else { output }
    }
}

fn planar_input<'a>(planes: &[&'a [f32]]) -> Input<'a> {
    match *planes {
        [x, y, z] => Input::planar(x, y, z),
        _ => Input::planar4(planes[0], planes[1], planes[2], planes[3]),
    }
}

fn planar_output<'a>(mut planes: impl Iterator<Item = &'a mut [f32]>) -> Output<'a> {
    match [(); 4].map(|()| planes.next()) {
        [Some(r), Some(g), Some(b), Some(a)] => Output::planar4(r, g, b, a),
        [Some(r), Some(g), Some(b), None] => Output::planar(r, g, b),
        [only, ..] => Output::scalars(only.expect("a plane")),
    }
}

/// Each kind of output, with the formats that it can have.
pub const OUTPUTS: [(Role, &[Format]); 7] = {
    use Format::{Bgra8, F32, F32x3, F32x4, Rgba8, U8};
    [
        (Role::Output, &[Rgba8, Bgra8, F32x3, F32x4, F32, U8]),
        (Role::ClipPositions, &[F32x4]),
        (Role::ClipCodes, &[U8]),
        (Role::WindowPositions, &[F32x3, F32x4]),
        (Role::EyePositions, &[F32x3, F32x4]),
        (Role::EyeNormals, &[F32x3, F32x4]),
        (Role::Fog, &[F32, U8]),
    ]
};

/// One call's layouts.
#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub positions: Layout,
    /// `None` puts three floats right after each position, which must leave room for them.
    pub normals: Option<Layout>,
    pub colors: Option<Layout>,
    pub role: Role,
    pub output: Layout,
    pub lights: usize,
    pub len: usize,
    /// The call is made in two parts, which meet here.
    pub split: usize,
}

impl Call {
    /// Planes throughout, and two lights.
    pub fn planar(len: usize) -> Self {
        let planes = Layout::planar(Format::F32x3);
        Self {
            positions: planes,
            normals: Some(planes),
            colors: None,
            role: Role::Output,
            output: planes,
            lights: 2,
            len,
            split: 0,
        }
    }

    pub fn generate(dice: &mut Dice<'_>) -> Self {
        let longest = dice.pick(&[70, 70, 600, 1400]);
        let mut call = Self { lights: dice.below(3), ..Self::planar(dice.below(longest)) };
        call.split = if dice.one_in(2) { dice.below(call.len + 2) } else { 0 };
        (call.positions, call.normals) = match dice.one_in(3) {
            true => (Layout::strided(Format::F32x3, 12 + dice.below(60)), None),
            false => (
                Layout::generate(dice, &Layout::VECTORS),
                Some(Layout::generate(dice, &Layout::VECTORS)),
            ),
        };
        call.colors = dice
            .one_in(3)
            .then(|| Layout { srgb: dice.one_in(3), ..Layout::generate(dice, &Layout::COLORS) });
        let (role, formats) = if dice.one_in(3) { dice.pick(&OUTPUTS) } else { OUTPUTS[0] };
        call.role = role;
        call.output = Layout {
            srgb: role == Role::Output && dice.one_in(4),
            keep_alpha: dice.one_in(4),
            ..Layout::generate(dice, formats)
        };
        call.output.add = call.output.is_float() && !call.output.srgb && dice.one_in(4);
        call
    }

    pub fn check(self, backend: Backend, memory: &mut impl Memory) {
        let (shader, len) = (self.shader().with_backend(backend), self.len);
        let mut positions = Stream::new(
            memory,
            self.positions,
            len,
            if self.normals.is_none() { 12 } else { 0 },
            1,
        );
        let own_normals = self.normals.map(|layout| Stream::new(memory, layout, len, 0, 2));
        let offset = if own_normals.is_none() && len > 0 { 12 } else { 0 };
        if own_normals.is_none() {
            positions.fill(offset, 2);
        }
        let normals = own_normals.as_ref().unwrap_or(&positions);
        let colors = self.colors.map(|layout| Stream::new(memory, layout, len, 0, 3));
        let mut output = Stream::new(memory, self.output, len, 0, 4);
        let (before, bytes_before): (_, Vec<_>) =
            (output.planes(0), output.buffers.iter().map(|b| b.to_vec()).collect());

        let planes = [
            Some(positions.planes(0)),
            Some(normals.planes(offset)),
            colors.as_ref().map(|colors| colors.planes(0)),
        ];
        let mut plain = planes.each_ref().map(|planes| {
            Some(planar_input(&Vec::from_iter(planes.as_ref()?.iter().map(Vec::as_slice))))
        });
        // A w that counts has no planar form.
        let positions_and_w = Vec::from_iter((0..len).map(|i| {
            [0, 1, 2, 3].map(|c| {
                planes[0].iter().find_map(|planes| planes.get(c)).map_or(1.0, |plane| plane[i])
            })
        }));
        if self.positions.format == Format::Homogeneous {
            plain[0] = Some(Input::homogeneous(&positions_and_w));
        }
        let expected = self.expected(&shader, self.vertices(plain));

        let vertices = self.vertices([
            Some(positions.input(0)),
            Some(normals.input(offset)),
            colors.as_ref().map(|c| c.input(0)),
        ]);
        let (vertices, outputs) =
            (vertices.split_at(self.split), self.outputs(output.output()).split_at(self.split));
        shader
            .shade(vertices.1, outputs.1)
            .and(shader.shade(vertices.0, outputs.0))
            .expect("sound layouts");

        let written =
            if self.output.keep_alpha || self.output.add { 3 } else { self.output.channels() };
        for (channel, plane) in output.planes(0).iter().enumerate().take(written) {
            for (index, &found) in plane.iter().enumerate() {
                let expected = expected[channel][index]
                    + if self.output.add { before[channel][index] } else { -0.0 };
                let right = match self.output.is_float() {
                    true => found.to_bits() == expected.to_bits(),
                    false => (found - expected.clamp(0.0, 1.0)).abs() <= 0.500_1 / 255.0,
                };
                assert!(
                    right,
                    "{backend:?}: channel {channel} of {index} is {found}, not {expected}: {self:?}"
                );
                // Putting back what was written leaves any stray byte to show.
                let (buffer, range) = self.output.locate(index, channel);
                output.buffers[buffer][range.clone()].copy_from_slice(&bytes_before[buffer][range]);
            }
        }
        assert!(
            output.buffers.iter().zip(&bytes_before).all(|(a, b)| **a == **b),
            "{backend:?} wrote other bytes: {self:?}"
        );
    }

    /// What planes of floats get. Clip codes are a byte over 255.
    fn expected(&self, shader: &Shader, vertices: Vertices<'_>) -> Vec<Vec<f32>> {
        let (mut planes, mut codes) = (
            vec![vec![0.0; self.len]; if self.role == Role::Fog { 1 } else { 4 }],
            vec![0; self.len],
        );
        let output = match self.role {
            Role::ClipCodes => Output::codes(&mut codes),
            _ => planar_output(planes.iter_mut().map(Vec::as_mut_slice)),
        };
        shader
            .shade(
                vertices,
                self.outputs(if self.output.srgb { output.with_srgb() } else { output }),
            )
            .expect("plain planes");
        if self.role == Role::ClipCodes {
            vec![codes.into_iter().map(|code| f32::from(code) / 255.0).collect()]
        } else {
            planes
        }
    }

    fn outputs<'a>(&self, output: Output<'a>) -> Outputs<'a> {
        let mut outputs = Outputs::default();
        outputs.set(self.role, output);
        outputs
    }

    fn vertices<'a>(&self, [positions, normals, colors]: [Option<Input<'a>>; 3]) -> Vertices<'a> {
        let vertices = Vertices::new(positions.expect("positions"), normals.expect("normals"));
        match (colors, self.colors) {
            (Some(colors), Some(layout)) => {
                vertices.with_colors(if layout.srgb { colors.with_srgb() } else { colors })
            }
            _ => vertices,
        }
    }

    fn shader(&self) -> Shader {
        let attenuation = Attenuation::inverse_polynomial(0.5, 0.2, 0.1);
        let lights = [
            Light::point([1.0, 2.0, 1.5], [2.0, 1.0, 0.5], attenuation),
            Light::directional_from([-1.0, 0.2, 0.4], [0.3, 0.6, 0.9]),
        ];
        let scene = Scene::new(&lights[..self.lights], Viewer::at([0.0, 1.0, 3.0]))
            .with_ambient([0.05, 0.1, 0.15]);
        let material = Material::phong([0.9, 0.7, 0.5], [0.4; 3], 9.0).with_alpha(0.8);
        let mut shader = Shader::new(&scene, &material, &IDENTITY).expect("a valid scene");
        let matrix = [
            [1.5, 0.0, 0.0, 0.0],
            [0.0, 2.0, 0.0, 0.0],
            [0.0, 0.0, 2.0, 0.5],
            [0.0, 0.0, 0.0, 1.0],
        ];
        let projection =
            Projection::opengl(&matrix).with_viewport([0.0, 0.0, 640.0, 480.0], [0.0, 1.0]);
        shader
            .set_projection(&projection)
            .and(shader.set_fog(&Fog::linear(0.1, 0.9)))
            .expect("finite numbers");
        shader
    }
}
