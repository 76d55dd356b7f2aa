//! Lowers values to their leaves. Flat accesses and calls then move words, and `Assemble` and `Either` are left in
//! states only.
//!
//! Any other use of an assembled value needs a pointer. The pass tracks the pointer that each value came with or was
//! given, so a value is allocated at most once on a path, and not at all if it was on the heap before.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{Convention, Conventions, Ingredient, Passing, Receiver, Sources, expand_equality, expand_hash};
use crate::Bailout;
use crate::builder::{Arrival, Builder, Edge, Pass, Rewriter, Source, rewrite};
use crate::graph::{BlockId, Graph, Inputs, Liveness};
use crate::host::{ClassId, Constant, Storage};
use crate::nodes::{Access, Binary, NodeId, Op, Placement, Stamp};

pub fn lower_values(graph: &Graph, sources: Sources) -> Result<Graph, Bailout> {
    let Sources { host, conventions, entry } = sources;
    let source = Source::new(graph, host)?;
    let may_be_assembled = |&node: &NodeId| {
        graph.constant(node).is_none() && graph[node].stamp.object().is_some_and(|object| object.may_be_value(host))
    };
    let liveness = Liveness::new(graph, &source.schedule, |node| Some(source.resolve(node)).filter(may_be_assembled));
    let arguments = Receiver::new(&entry.parameters, None);
    rewrite(&source, &mut LowerValues { conventions, entry, arguments, liveness }, Pointers::default())
}

#[derive(Clone, Copy, PartialEq)]
struct Pointer {
    node: NodeId,
    /// Whether it is null only if the value is.
    is_certain: bool,
}

/// The pointers of assembled values, as far as they may have one.
#[derive(Clone, Default)]
struct Pointers(BTreeMap<NodeId, Pointer>);

impl Pointers {
    fn get(&self, builder: &mut Builder, value: NodeId) -> Pointer {
        match builder.graph[value].op {
            Op::Assemble(_) => {
                self.0.get(&value).copied().unwrap_or_else(|| Pointer { node: builder.null(), is_certain: false })
            }
            Op::Either(_) => {
                let parts = builder.graph[value].inputs.clone();
                let pointers: Inputs = parts.iter().map(|&part| self.get(builder, part).node).collect();
                Pointer { node: builder.first_pointer(&pointers), is_certain: false }
            }
            _ => Pointer { node: value, is_certain: true },
        }
    }

    fn offer(&mut self, value: NodeId, node: NodeId) {
        self.0.entry(value).or_insert(Pointer { node, is_certain: false });
    }

    /// Gives the pointers of these values on the paths that the builder has just merged.
    fn merged(builder: &mut Builder, paths: &[&Pointers], values: impl IntoIterator<Item = NodeId>) -> Pointers {
        let known = values.into_iter().filter(|value| paths.iter().any(|path| path.0.contains_key(value)));
        let merge = |value| {
            let pointers: Vec<_> = paths.iter().map(|path| path.get(builder, value)).collect();
            let node = builder.phi(&pointers.iter().map(|pointer| pointer.node).collect::<Inputs>());
            (value, Pointer { node, is_certain: pointers.iter().all(|pointer| pointer.is_certain) })
        };
        Pointers(known.map(merge).collect())
    }

    /// The value as a pointer, allocated now if it must be.
    fn materialize(&mut self, builder: &mut Builder, value: NodeId) -> NodeId {
        let class = match builder.graph[value].op {
            Op::Assemble(class) => class,
            Op::Either(_) => {
                let pointers = self.materialize_all(builder, &builder.graph[value].inputs.clone());
                return builder.first_pointer(&pointers);
            }
            _ => return value,
        };
        let cached = self.get(builder, value);
        if cached.is_certain {
            return cached.node;
        }
        let mut arms: Vec<(Edge, Pointers)> = Vec::new();
        let (has_pointer, is_null) = (builder.is_not_null(cached.node), builder.is_null(value));
        for is_settled in [has_pointer, is_null] {
            let (settled, open) = builder.branch(is_settled, 0.3);
            arms.extend(settled.map(|edge| (edge, self.clone().with(value, cached.node))));
            builder.resume(open);
        }
        if builder.is_reachable() {
            let object = self.allocate(builder, value, class);
            arms.extend(builder.suspend().map(|edge| (edge, std::mem::take(self).with(value, object))));
        }
        builder.merge(&arms.iter().map(|&(edge, _)| edge).collect::<Vec<_>>());
        // The last arm knows the most: it may have allocated values inside this one.
        match arms.as_mut_slice() {
            [] => {}
            [(_, only)] => *self = std::mem::take(only),
            [.., (_, last)] => {
                let values: Vec<_> = last.0.keys().copied().collect();
                *self =
                    Pointers::merged(builder, &arms.iter().map(|(_, pointers)| pointers).collect::<Vec<_>>(), values);
            }
        }
        self.get(builder, value).node
    }

    fn with(mut self, value: NodeId, node: NodeId) -> Self {
        self.0.insert(value, Pointer { node, is_certain: true });
        self
    }

