//! Turns the notes on a compilation's graphs into [`Allocation`]s.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Bailout;
use crate::allocations::{Allocation, Cause, Escape, Obstacle, Origin, Slot, Source, Trace, Verdict};
use crate::bytecode::Instruction;
use crate::graph::{Cfg, Graph, Need, Note, Schedule};
use crate::host::{ClassId, Host, Type};
use crate::nodes::{Access, Helper, Location, NodeId, Op, Target};
use crate::pea::MAX_ARRAY_LENGTH;
use crate::runtime::Site;
use crate::scalarize::least_leaves;

/// See [`Verdict::Rare`].
const RARE_SHARE: f32 = 0.25;

/// The objects of a graph as it was parsed.
pub struct Explainer<'a> {
    host: &'a dyn Host,
    /// Each `new`, in order.
    made: Vec<(Trace, ClassId)>,
    /// How often each instruction yields an object, and whether it makes that.
    yields: FxHashMap<Trace, (f64, bool)>,
}

impl<'a> Explainer<'a> {
    pub fn new(graph: &Graph, host: &'a dyn Host) -> Result<Self, Bailout> {
        let (cfg, mut made, mut yields) = (Cfg::new(graph)?, Vec::new(), FxHashMap::<_, (f64, bool)>::default());
        for &block in &cfg.blocks {
            for &node in graph[block].nodes.iter().filter(|&&node| graph[node].stamp.object().is_some()) {
                let Some(note) = graph.notes.of(node).filter(|note| !note.is_entry) else { continue };
                let (frequency, is_made) = yields.entry(note.trace.clone()).or_default();
                *frequency += cfg.frequency[block];
                if let Op::New(class) | Op::NewArray(class) = graph[node].op
                    && !std::mem::replace(is_made, true)
                {
                    made.push((note.trace.clone(), class));
                }
            }
        }
        Ok(Explainer { host, made, yields })
    }

    /// Gives each site of the machine code that allocates its record, and lists those with the removed objects.
    pub fn explain(&self, lowered: &Graph, schedule: &Schedule, sites: &mut [Site]) -> Vec<Arc<Allocation>> {
        let mut records = Vec::new();
        for site in sites.iter_mut().filter(|site| lowered[site.node].op == Op::SlowPath(Helper::Allocate)) {
            // The slow path is one arm of the allocation.
            let frequency = schedule.cfg.frequency[lowered.dominators.parent(schedule.block_of[site.node])];
            site.allocation = self.allocation(lowered, site.node, frequency).map(Arc::new);
            records.extend(site.allocation.clone());
        }
        let remaining: FxHashSet<_> = records.iter().flat_map(|it| &it.origins).map(|it| it.trace.clone()).collect();
        records.extend(self.made.iter().filter(|(trace, _)| !remaining.contains(trace)).map(|(trace, class)| {
            let origins = vec![Origin { trace: trace.clone(), source: Source::New }];
            Arc::new(Allocation { class: *class, origins, verdict: Verdict::Removed, share: 0.0, escape: None })
        }));
        records
    }

    fn allocation(&self, graph: &Graph, slow_path: NodeId, frequency: f64) -> Option<Allocation> {
        let (note, request) = (graph.notes.of(slow_path)?, &graph[slow_path].inputs);
        let class = ClassId(graph.integer(request[0])? as u32);
        let escape = match &note.need {
            Some(need) => self.escape(graph, class, need),
            None => {
                let cause = match graph.integer(request[1]) {
                    None => Cause::VariableLength,
                    Some(length) if length > MAX_ARRAY_LENGTH => Cause::TooLong,
                    Some(_) => Cause::NotAnalysed,
                };
                Escape { cause, trace: note.trace.clone(), through: None, merge: None, obstacle: None }
            }
        };
        let yielded = |origin: &Arc<Note>| self.yields.get(&origin.trace).filter(|_| !origin.is_entry).map(|it| it.0);
        let total: f64 = note.origins().iter().map(|origin| yielded(origin).unwrap_or(frequency.max(1.0))).sum();
        let share = if note.need.is_some() { (frequency / total).min(1.0) as f32 } else { 1.0 };
        let verdict = if share < RARE_SHARE { Verdict::Rare } else { Verdict::Kept };
        let mut origins: Vec<_> = note.origins().iter().collect();
        origins.sort_by(|a, b| yielded(b).unwrap_or(1.0).total_cmp(&yielded(a).unwrap_or(1.0)));
        let origins = origins.into_iter().map(|origin| self.origin(origin)).collect();
        Some(Allocation { class, origins, verdict, share, escape: Some(escape) })
    }

