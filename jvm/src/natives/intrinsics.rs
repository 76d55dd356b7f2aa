//! The library methods that the compiler knows.

use exuvia::host::Intrinsic::{self, *};

use super::NATIVE;
use crate::classfile::Flags;

pub fn intrinsic(class: &str, name: &str, descriptor: &str, flags: Flags) -> Option<Intrinsic> {
    Some(match (class.strip_prefix("java/").unwrap_or_default(), name, descriptor) {
        ("lang/Math" | "lang/StrictMath", "sqrt", "(D)D") => Sqrt,
        ("lang/Math" | "lang/StrictMath", "floor", "(D)D") => Floor,
        ("lang/Math" | "lang/StrictMath", "ceil", "(D)D") => Ceil,
        ("lang/Math" | "lang/StrictMath", "rint", "(D)D") => Rint,
        ("lang/Math", "abs", "(I)I" | "(J)J" | "(F)F" | "(D)D") => Abs,
        ("lang/Math", "min", "(II)I" | "(JJ)J" | "(FF)F" | "(DD)D") => Min,
        ("lang/Math", "max", "(II)I" | "(JJ)J" | "(FF)F" | "(DD)D") => Max,
        ("lang/Math", "multiplyHigh", "(JJ)J") => MultiplyHigh,
        ("lang/Math", "unsignedMultiplyHigh", "(JJ)J") => UnsignedMultiplyHigh,
        ("lang/Float", "floatToRawIntBits", "(F)I") | ("lang/Float", "intBitsToFloat", "(I)F") => Reinterpret,
        ("lang/Double", "doubleToRawLongBits", "(D)J") | ("lang/Double", "longBitsToDouble", "(J)D") => Reinterpret,
        ("lang/Integer" | "lang/Long", "numberOfLeadingZeros", "(I)I" | "(J)I") => LeadingZeros,
        ("lang/Integer" | "lang/Long", "numberOfTrailingZeros", "(I)I" | "(J)I") => TrailingZeros,
        ("lang/Integer" | "lang/Long", "bitCount", "(I)I" | "(J)I") => BitCount,
        ("lang/Integer" | "lang/Long", "reverseBytes", "(I)I" | "(J)J") => ReverseBytes,
        ("lang/Integer" | "lang/Long", "rotateLeft", "(II)I" | "(JI)J") => RotateLeft,
        ("lang/Integer" | "lang/Long", "compare", "(II)I" | "(JJ)I") => Compare,
        ("lang/Integer" | "lang/Long", "compareUnsigned", "(II)I" | "(JJ)I") => CompareUnsigned,
        ("lang/Object", "hashCode", "()I") => IdentityHash,
        ("lang/Object", "getClass", "()Ljava/lang/Class;") => GetClass,
        ("lang/Object", "clone", "()Ljava/lang/Object;") => Clone,
        ("lang/Throwable", "fillInStackTrace", "(I)Ljava/lang/Throwable;") => StackTrace,
        ("lang/System", "identityHashCode", "(Ljava/lang/Object;)I") => IdentityHash,
        ("lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V") => ArrayCopy,
        ("util/Objects", "hasIdentity", "(Ljava/lang/Object;)Z") => HasIdentity,
        (_, "loadInt" | "loadLong" | "loadReference", _) if class == NATIVE => LoadAtOffset,
        (_, "storeInt" | "storeLong" | "storeReference", _) if class == NATIVE => StoreAtOffset,
        _ if flags.contains(Flags::NATIVE) => Leaf(super::lookup(class, name, descriptor)?.leaf_address()?),
        _ => return None,
    })
}
