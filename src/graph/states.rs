//! Reading the frames of a state.

use super::Graph;
use crate::host::Position;
use crate::nodes::{FrameShape, NodeId, Op};

/// The frames of a state, innermost first, each with its slots.
pub fn frames(graph: &Graph, state: NodeId) -> impl Iterator<Item = (FrameShape, &[NodeId])> {
    let innermost = if graph[state].op == Op::Snapshot { graph[state].inputs[0] } else { state };
    let open = |&frame: &NodeId| match graph[frame].op {
        Op::Frame(shape) => (shape, graph[frame].inputs.split_at(shape.slots())),
        _ => unreachable!("a state is made of frames"),
    };
    std::iter::successors(Some(open(&innermost)), move |(_, (_, caller))| caller.first().map(open))
        .map(|(shape, (slots, _))| (shape, slots))
}

pub fn positions(graph: &Graph, state: NodeId) -> Vec<Position> {
    frames(graph, state).map(|(shape, _)| shape.position).collect()
}

pub fn position_of(graph: &Graph, state: NodeId) -> Position {
    frames(graph, state).next().expect("a frame").0.position
}
