//! The stages: loops over a [tile](tile), each of which does one thing.
//!
//! Each is compiled once for each instruction set, with a copy for each value of an option that
//! would cost it time.

/// Evaluates `$body` in a function that is compiled for the register type `R`.
macro_rules! entered {
    ($body:expr) => {
        R::enter(
            #[inline(always)]
            move || $body,
        )
    };
}
pub(crate) use entered;

/// [`entered!`], after any pairs of an option and its values. There is a copy of `$body` for each
/// combination, in which the options are constants.
macro_rules! stage {
    ($(($option:ident, $values:tt),)* $body:block) => {
        stage!(@choose [] [$($option $values)*] $body)
    };
    (@choose [$($constants:tt)*] [] $body:block) => {
        entered!({ $($constants)* $body })
    };
    (@choose $constants:tt [$option:ident $values:tt $($rest:tt)*] $body:block) => {
        stage!(@among $constants $option $values [$($rest)*] $body)
    };
    (@among [$($constants:tt)*] $option:ident [$value:expr] $rest:tt $body:block) => {{
        debug_assert!($option == $value);
        stage!(@choose [$($constants)* let $option = $value;] $rest $body)
    }};
    (@among $constants:tt $option:ident [$value:expr, $($others:expr),+] $rest:tt $body:block) => {
        if $option == $value {
            stage!(@among $constants $option [$value] $rest $body)
        } else {
            stage!(@among $constants $option [$($others),+] $rest $body)
        }
    };
}

pub(crate) mod channels;
pub(crate) mod cull;
pub(crate) mod fetch;
pub(crate) mod geometry;
pub(crate) mod group;
pub(crate) mod light;
pub(crate) mod mix;
pub(crate) mod store;
pub(crate) mod tile;
pub(crate) mod vertices;
