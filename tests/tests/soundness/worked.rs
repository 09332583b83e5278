//! Worked examples of the normal form, one table in `worked/` for each question.
//!
//! A row is `formula | answer` or `formula | argument | answer`. It is read in the setting of the
//! last heading, `on domain | binding; binding | a term that is assumed not to be 0`.

use std::cmp::Ordering;

use check::evaluate::constant;
use check::term::{Context, Obstacle, Side, Term, Uses, Variable};
use check::{Expr, KernelStatement};
use exact::{End, Interval};
use fastrand::Rng;

use crate::formulas::parse;
use crate::normal_form::probe;
use crate::setting::statement;

struct Row {
    line: String,
    statement: KernelStatement,
    context: Context,
    formula: Expr,
    argument: String,
    answer: String,
}

impl Row {
    fn term(&self, text: &str) -> Result<Term, Obstacle> {
        self.context.term(&parse(text))
    }

    fn spell(&self, term: &Term) -> String {
        self.context.formula(term).to_string()
    }
}

fn rows(table: &str) -> Vec<Row> {
    let text = std::fs::read_to_string(format!("tests/soundness/worked/{table}.txt")).unwrap();
    let (mut rows, mut heading) = (Vec::new(), Vec::new());
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(setting) = line.strip_prefix("on ") {
            heading = setting.split('|').collect();
            continue;
        }
        let bindings = heading.get(1).map_or("", |all| all.trim());
        let statement = statement(&format!("1 | {} | psd |{bindings}", heading[0]));
        let mut context = Context::new(&statement.domain, &statement.bindings);
        if let Some(nonzero) = heading.get(2) {
            context = context.assuming_nonzero(&context.term(&parse(nonzero)).unwrap());
        }
        let fields = Vec::from_iter(line.split(" | "));
        let [argument, answer] = [fields[1], fields[fields.len() - 1]].map(String::from);
        let (line, formula) = (line.into(), parse(fields[0]));
        rows.push(Row { line, statement, context, formula, argument, answer });
    }
    assert!(!rows.is_empty());
    rows
}

/// Asks the question of each row's term. An obstacle's reason counts as the answer.
fn ask(table: &str, question: impl Fn(&Row, &Term) -> Result<String, Obstacle>) {
    let wrong = rows(table).into_iter().filter_map(|row| {
        let answer = row.context.term(&row.formula).and_then(|term| question(&row, &term));
        let answer = answer.unwrap_or_else(|obstacle| obstacle.reason.to_string());
        (answer != row.answer).then(|| format!("{}\n  but: {answer}", row.line))
    });
    let wrong = Vec::from_iter(wrong);
    assert!(wrong.is_empty(), "in {table}.txt:\n{}", wrong.join("\n"));
}

fn shown(holds: bool) -> String {
    if holds { "shown" } else { "not shown" }.into()
}

#[test]
fn formulas_have_their_normal_forms() {
    ask("forms", |row, term| Ok(row.spell(term)));
}

#[test]
fn formulas_that_are_undefined_somewhere_are_refused() {
    ask("undefined", |row, term| Ok(row.spell(term)));
}

#[test]
fn terms_are_expanded() {
    ask("expansions", |row, term| Ok(row.spell(&row.context.expand(term)?)));
}

#[test]
fn terms_are_put_over_one_denominator() {
    ask("fractions", |row, term| {
        let (top, bottom) = row.context.as_fraction(term)?;
        Ok(format!("{} over {}", row.spell(&top), row.spell(&bottom)))
    });
}

#[test]
fn only_smooth_terms_have_derivatives() {
    ask("derivatives", |row, term| Ok(row.spell(&row.context.derivative(term, Variable::T)?)));
}

#[test]
fn only_equal_terms_are_shown_equal() {
    ask("equalities", |row, term| Ok(shown(row.context.equal(term, &row.term(&row.argument)?))));
}

