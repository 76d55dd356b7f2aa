//! The walk over a schedule: blocks, branches, and the Cranelift value of each node.

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::{
    Block, BlockArg, InstBuilder, InstructionData, StackSlot, StackSlotData, StackSlotKind, TrapCode, Type, Value,
    types,
};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_entity::SecondaryMap;
use cranelift_frontend::{FunctionBuilder, Switch, Variable};
use rustc_hash::FxHashMap;

use super::homes::{Home, Homes};
use super::recompute::Recomputed;
use super::vectors::Plan;
use crate::Bailout;
use crate::graph::{BlockId, Graph, Schedule};
use crate::host::Kind;
use crate::nodes::{Fence, NodeId, Op};
use crate::runtime::{Linker, Metadata};
use crate::scalarize::Convention;

pub const POINTER: Type = types::I64;

/// A block is cold if it runs less often than this for each trip of its loop, or each entry.
const COLD_SHARE: f64 = 0.01;

pub fn type_of(kind: Kind) -> Type {
    match kind {
        Kind::Int => types::I32,
        Kind::Long | Kind::Reference => types::I64,
        Kind::Float => types::F32,
        Kind::Double => types::F64,
    }
}

/// What is needed of a translation once its code exists.
pub struct Translation {
    /// The words that an exit stores, and then the homes of values.
    pub slots: StackSlot,
    /// For each tagged call, the offsets of its roots in those slots and its index in the metadata.
    pub safepoints: Vec<(NodeId, Vec<u32>, Option<u32>)>,
    /// The values that were used as references.
    pub references: Vec<Value>,
}

/// What can be used again further down a chain of blocks, until the next safepoint.
#[derive(Clone, Default)]
pub struct Recent {
    /// The copies of values that live in slots.
    pub loaded: Vec<(NodeId, Value)>,
    /// Indices with their strides, and the products.
    pub scaled: Vec<((Value, u32), Value)>,
}

pub struct Translator<'a> {
    pub function: FunctionBuilder<'a>,
    pub graph: &'a Graph,
    pub linker: &'a Linker,
    pub metadata: &'a Metadata,
    pub entry: &'a Convention,
    pub homes: Homes,
    pub result: Translation,
    pub block: BlockId,
    pub recent: Recent,
    /// The registers in which the arguments came, and the results of each call.
    pub arguments: Vec<Value>,
    pub results: FxHashMap<NodeId, Vec<Value>>,
    /// The block that all exits end in, once there is one.
    pub deoptimizer: Option<Block>,
    pub schedule: &'a Schedule,
    recomputed: Recomputed,
    blocks: SecondaryMap<BlockId, Option<Block>>,
    /// A condition is an `i8` here, so that it can fuse with its branch.
    values: SecondaryMap<NodeId, Option<Value>>,
    variables: SecondaryMap<NodeId, Option<Variable>>,
}

pub fn translate<'a>(
    mut function: FunctionBuilder<'a>,
    target: TargetFrontendConfig,
    graph: &'a Graph,
    schedule: &'a Schedule,
    linker: &'a Linker,
    metadata: &'a Metadata,
    entry: &'a Convention,
) -> Result<Translation, Bailout> {
    let exit_words = metadata.exits.iter().map(|exit| exit.recipe.words.len()).max().unwrap_or(0);
    let recomputed = Recomputed::new(graph, schedule);
    let homes = Homes::new(graph, schedule, &recomputed, exit_words as u32);
    let slots = function.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, homes.end * 8, 3));
    let mut translator = Translator {
        function,
        graph,
        linker,
        metadata,
        entry,
        homes,
        result: Translation { slots, safepoints: Vec::new(), references: Vec::new() },
        block: BlockId::ENTRY,
        recent: Recent::default(),
        arguments: Vec::new(),
        results: FxHashMap::default(),
        deoptimizer: None,
        schedule,
        recomputed,
        blocks: SecondaryMap::new(),
        values: SecondaryMap::with_capacity(graph.nodes.len()),
        variables: SecondaryMap::new(),
    };
    translator.create_blocks();
    let mut recent = SecondaryMap::<BlockId, Recent>::new();
    for &block in &schedule.cfg.blocks {
        translator.recent =
            if let [only] = graph[block].predecessors[..] { recent[only].clone() } else { Recent::default() };
        translator.translate_block(block)?;
        recent[block] = std::mem::take(&mut translator.recent);
    }
    translator.finish_exits();
    translator.function.seal_all_blocks();
    translator.function.finalize(target);
    Ok(translator.result)
}

