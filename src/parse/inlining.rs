//! Which calls are inlined. Sizes are bytes of bytecode.

use super::Method;
use crate::host::{ClassKind, MethodId};
use crate::nodes::NodeId;
use crate::scalarize::least_leaves;

/// A method this small costs no more than the call.
const TRIVIAL_SIZE: usize = 36;
/// The largest method that is inlined where the call runs at all often.
const WARM_SIZE: usize = 100;
/// The largest method that is inlined at a hot call, or where that may remove an allocation.
const HOT_SIZE: usize = 350;

/// The bytes of machine code from which a call costs little beside the method, and compiling it again costs much.
const LARGE_CODE: usize = 4_000;

/// The fields that the registers for arguments hold, and half as many again.
const WIDE_LEAVES: usize = 21;

/// A call is hot, or cold, at this share of the hottest path's frequency.
const HOT_SHARE: f64 = 0.02;
const COLD_SHARE: f64 = 0.002;
/// A call is not cold if it runs this often for each call of the method that is compiled.
const USUAL_FREQUENCY: f64 = 0.5;

/// How much larger a callee may be for each byte that inlining it could keep off the heap, and in all.
const SIZE_PER_BYTE_SAVED: f64 = 16.0;
const MAX_EARNED_SIZE: usize = 650;

/// The size of a compilation from which only trivial methods are inlined, and that from which none is. The second
/// grows with the method being compiled, or a long one would inline no constructor and allocate every object.
const BUDGET: usize = 2_400;
const HARD_BUDGET: usize = 6_000;

const MAX_DEPTH: usize = 30;
/// The largest method that is inlined into itself once, and twice. In a larger one the call matters little.
const RECURSIVE_SIZES: [usize; 2] = [WARM_SIZE, 64];

/// What a method of this size takes of a budget. Accessors and constructors mostly fold away.
pub fn weight(size: usize) -> usize {
    if size <= TRIVIAL_SIZE { size / 3 } else { size }
}

impl Method<'_, '_> {
    /// Why the call should stay a call, if it should.
    pub(super) fn refusal_to_inline(&mut self, method: MethodId, arguments: &[NodeId]) -> Option<&'static str> {
        let (host, info) = (self.host, self.host.method(method));
        let Some(size) = info.code.as_ref().map(|code| code.bytes.len()) else { return Some("no bytecode") };
        let (active, total) = (&self.parser.active, self.parser.weight);
        // A value can only be kept off the heap if its constructor is inlined.
        let builds_value = info.is_constructor() && matches!(host.class(info.holder).kind, ClassKind::Value);
        let at_stake = self.bytes_at_stake(method, arguments);
        let takes_new_object = at_stake > 0.0;
        let (is_cold, is_hot) =
            (self.frequency < self.cold_frequency(), self.frequency >= self.parser.hottest * HOT_SHARE);
        let earned = ((at_stake * SIZE_PER_BYTE_SAVED) as usize).min(MAX_EARNED_SIZE);
        let limit = match () {
            () if builds_value => HOT_SIZE,
            () if is_cold => TRIVIAL_SIZE,
            () if total > BUDGET => TRIVIAL_SIZE + earned,
            () if is_hot => HOT_SIZE + earned,
            () if takes_new_object => HOT_SIZE,
            () => WARM_SIZE,
        };
        let is_cold_call = is_cold && !builds_value && !takes_new_object;
        let hard_budget = HARD_BUDGET + 2 * host.method(active[0]).code.as_ref().map_or(0, |code| code.bytes.len());
        // Running out of budget inside a callee would leave on the heap what its own compilation removes.
        let compiled = self.parser.sizes.of(method);
        let is_better_alone = (compiled.machine > LARGE_CODE && !self.passes_wide_values(method))
            || (compiled.weight > HOT_SIZE && total + compiled.weight > BUDGET);
        let recursion = active.iter().filter(|&&other| other == method).count();
        // A chain of new objects ends, so a method that passes a call along one is not recursive.
        let has_fresh_receiver =
            !info.is_static && self.is_fresh_identity(arguments[0]) && !self.parser.receivers.contains(&arguments[0]);
        let refusal = match () {
            () if self.parser.options.never_inline.is_some_and(|forbids| forbids(host.class(info.holder), info)) => {
                "forbidden"
            }
            () if active.len() >= MAX_DEPTH => "too deep",
            () if recursion > RECURSIVE_SIZES.iter().filter(|&&limit| size <= limit).count() && !has_fresh_receiver => {
                "recursive"
            }
            () if size > TRIVIAL_SIZE / 3 && is_cold_call => "cold",
            () if total > hard_budget || (total > BUDGET && size > limit) => "the compilation is large enough",
            () if size > limit => "too large",
            () if is_better_alone && !builds_value && !takes_new_object => "compiled large",
            () if host.flow(method).is_err() => "malformed bytecode",
            () if info.is_synchronized && info.is_static && host.mirror(info.holder).is_none() => "no mirror to lock",
            () if size > TRIVIAL_SIZE && !builds_value && self.parser.profile(method).invocations == 0 => "never ran",
            () => return None,
        };
        Some(refusal)
    }

    /// What runs less often than this is cold. What runs on most entries is not: it sets up the hot loops.
    pub(super) fn cold_frequency(&self) -> f64 {
        (self.parser.hottest * COLD_SHARE).min(if self.parser.starts_at_loop { f64::MAX } else { USUAL_FREQUENCY })
    }

    /// Whether the arguments have so many fields that passing them costs as much as a large method's work.
    fn passes_wide_values(&self, method: MethodId) -> bool {
        let parameters = self.host.signature(method).parameters;
        parameters.iter().filter_map(|ty| least_leaves(self.host, ty.class()?)).sum::<usize>() > WIDE_LEAVES
    }

    /// The bytes that each run of the call makes the compilation allocate, if it stays a call.
    fn bytes_at_stake(&self, method: MethodId, arguments: &[NodeId]) -> f64 {
        let is_constructor = self.host.method(method).is_constructor();
        let needs_pointer = |&(index, &argument): &(usize, &NodeId)| {
            (index == 0 && is_constructor)
                || self.builder.graph[argument]
                    .stamp
                    .object()
                    .is_some_and(|object| object.value_class(self.host).is_none())
        };
        let pointers = arguments.iter().enumerate().filter(needs_pointer);
        pointers
            .map(|(_, &argument)| {
                self.parser.fresh.bytes_at_stake(
                    self.builder.graph.underlying(argument),
                    self.frequency,
                    self.cold_frequency(),
                )
            })
            .sum()
    }
}
