//! Partial escape analysis.
//!
//! An allocation becomes a `Virtual` node, whose fields live in the state that flows along each path. It is allocated
//! after all just before a use that needs its address, on that path alone. When a value's constructor returns, the
//! value leaves the state and becomes an `Assemble` node: a pure tuple that can be copied, merged field by field and
//! given a pointer later. Merges and loops are in [`merge`].

mod merge;
mod state;

use merge::{Merge, OpenLoop, Plan, Slots};
use rustc_hash::FxHashMap;
use state::{Contents, Heap, Nesting, Object};

use crate::Bailout;
use crate::builder::{Arrival, Builder, Pass, Rewriter, Source, rewrite};
use crate::graph::{BlockId, Graph, Inputs, Liveness, stored_in_loop};
use crate::host::{ClassId, Host};
use crate::nodes::{Location, NodeId, Op, Placement};
use crate::scalarize::{expand_equality, expand_hash};

/// The longest array that is made virtual.
const MAX_ARRAY_LENGTH: i64 = 64;

/// How deeply assembled values may nest. Walks over them recurse.
const MAX_NESTING: u32 = 24;

pub fn eliminate_allocations(graph: &Graph, host: &dyn Host) -> Result<Graph, Bailout> {
    let source = Source::new(graph, host)?;
    let may_hold_virtual = |&node: &NodeId| match graph[node].op {
        Op::Constant(_) | Op::Parameter(_) | Op::Returned => false,
        op => op.is_state() || graph[node].stamp.object().is_some(),
    };
    let liveness = Liveness::new(graph, &source.schedule, |node| Some(source.resolve(node)).filter(may_hold_virtual));
    let mut analysis =
        Analysis { liveness, nesting: Nesting::default(), slots: Slots::default(), plans: FxHashMap::default() };
    rewrite(&source, &mut analysis, Heap::default())
}

struct Analysis {
    liveness: Liveness,
    nesting: Nesting,
    slots: Slots,
    /// What has been learnt about each loop. It outlasts the attempts at the loops around it, which keeps the number
    /// of attempts from multiplying with the depth.
    plans: FxHashMap<BlockId, Plan>,
}

impl Analysis {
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

    /// The entry of a virtual object that an access names, if it can be told.
    fn entry(builder: &Builder, heap: &Heap, location: Location, address: &[NodeId]) -> Option<usize> {
        let contents = heap.contents(*address.first()?)?;
        let index = match location {
            Location::Field(field) => field.index as usize,
            _ => builder.graph.integer(*address.get(1)?)?.try_into().ok()?,
        };
        (index < contents.entries.len()).then_some(index)
    }

    /// What becomes of an operation on a virtual object, if it can do without the object.
    fn simulate(&mut self, builder: &mut Builder, heap: &mut Heap, op: Op, operands: &[NodeId]) -> Option<NodeId> {
        match (op, operands) {
            (Op::Load(access), address) => {
                let index = Self::entry(builder, heap, access.location, address)?;
                Some(heap.contents(address[0])?.value(builder, index))
            }
            (Op::Project(leaf), &[object]) => Some(heap.contents(object)?.value(builder, leaf.field?.index as usize)),
            (Op::Store(access) | Op::Initialize(access), &[value, ref address @ ..]) => {
                let index = Self::entry(builder, heap, access.location, address)?;
                heap.contents_mut(address[0])?.entries[index] = Some(value);
                Some(value)
            }
            (Op::Lock | Op::Unlock, &[object]) => {
                let contents = heap.contents_mut(object)?;
                contents.locks = contents.locks.checked_add_signed(if op == Op::Lock { 1 } else { -1 })?;
                Some(object)
            }
            (Op::Initialized, &[object]) => {
                let contents = heap.contents_mut(object)?;
                if !builder.host.class(contents.class).is_concrete_value() {
                    contents.is_larval = false;
                    return Some(object);
                }
                // The larva stays in the state: the constructor's callers still hold it.
                let fields: Inputs = (0..contents.entries.len()).map(|index| contents.value(builder, index)).collect();
                let (tag, pointer) = (builder.int(1), builder.null());
                let value = builder.assemble(contents.class, tag, pointer, &fields);
                (self.nesting.of(&builder.graph, value).depth <= MAX_NESTING).then_some(value)
            }
            (Op::CanStore, &[array, value]) if builder.object(array).exact => Some(builder.can_store(array, value)),
            _ => None,
        }
    }

    fn live_values(&self, cx: &Rewriter, block: BlockId) -> Vec<NodeId> {
        self.liveness.live_in[block].iter().map(|&old| cx.value(old)).collect()
    }
}

impl Pass for Analysis {
    type State = Heap;
    type Loop = OpenLoop;

