//! What every answer says of its theorem, as text and in JSON.

use check::{Theorem, Verdict};
use serde_json::{Value, json};

/// The verdict and the statement, then the checker's account.
pub fn describe(theorem: &Theorem) -> String {
    let (statement, account) = (theorem.statement(), theorem.account());
    match theorem.verdict() {
        Verdict::Proved => format!("proved: {statement}\n{account}"),
        Verdict::Refuted => format!("refuted: the claim that {statement}\n{account}"),
    }
}

/// An object with the verdict and the statement and, unless it is undecided, the checker's steps
/// and the theorems that they cite.
pub fn to_json(statement: &impl ToString, theorem: Option<&Theorem>) -> Value {
    let mut object = json!({ "verdict": "undecided", "statement": statement.to_string() });
    if let Some(account) = theorem.map(Theorem::account) {
        object["verdict"] = json!(account.verdict.to_string());
        object["steps"] = json!(account.steps);
        object["cites"] = json!(account.cites);
    }
    object
}
