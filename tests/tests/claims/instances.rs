//! Statements on listed cases.

use check::counterexample::Witness;
use check::instances::{Assertion, Definitions, InstanceEvidence, InstanceStatement, Rule, Step};
use check::{Certificate, Evidence, Property, Rejection, Statement, Theorem};
use kernelcert::claims::Answer::{self, Proved, Refuted, Undecided};

use crate::{assert_says, claim, settle};

pub fn statement(table: &str) -> InstanceStatement {
    let Some(Statement::Instances(statement)) = claim(table).statement().cloned() else {
        panic!("{table}")
    };
    statement
}

fn evidence(table: &str) -> InstanceEvidence {
    let theorem = search::instances::decide(&statement(table)).unwrap();
    let Evidence::Instances(evidence) = theorem.certificate().evidence.clone() else {
        unreachable!()
    };
    evidence
}

fn rejection(statement: InstanceStatement, evidence: InstanceEvidence) -> Rejection {
    Theorem::check(Certificate {
        statement: Statement::Instances(statement),
        evidence: Evidence::Instances(evidence),
    })
    .unwrap_err()
}

fn worked() -> InstanceEvidence {
    InstanceEvidence::Worked { precision: 128, matrices: Vec::new() }
}

fn gram(formula: &str, is: &str, cases: &str) -> String {
    format!("[gram]\nformula = '{formula}'\nis = '{is}'\n{cases}")
}

const LINE: &str = "on = 'R'\npoints = [0, 0.5, 1, 2]";

#[track_caller]
fn assert_comes_out(table: &str, verdict: Answer, says: &str) {
    let outcome = settle(table);
    assert_eq!(outcome.verdict(), verdict, "{outcome}");
    assert_says(outcome, says);
}

#[test]
fn gram_matrices_are_decided_exactly_or_by_enclosures() {
    for (formula, is, verdict, says) in [
        ("1 + x*y", "psd", Proved, "It has rational entries"),
        ("1 + x*y", "pd", Refuted, "form of K is 0"),
        ("1 + x*y", "infdiv", Refuted, "form of K^("),
        ("x*y - 1", "infdiv", Refuted, "only values >= 0"),
        ("1/(1 - i*(x-y))", "pd", Proved, "rational entries"),
        ("i*(x-y)", "psd", Refuted, "form of K"),
        ("x - y", "cpd", Refuted, "not Hermitian"),
        ("exp(x-y)", "psd", Refuted, "not Hermitian"),
        ("exp(-r^2)", "pd", Proved, "It has irrational entries"),
        ("exp(-r^4)", "psd", Refuted, "form of K"),
        ("exp(-r)", "infdiv", Proved, "their logarithms"),
        ("exp(-r^2.5/100)", "infdiv", Refuted, "form of K^("),
        ("log(1 + r)", "cnd", Proved, "minus the form"),
        ("log(1 + r)", "cpd", Refuted, "weights sum to 0"),
        ("exp(i*(x-y) - r)", "pd", Proved, "irrational entries"),
        ("exp(i*(x-y)) - 1 - r", "cpd", Proved, "irrational entries"),
        ("exp(i*(x-y)^3 - r/9)", "psd", Refuted, "*i"),
        ("i*(x-y)^3 - sqrt(2)*r", "cpd", Refuted, "*i"),
        ("exp(x+y)", "psd", Undecided, "may be singular"),
        ("1/r", "psd", Undecided, "at x = 0 and y = 0, the value is undefined"),
    ] {
        assert_comes_out(&gram(formula, is, LINE), verdict, says);
    }
}

#[test]
fn only_a_whole_domain_or_a_counterexample_is_a_proof() {
    for (formula, cases, strength) in [
        ("dot(x,y)", "on = '{0,1}^2'", "proof"),
        ("dot(x,y)", "on = '{0,1}x{0..2} nonzero'", "proof"),
        ("dot(x,y)", "on = '{0,1}^n'\ndimensions = [2]", "instances"),
        ("dot(x,y)", "on = '{0,1}^2'\npoints = [[0, 1]]", "instances"),
        ("a", "on = '{0,1}'\nvalues.a = [1, 2]", "instances"),
        ("a", "on = '{0,1}'\nvalues.a = [1, -2]", "proof"),
    ] {
        assert_eq!(settle(&gram(formula, "psd", cases)).strength(), strength, "{cases}");
    }
}

