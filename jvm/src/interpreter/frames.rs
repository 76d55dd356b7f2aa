//! The interpreter's stack.
//!
//! Slots grow up from the start of one region, and frame records down from its end. A callee's first slots are its
//! caller's last. Natives and activations of compiled code have records too, so the records are the whole history.

use std::cell::Cell;
use std::io;

use super::Routine;
use super::body::reference_slots;
use super::ops::{Binary, Op, Slot, Unary, WithConstant};
use crate::heap::{Address, Object, Region, Visitor, WORD};

/// Kept free for the frame that overflows, and for deoptimizations near the limit.
const RESERVE: usize = 16 << 20;

/// A type that a slot can hold.
pub trait Bits: Copy {
    fn from_bits(bits: u64) -> Self;
    fn to_bits(self) -> u64;
}

macro_rules! bits {
    ($($ty:ty: $from:expr, $to:expr;)*) => {$(
        impl Bits for $ty {
            #[inline(always)]
            fn from_bits(bits: u64) -> Self {
                $from(bits)
            }

            #[inline(always)]
            fn to_bits(self) -> u64 {
                $to(self)
            }
        }
    )*};
}

bits! {
    (): |_| (), |()| 0;
    bool: |bits| bits as i32 != 0, u64::from;
    i32: |bits| bits as i32, |value| u64::from(value as u32);
    u32: |bits| bits as u32, u64::from;
    i64: |bits| bits as i64, |value| value as u64;
    u64: |bits| bits, |value| value;
    f32: |bits| f32::from_bits(bits as u32), |value| u64::from(f32::to_bits(value));
    f64: f64::from_bits, f64::to_bits;
    Object: |bits| Object(bits as usize), |object: Object| object.0 as u64;
}

/// The slots of one frame.
#[derive(Clone, Copy)]
pub struct Slots(Address);

impl Slots {
    #[inline(always)]
    pub fn address(self, slot: Slot) -> Address {
        self.0 + usize::from(slot) * WORD
    }

    #[inline(always)]
    pub fn get<T: Bits>(self, slot: Slot) -> T {
        T::from_bits(self.address(slot).read())
    }

    #[inline(always)]
    pub fn set<T: Bits>(self, slot: Slot, value: T) {
        self.address(slot).write(value.to_bits());
    }

    /// The slots from one on.
    #[inline(always)]
    pub fn skip(self, slots: usize) -> Slots {
        Slots(self.0 + slots * WORD)
    }

    pub fn first<'a>(self, count: usize) -> &'a [u64] {
        self.0.slice(count)
    }

    pub fn fill_from(self, values: &[u64]) {
        self.0.write_slice(values);
    }

    #[inline(always)]
    pub fn unary<A: Bits, R: Bits>(self, op: Unary, function: impl FnOnce(A) -> R) {
        self.set(op.to, function(self.get(op.from)));
    }

    #[inline(always)]
    pub fn binary<A: Bits, B: Bits, R: Bits>(self, op: Binary, function: impl FnOnce(A, B) -> R) {
        self.set(op.to, function(self.get(op.left), self.get(op.right)));
    }

    #[inline(always)]
    pub fn with_constant<A: Bits, B: Bits>(self, op: WithConstant, function: impl FnOnce(A, B) -> A) {
        self.set(op.to, function(self.get(op.left), B::from_bits(op.right)));
    }
}

/// The place of an op in a body, which lives as long as the VM.
#[derive(Clone, Copy)]
pub struct Cursor(*const Cell<Op>);

impl Cursor {
    /// That of a frame that has run no op.
    const NONE: Cursor = Cursor(std::ptr::null());

    pub fn at(ops: &[Cell<Op>], index: usize) -> Cursor {
        Cursor(ops.as_ptr().wrapping_add(index))
    }

    pub fn index_in(self, ops: &[Cell<Op>]) -> usize {
        (self.0.addr() - ops.as_ptr().addr()) / size_of::<Op>()
    }

    #[inline(always)]
    pub fn advance(self, ops: usize) -> Cursor {
        Cursor(self.0.wrapping_add(ops))
    }

    #[inline(always)]
    pub fn jump(self, bytes: i32) -> Cursor {
        Cursor(self.0.wrapping_byte_offset(bytes as isize))
    }

