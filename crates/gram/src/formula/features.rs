//! Whatever a formula takes from one point alone, computed once for each point.

use std::collections::HashMap;
use std::ops::Range;
use std::slice;

use rayon::prelude::*;

use super::graph::{Graph, Id, Node, Uses};
use super::lanes::{self, Operand::ByColumn};
use crate::tiles::{Line, SIDE};
use crate::{Error, Memory, Points};

/// About how many values are worth another thread.
const THREAD_VALUES: usize = 1 << 16;

/// The nodes that are kept for each point of one set.
#[derive(Default)]
pub struct Features {
    ids: Vec<Id>,
    runs: HashMap<Vec<Id>, usize>,
}

impl Features {
    pub fn count(&self) -> usize {
        self.ids.len()
    }

    /// The places of these nodes, which are side by side.
    pub fn run(&mut self, ids: Vec<Id>) -> Range<usize> {
        let count = ids.len();
        let start = *self.runs.entry(ids).or_insert_with_key(|ids| {
            self.ids.extend(ids);
            self.ids.len() - count
        });
        start..start + count
    }

    /// The values for each panel of `WIDTH` points, then each feature. The last point pads the last
    /// tile. A value that is undefined is an error.
    pub fn panels<const WIDTH: usize>(
        &self,
        graph: &Graph,
        side: Uses,
        points: Points,
    ) -> Result<Memory, Error> {
        let in_tile = SIDE * self.count();
        let mut panels = Memory::new(points.len().div_ceil(SIDE) * in_tile)?;
        let coordinate = |&id: &Id| match graph.nodes[id] {
            Node::X(k) | Node::Y(k) => Some(k),
            _ => None,
        };
        if let Some(wanted) = self.ids.iter().map(coordinate).collect::<Option<Vec<_>>>() {
            let in_panel = (WIDTH * wanted.len()).max(1);
            let all = panels.par_chunks_mut(in_panel).with_min_len(THREAD_VALUES / in_panel + 1);
            all.enumerate().for_each(|(k, panel)| gather::<WIDTH>(points, k, &wanted, panel));
            return Ok(panels);
        }

        // The values of a tile's points are their coordinates, then those of these nodes.
        let (mut nodes, mut place) = (Vec::new(), vec![0; graph.nodes.len()]);
        for (id, node) in graph.nodes.iter().enumerate() {
            match *node {
                Node::X(k) | Node::Y(k) => place[id] = k,
                _ if graph.uses[id] == side || graph.uses[id] == Uses::Neither => {
                    place[id] = points.dimension() + nodes.len();
                    nodes.push(node.renumbered(|a| place[a]));
                }
                _ => {}
            }
        }
        let lines = points.dimension() + nodes.len();

        let coordinates: Vec<usize> = (0..points.dimension()).collect();
        let fill = |values: &mut Vec<Line>, (tile, panels): (usize, &mut [f64])| {
            gather::<SIDE>(points, tile, &coordinates, Line::flat_mut(values));
            evaluate(graph, &nodes, values);
            let panels: &mut [[f64; WIDTH]] = panels.as_chunks_mut().0;
            let mut undefined = [false; SIDE];
            for (feature, &id) in self.ids.iter().enumerate() {
                let Line(line) = &values[place[id]];
                for (panel, part) in line.as_chunks().0.iter().enumerate() {
                    panels[panel * self.count() + feature] = *part;
                }
                undefined.iter_mut().zip(line).for_each(|(any, value)| *any |= value.is_nan());
            }
            undefined.iter().position(|&any| any).map(|lane| tile * SIDE + lane)
        };
        let tiles = panels.par_chunks_mut(in_tile).enumerate();
        let tiles = tiles.with_min_len(THREAD_VALUES / (SIDE * lines) + 1);
        match tiles.map_init(|| vec![Line::ZERO; lines], fill).flatten().min() {
            Some(point) if side == Uses::X => Err(Error::Undefined { row: point + 1, column: 1 }),
            Some(point) => Err(Error::Undefined { row: 1, column: point + 1 }),
            None => Ok(panels),
        }
    }
}

/// Writes each `wanted` coordinate of the `WIDTH` points of a panel, padded with the last point.
fn gather<const WIDTH: usize>(points: Points, panel: usize, wanted: &[usize], out: &mut [f64]) {
    let lanes: [&[f64]; WIDTH] =
        std::array::from_fn(|lane| points.point((panel * WIDTH + lane).min(points.len() - 1)));
    // Eight points at a time fill whole cache lines, and are few enough for their reads to be foreseen.
    for (group, eight) in lanes.as_chunks::<8>().0.iter().enumerate() {
        for (line, &k) in out.as_chunks_mut::<WIDTH>().0.iter_mut().zip(wanted) {
            line.as_chunks_mut().0[group] = eight.map(|point| point[k]);
        }
    }
}

/// Computes the last of `values`, one for each node, from those before.
fn evaluate(graph: &Graph, nodes: &[Node], values: &mut [Line]) {
    for (id, node) in (values.len() - nodes.len()..).zip(nodes) {
        let (known, out) = values[..=id].split_at_mut(id);
        match *node {
            Node::Constant(bits) => out[0].0.fill(f64::from_bits(bits)),
            Node::Unary(op, a) => lanes::unary(op, slice::from_ref(&known[a]), out),
            Node::Binary(op, [a, b]) => {
                lanes::binary(op, ByColumn(&known[a]), ByColumn(&known[b]), out);
            }
            Node::Curve(k, a) => lanes::curve(&graph.curves[k], slice::from_ref(&known[a]), out),
            Node::X(_) | Node::Y(_) | Node::Contraction(..) => {
                unreachable!("not a step on one point")
            }
        }
    }
}
