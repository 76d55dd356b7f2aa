//! Counts each object by what has made it, and keeps what the compiler has reported.
//!
//! The heap leaves the allocation buffer empty, so every allocation takes a slow path, and only those count.

use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use exuvia::allocations::{Allocation, Allocator, Cause, Source};
use exuvia::host::{ClassId, MethodId, Position};
use exuvia::{Deoptimization, Report};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::classes::MethodRef;
use crate::heap::{self, Object};
use crate::vm::Vm;

/// How many frames of the library are searched for the application's line.
const MAX_DEPTH: usize = 200;

/// The nodes after which no more graphs are kept for the page: of the application's methods, and of the library's.
const NODES_TO_DRAW: [usize; 2] = [250_000, 50_000];

pub struct Census {
    started: Instant,
    pub(super) counts: RefCell<Counts>,
    /// The methods that were handed to the compiler.
    pub(super) requested: RefCell<FxHashSet<MethodId>>,
    pub(super) compilations: RefCell<Vec<Compilation>>,
    /// How often each compiled method has given up at an instruction, for each reason.
    pub(super) deoptimizations: RefCell<FxHashMap<(MethodId, Position, &'static str), u64>>,
    is_paused: Cell<bool>,
    /// The frames that compiled code has named for a call into the VM, which the stack does not show.
    unlisted: RefCell<Vec<Position>>,
    nodes_to_draw: [Cell<usize>; 2],
}

pub(super) struct Compilation {
    pub method: MethodId,
    pub title: String,
    /// When it was installed, from the start of the VM.
    pub finished: Duration,
    pub time: Duration,
    pub outcome: Result<Report, String>,
}

/// All that is known of how an object came to be.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Birth {
    pub class: ClassId,
    pub maker: Maker,
    /// The innermost frame that has bytecode. For compiled code it is the caller, if the record needs that.
    pub frame: Option<Frame>,
    /// The innermost frame of the application, unless the record names those that matter.
    pub application: Option<Position>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Frame {
    pub position: Position,
    pub is_compiled: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Maker {
    Code(Record),
    Argument(MethodId),
    Result(MethodId),
    Deoptimization(Position),
    /// The VM's own code, for an instruction or else for this native method.
    Vm(Option<MethodId>),
}

/// A record of the compiler's, which is equal to itself alone.
#[derive(Clone)]
pub(super) struct Record(pub Arc<Allocation>);

impl PartialEq for Record {
    fn eq(&self, other: &Record) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Record {}

impl Hash for Record {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Count {
    pub objects: u64,
    pub bytes: u64,
}

#[derive(Default)]
pub(super) struct Counts {
    all: Vec<Count>,
    by_birth: FxHashMap<Birth, usize>,
    /// The records whose objects need no look at the stack, by their addresses. Most objects come from those.
    by_record: FxHashMap<*const Allocation, usize>,
}

impl Counts {
    pub fn iter(&self) -> impl Iterator<Item = (&Birth, Count)> {
        self.by_birth.iter().map(|(birth, &index)| (birth, self.all[index]))
    }

    fn index_of(&mut self, birth: Birth) -> usize {
        *self.by_birth.entry(birth).or_insert_with(|| {
            self.all.push(Count::default());
            self.all.len() - 1
        })
    }

    fn add(&mut self, index: usize, bytes: usize) {
        self.all[index].objects += 1;
        self.all[index].bytes += bytes as u64;
    }
}

impl Census {
    pub fn new() -> Census {
        let (counts, requested, compilations, deoptimizations, is_paused, unlisted) = Default::default();
        Census {
            started: Instant::now(),
            counts,
            requested,
            compilations,
            deoptimizations,
            is_paused,
            unlisted,
            nodes_to_draw: NODES_TO_DRAW.map(Cell::new),
        }
    }

    pub fn add_request(&self, method: MethodId) {
        self.requested.borrow_mut().insert(method);
    }

    pub fn has_room_to_draw(&self, method: MethodRef) -> bool {
        self.nodes_to_draw[usize::from(method.holder.is_library)].get() > 0
    }

    pub fn add_compilation(&self, method: MethodRef, title: String, time: Duration, outcome: Result<Report, String>) {
        let nodes = outcome.iter().flat_map(|report| &report.pictures).map(|picture| picture.nodes.len()).sum();
        self.nodes_to_draw[usize::from(method.holder.is_library)].update(|left| left.saturating_sub(nodes));
        let method = method.id;
        self.compilations.borrow_mut().push(Compilation {
            method,
            title,
            finished: self.started.elapsed(),
            time,
            outcome,
        });
    }

    pub fn add_deoptimization(&self, &Deoptimization { method, position, reason, .. }: &Deoptimization) {
        *self.deoptimizations.borrow_mut().entry((method, position, reason)).or_default() += 1;
    }
}

impl Vm {
    /// Makes an object that the compiler's library will report.
    pub fn uncounted<T>(&self, allocate: impl FnOnce() -> T) -> T {
        self.census.iter().for_each(|census| census.is_paused.set(true));
        let result = allocate();
        self.census.iter().for_each(|census| census.is_paused.set(false));
        result
    }

    /// Makes objects for these innermost frames of compiled code.
    pub fn counted_in<T>(&self, frames: &[Position], allocate: impl FnOnce() -> T) -> T {
        self.census.iter().for_each(|census| census.unlisted.borrow_mut().extend(frames));
        let result = allocate();
        self.census.iter().for_each(|census| census.unlisted.borrow_mut().clear());
        result
    }

    /// Counts an object that the VM has made.
    pub fn count_own(&self, class: ClassId, bytes: usize) {
        if self.census.as_ref().is_some_and(|census| !census.is_paused.get()) {
            self.count(class, bytes, Maker::Vm(None));
        }
    }

    /// Counts an object that the compiler's library has made.
    pub fn count_compiled(&self, object: Object, allocator: Allocator) {
        let class = self.class_of(object);
        let bytes =
            class.array.as_ref().map_or(class.info.size as usize, |it| heap::array_size(object.length(), it.stride));
        if let (Some(census), Allocator::Code(Some(record))) = (&self.census, allocator) {
            let mut counts = census.counts.borrow_mut();
            if let Some(&index) = counts.by_record.get(&Arc::as_ptr(record)) {
                return counts.add(index, bytes);
            }
        }
        let maker = match allocator {
            Allocator::Code(Some(record)) => Maker::Code(Record(record.clone())),
            Allocator::Code(None) => Maker::Vm(None),
            Allocator::Argument(callee) => Maker::Argument(callee),
            Allocator::Result(callee) => Maker::Result(callee),
            Allocator::Deoptimization(position) => Maker::Deoptimization(position),
        };
        self.count(class.id, bytes, maker);
    }

    fn count(&self, class: ClassId, bytes: usize, maker: Maker) {
        let Some(census) = &self.census else { return };
        let (wants_frame, wants_application) = match &maker {
            Maker::Code(Record(record)) => {
                let is_returned = record.escape.as_ref().is_some_and(|escape| escape.cause == Cause::Returned);
                let origin = &record.origins[0];
                let mut traces = record.escape.iter().map(|escape| &escape.trace).chain([&origin.trace]);
                (is_returned || origin.source == Source::Parameter, traces.any(|it| self.application_in(it).is_none()))
            }
            _ => (true, true),
        };
        let mut birth = Birth { class, maker, frame: None, application: None };
        let mut counts = census.counts.borrow_mut();
        if let (Maker::Code(Record(record)), false) = (&birth.maker, wants_frame || wants_application) {
            let index = counts.index_of(birth.clone());
            counts.by_record.insert(Arc::as_ptr(record), index);
        } else {
            self.search_stack(&census.unlisted.borrow(), &mut birth, wants_application);
            birth.frame = birth.frame.filter(|_| wants_frame);
        }
        let index = counts.index_of(birth);
        counts.add(index, bytes);
    }

    fn search_stack(&self, unlisted: &[Position], birth: &mut Birth, wants_application: bool) {
        // The frame of code that has returned is still there.
        let (finished, mut depth) = (usize::from(matches!(birth.maker, Maker::Result(_))), 0);
        let mut visit = |position: Position, is_compiled| {
            depth += 1;
            if self.universe.method(position.method).info.code.is_none() {
                if birth.maker == Maker::Vm(None) && birth.frame.is_none() {
                    birth.maker = Maker::Vm(Some(position.method));
                }
                return ControlFlow::Continue(());
            }
            birth.frame.get_or_insert(Frame { position, is_compiled });
            birth.application = self.application_in(&[position]).filter(|_| wants_application);
            let goes_on = wants_application && birth.application.is_none() && depth < MAX_DEPTH;
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        if unlisted.iter().try_for_each(|&position| visit(position, true)).is_continue() {
            let _ = self.visit_positions(finished, visit);
        }
    }

    /// The first of these that the application's programmer has written.
    pub(super) fn application_in(&self, trace: &[Position]) -> Option<Position> {
        trace.iter().copied().find(|position| {
            let method = self.universe.method(position.method);
            !method.holder.is_library && !method.is_hidden()
        })
    }
}
