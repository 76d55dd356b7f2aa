//! Operations on objects and memory. Each checks what the graph's guards should have proved.

use cranelift_entity::EntityRef;

use super::{Evaluation, Stop, require};
use crate::graph::Level;
use crate::host::{ClassId, Ref, Storage};
use crate::nodes::{Access, Location, NodeId, Op};
use crate::runtime::slots::{self, INT};

impl Evaluation<'_> {
    /// A node's word. *Collects* the first time that it is asked of a tuple.
    pub(super) fn word(&self, node: NodeId) -> Result<u64, Stop> {
        let node = self.graph.underlying(node);
        let (cell, inputs) = (&self.frame.words[node.index()], &self.graph[node].inputs);
        match self.graph[node].op {
            _ if cell.get() != 0 => {}
            Op::Assemble(_) if !self.condition(inputs[0])? => {}
            Op::Assemble(_) if self.word(inputs[1])? != 0 => cell.set(self.word(inputs[1])?),
            Op::Assemble(class) => {
                self.words(&inputs[2..])?;
                let object = self.allocate(class, 0)?;
                for (field, word) in self.host.class(class).fields.iter().zip(self.words(&inputs[2..])?) {
                    self.check_stored(field.storage, word)?;
                    self.thread.store(self.runtime, object + field.offset as usize, field.storage, word);
                }
                cell.set(object as u64);
            }
            Op::Either(_) => cell.set(self.words(inputs)?.into_iter().rfind(|&part| part != 0).unwrap_or(0)),
            Op::Virtual(_) => return Err(Stop::Undefined("needs the pointer of a virtual object")),
            _ => {}
        }
        Ok(cell.get())
    }

    fn allocate(&self, class: ClassId, length: u32) -> Result<Ref, Stop> {
        // Where the graph itself allocates, it has a checkpoint to give up at.
        self.thread.allocate(self.runtime, class, length, self.checkpoint.is_none()).ok_or(Stop::HeapFull)
    }

    fn class_of(&self, word: u64) -> Option<ClassId> {
        slots::class_of(self.host, word as Ref)
    }

    fn length(&self, array: u64) -> Result<u64, Stop> {
        require(self.class_of(array).is_some_and(|class| self.host.class(class).array().is_some()), "needs an array")?;
        Ok(slots::read(array as usize + self.host.heap_layout().length_offset as usize, INT))
    }

    fn check_stored(&self, storage: Storage, word: u64) -> Result<(), Stop> {
        let Storage::Flat(flat) = storage else { return Ok(()) };
        require(self.class_of(word).is_none_or(|class| class == flat), "stores an object of another class flat")
    }

    /// The slot that an access names, given the words of its address.
    fn slot(&self, access: Access, address: &[u64]) -> Result<usize, Stop> {
        let base = match (access.location, address) {
            (Location::Static(address), _) => address as u64,
            (Location::Field(field), &[object]) => {
                let class = self.class_of(object).ok_or(Stop::Undefined("goes through null"))?;
                require(self.host.is_subtype(class, field.holder), "needs an object that has the field")?;
                object
            }
            (Location::Element(_), &[array, index]) => {
                require(index < self.length(array)?, "is out of bounds")?;
                let elements = Access::element_of(self.host, self.class_of(array).expect("an array"));
                require(elements.location == access.location, "needs an array with another layout")?;
                array
            }
            _ => address[0],
        };
        require(base != 0, "goes through null")?;
        let index = address.get(1).map_or(0, |&index| u64::from(index as u32));
        Ok(base.wrapping_add(index * u64::from(access.stride) + u64::from(access.offset)) as usize)
    }

    /// Reads a slot of an object, and copies it to the heap if it is flat.
    fn read(&self, holder: u64, slot: usize, storage: Storage) -> Result<u64, Stop> {
        self.thread.load(self.runtime, holder as Ref, slot, storage, self.checkpoint.is_none()).ok_or(Stop::HeapFull)
    }

    pub(super) fn access(&self, op: Op, operands: &[NodeId]) -> Result<Option<u64>, Stop> {
        let (host, words) = (self.host, self.words(operands)?);
        let class = || self.class_of(words[0]);
        let class_at = |index: usize| {
            let id = words[index] as u32;
            require(id == 0 || self.thread.linker.hierarchy.contains(ClassId(id)), "needs a class id")?;
            Ok((id != 0).then_some(ClassId(id)))
        };
        let identity =
            || require(class().is_some_and(|class| !host.class(class).is_concrete_value()), "needs an identity object");
        Ok(Some(match (op, &words[..]) {
            (Op::IsNull, &[object]) => (object == 0).into(),
            (Op::ClassOf, _) => class().map_or(0, |class| class.0.into()),
            (Op::TypeTest(test), _) => {
                let passes = |class| if test.exact { class == test.class } else { host.is_subtype(class, test.class) };
                class_at(1)?.map_or(test.accepts_null, passes).into()
            }
            (Op::HasFlag(flag), _) => class_at(0)?.is_some_and(|class| flag.is_set_for(host.class(class))).into(),
            (Op::CastOrNull(_), &[object, _]) => u64::from(self.condition(operands[1])?) * object,
            (Op::Except(classes), &[object]) => {
                u64::from(class().is_some_and(|class| !classes.contains(class))) * object
            }
            (Op::ArrayLength, &[array]) => self.length(array)?,
            (Op::Scalarize(declared), &[object]) => {
                require(
                    class().is_none_or(|class| host.is_subtype(class, declared)),
                    "has an object of another class",
                )?;
                object
            }
            (Op::Project(_), [0]) => 0,
            (Op::Project(leaf), &[object]) => {
                self.read(object, object as usize + leaf.offset as usize, leaf.storage)?
            }
            (Op::CachedPointer, &[value]) => value,
            (Op::Load(access), address) => {
                self.read(address.first().copied().unwrap_or(0), self.slot(access, address)?, access.storage)?
            }
            (Op::Store(access) | Op::Initialize(access), &[value, ref address @ ..]) => {
                let slot = self.slot(access, address)?;
                // A lowered graph has its own barriers.
                if self.graph.level == Level::Machine || matches!(access.location, Location::Static(_) | Location::Raw)
                {
                    slots::write(slot, access.storage, value);
                } else {
                    self.check_stored(access.storage, value)?;
                    self.thread.store(self.runtime, slot, access.storage, value);
                }
                return Ok(None);
            }
            (Op::New(class), _) => self.allocate(class, 0)? as u64,
            (Op::NewArray(class), &[length]) => self
                .allocate(class, u32::try_from(length).map_err(|_| Stop::Undefined("has a negative length"))?)?
                as u64,
            (Op::Substitutable, &[x, y]) => {
                let are_alike =
                    class().is_some_and(|class| host.class(class).is_concrete_value()) && class() == self.class_of(y);
                (x == y || (are_alike && self.runtime.substitutable(x as Ref, y as Ref))).into()
            }
            (Op::IdentityHash, [0]) => 0,
            (Op::IdentityHash, &[object]) => self.runtime.identity_hash(object as Ref) as u64,
            (Op::CanStore, &[_, value]) => {
                let element = class().and_then(|class| host.class(class).array()?.element);
                let element = element.ok_or(Stop::Undefined("needs an array of references"))?;
                self.class_of(value).is_none_or(|class| host.is_subtype(class, element)).into()
            }
            (Op::Lock | Op::Relock, &[object]) => {
                return identity().map(|()| self.runtime.lock(object as Ref)).map(|()| None);
            }
            (Op::Unlock, &[object]) => return identity().map(|()| self.runtime.unlock(object as Ref)).map(|()| None),
            _ => return Err(Stop::Undefined("is unknown to the evaluator")),
        }))
    }
}
