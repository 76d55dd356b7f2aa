//! A scheduled graph with the lines of its text form, which outlives the compilation.

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;

use crate::allocations::Trace;
use crate::host::{Host, MethodId, Primitive, Type};
use crate::ir::View;
use crate::nodes::{Helper, Op, Placement};
use crate::text::Printer;

/// The graph after one phase.
#[derive(Clone, Debug)]
pub struct Picture {
    /// The phase.
    pub phase: &'static str,
    /// The blocks. The entry is first, and only a loop's back edge leads to an earlier one.
    pub blocks: Vec<Block>,
    /// The nodes of all blocks, in order.
    pub nodes: Vec<Node>,
    /// The methods in the nodes' traces.
    pub methods: BTreeMap<MethodId, MethodName>,
}

/// A block of a [`Picture`].
#[derive(Clone, Debug)]
pub struct Block {
    /// Its name and its phis, as the text form has them.
    pub header: String,
    /// The indices of its nodes. Phis are first.
    pub nodes: std::ops::Range<usize>,
    /// The line that ends it, if no node does.
    pub jump: Option<String>,
    /// The indices of the blocks that follow, each with its probability.
    pub successors: Vec<(usize, f32)>,
    /// How often it runs for one entry to the graph.
    pub frequency: f64,
}

/// A node of a [`Picture`].
#[derive(Clone, Debug)]
pub struct Node {
    /// The name of its operation.
    pub mnemonic: &'static str,
    /// Its line of the text form, or what stands for it where it has no line.
    pub text: String,
    /// What sort of node it is.
    pub role: Role,
    /// Whether it is on the control chain.
    pub is_fixed: bool,
    /// The indices of its inputs.
    pub inputs: Vec<usize>,
    /// The instruction that it comes from.
    pub trace: Option<Trace>,
}

/// What a drawing tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The start of a block's control chain.
    Begin,
    /// A value that depends on the edge into its block.
    Phi,
    /// A constant, or the like, which the text form writes where it is used.
    Literal,
    /// A description of interpreter frames.
    State,
    /// An object that is not on the heap, or its contents.
    Virtual,
    /// An allocation.
    Allocation,
    /// A call.
    Call,
    /// A guard, or the end of a block.
    Control,
    /// Any other.
    Plain,
}

/// A method, as a class file names it.
#[derive(Clone, Debug)]
pub struct MethodName {
    /// Its class, as `Class.getName` gives it.
    pub class: String,
    /// Its own name.
    pub name: String,
    /// Whether it has no receiver.
    pub is_static: bool,
    /// The descriptors of its parameters, and last that of its result. A class that is not loaded is `Object`.
    pub types: Vec<String>,
}

impl Role {
    fn of(op: Op) -> Role {
        match op {
            Op::Begin => Role::Begin,
            Op::Phi => Role::Phi,
            Op::Virtual(_) | Op::Contents(_) => Role::Virtual,
            Op::New(_) | Op::NewArray(_) | Op::SlowPath(Helper::Allocate) => Role::Allocation,
            Op::Invoke(..) | Op::Call(_) => Role::Call,
            Op::Checkpoint => Role::State,
            Op::Guard(..) => Role::Control,
            _ if op.is_tuple() => Role::Virtual,
            _ if op.is_state() => Role::State,
            _ if op.placement() == Placement::Terminator => Role::Control,
            _ => Role::Plain,
        }
    }
}

impl Picture {
    pub(crate) fn new(phase: &'static str, view: &View) -> Picture {
        let (printer, graph, host) = (Printer::new(view), &*view.function.graph, view.host);
        let (schedule, mut indices) = (&view.schedule, SecondaryMap::new());
        let (mut order, mut blocks) = (Vec::new(), Vec::new());
        for &block in &schedule.cfg.blocks {
            let start = order.len();
            order.extend(schedule.phis[block].iter().chain(&schedule.nodes[block]).copied());
            let successors = graph[block].successors.iter();
            blocks.push(Block {
                header: printer.label(block),
                nodes: start..order.len(),
                jump: printer.jump(block),
                successors: successors.map(|next| (schedule.cfg.position(next.block), next.probability)).collect(),
                frequency: schedule.cfg.frequency[block],
            });
        }
        order.iter().enumerate().for_each(|(index, &node)| indices[node] = Some(index));

        let nodes = order.iter().map(|&node| {
            let op = graph[node].op;
            let (text, role) = match (Role::of(op), printer.line(node)) {
                (Role::Begin, _) => (printer.name(node), Role::Begin),
                (Role::Phi, _) => (format!("{} = phi", printer.definition(node)), Role::Phi),
                (role, Some(line)) => (line, role),
                (_, None) => (printer.name(node), Role::Literal),
            };
            Node {
                mnemonic: op.mnemonic(),
                text,
                role,
                is_fixed: !matches!(op.placement(), Placement::Floating | Placement::Phi),
                inputs: graph[node].inputs.iter().filter_map(|&input| indices[input]).collect(),
                trace: graph.notes.of(node).map(|note| note.trace.clone()),
            }
        });
        let (nodes, mut methods): (Vec<_>, _) = (nodes.collect(), BTreeMap::new());
        for position in nodes.iter().filter_map(|node| node.trace.as_deref()).flatten() {
            methods.entry(position.method).or_insert_with(|| MethodName::of(host, position.method));
        }
        Picture { phase, blocks, nodes, methods }
    }

    /// For each node, the nodes that control goes on to.
    pub(super) fn control_edges(&self) -> Vec<Vec<usize>> {
        let chain = |block: &Block| block.nodes.clone().filter(|&node| self.nodes[node].is_fixed);
        let mut edges = vec![Vec::new(); self.nodes.len()];
        for block in &self.blocks {
            chain(block).zip(chain(block).skip(1)).for_each(|(node, next)| edges[node].push(next));
            if let Some(last) = chain(block).next_back() {
                edges[last].extend(block.successors.iter().filter_map(|&(next, _)| chain(&self.blocks[next]).next()));
            }
        }
        edges
    }
}

impl MethodName {
    fn of(host: &dyn Host, method: MethodId) -> MethodName {
        let (info, signature) = (host.method(method), host.signature(method));
        let descriptor = |ty: &Type| match *ty {
            Type::Primitive(Primitive::Boolean) => "Z".into(),
            Type::Primitive(Primitive::Long) | Type::Pointer => "J".into(),
            Type::Primitive(primitive) => format!("{primitive:?}")[..1].into(),
            Type::Reference(None) => "Ljava/lang/Object;".into(),
            Type::Reference(Some(class)) | Type::NonNull(class) => match host.class(class).name.replace('.', "/") {
                array if array.starts_with('[') => array,
                name => format!("L{name};"),
            },
        };
        let parameters = signature.parameters.iter().skip(usize::from(!info.is_static)).map(descriptor);
        MethodName {
            class: host.class(info.holder).name.clone(),
            name: info.name.clone(),
            is_static: info.is_static,
            types: parameters.chain([signature.result.as_ref().map_or("V".into(), descriptor)]).collect(),
        }
    }
}
