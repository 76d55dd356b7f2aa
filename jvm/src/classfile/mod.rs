//! Class files as plain data, and where they are found.

pub mod descriptor;
mod image;
mod outline;
mod path;
mod read;
mod rules;

use std::sync::Arc;

use exuvia::bytecode::{CallKinds, Code, Descriptors};
use exuvia::host::{Constant, Kind};

pub use self::image::Image;
pub use self::outline::outline;
pub use self::path::{ClassPath, Jar};
pub use self::read::{Evidence, PATCH, local_name, providers, read, read_library, read_support};

/// A name or descriptor. Class names have slashes.
pub type Name = Arc<str>;

bitflags::bitflags! {
    /// The flags of a class, field or method.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u16 {
        const PUBLIC = 0x1;
        const PRIVATE = 0x2;
        const PROTECTED = 0x4;
        const STATIC = 0x8;
        const FINAL = 0x10;
        const IDENTITY = 0x20;
        const SYNCHRONIZED = 0x20;
        const NATIVE = 0x100;
        const INTERFACE = 0x200;
        const ABSTRACT = 0x400;
        const STRICT = 0x800;
        const SYNTHETIC = 0x1000;
        const ACCESS = 0x7;
    }
}

impl Flags {
    pub fn is_value_class(self) -> bool {
        !self.intersects(Flags::IDENTITY | Flags::INTERFACE)
    }
}

/// A class that was read or generated. Its flags are those of a preview class file, whatever its version.
#[derive(Default)]
pub struct ClassFile {
    pub name: Name,
    pub flags: Flags,
    pub super_name: Option<Name>,
    pub interfaces: Vec<Name>,
    pub fields: Vec<FieldFile>,
    pub methods: Vec<MethodFile>,
    pub pool: Arc<Pool>,
    /// The methods, by index, whose code was replaced by code with another pool.
    pub other_pools: Vec<(usize, Arc<Pool>)>,
    pub attributes: Attributes,
}

#[derive(Default)]
pub struct Attributes {
    pub source_file: Option<Name>,
    /// The module of a class of the library.
    pub module: Option<Name>,
    /// Whether it is one of the classes that fit a JDK to this VM.
    pub is_support: bool,
    /// The classes that `LoadableDescriptors` names.
    pub loadable: Vec<Name>,
    pub nesting: Option<Nesting>,
    /// The class around a local or anonymous one, and the name and descriptor of the method around it.
    pub enclosing: Option<(Name, Option<[Name; 2]>)>,
    pub is_record: bool,
    /// Before Java 9, any method of a class could write its final fields.
    pub has_lax_finals: bool,
    pub evidence: Option<Evidence>,
}

/// What `InnerClasses` says of the class itself.
pub struct Nesting {
    pub outer: Option<Name>,
    pub simple_name: Option<Name>,
    pub flags: Flags,
}

pub struct FieldFile {
    pub name: Name,
    pub descriptor: Name,
    pub flags: Flags,
    /// The pool index of a static field's initial value.
    pub constant: Option<u16>,
}

pub struct MethodFile {
    pub name: Name,
    pub descriptor: Name,
    pub flags: Flags,
    pub code: Option<Code>,
    /// The offsets at which lines start, with their numbers.
    pub lines: Vec<(u32, u16)>,
}

/// A constant pool, with its names filled in and its descriptors checked.
#[derive(Clone, Default)]
pub struct Pool {
    pub entries: Vec<Entry>,
    pub bootstraps: Vec<Bootstrap>,
}

#[derive(Clone)]
pub enum Entry {
    /// Nothing that an instruction can name.
    Unusable,
    Number(Constant),
    String(Box<[u16]>),
    Class(Name),
    Field(Member),
    Method(Member),
    InterfaceMethod(Member),
    /// What the handle does, and the pool index of its member.
    MethodHandle(HandleKind, u16),
    MethodType(Name),
    DynamicConstant(Dynamic),
    CallSite(Dynamic),
}

#[derive(Clone)]
pub struct Member {
    pub class: Name,
    pub name: Name,
    pub descriptor: Name,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HandleKind {
    Field,
    Virtual,
    Static,
    Special,
    Constructor,
    Interface,
}

#[derive(Clone)]
pub struct Dynamic {
    pub bootstrap: u16,
    pub name: Name,
    pub descriptor: Name,
}

/// Pool indices of a bootstrap method's handle and of its arguments.
#[derive(Clone)]
pub struct Bootstrap {
    pub handle: u16,
    pub arguments: Vec<u16>,
}

impl Pool {
    pub fn get(&self, index: u16) -> &Entry {
        self.entries.get(usize::from(index)).unwrap_or(&Entry::Unusable)
    }

    pub fn member(&self, index: u16) -> Option<&Member> {
        match self.get(index) {
            Entry::Field(member) | Entry::Method(member) | Entry::InterfaceMethod(member) => Some(member),
            _ => None,
        }
    }
}

impl Descriptors for Pool {
    fn constant(&self, index: u16) -> Option<Kind> {
        match self.get(index) {
            Entry::Number(constant) => Some(number(*constant).0),
            Entry::String(_) | Entry::Class(_) | Entry::MethodHandle(..) | Entry::MethodType(_) => {
                Some(Kind::Reference)
            }
            Entry::DynamicConstant(constant) => Some(descriptor::kind(&constant.descriptor)),
            _ => None,
        }
    }

    fn field(&self, index: u16) -> Option<Kind> {
        if let Entry::Field(field) = self.get(index) { Some(descriptor::kind(&field.descriptor)) } else { None }
    }

    fn call(&self, index: u16) -> Option<CallKinds> {
        let (name, method) = match self.get(index) {
            Entry::Method(method) | Entry::InterfaceMethod(method) => (&method.name, &method.descriptor),
            Entry::CallSite(site) => (&site.name, &site.descriptor),
            _ => return None,
        };
        Some(CallKinds {
            parameters: descriptor::parameters(method).map(descriptor::kind).collect(),
            result: descriptor::result(method).map(descriptor::kind),
            is_constructor: &**name == "<init>",
        })
    }
}

/// The kind and bits of a constant that is not an object.
pub fn number(constant: Constant) -> (Kind, u64) {
    match constant {
        Constant::Int(value) => (Kind::Int, value as u64),
        Constant::Long(value) => (Kind::Long, value as u64),
        Constant::Float(bits) => (Kind::Float, bits.into()),
        Constant::Double(bits) => (Kind::Double, bits),
        Constant::Null => (Kind::Reference, 0),
        Constant::Object(..) => unreachable!("an object has no fixed bits"),
    }
}
