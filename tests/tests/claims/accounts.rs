//! What the checker says of listed cases and of spectra: the statement, steps and citations.

use crate::instances::statement;
use crate::{assert_says, settle};

#[test]
fn a_statement_lists_its_cases_and_definitions() {
    for (table, text) in [
        (
            "gram = { formula = 'a*e', is = 'cnd', on = '{0,1}^n', dimensions = [1, 3], \
             values.a = [1, 2], where = ['d = r', 'e = d^2'] }",
            "the Gram matrix of a*e is conditionally negative semidefinite on {0,1}^n; \
             for n = 1, 3; for a = 1, 2; where d = r, e = d^2",
        ),
        (
            "identity = { sides = ['r', '1'], on = 'R^2', points = [[0, 1], [2, 3]] }",
            "r = 1 on the points (0, 1), (2, 3) of R^2",
        ),
        (
            "row-sums = { formula = 'y', total = '3', on = 'R', points = [1, 2] }",
            "each row of y sums to 3 on the points 1, 2 of R",
        ),
    ] {
        assert_eq!(statement(table).to_string(), text);
    }
}

#[test]
fn gram_matrices_are_counted_by_their_kind() {
    let steps = |rest: &str| {
        let table = format!("[gram]\nformula = 'a^(r^2)'\n{rest}");
        statement(&table).work(64).unwrap().0.to_string()
    };
    assert_eq!(
        steps("on = '{0..2}'\nlet = 'a = 1/2'"),
        "  1. The Gram matrix is Hermitian, of order 3.\n  \
         2. It has rational entries, and is positive semidefinite, by an exact certificate.\n"
    );
    let mixed = steps("on = '{0,1}^n'\ndimensions = [1, 2]\nvalues.a = [0.5, 0.25, '1/pi']");
    assert_says(
        mixed,
        "1. The cases give 6 Hermitian Gram matrices, of order 2, 4. 2. Those with rational entries \
         (4 of 6) are positive semidefinite, by an exact certificate. 3. Those with irrational \
         entries (2 of 6) are positive semidefinite: the entries are enclosed, and the matrix is L",
    );
    for (is, form) in [
        ("cpd", "and the form on vectors"),
        ("cnd", "and minus the form on vectors"),
        ("infdiv", "and the form of their logarithms on vectors"),
    ] {
        let text = steps(&format!("is = '{is}'\non = '{{0,1}}'\nlet = 'a = 1/pi'"));
        assert_says(&text, "2. It has irrational entries");
        assert_says(&text, form);
        assert_eq!(text.contains("Schoenberg"), is == "infdiv", "{text}");
    }
}

#[test]
fn an_exact_certificate_is_shown_in_full_for_the_last_matrix_that_has_one() {
    let outcome = settle("gram = { formula = 'a^r', on = '{0,1}', values.a = [0, 0.5, '1/pi'] }");
    assert_says(outcome, "In full, the certificate for the Gram matrix on {0,1}, a = 0.5:");
}

/// The series is t_1 = 3(h + 2), t_2 = 3/2·t_1·(h + 3), and h is at most 2 in the largest case.
#[test]
fn a_written_proof_names_its_premises_and_the_sizes_of_its_remainders() {
    let proof = statement(
        "[proof]\non = '{0,1}^n'\ndimensions = [1, 2]\nwhere = 'h = dot(x,y)'\nstep = [
            { by = 'A4', formula = 'h' },
            { by = 'A3', a = 3, f = 'x[1] + 2', formula = '3*(x[1] + 2)*(y[1] + 2)' },
            { by = 'A2', of = 1, a = 2, gamma = 5, formula = '2 + 5*h' },
            { by = 'A1', of = [1, 3], formula = '2*h + 5*h^2' },
            { by = 'sum', of = [4, 3], formula = '2 + 7*h + 5*h^2' },
            { by = 'certificate', formula = 'h' },
            { by = 'series', of = 6, ratio = '3/m', shift = 'm + 1', orders = [1, 2], \
              formula = '8 + 3*(h + 2) + 4.5*(h + 2)*(h + 3)' },
        ]",
    );
    let (account, obligations) = proof.work(64).unwrap();
    for part in [
        "1. h is psd by A4",
        "with a = 3 >= 0 and f(x) = x[1] + 2.",
        "with a = 2 >= 0, gamma = 5 >= 0 and h from step 1.",
        "the entrywise product of steps 1 and 3.",
        "the sum of steps 4 and 3.",
        "by A2 and A1 from step 6.",
        "for M = 1, 2: - on {0,1}^2: 97, 7 8. In every case (2 in all)",
        "Matrices with a certificate: 6. Relies on: - Schur",
    ] {
        assert_says(&account, part);
    }
    assert_eq!(obligations[2].name, "the remainder R_2 in step 7 on {0,1}");
    assert_says(proof, "is positive semidefinite, by the 7 steps given, on {0,1}^n");
}

/// For φ(j) = 2^−j on binary points, θ_k = 3^(n−k)/2^n.
#[test]
fn a_long_spectrum_is_shown_by_its_start_and_its_end() {
    let account = |n: usize| {
        settle(&format!("spectrum = {{ formula = '2^(-r^2)', on = '{{0,1}}^{n}', is = 'pd' }}"))
    };
    assert_says(account(8), "with multiplicity 56 theta_4 = ");
    let long = account(9);
    assert_says(
        &long,
        "with phi(0) = 1, phi(1) = 0.5, phi(2) = 1/4, phi(3) = 1/8, phi(9) = 1/512.",
    );
    assert_says(
        &long,
        "theta_3 = 729/512, with multiplicity 84 theta_9 = 1/512, with multiplicity 1",
    );
    assert_says(long, "exactly if theta_k > 0 for k = 0 to 9. That holds. Relies on: - Delsarte");
}

#[test]
fn a_denial_keeps_the_strength_of_what_it_denies() {
    for (cases, strength) in [("on = '{0,1}'", "proof"), ("on = 'R', points = 1", "instances")] {
        let outcome = settle(&format!("deny = true\ngram = {{ formula = '1', {cases} }}"));
        let theorem = outcome.theorem().unwrap();
        assert_eq!(theorem.verdict().to_string(), "refuted");
        assert_eq!(theorem.account().strength.to_string(), strength);
    }
}
