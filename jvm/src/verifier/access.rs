//! Which classes and members a method may name, as in JVMS 5.4.4. These checks run when an instruction is linked.

use crate::classes::{ClassRef, MethodRef, Resolver};
use crate::classfile::Flags;
use crate::exceptions::{Exception, Java};

pub fn same_package(left: ClassRef, right: ClassRef) -> bool {
    let package = |class: ClassRef| class.name.rsplit_once('/').map_or("", |(package, _)| package);
    left.is_library == right.is_library && package(left) == package(right)
}

/// The library is trusted, and so is what the VM generates for a call site.
fn is_trusted(method: MethodRef) -> bool {
    method.holder.is_library || method.is_hidden()
}

pub fn check_class_access(from: MethodRef, class: ClassRef) -> Java<ClassRef> {
    let innermost = class.innermost();
    if is_trusted(from) || innermost.flags.contains(Flags::PUBLIC) || same_package(innermost, from.holder) {
        return Ok(class);
    }
    Err(Exception::IllegalAccessError.with(format!("{from} cannot access the class {}", class.info.name)))
}

/// `named` is the class through which a member of `holder` was found.
pub fn check_member_access(
    resolver: &dyn Resolver,
    from: MethodRef,
    [named, holder]: [ClassRef; 2],
    name: &str,
    flags: Flags,
) -> Java<()> {
    check_class_access(from, named)?;
    let own = from.holder;
    let is_allowed = if is_trusted(from) || flags.contains(Flags::PUBLIC) || holder == own {
        true
    } else if flags.contains(Flags::PRIVATE) {
        nest_host(resolver, own) == nest_host(resolver, holder)
    } else {
        let is_related = flags.contains(Flags::STATIC) || named.is_subtype_of(own) || own.is_subtype_of(named);
        let clones_array = named.array.is_some() && name == "clone";
        let is_inherited = flags.contains(Flags::PROTECTED) && own.is_subtype_of(holder) && is_related;
        same_package(own, holder) || is_inherited || clones_array
    };
    let refusal = || Exception::IllegalAccessError.with(format!("{from} cannot access {}.{name}", holder.info.name));
    is_allowed.then_some(()).ok_or_else(refusal)
}

/// A class whose host does not own up to it is a nest by itself.
fn nest_host(resolver: &dyn Resolver, class: ClassRef) -> ClassRef {
    let claimed = class.attributes.evidence.as_ref().and_then(|evidence| evidence.nest_host.as_ref());
    let lists_class = |host: &ClassRef| host.attributes.evidence.iter().any(|it| it.nest_members.contains(&class.name));
    let host = claimed.and_then(|name| resolver.class(name).ok());
    host.filter(|host| lists_class(host) && same_package(host, class)).unwrap_or(class)
}
