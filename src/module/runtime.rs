//! What a module's compiled code asks of it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;

use super::heap::{self, LENGTH, LOCK_COUNT};
use super::instance::Machine;
use super::{Data, Module, Trap};
use crate::host::{
    ClassId, Fault, Frame, Host, Kind, LOCK_COUNT_LIMIT, MethodId, Outcome, Position, Ref, Storage, Type, ValueHash,
};
use crate::ir::Error;
use crate::nodes::Reason;
use crate::runtime::Runtime;
use crate::runtime::slots::{self, BYTE, INT, WORD};
use crate::{Deoptimization, Task};

/// Where the header's word holds the identity hash.
const HASH_SHIFT: u32 = 40;

impl Machine {
    /// Takes an object from the allocation buffer, which has room for it.
    pub(super) fn bump(&self, class: ClassId, length: usize) -> Ref {
        let object = self.thread.bump(class, heap::size_for(&self.tables, class, length));
        if self.tables.class(class).array().is_some() {
            slots::write(object + LENGTH, INT, length as u64);
        }
        object
    }

    fn collect(&self) {
        self.heap.collect(&self.tables, &self.thread.allocation, |visit| {
            self.thread.visit_roots(visit);
            self.tables.visit_roots(visit);
            self.deep_locks.borrow_mut().iter_mut().for_each(visit);
        });
    }

    fn throwable(&self, class: ClassId, fields: Vec<Data>) -> Ref {
        let has_room = self.refill(heap::size_for(&self.tables, class, 0), true);
        if has_room { self.make(&Data::Object(class, fields)) as Ref } else { self.last_resort.as_ptr() as Ref }
    }

    /// Ends the call with a trap, and gives an exception that stands in for it.
    fn fail(&self, trap: impl Into<Trap>) -> Ref {
        self.failure.borrow_mut().get_or_insert(trap.into());
        self.throwable(Module::OBJECT, Vec::new())
    }

    fn call_import(&self, method: MethodId, arguments: &[u64]) -> Result<Outcome, Error> {
        let signature = self.tables.signature_of(method);
        let import = self.imports.get(&method).and_then(Option::as_ref).ok_or_else(|| Error::new("it has no body"))?;
        let arguments = arguments.iter().zip(&signature.parameters).map(|(&bits, ty)| self.export(bits, ty.kind()));
        let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
        // A panic cannot unwind through compiled frames.
        Ok(match catch_unwind(AssertUnwindSafe(|| import(&arguments))).map_err(|_| Error::new("it panicked"))? {
            Ok(result) => Ok(signature.result.map_or(Ok(0), |ty| self.import(&result, ty))?),
            Err(exception) => Err(self.import(&exception, Type::NonNull(Module::OBJECT))? as Ref),
        })
    }

    /// The hash of an identity object, which it gets when it is first asked for.
    fn own_hash(&self, object: Ref) -> i32 {
        if slots::read(object, WORD) >> HASH_SHIFT == 0 {
            self.hashes.set(self.hashes.get() % 0xFF_FFFF + 1);
            slots::write(object, WORD, slots::read(object, WORD) | u64::from(self.hashes.get()) << HASH_SHIFT);
        }
        (slots::read(object, WORD) >> HASH_SHIFT) as i32
    }
}

impl Runtime for Machine {
    fn interpret(&self, method: MethodId, arguments: &[u64]) -> Outcome {
        match &self.code[method.0 as usize] {
            // SAFETY: the arguments come from compiled code or have been checked, and the heap is the module's own.
            Some(code) => unsafe { self.thread.call(self, code, arguments) },
            None => self.call_import(method, arguments).unwrap_or_else(|error| {
                Err(self.fail(Error::new(format_args!("in a call of `{}`: {error}", self.tables.method(method).name))))
            }),
        }
    }

    fn resume(&self, frames: Vec<Frame>, exception: Option<Ref>) -> Outcome {
        frames.iter().flat_map(|frame| &frame.locks).for_each(|&object| self.unlock(object));
        let event = self.deoptimization.take().expect("a deoptimization is announced");
        if let Some(exception) = exception {
            return Err(exception);
        } else if event.reason == Reason::OutOfMemory.name() {
            return Err(self.exception_for(Fault::OutOfMemory));
        }
        let copies = frames.iter().zip(event.kinds).map(|(frame, kinds)| {
            let slots = frame.locals.iter().chain(&frame.stack).zip(kinds);
            let values = slots.map(|(&bits, kind)| kind.map_or(Ok(Data::Void), |kind| self.export(bits, kind)));
            Ok((Position { method: frame.method, bci: frame.bci }, values.collect::<Result<_, Error>>()?))
        });
        Err(self.fail(copies.collect::<Result<_, _>>().map_or_else(Trap::Invalid, Trap::Deoptimized)))
    }

    fn deoptimized(&self, event: &Deoptimization) {
        self.deoptimization.set(Some(event.clone()));
    }

    fn exception_for(&self, fault: Fault) -> Ref {
        let (name, fields) = match fault {
            Fault::NullPointer => ("NullPointer", vec![]),
            Fault::DivisionByZero => ("DivisionByZero", vec![]),
            Fault::OutOfBounds { index, length } => ("OutOfBounds", vec![Data::Int(index), Data::Int(length)]),
            Fault::NegativeArraySize(length) => ("NegativeArraySize", vec![Data::Int(length)]),
            Fault::ClassCast { .. } => ("ClassCast", vec![]),
            Fault::ArrayStore(_) => ("ArrayStore", vec![]),
            Fault::NoIdentity(_) => ("NoIdentity", vec![]),
            Fault::NoSuchTarget { .. } => ("NoSuchTarget", vec![]),
            Fault::StackOverflow => ("StackOverflow", vec![]),
            Fault::OutOfMemory => ("OutOfMemory", vec![]),
        };
        self.throwable(self.tables.class_named(name).expect("a built-in class"), fields)
    }