    fn allocate(&mut self, builder: &mut Builder, value: NodeId, class: ClassId) -> NodeId {
        let (info, mut stores) = (builder.host.class(class), Vec::new());
        for (index, field) in builder.value_fields(value, class).into_iter().enumerate() {
            stores.extend(self.words_to_store(builder, Access::field(builder.host, info.field_id(index)), field));
        }
        let object = builder.new_instance(class);
        builder.blame(object, value, |_| Vec::new());
        for (access, word) in stores {
            builder.initialize(access, word, &[object]);
        }
        builder.initialized(object)
    }

    /// The stores of single words that make up a store. Whatever they need is allocated before the first.
    fn words_to_store(&mut self, builder: &mut Builder, access: Access, value: NodeId) -> Vec<(Access, NodeId)> {
        let Storage::Flat(class) = access.storage else { return vec![(access, self.materialize(builder, value))] };
        let mut leaves = Vec::new();
        builder.flat_leaves(value, class, access.offset, &mut leaves);
        leaves.into_iter().map(|(leaf, word)| (access.narrowed(leaf), self.materialize(builder, word))).collect()
    }

    fn materialize_all(&mut self, builder: &mut Builder, values: &[NodeId]) -> Inputs {
        values.iter().map(|&value| self.materialize(builder, value)).collect()
    }

    fn receive(&mut self, builder: &mut Builder, receiver: &mut Receiver, index: usize, stamp: Stamp) -> NodeId {
        let value = receiver.value(builder, index, stamp);
        receiver.pointers.drain(..).for_each(|(value, pointer)| self.offer(value, pointer));
        value
    }

    /// The words in which values travel.
    fn send(&mut self, builder: &mut Builder, passing: &Passing, values: &[NodeId]) -> Inputs {
        let mut words: Inputs = passing.recipe.words.iter().map(|&kind| builder.zero(kind)).collect();
        let mut work: Vec<_> = passing.values.iter().copied().zip(values.iter().copied()).rev().collect();
        let (mut pointers, mut shared_pointers) = (Vec::new(), Vec::new());
        while let Some((ingredient, value)) = work.pop() {
            match ingredient {
                Ingredient::Word(word) => words[word as usize] = self.materialize(builder, value),
                Ingredient::Bit(word, bit) => {
                    let shifted = builder.with(Binary::Shl, value, bit.into());
                    words[word as usize] = builder.binary(Binary::Or, words[word as usize], shifted);
                }
                Ingredient::Object(index) => {
                    let object = &passing.recipe.objects[index as usize];
                    work.push((object.tag, builder.is_not_null(value)));
                    work.extend(object.fields.iter().copied().zip(builder.value_fields(value, object.class)));
                    pointers.push((object.pointer, value));
                }
                Ingredient::Choice(index) => {
                    let choice = &passing.recipe.choices[index as usize];
                    let sorted = builder.sort_by_class(value, passing.recipe.classes(index));
                    let other = builder.except(sorted, passing.recipe.classes(index));
                    self.materialize(builder, other);
                    work.extend(choice.values.iter().map(|&(class, part)| (part, builder.cast_or_null(sorted, class))));
                    shared_pointers.push((choice.other, value));
                }
                Ingredient::Bits(_) | Ingredient::Constant(_) => {}
            }
        }
        for (pointer, value) in pointers.into_iter().chain(shared_pointers) {
            if let Ingredient::Word(word) = pointer {
                words[word as usize] = self.get(builder, value).node;
            }
        }
        words
    }
}

struct LowerValues<'a> {
    conventions: &'a Conventions,
    entry: &'a Convention,
    arguments: Receiver<'a>,
    liveness: Liveness,
}

impl LowerValues<'_> {
    /// The assembled values that are live into a block, with those inside them.
    fn live_values(&self, cx: &Rewriter, block: BlockId) -> Vec<NodeId> {
        let graph = &cx.builder.graph;
        let mut work: Vec<_> = self.liveness.live_in[block].iter().map(|&old| cx.value(old)).collect();
        let (mut seen, mut values) = (FxHashSet::default(), Vec::new());
        while let Some(value) = work.pop() {
            if graph[value].op.is_tuple() && seen.insert(value) {
                values.extend(matches!(graph[value].op, Op::Assemble(_)).then_some(value));
                work.extend(&graph[value].inputs);
            }
        }
        values
    }

    /// A phi that is left takes pointers.
    fn materialize_phi_values(builder: &mut Builder, arrival: &mut Arrival<Pointers>) {
        builder.resume(arrival.edge);
        let materialize = |builder: &mut Builder| arrival.state.materialize_all(builder, &arrival.values);
        arrival.values = builder.on_account_of(&arrival.values, [], materialize);
        arrival.edge = builder.suspend().expect("materializing ends no path");
    }
}

