//! Runs most trips of a simple array loop in 128-bit vectors, in front of the loop itself, which does the rest.
//!
//! A value is as many vectors as it takes to hold one lane for each trip of a batch, so the loop is unrolled too, and
//! its values may have several widths. Narrow integers are widened to `int`, as they are in the graph. Each lane gets
//! the operations that its trip would, so results are exact; floating-point sums, whose order matters, stay scalar.

mod plan;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{BlockArg, ConstantData, Endianness, InstBuilder, MemFlagsData, Type, Value, types};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use self::plan::Plan;
use super::memory::FLAGS;
use super::translate::{Translator, type_of};
use crate::graph::BlockId;
use crate::host::{Primitive, Storage};
use crate::nodes::{Access, Binary, NodeId, Op, Unary};

const VECTOR_BYTES: u32 = 16;

/// The trips that run at once, which fill a vector with bytes.
const BATCH: u32 = VECTOR_BYTES;

/// The vectors that hold a value of each trip of a batch.
type Lanes = SmallVec<[Value; 8]>;

fn vector_of(lane: Type) -> Type {
    lane.by(VECTOR_BYTES / lane.bytes()).expect("a vector type")
}

fn vector_in_memory(storage: Storage) -> Type {
    vector_of(match storage {
        Storage::Primitive(Primitive::Byte) => types::I8,
        Storage::Primitive(Primitive::Char | Primitive::Short) => types::I16,
        _ => type_of(storage.kind()),
    })
}

struct Vectorizer<'t, 'a> {
    translator: &'t mut Translator<'a>,
    plan: &'t Plan,
    lanes: FxHashMap<NodeId, Lanes>,
    /// For each access, its array and the index at the start of a batch, less the counter.
    addresses: FxHashMap<NodeId, [Value; 2]>,
}

impl Translator<'_> {
    /// Takes the values with which a loop starts, and puts in those with which its phis go on after the batches.
    pub(super) fn run_batches(&mut self, header: BlockId, plan: &Plan, values: &mut [(NodeId, Value)]) {
        let graph = self.graph;
        let (phis, entry): (Vec<_>, Vec<_>) =
            values.iter().copied().filter(|&(node, _)| self.schedule.block_of[node] == header).unzip();
        if phis.len() < self.schedule.phis[header].len() {
            return;
        }
        let position = |phi| phis.iter().position(|&other| other == phi).expect("a phi of the header");
        let [prepare, batch, finish, done] = [(); 4].map(|()| self.function.create_block());
        let first = entry[position(plan.counter)];
        let limit = self.value(plan.limit);
        let [wide_first, wide_limit] = [first, limit].map(|x| self.function.ins().sextend(types::I64, x));
        let trips = self.function.ins().isub(wide_limit, wide_first);
        let mut is_safe = self.function.ins().icmp_imm_u(IntCC::SignedGreaterThanOrEqual, trips, i64::from(BATCH));
        for &arrays in &plan.distinct {
            let [x, y] = arrays.map(|array| self.value(array));
            let differ = self.function.ins().icmp(IntCC::NotEqual, x, y);
            is_safe = self.function.ins().band(is_safe, differ);
        }
        let unchanged: Vec<_> = entry.iter().copied().map(BlockArg::Value).collect();
        self.function.ins().brif(is_safe, prepare, &[], done, &unchanged);

        self.function.switch_to_block(prepare);
        let mut vectorizer =
            Vectorizer { translator: self, plan, lanes: FxHashMap::default(), addresses: FxHashMap::default() };
        vectorizer.prepare();
        let function = &mut vectorizer.translator.function;
        let batched = function.ins().ireduce(types::I32, trips);
        let batched = function.ins().band_imm_u(batched, i64::from(!(BATCH - 1)));
        let end = function.ins().iadd(first, batched);
        let (counter, mut arguments) = (function.append_block_param(batch, types::I32), vec![first]);
        let mut partials = Vec::new();
        for reduction in &plan.reductions {
            let start = entry[position(reduction.phi)];
            let lane = function.func.dfg.value_type(start);
            // The other operations take their start any number of times.
            let neutral =
                if matches!(reduction.op, Binary::Add | Binary::Xor) { function.ins().iconst(lane, 0) } else { start };
            arguments.push(function.ins().splat(vector_of(lane), neutral));
            partials.push(function.append_block_param(batch, vector_of(lane)));
        }
        function.ins().jump(batch, &arguments.into_iter().map(BlockArg::Value).collect::<Vec<_>>());

        function.switch_to_block(batch);
        plan.nodes.iter().for_each(|&node| vectorizer.node(node, counter));
        for (partial, reduction) in partials.iter_mut().zip(&plan.reductions) {
            let (op, kind, lanes) =
                (reduction.op, graph.kind(reduction.phi), vectorizer.lanes[&reduction.operand].clone());
            let all = lanes.into_iter().chain([*partial]);
            *partial = all.reduce(|x, y| vectorizer.translator.combine(op, kind, x, y)).expect("a vector");
        }
        let next = self.function.ins().iadd_imm_u(counter, i64::from(BATCH));
        let again = self.function.ins().icmp(IntCC::NotEqual, next, end);
        let arguments: Vec<_> = [next].iter().chain(&partials).copied().map(BlockArg::Value).collect();
        self.function.ins().brif(again, batch, &arguments, finish, &[]);

        self.function.switch_to_block(finish);
        let mut results = entry.to_vec();
        results[position(plan.counter)] = end;
        for (partial, reduction) in partials.into_iter().zip(&plan.reductions) {
            let result = &mut results[position(reduction.phi)];
            for lane in 0..self.function.func.dfg.value_type(partial).lane_count() {
                let part = self.function.ins().extractlane(partial, lane as u8);
                *result = self.combine(reduction.op, graph.kind(reduction.phi), *result, part);
            }
        }
        self.function.ins().jump(done, &results.into_iter().map(BlockArg::Value).collect::<Vec<_>>());

        self.function.switch_to_block(done);
        for (phi, value) in values.iter_mut().filter(|(node, _)| phis.contains(node)) {
            *value = self.function.append_block_param(done, type_of(graph.kind(*phi)));
        }
    }
}

