//! What a backend is given, and what it must give.
//!
//! A backend gets a scheduled graph that has passed the verifier, at a level that it accepts. It gives a block of
//! code that:
//!
//! - is entered in the job's convention, with the thread in its register, and returns a status and the result;
//! - runs each block's nodes in the schedule's order, and gives each operation the meaning of `nodes/op.rs`;
//! - shows the collector every reference that it still needs whenever it calls something that *collects*, and reads
//!   them back afterwards;
//! - lets the runtime name its frames during a call, and sees the *invalidated* bit when the call returns;
//! - ends an `Exit` in the runtime's deoptimizer, and returns what that gives.
//!
//! A graph that breaks the rules of an operation, as by a load through null, has no meaning. The evaluator reports
//! it, and machine code may do anything. Code of both backends can call each other.

use std::any::Any;
use std::sync::Arc;

use super::evaluator::Evaluator;
use crate::graph::{Level, Schedule};
use crate::ir::Function;
use crate::runtime::{CodeBlock, Linker, Site};
use crate::scalarize::Convention;
use crate::{Bailout, Report};

/// What runs a graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// Machine code.
    #[default]
    Cranelift,
    /// A plain walk over the graph after any phase, which checks each value against its stamp. It is slow, and is
    /// there to test the compiler.
    Evaluator,
}

pub struct Job<'a> {
    pub function: &'a Function,
    pub schedule: &'a Arc<Schedule>,
    pub linker: &'a Linker,
    pub convention: &'a Convention,
    pub verify: bool,
}

pub struct Generated {
    pub block: CodeBlock,
    /// The calls in the block during which the collector may run, by ascending offset.
    pub sites: Vec<Site>,
    /// What the code points to.
    pub data: Option<Box<dyn Any + Send + Sync>>,
}

pub trait Generator {
    /// The highest level at which it can take a graph.
    fn accepts(&self) -> Level;

    fn generate(&self, job: &Job, report: &mut Report) -> Result<Generated, Bailout>;
}

impl Backend {
    pub(crate) fn generator(self) -> &'static dyn Generator {
        match self {
            Backend::Cranelift => &Cranelift,
            Backend::Evaluator => &Evaluator,
        }
    }
}

struct Cranelift;

impl Generator for Cranelift {
    fn accepts(&self) -> Level {
        Level::Machine
    }

    fn generate(&self, job: &Job, report: &mut Report) -> Result<Generated, Bailout> {
        let Job { function: Function { graph, metadata, .. }, schedule, linker, convention, verify } = *job;
        let function = report.time("translate", graph.nodes.len(), |_| {
            super::translate(graph, schedule, linker, metadata, convention, verify)
        })?;
        let (block, sites) =
            report.time("cranelift", function.instructions(), |_| function.generate(&linker.memory))?;
        Ok(Generated { block, sites, data: None })
    }
}
