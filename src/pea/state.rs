//! The virtual objects at one point, and how they reach the heap or a deoptimization.

use std::collections::BTreeMap;
use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::builder::{Builder, Join};
use crate::graph::{Graph, Inputs};
use crate::host::{ClassId, Host};
use crate::nodes::{Access, Leaf, Location, NodeId, ObjectStamp, Op, Stamp, Virtual};

/// How often an undecided object is taken to be on the heap.
pub const ESCAPED_SHARE: f32 = 0.004;

/// The node that stands for a virtual object.
pub fn placeholder(builder: &mut Builder, id: u32, class: ClassId, length: u32) -> NodeId {
    let stamp = ObjectStamp::exactly(builder.host, class).non_null();
    builder.floating(Op::Virtual(Virtual { id, class, length }), &[], Stamp::Object(stamp))
}

#[derive(Clone, PartialEq)]
pub struct Contents {
    pub class: ClassId,
    /// The fields or elements. One that has not been set is `None`, and reads as zero.
    pub entries: Vec<Option<NodeId>>,
    pub locks: u32,
    /// The frames of its stack trace, which is recorded when it escapes.
    pub trace: Option<NodeId>,
    /// Whether it has value fields and its constructor has not returned.
    pub is_larval: bool,
    /// Whether the object may have changed on the heap, if it is there, since the entries were last right.
    pub is_stale: bool,
}

impl Contents {
    pub fn new(builder: &Builder, class: ClassId, length: u32) -> Self {
        let (host, info) = (builder.host, builder.host.class(class));
        let is_larval = ObjectStamp::starts_larval(host, class);
        Contents {
            class,
            entries: vec![None; info.fields.len() + length as usize],
            locks: 0,
            trace: None,
            is_larval,
            is_stale: false,
        }
    }

    pub fn access(&self, host: &dyn Host, index: usize) -> Access {
        let info = host.class(self.class);
        if info.array().is_some() {
            Access::element_of(host, self.class)
        } else {
            Access::field(host, info.field_id(index))
        }
    }

    /// What an entry is declared to hold.
    pub fn stamp(&self, host: &dyn Host, index: usize) -> Stamp {
        let info = host.class(self.class);
        match info.array() {
            Some(array) => Stamp::stored(host, array.storage, || array.element),
            None => Stamp::of_leaf(host, Leaf::field(host, info.field_id(index))),
        }
    }

    /// Whether an entry is set for good, so that it holds even once the object is on the heap.
    pub fn is_settled(&self, host: &dyn Host, index: usize) -> bool {
        self.entries[index].is_some() && self.access(host, index).location.is_final(host)
    }

    /// Where an entry is, in the object at `pointer`.
    fn address(&self, builder: &mut Builder, pointer: NodeId, index: usize) -> Inputs {
        let index = builder.host.class(self.class).array().map(|_| builder.int(index as i32));
        [pointer].into_iter().chain(index).collect()
    }

    pub fn value(&self, builder: &mut Builder, index: usize) -> NodeId {
        self.entries[index].unwrap_or_else(|| builder.zero(self.access(builder.host, index).storage.kind()))
    }
}

#[derive(Clone, PartialEq)]
pub enum Object {
    Virtual(Rc<Contents>),
    /// It is on the heap if the pointer is not null, and virtual otherwise. Stores go to both.
    Undecided(Rc<Contents>, NodeId),
    /// It is on the heap. What it last held is kept for a merge with a path on which it is still virtual.
    Escaped(Option<Rc<Contents>>, NodeId),
}

impl Object {
    pub fn last_contents(&self) -> Option<&Rc<Contents>> {
        match self {
            Object::Virtual(contents) | Object::Undecided(contents, _) => Some(contents),
            Object::Escaped(contents, _) => contents.as_ref(),
        }
    }

    pub fn pointer(&self) -> Option<NodeId> {
        if let Object::Undecided(_, pointer) | Object::Escaped(_, pointer) = *self { Some(pointer) } else { None }
    }

    pub fn has_escaped(&self) -> bool {
        matches!(self, Object::Escaped(..))
    }
}

/// What is inside a node.
#[derive(Clone, Copy, Default)]
pub struct Inside {
    pub has_virtual: bool,
    /// How many assembled values and frames nest in it, itself included.
    pub depth: u32,
}

/// Remembers [`Inside`] for assembled values and frames.
#[derive(Default)]
pub struct Nesting(SecondaryMap<NodeId, Option<Inside>>);

impl Nesting {
    pub fn of(&mut self, graph: &Graph, node: NodeId) -> Inside {
        match (graph[node].op, self.0[node]) {
            (_, Some(known)) => known,
            (Op::Assemble(_) | Op::Either(_) | Op::Frame(_), _) => {
                let inside = graph[node].inputs.iter().fold(Inside::default(), |all, &input| {
                    let inner = self.of(graph, input);
                    Inside { has_virtual: all.has_virtual || inner.has_virtual, depth: all.depth.max(inner.depth + 1) }
                });
                *self.0[node].insert(inside)
            }
            (op, _) => Inside { has_virtual: matches!(op, Op::Virtual(_)), depth: 0 },
        }
    }

