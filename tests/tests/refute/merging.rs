//! Forms in which pairs of points are merged, against plain sums over all pairs.

use check::Weight;
use check::counterexample::{Counterexample, Lattice, Points, Witness};
use exact::rational::{Number, Rational, integer, ratio};
use num_traits::Signed;

use crate::question;

fn form(text: &str, witness: Witness) -> Rational {
    let found =
        Counterexample { parameters: Default::default(), power: None, precision: 128, witness };
    found.form(&question(text)).unwrap().as_rational().unwrap().clone()
}

#[test]
fn points_with_unlike_denominators_keep_their_distances() {
    let places = [(0, 1), (1, 1), (-2, 1), (1, 2), (3, 2), (1, 3), (-2, 3), (1, 4), (3, 4), (1, 6)];
    let places = places.map(|(top, bottom)| ratio(top, bottom));
    let weighted = || places.iter().zip([3, -1, 4, 1, -5, 9, 2, -6, 5, 7]);
    let pairs = weighted().flat_map(|a| weighted().map(move |b| (a, b)));
    let plain: Rational = pairs.map(|((x, u), (y, v))| (x - y).abs().pow(3) * integer(u * v)).sum();
    let weighted = weighted()
        .map(|(x, u)| (vec![Number(x.clone())], Weight { re: u.into(), ..Weight::default() }));
    let (points, weights) = weighted.unzip();
    let witness = Witness::Points(Points { points, weights });
    for formula in ["r^3", "abs(x-y)^3", "abs(x-y)^3 + 0*x"] {
        assert_eq!(form(&format!("{formula}; R; psd"), witness.clone()), plain, "{formula}");
    }
}

/// The offsets (5,0) and (3,4) have one length, and so have (2,0,0,0) and (1,1,1,1).
#[test]
fn offsets_of_one_length_are_told_apart_by_another_norm() {
    let square = vec![vec![1, 2, -1, 3, 1, 2], vec![2, 1, 1, -3, 1]];
    let slab = vec![vec![1, 2, 3], vec![1, 1], vec![2, 1], vec![1, -3]];
    for axes in [square, slab] {
        let extend = |points: Vec<(Vec<i32>, i32)>, axis: &Vec<i32>| {
            let along = |(point, u): &(Vec<i32>, i32)| {
                Vec::from_iter((0..).zip(axis).map(|(n, v)| ([&point[..], &[n]].concat(), u * v)))
            };
            points.iter().flat_map(along).collect()
        };
        let points = axes.iter().fold(vec![(Vec::new(), 1)], extend);
        let gap = |x: &[i32], y: &[i32]| x.iter().zip(y).map(|(a, b)| (a - b).abs()).sum::<i32>();
        let pairs = points.iter().flat_map(|a| points.iter().map(move |b| (a, b)));
        let plain: i32 = pairs.map(|((x, u), (y, v))| (3 * gap(x, y)).pow(2) * u * v).sum();
        let origin = vec![integer(-7).into(); axes.len()];
        let lattice = Witness::Lattice(Lattice { origin, step: integer(3).into(), axes });
        assert_eq!(form("norm1(x-y)^2; R^n; psd", lattice), integer(plain));
    }
}
