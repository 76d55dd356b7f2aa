//! Calls between compiled code and the runtime. One adapter serves all conventions, by reading them as data.

use std::sync::atomic::Ordering::Relaxed;

use super::linker::{Entry, RoutineEntry, Selector};
use super::objects::{Assembly, Bits, take_apart};
use super::slots::class_of;
use super::{CodeBody, Runtime, Thread};
use crate::allocations::Allocator;
use crate::host::{ClassId, Fault, Kind, MethodId, Outcome, Ref, Storage};
use crate::nodes::{FaultKind, Routine};
use crate::scalarize::{Convention, Passing, Place};
use crate::target::{FrameLink, Registers, THREW};
use crate::{Task, TaskEntry};

/// An entry is compiled once it has reached its method's code this often by way of the host.
const DETOURS_BEFORE_COMPILING: u32 = 30;

impl Thread {
    /// Puts the words of a convention in their places.
    pub(crate) fn put_words(&self, passing: &Passing, words: impl IntoIterator<Item = u64>, registers: &mut Registers) {
        passing.places.iter().zip(words).for_each(|(&place, word)| match place {
            Place::Integer(index) => registers.integers[index] = word,
            Place::Float(index) => registers.floats[index] = word,
            Place::Overflow(index) => self.overflow[index].set(word),
        });
    }

    pub(crate) fn words_in(&self, passing: &Passing, registers: &Registers) -> impl Iterator<Item = u64> {
        passing.places.iter().map(|&place| match place {
            Place::Integer(index) => registers.integers[index],
            Place::Float(index) => registers.floats[index],
            Place::Overflow(index) => self.overflow[index].get(),
        })
    }

    /// Puts values where a convention has them.
    pub(crate) fn send(&self, passing: &Passing, values: impl Iterator<Item = u64>, registers: &mut Registers) {
        if passing.is_plain() {
            return self.put_words(passing, values, registers);
        }
        let mut words = Bits::new();
        words.resize(passing.places.len(), 0);
        for (&ingredient, value) in passing.values.iter().zip(values) {
            let slot = (&raw const value as usize, Storage::Reference);
            take_apart(&*self.linker.host, &passing.recipe, ingredient, slot, &mut words);
        }
        self.put_words(passing, words.iter().copied(), registers);
    }

    /// Takes values from there, and gives each with its kind. *Collects.*
    pub(crate) fn receive(
        &self,
        runtime: &dyn Runtime,
        passing: &Passing,
        registers: &Registers,
        allocator: Allocator,
        mut take: impl FnMut(u64, Kind),
    ) -> Result<(), Ref> {
        let words = self.words_in(passing, registers);
        if passing.is_plain() {
            words.zip(&passing.recipe.words).for_each(|(word, &kind)| take(word, kind));
            return Ok(());
        }
        let mut buffer = Bits::new();
        buffer.extend(words);
        let Some(mut assembly) = Assembly::open(self, runtime, &passing.recipe, &mut buffer, allocator) else {
            return Err(runtime.exception_for(Fault::OutOfMemory));
        };
        passing.values.iter().zip(passing.kinds()).for_each(|(&value, kind)| take(assembly.value(value), kind));
        assembly.close(runtime, allocator);
        Ok(())
    }

    /// How a call of compiled code ended.
    pub(super) fn outcome(&self, runtime: &dyn Runtime, code: &CodeBody, registers: &Registers) -> Outcome {
        if registers.integers[0] & THREW != 0 {
            return Err(self.exception.take());
        }
        let (mut returned, allocator) = (0, Allocator::Result(code.task.method));
        self.receive(runtime, &code.convention.result, registers, allocator, |value, _| returned = value)
            .map(|()| returned)
    }

    /// Ends a call from compiled code.
    pub(crate) fn answer(&self, result: &Passing, outcome: Outcome, registers: &mut Registers) {
        registers.integers[0] = if outcome.is_ok() { 0 } else { THREW };
        match outcome {
            Ok(value) => self.send(result, [value].into_iter(), registers),
            Err(exception) => self.exception.set(exception),
        }
    }

