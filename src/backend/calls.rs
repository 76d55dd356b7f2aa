//! Calls, returns and exits.

use cranelift_codegen::ir::{AbiParam, BlockArg, DebugTag, Inst, InstBuilder, Signature, Value, types};
use cranelift_codegen::isa::CallConv;

use super::memory::FLAGS;
use super::translate::{POINTER, Translator, type_of};
use crate::host::{Constant, Kind, Primitive, Storage};
use crate::nodes::{Helper, NodeId, Op};
use crate::runtime::{helper_address, offsets};
use crate::scalarize::{Convention, Passing, Place};
use crate::target::{self, C_RESULTS, SLOW_REQUEST_OFFSET, SLOW_RESULT_OFFSET, THREW};

/// The words that travel in registers, in the order in which Cranelift gives those out.
fn in_registers(passing: &Passing) -> Vec<usize> {
    let mut words: Vec<_> =
        (0..passing.places.len()).filter(|&word| !matches!(passing.places[word], Place::Overflow(_))).collect();
    words.sort_by_key(|&word| passing.places[word]);
    words
}

pub fn signature(convention: &Convention) -> Signature {
    let types = |passing: &Passing| {
        in_registers(passing)
            .into_iter()
            .map(|word| AbiParam::new(type_of(passing.recipe.words[word])))
            .collect::<Vec<_>>()
    };
    let returns = [vec![AbiParam::new(types::I32)], types(&convention.result)].concat();
    Signature { params: types(&convention.parameters), returns, call_conv: CallConv::Tail }
}

fn word_storage(kind: Kind) -> Storage {
    match kind {
        Kind::Int => Storage::Primitive(Primitive::Int),
        Kind::Long => Storage::Primitive(Primitive::Long),
        Kind::Float => Storage::Primitive(Primitive::Float),
        Kind::Double => Storage::Primitive(Primitive::Double),
        Kind::Reference => Storage::Reference,
    }
}

fn overflow_offset(index: usize) -> u32 {
    (offsets::OVERFLOW + 8 * index) as u32
}

