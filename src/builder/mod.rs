//! Makes graphs. This is the only code that threads control.
//!
//! Each request is canonicalized, folded with what is known at the current point, and value-numbered. The answer is
//! therefore good at that point and below it. Where control cannot reach, requests go to a block that nothing leads
//! to, so clients need not check after each step.

mod arithmetic;
mod bits;
mod blame;
mod calls;
mod conditions;
mod control;
mod either;
mod local;
mod objects;
mod onward;
mod phis;
mod rewrite;
mod values;
mod verbatim;

use std::hash::BuildHasher;

pub use control::{Edge, Join, RARELY};
use cranelift_entity::SecondaryMap;
use hashbrown::HashTable;
pub use local::map_nodes;
pub use rewrite::{Arrival, Pass, Rewriter, Source, rewrite};
use rustc_hash::FxBuildHasher;

use crate::Bailout;
use crate::graph::{Block, BlockId, Graph, Node};
use crate::host::{Constant, Host, Kind};
use crate::nodes::{NodeId, ObjectStamp, Op, Placement, Range, Stamp, Symbol};

/// The most inputs that the nodes of one graph may have together, discarded ones included.
const SIZE_LIMIT: usize = 4_000_000;

/// What holds at the end of a block.
#[derive(Clone, Copy, Default)]
struct Cursor {
    /// The latest `Begin` or guard.
    anchor: NodeId,
    /// The latest checkpoint, unless an effect has followed it.
    checkpoint: Option<NodeId>,
}

pub struct Builder<'a> {
    pub host: &'a dyn Host,
    pub graph: Graph,
    /// See [`Pass::EXPANDS_FLAT_FIELDS`].
    expands_flat_fields: bool,
    numbering: HashTable<NodeId>,
    cursors: SecondaryMap<BlockId, Cursor>,
    current: BlockId,
    /// The block for code that cannot run.
    nowhere: BlockId,
    size: usize,
    demand: blame::Demand,
}

fn number_of(graph: &Graph, node: NodeId) -> u64 {
    FxBuildHasher.hash_one((graph[node].op, &graph[node].inputs[..]))
}

