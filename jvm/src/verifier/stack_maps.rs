//! Decodes a `StackMapTable`, in which each frame is a change to the one before.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use exuvia::bytecode::Instruction;
use exuvia::host::Kind;

use super::frame::Frame;
use super::types::Type;
use super::{Check, Verifier, invalid, require};
use crate::classfile::Cursor;

/// Lists the strict fields that are unset, and is followed by an ordinary frame.
const EARLY_LARVAL: u8 = 246;

impl Verifier<'_> {
    pub(super) fn stack_maps(&self, mut bytes: Cursor, entry: &Frame) -> Check<BTreeMap<u32, Frame>> {
        let (mut frames, code) = (BTreeMap::new(), self.method.code());
        let (mut locals, mut unset, mut next) = (entry.locals.clone(), entry.unset.clone().unwrap_or_default(), 0);
        for _ in 0..bytes.u16()? {
            let mut tag = bytes.u8()?;
            let lists_fields = tag == EARLY_LARVAL;
            if lists_fields {
                (unset, tag) = (self.unset_fields(&mut bytes)?, bytes.u8()?);
            }
            let bci = next + u32::from(if tag < 128 { u16::from(tag % 64) } else { bytes.u16()? });
            let mut stack = Vec::new();
            match tag {
                0..64 | 251 => {}
                64..128 | 247 => self.read_types(&mut bytes, 1, &mut stack)?,
                128..=EARLY_LARVAL => return invalid("unknown sort of stack map frame"),
                248..251 => (tag..251).try_for_each(|_| {
                    let locals = Rc::make_mut(&mut locals);
                    locals.pop_if(|last| *last == Type::Half);
                    require(locals.pop().is_some(), "a stack map frame drops too many locals")
                })?,
                252..255 => self.read_types(&mut bytes, (tag - 251).into(), Rc::make_mut(&mut locals))?,
                255 => {
                    locals = Rc::default();
                    for slots in [Rc::make_mut(&mut locals), &mut stack] {
                        let count = bytes.u16()?;
                        self.read_types(&mut bytes, count, slots)?;
                    }
                }
            }
            let fits = locals.len() <= code.max_locals.into() && stack.len() <= code.max_stack.into();
            require(fits, "a stack map frame is larger than the method's")?;
            require(self.instructions.contains_key(&bci), "a stack map frame is at no instruction")?;
            let is_larval = locals.contains(&Type::LarvalThis);
            require(is_larval || !lists_fields || unset.is_empty(), "unset fields without an uninitialized this")?;
            require(is_larval || !stack.contains(&Type::LarvalThis), "uninitialized this is on the stack alone")?;
            frames.insert(bci, Frame { locals: locals.clone(), stack, unset: is_larval.then(|| unset.clone()) });
            next = bci + 1;
        }
        require(bytes.0.is_empty(), "extra bytes after the stack map")?;
        Ok(frames)
    }

    fn unset_fields(&self, bytes: &mut Cursor) -> Check<BTreeSet<usize>> {
        let field = |[index]: [u16; 1]| {
            let [name, descriptor] = self.method.pool.name_and_type(index, |_| true)?;
            self.strict_field(&name, &descriptor).map_or_else(|| invalid("a stack map frame names no strict field"), Ok)
        };
        bytes.rows()?.map(field).collect()
    }

    fn read_types(&self, bytes: &mut Cursor, count: u16, slots: &mut Vec<Type>) -> Check {
        for _ in 0..count {
            let slot = match bytes.u8()? {
                0 => Type::Top,
                tag @ 1..=4 => Type::Number([Kind::Int, Kind::Float, Kind::Double, Kind::Long][usize::from(tag - 1)]),
                5 => Type::Null,
                6 => Type::LarvalThis,
                7 => Type::object(self.class_name(bytes.u16()?)?),
                8 => {
                    let bci = bytes.u16()?.into();
                    let is_new = matches!(self.instructions.get(&bci), Some((Instruction::New(_), _)));
                    require(is_new, "a stack map frame names a new that is not there")?;
                    Type::Larval(bci)
                }
                _ => return invalid("unknown type in a stack map frame"),
            };
            slot.push_onto(slots);
        }
        Ok(())
    }
}
