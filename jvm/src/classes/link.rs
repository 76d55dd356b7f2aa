//! What an instruction refers to, as in JVMS 5.4.3.
//!
//! With one name space the answer depends on nothing but the names, so nothing is cached here: the interpreter keeps
//! what it links in its own code, and the compiler gets an answer for any instruction whose classes are loaded.

use exuvia::bytecode::{Instruction, Invoke};
use exuvia::host::{Call, Constant, Dispatch, Handle, Link, StaticField, Type};

use super::{ClassRef, MethodRef, Place, Universe};
use crate::classfile::{Entry, Flags, Member, descriptor};
use crate::exceptions::{Exception, Java, Throw};
use crate::heap::{Address, Object};
use crate::verifier::{check_class_access, check_member_access};
use crate::vm::Vm;
use crate::{dynamic, library};

/// A source of the things that instructions name.
pub trait Resolver {
    fn universe(&self) -> &Universe;
    fn class(&self, name: &str) -> Java<ClassRef>;
    /// The slot of an interned string.
    fn string(&self, units: &[u16]) -> Java<Address>;
    /// The slot of a class's mirror.
    fn mirror(&self, class: ClassRef) -> Java<Address>;
    /// The method that the VM makes for an `invokedynamic`, or for a call that is signature polymorphic.
    fn call_site(&self, caller: MethodRef, index: u16) -> Java<MethodRef>;

    /// What an instruction of the method refers to, if anything.
    fn link(&self, method: MethodRef, instruction: &Instruction) -> Java<Option<Link>>
    where
        Self: Sized,
    {
        Linker { resolver: self, method }.link(instruction)
    }

    /// The class at an index of the method's pool.
    fn class_at(&self, method: MethodRef, index: u16) -> Java<ClassRef> {
        let Entry::Class(name) = method.pool.get(index) else { return Err(wrong_entry(method)) };
        check_class_access(method, self.class(name)?)
    }
}

/// Loads and makes whatever is missing.
impl Resolver for Vm {
    fn universe(&self) -> &Universe {
        &self.universe
    }

    fn class(&self, name: &str) -> Java<ClassRef> {
        self.load(name)
    }

    fn string(&self, units: &[u16]) -> Java<Address> {
        Loaded(&self.universe).string(units).or_else(|_| Ok(self.add_interned(units, self.new_string_of(units)?)))
    }

    fn mirror(&self, class: ClassRef) -> Java<Address> {
        self.mirror_of(class)?;
        Ok(self.universe.globals.mirror_slot(class.id))
    }

    fn call_site(&self, caller: MethodRef, index: u16) -> Java<MethodRef> {
        Loaded(&self.universe).call_site(caller, index).or_else(|_| {
            let target = self.link_call_site(caller, index)?;
            self.universe.call_sites.write().insert(caller.pool_key(index), target);
            Ok(target)
        })
    }
}

/// Finds only what exists already, on any thread. Its errors are never thrown.
pub struct Loaded<'a>(pub &'a Universe);

const ABSENT: Throw = Throw::Object(Object::NULL);

impl Resolver for Loaded<'_> {
    fn universe(&self) -> &Universe {
        self.0
    }

    fn class(&self, name: &str) -> Java<ClassRef> {
        self.0.loaded(name).ok_or(ABSENT)
    }

    fn string(&self, units: &[u16]) -> Java<Address> {
        self.0.strings.read().get(units).copied().ok_or(ABSENT)
    }

    fn mirror(&self, class: ClassRef) -> Java<Address> {
        let _still = self.0.globals.lock();
        Some(self.0.globals.mirror_slot(class.id)).filter(|slot| !slot.read::<Object>().is_null()).ok_or(ABSENT)
    }

    fn call_site(&self, caller: MethodRef, index: u16) -> Java<MethodRef> {
        self.0.call_sites.read().get(&caller.pool_key(index)).copied().ok_or(ABSENT)
    }
}

