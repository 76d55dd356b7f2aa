//! Natives that reflection on fields and methods is built on.

use std::borrow::Cow;
use std::ops::ControlFlow;

use crate::classes::{ClassRef, MethodRef};
use crate::classfile::{self, descriptor};
use crate::exceptions::{Exception, Java, Throw};
use crate::heap::Object;
use crate::interpreter::Bits;
use crate::vm::Vm;

/// The bytes that a class was made from, or their outline if the VM made it.
pub fn class_file(vm: &Vm, class: ClassRef) -> Java<Object> {
    let mut bytes = Cow::Borrowed(&*class.pool.bytes);
    if bytes.is_empty() {
        let fields = class.fields.iter().map(|field| (field.file.flags, &*field.file.name, &*field.file.descriptor));
        let methods = class.methods().map(|method| (method.flags, &*method.info.name, &*method.descriptor));
        bytes = classfile::outline(&fields.collect::<Vec<_>>(), &methods.collect::<Vec<_>>()).into();
    }
    Ok(vm.new_array_from(vm.known().bytes, &bytes)?)
}

pub fn method_slot(class: ClassRef, name: &str, descriptor: &str) -> Java<u32> {
    class.slot_of(name, descriptor).map(|slot| slot as u32).ok_or_else(|| Exception::NoSuchMethodError.with(name))
}

pub fn new_place(vm: &Vm, class: ClassRef, name: &str) -> Java<Object> {
    let field = class.fields.iter().find(|field| &*field.file.name == name);
    let field = field.ok_or_else(|| Exception::NoSuchFieldError.with(name))?;
    Ok(vm.new_instance(vm.place_class(class, &field.file)?)?)
}

pub fn allocate(vm: &Vm, class: ClassRef) -> Java<Object> {
    vm.initialize(class)?;
    Ok(vm.new_instance(class)?)
}

/// Calls a method of an initialized class, with an `Object[]` that holds exactly its types, and boxes the result.
pub fn invoke(vm: &Vm, mut method: MethodRef, receiver: Object, arguments: Object) -> Java<Object> {
    let mut slots = Vec::with_capacity(1 + 2 * arguments.length());
    if !method.info.is_static {
        slots.push(receiver.non_null()?.to_bits());
        if !method.info.is_constructor() {
            method = vm.class_of(receiver).select(method)?;
        }
    }
    for (ty, &argument) in descriptor::parameters(&method.descriptor).zip(arguments.elements::<Object>()) {
        let bits = descriptor::primitive(ty).map_or(argument.to_bits(), |it| vm.field(argument, "value").load(it));
        slots.extend(std::iter::repeat_n(bits, descriptor::kind(ty).slots()));
    }
    let result = vm.invoke(method, &slots).map_err(Throw::Object)?;
    let Some(ty) = descriptor::result(&method.descriptor) else { return Ok(Object::NULL) };
    let Some(primitive) = descriptor::primitive(ty) else { return Ok(Object::from_bits(result)) };
    let boxed = allocate(vm, vm.load(descriptor::names_of(primitive).wrapper)?)?;
    vm.field(boxed, "value").store(primitive, result);
    Ok(boxed)
}

/// Does `Reflection.getCallerClass`: the class that called the method that asks, not counting reflection.
pub fn caller(vm: &Vm) -> Java<Object> {
    let is_reflection = |method: MethodRef| {
        method.holder.name.starts_with("jdk/internal/reflect/Direct")
            || (&*method.holder.name, &*method.info.name) == ("java/lang/reflect/Method", "invoke")
    };
    let (mut depth, mut caller) = (0, None);
    let _ = vm.visit_positions(0, |position, _| {
        let method = vm.universe.method(position.method);
        depth += 1;
        caller = (depth > 2 && !method.holder.attributes.is_support && !is_reflection(method)).then_some(method.holder);
        caller.map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
    });
    let Some(mut class) = caller else { return Ok(Object::NULL) };
    // A method reference is called by a class of its own, which stands for the class that holds the reference.
    if class.is_hidden()
        && let Some((host, _)) = class.name.split_once("$$Lambda.")
    {
        class = vm.load(host)?;
    }
    Ok(vm.mirror_of(class)?)
}
