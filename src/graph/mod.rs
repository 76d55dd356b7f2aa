//! The graph: fixed nodes on the control chains of its blocks, and floating nodes that belong to no block.
//!
//! A graph is never edited. A phase reads one and builds the next, so there are no use lists, every phase folds and
//! numbers values as it goes, and whatever a phase leaves unreachable or unused is simply not copied.

mod cfg;
mod dominators;
mod facts;
mod liveness;
mod loops;
mod notes;
mod schedule;
mod states;
mod typing;
mod usage;
mod verify;
mod writes;

use std::ops::{Index, IndexMut};

pub use cfg::Cfg;
use cranelift_entity::{PrimaryMap, entity_impl};
pub use dominators::Dominators;
pub use facts::Facts;
pub use liveness::Liveness;
pub use loops::{LoopOrder, Step};
pub use notes::{Need, Note, Notes};
use rustc_hash::FxHashMap;
pub use schedule::Schedule;
use smallvec::SmallVec;
pub use states::{frames, position_of, positions};
pub use typing::Level;
pub use usage::Usage;
pub use verify::{Flaw, verify};
pub use writes::stored_in_loop;

use crate::host::{Constant, Kind};
use crate::nodes::{NodeId, Op, Stamp};

/// A block of one graph.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(u32);
entity_impl!(BlockId, "b");

impl BlockId {
    pub(crate) const ENTRY: BlockId = BlockId(0);
}

pub type Inputs = SmallVec<[NodeId; 4]>;

pub struct Node {
    pub op: Op,
    pub inputs: Inputs,
    /// What holds for its value wherever that is computed. [`Facts`] add what holds only below some test.
    pub stamp: Stamp,
}

impl Node {
    /// The inputs without the anchor.
    pub fn operands(&self) -> &[NodeId] {
        &self.inputs[..self.inputs.len() - usize::from(self.op.is_anchored())]
    }
}

/// A stretch of the control chain. No edge leads from a block with several successors to one with several
/// predecessors, and a loop header's only entry is its first predecessor.
#[derive(Default)]
pub struct Block {
    pub phis: Vec<NodeId>,
    /// `Begin` first. A block that ends in no terminator jumps to its one successor.
    pub nodes: Vec<NodeId>,
    pub predecessors: SmallVec<[BlockId; 2]>,
    pub successors: SmallVec<[Successor; 2]>,
    /// Whether its branch goes each way in a short pattern, which a processor learns whatever the probabilities are.
    pub repeats_pattern: bool,
}

#[derive(Clone, Copy)]
pub struct Successor {
    pub block: BlockId,
    pub probability: f32,
}

#[derive(Default)]
pub struct Graph {
    pub level: Level,
    pub nodes: PrimaryMap<NodeId, Node>,
    pub blocks: PrimaryMap<BlockId, Block>,
    pub dominators: Dominators,
    pub facts: Facts,
    /// For each `Switch`, its keys in ascending order with the indices of their successors.
    pub cases: Vec<Vec<(i32, usize)>>,
    /// The names of static fields and of objects by address, for dumps.
    pub static_names: FxHashMap<usize, String>,
    pub notes: Notes,
}

impl Graph {
    pub fn constant(&self, node: NodeId) -> Option<Constant> {
        if let Op::Constant(constant) = self[node].op { Some(constant) } else { None }
    }

    pub fn integer(&self, node: NodeId) -> Option<i64> {
        self.constant(node)?.as_integer()
    }

    /// The kind of a node that has a value.
    pub fn kind(&self, node: NodeId) -> Kind {
        self[node].stamp.kind().unwrap_or_else(|| panic!("{node} ({}) has no value", self[node].op.mnemonic()))
    }

    /// The operands of a node, if it is this operation.
    pub fn operands_of<const N: usize>(&self, node: NodeId, op: Op) -> Option<[NodeId; N]> {
        (self[node].op == op).then(|| self[node].operands().try_into().ok()).flatten()
    }

    /// The node that computes the pointer, which `Scalarize` and `Initialized` only pass on.
    pub fn underlying(&self, mut node: NodeId) -> NodeId {
        while matches!(self[node].op, Op::Scalarize(_) | Op::Initialized) {
            node = self[node].inputs[0];
        }
        node
    }

    /// Which input of the phis of `to` comes from `from`.
    pub fn predecessor_index(&self, from: BlockId, to: BlockId) -> usize {
        self[to].predecessors.iter().position(|&block| block == from).expect("an edge")
    }
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node]
    }
}

impl Index<BlockId> for Graph {
    type Output = Block;

    fn index(&self, block: BlockId) -> &Block {
        &self.blocks[block]
    }
}

impl IndexMut<BlockId> for Graph {
    fn index_mut(&mut self, block: BlockId) -> &mut Block {
        &mut self.blocks[block]
    }
}
