//! The arithmetic in machine words against big numbers, above all where words overflow.

use check::Property;
use check::matrix::{Enclosed, Form, MatrixStatement};
use exact::Rational;
use exact::matrix::modular::Prime;
use exact::matrix::panel::{WIDTH, add_products};
use exact::matrix::{Entries, Entry, Fraction, Integer, Matrix};
use exact::rational::{integer, ratio};
use num_bigint::BigInt;
use num_traits::{Signed, Zero};
use proptest::prelude::*;

use crate::seeded;

/// Integers of any length up to 140 bits, many of them beside a power of two.
fn big() -> impl Strategy<Value = BigInt> + Clone {
    let power =
        prop_oneof![0..140_u32, prop::sample::select(vec![0, 31, 62, 63, 64, 126, 127, 128])];
    let edge = (power, -1..=1, any::<bool>()).prop_map(|(bits, by, negative)| {
        ((BigInt::from(1) << bits) + by) * (1 - 2 * i32::from(negative))
    });
    prop_oneof![edge, (any::<i128>(), 0..128_u32).prop_map(|(value, by)| (value >> by).into())]
}

fn entry() -> impl Strategy<Value = Entry> + Clone {
    let decimal = (any::<bool>(), any::<u64>(), 0..64, -90..60_i16)
        .prop_map(|(negative, digits, by, tens)| Entry::decimal(negative, digits >> by, tens));
    let double = (-1e3..1e3_f64, -80..80)
        .prop_map(|(x, e)| Fraction::from_double((x * 2_f64.powi(e)).to_bits()).into());
    let quotient = (big(), big()).prop_map(|(top, bottom)| ratio(top, bottom.abs() + 1).into());
    prop_oneof![decimal, double, quotient, any::<i64>().prop_map(Entry::from)]
}

fn scaled(value: Rational, shift: i64) -> Rational {
    value * integer(2).pow(shift as i32)
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn integers(a in big(), b in big(), by in -200..200_i64) {
        let (x, y) = (Integer::from(a.clone()), Integer::from(b.clone()));
        prop_assert_eq!(x.clone() + &y, (&a + &b).into());
        prop_assert_eq!(x.clone() - &y, (&a - &b).into());
        prop_assert_eq!(x.clone() * &y, (&a * &b).into());
        prop_assert_eq!((-x.clone(), x.clone().abs()), ((-&a).into(), a.abs().into()));
        prop_assert_eq!((x.cmp(&y), x.bits()), (a.cmp(&b), a.bits() as i64));
        prop_assert_eq!(x < y, a < b);
        prop_assert_eq!(x.to_string().parse(), Ok(x.clone()));
        let floor = |bottom: BigInt| Integer::from(scaled(ratio(a.clone(), bottom), by).floor().to_integer());
        prop_assert_eq!(x.clone().shift(by), floor(1.into()));
        let positive: BigInt = b.abs() + 1;
        prop_assert_eq!(x.shift_over(by, &positive.clone().into()), floor(positive));
    }

    #[test]
    fn digits_of_any_sign_and_size(digits in prop::collection::vec((any::<i128>(), 2..127_u32), 0..12), bits in 1..=32_i64) {
        let digits = digits.iter().map(|(digit, by)| digit >> by);
        let sum = digits.clone().fold(BigInt::ZERO, |sum, digit| (sum << bits) + digit);
        prop_assert_eq!(Integer::from_digits(digits, bits), sum.into());
    }

    #[test]
    fn fractions_short_and_long(a in entry(), b in entry(), shift in -150..250_i64) {
        let (x, y) = (a.fraction().rational(), b.fraction().rational());
        let floor = Integer::from(scaled(x.clone(), shift).floor().to_integer());
        prop_assert_eq!((a.fraction() + b.fraction()).rational(), &x + &y);
        prop_assert_eq!((a.fraction() * &b.fraction()).rational(), &x * &y);
        prop_assert_eq!(&a.fraction().floor(shift), &floor);
        prop_assert_eq!(a.to_string().parse(), Ok(a.clone()));
        prop_assert_eq!((a == b, a == x.clone().into()), (x == y, true));
        if let Some((a, b)) = a.short().zip(b.short()) {
            for (short, exact) in [(a.plus(b), &x + &y), (a.times(b), &x * &y), (a.negated(), -&x)] {
                prop_assert!(short.is_none_or(|short| Fraction::from(short).rational() == exact));
            }
            prop_assert!(a.floor(shift).is_none_or(|short| floor == short.into()));
        }
    }

    #[test]
    fn doubles_keep_their_value(x in prop::num::f64::ANY.prop_filter("finite", |x| x.is_finite())) {
        prop_assert_eq!(Some(Fraction::from_double(x.to_bits()).rational()), Rational::from_float(x));
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_view_of_a_form_agrees(
        [a, b, c, d, tolerance] in [entry(), entry(), entry(), entry(), entry()],
        property in prop::sample::select(&Property::ALL[..]),
        is_complex: bool,
        shift in -20..200_i64,
    ) {
        let imaginary = is_complex.then(|| Entries::Rationals(vec![0.into(), d, 0.into()]));
        let matrix = Matrix::new(Entries::Rationals(vec![a, b, c]), imaginary).unwrap();
        let statement = MatrixStatement::new(matrix, property).with_tolerance(tolerance.fraction().rational());
        let form = Form::new(&statement);
        for (i, j) in (0..form.order()).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            prop_assert_eq!(form.entry(i, j), form.entry(j, i));
            prop_assert!(form.short(i, j).is_none_or(|short| form.entry(i, j) == short.into()));
            let exact = scaled(form.entry(i, j).rational(), shift);
            let (centre, radius) = form.enclose(i, j, shift).unwrap();
            prop_assert!((integer(centre.big()) - &exact).abs() <= integer(radius.big()));
            prop_assert!(form.near(i, j, shift).is_none_or(|near| (integer(near) - exact).abs() <= integer(4)));
        }
    }

    #[test]
    fn residues_are_congruent_and_small(x in big(), terms in 0..20_000_usize) {
        let prime = Prime::descending(terms).next().unwrap();
        let (p, residue) = (i64::from(prime.get()), prime.residue(&x.clone().into()));
        prop_assert!(i128::from(p).pow(2) * (terms as i128 + 1) <= 1 << 62);
        prop_assert!(i64::from(residue).abs() < p && ((x - residue) % p).is_zero());
        let one = prime.invert(residue).map(|inverse| prime.multiply(inverse, residue));
        prop_assert_eq!(one, (residue != 0).then_some(1));
    }

    #[test]
    fn vector_products(seed: u64, length in 0..9_usize, count in 1..10_usize) {
        let mut random = fastrand::Rng::with_seed(seed);
        let panel: Vec<[i32; WIDTH]> = (0..length).map(|_| [(); WIDTH].map(|()| random.i32(..))).collect();
        let weights: Vec<i32> = (0..length * count).map(|_| random.i32(..) >> 3).collect();
        let mut sums = vec![[1; WIDTH]; count];
        add_products(&mut sums, &panel, &weights, count);
        for (k, sums) in sums.iter().enumerate() {
            let term = |t: usize, row: usize| i128::from(panel[t][row]) * i128::from(weights[t * count + k]);
            prop_assert_eq!(*sums, std::array::from_fn(|row| (0..length).fold(1, |sum, t| sum + term(t, row))));
        }
    }
}
