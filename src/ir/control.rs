//! Jumps, returns and exceptions.

use super::builder::{Action, EXCEPTION, Local, Role};
use super::emit::Emitter;
use super::{Block, Error, FunctionBuilder, Value, fail};
use crate::host::Type;
use crate::nodes::{NodeId, Op};

impl FunctionBuilder<'_> {
    /// Ends the current block with a step that leads to these blocks.
    pub(super) fn end(
        &mut self,
        operands: impl AsRef<[Local]>,
        successors: &[u32],
        build: impl Fn(&mut Emitter, &[NodeId]) + 'static,
    ) {
        self.effect(operands, build);
        let code = &mut self.blocks[self.current as usize];
        code.successors.extend_from_slice(successors);
        code.is_ended = true;
        let nowhere = self.add_block();
        self.enter(nowhere, true);
    }

    pub(super) fn go(&mut self, block: u32) {
        self.end([], &[block], move |it, _| it.go(block));
    }

    pub(super) fn condition(&mut self, condition: Value) -> Result<Local, Error> {
        self.fitted(condition, Type::BOOLEAN, || "a condition".into())
    }

    /// Goes to a block.
    pub fn jump(&mut self, block: Block) {
        self.attempt(|this| this.target(block).map(|block| this.go(block)));
    }

    /// Goes to the first block if a `boolean` is true, and otherwise to the second.
    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) {
        self.branch_with(condition, 0.5, if_true, if_false);
    }

    /// The same, given how likely it is to be true. That guides the order of the code and what is kept in registers.
    pub fn branch_with(&mut self, condition: Value, probability: f32, if_true: Block, if_false: Block) {
        self.attempt(|this| {
            let (condition, targets) = (this.condition(condition)?, [this.target(if_true)?, this.target(if_false)?]);
            if !(0.0..=1.0).contains(&probability) {
                fail!("a probability is from 0 to 1, not {probability}");
            }
            this.end([condition], &targets, move |it, operands| {
                let arms = it.builder.branch(operands[0], probability);
                it.fork(&[arms.0, arms.1], &targets);
            });
            Ok(())
        });
    }

    /// Goes to the block that an `int` has among the cases, or else to `default`.
    pub fn switch(&mut self, key: Value, cases: &[(i32, Block)], default: Block) {
        self.attempt(|this| {
            let key = this.fitted(key, Type::INT, || "a switch".into())?;
            let targets = cases.iter().map(|&(_, block)| block).chain([default]).map(|block| this.target(block));
            let (targets, mut keys) =
                (targets.collect::<Result<Vec<_>, _>>()?, Vec::from_iter(cases.iter().map(|&(key, _)| key).zip(0..)));
            keys.sort_unstable();
            if let Some(pair) = keys.windows(2).find(|pair| pair[0].0 == pair[1].0) {
                fail!("the switch has two cases for {}", pair[0].0);
            }
            this.end([key], &targets.clone(), move |it, operands| {
                let arms = it.builder.switch(operands[0], &keys, &vec![1.0 / targets.len() as f32; targets.len()]);
                it.fork(&arms, &targets);
            });
            Ok(())
        });
    }

    /// Returns. A function without a result also returns at the end of any block that has not jumped.
    pub fn return_value(&mut self, value: Option<Value>) {
        self.attempt(|this| {
            let (host, name) = (this.host, &this.host.method(this.method).name);
            let result = match (value, host.signature(this.method).result) {
                (Some(value), Some(ty)) => Some(this.fitted(value, ty, || format!("the result of `{name}`"))?),
                (None, None) => None,
                (Some(_), None) => fail!("`{name}` returns nothing"),
                (None, Some(ty)) => fail!("`{name}` must return {}", ty.name(host)),
            };
            this.end(result.as_slice(), &[], |it, result| it.exit(Op::Return, result));
            Ok(())
        });
    }

    /// Sends whatever the next operations throw to a block, or with `None` to the caller. Gives the block that had
    /// that task before. Calls throw, and so do the checks for null, bounds, classes and division by zero.
    pub fn on_throw(&mut self, handler: Option<Block>) -> Option<Block> {
        let (earlier, handler) =
            (self.handler, self.attempt(|this| handler.map(|block| this.target(block)).transpose()));
        self.handler = handler.flatten();
        earlier.map(|block| self.block_at(block))
    }

    /// In a handler, and before anything else that can throw, the object that it has caught.
    pub fn exception(&mut self) -> Value {
        self.checked(|this| Ok(this.copy(EXCEPTION, this.ty(EXCEPTION))))
    }

    /// Throws an object of any class.
    pub fn throw(&mut self, exception: Value) {
        self.attempt(|this| {
            let exception = this.fitted(exception, this.ty(EXCEPTION), || "`throw`".into())?;
            match this.handler {
                Some(handler) => {
                    this.assign(EXCEPTION, exception);
                    this.go(handler);
                }
                None => this.end([exception], &[], |it, exception| it.exit(Op::Throw, exception)),
            }
            Ok(())
        });
    }

    /// Records an operation that may throw. Under a handler it ends its block, and its result exists only in the next.
    pub(super) fn throwing(
        &mut self,
        ty: Type,
        operands: impl AsRef<[Local]>,
        build: impl Fn(&mut Emitter, &[NodeId]) -> NodeId + 'static,
    ) -> Local {
        let Some(handler) = self.handler else { return self.step(ty, operands, build) };
        let (next, is_dead, result) = (self.add_block(), self.is_dead, self.step(ty, operands, build));
        self.record(Some(EXCEPTION), [], Action::Build(Box::new(|it, _| it.builder.dead())));
        self.end([], &[next, handler], move |it, _| it.go(next));
        self.enter(next, is_dead);
        self.record(Some(EXCEPTION), [], Action::Forget);
        let copy = self.add_local(ty, Role::Value);
        self.assign(copy, result);
        copy
    }
}
