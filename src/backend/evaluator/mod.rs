//! The reference backend: it walks a scheduled graph at any level, on the host's own heap.
//!
//! Its code is a thunk, so it is called, dispatched to, invalidated and deoptimized as machine code is. Every node has
//! one word in a [`GuestFrame`]. A tuple is put on the heap when an operation first needs its word, so the evaluator
//! allocates more than machine code would until values are lowered.

mod calls;
mod numbers;
mod objects;

use std::sync::{Arc, OnceLock};

use cranelift_entity::{EntityRef, SecondaryMap};

use super::contract::{Generated, Generator, Job};
use crate::graph::{BlockId, Flaw, Graph, Level, Schedule, position_of};
use crate::host::{Constant, Fault, Host, Kind};
use crate::ir::Function;
use crate::lowering::encode_state;
use crate::nodes::{NodeId, Op, Placement, Reason, Speculation, Stamp};
use crate::runtime::{Exit, GuestFrame, Runtime, Thread, slots};
use crate::target::{self, FrameLink, Registers};
use crate::{Bailout, Report};

pub struct Evaluator;

struct Program {
    function: Function,
    schedule: Arc<Schedule>,
    /// The nodes whose words the collector must see.
    references: Vec<usize>,
    /// The parameters, and under each call what reads its outcome. Those get their words before anything can collect.
    parameters: Vec<NodeId>,
    outcomes: SecondaryMap<NodeId, Vec<NodeId>>,
    address: OnceLock<usize>,
}

impl Generator for Evaluator {
    fn accepts(&self) -> Level {
        Level::Objects
    }

    fn generate(&self, job: &Job, _: &mut Report) -> Result<Generated, Bailout> {
        let (graph, schedule) = (&job.function.graph, job.schedule.clone());
        let (references, parameters, outcomes, address) = Default::default();
        let mut program =
            Box::new(Program { function: job.function.clone(), schedule, references, parameters, outcomes, address });
        for node in graph.nodes.keys().filter(|&node| job.schedule.usage.is_live(node)) {
            program.references.extend(graph[node].stamp.object().map(|_| node.index()));
            match graph[node].op {
                Op::Parameter(_) | Op::Argument(_) => program.parameters.push(node),
                Op::Returned | Op::ResultWord(_) | Op::Status => program.outcomes[graph[node].inputs[0]].push(node),
                _ => {}
            }
        }
        let thunk = target::thunk(on_entry, std::ptr::from_ref(&*program).cast());
        let block = job.linker.memory.store(&thunk).ok_or(Bailout::OutOfMemory)?;
        program.address.get_or_init(|| block.address());
        Ok(Generated { block, sites: Vec::new(), data: Some(program) })
    }
}

/// Why an evaluation ends.
enum Stop {
    /// The registers hold the result.
    Returned,
    /// The thread holds the exception.
    Threw,
    Exit(Box<Exit>, Speculation, Vec<u64>),
    HeapFull,
    /// The node at hand has no meaning here.
    Undefined(&'static str),
}

fn require(holds: bool, fault: &'static str) -> Result<(), Stop> {
    if holds { Ok(()) } else { Err(Stop::Undefined(fault)) }
}

unsafe extern "C" fn on_entry(thread: *const (), program: *const (), registers: *mut Registers, link: *mut FrameLink) {
    // SAFETY: these come from the stub, and the code that the thunk belongs to owns the program.
    let ((thread, activation), program, registers) =
        unsafe { (Thread::called(thread, link), &*program.cast::<Program>(), &mut *registers) };
    let (runtime, graph) = (activation.runtime, &*program.function.graph);
    let code = thread.code_at(program.address.get().expect("a placed thunk") + 1).expect("installed code");
    let frame = GuestFrame::new(&code, graph.nodes.len(), &program.references);
    let host = &*thread.linker.host;
    let mut evaluation = Evaluation {
        program,
        graph,
        host,
        thread,
        runtime,
        frame: &frame,
        registers,
        node: NodeId::default(),
        checkpoint: None,
        threw: false,
    };
    let stop = thread.with_guest(activation, &frame, || evaluation.run());
    let exception = match stop {
        Stop::Returned => return,
        Stop::Threw => thread.exception.take(),
        Stop::Exit(exit, cause, words) => {
            return thread.deoptimize(activation, &code, (&exit, cause), words, registers);
        }
        Stop::HeapFull => runtime.exception_for(Fault::OutOfMemory),
        Stop::Undefined(fault) => {
            let (function, mut flaw) = (&program.function, Flaw::of(graph, evaluation.node, fault));
            flaw.message += &format!(", in `{}` after {}", host.method(function.method).name, function.phase);
            runtime.undefined(&function.blame(flaw).to_string())
        }
    };
    thread.answer(&code.convention.result, Err(exception), registers);
}

struct Evaluation<'a> {
    program: &'a Program,
    graph: &'a Graph,
    host: &'a dyn Host,
    thread: &'a Thread,
    runtime: &'a dyn Runtime,
    frame: &'a GuestFrame<'a>,
    /// The arguments, and then the result.
    registers: &'a mut Registers,
    node: NodeId,
    /// The state of the last checkpoint, unless an effect has followed it.
    checkpoint: Option<NodeId>,
    /// Whether the latest call threw.
    threw: bool,
}

