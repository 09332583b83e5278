//! From a real stationary kernel on the line back to its triplet.
//!
//! If f(t) = f(0) − A t²/2 − ∫ (1 − cos t r) ν(dr), then A is the limit of −2 f(t) / t², the atoms
//! of ν are the waves that persist in f, and the density of ν at r is the cosine transform of what
//! is left of f, over π. The results are estimates, to be judged by the round trip.

use std::{
    f64::consts::{PI, TAU},
    fmt,
    sync::{Arc, LazyLock},
};

use num_complex::Complex64;

use crate::{
    Density, Estimate, Jumps, Law, LevyError, Triplet, Wide, digits::short, error::ensure,
    estimate::UNIT, quadrature::double_exponential::CosineRule,
};

/// Rules with the steps 1/8, 1/16, ..., 1/512.
static RULES: LazyLock<Vec<CosineRule>> =
    LazyLock::new(|| (3..10).map(|level| CosineRule::new(0.5f64.powi(level))).collect());

/// The samples of the window in which waves are sought.
const SAMPLES: usize = 4096;

/// The triplet (A, ν, 0) that a kernel f(x − y) would have, with ν symmetric.
#[derive(Clone)]
pub struct Recovered {
    /// f(0), which is no part of the triplet.
    pub constant: f64,
    /// A.
    pub gaussian: f64,
    /// Each (r, mass) is an atom at r > 0 and one at −r.
    pub atoms: Vec<(f64, f64)>,
    kernel: Arc<dyn Fn(Wide) -> Wide + Send + Sync>,
    at_zero: Wide,
}

/// Where a kernel is seen not to be conditionally positive semidefinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    /// It grows faster than t².
    Growth,
    NegativeGaussian,
    NegativeAtom {
        at: f64,
        mass: f64,
    },
    /// The density is negative on the samples from `low` to `high`, and clearest so at `at`.
    NegativeDensity {
        low: f64,
        high: f64,
        at: f64,
        value: Estimate,
    },
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Growth => f.write_str("it grows faster than r^2"),
            Self::NegativeGaussian => f.write_str("A would be negative"),
            Self::NegativeAtom { at, mass } => {
                write!(f, "nu would have the mass {} at ±{}", short(mass), short(at))
            }
            Self::NegativeDensity { low, high, at, value } => {
                let [low, high, at, value] = [low, high, at, value.value.re].map(short);
                write!(
                    f,
                    "the density of nu would be negative from {low} to {high}, as {value} at {at}"
                )
            }
        }
    }
}

impl Recovered {
    /// Finds A and the atoms of an even function.
    pub fn new(kernel: impl Fn(Wide) -> Wide + Send + Sync + 'static) -> Result<Self, LevyError> {
        let f = |t: f64| kernel(Wide::new(t, 0.0));
        for t in (-40..=40).map(|k| (f64::from(k) * 0.23).exp()) {
            ensure!(f(t).is_finite(), "the kernel is undefined at r = {}", short(t));
            let (gap, error) = (f(t) - f(-t)).with_error();
            let even = gap.abs() <= 4.0 * error;
            ensure!(even, "the kernel is not symmetric: it differs at ±{}", short(t));
        }
        let (at_zero, beside) = (f(0.0), f(1e-300));
        ensure!(at_zero.value().is_finite(), "the kernel is undefined at r = 0");
        let step = (beside - at_zero).value().abs() > 1e-3 * (f(1.0) - at_zero).value().abs();
        ensure!(!step, "the kernel is not continuous at r = 0");
        let curvature = |t: f64| ((f(t) - at_zero) * -2.0 / t / t).value();
        let (near, far) = (curvature(2f64.powi(120)), curvature(2f64.powi(240)));
        let gaussian = match far / near {
            _ if far.is_infinite() => far,
            1.001.. => f64::INFINITY,
            0.999..1.001 => far,
            _ => 0.0,
        };
        let (constant, kernel) = (at_zero.value(), Arc::new(kernel));
        let mut recovered = Self { constant, gaussian, atoms: Vec::new(), kernel, at_zero };
        if gaussian.is_finite() {
            recovered.atoms = recovered.find_atoms();
        }
        Ok(recovered)
    }

