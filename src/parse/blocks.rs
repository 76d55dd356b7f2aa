//! The walk over a method's blocks: merges, loops, and short tails that are parsed once for each path.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::{Exits, Frame, Method};
use crate::Bailout;
use crate::builder::Edge;
use crate::bytecode::Instruction;
use crate::graph::{Inputs, LoopOrder, Step};
use crate::nodes::{Binary, NodeId, Op, Reason, Resume, Stamp};

/// The most paths, and the most instructions, for which a tail is repeated.
const TAIL_LIMIT: usize = 8;

const UNBALANCED: Bailout = Bailout::Unsupported("locks that are not properly nested");

/// A path that waits to be continued.
#[derive(Clone)]
pub struct Path {
    edge: Edge,
    frame: Frame,
    frequency: f64,
}

impl Method<'_, '_> {
    /// Follows the paths that have entered the method to their ends.
    pub(super) fn parse(mut self) -> Result<Exits, Bailout> {
        let blocks = self.flow.blocks();
        let order = LoopOrder::new(blocks.len(), |block| {
            let block = &blocks[block as usize];
            block.handlers.iter().chain(&block.successors).copied()
        })?;
        self.parser.active.push(self.id);
        self.region(&order, 0..order.blocks.len())?;
        self.parser.active.pop();
        Ok(self.exits)
    }

    fn region(&mut self, order: &LoopOrder, positions: Range<usize>) -> Result<(), Bailout> {
        order.steps(positions).try_for_each(|step| match step {
            Step::Block(position) => self.block(order.blocks[position] as usize),
            Step::Loop(body) => self.repeat(order, body),
        })
    }

    fn block(&mut self, block: usize) -> Result<(), Bailout> {
        let paths = std::mem::take(&mut self.waiting[block]);
        let block = &self.flow.blocks()[block];
        self.gather(paths, block.start..block.end)?;
        self.run(block.start..block.end)
    }

    fn repeat(&mut self, order: &LoopOrder, body: Range<usize>) -> Result<(), Bailout> {
        let (header, rest) = (order.blocks[body.start] as usize, body.start + 1..body.end);
        // A path into the middle, as from an inner loop's entry, gets a first trip of its own. That leaves one entry.
        if order.blocks[rest.clone()].iter().any(|&block| !self.waiting[block as usize].is_empty()) {
            self.block(header)?;
            self.region(order, rest.clone())?;
        }
        let (start, end) = (self.flow.blocks()[header].start, self.flow.blocks()[header].end);
        let entries = std::mem::take(&mut self.waiting[header]);
        self.merge(entries, start)?;
        let (blocks, stored) = (&order.blocks[body.clone()], self.stored_locals(&order.blocks[body]));
        self.prune_if_never_run(blocks);
        let counted = self.trips_to_unroll(blocks).unwrap_or(0);
        for trip in 0.. {
            if trip >= counted && !self.walks_fresh_chain(blocks, &stored, trip) {
                break;
            }
            self.run(start..end)?;
            self.region(order, rest.clone())?;
            let again = std::mem::take(&mut self.waiting[header]);
            self.merge(again, start)?;
        }
        if !self.builder.is_reachable() {
            return Ok(());
        }

        self.frame.forget_all_but(&self.flow.live_locals(start));
        let (locals, locks) = (self.frame.locals.len(), self.frame.locks.len());
        let varying = stored.ones().chain(locals..locals + self.frame.stack.len());
        self.locate(start);
        self.parser.fresh.disturb();
        let new_header = self.builder.open_loop();
        let mut phis: Vec<(usize, NodeId)> = Vec::new();
        for index in varying {
            let slot = self.frame.slots_mut().nth(index).expect("a slot");
            // A larval object is the same on every trip, and must stay the same node as its aliases.
            let stamp = self.builder.graph[*slot].stamp;
            if let Some(kind) = stamp.kind().filter(|_| stamp.object().is_none_or(|object| !object.larval)) {
                *slot = self.builder.new_phi(&[*slot], Stamp::any(kind));
                phis.push((index, *slot));
            }
        }
        self.run(start..end)?;
        self.region(order, rest)?;

        let back_edges = std::mem::take(&mut self.waiting[header]);
        self.merge(back_edges, start)?;
        if let Some(edge) = self.builder.suspend() {
            if self.frame.locks.len() != locks {
                return Err(UNBALANCED);
            }
            self.builder.continue_loop(
                new_header,
                edge,
                phis.into_iter().map(|(index, phi)| (phi, self.frame.slot(index))),
            );
        }
        Ok(())
    }

    /// A method can grow hot in one loop before it reaches the next. Code made without that one's profile would stay.
    fn prune_if_never_run(&mut self, blocks: &[u32]) {
        let blocks = blocks.iter().map(|&block| &self.flow.blocks()[block as usize]);
        let has_run = blocks.clone().any(|block| self.profile.sites.range(block.start..block.end).next().is_some());
        self.bci = blocks.map(|block| block.start).next().expect("a header");
        if let Some(guess) = self.guess(Reason::Unreached).filter(|_| !has_run && self.profile.invocations > 0) {
            self.builder.deoptimize(guess);
        }
    }

    pub(super) fn instructions(&self, offsets: Range<u32>) -> impl Iterator<Item = &Instruction> {
        let mut bci = offsets.start;
        std::iter::from_fn(move || {
            let instruction;
            (instruction, bci) = (bci < offsets.end).then(|| self.flow.instruction(bci))?;
            Some(instruction)
        })
    }