#[test]
fn pairs_share_a_value_only_if_they_have_the_same() {
    let cases = "on = '{0..2}^2'\nlet = 'a = 2'";
    for formula in
        ["r", "x[1]*dot(x,y)", "sum(a*x*y^2)", "norm(x) - exp(y)[2]", "(a*x)[1]", "prod(x + i*y)"]
    {
        let formula = statement(&gram(formula, "psd", cases));
        let Assertion::Gram { formula: written, .. } = &formula.assertion else { unreachable!() };
        let table = &formula.tables(128).unwrap()[0];
        let (values, mut evaluator) =
            (table.values(written).unwrap(), check::evaluate::Evaluator::new(128));
        evaluator.bind("a", &syntax::formula("2").unwrap()).unwrap();
        let points = formula.cases.points(&table.case).unwrap();
        for (i, j) in (0..9).flat_map(|i| (0..9).map(move |j| (i, j))) {
            assert_eq!(
                values[table.class(i, j)],
                evaluator.at(written, &points[i], &points[j]).unwrap(),
                "{written}"
            );
        }
    }
}

#[test]
fn equations_are_worked_out() {
    let cubes = "on = '{0,1}^n'\ndimensions = [1, 2, 3]";
    for (table, verdict, says) in [
        ("[identity]\nsides = ['r^2', 'norm1(x-y)', 'hamming(x,y)']", Proved, "84 pairs"),
        ("[identity]\nsides = ['r^2', 'norm1(x-y)', 'r']", Refuted, "x = (0, 0) and y = (1, 1)"),
        ("[identity]\nsides = ['exp(r)', 'exp(r + 1e-60)']", Refuted, "but exp(r + 1e-60) is"),
        ("[identity]\nsides = ['exp(2)', 'exp(1)^2']", Undecided, "equality is not shown"),
        ("[row-sums]\nformula = 'dot(x,y)'\ntotal = 'sum(x)*2^(dim-1)'", Proved, "14 rows"),
        (
            "[row-sums]\nformula = 'dot(x,y)'\ntotal = 'sum(x)'",
            Refuted,
            "The sum is 2, not 1, on {0,1}^2, in row 2",
        ),
        ("[row-sums]\nformula = '1'\ntotal = 'r'", Undecided, "the total depends on y"),
        (
            "[eigenvalues]\nformula = '2^(-r^2)'\neigenvalue = '3^(dim-k)/2^dim'",
            Proved,
            "theta_2 = 3/8, with multiplicity 3",
        ),
        ("[eigenvalues]\nformula = '2^(-r^2)'\neigenvalue = '3^(1-k)/2'", Refuted, "theta_0 = 9/4"),
        ("[eigenvalues]\nformula = '1'\neigenvalue = 'r'", Undecided, "depends on the points"),
    ] {
        assert_comes_out(&format!("{table}\n{cubes}"), verdict, says);
    }
    let listed = "[eigenvalues]\nformula = '1'\neigenvalue = '2*0^k'\non = '{0,1}'\npoints = [0]";
    assert_comes_out(listed, Undecided, "not of listed points");
}

fn proof(second_step: &str) -> String {
    format!(
        "[proof]\non = '{{0..2}}'\nwhere = 'g = y'\nstep = [{{ formula = 'x*y', by = 'A4' }}, {{ {second_step} }}]"
    )
}

#[test]
fn each_rule_of_a_written_proof_has_its_side_conditions() {
    let series = "by = 'series', of = 1, formula = '2^(x*y)'";
    for step in [
        "by = 'A1', of = [1, 1], formula = '(x*y)^2'",
        "by = 'sum', of = [1, 1], formula = '2*x*y'",
        "by = 'A2', of = 1, a = 2, gamma = 0, formula = '2'",
        "by = 'A3', f = 'x - 1', formula = '(1-x)*(1-y)'",
        "by = 'certificate', formula = 'min(x,y)'",
        &format!("{series}, ratio = '1/(2*m)', shift = 'm - 1', orders = [1, 9]"),
    ] {
        assert_comes_out(&proof(step), Proved, "2. ");
    }
    for (step, reason) in [
        (
            "by = 'A1', of = [1, 1], formula = 'x*y'",
            "x = 1 and y = 2, the rule gives 4 and the formula 2",
        ),
        ("by = 'sum', of = [1, 1], formula = 'x*y'", "the rule gives 2"),
        ("by = 'A4', formula = 'x*x'", "the rule gives 0"),
        ("by = 'A2', of = 1, a = -1, formula = 'x*y - 1'", "-1 is negative"),
        ("by = 'A2', of = 1, gamma = -1, formula = '-x*y'", "-1 is negative"),
        ("by = 'A2', of = 1, a = 'r', formula = 'x*y + r'", "r is not a rational constant"),
        ("by = 'A3', a = -1, f = '1', formula = '-1'", "-1 is negative"),
        ("by = 'A3', f = 'g', formula = 'y*y'", "f depends on y"),
        ("by = 'A3', f = 'r', formula = '0'", "f depends on y"),
        ("by = 'A3', f = 'i', formula = '-1'", "i is not rational"),
        ("by = 'certificate', formula = 'x'", "not symmetric"),
        (&format!("{series}, ratio = '2 - m', orders = [3]"), "2 - 3 is negative"),
        (&format!("{series}, ratio = 1, shift = -1, orders = [1]"), "-1 is negative"),
        (&format!("{series}, ratio = 1, orders = []"), "needs an order"),
        (&format!("{series}, ratio = 1, orders = [2, 2]"), "do not increase"),
        (&format!("{series}, ratio = 1, orders = [0]"), "not from 1 to 256"),
        (&format!("{series}, ratio = 1, orders = [257]"), "not from 1 to 256"),
    ] {
        let why = rejection(statement(&proof(step)), worked());
        assert!(why.0.starts_with("step 2: "), "{why}");
        assert_says(why, reason);
    }
    assert_comes_out(
        &proof(&format!("{series}, ratio = 1, orders = [1]")),
        Undecided,
        "R_1 in step 2 on {0..2} is not positive semidefinite",
    );

    let mut circular = statement(&proof("by = 'A1', of = [1, 1], formula = '0'"));
    let Assertion::Steps(steps) = &mut circular.assertion else { unreachable!() };
    steps[1].rule = Rule::Product(1, 1);
    assert_says(rejection(circular.clone(), worked()), "not an earlier step");
    circular.assertion = Assertion::Steps(Vec::new());
    assert_says(rejection(circular, worked()), "no formula");
}

