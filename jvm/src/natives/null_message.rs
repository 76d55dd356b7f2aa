//! What a `NullPointerException` says: what could not be done, and which expression was null (JEP 358).

use exuvia::bytecode::{Descriptors, ElementKind, Instruction, Invoke};
use exuvia::host::{Constant, MethodId, Primitive};

use crate::classes::MethodRef;
use crate::classfile::{Member, descriptor};
use crate::heap::Object;
use crate::vm::Vm;

/// How many steps of an expression are spelled out.
const DEPTH: u32 = 5;

/// `None` if the program, and not the VM, made the exception.
pub fn of(vm: &Vm, exception: Object) -> Option<String> {
    let backtrace = vm.field(exception, "backtrace").read::<Object>().non_null().ok()?;
    let &[method, bci] = backtrace.elements::<[u32; 2]>().first()?;
    let method = vm.universe.method(MethodId(method));
    let code = Origins::trace(method)?;
    let (action, depth) = code.failed_action(bci)?;
    let Some(origin) = code.origin(bci, depth) else { return Some(action) };
    let prefix = if let Instruction::Invoke(..) = code.at(origin) { "the return value of " } else { "" };
    Some(match code.spell(origin, DEPTH) {
        Some(expression) => format!("{action} because {prefix}\"{expression}\" is null"),
        None => action,
    })
}

/// For each slot of the operand stack, the one instruction that pushed it, if there is just one.
type Stack = Vec<Option<u32>>;

struct Origins {
    method: MethodRef,
    /// The stack before each instruction, by offset.
    stacks: Vec<Option<Stack>>,
}

impl Origins {
    /// One pass is enough, since `javac` leaves the stack as it found it round a loop.
    fn trace(method: MethodRef) -> Option<Origins> {
        let flow = method.analysis().ok()?;
        let mut code = Origins { method, stacks: vec![None; method.code().bytes.len()] };
        for (index, block) in flow.blocks().iter().enumerate() {
            let Some(depth) = flow.entry_depth(index) else { continue };
            let mut stack = code.stacks[block.start as usize].take().unwrap_or_else(|| vec![None; depth]);
            for (bci, instruction) in flow.instructions(index) {
                code.stacks[bci as usize] = Some(stack.clone());
                match *instruction {
                    Instruction::Shuffle(shuffle) => shuffle.apply(&mut stack),
                    Instruction::CheckCast(_) => {}
                    _ => {
                        let next = Some(flow.instruction(bci).1).filter(|&next| next < block.end);
                        let next = next.or_else(|| Some(flow.blocks()[*block.successors.first()? as usize].start));
                        let depth = next.map_or(0, |next| flow.slot_types(next).stack.len());
                        stack.resize(depth.saturating_sub(code.pushed_slots(instruction)), None);
                        stack.resize(depth, Some(bci));
                    }
                }
            }
            for &successor in block.successors.iter().filter(|&&successor| successor as usize > index) {
                let start = flow.blocks()[successor as usize].start as usize;
                let merged = code.stacks[start].get_or_insert_with(|| stack.clone());
                merged.iter_mut().zip(&stack).for_each(|(old, new)| *old = old.filter(|_| old == new));
            }
        }
        Some(code)
    }

    /// Only references and `int`s are ever spelled, so one slot will do for any result.
    fn pushed_slots(&self, instruction: &Instruction) -> usize {
        use Instruction::*;
        match *instruction {
            Invoke(_, index) => self.method.pool.call(index).and_then(|call| call.result).map_or(0, |_| 1),
            Nop
            | Store(..)
            | Increment(..)
            | StoreElement(_)
            | If(..)
            | Goto(_)
            | Switch { .. }
            | PutStatic(_)
            | PutField(_)
            | MonitorEnter
            | MonitorExit => 0,
            _ => 1,
        }
    }

