//! A [`Lanes`] whose values are WGSL expressions. Running the kernel over it writes the shader.

use std::cell::RefCell;
use std::ops::{Add, BitAnd, Div, Mul, Neg, Sub};

use crate::simd::{Lanes, Mask};

/// An index into this thread's tape.
#[derive(Clone, Copy)]
pub(super) struct Expr(usize);

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Comparison,
    Sum,
    Product,
    Atom,
}

#[derive(Default)]
struct Tape {
    expressions: Vec<(String, Binding)>,
    /// The `let`s since the last [`statements`].
    bindings: Vec<(String, String)>,
    /// Those names that are in scope.
    names: Vec<&'static str>,
}

thread_local!(static TAPE: RefCell<Tape> = RefCell::default());

/// Forgets every expression.
pub(super) fn reset() {
    TAPE.take();
}

/// Runs `body`, whose names then go out of scope.
pub(super) fn scoped<T>(body: impl FnOnce() -> T) -> T {
    let outer = TAPE.with_borrow(|tape| tape.names.len());
    let result = body();
    TAPE.with_borrow_mut(|tape| tape.names.truncate(outer));
    result
}

/// The `let`s that have been recorded since the last call.
pub(super) fn bindings() -> Vec<(String, String)> {
    TAPE.with_borrow_mut(|tape| std::mem::take(&mut tape.bindings))
}

/// Those of the `let`s that `rest` needs, then `rest`.
pub(super) fn statements(bindings: Vec<(String, String)>, mut rest: Vec<String>) -> Vec<String> {
    for (name, value) in bindings.into_iter().rev() {
        let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
        let mentions = |line: &String| {
            line.split(|c| !is_word(c)).any(|path| path.split('.').next() == Some(&name))
        };
        if rest.iter().any(mentions) {
            rest.insert(0, format!("let {name} = {value};"));
        }
    }
    rest
}

impl Expr {
    fn new(text: String, binding: Binding) -> Self {
        TAPE.with_borrow_mut(|tape| {
            tape.expressions.push((text, binding));
            Self(tape.expressions.len() - 1)
        })
    }

    pub(super) fn atom(text: String) -> Self {
        Self::new(text, Binding::Atom)
    }

    pub(super) fn components(vector: &str) -> [Self; 3] {
        ["x", "y", "z"].map(|component| Self::atom(format!("{vector}.{component}")))
    }

    pub(super) fn text(self) -> String {
        self.operand(Binding::Comparison)
    }

    /// In parentheses, unless it holds together at least this tightly.
    fn operand(self, least: Binding) -> String {
        let (text, binding) = TAPE.with_borrow(|tape| tape.expressions[self.0].clone());
        if binding >= least { text } else { format!("({text})") }
    }

    fn call(function: &str, arguments: &[Self]) -> Self {
        Self::atom(format!(
            "{function}({})",
            Vec::from_iter(arguments.iter().map(|a| a.text())).join(", ")
        ))
    }

    fn infix(self, operator: &str, other: Self, binding: Binding, right: Binding) -> Self {
        Self::new(format!("{} {operator} {}", self.operand(binding), other.operand(right)), binding)
    }

    fn bind(name: &'static str, value: String) -> String {
        TAPE.with_borrow_mut(|tape| {
            tape.names.push(name);
            let uses = tape.names.iter().filter(|&&known| known == name).count();
            let name = if uses == 1 { name.to_owned() } else { format!("{name}_{uses}") };
            tape.bindings.push((name.clone(), value));
            name
        })
    }
}

