//! Short certificates that ask for much arithmetic run out of their budget.

use check::{Certificate, Theorem};
use exact::rational::{gcd, integer, product, ratio, sum};
use exact::work::{self, Budget, Exceeded};
use formats::{MatrixFile, MatrixOptions, Part};
use kernelcert::certificate;
use kernelcert_tests::run;
use num_bigint::BigInt;
use rayon::prelude::*;
use serde_json::json;

/// A name, the limit that it passes, and the certificate.
fn costly() -> impl Iterator<Item = (String, String, Certificate)> {
    include_str!("costly.jsonl").lines().map(|line| serde_json::from_str(line).unwrap())
}

#[test]
fn each_kind_of_arithmetic_is_counted() {
    for (name, limit, certificate) in costly() {
        let steps = if limit == "work" { 1 << 25 } else { u64::MAX };
        let result = Theorem::check_within(certificate, Budget { steps, words: 1 << 13 });
        let rejection = result.map(drop).expect_err(&name).to_string();
        assert!(rejection.ends_with(&format!("the limit on {limit}")), "{name}: {rejection}");
    }
}

#[test]
fn a_certificate_has_a_budget_that_grows_with_its_matrix() {
    let named = |wanted: &str| costly().find(|(name, ..)| name == wanted).unwrap().2;
    let (Budget { steps, words }, size) = (named("witness").budget(), 14 * 15 / 2 + 14);
    assert_eq!((steps, words), ((1 << 33) + 16 * size * size, (1 << 26) + 16 * size));
}

#[test]
fn reading_long_numbers_has_a_budget() {
    let statement = json!({ "law": { "hankel": { "moments": vec!["1e19999"; 5000] } } });
    let file = json!({ "format": "kernelcert-certificate", "version": 1, "statement": statement });
    assert_eq!(
        certificate::parse(file.to_string().as_bytes()).unwrap_err().to_string(),
        "in reading the certificate, the arithmetic passes the limit on work"
    );
}

#[test]
fn reading_a_matrix_file_has_a_budget() {
    let read = |cell: fn(usize, usize) -> &'static str| {
        let row = |i| Vec::from_iter((0..100).map(|j| cell(i, j))).join(",") + "\n";
        let options = MatrixOptions { part: Some(Part::Symmetric), ..Default::default() };
        let file = MatrixFile::parse("m.csv", (0..100).map(row).collect(), &options);
        file.map(drop).map_err(|error| error.to_string())
    };
    let refusal =
        "m.csv: too many numbers have large exponents: the arithmetic passes the limit on work";
    assert_eq!(read(|_, _| "1e19999/3"), Err(refusal.into()));
    assert_eq!(read(|i, j| if i < j { "1e19000" } else { "1e-19000" }), Err(refusal.into()));
    assert_eq!(read(|_, _| "1e19000"), Ok(()));
}

#[test]
fn more_effort_checks_a_costly_certificate() {
    let (_, _, copies) = costly().find(|(name, ..)| name == "copies").unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, certificate::to_string(&copies)).unwrap();
    let refused = run!("verify", file.path());
    assert_eq!((refused.exit, refused.stderr.contains("passes the limit on work")), (2, true));
    assert_eq!(run!("verify", file.path(), "--effort", "4").exit, 0);
}

#[test]
fn the_count_is_exact_on_any_threads_and_beside_other_budgets() {
    let job = || {
        let each = |_| work::spend(1000);
        work::parallel(each, |each| (0..500).into_par_iter().for_each(each));
        work::aside(|| work::spend(1 << 20));
        work::spend(1);
    };
    let is_counted = |k: u64| {
        let result = Budget { steps: 500_000 + k % 2, words: 0 }.run(job);
        result == if k % 2 == 1 { Ok(()) } else { Err(Exceeded::Work) }
    };
    for threads in [1, 4] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert!(pool.install(|| (0..100).into_par_iter().all(is_counted)));
    }
}

#[test]
#[should_panic(expected = "a fault")]
fn a_panic_is_not_taken_for_a_limit() {
    _ = Budget { steps: 0, words: 0 }.run(|| panic!("a fault"));
}

#[test]
fn counted_arithmetic_agrees_with_the_library() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut whole = || -> BigInt {
        let factors = (0..rng.u8(..8)).map(|_| BigInt::from(rng.i8(-6..13)).pow(rng.u32(1..40)));
        factors.product()
    };
    for _ in 0..2000 {
        let [p, q, r, s] = [(); 4].map(|()| whole());
        if q == BigInt::ZERO || s == BigInt::ZERO {
            assert_eq!(gcd(&(&q * &s), &p).magnitude(), p.magnitude());
            continue;
        }
        let (a, b) = (integer(p.clone()) / &q, integer(r) / s);
        assert_eq!(ratio(p, q).into_raw(), a.clone().into_raw());
        assert_eq!(sum(&a, &b).into_raw(), (&a + &b).into_raw());
        assert_eq!(sum(&a, &-&a).into_raw(), integer(0).into_raw());
        assert_eq!(product(&a, &b).into_raw(), (a * b).into_raw());
    }
}

#[test]
fn a_tower_of_powers_overflows_no_exponent() {
    let (_, _, wave) = costly().find(|(name, ..)| name == "wave").unwrap();
    let mut tower = serde_json::to_value(wave).unwrap();
    tower["statement"]["kernel"]["formula"] = format!("r 3 +{}", " 255 ^".repeat(10)).into();
    let budget = Budget { steps: 1 << 25, words: 0 };
    let rejection = Theorem::check_within(serde_json::from_value(tower).unwrap(), budget);
    assert_eq!(rejection.unwrap_err().to_string(), "the arithmetic passes the limit on work");
}

#[test]
fn long_numbers_count_against_memory_and_short_ones_do_not() {
    let keep = |bits, words| Budget { steps: 0, words }.run(|| work::keep(bits));
    assert_eq!(
        [keep(256, 0), keep(640, 10), keep(640, 9)],
        [Ok(()), Ok(()), Err(Exceeded::Memory)]
    );
}

#[test]
fn a_product_and_a_quotient_cost_as_the_lengths_of_their_numbers() {
    let cost = |job: fn()| (0..).find(|&steps| Budget { steps, words: 0 }.run(job).is_ok());
    assert_eq!(cost(|| work::multiply(640, 320)), Some(12 * 7 + 40));
    assert_eq!(cost(|| work::divide(640, 192)), Some(11 * 7 + 40));
}
