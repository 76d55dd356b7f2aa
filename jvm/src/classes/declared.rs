//! The methods that a class declares. One of the library gets its [`Method`] when it is first found, on any thread.

use std::sync::{Arc, OnceLock};

use exuvia::host::MethodId;

use super::{Class, Method, MethodRef};
use crate::classfile::{Declaration, Flags, Header, MethodFile, Pool};
use crate::heap::Arena;

pub struct Methods {
    all: Arc<Arena<Method>>,
    /// In the order of the class file.
    declared: OnceLock<Box<[Declared]>>,
}

enum Declared {
    Made(MethodRef),
    Encoded(Header, OnceLock<MethodRef>),
}

impl Methods {
    pub(super) fn new(all: Arc<Arena<Method>>) -> Methods {
        Methods { all, declared: OnceLock::new() }
    }
}

impl Class {
    pub(super) fn declare(&'static self, methods: Vec<Declaration>) {
        let declared = |method| match method {
            Declaration::Encoded(header) => Declared::Encoded(header, OnceLock::new()),
            Declaration::Decoded(mut file) => {
                let pool = file.pool.take().unwrap_or_else(|| self.pool.clone());
                Declared::Made(self.add_method(*file, pool))
            }
        };
        self.methods.declared.get_or_init(|| methods.into_iter().map(declared).collect());
    }

    /// Makes a method that belongs to the class, but that no lookup finds.
    pub fn add_method(&'static self, file: MethodFile, pool: Arc<Pool>) -> MethodRef {
        self.methods.all.push_with(|index| Method::new(MethodId(index as u32), self, file, pool))
    }

    pub fn methods(&'static self) -> impl Iterator<Item = MethodRef> {
        self.methods_with(|_| true)
    }

    pub fn methods_with(&'static self, accepts: fn(Flags) -> bool) -> impl Iterator<Item = MethodRef> {
        self.matching(move |declared| match declared {
            Declared::Made(method) => accepts(method.flags),
            Declared::Encoded(header, _) => accepts(header.flags),
        })
    }

    pub fn methods_named(&'static self, name: &str) -> impl Iterator<Item = MethodRef> {
        self.matching(move |declared| self.is_declared_as(declared, name, None))
    }

    pub fn declared_method(&'static self, name: &str, descriptor: &str) -> Option<MethodRef> {
        self.slot_of(name, descriptor).map(|slot| self.method_at(slot))
    }

    /// A method's index in the class file.
    pub fn slot_of(&self, name: &str, descriptor: &str) -> Option<usize> {
        self.declared().iter().position(|declared| self.is_declared_as(declared, name, Some(descriptor)))
    }

    pub fn method_at(&'static self, slot: usize) -> MethodRef {
        match &self.declared()[slot] {
            Declared::Made(method) => method,
            Declared::Encoded(header, method) => {
                method.get_or_init(|| self.add_method(header.decode_trusted(&self.pool), self.pool.clone()))
            }
        }
    }

    fn matching(&'static self, accepts: impl Fn(&Declared) -> bool) -> impl Iterator<Item = MethodRef> {
        let slots = self.declared().iter().enumerate().filter(move |(_, declared)| accepts(declared));
        slots.map(|(slot, _)| self.method_at(slot))
    }

    #[inline]
    fn is_declared_as(&self, declared: &Declared, name: &str, descriptor: Option<&str>) -> bool {
        match declared {
            Declared::Made(method) => method.info.name == name && descriptor.is_none_or(|it| &*method.descriptor == it),
            Declared::Encoded(header, _) => {
                header.is_named(&self.pool, name) && descriptor.is_none_or(|it| header.has_descriptor(&self.pool, it))
            }
        }
    }

    fn declared(&self) -> &[Declared] {
        self.methods.declared.get().map_or(&[], |declared| declared)
    }
}
