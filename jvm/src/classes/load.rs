//! Finding classes by name. There is one name space: the class library, then the class path.
//!
//! Loading one class may load many. The compiler hears of them together when the outermost is done, so that it never
//! sees a method before the value classes in its signature.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::{ClassRef, Content, Elements};
use crate::JAVA_VERSION;
use crate::classfile::{self, ClassFile, ClassPath, Declaration, Flags, Name, Source, descriptor};
use crate::console::log;
use crate::exceptions::{Exception, Java};
use crate::library::LibraryFiles;
use crate::vm::Vm;

pub struct Loader {
    pub library: LibraryFiles,
    pub class_path: ClassPath,
    /// The classes that wait for their supertypes or fields, with their flags.
    in_progress: RefCell<Vec<(Name, Flags)>>,
    /// The classes that the compiler has not heard of, in the order of their ids.
    unannounced: RefCell<Vec<ClassRef>>,
}

impl Loader {
    pub fn new(library: LibraryFiles, class_path: ClassPath) -> Loader {
        Loader { library, class_path, in_progress: RefCell::default(), unannounced: RefCell::default() }
    }

    /// A class file, and whether it belongs to the class library.
    fn read(&self, name: &str) -> Java<(ClassFile, bool)> {
        let missing = || match self.library.jdk() {
            None if ["java/", "javax/", "jdk/", "sun/"].iter().any(|prefix| name.starts_with(prefix)) => {
                Exception::NoClassDefFoundError.with(format!(
                    "{name} (not in the embedded core library: this program needs a JDK {JAVA_VERSION}, \
                     which --jdk DIR or JAVA_HOME can name)"
                ))
            }
            _ => Exception::NoClassDefFoundError.with(name),
        };
        if name.contains('.') || name.starts_with('/') {
            return Err(missing());
        }
        if let Some(file) = self.library.class(name)? {
            return Ok((file, true));
        }
        if name.starts_with("java/") {
            return Err(missing());
        }
        let bytes = self.class_path.read(&format!("{name}.class")).map_err(|it| Exception::unreadable(name, it))?;
        Ok((classfile::read(name, bytes.ok_or_else(missing)?, Source::Program)?, false))
    }
}

impl Vm {
    pub fn load(&self, name: &str) -> Java<ClassRef> {
        self.universe.loaded(name).map_or_else(|| self.announcing(self.load_quietly(name)), Ok)
    }

    pub fn array_of(&self, element: ClassRef) -> Java<ClassRef> {
        if let Some(array) = element.array_class.get() {
            return Ok(array);
        }
        let array = self.load(&format!("[{}", descriptor::of_class(&element.name)))?;
        Ok(element.array_class.get_or_init(|| array))
    }

    pub fn define_generated(&self, file: ClassFile, is_library: bool) -> Java<ClassRef> {
        self.announcing(self.derive(file, is_library))
    }

    /// Defines a class whose bytes a class loader supplies.
    pub fn define_supplied(&self, name: &str, bytes: &[u8]) -> Java<ClassRef> {
        if self.load(name).is_ok() {
            return Err(Exception::unsupported(&format!("two classes with one name ({})", name.replace('/', "."))));
        }
        self.announcing(self.derive(classfile::read(name, bytes.to_vec().into(), Source::Program)?, false))
    }

    fn announcing(&self, outcome: Java<ClassRef>) -> Java<ClassRef> {
        let unannounced = |index| self.loader.unannounced.borrow().get(index).copied();
        for class in (0..).map_while(unannounced) {
            class.attributes.loadable.iter().for_each(|name| self.preload(name));
        }
        let classes = self.loader.unannounced.take();
        classes.iter().for_each(|class| self.thread().class_defined(self, class.id).expect("no fields overlap"));
        self.universe.by_name.write().extend(classes.into_iter().map(|class| (class.name.clone(), class)));
        outcome
    }

