//! Plays a recorded function through the graph's builder, with each block after those that lead to it.

use std::ops::Range;

use super::builder::{Action, EXCEPTION, Local};
use super::{Error, Function, FunctionBuilder, SourcePosition, fail};
use crate::builder::{Builder, Edge, RARELY};
use crate::graph::{Inputs, LoopOrder, Step, position_of};
use crate::host::{Host, MethodId, Position};
use crate::nodes::{Access, FaultKind, FrameShape, NodeId, OnThrow, Op, Resume, Routine, Stamp, Target};

/// A path that has come to a block, with the locals that the block needs.
struct Path {
    edge: Edge,
    values: Vec<NodeId>,
    frame: Option<NodeId>,
    position: Option<u32>,
}

pub(super) struct Emitter<'a> {
    pub builder: Builder<'a>,
    pub host: &'a dyn Host,
    /// The client's latest frame, even if the builder has kept an earlier checkpoint.
    pub frame: Option<NodeId>,
    method: MethodId,
    keeps_frames: bool,
    values: Vec<NodeId>,
    live: Vec<Vec<Local>>,
    waiting: Vec<Vec<Path>>,
    /// Those of the step at hand.
    position: Option<u32>,
    handler: Option<u32>,
    positions: Vec<(NodeId, u32)>,
    /// Where the client has first left a checkpoint out.
    lacks_checkpoint: Option<Option<u32>>,
}

