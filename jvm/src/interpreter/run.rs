//! The dispatch loop.

use std::cmp::Ordering;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Rem, Sub};

use exuvia::host::Fault;

use super::Bits;
use super::calls::Next;
use super::frames::{Slots, State};
use super::ops::{ArrayCache, Binary, Element, Field, Op, TypeTest};
use crate::classes::Elements;
use crate::exceptions::{Java, Throw};
use crate::heap::{Address, Object};
use crate::vm::Vm;

impl Vm {
    /// Interprets from the top frame's cursor until a frame returns to Rust, or something is thrown.
    #[inline(never)]
    pub(super) fn interpret_frames(&self) -> Java<u64> {
        let stack = &self.interpreter.stack;
        let mut slots = stack.top().slots;
        let mut cursor = stack.top().cursor.get();

        // For what can throw but looks at no frame.
        macro_rules! check {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(error) => {
                        std::hint::cold_path();
                        stack.top().cursor.set(cursor);
                        return Err(error.into());
                    }
                }
            };
        }
        // For what can collect or run Java.
        macro_rules! safepoint {
            ($result:expr) => {{
                stack.top().cursor.set(cursor);
                $result?
            }};
        }
        macro_rules! go_to {
            ($cursor:expr) => {{
                cursor = $cursor;
                continue;
            }};
        }
        macro_rules! proceed {
            ($next:expr) => {
                match $next {
                    Next::Finished(value) => return Ok(value),
                    Next::Interpret => {
                        slots = stack.top().slots;
                        go_to!(stack.top().cursor.get())
                    }
                }
            };
        }
        macro_rules! branch {
            ($holds:expr, $counts:expr, $jump:expr, $otherwise:expr) => {{
                if $holds {
                    $counts.record(true);
                    go_to!(cursor.jump($jump))
                }
                // Without this the two paths become one conditional move, and nothing is predicted.
                std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
                $counts.record(false);
                go_to!(cursor.advance($otherwise))
            }};
        }
        macro_rules! call {
            ($callee:expr, $arguments:expr, $to:expr) => {{
                let (callee, arguments, result) = ($callee, slots.skip($arguments.into()), slots.address($to));
                stack.top().cursor.set(cursor);
                if let Some(first) = callee.shortcut.get()
                    && stack.has_room(callee, arguments)
                    && callee.counter.try_count_call()
                {
                    callee.method.invocations.add(1);
                    stack.push(callee, arguments, result, State::Interpreting);
                    slots = arguments;
                    go_to!(first)
                }
                proceed!(self.call(callee, arguments, result)?)
            }};
        }

        loop {
            match *cursor.op() {
                Op::Unlinked { to, operands } => {
                    safepoint!(self.quicken(stack.top(), to, operands));
                    go_to!(stack.top().cursor.get())
                }

                Op::Move(op) => slots.unary(op, |bits: u64| bits),
                Op::MoveTwo(first, second) => {
                    slots.unary(first, |bits: u64| bits);
                    slots.unary(second, |bits: u64| bits);
                }
                Op::Constant { to, bits } => slots.set(to, bits),

                Op::Add(op) => slots.binary(op, u64::wrapping_add),
                Op::Sub(op) => slots.binary(op, u64::wrapping_sub),
                Op::Mul(op) => slots.binary(op, u64::wrapping_mul),
                Op::And(op) => slots.binary::<_, u64, _>(op, u64::bitand),
                Op::Or(op) => slots.binary::<_, u64, _>(op, u64::bitor),
                Op::Xor(op) => slots.binary::<_, u64, _>(op, u64::bitxor),
                Op::DivInt(op) => check!(divide(slots, op, i32::wrapping_div)),
                Op::RemInt(op) => check!(divide(slots, op, i32::wrapping_rem)),
                Op::ShlInt(op) => slots.binary(op, i32::wrapping_shl),
                Op::ShrInt(op) => slots.binary(op, i32::wrapping_shr),
                Op::UshrInt(op) => slots.binary(op, u32::wrapping_shr),
                Op::DivLong(op) => check!(divide(slots, op, i64::wrapping_div)),
                Op::RemLong(op) => check!(divide(slots, op, i64::wrapping_rem)),
                Op::ShlLong(op) => slots.binary(op, i64::wrapping_shl),
                Op::ShrLong(op) => slots.binary(op, i64::wrapping_shr),
                Op::UshrLong(op) => slots.binary(op, u64::wrapping_shr),
                Op::AddFloat(op) => slots.binary::<_, f32, _>(op, f32::add),
                Op::SubFloat(op) => slots.binary::<_, f32, _>(op, f32::sub),
                Op::MulFloat(op) => slots.binary::<_, f32, _>(op, f32::mul),
                Op::DivFloat(op) => slots.binary::<_, f32, _>(op, f32::div),
                Op::RemFloat(op) => slots.binary::<_, f32, _>(op, f32::rem),
                Op::AddDouble(op) => slots.binary::<_, f64, _>(op, f64::add),
                Op::SubDouble(op) => slots.binary::<_, f64, _>(op, f64::sub),
                Op::MulDouble(op) => slots.binary::<_, f64, _>(op, f64::mul),
                Op::DivDouble(op) => slots.binary::<_, f64, _>(op, f64::div),
                Op::RemDouble(op) => slots.binary::<_, f64, _>(op, f64::rem),

                Op::AddConstant(op) => slots.with_constant(op, u64::wrapping_add),
                Op::MulConstant(op) => slots.with_constant(op, u64::wrapping_mul),
                Op::AndConstant(op) => slots.with_constant::<_, u64>(op, u64::bitand),
                Op::XorConstant(op) => slots.with_constant::<_, u64>(op, u64::bitxor),
                Op::ShlConstant(op) => slots.with_constant(op, u64::wrapping_shl),
                Op::ShrIntConstant(op) => slots.with_constant(op, i32::wrapping_shr),
                Op::UshrIntConstant(op) => slots.with_constant(op, u32::wrapping_shr),
                Op::ShrLongConstant(op) => slots.with_constant(op, i64::wrapping_shr),
                Op::UshrLongConstant(op) => slots.with_constant(op, u64::wrapping_shr),

                Op::IntToLong(op) => slots.unary(op, |x: i32| i64::from(x)),
                Op::IntToFloat(op) => slots.unary(op, |x: i32| x as f32),
                Op::IntToDouble(op) => slots.unary(op, |x: i32| f64::from(x)),
                Op::IntToByte(op) => slots.unary(op, |x: i32| i32::from(x as i8)),
                Op::IntToShort(op) => slots.unary(op, |x: i32| i32::from(x as i16)),
                Op::LongToFloat(op) => slots.unary(op, |x: i64| x as f32),
                Op::LongToDouble(op) => slots.unary(op, |x: i64| x as f64),
                Op::FloatToInt(op) => slots.unary(op, |x: f32| x as i32),
                Op::FloatToLong(op) => slots.unary(op, |x: f32| x as i64),
                Op::FloatToDouble(op) => slots.unary(op, |x: f32| f64::from(x)),
                Op::DoubleToInt(op) => slots.unary(op, |x: f64| x as i32),
                Op::DoubleToLong(op) => slots.unary(op, |x: f64| x as i64),
                Op::DoubleToFloat(op) => slots.unary(op, |x: f64| x as f32),

                Op::CompareLongs(op) => slots.binary(op, |x: i64, y: i64| x.cmp(&y) as i32),
                Op::CompareFloats(op, if_nan) => slots.binary(op, |x: f32, y| order(x, y, if_nan) as i32),
                Op::CompareDoubles(op, if_nan) => slots.binary(op, |x: f64, y| order(x, y, if_nan) as i32),

                Op::Jump { jump } => go_to!(cursor.jump(jump)),
                Op::Loop { jump, site } => {
                    cursor = cursor.jump(jump);
                    if site.counter.try_count_trip() {
                        continue;
                    }
                    proceed!(safepoint!(self.loop_is_warm(stack.top(), site)))
                }
                Op::IfInts { when, left, right, jump, counts } => {
                    branch!(when.holds(slots.get::<i32>(left).cmp(&slots.get(right))), counts, jump, 1)
                }
                Op::IfInt { when, left, right, jump, counts } => {
                    branch!(when.holds(slots.get::<i32>(left).cmp(&right)), counts, jump, 1)
                }
                Op::IfNull { when, object, jump, counts } => {
                    branch!(when.holds_if_equal(slots.get::<Object>(object).is_null()), counts, jump, 1)
                }
                Op::IfSame { when, left, right, jump, site } => {
                    let left: Object = slots.get(left);
                    if left.is_null() {
                        site.types.record_null();
                    } else {
                        site.types.record(left.class());
                    }
                    branch!(when.holds_if_equal(self.same(left, slots.get(right))), site.branch, jump, 1)
                }
                Op::IfLongs { when, left, right, jump, counts } => {
                    branch!(when.holds(slots.get::<i64>(left).cmp(&slots.get(right))), counts, jump, 2)
                }
                Op::IfDoubles { when, left, right, if_nan, jump, counts } => {
                    branch!(when.holds(order::<f64>(slots.get(left), slots.get(right), if_nan)), counts, jump, 2)
                }
                Op::Switch { key, site } => go_to!(cursor.advance(1 + site.record(slots.get(key)))),

                Op::CallStatic { to, arguments, callee } => call!(callee, arguments, to),
                Op::CallDirect { to, arguments, callee } => {
                    check!(slots.get::<Object>(arguments).non_null());
                    call!(callee, arguments, to)
                }
                Op::CallVirtual { to, arguments, site } => {
                    let receiver = slots.get::<Object>(arguments).non_null();
                    let class = check!(receiver.inspect_err(|_| site.cache.types.record_null())).class();
                    call!(check!(site.cache.try_get(class, move || self.select(class, site.resolved))), arguments, to)
                }
                Op::SkipCall { callee } => callee.invocations.add(1),
                Op::Return { value } => {
                    let frame = stack.top();
                    if frame.is_entry() || frame.locks.get() != 0 {
                        proceed!(self.leave(slots.get(value)))
                    }
                    frame.result.write(slots.get::<u64>(value));
                    stack.pop();
                    (slots, cursor) = (stack.top().slots, stack.top().cursor.get());
                }
                Op::Throw { exception } => {
                    check!(Err(Throw::Object(check!(slots.get::<Object>(exception).non_null()))))
                }

                Op::GetStatic { to, address } => slots.set::<u64>(to, address.read()),
                Op::GetNarrowStatic { primitive, to, address } => slots.set(to, address.load(primitive)),
                Op::PutStatic { value, address } => address.write::<u64>(slots.get(value)),
                Op::PutNarrowStatic { primitive, value, address } => address.store(primitive, slots.get(value)),
                Op::Get32(op) => slots.set::<u32>(op.value, check!(field(slots, op)).read()),
                Op::Get64(op) => slots.set::<u64>(op.value, check!(field(slots, op)).read()),
                Op::GetNarrow(op, primitive) => slots.set(op.value, check!(field(slots, op)).load(primitive)),
                Op::GetFlat(op, class) => {
                    let place = check!(field(slots, op));
                    slots.set(op.value, safepoint!(self.load_flat(class, slots.get(op.object), place)));
                }
                Op::Put32(op) => check!(field(slots, op)).write::<u32>(slots.get(op.value)),
                Op::Put64(op) => check!(field(slots, op)).write::<u64>(slots.get(op.value)),
                Op::PutNarrow(op, primitive) => check!(field(slots, op)).store(primitive, slots.get(op.value)),
                Op::PutReference(op) => self.heap.store(check!(field(slots, op)), slots.get(op.value)),
                Op::PutFlat(op, class) => self.store_flat(class, check!(field(slots, op)), slots.get(op.value)),

                Op::ArrayLength(op) => {
                    slots.set(op.to, check!(slots.get::<Object>(op.from).non_null()).length() as u32)
                }
                Op::LoadByte(op) => slots.set(op.value, i32::from(check!(element(slots, op, 1)).read::<i8>())),
                Op::LoadChar(op) => slots.set(op.value, i32::from(check!(element(slots, op, 2)).read::<u16>())),
                Op::LoadShort(op) => slots.set(op.value, i32::from(check!(element(slots, op, 2)).read::<i16>())),
                Op::Load32(op) => slots.set::<u32>(op.value, check!(element(slots, op, 4)).read()),
                Op::Load64(op) => slots.set::<u64>(op.value, check!(element(slots, op, 8)).read()),
                Op::LoadReference(op, cache) => {
                    let elements = check!(self.elements_of(slots.get(op.array), cache));
                    let place = check!(element(slots, op, elements.stride));
                    slots.set(op.value, safepoint!(self.load_element(elements, slots.get(op.array), place)));
                }
                Op::Store8(op) => {
                    let place = check!(element(slots, op, 1));
                    let mask = if slots.get::<Object>(op.array).class() == self.known().booleans.id { 1 } else { 0xFF };
                    place.write(slots.get::<u32>(op.value) as u8 & mask);
                }
                Op::Store16(op) => check!(element(slots, op, 2)).write(slots.get::<u32>(op.value) as u16),
                Op::Store32(op) => check!(element(slots, op, 4)).write::<u32>(slots.get(op.value)),
                Op::Store64(op) => check!(element(slots, op, 8)).write::<u64>(slots.get(op.value)),
                Op::StoreReference(op, cache) => {
                    let elements = check!(self.elements_of(slots.get(op.array), cache));
                    let place = check!(element(slots, op, elements.stride));
                    check!(self.store_element(elements, place, slots.get(op.value)));
                }

                Op::New { to, class, size } => slots.set(to, safepoint!(self.allocate(class, size as usize))),
                Op::NewArray { to, length, class } => {
                    slots.set(to, safepoint!(self.new_array_of(class, slots.get(length))))
                }
                Op::NewMultiArray { count, to, lengths, class } => {
                    let lengths: Vec<i32> = (lengths..).take(count.into()).map(|slot| slots.get(slot)).collect();
                    slots.set(to, safepoint!(self.new_nested_arrays(class, &lengths)));
                }
                Op::CheckCast { object, test } => {
                    let object = slots.get(object);
                    if self.passes(object, test) == Some(false) {
                        check!(Err(Fault::ClassCast { class: object.class(), target: test.target.id }))
                    }
                }
                Op::InstanceOf { to, object, test } => {
                    slots.set(to, self.passes(slots.get(object), test) == Some(true))
                }
                Op::Lock { object } => check!(self.enter_monitor(stack.top(), slots.get(object))),
                Op::Unlock { object } => check!(self.exit_monitor(stack.top(), slots.get(object))),
            }
            cursor = cursor.advance(1);
        }
    }

    #[inline(always)]
    fn elements_of(&self, array: Object, cache: &ArrayCache) -> Result<&'static Elements, Fault> {
        let class = array.non_null().inspect_err(|_| cache.types.record_null())?.class();
        Ok(cache.get(class, move || self.universe.class(class).elements()))
    }

    /// `None` for null.
    #[inline(always)]
    fn passes(&self, object: Object, test: &'static TypeTest) -> Option<bool> {
        let class = object.non_null().inspect_err(|_| test.cache.types.record_null()).ok()?.class();
        Some(test.cache.get(class, move || self.universe.class(class).is_subtype_of(test.target)))
    }
}

#[inline(always)]
fn field(slots: Slots, op: Field) -> Result<Address, Fault> {
    Ok(slots.get::<Object>(op.object).non_null()?.at(op.offset as usize))
}

#[inline(always)]
fn element(slots: Slots, op: Element, stride: usize) -> Result<Address, Fault> {
    let (array, index) = (slots.get::<Object>(op.array).non_null()?, slots.get::<u32>(op.index) as usize);
    if index >= array.length() {
        return Err(Fault::OutOfBounds { index: index as i32, length: array.length() as i32 });
    }
    Ok(array.element(index, stride))
}

#[inline(always)]
fn divide<T: Bits + Default + PartialEq>(slots: Slots, op: Binary, function: impl Fn(T, T) -> T) -> Result<(), Fault> {
    if slots.get::<T>(op.right) == T::default() {
        return Err(Fault::DivisionByZero);
    }
    slots.binary(op, function);
    Ok(())
}

#[inline(always)]
fn order<T: PartialOrd>(left: T, right: T, if_nan: Ordering) -> Ordering {
    left.partial_cmp(&right).unwrap_or(if_nan)
}
