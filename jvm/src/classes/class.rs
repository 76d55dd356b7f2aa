//! A loaded class: its members, its supertypes, and which method a call runs.

use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, OnceLock};

use exuvia::host::{ClassId, ClassInfo};

use super::declared::Methods;
use super::layout::{Content, Layout};
use super::{ClassRef, MethodRef};
use crate::classfile::{Attributes, FieldFile, Flags, Name, Pool, descriptor};
use crate::exceptions::{Exception, Java, Throw};
use crate::heap::Address;

pub struct Class {
    pub id: ClassId,
    pub info: ClassInfo,
    /// The name with slashes. That of a generated class has a dot, as no other can.
    pub name: Name,
    pub flags: Flags,
    /// Whether it belongs to the class library.
    pub is_library: bool,
    pub super_class: Option<ClassRef>,
    pub interfaces: Vec<ClassRef>,
    /// Every interface above it, each after those that it extends.
    pub all_interfaces: Vec<ClassRef>,
    /// The fields that it declares.
    pub fields: Vec<Field>,
    pub layout: Layout,
    pub array: Option<Elements>,
    /// If it is the union of a sealed type, the classes that its tags name, from 1 on.
    pub members: std::sync::OnceLock<Vec<ClassRef>>,
    pub pool: Arc<Pool>,
    pub attributes: Attributes,
    pub(super) methods: Methods,
    pub(super) array_class: OnceLock<ClassRef>,
    pub(super) state: AtomicU8,
    /// The slot of the error that its initialization ended in.
    pub(super) failure: OnceLock<Address>,
}

/// What an array class holds.
#[derive(Clone, Copy)]
pub struct Elements {
    pub class: Option<ClassRef>,
    pub content: Content,
    pub stride: usize,
}

pub struct Field {
    pub file: FieldFile,
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// The index in [`ClassInfo::fields`].
    Instance(usize),
    Static(Address),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Loaded,
    Initializing,
    Initialized,
    Failed,
}

impl PartialEq for Class {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Class {
    pub fn state(&self) -> State {
        const STATES: [State; 4] = [State::Loaded, State::Initializing, State::Initialized, State::Failed];
        STATES[usize::from(self.state.load(Ordering::Acquire))]
    }

    pub(super) fn set_state(&self, state: State) {
        self.state.store(state as u8, Ordering::Release);
    }

    pub fn is_interface(&self) -> bool {
        self.flags.contains(Flags::INTERFACE)
    }

    #[inline]
    pub fn is_value(&self) -> bool {
        self.flags.is_value_class()
    }

    /// Whether the VM generated it.
    pub fn is_hidden(&self) -> bool {
        self.flags.contains(Flags::SYNTHETIC) && self.array.is_none() && self.name.contains('.')
    }

    #[inline]
    pub fn elements(&self) -> &Elements {
        self.array.as_ref().expect("it is an array class")
    }

    /// The class itself, or the last that is left of an array class as its dimensions are taken away.
    pub fn innermost(&'static self) -> ClassRef {
        self.array.and_then(|elements| elements.class).map_or(self, Class::innermost)
    }

    pub fn simple_name(&self) -> &str {
        match &self.attributes.nesting {
            Some(nesting) => nesting.simple_name.as_deref().unwrap_or_default(),
            None => self.name.rsplit('/').next().unwrap_or_default(),
        }
    }

    fn package(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |(package, _)| package)
    }

    /// The class and then its superclasses.
    pub fn ancestry(&'static self) -> impl Iterator<Item = ClassRef> {
        std::iter::successors(Some(self), |class| class.super_class)
    }

    pub fn is_subtype_of(&'static self, target: ClassRef) -> bool {
        match (&self.array, &target.array) {
            _ if self == target => true,
            (Some(Elements { class: Some(own), .. }), Some(Elements { class: Some(other), .. })) => {
                own.is_subtype_of(other)
            }
            _ if target.is_interface() => self.all_interfaces.contains(&target),
            _ => self.ancestry().any(|class| class == target),
        }
    }