    fn refill(&self, bytes: usize, beyond_limit: bool) -> bool {
        self.heap.refill(&self.thread.allocation, bytes, beyond_limit, || self.collect())
    }

    fn new_array(&self, class: ClassId, length: u32) -> Option<Ref> {
        let length = length as usize;
        self.refill(heap::size_for(&self.tables, class, length), false).then(|| self.bump(class, length))
    }

    fn new_multi_array(&self, _: ClassId, _: &[i32]) -> Outcome {
        Err(self.undefined("a module makes arrays one at a time"))
    }

    fn load_flat_element(&self, array: Ref, index: u32) -> Outcome {
        let elements = self.tables.class(heap::class_at(array)).array().expect("an array");
        let copy = self.thread.load(
            self,
            array,
            heap::element(array, index as usize, elements.stride),
            elements.storage,
            false,
        );
        copy.ok_or_else(|| self.exception_for(Fault::OutOfMemory))
    }

    fn store_flat_element(&self, array: Ref, index: u32, value: Ref) {
        let elements = self.tables.class(heap::class_at(array)).array().expect("an array");
        self.thread.store(self, heap::element(array, index as usize, elements.stride), elements.storage, value as u64);
    }

    fn try_copy_array(&self, from: Ref, from_index: i32, to: Ref, to_index: i32, length: i32) -> bool {
        let class = heap::class_at(from);
        let Some(array) = self.tables.class(class).array().filter(|_| class == heap::class_at(to)) else {
            return false;
        };
        let start = |object, index: i32| {
            let (index, length) = (usize::try_from(index).ok()?, usize::try_from(length).ok()?);
            (index + length <= heap::length(object)).then(|| heap::element(object, index, array.stride) as *mut u8)
        };
        let ends = start(from, from_index).zip(start(to, to_index));
        // SAFETY: both ranges are within their arrays.
        ends.map(|(from, to)| unsafe { from.copy_to(to, length as usize * array.stride as usize) }).is_some()
    }

    fn lock(&self, object: Ref) {
        let count = slots::read(object + LOCK_COUNT, BYTE) + 1;
        if count >= LOCK_COUNT_LIMIT.into() {
            self.deep_locks.borrow_mut().push(object);
        }
        slots::write(object + LOCK_COUNT, BYTE, count.min(LOCK_COUNT_LIMIT.into()));
    }

    fn unlock(&self, object: Ref) {
        let mut deep = self.deep_locks.borrow_mut();
        deep.iter().rposition(|&other| other == object).map(|index| deep.remove(index));
        if !deep.contains(&object) {
            slots::write(object + LOCK_COUNT, BYTE, slots::read(object + LOCK_COUNT, BYTE).saturating_sub(1));
        }
    }

    fn substitutable(&self, left: Ref, right: Ref) -> bool {
        let (host, mut work) = (&*self.tables, vec![(heap::class_at(left), left, right)]);
        while let Some((class, left, right)) = work.pop() {
            for field in &host.class(class).fields {
                let (slots, storage) = ([left, right].map(|base| base + field.offset as usize), field.storage);
                if storage.kind() != Kind::Reference {
                    if slots::read(slots[0], storage) != slots::read(slots[1], storage) {
                        return false;
                    }
                    continue;
                }
                match slots.map(|slot| self.object_in(slot, storage)) {
                    [x, y] if x == y => {}
                    [Some((class, x)), Some((other, y))] if class == other && host.class(class).is_concrete_value() => {
                        work.push((class, x, y))
                    }
                    _ => return false,
                }
            }
        }
        true
    }

    /// Values can nest without bound, so this keeps its own stack: each open value, its next fields and its hash so far.
    fn identity_hash(&self, object: Ref) -> i32 {
        let (host, mut open) = (&*self.tables, Vec::new());
        let (mut slot, mut storage) = (&raw const object as usize, Storage::Reference);
        loop {
            let mut hash = match storage {
                Storage::Primitive(primitive) => {
                    let bits = slots::read(slot, storage);
                    Some((if primitive.size() == 8 { bits ^ bits >> 32 } else { bits }) as i32)
                }
                _ => match self.object_in(slot, storage) {
                    Some((class, base)) if host.class(class).is_concrete_value() => {
                        open.push((base, host.class(class).fields.iter(), ValueHash::of_class(class)));
                        None
                    }
                    other => Some(other.map_or(0, |(_, object)| self.own_hash(object))),
                },
            };
            (slot, storage) = loop {
                let Some((base, fields, so_far)) = open.last_mut() else { return hash.expect("the outermost is done") };
                *so_far = hash.map_or(*so_far, |hash| so_far.with(hash));
                match fields.next() {
                    Some(field) => break (*base + field.offset as usize, field.storage),
                    None => hash = open.pop().map(|(.., hash)| hash.0),
                }
            };
        }
    }

    fn safepoint(&self) {
        self.thread.stop_request.store(0, Relaxed);
        self.collect();
    }

    fn undefined(&self, fault: &str) -> Ref {
        self.fail(Error::new(fault))
    }

    /// Calls take the long way round if this fails.
    fn request(&self, task: Task) {
        self.functions.get(&task.method).map(|function| self.compile(function, task.entry));
    }
}
