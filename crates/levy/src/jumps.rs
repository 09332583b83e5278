//! The parts that a Lévy measure is a sum of.

use std::{
    f64::consts::{PI, SQRT_2},
    sync::Arc,
};

use crate::{
    Density, Estimate, Form, LevyError, Wide,
    error::ensure,
    estimate::{Split, UNIT},
    quadrature::{Table, double_exponential::sphere_mean},
    special::{jump, norm, project, radius},
};

/// A part of a Lévy measure.
#[derive(Clone, Debug)]
pub enum Jumps {
    Atom { at: Vec<f64>, mass: f64 },
    Line(Line),
    Lattice(Lattice),
    Isotropic(Isotropic),
}

/// The jumps r × direction, with a density in r.
#[derive(Clone, Debug)]
pub struct Line {
    direction: Vec<f64>,
    /// The tables for the positive and the negative r.
    sides: Arc<[Option<Table>; 2]>,
}

/// The jumps r × direction for r = 1, 2, 3, ...
///
/// A smooth window hands the far masses over to a density. By Poisson's summation formula their sum
/// is then its integral, at a frequency reduced modulo 2π.
#[derive(Clone, Debug)]
pub struct Lattice {
    direction: Vec<f64>,
    near: Arc<[Wide]>,
    far: Arc<Table>,
    /// Whether `far` only bounds the masses, because they have no values between the integers.
    bound_only: bool,
}

/// Jumps in every direction, with a density that depends on their norm.
#[derive(Clone, Debug)]
pub struct Isotropic {
    dimension: usize,
    radial: Arc<Table>,
}

/// The width of the window between a lattice's near and far masses.
const WINDOW: f64 = 16.0;

fn check_vector(vector: &[f64], zero: &str) -> Result<(), LevyError> {
    ensure!(vector.iter().all(|x| x.is_finite()), "a coordinate is not finite");
    ensure!(vector.iter().any(|&x| x != 0.0), "{zero}");
    Ok(())
}

impl Jumps {
    /// Jumps of one size, at the rate `mass`.
    pub fn atom(at: &[f64], mass: f64) -> Result<Self, LevyError> {
        check_vector(at, "a Lévy measure has no mass at 0")?;
        ensure!(mass >= 0.0, "the mass is negative");
        ensure!(mass.is_finite(), "the mass is not finite");
        Ok(Self::Atom { at: at.to_vec(), mass })
    }

    /// The jumps r × direction, with the density in r. On the line the direction is `[1.0]`.
    pub fn density(density: &Density, direction: &[f64]) -> Result<Self, LevyError> {
        check_vector(direction, "the direction is 0")?;
        ensure!(density.low < density.high, "its interval is empty");
        let table = |sign: f64| {
            let table = density.side(sign).map(|side| Table::new(side, 1.0 / norm(direction)));
            table.transpose().map_err(|fault| fault.on_side(sign))
        };
        let sides = Arc::new([table(1.0)?, table(-1.0)?]);
        Ok(Self::Line(Line { direction: direction.to_vec(), sides }))
    }

    /// The mass `masses(r)` at r × direction, for r = 1, 2, 3, ...
    pub fn lattice(masses: &Density, direction: &[f64]) -> Result<Self, LevyError> {
        check_vector(direction, "the direction is 0")?;
        let breaks = masses.breaks.iter().filter(|&&r| r < 1e5);
        let start = breaks.fold(64.0, |last: f64, r| last.max(r + 64.0)).ceil();
        let (middle, end) = (start + 9.0 * WINDOW, start + 18.0 * WINDOW);
        let share = move |r: f64| libm::erfc((r - middle) / (WINDOW * SQRT_2)) / 2.0;
        let near = (1..end as u32).map(f64::from).map(|r| match masses.at(r) {
            mass if mass.is_negative() => Err(LevyError::Negative(r)),
            mass if mass.value().is_finite() => Ok(mass * share(r)),
            _ => Err(LevyError::Undefined(r)),
        });
        let near = near.collect::<Result<_, _>>()?;
        let table = |masses: Density| {
            let windowed = masses.times(move |r| share(2.0 * middle - r).into());
            Table::new(windowed.on(start, f64::INFINITY), 1.0 / norm(direction))
        };
        let (far, bound_only) = match table(masses.clone()) {
            Err(LevyError::Undefined(_) | LevyError::Negative(_)) => {
                let masses = masses.clone();
                let steps = move |r: f64| masses.at(r.floor()) + masses.at(r.ceil());
                (table(Density::sampled(steps))?, true)
            }
            smooth => (smooth?, false),
        };
        let (direction, far) = (direction.to_vec(), Arc::new(far));
        Ok(Self::Lattice(Lattice { direction, near, far, bound_only }))
    }

