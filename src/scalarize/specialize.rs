//! Specializes hot calls for the value classes that pass through their erased types.
//!
//! An argument's class is known where it is at hand as fields. A result's is guessed from the casts that follow the
//! call, and any other class still comes back as a pointer. The callee gets an entry of its own for each such
//! convention, in which the classes are known, so what it passes on is specialized in turn.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Ingredient, Sources, alternatives, least_leaves};
use crate::builder::{Builder, Source};
use crate::host::{ClassId, FieldId, Host, MethodId, Storage};
use crate::nodes::{Erased, ErasedSlot, Leaf, NodeId, Op, Specialized, Target};

/// A call is worth an entry of its own if it runs this often for each entry to the compilation, or for each run of
/// its hottest block.
const HOT_SHARE: f64 = 0.05;

/// An argument that is made this much less often than it is passed may as well be allocated once.
const REUSE_SHARE: f64 = 0.25;

/// How many phis and fields a cast is followed back through.
const SEARCH_LIMIT: usize = 32;

type Pairs = Vec<(ErasedSlot, ClassId)>;

pub struct Specializer<'a> {
    sources: Sources<'a>,
    /// For each old call, the classes that its result is expected to hold.
    expected: FxHashMap<NodeId, Pairs>,
    hot: f64,
}

impl<'a> Specializer<'a> {
    pub fn new(old: &Source, sources: Sources<'a>) -> Self {
        let (graph, schedule, host) = (old.graph, &old.schedule, sources.host);
        let hottest = schedule.cfg.blocks.iter().map(|&block| schedule.cfg.frequency[block]).fold(1.0, f64::max);
        let mut specializer =
            Specializer { sources, expected: FxHashMap::default(), hot: (hottest * HOT_SHARE).min(1.0) };
        for &node in schedule.cfg.blocks.iter().flat_map(|&block| &schedule.nodes[block]) {
            match (graph[node].op, &graph[node].inputs[..]) {
                (Op::TypeTest(test), &[object, _]) if least_leaves(host, test.class).is_some() => {
                    specializer.expect(old, object, vec![(ErasedSlot::Result, test.class)]);
                }
                (Op::Return, &[result]) if graph[result].stamp.object().is_some() => {
                    let is_returned =
                        |(slot, _): &(ErasedSlot, ClassId)| matches!(slot, ErasedSlot::Result | ErasedSlot::Field(..));
                    specializer.expect(old, result, sources.entry.erased.iter().filter(is_returned).collect());
                }
                _ => {}
            }
        }
        specializer
    }

    /// Follows a value back to the calls that it may come from. `pairs` describe it as if it were their result.
    fn expect(&mut self, old: &Source, value: NodeId, pairs: Pairs) {
        let (mut work, mut seen) = (vec![(value, pairs)], FxHashSet::default());
        while let Some((value, mut pairs)) = work.pop().filter(|_| seen.len() < SEARCH_LIMIT) {
            let node = &old.graph[value];
            match node.op {
                _ if !seen.insert(value) || pairs.is_empty() => {}
                Op::Returned => self.expected.entry(node.inputs[0]).or_default().extend(pairs),
                Op::Phi => work.extend(node.inputs.iter().map(|&input| (input, pairs.clone()))),
                Op::Scalarize(_) => work.push((node.inputs[0], pairs)),
                Op::Project(Leaf { field: Some(field), .. }) => {
                    let inside = |(slot, class)| {
                        Some((if slot == ErasedSlot::Result { self.erased_field(field)? } else { slot }, class))
                    };
                    pairs = pairs.into_iter().filter_map(inside).collect();
                    if !pairs.is_empty() && least_leaves(self.sources.host, field.holder).is_some() {
                        pairs.insert(0, (ErasedSlot::Result, field.holder));
                        work.push((node.inputs[0], pairs));
                    }
                }
                _ => {}
            }
        }
    }

