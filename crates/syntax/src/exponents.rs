//! The limit on the digits that all the exponents of a text stand for.

use exact::rational::MAX_DIGITS;

use crate::SyntaxError;

const MAX_TOTAL: usize = 2_000_000;

/// Refuses a text whose exponents of 1,000 and more come to too many digits, before any is worked
/// out. Smaller ones cost little, and one that is too large by itself has a message of its own.
pub fn limit_exponents(text: &str) -> Result<(), SyntaxError> {
    let mut total = 0;
    for (at, _) in text.match_indices(['e', 'E']) {
        let rest = text[at + 1..].trim_start_matches(['+', '-']);
        let digits = &rest[..rest.bytes().take_while(u8::is_ascii_digit).count()];
        total += digits.parse().ok().filter(|size| (1000..=MAX_DIGITS).contains(size)).unwrap_or(0);
        if total > MAX_TOTAL {
            let cause = "the exponents together are past the limit of 2,000,000 digits";
            return Err(SyntaxError::new(text, at..text.len() - rest.len() + digits.len(), cause));
        }
    }
    Ok(())
}
