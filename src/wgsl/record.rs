//! A [`Lanes`] whose values are WGSL expressions. Running the terms over it writes the shader.

use std::cell::RefCell;
use std::ops::{Add, BitAnd, Div, Mul, Neg, Sub};

use crate::simd::{Lanes, POWER_LOG2_RANGE};

/// An index into this thread's tape. Equal expressions have the same one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Expr(usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    /// A float, or a truth value.
    Scalar,
    Vec3,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    And,
    Greater,
    Add,
    Sub,
    Mul,
    Div,
}

#[derive(Clone, PartialEq)]
pub(super) enum Node {
    Literal(f32),
    /// A variable, or a member of one.
    Path(String),
    /// A value that is worked out once, under this name.
    Let(&'static str, Expr),
    Component(Expr, usize),
    Negate(Expr),
    Binary(Operator, Expr, Expr),
    Call(&'static str, Vec<Expr>),
}

thread_local!(static TAPE: RefCell<Vec<(Node, Type)>> = const { RefCell::new(Vec::new()) });

/// Forgets every expression.
pub(super) fn reset() {
    TAPE.take();
}

impl Expr {
    fn new(node: Node, of_type: Type) -> Self {
        TAPE.with_borrow_mut(|tape| {
            Self(tape.iter().position(|known| known.0 == node).unwrap_or_else(|| {
                tape.push((node, of_type));
                tape.len() - 1
            }))
        })
    }

    pub(super) fn node(self) -> Node {
        TAPE.with_borrow(|tape| tape[self.0].0.clone())
    }

    fn of_type(self) -> Type {
        TAPE.with_borrow(|tape| tape[self.0].1)
    }

    pub(super) fn scalar(path: &str) -> Self {
        Self::new(Node::Path(path.to_owned()), Type::Scalar)
    }

    /// The components of a `vec3f`.
    pub(super) fn vec3(path: &str) -> [Self; 3] {
        Self::new(Node::Path(path.to_owned()), Type::Vec3).components()
    }

    /// The components of a `vec4f`.
    pub(super) fn vec4(path: &str) -> [Self; 4] {
        let [x, y, z] = Self::vec3(&format!("{path}.xyz"));
        [x, y, z, Self::scalar(&format!("{path}.w"))]
    }

    /// One `vec3f` expression with these components.
    pub(super) fn vector(components: [Self; 3]) -> Self {
        match Self::zip(components) {
            scalar if scalar.of_type() == Type::Scalar => {
                Self::new(Node::Call("vec3", vec![scalar]), Type::Vec3)
            }
            vector => vector,
        }
    }

    /// One `vec4f` expression with these components. Nothing more can be computed from it.
    pub(super) fn vector4([x, y, z, w]: [Self; 4]) -> Self {
        Self::call("vec4", [Self::vector([x, y, z]), w])
    }

    /// Does to vectors what the three do to components. What they have in common stays a scalar,
    /// which operators mix with vectors.
    fn zip(components @ [x, y, z]: [Self; 3]) -> Self {
        use Node::{Binary, Call, Component, Negate};
        let node = match components.map(Self::node) {
            _ if x == y && y == z => return x,
            [Component(a, 0), Component(b, 1), Component(c, 2)] if a == b && b == c => return a,
            [Negate(a), Negate(b), Negate(c)] => Negate(Self::zip([a, b, c])),
            [Binary(operator, a, p), Binary(second, b, q), Binary(third, c, r)]
                if [second, third] == [operator; 2] =>
            {
                Binary(operator, Self::zip([a, b, c]), Self::zip([p, q, r]))
            }
            [Call(function @ ("min" | "max"), a), Call(second, b), Call(third, c)]
                if [second, third] == [function; 2] =>
            {
                Call(function, (0..2).map(|i| Self::vector([a[i], b[i], c[i]])).collect())
            }
            _ => Call("vec3", components.into()),
        };
        Self::new(node, Type::Vec3)
    }

    fn components(self) -> [Self; 3] {
        [0, 1, 2].map(|index| Self::new(Node::Component(self, index), Type::Scalar))
    }

    fn call<const N: usize>(function: &'static str, arguments: [Self; N]) -> Self {
        Self::new(Node::Call(function, arguments.into()), Type::Scalar)
    }

    fn binary(self, operator: Operator, other: Self) -> Self {
        match (self.node(), operator, other.node()) {
            (_, Operator::Mul, Node::Literal(1.0)) | (_, Operator::Add, Node::Literal(0.0)) => self,
            (Node::Literal(1.0), Operator::Mul, _) | (Node::Literal(0.0), Operator::Add, _) => {
                other
            }
            _ => Self::new(Node::Binary(operator, self, other), Type::Scalar),
        }
    }

    fn bound(self, name: &'static str) -> Self {
        match self.node() {
            Node::Literal(_) | Node::Path(_) | Node::Let(..) => self,
            _ => Self::new(Node::Let(name, self), self.of_type()),
        }
    }
}

macro_rules! operators {
    ($($trait:ident::$method:ident = $operator:ident),*) => {$(
        impl $trait for Expr {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                self.binary(Operator::$operator, other)
            }
        }
    )*};
}
operators!(Add::add = Add, Sub::sub = Sub, Mul::mul = Mul, Div::div = Div, BitAnd::bitand = And);

impl Neg for Expr {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(Node::Negate(self), Type::Scalar)
    }
}

impl Lanes for Expr {
    type Scalar = Self;
    type Mask = Self;

    fn splat(literal: f32) -> Self {
        Self::new(Node::Literal(literal), Type::Scalar)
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
        Self::call("min", [self, other])
    }

    fn max(self, other: Self) -> Self {
        Self::call("max", [self, other])
    }

    fn sqrt(self) -> Self {
        Self::call("sqrt", [self])
    }

    fn rsqrt(self) -> Self {
        Self::call("inverseSqrt", [self])
    }

    /// WGSL's own `pow` is no more than this, and is indeterminate where it overflows.
    fn pow(self, exponent: Self) -> Self {
        let [least, most] = POWER_LOG2_RANGE.map(Self::splat);
        Self::call(
            "exp2",
            [Self::call("clamp", [exponent * Self::call("log2", [self]), least, most])],
        )
    }

    fn gt(self, other: Self) -> Self {
        self.binary(Operator::Greater, other)
    }

    fn select(mask: Self, if_true: Self, if_false: Self) -> Self {
        Self::call("select", [if_false, if_true, mask])
    }

    fn keep(self, mask: Self) -> Self {
        Self::select(mask, self, Self::splat(0.0))
    }

    fn dot(a: [Self; 3], b: [Self; 3], offset: Option<Self>) -> Self {
        let product = Self::call("dot", [Self::vector(a), Self::vector(b)]);
        offset.map_or(product, |offset| product + offset)
    }

    fn named(self, name: &'static str) -> Self {
        self.bound(name)
    }

    fn named3(components: [Self; 3], name: &'static str) -> [Self; 3] {
        Self::vector(components).bound(name).components()
    }
}
