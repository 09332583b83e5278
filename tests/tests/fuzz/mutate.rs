//! Damages inputs at random, in ways that get past a parser's first lines.

use std::ops::Range;

use fastrand::Rng;

use crate::seeds::mend_array;

/// Numbers at the edges of machine types and of the stated limits.
const NUMBERS: [&str; 26] = [
    "0",
    "3",
    "7",
    "32",
    "16384",
    "1048576",
    "1e-19999",
    "-0",
    "1",
    "-1",
    "2",
    "0.5",
    "1/0",
    "64",
    "255",
    "1024",
    "10000",
    "10001",
    "65536",
    "4294967295",
    "18446744073709551615",
    "1e308",
    "1e-400",
    "1e19999",
    "1e99999999999",
    "nan",
];

const MARKS: [&str; 24] = [
    "(", ")", "[", "]", "{", "}", "^", "-", "*", "/", ",", ";", ".", "\"", "'", "#", "=", " ",
    "\t", "\n", "\r", "\0", "é", "\u{feff}",
];

/// What makes a formula costly, in postfix and in infix.
const TAILS: [&str; 10] = [
    " exp",
    " 255 ^",
    " 1e19999 *",
    " 1e-300 +",
    " 9000.5 ^",
    " 1 besselk",
    " sqrt",
    "^255",
    "*1e19999",
    "+1e-300",
];

/// Runs of digits, runs of letters, and single other bytes.
fn tokens(bytes: &[u8]) -> Vec<&[u8]> {
    let alike = |a: &u8, b: &u8| {
        (a.is_ascii_digit() && b.is_ascii_digit())
            || (a.is_ascii_alphabetic() && b.is_ascii_alphabetic())
    };
    bytes.chunk_by(alike).collect()
}

/// The tokens from `at` to the bracket or quote that closes it, or that token alone.
fn group(tokens: &[&[u8]], at: usize) -> Range<usize> {
    let mut depth = 0;
    let closes = |(k, token): (usize, &&[u8])| {
        depth += i32::from(b"([{".contains(&token[0])) - i32::from(b")]}".contains(&token[0]));
        if tokens[at] == b"\"" { k > 0 && *token == b"\"" } else { depth <= 0 }
    };
    at..at + tokens[at..].iter().enumerate().position(closes).unwrap_or(0) + 1
}

/// Where the last value up to `at` starts that follows a key, and the start of one in `other` that
/// follows the same key.
fn like_values(own: &[&[u8]], at: usize, other: &[&[u8]], rng: &mut Rng) -> Option<[usize; 2]> {
    let at = (3..=at).rfind(|&k| own[k - 1] == b":" || own[k - 2] == b"=")?;
    let key = &own[at.saturating_sub(if own[at - 1] == b":" { 3 } else { 4 })..at];
    let places = (key.len()..other.len()).filter(|&k| other[..k].ends_with(key));
    Some([at, rng.choice(places.collect::<Vec<_>>())?])
}

/// One of the seeds after a few edits, which may borrow from another.
pub fn mutant(seeds: &[Vec<u8>], rng: &mut Rng) -> Vec<u8> {
    let mut own = tokens(&seeds[rng.usize(..seeds.len())]);
    let other = tokens(&seeds[rng.usize(..seeds.len())]);
    let class = |token: &[u8]| (token[0].is_ascii_digit(), token[0].is_ascii_alphabetic());
    for _ in 0..[1, 1, 1, 2, 3, 8][rng.usize(..6)] {
        if own.is_empty() {
            break;
        }
        let at = rng.usize(..own.len());
        let span = at..own.len().min(at + rng.usize(1..12));
        let from = rng.usize(..other.len());
        match rng.u8(..20) {
            0..4 => {
                let number = own[at..].iter_mut().find(|token| token[0].is_ascii_digit());
                number
                    .into_iter()
                    .for_each(|token| *token = NUMBERS[rng.usize(..NUMBERS.len())].as_bytes());
            }
            4..7 => {
                own[at] =
                    other[from..].iter().find(|t| class(t) == class(own[at])).unwrap_or(&own[at])
            }
            7 => own.insert(at, MARKS[rng.usize(..MARKS.len())].as_bytes()),
            8 => drop(own.drain(span)),
            9 => drop(own.splice(span, other[from..].iter().take(rng.usize(..20)).copied())),
            10 => drop(own.splice(span.clone(), own[span].repeat([2, 3, 300][rng.usize(..3)]))),
            11 => own.truncate(at),
            12 | 13 => {
                let end =
                    own[at..].windows(2).position(|w| w[0] == b"\"" && b",]}\n".contains(&w[1][0]));
                own.insert(at + end.unwrap_or(0), TAILS[rng.usize(..TAILS.len())].as_bytes());
            }
            14 => {
                let item = group(&own, at);
                let copies = [&own[item], &[b","]].concat().repeat([1, 40][rng.usize(..2)]);
                own.splice(at..at, copies);
            }
            _ => match like_values(&own, at, &other, rng) {
                Some([at, from]) => {
                    drop(own.splice(group(&own, at), other[group(&other, from)].to_vec()))
                }
                None => own[at] = other[from],
            },
        }
    }
    let mut bytes = own.concat();
    if !bytes.is_empty() && rng.u8(..8) == 0 {
        let at = rng.usize(..bytes.len());
        bytes[at] = rng.u8(..);
    }
    if rng.u8(..8) != 0 {
        mend_array(&mut bytes);
    }
    bytes
}
