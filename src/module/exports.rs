//! Functions of a module that C can call.
//!
//! A thunk saves the C caller's registers. A small compiled function takes the arguments from those and from the stack,
//! calls the real one, and leaves its result in their place.

use std::mem::offset_of;

use super::instance::Machine;
use super::{Instance, Trap};
use crate::builder::Builder;
use crate::foreign::{C_RESULT_PLACES, CSignature};
use crate::graph::Inputs;
use crate::host::{Host, Kind, MethodId, Signature, Type};
use crate::ir::{Error, Function};
use crate::nodes::{Access, NodeId, OnThrow, Op, Resume, Stamp, Target};
use crate::runtime::CodeBlock;
use crate::runtime::slots::WORD;
use crate::scalarize::Place;
use crate::target::{self, FrameLink, Registers};
use crate::{Code, TaskEntry};

pub struct Export {
    machine: *const Machine,
    bridge: Code,
    returns_in_memory: bool,
    thunk: Option<CodeBlock>,
}

unsafe extern "C" fn on_call(_: *const (), export: *const (), registers: *mut Registers, frame: *mut FrameLink) {
    // SAFETY: the caller of `Instance::export` keeps the instance alive, and the stack arguments follow the frame.
    let (export, machine, stack) =
        unsafe { (&*export.cast::<Export>(), &*(*export.cast::<Export>()).machine, frame.add(1)) };
    // SAFETY: the bridge takes these two pointers.
    let run = || unsafe { machine.thread.call(machine, &export.bridge, &[registers as u64, stack as u64]) };
    if let Err(trap) = machine.enter(None, run) {
        machine.export_trap.borrow_mut().get_or_insert(trap);
        // SAFETY: the stub has lent the registers.
        let registers = unsafe { &mut *registers };
        let buffer = std::mem::take(registers).integers[0];
        registers.integers[0] = if export.returns_in_memory { buffer } else { 0 };
    }
}

fn slot(place: Place, [registers, stack]: [NodeId; 2]) -> (Access, [NodeId; 1]) {
    let (base, start, index) = match place {
        Place::Integer(index) => (registers, offset_of!(Registers, integers), index),
        Place::Float(index) => (registers, offset_of!(Registers, floats), index),
        Place::Overflow(index) => (stack, 0, index),
    };
    (Access::raw(WORD, start + 8 * index), [base])
}

fn build_bridge(host: &dyn Host, bridge: MethodId, function: MethodId, signature: &CSignature) -> Function {
    let mut builder = Builder::new(host);
    let bases = [0, 1].map(|index| builder.fixed(Op::Parameter(index), &[], Stamp::any(Kind::Long)));
    let read = |builder: &mut Builder, place| {
        let (access, address) = slot(place, bases);
        builder.load(access, &address, Stamp::any(Kind::Long))
    };
    let arguments = signature.parameters.iter().map(|(ty, places)| {
        let words: Inputs = places.iter().map(|&place| read(&mut builder, place)).collect();
        ty.unpack(&mut builder, &words)
    });
    let (arguments, state): (Inputs, _) = (arguments.collect(), builder.blank_frame(bridge, Resume::AfterCall));
    builder.blank_checkpoint(bridge);
    let (result, _) =
        builder.invoke(Target::Direct(function), OnThrow::Unwind, state, &arguments, Stamp::of_result(host, function));
    match signature.result.as_ref().zip(result) {
        Some(((ty, Some(registers)), value)) => {
            for (&register, word) in registers.iter().zip(ty.pack(&mut builder, value)) {
                let (access, address) = slot(C_RESULT_PLACES[register], bases);
                builder.store(access, word, &address);
            }
        }
        // The hidden first argument is where the first result goes, so it is returned as C asks.
        Some(((ty, None), value)) => {
            let buffer = read(&mut builder, Place::Integer(0));
            ty.store(&mut builder, buffer, value);
        }
        None => {}
    }
    builder.emit(Op::Return, &[]);
    Function::new(host, bridge, builder.graph)
}

impl Instance {
    /// The address of an `extern "C"` function that calls one of the module's. A value class stands for a struct,
    /// passed by value.
    ///
    /// It may be called while the instance lives, on the instance's thread, but not from a C function that the module
    /// has called. If it ends without a result it returns zeroes, or leaves a struct in memory as it is, and [`take_trap`](Self::take_trap) says why.
    pub fn export(&self, function: MethodId) -> Result<*const (), Error> {
        let (machine, host) = (&*self.machine, self.host());
        let mut exports = machine.exports.borrow_mut();
        if let Some(thunk) = exports.get(&function).and_then(|export| export.thunk.as_ref()) {
            return Ok(thunk.address() as *const ());
        }
        let (signature, name) =
            (CSignature::of(host, &host.signature(function))?, format!("{} from C", host.method(function).name));
        let bridge = machine.tables.add_method(
            None,
            &name,
            Signature { parameters: vec![Type::Pointer; 2], result: None },
            None,
        );
        let (bridge, _) = machine.compile(&build_bridge(host, bridge, function, &signature), TaskEntry::Method)?;
        let returns_in_memory = matches!(signature.result, Some((_, None)));
        let export = exports
            .entry(function)
            .insert_entry(Box::new(Export { machine, bridge, returns_in_memory, thunk: None }))
            .into_mut();
        let thunk = machine.thread.linker.memory.store(&target::thunk(on_call, std::ptr::from_ref(&**export).cast()));
        Ok(export.thunk.insert(thunk.ok_or_else(|| Error::new(crate::Bailout::OutOfMemory))?).address() as *const ())
    }

    /// How the first call of an export since the last time ended without a result, if one has.
    pub fn take_trap(&self) -> Option<Trap> {
        self.machine.export_trap.take()
    }
}
