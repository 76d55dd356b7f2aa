//! Natives that answer questions about classes.

use exuvia::host::{Fault, MethodId};

use crate::classes::ClassRef;
use crate::classfile::descriptor::{self, PRIMITIVES};
use crate::exceptions::{Exception, Java, Throw};
use crate::heap::Object;
use crate::objects::Mirrored;
use crate::vm::Vm;

pub fn is_instance(vm: &Vm, mirror: Object, object: Object) -> bool {
    !object.is_null() && vm.mirrored(mirror).class().is_some_and(|class| vm.class_of(object).is_subtype_of(class))
}

pub fn is_assignable(vm: &Vm, target: Object, source: Object) -> bool {
    match (vm.mirrored(target), vm.mirrored(source)) {
        (Mirrored::Class(target), Mirrored::Class(source)) => source.is_subtype_of(target),
        (target, source) => target == source,
    }
}

pub fn superclass(vm: &Vm, mirror: Object) -> Result<Object, Fault> {
    optional_mirror(vm, superclass_of(vm.mirrored(mirror).class()))
}

fn superclass_of(class: Option<ClassRef>) -> Option<ClassRef> {
    class.filter(|class| !class.is_interface())?.super_class
}

pub fn interfaces(vm: &Vm, mirror: Object) -> Java<Object> {
    let interfaces = vm.mirrored(mirror).class().map_or(&[][..], |class| &class.interfaces);
    vm.new_array_with(vm.array_of(vm.known().class)?, interfaces.len(), |index| Ok(vm.mirror_of(interfaces[index])?))
}

/// The superclass or null, and then every class and interface above. Those of an array include no arrays.
pub fn supertypes(vm: &Vm, mirror: Object) -> Java<Object> {
    let class = vm.mirrored(mirror).class();
    let above = class.iter().flat_map(|class| class.ancestry().skip(1).chain(class.all_interfaces.iter().copied()));
    let all: Vec<_> = [superclass_of(class)].into_iter().chain(above.map(Some)).collect();
    vm.new_array_with(vm.array_of(vm.known().class)?, all.len(), |index| Ok(optional_mirror(vm, all[index])?))
}

pub fn declaring_class(vm: &Vm, mirror: Object) -> Java<Object> {
    let outer = vm.mirrored(mirror).class().and_then(|class| class.attributes.nesting.as_ref()?.outer.as_ref());
    Ok(optional_mirror(vm, outer.map(|name| vm.load(name)).transpose()?)?)
}

/// The class, method name and descriptor around a local or anonymous class.
pub fn enclosing_method(vm: &Vm, mirror: Object) -> Java<Object> {
    let Some((class, method)) = vm.mirrored(mirror).class().and_then(|class| class.attributes.enclosing.as_ref())
    else {
        return Ok(Object::NULL);
    };
    vm.new_array_with(vm.load("[Ljava/lang/Object;")?, 3, |index| match index {
        0 => Ok(vm.mirror_of(vm.load(class)?)?),
        _ => Ok(vm.new_optional_string(method.as_ref().map(|parts| &*parts[index - 1]))?),
    })
}

pub fn simple_binary_name(vm: &Vm, mirror: Object) -> Result<Object, Fault> {
    let nesting = vm.mirrored(mirror).class().and_then(|class| class.attributes.nesting.as_ref());
    vm.new_optional_string(nesting.and_then(|nesting| nesting.simple_name.as_deref()))
}

/// Also keeps the name in the mirror, which both libraries count on.
pub fn name(vm: &Vm, mirror: Object) -> Result<Object, Fault> {
    let mirror = vm.heap.hold(mirror);
    let string = vm.new_string(match vm.mirrored(mirror.get()) {
        Mirrored::Class(class) => &class.info.name,
        Mirrored::Primitive(primitive) => descriptor::names_of(primitive).keyword,
        Mirrored::Void => "void",
    })?;
    let name = vm.add_interned(&vm.units_of(string), string).read();
    vm.set_field(mirror.get(), "name", name);
    Ok(name)
}

pub fn primitive_class(vm: &Vm, keyword: &str) -> Result<Object, Fault> {
    let entry = PRIMITIVES.iter().find(|entry| entry.keyword == keyword);
    vm.mirror_for(entry.map_or(Mirrored::Void, |entry| Mirrored::Primitive(entry.primitive)))
}

pub fn for_name(vm: &Vm, name: &str, initialize: bool) -> Java<Object> {
    let not_found = || Exception::ClassNotFoundException.with(name);
    if name.contains('/') {
        return Err(not_found());
    }
    let internal = name.replace('.', "/");
    let is_missing = |throw: &Throw| {
        let message = throw.message_of(Exception::NoClassDefFoundError);
        message.is_some_and(|it| name.starts_with('[') || it.split(" (").next() == Some(&internal))
    };
    let class = vm.load(&internal).map_err(|throw| if is_missing(&throw) { not_found() } else { throw })?;
    if initialize {
        vm.initialize(class)?;
    }
    Ok(vm.mirror_of(class)?)
}

pub fn asserts(vm: &Vm, class: &str) -> bool {
    let packages = class.rmatch_indices('.').map(|(end, _)| &class[..end]).chain((!class.contains('.')).then_some(""));
    let mut scopes = [class.into()].into_iter().chain(packages.map(|it| format!("{it}..."))).chain([String::new()]);
    scopes.find_map(|scope| vm.options.assertions.get(&scope)) == Some(&true)
}

pub fn array_length(vm: &Vm, array: Object) -> Java<u32> {
    let length = vm.class_of(array).array.map(|_| array.length() as u32);
    length.ok_or_else(|| Exception::IllegalArgumentException.with("Argument is not an array"))
}

pub fn new_array(vm: &Vm, element: Object, length: i32) -> Java<Object> {
    let class = match vm.mirrored(element) {
        Mirrored::Class(class) => vm.array_of(class)?,
        Mirrored::Primitive(primitive) => vm.load(&format!("[{}", descriptor::names_of(primitive).descriptor))?,
        Mirrored::Void => return Err(Exception::IllegalArgumentException.bare()),
    };
    Ok(vm.new_array_of(class, length)?)
}

pub fn enum_constants(vm: &Vm, mirror: Object) -> Java<u64> {
    let values =
        vm.mirrored(mirror).class().and_then(|class| class.declared_method("values", &format!("()[L{};", class.name)));
    let values = values.filter(|it| it.info.is_static).ok_or_else(|| Exception::NoSuchMethodError.with("values"))?;
    vm.initialize(values.holder)?;
    vm.invoke(values, &[]).map_err(Throw::Object)
}

/// The class of a mirror that the library knows not to be a primitive's.
pub fn class(vm: &Vm, mirror: Object) -> Java<ClassRef> {
    vm.mirrored(mirror.non_null()?).class().ok_or_else(|| Exception::IllegalArgumentException.with("a primitive type"))
}

/// The class of a frame in a backtrace.
pub fn frame_class(vm: &Vm, backtrace: Object, index: u32) -> Result<Object, Fault> {
    let [method, _] = backtrace.elements::<[u32; 2]>()[index as usize];
    vm.mirror_of(vm.universe.method(MethodId(method)).holder)
}

fn optional_mirror(vm: &Vm, class: Option<ClassRef>) -> Result<Object, Fault> {
    class.map_or(Ok(Object::NULL), |class| vm.mirror_of(class))
}