/// One vector expression, where the three differ only in their `.x`, `.y` and `.z`.
pub(super) fn vector(components: [Expr; 3]) -> String {
    let [x, y, z] = components.map(Expr::text);
    if x == y && y == z {
        return format!("vec3({x})");
    }
    // Operators mix vectors with scalars, but these functions do not.
    let mixes = ["select(", "min(", "max("].iter().all(|function| !x.contains(function));
    let mut merged = (mixes && x.len() == y.len() && y.len() == z.len()).then(String::new);
    for ((a, b), c) in x.chars().zip(y.chars()).zip(z.chars()) {
        merged = merged.and_then(|mut text| match (a, b, c) {
            _ if a == b && b == c => Some(text + a.encode_utf8(&mut [0; 4])),
            ('x', 'y', 'z') => (text.pop() == Some('.')).then_some(text),
            _ => None,
        });
    }
    merged.unwrap_or_else(|| format!("vec3({x}, {y}, {z})"))
}

impl Add for Expr {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        self.infix("+", other, Binding::Sum, Binding::Product)
    }
}

impl Sub for Expr {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.infix("-", other, Binding::Sum, Binding::Product)
    }
}

impl Mul for Expr {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        if other.text() == "1.0" {
            self
        } else {
            self.infix("*", other, Binding::Product, Binding::Atom)
        }
    }
}

impl Div for Expr {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        self.infix("/", other, Binding::Product, Binding::Atom)
    }
}

impl Neg for Expr {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(format!("-{}", self.operand(Binding::Atom)), Binding::Product)
    }
}

impl BitAnd for Expr {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        self.infix("&&", other, Binding::Comparison, Binding::Comparison)
    }
}

impl Mask for Expr {
    fn none(self) -> bool {
        false
    }
}

impl Lanes for Expr {
    type Scalar = Self;
    type Mask = Self;

    fn splat(literal: f32) -> Self {
        // The shortest digits of f32::MAX round up, past what WGSL accepts.
        Self::atom(if literal == f32::MAX {
            "0x1.fffffep127".to_owned()
        } else {
            format!("{literal:?}")
        })
    }

    fn uniform(parameter: Self) -> Self {
        parameter
    }

    fn mul_add(self, a: Self, b: Self) -> Self {
        b + self * a
    }

    fn neg_mul_add(self, a: Self, b: Self) -> Self {
        b - self * a
    }

    fn min(self, other: Self) -> Self {
        Self::call("min", &[self, other])
    }

    fn max(self, other: Self) -> Self {
        Self::call("max", &[self, other])
    }

    fn sqrt(self) -> Self {
        Self::call("sqrt", &[self])
    }

    fn rsqrt(self) -> Self {
        Self::call("inverseSqrt", &[self])
    }

    fn rsqrt_estimate(self) -> Self {
        self.rsqrt()
    }

    fn rsqrt_rough(self) -> Self {
        self.rsqrt()
    }

    fn recip_estimate(self) -> Self {
        Self::splat(1.0) / self
    }

    /// WGSL's own `pow` is no more than this, and is indeterminate where it overflows.
    fn pow(self, exponent: Self) -> Self {
        let [least, most] = crate::simd::POWER_LOG2_RANGE.map(Self::splat);
        Self::call(
            "exp2",
            &[Self::call("clamp", &[exponent * Self::call("log2", &[self]), least, most])],
        )
    }

    fn gt(self, other: Self) -> Self {
        self.infix(">", other, Binding::Comparison, Binding::Sum)
    }

    fn select(mask: Self, if_true: Self, if_false: Self) -> Self {
        Self::call("select", &[if_false, if_true, mask])
    }

    fn keep(self, mask: Self) -> Self {
        Self::select(mask, self, Self::splat(0.0))
    }

    fn dot(a: [Self; 3], b: [Self; 3], offset: Option<Self>) -> Self {
        let product = Self::atom(format!("dot({}, {})", vector(a), vector(b)));
        offset.map_or(product, |offset| product + offset)
    }

    fn named(self, name: &'static str) -> Self {
        Self::atom(Self::bind(name, self.text()))
    }

    fn named3(components: [Self; 3], name: &'static str) -> [Self; 3] {
        Self::components(&Self::bind(name, vector(components)))
    }
}
