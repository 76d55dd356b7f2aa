//! Calls. Each returns a status, so one test after it serves both exceptions and invalidation.

use super::states::AfterCall;
use super::{Lowering, WORD, load_word_from_thread};
use crate::builder::Builder;
use crate::graph::{position_of, positions};
use crate::host::{Kind, Position};
use crate::nodes::{
    Access, Binary, Condition, FaultKind, NodeId, OnThrow, Op, Reason, Routine, Speculation, Stamp, Symbol, Target,
};
use crate::runtime::offsets;
use crate::scalarize::Receiver;
use crate::target::{INVALIDATED, THREW};

/// The probability that a call throws where none has yet.
const UNSEEN: f32 = 0.0;

impl Lowering<'_> {
    pub(super) fn check_stack(&mut self, builder: &mut Builder) {
        let pointer = builder.fixed(Op::StackPointer, &[], Stamp::any(Kind::Long));
        let limit = load_word_from_thread(builder, offsets::STACK_LIMIT);
        let is_full = builder.compare(Condition::Below, pointer, limit);
        let (overflows, fits) = builder.branch(is_full, UNSEEN);
        builder.resume(overflows);
        let details = [builder.int(0); 2];
        self.call(builder, Target::Routine(Routine::Raise(FaultKind::StackOverflow)), &details, Vec::new());
        builder.emit(Op::Unwind, &[]);
        builder.resume(fits);
    }

    fn call(&mut self, builder: &mut Builder, target: Target, words: &[NodeId], trace: Vec<Position>) -> NodeId {
        let (address, code) = (builder.address(Symbol::Entry(target)), Stamp::any(Kind::Long));
        let code = match target.unspecialized() {
            Target::Virtual(_) => {
                let class = builder.class_of(words[0]);
                builder.load(Access { stride: 8, ..Access::raw(WORD, 0) }, &[address, class], code)
            }
            Target::Routine(_) => address,
            _ => builder.load(Access::raw(WORD, 0), &[address], code),
        };
        self.metadata.calls.push((target, trace));
        builder.emit(Op::Call(self.metadata.calls.len() as u32 - 1), &[&[code], words].concat())
    }

    /// Leaves the builder on the path where the call has returned, or has thrown if the graph catches that.
    pub(super) fn invoke(
        &mut self,
        builder: &mut Builder,
        target: Target,
        on_throw: OnThrow,
        state: NodeId,
        words: &[NodeId],
    ) -> NodeId {
        let trace = positions(&builder.graph, state);
        let call = self.call(builder, target, words, trace);
        let status = builder.fixed(Op::Status, &[call], Stamp::any(Kind::Int));
        let status = self.stress_status(builder, status);
        let has = |builder: &mut Builder, bits: u64| {
            let masked = builder.with(Binary::And, status, bits as i64);
            let is_clear = builder.equals(if bits == THREW | INVALIDATED { status } else { masked }, 0);
            builder.not(is_clear)
        };
        let is_unusual = has(builder, if on_throw == OnThrow::Catch { INVALIDATED } else { THREW | INVALIDATED });
        let (unusual, usual) = builder.branch(is_unusual, UNSEEN);

        builder.resume(unusual);
        if on_throw == OnThrow::Unwind {
            let threw = has(builder, THREW);
            let (throws, returns) = builder.branch(threw, 0.5);
            builder.resume(throws);
            builder.emit(Op::Unwind, &[]);
            builder.resume(returns);
        }
        let passing = &self.linker.convention(target).result;
        let result =
            passing.kinds().next().map(|kind| Receiver::new(passing, Some(call)).value(builder, 0, Stamp::any(kind)));
        let cause = self.cause(builder, Speculation::new(position_of(&builder.graph, state), Reason::Exception));
        self.exit(builder, state, cause, Some(AfterCall { status, result }));
        builder.resume(usual);
        call
    }
}
