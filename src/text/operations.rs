//! Parses one operation, and builds it as it is written: nothing is folded.

use super::body::Body;
use super::lexer::Sort;
use crate::graph::Inputs;
use crate::host::{ClassId, Constant, Kind, Position, Storage};
use crate::ir::Error;
use crate::nodes::{
    Access, Classes, ErasedSlot, Leaf, Location, NodeId, OnThrow, Op, Placement, Reason, Resume, Routine, Specialized,
    Speculation, Stamp, Symbol, Target, TypeTest, Virtual,
};

impl Body<'_, '_> {
    pub(super) fn constant(&mut self) -> Result<Option<Constant>, Error> {
        if !self.file.tokens.eat("&") {
            return self.file.literal();
        }
        let (name, object) = self.file.object()?;
        if let Constant::Object(handle, _) = object {
            self.builder.graph.static_names.insert(handle.0, name);
        }
        Ok(Some(object))
    }

    /// A node that is written where it is used, if one is next.
    pub(super) fn in_place(&mut self) -> Result<Option<NodeId>, Error> {
        Ok(Some(match self.constant()? {
            Some(constant) => self.builder.constant(constant),
            None if self.file.tokens.eat("_") => self.builder.dead(),
            None if self.file.tokens.eat("thread") => self.builder.floating(Op::Thread, &[], Stamp::any(Kind::Long)),
            None if self.file.tokens.eat("blank") => self.builder.blank_frame(self.method, Resume::Execute),
            None => return Ok(None),
        }))
    }

    pub(super) fn operand(&mut self) -> Result<NodeId, Error> {
        if let Some(node) = self.in_place()? {
            return Ok(node);
        }
        let (at, name) = (self.file.tokens.at, self.file.tokens.name("a value")?);
        self.values
            .get(&name)
            .copied()
            .ok_or_else(|| self.file.tokens.error_at(at, format_args!("`{name}` is not defined here")))
    }

    /// Operands with commas between them, if the line goes on.
    fn operands(&mut self) -> Result<Inputs, Error> {
        let mut operands = Inputs::new();
        while if operands.is_empty() { self.file.tokens.sort() != Sort::LineEnd } else { self.file.tokens.eat(",") } {
            operands.push(self.operand()?);
        }
        Ok(operands)
    }

    fn arguments(&mut self) -> Result<Inputs, Error> {
        self.list("(", ")", Self::operand).map(Into::into)
    }

    fn operand_after(&mut self, word: &str) -> Result<Option<NodeId>, Error> {
        self.file.tokens.eat(word).then(|| self.operand()).transpose()
    }

    pub(super) fn position(&mut self) -> Result<Position, Error> {
        let method = if self.file.tokens.peek() == "@" { self.method } else { self.file.method()? };
        self.file.tokens.expect("@")?;
        Ok(Position { method, bci: self.file.tokens.number("an offset")? })
    }

    pub(super) fn speculation(&mut self) -> Result<Speculation, Error> {
        let tokens = &mut self.file.tokens;
        let Some(mut reason) = Reason::ALL.into_iter().find(|reason| tokens.eat(reason.name())) else {
            return Err(tokens.expected("a reason, such as `unreached` or `null_pointer`"));
        };
        if let Reason::EntryNotNull(slot) | Reason::EntryClass(slot) = &mut reason {
            *slot = tokens.number("a slot")?;
        }
        let has_position = !["\n", "hoisted"].contains(&tokens.peek());
        let position = if has_position { self.position()? } else { Position { method: self.method, bci: 0 } };
        Ok(Speculation { position, reason, hoisted: self.file.tokens.eat("hoisted") })
    }

