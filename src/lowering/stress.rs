//! Deoptimization for no reason. Each point that could give up counts the thread's countdown, and does so at zero.

use super::{Lowering, Point, load_word_from_thread, store_in_thread};
use crate::builder::Builder;
use crate::graph::position_of;
use crate::host::Kind;
use crate::nodes::{Binary, Condition, NodeId, Op, Reason, Speculation};
use crate::runtime::offsets;
use crate::target::INVALIDATED;

impl Lowering<'_> {
    /// Lets a guard fail, or an allocation find the heap full.
    pub(super) fn stress_before(&mut self, builder: &mut Builder, point: &Point, op: Op) {
        let can_give_up = matches!(op, Op::Guard(..) | Op::New(_) | Op::NewArray(_));
        if let Some(state) = point.state.filter(|_| self.is_stressed && can_give_up) {
            let (is_due, position) = (count_down(builder), position_of(&builder.graph, state));
            self.exit_if(builder, point, is_due, Speculation::new(position, Reason::Stress));
        }
    }

    /// Lets a call say that its caller was invalidated.
    pub(super) fn stress_status(&self, builder: &mut Builder, status: NodeId) -> NodeId {
        if !self.is_stressed {
            return status;
        }
        let is_due = count_down(builder);
        let bit = builder.with(Binary::Mul, is_due, INVALIDATED as i64);
        builder.binary(Binary::Or, status, bit)
    }
}

/// Whether the countdown has run out.
fn count_down(builder: &mut Builder) -> NodeId {
    let before = load_word_from_thread(builder, offsets::STRESS_COUNTDOWN);
    let (after, zero) = (builder.with(Binary::Sub, before, 1), builder.zero(Kind::Long));
    store_in_thread(builder, offsets::STRESS_COUNTDOWN, after);
    builder.compare(Condition::Less, after, zero)
}
