//! Spectra and Gram matrices with irrational entries: what their enclosures show, and no more.

use check::instances::{Assertion, Goal};
use check::matrix::Enclosed;
use check::spectrum::{SpectrumEvidence, divide_out};
use check::{Certificate, Evidence, Property, Rejection, Statement, Theorem, Verdict};
use exact::rational::integer;
use num_bigint::BigInt;
use num_complex::Complex;
use num_traits::Signed;

use crate::{assert_says, instances, spectrum};

fn by_spectrum(
    [formula, on, is]: [&str; 3],
    precision: u32,
    base: &[BigInt],
) -> Result<Theorem, Rejection> {
    let kernel = spectrum::statement(formula, on, is);
    let dimension = kernel.domain.least_coordinates();
    let base = base.iter().map(|factor| integer(factor.clone()).into()).collect();
    let evidence = Evidence::Spectrum(SpectrumEvidence { dimension, precision, base });
    Theorem::check(Certificate { statement: Statement::Kernel(kernel), evidence })
}

/// θ_k = (1 + 2/e)^(3−k) (1 − 1/e)^k.
#[test]
fn irrational_eigenvalues_have_their_digits() {
    let theorem = by_spectrum(["exp(-hamming(x,y))", "{0..2}^3", "pd"], 128, &[]).unwrap();
    assert_says(
        theorem.account(),
        "theta_0 = 5.2296, with multiplicity 1 theta_1 = 1.90449, with multiplicity 6 \
         theta_2 = 0.693568, with multiplicity 12 theta_3 = 0.25258, with multiplicity 8",
    );
}

#[test]
fn the_precision_is_relative_to_the_size_of_the_values() {
    for formula in ["exp(-200 - hamming(x,y))", "exp(200 - hamming(x,y))"] {
        let theorem = by_spectrum([formula, "{0,1}^3", "pd"], 64, &[]).unwrap();
        assert_eq!(theorem.verdict(), Verdict::Proved);
    }
}

/// Each kernel is 0, but its enclosures lie around 0 or end there.
#[test]
fn rounding_gives_no_sign_to_an_eigenvalue_that_is_zero() {
    let zero = "(exp(30) + 1 - exp(30) - 1)";
    for formula in [zero, &format!("abs{zero}"), &format!("-abs{zero}")] {
        for precision in [64, 100, 128] {
            let found = by_spectrum([formula, "{0..2}^4", "psd"], precision, &[]);
            assert_says(found.expect_err(formula), "sign of eigenvalue 0 is not known");
        }
    }
}

/// log φ = −log(12)·distance, whose eigenvalues are −12 log 12, 4 log 12, 0 and 0.
#[test]
fn a_base_shows_which_eigenvalues_of_a_logarithm_are_zero() {
    let base = [2, 3].map(BigInt::from);
    let theorem = by_spectrum(["12^(-hamming(x,y))", "{0,1}^3", "infdiv"], 128, &base).unwrap();
    for part in [
        "theta_0 = -29.8189, with multiplicity 1 theta_1 = 9.93963, with multiplicity 3 \
         theta_2 = 0, with multiplicity 3 theta_3 = 0, with multiplicity 1",
        "for k = 1 to 3. That holds, and 2 of them are 0.",
        "Schoenberg",
    ] {
        assert_says(theorem.account(), part);
    }
    for formula in ["(2/5)^hamming(x,y)", "(5/2)^hamming(x,y)"] {
        let found = by_spectrum([formula, "{0,1}^3", "infdiv"], 128, &base);
        assert_says(found.unwrap_err(), "not a product of powers");
    }
}

/// The eigenvalues from 2 on are 0, but only as sums of parts that cancel.
#[test]
fn a_base_that_is_not_coprime_leaves_zeros_in_doubt() {
    let base = [270, 90].map(|power| BigInt::from(10).pow(power));
    for precision in 64..80 {
        let found = by_spectrum(["1e-90^hamming(x,y)", "{0..3}^6", "infdiv"], precision, &base);
        assert_says(found.unwrap_err(), "sign of eigenvalue 2 is not known");
    }
}

#[test]
fn a_factor_is_divided_out_as_often_as_it_goes() {
    for (factor, rest) in [(2, 1), (3, 5), (6, 4), (7, 100)] {
        for count in 0..40 {
            let mut value = BigInt::from(factor).pow(count) * rest;
            assert_eq!(divide_out(&mut value, &factor.into()), i64::from(count));
            assert_eq!(value, rest.into());
        }
    }
}

/// The entries are whole, so that their enclosures are exact.
#[test]
fn the_real_form_has_the_products_of_a_basis() {
    let table = "[gram]\nformula = 'x*y*(x+y) + i*(x-y)*(1+x*y)'\non = 'R'\npoints = [1, 2, 4, 7]";
    let (statement, points) = (instances::statement(table), [1, 2, 4, 7]);
    let kernel = |x: i64, y: i64| Complex::new(x * y * (x + y), (x - y) * (1 + x * y));
    let Assertion::Gram { formula, .. } = &statement.assertion else { unreachable!() };
    let table = &statement.tables(128).unwrap()[0];
    let values = table.values(formula).unwrap();
    for (property, sign) in [(Property::Psd, 1), (Property::Cpd, 1), (Property::Cnd, -1)] {
        // Each vector is a list of points with weights.
        let multiples = |x| [Complex::ONE, Complex::I].map(|unit: Complex<i64>| (x, unit));
        let all = points.into_iter().flat_map(multiples);
        let basis: Vec<_> = match property {
            Property::Psd => all.map(|at| vec![at]).collect(),
            _ => all.skip(2).map(|(x, unit)| vec![(x, unit), (points[0], -unit)]).collect(),
        };
        let form = table.enclosed_form(&values, property, 128).unwrap();
        assert_eq!(form.order(), basis.len());
        for (i, j) in (0..basis.len()).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            let pairs = basis[i].iter().flat_map(|a| basis[j].iter().map(move |b| (a, b)));
            let product: i64 =
                pairs.map(|((x, u), (y, v))| (u.conj() * kernel(*x, *y) * v).re).sum();
            let (centre, radius) = form.enclose(i, j, 0).unwrap();
            let expected = ((sign * product).into(), BigInt::ZERO);
            assert_eq!((centre.big(), radius.big()), expected, "{property} at {i}, {j}");
        }
    }
}

#[test]
fn infinite_divisibility_is_about_the_logarithms_of_positive_entries() {
    let work = |formula: &str| {
        let table = format!("gram = {{ formula = '{formula}', is = 'infdiv', on = '{{0,1}}' }}");
        instances::statement(&table).work(128).map(|(_, mut obligations)| obligations.remove(0))
    };
    assert_says(work("-exp(r)").err().unwrap(), "an entry is not positive");
    let Goal::Enclosed(form) = work("exp(1 - 3*r)").unwrap().goal else { unreachable!() };
    let (centre, radius) = form.enclose(0, 0, 20).unwrap();
    assert!((centre.big() - BigInt::from(6 << 20)).abs() <= radius.big());
}
