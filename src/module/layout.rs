//! Where a module's objects keep their fields: in the order in which they are declared, each at its natural alignment.

use rustc_hash::FxHashSet;

use super::Module;
use super::tables::Tables;
use crate::host::{
    ArrayInfo, ClassId, ClassInfo, ClassKind, FieldInfo, FlatLayout, HEADER_SIZE, Host, MAX_LEAVES, Storage, Type,
};
use crate::ir::{Error, fail};
use crate::nodes::Leaf;

/// The most bytes of fields in one object, and of one that is stored flat.
const MAX_SIZE: u32 = 1 << 20;
const MAX_FLAT_SIZE: u32 = 512;

/// The most supertypes of one class, direct or not.
const MAX_SUPERTYPES: usize = 256;

/// A class to add to a [`Module`].
#[derive(Clone, Debug)]
pub struct Class {
    /// Its name, which no other class of the module has.
    pub name: String,
    /// What sort of class it is. Arrays come from [`Module::array_of`].
    pub kind: ClassKind,
    /// Its interfaces, and at most one class.
    pub supertypes: Vec<ClassId>,
    /// Whether nothing may extend it. A value class that is not abstract always is final.
    pub is_final: bool,
    /// Whether it has no instances of its own.
    pub is_abstract: bool,
    /// Whether a value class is never stored flat.
    pub is_boxed: bool,
    /// The fields that it adds to those of its superclass.
    pub fields: Vec<Field>,
}

/// A field of a [`Class`]. A name and a type convert to one.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its name.
    pub name: String,
    /// What it holds.
    pub ty: Type,
    /// Its distance from the end of the header, if it does not follow the fields before it. Numbers may overlap.
    pub offset: Option<u32>,
    /// Whether it is set only while the object is larval, as every field of a value class is.
    pub is_final: bool,
    /// Whether it holds a pointer where its value class could be flat.
    pub is_boxed: bool,
    pub(crate) is_volatile: bool,
}

impl From<(&str, Type)> for Field {
    fn from((name, ty): (&str, Type)) -> Self {
        Field { name: name.into(), ty, offset: None, is_final: false, is_boxed: false, is_volatile: false }
    }
}

impl Field {
    /// A field at an explicit offset.
    pub fn at(name: &str, ty: Type, offset: u32) -> Field {
        Field { offset: Some(offset), ..(name, ty).into() }
    }
}

impl Class {
    /// A class whose instances have no identity and never change.
    pub fn value(name: &str, fields: impl IntoIterator<Item = impl Into<Field>>) -> Class {
        Class { kind: ClassKind::Value, ..Class::identity(name, fields) }
    }

    /// A class whose instances have identity.
    pub fn identity(name: &str, fields: impl IntoIterator<Item = impl Into<Field>>) -> Class {
        Class {
            name: name.into(),
            kind: ClassKind::Identity,
            supertypes: Vec::new(),
            is_final: false,
            is_abstract: false,
            is_boxed: false,
            fields: fields.into_iter().map(Into::into).collect(),
        }
    }
}

pub struct Layout {
    pub info: ClassInfo,
    /// All of them, superclasses first and the nearest of those first.
    pub supertypes: Vec<ClassId>,
    /// As in `info`.
    pub fields: Vec<Field>,
    /// Where an instance, or an element of an array, holds references.
    pub references: Vec<u32>,
    pub flat_size: u32,
    pub alignment: u32,
}

/// How a type is stored, with its size and alignment.
fn slot_for(tables: &Tables, ty: Type, is_boxed: bool) -> (Storage, u32, u32) {
    match ty.class().map(|class| (class, tables.layout(class))) {
        Some((class, inner)) if inner.info.flat.is_some() && !is_boxed => {
            (Storage::Flat(class), inner.flat_size, inner.alignment)
        }
        _ => (ty.storage(), ty.storage().size(), ty.storage().size()),
    }
}

fn words(tables: &Tables, slots: impl IntoIterator<Item = (Storage, u32)>) -> Vec<Leaf> {
    let mut words = Vec::new();
    for (storage, offset) in slots {
        Leaf { field: None, storage, offset }.for_each_word(tables, &mut |word| words.push(word));
    }
    words
}

fn references(words: &[Leaf]) -> Vec<u32> {
    words.iter().filter(|word| word.storage == Storage::Reference).map(|word| word.offset).collect()
}