impl Vectorizer<'_, '_> {
    /// Works out what is the same in all batches.
    fn prepare(&mut self) {
        let translator = &mut *self.translator;
        for &node in &self.plan.invariants {
            let (value, lane) = (translator.value(node), type_of(translator.graph.kind(node)));
            let vector = translator.function.ins().splat(vector_of(lane), value);
            self.lanes.insert(node, Lanes::from_elem(vector, lane.bytes() as usize));
        }

        for (node, element) in &self.plan.elements {
            let terms: Vec<_> = element.terms.iter().map(|&term| translator.value(term)).collect();
            let zero = translator.function.ins().iconst(types::I32, 0);
            let offset = terms.into_iter().fold(zero, |sum, term| translator.function.ins().iadd(sum, term));
            self.addresses.insert(*node, [translator.value(element.array), offset]);
        }
    }

    fn node(&mut self, node: NodeId, counter: Value) {
        let graph = self.translator.graph;
        let lanes = |index: usize| self.lanes[&graph[node].inputs[index]].clone();
        let result = match graph[node].op {
            Op::Phi => self.count_from(counter),
            Op::Load(access) => self.load(node, access, counter),
            Op::Store(access) => return self.store(node, access, lanes(0), counter),
            Op::Unary(Unary::Convert(to)) => self.convert(lanes(0), to),
            Op::Unary(op) => {
                let kind = graph.kind(node);
                lanes(0).into_iter().map(|x| self.translator.apply(op, kind, x)).collect()
            }
            Op::Binary(op) => {
                let (xs, kind) = (lanes(0), graph.kind(node));
                let ys = match op.is_shift() {
                    true => Lanes::from_elem(self.translator.value(graph[node].inputs[1]), xs.len()),
                    false => lanes(1),
                };
                xs.into_iter().zip(ys).map(|(x, y)| self.translator.combine(op, kind, x, y)).collect()
            }
            Op::Compare(condition) => {
                let (pairs, kind) = (lanes(0).into_iter().zip(lanes(1)), graph.kind(graph[node].inputs[0]));
                let ones = pairs.map(|(x, y)| {
                    let mask = self.translator.relate(condition, kind, x, y);
                    self.translator.function.ins().ineg(mask)
                });
                ones.collect()
            }
            Op::Select => {
                let (ones, choices) = (lanes(0), lanes(1).into_iter().zip(lanes(2)));
                let function = &mut self.translator.function;
                let selected = ones.into_iter().zip(choices).map(|(one, (x, y))| {
                    let mask = function.ins().ineg(one);
                    function.ins().bitselect(mask, x, y)
                });
                selected.collect()
            }
            op => unreachable!("{} is in no plan", op.mnemonic()),
        };
        self.lanes.insert(node, result);
    }

