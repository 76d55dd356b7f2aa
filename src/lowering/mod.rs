//! Lowers what is left of Java to loads, stores, branches and calls.
//!
//! Guards become branches to exits, one for each checkpoint, and states become records in side tables. The values
//! that only an exit needs are then ordinary floating nodes, which the scheduler sinks into its cold block.

mod calls;
mod division;
mod heap;
pub mod overlaps;
mod states;
mod stress;
pub mod threads;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::states::encode_state;
use crate::Bailout;
use crate::builder::{Arrival, Builder, Join, Pass, Rewriter, Source, rewrite};
use crate::graph::{BlockId, Graph, Inputs, positions};
use crate::host::{Kind, Primitive, Storage};
use crate::nodes::{Access, Binary, Condition, Helper, NodeId, Op, Speculation, Stamp, TypeTest};
use crate::opt::{convert_to_selects, overwritten_stores, thread_jumps};
use crate::runtime::slots::WORD;
use crate::runtime::{Linker, Metadata, offsets};

/// The probability that a cast which admits null meets it.
const CAST_OF_NULL: f32 = 0.05;

pub fn lower(graph: &Graph, linker: &Linker, is_stressed: bool, metadata: &mut Metadata) -> Result<Graph, Bailout> {
    let source = Source::new(graph, &*linker.host)?;
    let nodes = || source.schedule.cfg.blocks.iter().flat_map(|&block| &graph[block].nodes);
    let mut lowering = Lowering {
        linker,
        is_stressed,
        needs_stack_check: nodes().any(|&node| matches!(graph[node].op, Op::Invoke(..))),
        overwritten: overwritten_stores(&source),
        metadata,
        exits: Vec::new(),
        exit_by_state: FxHashMap::default(),
    };
    thread_jumps(rewrite(&source, &mut lowering, Point::default())?, source.host)
}

/// What holds at a point.
#[derive(Clone, Copy, Default)]
struct Point {
    /// The state of the last checkpoint.
    state: Option<NodeId>,
    /// A young object that no collection can have moved yet, so that stores into it need no barrier.
    fresh: Option<NodeId>,
}

struct Lowering<'a> {
    linker: &'a Linker,
    is_stressed: bool,
    /// A method that calls nothing fits in the slack below the stack limit.
    needs_stack_check: bool,
    overwritten: FxHashSet<NodeId>,
    metadata: &'a mut Metadata,
    /// For each state, the paths that deoptimize to it, with their causes.
    exits: Vec<(NodeId, Join)>,
    exit_by_state: FxHashMap<NodeId, usize>,
}

fn load_from_thread(builder: &mut Builder, offset: usize, storage: Storage, stamp: Stamp) -> NodeId {
    let thread = builder.floating(Op::Thread, &[], Stamp::any(Kind::Long));
    builder.load(Access::raw(storage, offset), &[thread], stamp)
}

fn load_word_from_thread(builder: &mut Builder, offset: usize) -> NodeId {
    load_from_thread(builder, offset, WORD, Stamp::any(Kind::Long))
}

fn store_in_thread(builder: &mut Builder, offset: usize, value: NodeId) {
    let thread = builder.floating(Op::Thread, &[], Stamp::any(Kind::Long));
    let storage = if builder.graph.kind(value) == Kind::Reference { Storage::Reference } else { WORD };
    builder.store(Access::raw(storage, offset), value, &[thread]);
}

/// Two tests of integers for equality as one, which needs no flag in a register. `==` on values is made of these.
fn both_equal(builder: &mut Builder, first: NodeId, second: NodeId) -> Option<NodeId> {
    let graph = &builder.graph;
    let operands = |test| {
        graph.operands_of(test, Op::Compare(Condition::Equal)).filter(|&[x, _]| graph[x].stamp.range().is_some())
    };
    let pairs = [operands(first)?, operands(second)?];
    let is_wide = pairs.iter().any(|&[x, _]| graph.kind(x) == Kind::Long);
    let [x, y] = pairs.map(|[x, y]| {
        let difference = builder.binary(Binary::Xor, x, y);
        builder.convert(difference, if is_wide { Primitive::Long } else { Primitive::Int })
    });
    let any = builder.binary(Binary::Or, x, y);
    Some(builder.equals(any, 0))
}

