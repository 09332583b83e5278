//! Values in a TOML file that know their place, so that every error can point at one.

use std::ops::Range;

use exact::Rational;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use crate::SyntaxError;

/// A parsed TOML file.
pub struct Document<'a> {
    text: &'a str,
    root: Spanned<DeValue<'a>>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self, SyntaxError> {
        crate::limit_exponents(text)?;
        let table = DeTable::parse(text).map_err(|error| placed(text, &error, 0..0))?;
        Ok(Self { text, root: Spanned::new(0..0, DeValue::Table(table.into_inner())) })
    }

    /// The table of the whole file.
    pub fn root(&self) -> Field<'_> {
        Field { text: self.text, value: &self.root }
    }
}

fn placed(text: &str, error: &toml::de::Error, otherwise: Range<usize>) -> SyntaxError {
    SyntaxError::new(text, error.span().unwrap_or(otherwise), error.message().trim_end())
}

/// One value of a [`Document`].
#[derive(Clone, Copy)]
pub struct Field<'a> {
    text: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Field<'a> {
    /// An error that points at this value.
    pub fn error(self, message: impl ToString) -> SyntaxError {
        SyntaxError::new(self.text, self.value.span(), message.to_string())
    }

    fn table(self) -> Result<&'a DeTable<'a>, SyntaxError> {
        self.value.get_ref().as_table().ok_or_else(|| self.error("expected a table"))
    }

    /// Refuses a table with any key but these.
    pub fn allow(self, keys: &[&str]) -> Result<(), SyntaxError> {
        let unknown = self.table()?.keys().find(|key| !keys.contains(&key.get_ref().as_ref()));
        unknown.map_or(Ok(()), |key| {
            let message =
                format!("unknown key `{}`; the keys here are {}", key.get_ref(), keys.join(", "));
            Err(SyntaxError::new(self.text, key.span(), message))
        })
    }

    /// The keys and values of a table, by key.
    pub fn entries(self) -> Result<Vec<(&'a str, Self)>, SyntaxError> {
        let entries = self.table()?.iter();
        Ok(entries.map(|(key, value)| (key.get_ref().as_ref(), Self { value, ..self })).collect())
    }

    /// The value of a key, if this is a table that has it.
    pub fn get(self, key: &str) -> Option<Self> {
        Some(Self { value: self.value.get_ref().as_table()?.get(key)?, ..self })
    }

    /// The value of a key that must be there.
    pub fn need(self, key: &str) -> Result<Self, SyntaxError> {
        self.table()?;
        self.get(key).ok_or_else(|| self.error(format!("the key `{key}` is missing")))
    }

    /// The items of an array. Any other value counts as an array of itself.
    pub fn items(self) -> Vec<Self> {
        match self.value.get_ref() {
            DeValue::Array(items) => items.iter().map(|value| Self { value, ..self }).collect(),
            _ => vec![self],
        }
    }

    /// Reads each item of a key's value. A missing key has none.
    pub fn each<T>(
        self,
        key: &str,
        read: impl FnMut(Self) -> Result<T, SyntaxError>,
    ) -> Result<Vec<T>, SyntaxError> {
        self.get(key).map(Self::items).unwrap_or_default().into_iter().map(read).collect()
    }

    /// A string, or a decimal number as it is spelt, so that `0.1` stays exactly 1/10.
    pub fn text(self) -> Result<&'a str, SyntaxError> {
        match self.value.get_ref() {
            DeValue::String(text) => Ok(text),
            DeValue::Integer(number) if number.radix() == 10 => Ok(number.as_str()),
            DeValue::Float(number) => Ok(number.as_str()),
            _ => Err(self.error("expected text in quotes, or a decimal number")),
        }
    }

    /// Reads the text with one of this crate's parsers, and places its error in the file.
    pub fn parse<T>(
        self,
        parser: impl FnOnce(&str) -> Result<T, SyntaxError>,
    ) -> Result<T, SyntaxError> {
        let (inner, span) = (self.text()?, self.value.span());
        parser(inner).map_err(|error| match self.text[span.clone()].find(&error.text) {
            Some(offset) => {
                let start = span.start + offset;
                SyntaxError::new(
                    self.text,
                    start + error.span.start..start + error.span.end,
                    error.message,
                )
            }
            // An escape in the string has moved its characters.
            None => self.error(error.message),
        })
    }

    /// A formula.
    pub fn formula(self) -> Result<check::Expr, SyntaxError> {
        self.parse(crate::formula)
    }

    /// An integer, decimal or fraction.
    pub fn rational(self) -> Result<Rational, SyntaxError> {
        exact::rational::parse(self.text()?).map_err(|why| self.error(format!("this is {why}")))
    }

    /// The value as any type that serde reads.
    pub fn to<T: serde::Deserialize<'a>>(self) -> Result<T, SyntaxError> {
        T::deserialize(ValueDeserializer::from(self.value.clone()))
            .map_err(|error| placed(self.text, &error, self.value.span()))
    }
}
