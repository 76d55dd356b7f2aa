//! What the interpreter saw.

use std::collections::BTreeMap;

use super::ClassId;

/// A method's profile. The default one means that the method never ran, and the compiler then prunes nothing.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// How often the interpreter entered it.
    pub invocations: u32,
    /// What was seen at each profiled instruction that has run, by offset.
    pub sites: BTreeMap<u32, SiteProfile>,
    /// The offsets of instructions at which an exception was thrown, or arrived from a callee.
    pub threw: Vec<u32>,
}

/// What was seen at one instruction.
#[derive(Clone, Debug)]
pub enum SiteProfile {
    /// A conditional branch.
    Branch {
        /// How often it jumped.
        taken: u32,
        /// How often it fell through.
        not_taken: u32,
        /// The latest outcomes, one to a bit: set where it jumped.
        history: u64,
        /// For `if_acmp`, the classes of the first operand.
        types: Option<TypeProfile>,
    },
    /// How often a switch took each case, in the instruction's order, and last its default.
    Switch(Vec<u32>),
    /// The receiver of `invokevirtual` or `invokeinterface`, the operand of `checkcast` or `instanceof`, or the array
    /// of `aaload` or `aastore`.
    Types(TypeProfile),
}

/// The classes of one operand.
#[derive(Clone, Debug, Default)]
pub struct TypeProfile {
    /// The first few classes, with their counts.
    pub classes: Vec<(ClassId, u32)>,
    /// How often it had any other class.
    pub others: u32,
    /// Whether it was ever null.
    pub saw_null: bool,
}
