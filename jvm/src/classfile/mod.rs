//! Class files as plain data, and where they are found.

mod cursor;
pub mod descriptor;
mod image;
mod method;
mod outline;
mod path;
mod pool;
mod read;
mod rules;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use self::cursor::{Cursor, Malformed};
pub use self::image::Image;
pub use self::method::{Declaration, Header, MethodFile, Tables};
pub use self::outline::outline;
pub use self::path::{ClassPath, Jar};
pub use self::pool::{Dynamic, Entry, HandleKind, Member, Pool, number};
pub use self::read::{providers, read};

/// Ends the name under which a support class declares the members of a JDK's class that it uses or replaces.
pub const PATCH: &str = "Patch";

/// Where a class file comes from.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Source {
    /// All of it is checked at once.
    #[default]
    Program,
    /// It is known to be well formed, and only what is needed is read.
    Library,
    /// A support class, in which every `XPatch` stands for `X`.
    Support,
}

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
        const VOLATILE = 0x40;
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
    pub methods: Vec<Declaration>,
    pub pool: Arc<Pool>,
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
    /// The subclasses that a sealed class of a program permits.
    pub permitted: Option<Vec<Name>>,
    /// Before Java 9, any method of a class could write its final fields.
    pub has_lax_finals: bool,
    pub evidence: Option<Evidence>,
}

/// What only verification and access checks need. A class of the library, or one that the VM generates, has none.
#[derive(Default)]
pub struct Evidence {
    pub major_version: u16,
    pub nest_host: Option<Name>,
    pub nest_members: Vec<Name>,
    pub is_verified: AtomicBool,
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
