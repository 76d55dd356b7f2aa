//! What is known about a value.

use super::{Leaf, Range, TypeTest};
use crate::host::{ClassId, ClassKind, Constant, Host, Kind, MethodId, Primitive, Storage, Type};

/// The set of values that a node can have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stamp {
    /// The node has no value that a register could hold.
    #[default]
    Void,
    Int(Range),
    Long(Range),
    Float,
    Double,
    Object(ObjectStamp),
}

impl Stamp {
    pub const BOOLEAN: Stamp = Stamp::Int(Range::BOOLEAN);

    pub fn any(kind: Kind) -> Self {
        match kind {
            Kind::Int | Kind::Long => Stamp::integer(kind, Range::all(kind)),
            Kind::Float => Stamp::Float,
            Kind::Double => Stamp::Double,
            Kind::Reference => Stamp::Object(ObjectStamp::ANY),
        }
    }

    pub fn integer(kind: Kind, range: Range) -> Self {
        if kind == Kind::Int { Stamp::Int(range) } else { Stamp::Long(range) }
    }

    pub fn of_primitive(primitive: Primitive) -> Self {
        match primitive.kind() {
            Kind::Int => Stamp::Int(Range::of(primitive)),
            kind => Stamp::any(kind),
        }
    }

    pub fn of_constant(host: &dyn Host, constant: Constant) -> Self {
        match constant {
            Constant::Int(value) => Stamp::Int(Range::exactly(value.into())),
            Constant::Long(value) => Stamp::Long(Range::exactly(value)),
            Constant::Float(_) => Stamp::Float,
            Constant::Double(_) => Stamp::Double,
            Constant::Null => Stamp::Object(ObjectStamp::NULL),
            Constant::Object(_, class) => Stamp::Object(ObjectStamp::exactly(host, class).non_null()),
        }
    }

    pub fn declared(host: &dyn Host, ty: Type) -> Self {
        match ty {
            Type::Primitive(primitive) => Stamp::of_primitive(primitive),
            Type::Pointer => Stamp::any(Kind::Long),
            Type::Reference(class) => Stamp::Object(ObjectStamp::declared(host, class)),
            Type::NonNull(class) => Stamp::Object(ObjectStamp::declared(host, Some(class)).non_null()),
        }
    }

    pub fn of_result(host: &dyn Host, method: MethodId) -> Self {
        host.signature(method).result.map_or(Stamp::Void, |ty| Stamp::declared(host, ty))
    }

    /// What a slot can hold, given the class that it is declared with.
    pub fn stored(host: &dyn Host, storage: Storage, class: impl FnOnce() -> Option<ClassId>) -> Self {
        match storage {
            Storage::Primitive(primitive) => Stamp::of_primitive(primitive),
            Storage::Reference => Stamp::declared(host, Type::Reference(class())),
            Storage::Flat(class) => Stamp::Object(ObjectStamp::exactly(host, class)),
        }
    }

    pub fn of_leaf(host: &dyn Host, leaf: Leaf) -> Self {
        Stamp::stored(host, leaf.storage, || host.field_class(leaf.field?))
    }

    pub fn kind(self) -> Option<Kind> {
        match self {
            Stamp::Void => None,
            Stamp::Int(_) => Some(Kind::Int),
            Stamp::Long(_) => Some(Kind::Long),
            Stamp::Float => Some(Kind::Float),
            Stamp::Double => Some(Kind::Double),
            Stamp::Object(_) => Some(Kind::Reference),
        }
    }

    pub fn range(self) -> Option<Range> {
        if let Stamp::Int(range) | Stamp::Long(range) = self { Some(range) } else { None }
    }

    pub fn object(self) -> Option<ObjectStamp> {
        if let Stamp::Object(object) = self { Some(object) } else { None }
    }

    /// The only value that it admits, if there is one.
    pub fn constant(self) -> Option<Constant> {
        match self {
            Stamp::Int(range) => range.constant().map(|value| Constant::Int(value as i32)),
            Stamp::Long(range) => range.constant().map(Constant::Long),
            Stamp::Object(object) if object.nullness == Nullness::Always => Some(Constant::Null),
            _ => None,
        }
    }

