//! The native methods of both class libraries. Many of a JDK's are written in Java, on top of these.

mod intrinsics;
mod members;
mod memory;
mod null_message;
mod properties;
mod reflection;
mod system;
mod table;
mod text;
mod zip;

pub use self::intrinsics::intrinsic;
use self::table::lookup;
pub use self::zip::ZipStreams;
use crate::classes::{ClassRef, MethodRef};
use crate::exceptions::Java;
use crate::interpreter::{Bits, Slots};
use crate::vm::Vm;

/// The class that declares the natives that no JDK has.
pub const NATIVE: &str = "jdk/internal/exuvia/Native";

#[derive(Clone, Copy)]
pub enum Native {
    /// Takes its arguments from its frame, where the collector keeps them current.
    General(fn(&Vm, Slots) -> Java<u64>),
    /// These do not touch the heap, so compiled code calls them directly.
    Clock(extern "C" fn() -> i64),
    Unary(extern "C" fn(f64) -> f64),
    Binary(extern "C" fn(f64, f64) -> f64),
    Ternary(extern "C" fn(f64, f64, f64) -> f64),
    TernaryFloat(extern "C" fn(f32, f32, f32) -> f32),
    Peek(extern "C" fn(u64, u32) -> u64),
    Poke(extern "C" fn(u64, u32, u64)),
}

impl Native {
    #[inline]
    pub fn call(self, vm: &Vm, arguments: Slots) -> Java<u64> {
        Ok(match self {
            Native::General(function) => function(vm, arguments)?,
            Native::Clock(function) => function().to_bits(),
            Native::Unary(function) => function(arguments.get(0)).to_bits(),
            Native::Binary(function) => function(arguments.get(0), arguments.get(2)).to_bits(),
            Native::Ternary(function) => function(arguments.get(0), arguments.get(2), arguments.get(4)).to_bits(),
            Native::TernaryFloat(function) => {
                function(arguments.get(0), arguments.get(1), arguments.get(2)).to_bits().into()
            }
            Native::Peek(function) => function(arguments.get(0), arguments.get(2)),
            Native::Poke(function) => {
                function(arguments.get(0), arguments.get(2), arguments.get(3));
                0
            }
        })
    }

    fn leaf_address(self) -> Option<usize> {
        match self {
            Native::General(_) => None,
            Native::Clock(function) => Some(function as usize),
            Native::Unary(function) => Some(function as usize),
            Native::Binary(function) => Some(function as usize),
            Native::Ternary(function) => Some(function as usize),
            Native::TernaryFloat(function) => Some(function as usize),
            Native::Peek(function) => Some(function as usize),
            Native::Poke(function) => Some(function as usize),
        }
    }
}

pub fn find(method: MethodRef) -> Option<Native> {
    method.holder.is_library.then(|| lookup(&method.holder.name, &method.info.name, &method.descriptor))?
}

/// What a class's natives are for, if this VM does not have them.
pub fn missing_feature(class: ClassRef) -> &'static str {
    const FEATURES: [(&str, &str); 8] = [
        ("java/lang/invoke/", "method handles"),
        ("java/lang/Process", "other processes"),
        ("java/net/", "networking"),
        ("sun/nio/ch/Net", "networking"),
        ("sun/management/", "management beans"),
        ("java/awt/", "graphics"),
        ("jdk/internal/foreign/", "foreign functions"),
        ("jdk/internal/vm/Continuation", "threads"),
    ];
    let known = FEATURES.iter().find(|(prefix, _)| class.name.starts_with(prefix)).map(|&(_, feature)| feature);
    known.unwrap_or(if class.is_library { "this native method of the JDK" } else { "JNI" })
}
