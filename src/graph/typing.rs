//! What each operation takes and gives, and at which levels it may stand.

use smallvec::SmallVec;

use super::Graph;
use crate::host::{ClassKind, Host, Kind, Storage};
use crate::nodes::{Access, Condition, Helper, Leaf, Location, NodeId, ObjectStamp, Op, Range, Stamp};

/// How far a graph has been lowered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// As a front end builds it.
    #[default]
    Objects,
    /// States may hold virtual objects.
    Escaped,
    /// Calls and flat accesses move words, and tuples are left in states only.
    Words,
    /// There are no states, and allocation, barriers and locks are loads, stores and calls.
    Machine,
}

const INT: Option<Kind> = Some(Kind::Int);
const LONG: Option<Kind> = Some(Kind::Long);
const REFERENCE: Option<Kind> = Some(Kind::Reference);

impl Level {
    pub fn admits(self, op: Op) -> bool {
        let is_flat = |storage| matches!(storage, Storage::Flat(_));
        match op {
            Op::Load(Access { storage, .. })
            | Op::Store(Access { storage, .. })
            | Op::Initialize(Access { storage, .. })
            | Op::Project(Leaf { storage, .. })
                if is_flat(storage) =>
            {
                self < Level::Words
            }
            Op::Parameter(_) | Op::Returned => self < Level::Words,
            Op::CachedPointer => self == Level::Escaped,
            Op::Virtual(_) | Op::Contents(_) | Op::Escaped | Op::Traced | Op::Snapshot | Op::Relock => {
                matches!(self, Level::Escaped | Level::Words)
            }
            Op::Argument(_) => self >= Level::Words,
            Op::Assemble(_) | Op::Either(_) | Op::Except(_) | Op::Frame(_) | Op::Checkpoint | Op::Guard(..) => {
                self < Level::Machine
            }
            Op::Deoptimize(_) | Op::New(_) | Op::NewArray(_) | Op::Initialize(_) | Op::Lock | Op::Unlock => {
                self < Level::Machine
            }
            Op::Substitutable
            | Op::IdentityHash
            | Op::CanStore
            | Op::Invoke(..)
            | Op::Throw
            | Op::Catch
            | Op::Poll
            | Op::Trace => self < Level::Machine,
            Op::Call(_) | Op::Exit(_) | Op::SlowPath(_) | Op::AddressOf | Op::ObjectAt => self == Level::Machine,
            _ => true,
        }
    }
}

impl Helper {
    /// The kinds of its operands, and of its result. A slow path always has two operands.
    fn signature(self) -> (&'static [Option<Kind>], Option<Kind>) {
        match self {
            Helper::Allocate => (&[INT, INT], LONG),
            Helper::DrainRemembered | Helper::Safepoint => (&[INT, INT], None),
            Helper::Lock | Helper::Unlock | Helper::Monitor => (&[REFERENCE, REFERENCE], None),
            Helper::Substitutable => (&[REFERENCE, REFERENCE], INT),
            Helper::Trace => (&[REFERENCE, INT], None),
            Helper::CanStore => (&[INT, INT], INT),
            Helper::IdentityHash => (&[REFERENCE], INT),
            Helper::StoreFlatElement => (&[REFERENCE, INT, REFERENCE], None),
            Helper::TryCopyArray => (&[REFERENCE, INT, REFERENCE, INT, INT], INT),
        }
    }
}

fn is_address(access: Access, kinds: &[Option<Kind>]) -> bool {
    match access.location {
        Location::Static(_) => kinds.is_empty(),
        Location::Field(_) => kinds == [REFERENCE],
        Location::Element(_) => kinds == [REFERENCE, INT],
        Location::Raw => matches!(kinds, [LONG | REFERENCE] | [LONG, INT]),
    }
}

