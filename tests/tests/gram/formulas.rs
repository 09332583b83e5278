use std::sync::atomic::AtomicBool;

use gram::special::{bessel_k, matern};
use gram::{Error, Formula, Function, Points};
use kernelcert::gram::{Kernel, Steps};
use num_complex::Complex64;

use crate::{entries, is_exactly_hermitian, uniform};

fn compile(text: &str, dimension: usize) -> Formula {
    Formula::compile(&syntax::formula(text).unwrap(), dimension, &[]).unwrap()
}

fn square(text: &str, coordinates: &[f64], dimension: usize) -> Vec<Complex64> {
    let points = Points::new(coordinates, dimension).unwrap();
    entries(&compile(text, dimension).gram(points, None).unwrap())
}

#[track_caller]
fn assert_close(got: impl Into<Complex64>, want: impl Into<Complex64>, tolerance: f64, what: &str) {
    let (got, want) = (got.into(), want.into());
    assert!((got - want).norm() <= tolerance * want.norm(), "{what}: {got} is not {want}");
}

#[test]
fn rewritten_formulas_keep_their_values() {
    let (x, y) = ([0.3f64, -0.4, 0.5], [0.1f64, 0.2, -0.6]);
    let (r, dot) = (1.61f64.sqrt(), -0.35f64);
    for (text, want) in [
        ("r^2/3 + r^3 - r^-1.5", r * r / 3.0 + r.powi(3) - r.powf(-1.5)),
        (
            "(r/2)^1.3 + r^0.75 + r^2.25 + r^7",
            (r / 2.0).powf(1.3) + r.powf(0.75) + r.powf(2.25) + r.powi(7),
        ),
        (
            "2 - 2*exp(-r) + (cos(r) - 1) + (1 - cosh(r))",
            2.0 - 2.0 * (-r).exp() + r.cos() - r.cosh(),
        ),
        ("log(1 + r) - log(1 - r/2) + 3^r", (1.0 + r).ln() - (1.0 - r / 2.0).ln() + 3f64.powf(r)),
        ("angle(x,y) + asin(dot(x,y))*2 + atan(r)", dot.acos() + 2.0 * dot.asin() + r.atan()),
        ("tan(r) + tanh(r) + sinc(r)", r.tan() + r.tanh() + r.sin() / r),
        ("norm1(x-y) + 10*norminf(-2*(x+y)) + 100*hamming(x,y)", 1.9 + 8.0 + 300.0),
        ("sum(min(x,y)) + 10*sum(max(x,y)) + prod(1+x*y)", -0.9 + 10.0 + 1.03 * 0.92 * 0.7),
        ("(x*y)[2]*dim + sum(2) + abs(-3*x[2]) + 0^0", -0.24 + 2.0 + 1.2 + 1.0),
        ("dot(x,y)^3 + dot(x,y)^-2 + dot(x,y)^101", dot.powi(3) + dot.powi(-2) + dot.powi(101)),
        ("matern(2.5,r)", (1.0 + 5f64.sqrt() * r + 5.0 * r * r / 3.0) * (-(5f64.sqrt()) * r).exp()),
    ] {
        assert_close(compile(text, 3).at(&x, &y), want, 1e-14, text);
    }
}

#[test]
fn complex_functions_are_principal() {
    for z in [Complex64::new(0.3, 0.8), Complex64::new(-1.7, -0.2), Complex64::new(-2.0, 1.5)] {
        for (text, want) in [
            ("exp(Z)", z.exp()),
            ("log(Z)", z.ln()),
            ("sqrt(Z)", z.sqrt()),
            ("Z^3 + Z^-2 + Z^0.3", z.powi(3) + z.powi(-2) + z.powf(0.3)),
            ("Z^Z + 2^Z", z.powc(z) + z.expf(2.0)),
            ("sin(Z) + 2*cos(Z) + 3*tan(Z)", z.sin() + 2.0 * z.cos() + 3.0 * z.tan()),
            ("sinh(Z) + 2*cosh(Z) + 3*tanh(Z)", z.sinh() + 2.0 * z.cosh() + 3.0 * z.tanh()),
            ("asin(Z) + 2*acos(Z) + 5*atan(Z)", z.asin() + 2.0 * z.acos() + 5.0 * z.atan()),
            ("sinc(Z) + sinc(0*Z) + abs(Z)/Z", z.sin() / z + 1.0 + z.norm() / z),
        ] {
            let formula = compile(&text.replace('Z', "(x+i*y)"), 1);
            assert_close(formula.at(&[z.re], &[z.im]), want, 1e-13, text);
        }
    }
}

