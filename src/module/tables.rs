//! The classes, methods and globals of a module, as the compiler sees them. All are append-only.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::Layout;
use super::{Class, Module, Pose, is_reference};
use crate::host::{
    ClassId, ClassInfo, ClassKind, Constant, FieldId, Handle, HeapLayout, Host, Intrinsic, MAX_CLASSES, MethodId,
    MethodInfo, Signature, StaticField, Storage, Threads, Type,
};
use crate::ir::{Error, fail};
use crate::runtime::slots;

/// The classes that every module starts with, and their fields, which are `int`s.
pub const BUILT_IN: [(&str, &[&str]); 11] = [
    ("Object", &[]),
    ("NullPointer", &[]),
    ("DivisionByZero", &[]),
    ("OutOfBounds", &["index", "length"]),
    ("NegativeArraySize", &["length"]),
    ("ClassCast", &[]),
    ("ArrayStore", &[]),
    ("NoIdentity", &[]),
    ("NoSuchTarget", &[]),
    ("StackOverflow", &[]),
    ("OutOfMemory", &[]),
];

const MAX_DIMENSIONS: usize = 255;

struct ClassSlot {
    /// What is said of it until it is defined: an interface, which proves nothing and has no instance.
    unknown: Layout,
    element: Option<Type>,
    defined: OnceLock<Layout>,
}

pub struct Tables {
    heap: HeapLayout,
    pub pose: Pose,
    classes: boxcar::Vec<ClassSlot>,
    class_ids: Mutex<FxHashMap<String, ClassId>>,
    arrays: Mutex<FxHashMap<Type, ClassId>>,
    methods: boxcar::Vec<(MethodInfo, Signature)>,
    /// The methods that have a receiver.
    members: Mutex<FxHashMap<(ClassId, String), MethodId>>,
    /// The globals and the handles of constants, each with whether it holds a reference.
    cells: boxcar::Vec<(AtomicU64, bool)>,
    pub volatile_globals: Mutex<FxHashSet<usize>>,
}

impl Tables {
    pub fn new(heap: HeapLayout, pose: Pose) -> Self {
        let (classes, class_ids, arrays, methods, members, cells, volatile_globals) = Default::default();
        let tables = Tables { heap, pose, classes, class_ids, arrays, methods, members, cells, volatile_globals };
        for (name, fields) in BUILT_IN {
            let class = Class::identity(name, fields.iter().map(|&field| (field, Type::INT)));
            tables.define_class(Class { is_final: name != "Object", ..class }).expect("a built-in class is valid");
        }
        tables
    }

    pub fn class_ids(&self) -> impl Iterator<Item = ClassId> + use<> {
        (1..=self.classes.count() as u32).map(ClassId)
    }

    pub fn method_ids(&self) -> impl Iterator<Item = MethodId> + use<> {
        (0..self.methods.count() as u32).map(MethodId)
    }

    pub fn class_named(&self, name: &str) -> Option<ClassId> {
        self.class_ids.lock().get(name).copied()
    }

    fn add_slot(&self, name: String, element: Option<Type>) -> Result<ClassId, Error> {
        if self.classes.count() + 1 >= MAX_CLASSES as usize {
            fail!("a module can have at most {} classes", MAX_CLASSES - 1);
        }
        let slot = ClassSlot { unknown: Layout::unknown(name), element, defined: OnceLock::new() };
        Ok(ClassId(self.classes.push(slot) as u32 + 1))
    }

    pub fn declare_class(&self, name: &str) -> Result<ClassId, Error> {
        let mut ids = self.class_ids.lock();
        let id = ids.get(name).copied().map_or_else(|| self.add_slot(name.into(), None), Ok)?;
        Ok(*ids.entry(name.into()).or_insert(id))
    }

    pub fn define_class(&self, class: Class) -> Result<ClassId, Error> {
        let id = self.declare_class(&class.name)?;
        if self.slot(id).defined.set(Layout::of_class(self, id, &class)?).is_err() {
            fail!("the class `{}` is defined twice", class.name);
        }
        Ok(id)
    }

    pub fn array_of(&self, element: Type) -> Result<ClassId, Error> {
        let element = match element {
            Type::Pointer => Type::LONG,
            _ if is_reference(element) => Type::Reference(element.class().or(Some(Module::OBJECT))),
            _ => element,
        };
        let mut arrays = self.arrays.lock();
        if let Some(&known) = arrays.get(&element) {
            return Ok(known);
        }
        if std::iter::successors(element.class(), |&class| self.slot(class).element?.class()).count() > MAX_DIMENSIONS {
            fail!("an array can have at most {MAX_DIMENSIONS} dimensions");
        }
        let name = match element {
            Type::Primitive(primitive) => &format!("{primitive:?}").to_lowercase(),
            _ => &self.slot(element.class().expect("a reference")).unknown.info.name,
        };
        Ok(*arrays.entry(element).or_insert(self.add_slot(format!("{name}[]"), Some(element))?))
    }

    fn slot(&self, class: ClassId) -> &ClassSlot {
        &self.classes[class.0 as usize - 1]
    }