/// Whether the end is the value of `exact`, or lies a hair past it towards `outwards`.
fn is_rounded_from(end: &Option<End>, exact: &str, closed: bool, outwards: Ordering) -> bool {
    let Some(end) = end else { return exact.ends_with("inf") };
    let Ok(exact) = constant(&parse(exact), 256) else { return false };
    let gap = check::evaluate::Value::from(end.at.clone()).sub(&exact, 256).unwrap().re;
    let is_near = || gap.sign() == Some(outwards) && gap.ball(256).magnitude() < -70;
    end.closed == closed && (gap.sign() == Some(Ordering::Equal) || is_near())
}

#[test]
fn ranges_are_rounded_outwards() {
    ask("ranges", |row, term| {
        let (range, answer) = (row.context.range(term), &row.answer);
        let (low, high) = answer[1..answer.len() - 1].split_once(" ; ").unwrap();
        let agrees = is_rounded_from(&range.low, low, answer.starts_with('['), Ordering::Less)
            && is_rounded_from(&range.high, high, answer.ends_with(']'), Ordering::Greater);
        Ok(if agrees { answer.clone() } else { range.to_string() })
    });
}

#[test]
fn only_true_facts_about_terms_are_shown() {
    ask("facts", |Row { context, argument, .. }, term| {
        let interval = |text| -> Interval {
            match syntax::domain(text).unwrap().set {
                check::Set::Interval(interval) => interval,
                other => panic!("{other:?} is no interval"),
            }
        };
        Ok(shown(match argument.rsplit_once(' ').unwrap_or((argument, "")) {
            ("positive", _) => context.is_positive(term),
            ("nonnegative", _) => context.is_nonnegative(term),
            ("nonzero", _) => context.is_nonzero(term),
            ("whole", _) => context.is_whole(term),
            ("real", _) => term.is_real(),
            ("constant", _) => term.is_constant(),
            ("real part in", range) => context.real_part_within(term, &interval(range)),
            ("continuous on", range) => {
                context.require_continuous(term, Variable::T, interval(range)).is_ok()
            }
            _ => panic!("`{argument}` is no fact"),
        }))
    });
}

#[test]
fn atoms_are_replaced() {
    ask("replacements", |row, term| {
        let (context, t) = (&row.context, Variable::T);
        let case = |upper| context.case(term, term.branching_atom()?, upper);
        let result = match row.argument.rsplit_once(" = ").unwrap_or((&row.argument, "")) {
            ("conjugate", _) => Some(context.conjugate(term)?),
            ("y", "x") => Some(context.diagonal(term)?),
            ("x", "y") => Some(context.moved(term, Side::X, Side::Y)?),
            ("unrolled", _) => context.unroll(term),
            ("upper case", _) => case(true),
            ("lower case", _) => case(false),
            ("t", value) => Some(context.compose(term, t, &row.term(value)?)?),
            ("checked t", value) => {
                let (variable, value) = (row.term("t")?, row.term(value)?);
                let by = |atom: &_| (variable.as_atom() == Some(atom)).then(|| value.clone());
                Some(context.substitute(term, Uses::variable(t), &by)?)
            }
            _ => panic!("`{}` is no replacement", row.argument),
        };
        Ok(result.map_or("none".into(), |term| row.spell(&term)))
    });
}

/// The evaluator knows nothing of terms, so it is a second opinion on the answers in the tables.
#[test]
fn the_examples_hold_at_random_points() {
    let tables = ["forms", "expansions", "fractions", "derivatives", "ranges", "facts"];
    let (mut rng, mut compared) = (Rng::with_seed(1), 0);
    for Row { statement, formula, .. } in tables.into_iter().flat_map(rows) {
        let context = Context::new(&statement.domain, &statement.bindings);
        let term = context.term(&formula).unwrap();
        compared += usize::from(probe(&mut rng, &statement, &context, &formula, &term));
    }
    assert!(compared > 400, "only {compared} values were compared");
}
