//! Entry, calls and returns. All go through the same cells, tables and conventions as machine code.

use std::sync::atomic::Ordering::Relaxed;

use cranelift_entity::EntityRef;

use super::{Evaluation, Stop, require};
use crate::allocations::Allocator;
use crate::graph::{Level, position_of, positions};
use crate::host::{Fault, Kind, Position, Ref};
use crate::nodes::{Helper, NodeId, OnThrow, Op, Reason, Speculation, Symbol, Target};
use crate::runtime::{helper_address, slots};
use crate::scalarize::{Ingredient, Passing};
use crate::target::{self, C_RESULTS, INVALIDATED, Registers, THREW};

impl Evaluation<'_> {
    fn throw(&self, exception: Ref) -> Stop {
        self.thread.exception.set(exception);
        Stop::Threw
    }

    pub(super) fn address(&self, symbol: Symbol) -> Result<usize, Stop> {
        self.thread.linker.address(symbol).map_err(|_| Stop::HeapFull)
    }

    /// The values that came in a convention, or its words if the graph takes those. *Collects.*
    fn receive(&self, passing: &Passing, registers: &Registers, as_words: bool) -> Result<Vec<u64>, Ref> {
        if as_words {
            return Ok(self.thread.words_in(passing, registers).collect());
        }
        let mut values = Vec::new();
        self.thread.receive(self.runtime, passing, registers, Allocator::Code(None), |value, _| values.push(value))?;
        Ok(values)
    }

    fn send(&self, passing: &Passing, operands: &[NodeId]) -> Result<Registers, Stop> {
        let (words, mut registers) = (self.words(operands)?, Registers::default());
        if self.graph.level >= Level::Words {
            self.thread.put_words(passing, words, &mut registers);
        } else {
            let is_right = passing.values.iter().zip(&words).all(|(&value, &word)| match value {
                Ingredient::Object(index) => {
                    let object = &passing.recipe.objects[index as usize];
                    slots::class_of(self.host, word as Ref)
                        .map_or(object.tag != Ingredient::Bits(1), |class| class == object.class)
                }
                _ => true,
            });
            require(is_right, "passes something other than the value that is declared")?;
            self.thread.send(passing, words.into_iter(), &mut registers);
        }
        Ok(registers)
    }

    pub(super) fn enter(&mut self) -> Result<(), Stop> {
        let here = 0u8;
        if (&raw const here as usize) < self.thread.stack_limit.get() {
            return Err(self.throw(self.runtime.exception_for(Fault::StackOverflow)));
        }
        let values =
            self.receive(&self.frame.code.convention.parameters, self.registers, self.graph.level >= Level::Words);
        let values = values.map_err(|exception| self.throw(exception))?;
        for &node in &self.program.parameters {
            let (Op::Parameter(index) | Op::Argument(index)) = self.graph[node].op else { continue };
            self.frame.words[node.index()].set(values[usize::from(index)]);
        }
        Ok(())
    }

    pub(super) fn call(&mut self, op: Op, operands: &[NodeId]) -> Result<Option<u64>, Stop> {
        let thread = self.thread;
        match (op, operands) {
            (Op::Returned, _) if self.threw => return Err(Stop::Undefined("follows a call that threw")),
            // The machine's words are garbage then, and the exit that takes them clears them.
            (Op::ResultWord(_), _) if self.threw => {}
            (Op::Parameter(_) | Op::Argument(_) | Op::Returned | Op::ResultWord(_) | Op::Status, _) => {
                return Ok(Some(self.frame.words[self.node.index()].get()));
            }
            (Op::Invoke(target, on_throw), &[state, ref arguments @ ..]) => {
                self.invoke(target, on_throw, state, arguments)?
            }
            (Op::Call(index), &[code, ref words @ ..]) => {
                let (target, trace) = &self.program.function.metadata.calls[index as usize];
                let convention = thread.linker.convention(*target);
                let mut registers = self.send(&convention.parameters, words)?;
                let status = self.transfer(self.word(code)? as usize, trace.clone(), &mut registers);
                self.deliver(status, &thread.words_in(&convention.result, &registers).collect::<Vec<_>>());
            }
            (Op::Trace, &[exception, frames]) => {
                self.runtime.record_trace(self.word(exception)? as Ref, &positions(self.graph, frames))
            }
            (Op::SlowPath(Helper::Trace), &[exception, index]) => {
                let frames = self.program.function.metadata.traces.get(self.word(index)? as usize);
                self.runtime
                    .record_trace(self.word(exception)? as Ref, frames.ok_or(Stop::Undefined("has no such trace"))?);
            }
            (Op::Native(helper) | Op::SlowPath(helper), _) => {
                // A slow path also takes its stub's frame, and there is none.
                let words = [std::ptr::from_ref(thread) as u64].into_iter().chain(self.words(operands)?).chain([0]);
                return Ok(Some(self.call_c(helper_address(helper), words.map(|word| (word, Kind::Long)))[0]));
            }
            (Op::Foreign(method), _) => {
                let address = thread.linker.foreign(method).map_err(|_| Stop::Undefined("names no C function"))?;
                let kinds = operands.iter().map(|&operand| self.graph.kind(operand));
                let results = self.call_c(address, self.words(operands)?.into_iter().zip(kinds));
                self.deliver(0, &results);
                let is_floating = self.graph[self.node].stamp.kind().is_some_and(Kind::is_floating);
                return Ok(Some(results[if is_floating { 2 } else { 0 }]));
            }
            (Op::Poll, _) if thread.stop_request.load(Relaxed) != 0 => self.runtime.safepoint(),
            (Op::Poll, _) => {}
            (Op::Catch, _) => return Ok(Some(thread.exception.take() as u64)),
            (Op::Throw, &[exception]) => {
                thread.exception.set(self.word(exception)? as Ref);
                return self.call(Op::Unwind, &[]);
            }
            (Op::Unwind, _) => return require(thread.exception.get() != 0, "has no exception").and(Err(Stop::Threw)),
            (Op::Return, _) => {
                *self.registers = self.send(&self.frame.code.convention.result, operands)?;
                return Err(Stop::Returned);
            }
            _ => return self.access(op, operands),
        }
        Ok(None)
    }

    fn call_c(&self, address: usize, words: impl Iterator<Item = (u64, Kind)>) -> [u64; C_RESULTS.len()] {
        // SAFETY: the verifier has checked a helper's operands, and the host vouches for its leaf methods.
        let results = unsafe { target::call_c(address, words) };
        self.thread.resume_guest();
        results
    }

    /// Calls code, and gives the status.
    fn transfer(&self, code: usize, trace: Vec<Position>, registers: &mut Registers) -> u64 {
        self.frame.trace.replace(trace);
        // SAFETY: the code comes from the linker, and the registers follow its convention.
        unsafe { target::enter(std::ptr::from_ref(self.thread).cast(), code, registers) };
        self.thread.resume_guest();
        self.frame.trace.take();
        (registers.integers[0] & THREW) | (u64::from(self.frame.is_invalidated.take()) * INVALIDATED)
    }

    /// Gives the outcome of the call at hand to the nodes that read it.
    fn deliver(&mut self, status: u64, results: &[u64]) {
        self.threw = status & THREW != 0;
        for &node in &self.program.outcomes[self.node] {
            self.frame.words[node.index()].set(match self.graph[node].op {
                Op::Status => status,
                _ if self.threw => 0,
                Op::ResultWord(index) => results[usize::from(index)],
                _ => results[0],
            });
        }
    }

    fn invoke(&mut self, target: Target, on_throw: OnThrow, state: NodeId, arguments: &[NodeId]) -> Result<(), Stop> {
        let (convention, address) = (self.thread.linker.convention(target), self.address(Symbol::Entry(target))?);
        let mut registers = self.send(&convention.parameters, arguments)?;
        let code = match target.unspecialized() {
            Target::Virtual(_) => {
                let class = slots::class_of(self.host, self.word(arguments[0])? as Ref)
                    .ok_or(Stop::Undefined("goes through null"))?;
                slots::read(address + size_of::<usize>() * class.0 as usize, slots::WORD) as usize
            }
            Target::Routine(_) => address,
            _ => slots::read(address, slots::WORD) as usize,
        };
        self.checkpoint = None;
        let mut status = self.transfer(code, positions(self.graph, state), &mut registers);
        let mut results = Vec::new();
        if status & THREW == 0 {
            let as_words = self.graph.level >= Level::Words && status == 0;
            results = self.receive(&convention.result, &registers, as_words).unwrap_or_else(|exception| {
                self.thread.exception.set(exception);
                status |= THREW;
                Vec::new()
            });
        }
        match on_throw {
            OnThrow::Unwind if status & THREW != 0 => Err(Stop::Threw),
            _ if status == 0 || (status == THREW && on_throw == OnThrow::Catch) => {
                self.deliver(status, &results);
                Ok(())
            }
            _ => {
                let (mut exit, mut words) = self.exit_at(state);
                exit.status = Some(exit.recipe.add_word(Kind::Int));
                words.push(status);
                for kind in convention.result.kinds() {
                    let result = Ingredient::Word(exit.recipe.add_word(kind));
                    exit.push_result(result, self.host.slots(kind));
                    words.push(results.first().copied().unwrap_or(0));
                }
                Err(Stop::Exit(exit.into(), Speculation::new(position_of(self.graph, state), Reason::Exception), words))
            }
        }
    }
}
