//! The instructions that name a field or a method, and with them the end of an object's larval state.

use exuvia::bytecode::{Instruction, Invoke};

use super::access::same_package;
use super::frame::Frame;
use super::types::Type;
use super::{Check, Verifier, invalid, require};
use crate::classes::ClassRef;
use crate::classfile::{Entry, Flags, Member, descriptor};

impl Verifier<'_> {
    pub(super) fn strict_field(&self, name: &str, descriptor: &str) -> Option<usize> {
        self.strict.iter().position(|field| &*field.name == name && &*field.descriptor == descriptor)
    }

    pub(super) fn access_field(&self, instruction: &Instruction, index: u16, frame: &mut Frame) -> Check {
        let Entry::Field(field) = self.method.pool.get(index) else { return invalid("the constant is not a field") };
        let (owner, value) = (Type::object(&field.class), Type::of(&field.descriptor));
        let is_write = matches!(instruction, Instruction::PutField(_) | Instruction::PutStatic(_));
        if is_write {
            self.pop(frame, &value)?;
        }
        if matches!(instruction, Instruction::GetField(_) | Instruction::PutField(_)) {
            let (object, class) = (frame.pop()?, self.method.holder);
            let lookup = |class: ClassRef| class.find_field(&field.name, &field.descriptor);
            let is_own = |named| lookup(named).is_some_and(|(holder, _)| holder == class);
            let strict = self.strict_field(&field.name, &field.descriptor).filter(|_| is_write);
            if is_write && object == Type::LarvalThis && field.class == class.name && is_own(class) {
                frame.unset.iter_mut().for_each(|unset| unset.retain(|&other| Some(other) != strict));
                return Ok(());
            }
            self.require_assignable(&object, &owner)?;
            if strict.is_some_and(|index| self.strict[index].flags.contains(Flags::FINAL)) {
                require(!self.load(&field.class)?.is_some_and(is_own), "a strict final field is set too late")?;
            }
            self.check_protected(field, &object, |class| lookup(class).map(|(holder, it)| (holder, it.file.flags)))?;
        }
        if !is_write {
            frame.push(value);
        }
        Ok(())
    }

    pub(super) fn invoke(&self, invoke: Invoke, index: u16, frame: &mut Frame) -> Check {
        let (member, name, signature) = match (invoke, self.method.pool.get(index)) {
            (Invoke::Dynamic, Entry::CallSite(site)) => (None, &site.name, &site.descriptor),
            (Invoke::Virtual | Invoke::Special | Invoke::Static, Entry::Method(member))
            | (Invoke::Interface | Invoke::Special | Invoke::Static, Entry::InterfaceMethod(member)) => {
                (Some(member), &member.name, &member.descriptor)
            }
            _ => return invalid("the constant is not that sort of method"),
        };
        let result = descriptor::result(signature);
        let constructs = &**name == "<init>" && invoke == Invoke::Special && result.is_none();
        require(constructs || !name.starts_with('<'), "illegal call of an initializer")?;
        if matches!(invoke, Invoke::Interface | Invoke::Dynamic) {
            let count = if invoke == Invoke::Interface { 1 + descriptor::parameter_slots(signature) } else { 0 };
            let operands = &self.method.code().bytes[self.bci as usize + 3..];
            require(usize::from(operands[0]) == count && operands[1] == 0, "wrong operands after the constant")?;
        }
        let parameters: Vec<_> = descriptor::parameters(signature).collect();
        parameters.iter().rev().try_for_each(|parameter| self.pop(frame, &Type::of(parameter)).map(drop))?;
        match (invoke, member) {
            (Invoke::Special, Some(member)) if constructs => self.construct(member, frame)?,
            (Invoke::Special, Some(member)) => {
                let own = self.method.holder;
                let is_above = own.ancestry().chain(own.interfaces.iter().copied()).any(|it| it.name == member.class);
                require(is_above, "invokespecial of a class that is not a supertype")?;
                self.pop(frame, &self.own_type())?;
            }
            (Invoke::Virtual | Invoke::Interface, Some(member)) => {
                let receiver = self.pop(frame, &Type::object(&member.class))?;
                if receiver.element().is_none() || &**name != "clone" {
                    self.check_protected_method(member, &receiver)?;
                }
            }
            _ => {}
        }
        result.into_iter().for_each(|result| frame.push(Type::of(result)));
        Ok(())
    }

    fn construct(&self, constructor: &Member, frame: &mut Frame) -> Check {
        let (larva, own) = (frame.pop()?, self.method.holder);
        let made = match larva {
            Type::LarvalThis => {
                let unset = frame.unset.take().and_then(|unset| unset.first().copied());
                if constructor.class != own.name {
                    let is_super = own.super_class.is_some_and(|class| class.name == constructor.class);
                    require(is_super, "the constructor is not of this class or its superclass")?;
                    if let Some(field) = unset {
                        return invalid(format!("the strict field {} is unset", self.strict[field].name));
                    }
                }
                self.own_type()
            }
            Type::Larval(bci) => {
                let Instruction::New(index) = self.instructions[&bci].0 else { unreachable!("only new makes a larva") };
                require(*self.class_name(index)? == *constructor.class, "the constructor is of another class")?;
                let made = Type::object(&constructor.class);
                self.check_protected_method(constructor, &made).map(|()| made)?
            }
            _ => return invalid(format!("a constructor is called on {larva}")),
        };
        frame.replace(&larva, &made);
        Ok(())
    }

    fn check_protected_method(&self, member: &Member, receiver: &Type) -> Check {
        let lookup =
            |class: ClassRef| class.find_method(&member.name, &member.descriptor).map(|it| (it.holder, it.flags));
        self.check_protected(member, receiver, lookup)
    }

    /// A superclass in another package lends its protected members only for use on objects of this class.
    fn check_protected(
        &self,
        member: &Member,
        object: &Type,
        lookup: impl Fn(ClassRef) -> Option<(ClassRef, Flags)>,
    ) -> Check {
        let own = self.method.holder;
        match own.ancestry().skip(1).find(|class| class.name == member.class).and_then(lookup) {
            Some((holder, flags)) if flags.contains(Flags::PROTECTED) && !same_package(holder, own) => {
                self.require_assignable(object, &self.own_type())
            }
            _ => Ok(()),
        }
    }
}
