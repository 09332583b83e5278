//! A formula at all pairs of two sets of points, a strip of entries at a time.
//!
//! Whatever depends on one point alone is a *feature*, computed once for each point. The rest is
//! a short list of steps, each a vector loop over a strip, so interpreting it costs next to nothing.

use std::ops::Range;

use super::counted::{self, Side};
use super::features::Features;
use super::graph::{Id, Node, Uses};
use super::lanes::{self, HEIGHT, Operand, Strip};
use super::operation::{Binary, Contraction, Unary};
use super::{Formula, symmetry};
use crate::bits::BitCounts;
use crate::tiles::{Entries, Line, SIDE, Shape, Symmetry, Tile};
use crate::{Error, Gram, Memory, Points};

/// Where a step finds a value.
#[derive(Clone, Copy)]
enum Slot {
    Constant(f64),
    X(usize),
    Y(usize),
    Register(usize),
}

enum Step {
    Unary(Unary, usize),
    Binary(Binary, Slot, Slot),
    Curve(usize, usize),
    Contraction(Contraction, Range<usize>, Range<usize>),
    Counted(BitCounts),
}

#[derive(Default)]
struct Plan {
    /// Each with the register that it writes.
    steps: Vec<(Step, usize)>,
    registers: usize,
    x: Features,
    y: Features,
    /// The real part, and perhaps the imaginary part.
    results: Vec<Slot>,
}

impl Plan {
    /// `rows` is the point that varies down a strip, which the plan calls x.
    fn new(formula: &Formula, rows: Uses) -> Self {
        let (graph, root) = (&formula.graph, formula.root);
        let roots = || [root.re].into_iter().chain(root.im);
        let mut last_use = vec![0; graph.nodes.len()];
        for (id, node) in graph.nodes.iter().enumerate() {
            node.operands().iter().for_each(|&operand| last_use[operand] = id);
        }
        roots().for_each(|root| last_use[root] = Id::MAX);

        let (mut plan, mut free) = (Self::default(), Vec::new());
        let mut register = vec![0; graph.nodes.len()];
        let slot = |plan: &mut Self, register: &[usize], id: Id| match graph.uses[id] {
            Uses::Neither => Slot::Constant(graph.value(id).unwrap_or(f64::NAN)),
            Uses::Both => Slot::Register(register[id]),
            side if side == rows => Slot::X(plan.x.run(vec![id]).start),
            _ => Slot::Y(plan.y.run(vec![id]).start),
        };
        for (id, node) in graph.nodes.iter().enumerate() {
            let step = match *node {
                _ if graph.uses[id] != Uses::Both => continue,
                Node::Constant(_) | Node::X(_) | Node::Y(_) => continue,
                Node::Unary(op, a) => Step::Unary(op, register[a]),
                Node::Curve(curve, a) => Step::Curve(curve, register[a]),
                Node::Binary(op, [a, b]) => {
                    Step::Binary(op, slot(&mut plan, &register, a), slot(&mut plan, &register, b))
                }
                Node::Contraction(kind, ref ids) => {
                    let (x, y) = ids.chunks(2).map(|pair| (pair[0], pair[1])).unzip();
                    // Every contraction is symmetric in its two sides.
                    let (x, y) = if rows == Uses::X { (x, y) } else { (y, x) };
                    Step::Contraction(kind, plan.x.run(x), plan.y.run(y))
                }
            };
            register[id] = free.pop().unwrap_or(plan.registers);
            plan.registers = plan.registers.max(register[id] + 1);
            plan.steps.push((step, register[id]));
            for &a in node.operands() {
                if graph.uses[a] == Uses::Both && last_use[a] == id {
                    last_use[a] = Id::MAX;
                    free.push(register[a]);
                }
            }
        }
        plan.results = roots().map(|root| slot(&mut plan, &register, root)).collect();
        plan
    }

    /// Replaces each contraction that turns out to be of bits.
    fn count_bits(&mut self, rows: &[f64], columns: &[f64]) {
        let (rows, columns) = (rows.as_chunks().0, columns.as_chunks().0);
        for (step, _) in &mut self.steps {
            if let Step::Contraction(kind, a, b) = step {
                let x = Side { panels: rows, count: self.x.count(), run: a.clone() };
                let y = Side { panels: columns, count: self.y.count(), run: b.clone() };
                if let Some(counted) = counted::counts(*kind, x, y) {
                    *step = Step::Counted(counted);
                }
            }
        }
    }
}

struct Blocked {
    formula: Formula,
    plan: Plan,
    /// For each strip of rows, then each feature.
    x: Memory,
    /// For each tile of columns, then each feature.
    y: Memory,
}

