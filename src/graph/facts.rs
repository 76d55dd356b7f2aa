//! What tests have shown about values, and where.
//!
//! A fact holds in the blocks that its own dominates. This is all of conditional elimination: the builder records a
//! fact at each branch and guard, and asks before it makes another.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};

use super::{BlockId, Graph};
use crate::nodes::{NodeId, Nullness, ObjectStamp, Op, Stamp};

/// How many of a value's facts are looked at. Forgetting one is safe, and a value tested on each arm of a huge switch
/// then costs no more than linear time.
const SEARCH_LIMIT: usize = 48;

#[derive(Clone, Copy, PartialEq, Eq)]
struct FactId(u32);
entity_impl!(FactId);

pub struct Fact {
    /// Includes what was known before.
    pub stamp: Stamp,
    /// The `Begin` or guard from which it holds.
    pub anchor: NodeId,
    block: BlockId,
    older: PackedOption<FactId>,
}

#[derive(Default)]
pub struct Facts {
    facts: PrimaryMap<FactId, Fact>,
    newest: SecondaryMap<NodeId, PackedOption<FactId>>,
}

impl Facts {
    pub fn add(&mut self, value: NodeId, stamp: Stamp, block: BlockId, anchor: NodeId) {
        let older = self.newest[value];
        self.newest[value] = self.facts.push(Fact { stamp, anchor, block, older }).into();
    }
}

impl Graph {
    /// The facts about a value that hold at the end of a block, the latest first.
    pub fn facts_at(&self, value: NodeId, block: BlockId) -> impl Iterator<Item = &Fact> {
        let get = |id: PackedOption<FactId>| id.map(|id| &self.facts.facts[id]);
        std::iter::successors(get(self.facts.newest[value]), move |fact| get(fact.older))
            .take(SEARCH_LIMIT)
            .filter(move |fact| self.dominators.dominates(fact.block, block))
    }

    /// The best stamp of a value at the end of a block.
    pub fn stamp_at(&self, value: NodeId, block: BlockId) -> Stamp {
        let recorded = |value| self.facts_at(value, block).next().map_or(self[value].stamp, |fact| fact.stamp);
        let (node, stamp) = (&self[value], recorded(value));
        // Facts about an operand are worth one step: `i + 1` cannot wrap where `i < n`, and a tag tells of null.
        match (node.op, stamp) {
            (Op::Binary(op), Stamp::Int(own) | Stamp::Long(own)) => {
                let derived = op.stamp(recorded(node.inputs[0]), recorded(node.inputs[1])).range();
                let both = derived.map(|range| range.intersection(own)).filter(|range| !range.is_empty());
                both.map_or(stamp, |range| Stamp::integer(self.kind(value), range))
            }
            (Op::Assemble(_), Stamp::Object(object)) => {
                match recorded(node.inputs[0]).range().and_then(|tag| tag.constant()) {
                    Some(0) => Stamp::Object(ObjectStamp { nullness: Nullness::Always, ..object }),
                    Some(_) => Stamp::Object(object.non_null()),
                    None => stamp,
                }
            }
            _ => stamp,
        }
    }
}
