//! What can be said of a graph's phis once its loops are closed: which are redundant, and what they can hold.

use cranelift_entity::SecondaryMap;

use crate::graph::{BlockId, Graph, Schedule};
use crate::host::Host;
use crate::nodes::{Binary, NodeId, Op, Range, Stamp};

pub struct Phis {
    /// For a phi that has one value on all edges, or keeps it round its loop, that value.
    same_as: SecondaryMap<NodeId, Option<NodeId>>,
    stamps: SecondaryMap<NodeId, Option<Stamp>>,
}

impl Phis {
    pub fn new(graph: &Graph, schedule: &Schedule, host: &dyn Host) -> Self {
        let mut phis = Phis { same_as: SecondaryMap::new(), stamps: SecondaryMap::new() };
        // The builder has already done both for a graph without loops.
        if schedule.cfg.blocks.iter().any(|&block| schedule.cfg.innermost_loop(block).is_some()) {
            let blocks = schedule.cfg.blocks.iter();
            let all: Vec<_> =
                blocks.flat_map(|&block| schedule.phis[block].iter().map(move |&phi| (block, phi))).collect();
            while phis.find_redundant(graph, &all) {}
            while phis.widen_references(graph, host, &all) {}
            for &(block, phi) in all.iter().filter(|&&(block, _)| schedule.cfg.innermost_loop(block) == Some(block)) {
                if let Some(range) = phis.induction_range(graph, block, phi) {
                    phis.stamps[phi] = Some(Stamp::integer(graph.kind(phi), range));
                }
            }
        }
        phis
    }

    pub fn is_redundant(&self, phi: NodeId) -> bool {
        self.same_as[phi].is_some()
    }

    pub fn stamp(&self, graph: &Graph, host: &dyn Host, phi: NodeId) -> Stamp {
        self.stamps[phi].map_or(graph[phi].stamp, |inferred| inferred.intersection(host, graph[phi].stamp))
    }

    pub fn resolve(&self, node: NodeId) -> NodeId {
        std::iter::successors(Some(node), |&node| self.same_as[node]).last().unwrap_or(node)
    }

    /// One round. Each that finds something removes a phi, so the rounds end.
    fn find_redundant(&mut self, graph: &Graph, all: &[(BlockId, NodeId)]) -> bool {
        let mut found = false;
        for &(_, phi) in all {
            let mut others = graph[phi].inputs.iter().map(|&input| self.resolve(input)).filter(|&input| input != phi);
            let only = others.next().filter(|&first| others.all(|other| other == first));
            if only.is_some() && !self.is_redundant(phi) {
                (self.same_as[phi], found) = (only, true);
            }
        }
        found
    }

    /// One optimistic round: a phi that has no stamp yet adds nothing. Stamps only widen, along superclass chains.
    fn widen_references(&mut self, graph: &Graph, host: &dyn Host, all: &[(BlockId, NodeId)]) -> bool {
        let mut widened = false;
        for &(block, phi) in all.iter().filter(|&&(_, phi)| graph[phi].stamp.object().is_some()) {
            let incoming = graph[phi].inputs.iter().zip(&graph[block].predecessors).filter_map(|(&input, &from)| {
                let known = graph.stamp_at(input, from);
                if graph[input].op == Op::Phi {
                    Some(self.stamps[input]?.intersection(host, known))
                } else {
                    Some(known)
                }
            });
            let stamp = self.stamps[phi].into_iter().chain(incoming).reduce(|a, b| a.union(host, b));
            widened |= std::mem::replace(&mut self.stamps[phi], stamp) != stamp;
        }
        widened
    }

    /// The range of a loop phi. A counter that cannot wrap never passes its start in the other direction.
    fn induction_range(&self, graph: &Graph, header: BlockId, phi: NodeId) -> Option<Range> {
        let mut edges = graph[phi].inputs.iter().zip(&graph[header].predecessors);
        let start = edges.next().and_then(|(&input, &from)| graph.stamp_at(input, from).range())?;
        let all = Range::all(graph.kind(phi));
        edges.try_fold(start, |range, (&input, &from)| {
            let (input, next) = (self.resolve(input), graph.stamp_at(input, from).range()?);
            let step = graph.operands_of(input, Op::Binary(Binary::Add));
            let step = step.and_then(|[base, step]| graph.integer(step).filter(|_| self.resolve(base) == phi));
            let before = graph.stamp_at(phi, from).range()?;
            // With one back edge, a bound on the start and on the next value bounds the phi too.
            let before = if graph[phi].inputs.len() == 2 { before.intersection(start.union(next)) } else { before };
            Some(match step {
                _ if input == phi => range,
                Some(step @ 1..) if before.high <= all.high - step => Range::new(range.low, range.high.max(next.high)),
                Some(step @ ..=0) if before.low >= all.low - step => Range::new(range.low.min(next.low), range.high),
                _ => range.union(next),
            })
        })
    }
}