impl Translator<'_> {
    fn create_blocks(&mut self) {
        let (graph, cfg) = (self.graph, &self.schedule.cfg);
        let mut is_cold = SecondaryMap::<BlockId, bool>::new();
        for &id in &cfg.blocks {
            let (block, dominator) = (self.function.create_block(), graph.dominators.parent(id));
            let usual = cfg.innermost_loop(id).map_or(1.0, |header| cfg.frequency[header]);
            let is_header = cfg.innermost_loop(id) == Some(id);
            is_cold[id] = cfg.frequency[id] < usual * COLD_SHARE
                || (is_cold[dominator] && (is_header || cfg.innermost_loop(id) == cfg.innermost_loop(dominator)));
            if is_cold[id] {
                self.function.set_cold_block(block);
            }
            for &phi in &self.schedule.phis[id] {
                self.function.append_block_param(block, type_of(graph.kind(phi)));
            }
            self.blocks[id] = Some(block);
        }
        let entry = self.cranelift_block(BlockId::ENTRY);
        self.function.func.signature = super::calls::signature(self.entry);
        self.function.append_block_params_for_function_params(entry);
        self.arguments = self.function.block_params(entry).into();
    }

    fn cranelift_block(&self, block: BlockId) -> Block {
        self.blocks[block].expect("a reachable block")
    }

    fn translate_block(&mut self, id: BlockId) -> Result<(), Bailout> {
        let (graph, schedule, block) = (self.graph, self.schedule, self.cranelift_block(id));
        self.block = id;
        self.function.switch_to_block(block);
        if schedule.cfg.innermost_loop(id) != Some(id) {
            self.function.seal_block(block);
        }
        for (index, &phi) in schedule.phis[id].iter().enumerate() {
            self.define(phi, self.function.block_params(block)[index]);
        }
        for &node in &schedule.nodes[id] {
            // A recomputed node cannot fail at its uses.
            if let Op::Address(symbol) = graph[node].op {
                self.linker.address(symbol)?;
            }
            if !self.recomputed.contains(node)
                && let Some(value) = self.node(node)?
            {
                self.define(node, value);
            }
        }
        if let [next] = graph[id].successors[..] {
            let phis = &schedule.phis[next.block];
            let index = if phis.is_empty() { 0 } else { graph.predecessor_index(id, next.block) };
            let mut values: Vec<_> = phis.iter().map(|&phi| self.value(graph[phi].inputs[index])).collect();
            if index == 0
                && let Some(plan) = Plan::new(graph, schedule, next.block)
            {
                values = self.run_batches(next.block, &plan, &values);
            }
            let arguments: Vec<_> = values.into_iter().map(BlockArg::Value).collect();
            let target = self.cranelift_block(next.block);
            self.function.ins().jump(target, &arguments);
        }
        Ok(())
    }

    fn node(&mut self, node: NodeId) -> Result<Option<Value>, Bailout> {
        let (op, operands) = (self.graph[node].op, self.graph[node].operands());
        let value = match (op, operands) {
            (Op::Begin | Op::Scalarize(_) | Op::Initialized, _) => None,
            (Op::Thread, _) => Some(self.thread()),
            (Op::Address(symbol), _) => Some(self.address(self.linker.address(symbol)?)),
            (Op::Fence(fence), _) => {
                // Cranelift moves no access past another, and x86-64 only moves a load above a store.
                if fence == Fence::Full {
                    self.function.ins().fence();
                }
                None
            }
            (Op::IsNull, &[object]) => {
                let object = self.value(object);
                Some(self.function.ins().icmp_imm_u(IntCC::Equal, object, 0))
            }
            (Op::Constant(constant), _) => Some(self.constant(constant)),
            (Op::Unary(op), &[x]) => Some(self.unary(op, x)),
            (Op::Binary(op), &[x, y]) => Some(self.binary(op, x, y)),
            (Op::Divide(op), &[x, y]) => Some(self.divide(op, x, y)),
            (Op::Compare(condition), &[x, y]) => Some(self.compare(condition, x, y)),
            (Op::Select, &[condition, x, y]) => {
                let (x, y, condition) = (self.value(x), self.value(y), self.condition(condition));
                Some(self.function.ins().select(condition, x, y))
            }
            (Op::ClassOf, &[object]) => Some(self.class_of(object)),
            (Op::TypeTest(test), &[_, class]) => Some(self.type_test(test, class)?),
            (Op::HasFlag(flag), &[class]) => Some(self.has_flag(flag, class)),
            (Op::CastOrNull(_), &[object, passes]) => {
                let (object, null, passes) = (self.value(object), self.address(0), self.condition(passes));
                Some(self.function.ins().select(passes, object, null))
            }
            (Op::ArrayLength, &[array]) => Some(self.array_length(array)),
            (Op::Project(leaf), &[scalarized]) => Some(self.project(leaf, scalarized)),
            (Op::Load(access), address) => Some(self.load(access, address)),
            (Op::Store(access), &[value, ref address @ ..]) => self.store(access, value, address),
            (Op::AddressOf | Op::ObjectAt, &[pointer]) => Some(self.value(pointer)),
            (Op::StackPointer, _) => Some(self.function.ins().get_stack_pointer(POINTER)),
            (Op::Argument(word), _) => Some(self.argument(word)),
            (Op::ResultWord(word), &[call]) => Some(self.result_word(call, word)),
            (Op::Status, &[call]) => Some(self.results[&call][0]),
            (Op::Call(index), &[code, ref words @ ..]) => self.call(node, index, code, words),
            (Op::Native(helper), arguments) => self.native(node, helper, arguments),
            (Op::Foreign(method), words) => self.foreign(node, self.linker.foreign(method)?, words),
            (Op::SlowPath(helper), arguments) => self.slow_path(node, helper, arguments),
            (Op::Return, words) => self.finish(Some(words)),
            (Op::Unwind, _) => self.finish(None),
            (Op::Exit(index), &[cause, ref words @ ..]) => self.exit(index, cause, words),
            (Op::Branch, &[condition]) => self.branch(condition),
            (Op::Switch(table), &[key]) => self.switch(table, key),
            (Op::Unreachable, _) => {
                self.function.ins().trap(TrapCode::unwrap_user(1));
                None
            }
            _ => return Err(Bailout::Internal(format!("{} was not lowered", op.mnemonic()))),
        };
        Ok(value)
    }

    fn branch(&mut self, condition: NodeId) -> Option<Value> {
        let [holds, fails] = self.graph[self.block].successors[..] else { unreachable!("a branch has two successors") };
        let compares_objects =
            self.graph[condition].operands().iter().any(|&it| self.graph[it].stamp.object().is_some());
        let (condition, [yes, no]) =
            (self.condition(condition), [holds, fails].map(|arm| self.cranelift_block(arm.block)));
        // The second target falls through.
        if holds.probability > fails.probability {
            let negation = self.negate(condition, compares_objects);
            self.function.ins().brif(negation, no, &[], yes, &[]);
        } else {
            self.function.ins().brif(condition, yes, &[], no, &[]);
        }
        None
    }

    /// Objects are compared again only at once, since a safepoint may lie between the condition and its branch.
    fn negate(&mut self, condition: Value, compares_objects: bool) -> Value {
        let (dfg, layout) = (&self.function.func.dfg, &self.function.func.layout);
        let latest = self.function.current_block().and_then(|block| layout.last_inst(block));
        let inst = dfg.value_def(condition).inst().filter(|&inst| !compares_objects || Some(inst) == latest);
        match inst.map(|inst| dfg.insts[inst]) {
            Some(InstructionData::IntCompare { cond, args: [x, y], .. }) => {
                self.function.ins().icmp(cond.complement(), x, y)
            }
            Some(InstructionData::FloatCompare { cond, args: [x, y], .. }) => {
                self.function.ins().fcmp(cond.complement(), x, y)
            }
            _ => self.function.ins().icmp_imm_u(IntCC::Equal, condition, 0),
        }
    }

    fn switch(&mut self, table: u32, key: NodeId) -> Option<Value> {
        let successors = &self.graph[self.block].successors;
        let mut switch = Switch::new();
        for &(key, arm) in &self.graph.cases[table as usize] {
            switch.set_entry((key as u32).into(), self.cranelift_block(successors[arm].block));
        }
        let (key, default) = (self.value(key), self.cranelift_block(successors[successors.len() - 1].block));
        switch.emit(&mut self.function, key, default);
        None
    }

    pub fn store_slot(&mut self, slot: u32, value: Value) {
        self.function.ins().stack_store(POINTER, value, self.result.slots, slot as i32 * 8);
    }

    pub fn load_slot(&mut self, slot: u32, node: NodeId) -> Value {
        self.function.ins().stack_load(POINTER, type_of(self.graph.kind(node)), self.result.slots, slot as i32 * 8)
    }

    pub fn define(&mut self, node: NodeId, value: Value) {
        match self.homes.of[node] {
            Home::Anywhere => self.values[node] = Some(value),
            Home::Saved(_) => {
                let ty = type_of(self.graph.kind(node));
                let variable = *self.variables[node].get_or_insert_with(|| self.function.declare_var(ty));
                let value = self.widen(value);
                self.function.def_var(variable, value);
            }
            Home::Slot(slot) => {
                let wide = self.widen(value);
                self.store_slot(slot, wide);
                self.recent.loaded.push((node, value));
            }
        }
    }

    /// A node's value, which for a condition may be narrow.
    pub fn condition(&mut self, node: NodeId) -> Value {
        let node = self.graph.underlying(node);
        match self.homes.of[node] {
            _ if self.recomputed.contains(node) => self.node(node).ok().flatten().expect("a cheap node has a value"),
            Home::Anywhere => self.values[node].expect("a value that is scheduled before its use"),
            Home::Saved(_) => {
                self.function.use_var(self.variables[node].expect("a value that is scheduled before its use"))
            }
            Home::Slot(slot) => match self.recent.loaded.iter().find(|&&(other, _)| other == node) {
                Some(&(_, value)) => value,
                None => {
                    let value = self.load_slot(slot, node);
                    self.recent.loaded.push((node, value));
                    value
                }
            },
        }
    }

    pub fn value(&mut self, node: NodeId) -> Value {
        let value = self.condition(node);
        if self.graph.kind(node) == Kind::Reference {
            self.result.references.push(value);
        }
        self.widen(value)
    }

    pub fn widen(&mut self, value: Value) -> Value {
        if self.function.func.dfg.value_type(value) == types::I8 {
            self.function.ins().uextend(types::I32, value)
        } else {
            value
        }
    }

    pub fn thread(&mut self) -> Value {
        self.function.ins().get_pinned_reg(POINTER)
    }

    pub fn address(&mut self, address: usize) -> Value {
        self.function.ins().iconst(POINTER, address as i64)
    }
}