impl Universe {
    /// A declared type, with its class if that is loaded.
    pub fn type_of(&self, field: &str) -> Type {
        let class = || descriptor::class_name(field).and_then(|name| self.loaded(name)).map(|class| class.id);
        descriptor::primitive(field).map_or_else(|| Type::Reference(class()), Type::Primitive)
    }

    /// The constant for a global slot that never changes again.
    pub fn constant_in(&self, slot: Address) -> Constant {
        let _still = self.globals.lock();
        let object: Object = slot.read();
        if object.is_null() { Constant::Null } else { Constant::Object(Handle(slot.0), object.class()) }
    }
}

struct Linker<'a> {
    resolver: &'a dyn Resolver,
    method: MethodRef,
}

impl Linker<'_> {
    fn link(&self, instruction: &Instruction) -> Java<Option<Link>> {
        use Instruction::*;
        let class_at = |index| self.resolver.class_at(self.method, index);
        let array_of = |element: &str| self.resolver.class(&format!("[{element}")).map(|class| Link::Class(class.id));
        Ok(Some(match *instruction {
            LoadConstant(index) => Link::Constant(self.constant(index)?),
            GetField(index) | PutField(index) | GetStatic(index) | PutStatic(index) => {
                let is_static = matches!(instruction, GetStatic(_) | PutStatic(_));
                self.field(index, is_static, matches!(instruction, PutField(_) | PutStatic(_)))?
            }
            Invoke(invoke, index) => Link::Call(self.call(invoke, index)?),
            New(index) => match class_at(index)? {
                class if class.flags.contains(Flags::ABSTRACT) => {
                    return Err(Exception::InstantiationError.with(&*class.info.name));
                }
                class => Link::Class(class.id),
            },
            NewPrimitiveArray(primitive) => array_of(descriptor::names_of(primitive).descriptor)?,
            NewArray(index) => array_of(&descriptor::of_class(&class_at(index)?.name))?,
            NewMultiArray(index, lengths) => match class_at(index)? {
                class if class.name.starts_with(&"[".repeat(lengths.into())) => Link::Class(class.id),
                _ => return Err(wrong_entry(self.method)),
            },
            CheckCast(index) | InstanceOf(index) => Link::Class(class_at(index)?.id),
            _ => return Ok(None),
        }))
    }

    fn constant(&self, index: u16) -> Java<Constant> {
        let slot = match self.method.pool.get(index) {
            Entry::Number(number) => return Ok(*number),
            Entry::String(units) => self.resolver.string(units)?,
            Entry::Class(_) => self.resolver.mirror(self.resolver.class_at(self.method, index)?)?,
            Entry::DynamicConstant(_) => return Err(Exception::unsupported("dynamically computed constants")),
            _ => return Err(Exception::unsupported("method handles")),
        };
        Ok(self.resolver.universe().constant_in(slot))
    }

    fn field(&self, index: u16, is_static: bool, is_write: bool) -> Java<Link> {
        let Member { class, name, descriptor } =
            self.method.pool.member(index).ok_or_else(|| wrong_entry(self.method))?;
        let class = self.resolver.class(class)?;
        let (holder, field) = class.find_field(name, descriptor).ok_or_else(|| {
            let field = format!("{} {name}", descriptor::source_name(descriptor));
            Exception::NoSuchFieldError.with(format!("Class {} does not have member field '{field}'", class.info.name))
        })?;
        check_member_access(self.resolver, self.method, [class, holder], name, field.file.flags)?;
        let full_name = || format!("{}.{name}", holder.info.name);
        if field.file.flags.contains(Flags::STATIC) != is_static {
            let expected = if is_static { "static" } else { "non-static" };
            return Err(incompatible(format!("Expected {expected} field {}", full_name())));
        }
        // The compiler trusts final fields because of this check.
        let is_final = field.file.flags.contains(Flags::FINAL);
        let is_lax = holder.attributes.has_lax_finals;
        let is_initializer = self.method.info.name == if is_static { "<clinit>" } else { "<init>" };
        let is_reassigned = holder.is_library && library::is_reassigned(&holder.name, name);
        // A generated class writes for reflection, whose writes a program cannot count on seeing (JLS 17.5.3).
        let may_write = self.method.holder.is_hidden()
            || holder == self.method.holder && (is_initializer || is_lax || is_reassigned);
        if is_write && is_final && !may_write {
            let message = format!("Update to final field {} attempted from {}", full_name(), self.method);
            return Err(Exception::IllegalAccessError.with(message));
        }
        Ok(match field.place {
            Place::Instance(index) => Link::Field(holder.info.field_id(index)),
            Place::Static(address) => Link::Static(StaticField {
                name: name.to_string(),
                holder: holder.id,
                address: address.0,
                ty: self.resolver.universe().type_of(descriptor),
                is_final: is_final && !is_lax && !is_reassigned,
            }),
        })
    }

    fn call(&self, invoke: Invoke, index: u16) -> Java<Call> {
        let (member, expects_interface) = match (invoke, self.method.pool.get(index)) {
            (Invoke::Dynamic, _) => {
                return Ok(Call {
                    method: self.resolver.call_site(self.method, index)?.id,
                    dispatch: Dispatch::Static,
                });
            }
            (Invoke::Virtual | Invoke::Special | Invoke::Static, Entry::Method(member)) => (member, false),
            (Invoke::Interface | Invoke::Special | Invoke::Static, Entry::InterfaceMethod(member)) => (member, true),
            _ => return Err(wrong_entry(self.method)),
        };
        let class = self.resolver.class(&member.class)?;
        if class.is_interface() != expects_interface {
            let [found, expected] = if expects_interface { ["class", "interface"] } else { ["interface", "class"] };
            return Err(incompatible(format!("Found {found} {}, but {expected} was expected", class.info.name)));
        }
        if invoke == Invoke::Virtual && dynamic::is_signature_polymorphic(class, &member.name) {
            return Ok(Call { method: self.resolver.call_site(self.method, index)?.id, dispatch: Dispatch::Direct });
        }
        let spelled = || descriptor::source_method(&format!("{}.{}", class.info.name, member.name), &member.descriptor);
        let found = class.find_method(&member.name, &member.descriptor);
        let method = found
            .filter(|method| method.holder == class || !method.info.is_constructor())
            .ok_or_else(|| Exception::NoSuchMethodError.with(format!("'{}'", spelled())))?;
        check_member_access(self.resolver, self.method, [class, method.holder], &member.name, method.flags)?;
        if method.info.is_static != (invoke == Invoke::Static) {
            let expected = if method.info.is_static { "non-static" } else { "static" };
            return Err(incompatible(format!("Expected {expected} method '{}'", spelled())));
        }
        let is_bound = method.flags.intersects(Flags::PRIVATE | Flags::FINAL) || method.holder.info.is_final;
        let (method, dispatch) = match invoke {
            Invoke::Static => (method, Dispatch::Static),
            Invoke::Special => (self.special_target(class, method)?, Dispatch::Direct),
            _ if is_bound && !method.is_abstract() => (method, Dispatch::Direct),
            _ => (method, Dispatch::Virtual),
        };
        Ok(Call { method: method.id, dispatch })
    }

    /// A call through `super` looks from the caller's superclass up, whichever class it names.
    fn special_target(&self, named: ClassRef, resolved: MethodRef) -> Java<MethodRef> {
        let is_super_call =
            |parent: &ClassRef| !resolved.info.is_constructor() && !named.is_interface() && parent.is_subtype_of(named);
        let start = self.method.holder.super_class.filter(is_super_call).unwrap_or(named);
        let mut declared =
            start.ancestry().filter_map(|it| it.declared_method(&resolved.info.name, &resolved.descriptor));
        match declared.find(|method| !method.info.is_static) {
            Some(method) if method.is_abstract() => Err(start.lacks(resolved)),
            Some(method) => Ok(method),
            None => start.default_method(resolved),
        }
    }
}

fn incompatible(message: String) -> Throw {
    Exception::IncompatibleClassChangeError.with(message)
}

fn wrong_entry(method: MethodRef) -> Throw {
    Exception::VerifyError.with(format!("wrong sort of constant in {method}"))
}
