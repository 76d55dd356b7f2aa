//! The compiler's view of the VM's metadata.

use exuvia::bytecode::{BytecodeError, Flow};
use exuvia::host::{
    BytecodeHost, ClassId, ClassInfo, Constant, FieldId, Handle, HeapLayout, Host, Initialization, Kind, Link,
    MethodId, MethodInfo, Position, Primitive, Profile, Signature, StaticField, Storage, Type,
};

use crate::classes::{Loaded, Place, Resolver, State, Universe};
use crate::classfile::descriptor;
use crate::heap::{Address, Object};

impl Host for Universe {
    fn heap_layout(&self) -> &HeapLayout {
        &self.heap_layout
    }

    fn class(&self, class: ClassId) -> &ClassInfo {
        &self.class(class).info
    }

    fn is_subtype(&self, class: ClassId, target: ClassId) -> bool {
        self.class(class).is_subtype_of(self.class(target))
    }

    fn field_type(&self, id: FieldId) -> Type {
        let field = self.class(id.holder).fields.iter().find(|field| field.place == Place::Instance(id.index as usize));
        self.type_of(&field.expect("a field of the class that declares it").file.descriptor)
    }

    fn holds_trace(&self, field: FieldId) -> bool {
        let holder = &self.class(field.holder).info;
        holder.name == "java.lang.Throwable"
            && matches!(&*holder.fields[field.index as usize].name, "backtrace" | "depth")
    }

    fn method(&self, method: MethodId) -> &MethodInfo {
        &self.method(method).info
    }

    fn signature(&self, method: MethodId) -> Signature {
        let method = self.method(method);
        let receiver = (!method.info.is_static).then_some(Type::Reference(Some(method.holder.id)));
        let declared = descriptor::parameters(&method.descriptor).map(|parameter| self.type_of(parameter));
        let result = descriptor::result(&method.descriptor).map(|result| self.type_of(result));
        Signature { parameters: receiver.into_iter().chain(declared).collect(), result }
    }

    fn select(&self, class: ClassId, method: MethodId) -> Option<MethodId> {
        let (class, method) = (self.class(class), self.method(method));
        // Most classes fail this, and need no error message made for them.
        class.is_subtype_of(method.holder).then(|| class.select(method).ok())?.map(|method| method.id)
    }

    fn read_object(&self, object: Handle, offset: u32, storage: Storage) -> Constant {
        let mut globals = self.globals.lock();
        let place = Address(object.0).read::<Object>().at(offset as usize);
        match storage {
            Storage::Primitive(primitive) => number_at(place, primitive),
            Storage::Reference => match place.read::<Object>() {
                Object::NULL => Constant::Null,
                object => Constant::Object(Handle(globals.intern(object).0), object.class()),
            },
            Storage::Flat(_) => unreachable!("a flat value is read field by field"),
        }
    }

    fn is_never_seen_unfinished(&self, class: ClassId) -> bool {
        self.class(class).info.name == "java.lang.String"
    }

    fn bytecode(&self) -> Option<&dyn BytecodeHost> {
        Some(self)
    }
}

impl BytecodeHost for Universe {
    fn initialization(&self, class: ClassId) -> Initialization {
        match self.class(class).state() {
            State::Loaded | State::Failed => Initialization::Pending,
            State::Initializing => Initialization::Running,
            State::Initialized => Initialization::Done,
        }
    }

    fn mirror(&self, class: ClassId) -> Option<Constant> {
        Loaded(self).mirror(self.class(class)).ok().map(|slot| self.constant_in(slot))
    }

    fn flow(&self, method: MethodId) -> Result<&Flow, BytecodeError> {
        self.method(method).analysis()
    }

    fn profile(&self, method: MethodId) -> Profile {
        let method = self.method(method);
        // What a deoptimized frame has recorded of a method that never started in the interpreter is too partial.
        match (method.invocations.get(), method.profile.get()) {
            (invocations @ 1.., Some(profile)) => profile.snapshot(invocations),
            (invocations, _) => Profile { invocations, ..Profile::default() },
        }
    }

    fn link(&self, Position { method, bci }: Position) -> Option<Link> {
        let method = self.method(method);
        let link = Loaded(self).link(method, method.analysis().ok()?.instruction(bci).0).ok()??;
        // Only the interpreter checks the accesses that initialize a strict static.
        let needs_checks = |field: &StaticField| {
            let holder = self.class(field.holder);
            holder.state() != State::Initialized
                && holder.strict_statics().any(|(address, _)| address.0 == field.address)
        };
        Some(link).filter(|link| !matches!(link, Link::Static(field) if needs_checks(field)))
    }

    fn union_members(&self, class: ClassId) -> Vec<ClassId> {
        self.class(class).members.get().into_iter().flatten().map(|member| member.id).collect()
    }

    fn catch_class(&self, method: MethodId, index: u16) -> Option<ClassId> {
        Loaded(self).class_at(self.method(method), index).ok().map(|class| class.id)
    }

    fn read_static(&self, field: &StaticField) -> Constant {
        match field.ty {
            Type::Primitive(primitive) => number_at(Address(field.address), primitive),
            _ => self.constant_in(Address(field.address)),
        }
    }
}

fn number_at(place: Address, primitive: Primitive) -> Constant {
    let bits = place.load(primitive);
    match primitive.kind() {
        Kind::Long => Constant::Long(bits as i64),
        Kind::Float => Constant::Float(bits as u32),
        Kind::Double => Constant::Double(bits),
        _ => Constant::Int(bits as i32),
    }
}