impl<'a> Builder<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        let mut builder = Builder {
            host,
            graph: Graph::default(),
            expands_flat_fields: false,
            numbering: HashTable::new(),
            cursors: SecondaryMap::new(),
            current: BlockId::ENTRY,
            nowhere: BlockId::ENTRY,
            size: 0,
            demand: blame::Demand::default(),
        };
        builder.new_block(BlockId::ENTRY, None);
        builder.nowhere = builder.new_block(BlockId::ENTRY, None);
        builder
    }

    fn reserve(&mut self, nodes: usize) {
        self.graph.nodes.reserve(nodes);
        self.numbering.reserve(nodes / 2, |&node| number_of(&self.graph, node));
    }

    pub fn check_size(&self) -> Result<(), Bailout> {
        if self.size > SIZE_LIMIT { Err(Bailout::TooLarge("the graph has too many nodes")) } else { Ok(()) }
    }

    fn new_block(&mut self, dominator: BlockId, checkpoint: Option<NodeId>) -> BlockId {
        let anchor = self.new_node(Op::Begin, &[], Stamp::Void);
        let block = self.graph.blocks.push(Block { nodes: vec![anchor], ..Block::default() });
        if block != BlockId::ENTRY {
            self.graph.dominators.add(block, dominator);
        }
        self.cursors[block] = Cursor { anchor, checkpoint };
        block
    }

    fn new_node(&mut self, op: Op, inputs: &[NodeId], stamp: Stamp) -> NodeId {
        self.size += 1 + inputs.len();
        let node = self.graph.nodes.push(Node { op, inputs: inputs.into(), stamp });
        self.graph.notes.stamp(node);
        node
    }

    /// The floating node of this form, if one was ever made.
    fn find(&self, op: Op, inputs: &[NodeId]) -> Option<NodeId> {
        let matches = |&node: &NodeId| self.graph[node].op == op && self.graph[node].inputs[..] == *inputs;
        self.numbering.find(FxBuildHasher.hash_one((op, inputs)), matches).copied()
    }

    /// The floating node of this form, unfolded. The stamp must follow from the inputs' own, and not from facts.
    pub fn floating(&mut self, op: Op, inputs: &[NodeId], stamp: Stamp) -> NodeId {
        debug_assert_eq!(op.placement(), Placement::Floating);
        self.find(op, inputs).unwrap_or_else(|| {
            let node = self.new_node(op, inputs, stamp);
            self.numbering.insert_unique(number_of(&self.graph, node), node, |&node| number_of(&self.graph, node));
            node
        })
    }

    /// Appends a node to the control chain, unfolded.
    pub fn fixed(&mut self, op: Op, inputs: &[NodeId], stamp: Stamp) -> NodeId {
        let (node, block) = (self.new_node(op, inputs, stamp), self.current);
        self.graph[block].nodes.push(node);
        match op.placement() {
            Placement::Effect => self.cursors[block].checkpoint = None,
            Placement::Terminator => self.current = self.nowhere,
            _ => {}
        }
        node
    }

    /// Appends a node that has no value.
    pub fn emit(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        self.fixed(op, inputs, Stamp::Void)
    }

    /// Makes a node of any operation but those of control, folding it if it can be.
    pub fn build(&mut self, op: Op, operands: &[NodeId], stamp: Stamp) -> NodeId {
        match (op, operands) {
            (Op::Unary(op), &[x]) => self.unary(op, x),
            (Op::Binary(op), &[x, y]) => self.binary(op, x, y),
            (Op::Divide(op), &[x, y]) => self.divide(op, x, y),
            (Op::Compare(condition), &[x, y]) => self.compare(condition, x, y),
            (Op::Select, &[condition, x, y]) => self.select(condition, x, y),
            (Op::IsNull, &[object]) => self.is_null(object),
            (Op::ClassOf, &[object]) => self.class_of(object),
            (Op::TypeTest(test), &[object, _]) => self.type_test(object, test),
            (Op::HasFlag(flag), &[class]) => self.has_flag(class, flag),
            (Op::CastOrNull(class), &[object, _]) => self.cast_or_null(object, class),
            (Op::ArrayLength, &[array]) => self.array_length(array),
            (Op::Scalarize(class), &[value]) => self.scalarize(value, class),
            (Op::Project(leaf), &[scalarized]) => self.project(scalarized, leaf),
            (Op::Assemble(class), &[tag, pointer, ref fields @ ..]) => self.assemble(class, tag, pointer, fields),
            (Op::Either(classes), &[other, ref values @ ..]) => self.either(other, classes, values),
            (Op::Except(classes), &[object]) => self.except(object, classes),
            (Op::Load(access), address) => self.load(access, address, stamp),
            (Op::Initialized, &[object]) => self.initialized(object),
            (Op::Substitutable, &[x, y]) => self.substitutable(x, y),
            (Op::CanStore, &[array, value]) => self.can_store(array, value),
            (Op::Checkpoint, &[state]) => self.checkpoint(state),
            (Op::Guard(expected, guess), &[condition]) => self.guard(condition, expected, guess),
            (Op::Begin, _) => self.here(),
            _ if op.placement() == Placement::Floating => self.floating(op, operands, stamp),
            _ => self.fixed(op, operands, stamp),
        }
    }

    pub fn constant(&mut self, constant: Constant) -> NodeId {
        self.floating(Op::Constant(constant), &[], Stamp::of_constant(self.host, constant))
    }

    pub fn int(&mut self, value: i32) -> NodeId {
        self.constant(Constant::Int(value))
    }

    pub fn integer(&mut self, kind: Kind, value: i64) -> NodeId {
        self.constant(Constant::integer(kind, value))
    }

    pub fn zero(&mut self, kind: Kind) -> NodeId {
        self.constant(Constant::zero(kind))
    }

    pub fn null(&mut self) -> NodeId {
        self.constant(Constant::Null)
    }

    pub fn address(&mut self, symbol: Symbol) -> NodeId {
        self.floating(Op::Address(symbol), &[], Stamp::any(Kind::Long))
    }

    pub fn dead(&mut self) -> NodeId {
        self.floating(Op::Dead, &[], Stamp::Void)
    }

    /// What is known of a value here.
    pub fn stamp(&self, value: NodeId) -> Stamp {
        self.graph.stamp_at(value, self.current)
    }

    /// What is known of an integer here.
    pub fn range(&self, value: NodeId) -> Range {
        self.stamp(value).range().expect("an integer")
    }

    /// What is known of a reference here.
    pub fn object(&self, value: NodeId) -> ObjectStamp {
        self.stamp(value).object().expect("a reference")
    }

    /// The anchor for something that is valid here for a reason that the builder does not know.
    fn here(&self) -> NodeId {
        self.cursors[self.current].anchor
    }

    /// The earliest anchor below which the value's stamp is known to suffice.
    pub fn proof(&self, value: NodeId, suffices: impl Fn(Stamp) -> bool) -> Option<NodeId> {
        if suffices(self.graph[value].stamp) {
            return Some(self.graph[BlockId::ENTRY].nodes[0]);
        }
        self.graph.facts_at(value, self.current).take_while(|fact| suffices(fact.stamp)).last().map(|fact| fact.anchor)
    }

    /// Records that a value has a stamp from the latest `Begin` or guard on.
    pub fn assume(&mut self, value: NodeId, stamp: Stamp) {
        let known = self.stamp(value);
        let refined = known.intersection(self.host, stamp);
        if refined != known && self.is_reachable() {
            let anchor = self.here();
            self.graph.facts.add(value, refined, self.current, anchor);
        }
    }
}
