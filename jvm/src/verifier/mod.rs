//! The bytecode verifier. Both tiers trust the types in a method, so every class from outside the library passes here
//! before it is initialized.
//!
//! One set of rules gives the frame after each instruction. A file with stack maps is checked against them in one
//! pass; in an older one the frames at the targets are inferred, by merging until nothing changes.

mod access;
mod frame;
mod instructions;
mod members;
mod stack_maps;
mod types;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering::Relaxed;

use exuvia::bytecode::{BytecodeError, Instruction, Invoke, decode};

pub use self::access::{check_class_access, check_member_access};
use self::frame::Frame;
use self::types::{THROWABLE, Type};
use crate::classes::{Class, ClassRef, MethodRef};
use crate::classfile::{Entry, Evidence, FieldFile, Flags, Malformed, descriptor};
use crate::exceptions::{Exception, Java, Throw};
use crate::vm::Vm;

/// Files of this version may have stack maps, and later ones must.
const JAVA_6: u16 = 50;

impl Class {
    /// What to verify it with, if that has yet to be done.
    pub fn unverified(&self) -> Option<&Evidence> {
        self.attributes.evidence.as_ref().filter(|evidence| !self.is_library && !evidence.is_verified.load(Relaxed))
    }
}

impl Vm {
    /// Verifies a class and its supertypes. One that fails does so again at each attempt.
    pub fn verify(&self, class: ClassRef) -> Java<()> {
        class.ancestry().chain(class.all_interfaces.iter().copied()).try_for_each(|class| {
            let Some(evidence) = class.unverified() else { return Ok(()) };
            let mut methods = class.methods().filter(|method| method.info.code.is_some());
            methods.try_for_each(|method| self.verify_method(method, evidence))?;
            evidence.is_verified.store(true, Relaxed);
            Ok(())
        })
    }

    fn verify_method(&self, method: MethodRef, evidence: &Evidence) -> Java<()> {
        let fields = method.holder.fields.iter().map(|field| &field.file);
        let strict = fields.filter(|it| it.flags & (Flags::STRICT | Flags::STATIC) == Flags::STRICT).collect();
        let (instructions, targets, changed) = Default::default();
        let mut verifier = Verifier { vm: self, method, strict, bci: 0, instructions, targets, changed };
        let outcome = match (verifier.decode(), evidence.major_version) {
            // No tier runs a method that has a subroutine, but the rest of its class is usable.
            (Err(Fault::Undecodable(error)), ..=JAVA_6) if error.is_subroutine() => Ok(()),
            (Err(fault), _) => Err(fault),
            (Ok(()), ..JAVA_6) => verifier.infer(),
            (Ok(()), JAVA_6) => verifier.check().or_else(|_| verifier.infer()),
            (Ok(()), _) => verifier.check(),
        };
        let problem = match outcome {
            Ok(()) => return Ok(()),
            Err(Fault::Thrown(throw)) => return Err(throw),
            Err(Fault::Undecodable(error)) => error.problem.into(),
            Err(Fault::Invalid(problem)) => problem,
        };
        Err(Exception::VerifyError
            .with(format!("{problem} at offset {} of {method}{}", verifier.bci, method.descriptor)))
    }
}

enum Fault {
    Undecodable(BytecodeError),
    Invalid(String),
    /// A class that had to be looked at did not load.
    Thrown(Throw),
}

impl From<Malformed> for Fault {
    fn from(Malformed(problem): Malformed) -> Fault {
        Fault::Invalid(format!("{problem} in the stack map"))
    }
}

type Check<T = ()> = Result<T, Fault>;

fn invalid<T>(problem: impl Into<String>) -> Check<T> {
    Err(Fault::Invalid(problem.into()))
}

fn require(holds: bool, problem: &str) -> Check {
    if holds { Ok(()) } else { invalid(problem) }
}

struct Verifier<'a> {
    vm: &'a Vm,
    method: MethodRef,
    /// The instance fields that a constructor must set before it calls its superclass's.
    strict: Vec<&'static FieldFile>,
    bci: u32,
    /// Each with the offset of the next.
    instructions: BTreeMap<u32, (Instruction, u32)>,
    /// The frames that jumps and exceptions lead to.
    targets: BTreeMap<u32, Frame>,
    /// While frames are inferred, the targets that must be followed again.
    changed: Option<BTreeSet<u32>>,
}

