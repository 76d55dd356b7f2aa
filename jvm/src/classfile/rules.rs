//! The format rules that concern one class alone.

use rustc_hash::FxHashSet;

use super::cursor::{Read, malformed};
use super::{ClassFile, Declaration, Entry, FieldFile, Flags, MethodFile, Name, Pool, descriptor, number};

const MAX_ARGUMENT_SLOTS: usize = 255;

/// Says which rule the class breaks, if any.
pub fn check(class: &ClassFile) -> Read<()> {
    let is_value = class.flags.is_value_class();
    let mut names = [&class.name].into_iter().chain(&class.super_name).chain(&class.interfaces);
    if names.any(|name| name.starts_with('[')) {
        return malformed("An array in place of a class");
    }
    let is_below_object = class.super_name.as_deref() == Some("java/lang/Object");
    if class.super_name.is_none() || (class.flags.contains(Flags::INTERFACE) && !is_below_object) {
        return malformed("Invalid superclass");
    }
    let openness = class.flags & (Flags::FINAL | Flags::ABSTRACT);
    if openness == Flags::FINAL | Flags::ABSTRACT
        || (is_value && openness.is_empty())
        || (class.flags.contains(Flags::INTERFACE) && openness != Flags::ABSTRACT)
    {
        return malformed(format!("Illegal class modifiers {:#X}", class.flags.bits()));
    }
    for field in &class.fields {
        let required = match () {
            () if class.flags.contains(Flags::INTERFACE) => Flags::PUBLIC | Flags::STATIC | Flags::FINAL,
            () if is_value && !field.flags.contains(Flags::STATIC) => Flags::FINAL | Flags::STRICT,
            () => Flags::empty(),
        };
        let is_contradictory =
            has_two_visibilities(field.flags) || field.flags.contains(Flags::FINAL | Flags::VOLATILE);
        if is_contradictory || !field.flags.contains(required) {
            return malformed(format!("Illegal modifiers {:#X} of field {}", field.flags.bits(), field.name));
        }
        if !has_fitting_constant(field, &class.pool) {
            return malformed(format!("Inconsistent constant value type of field {}", field.name));
        }
    }
    let methods = || class.methods.iter().filter_map(Declaration::decoded);
    require_distinct("interface", class.interfaces.iter().map(|name| (name, name)))?;
    require_distinct("field", class.fields.iter().map(|field| (&field.name, &field.descriptor)))?;
    require_distinct("method", methods().map(|method| (&method.name, &method.descriptor)))?;
    methods().try_for_each(|method| check_method(method, class.flags))
}

pub fn is_class_name(name: &str) -> bool {
    if name.starts_with('[') { descriptor::is_field(name) } else { name.split('/').all(is_member_name) }
}

pub fn is_member_name(name: &str) -> bool {
    !name.is_empty() && !name.bytes().any(|byte| matches!(byte, b'.' | b';' | b'[' | b'/'))
}

fn has_two_visibilities(flags: Flags) -> bool {
    (flags & Flags::ACCESS).bits().count_ones() > 1
}

fn require_distinct<'a>(what: &str, mut members: impl Iterator<Item = (&'a Name, &'a Name)>) -> Read<()> {
    let mut seen = FxHashSet::default();
    members
        .find(|&member| !seen.insert(member))
        .map_or(Ok(()), |(name, _)| malformed(format!("Duplicate {what} {name}")))
}

fn check_method(method: &MethodFile, class: Flags) -> Read<()> {
    let is_static = method.flags.contains(Flags::STATIC);
    if method.flags.contains(Flags::SYNCHRONIZED) && !is_static && !class.contains(Flags::IDENTITY) {
        return malformed(format!("Method {} is synchronized in a class without identity", method.name));
    }
    let mut excluded = Flags::empty();
    if method.flags.contains(Flags::ABSTRACT) {
        excluded |= Flags::PRIVATE | Flags::STATIC | Flags::FINAL | Flags::NATIVE;
    }
    if class.contains(Flags::INTERFACE) {
        excluded |= Flags::PROTECTED | Flags::FINAL | Flags::NATIVE;
    }
    if has_two_visibilities(method.flags) || method.flags.intersects(excluded) {
        return malformed(format!("Illegal modifiers {:#X} of method {}", method.flags.bits(), method.name));
    }
    if method.code.is_some() == method.flags.intersects(Flags::ABSTRACT | Flags::NATIVE) {
        return malformed(format!("Method {} must have code unless it is abstract or native", method.name));
    }
    let is_legal = match &*method.name {
        "<init>" => {
            let is_plain = !method.flags.intersects(Flags::STATIC | Flags::FINAL | Flags::SYNCHRONIZED);
            is_plain && method.code.is_some() && !class.contains(Flags::INTERFACE) && method.descriptor.ends_with(")V")
        }
        "<clinit>" => method.descriptor.ends_with(")V"),
        name => !name.contains(['<', '>']),
    };
    if !is_legal || descriptor::parameter_slots(&method.descriptor) + usize::from(!is_static) > MAX_ARGUMENT_SLOTS {
        return malformed(format!("Illegal method {}{}", method.name, method.descriptor));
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