    /// The jumps whose density in the whole space is `density(‖r‖)`.
    pub fn isotropic(density: &Density, dimension: usize) -> Result<Self, LevyError> {
        ensure!((1..=200).contains(&dimension), "an isotropic density has 1 to 200 dimensions");
        let d = dimension as f64;
        let area = 2.0 * PI.powf(d / 2.0) / libm::tgamma(d / 2.0);
        let area = Wide::new(area, area * UNIT * (8.0 + d));
        let side = density.side(1.0).ok_or(LevyError::Invalid("its interval is empty".into()))?;
        let shells = side.times(move |r| area * Wide::new(r, 0.0).pow((d - 1.0).into()));
        Ok(Self::Isotropic(Isotropic { dimension, radial: Arc::new(Table::new(shells, 1.0)?) }))
    }

    pub fn dimension(&self) -> usize {
        self.direction().map_or_else(|isotropic| isotropic.dimension, <[f64]>::len)
    }

    /// Whether a jump of this length is compensated. One that is 1 to within rounding counts as 1.
    pub fn is_compensated(length: f64) -> bool {
        length <= 1.0 + 4.0 * UNIT
    }

    /// The vector that the jumps are multiples of, or else the isotropic part that they are.
    pub fn direction(&self) -> Result<&[f64], &Isotropic> {
        match self {
            Self::Atom { at: direction, .. }
            | Self::Line(Line { direction, .. })
            | Self::Lattice(Lattice { direction, .. }) => Ok(direction),
            Self::Isotropic(isotropic) => Err(isotropic),
        }
    }

    /// The length of an atom, or of a lattice's step.
    pub(crate) fn step(&self) -> Option<f64> {
        match self {
            Self::Atom { at: step, .. } | Self::Lattice(Lattice { direction: step, .. }) => {
                Some(norm(step))
            }
            Self::Line(_) | Self::Isotropic(_) => None,
        }
    }

    /// Whether the integral at the frequency 1, which converges if that of min(1, r²) does, has a
    /// sure digit.
    pub(crate) fn is_clearly_integrable(&self) -> bool {
        let w = Estimate::new(0.0, 1.0, 0.0);
        let integral = match self {
            Self::Atom { .. } => return true,
            Self::Line(line) => line.at(w),
            Self::Lattice(lattice) => lattice.at(w),
            Self::Isotropic(isotropic) => isotropic.radial.at(w),
        };
        integral.is_ok_and(|Split { rest, .. }| rest.error <= 0.1 * rest.size())
    }

    /// The density at the jump r, of a part on the line.
    pub fn density_at(&self, r: f64) -> f64 {
        match self {
            Self::Line(Line { direction, sides }) => {
                let multiple = r / direction[0];
                let side = sides[usize::from(multiple < 0.0)].as_ref();
                side.map_or(0.0, |table| table.tilt().density(multiple.abs()) / direction[0].abs())
            }
            Self::Isotropic(Isotropic { radial, .. }) => radial.tilt().density(r.abs()) / 2.0,
            Self::Atom { .. } | Self::Lattice(_) => 0.0,
        }
    }

    /// The jump and the mass of each atom of a part on the line: of a lattice, the first twenty.
    pub fn atoms(&self) -> Vec<[f64; 2]> {
        match self {
            Self::Atom { at, mass } => vec![[at[0], *mass]],
            Self::Lattice(Lattice { direction, near, .. }) => {
                let atom = |(r, mass): (u8, &Wide)| [f64::from(r) * direction[0], mass.value()];
                (1..=20).zip(near.iter()).map(atom).collect()
            }
            Self::Line(_) | Self::Isotropic(_) => Vec::new(),
        }
    }

    /// This part's integral, whose linear term is a multiple of ⟨z, direction⟩.
    pub(crate) fn at(&self, z: &[Estimate]) -> Result<Split, LevyError> {
        let w = self.direction().map_or_else(|_| radius(z), |direction| project(z, direction));
        match self {
            _ if w.is_zero() => Ok(Split::default()),
            Self::Atom { mass: 0.0, .. } => Ok(Split::default()),
            Self::Atom { at, mass } => {
                Ok((jump(w, 1.0.into()) + compensator(1.0, norm(at))).times(*mass))
            }
            Self::Line(line) => line.at(w),
            Self::Lattice(lattice) => lattice.at(w),
            Self::Isotropic(isotropic) => Ok(Split::new(0.0, isotropic.at(w)?)),
        }
    }

