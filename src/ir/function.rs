//! A finished graph.

use std::sync::Arc;

use super::{Error, SourcePosition};
use crate::builder::{Rewriter, Source, map_nodes};
use crate::graph::{Flaw, Graph};
use crate::host::{Host, MethodId, Signature};
use crate::nodes::NodeId;
use crate::runtime::Metadata;

/// What makes the graph: the parser of bytecode or of text, or the typed builder.
pub const FIRST_PHASE: &str = "parse";

/// The graph of one function, ready to be looked at or compiled. A clone is cheap.
#[derive(Clone)]
pub struct Function {
    pub(crate) method: MethodId,
    /// What it takes, if it is entered at a loop and not as its method is.
    pub(crate) loop_signature: Option<Signature>,
    pub(crate) graph: Arc<Graph>,
    pub(crate) metadata: Arc<Metadata>,
    /// The last of our phases that it has been through.
    pub(crate) phase: &'static str,
    pub(crate) position: Option<SourcePosition>,
    /// Where the nodes from each of these on come from. A phase loses that.
    pub(crate) positions: Arc<[(NodeId, SourcePosition)]>,
    /// Whether it was written node by node, as text is.
    pub(crate) is_verbatim: bool,
    host: usize,
}

/// Tells hosts apart. A host's own address would not, since one can wrap another.
fn identity(host: &dyn Host) -> usize {
    std::ptr::from_ref(host.heap_layout()) as usize
}

impl Function {
    pub(crate) fn new(host: &dyn Host, method: MethodId, graph: Graph) -> Self {
        let (loop_signature, metadata, position, positions) = Default::default();
        let (graph, phase, host) = (Arc::new(graph), FIRST_PHASE, identity(host));
        Function { method, loop_signature, graph, metadata, phase, position, positions, is_verbatim: false, host }
    }

    /// The function that it is the body of.
    pub fn method(&self) -> MethodId {
        self.method
    }

    pub(crate) fn is_of(&self, host: &dyn Host) -> bool {
        self.host == identity(host)
    }

    pub(crate) fn with_graph(&self, graph: Graph) -> Function {
        Function { graph: Arc::new(graph), positions: Arc::default(), ..self.clone() }
    }

    /// As [`map_nodes`], but each node keeps its position.
    pub(crate) fn map_nodes(
        &self,
        host: &dyn Host,
        mut replace: impl FnMut(&mut Rewriter, NodeId, &[NodeId]) -> Option<NodeId>,
    ) -> Result<Function, Error> {
        let mut positions: Vec<(NodeId, SourcePosition)> = Vec::new();
        let graph = map_nodes(&Source::new(&self.graph, host).map_err(Error::new)?, |cx, old, operands| {
            let position = self.position_of(old).filter(|&own| positions.last().is_none_or(|(_, last)| last != own));
            positions.extend(position.map(|position| (cx.builder.graph.nodes.next_key(), position.clone())));
            replace(cx, old, operands)
        });
        Ok(Function { positions: positions.into(), ..self.with_graph(graph.map_err(Error::new)?) })
    }

    pub(crate) fn position_of(&self, node: NodeId) -> Option<&SourcePosition> {
        self.positions[..self.positions.partition_point(|&(first, _)| first <= node)]
            .last()
            .map(|(_, position)| position)
    }

    pub(crate) fn blame(&self, Flaw { node, message }: Flaw) -> Error {
        let position = node.and_then(|node| self.position_of(node)).or(self.position.as_ref());
        Error { position: position.cloned(), message }
    }
}
