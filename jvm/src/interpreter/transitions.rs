//! Between interpreted frames and compiled code: calls, entry at a loop, and deoptimization.

use exuvia::host::{self, Outcome, Ref};
use exuvia::{Code, LoopExit};

use super::Loop;
use super::calls::Next;
use super::frames::{Frame, Slots, State};
use super::ops::Slot;
use crate::exceptions::{Java, Throw};
use crate::heap::{Address, Object};
use crate::vm::Vm;

impl Vm {
    pub(super) fn call_compiled(&self, frame: &Frame, code: &Code) -> Java<Next> {
        frame.state.set(State::Compiled);
        // SAFETY: the code is that of the frame's method, and the frame holds its arguments.
        self.leave_compiled(unsafe { self.thread().call(self, code, frame.slots.first(frame.routine.argument_slots)) })
    }

    /// Goes on with a frame that stands at a loop's header, in compiled code if there is some.
    #[cold]
    pub(super) fn loop_is_warm(&self, frame: &Frame, site: &'static Loop) -> Java<Next> {
        let Some(code) = self.count_trips(frame.routine, site, || self.describe(frame, site)) else {
            return Ok(Next::Interpret);
        };
        let state = self.describe(frame, site);
        let held = self.interpreter.locks.borrow().len() - frame.locks.take() as usize;
        self.interpreter.locks.borrow_mut().truncate(held);
        frame.state.set(State::Compiled);
        // SAFETY: the code was compiled for this loop, at whose header the frame stands.
        match unsafe { self.thread().enter_loop(self, &code, &state) } {
            LoopExit::Finished(outcome) => self.leave_compiled(outcome),
            LoopExit::Deoptimized(frames, exception) => {
                let slots = frame.slots;
                self.push_frames(frames, exception, slots, self.pop_frame())
            }
        }
    }

    /// Finishes the frames of a deoptimized activation.
    pub fn resume_frames(&self, frames: Vec<host::Frame>, exception: Option<Ref>) -> Result<u64, Object> {
        self.finish(self.push_frames(frames, exception, self.interpreter.stack.free_slots(), Frame::TO_RUST))
    }

    fn leave_compiled(&self, outcome: Outcome) -> Java<Next> {
        outcome.map(|value| self.leave(value)).map_err(|exception| Throw::Object(Object(exception)))
    }

    fn describe(&self, frame: &Frame, site: &Loop) -> host::Frame {
        let method = frame.routine.method;
        let locals = method.code().max_locals.into();
        let locks = self.interpreter.locks.borrow();
        host::Frame {
            method: method.id,
            bci: site.bci,
            locals: frame.slots.first(locals).to_vec(),
            stack: frame.slots.skip(locals).first(site.stack_depth).to_vec(),
            locks: locks[locks.len() - frame.locks.get() as usize..].iter().map(|object| object.0).collect(),
        }
    }

    /// Rebuilds frames, outermost first, as if the interpreter had made them. Nothing here collects.
    fn push_frames(
        &self,
        frames: Vec<host::Frame>,
        exception: Option<Ref>,
        mut slots: Slots,
        mut result: Address,
    ) -> Java<Next> {
        for state in frames {
            let routine = self.routine(state.method);
            let Ok(body) = self.body_of(routine) else { unreachable!("{} was compiled", routine.method) };
            assert!(self.interpreter.stack.has_room_in_reserve(routine, slots), "deoptimized frames fit the reserve");
            let point = body.point_of(state.bci);
            slots.fill_from(&state.locals);
            for (own, &value) in (state.locals.len() as Slot..).zip(&state.stack) {
                slots.set(body.home(point, own), value);
            }
            let frame = self.interpreter.stack.push(routine, slots, result, State::Interpreting);
            frame.cursor.set(body.cursor(point.op));
            frame.locks.set(state.locks.len() as u32);
            self.interpreter.locks.borrow_mut().extend(state.locks.into_iter().map(Object));
            (slots, result) = (slots.skip(state.locals.len() + state.stack.len()), slots.address(point.result));
        }
        exception.map_or(Ok(Next::Interpret), |exception| Err(Throw::Object(Object(exception))))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use exuvia::Runtime;
    use exuvia::bytecode::Code;
    use exuvia::host::{Fault, Frame, MethodId};

    use crate::classfile::{ClassFile, Entry, Flags, Member, MethodFile, Pool};
    use crate::vm::Vm;
    use crate::{Jvm, Mode, Options};

    /// Runs a test on `f(a, b) { b = a - b; b = a + f(b, b); return b; }`, which has never run, and never ends.
    fn with_method(test: impl FnOnce(&Vm, MethodId)) {
        let bytes = [26, 27, 100, 60, 26, 27, 27, 184, 0, 0, 96, 60, 27, 172];
        let code = Some(Code { bytes: bytes.into(), max_locals: 2, max_stack: 3, handlers: vec![] });
        let member = Member { class: "T".into(), name: "f".into(), descriptor: "(II)I".into() };
        let Member { class: name, name: method, descriptor } = member.clone();
        let (mut pool, tables) = (Pool::default(), Default::default());
        pool.add(Entry::Method(member));
        let file = ClassFile {
            name,
            flags: Flags::IDENTITY,
            super_name: Some("java/lang/Object".into()),
            methods: vec![
                MethodFile { name: method, descriptor, flags: Flags::STATIC, code, tables, pool: None }.into(),
            ],
            pool: Arc::new(pool),
            ..ClassFile::default()
        };
        let jvm = Jvm::new(Options { mode: Mode::Manual, ..Options::default() }).unwrap();
        let run = |vm: &Vm| {
            test(vm, vm.define_generated(file, false).ok().unwrap().method_at(0).id);
            Ok(())
        };
        jvm.enter(run).unwrap();
    }

    fn frame(method: MethodId, bci: u32, stack: &[u64]) -> Frame {
        Frame { method, bci, locals: vec![0, 0], stack: stack.to_vec(), locks: vec![] }
    }

    #[test]
    fn frames_resume_where_loads_and_stores_were_folded() {
        with_method(|vm, f| {
            let frames = vec![frame(f, 7, &[1000]), frame(f, 7, &[200]), frame(f, 10, &[30, 4])];
            assert_eq!(vm.resume(frames, None), Ok(1234));
            assert_eq!(vm.resume(vec![frame(f, 11, &[5])], None), Ok(5));
            assert_eq!(vm.resume(vec![frame(f, 13, &[6])], None), Ok(6));
        });
    }

    #[test]
    fn resumed_frames_release_their_locks_when_they_throw() {
        with_method(|vm, f| {
            let exception = vm.exception_for(Fault::NullPointer);
            (0..300).for_each(|_| vm.lock(exception));
            let outer = Frame { locks: vec![exception; 300], ..frame(f, 7, &[1]) };
            assert_eq!(vm.resume(vec![outer, frame(f, 2, &[])], Some(exception)), Err(exception));
            assert!(!crate::heap::Object(exception).is_locked());
        });
    }
}
