//! Writing recorded expressions as the lines of a function.

use super::record::{Expr, Node, Operator};

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Conjunction,
    Comparison,
    Sum,
    Product,
    Atom,
}

/// A `let` is written just before the first line that needs it, so an unused one never is.
#[derive(Default)]
pub(super) struct Printer {
    pub(super) text: String,
    depth: usize,
    /// Each `let` that is in scope, the name that it asked for, and the name that it got.
    scope: Vec<(Expr, &'static str, String)>,
}

impl Printer {
    pub(super) fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.depth));
    }

    pub(super) fn block(&mut self, head: &str, body: impl FnOnce(&mut Self)) {
        self.line(&format!("{head} {{"));
        let outer = self.scope.len();
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.scope.truncate(outer);
        self.line("}");
    }

    /// `target = value;`
    pub(super) fn assign(&mut self, target: &str, value: Expr) {
        let value = self.print(value);
        self.line(&format!("{target} = {value};"));
    }

    /// Writes the `let`s that the expression needs, and returns its text.
    pub(super) fn print(&mut self, expr: Expr) -> String {
        self.operand(expr, Precedence::Conjunction)
    }

    /// In parentheses, unless it holds together at least this tightly.
    fn operand(&mut self, expr: Expr, least: Precedence) -> String {
        use Precedence::{Atom, Comparison, Conjunction, Product, Sum};
        let (text, precedence) = match expr.node() {
            Node::Literal(value) => (literal(value), if value < 0.0 { Product } else { Atom }),
            Node::Path(path) => (path, Atom),
            Node::Let(name, value) => (self.declare(expr, name, value), Atom),
            Node::Component(vector, index) => {
                (format!("{}.{}", self.operand(vector, Atom), ["x", "y", "z"][index]), Atom)
            }
            Node::Negate(value) => (format!("-{}", self.operand(value, Atom)), Product),
            Node::Call(function, arguments) => {
                let arguments: Vec<_> =
                    arguments.into_iter().map(|argument| self.print(argument)).collect();
                (format!("{function}({})", arguments.join(", ")), Atom)
            }
            Node::Binary(operator, left, right) => {
                let (symbol, own, of_right) = match operator {
                    Operator::And => ("&&", Conjunction, Comparison),
                    Operator::Greater => (">", Comparison, Sum),
                    Operator::Add => ("+", Sum, Product),
                    Operator::Sub => ("-", Sum, Product),
                    Operator::Mul => ("*", Product, Atom),
                    Operator::Div => ("/", Product, Atom),
                };
                (
                    format!(
                        "{} {symbol} {}",
                        self.operand(left, own),
                        self.operand(right, of_right)
                    ),
                    own,
                )
            }
        };
        if precedence >= least { text } else { format!("({text})") }
    }

    fn declare(&mut self, expr: Expr, wanted: &'static str, value: Expr) -> String {
        if let Some((.., name)) = self.scope.iter().find(|known| known.0 == expr) {
            return name.clone();
        }
        let value = self.print(value);
        let name = match self.scope.iter().filter(|known| known.1 == wanted).count() {
            0 => wanted.to_owned(),
            earlier => format!("{wanted}_{}", earlier + 1),
        };
        self.line(&format!("let {name} = {value};"));
        self.scope.push((expr, wanted, name.clone()));
        name
    }
}

/// WGSL has no infinities, and the shortest digits of the largest float round up past it.
fn literal(value: f32) -> String {
    match value {
        f32::MAX.. => "0x1.fffffep127".to_owned(),
        ..=f32::MIN => "-0x1.fffffep127".to_owned(),
        _ => format!("{value:?}"),
    }
}
