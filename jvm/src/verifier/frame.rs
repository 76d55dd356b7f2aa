//! The types of the locals and the operand stack at one instruction.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::types::Type;
use super::{Check, Verifier, invalid, require};

#[derive(Clone, PartialEq)]
pub struct Frame {
    /// Those past the end are unusable.
    pub locals: Rc<Vec<Type>>,
    pub stack: Vec<Type>,
    /// Until a constructor has called another, the strict fields that it may not have set.
    pub unset: Option<BTreeSet<usize>>,
}

impl Frame {
    pub fn local(&self, index: usize) -> &Type {
        self.locals.get(index).unwrap_or(&Type::Top)
    }

    pub fn store(&mut self, index: usize, value: Type) {
        let (locals, mut slots) = (Rc::make_mut(&mut self.locals), Vec::new());
        value.push_onto(&mut slots);
        let end = index + slots.len();
        locals.resize(locals.len().max(end), Type::Top);
        locals.splice(index..end, slots);
        // What is left of a number that was partly overwritten is of no use.
        if let Some(before) = locals[..index].last_mut().filter(|before| before.is_wide()) {
            *before = Type::Top;
        }
        if let Some(after @ Type::Half) = locals.get_mut(end) {
            *after = Type::Top;
        }
    }

    pub fn push(&mut self, value: Type) {
        value.push_onto(&mut self.stack);
    }

    pub fn pop(&mut self) -> Check<Type> {
        self.stack.pop_if(|top| *top == Type::Half);
        self.stack.pop().map_or_else(|| invalid("operand stack underflow"), Ok)
    }

    /// Changes the type of every alias.
    pub fn replace(&mut self, old: &Type, new: &Type) {
        let locals = self.locals.contains(old).then(|| Rc::make_mut(&mut self.locals)).into_iter().flatten();
        locals.chain(&mut self.stack).filter(|slot| *slot == old).for_each(|slot| *slot = new.clone());
    }
}

impl Verifier<'_> {
    pub(super) fn require_fits(&self, frame: &Frame, declared: &Frame) -> Check {
        require(frame.stack.len() == declared.stack.len(), "the stack's depth differs from the stack map's")?;
        let locals = declared.locals.iter().enumerate().map(|(index, to)| (frame.local(index), to));
        let mut slots = locals.chain(frame.stack.iter().zip(&declared.stack));
        slots.try_for_each(|(from, to)| self.require_assignable(from, to))?;
        match (&frame.unset, &declared.unset) {
            (Some(_), None) => invalid("the stack map takes this for initialized"),
            (Some(own), Some(other)) => require(own.is_subset(other), "the stack map takes a strict field for set"),
            (None, _) => Ok(()),
        }
    }

    pub(super) fn merge_frames(&self, left: &Frame, right: &Frame) -> Check<Frame> {
        require(left.stack.len() == right.stack.len(), "paths meet with stacks of different depths")?;
        let merge = |left: &[Type], right: &[Type]| -> Check<Vec<Type>> {
            let mut merged = left.iter().zip(right).map(|(a, b)| self.merge_types(a, b)).collect::<Check<Vec<_>>>()?;
            // A long and a double agree in their second halves alone.
            for index in 1..merged.len() {
                if merged[index] == Type::Half && !merged[index - 1].is_wide() {
                    merged[index] = Type::Top;
                }
            }
            Ok(merged)
        };
        let stack = merge(&left.stack, &right.stack)?;
        require(!stack.contains(&Type::Top), "paths meet with different types on the stack")?;
        let unset = [&left.unset, &right.unset].into_iter().flatten().cloned().reduce(|a, b| &a | &b);
        Ok(Frame { locals: merge(&left.locals, &right.locals)?.into(), stack, unset })
    }
}