impl Pass for LowerValues<'_> {
    type State = Pointers;
    /// The new header, and the phi for each value's pointer.
    type Loop = (BlockId, Vec<(NodeId, NodeId)>);

    const EXPANDS_FLAT_FIELDS: bool = true;

    fn node(&mut self, cx: &mut Rewriter, pointers: &mut Pointers, old: NodeId) -> NodeId {
        let (op, stamp, mut operands) = (cx.old.graph[old].op, cx.old.graph[old].stamp, cx.operands(old));
        let builder = &mut cx.builder;
        if let Some(object) = op.subject().and_then(|index| operands.get_mut(index)) {
            *object = builder.identity_part(*object);
        }
        let mut general = |builder: &mut Builder, operands: &[NodeId]| {
            let operands = pointers.materialize_all(builder, operands);
            builder.build(op, &operands, stamp)
        };
        match (op, &operands[..]) {
            (Op::Substitutable, &[x, y]) => expand_equality(builder, x, y, &mut general),
            (Op::IdentityHash, &[x]) => expand_hash(builder, x, &mut general),
            (Op::Parameter(index), _) => pointers.receive(builder, &mut self.arguments, index.into(), stamp),
            (Op::Returned, &[invoke]) => {
                let Op::Invoke(target, _) = builder.graph[invoke].op else { unreachable!("only calls return") };
                let convention = self.conventions.of(builder.host, target);
                pointers.receive(builder, &mut Receiver::new(&convention.result, Some(invoke)), 0, stamp)
            }
            (Op::Invoke(target, _), &[state, ref arguments @ ..]) => {
                let mut words =
                    pointers.send(builder, &self.conventions.of(builder.host, target).parameters, arguments);
                words.insert(0, state);
                builder.emit(op, &words)
            }
            (Op::Return, result) => {
                let words = pointers.send(builder, &self.entry.result, result);
                builder.emit(op, &words)
            }
            (Op::Load(access @ Access { storage: Storage::Flat(class), .. }), address) => {
                builder.read_flat(class, access.offset, &mut |builder, leaf| {
                    builder.fixed(Op::Load(access.narrowed(leaf)), address, Stamp::of_leaf(builder.host, leaf))
                })
            }
            (Op::Store(access) | Op::Initialize(access), &[value, ref address @ ..]) => {
                for (access, word) in pointers.words_to_store(builder, access, value) {
                    match op {
                        Op::Store(_) => builder.store(access, word, address),
                        _ => builder.initialize(access, word, address),
                    }
                }
                value
            }
            (Op::Assemble(class), &[tag, pointer, ref fields @ ..]) => {
                let null = builder.null();
                let value = builder.assemble(class, tag, null, fields);
                // What looked like a pointer to an earlier phase may have folded to an assembled value since.
                let pointer = pointers.get(builder, pointer).node;
                if builder.graph.constant(pointer) != Some(Constant::Null) {
                    pointers.offer(value, pointer);
                }
                value
            }
            (Op::CachedPointer, &[value]) => pointers.get(builder, value).node,
            // Every floating operation folds on an assembled value, or else describes it.
            _ if op.placement() == Placement::Floating => builder.build(op, &operands, stamp),
            _ => general(builder, &operands),
        }
    }

    fn merge(&mut self, cx: &mut Rewriter, block: BlockId, mut arrivals: Vec<Arrival<Pointers>>) -> Pointers {
        arrivals.iter_mut().for_each(|arrival| Self::materialize_phi_values(&mut cx.builder, arrival));
        cx.merge(block, &arrivals);
        let values = self.live_values(cx, block);
        Pointers::merged(&mut cx.builder, &arrivals.iter().map(|arrival| &arrival.state).collect::<Vec<_>>(), values)
    }

    fn open_loop(
        &mut self,
        cx: &mut Rewriter,
        header: BlockId,
        mut entry: Arrival<Pointers>,
    ) -> (Pointers, Self::Loop) {
        Self::materialize_phi_values(&mut cx.builder, &mut entry);
        let new_header = cx.open_loop(header, &entry);
        let (mut pointers, mut phis) = (Pointers::default(), Vec::new());
        for value in self.live_values(cx, header) {
            let mut pointer = entry.state.get(&mut cx.builder, value);
            if !pointer.is_certain {
                let stamp = cx.builder.graph[value].stamp.object().expect("a value").or_null();
                pointer.node = cx.builder.new_phi(&[pointer.node], Stamp::Object(stamp));
                phis.push((value, pointer.node));
            }
            pointers.0.insert(value, pointer);
        }
        (pointers, (new_header, phis))
    }

    fn close_loop(
        &mut self,
        cx: &mut Rewriter,
        header: BlockId,
        (new_header, phis): Self::Loop,
        back_edges: Vec<Arrival<Pointers>>,
    ) -> Option<Arrival<Pointers>> {
        for mut arrival in back_edges {
            Self::materialize_phi_values(&mut cx.builder, &mut arrival);
            let added: Vec<_> =
                phis.iter().map(|&(value, phi)| (phi, arrival.state.get(&mut cx.builder, value).node)).collect();
            cx.continue_loop((header, new_header), &arrival, added);
        }
        None
    }
}
