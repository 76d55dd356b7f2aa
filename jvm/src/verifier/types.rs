//! What a slot can hold, and which types may stand for which. A class is loaded only when names do not tell.

use std::fmt;

use exuvia::host::Kind;

use super::{Check, Fault, Verifier, invalid};
use crate::classes::ClassRef;
use crate::classfile::{Name, descriptor};

pub const OBJECT: &str = "java/lang/Object";
pub const THROWABLE: &str = "java/lang/Throwable";

#[derive(Clone, PartialEq)]
pub enum Type {
    /// Nothing that may be used.
    Top,
    Number(Kind),
    /// The second slot of a `long` or a `double`.
    Half,
    Null,
    /// A constructor's receiver, until it has called another constructor.
    LarvalThis,
    /// What the `new` at this offset made, until its constructor is called.
    Larval(u32),
    /// A class by its name, or an array by its descriptor.
    Object(Name),
}

impl Type {
    pub fn object(name: &str) -> Type {
        Type::Object(name.into())
    }

    pub fn of(field: &str) -> Type {
        descriptor::class_name(field).map_or_else(|| Type::Number(descriptor::kind(field)), Type::object)
    }

    pub fn is_wide(&self) -> bool {
        matches!(self, Type::Number(kind) if kind.slots() == 2)
    }

    /// Whether it is a reference, initialized or not.
    pub fn is_reference(&self) -> bool {
        !matches!(self, Type::Top | Type::Number(_) | Type::Half)
    }

    /// The descriptor of its elements, if it is an array.
    pub fn element(&self) -> Option<&str> {
        if let Type::Object(name) = self { name.strip_prefix('[') } else { None }
    }

    pub fn push_onto(self, slots: &mut Vec<Type>) {
        let half = self.is_wide().then_some(Type::Half);
        slots.extend([self].into_iter().chain(half));
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Top => write!(out, "an unusable value"),
            Type::Number(kind) => write!(out, "{}", format!("{kind:?}").to_lowercase()),
            Type::Half => write!(out, "half of a number"),
            Type::Null => write!(out, "null"),
            Type::LarvalThis => write!(out, "uninitialized this"),
            Type::Larval(bci) => write!(out, "the uninitialized object from offset {bci}"),
            Type::Object(name) => write!(out, "{name}"),
        }
    }
}

/// The class of an array's elements, if it is an array of references.
fn element_class(name: &str) -> Option<&str> {
    descriptor::class_name(name.strip_prefix('[')?)
}

impl Verifier<'_> {
    /// `None` for a class that the library lacks. Only null can have such a type, so code that names one is harmless.
    pub(super) fn load(&self, name: &str) -> Check<Option<ClassRef>> {
        match self.vm.load(name) {
            Err(_) if name.starts_with("java/") => Ok(None),
            loaded => loaded.map(Some).map_err(Fault::Thrown),
        }
    }

    pub(super) fn require_assignable(&self, from: &Type, to: &Type) -> Check {
        let is_assignable = match (from, to) {
            (_, Type::Top) | (Type::Null, Type::Object(_)) => true,
            (Type::Object(from), Type::Object(to)) => self.is_assignable(from, to)?,
            _ => from == to,
        };
        if is_assignable { Ok(()) } else { invalid(format!("expected {to}, but found {from}")) }
    }

    /// Any object passes for an interface; a call through one checks its receiver when it runs.
    fn is_assignable(&self, from: &str, to: &str) -> Check<bool> {
        if from == to || to == OBJECT {
            return Ok(true);
        }
        if let Some((from, to)) = element_class(from).zip(element_class(to)) {
            return self.is_assignable(from, to);
        }
        if from.starts_with('[') || to.starts_with('[') {
            return Ok(matches!(to, "java/lang/Cloneable" | "java/io/Serializable"));
        }
        let to = self.load(to)?;
        if to.is_some_and(|to| to.is_interface()) {
            return Ok(true);
        }
        Ok(self.load(from)?.is_none_or(|from| to.is_some_and(|to| from.is_subtype_of(to))))
    }

    /// The most precise type that both may stand for.
    pub(super) fn merge_types(&self, left: &Type, right: &Type) -> Check<Type> {
        Ok(match (left, right) {
            _ if left == right => left.clone(),
            (Type::Null, object @ Type::Object(_)) | (object @ Type::Object(_), Type::Null) => object.clone(),
            (Type::Object(left), Type::Object(right)) => Type::object(&self.common_superclass(left, right)?),
            _ => Type::Top,
        })
    }

    fn common_superclass(&self, left: &str, right: &str) -> Check<String> {
        if let Some((left, right)) = element_class(left).zip(element_class(right)) {
            return Ok(format!("[{}", descriptor::of_class(&self.common_superclass(left, right)?)));
        }
        if left == right || left.starts_with('[') || right.starts_with('[') {
            return Ok(if left == right { left } else { OBJECT }.into());
        }
        Ok(match (self.load(left)?, self.load(right)?) {
            (_, None) => left.into(),
            (None, _) => right.into(),
            (Some(left), Some(right)) => {
                left.ancestry().find(|&class| right.is_subtype_of(class)).map_or(OBJECT, |class| &class.name).into()
            }
        })
    }
}
