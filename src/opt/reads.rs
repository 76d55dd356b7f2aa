//! Read elimination: a load yields what the slot was last seen to hold.
//!
//! Before a loop, its invariant guards and loads are hoisted. A slot that the loop changes only by its own stores, or
//! on rare paths, is carried round it in a phi, and is read again on those paths.

use super::convert_to_selects;
use super::invariants::hoist;
use crate::Bailout;
use crate::builder::{Arrival, Builder, Pass, Rewriter, Source, rewrite};
use crate::graph::{BlockId, Graph, Inputs};
use crate::host::Host;
use crate::nodes::{Access, Location, NodeId, Op, Stamp};
use crate::speculation::FailureLog;

/// How many slots are remembered at once. The oldest is forgotten first.
const MAX_KNOWN: usize = 48;

/// A path with less than this share of a loop's trips may reload what is carried round it.
const RARE_SHARE: f64 = 0.1;

pub fn eliminate_reads(graph: &Graph, host: &dyn Host, log: &FailureLog) -> Result<Graph, Bailout> {
    rewrite(&Source::new(graph, host)?, &mut Reads { log, carried: Vec::new(), proven: Vec::new() }, Known::default())
}

/// A slot of memory.
#[derive(Clone, PartialEq)]
pub struct Cell {
    pub access: Access,
    pub address: Inputs,
}

impl Cell {
    fn may_be(&self, graph: &Graph, other: &Cell) -> bool {
        let is_distinct =
            |node: NodeId| matches!(graph[node].op, Op::New(_) | Op::NewArray(_)) || graph.integer(node).is_some();
        let differ = |(&a, &b): (&NodeId, &NodeId)| a != b && is_distinct(a) && is_distinct(b);
        self.access.location == other.access.location && !self.address.iter().zip(&other.address).any(differ)
    }
}

#[derive(Clone, Default)]
pub struct Known(Vec<(Cell, NodeId)>);

impl Known {
    fn get(&self, cell: &Cell) -> Option<NodeId> {
        self.0.iter().find(|(known, _)| known == cell).map(|&(_, value)| value)
    }

    fn insert(&mut self, cell: Cell, value: NodeId) {
        if self.0.len() == MAX_KNOWN {
            self.0.remove(0);
        }
        self.0.push((cell, value));
    }

    pub fn load(&mut self, builder: &mut Builder, cell: &Cell, stamp: Stamp) -> NodeId {
        if let Some(value) = self.get(cell) {
            builder.assume(value, stamp);
            return value;
        }
        let value = builder.load(cell.access, &cell.address, stamp);
        self.insert(cell.clone(), value);
        value
    }
}

/// Escape analysis has run, so a new phi would put a value on the heap.
fn can_merge(host: &dyn Host, stamp: Stamp) -> bool {
    stamp.object().is_none_or(|object| !object.may_be_value(host))
}

struct Reads<'a> {
    log: &'a FailureLog,
    /// The slots that the open loops keep in registers. They can be read anywhere inside.
    carried: Vec<(Cell, Stamp)>,
    /// The old guards that a guard before one of the open loops has made needless.
    proven: Vec<NodeId>,
}

struct OpenLoop {
    new_header: BlockId,
    phis: Vec<NodeId>,
    proven_outside: usize,
}