impl Graph {
    /// Whether an operation can take these operands. Those of calls and returns depend on conventions too.
    pub fn operands_fit(&self, host: &dyn Host, op: Op, operands: &[NodeId]) -> bool {
        let kinds: SmallVec<[_; 8]> = operands.iter().map(|&operand| self[operand].stamp.kind()).collect();
        let ops: SmallVec<[_; 8]> = operands.iter().map(|&operand| self[operand].op).collect();
        let (kinds, first) = (&kinds[..], ops.first().copied().unwrap_or(Op::Dead));
        let are_values = |kinds: &[Option<Kind>]| kinds.iter().all(Option::is_some);
        let is_state = matches!(first, Op::Frame(_) | Op::Snapshot);
        let is_call = kinds.len() == 1 && matches!(first, Op::Invoke(..) | Op::Call(_));
        let hold_fields = |class, kinds: &[Option<Kind>]| {
            host.class(class).fields.iter().map(|field| Some(field.storage.kind())).eq(kinds.iter().copied())
        };
        match op {
            Op::Constant(_) | Op::Dead | Op::Thread | Op::Address(_) | Op::Parameter(_) | Op::Argument(_) => {
                kinds.is_empty()
            }
            Op::StackPointer | Op::Begin | Op::Catch | Op::Fence(_) | Op::Poll => kinds.is_empty(),
            Op::Unwind | Op::Deoptimize(_) | Op::Unreachable => kinds.is_empty(),
            Op::Unary(op) => matches!(*kinds, [Some(kind)] if op.takes(kind)),
            Op::Binary(op) => matches!(*kinds, [Some(x), Some(y)] if op.takes(x, y)),
            Op::Divide(_) => matches!(kinds, [INT, INT] | [LONG, LONG]),
            Op::Compare(condition) => matches!(*kinds, [Some(x), Some(y)] if x == y && match condition {
                Condition::Equal => true,
                Condition::Less => x != Kind::Reference,
                Condition::LessOrEqual => x.is_floating(),
                Condition::Below => matches!(x, Kind::Int | Kind::Long),
            }),
            Op::Select => matches!(*kinds, [INT, Some(x), Some(y)] if x == y),
            Op::Guard(..) | Op::Branch | Op::Switch(_) | Op::HasFlag(_) => kinds == [INT],
            Op::IsNull | Op::ClassOf | Op::ArrayLength | Op::Initialized | Op::CachedPointer => kinds == [REFERENCE],
            Op::IdentityHash | Op::AddressOf | Op::Relock | Op::Lock | Op::Unlock | Op::Throw => kinds == [REFERENCE],
            Op::TypeTest(_) | Op::CastOrNull(_) => kinds == [REFERENCE, INT],
            Op::Scalarize(class) => {
                let is_value = |class| matches!(host.class(class).kind, ClassKind::Value);
                kinds == [REFERENCE]
                    && (is_value(class) || host.class(class).fields.iter().any(|it| is_value(it.holder)))
            }
            Op::Project(_) => kinds.len() == 1 && matches!(first, Op::Scalarize(_)),
            Op::Assemble(class) => {
                host.class(class).is_concrete_value()
                    && matches!(kinds, [INT, REFERENCE, fields @ ..] if hold_fields(class, fields))
            }
            Op::Either(classes) | Op::Except(classes) => {
                let parts = if op.is_tuple() { classes.iter().count() } else { 0 };
                classes.iter().all(|class| host.class(class).is_concrete_value())
                    && kinds.iter().copied().eq(std::iter::repeat_n(REFERENCE, 1 + parts))
            }
            Op::Virtual(object) => kinds.is_empty() && !host.class(object.class).is_abstract,
            Op::Frame(shape) => ops.split_at_checked(shape.slots()).is_some_and(|(slots, caller)| {
                let locks = &kinds[slots.len() - usize::from(shape.locks)..slots.len()];
                slots.iter().zip(kinds).all(|(&op, kind)| op == Op::Dead || kind.is_some())
                    && locks.iter().all(|&kind| kind == REFERENCE)
                    && matches!(caller, [] | [Op::Frame(_)])
            }),
            Op::Contents(_) => match (first, kinds) {
                (Op::Virtual(object), [_, REFERENCE, entries @ ..]) => match host.class(object.class).array() {
                    Some(array) => entries.iter().copied().eq((0..object.length).map(|_| Some(array.storage.kind()))),
                    None => hold_fields(object.class, entries),
                },
                _ => false,
            },
            Op::Escaped => matches!(first, Op::Virtual(_)) && kinds == [REFERENCE; 2],
            Op::Trace | Op::Traced => {
                matches!(ops[..], [_, Op::Frame(_)])
                    && kinds[0] == REFERENCE
                    && (op == Op::Trace || matches!(first, Op::Virtual(_)))
            }
            Op::Snapshot => {
                matches!(first, Op::Frame(_))
                    && ops[1..].iter().all(|op| matches!(op, Op::Contents(_) | Op::Escaped | Op::Traced))
            }
            Op::Phi | Op::Return => are_values(kinds),
            Op::Load(access) => is_address(access, kinds),
            Op::Store(access) | Op::Initialize(access) => {
                matches!(kinds, [value, address @ ..] if *value == Some(access.storage.kind()) && is_address(access, address))
            }
            Op::New(class) => kinds.is_empty() && !host.class(class).is_abstract && host.class(class).array().is_none(),
            Op::NewArray(class) => kinds == [INT] && host.class(class).array().is_some(),
            Op::Substitutable | Op::CanStore => kinds == [REFERENCE; 2],
            Op::Returned | Op::Status => is_call,
            Op::ResultWord(_) => {
                let has_words = matches!(first, Op::Foreign(_)) && kinds == [None];
                has_words || (is_call && self.level >= Level::Words)
            }
            Op::ObjectAt => kinds == [LONG],
            Op::Checkpoint => is_state && kinds.len() == 1,
            Op::SlowPath(helper) => kinds == helper.signature().0 && kinds.len() == 2,
            Op::Native(helper) => kinds == helper.signature().0 && kinds.len() != 2,
            Op::Foreign(_) => are_values(kinds) && !kinds.contains(&REFERENCE),
            Op::Invoke(..) => is_state && are_values(&kinds[1..]),
            Op::Call(_) => kinds.first() == Some(&LONG) && are_values(kinds),
            Op::Exit(_) => kinds.first() == Some(&INT) && are_values(kinds),
        }
    }