    /// A stamp for a value that has either of two.
    pub fn union(self, host: &dyn Host, other: Stamp) -> Self {
        match (self, other) {
            (Stamp::Int(a), Stamp::Int(b)) => Stamp::Int(a.union(b)),
            (Stamp::Long(a), Stamp::Long(b)) => Stamp::Long(a.union(b)),
            (Stamp::Object(a), Stamp::Object(b)) => Stamp::Object(a.union(host, b)),
            _ if self == other => self,
            _ => Stamp::Void,
        }
    }

    /// A stamp for a value that has both. Where they contradict each other the code is dead, and the first is kept.
    pub fn intersection(self, host: &dyn Host, other: Stamp) -> Self {
        let narrowed = |a: Range, b| Some(a.intersection(b)).filter(|range| !range.is_empty()).unwrap_or(a);
        match (self, other) {
            (Stamp::Int(a), Stamp::Int(b)) => Stamp::Int(narrowed(a, b)),
            (Stamp::Long(a), Stamp::Long(b)) => Stamp::Long(narrowed(a, b)),
            (Stamp::Object(a), Stamp::Object(b)) => Stamp::Object(a.intersection(host, b)),
            _ => self,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nullness {
    Maybe,
    Never,
    Always,
}

/// What is known about a reference. All but `nullness` speak of the object, if there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ObjectStamp {
    /// A type that the object is proven to have. `None` stands for `Object`, unless that is exact.
    pub class: Option<ClassId>,
    pub exact: bool,
    /// Whether it is an array, which can be known without its class.
    pub array: bool,
    pub nullness: Nullness,
    /// Whether it has value fields that may not be stored yet.
    pub larval: bool,
}

impl ObjectStamp {
    pub const ANY: Self =
        ObjectStamp { class: None, exact: false, array: false, nullness: Nullness::Maybe, larval: false };
    pub const NULL: Self = ObjectStamp { nullness: Nullness::Always, ..Self::ANY };

    /// Null or an instance of the type.
    pub fn of(host: &dyn Host, class: ClassId) -> Self {
        let info = host.class(class);
        let class = info.super_class.is_some().then_some(class);
        ObjectStamp { class, exact: info.is_final, array: info.array().is_some(), ..Self::ANY }
    }

    pub fn exactly(host: &dyn Host, class: ClassId) -> Self {
        ObjectStamp { class: Some(class), exact: true, ..Self::of(host, class) }
    }

    /// What a declaration proves. The verifier lets any object pass for an interface, so those prove nothing.
    pub fn declared(host: &dyn Host, class: Option<ClassId>) -> Self {
        let Some(class) = class else { return Self::ANY };
        let innermost = std::iter::successors(Some(class), |&class| host.class(class).array()?.element).last();
        match innermost.map(|class| host.class(class).kind) {
            Some(ClassKind::Interface) => ObjectStamp { array: innermost != Some(class), ..Self::ANY },
            _ => Self::of(host, class),
        }
    }

    /// An object of this type before its constructor has run.
    pub fn uninitialized(self, host: &dyn Host, class: ClassId) -> Self {
        ObjectStamp { larval: Self::starts_larval(host, class), ..self.non_null() }
    }

    /// Whether the class is a value class, or inherits fields from one.
    pub fn starts_larval(host: &dyn Host, class: ClassId) -> bool {
        let is_value = |class| matches!(host.class(class).kind, ClassKind::Value);
        is_value(class) || host.class(class).fields.iter().any(|field| is_value(field.holder))
    }

    /// What passes a test.
    pub fn passing(host: &dyn Host, test: TypeTest) -> Self {
        let stamp = if test.exact { Self::exactly(host, test.class) } else { Self::of(host, test.class) };
        if test.accepts_null { stamp } else { stamp.non_null() }
    }

    pub fn non_null(self) -> Self {
        ObjectStamp { nullness: Nullness::Never, ..self }
    }

    pub fn or_null(self) -> Self {
        if self.is_non_null() { ObjectStamp { nullness: Nullness::Maybe, ..self } } else { self }
    }

    pub fn is_non_null(self) -> bool {
        self.nullness == Nullness::Never
    }

    pub fn is_null(self) -> bool {
        self.nullness == Nullness::Always
    }

    pub fn exact_class(self) -> Option<ClassId> {
        self.class.filter(|_| self.exact)
    }

    /// The class of the object, if it is known to be a value object.
    pub fn value_class(self, host: &dyn Host) -> Option<ClassId> {
        self.exact_class().filter(|&class| host.class(class).is_concrete_value())
    }

    /// Whether it could be a value object.
    pub fn may_be_value(self, host: &dyn Host) -> bool {
        let open_to_values = |class| matches!(host.class(class).kind, ClassKind::Value | ClassKind::Interface);
        !self.is_null() && !self.array && self.class.is_none_or(open_to_values)
    }

    /// Whether an array of references could be flat, given what its elements are known to be.
    pub fn elements_may_be_flat(host: &dyn Host, element: Option<ClassId>) -> bool {
        element.is_none_or(|class| Self::of(host, class).may_be_value(host))
    }

    /// Whether it is null or an instance of `class`.
    pub fn is_a(self, host: &dyn Host, class: ClassId) -> bool {
        self.is_null()
            || self.class.map_or_else(|| host.class(class).super_class.is_none(), |own| host.is_subtype(own, class))
    }

    /// Whether the object, if there is one, passes the test; `None` if that depends on the object.
    pub fn passes(self, host: &dyn Host, test: TypeTest) -> Option<bool> {
        if let Some(own) = self.exact_class() {
            return Some(if test.exact { own == test.class } else { host.is_subtype(own, test.class) });
        }
        if !test.exact && self.is_a(host, test.class) {
            return Some(true);
        }
        self.excludes(host, Self::passing(host, test)).then_some(false)
    }

    /// Whether no object has both stamps.
    pub fn excludes(self, host: &dyn Host, other: Self) -> bool {
        let (Some(a), Some(b)) = (self.class, other.class) else { return false };
        let is_class = |class| matches!(host.class(class).kind, ClassKind::Identity | ClassKind::Value);
        match (self.exact, other.exact) {
            (true, true) => a != b,
            (true, false) => !host.is_subtype(a, b),
            (false, true) => !host.is_subtype(b, a),
            (false, false) => is_class(a) && is_class(b) && !host.is_subtype(a, b) && !host.is_subtype(b, a),
        }
    }

    fn union(self, host: &dyn Host, other: Self) -> Self {
        let nullness = if self.nullness == other.nullness { self.nullness } else { Nullness::Maybe };
        if self.is_null() || other.is_null() {
            return ObjectStamp { nullness, ..if self.is_null() { other } else { self } };
        }
        let exact = self.exact && other.exact && self.class == other.class;
        let class = self.class.zip(other.class).and_then(|(a, b)| {
            let mut candidates = [b].into_iter().chain(std::iter::successors(Some(a), |&a| host.class(a).super_class));
            let common = candidates.find(|&class| host.is_subtype(a, class) && host.is_subtype(b, class))?;
            (exact || host.class(common).super_class.is_some()).then_some(common)
        });
        ObjectStamp { class, exact, array: self.array && other.array, nullness, larval: self.larval || other.larval }
    }

    fn intersection(self, host: &dyn Host, other: Self) -> Self {
        let nullness = if self.nullness == Nullness::Maybe { other.nullness } else { self.nullness };
        let other_is_sharper = match (self.class, other.class) {
            _ if self.exact => false,
            (_, None) => false,
            (None, Some(_)) => true,
            (Some(own), Some(class)) => {
                let is_interface = |class| matches!(host.class(class).kind, ClassKind::Interface);
                other.exact || host.is_subtype(class, own) || (is_interface(own) && !host.is_subtype(own, class))
            }
        };
        let ObjectStamp { class, exact, .. } = if other_is_sharper { other } else { self };
        ObjectStamp { class, exact, array: self.array || other.array, nullness, larval: self.larval }
    }
}
