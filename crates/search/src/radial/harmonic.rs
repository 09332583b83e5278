//! Looks, in floating point, for a wave against which a kernel of the distance has a negative
//! integral, and has the checker confirm it.

use std::f64::consts::PI;
use std::time::Instant;

use check::harmonic::{Harmonic, MAX_PHASE, Wave, profile};
use check::{Evidence, KernelStatement, Property, Set, Theorem};
use exact::{Number, rational};

use crate::counterexample::case::{combinations, instance};

/// The dimensions tried where a statement is about all of them, or about a higher one.
const DIMENSIONS: [u8; 8] = [1, 2, 4, 8, 12, 16, 32, 64];
/// The most radians through which a wave turns, which leaves the checker some room.
const PHASE: f64 = 0.7 * MAX_PHASE as f64;
/// Sums smaller than this share of their terms are taken for rounding.
const NOISE: f64 = 3e-14;
/// The positive nodes of the 8-point Gauss-Legendre rule on (-1,1), with their weights.
const GAUSS: [(f64, f64); 4] = [
    (0.183_434_642_495_649_8, 0.362_683_783_378_362),
    (0.525_532_409_916_329, 0.313_706_645_877_887_3),
    (0.796_666_477_413_626_7, 0.222_381_034_453_374_47),
    (0.960_289_856_497_536_3, 0.101_228_536_290_376_26),
];

/// Refutes a kernel of the distance by one negative value of its spectrum.
pub fn negative_spectrum(statement: &KernelStatement, deadline: Instant) -> Option<Theorem> {
    let on_sphere = statement.domain.set == Set::Sphere;
    let own =
        statement.domain.coordinates.and_then(|n| u8::try_from(n - usize::from(on_sphere)).ok());
    let dimensions = match own {
        Some(d) => {
            [d].into_iter().chain(DIMENSIONS.into_iter().filter(|&low| low < d / 2)).collect()
        }
        None => DIMENSIONS.to_vec(),
    };
    let sign = if statement.property == Property::Cnd { -1.0 } else { 1.0 };
    for parameters in combinations(statement) {
        let fixed =
            KernelStatement { formula: instance(statement, &parameters), ..statement.clone() };
        for &dimension in &dimensions {
            if Instant::now() >= deadline {
                return None;
            }
            let function = gram::Function::compile(&profile(&fixed, dimension)?).ok()?;
            let f = |r| sign * function.at(r);
            let certify = |wave, value: f64| {
                let tolerance = (value.abs().log2() - 10.0) as i16;
                let harmonic = Harmonic {
                    parameters: parameters.clone(),
                    dimension,
                    wave,
                    tolerance,
                    precision: 128,
                };
                crate::offer(statement, Evidence::Harmonic(harmonic)).ok()
            };
            let conditional = matches!(statement.property, Property::Cpd | Property::Cnd);
            let waves = match on_sphere {
                true => negative_degrees(&f, dimension.into(), conditional),
                false => negative_frequencies(&f, dimension.into(), sign),
            };
            let mut waves = waves.into_iter().take_while(|_| Instant::now() < deadline);
            if let Some(theorem) = waves.find_map(|(wave, value)| certify(wave, value)) {
                return Some(theorem);
            }
        }
    }
    None
}

/// Nodes on (0,`end`), with weights times `f`, that integrate `f` against any wave of [`PHASE`].
fn quadrature(f: &dyn Fn(f64) -> f64, end: f64) -> Vec<(f64, f64)> {
    let panel = |middle: f64, half: f64| {
        let nodes =
            GAUSS.iter().flat_map(|&(x, w)| [(middle - half * x, w), (middle + half * x, w)]);
        Vec::from_iter(nodes.map(|(r, w)| (r, w * half * f(r))))
    };
    let total = |nodes: &[(f64, f64)]| nodes.iter().map(|node| node.1).sum::<f64>();
    let half = end / 256.0;
    let mut pending = Vec::from_iter((0..128).map(|k| (f64::from(2 * k + 1) * half, half)));
    let mass: f64 = pending.iter().flat_map(|&(m, h)| panel(m, h)).map(|node| node.1.abs()).sum();
    let mut nodes = Vec::new();
    while let Some((middle, half)) = pending.pop() {
        let (whole, parts) =
            (panel(middle, half), [-0.5, 0.5].map(|side| (middle + side * half, half / 2.0)));
        let gap = total(&whole) - parts.iter().map(|&(m, h)| total(&panel(m, h))).sum::<f64>();
        if gap.abs() > 1e-16 * mass && half > 1e-12 * end && nodes.len() < 4000 {
            pending.extend(parts);
        } else {
            nodes.extend(whole.into_iter().filter(|node| node.1 != 0.0));
        }
    }
    nodes
}

