//! Which nodes matter, and how often each is used.

use cranelift_entity::SecondaryMap;

use super::{Cfg, Graph};
use crate::nodes::{NodeId, Placement};

pub struct Usage {
    uses: SecondaryMap<NodeId, u32>,
}

impl Usage {
    pub fn new(graph: &Graph, cfg: &Cfg) -> Self {
        let mut uses = SecondaryMap::with_capacity(graph.nodes.len());
        uses.resize(graph.nodes.len());
        let fixed = cfg.blocks.iter().flat_map(|&block| &graph[block].nodes).copied();
        let mut work: Vec<_> = fixed.filter(|&node| graph[node].op.placement() != Placement::Removable).collect();
        for &node in &work {
            uses[node] = 1;
        }
        while let Some(node) = work.pop() {
            for &input in &graph[node].inputs {
                uses[input] += 1;
                if uses[input] == 1 {
                    work.push(input);
                }
            }
        }
        Usage { uses }
    }

    pub fn is_live(&self, node: NodeId) -> bool {
        self.uses[node] > 0
    }

    /// The number of inputs of live nodes that name a floating node, a phi or a removable node.
    pub fn count(&self, node: NodeId) -> u32 {
        self.uses[node]
    }
}