    fn stored_locals(&self, blocks: &[u32]) -> FixedBitSet {
        let mut stored = FixedBitSet::with_capacity(self.frame.locals.len());
        for block in blocks.iter().map(|&block| &self.flow.blocks()[block as usize]) {
            for instruction in self.instructions(block.start..block.end) {
                if let Instruction::Store(_, local) | Instruction::Increment(local, _) = *instruction {
                    stored.insert(local.into());
                }
            }
        }
        stored
    }

    /// Follows the current path through the rest of a block.
    fn run(&mut self, mut offsets: Range<u32>) -> Result<(), Bailout> {
        while !offsets.is_empty() && self.builder.is_reachable() {
            self.bci = offsets.start;
            self.locate(self.bci);
            self.checkpoint(self.bci, Resume::Execute);
            let instruction;
            (instruction, offsets.start) = self.flow.instruction(self.bci);
            self.execute(instruction, offsets.start)?;
            let paths = self.completed_paths(offsets.start);
            if !paths.is_empty() {
                self.gather(paths, offsets.clone())?;
            }
            self.builder.check_size()?;
        }
        self.jump(offsets.end);
        Ok(())
    }

    /// Pushes the result of each of the instruction's completions. A single one becomes the current path.
    fn completed_paths(&mut self, next: u32) -> Vec<Path> {
        let completions = std::mem::take(&mut self.completions);
        let (depth, mut paths) = (self.frame.stack.len(), Vec::new());
        for completion in &completions {
            self.builder.resume(completion.edge);
            self.frequency = completion.frequency;
            self.frame.stack.truncate(depth);
            completion.value.into_iter().for_each(|value| self.push(value));
            if completions.len() > 1 {
                paths.extend(self.set_aside(next));
            }
        }
        paths
    }

    /// Makes the instruction's completions the current path.
    pub(super) fn merge_completions(&mut self, next: u32) -> Result<(), Bailout> {
        let paths = self.completed_paths(next);
        if paths.is_empty() { Ok(()) } else { self.merge(paths, next) }
    }

    fn set_aside(&mut self, bci: u32) -> Option<Path> {
        self.checkpoint(bci, Resume::Execute);
        Some(Path { edge: self.builder.suspend()?, frame: self.frame.clone(), frequency: self.frequency })
    }

    /// Sends the current path to the block at `target`.
    pub(super) fn jump(&mut self, target: u32) {
        if let Some(path) = self.set_aside(target) {
            self.waiting[self.flow.block_at(target)].push(path);
        }
    }

    fn take_up(&mut self, path: Path) {
        self.builder.resume(path.edge);
        (self.frame, self.frequency) = (path.frame, path.frequency);
    }

    /// Makes these paths the current one, or else takes each through the rest of the block by itself.
    fn gather(&mut self, paths: Vec<Path>, rest: Range<u32>) -> Result<(), Bailout> {
        if !self.gains_by_repeating(&paths, rest.clone()) {
            return self.merge(paths, rest.start);
        }
        paths.into_iter().try_for_each(|path| {
            self.take_up(path);
            self.run(rest.clone())
        })
    }

    /// Whether the tail only passes values on, or tests one that some path knows. This threads the result of an
    /// inlined predicate, or of a method that returns null or an object, straight to the caller's branch.
    fn gains_by_repeating(&self, paths: &[Path], tail: Range<u32>) -> bool {
        let is_telling = |path: &Path| {
            path.frame.stack.last().map(|&top| &self.builder.graph[top]).is_some_and(|top| {
                matches!(top.op, Op::Constant(_) | Op::Binary(Binary::Order(_)))
                    || top.stamp == Stamp::BOOLEAN
                    || top.stamp.object().is_some_and(|object| object.is_non_null())
            })
        };
        (2..=TAIL_LIMIT).contains(&paths.len())
            && self.instructions(tail).enumerate().all(|(index, instruction)| match instruction {
                _ if index == TAIL_LIMIT => false,
                Instruction::Load(..) | Instruction::Store(..) | Instruction::Push(_) | Instruction::Shuffle(_) => true,
                Instruction::Goto(_) | Instruction::Return(_) => true,
                Instruction::InstanceOf(_)
                | Instruction::CheckCast(_)
                | Instruction::If(..)
                | Instruction::Switch { .. } => paths.iter().any(is_telling),
                _ => false,
            })
    }

    fn merge(&mut self, mut paths: Vec<Path>, bci: u32) -> Result<(), Bailout> {
        if paths.len() < 2 {
            match paths.pop() {
                Some(path) => self.take_up(path),
                None => self.builder.resume(None),
            }
            return Ok(());
        }
        if paths.iter().any(|path| path.frame.locks.len() != paths[0].frame.locks.len()) {
            return Err(UNBALANCED);
        }
        self.locate(bci);
        let live = self.flow.live_locals(bci);
        paths.iter_mut().for_each(|path| path.frame.forget_all_but(&live));
        self.builder.merge(&paths.iter().map(|path| path.edge).collect::<Vec<_>>());
        self.frequency = paths.iter().map(|path| path.frequency).sum();
        self.frame.clone_from(&paths[0].frame);
        for (index, slot) in self.frame.slots_mut().enumerate() {
            let values: Inputs = paths.iter().map(|path| path.frame.slot(index)).collect();
            *slot = self.builder.phi(&values);
        }
        self.checkpoint(bci, Resume::Execute);
        Ok(())
    }
}
