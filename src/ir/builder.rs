//! Checks each request of the client's, and records it. The graph is made at the end, when all blocks are known.
//!
//! Values, variables and the fields that a larval object still lacks are all *locals*. One analysis then finds each
//! read of something that may not be set.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use smallvec::SmallVec;

use super::emit::Emitter;
use super::{Error, Function, SourcePosition, fail};
use crate::host::{ClassId, FieldId, Host, Kind, MethodId, Primitive, Type};
use crate::nodes::{NodeId, Op, Stamp};
use crate::scalarize::have_one_shape;

/// The result of an operation. It can be used wherever that operation has certainly run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(Handle);

/// Something that can be set many times. It needs no memory: each read finds the value that was last set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable(Handle);

/// A place that control can jump to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block(Handle);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Handle {
    builder: u32,
    index: u32,
}

pub(super) type Local = u32;

pub(super) enum Role {
    Value,
    /// An object that is not initialized yet, with a local for each field that must be set.
    Larva(ClassId, Vec<(FieldId, Local)>),
    Variable(String),
    /// It counts as set once this field of a larval object is.
    Field(FieldId),
    /// What a handler catches.
    Exception,
}

pub(super) type Build = Box<dyn Fn(&mut Emitter, &[NodeId]) -> NodeId>;

pub(super) enum Action {
    Build(Build),
    /// Makes the result unset.
    Forget,
}

pub(super) struct Step {
    pub action: Action,
    pub operands: SmallVec<[Local; 4]>,
    pub result: Option<Local>,
    pub position: Option<u32>,
    pub handler: Option<u32>,
}

#[derive(Default)]
pub(super) struct Code {
    pub steps: Vec<Step>,
    pub successors: SmallVec<[u32; 2]>,
    pub is_ended: bool,
    /// The latest position while it was being built.
    pub position: Option<u32>,
}

/// Builds the body of one function.
///
/// No method fails or panics on a mistake in the program. The first one is kept, with the position that was last
/// given to [`at`](Self::at), and [`finish`](Self::finish) gives it. Code may follow a jump or a return: it is checked
/// and dropped.
///
/// A value fits a type if it has that type or a subtype, if it is a narrow integer and the type is `int`, or if the two
/// are value classes with one structure. An array fits only its own class and `Object`.
pub struct FunctionBuilder<'a> {
    id: u32,
    pub(super) host: &'a dyn Host,
    pub(super) method: MethodId,
    pub(super) locals: Vec<(Type, Role)>,
    pub(super) blocks: Vec<Code>,
    pub(super) positions: Vec<SourcePosition>,
    pub(super) current: u32,
    /// Whether the current block is known to have nothing that leads to it.
    pub(super) is_dead: bool,
    pub(super) handler: Option<u32>,
    pub(super) keeps_frames: bool,
    parameters: Vec<Value>,
    error: Option<Error>,
}

/// The local that holds the exception on the way to a handler.
pub(super) const EXCEPTION: Local = 0;

impl<'a> FunctionBuilder<'a> {
    /// Starts a method of the host's. Its signature gives the types of the parameters and the result.
    pub fn new(host: &'a dyn Host, method: MethodId) -> Self {
        static BUILDERS: AtomicU32 = AtomicU32::new(0);
        let root =
            std::iter::successors(Some(host.method(method).holder), |&class| host.class(class).super_class).last();
        let mut this = FunctionBuilder {
            id: BUILDERS.fetch_add(1, Relaxed),
            host,
            method,
            locals: vec![(root.map_or(Type::Reference(None), Type::NonNull), Role::Exception)],
            blocks: vec![Code::default()],
            positions: Vec::new(),
            current: 0,
            is_dead: false,
            handler: None,
            keeps_frames: false,
            parameters: Vec::new(),
            error: None,
        };
        for (index, ty) in host.signature(method).parameters.into_iter().enumerate() {
            let value = this.step(ty, [], move |it, _| {
                it.builder.fixed(Op::Parameter(index as u16), &[], Stamp::declared(it.host, ty))
            });
            this.parameters.push(this.value(value));
        }
        this
    }

