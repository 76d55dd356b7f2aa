//! `java.lang.Class` objects.

use exuvia::host::{ClassId, Fault, Primitive};

use crate::classes::{ClassRef, Content};
use crate::classfile::descriptor::PRIMITIVES;
use crate::classfile::{ClassFile, FieldFile, Flags};
use crate::heap::{Address, Object};
use crate::vm::Vm;

/// A field that no Java code can name. It holds a class id, or the complement of an index in [`PRIMITIVES`].
const MIRRORED: &str = "<mirrored>";
const VOID: i32 = !(PRIMITIVES.len() as i32);

/// What a mirror stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Mirrored {
    Class(ClassRef),
    Primitive(Primitive),
    Void,
}

/// Adds the VM's own fields to a class of the library.
pub fn inject_fields(file: &mut ClassFile) {
    if &*file.name == "java/lang/Class" {
        let fields = [("supertypes", "[Ljava/lang/Class;"), (MIRRORED, "I")];
        file.fields.extend(fields.map(|(name, ty)| FieldFile {
            name: name.into(),
            descriptor: ty.into(),
            flags: Flags::PRIVATE,
            constant: None,
        }));
    }
}

impl Vm {
    pub fn mirror_of(&self, class: ClassRef) -> Result<Object, Fault> {
        self.mirror_for(Mirrored::Class(class))
    }

    pub fn mirror_for(&self, mirrored: Mirrored) -> Result<Object, Fault> {
        let (slot, code): (Address, i32) = match mirrored {
            Mirrored::Class(class) => (self.universe.globals.mirror_slot(class.id), class.id.0 as i32),
            Mirrored::Primitive(primitive) => (self.known().primitive_mirrors[primitive as usize], !(primitive as i32)),
            Mirrored::Void => (self.known().primitive_mirrors[PRIMITIVES.len()], VOID),
        };
        if slot.read::<Object>().is_null() {
            let mirror = self.new_mirror(mirrored, code)?;
            let _unread = self.universe.globals.lock();
            slot.write(mirror);
        }
        Ok(slot.read())
    }

    pub fn mirrored(&self, mirror: Object) -> Mirrored {
        match self.code_of(mirror).read::<i32>() {
            VOID => Mirrored::Void,
            code @ ..0 => Mirrored::Primitive(PRIMITIVES[!code as usize].primitive),
            id => Mirrored::Class(self.universe.class(ClassId(id as u32))),
        }
    }

    fn code_of(&self, mirror: Object) -> Address {
        mirror.at(self.known().class.info.fields.last().expect("it was injected last").offset as usize)
    }

    fn new_mirror(&self, mirrored: Mirrored, code: i32) -> Result<Object, Fault> {
        let class = mirrored.class();
        let component = class.and_then(|class| class.array).map(|elements| match elements.content {
            Content::Primitive(primitive) => Mirrored::Primitive(primitive),
            _ => Mirrored::Class(elements.class.expect("the elements are objects")),
        });
        let component = self.heap.hold(component.map_or(Ok(Object::NULL), |component| self.mirror_for(component))?);
        let modifiers = class.map_or(Flags::PUBLIC | Flags::FINAL | Flags::ABSTRACT, |class| class.modifiers());
        let mirror = self.new_instance(self.known().class)?;
        self.set_field(mirror, "componentType", component.get());
        self.field(mirror, "modifiers").write(modifiers.bits());
        if self.loader.library.jdk().is_some() {
            self.field(mirror, "classFileAccessFlags").write(class.map_or(modifiers, |class| class.flags).bits());
        }
        self.field(mirror, "primitive").write(class.is_none());
        self.code_of(mirror).write(code);
        Ok(mirror)
    }
}

impl Mirrored {
    pub fn class(self) -> Option<ClassRef> {
        if let Mirrored::Class(class) = self { Some(class) } else { None }
    }
}
