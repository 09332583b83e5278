//! The formula parser.
//!
//! ```text
//! sum     = product (("+" | "-") product)*
//! product = signed (("*" | "/") signed)*
//! signed  = ("+" | "-") signed | power
//! power   = indexed (("^" | "**") signed)?
//! indexed = atom ("[" digits "]")*
//! atom    = number | name | name "(" sum ("," sum)* ")" | "(" sum ")"
//! ```

use std::ops::Range;

use check::{Expr, Function, Operator, expr::MAX_DEPTH};
use exact::rational;

use crate::SyntaxError;

const MAX_BYTES: usize = 64 << 10;

/// A long sum is kept in brackets of this many terms, so that its length does not count as depth.
const TERMS_IN_A_RUN: usize = 100;

/// What other languages call our functions and constants.
const OTHER_SPELLINGS: &[(&str, &str)] = &[
    ("ln", "log(t)"),
    ("arcsin", "asin(t)"),
    ("arccos", "acos(t)"),
    ("arctan", "atan(t)"),
    ("pow", "a^b"),
    ("sech", "1/cosh(t)"),
    ("log1p", "log(1+t)"),
    ("expm1", "exp(t)-1"),
    ("maximum", "max(a,b)"),
    ("minimum", "min(a,b)"),
    ("kv", "besselk(nu,t)"),
];

