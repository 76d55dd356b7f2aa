//! Checks that a graph's parameters, calls and returns fit their conventions.

use super::{Passing, Sources};
use crate::graph::{Cfg, Flaw, Graph, Level};
use crate::host::{Kind, Position};
use crate::nodes::{NodeId, Op, Target};
use crate::target::C_RESULTS;

pub fn check_calls(graph: &Graph, sources: Sources, calls: &[(Target, Vec<Position>)]) -> Result<(), Flaw> {
    let kinds = |passing: &Passing| -> Vec<Kind> {
        if graph.level < Level::Words { passing.kinds().collect() } else { passing.recipe.words.clone() }
    };
    let convention = |call: NodeId| match graph[call].op {
        Op::Invoke(target, _) => Some(sources.conventions.of(sources.host, target)),
        Op::Call(index) => Some(sources.conventions.of(sources.host, calls[index as usize].0)),
        _ => None,
    };
    let results = |call| convention(call).map_or(C_RESULTS.into(), |convention| kinds(&convention.result));
    let cfg = Cfg::new(graph)?;
    for &id in cfg.blocks.iter().flat_map(|&block| &graph[block].nodes) {
        let node = &graph[id];
        let are = |values: &[NodeId], kinds: Vec<Kind>| values.iter().map(|&value| graph.kind(value)).eq(kinds);
        let is = |kinds: Vec<Kind>, index: u16| {
            kinds.get(usize::from(index)).is_some_and(|&kind| Some(kind) == node.stamp.kind())
        };
        let fits = match node.op {
            Op::Parameter(index) | Op::Argument(index) => is(kinds(&sources.entry.parameters), index),
            Op::Returned => is(results(node.inputs[0]), 0),
            Op::ResultWord(index) => is(results(node.inputs[0]), index),
            Op::Invoke(..) | Op::Call(_) => {
                convention(id).is_some_and(|it| are(&node.inputs[1..], kinds(&it.parameters)))
            }
            Op::Return => are(&node.inputs, kinds(&sources.entry.result)),
            _ => true,
        };
        if !fits {
            return Err(Flaw::of(graph, id, "does not fit the signature"));
        }
    }
    Ok(())
}
