//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

use crate::host::*;

/// Runs a property on the same cases every time.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(401), failure_persistence: None, ..Config::default() }
}

/// A host for graphs of numbers.
pub struct NoClasses;

macro_rules! never_asked {
    ($(fn $name:ident($($parameter:ty),*) -> $result:ty;)*) => {
        $(fn $name(&self, $(_: $parameter),*) -> $result {
            panic!("a graph of numbers asked for {}", stringify!($name))
        })*
    };
}

impl Host for NoClasses {
    never_asked! {
        fn heap_layout() -> &HeapLayout;
        fn class(ClassId) -> &ClassInfo;
        fn method(MethodId) -> &MethodInfo;
        fn signature(MethodId) -> Signature;
    }
}