    fn target(&mut self) -> Result<Target, Error> {
        let (at, tokens) = (self.file.tokens.at, &mut self.file.tokens);
        let target = match () {
            () if tokens.eat("virtual") => match self.file.method()? {
                method if self.builder.host.method(method).is_static => {
                    return Err(self.file.tokens.error_at(at, "only a method can be called so"));
                }
                method => Target::Virtual(method),
            },
            () if tokens.eat("raise") => Target::Routine(Routine::Raise(tokens.keyword()?)),
            () if tokens.eat("load_flat_element") => Target::Routine(Routine::LoadFlatElement),
            () if tokens.eat("new_multi_array") => {
                Target::Routine(Routine::NewMultiArray(self.file.class()?, self.file.tokens.number("a count")?))
            }
            () => Target::Direct(self.file.method()?),
        };
        let (Target::Direct(method) | Target::Virtual(method), "[") = (target, self.file.tokens.peek()) else {
            return Ok(target);
        };
        let erased = self.list("[", "]", Self::erased_slot)?.into_iter().collect();
        Ok(Target::Specialized(Specialized { method, is_virtual: target == Target::Virtual(method), erased }))
    }

    fn erased_slot(&mut self) -> Result<(ErasedSlot, ClassId), Error> {
        let (at, tokens) = (self.file.tokens.at, &mut self.file.tokens);
        let slot = match tokens.text_at(at + 1) {
            "is" => ErasedSlot::Parameter(tokens.number("an index")?),
            "may" if tokens.eat("result") => ErasedSlot::Result,
            "may" => ErasedSlot::OpenParameter(tokens.number("an index")?),
            _ => {
                let field = self.file.class().and_then(|class| self.field_of(Some(class)))?;
                let is_reference = Leaf::field(self.builder.host, field).storage == Storage::Reference;
                ErasedSlot::field(field)
                    .filter(|_| is_reference)
                    .ok_or_else(|| self.file.tokens.error_at(at, "this field cannot be specialized"))?
            }
        };
        if !self.file.tokens.eat("is") {
            self.file.tokens.expect("may").and_then(|()| self.file.tokens.expect("be"))?;
        }
        Ok((slot, self.file.class()?))
    }

    fn classes(&mut self) -> Result<Classes, Error> {
        let (at, mut classes) = (self.file.tokens.at, vec![self.file.class()?]);
        while self.file.tokens.eat("|") {
            classes.push(self.file.class()?);
        }
        Classes::new(classes).ok_or_else(|| self.file.tokens.error_at(at, "these are too many classes"))
    }

