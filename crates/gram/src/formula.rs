//! Kernel formulas, compiled for evaluation in floating point.

mod blocked;
pub(crate) mod complex;
mod counted;
mod features;
pub(crate) mod graph;
mod lanes;
mod lower;
pub(crate) mod operation;
mod symmetry;

use std::sync::Arc;

use check::expr::Expr;
use num_complex::Complex64;

use crate::Error;
use crate::matrix::Signals;
use complex::Number;
use graph::{Graph, Node};
use lower::Lowering;

/// A kernel's formula, for one dimension and one value of each parameter.
///
/// Its values are NaN where it is undefined. They are estimates, with no bound on their error.
#[derive(Clone)]
pub struct Formula {
    graph: Graph,
    root: Number,
    dimension: usize,
    /// What a law's functions signal, if it is the kernel of a law, and so Hermitian.
    law: Option<Arc<Signals>>,
}

impl Formula {
    /// Compiles `expr` for points of `dimension` coordinates.
    pub fn compile(
        expr: &Expr,
        dimension: usize,
        parameters: &[(&str, f64)],
    ) -> Result<Self, Error> {
        if dimension == 0 {
            return Err(Error::NoCoordinates);
        }
        let mut lowering = Lowering::new(Some(dimension), parameters);
        let root = lowering.scalar(expr)?;
        Ok(Self::from_graph(&lowering.graph, root, dimension))
    }

    pub(crate) fn from_graph(graph: &Graph, root: Number, dimension: usize) -> Self {
        let mut roots: Vec<_> = [root.re].into_iter().chain(root.im).collect();
        let graph = graph.pruned(&mut roots);
        Self {
            graph,
            root: Number { re: roots[0], im: roots.get(1).copied() },
            dimension,
            law: None,
        }
    }

    pub(crate) fn of_hermitian_law(self, signals: Arc<Signals>) -> Self {
        Self { law: Some(signals), ..self }
    }

    /// The number of coordinates of a point.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// Whether its values can have an imaginary part.
    pub fn is_complex(&self) -> bool {
        self.root.im.is_some()
    }

    /// The real part, which is PSD or CPD if the kernel is.
    pub fn real_part(&self) -> Self {
        let real = Self::from_graph(&self.graph, Number::real(self.root.re), self.dimension);
        Self { law: self.law.clone(), ..real }
    }

    /// The kernel at a pair of points. Panics if either has too few coordinates.
    pub fn at(&self, x: &[f64], y: &[f64]) -> Complex64 {
        const ON_STACK: usize = 48;
        match self.graph.nodes.len() {
            ..=ON_STACK => self.evaluate(x, y, &mut [0.0; ON_STACK]),
            count => self.evaluate(x, y, &mut vec![0.0; count]),
        }
    }

    /// The real part of [`Self::at`].
    pub fn real_at(&self, x: &[f64], y: &[f64]) -> f64 {
        self.at(x, y).re
    }

    fn evaluate(&self, x: &[f64], y: &[f64], values: &mut [f64]) -> Complex64 {
        for id in 0..self.graph.nodes.len() {
            values[id] = self.node_at(id, x, y, values);
        }
        let value = Complex64::new(values[self.root.re], self.root.im.map_or(0.0, |im| values[im]));
        if value.is_nan() { Complex64::new(f64::NAN, f64::NAN) } else { value }
    }

    /// A node's value, given those of its operands.
    #[inline]
    fn node_at(&self, id: usize, x: &[f64], y: &[f64], values: &[f64]) -> f64 {
        match self.graph.nodes[id] {
            Node::Constant(bits) => f64::from_bits(bits),
            Node::X(k) => x[k],
            Node::Y(k) => y[k],
            Node::Unary(op, a) => op.apply(values[a]),
            Node::Binary(op, [a, b]) => op.apply(values[a], values[b]),
            Node::Curve(curve, a) => self.graph.curves[curve].at(values[a]),
            Node::Contraction(kind, ref ids) => {
                kind.apply(ids.chunks_exact(2).map(|pair| (values[pair[0]], values[pair[1]])))
            }
        }
    }
}

/// A real formula in the one variable `r`, which may have either sign: a Lévy density, say.
#[derive(Clone)]
pub struct Function(Formula);

impl Function {
    /// Compiles `expr`, which may not use points or parameters.
    pub fn compile(expr: &Expr) -> Result<Self, Error> {
        let mut lowering = Lowering::new(None, &[]);
        let root = lowering.scalar(expr)?;
        match root.im {
            None => Ok(Self(Formula::from_graph(&lowering.graph, root, 1))),
            Some(_) => Err(Error::NotReal),
        }
    }

    /// The value at `r`; NaN where it is undefined.
    pub fn at(&self, r: f64) -> f64 {
        self.0.real_at(&[r], &[])
    }
}
