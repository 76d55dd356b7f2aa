//! Bytecode to graph, by abstract interpretation through the builder. Calls are inlined as they are met.
//!
//! The builder always has a checkpoint before an instruction and on an edge to a merge, so a guard or an allocation
//! can be put there by any later phase.

mod arrays;
mod blocks;
mod branches;
mod calls;
mod exceptions;
mod frame;
mod fresh;
mod inlining;
mod instructions;
mod intrinsics;
mod notes;
mod objects;
mod unions;
mod unrolling;

use std::rc::Rc;
use std::sync::Arc;

use blocks::Path;
use frame::Frame;
use fresh::FreshObjects;
use rustc_hash::FxHashMap;

use crate::builder::{Builder, Edge, Join};
use crate::bytecode::{Code, Flow};
use crate::graph::{BlockId, Graph, Note};
use crate::host::{
    BytecodeHost, ClassId, Initialization, Kind, Link, MethodId, Position, Profile, SiteProfile, TypeProfile,
};
use crate::nodes::{Erased, ErasedSlot, NodeId, ObjectStamp, Op, Reason, Resume, Speculation, Stamp};
use crate::osr::LoopEntry;
use crate::speculation::{Assumption, CodeSizes, FailureLog, Hierarchy};
use crate::{Bailout, Options, Report};

/// What all methods of one compilation share.
pub struct Parser<'a> {
    host: &'a dyn BytecodeHost,
    hierarchy: &'a Hierarchy,
    log: &'a FailureLog,
    sizes: &'a CodeSizes,
    options: Options,
    report: &'a mut Report,
    assumptions: Vec<Assumption>,
    profiles: FxHashMap<MethodId, Rc<Profile>>,
    fresh: FreshObjects,
    /// Whether the compilation starts at a loop, so that one entry to it stands for no call.
    starts_at_loop: bool,
    /// The methods being parsed, outermost first.
    active: Vec<MethodId>,
    /// The first arguments of those that are inlined.
    receivers: Vec<NodeId>,
    /// The highest frequency of any path so far.
    hottest: f64,
    /// What the methods so far have taken of the budget for inlining.
    weight: usize,
    exit_notes: FxHashMap<BlockId, Arc<Note>>,
}

impl<'a> Parser<'a> {
    pub fn new(
        host: &'a dyn BytecodeHost,
        hierarchy: &'a Hierarchy,
        log: &'a FailureLog,
        sizes: &'a CodeSizes,
        options: Options,
        report: &'a mut Report,
    ) -> Self {
        let (assumptions, profiles, fresh, active) = Default::default();
        Parser {
            host,
            hierarchy,
            log,
            sizes,
            options,
            report,
            assumptions,
            profiles,
            fresh,
            active,
            hottest: 1.0,
            weight: 0,
            starts_at_loop: false,
            receivers: Vec::new(),
            exit_notes: FxHashMap::default(),
        }
    }

    /// Parses a method from its start, or from one of its loops.
    pub fn parse(
        mut self,
        method: MethodId,
        entry: Option<&LoopEntry>,
        erased: Erased,
    ) -> Result<(Graph, Vec<Assumption>), Bailout> {
        self.starts_at_loop = entry.is_some();
        let mut builder = Builder::new(self.host);
        let mut root = Method::new(&mut self, &mut builder, method, None, 1.0)?;
        root.locate(entry.map_or(0, |entry| entry.bci));
        root.amend_note(|note| note.is_entry = true);
        match entry {
            Some(entry) => root.enter_at_loop(entry),
            None => {
                let parameters = root.parameters(erased);
                root.enter(&parameters)?;
            }
        }
        let Exits { returns, throws } = root.parse()?;
        // References return separately, since a merge of them might have to allocate.
        let returns_reference =
            returns.iter().any(|exit| exit.value.is_some_and(|value| builder.graph.kind(value) == Kind::Reference));
        for exits in returns.chunks(if returns_reference { 1 } else { usize::MAX }) {
            builder.graph.notes.current = self.exit_notes.remove(&exits[0].edge.0);
            builder.merge(&exits.iter().map(|exit| exit.edge).collect::<Vec<_>>());
            let values: Option<Vec<_>> = exits.iter().map(|exit| exit.value).collect();
            let result = values.map(|values| builder.phi(&values));
            builder.emit(Op::Return, result.as_slice());
        }
        // Each path throws by itself. A merge of them would have no checkpoint at which to allocate the exception.
        for (edge, exception) in throws.paths() {
            builder.graph.notes.current = self.exit_notes.remove(&edge.0);
            builder.resume(edge);
            builder.emit(Op::Throw, &[exception]);
        }
        if entry.is_none() {
            self.sizes.update(method, |size| size.weight = self.weight);
        }
        Ok((builder.graph, self.assumptions))
    }

