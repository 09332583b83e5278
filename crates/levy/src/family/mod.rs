//! Named laws: their parameters, closed forms and triplets.

mod closed_form;
mod triplet;

use std::f64::consts::PI;

use crate::{LevyError, error::ensure};

/// The values that a parameter may take.
#[derive(Clone, Copy, PartialEq)]
enum Range {
    /// A location, which is 0 unless given.
    Shift,
    Real,
    Positive,
    NotNegative,
    Open(f64, f64),
    Closed(f64, f64),
    Dimension,
    List,
}

impl Range {
    /// What the value must be, if it is not.
    fn unmet(self, x: f64) -> Option<String> {
        let (holds, words) = match self {
            _ if !x.is_finite() => (false, "finite".into()),
            Self::Shift | Self::Real | Self::List => return None,
            Self::Positive => (x > 0.0, "positive".into()),
            Self::NotNegative => (x >= 0.0, "0 or more".into()),
            Self::Open(low, high) => (low < x && x < high, format!("in ({low}, {high})")),
            Self::Closed(low, high) => (low <= x && x <= high, format!("in [{low}, {high}]")),
            Self::Dimension => {
                (x.fract() == 0.0 && (1.0..=1e4).contains(&x), "an integer from 1 to 10,000".into())
            }
        };
        (!holds).then_some(words)
    }
}

macro_rules! families {
    ($($kind:ident $name:literal [$($parameter:literal $range:expr),+])+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        enum Kind { $($kind),+ }

        const FAMILIES: &[(Kind, &str, &[(&str, Range)])] = {
            use Range::*;
            &[$((Kind::$kind, $name, &[$(($parameter, $range)),+])),+]
        };
    };
}

families! {
    Gaussian "gaussian" ["mu" Shift, "sigma" NotNegative]
    Poisson "poisson" ["rate" Positive]
    CompoundPoisson "compound_poisson" ["rate" Positive, "sizes" List, "probs" List]
    Skellam "skellam" ["rate_plus" Positive, "rate_minus" Positive]
    NegativeBinomial "negative_binomial" ["k" Positive, "p" Open(0.0, 1.0)]
    Gamma "gamma" ["shape" Positive, "rate" Positive]
    Laplace "laplace" ["mu" Shift, "b" Positive]
    VarianceGamma "variance_gamma" ["sigma" Positive, "kappa" Positive, "theta" Real]
    Cauchy "cauchy" ["mu" Shift, "c" Positive]
    Stable "stable" ["alpha" Open(0.0, 2.0), "beta" Closed(-1.0, 1.0), "sigma" Positive, "mu" Shift]
    IsotropicStable "isotropic_stable" ["d" Dimension, "alpha" Open(0.0, 2.0), "sigma" Positive]
    InverseGaussian "inverse_gaussian" ["delta" Positive, "g" Positive]
    Nig "nig" ["alpha" Positive, "beta" Real, "delta" Positive, "mu" Shift]
    Cgmy "cgmy" ["C" Positive, "G" Positive, "M" Positive, "Y" Open(f64::NEG_INFINITY, 2.0)]
    TemperedStable "tempered_stable" ["C" Positive, "M" Positive, "Y" Open(0.0, 1.0)]
    Meixner "meixner" ["a" Positive, "b" Open(-PI, PI), "d" Positive, "mu" Shift]
    Merton "merton" ["mu" Shift, "sigma" NotNegative, "rate" Positive, "m" Real, "delta" Positive]
    Kou "kou" [
        "mu" Shift, "sigma" NotNegative, "rate" Positive, "p" Closed(0.0, 1.0),
        "eta_plus" Positive, "eta_minus" Positive
    ]
    HyperbolicSecant "hyperbolic_secant" ["mu" Shift, "b" Positive]
    Logistic "logistic" ["mu" Shift, "b" Positive]
    Gumbel "gumbel" ["mu" Shift, "b" Positive]
}