impl Emitter<'_> {
    /// Makes sure that a later phase can allocate or give up here.
    pub fn need_checkpoint(&mut self) {
        if self.keeps_frames && self.builder.needs_checkpoint() {
            self.lacks_checkpoint.get_or_insert(self.position);
        }
        self.builder.blank_checkpoint(self.method);
    }

    fn need_checkpoint_for(&mut self, operands: &[NodeId]) {
        if operands.iter().any(|&operand| self.builder.graph[operand].stamp.object().is_some()) {
            self.need_checkpoint();
        }
    }

    pub fn position(&self) -> Position {
        self.frame.map_or(Position { method: self.method, bci: 0 }, |frame| position_of(&self.builder.graph, frame))
    }

    /// Sends the current path to a block.
    pub fn go(&mut self, block: u32) {
        let values = self.live[block as usize].iter().map(|&local| self.values[local as usize]);
        let path = self.builder.suspend().map(|edge| Path {
            edge,
            values: values.collect(),
            frame: self.frame,
            position: self.position,
        });
        self.waiting[block as usize].extend(path);
    }

    pub fn fork(&mut self, arms: &[Option<Edge>], blocks: &[u32]) {
        for (&arm, &block) in arms.iter().zip(blocks) {
            self.builder.resume(arm);
            self.go(block);
        }
    }

    pub fn exit(&mut self, op: Op, operands: &[NodeId]) {
        self.need_checkpoint_for(operands);
        self.builder.emit(op, operands);
    }

    pub fn store(&mut self, access: Access, operands: &[NodeId]) {
        self.need_checkpoint_for(operands);
        self.builder.store(access, operands[0], &operands[1..]);
    }

    pub fn call(&mut self, target: Target, arguments: &[NodeId], result: Stamp) -> Option<NodeId> {
        self.need_checkpoint_for(arguments);
        // Nothing invalidates such code during a call, so the state of one only has to name its frames.
        let frame = self.frame.unwrap_or_else(|| self.builder.blank_frame(self.method, Resume::AfterCall));
        let (state, on_throw) =
            (self.builder.without_slots(frame), self.handler.map_or(OnThrow::Unwind, |_| OnThrow::Catch));
        let (result, thrown) = self.builder.invoke(target, on_throw, state, arguments, result);
        if let Some(((edge, exception), handler)) = thrown.zip(self.handler) {
            let (returned, frame) = (self.builder.suspend(), self.frame);
            self.builder.resume(edge);
            self.frame = frame.map(|frame| self.throwing_frame(frame, exception));
            self.frame.map(|frame| self.builder.checkpoint(frame));
            self.values[EXCEPTION as usize] = exception;
            self.go(handler);
            self.builder.resume(returned);
            self.frame = frame;
        }
        result
    }

    /// The frame, about to throw from its instruction.
    fn throwing_frame(&mut self, frame: NodeId, exception: NodeId) -> NodeId {
        let (Op::Frame(shape), inputs) = (self.builder.graph[frame].op, &self.builder.graph[frame].inputs) else {
            unreachable!("a frame")
        };
        let inputs: Inputs =
            inputs[..shape.locals.into()].iter().chain([&exception]).chain(&inputs[shape.slots()..]).copied().collect();
        self.builder.floating(Op::Frame(FrameShape { resume: Resume::Throw, stack: 1, ..shape }), &inputs, Stamp::Void)
    }

    /// `details` gives the two numbers that describe the fault.
    pub fn throw_if(
        &mut self,
        condition: NodeId,
        fault: FaultKind,
        details: impl FnOnce(&mut Builder) -> Option<[NodeId; 2]>,
    ) {
        let (fails, passes) = self.builder.branch(condition, RARELY);
        if fails.is_some() {
            self.builder.resume(fails);
            let details = details(&mut self.builder).unwrap_or_else(|| [self.builder.int(0); 2]);
            self.call(Target::Routine(Routine::Raise(fault)), &details, Stamp::Void);
            self.builder.emit(Op::Unreachable, &[]);
        }
        self.builder.resume(passes);
    }

    /// Makes the paths that wait for a block the current one.
    fn merge(&mut self, block: u32, is_loop_edge: bool) {
        let mut paths = std::mem::take(&mut self.waiting[block as usize]);
        let needs_checkpoints = is_loop_edge || paths.len() > 1;
        for path in paths.iter_mut().filter(|_| needs_checkpoints) {
            self.builder.resume(path.edge);
            self.position = path.position;
            self.need_checkpoint();
        }
        self.builder.merge(&paths.iter().map(|path| path.edge).collect::<Vec<_>>());
        let Some(first) = paths.first() else { return };
        self.frame = first.frame.filter(|_| paths.iter().all(|path| path.frame == first.frame));
        for (index, &local) in self.live[block as usize].iter().enumerate() {
            let values: Inputs = paths.iter().map(|path| path.values[index]).collect();
            self.values[local as usize] = if let [only] = values[..] { only } else { self.builder.phi(&values) };
        }
        if is_loop_edge && paths.len() > 1 {
            // The client has had no place to give the merged edge a checkpoint.
            let frames: Option<Inputs> = paths.iter().map(|path| path.frame).collect();
            frames.and_then(|frames| self.merge_frames(&frames)).map(|frame| self.builder.checkpoint(frame));
            self.need_checkpoint();
        }
    }

    /// One frame for those of the paths just merged, if they are all at one place.
    fn merge_frames(&mut self, frames: &[NodeId]) -> Option<NodeId> {
        let graph = &self.builder.graph;
        let (Op::Frame(shape), count) = (graph[frames[0]].op, graph[frames[0]].inputs.len()) else { return None };
        if frames.iter().any(|&frame| graph[frame].op != Op::Frame(shape) || graph[frame].inputs.len() != count) {
            return None;
        }
        let inputs = (0..count).map(|index| {
            let values: Inputs = frames.iter().map(|&frame| self.builder.graph[frame].inputs[index]).collect();
            if index < shape.slots() { Some(self.builder.phi(&values)) } else { self.merge_frames(&values) }
        });
        let inputs: Inputs = inputs.collect::<Option<_>>()?;
        Some(self.builder.floating(Op::Frame(shape), &inputs, Stamp::Void))
    }
}

