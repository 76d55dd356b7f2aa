//! Entering and leaving frames: calls of every sort, returns, locks and exceptions.

use std::ops::ControlFlow;

use exuvia::host::{Fault, Position};

use super::frames::{Frame, Slots, State};
use super::{Bits, Routine};
use crate::classes::{MethodRef, Resolver};
use crate::classfile::descriptor;
use crate::exceptions::{Exception, Java, Throw};
use crate::heap::{Address, Object};
use crate::vm::Vm;
use crate::{entry, natives};

/// How things stand after a change of frames.
pub(super) enum Next {
    /// The top frame is to be interpreted from its cursor.
    Interpret,
    /// The frame that Rust called has returned this.
    Finished(u64),
}

/// Where a frame stands, unless it is an activation of compiled code.
fn position_of(frame: &Frame) -> Option<Position> {
    let bci = match frame.state.get() {
        State::Compiled => return None,
        State::Arguments => 0,
        _ => frame.routine.body().point_at(frame.cursor.get()).bci,
    };
    Some(Position { method: frame.routine.method.id, bci })
}

impl Vm {
    /// Runs a method, with one argument per slot. Its class must be initialized.
    pub fn invoke(&self, method: MethodRef, arguments: &[u64]) -> Result<u64, Object> {
        let slots = self.interpreter.stack.free_slots();
        slots.fill_from(arguments);
        self.finish(self.call(self.routine(method.id), slots, Frame::TO_RUST))
    }

    /// Calls a method without parameters by its name.
    pub fn invoke_virtual(&self, receiver: Object, name: &str, descriptor: &str) -> Java<u64> {
        let class = self.class_of(receiver);
        let resolved = class.find_method(name, descriptor).ok_or_else(|| Exception::NoSuchMethodError.with(name))?;
        self.invoke(class.select(resolved)?, &[receiver.to_bits()]).map_err(Throw::Object)
    }

    /// Runs until the innermost frame that Rust called is gone.
    pub(super) fn finish(&self, mut next: Java<Next>) -> Result<u64, Object> {
        loop {
            next = match next {
                Ok(Next::Finished(value)) => return Ok(value),
                Ok(Next::Interpret) => self.interpret_frames().map(Next::Finished),
                Err(throw) => Ok(self.unwind(throw)?),
            };
        }
    }

    /// Calls in the general way. On an error, the callee's frame is there to be unwound.
    pub(super) fn call(&self, routine: &'static Routine, slots: Slots, result: Address) -> Java<Next> {
        let (stack, method) = (&self.interpreter.stack, routine.method);
        let has_room = stack.has_room(routine, slots) && entry::stack_pointer() > self.thread().stack_limit.get();
        let frame = stack.push(routine, slots, result, State::Arguments);
        if !has_room {
            return Err(Fault::StackOverflow.into());
        }
        if method.info.code.is_none() {
            return self.call_native(frame);
        }
        if let Some(code) = self.count_call(routine) {
            return self.call_compiled(frame, &code);
        }
        let first = self.body_of(routine)?.cursor(0);
        routine.shortcut.set((!method.info.is_synchronized).then_some(first));
        self.synchronize(frame)?;
        method.invocations.add(1);
        frame.cursor.set(first);
        frame.state.set(State::Interpreting);
        Ok(Next::Interpret)
    }

    fn call_native(&self, frame: &Frame) -> Java<Next> {
        let method = frame.routine.method;
        let native = frame.routine.native.ok_or_else(|| {
            let spelled = descriptor::source_method(&method.to_string(), &method.descriptor);
            if method.is_abstract() {
                return Exception::AbstractMethodError.with(format!("'{spelled}'"));
            }
            let feature = natives::missing_feature(method.holder);
            Exception::UnsatisfiedLinkError.with(format!("'{spelled}' (this VM does not support {feature})"))
        })?;
        self.synchronize(frame)?;
        Ok(self.leave(native.call(self, frame.slots)?))
    }

    #[inline]
    fn synchronize(&self, frame: &Frame) -> Java<()> {
        let method = frame.routine.method;
        if !method.info.is_synchronized {
            return Ok(());
        }
        let object = if method.info.is_static { self.mirror_of(method.holder)? } else { frame.slots.get(0) };
        self.enter_monitor(frame, object)
    }