    /// Says where in the client's source the next operations come from.
    pub fn at(&mut self, position: SourcePosition) {
        self.blocks[self.current as usize].position = Some(self.positions.len() as u32);
        self.positions.push(position);
    }

    /// Checks what can only be checked of the whole function, and makes its graph.
    pub fn finish(mut self) -> Result<Function, Error> {
        self.error.take().map_or_else(|| self.emit(), Err)
    }

    /// The parameters. A method's receiver is the first.
    pub fn parameters(&self) -> &[Value] {
        &self.parameters
    }

    /// The type of a value, unless a mistake has made it.
    pub fn type_of(&self, value: Value) -> Option<Type> {
        self.index(value.0).ok().map(|local| self.ty(local))
    }

    /// Declares a variable, which is not set yet.
    pub fn variable(&mut self, name: &str, ty: Type) -> Variable {
        let local = self.add_local(ty, Role::Variable(name.into()));
        Variable(self.handle(local))
    }

    /// What a variable was last set to.
    pub fn get(&mut self, variable: Variable) -> Value {
        self.checked(|this| this.index(variable.0).map(|local| this.copy(local, this.ty(local))))
    }

    /// Sets a variable.
    pub fn set(&mut self, variable: Variable, value: Value) {
        self.attempt(|this| {
            let local = this.index(variable.0)?;
            let Role::Variable(name) = &this.locals[local as usize].1 else {
                unreachable!("the handle is a variable's")
            };
            let name = name.clone();
            let value = this.fitted(value, this.ty(local), || format!("`{name}`"))?;
            this.assign(local, value);
            Ok(())
        });
    }

    /// Makes a block. Blocks can be filled in any order, and may form any loops.
    pub fn block(&mut self) -> Block {
        let block = self.add_block();
        self.block_at(block)
    }

    /// Adds the next operations to the end of a block that has not jumped or returned yet.
    pub fn switch_to(&mut self, block: Block) {
        self.attempt(|this| {
            let block = this.target(block)?;
            if this.blocks[block as usize].is_ended {
                fail!("this block has ended already");
            }
            this.enter(block, false);
            Ok(())
        });
    }

    fn handle(&self, index: u32) -> Handle {
        Handle { builder: self.id, index }
    }

    fn index(&self, handle: Handle) -> Result<u32, Error> {
        if handle.builder != self.id || handle.index == u32::MAX {
            fail!("this belongs to another function");
        }
        Ok(handle.index)
    }

    pub(super) fn value(&self, local: Local) -> Value {
        Value(self.handle(local))
    }

    pub(super) fn block_at(&self, index: u32) -> Block {
        Block(self.handle(index))
    }

    pub(super) fn target(&self, block: Block) -> Result<u32, Error> {
        self.index(block.0)
    }

    pub(super) fn add_block(&mut self) -> u32 {
        self.blocks.push(Code { position: self.position(), ..Code::default() });
        self.blocks.len() as u32 - 1
    }

    pub(super) fn enter(&mut self, block: u32, is_dead: bool) {
        (self.current, self.is_dead) = (block, is_dead);
        self.blocks[block as usize].position = self.position();
    }

    fn position(&self) -> Option<u32> {
        (self.positions.len() as u32).checked_sub(1)
    }

    pub(super) fn locate(&self, error: Error, position: Option<u32>) -> Error {
        error.at(position.map(|index| self.positions[index as usize].clone()))
    }

    pub(super) fn ty(&self, local: Local) -> Type {
        self.locals[local as usize].0
    }

    pub(super) fn add_local(&mut self, ty: Type, role: Role) -> Local {
        self.locals.push((ty, role));
        self.locals.len() as u32 - 1
    }

