//! Lambdas and method references, each an ordinary final class with a field for each captured value.

use std::sync::Arc;

use super::assembler::{Assembler, Opcode, slots_of};
use super::{Arguments, Handle, malformed};
use crate::classes::{ClassRef, MethodRef, Place};
use crate::classfile::descriptor::{self, OBJECT, STRING};
use crate::classfile::{Attributes, ClassFile, Dynamic, Entry, FieldFile, Flags, HandleKind, MethodFile, Name};
use crate::exceptions::Java;
use crate::vm::Vm;

/// The flags of `altMetafactory`.
const SERIALIZABLE: i32 = 1;
const MARKERS: i32 = 2;
const BRIDGES: i32 = 4;

const FACTORY: &str = "$make";
const INSTANCE: &str = "INSTANCE";

impl Vm {
    pub(super) fn link_lambda(&self, host: ClassRef, site: &Dynamic, arguments: &mut Arguments) -> Java<MethodRef> {
        let interface = descriptor::result(&site.descriptor).and_then(descriptor::class_name).ok_or_else(malformed)?;
        let (mut interfaces, mut erasures) = (vec![interface], vec![arguments.method_type()?]);
        let mut lambda = Lambda {
            name: format!("{}$$Lambda.{:#x}", host.name, self.universe.call_sites.read().len() + 1),
            site,
            target: arguments.handle()?,
            instantiated: arguments.method_type()?,
            code: Assembler::default(),
        };
        let flags = if arguments.is_empty() { 0 } else { arguments.int()? };
        if flags & MARKERS != 0 {
            (0..arguments.int()?).try_for_each(|_| arguments.class().map(|marker| interfaces.push(marker)))?;
        }
        if flags & BRIDGES != 0 {
            (0..arguments.int()?).try_for_each(|_| arguments.method_type().map(|bridge| erasures.push(bridge)))?;
        }
        if flags & SERIALIZABLE != 0 {
            interfaces.push("java/io/Serializable");
        }

        let mut methods = erasures.iter().map(|erasure| lambda.forwarder(erasure)).collect::<Java<Vec<_>>>()?;
        methods.extend([lambda.constructor(), lambda.factory()]);
        if flags & SERIALIZABLE != 0 {
            methods.push(lambda.write_replace(&host.name, interface, erasures[0]));
        }
        let loadable = lambda.captures().filter_map(|(_, ty, _)| descriptor::class_name(ty)).map(Name::from);
        let loadable = loadable.filter(|name| host.attributes.loadable.contains(name)).collect();
        let file = ClassFile {
            name: lambda.name.as_str().into(),
            flags: Flags::FINAL | Flags::IDENTITY | Flags::SYNTHETIC,
            super_name: Some("java/lang/Object".into()),
            interfaces: interfaces.into_iter().map(Name::from).collect(),
            fields: lambda.fields(),
            methods: methods.into_iter().map(Into::into).collect(),
            pool: Arc::new(lambda.code.pool),
            attributes: Attributes { loadable, ..Attributes::default() },
        };
        // The name is taken even if the heap is too full for the rest, so a second attempt finds the class.
        let class =
            self.universe.loaded(&file.name).map_or_else(|| self.define_generated(file, host.is_library), Ok)?;
        if let [singleton] = &class.fields[..]
            && let Place::Static(slot) = singleton.place
        {
            slot.write(self.new_instance(class)?);
        }
        Ok(class.declared_method(FACTORY, &site.descriptor).expect("the class has its factory"))
    }
}

struct Lambda<'a> {
    name: String,
    site: &'a Dynamic,
    target: Handle<'a>,
    /// The type of the interface's method, with the type arguments filled in.
    instantiated: &'a str,
    code: Assembler,
}

impl<'a> Lambda<'a> {
    /// The field name, type and argument slot of each captured value.
    fn captures(&self) -> impl Iterator<Item = (String, &'a str, usize)> + use<'a> {
        slots_of(&self.site.descriptor, 0).zip(1..).map(|((ty, slot), number)| (format!("arg${number}"), ty, slot))
    }

    fn is_singleton(&self) -> bool {
        self.captures().next().is_none()
    }

    fn fields(&self) -> Vec<FieldFile> {
        let field = |name: &str, ty: &str, flags| FieldFile {
            name: name.into(),
            descriptor: ty.into(),
            flags: flags | Flags::PRIVATE | Flags::FINAL,
            constant: None,
        };
        if self.is_singleton() {
            return vec![field(INSTANCE, self.interface_type(), Flags::STATIC)];
        }
        self.captures().map(|(name, ty, _)| field(&name, ty, Flags::empty())).collect()
    }

    /// No descriptor may name the class itself, or reflection could not read it.
    fn interface_type(&self) -> &'a str {
        descriptor::result(&self.site.descriptor).expect("the call site makes an object")
    }

    fn constructor_type(&self) -> String {
        format!("({})V", descriptor::parameters(&self.site.descriptor).collect::<String>())
    }

