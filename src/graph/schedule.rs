//! Gives each live node a place: as early as possible for phases, or where it is cheapest for the backend.

use cranelift_entity::SecondaryMap;

use super::{BlockId, Cfg, Graph, Usage};
use crate::Bailout;
use crate::nodes::{NodeId, Op, Placement};

/// A node moves up only into a block that runs this much less often, since moving up costs a register.
const HOISTING_GAIN: f64 = 1.5;

pub struct Schedule {
    pub cfg: Cfg,
    pub usage: Usage,
    /// The live phis of each block.
    pub phis: SecondaryMap<BlockId, Vec<NodeId>>,
    /// Its other live nodes, each after its inputs.
    pub nodes: SecondaryMap<BlockId, Vec<NodeId>>,
    pub block_of: SecondaryMap<NodeId, BlockId>,
}

impl Schedule {
    /// Puts each floating node right after the last fixed node that it depends on. What a phase knows at that
    /// point holds at all the node's uses.
    pub fn early(graph: &Graph) -> Result<Self, Bailout> {
        let mut schedule = Schedule::of_fixed_nodes(graph)?;
        let fixed: Vec<NodeId> =
            schedule.cfg.blocks.iter().flat_map(|&block| &schedule.nodes[block]).copied().collect();
        // A node's inputs lie on one path of the dominator tree, so the last in this order is the deepest.
        let mut rank = SecondaryMap::<NodeId, u32>::with_capacity(graph.nodes.len());
        for (index, &node) in fixed.iter().enumerate() {
            rank[node] = index as u32;
            if graph[node].op == Op::Begin {
                schedule.phis[schedule.block_of[node]].iter().for_each(|&phi| rank[phi] = index as u32);
            }
        }
        let mut floating: Vec<NodeId> = schedule.floating(graph).collect();
        for &node in &floating {
            rank[node] = graph[node].inputs.iter().map(|&input| rank[input]).max().unwrap_or(0);
        }
        floating.sort_by_key(|&node| rank[node]);
        schedule.cfg.blocks.iter().for_each(|&block| schedule.nodes[block].clear());
        let mut floating = floating.into_iter().peekable();
        for node in fixed {
            let block = schedule.block_of[node];
            schedule.nodes[block].push(node);
            while let Some(next) = floating.next_if(|&next| rank[next] == rank[node]) {
                schedule.block_of[next] = block;
                schedule.nodes[block].push(next);
            }
        }
        Ok(schedule)
    }

    /// Puts each floating node in the least frequent block between its inputs and its uses (Click, 1995), which
    /// hoists it out of loops and sinks it into cold paths. There it stands right before its first use.
    pub fn late(graph: &Graph) -> Result<Self, Bailout> {
        let mut schedule = Schedule::of_fixed_nodes(graph)?;
        let floating: Vec<NodeId> = schedule.floating(graph).collect();
        let dominators = &graph.dominators;
        for &node in &floating {
            let inputs = graph[node].inputs.iter().map(|&input| schedule.block_of[input]);
            schedule.block_of[node] = inputs.max_by_key(|&block| dominators.depth(block)).unwrap_or(BlockId::ENTRY);
        }

        let mut latest = SecondaryMap::<NodeId, Option<BlockId>>::with_capacity(graph.nodes.len());
        let used_in = |latest: &mut SecondaryMap<_, Option<_>>, node: NodeId, block| {
            if graph[node].op.placement() == Placement::Floating {
                latest[node] = Some(latest[node].map_or(block, |other| dominators.common(other, block)));
            }
        };
        for &block in &schedule.cfg.blocks {
            for &phi in &schedule.phis[block] {
                let edges = graph[phi].inputs.iter().zip(&graph[block].predecessors);
                edges.for_each(|(&input, &from)| used_in(&mut latest, input, from));
            }
            for &node in &schedule.nodes[block] {
                graph[node].inputs.iter().for_each(|&input| used_in(&mut latest, input, block));
            }
        }
        for &node in floating.iter().rev() {
            let block = schedule.cheapest(graph, schedule.block_of[node], latest[node].expect("a live node is used"));
            schedule.block_of[node] = block;
            graph[node].inputs.iter().for_each(|&input| used_in(&mut latest, input, block));
        }
        schedule.order_blocks(graph, &floating);
        Ok(schedule)
    }

    fn of_fixed_nodes(graph: &Graph) -> Result<Self, Bailout> {
        let cfg = Cfg::new(graph)?;
        let usage = Usage::new(graph, &cfg);
        let (mut phis, mut nodes) = (SecondaryMap::new(), SecondaryMap::new());
        let mut block_of = SecondaryMap::with_capacity(graph.nodes.len());
        for &block in &cfg.blocks {
            let mut live = |all: &[NodeId]| -> Vec<_> {
                all.iter()
                    .copied()
                    .filter(|&node| usage.is_live(node))
                    .inspect(|&node| block_of[node] = block)
                    .collect()
            };
            phis[block] = live(&graph[block].phis);
            nodes[block] = live(&graph[block].nodes);
        }
        Ok(Schedule { cfg, usage, phis, nodes, block_of })
    }

    /// The live floating nodes, each after its inputs.
    fn floating(&self, graph: &Graph) -> impl Iterator<Item = NodeId> {
        graph.nodes.keys().filter(|&node| self.usage.is_live(node) && graph[node].op.placement() == Placement::Floating)
    }

    /// Only a loop makes a block more frequent than its dominators, so only the blocks that enter loops are tried.
    fn cheapest(&self, graph: &Graph, earliest: BlockId, latest: BlockId) -> BlockId {
        let (mut best, mut block) = (latest, latest);
        while let Some(header) = self.cfg.innermost_loop(block) {
            if graph.dominators.depth(header) <= graph.dominators.depth(earliest) {
                break;
            }
            block = graph.dominators.parent(header);
            if self.cfg.frequency[block] * HOISTING_GAIN < self.cfg.frequency[best] {
                best = block;
            }
        }
        best
    }

    fn order_blocks(&mut self, graph: &Graph, floating: &[NodeId]) {
        let mut waiting = SecondaryMap::<NodeId, bool>::with_capacity(graph.nodes.len());
        let mut by_block = SecondaryMap::<BlockId, Vec<NodeId>>::new();
        for &node in floating {
            by_block[self.block_of[node]].push(node);
        }
        let mut stack = Vec::new();
        for &block in &self.cfg.blocks {
            let mut fixed = std::mem::take(&mut self.nodes[block]);
            let terminator = fixed.pop_if(|&mut node| graph[node].op.placement() == Placement::Terminator);
            by_block[block].iter().for_each(|&node| waiting[node] = true);
            // What only later blocks use comes before the terminator's operands, so that a comparison is next to
            // its branch.
            let tested = terminator.and_then(|node| graph[node].inputs.first());
            let leaving = by_block[block].iter().filter(|&node| Some(node) != tested);
            for &root in fixed.iter().chain(leaving).chain(&terminator) {
                if graph[root].op.placement() != Placement::Floating || std::mem::take(&mut waiting[root]) {
                    stack.push((root, 0));
                }
                while let Some((node, next)) = stack.pop() {
                    let Some(&input) = graph[node].inputs.get(next) else {
                        self.nodes[block].push(node);
                        continue;
                    };
                    stack.push((node, next + 1));
                    if std::mem::take(&mut waiting[input]) {
                        stack.push((input, 0));
                    }
                }
            }
        }
    }
}
