//! The normal form of formulas: sums of rational multiples of products of powers of atoms.
//!
//! One invariant carries the soundness of everything here. Wherever its operands are defined and
//! the operation is too, the result of an operation is defined and has the operation's value.
//! Only [`Context::term`], [`Context::substitute`] and [`Context::derivative`] establish that
//! something is defined on the whole domain.

mod algebra;
mod context;
mod derivative;
mod equality;
mod expand;
mod functions;
mod print;
mod range;
mod read;
mod rebuild;
mod sign;

use std::{collections::BTreeMap, rc::Rc};

pub use context::{Context, Obstacle};
pub use equality::switch;
use exact::{Rational, work};
use num_traits::{One, Zero};

use crate::Function;

/// A sum of monomials with rational coefficients other than 0.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term(Rc<Node>);

/// The size comes first, so that most comparisons end there.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Node {
    size: u64,
    depth: u32,
    uses: Uses,
    parts: BTreeMap<Monomial, Rational>,
}

/// A product of atoms, each with its exponent.
pub type Monomial = BTreeMap<Atom, Term>;

/// The base of a power.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom {
    I,
    Pi,
    Dim,
    Parameter(String),
    Variable(Variable),
    /// A coordinate counted from 0, or with `None` the generic coordinate, which stands for each.
    Point(Side, Option<usize>),
    /// A term that is not an atom, as a base.
    Group(Term),
    /// The absolute value of a real term.
    Abs(Term),
    /// 1 where the term is not 0, and 0 where it is.
    Differ(Term),
    /// Binds the generic coordinate of the term.
    Reduce(Reduction, Term),
    /// A scalar function other than `exp`, `sqrt`, `abs` and `tan`.
    Call(Function, Vec<Term>),
    /// Euler's number.
    E,
}

/// One of a kernel's two points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    X,
    Y,
}

/// A way to combine the coordinates. `Max` is taken only of terms that are not negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reduction {
    Sum,
    Prod,
    Max,
}

/// The argument of a profile. In a derivation it stands for an arbitrary real kernel of a kind.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Variable {
    /// A CND kernel with values in (0,inf).
    T,
    /// A PSD kernel with values in (-1,1).
    S,
    /// Any PSD kernel.
    Z,
}

/// A set of things that a term may mention.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Uses(u16);

impl Uses {
    pub const X: Self = Self(1);
    pub const Y: Self = Self(2);
    pub const POINTS: Self = Self(3);
    pub const VARIABLES: Self = Self(4 | 8 | 16);
    /// Points and variables.
    pub const VARYING: Self = Self(31);
    /// The generic coordinate, outside any reduction.
    pub const GENERIC: Self = Self(32);
    pub const NUMBERED_COORDINATE: Self = Self(64);
    pub const REDUCTION: Self = Self(128);
    pub const IMAGINARY: Self = Self(256);
    pub const PARAMETERS: Self = Self(512);