    fn operation(&mut self) -> Result<(Op, Inputs), Error> {
        let (at, word, none) = (self.file.tokens.at, self.file.tokens.advance(), Inputs::new());
        let op = match word {
            "is" => {
                let (exact, class) = (self.file.tokens.eat("exactly"), self.file.class()?);
                let (op, mut operands) = (
                    Op::TypeTest(TypeTest { class, exact, accepts_null: self.file.tokens.eat("?") }),
                    self.operands()?,
                );
                if let [object] = operands[..]
                    && self.builder.graph[object].stamp.object().is_some()
                {
                    operands.push(self.builder.verbatim(Op::ClassOf, &[object], None, None));
                }
                return Ok((op, operands));
            }
            "has_flag" => Op::HasFlag(self.file.tokens.keyword()?),
            "cast_or_null" => Op::CastOrNull(self.file.class()?),
            "scalarize" => Op::Scalarize(self.file.class()?),
            "new" => Op::New(self.file.class()?),
            "new_array" => Op::NewArray(self.file.class()?),
            "either" => Op::Either(self.classes()?),
            "except" => Op::Except(self.classes()?),
            "parameter" => Op::Parameter(self.file.tokens.number("an index")?),
            "argument" => Op::Argument(self.file.tokens.number("an index")?),
            "result_word" => Op::ResultWord(self.file.tokens.number("an index")?),
            "fence" => Op::Fence(self.file.tokens.keyword()?),
            "deoptimize" => Op::Deoptimize(self.speculation()?),
            "project" => {
                return self.operand().and_then(|whole| Ok((Op::Project(self.projection(whole)?), [whole][..].into())));
            }
            "assemble" => {
                let (class, fields) = (self.file.class()?, self.arguments()?);
                let tag = self.operand_after("tag")?.unwrap_or_else(|| self.builder.int(1));
                let pointer = self.operand_after("pointer")?.unwrap_or_else(|| self.builder.null());
                return Ok((Op::Assemble(class), [tag, pointer].into_iter().chain(fields).collect()));
            }
            "virtual" => {
                let (class, tokens) = (self.file.class()?, &mut self.file.tokens);
                let length = if tokens.sort() == Sort::Number { tokens.number::<u16>("a length")?.into() } else { 0 };
                Op::Virtual(Virtual { id: at as u32, class, length })
            }
            "frame" => return self.frame(),
            "contents" => {
                let (object, entries) = (self.operand()?, self.list("[", "]", Self::operand)?);
                let pointer = self.operand_after("pointer")?.unwrap_or_else(|| self.builder.null());
                let locks =
                    if self.file.tokens.eat("locks") { self.file.tokens.number::<u16>("a count")?.into() } else { 0 };
                return Ok((Op::Contents(locks), [object, pointer].into_iter().chain(entries).collect()));
            }
            "address" => Op::Address(match self.file.tokens.advance() {
                "entry" => Symbol::Entry(self.target()?),
                "element_tables" => Symbol::ElementTables,
                "young" => Symbol::Young,
                "mirrors" => Symbol::Mirrors,
                _ => {
                    return Err(self
                        .file
                        .tokens
                        .error_at(at + 1, "expected one of entry, element_tables, young, mirrors"));
                }
            }),
            "load" => return self.slot().map(|(access, address)| (Op::Load(access), address)),
            "store" | "initialize" => {
                let (access, mut operands) = self.slot()?;
                self.file.tokens.expect(",")?;
                operands.insert(0, self.operand()?);
                return Ok((if word == "store" { Op::Store(access) } else { Op::Initialize(access) }, operands));
            }
            "checkpoint" if self.file.tokens.sort() == Sort::LineEnd => {
                return Ok((Op::Checkpoint, [self.builder.blank_frame(self.method, Resume::Execute)][..].into()));
            }
            "guard" => {
                let is_negated = self.file.tokens.text_at(at + 2) != "else" && self.file.tokens.eat("not");
                let condition =
                    self.operand().and_then(|condition| self.file.tokens.expect("else").map(|()| condition))?;
                return Ok((Op::Guard(!is_negated, self.speculation()?), [condition][..].into()));
            }
            "native" => return Ok((Op::Native(self.file.tokens.keyword()?), self.arguments()?)),
            "slow_path" => return Ok((Op::SlowPath(self.file.tokens.keyword()?), self.arguments()?)),
            "foreign" => return Ok((Op::Foreign(self.file.method()?), self.arguments()?)),
            "invoke" => {
                let (target, mut operands) = (self.target()?, self.arguments()?);
                let state = self.operand_after("state")?;
                operands.insert(0, state.unwrap_or_else(|| self.builder.blank_frame(self.method, Resume::AfterCall)));
                let on_throw = [("catch", OnThrow::Catch), ("deoptimize", OnThrow::Deoptimize)]
                    .into_iter()
                    .find(|(word, _)| self.file.tokens.eat(word));
                return Ok((Op::Invoke(target, on_throw.map_or(OnThrow::Unwind, |(_, it)| it)), operands));
            }
            "call" => {
                let (target, mut operands) = (self.target()?, self.arguments()?);
                operands.insert(0, self.file.tokens.expect("via").and_then(|()| self.operand())?);
                let trace = self.file.tokens.expect("from").and_then(|()| self.list("[", "]", Self::position))?;
                self.metadata.calls.push((target, trace));
                return Ok((Op::Call(self.metadata.calls.len() as u32 - 1), operands));
            }
            "exit" => {
                let (cause, words) = (self.operand()?, self.list("[", "]", Self::operand)?);
                let exit =
                    self.exit(words.iter().filter_map(|&word| self.builder.graph[word].stamp.kind()).collect())?;
                self.metadata.exits.push(exit);
                return Ok((
                    Op::Exit(self.metadata.exits.len() as u32 - 1),
                    [cause].into_iter().chain(words).collect(),
                ));
            }
            _ => {
                Op::from_keyword(word).filter(|op| ![Op::Phi, Op::Begin, Op::Branch].contains(op)).ok_or_else(|| {
                    self.file.tokens.at = at;
                    self.file.tokens.expected("an operation")
                })?
            }
        };
        Ok((op, if matches!(op, Op::Deoptimize(_)) { none } else { self.operands()? }))
    }

