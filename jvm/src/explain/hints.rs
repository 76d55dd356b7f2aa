//! What a programmer can do about a cause. A hint is about the application's code, never the library's.

use exuvia::allocations::{Cause, Escape, Obstacle, Slot};
use exuvia::host::{ClassId, Host, MethodId, Type};

use crate::classes::ClassRef;
use crate::vm::Vm;

impl Vm {
    pub(super) fn hint(&self, id: ClassId, escape: &Escape) -> Option<String> {
        let (class, name) = (self.universe.class(id), self.short_name(id));
        let is_own = |class| !self.universe.class(class).is_library && !self.universe.class(class).is_hidden();
        let is_here = self.application_in(&escape.trace[..1]).is_some();
        let slot = escape.through.as_ref().or(if let Cause::Stored(slot) = &escape.cause { Some(slot) } else { None });
        Some(match (escape.obstacle, slot, &escape.cause) {
            (Some(Obstacle::TooWide), ..) if is_own(id) => format!("give {name} fewer fields, or split it"),
            (Some(Obstacle::Erased), ..) if class.is_hidden() => return None,
            (Some(Obstacle::Erased), Some(&Slot::Field(field)), _) if is_own(field.holder) => {
                format!("if {} were declared as {name}, it would be stored flat", self.field_name(field))
            }
            (Some(Obstacle::Erased), Some(Slot::Element), _) if is_here => format!("a {name}[] stores it flat"),
            (Some(Obstacle::Erased), Some(_), _) => {
                format!("generic containers hold pointers; a field or an array of type {name} stores it flat")
            }
            (Some(Obstacle::Erased), None, &Cause::Passed { callee, .. })
                if is_own(self.universe.method(callee).holder.id) =>
            {
                format!("declare the parameter as {name}, and it is passed as fields")
            }
            (Some(Obstacle::Erased), None, Cause::Returned) if is_here => {
                format!("declare the result as {name}, and it is returned as fields")
            }
            (_, Some(Slot::Static(_)), _) if class.is_value() && is_here => {
                "a static field holds a pointer; an instance field stores a value flat".into()
            }
            (_, None, Cause::Passed { .. } | Cause::Returned | Cause::Merged) if self.could_be_value(id) => {
                format!("if {name} needs no identity, make it a value class, which needs no pointer there")
            }
            (_, Some(&Slot::Field(field)), _)
                if self.could_be_value(id) && self.universe.field_type(field) == Type::Reference(Some(id)) =>
            {
                format!("if {name} needs no identity, make it a value class, which that field stores flat")
            }
            (.., &Cause::Passed { callee, refusal }) => return self.hint_to_inline(callee, refusal),
            (.., Cause::VariableLength | Cause::TooLong | Cause::VariableIndex) if is_here => {
                "make the array once and use it again".into()
            }
            (.., Cause::Thrown) => {
                "an exception is removed only if the method that throws it is inlined where it is caught".into()
            }
            (.., Cause::Hashed) if is_own(id) => format!("override hashCode in {name}"),
            (.., Cause::NotAnalysed) => "run without --economy".into(),
            _ => return None,
        })
    }

    pub(super) fn hint_to_inline(&self, callee: MethodId, refusal: &str) -> Option<String> {
        let callee = self.universe.method(callee);
        match refusal {
            "too large" | "compiled large" if !callee.holder.is_library => {
                Some(format!("move the rare paths of {callee} into other methods, so that it is inlined"))
            }
            "several receivers" => Some("a call that meets only one or two classes is inlined".into()),
            _ => None,
        }
    }

    /// Whether it is the application's, and nothing in its declaration needs identity.
    fn could_be_value(&self, class: ClassId) -> bool {
        let class = self.universe.class(class);
        let is_root = |parent: ClassRef| parent.super_class.is_none() || parent.is_value();
        !class.is_library
            && !class.is_hidden()
            && !class.is_value()
            && class.array.is_none()
            && class.super_class.is_some_and(is_root)
            && !class.info.fields.is_empty()
            && class.info.fields.iter().all(|field| field.is_final)
    }
}
