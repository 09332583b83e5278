//! Applies ball functions to the lines of standard input, for `tests/oracle/balls.py`.
//!
//! A line is a function, a precision, and `low high exponent` for each real operand. The answer is
//! `low high exponent` for each real result, or the name of the failure.

use std::io::{BufWriter, Write};

use kernelcert_exact::ball::{Ball, ComplexBall, Failure};

fn real(name: &str, precision: u32, operands: &[Ball]) -> Result<Ball, Failure> {
    match (name, operands) {
        ("pi", []) => Ok(Ball::pi(precision)),
        ("abs", [x]) => Ok(x.abs()),
        ("square", [x]) => Ok(x.square()),
        ("sqrt", [x]) => x.sqrt(),
        ("exp", [x]) => x.exp(),
        ("log", [x]) => x.log(),
        ("sin", [x]) => Ok(x.sin()),
        ("cos", [x]) => Ok(x.cos()),
        ("tan", [x]) => x.tan(),
        ("sinc", [x]) => Ok(x.sinc()),
        ("sinh", [x]) => x.sinh(),
        ("cosh", [x]) => x.cosh(),
        ("tanh", [x]) => x.tanh(),
        ("asin", [x]) => x.asin(),
        ("acos", [x]) => x.acos(),
        ("atan", [x]) => x.atan(),
        ("gamma", [x]) => x.gamma(),
        ("add", [x, y]) => Ok(x + y),
        ("sub", [x, y]) => Ok(x - y),
        ("mul", [x, y]) => Ok(x * y),
        ("divide", [x, y]) => x.divide(y),
        ("min", [x, y]) => Ok(x.min(y)),
        ("max", [x, y]) => Ok(x.max(y)),
        ("pow", [x, y]) => x.pow(y),
        ("besselk", [order, x]) => order.besselk(x),
        ("matern", [order, t]) => order.matern(t),
        _ => panic!("no function `{name}` of {} operands", operands.len()),
    }
}

fn complex(name: &str, parts: &[Ball]) -> Result<ComplexBall, Failure> {
    let pairs = parts.chunks(2).map(|z| ComplexBall { re: z[0].clone(), im: z[1].clone() });
    match (name, &Vec::from_iter(pairs)[..]) {
        ("exp", [z]) => z.exp(),
        ("log", [z]) => z.log(),
        ("sin", [z]) => z.sin(),
        ("cos", [z]) => z.cos(),
        ("mul", [z, w]) => Ok(z * w),
        ("pow", [z, w]) => z.pow(w),
        _ => panic!("no complex function `{name}` of {} parts", parts.len()),
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut out = BufWriter::new(std::io::stdout().lock());
    for line in std::io::stdin().lines() {
        let line = line?;
        let words = Vec::from_iter(line.split(' '));
        let (name, precision) = (words[0], words[1].parse()?);
        let mut operands = Vec::new();
        for ends in words[2..].chunks(3) {
            let exponent = ends[2].parse()?;
            let end = |text: &str| text.parse().map(|end| Ball::dyadic(end, exponent, precision));
            operands.push(end(ends[0])?.hull(&end(ends[1])?));
        }
        let results = match name.strip_prefix("complex-") {
            Some(name) => complex(name, &operands).map(|z| vec![z.re, z.im]),
            None => real(name, precision, &operands).map(|x| vec![x]),
        };
        for ball in results.iter().flatten() {
            let scale = i64::from(precision) + 2 - ball.magnitude();
            let (low, high) = ball.fixed_point(scale)?;
            write!(out, "{low} {high} {} ", -scale)?;
        }
        writeln!(out, "{}", results.err().map(|why| format!("{why:?}")).unwrap_or_default())?;
    }
    Ok(out.flush()?)
}
