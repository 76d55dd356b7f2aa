//! The interpreter.
//!
//! A method is translated to register ops when it first runs, and each op that names a constant pool entry is linked
//! when it first runs. Calls between interpreted methods stay in one loop and use no native stack.

mod body;
mod calls;
mod frames;
mod operands;
mod ops;
pub mod profile;
mod quicken;
mod run;
mod transitions;
mod translate;

use std::cell::{Cell, OnceCell, RefCell};
use std::io;

use exuvia::host::{ClassId, MethodId};
use rustc_hash::FxHashMap;

use self::body::Body;
pub use self::frames::{Bits, Slots};
use self::frames::{Cursor, Stack};
use self::ops::{ArrayCache, Op, TypeTest, VirtualCall};
use crate::classes::{ClassRef, MethodRef};
use crate::classfile::{Flags, descriptor};
use crate::exceptions::Java;
use crate::heap::{Arena, Object, Visitor};
use crate::jit::Counter;
use crate::natives::{self, Native};
use crate::vm::Vm;

pub struct Interpreter {
    stack: Stack,
    /// The locks that frames hold, oldest first.
    locks: RefCell<Vec<Object>>,
    routine_of: RefCell<Vec<Option<&'static Routine>>>,
    /// What calls select, for sites that have seen too many classes to cache.
    selected: RefCell<FxHashMap<(ClassId, MethodId), &'static Routine>>,
    /// Ops that were linked while a class was being initialized, and what they were before.
    provisional: RefCell<Vec<(ClassRef, Cursor, Op)>>,
    routines: Arena<Routine>,
    loops: Arena<Loop>,
    virtual_calls: Arena<VirtualCall>,
    type_tests: Arena<TypeTest>,
    array_caches: Arena<ArrayCache>,
}

/// A method, as the Java thread runs it.
pub struct Routine {
    pub method: MethodRef,
    pub counter: Counter,
    /// The first op, if a call within the counter's budget needs nothing but a frame. Compiled code leaves no budget.
    shortcut: Cell<Option<Cursor>>,
    argument_slots: usize,
    frame_size: usize,
    native: Option<Native>,
    body: OnceCell<Body>,
}

/// The header of a loop, where compiled code can take over.
pub struct Loop {
    pub bci: u32,
    pub counter: Counter,
    stack_depth: usize,
}

impl Loop {
    fn new(bci: u32, stack_depth: usize, counter: Counter) -> Loop {
        Loop { bci, counter, stack_depth }
    }
}

impl Routine {
    pub fn loop_at(&self, bci: u32) -> Option<&'static Loop> {
        self.body.get()?.loops.iter().copied().find(|site| site.bci == bci)
    }

    pub fn has_loops(&self) -> bool {
        self.body.get().is_none_or(|body| !body.loops.is_empty())
    }

    fn body(&self) -> &Body {
        self.body.get().expect("the method has been interpreted")
    }
}

impl Interpreter {
    pub fn new(stack_bytes: usize) -> io::Result<Interpreter> {
        let (locks, routine_of, selected, provisional) = Default::default();
        let (routines, loops, virtual_calls, type_tests, array_caches) = Default::default();
        let stack = Stack::new(stack_bytes)?;
        Ok(Interpreter {
            stack,
            locks,
            routine_of,
            selected,
            provisional,
            routines,
            loops,
            virtual_calls,
            type_tests,
            array_caches,
        })
    }

    pub fn visit_roots(&self, visit: Visitor) {
        self.stack.visit_roots(visit);
        self.locks.borrow_mut().iter_mut().for_each(visit);
    }
}

impl Vm {
    #[inline]
    pub fn routine(&self, method: MethodId) -> &'static Routine {
        let known = self.interpreter.routine_of.borrow().get(method.0 as usize).copied().flatten();
        known.unwrap_or_else(|| self.add_routine(self.universe.method(method)))
    }

    fn add_routine(&self, method: MethodRef) -> &'static Routine {
        let argument_slots = usize::from(!method.info.is_static) + descriptor::parameter_slots(&method.descriptor);
        let slots =
            method.info.code.as_ref().map_or(0, |code| usize::from(code.max_locals) + usize::from(code.max_stack));
        let routine = self.interpreter.routines.push(Routine {
            method,
            counter: self.tiering.method_counter(),
            shortcut: Cell::new(None),
            argument_slots,
            frame_size: slots.max(argument_slots) + 1,
            native: method.flags.contains(Flags::NATIVE).then(|| natives::find(method)).flatten(),
            body: OnceCell::new(),
        });
        let (mut routine_of, index) = (self.interpreter.routine_of.borrow_mut(), method.id.0 as usize);
        if routine_of.len() <= index {
            routine_of.resize(index + 1, None);
        }
        routine_of[index] = Some(routine);
        routine
    }

    fn body_of(&self, routine: &'static Routine) -> Java<&'static Body> {
        match routine.body.get() {
            Some(body) => Ok(body),
            None => translate::translate(self, routine).map(|body| routine.body.get_or_init(|| body)),
        }
    }

    /// What a virtual call runs.
    fn select(&self, class: ClassId, resolved: MethodRef) -> Java<&'static Routine> {
        if let Some(&routine) = self.interpreter.selected.borrow().get(&(class, resolved.id)) {
            return Ok(routine);
        }
        let routine = self.routine(self.universe.class(class).select(resolved)?.id);
        self.interpreter.selected.borrow_mut().insert((class, resolved.id), routine);
        Ok(routine)
    }
}
