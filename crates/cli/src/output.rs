//! What a command prints, and how it exits.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use anstream::{AutoStream, ColorChoice};
use kernelcert::Verdict;

/// The exit status of a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    /// Proved, or done.
    Done = 0,
    /// Refuted, or a claim did not come out as expected.
    Refuted = 1,
    BadInput = 2,
    /// Undecided, or the wanted accuracy was not reached.
    Undecided = 3,
}

impl From<Option<Verdict>> for Exit {
    fn from(verdict: Option<Verdict>) -> Self {
        match verdict {
            Some(Verdict::Proved) => Self::Done,
            Some(Verdict::Refuted) => Self::Refuted,
            None => Self::Undecided,
        }
    }
}

/// The result of a command, rendered only in the form that was asked for.
pub struct Output {
    exit: Exit,
    render: Box<dyn FnOnce(bool) -> String>,
}

impl Output {
    /// `render` is told whether to give one JSON object, or text for a person.
    pub fn new(exit: Exit, render: impl FnOnce(bool) -> String + 'static) -> Self {
        Self { exit, render: Box::new(render) }
    }

    /// An answer that displays as its text.
    pub fn of<T: Display + 'static>(
        exit: Exit,
        answer: T,
        to_json: fn(&T) -> serde_json::Value,
    ) -> Self {
        Self::new(
            exit,
            move |json| if json { to_json(&answer).to_string() } else { answer.to_string() },
        )
    }

    pub fn print(self, json: bool) -> std::io::Result<Exit> {
        let mut stdout = std::io::stdout().lock();
        let mut text = (self.render)(json);
        if !json && AutoStream::choice(&stdout) != ColorChoice::Never {
            text = colour_verdict(text);
        }
        // With no text, the command has written its data there.
        let end = if text.is_empty() { "" } else { "\n" };
        match write!(stdout, "{}{end}", text.trim_end_matches('\n')).and_then(|()| stdout.flush()) {
            // A reader such as `head` has seen enough.
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error),
            _ => Ok(self.exit),
        }
    }
}

#[cfg(feature = "full")]
pub fn warn(warnings: &[String]) {
    for warning in warnings {
        // A closed standard error is no reason to lose the result.
        let _ = writeln!(std::io::stderr(), "warning: {warning}");
    }
}

/// Colours the verdict that a text begins with.
fn colour_verdict(text: String) -> String {
    for (verdict, colour) in [("proved", 32), ("refuted", 31), ("undecided", 33)] {
        if text.get(..verdict.len()).is_some_and(|start| start.eq_ignore_ascii_case(verdict)) {
            let (start, rest) = text.split_at(verdict.len());
            return format!("\x1b[1;{colour}m{start}\x1b[0m{rest}");
        }
    }
    text
}
