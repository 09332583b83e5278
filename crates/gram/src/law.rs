//! The kernel of an infinitely divisible law, compiled like a formula.
//!
//! A Lévy exponent is a quadratic, plus a function of one number for each part of the measure: of
//! a projection for jumps along a line, and of the norm for isotropic jumps. Those functions cost
//! a quadrature each, so they are interpolated; on the line the whole law is one of them,
//! unless it has too many waves for a table.

mod interpolant;

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use levy::{Form, Jumps, Law, Triplet};

use crate::curve::Curve;
use crate::formula::complex::Number;
use crate::formula::graph::{Graph, Id, Node};
use crate::formula::operation::{Binary, Unary};
use crate::matrix::Signals;
use crate::{Error, Formula, Points};
use interpolant::{Interpolant, Part};

/// Tabulating this many periods takes about as long as computing one wave at every entry.
const PERIODS_PER_WAVE: usize = 30;
/// A table has too few cells for more periods than this.
const MOST_PERIODS: usize = 800;

/// A coordinate of the law's argument, with bounds on its values.
#[derive(Clone, Copy)]
struct Coordinate {
    id: Id,
    low: f64,
    high: f64,
}

type Argument = Vec<Coordinate>;

impl Formula {
    /// A law's kernel, prepared for the matrices among `sets` of points.
    ///
    /// With `each_coordinate`, a law on the line is given to every coordinate independently, and
    /// the kernel is the sum of theirs.
    pub fn of_law(
        law: &Law,
        form: Form,
        each_coordinate: bool,
        sets: &[Points],
    ) -> Result<Self, Error> {
        let dimension = sets.first().ok_or(Error::NoCoordinates)?.dimension();
        if let Some(other) = sets.iter().find(|set| set.dimension() != dimension) {
            return Err(Error::Dimension { expected: dimension, found: other.dimension() });
        } else if each_coordinate && law.dimension() != 1 {
            return Err(Error::NotOnTheLine(law.dimension()));
        } else if !each_coordinate && law.dimension() != dimension {
            return Err(Error::LawDimension { law: law.dimension(), points: dimension });
        }
        let mut graph = Graph::default();
        let coordinate = |k: usize| {
            let values = || sets.iter().flat_map(Points::iter).map(|point| point[k]);
            let (low, high) = (values().reduce(f64::min), values().reduce(f64::max));
            let (low, high) = (low.unwrap_or(0.0), high.unwrap_or(0.0));
            let (op, low, high) = match form {
                Form::Additive => (Binary::Add, 2.0 * low, 2.0 * high),
                _ => (Binary::Sub, low - high, high - low),
            };
            let (x, y) = (graph.insert(Node::X(k)), graph.insert(Node::Y(k)));
            Coordinate { id: graph.binary(op, x, y), low, high }
        };
        let z: Argument = (0..dimension).map(coordinate).collect();
        let reach = z.iter().map(|z| z.high).fold(0.0, f64::max);
        let form =
            if form == Form::Stationary && is_symmetric(law, reach) { Form::Real } else { form };
        let arguments: Vec<Argument> = z.chunks(law.dimension()).map(<[_]>::to_vec).collect();
        let pairs = sets[0].len().saturating_mul(sets[sets.len() - 1].len()) / 2;
        let uses = pairs.saturating_mul(arguments.len());
        let mut builder = Builder { graph, form, uses, terms: Vec::new(), signals: Arc::default() };
        builder.push([None, None], 1.0);
        builder.law(law, &arguments, 1.0)?;
        let root = builder.graph.sum(&builder.terms);
        Ok(Self::from_graph(&builder.graph, root, dimension).of_hermitian_law(builder.signals))
    }
}

/// Whether the exponent is real, to within its error, at scattered arguments of many sizes.
fn is_symmetric(law: &Law, reach: f64) -> bool {
    let is_real = |(size, seed): (f64, u32)| {
        let scattered = |k: usize| size * (1.7 * (k * k) as f64 + f64::from(seed)).sin();
        let t: Vec<f64> = (0..law.dimension()).map(scattered).collect();
        law.exponent(&t).is_ok_and(|psi| psi.value.im.abs() <= psi.error)
    };
    [1.0, 0.01, 100.0, reach].into_iter().zip(1..).all(is_real)
}