    /// `LoadableDescriptors` is a hint: a class that fails to load fails again where it is needed.
    fn preload(&self, name: &str) {
        let _ = self.load_quietly(name);
    }

    fn defined(&self, name: &str) -> Option<ClassRef> {
        let unannounced = || self.loader.unannounced.borrow().iter().copied().find(|class| &*class.name == name);
        self.universe.loaded(name).or_else(unannounced)
    }

    pub(super) fn load_quietly(&self, name: &str) -> Java<ClassRef> {
        if let Some(class) = self.defined(name) {
            return Ok(class);
        }
        if self.flags_in_progress(name).is_some() {
            return Err(Exception::ClassCircularityError.with(name));
        }
        if name.starts_with('[') {
            return self.derive_array(name);
        }
        let (file, is_library) = self.loader.read(name)?;
        self.derive(file, is_library)
    }

    fn derive_array(&self, name: &str) -> Java<ClassRef> {
        if !descriptor::is_field(name) {
            return Err(Exception::NoClassDefFoundError.with(name));
        }
        let class = descriptor::class_name(&name[1..]).map(|element| self.load_quietly(element)).transpose()?;
        let objects = || class.and_then(|class| self.union_of(class)).unwrap_or_else(|| Content::of(class));
        let content = descriptor::primitive(&name[1..]).map_or_else(objects, Content::Primitive);
        let access = class.map_or(Flags::PUBLIC, |class| class.modifiers() & Flags::ACCESS);
        let file = ClassFile {
            name: name.into(),
            flags: access | Flags::FINAL | Flags::ABSTRACT | Flags::IDENTITY,
            super_name: Some("java/lang/Object".into()),
            interfaces: vec!["java/lang/Cloneable".into(), "java/io/Serializable".into()],
            ..ClassFile::default()
        };
        let mut parts = self.gather(&file, class.is_none_or(|class| class.is_library))?;
        parts.array = Some(Elements { class, content, stride: content.stride() });
        self.add_class(file, parts)
    }

    pub(super) fn derive(&self, mut file: ClassFile, is_library: bool) -> Java<ClassRef> {
        crate::objects::inject_fields(&mut file);
        self.loader.in_progress.borrow_mut().push((file.name.clone(), file.flags));
        let parts = self.gather(&file, is_library);
        self.loader.in_progress.borrow_mut().pop();
        self.add_class(file, parts?)
    }

    fn add_class(&self, file: ClassFile, parts: Parts) -> Java<ClassRef> {
        let class = self.define(file, parts)?;
        if self.options.log.class {
            log!("[class] {}", class.info.name);
        }
        self.loader.unannounced.borrow_mut().push(class);
        Ok(class)
    }

    /// Loads what a class is made from.
    fn gather(&self, file: &ClassFile, is_library: bool) -> Java<Parts> {
        let super_class = file.super_name.as_ref().map(|name| self.load_quietly(name)).transpose()?;
        let interfaces = file.interfaces.iter().map(|name| self.load_quietly(name)).collect::<Java<Vec<_>>>()?;
        if file.attributes.module.is_none() {
            check_supertypes(file, super_class, &interfaces)?;
        }

        let types = || instance_field_types(&file.fields);
        let classes = || types().filter_map(descriptor::class_name);
        classes()
            .filter(|name| file.attributes.loadable.iter().any(|it| &**it == *name))
            .for_each(|it| self.preload(it));
        let content = |field| match descriptor::primitive(field) {
            Some(primitive) => Content::Primitive(primitive),
            None => Content::of(descriptor::class_name(field).and_then(|name| self.defined(name))),
        };
        let can_be_flat = file.flags.is_value_class()
            && file.flags.contains(Flags::FINAL)
            && !self
                .reaches_unfinished_value(classes().chain(super_class.into_iter().flat_map(field_classes)).collect());
        Ok(Parts {
            is_library,
            super_class,
            interfaces,
            contents: types().map(content).collect(),
            can_be_flat,
            array: None,
        })
    }