/// The first few degrees with a negative Gegenbauer coefficient, and those coefficients.
fn negative_degrees(f: &dyn Fn(f64) -> f64, d: i32, conditional: bool) -> Vec<(Wave, f64)> {
    let mut sums = vec![(0.0, 0.0); (PHASE / PI) as usize];
    for (angle, weight) in quadrature(&|angle| f(angle) * angle.sin().powi(d - 1), PI) {
        let (x, d) = (angle.cos(), f64::from(d));
        let (mut this, mut next) = (1.0, x);
        for (k, (sum, size)) in (1..).map(f64::from).zip(&mut sums) {
            (*sum, *size) = (*sum + weight * this, *size + (weight * this).abs());
            (this, next) = (next, ((2.0 * k + d - 1.0) * x * next - k * this) / (k + d - 1.0));
        }
    }
    let negative =
        (0..).zip(sums).skip(conditional.into()).filter(|(_, (sum, size))| *sum < -NOISE * size);
    negative.map(|(degree, (sum, _))| (Wave::Gegenbauer { degree }, sum)).take(2).collect()
}

/// The first few troughs of the windowed spectrum that lie below 0, and their depths.
fn negative_frequencies(f: &dyn Fn(f64) -> f64, d: i32, sign: f64) -> Vec<(Wave, f64)> {
    let far = Some(f(1e15)).filter(|far| (far - f(3e14)).abs() < 1e-12).unwrap_or(0.0);
    let radii = || (-240..240).map(|k| (f64::from(k) / 8.0).exp2());
    let Some(length) =
        radii().find(|&r| (f(r) - f(0.0)).abs() > (f(0.0) - far).abs().max(1e-300) / 2.0)
    else {
        return Vec::new();
    };
    let length = if f(0.0) == far { 1.0 } else { length };
    let mass = |r: f64| (f(r) - far).abs() * (r / length).powi(d);
    let peak = radii().take_while(|&r| r < 64.0 * length).map(mass).fold(0.0, f64::max);
    let extent = radii().rev().find(|&r| mass(r) > 1e-17 * peak).map_or(length, |r| 1.1 * r);
    // A kernel that dies out needs no window; any other is cut off by a narrow one, then a wide one.
    let widths = if extent < 200.0 * length {
        vec![4096.0 * extent]
    } else {
        vec![2.0 * length, 16.0 * length]
    };
    let mut found = Vec::new();
    for window in widths.into_iter().map(|width| width.log2().ceil()) {
        let width = window.exp2();
        let end = extent.min(width * (6.0 + f64::from(d).sqrt()));
        let nodes =
            quadrature(&|r| (f(r) - far) * r.powi(d - 1) * (-(r / width).powi(2)).exp(), end);
        let spectrum = |frequency: f64| {
            let shift = (-(frequency * width).powi(2) / 4.0).exp();
            let terms =
                nodes.iter().map(|(r, weight)| weight * (bessel_wave(d, frequency * r) - shift));
            terms.fold((0.0, 0.0), |(sum, size), term| (sum + term, size + term.abs()))
        };
        let mut before = (0.0, 0.0);
        let mut troughs = (0..(2.0 * PHASE) as i32).filter_map(|k| {
            let text = format!("{:.3e}", (f64::from(k) + 0.25) / 2.0 / end);
            let frequency: f64 = text.parse().ok()?;
            let (value, size) = spectrum(frequency);
            let (at, depth) = std::mem::replace(&mut before, (frequency, value));
            (depth < -NOISE * size && depth <= value).then_some((at, depth))
        });
        found.extend(troughs.next().and_then(|(frequency, depth)| {
            // The tail of the window must be negligible beside the depth.
            let tail = f64::from(d + 4) * (64.0 * width).ln().max(0.0)
                + (f(0.0) - far).abs().max(1.0).ln()
                - depth.abs().ln();
            let wave = Wave::Bessel {
                frequency: Number(rational::parse(&format!("{frequency:e}")).ok()?),
                window: window as i8,
                reach: (tail.max(0.0) + f64::from(d) + 16.0).sqrt().ceil() as u8,
                level: Number(rational::parse(&format!("{:e}", sign * far)).ok()?),
            };
            Some((wave, depth))
        }));
    }
    found
}

/// The mean of cos(`x` u₁) over the unit vectors u of R^d.
fn bessel_wave(d: i32, x: f64) -> f64 {
    if x < f64::from(d) / 2.0 + 1.0 {
        let ratio = |k: i32| -x * x / f64::from(2 * k * (2 * k + d - 2));
        return (1..24 + d).rev().fold(1.0, |rest, k| 1.0 + ratio(k) * rest);
    }
    let start =
        if d % 2 == 1 { (x.cos(), x.sin() / x) } else { (libm::j0(x), 2.0 * libm::j1(x) / x) };
    let rise =
        |(this, next): (f64, f64), d: i32| (next, f64::from(d * (d + 2)) / (x * x) * (next - this));
    (2 - d % 2..d).step_by(2).fold(start, rise).0
}
