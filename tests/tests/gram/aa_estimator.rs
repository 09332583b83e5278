use std::sync::atomic::AtomicBool;

use gram::aa::{Codes, Kernel, MISSING, Sample};
use kernelcert::aa::{Bandwidth, Categories, Model, Options, Priors};

use crate::aa_kernel::{by_definition, table};

static GO: AtomicBool = AtomicBool::new(false);

/// Rows of one-letter labels, with `?` for a missing one.
fn labels(rows: &str) -> Categories {
    let cells = rows.chars().filter(|&c| c != ' ').map(|c| (c != '?').then(|| c.to_string()));
    Categories::from_labels(cells, rows.split(' ').next().unwrap().len()).unwrap()
}

fn fit(rows: &str, options: &Options) -> Model {
    Model::fit(labels(rows), None, options, &GO).unwrap()
}

fn masses(model: &Model, rows: &str) -> Vec<f64> {
    let predictions = model.predict(&labels(rows), &GO).unwrap().rows;
    predictions.iter().map(|row| row.log_densities[0].exp()).collect()
}

/// Noisy copies of a few rows, so that there is something to smooth.
fn clusters(seed: u64, rows: usize, levels: &[u32], missing: f64) -> Codes {
    let (centres, noise) = (table(seed, 3, levels, 0.0), table(seed + 1, rows, levels, missing));
    let mut rng = fastrand::Rng::with_seed(seed);
    let cells = (0..rows).flat_map(|row| (0..levels.len()).map(move |k| (row, k)));
    let cell =
        |(row, k)| if rng.usize(..8) > k % 8 { centres.row(row % 3)[k] } else { noise.row(row)[k] };
    Codes::new(cells.map(cell).collect(), levels.len())
}

fn likelihood(codes: &Codes, levels: &[u32], lambdas: &[f64]) -> f64 {
    let of_row = |(i, x): (usize, &[u32])| {
        let others = codes.iter().enumerate().filter(|(j, _)| *j != i);
        let sum: f64 = others.map(|(_, y)| by_definition(x, y, levels, lambdas)).sum();
        let gaps = x.iter().zip(levels).filter(|(code, _)| **code == MISSING);
        (sum / (codes.rows() - 1) as f64 * gaps.map(|(_, &c)| f64::from(c)).product::<f64>()).ln()
    };
    codes.iter().enumerate().map(of_row).sum()
}

#[test]
fn fitted_lambdas_maximise_the_likelihood_as_defined() {
    for (seed, levels, missing) in [
        (1, &[2; 8][..], 0.0),
        (2, &[3, 1, 5, 4, 9, 3], 0.0),
        (3, &[2, 4, 4, 3, 1, 6, 2], 0.3),
        (4, &[3, 3], 0.1),
    ] {
        let codes = clusters(seed, 70, levels, missing);
        let (sample, at) =
            (Sample::new(&codes, 0..70), |lambdas: &[f64]| likelihood(&codes, levels, lambdas));
        let shared = sample.fit_shared(levels, &GO).unwrap();
        let least = 1.0 / f64::from(*levels.iter().filter(|&&c| c > 1).min().unwrap());
        let grid = (0..=30).map(|k| least + (1.0 - least) * f64::from(k) / 30.0);
        let nearby = [-1e-5, 1e-5].map(|step| (shared + step).clamp(least, 1.0));
        assert!(
            grid.chain(nearby).all(|lambda| at(&[lambda]) <= at(&[shared]) + 1e-11),
            "{levels:?}"
        );

        let best = sample.fit_by_column(levels, &GO).unwrap();
        assert!(at(&best) >= at(&[shared]));
        for (k, step) in (0..levels.len()).flat_map(|k| [(k, -1e-4), (k, 1e-4)]) {
            let mut moved = best.clone();
            moved[k] = (moved[k] + step).clamp(1.0 / f64::from(levels[k]), 1.0);
            assert!(at(&moved) <= at(&best) + 1e-9, "{levels:?}, column {k}");
        }
        let reported =
            sample.loo_log_likelihood(&Kernel::new(levels, &best).unwrap(), &GO).unwrap();
        assert!((reported - at(&best)).abs() < 1e-9);
    }
}

#[test]
fn six_to_four_is_not_reversed() {
    for bandwidth in [Bandwidth::Shared, Bandwidth::ByColumn] {
        let model = fit("a a a a a a b b b b", &Options { bandwidth, ..Options::default() });
        assert_eq!(model.classes()[0].lambdas, [0.5]);
        assert!(masses(&model, "a b").iter().all(|mass| (mass - 0.5).abs() < 1e-15));
    }
}

#[test]
fn numbers_are_only_labels() {
    let numbers = |values: &[f64]| Categories::from_numbers(values, 1).unwrap();
    let model = Model::fit(numbers(&[0.0, -0.0, 0.0, 0.0, 1000.0]), None, &Options::default(), &GO)
        .unwrap();
    let rows = model.predict(&numbers(&[0.0, 1000.0, f64::NAN]), &GO).unwrap().rows;
    let as_numbers: Vec<f64> = rows.iter().map(|row| row.log_densities[0].exp()).collect();
    assert_eq!(as_numbers, masses(&fit("a a a a b", &Options::default()), "a b ?"));
    assert!((as_numbers[0] - 0.62).abs() < 1e-12 && (as_numbers[2] - 1.0).abs() < 1e-15);
}