impl Lowering<'_> {
    fn cause(&mut self, builder: &mut Builder, guess: Speculation) -> NodeId {
        self.metadata.causes.push(guess);
        builder.int(self.metadata.causes.len() as i32 - 1)
    }

    /// Deoptimizes where the condition holds.
    fn exit_if(&mut self, builder: &mut Builder, point: &Point, condition: NodeId, guess: Speculation) {
        let state = point.state.expect("a checkpoint reaches whatever can deoptimize");
        let index = *self.exit_by_state.entry(state).or_insert(self.exits.len());
        if index == self.exits.len() {
            self.exits.push((state, Join::default()));
        }
        let cause = self.cause(builder, guess);
        builder.leave_if(&mut self.exits[index].1, condition, 0.0, |_| cause);
    }

    /// A branch that is never taken costs less than a flag in a register, so each part of a condition gets its own.
    fn guard(&mut self, builder: &mut Builder, point: &Point, condition: NodeId, expected: bool, guess: Speculation) {
        let (node, conjunction) = (&builder.graph[condition], if expected { Binary::And } else { Binary::Or });
        let is_test = |part: NodeId| builder.graph[part].stamp == Stamp::BOOLEAN;
        match (node.op, &node.inputs[..]) {
            (Op::Binary(op), &[x, y]) if op == conjunction && is_test(x) && is_test(y) => {
                [x, y].into_iter().for_each(|part| self.guard(builder, point, part, expected, guess));
            }
            (Op::TypeTest(test), &[object, _]) if expected && !builder.object(object).is_non_null() => {
                let (mut passed, is_null) = (Join::default(), builder.is_null(object));
                match test.accepts_null {
                    true => builder.leave_if(&mut passed, is_null, CAST_OF_NULL, |_| is_null),
                    false => self.exit_if(builder, point, is_null, guess),
                }
                let has_class = builder.type_test(object, test);
                let fails = builder.not(has_class);
                self.exit_if(builder, point, fails, guess);
                builder.join(passed, is_null);
            }
            _ => {
                let fails = if expected { builder.not(condition) } else { condition };
                self.exit_if(builder, point, fails, guess);
            }
        }
    }
}

