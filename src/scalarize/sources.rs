//! Which references are at hand as fields, so that asking for their pointer might allocate.

use super::{Convention, Conventions, Ingredient, Passing};
use crate::graph::Graph;
use crate::host::{Host, Storage};
use crate::nodes::{Classes, Erased, ErasedSlot, NodeId, Op};

#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub host: &'a dyn Host,
    pub conventions: &'a Conventions,
    pub entry: &'a Convention,
}

impl Sources<'_> {
    /// The classes in which a reference may come as fields.
    pub fn classes(&self, graph: &Graph, value: NodeId) -> Classes {
        let node = &graph[value];
        let own = || {
            node.stamp.object().and_then(|object| object.value_class(self.host)).map_or(Classes::NONE, Classes::only)
        };
        match node.op {
            Op::Assemble(class) => Classes::only(class),
            Op::Either(classes) => classes,
            Op::Parameter(index) => self.entry.parameters.classes(index.into()),
            Op::Returned => match graph[node.inputs[0]].op {
                Op::Invoke(target, _) => self.conventions.of(self.host, target).result.classes(0),
                _ => Classes::NONE,
            },
            Op::Load(access) if access.storage != Storage::Reference => own(),
            Op::Project(leaf) if leaf.storage != Storage::Reference => own(),
            // A shape may take apart a field that is not flat.
            Op::Project(_) | Op::Scalarize(_) | Op::CastOrNull(_)
                if !self.classes(graph, node.inputs[0]).is_empty() =>
            {
                match node.op {
                    Op::Project(leaf) if own().is_empty() => leaf
                        .field
                        .and_then(ErasedSlot::field)
                        .map_or(Classes::NONE, |slot| self.erased(graph, value).classes(slot)),
                    // Its own stamp is that of the reference before any cast.
                    Op::Scalarize(class) if self.host.class(class).is_concrete_value() => Classes::only(class),
                    _ => own(),
                }
            }
            _ => Classes::NONE,
        }
    }

    /// What the convention by which a value came, or the value that holds it, was specialized for.
    pub fn erased(&self, graph: &Graph, value: NodeId) -> Erased {
        let node = &graph[value];
        match node.op {
            Op::Parameter(_) => self.entry.erased,
            Op::Invoke(target, _) => target.erased(),
            Op::Returned | Op::Project(_) | Op::Scalarize(_) | Op::CastOrNull(_) => self.erased(graph, node.inputs[0]),
            _ => Erased::default(),
        }
    }
}

impl Passing {
    fn classes(&self, index: usize) -> Classes {
        match self.values[index] {
            Ingredient::Object(object) => Classes::only(self.recipe.objects[object as usize].class),
            Ingredient::Choice(choice) => self.recipe.classes(choice),
            _ => Classes::NONE,
        }
    }
}
