//! What can run at the builder's current point without a fault, ahead of the tests that guard it.

use crate::builder::Builder;
use crate::host::Storage;
use crate::nodes::{Access, Condition, Location, NodeId, ObjectStamp, Op, Placement};

/// Whether a floating node is known to be safe here.
pub fn can_evaluate(builder: &Builder, op: Op, operands: &[NodeId]) -> bool {
    match op {
        Op::ArrayLength => builder.array_proof(operands[0]).is_some(),
        Op::Scalarize(class) => builder.scalarization_proof(operands[0], class).is_some(),
        Op::Divide(_) => builder.divisor_proof(operands[1]).is_some(),
        _ => op.placement() == Placement::Floating && !op.is_state(),
    }
}

pub fn can_load(builder: &mut Builder, access: Access, address: &[NodeId]) -> bool {
    let host = builder.host;
    match (access.location, address) {
        (Location::Static(_), _) => true,
        (Location::Field(field), &[object]) => {
            builder.object(object).is_non_null() && builder.object(object).is_a(host, field.holder)
        }
        (Location::Element(storage), &[array, index]) => {
            let stamp = builder.object(array);
            let has_layout =
                stamp.class.and_then(|class| Some((class, host.class(class).array()?))).is_some_and(|(class, info)| {
                    let may_be_flat = ObjectStamp::elements_may_be_flat(host, info.element);
                    Access::element_of(host, class) == access
                        && (stamp.exact || storage != Storage::Reference || !may_be_flat)
                });
            has_layout && stamp.is_non_null() && {
                let length = builder.array_length(array);
                let is_within = builder.compare(Condition::Below, index, length);
                builder.outcome(is_within) == Some(true)
            }
        }
        _ => false,
    }
}