    /// The op, to be matched by value at once: it may be replaced while it runs.
    #[inline(always)]
    pub fn op<'a>(self) -> &'a Op {
        // SAFETY: the analysis lets no path leave the method, so a frame's cursor is always at an op.
        unsafe { &*self.0.cast() }
    }

    pub fn replace(self, op: Op) {
        // SAFETY: as for `op`.
        unsafe { &*self.0 }.set(op);
    }
}

/// What a frame is doing, which decides its roots.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Interpreting,
    /// Looking for a handler, with no operand stack.
    Throwing,
    /// Holding only its arguments: a native, or a method that has not started.
    Arguments,
    /// Standing for an activation of compiled code, which has its own roots.
    Compiled,
}

pub struct Frame {
    pub routine: &'static Routine,
    pub slots: Slots,
    /// The caller's slot for the result, or [`Frame::TO_RUST`].
    pub result: Address,
    /// Saved before anything that looks at the stack.
    pub cursor: Cell<Cursor>,
    pub state: Cell<State>,
    /// How many entries at the end of the stack's list of locks are its own.
    pub locks: Cell<u32>,
}

impl Frame {
    /// The result of a frame that Rust code or compiled code called.
    pub const TO_RUST: Address = Address(0);

    #[inline(always)]
    pub fn is_entry(&self) -> bool {
        self.result == Self::TO_RUST
    }
}

pub struct Stack {
    region: Region,
    top: Cell<Address>,
}

impl Stack {
    pub fn new(bytes: usize) -> io::Result<Stack> {
        let region = Region::new(bytes.next_multiple_of(WORD) + RESERVE)?;
        Ok(Stack { top: Cell::new(Address(region.range().end)), region })
    }

    /// The innermost frame, which must exist. It is good until it is popped.
    #[inline(always)]
    pub fn top<'a>(&self) -> &'a Frame {
        // SAFETY: `push` wrote a record there.
        unsafe { &*(self.top.get().0 as *const Frame) }
    }

    /// Innermost first.
    pub fn frames(&self) -> &[Frame] {
        self.top.get().slice((self.region.range().end - self.top.get().0) / size_of::<Frame>())
    }

    /// The slots above all frames.
    pub fn free_slots(&self) -> Slots {
        self.frames().first().map_or(Slots(self.region.start), |top| top.slots.skip(top.routine.frame_size))
    }

    #[inline(always)]
    pub fn has_room(&self, routine: &Routine, slots: Slots) -> bool {
        slots.skip(routine.frame_size).0 + RESERVE < self.top.get()
    }

    pub fn has_room_in_reserve(&self, routine: &Routine, slots: Slots) -> bool {
        slots.skip(routine.frame_size).0 + RESERVE / 2 < self.top.get()
    }

    /// The reserve has room for this unless an earlier frame went into it unchecked.
    #[inline(always)]
    pub fn push<'a>(&self, routine: &'static Routine, slots: Slots, result: Address, state: State) -> &'a Frame {
        self.top.set(Address(self.top.get().0 - size_of::<Frame>()));
        let (cursor, state, locks) = (Cell::new(Cursor::NONE), Cell::new(state), Cell::new(0));
        // SAFETY: the record is in the region, above every slot in use.
        unsafe { (self.top.get().0 as *mut Frame).write(Frame { routine, slots, result, cursor, state, locks }) };
        self.top()
    }

    #[inline(always)]
    pub fn pop(&self) {
        self.top.set(self.top.get() + size_of::<Frame>());
    }

    pub fn visit_roots(&self, visit: Visitor) {
        // A caller's arguments have become its callee's, which may have put anything there.
        let mut callee = Address(usize::MAX);
        for frame in self.frames() {
            let mut visit_slot = |slot| {
                if frame.slots.address(slot) < callee {
                    frame.slots.address(slot).update(&mut *visit);
                }
            };
            let method = frame.routine.method;
            match frame.state.get() {
                state @ (State::Interpreting | State::Throwing) => {
                    let body = frame.routine.body();
                    let end = if state == State::Throwing { method.code().max_locals } else { Slot::MAX };
                    let roots = body.roots(body.point_at(frame.cursor.get()));
                    roots.iter().copied().filter(|&slot| slot < end).for_each(&mut visit_slot);
                }
                State::Arguments => reference_slots(method.argument_slots()).for_each(&mut visit_slot),
                State::Compiled => {}
            }
            callee = frame.slots.0;
        }
    }
}
