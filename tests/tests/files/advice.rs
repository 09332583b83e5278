//! Wrong, or only rounded?

use exact::rational::{Rational, integer, parse, ratio};
use kernelcert::matrix::{Answer, Elements, Input, Matrix, Options, Source, decide};
use kernelcert::{Property, Verdict};
use serde_json::json;

use crate::read;

fn ask_with(text: &str, options: &Options) -> Answer {
    decide(Input::new(Source::Read(read(text).unwrap())), options).unwrap()
}

fn ask(text: &str, property: Property) -> Answer {
    ask_with(text, &Options { property, ..Options::default() })
}

#[test]
fn as_text() {
    let questions = [
        (",a,b,c\na,1,0.9,-0.9\nb,0.9,1,0.9\nc,-0.9,0.9,1\n", Property::Psd),
        ("1,0.71,0.71\n0.71,1,0\n0.71,0,1\n", Property::Psd),
        ("1,1,0\n1,1,1\n0,1,1\n", Property::Psd),
        ("1,4/3\n4/3,1\n", Property::Pd),
        ("1,1\n1,1\n", Property::Pd),
        ("0,1.0,2.5\n1.0,0,1.0\n2.5,1.0,0\n", Property::Euclidean),
        (",a,b\na,0,-1\nb,-1,0\n", Property::Euclidean),
        ("0,3,4\n3,0,5\n4,5,0\n", Property::Euclidean),
        ("1.00,1.00,1.00\n1.00,2.00,3.00\n1.00,3.00,5.00\n", Property::Infdiv),
    ];
    // The checker's steps have their own tests.
    let is_ours = |line: &&str| !line.starts_with("  ") || line.starts_with("    ");
    let text = |(text, property)| {
        ask(text, property).to_string().lines().filter(is_ours).collect::<Vec<_>>().join("\n")
    };
    insta::assert_snapshot!(questions.map(text).join("\n\n"));
}

#[test]
fn the_bracket_is_tight_at_any_scale() {
    for text in ["0.25", "3.7e-5", "1.5e-30", "2e-400", "7.5e400"] {
        // The eigenvalues of [[1, 1 + g], [1 + g, 1]] are 2 + g and -g.
        let gap = parse(text).unwrap();
        let matrix = Matrix::from_fn(2, |i, j| integer(1) + &gap * integer(i - j)).unwrap();
        let answer = decide(Input::new(Source::Read(matrix.into())), &Options::default()).unwrap();
        let [low, high] = answer.eigenvalue().unwrap();
        assert!(low == -&gap && high > low && high < low * ratio(9, 10), "{text}");
        assert_eq!(answer.to_json()["advice"]["tol"], text);
    }
}

#[test]
fn the_tolerance_that_is_advised_mends_and_a_rounded_matrix_is_never_called_wrong() {
    let (mut random, mut refuted) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..60 {
        let (order, places) = (random.usize(4..10), random.usize(1..7));
        let points: Vec<[f64; 2]> = (0..order).map(|_| [random.f64(), random.f64()]).collect();
        let property =
            [Property::Psd, Property::Cpd, Property::Cnd, Property::Euclidean][random.usize(..4)];
        let entry = |x: &[f64; 2], y: &[f64; 2]| match property {
            Property::Euclidean => (x[0] - y[0]).hypot(x[1] - y[1]),
            Property::Cnd => (x[0] - y[0]).powi(2) + (x[1] - y[1]).powi(2),
            _ => x[0] * y[0] + x[1] * y[1],
        };
        let row = |x| {
            points.iter().map(|y| format!("{:.places$} ", entry(x, y))).collect::<String>() + "\n"
        };
        let text: String = points.iter().map(row).collect();
        let advice = ask(&text, property).advice;
        assert!(advice.beyond_rounding.is_none(), "{text}");
        let Some((enough, too_little)) = advice.enough.zip(advice.too_little) else { continue };
        assert!(enough.tolerance <= &too_little.tolerance * ratio(11, 10), "{text}");
        for (tolerance, verdict) in
            [(enough.tolerance, Verdict::Proved), (too_little.tolerance, Verdict::Refuted)]
        {
            assert_eq!(
                ask_with(&text, &Options { property, tolerance, brief: true }).verdict(),
                Some(verdict)
            );
        }
        refuted += 1;
    }
    assert!(refuted > 40);
}

#[test]
fn a_large_matrix_spoiled_by_floating_point_needs_only_a_small_tolerance() {
    let order = 200;
    let gaussian = |at: usize| (-((at / order).abs_diff(at % order).pow(2) as f64) / 1e4).exp();
    let input = Input::elements(Elements::Floats((0..order * order).map(gaussian).collect(), 53));
    let advice = decide(input, &Options::default()).unwrap().advice;
    assert!(advice.beyond_rounding.is_none());
    assert!(advice.enough.unwrap().tolerance < parse("1e-10").unwrap());
}

#[test]
fn a_slight_witness_does_not_hide_a_grave_fault_in_a_large_matrix() {
    let entry = |i: usize, j: usize| match (i, j) {
        _ if i == j => integer(1),
        (1, 0) => integer(1) + parse("1e-15").unwrap(),
        (_, 197..) => ratio(-777, 1000),
        _ => integer(0),
    };
    let matrix = Matrix::from_fn(200, entry).unwrap();
    let answer = decide(Input::new(Source::Read(matrix.into())), &Options::default()).unwrap();
    assert_eq!(answer.witness().unwrap().rows, [0, 1]);
    assert_eq!(answer.eigenvalue().unwrap(), [ratio(-56, 100), ratio(-55, 100)]);
}

#[test]
fn the_bracket_is_of_the_matrix_itself_whatever_the_tolerance() {
    let with = |tolerance: Rational, brief| {
        ask_with("1,2\n2,1\n", &Options { tolerance, brief, ..Options::default() }).to_json()
    };
    assert_eq!(with(ratio(1, 2), false)["advice"]["least_eigenvalue"], json!(["-1", "-0.99"]));
    assert_eq!(with(integer(1), false)["rank"], 1);
    assert!(with(integer(0), true).get("advice").is_none());
}
