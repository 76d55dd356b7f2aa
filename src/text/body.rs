//! Parses the blocks of a function. They may come in any order, and are built in that of the graph.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::file::{Definition, Reader};
use super::lexer::Sort;
use super::values::list;
use crate::builder::{Builder, Edge};
use crate::graph::{Inputs, Level, LoopOrder, Step, verify};
use crate::host::MethodId;
use crate::ir::{Error, Function, SourcePosition};
use crate::nodes::{NodeId, Op, Stamp};
use crate::runtime::Metadata;

/// Where a block is among the tokens.
#[derive(Default)]
struct Block {
    label: Option<usize>,
    statements: Vec<usize>,
    successors: Vec<u32>,
}

struct Arrival {
    edge: Edge,
    values: Vec<NodeId>,
    /// Whether a branch has made a block for it already.
    is_arm: bool,
    at: usize,
}

/// A successor of a branch or switch.
struct Arm {
    target: (usize, usize, Vec<NodeId>),
    keys: Vec<i32>,
    probability: Option<f32>,
}

pub struct Body<'r, 's> {
    pub file: &'r mut Reader<'r, 's>,
    pub builder: Builder<'r>,
    pub method: MethodId,
    pub metadata: Metadata,
    pub values: FxHashMap<Cow<'s, str>, NodeId>,
    /// The `Begin` of each block that has been built.
    pub anchors: FxHashMap<Cow<'s, str>, NodeId>,
    /// Whether the text has no checkpoints, so that blank ones are put in.
    keeps_no_frames: bool,
    positions: Vec<(NodeId, SourcePosition)>,
    labels: FxHashMap<Cow<'s, str>, usize>,
    waiting: Vec<Vec<Arrival>>,
}

impl<'r, 's> Body<'r, 's> {
    pub fn new(file: &'r mut Reader<'r, 's>, definition: &Definition) -> Self {
        let (metadata, values, anchors, positions, labels, waiting) = Default::default();
        let (mut builder, method) = (Builder::new(file.module.host()), definition.method);
        builder.graph.level = definition.level;
        let keeps_no_frames = definition.level == Level::Objects;
        Body { file, builder, method, metadata, values, anchors, keeps_no_frames, positions, labels, waiting }
    }