struct Builder {
    graph: Graph,
    form: Form,
    /// About how often each function of one number will be needed.
    uses: usize,
    terms: Vec<Number>,
    signals: Arc<Signals>,
}

impl Builder {
    /// Adds `weight` times a term, given by whichever of its two parts it has.
    fn push(&mut self, parts: [Option<Id>; 2], weight: f64) {
        let zero = self.graph.constant(0.0);
        let [re, im] = parts.map(|part| self.graph.scale(weight, part.unwrap_or(zero)));
        self.terms.push(Number { re, im: (self.form == Form::Stationary).then_some(im) });
    }

    /// Adds `weight` times the law's exponent or cumulant at each of the arguments.
    fn law(&mut self, law: &Law, arguments: &[Argument], weight: f64) -> Result<(), Error> {
        match law {
            _ if law.dimension() == 1 && !self.is_wavy(&law.steps(), &arguments.concat()) => {
                self.interpolated(law.clone(), vec![1.0], &arguments.concat(), weight);
            }
            Law::Sum { terms, .. } => {
                terms.iter().try_for_each(|term| self.law(term, arguments, weight))?;
            }
            Law::Power { power: 0.0, .. } => {}
            Law::Power { law, power, .. } => self.law(law, arguments, weight * power)?,
            Law::Mapped { law, columns, .. } => {
                let mut map = |z: &Argument| columns.iter().map(|v| self.project(z, v)).collect();
                let mapped: Vec<Argument> = arguments.iter().map(&mut map).collect();
                self.law(law, &mapped, weight)?;
            }
            Law::Triplet(triplet) => {
                arguments.iter().for_each(|z| self.diffusion(triplet, z, weight));
                triplet.jumps().iter().for_each(|part| self.jumps(part, arguments, weight));
            }
            // A named law with waves has no drift, so on the integers it is periodic.
            Law::Named(_) if law.steps() == [1.0] => {
                let at: Vec<_> =
                    arguments.iter().map(|z| self.within_period(z[0].id, 0.0)).collect();
                self.interpolated(law.clone(), vec![1.0], &at, weight);
            }
            Law::Named(_) if law.dimension() == 1 => {
                self.law(&law.written_out().map_err(|_| Error::UnknownLaw)?, arguments, weight)?;
            }
            // The one named law of several dimensions is isotropic.
            Law::Named(_) => arguments.iter().for_each(|z| self.isotropic(law.clone(), z, weight)),
            _ => return Err(Error::UnknownLaw),
        }
        Ok(())
    }

    /// Whether waves of these frequencies cost less to compute one by one than to tabulate.
    fn is_wavy(&self, steps: &[f64], at: &[Coordinate]) -> bool {
        let reach = at.iter().map(|w| w.high.max(-w.low)).fold(0.0, f64::max);
        let periods = (PERIODS_PER_WAVE * steps.len()).min(MOST_PERIODS) as f64;
        self.form != Form::Additive && steps.iter().any(|step| step * reach > TAU * periods)
    }

    /// Adds the Gaussian part and the drift.
    fn diffusion(&mut self, triplet: &Triplet, z: &Argument, weight: f64) {
        let row_term = |(row, z_k): (&Vec<f64>, &Coordinate)| {
            let image = self.project(z, row).id;
            self.graph.binary(Binary::Mul, z_k.id, image)
        };
        let terms: Vec<Id> = triplet.gaussian().iter().zip(z).map(row_term).collect();
        if !terms.is_empty() {
            let quadratic = self.graph.fold(Binary::Add, &terms);
            let half = if self.form == Form::Additive { 0.5 } else { -0.5 };
            self.push([Some(quadratic), None], half * weight);
        }
        let drift = self.project(z, triplet.drift()).id;
        self.linear(drift, weight);
    }