#[test]
fn a_column_with_one_level_changes_nothing() {
    let options = Options::default();
    let (with, without) = (fit("ax ax ax ax bx cx", &options), fit("a a a a b c", &options));
    assert!((with.classes()[0].lambdas[0] - without.classes()[0].lambdas[0]).abs() < 1e-14);
    assert!((masses(&with, "bx")[0] - masses(&without, "b")[0]).abs() < 1e-14);
    assert_eq!(masses(&fit("x x", &options), "x"), [1.0]);
}

#[test]
fn masses_sum_to_one_with_gaps_and_new_levels() {
    let model = fit("ax ax ay b? ?y bx ax ax", &Options::default());
    let all = masses(&model, "ax ay bx by zx az a?");
    assert!((all[..4].iter().sum::<f64>() - 1.0).abs() < 1e-14);
    assert_eq!(all[4..6], [0.0, 0.0]);
    assert!((all[6] - all[0] - all[1]).abs() < 1e-14);
    assert!(
        model.predict(&labels("zx"), &GO).unwrap().warning.unwrap().contains("`z` in column `1`")
    );

    let options = Options { levels: vec!["1=a,b,z".parse().unwrap()], ..Options::default() };
    let declared = masses(&fit("ax ax ay b? ?y bx", &options), "ax ay bx by zx zy");
    assert!(declared[4] > 0.0 && (declared.iter().sum::<f64>() - 1.0).abs() < 1e-14);
    let stray = Model::fit(labels("ax cx"), None, &options, &GO).unwrap_err();
    assert!(stray.to_string().contains("level `c`"));
}

#[test]
fn classes_share_levels_and_are_told_apart_where_both_estimates_are_zero() {
    let classes: Vec<_> = "ppppqqr".chars().map(|c| Some(c.to_string())).collect();
    let options = Options { priors: Priors::Equal, ..Options::default() };
    let model =
        Model::fit(labels("aaa aaa aaa aaa bbb bbb ccc"), Some(&classes), &options, &GO).unwrap();
    assert_eq!(model.classes()[0].lambdas, [1.0]);
    assert_eq!(model.classes()[2].loo_log_likelihood(&GO).unwrap(), None);
    let rows = model.predict(&labels("aaa aab zbb"), &GO).unwrap().rows;
    assert_eq!(rows[0].log_densities[..2], [0.0, f64::NEG_INFINITY]);
    assert!(rows[1].log_posteriors[0] > rows[1].log_posteriors[1]);
    assert_eq!((rows[0].class, rows[2].class), (0, 1));
    assert!(rows.iter().flat_map(|row| &row.log_ratios).all(|ratio| ratio.is_finite()));
}

#[test]
fn a_hundred_rows_of_1024_bits_stay_finite() {
    let levels = [2; 1024];
    let codes = clusters(5, 100, &levels, 0.0);
    let sample = Sample::new(&codes, 0..100);
    let likelihood = |lambdas: &[f64]| {
        sample.loo_log_likelihood(&Kernel::new(&levels, lambdas).unwrap(), &GO).unwrap()
    };
    let shared = sample.fit_shared(&levels, &GO).unwrap();
    assert!(likelihood(&[shared]) > likelihood(&[shared + 1e-3]).max(likelihood(&[shared - 1e-3])));
    assert!(likelihood(&sample.fit_by_column(&levels, &GO).unwrap()) > likelihood(&[shared]));
    let far = Codes::new(vec![1; 1024], 1024);
    let log = sample.log_density(&Kernel::new(&levels, &[shared]).unwrap(), &far, &GO).unwrap()[0];
    assert!((-2000.0..-745.0).contains(&log), "{log}");
}

/// The first row differs from two others in as many columns, and their weights differ by e^829.
#[test]
fn pairs_with_equal_counts_may_have_weights_far_apart() {
    let levels = [[2; 120], [1000; 120]].concat();
    let codes = Codes::new([0, 0, 0, 1, 1, 0].map(|code| [code; 120]).concat(), 240);
    let sample = Sample::new(&codes, 0..3);
    let at = |lambda: f64| {
        sample.loo_log_likelihood(&Kernel::new(&levels, &[lambda]).unwrap(), &GO).unwrap()
    };
    let shared = sample.fit_shared(&levels, &GO).unwrap();
    assert!((50..100).all(|k| at(f64::from(k) / 100.0) <= at(shared) + 1e-9), "{shared}");
}

/// Near twins make the ascent work on lists of neighbours, and its end must not show it.
#[test]
fn rows_with_few_neighbours_reach_a_maximum_of_the_whole_likelihood() {
    let levels = [3; 20];
    let (centres, noise) = (table(6, 20, &levels, 0.0), table(7, 80, &levels, 0.2));
    let mut rng = fastrand::Rng::with_seed(8);
    let cell = |k: usize| match rng.usize(..60) > k % 20 {
        true => centres.row(k / 80)[k % 20],
        false => noise.row(k / 20)[k % 20],
    };
    let codes = Codes::new((0..1600).map(cell).collect(), 20);
    let best = Sample::new(&codes, 0..80).fit_by_column(&levels, &GO).unwrap();
    let top = likelihood(&codes, &levels, &best);
    for (k, step) in (0..20).flat_map(|k| [(k, -1e-4), (k, 1e-4)]) {
        let mut moved = best.clone();
        moved[k] = (moved[k] + step).clamp(1.0 / 3.0, 1.0);
        assert!(likelihood(&codes, &levels, &moved) <= top + 1e-9, "column {k}");
    }
}
