//! Points with real coordinates.

use crate::Error;

/// A borrowed set of points, every coordinate of which is finite.
#[derive(Clone, Copy, Debug)]
pub struct Points<'a> {
    coordinates: &'a [f64],
    dimension: usize,
}

impl<'a> Points<'a> {
    /// `coordinates` holds one point after another.
    pub fn new(coordinates: &'a [f64], dimension: usize) -> Result<Self, Error> {
        if dimension == 0 {
            return Err(Error::NoCoordinates);
        }
        let (count, rest) = (coordinates.len() / dimension, coordinates.len() % dimension);
        if rest != 0 {
            return Err(Error::NotFinite { point: count + 1, coordinate: rest + 1 });
        }
        // A loop that cannot stop early becomes vector code.
        let is_finite = coordinates.iter().fold(true, |all, value| all & value.is_finite());
        if !is_finite {
            let at = coordinates.iter().take_while(|value| value.is_finite()).count();
            return Err(Error::NotFinite {
                point: at / dimension + 1,
                coordinate: at % dimension + 1,
            });
        }
        Ok(Self { coordinates, dimension })
    }

    /// The number of points.
    pub fn len(&self) -> usize {
        self.coordinates.len() / self.dimension
    }

    pub fn is_empty(&self) -> bool {
        self.coordinates.is_empty()
    }

    /// The number of coordinates of each.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// The point of that index, counted from 0.
    pub fn point(&self, index: usize) -> &'a [f64] {
        &self.coordinates[index * self.dimension..][..self.dimension]
    }

    pub fn iter(&self) -> impl Iterator<Item = &'a [f64]> + use<'a> {
        self.coordinates.chunks_exact(self.dimension)
    }
}
