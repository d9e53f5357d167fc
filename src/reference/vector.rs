//! The reference's own vector and matrix, so that it shares no arithmetic with what it checks.

use core::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct V3(pub(super) [f64; 3]);

impl V3 {
    pub(super) const ZERO: Self = Self([0.0; 3]);

    pub(super) fn truncate([x, y, z, _]: [f32; 4]) -> Self {
        [x, y, z].into()
    }

    pub(super) fn dot(self, other: Self) -> f64 {
        (self * other).0.iter().sum()
    }

    pub(super) fn cross(self, other: Self) -> Self {
        let (a, b) = (self.0, other.0);
        Self([1, 2, 3].map(|i| a[i % 3] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i % 3]))
    }

    pub(super) fn length(self) -> f64 {
        libm::sqrt(self.dot(self))
    }

    /// 0 for a zero vector.
    pub(super) fn inverse_length(self) -> f64 {
        if self.length() == 0.0 { 0.0 } else { 1.0 / self.length() }
    }

    /// A zero vector stays zero.
    pub(super) fn unit(self) -> Self {
        self * self.inverse_length()
    }

    pub(super) fn through(self, [a, b, c]: [Self; 3]) -> Self {
        a * self.0[0] + b * self.0[1] + c * self.0[2]
    }

    pub(super) fn abs(self) -> Self {
        Self(self.0.map(f64::abs))
    }

    pub(super) fn zip(self, other: Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        Self([0, 1, 2].map(|i| combine(self.0[i], other.0[i])))
    }
}

impl From<[f32; 3]> for V3 {
    fn from(vector: [f32; 3]) -> Self {
        Self(vector.map(f64::from))
    }
}

impl Add for V3 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        self.zip(other, f64::add)
    }
}

impl Sub for V3 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.zip(other, f64::sub)
    }
}

impl Mul for V3 {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        self.zip(other, f64::mul)
    }
}

impl Mul<f64> for V3 {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        self * Self([factor; 3])
    }
}

/// Four columns.
#[derive(Clone, Copy, Debug)]
pub(super) struct M4(pub(super) [[f64; 4]; 4]);

impl M4 {
    pub(super) fn apply(self, vector: [f64; 4]) -> [f64; 4] {
        [0, 1, 2, 3].map(|row| self.0.iter().zip(vector).map(|(column, c)| column[row] * c).sum())
    }

    pub(super) fn times(self, other: Self) -> Self {
        Self(other.0.map(|column| self.apply(column)))
    }

    pub(super) fn linear(self) -> [V3; 3] {
        [0, 1, 2].map(|column| V3([0, 1, 2].map(|row| self.0[column][row])))
    }

    /// Whether the bottom row is (0, 0, 0, w), and w is not 0.
    pub(super) fn is_affine(self) -> bool {
        self.0.map(|column| column[3] != 0.0) == [false, false, false, true]
    }
}

impl From<&[[f32; 4]; 4]> for M4 {
    fn from(matrix: &[[f32; 4]; 4]) -> Self {
        Self(matrix.map(|column| column.map(f64::from)))
    }
}