    /// What is left of the kernel without its constant, its Gaussian part and the atoms.
    fn remainder(&self, t: f64) -> Wide {
        let t = Wide::new(t, 0.0);
        let smooth = (self.kernel)(t) - self.at_zero + t * t * (self.gaussian / 2.0);
        self.atoms.iter().fold(smooth, |sum, &(r, mass)| {
            let half = (t * Wide::new(r / 2.0, 1e-13 * r)).sin();
            sum + half * half * Wide::new(4.0 * mass, 1e-11 * mass.abs())
        })
    }

    /// Reads the atoms off the spectrum of the first window that holds hundreds of waves.
    fn find_atoms(&self) -> Vec<(f64, f64)> {
        // Below a wave's period, sixth differences grow quickly with the step.
        let wavy = |step: f64| {
            let f = |k: i32| self.remainder(step * (3000.0 + f64::from(k)));
            let difference = |from: i32| {
                let terms = [1.0, -6.0, 15.0, -20.0, 15.0, -6.0, 1.0].into_iter().zip(from..);
                terms.fold(Wide::ZERO, |sum, (weight, k)| sum + f(k) * weight).value().abs()
            };
            let values: Vec<f64> = (0..32).map(|k| f(k).value()).collect();
            let spread = values.iter().fold(0.0, |most: f64, v| most.max((v - values[0]).abs()));
            let roughness = (0..26).map(difference).fold(0.0, f64::max);
            roughness > 1e-4 * spread + 1e3 * f(0).with_error().1
        };
        let Some(step) = (-60..60).map(|k| 1.4f64.powi(k)).find(|&step| wavy(step)) else {
            return Vec::new();
        };
        // A wave that dies away has another height in a later window.
        let (early, late) = (self.waves(step, 3000.0), self.waves(step, 9000.0));
        let persists = |&(r, mass): &(f64, f64)| {
            late.iter().any(|&(s, m)| (r - s).abs() < 1e-6 * r && (mass - m).abs() < 1e-6 * m.abs())
        };
        early.into_iter().filter(persists).collect()
    }

    /// The peaks of the spectrum under a Gaussian window, which are Gaussians themselves.
    fn waves(&self, step: f64, centre: f64) -> Vec<(f64, f64)> {
        let (middle, width) = (SAMPLES as f64 / 2.0, SAMPLES as f64 / 17.0);
        let mut noise = 0.0;
        let mut sample = |k: usize| {
            let offset = k as f64 - middle;
            let (value, error) = self.remainder(step * (centre + offset)).with_error();
            let window = (-0.5 * (offset / width).powi(2)).exp() / (width * TAU.sqrt());
            noise += window * (error + 1e2 * UNIT * value.abs());
            value * window
        };
        let samples: Vec<f64> = (0..SAMPLES).map(&mut sample).collect();
        let spectrum = |angle: f64| {
            let turn = Complex64::cis(-angle);
            let sum = samples.iter().rev().fold(Complex64::ZERO, |sum, sample| sum * turn + sample);
            sum * Complex64::cis(angle * (middle - centre))
        };
        let spacing = 1.0 / width;
        let angles: Vec<f64> = (9..(PI / spacing) as u32).map(|k| f64::from(k) * spacing).collect();
        let heights: Vec<f64> = angles.iter().map(|&angle| spectrum(angle).norm()).collect();
        let peak = |(near, &angle): (&[f64], &f64)| {
            (near[1] > near[0] && near[1] >= near[2] && near[1] > 1e4 * noise).then(|| {
                let angle = angle + spacing * (near[2] / near[0]).ln() / 2.0;
                // The phase is a multiple of π at the true frequency, which sharpens it.
                let wave = spectrum(angle);
                let angle = angle + (wave.im / wave.re).atan() / centre;
                (angle / step, spectrum(angle).re)
            })
        };
        heights.windows(3).zip(&angles[1..]).filter_map(peak).collect()
    }