    /// Whether fields of these classes lead, through value classes alone, to one still being loaded: a cyclic type.
    fn reaches_unfinished_value(&self, mut pending: Vec<&str>) -> bool {
        let mut seen = FxHashSet::default();
        while let Some(name) = pending.pop() {
            if self.flags_in_progress(name).is_some_and(|flags| flags.is_value_class() && flags.contains(Flags::FINAL))
            {
                return true;
            }
            if let Some(class) = self.defined(name).filter(|class| class.is_value() && seen.insert(class.id)) {
                field_classes(class).for_each(|name| pending.push(name));
            }
        }
        false
    }

    fn flags_in_progress(&self, name: &str) -> Option<Flags> {
        self.loader.in_progress.borrow().iter().find(|(other, _)| &**other == name).map(|&(_, flags)| flags)
    }
}

/// What a class needs besides its file.
pub(super) struct Parts {
    pub is_library: bool,
    pub super_class: Option<ClassRef>,
    pub interfaces: Vec<ClassRef>,
    /// What each instance field holds.
    pub contents: Vec<Content>,
    pub can_be_flat: bool,
    pub array: Option<Elements>,
}

fn instance_field_types<'a>(
    fields: impl IntoIterator<Item = &'a classfile::FieldFile>,
) -> impl Iterator<Item = &'a str> {
    fields.into_iter().filter(|field| !field.flags.contains(Flags::STATIC)).map(|field| &*field.descriptor)
}

/// The classes that a class's instance fields name, inherited ones included.
fn field_classes<'a>(class: ClassRef) -> impl Iterator<Item = &'a str> {
    let fields = class.ancestry().flat_map(|class| &class.fields).map(|field| &field.file);
    instance_field_types(fields).filter_map(descriptor::class_name).map(|name| -> &'a str { name })
}

fn check_supertypes(file: &ClassFile, super_class: Option<ClassRef>, interfaces: &[ClassRef]) -> Java<()> {
    let refuse = |problem: &str, other: ClassRef| {
        let message = format!("class {} {problem} {}", file.name.replace('/', "."), other.info.name);
        Err(Exception::IncompatibleClassChangeError.with(message))
    };
    if let Some(class) = interfaces.iter().find(|class| !class.is_interface()) {
        return refuse("cannot implement the class", class);
    }
    let excludes = |class: &ClassRef| class.attributes.permitted.as_ref().is_some_and(|it| !it.contains(&file.name));
    if let Some(class) = interfaces.iter().copied().chain(super_class).find(excludes) {
        return refuse("is not a permitted subclass of the sealed", class);
    }
    match super_class {
        Some(class) if class.is_interface() => refuse("cannot extend the interface", class),
        Some(class) if class.flags.contains(Flags::FINAL) => refuse("cannot inherit from final class", class),
        Some(class) if !file.flags.contains(Flags::IDENTITY) && !class.is_value() && class.super_class.is_some() => {
            refuse("has no identity, and cannot inherit from identity class", class)
        }
        Some(class) => {
            let mut finals =
                class.ancestry().flat_map(|class| class.methods_with(|flags| flags.contains(Flags::FINAL)));
            let is_overridden = |method: &super::MethodRef| {
                method.is_virtual()
                    && method.flags.intersects(Flags::PUBLIC | Flags::PROTECTED)
                    && file.methods.iter().filter_map(Declaration::decoded).any(|own| {
                        *own.name == method.info.name
                            && own.descriptor == method.descriptor
                            && !own.flags.intersects(Flags::STATIC | Flags::PRIVATE)
                    })
            };
            finals.find(is_overridden).map_or(Ok(()), |method| {
                refuse(&format!("overrides the final method {} of", method.info.name), method.holder)
            })
        }
        None => Ok(()),
    }
}
