//! Walking a graph, and phases of the client's own.

use std::sync::atomic::AtomicU64;

use super::{Binary, Error, Function, SourcePosition, Unary};
use crate::builder::Rewriter;
use crate::graph::{BlockId, Level, Schedule};
use crate::host::{ClassId, Constant, Host, Kind, MethodId, Primitive, Storage, Type};
use crate::nodes::{Access, NodeId, Op, Stamp};

/// A client's data for each node of one graph. A node that was given none has the default.
pub type NodeMap<T> = cranelift_entity::SecondaryMap<NodeId, T>;

/// A phase of the client's own: an analysis, a verifier or a rewrite.
pub trait Phase: Send + Sync {
    /// Its name in reports and dumps.
    fn name(&self) -> &'static str;

    /// Whether it runs after this one of the compiler's [`phases`](crate::phases).
    fn follows(&self, phase: &str) -> bool;

    /// Gives what [`View::rewrite`] has made, or `None` to leave the graph as it is. An error ends the compilation.
    fn run(&self, graph: &View) -> Result<Option<Function>, Error>;
}

/// A graph with each node in the block where it would run. It prints in the text form.
pub struct View<'a> {
    pub(crate) function: &'a Function,
    pub(crate) host: &'a dyn Host,
    pub(crate) schedule: Schedule,
}

impl Function {
    /// Schedules it, to be walked or printed. `host` is the one that it was built for.
    pub fn view<'a>(&'a self, host: &'a dyn Host) -> Result<View<'a>, Error> {
        if !self.is_of(host) {
            return Err(Error::new("the function was built for another host"));
        }
        Ok(View { function: self, host, schedule: Schedule::late(&self.graph).map_err(Error::new)? })
    }
}

impl View<'_> {
    /// The function that it is the body of.
    pub fn method(&self) -> MethodId {
        self.function.method
    }

    /// The last of the compiler's phases that it has been through.
    pub fn phase(&self) -> &'static str {
        self.function.phase
    }

    /// The blocks, each after its dominators and with each loop in one stretch.
    pub fn blocks(&self) -> &[BlockId] {
        &self.schedule.cfg.blocks
    }

    /// Where control goes from a block.
    pub fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.function.graph[block].successors.iter().map(|successor| successor.block)
    }

    /// How often a block is thought to run for each call.
    pub fn frequency(&self, block: BlockId) -> f64 {
        self.schedule.cfg.frequency[block]
    }

    /// The phis of a block and then its other nodes, each after its operands.
    pub fn nodes(&self, block: BlockId) -> impl Iterator<Item = NodeId> {
        self.schedule.phis[block].iter().chain(&self.schedule.nodes[block]).copied()
    }

    /// A node's operation, as the text form names it: `add`, `load`, `phi` and so on.
    pub fn operation(&self, node: NodeId) -> &'static str {
        self.function.graph[node].op.keyword()
    }

    /// The nodes that a node uses.
    pub fn operands(&self, node: NodeId) -> &[NodeId] {
        self.function.graph[node].operands()
    }

    /// What is known of a node's value, if it has one. Narrow integers are `int`s here, and pointers `long`s.
    pub fn ty(&self, node: NodeId) -> Option<Type> {
        Some(match self.function.graph[node].stamp {
            Stamp::Object(object) => match object.class {
                Some(class) if object.is_non_null() => Type::NonNull(class),
                class => Type::Reference(class),
            },
            stamp => Type::of_kind(stamp.kind()?),
        })
    }

    /// The value of a `constant`.
    pub fn constant(&self, node: NodeId) -> Option<Constant> {
        self.function.graph.constant(node)
    }

    /// The function that a call names.
    pub fn callee(&self, node: NodeId) -> Option<MethodId> {
        match self.function.graph[node].op {
            Op::Invoke(target, _) => target.method(),
            Op::Foreign(method) => Some(method),
            _ => None,
        }
    }

    /// The class that a node allocates.
    pub fn allocated_class(&self, node: NodeId) -> Option<ClassId> {
        if let Op::New(class) | Op::NewArray(class) = self.function.graph[node].op { Some(class) } else { None }
    }

    /// Where a node comes from in the client's source. The compiler's own phases lose that.
    pub fn position(&self, node: NodeId) -> Option<&SourcePosition> {
        self.function.position_of(node)
    }

    /// Copies the graph. `replace` sees each node but phis and branches, after its operands. It may build something
    /// there, and gives the value that takes the node's place, or `None` to keep the node.
    pub fn rewrite(
        &self,
        mut replace: impl FnMut(&mut Editor, NodeId) -> Result<Option<Built>, Error>,
    ) -> Result<Function, Error> {
        let (graph, mut failure) = (&*self.function.graph, None);
        let copy = self.function.map_nodes(self.host, |cx, old, operands| {
            let outcome = replace(&mut Editor { cx, operands }, old).and_then(|new| match new {
                Some(Built(new)) if Some(cx.builder.graph.kind(new)) != graph[old].stamp.kind() => {
                    Err(Error::new(format_args!("what replaces `{}` has another type", self.operation(old))))
                }
                new => Ok(new),
            });
            outcome
                .map_err(|error| _ = failure.get_or_insert(error.at(self.position(old).cloned())))
                .ok()?
                .map(|new| new.0)
        });
        failure.map_or(copy, Err)
    }
}

