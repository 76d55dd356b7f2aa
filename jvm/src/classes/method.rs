//! A loaded or generated method.

use std::fmt;
use std::sync::{Arc, OnceLock};

use exuvia::bytecode::{BytecodeError, Code, Flow, Origin, SlotType};
use exuvia::host::{Kind, MethodId, MethodInfo};

use super::ClassRef;
use crate::classfile::{Flags, MethodFile, Name, Pool, Tables, descriptor};
use crate::exceptions::{Exception, Java};
use crate::interpreter::profile::{Count, MethodProfile};
use crate::natives;

pub struct Method {
    pub id: MethodId,
    pub info: MethodInfo,
    pub holder: ClassRef,
    pub descriptor: Name,
    pub flags: Flags,
    /// That of its class, unless the VM generated or replaced it.
    pub pool: Arc<Pool>,
    /// How often the interpreter has entered it.
    pub invocations: Count,
    /// Grows while the interpreter runs it, and orders the compiler's queue.
    pub heat: Count,
    pub profile: OnceLock<Box<MethodProfile>>,
    pub tables: Tables,
    /// Boxed, like the profile, since most methods never run.
    flow: OnceLock<Box<Result<Flow, BytecodeError>>>,
}

impl Method {
    pub(super) fn new(id: MethodId, holder: ClassRef, file: MethodFile, pool: Arc<Pool>) -> Method {
        let MethodFile { name, descriptor, flags, code, tables, .. } = file;
        let info = MethodInfo {
            name: name.to_string(),
            holder: holder.id,
            is_static: flags.contains(Flags::STATIC),
            is_synchronized: flags.contains(Flags::SYNCHRONIZED),
            code,
            intrinsic: holder.is_library.then(|| natives::intrinsic(&holder.name, &name, &descriptor, flags)).flatten(),
        };
        let (invocations, heat, profile, flow) = Default::default();
        Method { id, info, holder, descriptor, flags, pool, invocations, heat, profile, tables, flow }
    }

    pub fn is_abstract(&self) -> bool {
        self.flags.contains(Flags::ABSTRACT)
    }

    /// Whether it takes part in overriding.
    pub fn is_virtual(&self) -> bool {
        !self.flags.intersects(Flags::STATIC | Flags::PRIVATE)
    }

    /// Whether it is the VM's own, so that stack traces leave it out.
    pub fn is_hidden(&self) -> bool {
        let is_generated = self.flags.contains(Flags::SYNTHETIC) && !Arc::ptr_eq(&self.pool, &self.holder.pool);
        is_generated || self.holder.is_hidden() || self.holder.attributes.is_support
    }

    /// Names an entry of its pool among those of all pools.
    pub fn pool_key(&self, index: u16) -> (usize, u16) {
        (Arc::as_ptr(&self.pool).addr(), index)
    }

    pub fn code(&self) -> &Code {
        self.info.code.as_ref().expect("the method has bytecode")
    }

    /// What each argument slot holds on entry.
    pub fn argument_slots(&self) -> Vec<SlotType> {
        let mut slots = match () {
            _ if self.info.is_static => vec![],
            _ if self.info.is_constructor() => vec![SlotType::Larval(Origin::Receiver)],
            _ => vec![SlotType::Value(Kind::Reference)],
        };
        for kind in descriptor::parameters(&self.descriptor).map(descriptor::kind) {
            slots.extend(&[SlotType::Value(kind), SlotType::Dead][..kind.slots()]);
        }
        slots
    }

    pub fn analysis(&self) -> Result<&Flow, BytecodeError> {
        let analyze = || match &self.info.code {
            Some(code) => Flow::analyze(code, &self.argument_slots(), &*self.pool),
            None => Err(BytecodeError { bci: 0, problem: "no bytecode" }),
        };
        (**self.flow.get_or_init(|| Box::new(analyze()))).as_ref().map_err(Clone::clone)
    }

    pub fn flow(&self) -> Java<&Flow> {
        self.analysis().map_err(|error| Exception::VerifyError.with(format!("{error} of {self}")))
    }

    pub fn line_at(&self, bci: u32) -> Option<u16> {
        let before = self.tables.lines(&self.pool).filter(|&[start, _]| u32::from(start) <= bci);
        before.max_by_key(|&[start, _]| start).map(|[_, line]| line)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}", self.holder.info.name, self.info.name)
    }
}
