//! The instruction set, with the variants of an opcode folded into operands.

use crate::vocabulary::{Constant, Kind, Primitive};

/// A decoded instruction. Branch targets are offsets from the start of the method, and `u16` operands that are not
/// named index the constant pool.
#[derive(Clone, Debug, PartialEq)]
pub enum Instruction {
    /// `nop`.
    Nop,
    /// A constant that is in the instruction itself, as in `iconst_1`, `sipush` or `aconst_null`.
    Push(Constant),
    /// `ldc`, `ldc_w` and `ldc2_w`.
    LoadConstant(u16),
    /// Pushes a local.
    Load(Kind, u16),
    /// Pops into a local.
    Store(Kind, u16),
    /// `iinc`, with its local and amount.
    Increment(u16, i16),
    /// Loads an array element.
    LoadElement(ElementKind),
    /// Stores an array element.
    StoreElement(ElementKind),
    /// Rearranges the top of the stack.
    Shuffle(Shuffle),
    /// An operation on two numbers. The distance of a shift is an `int`.
    Arithmetic(Kind, Arithmetic),
    /// Negates a number.
    Negate(Kind),
    /// Converts a number to a primitive type, as in `i2l` or `i2b`.
    Convert(Kind, Primitive),
    /// `lcmp`, `fcmp` and `dcmp`, with the result for NaN, which is 0 for `lcmp`.
    Compare(Kind, i8),
    /// A conditional branch and its target.
    If(Operands, Comparison, u32),
    /// `goto` and `goto_w`.
    Goto(u32),
    /// `tableswitch` and `lookupswitch`.
    Switch {
        /// The keys, ascending, with their targets.
        cases: Box<[(i32, u32)]>,
        /// The target for any other key.
        default: u32,
    },
    /// Returns a value, or nothing.
    Return(Option<Kind>),
    /// `getstatic`.
    GetStatic(u16),
    /// `putstatic`.
    PutStatic(u16),
    /// `getfield`.
    GetField(u16),
    /// `putfield`.
    PutField(u16),
    /// A call.
    Invoke(Invoke, u16),
    /// `new`.
    New(u16),
    /// `newarray`.
    NewPrimitiveArray(Primitive),
    /// `anewarray`, with the element class.
    NewArray(u16),
    /// `multianewarray`, with the array class and the number of lengths on the stack.
    NewMultiArray(u16, u8),
    /// `arraylength`.
    ArrayLength,
    /// `athrow`.
    Throw,
    /// `checkcast`.
    CheckCast(u16),
    /// `instanceof`.
    InstanceOf(u16),
    /// `monitorenter`.
    MonitorEnter,
    /// `monitorexit`.
    MonitorExit,
}

/// What an array instruction accesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ElementKind {
    /// A primitive. `Byte` stands for `boolean` arrays too.
    Primitive(Primitive),
    /// A reference.
    Reference,
}

/// The untyped stack instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shuffle {
    /// Drops this many slots.
    Pop(u8),
    /// The six forms of `dup`.
    Duplicate {
        /// How many slots are copied from the top.
        count: u8,
        /// How many slots below those the copy goes.
        under: u8,
    },
    /// `swap`.
    Swap,
}

impl Shuffle {
    /// How many slots the stack must hold.
    pub fn depth(self) -> usize {
        match self {
            Shuffle::Pop(count) => count.into(),
            Shuffle::Duplicate { count, under } => (count + under).into(),
            Shuffle::Swap => 2,
        }
    }

    /// Rearranges a stack of at least [`depth`](Self::depth) slots.
    pub fn apply<T: Clone>(self, stack: &mut Vec<T>) {
        let (top, bottom) = (stack.len(), stack.len() - self.depth());
        match self {
            Shuffle::Pop(_) => stack.truncate(bottom),
            Shuffle::Duplicate { count, .. } => {
                stack.extend_from_within(top - usize::from(count)..);
                stack[bottom..].rotate_right(count.into());
            }
            Shuffle::Swap => stack.swap(bottom, bottom + 1),
        }
    }
}

/// An operation on two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are those of the opcodes")]
pub enum Arithmetic {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    Ushr,
    And,
    Or,
    Xor,
}

/// What a conditional branch compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operands {
    /// An `int` with zero.
    IntAndZero,
    /// Two `int`s.
    Ints,
    /// A reference with null.
    ReferenceAndNull,
    /// Two references.
    References,
}

/// When a conditional branch jumps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are those of the opcodes")]
pub enum Comparison {
    Eq,
    Ne,
    Lt,
    Ge,
    Gt,
    Le,
}

/// The five invoke instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are those of the opcodes")]
pub enum Invoke {
    Virtual,
    Special,
    Static,
    Interface,
    Dynamic,
}
