//! Sorts a census into sites, and decides which causes outlast the warm-up.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use exuvia::allocations::{Allocation, Cause, Origin, Source, Verdict};
use exuvia::bytecode::Instruction;
use exuvia::host::{BytecodeHost, ClassId, Link, MethodId, Position};
use rustc_hash::{FxHashMap, FxHashSet};

use super::census::{Birth, Census, Count, Frame, Maker, Record};
use super::site::{AllocationSite, Line, Reason};
use super::wording::Tier;
use crate::options::Mode;
use crate::vm::Vm;

/// An allocation with this share is on every path, but for errors in the estimate.
const ALWAYS: f32 = 0.9;

/// A class, the line that makes it, and the application's line if that is another.
type Key = (ClassId, Option<Line>, Option<Line>);

/// What the compiler has said in the course of a run.
#[derive(Default)]
struct History<'a> {
    requested: FxHashSet<MethodId>,
    compiled: FxHashSet<MethodId>,
    refused: FxHashMap<MethodId, &'a str>,
    /// The latest reason why each call was not inlined.
    refusals: FxHashMap<Position, &'static str>,
    /// The records for each line that makes a class.
    records: FxHashMap<(ClassId, Line), Vec<(&'a Allocation, &'a Origin)>>,
}

struct Judge<'a> {
    vm: &'a Vm,
    history: History<'a>,
    sites: BTreeMap<Key, AllocationSite>,
}

impl Vm {
    /// The run's allocation sites so far, largest first.
    pub fn allocation_sites(&self, census: &Census) -> Vec<AllocationSite> {
        let (compilations, mut history) = (
            census.compilations.borrow(),
            History { requested: census.requested.borrow().clone(), ..History::default() },
        );
        for compilation in compilations.iter() {
            let report = match &compilation.outcome {
                Ok(report) => report,
                Err(reason) => {
                    history.refused.insert(compilation.method, reason);
                    continue;
                }
            };
            history.compiled.insert(compilation.method);
            for call in &report.inlining {
                match call.refusal {
                    Some(refusal) => _ = history.refusals.insert(call.site, refusal),
                    None => _ = history.compiled.insert(call.callee),
                }
            }
            for (record, origin) in report.allocations.iter().flat_map(|it| it.origins.iter().map(move |own| (it, own)))
            {
                history.records.entry((record.class, self.line(origin.trace[0]))).or_default().push((record, origin));
            }
        }
        let mut judge = Judge { vm: self, history, sites: BTreeMap::new() };
        census.counts.borrow().iter().for_each(|(birth, count)| judge.add(birth, count));
        judge.finish()
    }
}