    /// The placeholders that are these nodes, or are inside them.
    pub fn placeholders(&mut self, graph: &Graph, nodes: impl IntoIterator<Item = NodeId>) -> Vec<NodeId> {
        let mut work: Vec<_> = nodes.into_iter().filter(|&node| self.of(graph, node).has_virtual).collect();
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        while let Some(node) = work.pop() {
            match graph[node].op {
                _ if !seen.insert(node) => {}
                Op::Virtual(_) => found.push(node),
                _ => work.extend(graph[node].inputs.iter().filter(|&&input| self.of(graph, input).has_virtual)),
            }
        }
        found
    }
}

/// The state of each placeholder that can still be reached.
#[derive(Clone, Default, PartialEq)]
pub struct Heap(BTreeMap<NodeId, Object>);

impl Heap {
    pub fn insert(&mut self, object: NodeId, state: Object) {
        self.0.insert(object, state);
    }

    pub fn get(&self, object: NodeId) -> Option<&Object> {
        self.0.get(&object)
    }

    /// What an object holds, unless it has escaped for certain.
    pub fn contents(&self, object: NodeId) -> Option<&Rc<Contents>> {
        self.get(object).filter(|state| !state.has_escaped())?.last_contents()
    }

    pub fn last_contents_mut(&mut self, object: NodeId) -> Option<&mut Contents> {
        match self.0.get_mut(&object)? {
            Object::Virtual(contents) | Object::Undecided(contents, _) | Object::Escaped(Some(contents), _) => {
                Some(Rc::make_mut(contents))
            }
            Object::Escaped(None, _) => None,
        }
    }

    pub fn objects(&self) -> impl Iterator<Item = (NodeId, &Object)> {
        self.0.iter().map(|(&object, state)| (object, state))
    }

    /// Notes that an operation, which is not one on `except`, may have changed objects on the heap.
    pub fn disturb(&mut self, host: &dyn Host, op: Op, except: Option<NodeId>) {
        let is_disturbed = |&(object, state): &(NodeId, &Object)| {
            let on_heap = state
                .pointer()
                .and(state.last_contents())
                .filter(|contents| !contents.is_stale && Some(object) != except);
            on_heap.is_some_and(|contents| {
                (0..contents.entries.len()).any(|index| op.writes(host, contents.access(host, index).location))
            })
        };
        for object in self.objects().filter(is_disturbed).map(|(object, _)| object).collect::<Vec<_>>() {
            self.last_contents_mut(object).into_iter().for_each(|contents| contents.is_stale = true);
        }
    }

    /// Reads again what an escaped object holds, if that may have changed.
    pub fn refresh(&mut self, builder: &mut Builder, object: NodeId) {
        let Some(Object::Escaped(Some(contents), pointer)) = self.0.get_mut(&object) else { return };
        if contents.is_stale {
            let (contents, host) = (Rc::make_mut(contents), builder.host);
            for index in 0..contents.entries.len() {
                if !contents.is_settled(host, index) {
                    let address = contents.address(builder, *pointer, index);
                    contents.entries[index] =
                        Some(builder.load(contents.access(host, index), &address, contents.stamp(host, index)));
                }
            }
            contents.is_stale = false;
        }
    }

    /// The value with a pointer in place of each object that has escaped.
    pub fn resolve(&self, builder: &mut Builder, nesting: &mut Nesting, value: NodeId) -> NodeId {
        self.substitute(builder, nesting, value, &mut FxHashMap::default())
    }

    fn substitute(
        &self,
        builder: &mut Builder,
        nesting: &mut Nesting,
        value: NodeId,
        done: &mut FxHashMap<NodeId, NodeId>,
    ) -> NodeId {
        match builder.graph[value].op {
            Op::Virtual(_) => match self.0[&value] {
                Object::Escaped(_, pointer) => pointer,
                _ => value,
            },
            op if op.is_tuple() && nesting.of(&builder.graph, value).has_virtual => {
                done.get(&value).copied().unwrap_or_else(|| {
                    let (inputs, stamp) = (builder.graph[value].inputs.clone(), builder.graph[value].stamp);
                    let inputs: Inputs =
                        inputs.iter().map(|&input| self.substitute(builder, nesting, input, done)).collect();
                    let resolved = builder.build(op, &inputs, stamp);
                    if builder.graph[resolved].op == op {
                        builder.graph.notes.derive(resolved, (resolved != value).then_some(value));
                    }
                    *done.entry(value).or_insert(resolved)
                })
            }
            _ => value,
        }
    }

    /// The placeholders that a value leads to, each after those that it leads to, cycles aside.
    fn reachable(&self, graph: &Graph, nesting: &mut Nesting, value: NodeId) -> Vec<NodeId> {
        let mut work: Vec<_> = nesting.placeholders(graph, [value]).into_iter().map(|object| (object, false)).collect();
        let (mut seen, mut order) = (FxHashSet::default(), Vec::new());
        while let Some((object, is_finished)) = work.pop() {
            if is_finished {
                order.push(object);
            } else if seen.insert(object) {
                work.push((object, true));
                let entries =
                    self.contents(object).into_iter().flat_map(|contents| contents.entries.iter().flatten().copied());
                work.extend(nesting.placeholders(graph, entries).into_iter().map(|inner| (inner, false)));
            }
        }
        order
    }