#[test]
fn undefined_values_are_nan_and_an_error_in_a_matrix() {
    for text in [
        "exp(-1/r)",
        "exp(log(r))",
        "0*sqrt(x-y-1)",
        "sqrt(-x-y)^2",
        "max(log(r), 1)",
        "r^-1.3",
        "(r-1)^0.3",
        "log(r)^0",
        "hamming(1/r, x)",
        "acos(x+y)",
        "besselk(1,r)",
        "matern(1.5,r-1)",
        "matern(0.7,r-1)",
        "min(log(x-1), y)",
    ] {
        let formula = compile(text, 1);
        assert!(formula.at(&[1.0], &[1.0]).is_nan(), "{text}");
        let matrix = formula.gram(Points::new(&[1.0], 1).unwrap(), None).and_then(|k| k.to_vec());
        assert_eq!(matrix, Err(Error::Undefined { row: 1, column: 1 }), "{text}");
    }
    let gram = compile("exp(x*y)", 1).gram(Points::new(&[1.0, 30.0], 1).unwrap(), None).unwrap();
    assert_eq!(gram.to_vec(), Err(Error::Overflow { row: 2, column: 2 }));
}

#[test]
fn formulas_without_meaning_are_refused() {
    let fault = |text| Formula::compile(&syntax::formula(text).unwrap(), 2, &[]).err().unwrap();
    assert_eq!(fault("x*y"), Error::NotScalar(2));
    assert_eq!(fault("x[3]"), Error::NoCoordinate { wanted: 3, count: 2 });
    assert_eq!(fault("a*r"), Error::Unbound("a".into()));
    assert_eq!(fault("min(i, r)"), Error::NeedsReal("min"));
    assert_eq!(
        Points::new(&[0.0, f64::NAN], 1).err(),
        Some(Error::NotFinite { point: 2, coordinate: 1 })
    );
}

#[test]
fn a_function_of_r_keeps_its_sign() {
    let function = |text| Function::compile(&syntax::formula(text).unwrap());
    assert_eq!(function("r^3/abs(r)").unwrap().at(-2.0), -4.0);
    assert_eq!(function("r*x").err(), Some(Error::NotOfR("x".into())));
}

/// The values are mpmath's.
#[test]
fn bessel_functions_match_known_values() {
    for (nu, x, want) in [
        (0.0, 1e-30, 69.19348430547979),
        (0.0, 1.0, 0.42102443824070834),
        (1.0, 0.01, 99.97389411829624),
        (-0.3, 2.5, 0.06331387929629556),
        (7.2, 3.0, 19.943120544336438),
        (2.0, 600.0, 1.3603517240552284e-262),
        (150.0, 40.0, 9.326241079602391e+63),
    ] {
        assert_close(bessel_k(nu, x), want, 2e-13, "besselk");
    }
    for (nu, t, want) in [
        (0.01, 1e-09, 0.3661249181202535),
        (0.8, 0.3, 0.8307810107496931),
        (1.0, 1e-06, 0.9999999999859152),
        (3.0, 20.0, 1.5227258147739723e-18),
        (45.0, 1.0, 0.6014744233431653),
        (2000.0, 2.0, 0.13533530574740935),
    ] {
        assert_close(matern(nu, t), want, 2e-14, "matern");
    }
}