    fn serve(
        &self,
        runtime: &dyn Runtime,
        (callee, convention): (Option<MethodId>, &Convention),
        registers: &mut Registers,
        run: impl FnOnce(&[u64]) -> Outcome,
    ) {
        let mut slots = Bits::new();
        let into_slots = |value, kind: Kind| {
            slots.push(value);
            (1..self.linker.host.slots(kind)).for_each(|_| slots.push(0));
        };
        let allocator = callee.map_or(Allocator::Code(None), Allocator::Argument);
        let outcome =
            self.receive(runtime, &convention.parameters, registers, allocator, into_slots).and_then(|()| run(&slots));
        self.answer(&convention.result, outcome, registers);
    }
}

/// A call of an entry that has no code.
pub(super) unsafe extern "C" fn on_call(
    thread: *const (),
    entry: *const (),
    registers: *mut Registers,
    frame: *mut FrameLink,
) {
    // SAFETY: these come from the stub, and the linker made the thunk for an entry.
    let ((thread, activation), entry, registers) =
        unsafe { (Thread::called(thread, frame), &*entry.cast::<Entry>(), &mut *registers) };
    let runtime = activation.runtime;
    thread.serve(runtime, (Some(entry.method), &entry.convention), registers, |slots| {
        let is_detour = entry.primary.as_ref().is_some_and(|primary| primary.is_compiled());
        if is_detour && entry.detours.fetch_add(1, Relaxed) == DETOURS_BEFORE_COMPILING {
            runtime.request(Task { method: entry.method, entry: TaskEntry::Alternate(entry.id) });
        }
        runtime.interpret(entry.method, slots)
    });
}

/// The first dispatch on a class.
pub(super) unsafe extern "C" fn on_dispatch(
    thread: *const (),
    selector: *const (),
    registers: *mut Registers,
    frame: *mut FrameLink,
) {
    // SAFETY: these come from the stub, and the linker made the thunk for a selector.
    let ((thread, activation), selector, registers) =
        unsafe { (Thread::called(thread, frame), &*selector.cast::<Selector>(), &mut *registers) };
    let (runtime, linker, method) = (activation.runtime, &thread.linker, selector.method);
    thread.serve(runtime, (Some(method), &selector.convention), registers, |slots| {
        let class = class_of(&*linker.host, slots[0] as Ref).expect("a receiver is not null");
        let target = linker
            .host
            .select(class, method)
            .ok_or_else(|| runtime.exception_for(Fault::NoSuchTarget { class, method }))?;
        linker.bind(selector, class, target);
        runtime.interpret(target, slots)
    });
}

pub(super) unsafe extern "C" fn on_routine(
    thread: *const (),
    entry: *const (),
    registers: *mut Registers,
    frame: *mut FrameLink,
) {
    // SAFETY: these come from the stub, and the linker made the thunk for a routine.
    let ((thread, activation), entry, registers) =
        unsafe { (Thread::called(thread, frame), &*entry.cast::<RoutineEntry>(), &mut *registers) };
    let runtime = activation.runtime;
    thread.serve(runtime, (None, &entry.convention), registers, |slots| match entry.routine {
        Routine::Raise(kind) => Err(runtime.exception_for(fault(kind, slots[0] as i32, slots[1] as i32))),
        Routine::NewMultiArray(class, _) => {
            runtime.new_multi_array(class, &slots.iter().map(|&slot| slot as i32).collect::<Vec<_>>())
        }
        Routine::LoadFlatElement => runtime.load_flat_element(slots[0] as Ref, slots[1] as u32),
    });
}

fn fault(kind: FaultKind, first: i32, second: i32) -> Fault {
    let class = ClassId(first as u32);
    match kind {
        FaultKind::NullPointer => Fault::NullPointer,
        FaultKind::DivisionByZero => Fault::DivisionByZero,
        FaultKind::OutOfBounds => Fault::OutOfBounds { index: first, length: second },
        FaultKind::NegativeArraySize => Fault::NegativeArraySize(first),
        FaultKind::ClassCast => Fault::ClassCast { class, target: ClassId(second as u32) },
        FaultKind::ArrayStore => Fault::ArrayStore(class),
        FaultKind::NoIdentity => Fault::NoIdentity(class),
        FaultKind::StackOverflow => Fault::StackOverflow,
    }
}