    /// The density of ν at r or −r.
    pub fn density(&self, r: f64) -> Estimate {
        self.transform(r, &RULES)
    }

    fn transform(&self, r: f64, rules: &[CosineRule]) -> Estimate {
        let mut levels =
            rules.iter().map(|rule| rule.integrate(|t| self.remainder(t), r.abs()) / PI);
        let (mut value, mut changes) = (levels.next().unwrap_or_default(), [0.0; 2]);
        for next in levels {
            changes = [changes[1], (next - value).size()];
            value = next;
            if changes[1] <= value.error.max(1e-12 * value.size()) {
                return value.widened(changes[1]);
            }
        }
        // Convergence is slow, and two levels may agree by chance.
        value.widened(2.0 * changes[0].max(changes[1]))
    }

    /// The first reason found that the triplet is not valid. The density is sampled from 2^−12 to
    /// 2^12, at twelve points an octave.
    pub fn obstacle(&self) -> Option<Obstacle> {
        match self.gaussian {
            a if a.is_infinite() => return Some(Obstacle::Growth),
            ..0.0 => return Some(Obstacle::NegativeGaussian),
            _ => {}
        }
        if let Some(&(at, mass)) = self.atoms.iter().find(|atom| atom.1 < 0.0) {
            return Some(Obstacle::NegativeAtom { at, mass });
        }
        let places = (-144..=144).map(|k| (f64::from(k) / 12.0).exp2());
        let samples: Vec<(f64, Estimate)> = places.map(|r| (r, self.density(r))).collect();
        let is_negative = |sample: &(f64, Estimate)| sample.1.value.re < -8.0 * sample.1.error;
        let depth =
            |sample: &(f64, Estimate)| -sample.1.value.re * sample.0 * sample.0.min(1.0).powi(2);
        let runs = samples.split(|sample| !is_negative(sample));
        let deepest = runs.flat_map(|run| run.iter().map(move |sample| (run, sample)));
        let (run, &(at, value)) = deepest.max_by(|a, b| depth(a.1).total_cmp(&depth(b.1)))?;
        Some(Obstacle::NegativeDensity { low: run[0].0, high: run[run.len() - 1].0, at, value })
    }

    /// The law of the recovered triplet. A negative density counts as 0.
    pub fn law(&self) -> Result<Law, LevyError> {
        let this = self.clone();
        let density = Density::sampled(move |r| {
            let estimate = if r > 1e-70 && r < 1e70 {
                this.transform(r, &RULES[1..4])
            } else {
                f64::NAN.into()
            };
            Wide::new(estimate.value.re.clamp(0.0, f64::INFINITY), estimate.error)
        });
        let mut jumps = vec![Jumps::density(&density.on(0.0, f64::INFINITY), &[1.0])?];
        for &(r, mass) in &self.atoms {
            jumps.push(Jumps::atom(&[r], mass)?);
        }
        let half = Law::from(Triplet::new(vec![vec![self.gaussian / 2.0]], vec![0.0], jumps)?);
        Law::sum(vec![half.clone().scaled(-1.0)?, half])
    }

    /// The largest gap between the kernel and the one that the recovered triplet gives, relative to
    /// the largest |f − f(0)| so far, over t from 0.01 to 100.
    pub fn round_trip(&self) -> Result<f64, LevyError> {
        let (law, mut size, mut worst) = (self.law()?, f64::MIN_POSITIVE, 0.0);
        for t in (-20..=20).map(|k| 10f64.powf(f64::from(k) / 10.0)) {
            let wanted = ((self.kernel)(t.into()) - self.at_zero).value();
            size = size.max(wanted.abs());
            worst = ((law.exponent(&[t])?.value.re - wanted).abs() / size).max(worst);
        }
        Ok(worst)
    }
}