#[test]
fn vector_functions_agree_with_the_system_library() {
    let sizes = uniform(1, 3000, -300.0, 300.0).into_iter().map(|power| 10f64.powf(power));
    let mut all: Vec<f64> = sizes.flat_map(|size| [size, -size]).collect();
    all.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
    all.extend([0.0, 1.0, -1.0, 5e-324, 1.7e308]);
    all.extend([2.0, 40.0, 745.0, 1e9].iter().flat_map(|&reach| uniform(2, 2000, -reach, reach)));
    let origin = Points::new(&[0.0], 1).unwrap();
    for (text, ulps) in [
        ("exp(T)", 2),
        ("exp(T)-1", 4),
        ("log(T)", 3),
        ("log(1+T)", 3),
        ("sin(T)", 3),
        ("cos(T)", 3),
        ("sinc(T)", 4),
        ("sinh(T)", 4),
        ("cosh(T)", 4),
        ("tanh(T)", 4),
        ("atan(T)", 4),
        ("asin(T)", 5),
        ("acos(T)", 5),
        ("abs(T+i)", 3),
        ("T^0.37", 400),
        ("T^-77", 1500),
        ("matern(0.8,T)", 4000),
        ("besselk(2.2,T)", 6000),
    ] {
        let formula = compile(&text.replace('T', "(x+y)"), 1);
        let want = |t: f64| formula.real_at(&[0.0], &[t]);
        let is_tabulated = text.contains(',');
        let usable = |t: &f64| want(*t).abs() < 1e307 && !(is_tabulated && t.abs() < 1e-9);
        let at: Vec<f64> = all.iter().copied().filter(usable).collect();
        let gram = formula.gram(origin, Some(Points::new(&at, 1).unwrap())).unwrap();
        for (&t, got) in at.iter().zip(gram.to_vec().unwrap()) {
            let allowed = f64::from(ulps) * f64::EPSILON * want(t).abs().max(1e-290);
            assert!(
                (got - want(t)).abs() <= allowed,
                "{text} at {t:e}: {got:e}, not {:e}",
                want(t)
            );
        }
    }
}

#[test]
fn tiles_agree_with_single_entries() {
    for (text, dimension) in [
        ("exp(-r^2/2)*(1+dot(x,y))^3", 5),
        ("norm1(x-y) + norminf(x-y) + norm(x+y) + hamming(max(x,1), max(y,1))", 7),
        ("sum(min(x,y))/sum(max(x,y))", 70),
        ("sum(2*x*y/(x+y)) + prod(1+x*y/9) + sum(abs(x-y)^1.7)", 4),
        ("norm(x/norm(x) - y/norm(y)) + x[1]*y[1]", 3),
        ("exp(i*sum(x-y) - r)", 2),
        ("besselk(x+y, 1+x*y) + x^y + y^x", 1),
        ("1 + x - 2*y + i*x", 1),
        ("log(2+x)", 1),
        ("3", 2),
    ] {
        let (x, y) = (uniform(3, 67 * dimension, 0.1, 2.0), uniform(4, 130 * dimension, 0.1, 2.0));
        let formula = compile(text, dimension);
        let [rows, columns] = [&x, &y].map(|all| Points::new(all, dimension).unwrap());
        let few = [1, 11].map(|count| Points::new(&y[..count * dimension], dimension).ok());
        for other in [None, Some(columns), few[0], few[1]] {
            let pairs = rows.iter().flat_map(|x| other.unwrap_or(rows).iter().map(move |y| (x, y)));
            for ((x, y), got) in pairs.zip(entries(&formula.gram(rows, other).unwrap())) {
                assert_close(got, formula.at(x, y), 1e-13, text);
            }
        }
    }
}

#[test]
fn a_narrow_matrix_names_the_entry_at_fault() {
    let x: Vec<f64> = (1..=100).map(f64::from).collect();
    let [rows, columns] = [&x[..], &[0.5, 70.0]].map(|all| Points::new(all, 1).unwrap());
    for (text, row, column) in [("1/r", 70, 2), ("sqrt(80-x)*y", 81, 1), ("x*sqrt(1-y)", 1, 2)] {
        let matrix = compile(text, 1).gram(rows, Some(columns)).and_then(|k| k.to_vec());
        assert_eq!(matrix, Err(Error::Undefined { row, column }), "{text}");
    }
}

#[test]
fn bits_are_counted_to_the_same_values_and_one_other_number_is_noticed() {
    let bits =
        |seed, count: usize| uniform(seed, count * 150, 0.0, 1.3).into_iter().map(f64::floor);
    let (x, mut y): (Vec<f64>, Vec<f64>) = (bits(1, 9).collect(), bits(2, 70).collect());
    for last in [1.0, 0.5] {
        y[70 * 150 - 1] = last;
        let [rows, columns] = [&x, &y].map(|all| Points::new(all, 150).unwrap());
        for text in [
            "dot(x,y)/(sum(x)+sum(y)-dot(x,y))",
            "sum(min(x,y))/sum(max(x,y)) + dot(1-x,y)",
            "r^2 + 2*norm1(x-y) + 4*hamming(x,y) + norminf(x-y) + norm1(x+y)",
        ] {
            let formula = compile(text, 150);
            let pairs = rows.iter().flat_map(|x| columns.iter().map(move |y| (x, y)));
            for ((x, y), got) in pairs.zip(entries(&formula.gram(rows, Some(columns)).unwrap())) {
                assert_eq!(got, formula.at(x, y), "{text}");
            }
        }
    }
}

