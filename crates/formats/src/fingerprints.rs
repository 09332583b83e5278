//! Chemical fingerprints in the FPS format: a line of hexadecimal digits and a name for each.

use crate::error::quoted;
use crate::{Error, Result};

/// Bit vectors of one length, with their names.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fingerprints {
    /// The number of bits in each.
    pub bits: usize,
    /// The name of each.
    pub ids: Vec<String>,
    /// `bits.div_ceil(64)` words for each. Bit k is bit `k % 64` of word `k / 64`; the rest are 0.
    pub words: Vec<u64>,
}

impl Fingerprints {
    /// The words of one fingerprint.
    pub fn get(&self, index: usize) -> &[u64] {
        let width = self.bits.div_ceil(64);
        &self.words[index * width..][..width]
    }

    /// The bits of one fingerprint after another.
    pub fn all_bits(&self) -> impl Iterator<Item = bool> {
        let each = (0..self.ids.len()).map(|index| self.get(index));
        each.flat_map(|words| (0..self.bits).map(|k| words[k / 64] >> (k % 64) & 1 == 1))
    }

    /// The format's header is optional, so the extension counts too.
    pub(crate) fn is_fps(name: &str, text: &str) -> bool {
        text.starts_with("#FPS") || name.to_lowercase().ends_with(".fps")
    }

    pub(crate) fn parse(name: &str, text: &str) -> Result<Self> {
        let mut all = Self { bits: 0, ids: Vec::new(), words: Vec::new() };
        for (number, line) in crate::table::numbered_lines(text) {
            all.add_line(line.trim()).map_err(|cause| Error::new(name, cause).on_line(number))?;
        }
        if all.ids.is_empty() {
            return Err(Error::new(name, "there are no fingerprints"));
        }
        Ok(all)
    }

    fn add_line(&mut self, line: &str) -> std::result::Result<(), String> {
        if let Some(count) = line.strip_prefix("#num_bits=") {
            let bits = count.trim().parse().map_err(|_| "num_bits is not a whole number")?;
            if !self.ids.is_empty() && bits != self.bits {
                return Err(format!("num_bits changes from {} to {bits}", self.bits));
            }
            self.bits = bits;
        }
        if line.is_empty() || line.starts_with('#') {
            return Ok(());
        }
        let (hex, rest) = line.split_once(['\t', ' ']).unwrap_or((line, ""));
        if self.bits == 0 {
            self.bits = 4 * hex.len();
        }
        let digits = 2 * self.bits.div_ceil(8);
        if hex.len() != digits {
            let (bits, found) = (self.bits, hex.len());
            return Err(format!("{bits} bits take {digits} hexadecimal digits, not {found}"));
        }
        for chunk in hex.as_bytes().chunks(16) {
            let mut word = 0;
            for (k, &digit) in chunk.iter().enumerate() {
                let value = char::from(digit).to_digit(16);
                let value = value.ok_or_else(|| format!("{} is not hexadecimal", quoted(hex)))?;
                // Bytes run from the lowest, and each is written high digit first.
                word |= u64::from(value) << (4 * (k ^ 1));
            }
            self.words.push(word);
        }
        let used = self.bits % 64;
        if used != 0 && self.words.last().is_some_and(|last| last >> used != 0) {
            return Err(format!("a bit past the first {} is set", self.bits));
        }
        self.ids.push(rest.trim().split('\t').next().unwrap_or_default().to_owned());
        Ok(())
    }
}
