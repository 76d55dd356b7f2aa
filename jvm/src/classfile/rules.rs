//! The format rules that concern one class alone.

use super::{ClassFile, Entry, FieldFile, Flags, MethodFile, Pool, descriptor, number};

/// Says which rule the class breaks, if any.
pub fn check(class: &ClassFile) -> Result<(), String> {
    let is_value = class.flags.is_value_class();
    if class.super_name.is_none() != (&*class.name == "java/lang/Object") {
        return Err("Invalid superclass".into());
    }
    let openness = class.flags & (Flags::FINAL | Flags::ABSTRACT);
    if openness == Flags::FINAL | Flags::ABSTRACT
        || (is_value && openness.is_empty())
        || (class.flags.contains(Flags::INTERFACE) && openness != Flags::ABSTRACT)
    {
        return Err(format!("Illegal class modifiers {:#X}", class.flags.bits()));
    }
    for field in &class.fields {
        let is_instance = !field.flags.contains(Flags::STATIC);
        if is_instance && !class.flags.contains(Flags::IDENTITY) {
            if !is_value || !field.flags.contains(Flags::FINAL | Flags::STRICT) {
                return Err(format!("Illegal modifiers {:#X} of field {}", field.flags.bits(), field.name));
            }
        } else if !has_fitting_constant(field, &class.pool) {
            return Err(format!("Inconsistent constant value type of field {}", field.name));
        }
    }
    class.methods.iter().try_for_each(|method| check_method(method, class.flags))
}

fn check_method(method: &MethodFile, class: Flags) -> Result<(), String> {
    let is_static = method.flags.contains(Flags::STATIC);
    if method.flags.contains(Flags::SYNCHRONIZED) && !is_static && !class.contains(Flags::IDENTITY) {
        return Err(format!("Method {} is synchronized in a class without identity", method.name));
    }
    if method.code.is_some() == method.flags.intersects(Flags::ABSTRACT | Flags::NATIVE) {
        return Err(format!("Method {} must have code unless it is abstract or native", method.name));
    }
    if &*method.name == "<init>" && (is_static || descriptor::result(&method.descriptor).is_some()) {
        return Err("Illegal constructor".into());
    }
    Ok(())
}

fn has_fitting_constant(field: &FieldFile, pool: &Pool) -> bool {
    match field.constant.map(|index| pool.get(index)) {
        None => true,
        Some(Entry::Number(constant)) => number(*constant).0 == descriptor::kind(&field.descriptor),
        Some(Entry::String(_)) => &*field.descriptor == descriptor::STRING,
        Some(_) => false,
    }
}
