//! Loads, stores and class tests. An address is worked out at its access, so none is live at a safepoint.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value, types};
use cranelift_entity::EntitySet;

use super::translate::{POINTER, Translator, type_of};
use crate::Bailout;
use crate::graph::{Graph, Schedule};
use crate::host::{Kind, Primitive, Storage};
use crate::nodes::{Access, ClassFlag, Leaf, Location, NodeId, Op, TypeTest};
use crate::runtime::NULL_IN_TYPE_TABLE;

pub const FLAGS: MemFlagsData = MemFlagsData::new().with_notrap();

pub fn indexing_phis(graph: &Graph, schedule: &Schedule) -> EntitySet<NodeId> {
    let nodes = schedule.cfg.blocks.iter().flat_map(|&block| &graph[block].nodes);
    let indices = nodes.filter_map(|&node| match (graph[node].op, &graph[node].inputs[..]) {
        (Op::Load(_), &[_, index]) | (Op::Store(_), &[_, _, index]) => Some(index),
        _ => None,
    });
    let mut phis = EntitySet::new();
    phis.extend(indices.filter(|&index| graph[index].op == Op::Phi && graph.kind(index) == Kind::Int));
    phis
}

impl Translator<'_> {
    /// An `int` with zeroes above it.
    pub(super) fn extend(&mut self, index: Value) -> Value {
        self.extended.get(&index).copied().unwrap_or_else(|| self.function.ins().uextend(POINTER, index))
    }

    pub(super) fn read(&mut self, storage: Storage, base: Value, offset: u32) -> Value {
        let (ins, offset) = (self.function.ins(), offset as i32);
        match storage {
            Storage::Primitive(Primitive::Boolean) => ins.uload8(types::I32, FLAGS, base, offset),
            Storage::Primitive(Primitive::Byte) => ins.sload8(types::I32, FLAGS, base, offset),
            Storage::Primitive(Primitive::Char) => ins.uload16(types::I32, FLAGS, base, offset),
            Storage::Primitive(Primitive::Short) => ins.sload16(types::I32, FLAGS, base, offset),
            _ => ins.load(type_of(storage.kind()), FLAGS, base, offset),
        }
    }

    pub(super) fn write(&mut self, storage: Storage, value: Value, base: Value, offset: u32) {
        let (ins, offset) = (self.function.ins(), offset as i32);
        match storage {
            Storage::Primitive(Primitive::Boolean | Primitive::Byte) => ins.istore8(FLAGS, value, base, offset),
            Storage::Primitive(Primitive::Char | Primitive::Short) => ins.istore16(FLAGS, value, base, offset),
            _ => ins.store(FLAGS, value, base, offset),
        };
    }

    /// `base + index * stride`, for an index that is not negative, in the form that folds into an address mode.
    pub(super) fn indexed(&mut self, base: Value, index: Value, stride: u32) -> Value {
        let known = self.scaled.iter().rev().take(16).find(|(key, _)| *key == (index, stride)).map(|&(_, it)| it);
        let scaled = known.unwrap_or_else(|| {
            let (mut scaled, shift) = (self.extend(index), stride.trailing_zeros().min(3));
            if stride >> shift != 1 {
                scaled = self.multiply(scaled, i64::from(stride >> shift));
            }
            if shift != 0 {
                let shift = self.function.ins().iconst(types::I32, i64::from(shift));
                scaled = self.function.ins().ishl(scaled, shift);
            }
            self.scaled.push(((index, stride), scaled));
            scaled
        });
        self.function.ins().iadd(base, scaled)
    }

    fn base_and_offset(&mut self, access: Access, address: &[NodeId]) -> (Value, u32) {
        let base = if let Location::Static(address) = access.location {
            self.address(address)
        } else {
            self.value(address[0])
        };
        let Some(&index) = address.get(1) else { return (base, access.offset) };
        let fixed = self
            .graph
            .integer(index)
            .and_then(|index| i32::try_from(index * i64::from(access.stride) + i64::from(access.offset)).ok());
        match fixed {
            Some(offset) => (base, offset as u32),
            None => {
                let index = self.value(index);
                (self.indexed(base, index, access.stride), access.offset)
            }
        }
    }

    pub(super) fn load(&mut self, access: Access, address: &[NodeId]) -> Value {
        let (base, offset) = self.base_and_offset(access, address);
        self.read(access.storage, base, offset)
    }

    pub(super) fn store(&mut self, access: Access, value: NodeId, address: &[NodeId]) -> Option<Value> {
        let (value, (base, offset)) = (self.value(value), self.base_and_offset(access, address));
        self.write(access.storage, value, base, offset);
        None
    }

    /// The object, or where it may be null, something that reads as zeroes then: the start of the thread.
    fn readable(&mut self, object: NodeId) -> Value {
        let pointer = self.value(object);
        if self.graph.stamp_at(object, self.block).object().is_some_and(|stamp| stamp.is_non_null()) {
            return pointer;
        }
        let zeroes = self.thread();
        self.function.ins().select(pointer, pointer, zeroes)
    }

    pub(super) fn project(&mut self, leaf: Leaf, scalarized: NodeId) -> Value {
        let base = self.readable(self.graph[scalarized].inputs[0]);
        self.read(leaf.storage, base, leaf.offset)
    }

    pub(super) fn array_length(&mut self, array: NodeId) -> Value {
        let array = self.value(array);
        self.read(Storage::Primitive(Primitive::Int), array, self.linker.host.heap_layout().length_offset)
    }

    pub(super) fn class_of(&mut self, object: NodeId) -> Value {
        let base = self.readable(object);
        self.read(Storage::Primitive(Primitive::Int), base, self.linker.host.heap_layout().class_offset)
    }

    /// Whether the class's byte in a table has any of these bits.
    fn looks_up(&mut self, table: usize, class: NodeId, bits: u8) -> Value {
        let (table, class) = (self.address(table), self.value(class));
        let entry = self.indexed(table, class, 1);
        let byte = self.read(Storage::Primitive(Primitive::Boolean), entry, 0);
        let masked = self.function.ins().band_imm_u(byte, i64::from(bits));
        self.function.ins().icmp_imm_u(IntCC::NotEqual, masked, 0)
    }

    pub(super) fn has_flag(&mut self, flag: ClassFlag, class: NodeId) -> Value {
        self.looks_up(self.linker.flag_table(), class, flag as u8)
    }

    pub(super) fn type_test(&mut self, test: TypeTest, class: NodeId) -> Result<Value, Bailout> {
        if !test.exact {
            let bits = 1 | if test.accepts_null { NULL_IN_TYPE_TABLE } else { 0 };
            return Ok(self.looks_up(self.linker.subtype_table(test.class)?, class, bits));
        }
        let (mut own, wanted) =
            (self.value(class), self.function.ins().iconst(type_of(Kind::Int), i64::from(test.class.0)));
        if test.accepts_null {
            own = self.function.ins().select(own, own, wanted);
        }
        Ok(self.function.ins().icmp(IntCC::Equal, own, wanted))
    }
}