    fn origin(&self, note: &Note) -> Origin {
        let position = note.trace[0];
        let source = match self
            .host
            .bytecode()
            .and_then(|host| host.flow(position.method).ok())
            .map(|flow| flow.instruction(position.bci).0)
        {
            _ if note.is_entry => Source::Parameter,
            _ if self.yields.get(&note.trace).is_some_and(|&(_, is_made)| is_made) => Source::New,
            Some(Instruction::Invoke(..)) => Source::Result,
            _ => Source::Read,
        };
        Origin { trace: note.trace.clone(), source }
    }

    fn escape(&self, graph: &Graph, class: ClassId, need: &Need) -> Escape {
        let slot = |location| match location {
            Location::Field(field) => Slot::Field(field),
            Location::Static(address) => Slot::Static(graph.static_names[&address].clone()),
            Location::Element(_) | Location::Raw => Slot::Element,
        };
        let cause = match (need.op, need.operand) {
            (Op::Store(access) | Op::Initialize(access), Some(0) | None) => Cause::Stored(slot(access.location)),
            (Op::Load(access) | Op::Store(access), _) if matches!(access.location, Location::Element(_)) => {
                Cause::VariableIndex
            }
            (Op::Load(Access { location: Location::Field(field), .. }), _) if self.host.holds_trace(field) => {
                Cause::TraceRead
            }
            (Op::CanStore, _) | (Op::Native(Helper::StoreFlatElement), Some(2)) => Cause::Stored(Slot::Element),
            (Op::Invoke(target, _), _)
                if let Target::Direct(callee) | Target::Virtual(callee) = target.unspecialized() =>
            {
                Cause::Passed { callee, refusal: need.at.refusal.unwrap_or("no reason was given") }
            }
            (Op::Return, _) => Cause::Returned,
            (Op::Throw, _) => Cause::Thrown,
            (Op::Begin, _) => Cause::Merged,
            (Op::Native(Helper::TryCopyArray), _) => Cause::Copied,
            (Op::IdentityHash, _) => Cause::Hashed,
            (Op::Substitutable, _) => Cause::Compared,
            (Op::Initialized, _) => Cause::TooDeep,
            (op, _) => Cause::Operand(op.mnemonic()),
        };
        let through = need.through.map(slot);
        let obstacle = self.host.class(class).is_concrete_value().then(|| self.obstacle(class, need, &cause, &through));
        let merge = need.merge.as_ref().map(|merge| merge.trace.clone());
        Escape { cause, trace: need.at.trace.clone(), through, merge, obstacle: obstacle.flatten() }
    }

    fn obstacle(&self, class: ClassId, need: &Need, cause: &Cause, through: &Option<Slot>) -> Option<Obstacle> {
        let (host, is_flattenable) = (self.host, self.host.class(class).flat.is_some());
        let is_own = |ty: Option<&Type>| ty == Some(&Type::Reference(Some(class)));
        let fits_registers = least_leaves(host, class).is_some();
        let (is_declared, fits) = match (through, cause) {
            (Some(slot), _) | (None, Cause::Stored(slot)) => match slot {
                Slot::Field(field) => (host.field_class(*field) == Some(class), is_flattenable),
                // An array of the class itself would be flat if it could be.
                Slot::Element => (!is_flattenable, is_flattenable),
                Slot::Static(_) => return None,
            },
            (None, &Cause::Passed { callee, .. }) => {
                // The first operand is the state.
                let (index, info) = (need.operand?.checked_sub(1)?, host.method(callee));
                let is_dispatched =
                    matches!(need.op, Op::Invoke(target, _) if target.unspecialized() == Target::Virtual(callee));
                if index == 0 && (is_dispatched || info.is_constructor()) {
                    return Some(Obstacle::Receiver);
                }
                (is_own(host.signature(callee).parameters.get(index)), fits_registers)
            }
            (None, Cause::Returned) => {
                (is_own(host.signature(need.at.trace.last()?.method).result.as_ref()), fits_registers)
            }
            (None, _) => (true, fits_registers),
        };
        match () {
            () if !is_declared => Some(Obstacle::Erased),
            () if self.is_recursive(class) => Some(Obstacle::Recursive),
            () => (!fits).then_some(Obstacle::TooWide),
        }
    }

    /// Whether a value of this class can hold another by way of values alone.
    fn is_recursive(&self, class: ClassId) -> bool {
        let (mut work, mut seen) = (vec![class], FxHashSet::default());
        while let Some(info) = work.pop().map(|outer| self.host.class(outer)) {
            let inner = (0..info.fields.len()).filter_map(|index| self.host.field_class(info.field_id(index)));
            work.extend(inner.filter(|&inner| self.host.class(inner).is_concrete_value() && seen.insert(inner)));
        }
        seen.contains(&class)
    }
}