#[test]
fn the_cases_share_the_work_allowed_for_series() {
    let table = format!(
        "[proof]\non = 'R'\npoints = 1\nvalues.a = ['1e600'{}]\nstep = [{{ formula = '1', by = 'A4' }}, \
         {{ formula = '1', by = 'series', of = 1, ratio = 'a', orders = [16] }}]",
        ", 0".repeat(999)
    );
    assert_says(rejection(statement(&table), worked()), "the series is past the limit on work");
}

#[test]
fn every_matrix_needs_its_own_proof() {
    let (exact, enclosed) = (gram("1 + x*y", "psd", LINE), gram("exp(-r)", "psd", LINE));
    assert_says(rejection(statement(&exact), worked()), "each needs one proof");
    assert_says(rejection(statement(&exact), evidence(&enclosed)), "another kind of matrix");
    assert_says(
        rejection(statement(&gram("exp(-r^4)", "psd", LINE)), evidence(&enclosed)),
        "for the Gram matrix on R: ",
    );
    let twice = |values| gram("a", "psd", &format!("on = '{{0,1}}'\nvalues.a = {values}"));
    assert_says(rejection(statement(&twice("[1, -1]")), evidence(&twice("[1, 1]"))), "a = -1: ");
    let skewed = gram("exp(-r + (x-y)*1e-90)", "psd", LINE);
    assert_says(
        rejection(statement(&skewed), evidence(&enclosed)),
        "not shown to be the conjugate",
    );

    let negative = statement(&gram("-1", "psd", "on = 'R'\npoints = [0]"));
    let refutation =
        settle("matrix.rows = [[-1]]").theorem().unwrap().certificate().evidence.clone();
    let Evidence::Matrix(witness) = refutation else { unreachable!() };
    let matrices = vec![check::instances::MatrixProof::Exact(witness)];
    assert_says(
        rejection(negative, InstanceEvidence::Worked { precision: 64, matrices }),
        "it is refuted",
    );
}

#[test]
fn a_gram_matrix_must_be_shown_hermitian() {
    let work = |formula| statement(&gram(formula, "psd", "on = '{0..2}'")).work(64).map(|_| ());
    for formula in ["i", "i*exp(1)", "x", "i*r", "exp(x)", "exp(x + 2*y)", "exp(i*(x+y))"] {
        assert_says(work(formula).expect_err(formula), "not shown to be the conjugate");
    }
    for formula in ["x + y", "i*(x-y)", "exp(x*y)", "exp(x + y + i*(x-y))"] {
        assert_eq!(work(formula), Ok(()), "{formula}");
    }
    // Its values show this one Hermitian on these points, though it is not on the line.
    assert!(statement(&gram("x^2 - x", "psd", "on = 'R'\npoints = [0, 1]")).work(64).is_ok());
}