    fn count_from(&mut self, counter: Value) -> Lanes {
        let function = &mut self.translator.function;
        let first = function.ins().splat(types::I32X4, counter);
        let steps: Vec<u8> = (0..BATCH).flat_map(u32::to_le_bytes).collect();
        let lanes = steps.chunks(VECTOR_BYTES as usize).map(|steps| {
            let steps = function.func.dfg.constants.insert(ConstantData::from(steps));
            let steps = function.ins().vconst(types::I32X4, steps);
            function.ins().iadd(first, steps)
        });
        lanes.collect()
    }

    /// The address of a batch's elements, and the offset of each vector of them.
    fn place(&mut self, node: NodeId, access: Access, counter: Value) -> (Value, impl Iterator<Item = i32> + use<>) {
        let [array, offset] = self.addresses[&node];
        let is_counter = self.plan.elements.iter().any(|(other, element)| *other == node && element.terms.is_empty());
        let index = if is_counter { counter } else { self.translator.function.ins().iadd(counter, offset) };
        let offsets = (0..access.stride).map(move |vector| (access.offset + vector * VECTOR_BYTES) as i32);
        (self.translator.indexed(array, index, access.stride), offsets)
    }

    fn load(&mut self, node: NodeId, access: Access, counter: Value) -> Lanes {
        let (address, offsets) = self.place(node, access, counter);
        let ty = vector_in_memory(access.storage);
        let mut lanes: Lanes =
            offsets.map(|offset| self.translator.function.ins().load(ty, FLAGS, address, offset)).collect();
        while lanes.len() < types::I32.bytes() as usize {
            lanes = self.widen(lanes, access.storage != Storage::Primitive(Primitive::Char));
        }
        lanes
    }

    fn store(&mut self, node: NodeId, access: Access, mut lanes: Lanes, counter: Value) {
        let (address, offsets) = self.place(node, access, counter);
        while lanes.len() > access.stride as usize {
            lanes = self.narrow(lanes);
        }
        for (vector, offset) in lanes.into_iter().zip(offsets) {
            self.translator.function.ins().store(FLAGS, vector, address, offset);
        }
    }

    fn widen(&mut self, lanes: Lanes, is_signed: bool) -> Lanes {
        let function = &mut self.translator.function;
        let halves = lanes.into_iter().flat_map(|x| match is_signed {
            true => [function.ins().swiden_low(x), function.ins().swiden_high(x)],
            false => [function.ins().uwiden_low(x), function.ins().uwiden_high(x)],
        });
        halves.collect()
    }

    /// Keeps the low half of each lane.
    fn narrow(&mut self, lanes: Lanes) -> Lanes {
        let (function, width) = (&mut self.translator.function, lanes.len() as u8);
        let kept: Vec<u8> = (0..2 * VECTOR_BYTES as u8).filter(|byte| byte % width < width / 2).collect();
        let (kept, order) =
            (function.func.dfg.immediates.push(kept.into()), MemFlagsData::new().with_endianness(Endianness::Little));
        let ty = vector_of(Type::int_with_byte_size((width / 2).into()).expect("an integer type"));
        let pairs = lanes.chunks(2).map(|pair| {
            let [x, y] = [pair[0], pair[1]].map(|vector| function.ins().bitcast(types::I8X16, order, vector));
            let bytes = function.ins().shuffle(x, y, kept);
            function.ins().bitcast(ty, order, bytes)
        });
        pairs.collect()
    }

    /// Converts integers.
    fn convert(&mut self, lanes: Lanes, to: Primitive) -> Lanes {
        match to {
            Primitive::Long => return self.widen(lanes, true),
            Primitive::Int => return self.narrow(lanes),
            _ => {}
        }
        let (function, unused_bits) = (&mut self.translator.function, i64::from(32 - 8 * to.size()));
        let converted = lanes.into_iter().map(|x| match to {
            Primitive::Float => function.ins().fcvt_from_sint(types::F32X4, x),
            _ => {
                let high = function.ins().ishl_imm_u(x, unused_bits);
                let ins = function.ins();
                if to == Primitive::Char {
                    ins.ushr_imm_u(high, unused_bits)
                } else {
                    ins.sshr_imm_u(high, unused_bits)
                }
            }
        });
        converted.collect()
    }
}