impl Verifier<'_> {
    fn decode(&mut self) -> Check {
        let code = self.method.code();
        let end = code.bytes.len() as u32;
        while self.bci < end {
            let (instruction, next) = decode(&code.bytes, self.bci).map_err(Fault::Undecodable)?;
            self.instructions.insert(std::mem::replace(&mut self.bci, next), (instruction, next));
        }
        self.bci = 0;
        let starts = |bci| self.instructions.contains_key(&bci);
        code.handlers.iter().try_for_each(|it| {
            let is_aligned = starts(it.start) && starts(it.target) && (it.end == end || starts(it.end));
            require(is_aligned && it.start < it.end, "bad range in the exception table")?;
            self.require_assignable(&self.caught(it.catch_type)?, &Type::object(THROWABLE))
        })
    }

    fn check(&mut self) -> Check {
        let (entry, stack_map) = (self.entry()?, self.method.tables.stack_map(&self.method.pool));
        self.targets = stack_map.map_or(Ok(BTreeMap::new()), |table| self.stack_maps(table, &entry))?;
        let (mut current, mut next) = (Some(entry), 0);
        while self.instructions.contains_key(&next) {
            self.bci = next;
            if let Some(declared) = self.targets.get(&next).cloned() {
                current.map_or(Ok(()), |frame| self.require_fits(&frame, &declared))?;
                current = Some(declared);
            }
            let Some(frame) = current else { return invalid("no stack map frame after a jump") };
            (current, next) = self.step(frame)?;
        }
        require(current.is_none(), "control falls off the end")
    }

    fn infer(&mut self) -> Check {
        (self.bci, self.targets, self.changed) = (0, BTreeMap::new(), Some(BTreeSet::new()));
        self.flow_to(0, &self.entry()?)?;
        while let Some(start) = self.changed.as_mut().and_then(BTreeSet::pop_first) {
            let (mut current, mut next) = (Some(self.targets[&start].clone()), start);
            while let Some(frame) = current {
                if next != start && self.targets.contains_key(&next) {
                    self.flow_to(next, &frame)?;
                    break;
                }
                require(self.instructions.contains_key(&next), "control falls off the end")?;
                self.bci = next;
                (current, next) = self.step(frame)?;
            }
        }
        Ok(())
    }

    /// Gives the frame at the next instruction, if control passes to that, and its offset.
    fn step(&mut self, mut frame: Frame) -> Check<(Option<Frame>, u32)> {
        let (instruction, next) = self.instructions[&self.bci].clone();
        self.flow_to_handlers(&frame)?;
        let continues = self.execute(&instruction, &mut frame)?;
        // A constructor may throw after its object has become initialized, so a handler must accept both.
        if matches!(instruction, Instruction::Invoke(Invoke::Special, _)) {
            self.flow_to_handlers(&frame)?;
        }
        require(frame.stack.len() <= self.method.code().max_stack.into(), "operand stack overflow")?;
        Ok((continues.then_some(frame), next))
    }

    fn flow_to_handlers(&mut self, frame: &Frame) -> Check {
        let (code, bci) = (self.method.code(), self.bci);
        code.handlers.iter().filter(|handler| handler.covers(bci)).try_for_each(|handler| {
            require(code.max_stack > 0, "operand stack overflow")?;
            self.flow_to(handler.target, &Frame { stack: vec![self.caught(handler.catch_type)?], ..frame.clone() })
        })
    }

    fn flow_to(&mut self, target: u32, frame: &Frame) -> Check {
        require(self.instructions.contains_key(&target), "jump into an instruction")?;
        let merged = match (self.targets.get(&target), self.changed.is_some()) {
            (Some(declared), false) => return self.require_fits(frame, declared),
            (None, false) => return invalid(format!("no stack map frame for the target {target}")),
            (Some(known), true) => Some(self.merge_frames(known, frame)?).filter(|merged| merged != known),
            (None, true) => Some(frame.clone()),
        };
        if let Some((merged, changed)) = merged.zip(self.changed.as_mut()) {
            self.targets.insert(target, merged);
            changed.insert(target);
        }
        Ok(())
    }

    fn entry(&self) -> Check<Frame> {
        let (method, mut locals) = (self.method, Vec::new());
        let is_larval = method.info.is_constructor();
        if !method.info.is_static {
            locals.push(if is_larval { Type::LarvalThis } else { self.own_type() });
        }
        descriptor::parameters(&method.descriptor).for_each(|parameter| Type::of(parameter).push_onto(&mut locals));
        require(locals.len() <= method.code().max_locals.min(255).into(), "the arguments do not fit in the locals")?;
        let unset = is_larval.then(|| (0..self.strict.len()).collect());
        Ok(Frame { locals: locals.into(), stack: Vec::new(), unset })
    }

    fn own_type(&self) -> Type {
        Type::Object(self.method.holder.name.clone())
    }

    fn caught(&self, class: Option<u16>) -> Check<Type> {
        class.map_or(Ok(Type::object(THROWABLE)), |index| Ok(Type::object(self.class_name(index)?)))
    }

    fn class_name(&self, index: u16) -> Check<&'static str> {
        match self.method.pool.get(index) {
            Entry::Class(name) => Ok(name),
            _ => invalid("the constant is not a class"),
        }
    }
}