impl Translator<'_> {
    /// Stores the words that overflow, and gives the others.
    fn send(&mut self, passing: &Passing, words: &[NodeId]) -> Vec<Value> {
        for (&word, &place) in words.iter().zip(&passing.places) {
            if let Place::Overflow(index) = place {
                let (value, thread) = (self.value(word), self.thread());
                self.write(word_storage(self.graph.kind(word)), value, thread, overflow_offset(index));
            }
        }
        in_registers(passing).into_iter().map(|word| self.value(words[word])).collect()
    }

    fn receive(&mut self, passing: &Passing, registers: &[Value], word: u16) -> Value {
        let place = passing.places[usize::from(word)];
        let Place::Overflow(index) = place else {
            return registers[passing.places.iter().filter(|&&other| other < place).count()];
        };
        let thread = self.thread();
        self.read(word_storage(passing.recipe.words[usize::from(word)]), thread, overflow_offset(index))
    }

    pub(super) fn argument(&mut self, word: u16) -> Value {
        self.receive(&self.entry.parameters, &self.arguments.clone(), word)
    }

    pub(super) fn result_word(&mut self, call: NodeId, word: u16) -> Value {
        let Op::Call(index) = self.graph[call].op else { return self.results[&call][usize::from(word)] };
        let registers = self.results[&call][1..].to_vec();
        self.receive(&self.linker.convention(self.metadata.calls[index as usize].0).result, &registers, word)
    }

    /// Emits a call, with the values that are live across it in their slots.
    fn saving(&mut self, node: NodeId, emit: impl FnOnce(&mut Self) -> Inst) -> Inst {
        self.evict_for(node);
        let (inst, op) = (emit(self), self.graph[node].op);
        if let Some(roots) = self.roots.get(&node) {
            let roots = roots.iter().map(|&root| self.slot(root) * 8).collect();
            self.function.func.debug_tags.set(inst, [DebugTag::User(self.result.safepoints.len() as u32)]);
            self.result.safepoints.push((node, roots, if let Op::Call(index) = op { Some(index) } else { None }));
        }
        self.scaled.clear();
        inst
    }

    pub(super) fn call(&mut self, node: NodeId, index: u32, code: NodeId, words: &[NodeId]) -> Option<Value> {
        let convention = &self.linker.convention(self.metadata.calls[index as usize].0);
        let (arguments, code) = (self.send(&convention.parameters, words), self.value(code));
        let signature = self.function.import_signature(signature(convention));
        let inst = self.saving(node, |translator| translator.function.ins().call_indirect(signature, code, &arguments));
        self.results.insert(node, self.function.inst_results(inst).into());
        None
    }

    fn call_address(
        &mut self,
        call_conv: CallConv,
        address: usize,
        arguments: &[Value],
        returns: Vec<AbiParam>,
    ) -> Inst {
        let params =
            arguments.iter().map(|&argument| AbiParam::new(self.function.func.dfg.value_type(argument))).collect();
        let (signature, code) =
            (self.function.import_signature(Signature { params, returns, call_conv }), self.address(address));
        self.function.ins().call_indirect(signature, code, arguments)
    }

    fn emit_c_call(&mut self, address: usize, arguments: &[Value], result: Option<Kind>) -> Inst {
        self.call_address(
            CallConv::SystemV,
            address,
            arguments,
            result.map(|kind| AbiParam::new(type_of(kind))).into_iter().collect(),
        )
    }

    pub(super) fn call_c(&mut self, address: usize, arguments: &[Value], result: Option<Kind>) -> Option<Value> {
        let inst = self.emit_c_call(address, arguments, result);
        self.function.inst_results(inst).first().copied()
    }

    pub(super) fn native(&mut self, node: NodeId, helper: Helper, operands: &[NodeId]) -> Option<Value> {
        let arguments: Vec<_> =
            [self.thread()].into_iter().chain(operands.iter().map(|&operand| self.value(operand))).collect();
        let result = self.graph[node].stamp.kind();
        let inst = self.saving(node, |translator| translator.emit_c_call(helper_address(helper), &arguments, result));
        self.function.inst_results(inst).first().copied()
    }

    pub(super) fn foreign(&mut self, node: NodeId, address: usize, words: &[NodeId]) -> Option<Value> {
        let arguments: Vec<_> = words.iter().map(|&word| self.value(word)).collect();
        let result = self.graph[node].stamp.kind();
        let kinds = if result.is_some() { result.as_slice() } else { &C_RESULTS };
        let returns = kinds.iter().map(|&kind| AbiParam::new(type_of(kind))).collect();
        let inst =
            self.saving(node, |translator| translator.call_address(CallConv::SystemV, address, &arguments, returns));
        self.results.insert(node, self.function.inst_results(inst).into());
        result.map(|_| self.results[&node][0])
    }

    pub(super) fn slow_path(&mut self, node: NodeId, helper: Helper, operands: &[NodeId]) -> Option<Value> {
        // Arguments in fixed registers would make Cranelift move the hot path's values out of those.
        let request = [self.address(helper_address(helper)), self.value(operands[0]), self.value(operands[1])];
        let thread = self.thread();
        for (index, word) in request.into_iter().enumerate() {
            self.function.ins().store(FLAGS, word, thread, (SLOW_REQUEST_OFFSET + 8 * index) as i32);
        }
        let stub = target::slow_path as *const () as usize;
        self.saving(node, |translator| translator.call_address(CallConv::PreserveAll, stub, &[], Vec::new()));
        let (kind, thread) = (self.graph[node].stamp.kind()?, self.thread());
        Some(self.read(word_storage(kind), thread, SLOW_RESULT_OFFSET as u32))
    }

    /// Returns these words, or else with the exception that the thread holds.
    pub(super) fn finish(&mut self, words: Option<&[NodeId]>) -> Option<Value> {
        let passing = &self.entry.result;
        let mut results = match words {
            Some(words) => self.send(passing, words),
            None => in_registers(passing)
                .into_iter()
                .map(|word| self.constant(Constant::zero(passing.recipe.words[word])))
                .collect(),
        };
        results.insert(0, self.constant(Constant::Int(if words.is_some() { 0 } else { THREW as i32 })));
        self.function.ins().return_(&results);
        None
    }

    pub(super) fn exit(&mut self, index: u32, cause: NodeId, words: &[NodeId]) -> Option<Value> {
        for (slot, &word) in (0..).zip(words) {
            let value = self.value(word);
            self.store_slot(slot, value);
        }
        let arguments = [self.constant(Constant::Int(index as i32)), self.value(cause)].map(BlockArg::Value);
        let deoptimizer = *self.deoptimizer.get_or_insert_with(|| {
            let block = self.function.create_block();
            self.function.set_cold_block(block);
            arguments.iter().for_each(|_| _ = self.function.append_block_param(block, types::I32));
            block
        });
        self.function.ins().jump(deoptimizer, &arguments);
        None
    }

    /// The runtime finishes the method, and returns in this entry's own convention.
    pub(super) fn finish_exits(&mut self) {
        let Some(block) = self.deoptimizer else { return };
        self.function.switch_to_block(block);
        let words = self.function.ins().stack_addr(POINTER, self.result.slots, 0);
        let arguments = [self.function.block_params(block), &[words]].concat();
        let inst =
            self.call_address(CallConv::Tail, self.linker.deoptimizer(), &arguments, signature(self.entry).returns);
        let results = self.function.inst_results(inst).to_vec();
        self.function.ins().return_(&results);
    }
}