    pub fn escape_all(&mut self, builder: &mut Builder, nesting: &mut Nesting, values: &[NodeId]) -> Inputs {
        values.iter().map(|&value| self.escape(builder, nesting, value)).collect()
    }

    /// Allocates every virtual object that a value leads to, and gives the value with their pointers.
    pub fn escape(&mut self, builder: &mut Builder, nesting: &mut Nesting, value: NodeId) -> NodeId {
        if !nesting.of(&builder.graph, value).has_virtual {
            return value;
        }
        let objects = self.reachable(&builder.graph, nesting, value).into_iter();
        let objects: Vec<_> = objects.filter_map(|object| Some((object, self.contents(object)?.clone()))).collect();
        let undecided: FxHashMap<_, _> =
            objects.iter().filter_map(|&(object, _)| Some((object, self.0[&object].pointer()?))).collect();
        for (object, contents) in objects {
            // Only on a cycle is an object needed before its turn.
            for inner in nesting.placeholders(&builder.graph, contents.entries.iter().flatten().copied()) {
                self.allocate(builder, inner);
            }
            let (pointer, mut done) = (self.allocate(builder, object), Join::default());
            if let Some(&earlier) = undecided.get(&object) {
                let existed = builder.is_not_null(earlier);
                builder.leave_if(&mut done, existed, ESCAPED_SHARE, |_| pointer);
            }
            for (index, entry) in contents.entries.iter().enumerate() {
                let Some(entry) = entry.map(|entry| self.resolve(builder, nesting, entry)) else { continue };
                let address = contents.address(builder, pointer, index);
                builder.initialize(contents.access(builder.host, index), entry, &address);
            }
            for _ in 0..contents.locks {
                builder.emit(Op::Relock, &[pointer]);
            }
            if let Some(frames) = contents.trace {
                builder.emit(Op::Trace, &[pointer, frames]);
            }
            builder.join(done, pointer);
            if !contents.is_larval {
                self.insert(object, Object::Escaped(Some(contents), builder.initialized(pointer)));
            }
        }
        self.resolve(builder, nesting, value)
    }

    /// What an object last held, and where.
    fn slots(&self, host: &dyn Host, object: NodeId) -> Vec<(Location, NodeId)> {
        let Some(contents) = self.get(object).and_then(Object::last_contents) else { return Vec::new() };
        let entries = contents.entries.iter().enumerate();
        entries.filter_map(|(index, &entry)| Some((contents.access(host, index).location, entry?))).collect()
    }

    fn allocate(&mut self, builder: &mut Builder, object: NodeId) -> NodeId {
        let (contents, earlier) = match self.0[&object].clone() {
            Object::Escaped(_, pointer) => return pointer,
            Object::Undecided(contents, pointer) => (contents, pointer),
            Object::Virtual(contents) => (contents, builder.null()),
        };
        let (mut done, exists) = (Join::default(), builder.is_not_null(earlier));
        builder.leave_if(&mut done, exists, ESCAPED_SHARE, |_| earlier);
        let fresh = if builder.host.class(contents.class).array().is_some() {
            let length = builder.int(contents.entries.len() as i32);
            builder.new_array(contents.class, length)
        } else {
            builder.new_instance(contents.class)
        };
        let host = builder.host;
        builder.blame(fresh, object, |holder| self.slots(host, holder));
        let pointer = builder.join(done, fresh);
        self.insert(object, Object::Escaped(Some(contents), pointer));
        pointer
    }

    /// The frame, together with what the objects that it leads to are now. A state makes nothing escape.
    pub fn snapshot(&self, builder: &mut Builder, nesting: &mut Nesting, frame: NodeId) -> NodeId {
        let mut parts = vec![frame];
        for object in self.reachable(&builder.graph, nesting, frame) {
            let trace = self.contents(object).and_then(|contents| contents.trace);
            parts.extend(trace.map(|frames| builder.floating(Op::Traced, &[object, frames], Stamp::Void)));
            parts.push(match &self.0[&object] {
                &Object::Escaped(_, pointer) => builder.floating(Op::Escaped, &[object, pointer], Stamp::Void),
                state @ (Object::Virtual(contents) | Object::Undecided(contents, _)) => {
                    let pointer = state.pointer().unwrap_or_else(|| builder.null());
                    let entries = (0..contents.entries.len()).map(|index| contents.value(builder, index));
                    let inputs: Inputs = [object, pointer].into_iter().chain(entries).collect();
                    builder.floating(Op::Contents(contents.locks), &inputs, Stamp::Void)
                }
            });
        }
        if parts.len() == 1 { frame } else { builder.floating(Op::Snapshot, &parts, Stamp::Void) }
    }
}
