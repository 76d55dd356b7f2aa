//! Where each node comes from, in a table beside the graph. No phase decides anything by it.
//!
//! A new node gets the current note. The parser sets that at each instruction, and a copy at each old node, so notes
//! pass through a phase that knows nothing of them. A table that was never given a note stays empty.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::allocations::Trace;
use crate::nodes::{Location, NodeId, Op};

#[derive(Clone)]
pub struct Note {
    pub trace: Trace,
    /// Whether it stands for the entry, ahead of the first instruction.
    pub is_entry: bool,
    /// Why the call there was not inlined.
    pub refusal: Option<&'static str>,
    /// The notes of the objects that this one stands for. Empty if it starts here.
    pub origins: Vec<Arc<Note>>,
    /// What a phase has made this allocation for.
    pub need: Option<Need>,
}

impl Note {
    pub fn at(trace: Trace) -> Self {
        Note { trace, is_entry: false, refusal: None, origins: Vec::new(), need: None }
    }

    pub fn origins(self: &Arc<Self>) -> &[Arc<Note>] {
        if self.origins.is_empty() { std::slice::from_ref(self) } else { &self.origins }
    }
}

/// An operation that needs an object on the heap.
#[derive(Clone)]
pub struct Need {
    /// `Begin` for a merge.
    pub op: Op,
    pub at: Arc<Note>,
    /// Which operand is the object, or leads to it.
    pub operand: Option<usize>,
    /// The last slot on the way from that operand to the object.
    pub through: Option<Location>,
    /// The merge that has put the object on the heap on its way there.
    pub merge: Option<Arc<Note>>,
}

#[derive(Default)]
pub struct Notes {
    pub current: Option<Arc<Note>>,
    of: SecondaryMap<NodeId, Option<Arc<Note>>>,
    /// The objects that a node stands for. A loop adds to them late, so they become origins only in [`Self::settle`].
    stands_for: FxHashMap<NodeId, Vec<NodeId>>,
}

impl Notes {
    pub fn is_on(&self) -> bool {
        self.current.is_some()
    }

    pub fn of(&self, node: NodeId) -> Option<&Arc<Note>> {
        self.of[node].as_ref()
    }

    pub fn set(&mut self, node: NodeId, note: Note) {
        self.of[node] = Some(Arc::new(note));
    }

    #[inline]
    pub fn stamp(&mut self, node: NodeId) {
        if self.is_on() {
            self.of[node].clone_from(&self.current);
        }
    }

    /// Records that a node, which may have been made before, stands for these objects too.
    pub fn derive(&mut self, node: NodeId, objects: impl IntoIterator<Item = NodeId>) {
        if self.is_on() {
            self.stands_for.entry(node).or_default().extend(objects.into_iter().filter(|&object| object != node));
        }
    }

    /// Gives each derived node the origins of all that it stands for.
    pub fn settle(&mut self) {
        let settled = self
            .stands_for
            .keys()
            .filter_map(|&node| Some((node, Note { origins: self.origins_of(node), ..Note::clone(self.of(node)?) })));
        settled.collect::<Vec<_>>().into_iter().for_each(|(node, note)| self.set(node, note));
        self.stands_for.clear();
    }

    fn origins_of(&self, node: NodeId) -> Vec<Arc<Note>> {
        let (mut work, mut seen, mut traces) = (vec![node], FxHashSet::default(), FxHashSet::default());
        let mut origins = Vec::new();
        while let Some(node) = work.pop() {
            match self.stands_for.get(&node) {
                Some(objects) => work.extend(objects.iter().rev().filter(|&&object| seen.insert(object))),
                None => {
                    let own = self.of(node).into_iter().flat_map(Note::origins);
                    origins.extend(own.filter(|origin| traces.insert(&origin.trace)).cloned());
                }
            }
        }
        origins
    }
}