    /// Runs a request unless there has been a mistake, and keeps any that it finds.
    pub(super) fn attempt<T>(&mut self, request: impl FnOnce(&mut Self) -> Result<T, Error>) -> Option<T> {
        self.error
            .is_none()
            .then(|| request(self))?
            .map_err(|error| self.error = Some(self.locate(error, self.position())))
            .ok()
    }

    pub(super) fn checked(&mut self, request: impl FnOnce(&mut Self) -> Result<Local, Error>) -> Value {
        let local = self.attempt(request);
        self.value(local.unwrap_or(u32::MAX))
    }

    pub(super) fn record(&mut self, result: Option<Local>, operands: impl AsRef<[Local]>, action: Action) {
        let (position, handler) = (self.position(), self.handler);
        self.blocks[self.current as usize].steps.push(Step {
            action,
            operands: operands.as_ref().into(),
            result,
            position,
            handler,
        });
    }

    /// Records an operation that gives a value.
    pub(super) fn step(
        &mut self,
        ty: Type,
        operands: impl AsRef<[Local]>,
        build: impl Fn(&mut Emitter, &[NodeId]) -> NodeId + 'static,
    ) -> Local {
        let result = self.add_local(ty, Role::Value);
        self.record(Some(result), operands, Action::Build(Box::new(build)));
        result
    }

    /// Records one that gives none.
    pub(super) fn effect(&mut self, operands: impl AsRef<[Local]>, build: impl Fn(&mut Emitter, &[NodeId]) + 'static) {
        let build = move |emitter: &mut Emitter, operands: &[NodeId]| {
            build(emitter, operands);
            NodeId::default()
        };
        self.record(None, operands, Action::Build(Box::new(build)));
    }

    pub(super) fn assign(&mut self, local: Local, value: Local) {
        self.record(Some(local), [value], Action::Build(Box::new(|_, operands| operands[0])));
    }

    pub(super) fn copy(&mut self, local: Local, ty: Type) -> Local {
        self.step(ty, [local], |_, operands| operands[0])
    }

    /// The local of a value, which may be larval.
    pub(super) fn local(&self, value: Value) -> Result<Local, Error> {
        self.index(value.0)
    }

    /// The local of a value that is ready for any use, and its type.
    pub(super) fn operand(&self, value: Value) -> Result<(Local, Type), Error> {
        let local = self.local(value)?;
        if let Role::Larva(class, _) = self.locals[local as usize].1 {
            fail!(
                "this `{}` is larval: it can only have its fields set, until it is initialized",
                self.host.class(class).name
            );
        }
        Ok((local, self.ty(local)))
    }

    /// The value as one of a type. `place` names what takes it.
    pub(super) fn fitted(&mut self, value: Value, to: Type, place: impl FnOnce() -> String) -> Result<Local, Error> {
        let (host, (local, from)) = (self.host, self.operand(value)?);
        let are_references = from.kind() == Kind::Reference && to.kind() == Kind::Reference;
        if are_references && (matches!(from, Type::NonNull(_)) || matches!(to, Type::Reference(_))) {
            match (from.class(), to.class()) {
                (_, None) => return Ok(local),
                (_, Some(class)) if host.class(class).super_class.is_none() => return Ok(local),
                (Some(own), Some(class))
                    if own == class || (host.class(own).array().is_none() && host.is_subtype(own, class)) =>
                {
                    return Ok(local);
                }
                (Some(own), Some(class)) if have_one_shape(host, own, class) => {
                    return Ok(self.step(to, [local], move |it, operands| it.builder.reshape(operands[0], own, class)));
                }
                _ => {}
            }
        }
        let is_narrow = matches!(from, Type::Primitive(Primitive::Byte | Primitive::Char | Primitive::Short));
        if from == to || (is_narrow && to == Type::INT) {
            return Ok(local);
        }
        fail!("{} takes {}, but this is {}", place(), to.name(host), from.name(host))
    }
}