/// The superclass, and all supertypes.
fn inherit(tables: &Tables, class: &Class) -> Result<(ClassId, Vec<ClassId>), Error> {
    let (name, mut super_class) = (&class.name, Module::OBJECT);
    for &supertype in &class.supertypes {
        let Some(Layout { info, .. }) = tables.defined(supertype) else {
            fail!("a supertype of `{name}` must be defined before it")
        };
        match (info.kind, class.kind) {
            (ClassKind::Interface, _) => {}
            _ if supertype == Module::OBJECT => {}
            (ClassKind::Array(_), _) | (_, ClassKind::Interface) | (ClassKind::Identity, ClassKind::Value) => {
                fail!("`{name}` cannot extend `{}`, which is another sort of class", info.name)
            }
            _ if info.is_final => fail!("`{name}` cannot extend `{}`, which is final", info.name),
            _ if super_class != Module::OBJECT => fail!("`{name}` extends two classes"),
            _ => super_class = supertype,
        }
    }
    let direct = class.supertypes.iter().copied();
    let mut all: Vec<_> = direct.flat_map(|it| [it].into_iter().chain(tables.layout(it).supertypes.clone())).collect();
    all.sort_by_key(|&supertype| matches!(tables.class(supertype).kind, ClassKind::Interface));
    let mut seen = FxHashSet::default();
    all.retain(|&supertype| supertype != Module::OBJECT && seen.insert(supertype));
    if all.len() > MAX_SUPERTYPES {
        fail!("`{name}` has more than {MAX_SUPERTYPES} supertypes");
    }
    Ok((super_class, all))
}

impl Layout {
    pub fn of_class(tables: &Tables, id: ClassId, class: &Class) -> Result<Layout, Error> {
        let (name, is_value) = (&class.name, matches!(class.kind, ClassKind::Value));
        match class.kind {
            ClassKind::Array(_) => fail!("`{name}` is an array class, which needs no definition"),
            ClassKind::Interface if !class.fields.is_empty() => fail!("the interface `{name}` cannot have fields"),
            _ => {}
        }
        let (super_class, supertypes) = inherit(tables, class)?;
        let inherited = tables.layout(super_class);
        let (mut fields, mut alignment) = (inherited.info.fields.clone(), inherited.alignment);
        let (mut end, mut names) = (inherited.info.size.saturating_sub(HEADER_SIZE), FxHashSet::default());
        for field in &class.fields {
            let (storage, size, own_alignment) = slot_for(tables, field.ty, field.is_boxed);
            let offset = field.offset.unwrap_or(end.next_multiple_of(own_alignment));
            if !names.insert(&field.name) {
                fail!("`{name}` has two fields named `{}`", field.name);
            } else if offset > MAX_SIZE - size {
                fail!("`{name}` is larger than {MAX_SIZE} bytes");
            } else if offset % own_alignment != 0 {
                fail!("the offset of `{name}.{}` is not a multiple of {own_alignment}", field.name);
            }
            (end, alignment) = (end.max(offset + size), alignment.max(own_alignment));
            let (name, is_final) = (field.name.clone(), field.is_final || is_value);
            fields.push(FieldInfo { name, holder: id, offset: HEADER_SIZE + offset, storage, is_final });
        }

        let is_abstract = class.is_abstract || matches!(class.kind, ClassKind::Interface);
        let mut info = ClassInfo {
            name: name.clone(),
            kind: class.kind,
            super_class: (id != Module::OBJECT).then_some(super_class),
            is_final: !is_abstract && (class.is_final || is_value),
            is_abstract,
            header: id.0.into(),
            size: (HEADER_SIZE + end).next_multiple_of(HEADER_SIZE),
            fields,
            flat: None,
        };
        info.has_overlap(tables).map_err(Error::new)?;
        let words = words(tables, info.fields.iter().map(|field| (field.storage, field.offset)));
        let (flat, mut flat_size) = (FlatLayout { marker_offset: end }, (end + 1).next_multiple_of(alignment));
        let mut is_flat = !class.is_boxed && words.len() < MAX_LEAVES && flat_size <= MAX_FLAT_SIZE;
        if tables.pose.has_threads {
            match flat.atomic_size(&info) {
                Some(size) => (flat_size, alignment) = (size, size),
                None => is_flat = false,
            }
        }
        info.flat = (is_flat && info.is_concrete_value()).then_some(flat);
        let fields = [&inherited.fields[..], &class.fields].concat();
        Ok(Layout { info, supertypes, fields, references: references(&words), flat_size, alignment })
    }

    pub fn of_array(tables: &Tables, id: ClassId, name: &str, element: Type) -> Layout {
        let (storage, stride, _) = slot_for(tables, element, false);
        let info = ClassInfo {
            name: name.into(),
            kind: ClassKind::Array(ArrayInfo { storage, element: element.class(), stride }),
            super_class: Some(Module::OBJECT),
            is_final: element.class().is_none_or(|class| tables.class(class).is_final),
            is_abstract: false,
            header: id.0.into(),
            size: 0,
            fields: Vec::new(),
            flat: None,
        };
        let references = references(&words(tables, [(storage, 0)]));
        Layout { info, supertypes: Vec::new(), fields: Vec::new(), references, flat_size: 0, alignment: 1 }
    }
}