    /// The stamp of an operation whose operands do not tell it.
    fn declared_stamp(&self, op: Op, operands: &[NodeId]) -> Option<Stamp> {
        let host = self.builder.host;
        match (op, operands.first().map(|&call| self.builder.graph[call].op)) {
            (Op::Parameter(index), _) => {
                Some(Stamp::declared(host, *host.signature(self.method).parameters.get(usize::from(index))?))
            }
            (Op::Returned, Some(Op::Invoke(target, _))) => target.method().map(|method| Stamp::of_result(host, method)),
            (Op::Foreign(_), _) => Some(Stamp::Void),
            _ => None,
        }
    }

    pub(super) fn statement(&mut self) -> Result<(), Error> {
        let start = self.file.tokens.at;
        let (is_named, mut written) = ([":", "="].contains(&self.file.tokens.text_at(start + 1)), None);
        if is_named {
            self.file.tokens.advance();
            written = self.file.tokens.eat(":").then(|| self.file.stamp()).transpose()?;
            self.file.tokens.expect("=")?;
        }
        let (at, (mut op, mut operands)) = (self.file.tokens.at, self.operation()?);
        let anchor = (op.is_anchored() && self.file.tokens.eat("below")).then(|| self.anchor()).transpose()?;
        let (host, graph) = (self.builder.host, &self.builder.graph);
        if !graph.operands_fit(host, op, &operands) {
            return Err(self.file.tokens.error_at(at, format_args!("`{}` cannot take these operands", op.keyword())));
        }
        let has_references = operands.iter().any(|&operand| graph[operand].stamp.object().is_some());
        if matches!(op, Op::Guard(..) | Op::Deoptimize(_) | Op::New(_) | Op::NewArray(_))
            || (has_references && op.placement() != Placement::Floating)
        {
            self.supply_checkpoint();
        }
        // A call with a type stands for its result too.
        if matches!(op, Op::Invoke(..)) && written.is_some() {
            operands = [self.builder.verbatim(op, &operands, None, None)][..].into();
            op = Op::Returned;
        }
        if let (Op::Load(Access { location: Location::Static(address), .. }), None) = (op, written) {
            let global = &self.file.globals[&self.builder.graph.static_names[&address]];
            written = Some((Stamp::declared(host, global.ty), false));
        }
        let natural = self.builder.graph.natural_stamp(host, op, &operands);
        let stamp = match (written, natural) {
            (Some((written, _)), Some(natural)) if written.kind() != natural.kind() => {
                return Err(self
                    .file
                    .tokens
                    .error_at(start + 2, format_args!("`{}` does not give this type", op.keyword())));
            }
            (Some((_, true)) | None, Some(natural)) => natural,
            (Some((written, _)), _) => written,
            (None, None) => self
                .declared_stamp(op, &operands)
                .ok_or_else(|| self.file.tokens.error_at(at, "this needs a name and a type"))?,
        };
        let node = self.builder.verbatim(op, &operands, anchor, Some(stamp));
        if is_named { self.define(start, node) } else { Ok(()) }
    }

    fn anchor(&mut self) -> Result<NodeId, Error> {
        let (at, name) = (self.file.tokens.at, self.file.tokens.name("a block or a guard")?);
        let guard = self.values.get(&name).filter(|&&node| matches!(self.builder.graph[node].op, Op::Guard(..)));
        guard
            .or(self.anchors.get(&name))
            .copied()
            .ok_or_else(|| self.file.tokens.error_at(at, format_args!("`{name}` is no block or guard above this")))
    }
}