    fn profile(&mut self, method: MethodId) -> Rc<Profile> {
        self.profiles.entry(method).or_insert_with(|| Rc::new(self.host.profile(method))).clone()
    }

    fn assume(&mut self, assumption: Assumption) {
        if !self.assumptions.contains(&assumption) {
            self.assumptions.push(assumption);
        }
    }
}

/// The call that a method is inlined at.
#[derive(Clone, Copy)]
struct Caller {
    state: NodeId,
    /// Whether an exception would meet a handler or a lock on its way out of the compilation.
    is_protected: bool,
}

/// One way in which an instruction or a method completes.
#[derive(Clone, Copy)]
struct Completion {
    edge: Edge,
    value: Option<NodeId>,
    frequency: f64,
}

#[derive(Default)]
struct Exits {
    returns: Vec<Completion>,
    throws: Join,
}

/// One method being parsed, and the path that is being followed through it.
struct Method<'p, 'a> {
    parser: &'p mut Parser<'a>,
    builder: &'p mut Builder<'a>,
    host: &'a dyn BytecodeHost,
    id: MethodId,
    code: &'a Code,
    flow: &'a Flow,
    profile: Rc<Profile>,
    caller: Option<Caller>,
    /// The frequency that one count of the profile stands for.
    scale: f64,
    /// The paths that have come to each block.
    waiting: Vec<Vec<Path>>,
    exits: Exits,

    frame: Frame,
    bci: u32,
    /// How often the path runs for one entry to the compilation.
    frequency: f64,
    /// The ends of the current instruction, if it has split the path.
    completions: Vec<Completion>,
}

impl<'p, 'a> Method<'p, 'a> {
    fn new(
        parser: &'p mut Parser<'a>,
        builder: &'p mut Builder<'a>,
        id: MethodId,
        caller: Option<Caller>,
        frequency: f64,
    ) -> Result<Self, Bailout> {
        let (host, profile) = (parser.host, parser.profile(id));
        let code = host.method(id).code.as_ref().ok_or(Bailout::Unsupported("a method without bytecode"))?;
        let flow = host.flow(id)?;
        parser.report.bytecodes += code.bytes.len();
        parser.weight += inlining::weight(code.bytes.len());
        Ok(Method {
            frame: Frame::new(builder.dead(), code),
            scale: frequency / f64::from(profile.invocations.max(1)),
            waiting: vec![Vec::new(); flow.blocks().len()],
            exits: Exits::default(),
            bci: 0,
            completions: Vec::new(),
            parser,
            builder,
            host,
            id,
            code,
            flow,
            profile,
            caller,
            frequency,
        })
    }

    fn parameters(&mut self, erased: Erased) -> Vec<NodeId> {
        let (host, info) = (self.host, self.host.method(self.id));
        let parameters = host.signature(self.id).parameters.into_iter().enumerate();
        let parameters = parameters.map(|(index, ty)| {
            let known = erased.classes(ErasedSlot::Parameter(index as u8)).iter().next();
            let stamp = match known
                .map_or(Stamp::declared(host, ty), |class| Stamp::Object(ObjectStamp::exactly(host, class)))
            {
                Stamp::Object(object) if index > 0 || info.is_static => Stamp::Object(object),
                Stamp::Object(object) if info.is_constructor() => {
                    Stamp::Object(object.uninitialized(host, info.holder))
                }
                Stamp::Object(object) => Stamp::Object(object.non_null()),
                // Nothing makes a caller narrow its arguments.
                _ => Stamp::any(ty.kind()),
            };
            self.builder.fixed(Op::Parameter(index as u16), &[], stamp)
        });
        parameters.collect()
    }

