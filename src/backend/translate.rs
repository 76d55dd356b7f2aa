//! The walk over a schedule: blocks, branches, and what translates each node.

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::{
    Block, BlockArg, InstBuilder, InstructionData, StackSlot, StackSlotData, StackSlotKind, TrapCode, Type, Value,
    types,
};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_entity::{EntitySet, SecondaryMap};
use cranelift_frontend::FunctionBuilder;
use rustc_hash::FxHashMap;

use super::memory::indexing_phis;
use super::recompute::Recomputed;
use super::slots::{Slots, Webs};
use super::spills::Spills;
use super::uses::{Uses, clobbers_registers};
use super::values::Values;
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
    /// The words that an exit stores, and then the values that are spilled.
    pub slots: StackSlot,
    /// For each tagged call, the offsets of its roots in those slots and its index in the metadata.
    pub safepoints: Vec<(NodeId, Vec<u32>, Option<u32>)>,
    /// The values that were used as references.
    pub references: Vec<Value>,
}

/// Indices with their strides, and the products. They serve further down a chain of blocks, until the next call.
pub type Scaled = Vec<((Value, u32), Value)>;

pub struct Translator<'a> {
    pub function: FunctionBuilder<'a>,
    pub graph: &'a Graph,
    pub linker: &'a Linker,
    pub metadata: &'a Metadata,
    pub entry: &'a Convention,
    pub schedule: &'a Schedule,
    pub recomputed: &'a Recomputed,
    pub spills: &'a Spills,
    pub slots: Slots,
    /// The references that are live across each safepoint.
    pub roots: &'a FxHashMap<NodeId, Vec<NodeId>>,
    pub values: Values,
    pub result: Translation,
    pub block: BlockId,
    pub scaled: Scaled,
    /// The phis that index arrays. They pass between blocks with 64 bits, so that no access has to extend them.
    indices: EntitySet<NodeId>,
    /// The 64 bits of each of their values.
    pub extended: FxHashMap<Value, Value>,
    /// The registers in which the arguments came, and the results of each call.
    pub arguments: Vec<Value>,
    pub results: FxHashMap<NodeId, Vec<Value>>,
    /// The block that all exits end in, once there is one.
    pub deoptimizer: Option<Block>,
    blocks: SecondaryMap<BlockId, Option<Block>>,
    /// What each block with one predecessor takes over from it.
    inherited: SecondaryMap<BlockId, (Vec<(NodeId, Value)>, Scaled)>,
}

pub fn translate(
    mut function: FunctionBuilder,
    target: TargetFrontendConfig,
    graph: &Graph,
    schedule: &Schedule,
    linker: &Linker,
    metadata: &Metadata,
    entry: &Convention,
) -> Result<Translation, Bailout> {
    let recomputed = Recomputed::new(graph, schedule);
    let uses = Uses::new(graph, schedule, &recomputed);
    let webs = Webs::new(&uses);
    let spills = Spills::new(&uses, &webs);
    let exit_words = metadata.exits.iter().map(|exit| exit.recipe.words.len()).max().unwrap_or(0);
    let slots = Slots::new(&uses, &webs, &spills.spilled, exit_words as u32);
    let frame = function.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, slots.end * 8, 3));
    let mut translator = Translator {
        function,
        graph,
        linker,
        metadata,
        entry,
        schedule,
        recomputed: &recomputed,
        spills: &spills,
        slots,
        roots: &uses.roots,
        values: Values::default(),
        result: Translation { slots: frame, safepoints: Vec::new(), references: Vec::new() },
        block: BlockId::ENTRY,
        scaled: Scaled::new(),
        indices: indexing_phis(graph, schedule),
        extended: FxHashMap::default(),
        arguments: Vec::new(),
        results: FxHashMap::default(),
        deoptimizer: None,
        blocks: SecondaryMap::new(),
        inherited: SecondaryMap::new(),
    };
    translator.create_blocks();
    schedule.cfg.blocks.iter().try_for_each(|&block| translator.translate_block(block))?;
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
            for node in self.parameters(id).filter(|_| self.is_merge(id)).collect::<Vec<_>>() {
                let is_wide = self.indices.contains(node);
                self.function.append_block_param(block, if is_wide { POINTER } else { type_of(graph.kind(node)) });
            }
            self.blocks[id] = Some(block);
        }
        let entry = self.cranelift_block(BlockId::ENTRY);
        self.function.func.signature = super::calls::signature(self.entry);
        self.function.append_block_params_for_function_params(entry);
        self.arguments = self.function.block_params(entry).into();
    }

    pub fn cranelift_block(&self, block: BlockId) -> Block {
        self.blocks[block].expect("a reachable block")
    }

    /// Whether a block is jumped to, and takes its values as parameters. The arms of a branch inherit theirs.
    fn is_merge(&self, block: BlockId) -> bool {
        self.graph[block].predecessors.first().is_some_and(|&from| self.graph[from].successors.len() == 1)
    }

    fn translate_block(&mut self, id: BlockId) -> Result<(), Bailout> {
        let (graph, block) = (self.graph, self.cranelift_block(id));
        self.function.switch_to_block(block);
        let (mut values, scaled) = std::mem::take(&mut self.inherited[id]);
        if self.is_merge(id) {
            values = self.parameters(id).zip(self.function.block_params(block).iter().copied()).collect();
            for (_, value) in values.iter_mut().filter(|(node, _)| self.indices.contains(*node)) {
                let narrow = self.function.ins().ireduce(types::I32, *value);
                self.extended.insert(narrow, std::mem::replace(value, narrow));
            }
        }
        (self.block, self.scaled) = (id, scaled);
        self.start(values);
        for &node in &self.schedule.nodes[id] {
            let op = graph[node].op;
            // A recomputed node cannot fail at its uses.
            if let Op::Address(symbol) = op {
                self.linker.address(symbol)?;
            }
            if !clobbers_registers(op) && !matches!(op, Op::SlowPath(_)) {
                self.evict_for(node);
            }
            if !self.recomputed.contains(node)
                && let Some(value) = self.node(node)?
            {
                self.define(node, value);
            }
        }
        match &graph[id].successors[..] {
            [next] => self.jump(next.block),
            arms => {
                arms.iter().for_each(|arm| self.inherited[arm.block] = (self.held_into(arm.block), self.scaled.clone()))
            }
        }
        Ok(())
    }

    fn jump(&mut self, target: BlockId) {
        let mut values = self.leave_for(target);
        if self.graph[target].predecessors[0] == self.block
            && let Some(plan) = Plan::new(self.graph, self.schedule, target)
        {
            self.run_batches(target, &plan, &mut values);
        }
        let arguments: Vec<_> = values
            .into_iter()
            .map(|(node, value)| BlockArg::Value(if self.indices.contains(node) { self.extend(value) } else { value }))
            .collect();
        let target = self.cranelift_block(target);
        self.function.ins().jump(target, &arguments);
    }

    pub fn node(&mut self, node: NodeId) -> Result<Option<Value>, Bailout> {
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
            (Op::Switch(table), &[key]) => {
                self.switch(table, key);
                None
            }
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

    pub fn thread(&mut self) -> Value {
        self.function.ins().get_pinned_reg(POINTER)
    }

    pub fn address(&mut self, address: usize) -> Value {
        self.function.ins().iconst(POINTER, address as i64)
    }
}