    /// Returns from the top frame.
    pub(super) fn leave(&self, value: u64) -> Next {
        let result = self.pop_frame();
        if result == Frame::TO_RUST {
            return Next::Finished(value);
        }
        result.write(value);
        let caller = self.interpreter.stack.top();
        caller.cursor.set(caller.cursor.get().advance(1));
        Next::Interpret
    }

    /// Releases the top frame's locks and pops it, and gives where its result goes.
    pub(super) fn pop_frame(&self) -> Address {
        let frame = self.interpreter.stack.top();
        let result = frame.result;
        for _ in 0..frame.locks.get() {
            self.unlock_object(self.interpreter.locks.borrow_mut().pop().expect("the frame holds a lock"));
        }
        self.interpreter.stack.pop();
        result
    }

    pub(super) fn enter_monitor(&self, frame: &Frame, object: Object) -> Java<()> {
        if self.class_of(object.non_null()?).is_value() {
            return Err(Fault::NoIdentity(object.class()).into());
        }
        self.lock_object(object);
        self.interpreter.locks.borrow_mut().push(object);
        frame.locks.set(frame.locks.get() + 1);
        Ok(())
    }

    pub(super) fn exit_monitor(&self, frame: &Frame, object: Object) -> Java<()> {
        let (object, mut locks) = (object.non_null()?, self.interpreter.locks.borrow_mut());
        let found = locks.iter().rposition(|&held| held == object);
        let own = found.filter(|index| locks.len() - index <= frame.locks.get() as usize);
        locks.remove(own.ok_or_else(Exception::not_owner)?);
        frame.locks.set(frame.locks.get() - 1);
        self.unlock_object(object);
        Ok(())
    }

    /// Pops frames until one catches the exception, or until the one that Rust called is gone.
    fn unwind(&self, mut throw: Throw) -> Result<Next, Object> {
        loop {
            let frame = self.interpreter.stack.top();
            if frame.state.get() == State::Interpreting {
                frame.state.set(State::Throwing);
            }
            let mut exception = self.materialize(throw);
            if frame.state.get() == State::Throwing
                && let Some(handler) = self.find_handler(frame, &mut exception)
            {
                let body = frame.routine.body();
                frame.slots.set(frame.routine.method.code().max_locals, exception);
                frame.cursor.set(body.cursor(body.point_of(handler).op));
                frame.state.set(State::Interpreting);
                return Ok(Next::Interpret);
            }
            if self.pop_frame() == Frame::TO_RUST {
                return Err(exception);
            }
            throw = Throw::Object(exception);
        }
    }

    /// If a handler's class cannot be loaded, the search goes on with that error.
    fn find_handler(&self, frame: &Frame, exception: &mut Object) -> Option<u32> {
        let method = frame.routine.method;
        let bci = frame.routine.body().point_at(frame.cursor.get()).bci;
        method.profile.get().inspect(|profile| profile.record_exception(bci));
        for handler in method.code().handlers.iter().filter(|handler| handler.covers(bci)) {
            match handler.catch_type.map(|index| self.class_at(method, index)) {
                Some(Err(error)) => *exception = self.materialize(error),
                Some(Ok(class)) if !self.class_of(*exception).is_subtype_of(class) => {}
                _ => return Some(handler.target),
            }
        }
        None
    }

    /// Where each Java frame stands, innermost first, whether it is interpreted, compiled or inlined.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let mut activations = self.thread().activations().into_iter();
        self.interpreter.stack.frames().iter().flat_map(move |frame| {
            let own = position_of(frame);
            own.into_iter().chain(own.is_none().then(|| activations.next()).flatten().into_iter().flatten())
        })
    }

    /// Shows `visit` those [`positions`](Self::positions), and whether each is compiled, until it has seen enough.
    /// The first frames may be `finished` activations of compiled code.
    pub fn visit_positions(
        &self,
        finished: usize,
        mut visit: impl FnMut(Position, bool) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut activation = 0;
        self.interpreter.stack.frames().iter().skip(finished).try_for_each(|frame| match position_of(frame) {
            Some(position) => visit(position, false),
            None => {
                activation += 1;
                self.thread().visit_frames(activation - 1, |position| visit(position, true))
            }
        })
    }
}