impl Pass for Reads<'_> {
    type State = Known;
    type Loop = OpenLoop;

    fn node(&mut self, cx: &mut Rewriter, known: &mut Known, old: NodeId) -> NodeId {
        let (op, operands) = (cx.old.graph[old].op, cx.operands(old));
        match op {
            Op::Load(access) if access.location != Location::Raw => {
                return known.load(&mut cx.builder, &Cell { access, address: operands }, cx.old.graph[old].stamp);
            }
            Op::Store(access) => {
                let cell = Cell { access, address: operands[1..].into() };
                known.0.retain(|(other, _)| !other.may_be(&cx.builder.graph, &cell));
                known.insert(cell, operands[0]);
            }
            Op::Guard(expected, _) if self.proven.contains(&old) => {
                cx.builder.learn(operands[0], expected);
                return operands[0];
            }
            Op::Invoke(..) | Op::Native(_) | Op::Fence(_) | Op::Trace => {
                known.0.retain(|(cell, _)| !op.writes(cx.builder.host, cell.access.location))
            }
            _ => {}
        }
        cx.copy_with(old, &operands)
    }

    fn branch(&mut self, cx: &mut Rewriter, known: &mut Known, block: BlockId) -> Option<(BlockId, Inputs)> {
        convert_to_selects(self, cx, known, block)
    }

    fn merge(&mut self, cx: &mut Rewriter, block: BlockId, mut arrivals: Vec<Arrival<Known>>) -> Known {
        let frequency = |arrival: &Arrival<Known>| cx.old.schedule.cfg.frequency[arrival.from];
        let total: f64 = arrivals.iter().map(frequency).sum();
        for (cell, stamp) in &self.carried {
            let lacking = arrivals.iter().filter(|arrival| arrival.state.get(cell).is_none());
            if lacking.map(frequency).sum::<f64>() < total * RARE_SHARE {
                for arrival in &mut arrivals {
                    cx.builder.resume(arrival.edge);
                    arrival.state.load(&mut cx.builder, cell, *stamp);
                }
            }
        }
        cx.merge(block, &arrivals);
        let builder = &mut cx.builder;
        let merged = arrivals[0].state.0.iter().filter_map(|(cell, first)| {
            let values: Inputs = arrivals.iter().map(|arrival| arrival.state.get(cell)).collect::<Option<_>>()?;
            let merges = values.iter().all(|value| value == first)
                || values.iter().all(|&value| can_merge(builder.host, builder.graph[value].stamp));
            merges.then(|| (cell.clone(), builder.phi(&values)))
        });
        Known(merged.collect())
    }

    fn open_loop(&mut self, cx: &mut Rewriter, header: BlockId, mut entry: Arrival<Known>) -> (Known, OpenLoop) {
        let (host, graph, cfg) = (cx.builder.host, cx.old.graph, &cx.old.schedule.cfg);
        let nodes = cfg.loop_blocks(header).iter().flat_map(|&block| &graph[block].nodes).copied();
        let writers: Vec<_> = nodes
            .filter(|&node| {
                matches!(graph[node].op, Op::Store(_) | Op::Invoke(..) | Op::Native(_) | Op::Fence(_) | Op::Trace)
            })
            .collect();
        let writers_of = |location| writers.iter().copied().filter(move |&node| graph[node].op.writes(host, location));

        cx.builder.resume(entry.edge);
        let is_written = |location| writers_of(location).next().is_some();
        let (outer, proven_outside) = (self.carried.len(), self.proven.len());
        let invariants = hoist(cx, header, &entry.values, self.log, &mut entry.state, &is_written, &mut self.proven);
        for (cell, stamp) in &invariants.written {
            let spoils = |writer: NodeId| {
                let address = graph[writer].inputs.iter().skip(1).map(|&operand| invariants.value(cx, operand));
                let is_own =
                    matches!(graph[writer].op, Op::Store(_)) && address.eq(cell.address.iter().copied().map(Some));
                !is_own && cfg.frequency[cx.old.schedule.block_of[writer]] > cfg.frequency[header] * RARE_SHARE
            };
            if can_merge(host, *stamp) && !writers_of(cell.access.location).any(spoils) {
                self.carried.push((cell.clone(), *stamp));
            }
        }
        let carried = &self.carried[outer..];
        let first: Vec<_> =
            carried.iter().map(|(cell, stamp)| entry.state.load(&mut cx.builder, cell, *stamp)).collect();

        let new_header = cx.open_loop(header, &entry);
        let mut known = entry.state;
        known.0.retain(|(cell, _)| !is_written(cell.access.location));
        let phis = carried.iter().zip(first).map(|((cell, stamp), value)| {
            let phi = cx.builder.new_phi(&[value], *stamp);
            known.insert(cell.clone(), phi);
            phi
        });
        let phis = phis.collect();
        (known, OpenLoop { new_header, phis, proven_outside })
    }

    fn close_loop(
        &mut self,
        cx: &mut Rewriter,
        header: BlockId,
        open: OpenLoop,
        back_edges: Vec<Arrival<Known>>,
    ) -> Option<Arrival<Known>> {
        let carried = self.carried.split_off(self.carried.len() - open.phis.len());
        self.proven.truncate(open.proven_outside);
        for mut arrival in back_edges {
            cx.builder.resume(arrival.edge);
            let values: Vec<_> =
                carried.iter().map(|(cell, stamp)| arrival.state.load(&mut cx.builder, cell, *stamp)).collect();
            cx.continue_loop((header, open.new_header), &arrival, open.phis.iter().copied().zip(values));
        }
        None
    }
}
