//! Partial escape analysis.
//!
//! An allocation becomes a `Virtual` node, whose fields live in the state that flows along each path. It is allocated
//! after all just before a use that needs its address, on that path alone. When a value's constructor returns, the
//! value leaves the state and becomes an `Assemble` node: a pure tuple that can be copied, merged field by field and
//! given a pointer later. Merges and loops are in [`merge`].
//!
//! An identity object that has escaped on a rare path stays off the heap after that path rejoins. It is *undecided*:
//! its fields travel beside a pointer that is null until the escape, and a store tests that pointer. So does the
//! first load after anything that could have changed the object on the heap.

mod merge;
mod state;

use merge::{Merge, Merged, OpenLoop, Path, Plan, Slots};
use rustc_hash::FxHashMap;
use state::{Contents, ESCAPED_SHARE, Heap, Nesting, Object};

use crate::Bailout;
use crate::builder::{Arrival, Builder, Edge, Pass, Rewriter, Source, rewrite};
use crate::graph::{BlockId, Graph, Inputs, Liveness, stored_in_loop};
use crate::host::ClassId;
use crate::nodes::{Location, NodeId, Op, Placement, Stamp};
use crate::scalarize::{Sources, Specializer, expand_equality, expand_hash};

/// The longest array that is made virtual.
pub const MAX_ARRAY_LENGTH: i64 = 64;

/// How deeply assembled values may nest. Walks over them recurse.
const MAX_NESTING: u32 = 24;

pub fn eliminate_allocations(graph: &Graph, sources: Sources) -> Result<Graph, Bailout> {
    let source = Source::new(graph, sources.host)?;
    let may_hold_virtual = |&node: &NodeId| match graph[node].op {
        Op::Constant(_) | Op::Parameter(_) | Op::Returned => false,
        op => op.is_state() || graph[node].stamp.object().is_some(),
    };
    let liveness = Liveness::new(graph, &source.schedule, |node| Some(source.resolve(node)).filter(may_hold_virtual));
    let mut analysis = Analysis {
        sources,
        specializer: Specializer::new(&source, sources),
        liveness,
        nesting: Nesting::default(),
        slots: Slots::default(),
        plans: FxHashMap::default(),
    };
    rewrite(&source, &mut analysis, Heap::default())
}

struct Analysis<'a> {
    sources: Sources<'a>,
    specializer: Specializer<'a>,
    liveness: Liveness,
    nesting: Nesting,
    slots: Slots,
    /// What has been learnt about each loop. It outlasts the attempts at the loops around it, which keeps the number
    /// of attempts from multiplying with the depth.
    plans: FxHashMap<BlockId, Plan>,
}