    pub fn variable(variable: Variable) -> Self {
        Self(4 << variable as u16)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOr for Uses {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Variable {
    pub const ALL: [Self; 3] = [Self::T, Self::S, Self::Z];
}

impl Atom {
    /// The terms directly inside.
    pub fn arguments(&self) -> &[Term] {
        match self {
            Self::Group(a) | Self::Abs(a) | Self::Differ(a) | Self::Reduce(_, a) => {
                std::slice::from_ref(a)
            }
            Self::Call(_, arguments) => arguments,
            _ => &[],
        }
    }

    pub fn uses(&self) -> Uses {
        let inside = self.arguments().iter().fold(Uses(0), |all, a| all | a.0.uses);
        match self {
            Self::I => Uses::IMAGINARY,
            Self::Dim | Self::Parameter(_) => Uses::PARAMETERS,
            Self::Variable(variable) => Uses::variable(*variable),
            Self::Point(side, k) => {
                let coordinate =
                    if k.is_some() { Uses::NUMBERED_COORDINATE } else { Uses::GENERIC };
                coordinate | if *side == Side::X { Uses::X } else { Uses::Y }
            }
            Self::Reduce(..) => Uses(inside.0 & !Uses::GENERIC.0) | Uses::REDUCTION,
            _ => inside,
        }
    }
}

impl Term {
    fn new(mut parts: BTreeMap<Monomial, Rational>) -> Self {
        parts.retain(|_, coefficient| !coefficient.is_zero());
        let (mut size, mut depth, mut uses) = (0u64, 0, Uses(0));
        for (monomial, coefficient) in &parts {
            // Reducing and comparing fractions takes time quadratic in their length.
            let (above, below) = (coefficient.numer().bits() / 64, coefficient.denom().bits() / 64);
            let words = (coefficient.numer().bits() + coefficient.denom().bits()) / 64;
            size = size.saturating_add(1 + words + words * words / 64 + 4 * above * below);
            work::spend(256 + 128 * monomial.len() as u64 + 16 * words);
            for (atom, exponent) in monomial {
                uses = uses | atom.uses() | exponent.0.uses;
                for inner in atom.arguments().iter().chain([exponent]) {
                    (size, depth) = (size.saturating_add(inner.0.size), depth.max(inner.0.depth));
                }
            }
        }
        Self(Rc::new(Node { size, depth: depth + 1, uses, parts }))
    }

    /// The monomials with their coefficients. The constant, if there is one, comes first.
    pub fn parts(&self) -> &BTreeMap<Monomial, Rational> {
        &self.0.parts
    }

    /// The coefficient and the monomial, if there is just one.
    pub fn as_monomial(&self) -> Option<(&Rational, &Monomial)> {
        let (monomial, coefficient) = self.parts().first_key_value()?;
        (self.parts().len() == 1).then_some((coefficient, monomial))
    }

    /// The coefficient, base and exponent, if the term is a multiple of one power.
    pub fn as_power(&self) -> Option<(&Rational, &Atom, &Self)> {
        let (coefficient, monomial) = self.as_monomial()?;
        let (atom, exponent) = monomial.first_key_value()?;
        (monomial.len() == 1).then_some((coefficient, atom, exponent))
    }

    /// The atom, if the term is nothing else.
    pub fn as_atom(&self) -> Option<&Atom> {
        let (coefficient, atom, exponent) = self.as_power()?;
        (coefficient.is_one() && exponent.is_one()).then_some(atom)
    }

    pub fn as_rational(&self) -> Option<Rational> {
        self.parts().keys().all(Monomial::is_empty).then(|| self.rational_part())
    }

    /// The coefficient of the empty monomial.
    pub fn rational_part(&self) -> Rational {
        self.parts().get(&Monomial::new()).cloned().unwrap_or_default()
    }

    pub fn is_zero(&self) -> bool {
        self.parts().is_empty()
    }

    pub fn is_one(&self) -> bool {
        self.as_monomial().is_some_and(|(c, monomial)| c.is_one() && monomial.is_empty())
    }

    /// Whether it mentions any of `uses`.
    pub fn uses(&self, uses: Uses) -> bool {
        self.0.uses.meets(uses)
    }

    /// Whether it is written without `i`, and so is real wherever it is defined.
    pub fn is_real(&self) -> bool {
        !self.uses(Uses::IMAGINARY)
    }

    /// Whether it depends on no point and no variable. It may depend on parameters and `dim`.
    pub fn is_constant(&self) -> bool {
        !self.uses(Uses::VARYING)
    }

    /// A measure of its written length.
    pub fn size(&self) -> u64 {
        self.0.size
    }

    /// Whether some power in it, at any depth, passes the test.
    pub fn any(&self, test: &impl Fn(&Atom, &Self) -> bool) -> bool {
        self.parts().keys().flatten().any(|(atom, exponent)| {
            test(atom, exponent) || atom.arguments().iter().chain([exponent]).any(|a| a.any(test))
        })
    }
}
