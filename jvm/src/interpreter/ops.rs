//! The interpreter's own instructions.
//!
//! They name the slots of a frame, locals first and then the operand stack, so most loads and stores of the bytecode
//! need no op of their own. Jumps are distances in bytes from the op.

use std::cmp::Ordering;

use exuvia::bytecode::Comparison;
use exuvia::host::{ClassId, Primitive};

use super::profile::{Branch, InlineCache, Sameness, Switch};
use super::{Loop, Routine};
use crate::classes::{ClassRef, Elements, MethodRef};
use crate::heap::Address;

pub type Slot = u16;

#[derive(Clone, Copy)]
pub struct Unary {
    pub to: Slot,
    pub from: Slot,
}

#[derive(Clone, Copy)]
pub struct Binary {
    pub to: Slot,
    pub left: Slot,
    pub right: Slot,
}

#[derive(Clone, Copy)]
pub struct WithConstant {
    pub to: Slot,
    pub left: Slot,
    pub right: u64,
}

/// An access to an array. `value` is where a load puts it or a store finds it.
#[derive(Clone, Copy)]
pub struct Element {
    pub value: Slot,
    pub array: Slot,
    pub index: Slot,
}

/// An access to an instance field, likewise.
#[derive(Clone, Copy)]
pub struct Field {
    pub value: Slot,
    pub object: Slot,
    pub offset: u32,
}

/// The orderings for which a branch jumps.
#[derive(Clone, Copy)]
pub struct Condition(u8);

impl Condition {
    const LESS: u8 = 1;
    const EQUAL: u8 = 2;
    const GREATER: u8 = 4;

    pub fn of(comparison: Comparison) -> Condition {
        Condition(match comparison {
            Comparison::Eq => Self::EQUAL,
            Comparison::Ne => Self::LESS | Self::GREATER,
            Comparison::Lt => Self::LESS,
            Comparison::Ge => Self::EQUAL | Self::GREATER,
            Comparison::Gt => Self::GREATER,
            Comparison::Le => Self::LESS | Self::EQUAL,
        })
    }

    #[inline(always)]
    pub fn holds(self, ordering: Ordering) -> bool {
        self.0 >> (ordering as i32 + 1) & 1 != 0
    }

    #[inline(always)]
    pub fn holds_if_equal(self, is_equal: bool) -> bool {
        (self.0 == Self::EQUAL) == is_equal
    }
}

pub struct VirtualCall {
    pub resolved: MethodRef,
    pub cache: InlineCache<&'static Routine>,
}

pub struct TypeTest {
    pub target: ClassRef,
    pub cache: InlineCache<bool>,
}

pub type ArrayCache = InlineCache<&'static Elements>;

#[derive(Clone, Copy)]
#[repr(u8)]
#[rustfmt::skip]
pub enum Op {
    /// Links its instruction, and replaces itself. The operands are the object or first argument, and a stored value.
    Unlinked { to: Slot, operands: [Slot; 2] },

    Move(Unary),
    MoveTwo(Unary, Unary),
    Constant { to: Slot, bits: u64 },

    // The upper half of an `int`'s slot is undefined, so an op without a type serves both `int` and `long`.
    Add(Binary),
    Sub(Binary),
    Mul(Binary),
    And(Binary),
    Or(Binary),
    Xor(Binary),
    DivInt(Binary),
    RemInt(Binary),
    ShlInt(Binary),
    ShrInt(Binary),
    UshrInt(Binary),
    DivLong(Binary),
    RemLong(Binary),
    ShlLong(Binary),
    ShrLong(Binary),
    UshrLong(Binary),
    AddFloat(Binary),
    SubFloat(Binary),
    MulFloat(Binary),
    DivFloat(Binary),
    RemFloat(Binary),
    AddDouble(Binary),
    SubDouble(Binary),
    MulDouble(Binary),
    DivDouble(Binary),
    RemDouble(Binary),

    AddConstant(WithConstant),
    MulConstant(WithConstant),
    AndConstant(WithConstant),
    XorConstant(WithConstant),
    ShlConstant(WithConstant),
    ShrIntConstant(WithConstant),
    UshrIntConstant(WithConstant),
    ShrLongConstant(WithConstant),
    UshrLongConstant(WithConstant),

