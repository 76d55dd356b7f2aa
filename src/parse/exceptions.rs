//! Checks, calls that can throw, and the search for a handler.
//!
//! An exception that has never been seen at an instruction is left to the interpreter. One that has been seen gets
//! ordinary control flow.

use super::{Caller, Method};
use crate::builder::{Builder, RARELY};
use crate::host::Kind;
use crate::nodes::{FaultKind, NodeId, OnThrow, Op, Reason, Resume, Routine, Speculation, Stamp, Target, TypeTest};

fn reason_for(fault: FaultKind) -> Reason {
    match fault {
        FaultKind::NullPointer => Reason::NullPointer,
        FaultKind::DivisionByZero => Reason::DivisionByZero,
        FaultKind::OutOfBounds => Reason::OutOfBounds,
        FaultKind::NegativeArraySize => Reason::NegativeArraySize,
        FaultKind::ClassCast => Reason::ClassCast,
        FaultKind::ArrayStore => Reason::ArrayStore,
        FaultKind::NoIdentity => Reason::NoIdentity,
        FaultKind::StackOverflow => Reason::Exception,
    }
}

impl Method<'_, '_> {
    /// The guess that the current instruction does not throw for this reason.
    pub(super) fn guess_no_exception(&self, reason: Reason) -> Option<Speculation> {
        self.guess(reason).filter(|_| !self.profile.threw.contains(&self.bci))
    }

    /// Throws unless the condition is as expected. `details` gives the two numbers that describe the fault.
    pub(super) fn check(
        &mut self,
        condition: NodeId,
        expected: bool,
        fault: FaultKind,
        details: impl FnOnce(&mut Builder) -> Option<[NodeId; 2]>,
    ) {
        if self.builder.outcome(condition) == Some(expected) {
            return;
        }
        if let Some(guess) = self.guess_no_exception(reason_for(fault)) {
            self.builder.guard(condition, expected, guess);
            return;
        }
        let is_fault = if expected { self.builder.not(condition) } else { condition };
        let (fails, passes) = self.builder.branch(is_fault, RARELY);
        self.builder.resume(fails);
        let details = details(self.builder).unwrap_or_else(|| [self.builder.int(0); 2]);
        self.call(Target::Routine(Routine::Raise(fault)), &details, Stamp::Void);
        self.builder.emit(Op::Unreachable, &[]);
        self.builder.resume(passes);
    }

    pub(super) fn check_not_null(&mut self, object: NodeId) {
        let is_null = self.builder.is_null(object);
        self.check(is_null, false, FaultKind::NullPointer, |_| None);
    }

    /// Pops a reference that must not be null.
    pub(super) fn pop_object(&mut self) -> NodeId {
        let object = self.frame.pop(Kind::Reference);
        self.check_not_null(object);
        object
    }

    /// This frame, while the current instruction calls something.
    pub(super) fn as_caller(&mut self) -> Caller {
        let is_protected = self.caller.is_some_and(|caller| caller.is_protected)
            || !self.frame.locks.is_empty()
            || self.code.handlers.iter().any(|handler| handler.covers(self.bci));
        Caller { state: self.state(self.bci, Resume::AfterCall), is_protected }
    }

    /// Makes a real call, and gives its result unless the stamp is void.
    pub(super) fn call(&mut self, target: Target, arguments: &[NodeId], result: Stamp) -> Option<NodeId> {
        let caller = self.as_caller();
        let always_throws = matches!(target, Target::Routine(Routine::Raise(_)));
        let on_throw = match self.guess_no_exception(Reason::Exception) {
            _ if !caller.is_protected => OnThrow::Unwind,
            Some(_) if !always_throws => OnThrow::Deoptimize,
            _ => OnThrow::Catch,
        };
        let (result, thrown) = self.builder.invoke(target, on_throw, caller.state, arguments, result);
        self.parser.fresh.disturb();
        if self.frequency >= self.cold_frequency() {
            arguments.iter().for_each(|&argument| self.parser.fresh.give_away(argument));
        }
        if let Some((edge, exception)) = thrown {
            let returned = self.builder.suspend();
            self.builder.resume(edge);
            self.throw(exception);
            self.builder.resume(returned);
        }
        result
    }

    /// Ends the current path by throwing from the current instruction. The frame is left as it was.
    pub(super) fn throw(&mut self, exception: NodeId) {
        if !self.builder.is_reachable() {
            return;
        }
        let (frame, frequency) = (self.frame.clone(), self.frequency);
        self.frame.stack = vec![exception];
        self.frequency *= f64::from(RARELY);
        self.checkpoint(self.bci, Resume::Throw);
        let bci = self.bci;
        for handler in self.code.handlers.iter().filter(|handler| handler.covers(bci)) {
            let catches = match handler.catch_type.map(|index| self.host.catch_class(self.id, index)) {
                None => self.builder.int(1),
                Some(Some(class)) => self.builder.type_test(exception, TypeTest::instance_of(class)),
                Some(None) => {
                    self.unresolved();
                    break;
                }
            };
            let (caught, passes) = self.builder.branch(catches, 0.5);
            self.builder.resume(caught);
            self.jump(handler.target);
            self.builder.resume(passes);
        }
        self.release_locks();
        // No handler here matches, so the interpreter would find none either.
        self.checkpoint(self.bci, Resume::Throw);
        self.note_exit();
        self.builder.leave(&mut self.exits.throws, exception);
        (self.frame, self.frequency) = (frame, frequency);
    }
}