impl Analysis<'_> {
    fn virtualize(
        &mut self,
        builder: &mut Builder,
        heap: &mut Heap,
        old: NodeId,
        class: ClassId,
        length: u32,
    ) -> NodeId {
        let object = state::placeholder(builder, self.slots.of_node(old), class, length);
        heap.insert(object, Object::Virtual(Contents::new(builder, class, length).into()));
        object
    }

    /// The entry of an object that an access names, if it can be told.
    fn entry(builder: &Builder, contents: &Contents, location: Location, address: &[NodeId]) -> Option<usize> {
        let index = match location {
            Location::Field(field) if contents.trace.is_some() && builder.host.holds_trace(field) => return None,
            Location::Field(field) => field.index as usize,
            _ => builder.graph.integer(*address.get(1)?)?.try_into().ok()?,
        };
        (index < contents.entries.len()).then_some(index)
    }

    /// Does to an object's contents what an operation would do to the object, if that can be told.
    fn simulate(&mut self, builder: &mut Builder, heap: &mut Heap, op: Op, operands: &[NodeId]) -> Option<NodeId> {
        let object = subject(op, operands)?;
        let contents = heap.get(object)?.last_contents()?;
        match (op, operands) {
            (Op::Load(access), address) => {
                Some(contents.value(builder, Self::entry(builder, contents, access.location, address)?))
            }
            (Op::Project(leaf), _) => Some(contents.value(builder, leaf.field?.index as usize)),
            (Op::Store(access) | Op::Initialize(access), &[value, ref address @ ..]) => {
                let index = Self::entry(builder, contents, access.location, address)?;
                heap.last_contents_mut(object)?.entries[index] = Some(value);
                Some(value)
            }
            (Op::Trace, &[_, frames]) => {
                heap.last_contents_mut(object)?.trace = Some(frames);
                Some(object)
            }
            (Op::Lock | Op::Unlock, _) => {
                let contents = heap.last_contents_mut(object)?;
                contents.locks = contents.locks.checked_add_signed(if op == Op::Lock { 1 } else { -1 })?;
                Some(object)
            }
            // The larva stays in the state: the constructor's callers still hold it.
            _ if builder.host.class(contents.class).is_concrete_value() => {
                let fields: Inputs = (0..contents.entries.len()).map(|index| contents.value(builder, index)).collect();
                let (tag, pointer) = (builder.int(1), builder.null());
                let value = builder.assemble(contents.class, tag, pointer, &fields);
                builder.graph.notes.derive(value, [object]);
                (self.nesting.of(&builder.graph, value).depth <= MAX_NESTING).then_some(value)
            }
            _ => {
                heap.last_contents_mut(object)?.is_larval = false;
                Some(object)
            }
        }
    }

    /// Translates an operation that neither allocates nor takes a state.
    fn operate(&mut self, builder: &mut Builder, heap: &mut Heap, old: Operation, operands: &[NodeId]) -> NodeId {
        let (Operation { op, stamp, .. }, mut followed) = (old, None);
        match subject(op, operands).and_then(|object| Some((object, heap.get(object)?.clone()))) {
            Some((_, Object::Virtual(_))) => {
                if let Some(result) = self.simulate(builder, heap, op, operands) {
                    return result;
                }
            }
            Some((object, Object::Undecided(contents, pointer))) => {
                let entry = match op {
                    Op::Load(access) => Self::entry(builder, &contents, access.location, operands),
                    _ => None,
                };
                return match entry.filter(|&index| !contents.is_stale || contents.is_settled(builder.host, index)) {
                    Some(index) => contents.value(builder, index),
                    None => {
                        let virtual_contents = Contents { is_stale: false, ..Contents::clone(&contents) };
                        let states =
                            [Object::Escaped(Some(contents), pointer), Object::Virtual(virtual_contents.into())];
                        self.operate_both_ways(builder, heap, old, operands, (object, states))
                    }
                };
            }
            // Following its stores and locks lets it merge with a path on which it is virtual.
            Some((object, _)) if op.placement() == Placement::Effect || op == Op::Trace => {
                followed = self.simulate(builder, heap, op, operands).map(|_| object);
            }
            _ => {}
        }

        let mut operands: Inputs = operands.into();
        if op == Op::Substitutable {
            let inside = self.nesting.placeholders(&builder.graph, operands.iter().copied());
            let undecided =
                inside.into_iter().filter(|&object| matches!(heap.get(object), Some(Object::Undecided(..))));
            heap.escape_all(builder, &mut self.nesting, &undecided.collect::<Vec<_>>());
        }
        operands.iter_mut().for_each(|operand| *operand = heap.resolve(builder, &mut self.nesting, *operand));
        if let (Op::Compare(_), &[x, y]) = (op, &operands[..])
            && let Some(same) =
                same_as_undecided(builder, heap, x, y).or_else(|| same_as_undecided(builder, heap, y, x))
        {
            return same;
        }
        let mut general = |builder: &mut Builder, operands: &[NodeId]| {
            let operands = heap.escape_all(builder, &mut self.nesting, operands);
            if op.placement() == Placement::Effect || matches!(op, Op::Fence(_)) {
                heap.disturb(builder.host, op, followed);
            }
            builder.build(op, &operands, stamp)
        };
        match (op, &operands[..]) {
            (Op::Substitutable, &[x, y]) => expand_equality(builder, x, y, &mut general),
            (Op::IdentityHash, &[x]) => expand_hash(builder, x, &mut general),
            (Op::CanStore, &[array, value]) if builder.object(array).exact => builder.can_store(array, value),
            // A virtual object's class is exact, and it is no other object, so every floating test on it folds.
            _ if op.placement() == Placement::Floating => builder.build(op, &operands, stamp),
            _ => general(builder, &operands),
        }
    }

    /// Branches on the pointer of an undecided object, and operates on it in each of its two states.
    fn operate_both_ways(
        &mut self,
        builder: &mut Builder,
        heap: &mut Heap,
        old: Operation,
        operands: &[NodeId],
        (object, states): (NodeId, [Object; 2]),
    ) -> NodeId {
        let exists = builder.is_not_null(states[0].pointer().expect("the state on the heap"));
        let arms = <[_; 2]>::from(builder.branch(exists, ESCAPED_SHARE));
        let (mut paths, is_effect) = (Vec::new(), old.op.placement() == Placement::Effect);
        for ((arm, state), share) in arms.into_iter().zip(states).zip([ESCAPED_SHARE, 1.0 - ESCAPED_SHARE]) {
            let (Some(edge), mut heap) = (arm, heap.clone()) else { continue };
            builder.resume(edge);
            // The merge must find nothing to allocate after an effect, which leaves no checkpoint. So the objects
            // inside one that is on the heap are settled there first.
            let inside = state.last_contents().filter(|_| state.has_escaped() && is_effect);
            let inside: Vec<_> =
                inside.iter().flat_map(|contents| contents.entries.iter().flatten().copied()).collect();
            let pointer = state.pointer();
            heap.insert(object, state);
            builder.on_account_of(&[object], pointer, |builder| heap.escape_all(builder, &mut self.nesting, &inside));
            let value = self.operate(builder, &mut heap, old, operands);
            let values = (old.stamp != Stamp::Void).then_some(value).into_iter().collect();
            let arrival = Arrival {
                edge: builder.suspend().expect("an access ends no path"),
                state: heap,
                values,
                from: BlockId::ENTRY,
            };
            paths.push(Path { arrival, frequency: share.into() });
        }
        builder.merge(&paths.iter().map(|path| path.arrival.edge).collect::<Vec<_>>());
        let live: Vec<_> = heap.objects().map(|(object, _)| object).collect();
        let results = &[(old.node, old.stamp)][..paths[0].arrival.values.len()];
        let merged = Merge::new(self.sources, &mut self.nesting, &mut self.slots, old.node, &mut paths, None)
            .following_effect(is_effect)
            .run(builder, results, &live);
        *heap = merged.heap;
        merged.values.first().copied().unwrap_or(object)
    }

    /// Merges paths into the builder's current block, which stands for an old one.
    fn merge_at(&mut self, cx: &mut Rewriter, block: BlockId, paths: &mut [Path]) -> Merged {
        let live: Vec<_> = self.liveness.live_in[block].iter().map(|&old| cx.value(old)).collect();
        let phis: Vec<_> = cx.old.phis(block).map(|phi| (phi, cx.old.phi_stamp(phi))).collect();
        let (site, plan) = (cx.old.graph[block].nodes[0], self.plans.get_mut(&block));
        let merged = Merge::new(self.sources, &mut self.nesting, &mut self.slots, site, paths, plan).run(
            &mut cx.builder,
            &phis,
            &live,
        );
        phis.iter().zip(&merged.values).for_each(|(&(phi, _), &value)| cx.define(phi, value));
        merged
    }
}