    pub fn list<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        list(self, |body| &mut body.file.tokens, [open, close], item)
    }

    pub fn parse(mut self, definition: &Definition) -> Result<Function, Error> {
        let blocks = self.outline(definition.body.clone())?;
        let tokens = &self.file.tokens;
        let order = LoopOrder::new(blocks.len(), |block| blocks[block as usize].successors.iter().rev().copied());
        let order = order.map_err(|bailout| tokens.error_at(definition.header, bailout))?;
        let mut is_reached = vec![false; blocks.len()];
        order.blocks.iter().for_each(|&block| is_reached[block as usize] = true);
        if let Some(block) = is_reached.iter().position(|&is_reached| !is_reached) {
            return Err(tokens.error_at(blocks[block].label.unwrap_or_default(), "nothing leads to this block"));
        }

        self.note_position(definition.header);
        let types = self.builder.host.signature(self.method).parameters;
        for (index, (name, ty)) in definition.parameters.iter().zip(types).enumerate() {
            if let Some(at) = *name {
                let value =
                    self.builder.fixed(Op::Parameter(index as u16), &[], Stamp::declared(self.builder.host, ty));
                self.define(at, value)?;
            }
        }
        self.waiting.resize_with(blocks.len(), Vec::new);
        let edge = self.suspend(order.loop_at(0).is_some());
        self.waiting[0].push(Arrival { edge, values: Vec::new(), is_arm: true, at: definition.header });
        self.region(&blocks, &order, 0..order.blocks.len())?;

        let mut function = Function::new(self.builder.host, self.method, self.builder.graph);
        let position = self.file.tokens.position(definition.header);
        (function.phase, function.metadata) = (definition.phase, Arc::new(self.metadata));
        (function.position, function.positions) = (Some(position), self.positions.into());
        function.is_verbatim = true;
        verify(&function.graph, self.builder.host).map_err(|flaw| function.blame(flaw))?;
        Ok(function)
    }

    /// Finds the blocks and their successors, and reads the tables of a lowered graph.
    fn outline(&mut self, body: Range<usize>) -> Result<Vec<Block>, Error> {
        let mut blocks = vec![Block::default()];
        self.file.tokens.at = body.start;
        while self.file.tokens.at < body.end {
            let (at, tokens) = (self.file.tokens.at, &mut self.file.tokens);
            let (first, second) = (tokens.peek(), tokens.text_at(at + 1));
            let end = (at..).find(|&at| tokens.sort_at(at) == Sort::LineEnd).expect("the last line has an end");
            if tokens.text_at(end - 1) == ":" {
                if at != body.start {
                    blocks.push(Block::default());
                }
                blocks.last_mut().expect("a block").label = Some(at);
                if self.labels.insert(tokens.name("a label")?, blocks.len() - 1).is_some() {
                    return Err(tokens.error_at(at, format_args!("the block `{first}` is defined twice")));
                }
            } else if ![":", "="].contains(&second) && tokens.eat("cause") {
                let cause = self.speculation()?;
                self.metadata.causes.push(cause);
                self.file.tokens.expect("\n")?;
                continue;
            } else if second == "[" && tokens.eat("frames") {
                let trace = self.list("[", "]", Self::position)?;
                self.metadata.traces.push(trace);
                self.file.tokens.expect("\n")?;
                continue;
            } else {
                self.keeps_no_frames &= first != "checkpoint";
                blocks.last_mut().expect("a block").statements.push(at);
            }
            self.file.tokens.skip_line();
        }
        for block in &mut blocks {
            let Some(&last) = block.statements.last() else { continue };
            let (first, mut depth) = (self.file.tokens.text_at(last), 0);
            for at in (last..).take_while(|&at| self.file.tokens.sort_at(at) != Sort::LineEnd).collect::<Vec<_>>() {
                let text = self.file.tokens.text_at(at);
                depth += i32::from(text == "(" || text == "[") - i32::from(text == ")" || text == "]");
                if (first == "jump" && at == last)
                    || (["branch", "switch"].contains(&first) && text == "," && depth == 0)
                {
                    self.file.tokens.at = at + 1;
                    block.successors.push(self.label()? as u32);
                }
            }
        }
        Ok(blocks)
    }

    fn label(&mut self) -> Result<usize, Error> {
        let (at, name) = (self.file.tokens.at, self.file.tokens.name("a block")?);
        self.labels
            .get(&name)
            .copied()
            .ok_or_else(|| self.file.tokens.error_at(at, format_args!("there is no block `{name}`")))
    }

    fn note_position(&mut self, at: usize) {
        self.positions.push((self.builder.graph.nodes.next_key(), self.file.tokens.position(at)));
    }

    /// Gives a node the name that is at a token.
    pub fn define(&mut self, at: usize, node: NodeId) -> Result<(), Error> {
        let after = std::mem::replace(&mut self.file.tokens.at, at);
        if self.in_place()?.is_some() {
            return Err(self
                .file
                .tokens
                .error_at(at, format_args!("`{}` cannot be a name", self.file.tokens.text_at(at))));
        }
        let name = self.file.tokens.name("a name")?;
        self.file.tokens.at = after;
        match self.values.insert(name.clone(), node) {
            Some(_) => Err(self.file.tokens.error_at(at, format_args!("`{name}` is defined twice"))),
            None => Ok(()),
        }
    }

    /// Makes sure that a later phase can allocate or give up here, if the text leaves that to the parser.
    pub fn supply_checkpoint(&mut self) {
        if self.keeps_no_frames {
            self.builder.blank_checkpoint(self.method);
        }
    }

    fn suspend(&mut self, is_to_merge: bool) -> Edge {
        if is_to_merge {
            self.supply_checkpoint();
        }
        self.builder.suspend().expect("an open block")
    }

    fn region(&mut self, blocks: &[Block], order: &LoopOrder, positions: Range<usize>) -> Result<(), Error> {
        for step in order.steps(positions) {
            let (Step::Block(start) | Step::Loop(Range { start, .. })) = step;
            let index = order.blocks[start] as usize;
            let rest = if let Step::Loop(body) = step { Some(start + 1..body.end) } else { None };
            if let Some(arrival) = rest
                .iter()
                .flat_map(|rest| &order.blocks[rest.clone()])
                .find_map(|&block| self.waiting[block as usize].first())
            {
                return Err(self.file.tokens.error_at(arrival.at, "this enters a loop in the middle"));
            }
            let phis = self.enter(&blocks[index], index, rest.is_some())?;
            let header = self.builder.block();
            self.statements(&blocks[index])?;
            self.region(blocks, order, rest.unwrap_or_default())?;
            for arrival in std::mem::take(&mut self.waiting[index]) {
                self.check_arguments(&arrival, phis.iter().map(|&phi| self.builder.graph[phi].stamp))?;
                self.builder.continue_loop(header, arrival.edge, phis.iter().copied().zip(arrival.values));
            }
        }
        Ok(())
    }

    fn check_arguments(&self, arrival: &Arrival, stamps: impl Iterator<Item = Stamp>) -> Result<(), Error> {
        let fit =
            arrival.values.iter().map(|&value| self.builder.graph[value].stamp.kind()).eq(stamps.map(Stamp::kind));
        if fit {
            Ok(())
        } else {
            Err(self.file.tokens.error_at(arrival.at, "these values do not fit the block's parameters"))
        }
    }

    /// Merges the paths that have come to a block, and gives its phis.
    fn enter(&mut self, block: &Block, index: usize, is_header: bool) -> Result<Vec<NodeId>, Error> {
        let (mut parameters, mut name) = (Vec::new(), None);
        if let Some(at) = block.label {
            self.note_position(at);
            self.file.tokens.at = at;
            name = Some(self.file.tokens.name("a label")?);
            if self.file.tokens.peek() == "(" {
                parameters = self.list("(", ")", |body| {
                    let at = body.file.tokens.at;
                    body.file.tokens.name("a name").and_then(|_| body.file.tokens.expect(":"))?;
                    Ok((at, body.file.stamp()?.0))
                })?;
            }
            self.file.tokens.expect(":").and_then(|()| self.file.tokens.expect("\n"))?;
        }
        let arrivals = std::mem::take(&mut self.waiting[index]);
        arrivals
            .iter()
            .try_for_each(|arrival| self.check_arguments(arrival, parameters.iter().map(|&(_, stamp)| stamp)))?;
        self.builder.merge(&arrivals.iter().map(|arrival| arrival.edge).collect::<Vec<_>>());
        let column = |index: usize| arrivals.iter().map(|arrival| arrival.values[index]).collect::<Inputs>();
        let mut inputs: Vec<_> = (0..parameters.len()).map(column).collect();
        if is_header && arrivals.len() > 1 {
            inputs.iter_mut().for_each(|values| *values = Inputs::from_slice(&[self.builder.phi(values)]));
            self.supply_checkpoint();
        }
        if is_header || matches!(&arrivals[..], [only] if !only.is_arm || !parameters.is_empty()) {
            self.builder.open_loop();
        }
        self.anchors.extend(name.map(|name| (name, self.builder.graph[self.builder.block()].nodes[0])));
        let phis = parameters.iter().zip(inputs).map(|(&(at, stamp), values)| {
            let phi = self.builder.new_phi(&values, stamp);
            self.define(at, phi).map(|()| phi)
        });
        phis.collect()
    }

    fn statements(&mut self, block: &Block) -> Result<(), Error> {
        for &at in &block.statements {
            if !self.builder.is_reachable() {
                return Err(self.file.tokens.error_at(at, "the block has ended before this"));
            }
            self.note_position(at);
            self.file.tokens.at = at;
            match self.file.tokens.peek() {
                "jump" => self.jump()?,
                "branch" | "switch" => self.fork()?,
                _ => self.statement()?,
            }
            self.file.tokens.expect("\n")?;
            self.builder.check_size().map_err(|bailout| self.file.tokens.error_at(at, bailout))?;
        }
        if self.builder.is_reachable() {
            return Err(self.file.tokens.expected("a `return` or a jump, to end the block"));
        }
        Ok(())
    }

    /// Where it is written, the block, and the values for its parameters.
    fn target_block(&mut self) -> Result<(usize, usize, Vec<NodeId>), Error> {
        let (at, block) = (self.file.tokens.at, self.label()?);
        Ok((at, block, if self.file.tokens.peek() == "(" { self.list("(", ")", Self::operand)? } else { Vec::new() }))
    }

    fn jump(&mut self) -> Result<(), Error> {
        self.file.tokens.advance();
        let ((at, block, values), edge) = (self.target_block()?, self.suspend(true));
        self.waiting[block].push(Arrival { edge, values, is_arm: false, at });
        Ok(())
    }

    fn arm(&mut self) -> Result<Arm, Error> {
        let target = self.target_block()?;
        let keys = if self.file.tokens.peek() == "[" {
            self.list("[", "]", |body| body.file.tokens.number("a key"))?
        } else {
            Vec::new()
        };
        let tokens = &mut self.file.tokens;
        let probability = tokens.eat("~").then(|| tokens.number::<f32>("a probability")).transpose()?;
        if probability.is_some_and(|probability| !(0.0..=1.0).contains(&probability)) {
            return Err(tokens.error_at(tokens.at - 1, "a probability is from 0 to 1"));
        }
        Ok(Arm { target, keys, probability })
    }

    fn fork(&mut self) -> Result<(), Error> {
        let (at, is_switch, key) = (self.file.tokens.at, self.file.tokens.advance() == "switch", self.operand()?);
        let mut arms = Vec::new();
        while self.file.tokens.eat(",") {
            arms.push(self.arm()?);
        }
        let mut cases: Vec<_> =
            arms.iter().enumerate().flat_map(|(index, arm)| arm.keys.iter().map(move |&key| (key, index))).collect();
        cases.sort_unstable();
        let has_keys = |index: usize| is_switch && index + 1 < arms.len();
        let fault = match () {
            () if !self.builder.graph.operands_fit(self.builder.host, Op::Branch, &[key]) => {
                Some("this tests something other than an `int`")
            }
            () if arms.len() < 2 || (!is_switch && arms.len() > 2) => {
                Some("a branch has two blocks, and a switch at least two")
            }
            () if arms.iter().enumerate().any(|(index, arm)| arm.keys.is_empty() == has_keys(index)) => {
                Some("each block of a switch has keys, except the last")
            }
            () => cases.windows(2).any(|pair| pair[0].0 == pair[1].0).then_some("a key is listed twice"),
        };
        fault.map_or(Ok(()), |fault| Err(self.file.tokens.error_at(at, fault)))?;

        let left = 1.0 - arms.iter().filter_map(|arm| arm.probability).sum::<f32>();
        let share = left.max(0.0) / arms.iter().filter(|arm| arm.probability.is_none()).count() as f32;
        let probabilities: Vec<_> = arms.iter().map(|arm| arm.probability.unwrap_or(share)).collect();
        self.supply_checkpoint();
        self.builder.note_pattern(self.file.tokens.eat("patterned"));
        let edges = self.builder.fork_verbatim(key, is_switch.then_some(cases), &probabilities);
        for (Arm { target: (at, block, values), .. }, edge) in arms.into_iter().zip(edges) {
            self.waiting[block].push(Arrival { edge, values, is_arm: true, at });
        }
        Ok(())
    }
}
