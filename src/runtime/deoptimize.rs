//! From a compiled frame back to the interpreter's frames, with their virtual objects and locks.

use super::objects::{Assembly, existing};
use super::thread::Activation;
use super::{CodeBody, Exit, FrameRecipe, LoopExit, Runtime, Thread};
use crate::TaskEntry;
use crate::allocations::Allocator;
use crate::host::{Fault, Frame, Host, Kind, MethodId, Position, Ref};
use crate::nodes::{Reason, Resume, Speculation};
use crate::scalarize::Ingredient;
use crate::target::{FrameLink, INVALIDATED, Registers, THREW};

/// A compiled frame's return to the interpreter.
#[derive(Clone, Debug)]
pub struct Deoptimization {
    /// The method that was compiled.
    pub method: MethodId,
    /// The instruction that caused it, in that method or an inlined one.
    pub position: Position,
    /// What happened there.
    pub reason: &'static str,
    /// For each frame that is about to be resumed, the kinds of its locals and then of its stack. A dead slot has none.
    pub kinds: Vec<Vec<Option<Kind>>>,
}

/// An exit, which passes its index, its cause and the address of its words, and returns whatever this leaves.
pub(super) unsafe extern "C" fn on_exit(
    thread: *const (),
    _: *const (),
    registers: *mut Registers,
    frame: *mut FrameLink,
) {
    // SAFETY: these come from the stub.
    let ((thread, activation), registers, address) =
        unsafe { (Thread::called(thread, frame), &mut *registers, (*frame).return_address) };
    let (code, [exit, cause, words, ..]) = (thread.code_at(address).expect("running code"), registers.integers);
    let (exit, cause) = (&code.metadata.exits[exit as u32 as usize], code.metadata.causes[cause as u32 as usize]);
    // SAFETY: the exit has stored this many words there.
    let words = Vec::from(unsafe { std::slice::from_raw_parts(words as *const u64, exit.recipe.words.len()) });
    thread.deoptimize(activation, &code, (exit, cause), words, registers);
}

impl Thread {
    /// Has the interpreter finish a frame of this code, and leaves its outcome in the registers.
    pub(crate) fn deoptimize(
        &self,
        activation: &Activation,
        code: &CodeBody,
        (exit, mut cause): (&Exit, Speculation),
        mut words: Vec<u64>,
        registers: &mut Registers,
    ) {
        let (runtime, status) = (activation.runtime, exit.status.map_or(0, |word| words[word as usize]));
        if let Some(word) = exit.status.filter(|_| status & THREW != 0) {
            words[word as usize..].fill(0);
        }
        if status & INVALIDATED != 0 {
            cause = Speculation { reason: Reason::Invalidated, ..cause };
        }
        let kinds = |frame: &FrameRecipe| {
            frame.locals.iter().chain(&frame.stack).map(|&slot| exit.recipe.kind_of(slot)).collect()
        };
        runtime.deoptimized(&Deoptimization {
            method: code.task.method,
            position: cause.position,
            reason: cause.reason.name(),
            kinds: exit.frames.iter().map(kinds).collect(),
        });
        if self.linker.log.record(cause) {
            self.retire(runtime, code);
        }
        self.continue_stress();

        let outcome = match self.rebuild(runtime, exit, cause.position, &mut words, status & THREW != 0) {
            Ok((frames, exception)) if matches!(code.task.entry, TaskEntry::Loop(_)) => {
                return activation.deoptimized.set(Some(LoopExit::Deoptimized(frames, exception)));
            }
            Ok((frames, exception)) => runtime.resume(frames, exception),
            Err(error) => Err(error),
        };
        self.answer(&code.convention.result, outcome, registers);
    }

    /// The frames and the exception that the innermost throws, or else the error that ends them all.
    fn rebuild(
        &self,
        runtime: &dyn Runtime,
        exit: &Exit,
        position: Position,
        words: &mut [u64],
        threw: bool,
    ) -> Result<(Vec<Frame>, Option<Ref>), Ref> {
        let allocator = Allocator::Deoptimization(position);
        let Some(mut assembly) = Assembly::open(self, runtime, &exit.recipe, words, allocator) else {
            for &lock in exit.frames.iter().flat_map(|frame| &frame.locks).rev() {
                let object = match lock {
                    Ingredient::Object(index) => existing(exit.recipe.objects[index as usize].pointer, words),
                    Ingredient::Choice(index) => existing(exit.recipe.choices[index as usize].other, words),
                    _ => existing(lock, words),
                };
                object.into_iter().filter(|&object| object != 0).for_each(|object| runtime.unlock(object as Ref));
            }
            self.exception.take();
            return Err(runtime.exception_for(Fault::OutOfMemory));
        };
        let mut values = |values: &[Ingredient]| values.iter().map(|&value| assembly.value(value)).collect::<Vec<_>>();
        let frames = exit.frames.iter().map(|frame| Frame {
            method: frame.position.method,
            bci: frame.position.bci,
            locals: values(&frame.locals),
            stack: values(&frame.stack),
            locks: values(&frame.locks).into_iter().map(|lock| lock as Ref).collect(),
        });
        let mut frames: Vec<_> = frames.collect();
        let traced: Vec<_> =
            exit.traces.iter().map(|(exception, frames)| (assembly.value(*exception), frames)).collect();
        assembly.close(runtime, allocator);
        traced.into_iter().for_each(|(exception, frames)| runtime.record_trace(exception as Ref, frames));

        let (innermost, recipe) = frames.last_mut().zip(exit.frames.last()).expect("a frame");
        let exception = match recipe.resume {
            Resume::Execute => None,
            Resume::Throw => innermost.stack.pop().map(|exception| exception as Ref),
            Resume::AfterCall if threw => Some(self.exception.take()),
            Resume::AfterCall => {
                innermost.bci = next_bci(&*self.linker.host, recipe.position);
                None
            }
        };
        if exception.is_some() {
            innermost.stack.clear();
        }
        Ok((frames, exception))
    }
}

fn next_bci(host: &dyn Host, position: Position) -> u32 {
    let flow = host.bytecode().map(|host| host.flow(position.method).expect("the flow of compiled code"));
    flow.map_or(position.bci.wrapping_add(1), |flow| flow.instruction(position.bci).1)
}
