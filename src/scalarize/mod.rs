//! Values as their fields: which types are taken apart, how they cross calls, and where they get a pointer after all.

mod convention;
mod lower;
mod operations;
mod recipe;
mod shape;

pub use convention::{Convention, Conventions, OVERFLOW_WORDS, Passing, Place};
pub use lower::lower_values;
pub use operations::{expand_equality, expand_hash};
pub use recipe::{Ingredient, ObjectRecipe, Recipe};
pub use shape::{MAX_LEAVES, least_leaves};

use crate::graph::Graph;
use crate::host::{Host, Storage};
use crate::nodes::{NodeId, Op};

/// Whether a value is at hand as its fields, so that asking for its pointer might allocate.
pub fn arrives_as_fields(graph: &Graph, host: &dyn Host, mut value: NodeId) -> bool {
    loop {
        let node = &graph[value];
        let is_value = node.stamp.object().is_some_and(|object| !object.larval && object.value_class(host).is_some());
        match node.op {
            _ if !is_value => return false,
            Op::Assemble(_) | Op::Parameter(_) | Op::Returned => return true,
            Op::Load(access) => return access.storage != Storage::Reference,
            Op::Project(leaf) if leaf.storage != Storage::Reference => return true,
            Op::Project(_) | Op::Scalarize(_) => value = node.inputs[0],
            _ => return false,
        }
    }
}
