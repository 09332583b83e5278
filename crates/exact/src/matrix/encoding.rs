//! How certificates spell matrices: one string a row, in decimal or, when large, in base64.

use std::fmt::{self, Display, Write};
use std::{borrow::Cow, marker::PhantomData, str::FromStr};

use base64::prelude::{BASE64_STANDARD, Engine};
use rayon::prelude::*;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Entries, Entry, MAX_ORDER, Malformed, Matrix, place};
use crate::work;

/// The most items in a list: one for each real row of a complex matrix.
const MAX_LIST: usize = 2 * MAX_ORDER;
/// Triangles of up to this order are written for people to read.
const READABLE_ORDER: usize = 128;

/// The rows of a lower triangle of 32-bit integers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Digits(pub Vec<Vec<i32>>);

#[derive(Serialize, Deserialize)]
struct Row<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Serialize, Deserialize)]
#[serde(transparent, bound(deserialize = "'de: 'a"))]
struct Rows<'a>(#[serde(deserialize_with = "bounded_list")] Vec<Row<'a>>);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase", bound(deserialize = "'de: 'a"))]
enum Triangle<'a> {
    Text(Rows<'a>),
    F64(Rows<'a>),
    I8(Rows<'a>),
    I16(Rows<'a>),
    I32(Rows<'a>),
    I64(Rows<'a>),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
struct Parts<'a> {
    real: Triangle<'a>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    imaginary: Option<Triangle<'a>>,
}

/// Reads a list with at most one item for each row of a matrix, and stops as soon as it is longer.
pub fn bounded_list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    struct List<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for List<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a list")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<T>, A::Error> {
            let mut all = Vec::new();
            while let Some(item) = items.next_element()? {
                if all.len() == MAX_LIST {
                    return Err(Error::custom(format!(
                        "a list passes the limit of {MAX_LIST} items"
                    )));
                }
                all.push(item);
            }
            Ok(all)
        }
    }

    deserializer.deserialize_seq(List(PhantomData))
}

fn rows(order: usize, row: impl Fn(usize) -> String + Sync) -> Rows<'static> {
    Rows((0..order).into_par_iter().map(|i| Row(row(i).into())).collect())
}

fn words(values: impl Iterator<Item = impl Display>) -> String {
    let mut text = String::new();
    values.for_each(|value| write!(text, "{value} ").expect("a string takes any text"));
    text.pop();
    text
}

fn base64<T: Copy, const N: usize>(values: &[T], bytes: impl Fn(T) -> [u8; N]) -> String {
    BASE64_STANDARD.encode(values.iter().map(|&v| bytes(v)).collect::<Vec<_>>().as_flattened())
}

/// The rows of a triangle of integers that each fit in `N` bytes.
fn narrowed<const N: usize>(all: &[i64], order: usize) -> Rows<'static> {
    let low = |value: i64| std::array::from_fn::<_, N, _>(|k| value.to_le_bytes()[k]);
    rows(order, |i| base64(&all[place(i, 0)..=place(i, i)], low))
}

impl Rows<'_> {
    /// Reads each row, which must hold one more value than the row before.
    fn read<T: Send>(
        &self,
        values: impl Fn(&str, usize) -> Result<Vec<T>, String> + Sync,
    ) -> Result<Vec<Vec<T>>, String> {
        let row = |(count, row): (usize, &Row)| {
            let detail = match values(&row.0, count + 1) {
                Ok(values) if values.len() == count + 1 => return Ok(values),
                other => other.err().unwrap_or_default(),
            };
            Err(format!("row {0} of a triangle is not {0} valid numbers{detail}", count + 1))
        };
        let rows: Vec<_> =
            work::parallel(row, |row| self.0.par_iter().enumerate().map(row).collect());
        rows.into_iter().collect()
    }

    fn words<T: FromStr<Err: Display> + Send>(&self) -> Result<Vec<Vec<T>>, String> {
        self.read(|row, count| {
            row.split(' ')
                .take(count + 1)
                .map(|word| word.parse().map_err(|why| format!(" ({why})")))
                .collect()
        })
    }

    fn base64<T: Send, const N: usize>(
        &self,
        value: impl Fn([u8; N]) -> T + Sync,
    ) -> Result<Vec<Vec<T>>, String> {
        self.read(|row, count| {
            let fits = row.len() == (N * count).div_ceil(3) * 4;
            let bytes =
                fits.then(|| BASE64_STANDARD.decode(row).ok()).flatten().unwrap_or_default();
            let (whole, rest) = bytes.as_chunks();
            rest.is_empty()
                .then(|| whole.iter().map(|&bytes| value(bytes)).collect())
                .ok_or_else(String::new)
        })
    }

    fn integers<T: Into<i64>, const N: usize>(
        &self,
        value: impl Fn([u8; N]) -> T + Sync,
    ) -> Result<Entries, String> {
        Ok(Entries::Integers(joined(self.base64(|bytes| value(bytes).into())?)))
    }
}

