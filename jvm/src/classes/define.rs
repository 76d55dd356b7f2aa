//! Making a class from its file and its loaded parts.

use exuvia::host::{ArrayInfo, ClassId, ClassInfo, ClassKind, FieldInfo, FlatLayout, HEADER_SIZE, MAX_CLASSES};

use super::class::Field;
use super::declared::Methods;
use super::layout::Content;
use super::load::Parts;
use super::{Class, ClassRef, Place, State};
use crate::classfile::{self, ClassFile, Entry, FieldFile, Flags, Pool, descriptor};
use crate::exceptions::{Exception, Java};
use crate::heap::{self, Address, Object, Referent, Shape, Strength};
use crate::vm::Vm;

/// The last class ids are kept for the library, so that running out of them can be thrown.
const KEPT_FOR_LIBRARY: u32 = 512;

impl Vm {
    pub(super) fn define(&self, file: ClassFile, parts: Parts) -> Java<ClassRef> {
        let ClassFile { name, flags, fields: field_files, methods, pool, attributes, .. } = file;
        let Parts { is_library, super_class, interfaces, mut contents, can_be_flat, array } = parts;
        if flags.is_value_class() {
            Content::fit_shape(&mut contents);
        }
        let id = ClassId(self.universe.classes.len() as u32 + 1);
        if id.0 >= MAX_CLASSES - if is_library { 0 } else { KEPT_FOR_LIBRARY } {
            return Err(Exception::unsupported(&format!("more than {} classes", id.0 - 1)));
        }

        let mut layout = super_class.map(|class| class.layout.clone()).unwrap_or_default();
        let mut placed = layout.add(&contents).into_iter().zip(contents);
        if can_be_flat {
            layout.flatten();
        }
        let mut field_infos = super_class.map(|class| class.info.fields.clone()).unwrap_or_default();
        let mut fields = Vec::new();
        for file in field_files {
            let place = if file.flags.contains(Flags::STATIC) {
                Place::Static(self.add_static(&file, &pool))
            } else {
                let (offset, content) = placed.next().expect("each instance field has a place");
                field_infos.push(FieldInfo {
                    name: file.name.to_string(),
                    holder: id,
                    offset: HEADER_SIZE + offset as u32,
                    storage: content.storage(),
                    is_final: file.flags.contains(Flags::FINAL) && !attributes.has_lax_finals,
                });
                Place::Instance(field_infos.len() - 1)
            };
            fields.push(Field { file, place });
        }

        let kind = match array {
            Some(elements) => ClassKind::Array(ArrayInfo {
                storage: elements.content.storage(),
                element: elements.class.map(|class| class.id),
                stride: elements.stride as u32,
            }),
            None if flags.contains(Flags::INTERFACE) => ClassKind::Interface,
            None if flags.is_value_class() => ClassKind::Value,
            None => ClassKind::Identity,
        };
        let info = ClassInfo {
            name: name.chars().map(swap_separators).collect(),
            kind,
            super_class: super_class.map(|class| class.id),
            is_final: array.and_then(|it| it.class).map_or(flags.contains(Flags::FINAL), |it| it.info.is_final),
            is_abstract: array.is_none() && flags.contains(Flags::ABSTRACT),
            header: heap::header(id),
            size: layout.object_size() as u32,
            fields: field_infos,
            flat: layout.flat.map(|flat| FlatLayout { marker_offset: flat.marker as u32 }),
        };
        let class = self.universe.classes.push(Class {
            id,
            info,
            name,
            flags,
            is_library,
            super_class,
            all_interfaces: all_interfaces(super_class, &interfaces),
            interfaces,
            fields,
            layout,
            array,
            pool,
            attributes,
            methods: Methods::new(self.universe.methods.clone()),
            array_class: Default::default(),
            state: Default::default(),
            failure: Default::default(),
            members: Default::default(),
        });
        class.declare(methods);
        self.heap.add_shape(shape(class));
        if class.has_trivial_initialization() {
            class.set_state(State::Initialized);
        }
        Ok(class)
    }

    /// A string constant waits for initialization, since loading does not touch the heap.
    fn add_static(&self, field: &FieldFile, pool: &Pool) -> Address {
        let mut globals = self.universe.globals.lock();
        let Some(primitive) = descriptor::primitive(&field.descriptor) else {
            return globals.add_reference(Object::NULL);
        };
        let address = globals.add_primitive();
        if let Some(Entry::Number(constant)) = field.constant.map(|index| pool.get(index)) {
            address.store(primitive, classfile::number(*constant).1);
        }
        address
    }
}

impl Class {
    /// The flags that the source gave it.
    pub fn modifiers(&self) -> Flags {
        let declared = self.attributes.nesting.as_ref().map_or(self.flags, |nesting| nesting.flags);
        (declared - Flags::IDENTITY) | (self.flags & Flags::IDENTITY)
    }
}

/// Packages get dots, and a generated class gets the slash by which `Class.getName` marks it.
fn swap_separators(character: char) -> char {
    match character {
        '/' => '.',
        '.' => '/',
        _ => character,
    }
}

fn all_interfaces(super_class: Option<ClassRef>, direct: &[ClassRef]) -> Vec<ClassRef> {
    let mut all = super_class.map(|class| class.all_interfaces.clone()).unwrap_or_default();
    for interface in direct.iter().flat_map(|interface| interface.all_interfaces.iter().chain([interface])) {
        if !all.contains(interface) {
            all.push(interface);
        }
    }
    all
}

fn shape(class: ClassRef) -> Shape {
    match class.array {
        Some(elements) => Shape::Array { stride: elements.stride, references: elements.content.references().into() },
        None => Shape::Instance {
            size: class.layout.object_size(),
            references: class.layout.references.iter().map(|offset| HEADER_SIZE as usize + offset).collect(),
            referent: referent(class),
        },
    }
}

fn referent(class: ClassRef) -> Option<Referent> {
    let strength = class.ancestry().find_map(|class| match class.name.strip_prefix("java/lang/ref/")? {
        "SoftReference" => Some(Strength::Soft),
        "WeakReference" | "PhantomReference" => Some(Strength::Weak),
        _ => None,
    })?;
    let field = class.info.fields.iter().find(|field| field.name == "referent")?;
    Some(Referent { offset: field.offset as usize, strength })
}
