//! A method's ops, and how they correspond to its bytecode.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use exuvia::bytecode::{Flow, SlotType};
use exuvia::host::Kind;

use super::Loop;
use super::frames::Cursor;
use super::ops::{Op, Slot};

pub struct Body {
    pub flow: &'static Flow,
    pub ops: Box<[Cell<Op>]>,
    /// One for each reachable instruction, in order.
    pub points: Vec<Point>,
    pub aliases: Vec<Alias>,
    pub loops: Vec<&'static Loop>,
}

/// Where the ops stand just before an instruction does its work.
pub struct Point {
    pub bci: u32,
    pub op: u32,
    /// Where the instruction puts its result.
    pub result: Slot,
    pub aliases: Range<u32>,
    pub roots: OnceCell<Box<[Slot]>>,
}

/// A value on the operand stack that was not copied to its own slot, because another holds it.
#[derive(Clone, Copy)]
pub struct Alias {
    pub own: Slot,
    pub home: Slot,
}

impl Body {
    pub fn cursor(&self, op: u32) -> Cursor {
        Cursor::at(&self.ops, op as usize)
    }

    pub fn point_of(&self, bci: u32) -> &Point {
        &self.points[self.points.binary_search_by_key(&bci, |point| point.bci).expect("the instruction is reachable")]
    }

    /// The instruction that an op came from. Those before it that needed no op stand at the same place.
    pub fn point_at(&self, cursor: Cursor) -> &Point {
        let op = cursor.index_in(&self.ops) as u32;
        &self.points[self.points.partition_point(|point| point.op <= op) - 1]
    }

    /// The slot that holds what belongs in `own`.
    pub fn home(&self, point: &Point, own: Slot) -> Slot {
        let aliases = &self.aliases[point.aliases.start as usize..point.aliases.end as usize];
        aliases.iter().find(|alias| alias.own == own).map_or(own, |alias| alias.home)
    }

    /// The slots that hold references, ascending.
    pub fn roots<'a>(&self, point: &'a Point) -> &'a [Slot] {
        point.roots.get_or_init(|| {
            let types = self.flow.slot_types(point.bci);
            let references = reference_slots(types.locals.into_iter().chain(types.stack));
            let mut roots: Vec<_> = references.map(|own| self.home(point, own)).collect();
            roots.sort_unstable();
            roots.dedup();
            roots.into()
        })
    }
}

pub fn reference_slots(types: impl IntoIterator<Item = SlotType>) -> impl Iterator<Item = Slot> {
    let is_reference = |ty: &SlotType| matches!(ty, SlotType::Value(Kind::Reference) | SlotType::Larval(_));
    types.into_iter().enumerate().filter(move |(_, ty)| is_reference(ty)).map(|(slot, _)| slot as Slot)
}
