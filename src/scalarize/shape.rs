//! How far a value type is taken apart. Types can be cyclic or grow exponentially, so this is bounded.

use crate::host::{ClassId, ClassKind, Host, MAX_LEAVES, NULL_READ_LIMIT, Storage, Type};
use crate::nodes::Classes;
use crate::speculation::Hierarchy;

/// The most leaves of several classes together.
const MAX_ALTERNATIVE_LEAVES: usize = 16;

/// The most values on the heap that a shape looks into, one inside the other.
const MAX_DEPTH: usize = 4;

/// A value class, with the shape of each field that is taken apart too.
#[derive(Debug)]
pub struct Shape {
    pub class: ClassId,
    pub fields: Vec<Option<Shape>>,
}

/// The leaves of a value class when only its flat fields are taken apart, or `None` if it cannot be scalarized.
pub fn least_leaves(host: &dyn Host, class: ClassId) -> Option<usize> {
    fn count(host: &dyn Host, class: ClassId) -> usize {
        let leaves = |storage| if let Storage::Flat(inner) = storage { count(host, inner) } else { 1 };
        1 + host.class(class).fields.iter().map(|field| leaves(field.storage)).sum::<usize>()
    }
    let info = host.class(class);
    (info.is_concrete_value() && info.size <= NULL_READ_LIMIT)
        .then(|| count(host, class))
        .filter(|&leaves| leaves <= MAX_LEAVES)
}

/// Whether two value classes differ only in names: their fields have the same types, or value classes that differ only
/// so. Both then have the same leaves in the same registers. Distinct cyclic types never count as alike.
pub fn have_one_shape(host: &dyn Host, a: ClassId, b: ClassId) -> bool {
    fn within(host: &dyn Host, classes: [ClassId; 2], spare: &mut usize) -> bool {
        let [a, b] = classes.map(|class| host.class(class));
        let is_alike = |index| match [a, b].map(|info| host.field_type(info.field_id(index))) {
            [x, y] if x == y => true,
            [Type::NonNull(x), Type::NonNull(y)] | [Type::Reference(Some(x)), Type::Reference(Some(y))] => {
                spare.checked_sub(1).map(|left| *spare = left).is_some() && within(host, [x, y], spare)
            }
            _ => false,
        };
        let can_scalarize =
            |&class: &ClassId| least_leaves(host, class).is_some() && host.class(class).has_overlap(host) == Ok(false);
        classes.iter().all(can_scalarize) && a.fields.len() == b.fields.len() && (0..a.fields.len()).all(is_alike)
    }
    within(host, [a, b], &mut { MAX_LEAVES })
}

/// These value classes, if a reference that may have any of them is worth keeping as the leaves of all.
pub fn alternatives(host: &dyn Host, classes: Vec<ClassId>) -> Option<Classes> {
    let inherits_no_field = |&class: &ClassId| host.class(class).fields.iter().all(|field| field.holder == class);
    let leaves = classes.iter().map(|&class| least_leaves(host, class)).sum::<Option<usize>>()?;
    (leaves <= MAX_ALTERNATIVE_LEAVES && classes.iter().all(inherits_no_field)).then(|| Classes::new(classes))?
}

/// The value classes in which a parameter or result of an interface or abstract type travels as fields.
///
/// Other classes, also those that are loaded later, travel as pointers. The nodes of a tree are mostly on the heap
/// already, so a recursive type always does.
pub fn alternatives_of(host: &dyn Host, hierarchy: &Hierarchy, ty: ClassId) -> Option<Classes> {
    if !matches!(host.class(ty).kind, ClassKind::Interface | ClassKind::Value) {
        return None;
    }
    let subtypes = hierarchy.classes().filter(|&class| !host.class(class).is_abstract && host.is_subtype(class, ty));
    let (values, others): (Vec<_>, Vec<_>) = subtypes.partition(|&class| host.class(class).is_concrete_value());
    let is_recursive = |&class: &ClassId| {
        (0..host.class(class).fields.len()).any(|index| host.field_class(host.class(class).field_id(index)) == Some(ty))
    };
    (values.len() > others.len() && !values.iter().any(is_recursive)).then(|| alternatives(host, values))?
}

impl Shape {
    pub fn of(host: &dyn Host, class: ClassId) -> Option<Shape> {
        let mut spare = MAX_LEAVES - least_leaves(host, class)?;
        Some(Shape::expand(host, class, &mut spare, &mut vec![class]))
    }

    fn expand(host: &dyn Host, class: ClassId, spare: &mut usize, enclosing: &mut Vec<ClassId>) -> Shape {
        let info = host.class(class);
        let fields = info.fields.iter().enumerate().map(|(index, field)| match field.storage {
            Storage::Primitive(_) => None,
            Storage::Flat(inner) => Some(Shape::expand(host, inner, spare, enclosing)),
            Storage::Reference => {
                let inner = host.field_class(info.field_id(index));
                let inner = inner.filter(|inner| enclosing.len() < MAX_DEPTH && !enclosing.contains(inner))?;
                *spare = spare.checked_sub(least_leaves(host, inner)?)?;
                enclosing.push(inner);
                let shape = Shape::expand(host, inner, spare, enclosing);
                enclosing.pop();
                Some(shape)
            }
        });
        Shape { class, fields: fields.collect() }
    }
}