    /// The stamp that follows from an operation and operands that fit it. `None` if not even its kind does.
    pub fn natural_stamp(&self, host: &dyn Host, op: Op, operands: &[NodeId]) -> Option<Stamp> {
        let stamp = |index: usize| self[operands[index]].stamp;
        let object = |index| stamp(index).object().expect("a reference");
        let exactly = |class| ObjectStamp::exactly(host, class);
        Some(match op {
            Op::Constant(constant) => Stamp::of_constant(host, constant),
            Op::Unary(op) => op.stamp(stamp(0)),
            Op::Binary(op) => op.stamp(stamp(0), stamp(1)),
            Op::Divide(op) => {
                let kind = self.kind(operands[0]);
                Stamp::integer(kind, op.range(kind, stamp(0).range()?, stamp(1).range()?))
            }
            Op::Compare(_) | Op::IsNull | Op::TypeTest(_) | Op::HasFlag(_) | Op::Substitutable | Op::CanStore => {
                Stamp::BOOLEAN
            }
            Op::Status if self.level < Level::Machine => Stamp::BOOLEAN,
            Op::Status | Op::IdentityHash => Stamp::any(Kind::Int),
            Op::Select => stamp(1).union(host, stamp(2)),
            Op::ClassOf | Op::ArrayLength => Stamp::Int(Range::LENGTH),
            Op::CastOrNull(class) => Stamp::Object(exactly(class)),
            Op::Scalarize(_) => stamp(0),
            Op::Project(leaf) => Stamp::of_leaf(host, leaf),
            Op::Assemble(class) if self.integer(operands[0]).is_none_or(|tag| tag == 0) => {
                Stamp::Object(exactly(class))
            }
            Op::Assemble(class) | Op::NewArray(class) => Stamp::Object(exactly(class).non_null()),
            Op::Either(_) => {
                (0..operands.len()).fold(Stamp::Object(ObjectStamp::NULL), |all, part| all.union(host, stamp(part)))
            }
            Op::Except(_) | Op::CachedPointer => Stamp::Object(object(0).or_null()),
            Op::Virtual(object) => Stamp::Object(exactly(object.class).non_null()),
            Op::Thread | Op::Address(_) | Op::StackPointer | Op::AddressOf => Stamp::any(Kind::Long),
            Op::Load(access) => Stamp::stored(host, access.storage, || match access.location {
                Location::Field(field) if access == Access::field(host, field) => host.field_class(field),
                _ => None,
            }),
            Op::New(class) => Stamp::Object(exactly(class).uninitialized(host, class)),
            Op::Initialized => Stamp::Object(ObjectStamp { larval: false, ..object(0) }),
            Op::ObjectAt | Op::Catch => Stamp::Object(ObjectStamp::ANY.non_null()),
            Op::SlowPath(Helper::Substitutable | Helper::CanStore) | Op::Native(Helper::TryCopyArray) => Stamp::BOOLEAN,
            Op::SlowPath(helper) | Op::Native(helper) => helper.signature().1.map_or(Stamp::Void, Stamp::any),
            Op::Phi | Op::Parameter(_) | Op::Argument(_) | Op::Returned | Op::ResultWord(_) | Op::Foreign(_) => {
                return None;
            }
            Op::Dead | Op::Frame(_) | Op::Contents(_) | Op::Escaped | Op::Snapshot | Op::Begin | Op::Checkpoint => {
                Stamp::Void
            }
            Op::Guard(..) | Op::Initialize(_) | Op::Relock | Op::Fence(_) | Op::Poll | Op::Store(_) | Op::Lock => {
                Stamp::Void
            }
            Op::Unlock | Op::Invoke(..) | Op::Call(_) | Op::Branch | Op::Switch(_) | Op::Return | Op::Throw => {
                Stamp::Void
            }
            Op::Unwind | Op::Deoptimize(_) | Op::Exit(_) | Op::Unreachable | Op::Trace | Op::Traced => Stamp::Void,
        })
    }
}