    /// An array class is laid out once its element is.
    pub fn defined(&self, class: ClassId) -> Option<&Layout> {
        let slot = self.classes.get((class.0 as usize).checked_sub(1)?)?;
        slot.defined.get().or_else(|| {
            let element = slot.element.filter(|element| element.class().is_none_or(|it| self.defined(it).is_some()))?;
            Some(slot.defined.get_or_init(|| Layout::of_array(self, class, &slot.unknown.info.name, element)))
        })
    }

    pub fn layout(&self, class: ClassId) -> &Layout {
        self.defined(class).unwrap_or_else(|| &self.slot(class).unknown)
    }

    pub fn add_method(
        &self,
        holder: Option<ClassId>,
        name: &str,
        signature: Signature,
        intrinsic: Option<Intrinsic>,
    ) -> MethodId {
        let info = MethodInfo {
            intrinsic,
            is_static: holder.is_none(),
            ..MethodInfo::new(name, holder.unwrap_or(Module::OBJECT))
        };
        let id = MethodId(self.methods.push((info, signature)) as u32);
        self.members.lock().extend(holder.map(|holder| ((holder, name.into()), id)));
        id
    }

    pub fn signature_of(&self, method: MethodId) -> &Signature {
        &self.methods[method.0 as usize].1
    }

    fn add_cell(&self, bits: u64, is_reference: bool) -> usize {
        self.cells[self.cells.push((AtomicU64::new(bits), is_reference))].0.as_ptr() as usize
    }

    pub fn add_global(&self, name: &str, ty: Type) -> StaticField {
        let address = self.add_cell(0, is_reference(ty));
        StaticField { name: name.into(), holder: Module::OBJECT, address, ty, is_final: false }
    }

    pub fn has_global(&self, global: &StaticField) -> bool {
        self.cells
            .iter()
            .any(|(_, (cell, holds))| cell.as_ptr() as usize == global.address && *holds == is_reference(global.ty))
    }

    pub fn visit_roots(&self, visit: &mut dyn FnMut(&mut usize)) {
        for (_, (cell, _)) in self.cells.iter().filter(|(_, (_, is_reference))| *is_reference) {
            let mut object = cell.load(Relaxed) as usize;
            visit(&mut object);
            cell.store(object as u64, Relaxed);
        }
    }
}

impl Host for Tables {
    fn heap_layout(&self) -> &HeapLayout {
        &self.heap
    }

    fn class(&self, class: ClassId) -> &ClassInfo {
        &self.layout(class).info
    }

    fn method(&self, method: MethodId) -> &MethodInfo {
        &self.methods[method.0 as usize].0
    }

    fn signature(&self, method: MethodId) -> Signature {
        self.signature_of(method).clone()
    }

    fn is_subtype(&self, class: ClassId, target: ClassId) -> bool {
        let elements = |class| self.slot(class).element?.class();
        match elements(class).zip(elements(target)) {
            Some((element, target)) => self.is_subtype(element, target),
            None => class == target || target == Module::OBJECT || self.layout(class).supertypes.contains(&target),
        }
    }

    fn field_type(&self, field: FieldId) -> Type {
        self.layout(field.holder).fields[field.index as usize].ty
    }

    /// A method with other types overrides nothing.
    fn select(&self, class: ClassId, method: MethodId) -> Option<MethodId> {
        let ((info, declared), members) = (&self.methods[method.0 as usize], self.members.lock());
        let fits = |other: &MethodId| {
            let own = self.signature_of(*other);
            own.result == declared.result && own.parameters[1..] == declared.parameters[1..]
        };
        let mut holders = [class].into_iter().chain(self.layout(class).supertypes.iter().copied());
        let found = holders.find_map(|holder| members.get(&(holder, info.name.clone())).copied().filter(fits));
        found.or(Some(method)).filter(|_| self.is_subtype(class, info.holder))
    }

    fn read_object(&self, object: Handle, offset: u32, storage: Storage) -> Constant {
        let bits = slots::read(slots::read(object.0, Storage::Reference) as usize + offset as usize, storage);
        match slots::class_of(self, if storage == Storage::Reference { bits as usize } else { 0 }) {
            Some(class) => Constant::Object(Handle(self.add_cell(bits, true)), class),
            None => Constant::from_bits(storage.kind(), bits),
        }
    }

    fn has_interpreter(&self) -> bool {
        self.pose.has_interpreter
    }

    fn threads(&self) -> Option<&dyn Threads> {
        self.pose.has_threads.then_some(self)
    }
}

impl Threads for Tables {
    fn is_volatile(&self, field: FieldId) -> bool {
        self.layout(field.holder).fields[field.index as usize].is_volatile
    }

    fn is_volatile_static(&self, address: usize) -> bool {
        self.volatile_globals.lock().contains(&address)
    }
}

impl Layout {
    fn unknown(name: String) -> Layout {
        let info = ClassInfo {
            name,
            kind: ClassKind::Interface,
            super_class: Some(Module::OBJECT),
            is_final: false,
            is_abstract: true,
            header: 0,
            size: 0,
            fields: Vec::new(),
            flat: None,
        };
        Layout { info, supertypes: Vec::new(), fields: Vec::new(), references: Vec::new(), flat_size: 0, alignment: 1 }
    }
}