/// Claim files cannot hold most of these, but certificates can.
#[test]
fn every_part_of_a_statement_must_have_a_meaning() {
    let [one, unbound] = ["1", "b"].map(|text| syntax::formula(text).unwrap());
    let (one, unbound) = (|| one.clone(), || unbound.clone());
    let step = |rule| Assertion::Steps(vec![Step { formula: one(), rule }]);
    let series = |ratio| step(Rule::Series { of: 0, ratio, shift: one(), orders: vec![1] });
    let eigenvalues = |eigenvalue| Assertion::Eigenvalues { formula: one(), eigenvalue };
    let long = syntax::formula(&["1"; 100].join("+")).unwrap();
    for (assertion, defined, reason) in [
        (Assertion::Gram { formula: one(), property: Property::Euclidean }, "d", "of matrices"),
        (Assertion::Identity(vec![one()]), "d", "needs two sides"),
        (Assertion::Identity(vec![long; 21]), "d", "past 4096 symbols"),
        (step(Rule::Affine { a: one(), gamma: unbound(), of: 0 }), "d", "`b` has no value"),
        (step(Rule::Outer { a: one(), f: unbound() }), "d", "`b` has no value"),
        (series(unbound()), "d", "`b` has no value"),
        (series(one()), "m", "`m` is the index"),
        (eigenvalues(one()), "k", "`k` is the index"),
        (eigenvalues(one()), "pi", "`pi` is taken"),
        (eigenvalues(syntax::formula("pi").unwrap()), "d", "theta_0 is not rational"),
    ] {
        let definitions = Definitions(vec![(defined.into(), one())]);
        let cases = statement(&gram("1", "psd", "on = '{0,1}'")).cases;
        assert_says(
            rejection(InstanceStatement { assertion, cases, definitions }, worked()),
            reason,
        );
    }
}

#[test]
fn a_counterexample_must_be_of_a_listed_case() {
    let found = evidence(&gram("-x*y", "psd", "on = 'R'\npoints = [1]"));
    let InstanceEvidence::Counterexample { counterexample, .. } = found.clone() else {
        unreachable!()
    };
    assert!(matches!(counterexample.witness, Witness::Points(_)));
    let at_zero = statement(&gram("-x*y", "psd", "on = 'R'\npoints = [0]"));
    assert_says(rejection(at_zero.clone(), found.clone()), "not one of the case");
    assert_says(
        rejection(at_zero, InstanceEvidence::Counterexample { case: 1, counterexample }),
        "no such case",
    );
    assert_says(
        rejection(statement(&proof("by = 'A4', formula = 'x*y'")), found),
        "only a Gram matrix",
    );
}

#[test]
fn the_cases_must_be_well_formed_and_within_the_limits() {
    let many = format!("{:?}", Vec::from_iter(0..40));
    for (cases, reason) in [
        ("on = '(0,1)'\npoints = [0]", "point 1 is not in (0,1)"),
        ("on = 'R^2'\npoints = [1]", "point 1 is not in R^2"),
        ("on = 'R^n'\npoints = [[1], [1, 2]]", "point 2 is not in"),
        ("on = 'R'\npoints = [1, '2/2']", "listed twice"),
        ("on = 'R'\npoints = ['1e99']", "point 1 has a number past the limit of 256 bits"),
        (&format!("on = 'R'\npoints = {:?}", Vec::from_iter(0..1025)), "limit of 1024 points"),
        ("on = '{0..32}^2'", "over 1024 points"),
        ("on = '{0,1}^2'\ndimensions = [1]", "dimensions go with"),
        ("on = '{0,1}^n'\ndimensions = [0]", "at least 1"),
        ("on = '{0,1}'\nvalues.a = []", "no values"),
        ("on = '{0,1}'\nvalues.a = ['x']", "must be a constant"),
        ("on = '{0,1}'\nvalues.a = [1]\nwhere = 'a = 2'", "`a` is taken"),
        (&format!("on = '{{0,1}}'\nvalues = {{ a = {many}, b = {many} }}"), "1000 cases"),
        (&format!("on = '{{0,1}}^10'\nvalues.a = {many}"), "limit on work"),
        ("on = '{0..999}'\nvalues.a = [1, 2, 3]", "limit on work"),
    ] {
        let text = crate::claim_text(&gram("1", "psd", cases));
        assert_says(kernelcert::claims::Claim::parse("test", &text).err().expect(cases), reason);
    }
    let mut wordy = statement(&gram("1", "psd", LINE));
    wordy.definitions.0.extend((0..33).map(|k| (format!("d{k}"), check::Expr::Pi)));
    assert_says(rejection(wordy, worked()), "limit of 32 definitions");
    let indexed = crate::claim_text(
        "[eigenvalues]\nformula = 'k'\neigenvalue = 'k'\non = '{0,1}'\nlet = 'k = 1'",
    );
    assert_says(
        kernelcert::claims::Claim::parse("test", &indexed).err().unwrap(),
        "`k` is the index",
    );
    let heavy = ["matern(0.7,k)"; 20].join("+");
    let heavy =
        format!("eigenvalues = {{ formula = '1', eigenvalue = '{heavy}', on = '{{0,1}}^100' }}");
    let fine = InstanceEvidence::Worked { precision: 16_384, matrices: Vec::new() };
    assert_says(rejection(statement(&heavy), fine), "the values are past the limit on work");
    let precise = InstanceEvidence::Worked { precision: u32::MAX, matrices: Vec::new() };
    assert_says(rejection(statement(&gram("1", "psd", LINE)), precise), "precision is past");
}