    fn at(&self, bci: u32) -> &'static Instruction {
        self.method.analysis().expect("it was analyzed").instruction(bci).0
    }

    /// What pushed the slot that is `depth` below the top before an instruction.
    fn origin(&self, bci: u32, depth: usize) -> Option<u32> {
        *self.stacks[bci as usize].as_ref()?.iter().nth_back(depth)?
    }

    /// What the instruction could not do, and how deep the null is in the stack.
    fn failed_action(&self, bci: u32) -> Option<(String, usize)> {
        let member = |index| self.method.pool.member(index);
        let array = |element| match element {
            ElementKind::Reference => "object",
            ElementKind::Primitive(Primitive::Byte | Primitive::Boolean) => "byte/boolean",
            ElementKind::Primitive(primitive) => descriptor::names_of(primitive).keyword,
        };
        Some(match *self.at(bci) {
            Instruction::LoadElement(element) => (format!("Cannot load from {} array", array(element)), 1),
            Instruction::StoreElement(element) => {
                (format!("Cannot store to {} array", array(element)), 1 + element.kind().slots())
            }
            Instruction::ArrayLength => ("Cannot read the array length".into(), 0),
            Instruction::Throw => ("Cannot throw exception".into(), 0),
            Instruction::MonitorEnter => ("Cannot enter synchronized block".into(), 0),
            Instruction::MonitorExit => ("Cannot exit synchronized block".into(), 0),
            Instruction::GetField(index) => (format!("Cannot read field \"{}\"", member(index)?.name), 0),
            Instruction::PutField(index) => {
                let field = member(index)?;
                (format!("Cannot assign field \"{}\"", field.name), descriptor::kind(&field.descriptor).slots())
            }
            Instruction::Invoke(Invoke::Virtual | Invoke::Special | Invoke::Interface, index) => {
                let method = member(index).filter(|method| &*method.name != "<init>")?;
                (format!("Cannot invoke \"{}\"", spell_method(method)), descriptor::parameter_slots(&method.descriptor))
            }
            _ => return None,
        })
    }

    fn spell(&self, bci: u32, steps: u32) -> Option<String> {
        let member = |index| self.method.pool.member(index);
        let steps = steps.checked_sub(1)?;
        let operand = |depth| self.spell(self.origin(bci, depth)?, steps);
        Some(match *self.at(bci) {
            Instruction::Push(Constant::Null) => "null".into(),
            Instruction::Push(Constant::Int(value)) => value.to_string(),
            Instruction::Load(_, local) => self.spell_local(bci, local),
            Instruction::LoadElement(_) => {
                let [array, index] = [1, 0].map(|depth| operand(depth).unwrap_or("...".into()));
                format!("{array}[{index}]")
            }
            Instruction::GetStatic(index) => format!("{}.{}", spell_class(&member(index)?.class), member(index)?.name),
            Instruction::GetField(index) => operand(0).map_or(String::new(), |it| it + ".") + &member(index)?.name,
            Instruction::Invoke(_, index) => spell_method(member(index)?),
            _ => return None,
        })
    }

    fn spell_local(&self, bci: u32, local: u16) -> String {
        match self.method.tables.local_name(&self.method.pool, bci, local) {
            Some(name) => name.to_string(),
            None if local == 0 && !self.method.info.is_static => "this".into(),
            None => format!("<local{local}>"),
        }
    }
}

fn spell_method(method: &Member) -> String {
    let parameters: Vec<_> = descriptor::parameters(&method.descriptor).map(spell_type).collect();
    format!("{}.{}({})", spell_class(&method.class), method.name, parameters.join(", "))
}

fn spell_class(name: &str) -> String {
    if name.starts_with('[') { name.replace('/', ".") } else { spell_type(&descriptor::of_class(name)) }
}

fn spell_type(ty: &str) -> String {
    let name = descriptor::source_name(ty);
    let short = name.strip_prefix("java.lang.").filter(|it| matches!(it.trim_end_matches("[]"), "Object" | "String"));
    short.unwrap_or(&name).into()
}