impl Pass for Lowering<'_> {
    type State = Point;
    type Loop = BlockId;

    const EXPANDS_FLAT_FIELDS: bool = true;

    fn node(&mut self, cx: &mut Rewriter, point: &mut Point, old: NodeId) -> NodeId {
        let (op, stamp, operands) = (cx.old.graph[old].op, cx.old.graph[old].stamp, cx.operands(old));
        let builder = &mut cx.builder;
        if std::mem::take(&mut self.needs_stack_check) {
            self.check_stack(builder);
        }
        self.stress_before(builder, point, op);
        match (op, &operands[..]) {
            (Op::Checkpoint, &[state]) => point.state = Some(state),
            (Op::Guard(expected, guess), &[condition]) => self.guard(builder, point, condition, expected, guess),
            (Op::Deoptimize(guess), _) => {
                let always = builder.int(1);
                self.exit_if(builder, point, always, guess);
            }
            (Op::Invoke(target, on_throw), &[state, ref words @ ..]) => {
                point.fresh = None;
                return self.invoke(builder, target, on_throw, state, words);
            }
            (Op::Throw, &[exception]) => {
                store_in_thread(builder, offsets::EXCEPTION, exception);
                builder.emit(Op::Unwind, &[]);
            }
            (Op::Trace, &[exception, frames]) => {
                let index = builder.int(self.metadata.traces.len() as i32);
                self.metadata.traces.push(positions(&builder.graph, frames));
                builder.emit(Op::SlowPath(Helper::Trace), &[exception, index]);
            }
            (Op::Catch, _) => {
                let (exception, null) =
                    (load_from_thread(builder, offsets::EXCEPTION, Storage::Reference, stamp), builder.null());
                store_in_thread(builder, offsets::EXCEPTION, null);
                return exception;
            }
            (Op::New(class) | Op::NewArray(class), length) => {
                return self.allocate(builder, point, class, length.first().copied(), stamp);
            }
            (Op::Store(_), _) if self.overwritten.contains(&old) => {}
            (Op::Store(access) | Op::Initialize(access), &[value, ref address @ ..]) => {
                heap::store(builder, point, access, value, address)
            }
            (Op::Lock | Op::Relock | Op::Unlock, &[object]) if builder.host.threads().is_some() => {
                point.fresh = None;
                let helper = match op {
                    Op::Lock => Helper::Monitor,
                    Op::Relock => Helper::Lock,
                    _ => Helper::Unlock,
                };
                builder.emit(Op::SlowPath(helper), &[object, object]);
            }
            (Op::Lock | Op::Relock, &[object]) => heap::count_lock(builder, object, Helper::Lock),
            (Op::Unlock, &[object]) => heap::count_lock(builder, object, Helper::Unlock),
            (Op::Poll, _) => {
                point.fresh = None;
                heap::poll(builder);
            }
            (Op::Substitutable, &[x, y]) => return heap::substitutable(builder, x, y),
            (Op::CanStore, &[array, value]) => return heap::can_store(builder, array, value),
            (Op::IdentityHash, object) => return builder.fixed(Op::Native(Helper::IdentityHash), object, stamp),
            (Op::Except(classes), &[object]) => {
                let null = builder.null();
                return classes.iter().fold(object, |other, class| {
                    let matches = builder.type_test(object, TypeTest::exactly(class));
                    builder.select(matches, null, other)
                });
            }
            (Op::Binary(Binary::And), &[x, y]) if let Some(both) = both_equal(builder, x, y) => return both,
            (Op::Divide(division), &[x, y]) => return division::divide(builder, division, x, y),
            _ => return builder.build(op, &operands, stamp),
        }
        builder.dead()
    }

    fn branch(&mut self, cx: &mut Rewriter, point: &mut Point, block: BlockId) -> Option<(BlockId, Inputs)> {
        convert_to_selects(self, cx, point, block)
    }

    fn merge(&mut self, cx: &mut Rewriter, block: BlockId, arrivals: Vec<Arrival<Point>>) -> Point {
        cx.merge(block, &arrivals);
        let agreed = |field: fn(&Point) -> Option<NodeId>| {
            field(&arrivals[0].state)
                .filter(|&first| arrivals.iter().all(|arrival| field(&arrival.state) == Some(first)))
        };
        Point { state: agreed(|point| point.state), fresh: agreed(|point| point.fresh) }
    }

    fn open_loop(&mut self, cx: &mut Rewriter, header: BlockId, entry: Arrival<Point>) -> (Point, BlockId) {
        (Point::default(), cx.open_loop(header, &entry))
    }

    fn close_loop(
        &mut self,
        cx: &mut Rewriter,
        header: BlockId,
        new_header: BlockId,
        back_edges: Vec<Arrival<Point>>,
    ) -> Option<Arrival<Point>> {
        back_edges.iter().for_each(|arrival| cx.continue_loop((header, new_header), arrival, []));
        None
    }

    fn finish(&mut self, cx: &mut Rewriter) {
        let builder = &mut cx.builder;
        for (state, paths) in std::mem::take(&mut self.exits) {
            let nothing = builder.int(0);
            let cause = builder.join(paths, nothing);
            self.exit(builder, state, cause, None);
        }
    }
}
