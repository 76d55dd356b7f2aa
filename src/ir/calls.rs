//! Calls, and the frames and guards of a client that has an interpreter to fall back on.

use super::{Error, FunctionBuilder, Value, fail};
use crate::foreign::CSignature;
use crate::graph::Inputs;
use crate::host::{Intrinsic, MethodId, Position, Type};
use crate::nodes::{FrameShape, Op, Reason, Resume, Speculation, Stamp, Target};

/// A frame of the client's interpreter. What its position and slots mean is up to the client, which gets them back as
/// a [`host::Frame`](crate::host::Frame).
#[derive(Clone, Debug)]
pub struct Frame {
    /// The instruction to run next, or in a frame that is not the innermost, its call in progress.
    pub position: Position,
    /// The local slots. `None` is one that is not read again.
    pub locals: Vec<Option<Value>>,
    /// The operand stack, bottom first.
    pub stack: Vec<Value>,
}

/// The most frames at one point.
const MAX_FRAMES: usize = 64;

impl FunctionBuilder<'_> {
    /// Calls a function, or a method whatever its receiver's class is. Gives the result, if it has one.
    pub fn call(&mut self, function: MethodId, arguments: &[Value]) -> Option<Value> {
        self.call_target(Target::Direct(function), function, arguments)
    }

    /// Calls what the class of the first argument has for a method.
    pub fn call_virtual(&mut self, method: MethodId, arguments: &[Value]) -> Option<Value> {
        let info = self.host.method(method);
        self.attempt(|_| if info.is_static { fail!("`{}` has no receiver", info.name) } else { Ok(()) });
        self.call_target(Target::Virtual(method), method, arguments)
    }

    fn call_target(&mut self, target: Target, method: MethodId, arguments: &[Value]) -> Option<Value> {
        let (info, signature) = (self.host.method(method), self.host.signature(method));
        let result = self.checked(|this| {
            if arguments.len() != signature.parameters.len() {
                fail!("`{}` takes {} arguments, not {}", info.name, signature.parameters.len(), arguments.len());
            }
            let mut operands = Vec::new();
            for (number, (&argument, &ty)) in (1..).zip(arguments.iter().zip(&signature.parameters)) {
                let is_receiver = number == 1 && !info.is_static;
                let ty = if is_receiver { Type::Reference(ty.class()) } else { ty };
                let argument = this.fitted(argument, ty, || format!("argument {number} of `{}`", info.name))?;
                operands.push(if is_receiver { this.present(argument) } else { argument });
            }
            let ty = signature.result.unwrap_or(Type::INT);
            if let Some(Intrinsic::Leaf(_)) = info.intrinsic {
                let foreign = CSignature::of(this.host, &signature)
                    .map_err(|error| Error::new(format_args!("in a call of `{}`: {error}", info.name)))?;
                return Ok(this.step(ty, operands, move |it, arguments| {
                    foreign.call(&mut it.builder, method, arguments).unwrap_or_else(|| it.builder.int(0))
                }));
            }
            Ok(this.throwing(ty, operands, move |it, arguments| {
                it.call(target, arguments, Stamp::of_result(it.host, method)).unwrap_or_else(|| it.builder.int(0))
            }))
        });
        signature.result.map(|_| result)
    }

    /// Says what the interpreter's frames are at this point, outermost first. It may take over here until the next
    /// store or call: when a guard fails, or when the heap is full.
    ///
    /// A function that does this anywhere must do it after each store and call and after paths meet, before it goes on
    /// to a jump or to anything with references. The simple way is to do it before each of its own instructions, and
    /// before each jump for the instruction that it jumps to; those that are not needed cost nothing. A function
    /// without checkpoints cannot catch its own `OutOfMemory`.
    pub fn checkpoint(&mut self, frames: &[Frame]) {
        self.keeps_frames = true;
        self.attempt(|this| {
            if !(1..=MAX_FRAMES).contains(&frames.len())
                || frames.iter().any(|frame| frame.locals.len().max(frame.stack.len()) > 1 << 14)
            {
                fail!(
                    "a checkpoint has from 1 to {MAX_FRAMES} frames, each with at most {} locals and as much stack",
                    1 << 14
                );
            }
            let values = frames.iter().flat_map(|frame| frame.locals.iter().flatten().chain(&frame.stack));
            let (operands, frames) =
                (values.map(|&value| this.local(value)).collect::<Result<Vec<_>, _>>()?, frames.to_vec());
            this.effect(operands, move |it, operands| {
                let (mut operands, dead) = (operands.iter().copied(), it.builder.dead());
                it.frame = None;
                for (depth, frame) in (1..).zip(&frames) {
                    let mut inputs: Inputs =
                        frame.locals.iter().map(|local| local.and_then(|_| operands.next()).unwrap_or(dead)).collect();
                    inputs.extend(operands.by_ref().take(frame.stack.len()).chain(it.frame));
                    let resume = if depth == frames.len() { Resume::Execute } else { Resume::AfterCall };
                    let (position, locals, stack) =
                        (frame.position, frame.locals.len() as u16, frame.stack.len() as u16);
                    it.frame = Some(it.builder.floating(
                        Op::Frame(FrameShape { position, resume, locals, stack, locks: 0 }),
                        &inputs,
                        Stamp::Void,
                    ));
                }
                it.builder.checkpoint(it.frame.expect("a frame"));
            });
            Ok(())
        });
    }

    /// Goes back to the interpreter unless a `boolean` is true. The code is then invalidated, so that the client can
    /// build it again with what it has learnt. It may go back to an earlier checkpoint than the last.
    pub fn guard(&mut self, condition: Value) {
        self.keeps_frames = true;
        self.attempt(|this| {
            let condition = this.condition(condition)?;
            this.effect([condition], |it, operands| {
                it.need_checkpoint();
                it.builder.guard(operands[0], true, Speculation::new(it.position(), Reason::Unreached));
            });
            Ok(())
        });
    }
}