    IntToLong(Unary),
    IntToFloat(Unary),
    IntToDouble(Unary),
    IntToByte(Unary),
    IntToShort(Unary),
    LongToFloat(Unary),
    LongToDouble(Unary),
    FloatToInt(Unary),
    FloatToLong(Unary),
    FloatToDouble(Unary),
    DoubleToInt(Unary),
    DoubleToLong(Unary),
    DoubleToFloat(Unary),

    CompareLongs(Binary),
    CompareFloats(Binary, Ordering),
    CompareDoubles(Binary, Ordering),

    Jump { jump: i32 },
    /// Counts a trip round a loop, and jumps.
    Loop { jump: i32, site: &'static Loop },
    IfInts { when: Condition, left: Slot, right: Slot, jump: i32, counts: &'static Branch },
    IfInt { when: Condition, left: Slot, right: i32, jump: i32, counts: &'static Branch },
    IfNull { when: Condition, object: Slot, jump: i32, counts: &'static Branch },
    IfSame { when: Condition, left: Slot, right: Slot, jump: i32, site: &'static Sameness },
    /// A comparison and its branch. Falling through skips the next op, which is that branch alone.
    IfLongs { when: Condition, left: Slot, right: Slot, jump: i32, counts: &'static Branch },
    IfDoubles { when: Condition, left: Slot, right: Slot, if_nan: Ordering, jump: i32, counts: &'static Branch },
    /// Goes to one of the ops that follow: a jump for each case, and one for the default.
    Switch { key: Slot, site: &'static Switch },

    /// The callee's frame starts at `arguments`.
    CallStatic { to: Slot, arguments: Slot, callee: &'static Routine },
    CallDirect { to: Slot, arguments: Slot, callee: &'static Routine },
    CallVirtual { to: Slot, arguments: Slot, site: &'static VirtualCall },
    /// Counts a call of a constructor that does nothing.
    SkipCall { callee: MethodRef },
    /// A `void` method returns any slot, to one that nothing reads.
    Return { value: Slot },
    Throw { exception: Slot },

    GetStatic { to: Slot, address: Address },
    GetNarrowStatic { primitive: Primitive, to: Slot, address: Address },
    PutStatic { value: Slot, address: Address },
    PutNarrowStatic { primitive: Primitive, value: Slot, address: Address },
    Get32(Field),
    Get64(Field),
    GetNarrow(Field, Primitive),
    GetFlat(Field, ClassRef),
    Put32(Field),
    Put64(Field),
    PutNarrow(Field, Primitive),
    PutReference(Field),
    PutFlat(Field, ClassRef),

    ArrayLength(Unary),
    LoadByte(Element),
    LoadChar(Element),
    LoadShort(Element),
    Load32(Element),
    Load64(Element),
    LoadReference(Element, &'static ArrayCache),
    Store8(Element),
    Store16(Element),
    Store32(Element),
    Store64(Element),
    StoreReference(Element, &'static ArrayCache),

    New { to: Slot, class: ClassId, size: u32 },
    NewArray { to: Slot, length: Slot, class: ClassRef },
    NewMultiArray { count: u8, to: Slot, lengths: Slot, class: ClassRef },
    CheckCast { object: Slot, test: &'static TypeTest },
    InstanceOf { to: Slot, object: Slot, test: &'static TypeTest },
    Lock { object: Slot },
    Unlock { object: Slot },
}

const _: () = assert!(size_of::<Op>() == 24);

impl Op {
    pub fn set_jump(&mut self, ops: isize) {
        use Op::*;
        let (Jump { jump }
        | Loop { jump, .. }
        | IfInts { jump, .. }
        | IfInt { jump, .. }
        | IfNull { jump, .. }
        | IfSame { jump, .. }
        | IfLongs { jump, .. }
        | IfDoubles { jump, .. }) = self
        else {
            unreachable!("the op jumps")
        };
        *jump = (ops * size_of::<Op>() as isize) as i32;
    }
}