    /// The slot of a field, unless its own type says how it travels.
    fn erased_field(&self, field: FieldId) -> Option<ErasedSlot> {
        let host = self.sources.host;
        let is_open = host.field_class(field).is_none_or(|class| !host.class(class).is_final);
        ErasedSlot::field(field).filter(|_| is_open && Leaf::field(host, field).storage == Storage::Reference)
    }

    /// What an old call should run, given its new arguments.
    pub fn target(
        &self,
        old: &Source,
        builder: &Builder,
        call: NodeId,
        target: Target,
        arguments: &[NodeId],
    ) -> Target {
        let (host, graph) = (builder.host, &builder.graph);
        let frequency = |node| old.schedule.cfg.frequency[old.schedule.block_of[node]];
        let (method, is_virtual) = match target {
            _ if frequency(call) < self.hot => return target,
            Target::Direct(method) if host.method(method).code.is_some() => (method, false),
            Target::Virtual(method) => (method, true),
            _ => return target,
        };
        let usual = self.sources.conventions.of(host, target);
        let (mut pairs, mut fields) = (Pairs::new(), Pairs::new());
        let pointers = usize::from(is_virtual || host.method(method).is_constructor());
        for (index, &argument) in arguments.iter().enumerate().skip(pointers) {
            let classes = self.sources.classes(graph, argument);
            if classes.is_empty()
                || frequency(old.resolve(old.graph[call].inputs[1 + index])) < frequency(call) * REUSE_SHARE
            {
                continue;
            }
            match (usual.parameters.values[index], builder.object(argument).value_class(host)) {
                (Ingredient::Word(_) | Ingredient::Choice(_), Some(class)) => {
                    pairs.extend(least_leaves(host, class).map(|_| (ErasedSlot::Parameter(index as u8), class)))
                }
                (Ingredient::Word(_), None) => {
                    pairs.extend(classes.iter().map(|class| (ErasedSlot::OpenParameter(index as u8), class)))
                }
                _ => {}
            }
            if let Op::Assemble(class) = graph[argument].op {
                for (index, &value) in graph[argument].inputs[2..].iter().enumerate() {
                    let slot = self.erased_field(host.class(class).field_id(index));
                    fields.extend(self.sources.classes(graph, value).iter().filter_map(|class| Some((slot?, class))));
                }
            } else {
                fields.extend(
                    self.sources
                        .erased(graph, argument)
                        .iter()
                        .filter(|(slot, _)| matches!(slot, ErasedSlot::Field(..))),
                );
            }
        }
        let is_needed = |&&(slot, _): &&(ErasedSlot, ClassId)| {
            slot != ErasedSlot::Result || matches!(usual.result.values[..], [Ingredient::Word(_)])
        };
        pairs.extend(self.expected.get(&call).into_iter().flatten().filter(is_needed));
        // A cast has ruled out any class that the declared type does not admit, and the callee relies on that.
        let is_admitted = |&(slot, class): &(ErasedSlot, ClassId)| {
            declared_class(host, method, slot).is_none_or(|declared| host.is_subtype(class, declared))
        };
        let erased: Erased = pairs.into_iter().chain(fields).filter(is_admitted).collect();
        let fits = |&(slot, _): &(ErasedSlot, ClassId)| {
            matches!(slot, ErasedSlot::Parameter(_))
                || alternatives(host, erased.classes(slot).iter().collect()).is_some()
        };
        let erased: Erased = erased.iter().filter(fits).collect();
        if erased.is_empty() { target } else { Target::Specialized(Specialized { method, is_virtual, erased }) }
    }
}

fn declared_class(host: &dyn Host, method: MethodId, slot: ErasedSlot) -> Option<ClassId> {
    match slot {
        ErasedSlot::Parameter(index) | ErasedSlot::OpenParameter(index) => {
            host.signature(method).parameters[usize::from(index)].class()
        }
        ErasedSlot::Result => host.signature(method).result?.class(),
        ErasedSlot::Field(holder, index) => {
            host.field_class(FieldId { holder: ClassId(holder.into()), index: index.into() })
        }
    }
}
