//! Formulas, as they were written.

mod postfix;
mod print;

use exact::{Rational, rational, work};
use serde::{Deserialize, Serialize};

/// The deepest that a formula may be nested.
pub const MAX_DEPTH: usize = 200;

/// A formula in the points `x` and `y`. Operators and scalar functions act coordinate by
/// coordinate, repeating numbers; a reduction takes a number as a vector of one coordinate.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Expr {
    Number(Rational),
    Pi,
    I,
    X,
    Y,
    /// `r`: `norm(x-y)` in a kernel, and the jump in a Lévy density.
    R,
    /// `dim`: the number of coordinates.
    Dim,
    Parameter(String),
    /// A coordinate, counted from 1.
    Coordinate(Box<Expr>, usize),
    Neg(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    /// A function, with as many arguments as its arity.
    Call(Function, Vec<Expr>),
}

/// Copies go through [`Expr::replace`], which counts the work.
impl Clone for Expr {
    fn clone(&self) -> Self {
        self.replace(&|_| None)
    }
}

/// An infix operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Pow,
}

impl Operator {
    pub const ALL: [Self; 5] = [Self::Add, Self::Sub, Self::Mul, Self::Div, Self::Pow];

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Sub => "-",
            Self::Mul => "*",
            Self::Div => "/",
            Self::Pow => "^",
        }
    }
}

macro_rules! functions {
    ($($variant:ident $name:literal $arity:literal),+) => {
        /// A function of the formula language. `dot` does not conjugate, `norm(v)` is
        /// `sqrt(dot(v,v))`, and `angle(u,v)` is `acos(dot(u,v))`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Function { $($variant),+ }

        impl Function {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),+ }
            }

            /// How many arguments it takes.
            pub fn arity(self) -> usize {
                match self { $(Self::$variant => $arity),+ }
            }
        }
    };
}

functions! {
    Sum "sum" 1, Prod "prod" 1, Dot "dot" 2, Norm "norm" 1, Norm1 "norm1" 1, NormInf "norminf" 1,
    Hamming "hamming" 2, Angle "angle" 2,
    Exp "exp" 1, Log "log" 1, Sqrt "sqrt" 1, Abs "abs" 1, Min "min" 2, Max "max" 2,
    Sin "sin" 1, Cos "cos" 1, Tan "tan" 1, Sinh "sinh" 1, Cosh "cosh" 1, Tanh "tanh" 1,
    Asin "asin" 1, Acos "acos" 1, Atan "atan" 1, Sinc "sinc" 1,
    BesselK "besselk" 2, Matern "matern" 2
}

impl Function {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|function| function.name() == name)
    }

    /// Whether it turns vectors into one number.
    pub fn is_reduction(self) -> bool {
        use Function::*;
        matches!(self, Sum | Prod | Dot | Norm | Norm1 | NormInf | Hamming | Angle)
    }
}

impl Expr {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new(left), Box::new(right))
    }

    /// The constant or variable that the language calls `name`.
    pub fn builtin(name: &str) -> Option<Self> {
        [Self::Pi, Self::I, Self::X, Self::Y, Self::R, Self::Dim]
            .into_iter()
            .find(|builtin| builtin.to_string() == name)
    }

    /// Whether `name` is an identifier with no other meaning.
    pub fn is_parameter_name(name: &str) -> bool {
        name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
            && Self::builtin(name).is_none()
            && Function::named(name).is_none()
    }

    /// The direct subformulas, from left to right.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let (first, rest): (Option<&Self>, &[Self]) = match self {
            Self::Coordinate(inner, _) | Self::Neg(inner) => (Some(inner), &[]),
            Self::Binary(_, left, right) => (Some(left), std::slice::from_ref(right)),
            Self::Call(_, arguments) => (None, arguments),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest)
    }

    /// Whether the formula, or any part of it, passes the test.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.children().any(|child| child.any(test))
    }

    /// Replaces, from the outside in, each part for which `replacement` gives a formula.
    pub fn replace(&self, replacement: &impl Fn(&Self) -> Option<Self>) -> Self {
        work::spend(256);
        let inner = |part: &Self| part.replace(replacement);
        replacement(self).unwrap_or_else(|| match self {
            Self::Coordinate(vector, k) => Self::Coordinate(Box::new(inner(vector)), *k),
            Self::Neg(operand) => Self::Neg(Box::new(inner(operand))),
            Self::Binary(operator, a, b) => Self::binary(*operator, inner(a), inner(b)),
            Self::Call(function, all) => Self::Call(*function, all.iter().map(inner).collect()),
            Self::Number(value) => {
                rational::count(value);
                Self::Number(value.clone())
            }
            Self::Parameter(name) => {
                work::spend(16 * name.len() as u64);
                Self::Parameter(name.clone())
            }
            Self::Pi => Self::Pi,
            Self::I => Self::I,
            Self::X => Self::X,
            Self::Y => Self::Y,
            Self::R => Self::R,
            Self::Dim => Self::Dim,
        })
    }

    /// Whether it has no point, dimension or parameter in it.
    pub fn is_constant(&self) -> bool {
        use Expr::*;
        !self.any(&|part| matches!(part, X | Y | R | Dim | Parameter(_)))
    }

    /// Whether it mentions `x`, `y` or `r`.
    pub fn has_points(&self) -> bool {
        self.any(&|part| matches!(part, Self::X | Self::Y | Self::R))
    }

    /// The count of its symbols.
    pub fn size(&self) -> usize {
        1 + self.children().map(Self::size).sum::<usize>()
    }

    /// Whether it has a value for each coordinate, and not just one.
    pub fn is_vector(&self) -> bool {
        match self {
            Self::X | Self::Y => true,
            Self::Coordinate(..) => false,
            Self::Call(function, _) if function.is_reduction() => false,
            _ => self.children().any(Self::is_vector),
        }
    }
}