impl FunctionBuilder<'_> {
    pub(super) fn emit(&self) -> Result<Function, Error> {
        let order =
            LoopOrder::new(self.blocks.len(), |block| self.blocks[block as usize].successors.iter().rev().copied());
        let (order, name) = (order.map_err(Error::new)?, &self.host.method(self.method).name);
        if let Some(ty) = self.host.signature(self.method).result
            && let Some(open) =
                order.blocks.iter().map(|&block| &self.blocks[block as usize]).find(|code| !code.is_ended)
        {
            let error =
                Error::new(format_args!("`{name}` can reach its end here, but must return {}", ty.name(self.host)));
            return Err(self.locate(error, open.position));
        }
        let mut emitter = Emitter {
            builder: Builder::new(self.host),
            host: self.host,
            frame: None,
            method: self.method,
            keeps_frames: self.keeps_frames,
            values: vec![NodeId::default(); self.locals.len()],
            live: self.live_locals(&order.blocks)?,
            waiting: self.blocks.iter().map(|_| Vec::new()).collect(),
            position: None,
            handler: None,
            positions: Vec::new(),
            lacks_checkpoint: None,
        };
        emitter.go(0);
        self.region(&mut emitter, &order, 0..order.blocks.len())?;
        if let Some(position) = emitter.lacks_checkpoint {
            let error = Error::new("this needs a checkpoint, after the last store or call and after paths have met");
            return Err(self.locate(error, position));
        }
        let mut function = Function::new(self.host, self.method, emitter.builder.graph);
        let positions =
            emitter.positions.into_iter().map(|(node, index)| (node, self.positions[index as usize].clone()));
        (function.position, function.positions) =
            (self.positions.first().cloned(), positions.collect::<Vec<(_, SourcePosition)>>().into());
        // A copy drops the phis that turn out not to be needed.
        function.map_nodes(self.host, |_, _, _| None)
    }

    fn region(&self, emitter: &mut Emitter, order: &LoopOrder, positions: Range<usize>) -> Result<(), Error> {
        order.steps(positions).try_for_each(|step| match step {
            Step::Block(position) => {
                emitter.merge(order.blocks[position], false);
                self.play(emitter, order.blocks[position])
            }
            Step::Loop(body) => self.play_loop(emitter, order, body),
        })
    }

    fn play_loop(&self, emitter: &mut Emitter, order: &LoopOrder, body: Range<usize>) -> Result<(), Error> {
        let (header, rest) = (order.blocks[body.start], body.start + 1..body.end);
        // A path into the middle gets a first trip of its own. That leaves one entry.
        if order.blocks[rest.clone()].iter().any(|&block| !emitter.waiting[block as usize].is_empty()) {
            emitter.merge(header, false);
            self.play(emitter, header)?;
            self.region(emitter, order, rest.clone())?;
        }
        emitter.merge(header, true);
        if !emitter.builder.is_reachable() {
            return Ok(());
        }
        let (live, mut phis) = (emitter.live[header as usize].clone(), Vec::new());
        let mut varies = vec![false; live.len()];
        let results = order.blocks[body]
            .iter()
            .flat_map(|&block| &self.blocks[block as usize].steps)
            .filter_map(|step| step.result);
        results.filter_map(|local| live.binary_search(&local).ok()).for_each(|index| varies[index] = true);
        let new_header = emitter.builder.open_loop();
        emitter.frame = None;
        for (index, &local) in live.iter().enumerate().filter(|&(index, _)| varies[index]) {
            let (value, mut stamp) = (&mut emitter.values[local as usize], Stamp::declared(self.host, self.ty(local)));
            if let (Stamp::Object(object), Some(first)) = (&mut stamp, emitter.builder.graph[*value].stamp.object()) {
                object.larval = first.larval;
            }
            *value = emitter.builder.new_phi(&[*value], stamp);
            phis.push((*value, index));
        }
        self.play(emitter, header)?;
        self.region(emitter, order, rest)?;
        for path in std::mem::take(&mut emitter.waiting[header as usize]) {
            emitter.builder.resume(path.edge);
            emitter.position = path.position;
            emitter.need_checkpoint();
            emitter.builder.continue_loop(
                new_header,
                path.edge,
                phis.iter().map(|&(phi, index)| (phi, path.values[index])),
            );
        }
        Ok(())
    }

    fn play(&self, emitter: &mut Emitter, block: u32) -> Result<(), Error> {
        let mut operands = Vec::new();
        for step in &self.blocks[block as usize].steps {
            let (Action::Build(build), true) = (&step.action, emitter.builder.is_reachable()) else { continue };
            (emitter.position, emitter.handler) = (step.position, step.handler);
            let is_new = |&position: &u32| emitter.positions.last().is_none_or(|&(_, last)| last != position);
            emitter.positions.extend(
                step.position.filter(is_new).map(|position| (emitter.builder.graph.nodes.next_key(), position)),
            );
            operands.clear();
            operands.extend(step.operands.iter().map(|&local| emitter.values[local as usize]));
            let value = build(emitter, &operands);
            step.result.into_iter().for_each(|local| emitter.values[local as usize] = value);
        }
        if emitter.builder.is_reachable() {
            emitter.builder.emit(Op::Return, &[]);
        }
        if let Err(bailout) = emitter.builder.check_size() {
            fail!("in `{}`: {bailout}", self.host.method(self.method).name);
        }
        Ok(())
    }
}