impl Formula {
    /// The matrix of the kernel at `x` and `y`, or at `x` and itself.
    pub fn gram(&self, x: Points, y: Option<Points>) -> Result<Gram, Error> {
        let symmetry = match y {
            Some(_) => Symmetry::None,
            None if self.law.is_some() => Symmetry::Hermitian,
            None if symmetry::is_hermitian(&self.graph, self.root) => Symmetry::Hermitian,
            None => Symmetry::Unknown,
        };
        let y = y.unwrap_or(x);
        if let Some(found) =
            [x, y].map(|p| p.dimension()).into_iter().find(|&d| d != self.dimension)
        {
            return Err(Error::Dimension { expected: self.dimension, found });
        }
        let shape = Shape { rows: x.len(), columns: y.len(), complex: self.is_complex(), symmetry };

        // A strip is a whole tile wide, so a matrix of few columns is computed on its side.
        let is_narrow = y.len() <= SIDE / 2 && x.len() > SIDE;
        let gram = match is_narrow {
            true => {
                let of = Blocked::new(self, (Uses::Y, y), (Uses::X, x))?;
                Gram::new(shape, Transposed { of, columns: y.len() })
            }
            false => Gram::new(shape, Blocked::new(self, (Uses::X, x), (Uses::Y, y))?),
        };
        Ok(gram.watching(self.law.clone().unwrap_or_default()))
    }
}

impl Blocked {
    /// Each set of points comes with the variable that it stands for.
    fn new(
        formula: &Formula,
        rows: (Uses, Points),
        columns: (Uses, Points),
    ) -> Result<Self, Error> {
        let mut plan = Plan::new(formula, rows.0);
        let x = plan.x.panels::<HEIGHT>(&formula.graph, rows.0, rows.1)?;
        let y = plan.y.panels::<SIDE>(&formula.graph, columns.0, columns.1)?;
        plan.count_bits(&x, &y);
        Ok(Self { formula: formula.clone(), plan, x, y })
    }
}

/// A matrix no wider than a tile, given by its transpose.
struct Transposed {
    of: Blocked,
    columns: usize,
}

impl Entries for Transposed {
    fn scratch_lines(&self) -> usize {
        self.of.scratch_lines()
    }

    fn tile(&self, rows: Range<usize>, _: usize, scratch: &mut [Line], parts: &mut [Tile]) {
        self.of.tile(0..self.columns, rows.start, scratch, parts);
        for part in parts {
            for i in 0..self.columns {
                for j in i + 1..SIDE {
                    (part[i].0[j], part[j].0[i]) = (part[j].0[i], part[i].0[j]);
                }
            }
        }
    }
}

impl Entries for Blocked {
    fn scratch_lines(&self) -> usize {
        self.plan.registers * HEIGHT
    }

    fn tile(&self, rows: Range<usize>, left: usize, scratch: &mut [Line], parts: &mut [Tile]) {
        let plan = &self.plan;
        let (x_count, y_count) = (plan.x.count(), plan.y.count());
        let y: &[Line] = &bytemuck::cast_slice(&self.y)[left / SIDE * y_count..][..y_count];
        let registers: &mut [Strip] = scratch.as_chunks_mut().0;
        // A real result is the last step's, and can go straight to the tile.
        let is_direct = matches!(plan.results[..], [Slot::Register(_)]);
        for (strip, top) in rows.step_by(HEIGHT).enumerate() {
            let x = &self.x.as_chunks().0[top / HEIGHT * x_count..][..x_count];
            for (index, (step, target)) in plan.steps.iter().enumerate() {
                let (before, rest) = registers.split_at_mut(*target);
                let (out, after) = rest.split_first_mut().expect("the plan counted its registers");
                let is_result = is_direct && index + 1 == plan.steps.len();
                let out = if is_result { &mut parts[0].as_chunks_mut().0[strip] } else { out };
                let register = |k: usize| before.get(k).unwrap_or_else(|| &after[k - target - 1]);
                match *step {
                    Step::Unary(op, a) => lanes::unary(op, register(a), out),
                    Step::Binary(op, a, b) => {
                        lanes::binary(op, a.find(x, y, register), b.find(x, y, register), out);
                    }
                    Step::Curve(curve, a) => {
                        lanes::curve(&self.formula.graph.curves[curve], register(a), out);
                    }
                    Step::Contraction(kind, ref a, ref b) => {
                        lanes::contract(kind, &x[a.clone()], &y[b.clone()], out);
                    }
                    Step::Counted(ref counted) => {
                        out.fill(Line::ZERO);
                        counted.add(top, left, 1.0, out);
                    }
                }
            }
            for (part, result) in parts.iter_mut().zip(&plan.results).filter(|_| !is_direct) {
                let value = result.find(x, y, |k| &registers[k]);
                lanes::copy(value, &mut part.as_chunks_mut().0[strip]);
            }
        }
    }
}

impl Slot {
    fn find<'a>(
        self,
        x: &[[f64; HEIGHT]],
        y: &'a [Line],
        register: impl Fn(usize) -> &'a Strip,
    ) -> Operand<'a> {
        match self {
            Self::Constant(value) => Operand::ByRow([value; HEIGHT]),
            Self::X(feature) => Operand::ByRow(x[feature]),
            Self::Y(feature) => Operand::ByColumn(&y[feature]),
            Self::Register(k) => Operand::Full(register(k)),
        }
    }
}
