//! `(end − c) / (end − start)`, `e^(−density · c)` or `e^(−(density · c)²)`, clamped to [0, 1].

use core::f32::consts::LOG2_E;

use crate::math::scalar::saturate;
use crate::scene::{Curve, Fog};
use crate::simd::Lanes;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum FogKind {
    Linear,
    Exponential,
    ExponentialSquared,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FogConstants {
    kind: FogKind,
    pub(crate) by_distance: bool,
    end: f32,
    /// 1 / (end − start), or the density.
    rate: f32,
}

impl FogConstants {
    pub(crate) fn new(&Fog { curve, by_distance }: &Fog) -> Self {
        let (kind, end, rate) = match curve {
            Curve::Linear { start, end } if start == end => (FogKind::Linear, end, f32::MAX),
            Curve::Linear { start, end } => {
                (FogKind::Linear, end, saturate(1.0 / (f64::from(end) - f64::from(start))))
            }
            Curve::Exponential(density) => (FogKind::Exponential, 0.0, density),
            Curve::ExponentialSquared(density) => (FogKind::ExponentialSquared, 0.0, density),
        };
        Self { kind, by_distance, end, rate }
    }

    #[inline(always)]
    pub(crate) fn is_linear_by_depth(&self) -> bool {
        self.kind == FogKind::Linear && !self.by_distance
    }

    /// For a loop that has been told so.
    #[inline(always)]
    pub(crate) fn as_linear_by_depth(&self) -> Self {
        Self { kind: FogKind::Linear, by_distance: false, ..*self }
    }

    /// At the finite depth or distance `c`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn factor<L: Lanes<Scalar = f32>>(&self, c: L) -> L {
        let rate = L::uniform(self.rate);
        let factor = if self.kind == FogKind::Linear {
            ((L::uniform(self.end) - c) * rate).max(L::splat(0.0))
        } else {
            let depth =
                if self.kind == FogKind::Exponential { rate * c } else { (rate * c) * (rate * c) };
            L::splat(2.0).pow(depth * L::splat(-LOG2_E))
        };
        factor.min(L::splat(1.0))
    }
}
