//! How numbers are written in results and messages.

/// The fewest digits that read back, with an exponent only where it saves zeros.
pub fn shortest(x: f64) -> String {
    if x == 0.0 || (1e-4..1e9).contains(&x.abs()) {
        (x + 0.0).to_string()
    } else {
        format!("{x:e}")
    }
}

/// The number rounded to this many digits after its first.
pub(crate) fn rounded(x: f64, places: usize) -> String {
    shortest(format!("{x:.places$e}").parse().unwrap_or(x))
}

/// Six significant digits.
pub(crate) fn short(x: f64) -> String {
    rounded(x, 5)
}