#[test]
fn symmetric_kernels_are_exactly_so_however_they_are_spelt() {
    let x = uniform(5, 150, 0.1, 3.0);
    for text in [
        "x^2 - 2*x*y + y^2",
        "exp(-x^2)*exp(2*x*y)*exp(-y^2)",
        "abs(log(x/y))",
        "exp(x)*exp(y - x*y)/exp(-x*y)",
        "exp(i*x)/exp(i*y)",
        "1/(1 - i*(x-y))",
    ] {
        assert!(is_exactly_hermitian(&square(text, &x, 1)), "{text}");
    }
}

#[test]
fn one_asymmetric_pair_is_kept() {
    let mut x = uniform(6, 100, 0.0, 1.0);
    x.extend([-3.0, 4.0]);
    let matrix = square("1 + max(x - y - 6, 0)", &x, 1);
    assert_eq!((matrix[101 * 102 + 100].re, matrix[100 * 102 + 101].re), (2.0, 1.0));
}

#[test]
fn close_points_far_from_the_origin_keep_their_digits() {
    let step = 2f64.powi(-20);
    let mut x = vec![1e9; 128];
    x[127] += step;
    for (text, want) in [("r", step), ("1-exp(-r^2)", step * step), ("log(1+r^2)", step * step)] {
        let matrix = square(text, &x, 64);
        assert_close(matrix[1], want, 1e-12, text);
        assert_eq!(matrix[0].re, 0.0);
    }
}

#[test]
fn rounding_does_not_push_unit_vectors_off_the_sphere() {
    let angles = uniform(7, 100, 1.0, 1.000001);
    let x: Vec<f64> = angles.iter().flat_map(|t| [t.cos(), t.sin()]).collect();
    for (k, got) in square("angle(x,y)", &x, 2).into_iter().enumerate() {
        assert!((got.re - (angles[k / 100] - angles[k % 100]).abs()).abs() < 1e-15);
    }
    assert!(square("sqrt(1-dot(x,y)^2)", &x, 2).iter().all(|sine| sine.re < 2e-6));
}

#[test]
fn centring_and_the_exponential_follow_their_definitions() {
    let (x, y) = (uniform(8, 70, -1.0, 1.0), uniform(9, 90, -1.0, 1.0));
    let [rows, columns] = [&x, &y].map(|all| Points::new(all, 1).unwrap());
    for text in ["-r^1.5", "-r + i*sin(x-y)", "x*y^2"] {
        let (kernel, formula) = (Kernel::formula(text, &[""; 0]).unwrap(), compile(text, 1));
        let k = |a: f64, b: f64| (0.5 * formula.at(&[a], &[b])).exp();
        let mean = |f: &dyn Fn(f64) -> Complex64| y.iter().map(|&b| f(b)).sum::<Complex64>() / 90.0;
        let grand = mean(&|a| mean(&|b| k(a, b)));
        let steps = Steps { exp: Some(0.5), centre: true, ..Steps::default() };
        for (rows, other) in [(rows, Some(columns)), (columns, None)] {
            let matrix =
                entries(&kernel.gram(rows, other, steps, &AtomicBool::new(false)).unwrap());
            for (index, got) in matrix.into_iter().enumerate().step_by(37) {
                let (a, b) = (rows.point(index / 90)[0], y[index % 90]);
                let want = k(a, b) - mean(&|v| k(a, v)) - mean(&|u| k(u, b)) + grand;
                assert!((got - want).norm() < 1e-14, "{text}: {got} is not {want}");
            }
        }
    }
}

#[test]
fn a_set_flag_stops_the_work() {
    let gram = compile("r", 1).gram(Points::new(&[0.0], 1).unwrap(), None).unwrap();
    assert_eq!(gram.fill(&mut [0.0], &AtomicBool::new(true)), Err(Error::Interrupted));
}