/// The rows end to end. Each is freed once it is copied.
fn joined<T>(rows: Vec<Vec<T>>) -> Vec<T> {
    let mut all = Vec::with_capacity(place(rows.len(), 0));
    rows.into_iter().for_each(|row| all.extend(row));
    all
}

impl Triangle<'_> {
    fn of(entries: &Entries, order: usize) -> Self {
        let row = |i: usize| place(i, 0)..place(i + 1, 0);
        match entries {
            Entries::Doubles(all) if order > READABLE_ORDER => {
                Self::F64(rows(order, |i| base64(&all[row(i)], u64::to_le_bytes)))
            }
            Entries::Integers(all) if order > READABLE_ORDER => {
                match all.iter().fold(0, |used, value| used | (value ^ value >> 63)) {
                    ..0x80 => Self::I8(narrowed::<1>(all, order)),
                    0x80..0x8000 => Self::I16(narrowed::<2>(all, order)),
                    0x8000..0x8000_0000 => Self::I32(narrowed::<4>(all, order)),
                    _ => Self::I64(narrowed::<8>(all, order)),
                }
            }
            Entries::Rationals(all) => Self::Text(rows(order, |i| words(all[row(i)].iter()))),
            _ => Self::Text(rows(order, |i| words(row(i).map(|k| Entry::from(entries.get(k)))))),
        }
    }

    fn entries(self) -> Result<Entries, String> {
        use Triangle::*;
        let (Text(rows) | F64(rows) | I8(rows) | I16(rows) | I32(rows) | I64(rows)) = &self;
        match self {
            _ if rows.0.len() > MAX_ORDER => Err(Malformed::Order.to_string()),
            Text(_) => Ok(Entries::Rationals(joined(rows.words()?))),
            F64(_) => Ok(Entries::Doubles(joined(rows.base64(u64::from_le_bytes)?))),
            I8(_) => rows.integers(i8::from_le_bytes),
            I16(_) => rows.integers(i16::from_le_bytes),
            I32(_) => rows.integers(i32::from_le_bytes),
            I64(_) => rows.integers(i64::from_le_bytes),
        }
    }
}

impl Serialize for Matrix {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let imaginary = self.imaginary.as_ref().map(|part| Triangle::of(part, self.order));
        Parts { real: Triangle::of(&self.real, self.order), imaginary }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Matrix {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Parts { real, imaginary } = Parts::deserialize(deserializer)?;
        let imaginary = imaginary.map(Triangle::entries).transpose().map_err(Error::custom)?;
        Self::new(real.entries().map_err(Error::custom)?, imaginary).map_err(Error::custom)
    }
}

impl Serialize for Digits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.len() {
            order @ ..=READABLE_ORDER => Triangle::Text(rows(order, |i| words(self.0[i].iter()))),
            order => Triangle::I32(rows(order, |i| base64(&self.0[i], i32::to_le_bytes))),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Digits {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rows = match Triangle::deserialize(deserializer)? {
            Triangle::Text(rows) => rows.words(),
            Triangle::I32(rows) => rows.base64(i32::from_le_bytes),
            _ => Err("the digits of a factor are written as text or i32".into()),
        };
        rows.map(Self).map_err(Error::custom)
    }
}