/// A value of the graph that an [`Editor`] is making. It is good for the node at hand.
#[derive(Clone, Copy, Debug)]
pub struct Built(NodeId);

/// Builds in the place of one node, during [`View::rewrite`].
pub struct Editor<'e, 'a> {
    cx: &'e mut Rewriter<'a>,
    operands: &'e [NodeId],
}

impl Editor<'_, '_> {
    /// What has become of one of the node's operands, if that is a value.
    pub fn operand(&self, index: usize) -> Result<Built, Error> {
        let value = self.operands.get(index).filter(|&&node| self.cx.builder.graph[node].stamp.kind().is_some());
        value.map(|&node| Built(node)).ok_or_else(|| Error::new(format_args!("operand {index} is no value")))
    }

    /// A constant.
    pub fn constant(&mut self, constant: Constant) -> Built {
        Built(self.cx.builder.constant(constant))
    }

    /// An operation on one number.
    pub fn unary(&mut self, op: Unary, x: Built) -> Result<Built, Error> {
        self.build(Op::Unary(op), &[x.0])
    }

    /// An operation on two numbers. Integers cannot be divided here.
    pub fn binary(&mut self, op: Binary, x: Built, y: Built) -> Result<Built, Error> {
        self.build(Op::Binary(op), &[x.0, y.0])
    }

    fn build(&mut self, op: Op, operands: &[NodeId]) -> Result<Built, Error> {
        let builder = &mut self.cx.builder;
        if !builder.graph.operands_fit(builder.host, op, operands) {
            return Err(Error::new(format_args!("`{}` cannot take these operands", op.keyword())));
        }
        Ok(Built(builder.build(op, operands, Stamp::Void)))
    }

    /// Adds 1 to a counter each time that control comes here, though not atomically.
    pub fn count(&mut self, counter: &'static AtomicU64) {
        let (builder, access) = (&mut self.cx.builder, Access::raw(Storage::Primitive(Primitive::Long), 0));
        let address = builder.integer(Kind::Long, counter.as_ptr() as i64);
        let before = builder.load(access, &[address], Stamp::any(Kind::Long));
        let after = builder.with(Binary::Add, before, 1);
        // It is no effect of the program's, so it must not end the reach of a checkpoint.
        let store =
            if Level::admits(self.cx.old.graph.level, Op::Initialize(access)) { Op::Initialize } else { Op::Store };
        builder.emit(store(access), &[after, address]);
    }
}
