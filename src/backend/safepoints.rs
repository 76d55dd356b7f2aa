//! Checks, on Cranelift's input, that the collector can find every reference.
//!
//! Cranelift decides which values are in registers, so no reference, and nothing computed from one, may be a live value
//! across a safepoint. A frame slot may hold one across it if it is among that safepoint's roots, and a root must have
//! been written on every path.

use std::collections::BTreeSet;

use cranelift_codegen::flowgraph::ControlFlowGraph;
use cranelift_codegen::ir::{Block, DebugTag, Function, Inst, InstructionData, Opcode, Value};
use cranelift_entity::{EntitySet, SecondaryMap};

use super::translate::{POINTER, Translation};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Holder {
    Value(Value),
    /// The slot at this offset.
    Slot(u32),
}

struct Checker<'a> {
    function: &'a Function,
    translation: &'a Translation,
    /// The references, and the addresses that are derived from them.
    movable: EntitySet<Value>,
}

pub fn check(function: &Function, translation: &Translation) -> Result<(), String> {
    let mut checker = Checker { function, translation, movable: EntitySet::new() };
    checker.find_movable();
    let cfg = ControlFlowGraph::with_function(function);
    let mut live_in = SecondaryMap::<Block, BTreeSet<Holder>>::new();
    let mut pending: BTreeSet<Block> = function.layout.blocks().collect();
    // The sets only grow, so this ends.
    while let Some(block) = pending.pop_last() {
        let mut live = cfg.succ_iter(block).flat_map(|next| live_in[next].iter().copied()).collect();
        function.layout.block_insts(block).rev().try_for_each(|inst| checker.step_back(inst, &mut live))?;
        function.dfg.block_params(block).iter().for_each(|&parameter| _ = live.remove(&Holder::Value(parameter)));
        if live != live_in[block] {
            live_in[block] = live;
            pending.extend(cfg.pred_iter(block).map(|predecessor| predecessor.block));
        }
    }
    let unwritten = function.layout.entry_block().and_then(|entry| live_in[entry].first());
    unwritten.map_or(Ok(()), |holder| Err(format!("{holder:?} is taken for a reference before it is written")))
}

impl Checker<'_> {
    fn find_movable(&mut self) {
        let (dfg, layout) = (&self.function.dfg, &self.function.layout);
        let is_null = |value| dfg.value_def(value).inst().is_some_and(|it| dfg.insts[it].opcode() == Opcode::Iconst);
        let references = self.translation.references.iter().map(|&value| dfg.resolve_aliases(value));
        self.movable.extend(references.filter(|&value| !is_null(value)));
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for inst in layout.blocks().flat_map(|block| layout.block_insts(block)) {
                let opcode = dfg.insts[inst].opcode();
                let mut derive = |from: Value, to: Value| {
                    let is_derived = self.movable.contains(dfg.resolve_aliases(from)) && dfg.value_type(to) == POINTER;
                    has_grown |= is_derived && self.movable.insert(to);
                };
                if let (&[result], false) = (dfg.inst_results(inst), opcode.can_load() || opcode.is_call()) {
                    dfg.inst_args(inst).iter().for_each(|&operand| derive(operand, result));
                }
                for jump in dfg.insts[inst].branch_destination(&dfg.jump_tables, &dfg.exception_tables) {
                    let pairs = jump.args(&dfg.value_lists).zip(dfg.block_params(jump.block(&dfg.value_lists)));
                    pairs
                        .filter_map(|(from, &to)| Some((from.as_value()?, to)))
                        .for_each(|(from, to)| derive(from, to));
                }
            }
        }
    }

    /// Turns what is live after an instruction into what is live before it.
    fn step_back(&self, inst: Inst, live: &mut BTreeSet<Holder>) -> Result<(), String> {
        let dfg = &self.function.dfg;
        let loads_reference = dfg.inst_results(inst).iter().any(|&result| self.movable.contains(result));
        dfg.inst_results(inst).iter().for_each(|&result| _ = live.remove(&Holder::Value(result)));
        match dfg.insts[inst] {
            InstructionData::Load { arg, .. } if loads_reference => live.extend(self.slot_at(arg)),
            InstructionData::Store { args: [_, address], .. } => {
                _ = self.slot_at(address).map(|slot| live.remove(&slot))
            }
            _ => {}
        }
        if let [DebugTag::User(index)] = self.function.debug_tags.get(inst) {
            let roots: BTreeSet<_> =
                self.translation.safepoints[*index as usize].1.iter().copied().map(Holder::Slot).collect();
            if let Some(holder) = live.difference(&roots).next() {
                return Err(format!("{holder:?} holds a reference across {}", dfg.display_inst(inst)));
            }
            *live = roots;
        }
        let operands = dfg.inst_values(inst).map(|value| dfg.resolve_aliases(value));
        live.extend(operands.filter(|&value| self.movable.contains(value)).map(Holder::Value));
        Ok(())
    }

    fn slot_at(&self, address: Value) -> Option<Holder> {
        let dfg = &self.function.dfg;
        match dfg.insts[dfg.value_def(address).inst()?] {
            InstructionData::StackAddr { stack_slot, offset, .. } if stack_slot == self.translation.slots => {
                Some(Holder::Slot(i32::from(offset) as u32))
            }
            _ => None,
        }
    }
}