impl Evaluation<'_> {
    fn run(&mut self) -> Stop {
        let mut next = self.enter().map(|()| BlockId::ENTRY);
        loop {
            next = match (next, self.checkpoint) {
                (Ok(block), _) => self.block(block),
                (Err(Stop::HeapFull), Some(state)) => {
                    return self.leave_at(state, Speculation::new(position_of(self.graph, state), Reason::OutOfMemory));
                }
                (Err(stop), _) => return stop,
            }
        }
    }

    /// Runs a block, and gives the next.
    fn block(&mut self, block: BlockId) -> Result<BlockId, Stop> {
        let (graph, schedule) = (self.graph, &*self.program.schedule);
        let mut arm = 0;
        for &node in &schedule.nodes[block] {
            self.node = node;
            match graph[node].op {
                Op::Branch => arm = usize::from(!self.condition(graph[node].inputs[0])?),
                Op::Switch(table) => {
                    let (key, cases) = (self.word(graph[node].inputs[0])? as i32, &graph.cases[table as usize]);
                    let found = cases.binary_search_by_key(&key, |&(key, _)| key);
                    arm = found.map_or(graph[block].successors.len() - 1, |index| cases[index].1);
                }
                op => {
                    if let Some(word) = self.operate(op, graph[node].operands())? {
                        self.define(node, word)?;
                    }
                    self.checkpoint = self.checkpoint.filter(|_| op.placement() != Placement::Effect);
                }
            }
        }
        let next = graph[block].successors[arm].block;
        if !schedule.phis[next].is_empty() {
            let index = graph.predecessor_index(block, next);
            let inputs: Vec<_> = schedule.phis[next].iter().map(|&phi| graph[phi].inputs[index]).collect();
            for (&phi, word) in schedule.phis[next].iter().zip(self.words(&inputs)?) {
                self.node = phi;
                self.define(phi, word)?;
            }
        }
        self.checkpoint = self.checkpoint.filter(|_| schedule.cfg.innermost_loop(next) != Some(next));
        Ok(next)
    }

    /// Gives the node's word, unless it has none or has it already.
    fn operate(&mut self, op: Op, operands: &[NodeId]) -> Result<Option<u64>, Stop> {
        Ok(Some(match (op, operands) {
            (Op::Constant(Constant::Object(handle, _)), _) => slots::read(handle.0, slots::WORD),
            (Op::Constant(constant), _) => constant.bits(),
            (Op::Unary(op), &[x]) => numbers::unary(op, self.number(x)).bits(),
            (Op::Binary(op), &[x, y]) => numbers::binary(op, self.number(x), self.number(y)).bits(),
            (Op::Divide(op), &[x, y]) => {
                op.fold(self.number(x), self.number(y)).ok_or(Stop::Undefined("divides by zero"))?.bits()
            }
            (Op::Compare(_), &[x, _]) if self.graph.kind(x) == Kind::Reference => {
                let words = self.words(operands)?;
                (words[0] == words[1]).into()
            }
            (Op::Compare(condition), &[x, y]) => numbers::compare(condition, self.number(x), self.number(y)).into(),
            (Op::Select, &[condition, x, y]) => {
                let chosen = if self.condition(condition)? { x } else { y };
                self.word(chosen)?
            }
            (Op::Thread, _) => std::ptr::from_ref(self.thread) as u64,
            (Op::Address(symbol), _) => self.address(symbol)? as u64,
            (Op::StackPointer, _) => &raw const op as u64,
            (Op::AddressOf | Op::ObjectAt, &[pointer]) => self.word(pointer)?,
            (Op::Assemble(_) | Op::Either(_), _) => {
                self.frame.words[self.node.index()].set(0);
                return Ok(None);
            }
            (Op::Checkpoint, &[state]) => {
                self.checkpoint = Some(state);
                return Ok(None);
            }
            (Op::Guard(expected, _), &[condition]) if self.condition(condition)? == expected => return Ok(None),
            (Op::Guard(_, guess) | Op::Deoptimize(guess), _) => {
                return Err(self.leave_at(self.checkpoint.ok_or(Stop::Undefined("has no checkpoint"))?, guess));
            }
            (Op::Exit(index), &[cause, ref words @ ..]) => {
                let metadata = &self.program.function.metadata;
                let cause =
                    *metadata.causes.get(self.word(cause)? as usize).ok_or(Stop::Undefined("has no such cause"))?;
                return Err(Stop::Exit(metadata.exits[index as usize].clone().into(), cause, self.words(words)?));
            }
            (Op::Fence(_), _) => {
                std::sync::atomic::fence(std::sync::atomic::Ordering::SeqCst);
                return Ok(None);
            }
            (Op::Unreachable, _) => return Err(Stop::Undefined("was reached")),
            (Op::Begin | Op::Dead | Op::Virtual(_) | Op::Initialized, _) => return Ok(None),
            _ if op.is_state() => return Ok(None),
            _ => return self.call(op, operands),
        }))
    }

    fn define(&self, node: NodeId, word: u64) -> Result<(), Stop> {
        let stamp = self.graph[node].stamp;
        let Some(kind) = stamp.kind() else { return Ok(()) };
        let word = if kind == Kind::Reference { word } else { Constant::from_bits(kind, word).bits() };
        self.frame.words[node.index()].set(word);
        require(self.admits(stamp, word), "has a value outside its type")
    }

    fn admits(&self, stamp: Stamp, word: u64) -> bool {
        let Stamp::Object(object) = stamp else { return stamp.range().is_none_or(|range| range.contains(word as i64)) };
        let Some(class) = slots::class_of(self.host, word as usize) else { return !object.is_non_null() };
        let is_instance =
            |declared| if object.exact { class == declared } else { self.host.is_subtype(class, declared) };
        !object.is_null()
            && object.class.is_none_or(is_instance)
            && (!object.array || self.host.class(class).array().is_some())
    }

    fn number(&self, node: NodeId) -> Constant {
        Constant::from_bits(self.graph.kind(node), self.frame.words[node.index()].get())
    }

    fn condition(&self, node: NodeId) -> Result<bool, Stop> {
        let word = self.frame.words[node.index()].get();
        require(word <= 1, "tests something other than 0 or 1").map(|()| word == 1)
    }

    /// The words of several nodes, which are good until the next collection.
    fn words(&self, nodes: &[NodeId]) -> Result<Vec<u64>, Stop> {
        nodes.iter().try_for_each(|&node| self.word(node).map(drop))?;
        nodes.iter().map(|&node| self.word(node)).collect()
    }

    fn exit_at(&self, state: NodeId) -> (Exit, Vec<u64>) {
        let (exit, words) = encode_state(self.graph, self.host, state, None);
        (exit, words.iter().map(|word| self.frame.words[word.index()].get()).collect())
    }

    fn leave_at(&self, state: NodeId, cause: Speculation) -> Stop {
        let (exit, words) = self.exit_at(state);
        Stop::Exit(exit.into(), cause, words)
    }
}
