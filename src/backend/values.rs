//! The Cranelift value of each node at the current point: loads and stores of slots, as [`Spills`] has planned them.
//!
//! [`Spills`]: super::spills::Spills

use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value, types};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::translate::{POINTER, Translator, type_of};
use crate::graph::BlockId;
use crate::host::Kind;
use crate::nodes::NodeId;

#[derive(Default)]
pub struct Values {
    /// What each node gave where it was made. A condition is an `i8`, so that it can fuse with its branch.
    made: SecondaryMap<NodeId, Option<Value>>,
    /// What a spilled value was last given or loaded as, while the block is the one named.
    current: SecondaryMap<NodeId, Option<(u32, Value)>>,
    /// Counts the blocks that have been started.
    epoch: u32,
}

impl Translator<'_> {
    pub fn store_slot(&mut self, slot: u32, value: Value) {
        self.function.ins().stack_store(POINTER, value, self.result.slots, slot as i32 * 8);
    }

    pub fn slot(&self, value: NodeId) -> u32 {
        self.slots.of[value].expect("a slot for a value that is spilled")
    }

    /// The nodes whose values the edges to a merge pass as arguments.
    pub fn parameters(&self, block: BlockId) -> impl Iterator<Item = NodeId> {
        let held = self.spills.entry[block].iter().map(|held| held.value);
        held.filter(move |&value| self.spills.spilled.contains(value) || self.schedule.block_of[value] == block)
    }

    /// What a block takes over from the current one, if that is its only predecessor.
    pub fn held_into(&self, block: BlockId) -> Vec<(NodeId, Value)> {
        self.parameters(block).filter_map(|node| Some((node, self.at_hand(node)?))).collect()
    }

    /// Starts the current block with these values for its parameters.
    pub fn start(&mut self, values: Vec<(NodeId, Value)>) {
        self.values.epoch += 1;
        for (node, value) in values {
            if self.schedule.block_of[node] == self.block { self.define(node, value) } else { self.hold(node, value) }
        }
    }

    fn hold(&mut self, node: NodeId, value: Value) {
        match self.spills.spilled.contains(node) {
            true => self.values.current[node] = Some((self.values.epoch, value)),
            false => self.values.made[node] = Some(value),
        }
    }

    fn at_hand(&self, node: NodeId) -> Option<Value> {
        let current = || self.values.current[node].filter(|&(epoch, _)| epoch == self.values.epoch);
        self.values.made[node].or_else(|| current().map(|(_, value)| value))
    }

    pub fn define(&mut self, node: NodeId, value: Value) {
        self.hold(node, value);
        if self.spills.stored_at_once.contains(node) {
            let wide = self.widen(value);
            self.store_slot(self.slot(node), wide);
        }
    }

    /// Frees the registers that a node needs.
    pub fn evict_for(&mut self, node: NodeId) {
        for held in self.spills.evicted.get(&node).into_iter().flatten() {
            if !held.is_stored && !self.spills.stored_at_once.contains(held.value) {
                let value = self.value(held.value);
                self.store_slot(self.slot(held.value), value);
            }
            self.values.current[held.value] = None;
        }
    }

    /// Fills the slots that a merge expects, and gives the values for its parameters.
    pub fn leave_for(&mut self, merge: BlockId) -> Vec<(NodeId, Value)> {
        let (graph, spills) = (self.graph, self.spills);
        let edge = (!self.schedule.phis[merge].is_empty()).then(|| graph.predecessor_index(self.block, merge));
        let source =
            |node| edge.filter(|_| self.schedule.block_of[node] == merge).map_or(node, |it| graph[node].inputs[it]);
        let sources: Vec<_> = self.parameters(merge).map(|node| (node, source(node))).collect();
        let arguments = sources.into_iter().map(|(node, source)| (node, self.value(source))).collect();

        let is_due = |&&(from, to): &&(NodeId, NodeId)| from != to || !spills.stored_at_once.contains(to);
        let stores = || spills.edge_stores[self.block].iter().filter(is_due);
        // The phis take their values all at once, so what is in one of their slots is read first.
        let overwritten: FxHashSet<_> = stores().map(|&(_, to)| self.slots.of[to]).collect();
        let inputs = stores().filter_map(|&(from, _)| self.recomputed.tracked(graph, from));
        let early: Vec<_> = inputs.filter(|&input| overwritten.contains(&self.slots.of[input])).collect();
        let stores = stores();
        early.into_iter().for_each(|input| _ = self.condition(input));
        for &(from, to) in stores {
            let value = self.value(from);
            self.store_slot(self.slot(to), value);
        }
        arguments
    }

    /// A node's value, which for a condition may be narrow.
    pub fn condition(&mut self, node: NodeId) -> Value {
        let node = self.graph.underlying(node);
        if self.recomputed.contains(node) {
            return self.node(node).ok().flatten().expect("a cheap node has a value");
        }
        self.at_hand(node).unwrap_or_else(|| {
            let value = match self.graph.constant(node) {
                Some(constant) => self.constant(constant),
                None => self.reload(node),
            };
            self.hold(node, value);
            value
        })
    }

    /// The cast keeps Cranelift from folding the load into its user, for which it would compute the slot's address.
    fn reload(&mut self, node: NodeId) -> Value {
        let (kind, offset) = (self.graph.kind(node), self.slot(node) as i32 * 8);
        let loaded = self.function.ins().stack_load(POINTER, type_of(kind), self.result.slots, offset);
        self.result.references.extend((kind == Kind::Reference).then_some(loaded));
        self.function.ins().bitcast(type_of(kind), MemFlagsData::new(), loaded)
    }

    pub fn value(&mut self, node: NodeId) -> Value {
        let value = self.condition(node);
        if self.graph.kind(node) == Kind::Reference {
            self.result.references.push(value);
        }
        self.widen(value)
    }

    fn widen(&mut self, value: Value) -> Value {
        if self.function.func.dfg.value_type(value) == types::I8 {
            self.function.ins().uextend(types::I32, value)
        } else {
            value
        }
    }
}