    /// The Fourier or Laplace transform of a density on the line that is bounded near 0: the integral
    /// of exp(i (x − y) r), of its real part, or of exp((x + y) r).
    pub fn transform(&self, form: Form, x: f64, y: f64) -> Result<Estimate, LevyError> {
        let line = match self {
            Self::Line(line) if line.direction == [1.0] => line,
            _ => {
                return Err(LevyError::Invalid(
                    "only a density on the line has a transform".into(),
                ));
            }
        };
        let (z, mut sum) = (form.argument(x, y), Estimate::default());
        for (side, z) in line.sides.iter().zip([z, -z]) {
            let Some(table) = side else { continue };
            let change = if z.is_zero() { Split::default() } else { table.at(z)? };
            sum += table.mass() + (change + Split::new(table.mean_within(), 0.0)).at(z);
        }
        Ok(if form == Form::Stationary { sum } else { sum.real() })
    }

    /// The integral of r over the jumps longer than 1, for a density on the line with light tails.
    pub(crate) fn mean_beyond(&self) -> f64 {
        let Self::Line(line) = self else { return 0.0 };
        let [up, down] = line.sides.each_ref().map(|side| side.as_ref().map(Table::mean_beyond));
        (up.unwrap_or_default() - down.unwrap_or_default()).value.re
    }
}

/// The term −w r of the jump r × direction.
fn compensator(r: f64, length: f64) -> Split {
    Split::new(if Jumps::is_compensated(r * length) { -r } else { 0.0 }, 0.0)
}

impl Line {
    fn at(&self, w: Estimate) -> Result<Split, LevyError> {
        let side = |k: usize, w| self.sides[k].as_ref().map_or(Ok(Split::default()), |t| t.at(w));
        match (side(0, w), side(1, -w)) {
            // Sides that agree to the last bit were computed alike, so their errors cancel too.
            (Ok(up), Ok(down)) if up.linear == down.linear => {
                Ok(Split::new(0.0, up.rest + down.rest))
            }
            (Ok(up), Ok(down)) => Ok(up + down.mirrored()),
            (Err(fault), _) => Err(fault),
            (_, Err(fault)) => Err(fault.on_side(-1.0)),
        }
    }
}

impl Lattice {
    /// The c for which the exponent is i c w plus a function of period 2π, in w = ⟨t, direction⟩.
    pub fn slope(&self) -> Result<f64, LevyError> {
        // Past π the compensators are the only linear terms.
        Ok(self.at(Estimate::new(0.0, 4.0, 0.0))?.linear.value.re)
    }

    fn at(&self, w: Estimate) -> Result<Split, LevyError> {
        let turn = w.value.im;
        let reduced = match turn.abs() > PI {
            true => Estimate::new(0.0, turn.sin().atan2(turn.cos()), w.error + 8.0 * UNIT),
            false => w,
        };
        let far = self.far.at(reduced)?;
        let within = self.far.mean_within();
        let uncompensated = far + Split::new(within, 0.0);
        let mut sum = match reduced == w {
            true => far,
            false => Split::new(-within, uncompensated.at(reduced)),
        };
        // Masses that change within a few steps are not summed well by an integral.
        let rough = self.far.mass_finer_than(WINDOW / 2.0, w.value.re);
        let doubt = if self.bound_only { 2.0 * uncompensated.at(reduced).size() } else { 0.0 };
        sum.rest.error += doubt.max(rough);

        let length = norm(&self.direction);
        for (mass, r) in self.near.iter().zip((1..).map(f64::from)).filter(|(m, _)| m.sign() != 0.0)
        {
            let weight = estimate(*mass);
            let term = match w.value.re * r > 30.0 {
                true => Split::new(0.0, estimate(mass.tilted(w * r, false)) - weight),
                false => jump(w, r.into()).times(weight),
            };
            sum = sum + term + compensator(r, length).times(weight);
        }
        Ok(sum)
    }
}

fn estimate(number: Wide) -> Estimate {
    let (value, error) = number.with_error();
    Estimate::new(value, 0.0, error)
}

impl Isotropic {
    /// The integral at a vector of norm |w|: the mean over directions of the one along a line.
    fn at(&self, w: Estimate) -> Result<Estimate, LevyError> {
        let even_part = |cosine: f64| match (w * cosine, w.value.im == 0.0) {
            (w, _) if w.is_zero() => Ok(w),
            (w, true) => Ok((self.radial.at(w)?.rest + self.radial.at(-w)?.rest) * 0.5),
            (w, false) => Ok(self.radial.at(w)?.rest.real()),
        };
        if self.dimension == 1 {
            return even_part(1.0);
        }
        // On the edge the mean may be finite where the integral along the argument is not.
        let on_edge = w.value.im == 0.0 && self.radial.tilt().is_on_edge(w)?;
        sphere_mean(self.dimension, even_part)
            .map_err(|fault| if on_edge { LevyError::NearEdge } else { fault })
    }
}