    fn jumps(&mut self, part: &Jumps, arguments: &[Argument], weight: f64) {
        let alone = || Law::from(Triplet::of_jumps(vec![part.clone()]));
        let Ok(direction) = part.direction() else {
            return arguments.iter().for_each(|z| self.isotropic(alone(), z, weight));
        };
        let mut at: Vec<Coordinate> =
            arguments.iter().map(|z| self.project(z, direction)).collect();
        let square = direction.iter().map(|v| v * v).sum::<f64>();
        if let Jumps::Atom { mass, .. } = *part {
            return at.iter().for_each(|w| self.atom(w.id, square.sqrt(), weight * mass));
        }
        if let Jumps::Lattice(lattice) = part
            && self.is_wavy(&[1.0], &at)
            && let Ok(slope) = lattice.slope()
        {
            at.iter_mut().for_each(|w| *w = self.within_period(w.id, weight * slope));
        }
        self.interpolated(alone(), direction.iter().map(|v| v / square).collect(), &at, weight);
    }

    /// Takes whole periods off w, and adds the linear term that they come to.
    fn within_period(&mut self, w: Id, slope: f64) -> Coordinate {
        let [sine, cosine] = [Unary::Sin, Unary::Cos].map(|op| self.graph.unary(op, w));
        let id = self.graph.binary(Binary::Atan2, sine, cosine);
        let periods = self.graph.binary(Binary::Sub, w, id);
        self.linear(periods, slope);
        Coordinate { id, low: -PI, high: PI }
    }

    fn linear(&mut self, w: Id, weight: f64) {
        self.push(
            if self.form == Form::Additive { [Some(w), None] } else { [None, Some(w)] },
            weight,
        );
    }

    fn atom(&mut self, w: Id, length: f64, mass: f64) {
        let graph = &mut self.graph;
        let parts = match self.form {
            Form::Additive => [Some(graph.unary(Unary::ExpM1, w)), None],
            _ => {
                let cosine = graph.unary(Unary::Cos, w);
                [Some(graph.shift(-1.0, cosine)), Some(graph.unary(Unary::Sin, w))]
            }
        };
        self.push(parts, mass);
        if Jumps::is_compensated(length) {
            self.linear(w, -mass);
        }
    }

    fn isotropic(&mut self, law: Law, z: &Argument, weight: f64) {
        let squares: Vec<Id> = z.iter().map(|z| self.graph.unary(Unary::Square, z.id)).collect();
        let square = self.graph.fold(Binary::Add, &squares);
        let high = z.iter().map(|z| z.high.max(-z.low)).fold(0.0, f64::hypot);
        let norm = Coordinate { id: self.graph.unary(Unary::Sqrt, square), low: 0.0, high };
        let axis = (0..z.len()).map(|k| f64::from(k == 0)).collect();
        let form = if self.form == Form::Additive { Form::Additive } else { Form::Real };
        self.interpolated_as(form, law, axis, &[norm], weight);
    }

    /// Adds the law's values at w times `ray`, for each of these w.
    fn interpolated(&mut self, law: Law, ray: Vec<f64>, at: &[Coordinate], weight: f64) {
        self.interpolated_as(self.form, law, ray, at, weight);
    }

    fn interpolated_as(
        &mut self,
        form: Form,
        law: Law,
        ray: Vec<f64>,
        at: &[Coordinate],
        weight: f64,
    ) {
        let low = at.iter().map(|w| w.low).fold(f64::INFINITY, f64::min);
        let high = at.iter().map(|w| w.high).fold(f64::NEG_INFINITY, f64::max);
        let shared =
            Arc::new(Interpolant::new(law, form, ray, low..=high, self.uses, self.signals.clone()));
        let curve = |index| Arc::new(Curve::new(Part { of: shared.clone(), index }));
        let curves = [Some(curve(0)), (form == Form::Stationary).then(|| curve(1))];
        for w in at {
            let parts = curves.each_ref().map(|c| c.as_ref().map(|c| self.graph.curve(c, w.id)));
            self.push(parts, weight);
        }
    }

    fn project(&mut self, z: &Argument, vector: &[f64]) -> Coordinate {
        let (mut terms, mut low, mut high) = (Vec::new(), 0.0, 0.0);
        for (z, &factor) in z.iter().zip(vector).filter(|(_, factor)| **factor != 0.0) {
            terms.push(self.graph.scale(factor, z.id));
            low += (factor * z.low).min(factor * z.high);
            high += (factor * z.low).max(factor * z.high);
        }
        let id = match terms.is_empty() {
            true => self.graph.constant(0.0),
            false => self.graph.fold(Binary::Add, &terms),
        };
        Coordinate { id, low, high }
    }
}