/// A named law whose parameters are in range.
#[derive(Clone, Debug, PartialEq)]
pub struct Family {
    kind: Kind,
    /// The numbers, in the order of the table.
    values: [f64; 6],
    /// The sizes and probabilities of a compound Poisson law's jumps.
    jumps: Vec<(f64, f64)>,
}

impl Family {
    /// The names of the families, each with the names of its parameters.
    pub fn catalogue() -> impl Iterator<Item = (&'static str, Vec<&'static str>)> {
        FAMILIES.iter().map(|(_, name, all)| (*name, all.iter().map(|p| p.0).collect()))
    }

    /// A family's own spelling of a parameter that is given in any case.
    pub fn parameter<'a>(name: &str, given: &'a str) -> &'a str {
        let own = FAMILIES.iter().filter(|family| family.1 == name).flat_map(|family| family.2);
        own.map(|parameter| parameter.0)
            .find(|key| key.eq_ignore_ascii_case(given))
            .unwrap_or(given)
    }

    /// The family of that name. Each parameter is one number, but for the lists `sizes` and `probs`.
    pub fn new(name: &str, given: &[(&str, &[f64])]) -> Result<Self, LevyError> {
        let Some(&(kind, _, parameters)) = FAMILIES.iter().find(|family| family.1 == name) else {
            let names = FAMILIES.iter().map(|family| family.1).collect::<Vec<_>>().join(", ");
            return Err(LevyError::Invalid(format!(
                "`{name}` is not a family; use one of {names}"
            )));
        };
        let names = parameters.iter().map(|p| p.0).collect::<Vec<_>>().join(", ");
        for (key, _) in given {
            let known = parameters.iter().any(|p| p.0 == *key);
            ensure!(known, "the {name} family has no parameter `{key}`; it has {names}");
            let count = given.iter().filter(|other| other.0 == *key).count();
            ensure!(count == 1, "`{key}` is given twice");
        }
        let (mut values, mut lists) = ([0.0; 6], Vec::new());
        for (value, &(key, range)) in values.iter_mut().zip(parameters) {
            let found = given.iter().find(|entry| entry.0 == key).map(|entry| entry.1);
            let numbers = found.unwrap_or(if range == Range::Shift { &[0.0] } else { &[] });
            ensure!(!numbers.is_empty(), "the {name} family needs `{key}`; it has {names}");
            if let Some(words) = numbers.iter().find_map(|&x| range.unmet(x)) {
                return Err(LevyError::Invalid(format!("`{key}` must be {words}")));
            }
            ensure!(range == Range::List || numbers.len() == 1, "`{key}` must be one number");
            *value = numbers[0];
            lists.extend((range == Range::List).then_some(numbers));
        }
        let mut jumps = Vec::new();
        if let [sizes, probs] = lists[..] {
            ensure!(sizes.len() == probs.len(), "`sizes` and `probs` must have one length");
            ensure!(probs.iter().all(|&p| p >= 0.0), "`probs` must not be negative");
            let total: f64 = probs.iter().sum();
            ensure!((total - 1.0).abs() <= 1e-12, "`probs` must sum to 1, not to {total}");
            jumps.extend(sizes.iter().copied().zip(probs.iter().copied()));
            jumps.retain(|&(size, p)| size != 0.0 && p != 0.0);
        }
        ensure!(kind != Kind::Nig || values[1].abs() < values[0], "|beta| must be less than alpha");
        Ok(Self { kind, values, jumps })
    }

    /// See [`crate::Law::steps`].
    pub(crate) fn steps(&self) -> Vec<f64> {
        match self.kind {
            Kind::Poisson | Kind::Skellam | Kind::NegativeBinomial => vec![1.0],
            _ => self.jumps.iter().map(|(size, _)| size.abs()).collect(),
        }
    }

    pub fn dimension(&self) -> usize {
        if self.kind == Kind::IsotropicStable { self.values[0] as usize } else { 1 }
    }
}