    fn node(&mut self, cx: &mut Rewriter, heap: &mut Heap, old: NodeId) -> NodeId {
        let (op, stamp, mut operands) = (cx.old.graph[old].op, cx.old.graph[old].stamp, cx.operands(old));
        let builder = &mut cx.builder;
        match op {
            Op::Frame(_) => return builder.build(op, &operands, stamp),
            // Stores to virtual objects are no effects any more, so an earlier checkpoint may still be good.
            Op::Checkpoint if !builder.needs_checkpoint() => return operands[0],
            Op::Checkpoint => {
                let state = heap.snapshot(builder, &mut self.nesting, operands[0]);
                return builder.checkpoint(state);
            }
            Op::Invoke(..) => {
                let arguments = heap.escape_all(builder, &mut self.nesting, &operands[1..]);
                let state = heap.snapshot(builder, &mut self.nesting, operands[0]);
                return builder.emit(op, &[&[state], &arguments[..]].concat());
            }
            Op::New(class) => return self.virtualize(builder, heap, old, class, 0),
            Op::NewArray(class) => {
                if let Some(length @ 0..=MAX_ARRAY_LENGTH) = builder.range(operands[0]).constant() {
                    return self.virtualize(builder, heap, old, class, length as u32);
                }
            }
            _ => {}
        }
        operands.iter_mut().for_each(|operand| *operand = heap.resolve(builder, &mut self.nesting, *operand));
        if let Some(result) = self.simulate(builder, heap, op, &operands) {
            return result;
        }
        let mut general = |builder: &mut Builder, operands: &[NodeId]| {
            let operands = heap.escape_all(builder, &mut self.nesting, operands);
            builder.build(op, &operands, stamp)
        };
        match (op, &operands[..]) {
            (Op::Substitutable, &[x, y]) => expand_equality(builder, x, y, &mut general),
            (Op::IdentityHash, &[x]) => expand_hash(builder, x, &mut general),
            // A virtual object's class is exact, and it is no other object, so every floating test on it folds.
            _ if op.placement() == Placement::Floating => builder.build(op, &operands, stamp),
            _ => general(builder, &operands),
        }
    }

    fn merge(&mut self, cx: &mut Rewriter, block: BlockId, mut arrivals: Vec<Arrival<Heap>>) -> Heap {
        cx.builder.merge(&arrivals.iter().map(|arrival| arrival.edge).collect::<Vec<_>>());
        let live = self.live_values(cx, block);
        Merge::new(&mut self.nesting, &mut self.slots, block, &mut arrivals, None).run(cx, &live).heap
    }

    fn open_loop(&mut self, cx: &mut Rewriter, header: BlockId, mut entry: Arrival<Heap>) -> (Heap, OpenLoop) {
        let live = self.live_values(cx, header);
        let plan = self
            .plans
            .entry(header)
            .or_insert_with(|| Plan::new(stored_in_loop(cx.old.graph, &cx.old.schedule, header)));
        cx.builder.resume(entry.edge);
        for &object in &plan.escaping {
            if entry.state.contents(object).is_some() {
                entry.state.escape(&mut cx.builder, &mut self.nesting, object);
            }
        }
        let new_header = cx.builder.open_loop();
        plan.phis.clear();
        let arrivals = std::slice::from_mut(&mut entry);
        let assumed = Merge::new(&mut self.nesting, &mut self.slots, header, arrivals, Some(plan)).run(cx, &live);
        (assumed.heap.clone(), OpenLoop { new_header, entry, assumed })
    }

    fn close_loop(
        &mut self,
        cx: &mut Rewriter,
        header: BlockId,
        open: OpenLoop,
        back_edges: Vec<Arrival<Heap>>,
    ) -> Option<Arrival<Heap>> {
        let live = self.live_values(cx, header);
        let plan = self.plans.get_mut(&header).expect("the plan of an open loop");
        let mut arrivals: Vec<_> = [open.entry].into_iter().chain(back_edges).collect();
        cx.builder.resume(crate::builder::Edge(open.new_header));
        let found = Merge::new(&mut self.nesting, &mut self.slots, header, &mut arrivals, Some(plan)).run(cx, &live);
        cx.builder.resume(None);
        if found.heap != open.assumed.heap || found.values != open.assumed.values {
            plan.escaping.extend(arrivals[0].state.escaped());
            return Some(arrivals.swap_remove(0));
        }
        for (index, arrival) in arrivals.iter().enumerate().skip(1) {
            let values = found.loop_phis.iter().map(|(phi, values)| (*phi, values[index]));
            cx.builder.continue_loop(open.new_header, arrival.edge, values);
        }
        None
    }
}