/// An old node.
#[derive(Clone, Copy)]
struct Operation {
    node: NodeId,
    op: Op,
    stamp: Stamp,
}

/// The object whose contents an operation reads or changes.
fn subject(op: Op, operands: &[NodeId]) -> Option<NodeId> {
    operands.get(op.subject()?).copied()
}

/// Whether `other` is the same as `object`, if that is undecided: only if it has escaped, and then by pointer.
fn same_as_undecided(builder: &mut Builder, heap: &Heap, object: NodeId, other: NodeId) -> Option<NodeId> {
    let pointer = heap.get(object)?.pointer().filter(|_| heap.get(other).is_none())?;
    let (exists, same) = (builder.is_not_null(pointer), builder.equal(pointer, other));
    Some(builder.and(exists, same))
}

fn path(cx: &Rewriter, arrival: Arrival<Heap>) -> Path {
    Path { frequency: cx.old.schedule.cfg.frequency[arrival.from], arrival }
}

impl Pass for Analysis<'_> {
    type State = Heap;
    type Loop = OpenLoop;

    fn node(&mut self, cx: &mut Rewriter, heap: &mut Heap, old: NodeId) -> NodeId {
        let (op, stamp, operands) = (cx.old.graph[old].op, cx.old.graph[old].stamp, cx.operands(old));
        let builder = &mut cx.builder;
        let length = |builder: &Builder| {
            builder.range(operands[0]).constant().filter(|length| (0..=MAX_ARRAY_LENGTH).contains(length))
        };
        match op {
            Op::Frame(_) => builder.build(op, &operands, stamp),
            // Stores to virtual objects are no effects any more, so an earlier checkpoint may still be good.
            Op::Checkpoint if !builder.needs_checkpoint() => operands[0],
            Op::Checkpoint => {
                let state = heap.snapshot(builder, &mut self.nesting, operands[0]);
                builder.checkpoint(state)
            }
            Op::Invoke(target, on_throw) => {
                let arguments = heap.escape_all(builder, &mut self.nesting, &operands[1..]);
                let state = heap.snapshot(builder, &mut self.nesting, operands[0]);
                heap.disturb(builder.host, op, None);
                let target = self.specializer.target(cx.old, builder, old, target, &arguments);
                builder.emit(Op::Invoke(target, on_throw), &[&[state], &arguments[..]].concat())
            }
            Op::New(class) => self.virtualize(builder, heap, old, class, 0),
            Op::NewArray(class) if let Some(length) = length(builder) => {
                self.virtualize(builder, heap, old, class, length as u32)
            }
            _ => self.operate(builder, heap, Operation { node: old, op, stamp }, &operands),
        }
    }

    fn merge(&mut self, cx: &mut Rewriter, block: BlockId, arrivals: Vec<Arrival<Heap>>) -> Heap {
        cx.builder.merge(&arrivals.iter().map(|arrival| arrival.edge).collect::<Vec<_>>());
        let mut paths: Vec<_> = arrivals.into_iter().map(|arrival| path(cx, arrival)).collect();
        self.merge_at(cx, block, &mut paths).heap
    }

    fn open_loop(&mut self, cx: &mut Rewriter, header: BlockId, mut entry: Arrival<Heap>) -> (Heap, OpenLoop) {
        let plan = self
            .plans
            .entry(header)
            .or_insert_with(|| Plan::new(stored_in_loop(cx.old.graph, &cx.old.schedule, header)));
        plan.phis.clear();
        cx.builder.extend(&mut entry.edge, |builder| {
            for (&object, &earlier) in &plan.escaping {
                if entry.state.get(object).is_some() {
                    let escape = |builder: &mut Builder| entry.state.escape(builder, &mut self.nesting, object);
                    builder.on_account_of(&[object], earlier, escape);
                }
            }
        });
        cx.builder.resume(entry.edge);
        let (new_header, mut entry) = (cx.builder.open_loop(), path(cx, entry));
        let assumed = self.merge_at(cx, header, std::slice::from_mut(&mut entry));
        (assumed.heap.clone(), OpenLoop { new_header, entry, assumed })
    }

    fn close_loop(
        &mut self,
        cx: &mut Rewriter,
        header: BlockId,
        open: OpenLoop,
        back_edges: Vec<Arrival<Heap>>,
    ) -> Option<Arrival<Heap>> {
        let mut paths: Vec<_> =
            [open.entry].into_iter().chain(back_edges.into_iter().map(|arrival| path(cx, arrival))).collect();
        cx.builder.resume(Edge(open.new_header));
        let found = self.merge_at(cx, header, &mut paths);
        cx.builder.resume(None);
        if found.heap != open.assumed.heap || found.values != open.assumed.values {
            let entry = paths.swap_remove(0).arrival;
            let escaped = entry
                .state
                .objects()
                .filter(|(_, state)| state.has_escaped())
                .map(|(object, state)| (object, state.pointer()));
            self.plans.entry(header).or_default().escaping.extend(escaped);
            return Some(entry);
        }
        for (index, path) in paths.iter().enumerate().skip(1) {
            let values = found.loop_phis.iter().map(|(phi, values)| (*phi, values[index]));
            cx.builder.continue_loop(open.new_header, path.arrival.edge, values);
        }
        None
    }
}