    fn constructor(&mut self) -> MethodFile {
        for (name, ty, slot) in self.captures() {
            self.code.load(OBJECT, 0);
            self.code.load(ty, 1 + slot);
            self.code.field(Opcode::PutField, &self.name, &name, ty);
        }
        self.code.load(OBJECT, 0);
        self.code.invoke(Opcode::InvokeSpecial, "java/lang/Object", "<init>", "()V");
        self.code.ret(None);
        self.code.finish("<init>", &self.constructor_type(), Flags::PRIVATE)
    }

    fn factory(&mut self) -> MethodFile {
        if self.is_singleton() {
            self.code.field(Opcode::GetStatic, &self.name, INSTANCE, self.interface_type());
        } else {
            self.code.class_op(Opcode::New, &self.name);
            self.code.op(Opcode::Dup);
            self.captures().for_each(|(_, ty, slot)| self.code.load(ty, slot));
            self.code.invoke(Opcode::InvokeSpecial, &self.name, "<init>", &self.constructor_type());
        }
        self.code.ret(Some(OBJECT));
        self.code.finish(FACTORY, &self.site.descriptor, Flags::PRIVATE | Flags::STATIC)
    }

    /// Serialization writes a description instead, from which the host's `$deserializeLambda$` makes the lambda again.
    fn write_replace(&mut self, host: &str, interface: &str, erasure: &str) -> MethodFile {
        const DESCRIPTION: &str = "java/lang/invoke/SerializedLambda";
        let (Handle { kind, member, .. }, captures) = (self.target, self.captures());
        let code = &mut self.code;
        code.class_op(Opcode::New, DESCRIPTION);
        code.op(Opcode::Dup);
        code.constant(Entry::Class(host.into()));
        [interface, &self.site.name, erasure].into_iter().for_each(|text| code.string(text));
        code.int(kind as i32);
        [&*member.class, &member.name, &member.descriptor, self.instantiated]
            .into_iter()
            .for_each(|it| code.string(it));
        code.int(descriptor::parameters(&self.site.descriptor).count() as i32);
        code.class_op(Opcode::NewArray, "java/lang/Object");
        for ((name, ty, _), index) in captures.zip(0..) {
            code.op(Opcode::Dup);
            code.int(index);
            code.load(OBJECT, 0);
            code.field(Opcode::GetField, &self.name, &name, ty);
            code.convert(ty, OBJECT);
            code.op(Opcode::StoreReference);
        }
        let parameters = format!("(Ljava/lang/Class;{}I{}[{OBJECT})V", STRING.repeat(3), STRING.repeat(4));
        code.invoke(Opcode::InvokeSpecial, DESCRIPTION, "<init>", &parameters);
        code.ret(Some(OBJECT));
        code.finish("writeReplace", &format!("(){OBJECT}"), Flags::PRIVATE)
    }

    /// The interface's method, which passes the captured values and its own arguments to the target.
    fn forwarder(&mut self, erasure: &str) -> Java<MethodFile> {
        let Handle { kind, entry, member } = self.target;
        let owner = descriptor::of_class(&member.class);
        let (opcode, receiver, result) = match kind {
            HandleKind::Field => return Err(malformed()),
            _ if !descriptor::is_method(&member.descriptor) => return Err(malformed()),
            HandleKind::Constructor => (Opcode::InvokeSpecial, None, Some(&*owner)),
            HandleKind::Static => (Opcode::InvokeStatic, None, descriptor::result(&member.descriptor)),
            HandleKind::Virtual => (Opcode::InvokeVirtual, Some(&*owner), descriptor::result(&member.descriptor)),
            HandleKind::Special => (Opcode::InvokeSpecial, Some(&*owner), descriptor::result(&member.descriptor)),
            HandleKind::Interface => (Opcode::InvokeInterface, Some(&*owner), descriptor::result(&member.descriptor)),
        };
        if kind == HandleKind::Constructor {
            self.code.class_op(Opcode::New, &member.class);
            self.code.op(Opcode::Dup);
        }
        let mut expected = receiver.into_iter().chain(descriptor::parameters(&member.descriptor));
        for (name, ty, _) in self.captures() {
            expected.next().ok_or_else(malformed)?;
            self.code.load(OBJECT, 0);
            self.code.field(Opcode::GetField, &self.name, &name, ty);
        }
        for ((ty, slot), instantiated) in slots_of(erasure, 1).zip(descriptor::parameters(self.instantiated)) {
            self.code.load(ty, slot);
            self.code.convert(ty, instantiated);
            self.code.convert(instantiated, expected.next().ok_or_else(malformed)?);
        }
        self.code.member_op(opcode, entry.clone());
        match (result, descriptor::result(erasure)) {
            (Some(result), Some(wanted)) => self.code.convert(result, wanted),
            (None, Some(_)) => return Err(malformed()),
            // Returning drops whatever is on the stack.
            (_, None) => {}
        }
        self.code.ret(descriptor::result(erasure));
        Ok(self.code.finish(&self.site.name, erasure, Flags::PUBLIC))
    }
}