impl<'a> Judge<'a> {
    fn tier(&self, method: MethodId) -> Tier<'a> {
        match self.history.refused.get(&method) {
            Some(reason) => Tier::Refused(reason),
            None if self.vm.universe.method(method).info.code.is_none() => Tier::Native,
            None if self.history.compiled.contains(&method) => Tier::Compiled,
            None if self.vm.options.mode == Mode::Manual => Tier::Off,
            None if self.history.requested.contains(&method) => Tier::Queued,
            None => Tier::Cold,
        }
    }

    fn key(&self, class: ClassId, trace: &[Position], outside: Option<Position>) -> Key {
        let (place, application) = (trace.first().copied(), self.vm.application_in(trace).or(outside));
        let line = |position| self.vm.line(position);
        (class, place.map(line), application.filter(|&it| Some(it) != place).map(line))
    }

    /// The records of a site. One from a compilation of library code alone holds for all its callers.
    fn records(&self, key: &Key) -> Vec<(&'a Allocation, &'a Origin)> {
        let all = key.1.clone().and_then(|line| self.history.records.get(&(key.0, line))).into_iter().flatten();
        let caller = |origin: &Origin| self.key(key.0, &origin.trace, None).2;
        all.copied().filter(|(_, origin)| caller(origin).is_none_or(|own| Some(own) == key.2)).collect()
    }

    fn add(&mut self, birth: &Birth, count: Count) {
        let (vm, here) = (self.vm, birth.frame.map(|frame| frame.position));
        let trace = match &birth.maker {
            Maker::Code(Record(record)) => &record.origins[0].trace,
            Maker::Deoptimization(position) => std::slice::from_ref(position),
            _ => here.as_slice(),
        };
        let key = self.key(birth.class, trace, birth.application);
        let (is_new, reason) = match (&birth.maker, birth.frame) {
            (Maker::Code(Record(record)), caller) => {
                for origin in &record.origins[1..] {
                    let reason = vm.counted_elsewhere(self.escape(record, origin, caller), record);
                    self.insert(
                        self.key(birth.class, &origin.trace, birth.application),
                        origin.source == Source::New,
                        reason,
                    );
                }
                let (origin, mut reason) = (&record.origins[0], self.escape(record, &record.origins[0], caller));
                let is_untold = vm.application_in(&origin.trace).is_some() && !reason.trace.is_empty();
                reason.caller = birth.application.filter(|&it| is_untold && Some(it) != here).map(|it| vm.line(it));
                (origin.source == Source::New, reason)
            }
            (&Maker::Argument(callee), _) => (false, vm.boxed_argument(callee, &self.tier(callee))),
            (&Maker::Result(callee), caller) => {
                (false, vm.boxed_result(callee, &caller.map_or(Tier::Native, |it| self.tier(it.position.method))))
            }
            (Maker::Deoptimization(_), _) => (false, vm.rebuilt()),
            (&Maker::Vm(Some(native)), _) => (true, vm.made_natively(native)),
            (Maker::Vm(None), Some(frame)) => self.at_instruction(&key, frame),
            (Maker::Vm(None), None) => (true, vm.made_by_vm(birth.class)),
        };
        self.insert(key, is_new, Reason { bytes: count.bytes, objects: count.objects, ..reason });
    }

    fn escape(&self, record: &Allocation, origin: &Origin, caller: Option<Frame>) -> Reason {
        let escape = record.escape.as_ref().expect("code allocates for a cause");
        let mut reason = self.vm.escape(record, escape, origin, caller.map(|caller| caller.position));
        if let Some(caller) = caller.filter(|_| escape.cause == Cause::Returned) {
            let (position, tier) = (caller.position, self.tier(caller.position.method));
            if caller.is_compiled {
                return self.vm.returned_from_call(
                    reason,
                    record,
                    position,
                    self.history.refusals.get(&position).copied(),
                );
            }
            // Its caller will inline the method, if a caller that has grown hot has done so.
            let is_better = |(other, _): &(&Allocation, &Origin)| other.verdict < record.verdict;
            let is_passing = self.records(&self.key(record.class, &origin.trace, None)).iter().any(is_better);
            reason = self.vm.returned_to_interpreter(reason, position, &tier, is_passing);
        }
        reason
    }

    /// Whether the VM has made a new object for an instruction, and why it was left to do so.
    fn at_instruction(&self, key: &Key, Frame { position, is_compiled }: Frame) -> (bool, Reason) {
        let (vm, tier) = (self.vm, self.tier(position.method));
        let instruction = vm.universe.method(position.method).analysis().map(|flow| flow.instruction(position.bci).0);
        let class = vm.universe.class(key.0);
        let is_made = |(_, origin): &(&Allocation, &Origin)| origin.source == Source::New;
        // On the way it may have made an exception, or a class's mirror.
        let is_own = matches!(vm.universe.link(position), Some(Link::Class(own)) if own == class.id);
        let was_compiled = self.records(key).iter().any(is_made);
        match instruction {
            Ok(Instruction::NewMultiArray(..)) if class.array.is_some() => (true, vm.nested_array()),
            Ok(Instruction::LoadElement(_)) if class.is_value() && is_compiled => (false, vm.unknown_flat_array()),
            Ok(Instruction::LoadElement(_) | Instruction::GetField(_)) if class.is_value() => {
                (false, vm.copied_by_interpreter(position.method, &tier))
            }
            Ok(Instruction::New(_) | Instruction::NewArray(_) | Instruction::NewPrimitiveArray(_))
                if !is_compiled && is_own =>
            {
                (true, vm.interpreted(position.method, &tier, was_compiled))
            }
            _ => (true, vm.made_by_vm(class.id)),
        }
    }

    fn insert(&mut self, key: Key, is_new: bool, reason: Reason) {
        add_reason(&mut self.site(key, is_new).reasons, reason, |a, b| a == b);
    }

    fn site(&mut self, key: Key, is_new: bool) -> &mut AllocationSite {
        let site = self.sites.entry(key).or_insert_with_key(|(class, place, application)| AllocationSite {
            class: self.vm.class_name(*class),
            line: application.clone().or(place.clone()),
            library_line: application.as_ref().and(place.clone()),
            is_new,
            verdict: Verdict::Removed,
            reasons: Vec::new(),
        });
        site.is_new |= is_new;
        site
    }

    fn finish(mut self) -> Vec<AllocationSite> {
        // A site of the application that has allocated nothing at all is worth knowing of too.
        let made = self.history.records.values().flatten().filter(|(_, origin)| origin.source == Source::New);
        let made = made.filter(|(_, origin)| self.vm.application_in(&origin.trace).is_some());
        for key in made.map(|(record, origin)| self.key(record.class, &origin.trace, None)).collect::<Vec<_>>() {
            self.site(key, true);
        }
        for key in self.sites.keys().cloned().collect::<Vec<_>>() {
            self.conclude(key);
        }
        let mut sites: Vec<_> = self.sites.into_values().collect();
        sites.sort_by_cached_key(|site| (Reverse(site.bytes()), site.line.clone(), site.class.clone()));
        sites
    }

    /// Why compiled code would allocate at a site where it never has. The best record for the site's own line speaks
    /// for it, or else that of the library's method by itself.
    fn forecast(&self, key: &Key) -> Option<Reason> {
        let is_own = |origin: &Origin| self.key(key.0, &origin.trace, None) == *key;
        let records = self.records(key).into_iter().filter(|&(record, origin)| {
            origin.source == Source::New && (is_own(origin) || origin.trace.len() == 1 || record.escape.is_none())
        });
        let (record, origin) =
            records.min_by_key(|&(record, origin)| (!is_own(origin), record.verdict, Reverse(origin.trace.len())))?;
        // A path that was never taken is rare, whatever the profile expected.
        let verdict = if record.share < ALWAYS { Verdict::Rare } else { record.verdict };
        record.escape.is_some().then(|| Reason { verdict, ..self.escape(record, origin, None) })
    }

    fn conclude(&mut self, key: Key) {
        let worst = |site: &AllocationSite| site.reasons.iter().map(|reason| reason.verdict).max();
        if worst(&self.sites[&key]).is_none_or(|verdict| verdict == Verdict::Removed) {
            self.forecast(&key).into_iter().for_each(|reason| self.insert(key.clone(), true, reason));
        }
        let site = self.site(key, false);
        site.verdict = worst(site).unwrap_or(Verdict::Removed);
        // A method is compiled by itself before it is inlined, and has the same causes both times.
        sort(&mut site.reasons);
        for reason in std::mem::take(&mut site.reasons) {
            add_reason(&mut site.reasons, reason, |a, b| a.starts_with(b) || b.starts_with(a));
        }
        sort(&mut site.reasons);
    }
}

/// Adds a reason to the first that says the same of the same place.
fn add_reason(reasons: &mut Vec<Reason>, reason: Reason, is_same_place: fn(&[Line], &[Line]) -> bool) {
    let is_same = |other: &&mut Reason| {
        (&other.text, &other.caller, other.verdict) == (&reason.text, &reason.caller, reason.verdict)
            && is_same_place(&other.trace, &reason.trace)
    };
    match reasons.iter_mut().find(is_same) {
        Some(same) => (same.bytes, same.objects) = (same.bytes + reason.bytes, same.objects + reason.objects),
        None => reasons.push(reason),
    }
}

fn sort(reasons: &mut [Reason]) {
    reasons.sort_by(|a, b| (b.bytes, &a.text, &a.trace, &a.caller).cmp(&(a.bytes, &b.text, &b.trace, &b.caller)));
}
