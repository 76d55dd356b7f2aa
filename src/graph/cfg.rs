//! The reachable blocks of a graph: their order, loops and frequencies.

use std::ops::Range;

use cranelift_entity::SecondaryMap;

use super::{BlockId, Graph, LoopOrder};
use crate::Bailout;

/// The most trips that a loop is credited with.
const MAX_TRIPS: f64 = 10_000.0;

/// What an edge that was never taken is credited with, so that the blocks behind it still compare.
const LEAST_PROBABILITY: f64 = 1e-9;

pub struct Cfg {
    pub order: LoopOrder,
    /// The same order, as ids.
    pub blocks: Vec<BlockId>,
    position: SecondaryMap<BlockId, u32>,
    /// The innermost loop around each block, by its header. That of a header is its own.
    header: SecondaryMap<BlockId, Option<BlockId>>,
    /// How often each block runs for one entry to the graph.
    pub frequency: SecondaryMap<BlockId, f64>,
}

impl Cfg {
    pub fn new(graph: &Graph) -> Result<Self, Bailout> {
        let order = LoopOrder::new(graph.blocks.len(), |block| {
            // Reversed, so that a block's first successor comes first in the order.
            graph[BlockId(block)].successors.iter().rev().map(|successor| successor.block.0)
        })?;
        let blocks: Vec<_> = order.blocks.iter().map(|&block| BlockId(block)).collect();
        let (mut position, mut header) = (SecondaryMap::new(), SecondaryMap::new());
        for (index, &block) in blocks.iter().enumerate() {
            position[block] = index as u32;
            for &inside in order.loop_at(index).map_or(&[][..], |body| &blocks[body]) {
                header[inside] = Some(block);
            }
        }
        let mut cfg = Cfg { order, blocks, position, header, frequency: SecondaryMap::new() };
        cfg.estimate_frequencies(graph);
        Ok(cfg)
    }

    pub fn position(&self, block: BlockId) -> usize {
        self.position[block] as usize
    }

    pub fn innermost_loop(&self, block: BlockId) -> Option<BlockId> {
        self.header[block]
    }

    /// The blocks of the loop that starts at `header`, in order. Empty if no loop does.
    pub fn loop_blocks(&self, header: BlockId) -> &[BlockId] {
        &self.blocks[self.order.loop_at(self.position(header)).unwrap_or_default()]
    }

    pub fn loop_contains(&self, header: BlockId, block: BlockId) -> bool {
        self.order.loop_at(self.position(header)).is_some_and(|body| body.contains(&self.position(block)))
    }

    /// Finds the trips of each loop, inner ones first, and then runs the whole graph (Wu and Larus, 1994).
    fn estimate_frequencies(&mut self, graph: &Graph) {
        let mut trips = SecondaryMap::with_default(1.0);
        for start in (0..self.blocks.len()).rev() {
            if let Some(body) = self.order.loop_at(start) {
                let returning = self.propagate(graph, body, &trips);
                trips[self.blocks[start]] = 1.0 / (1.0 - returning).max(1.0 / MAX_TRIPS);
            }
        }
        self.propagate(graph, 0..self.blocks.len(), &trips);
    }

    /// Enters a region once, and gives how often control comes back to its start.
    fn propagate(&mut self, graph: &Graph, region: Range<usize>, trips: &SecondaryMap<BlockId, f64>) -> f64 {
        for &block in &self.blocks[region.clone()] {
            self.frequency[block] = 0.0;
        }
        self.frequency[self.blocks[region.start]] = 1.0;
        let mut returning = 0.0;
        for position in region.clone() {
            let block = self.blocks[position];
            self.frequency[block] *= trips[block];
            for successor in &graph[block].successors {
                let flow = self.frequency[block] * f64::from(successor.probability).max(LEAST_PROBABILITY);
                match self.position(successor.block) {
                    to if to == region.start => returning += flow,
                    to if to > position && to < region.end => self.frequency[successor.block] += flow,
                    _ => {}
                }
            }
        }
        returning
    }
}