    fn enter(&mut self, arguments: &[NodeId]) -> Result<(), Bailout> {
        let mut slot = 0;
        for &argument in arguments {
            let kind = self.builder.graph.kind(argument);
            self.frame.store(slot, kind, argument);
            slot += kind.slots();
        }
        let info = self.host.method(self.id);
        if info.is_synchronized {
            let object = if info.is_static {
                let mirror =
                    self.host.mirror(info.holder).ok_or(Bailout::Unsupported("a lock on a class without a mirror"))?;
                self.builder.constant(mirror)
            } else {
                arguments[0]
            };
            self.lock(object);
        }
        self.jump(0);
        Ok(())
    }

    fn enter_at_loop(&mut self, entry: &LoopEntry) {
        let values = entry.build_parameters(self.host, self.builder, self.id);
        let (locals, stack) = values.slots.split_at(self.frame.locals.len());
        (self.frame.locals, self.frame.stack, self.frame.locks) = (locals.into(), stack.into(), values.locks);
        self.checkpoint(entry.bci, Resume::Execute);
        entry.guard_classes(self.builder, self.parser.log, self.id, &values.slots);
        self.jump(entry.bci);
    }

    fn position(&self) -> Position {
        Position { method: self.id, bci: self.bci }
    }

    fn state(&mut self, bci: u32, resume: Resume) -> NodeId {
        let (position, caller) = (Position { method: self.id, bci }, self.caller.map(|caller| caller.state));
        self.frame.state(self.builder, position, resume, &self.flow.live_locals(bci), caller)
    }

    fn checkpoint(&mut self, bci: u32, resume: Resume) {
        if self.builder.needs_checkpoint() {
            let state = self.state(bci, resume);
            self.builder.checkpoint(state);
        }
    }

    /// A guess for the current instruction, unless it has failed too often.
    fn guess(&self, reason: Reason) -> Option<Speculation> {
        Some(Speculation::new(self.position(), reason)).filter(|&guess| self.parser.log.allows(guess))
    }

    /// Leaves the instruction to the interpreter, which links it or throws.
    fn unresolved(&mut self) {
        self.builder.deoptimize(Speculation::new(self.position(), Reason::Unresolved));
    }

    fn link(&self) -> Option<Link> {
        self.host.link(self.position())
    }

    fn linked_class(&self) -> Option<ClassId> {
        if let Link::Class(class) = self.link()? { Some(class) } else { None }
    }

    /// Whether the class may be used without running its initializer.
    fn is_initialized(&mut self, class: ClassId) -> bool {
        let progress = self.host.initialization(class);
        if progress == Initialization::Running {
            self.parser.assume(Assumption::Initializes(class));
        }
        progress != Initialization::Pending
    }

    /// The classes seen at the current instruction that the operand can have here, the most frequent first.
    fn seen_types(&self, operand: NodeId) -> Option<TypeProfile> {
        let (SiteProfile::Types(types) | SiteProfile::Branch { types: Some(types), .. }) =
            self.profile.sites.get(&self.bci)?
        else {
            return None;
        };
        let (mut types, stamp) = (types.clone(), self.builder.object(operand));
        types.classes.retain(|&(class, _)| !stamp.excludes(self.host, ObjectStamp::exactly(self.host, class)));
        types.classes.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        Some(types)
    }

    /// Ends the current path as one of the instruction's completions.
    fn complete(&mut self, value: Option<NodeId>) {
        let frequency = self.frequency;
        self.completions.extend(self.builder.suspend().map(|edge| Completion { edge, value, frequency }));
    }

    fn push(&mut self, value: NodeId) {
        self.frame.push(self.builder.graph.kind(value), value);
    }
}
