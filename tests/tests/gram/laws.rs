use gram::{Error, Formula, Points};
use levy::{Density, Family, Form, Jumps, Law, LevyError, Triplet};

use crate::{entries, is_exactly_hermitian, uniform};

fn named(name: &str, parameters: &[(&str, f64)]) -> Law {
    let given: Vec<_> = parameters.iter().map(|(key, v)| (*key, std::slice::from_ref(v))).collect();
    Family::new(name, &given).unwrap().into()
}

fn gamma() -> Law {
    named("gamma", &[("shape", 2.5), ("rate", 1.5)])
}

fn tempered(direction: &[f64]) -> Jumps {
    let density = Density::new(|r| (r.abs() * -3.0 - r).exp() / r.abs().pow(2.5.into()));
    Jumps::density(&density, direction).unwrap()
}

/// Checks a spread of the entries against the law's own evaluation. Says if the matrix is complex.
#[track_caller]
fn check(law: &Law, form: Form, coordinates: &[f64]) -> bool {
    let points = Points::new(coordinates, law.dimension()).unwrap();
    let gram = Formula::of_law(law, form, false, &[points]).unwrap().gram(points, None).unwrap();
    let (matrix, n) = (entries(&gram), points.len());
    assert!(is_exactly_hermitian(&matrix) && !gram.is_inaccurate());
    for (k, got) in matrix.iter().enumerate().step_by(n * n / 150 + 1) {
        let want = law.kernel(form, points.point(k / n), points.point(k % n)).unwrap();
        let allowed = 1e-9 * want.value.norm() + want.error;
        assert!((got - want.value).norm() <= allowed, "entry {k}: {got} is not {}", want.value);
    }
    gram.is_complex()
}

#[test]
fn interpolation_keeps_relative_accuracy_at_all_scales() {
    let x: Vec<f64> = uniform(1, 200, -12.0, 3.0).iter().map(|power| 10f64.powf(*power)).collect();
    let stable = named("stable", &[("alpha", 0.4), ("beta", 0.5), ("sigma", 2.0)]);
    for law in [stable, gamma(), Triplet::of_jumps(vec![tempered(&[1.0])]).into()] {
        assert!(check(&law, Form::Stationary, &x));
        assert!(!check(&law, Form::Real, &x));
    }
}

#[test]
fn waves_keep_their_accuracy_over_few_periods_and_many() {
    let poisson = named("poisson", &[("rate", 2.0)]);
    let counts = |p| named("negative_binomial", &[("k", 1.5), ("p", p)]);
    // The first three masses of the lattice are compensated.
    let lattice = Jumps::lattice(&Density::new(|r| r.pow((-2.5).into())), &[-0.3]).unwrap();
    let jumps = vec![lattice, Jumps::atom(&[0.7], 2.0).unwrap(), tempered(&[1.0])];
    let mixed: Law = Triplet::new(Vec::new(), vec![0.4], jumps).unwrap().into();
    let sum = Law::sum(vec![counts(0.6).scaled(-2.5).unwrap(), gamma()]).unwrap();
    let sizes = [("rate", &[2.0][..]), ("sizes", &[0.5, -3.0]), ("probs", &[0.75, 0.25])];
    let compound = Family::new("compound_poisson", &sizes).unwrap().into();
    for law in [poisson, compound, counts(0.3), counts(1e-9), mixed, sum.power(0.5).unwrap()] {
        for (count, reach) in [(3, 10.0), (100, 50.0), (60, 3e3), (60, 1e7)] {
            let x = [uniform(2, count, 0.0, reach), vec![0.0, 1e-5]].concat();
            assert!(check(&law, Form::Stationary, &x));
        }
    }
}

#[test]
fn a_symmetric_law_gives_a_real_matrix() {
    assert!(!check(&named("laplace", &[("b", 1.0)]), Form::Stationary, &uniform(3, 80, -5.0, 5.0)));
    let atoms = [1.5, -1.5].map(|at| Jumps::atom(&[at, 1.0 / at], 2.0).unwrap());
    let law = Triplet::of_jumps(atoms.to_vec()).into();
    assert!(!check(&law, Form::Stationary, &uniform(3, 80, -5.0, 5.0)));
}

#[test]
fn a_cumulant_is_followed_to_its_edge_and_no_further() {
    let mut x = uniform(4, 150, -30.0, 0.74);
    x.push(0.7499999);
    check(&gamma(), Form::Additive, &x);
    x.push(0.76);
    let points = Points::new(&x, 1).unwrap();
    let formula = Formula::of_law(&gamma(), Form::Additive, false, &[points]).unwrap();
    let fault = formula.gram(points, None).unwrap().to_vec().unwrap_err();
    assert!(matches!(fault, Error::Law { row: 151.., cause: LevyError::Infinite, .. }), "{fault}");
}

#[test]
fn several_dimensions_are_the_sum_of_their_parts() {
    let jumps = vec![
        tempered(&[0.6, -2.0]),
        Jumps::atom(&[0.6, 0.8], 1.5).unwrap(),
        Jumps::atom(&[2.0, 0.0], 0.5).unwrap(),
        Jumps::isotropic(&Density::new(|r| (-r * r).exp()), 2).unwrap(),
    ];
    let triplet =
        Triplet::new(vec![vec![2.0, 1.0], vec![1.0, 3.0]], vec![0.5, -1.0], jumps).unwrap();
    let mapped = gamma().mapped(&[vec![0.5], vec![-0.25]]).unwrap().power(3.0).unwrap();
    let law = Law::sum(vec![triplet.into(), mapped]).unwrap();
    let x = uniform(5, 80, -0.3, 0.3);
    assert!(check(&law, Form::Stationary, &x));
    check(&law, Form::Additive, &x);
    let stable = named("isotropic_stable", &[("d", 4.0), ("alpha", 1.2), ("sigma", 1.0)]);
    assert!(!check(&stable, Form::Stationary, &uniform(6, 400, 1e6, 1e6 + 1.0)));
}

#[test]
fn a_law_on_the_line_goes_to_each_coordinate_only_on_request() {
    let (law, x) = (named("cauchy", &[("c", 2.0)]), uniform(7, 300, -1.0, 1.0));
    let points = Points::new(&x, 3).unwrap();
    let formula = |each| Formula::of_law(&law, Form::Stationary, each, &[points]);
    assert_eq!(formula(false).err(), Some(Error::LawDimension { law: 1, points: 3 }));
    for (k, got) in entries(&formula(true).unwrap().gram(points, None).unwrap()).iter().enumerate()
    {
        let pairs = points.point(k / 100).iter().zip(points.point(k % 100));
        let want: f64 = pairs.map(|(a, b)| -2.0 * (a - b).abs()).sum();
        assert!((got - want).norm() <= 1e-10 * want.abs());
    }
}
