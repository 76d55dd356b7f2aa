//! Moves a loop's invariant guards and loads in front of it, and puts one guard there for each range check on its
//! counter.
//!
//! This only builds them early. When the body is copied, the builder finds the guards decided and read elimination
//! finds the values known. A hoisted guard may fail where the loop would not have; it is then not hoisted again.

use rustc_hash::FxHashMap;

use super::ranges::out_of_range;
use super::reads::{Cell, Known};
use super::safety::{can_evaluate, can_load};
use crate::builder::{Builder, Rewriter};
use crate::graph::{BlockId, Inputs};

use crate::nodes::{Location, NodeId, ObjectStamp, Op, Range, Reason, Speculation, Stamp};
use crate::speculation::FailureLog;

/// Nothing is hoisted from a block that runs on less than this share of the trips.
const FREQUENT_SHARE: f64 = 0.2;

pub struct Invariants {
    pub header: BlockId,
    /// What old nodes inside the loop are on every trip.
    values: FxHashMap<NodeId, NodeId>,
    /// The slots that the loop both reads and may write, and that can be read in front of it.
    pub written: Vec<(Cell, Stamp)>,
}

/// Works at the builder's current point, which is the loop's entry with these values for its phis. `proven` are the
/// old range checks that cannot fail any more.
pub fn hoist(
    cx: &mut Rewriter,
    header: BlockId,
    entry_values: &[NodeId],
    log: &FailureLog,
    known: &mut Known,
    is_written: &dyn Fn(Location) -> bool,
    proven: &mut Vec<NodeId>,
) -> Invariants {
    let (graph, schedule) = (cx.old.graph, &cx.old.schedule);
    let mut invariants = Invariants { header, values: FxHashMap::default(), written: Vec::new() };
    let is_frequent =
        |&&block: &&BlockId| schedule.cfg.frequency[block] >= schedule.cfg.frequency[header] * FREQUENT_SHARE;
    for &old in schedule.cfg.loop_blocks(header).iter().filter(is_frequent).flat_map(|&block| &schedule.nodes[block]) {
        let (op, stamp) = (graph[old].op, graph[old].stamp);
        let operands: Option<Inputs> =
            graph[old].operands().iter().map(|&operand| invariants.value(cx, operand)).collect();
        match (op, operands) {
            (Op::Guard(expected, guess), operands) => {
                let guess = Speculation { hoisted: true, ..guess };
                if guess.reason == Reason::Unresolved || !log.allows(guess) {
                    continue;
                }
                match operands {
                    Some(operands) => _ = try_guard(&mut cx.builder, operands[0], expected, guess),
                    None if proven.contains(&old) => {}
                    None => {
                        let condition = graph[old].inputs[0];
                        if let Some(first) = on_first_trip(cx, header, entry_values, condition, expected) {
                            try_guard(&mut cx.builder, first, expected, guess);
                        } else if let Some(fails) =
                            out_of_range(cx, &invariants, entry_values, old).filter(|_| expected)
                        {
                            proven.extend(try_guard(&mut cx.builder, fails, false, guess).map(|_| old));
                        }
                    }
                }
            }
            (Op::Load(access), Some(address)) if can_load(&mut cx.builder, access, &address) => {
                let cell = Cell { access, address };
                if !is_written(access.location) {
                    invariants.values.insert(old, known.load(&mut cx.builder, &cell, stamp));
                } else if !invariants.written.iter().any(|(other, _)| *other == cell) {
                    invariants.written.push((cell, stamp));
                }
            }
            (_, Some(operands)) if can_evaluate(&cx.builder, op, &operands) => {
                invariants.values.insert(old, cx.copy_with(old, &operands));
            }
            _ => {}
        }
    }
    invariants
}

impl Invariants {
    /// The value of an old node in front of the loop, if it is the same on every trip.
    pub fn value(&self, cx: &Rewriter, old: NodeId) -> Option<NodeId> {
        let (old, schedule) = (cx.old.resolve(old), &cx.old.schedule);
        if schedule.cfg.loop_contains(self.header, schedule.block_of[old]) {
            self.values.get(&old).copied()
        } else {
            Some(cx.value(old))
        }
    }
}

/// A test of a phi, made on its entry value, if every back edge is known to pass it. The next phase then finds the
/// phi's stamp good enough.
fn on_first_trip(
    cx: &mut Rewriter,
    header: BlockId,
    entry_values: &[NodeId],
    condition: NodeId,
    expected: bool,
) -> Option<NodeId> {
    let (graph, host) = (cx.old.graph, cx.builder.host);
    let (phi, passing) = match graph[condition].op {
        Op::Phi => (condition, Stamp::Int(Range::exactly(expected.into()))),
        Op::IsNull if !expected => (graph[condition].inputs[0], Stamp::Object(ObjectStamp::ANY.non_null())),
        Op::TypeTest(test) if expected => (graph[condition].inputs[0], Stamp::Object(ObjectStamp::passing(host, test))),
        _ => return None,
    };
    let (phi, latches) = (cx.old.resolve(phi), &graph[header].predecessors[1..]);
    let first = entry_values[cx.old.phis(header).position(|other| other == phi)?];
    let passes = |(&value, &latch)| passing.union(host, graph.stamp_at(value, latch)) == passing;
    graph[phi].inputs[1..].iter().zip(latches).all(passes).then(|| match graph[condition].op {
        Op::IsNull => cx.builder.is_null(first),
        Op::TypeTest(test) => cx.builder.type_test(first, test),
        _ => first,
    })
}

/// Guards, unless that is certain to fail.
fn try_guard(builder: &mut Builder, condition: NodeId, expected: bool, guess: Speculation) -> Option<NodeId> {
    (builder.outcome(condition) != Some(!expected)).then(|| builder.guard(condition, expected, guess))
}
