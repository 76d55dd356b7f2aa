//! Compiled code and its side tables.

use std::any::Any;
use std::sync::Arc;

use super::CodeBlock;
use super::linker::Entry;
use crate::allocations::Allocation;
use crate::host::Position;
use crate::nodes::{NodeId, Resume, Speculation, Target};
use crate::scalarize::{Convention, Ingredient, Recipe};
use crate::speculation::Assumption;
use crate::{Report, Task};

/// Machine code that is not installed yet.
pub struct Compiled {
    /// What the compilation did.
    pub report: Report,
    pub(crate) body: CodeBody,
}

/// Installed code. A clone is cheap, and keeps the code's memory alive.
#[derive(Clone)]
pub struct Code(pub(super) Arc<CodeBody>);

pub struct CodeBody {
    pub task: Task,
    /// What other compiled code calls it through, unless it starts at a loop.
    pub entry: Option<Arc<Entry>>,
    pub convention: Arc<Convention>,
    pub assumptions: Vec<Assumption>,
    pub block: CodeBlock,
    /// By ascending offset.
    pub sites: Vec<Site>,
    pub metadata: Arc<Metadata>,
    /// What the code points to.
    pub _data: Option<Box<dyn Any + Send + Sync>>,
}

impl CodeBody {
    pub fn site_at(&self, return_address: usize) -> Option<&Site> {
        let offset = (return_address - self.block.address()) as u32;
        self.sites.binary_search_by_key(&offset, |site| site.return_offset).ok().map(|index| &self.sites[index])
    }
}

/// A call during which the collector may run.
pub struct Site {
    pub return_offset: u32,
    /// Where the frame's references are, as distances below its frame pointer.
    pub roots: Vec<u32>,
    /// Its index among the calls that return a status, if it is one.
    pub call: Option<u32>,
    /// The node of the lowered graph that it comes from.
    pub node: NodeId,
    /// What it allocates, if it is such a slow path and that was asked.
    pub allocation: Option<Arc<Allocation>>,
}

/// What lowering records.
#[derive(Default)]
pub struct Metadata {
    /// For each call, its target and the frames that make it, innermost first.
    pub calls: Vec<(Target, Vec<Position>)>,
    pub exits: Vec<Exit>,
    /// The innermost frames of each stack trace that it records.
    pub traces: Vec<Vec<Position>>,
    /// Why an exit may be taken. Guards that share an exit pass it an index into this.
    pub causes: Vec<Speculation>,
}

/// How to rebuild the interpreter's frames from the words that an exit stores.
#[derive(Clone, Default)]
pub struct Exit {
    pub recipe: Recipe,
    /// Outermost first.
    pub frames: Vec<FrameRecipe>,
    /// If it follows a call, the word that holds the status. Later words hold the result, or else garbage.
    pub status: Option<u32>,
    /// The exceptions among its objects whose stack traces are due, with the innermost frames of those.
    pub traces: Vec<(Ingredient, Vec<Position>)>,
}

impl Exit {
    pub fn push_result(&mut self, result: Ingredient, slots: usize) {
        self.frames.last_mut().expect("a frame").stack.extend(&[result, Ingredient::Bits(0)][..slots]);
    }
}

#[derive(Clone)]
pub struct FrameRecipe {
    pub position: Position,
    pub resume: Resume,
    pub locals: Vec<Ingredient>,
    /// After a call, the innermost frame has the result on it.
    pub stack: Vec<Ingredient>,
    pub locks: Vec<Ingredient>,
}