/// Reads a formula. Any name that the language does not have is a parameter.
pub fn formula(text: &str) -> Result<Expr, SyntaxError> {
    let mut parser = Parser { text, at: 0, nesting: 0 };
    if text.len() > MAX_BYTES {
        return Err(parser.error(MAX_BYTES..text.len(), "the formula is past the limit of 64 KiB"));
    }
    crate::limit_exponents(text)?;
    let whole = parser.sum()?;
    match parser.peek() {
        None => Ok(whole.formula),
        Some(')') => Err(parser.here("this bracket closes nothing")),
        Some(_) => Err(parser.unexpected("an operator")),
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    nesting: usize,
}

struct Node {
    formula: Expr,
    depth: usize,
}

type Parsed = Result<Node, SyntaxError>;

impl<'a> Parser<'a> {
    fn sum(&mut self) -> Parsed {
        let (mut runs, mut run, mut terms) = (Vec::new(), self.product()?, 1);
        while let Some(operator) = self.operator(&[Operator::Add, Operator::Sub]) {
            let term = self.product()?;
            if terms % TERMS_IN_A_RUN == 0 {
                let first = if operator == Operator::Sub { self.negate(term)? } else { term };
                runs.push(std::mem::replace(&mut run, first));
            } else {
                run = self.join(operator, run, term)?;
            }
            terms += 1;
        }
        runs.into_iter().rev().try_fold(run, |rest, run| self.join(Operator::Add, run, rest))
    }

    fn product(&mut self) -> Parsed {
        let mut product = self.signed()?;
        while let Some(operator) = self.operator(&[Operator::Mul, Operator::Div]) {
            let factor = self.signed()?;
            product = self.join(operator, product, factor)?;
        }
        Ok(product)
    }

    fn signed(&mut self) -> Parsed {
        self.nesting += 1;
        self.limit_depth(self.nesting)?;
        let node = match self.operator(&[Operator::Add, Operator::Sub]) {
            Some(Operator::Sub) => self.signed().and_then(|operand| self.negate(operand)),
            Some(_) => self.signed(),
            None => self.power(),
        };
        self.nesting -= 1;
        node
    }

    fn power(&mut self) -> Parsed {
        let base = self.indexed()?;
        if !self.eat("^") && !self.eat("**") {
            return Ok(base);
        }
        let exponent = self.signed()?;
        self.join(Operator::Pow, base, exponent)
    }

    fn indexed(&mut self) -> Parsed {
        self.peek();
        let (start, mut node) = (self.at, self.atom()?);
        while self.eat("[") {
            self.peek();
            let digits = self.take_while(|c| c.is_ascii_digit());
            let k = self.text[digits.clone()].parse().ok().filter(|&k| k > 0);
            let k = k.ok_or_else(|| self.error(digits, "coordinates count from 1, as in x[1]"))?;
            self.expect("]")?;
            node = self.node(Expr::Coordinate(Box::new(node.formula), k), node.depth)?;
        }
        let written = self.text[start..self.at].trim_end();
        if self.peek().is_some_and(|c| c.is_alphanumeric() || c == '(') {
            let next = self.text[self.at..].split(|c: char| !c.is_alphanumeric()).next();
            let next = next.filter(|word| !word.is_empty()).unwrap_or("(...)");
            return Err(self.here(&format!("a product needs `*`: write {written:.40}*{next:.40}")));
        }
        Ok(node)
    }

    fn atom(&mut self) -> Parsed {
        match self.peek() {
            Some(c) if c.is_ascii_digit() || c == '.' => self.number(),
            Some(c) if c.is_alphabetic() || c == '_' => self.name(),
            Some('(') => {
                self.at += 1;
                let inner = self.sum()?;
                self.expect(")").map(|()| inner)
            }
            Some('|') => Err(self.here("write abs(t) or norm(v) in place of bars")),
            _ => Err(self.unexpected("a number, a name or `(`")),
        }
    }

    fn number(&mut self) -> Parsed {
        let start = self.take_while(|c| c.is_ascii_digit() || c == '.').start;
        if let Some(exponent) = self.text[self.at..].strip_prefix(['e', 'E']) {
            let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            if digits.starts_with(|c: char| c.is_ascii_digit()) {
                self.at = self.text.len() - digits.len();
                self.take_while(|c| c.is_ascii_digit());
            }
        }
        match rational::parse(&self.text[start..self.at]) {
            Ok(value) => self.node(Expr::Number(value), 0),
            Err(why) => Err(self.error(start..self.at, &format!("this is {why}"))),
        }
    }

    fn name(&mut self) -> Parsed {
        let span = self.take_while(|c| c.is_alphanumeric() || c == '_');
        let name: &'a str = &self.text[span.clone()];
        if let Some(function) = Function::named(name) {
            return self.call(function, span);
        }
        if let Some(builtin) = Expr::builtin(name) {
            return self.node(builtin, 0);
        }
        if self.peek() != Some('(') {
            return self.node(Expr::Parameter(name.into()), 0);
        }
        let lower = name.to_lowercase();
        let other = OTHER_SPELLINGS.iter().find(|(other, _)| *other == lower);
        let advice = match (Function::named(&lower), other) {
            (Some(_), _) => format!("write {lower}"),
            (_, Some((_, ours))) => format!("write {ours}"),
            _ => format!("for a product write {name:.40}*(...)"),
        };
        Err(self.error(span, &format!("there is no function `{name:.40}`; {advice}")))
    }

    fn call(&mut self, function: Function, name: Range<usize>) -> Parsed {
        self.expect("(")?;
        let mut arguments = vec![self.sum()?];
        while self.eat(",") {
            arguments.push(self.sum()?);
        }
        self.expect(")")?;
        let apply = |arguments: Vec<Node>| {
            let depth = arguments.iter().map(|argument| argument.depth).max().unwrap_or(0);
            let arguments = arguments.into_iter().map(|argument| argument.formula).collect();
            self.node(Expr::Call(function, arguments), depth)
        };
        while matches!(function, Function::Min | Function::Max) && arguments.len() > 2 {
            let last = apply(arguments.split_off(arguments.len() - 2))?;
            arguments.push(last);
        }
        if arguments.len() != function.arity() {
            let wanted = if function.arity() == 1 { "1 argument" } else { "2 arguments" };
            let message = format!("`{}` takes {wanted}, not {}", function.name(), arguments.len());
            return Err(self.error(name.start..self.at, &message));
        }
        apply(arguments)
    }

    fn negate(&self, operand: Node) -> Parsed {
        self.node(Expr::Neg(Box::new(operand.formula)), operand.depth)
    }

    fn join(&self, operator: Operator, left: Node, right: Node) -> Parsed {
        self.node(Expr::binary(operator, left.formula, right.formula), left.depth.max(right.depth))
    }

    fn node(&self, formula: Expr, below: usize) -> Parsed {
        self.limit_depth(below + 1).map(|()| Node { formula, depth: below + 1 })
    }

    fn limit_depth(&self, depth: usize) -> Result<(), SyntaxError> {
        if depth > MAX_DEPTH {
            return Err(self.here(&format!("the formula is nested past the limit of {MAX_DEPTH}")));
        }
        Ok(())
    }

    /// The next character after any white space, which is skipped.
    fn peek(&mut self) -> Option<char> {
        self.take_while(char::is_whitespace);
        self.text[self.at..].chars().next()
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> Range<usize> {
        let start = self.at;
        self.at = self.text.len() - self.text[start..].trim_start_matches(test).len();
        start..self.at
    }

    fn eat(&mut self, symbol: &str) -> bool {
        self.peek();
        let found = self.text[self.at..].starts_with(symbol);
        self.at += if found { symbol.len() } else { 0 };
        found
    }

    fn operator(&mut self, among: &[Operator]) -> Option<Operator> {
        // Formulas pasted from a paper have the typographer's minus sign.
        let is_next = |o: &Operator| self.eat(o.symbol()) || (*o == Operator::Sub && self.eat("−"));
        among.iter().copied().find(is_next)
    }

    fn expect(&mut self, symbol: &str) -> Result<(), SyntaxError> {
        if self.eat(symbol) { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    fn unexpected(&mut self, wanted: &str) -> SyntaxError {
        let found = self.peek().map_or("the end".into(), |c| format!("`{}`", c.escape_debug()));
        self.here(&format!("expected {wanted}, found {found}"))
    }

    fn here(&self, message: &str) -> SyntaxError {
        self.error(self.at..self.at + 1, message)
    }

    fn error(&self, span: Range<usize>, message: &str) -> SyntaxError {
        SyntaxError::new(self.text, span, message)
    }
}