    /// Field lookup, as in JVMS 5.4.3.2.
    pub fn find_field(&'static self, name: &str, descriptor: &str) -> Option<(ClassRef, &'static Field)> {
        let declared = self.fields.iter().find(|it| &*it.file.name == name && &*it.file.descriptor == descriptor);
        let mut supertypes = self.interfaces.iter().chain(&self.super_class);
        declared.map(|field| (self, field)).or_else(|| supertypes.find_map(|class| class.find_field(name, descriptor)))
    }

    /// Method lookup, as in JVMS 5.4.3.3 and 5.4.3.4.
    pub fn find_method(&'static self, name: &str, descriptor: &str) -> Option<MethodRef> {
        let is_visible =
            |method: &MethodRef| method.holder == self || !self.is_interface() || method.flags.contains(Flags::PUBLIC);
        let mut inherited = self.ancestry().filter_map(|class| class.declared_method(name, descriptor));
        inherited.find(is_visible).or_else(|| {
            let candidates = self.most_specific(name, descriptor);
            candidates.iter().find(|method| !method.is_abstract()).or(candidates.first()).copied()
        })
    }

    /// The method that a virtual or interface call runs on an instance, as in JVMS 5.4.6.
    pub fn select(&'static self, resolved: MethodRef) -> Java<MethodRef> {
        let (own, holder) = (&self.info.name, &resolved.holder.info.name);
        if !self.is_subtype_of(resolved.holder) {
            let message = format!("Class {own} does not implement the requested interface {holder}");
            return Err(Exception::IncompatibleClassChangeError.with(message));
        }
        if resolved.flags.contains(Flags::PRIVATE) {
            return Ok(resolved);
        }
        match self.overrider(resolved) {
            Some(method) if method.is_abstract() => Err(self.lacks(resolved)),
            Some(method) => Ok(method),
            None => self.default_method(resolved),
        }
    }

    /// The one default method that the class inherits in place of `resolved`.
    pub fn default_method(&'static self, resolved: MethodRef) -> Java<MethodRef> {
        let mut defaults = self.most_specific(&resolved.info.name, &resolved.descriptor);
        defaults.retain(|method| !method.is_abstract());
        match defaults[..] {
            [] => Err(self.lacks(resolved)),
            [method] => Ok(method),
            [first, second, ..] => {
                Err(Exception::IncompatibleClassChangeError
                    .with(format!("Conflicting default methods: {first} {second}")))
            }
        }
    }

    pub fn lacks(&self, resolved: MethodRef) -> Throw {
        Exception::AbstractMethodError.with(format!(
            "Receiver class {} does not define or inherit an implementation of the resolved method '{}' of {}.",
            self.info.name,
            descriptor::source_method(&resolved.info.name, &resolved.descriptor),
            resolved.holder.info.name
        ))
    }

    /// The lowest method in the superclass chain that is or overrides `resolved`, as in JVMS 5.4.5.
    fn overrider(&'static self, resolved: MethodRef) -> Option<MethodRef> {
        if self == resolved.holder && !self.is_interface() {
            return Some(resolved);
        }
        let own = self.declared_method(&resolved.info.name, &resolved.descriptor).filter(|method| method.is_virtual());
        let inherited = || self.super_class?.overrider(resolved);
        let is_open = |method: MethodRef| {
            method.flags.intersects(Flags::PUBLIC | Flags::PROTECTED) || method.holder.package() == self.package()
        };
        match own {
            Some(_) if is_open(resolved) || inherited().is_some_and(is_open) => own,
            _ => inherited(),
        }
    }

    /// The methods of superinterfaces that no other of them overrides.
    fn most_specific(&self, name: &str, descriptor: &str) -> Vec<MethodRef> {
        let declared = self.all_interfaces.iter().filter_map(|interface| interface.declared_method(name, descriptor));
        let all: Vec<_> = declared.filter(|method| method.is_virtual()).collect();
        let is_hidden =
            |method: MethodRef| all.iter().any(|other| other.holder.all_interfaces.contains(&method.holder));
        all.iter().copied().filter(|&method| !is_hidden(method)).collect()
    }
}
