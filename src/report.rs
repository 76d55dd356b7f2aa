//! What a compilation tells of itself.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::allocations::Allocation;
use crate::export::Picture;
use crate::host::{MethodId, Position};

/// What a compilation did.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The bytes of bytecode that were parsed, inlined methods included.
    pub bytecodes: usize,
    /// Where the machine code starts.
    pub code_address: usize,
    /// The bytes of machine code.
    pub code_size: usize,
    pub(crate) machine_code: Box<[u8]>,
    /// The phases, in order.
    pub phases: Vec<PhaseReport>,
    /// What became of each call.
    pub inlining: Vec<Inlining>,
    /// What became of each object.
    pub allocations: Vec<Arc<Allocation>>,
    /// The graph after each phase and last the machine code, each under its name.
    pub dumps: Vec<(&'static str, String)>,
    /// The graph after each phase, for other tools.
    pub pictures: Vec<Picture>,
}

impl Report {
    pub(crate) fn time<T>(&mut self, name: &'static str, nodes: usize, phase: impl FnOnce(&mut Report) -> T) -> T {
        let start = Instant::now();
        let result = phase(self);
        self.phases.push(PhaseReport { name, time: start.elapsed(), nodes });
        result
    }
}

/// What a phase cost.
#[derive(Clone, Debug)]
pub struct PhaseReport {
    /// Its name.
    pub name: &'static str,
    /// How long it took.
    pub time: Duration,
    /// The nodes that it was given, or for `cranelift` the instructions. [`Report::instructions`] counts what came out.
    pub nodes: usize,
}

/// What became of a call.
#[derive(Clone, Debug)]
pub struct Inlining {
    /// The call.
    pub site: Position,
    /// The method that it runs.
    pub callee: MethodId,
    /// How many inlined calls enclose it.
    pub depth: usize,
    /// Why it was not inlined, if it was not.
    pub refusal: Option<&'static str>,
}
