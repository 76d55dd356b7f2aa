//! The word for each variant of the operations' data. One table serves printing and parsing.

use crate::host::Primitive;
use crate::nodes::{Binary, ClassFlag, Condition, Division, FaultKind, Fence, Helper, Op, Order, Unary};

pub trait Keyword: Copy + 'static {
    const ALL: &[Self];

    fn keyword(self) -> &'static str;

    fn from_keyword(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|variant| variant.keyword() == word)
    }
}

macro_rules! keywords {
    ($($ty:ident { $($variant:ident $(($data:path))? = $word:literal),* $(,)? })*) => {$(
        impl Keyword for $ty {
            const ALL: &[Self] = &[$($ty::$variant $(($data))?),*];

            fn keyword(self) -> &'static str {
                match self {
                    $($ty::$variant $(($data))? => $word,)*
                }
            }
        }
    )*};
}

keywords! {
    Primitive {
        Boolean = "boolean", Byte = "byte", Char = "char", Short = "short",
        Int = "int", Long = "long", Float = "float", Double = "double",
    }
    Unary {
        Negate = "negate", Abs = "abs", Sqrt = "sqrt", Floor = "floor", Ceil = "ceil", Rint = "rint",
        LeadingZeros = "leading_zeros", TrailingZeros = "trailing_zeros", BitCount = "bit_count",
        ReverseBytes = "reverse_bytes", Reinterpret = "reinterpret",
        Convert(Primitive::Boolean) = "to_boolean", Convert(Primitive::Byte) = "to_byte",
        Convert(Primitive::Char) = "to_char", Convert(Primitive::Short) = "to_short",
        Convert(Primitive::Int) = "to_int", Convert(Primitive::Long) = "to_long",
        Convert(Primitive::Float) = "to_float", Convert(Primitive::Double) = "to_double",
    }
    Binary {
        Add = "add", Sub = "sub", Mul = "mul", Div = "div", Rem = "rem", And = "and", Or = "or", Xor = "xor",
        Shl = "shl", Shr = "shr", Ushr = "ushr", RotateLeft = "rotate_left", Min = "min", Max = "max",
        MulHigh = "mul_high", UnsignedMulHigh = "unsigned_mul_high",
        Order(Order::Signed) = "order_signed", Order(Order::Unsigned) = "order_unsigned",
        Order(Order::NanLow) = "order_nan_low", Order(Order::NanHigh) = "order_nan_high",
    }
    Division { Quotient = "quotient", Remainder = "remainder" }
    Condition { Equal = "equal", Less = "less", LessOrEqual = "less_or_equal", Below = "below" }
    ClassFlag { Value = "value", FlatArray = "flat_array" }
    Fence { Publish = "publish", Acquire = "acquire", Release = "release", Full = "full" }
    FaultKind {
        NullPointer = "null_pointer", DivisionByZero = "division_by_zero", OutOfBounds = "out_of_bounds",
        NegativeArraySize = "negative_array_size", ClassCast = "class_cast", ArrayStore = "array_store",
        NoIdentity = "no_identity", StackOverflow = "stack_overflow",
    }
    Helper {
        Allocate = "allocate", DrainRemembered = "drain_remembered", Lock = "lock", Unlock = "unlock",
        Substitutable = "substitutable", IdentityHash = "identity_hash", CanStore = "can_store",
        StoreFlatElement = "store_flat_element", TryCopyArray = "try_copy_array", Safepoint = "safepoint",
        Monitor = "monitor", Trace = "trace",
    }
}

impl Op {
    /// The word that it starts with. Arithmetic has one for each operator.
    pub fn keyword(self) -> &'static str {
        match self {
            Op::Unary(op) => op.keyword(),
            Op::Binary(op) => op.keyword(),
            Op::Divide(op) => op.keyword(),
            Op::Compare(condition) => condition.keyword(),
            _ => self.mnemonic(),
        }
    }

    /// The operation that a word stands for with no more said.
    pub fn from_keyword(word: &str) -> Option<Op> {
        let unary = || Unary::from_keyword(word).map(Op::Unary);
        let divide = || Division::from_keyword(word).map(Op::Divide);
        let compare = || Condition::from_keyword(word).map(Op::Compare);
        Binary::from_keyword(word)
            .map(Op::Binary)
            .or_else(unary)
            .or_else(divide)
            .or_else(compare)
            .or_else(|| Op::plain(word))
    }

    /// Every word that an operation can start with.
    pub fn keywords() -> impl Iterator<Item = &'static str> {
        fn all<K: Keyword>() -> impl Iterator<Item = &'static str> {
            K::ALL.iter().map(|variant| variant.keyword())
        }
        let others =
            Op::MNEMONICS.iter().copied().filter(|word| !["unary", "binary", "divide", "compare"].contains(word));
        all::<Unary>().chain(all::<Binary>()).chain(all::<Division>()).chain(all::<Condition>()).chain(others)
    }
}
