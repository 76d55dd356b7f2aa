//! Pattern switches: the index of the first label from a given one on that the selector matches, or -1 for null.

use exuvia::host::Constant;

use super::assembler::{Assembler, Branch, Opcode, slots_of};
use super::{Arguments, malformed};
use crate::classfile::descriptor::{self, OBJECT};
use crate::classfile::{Dynamic, Entry, Pool, number};
use crate::exceptions::{Exception, Java};

/// The local that holds the selector as an object: past the widest selector, and the index to restart from.
const SELECTOR: usize = 3;

pub fn select(code: &mut Assembler, site: &Dynamic, is_enum: bool, labels: &mut Arguments) -> Java<()> {
    let [(ty, _), ("I", restart)] = slots_of(&site.descriptor, 0).collect::<Vec<_>>()[..] else {
        return Err(malformed());
    };
    code.load(ty, 0);
    code.convert(ty, OBJECT);
    code.op(Opcode::Dup);
    code.store(OBJECT, SELECTOR);
    let exists = code.branch(Opcode::IfNonNull);
    code.return_int(-1);
    code.bind([exists]);

    let mut index = 0;
    while !labels.is_empty() {
        code.load("I", restart);
        code.int(index);
        let skipped = code.branch(Opcode::IfIntsGt);
        let misses = match labels.next()? {
            Entry::Class(class) => vec![test_class(code, class)],
            Entry::String(name) if is_enum => test_enum(code, descriptor::class_name(ty).ok_or_else(malformed)?, name),
            &Entry::Number(Constant::Int(value)) => test_int(code, value),
            label @ (Entry::String(_) | Entry::Number(_)) => vec![test_equal(code, label)],
            Entry::DynamicConstant(label) => {
                let (class, name) = enum_constant(labels.pool, label)?;
                test_enum(code, &class, name)
            }
            _ => return Err(malformed()),
        };
        code.return_int(index);
        code.bind(misses.into_iter().chain([skipped]));
        index += 1;
    }
    code.return_int(index);
    Ok(())
}

fn test_class(code: &mut Assembler, class: &str) -> Branch {
    code.load(OBJECT, SELECTOR);
    code.class_op(Opcode::InstanceOf, class);
    code.branch(Opcode::IfEq)
}

/// Tests the class, and calls a method of the selector if it fits.
fn ask(code: &mut Assembler, class: &str, method: &str, descriptor: &str) -> Branch {
    let other_class = test_class(code, class);
    code.load(OBJECT, SELECTOR);
    code.class_op(Opcode::CheckCast, class);
    code.invoke(Opcode::InvokeVirtual, class, method, descriptor);
    other_class
}

/// A constant's name is a literal, and so interned. One that the enum no longer has matches nothing.
fn test_enum(code: &mut Assembler, class: &str, name: &[u16]) -> Vec<Branch> {
    let other_class = ask(code, class, "name", "()Ljava/lang/String;");
    code.constant(Entry::String(name.into()));
    vec![other_class, code.branch(Opcode::IfNotSame)]
}

fn test_int(code: &mut Assembler, value: i32) -> Vec<Branch> {
    let no_number = ask(code, "java/lang/Number", "intValue", "()I");
    let found = code.branch(Opcode::Goto);
    code.bind([no_number]);
    let no_character = ask(code, "java/lang/Character", "charValue", "()C");
    code.bind([found]);
    code.int(value);
    vec![no_character, code.branch(Opcode::IfIntsNe)]
}

fn test_equal(code: &mut Assembler, label: &Entry) -> Branch {
    code.constant(label.clone());
    if let Entry::Number(constant) = label {
        code.convert(["I", "J", "F", "D"][number(*constant).0 as usize], OBJECT);
    }
    code.load(OBJECT, SELECTOR);
    code.invoke(Opcode::InvokeVirtual, "java/lang/Object", "equals", &format!("({OBJECT})Z"));
    code.branch(Opcode::IfEq)
}

/// Reads a label of the form `EnumDesc.of(ClassDesc.of(class), name)`.
fn enum_constant<'a>(pool: &'a Pool, label: &Dynamic) -> Java<(String, &'a [u16])> {
    let mut of_enum = factory_arguments(pool, label, "java/lang/Enum$EnumDesc")?;
    let Entry::DynamicConstant(class) = of_enum.next()? else { return Err(malformed()) };
    let class = factory_arguments(pool, class, "java/lang/constant/ClassDesc")?.string()?;
    Ok((String::from_utf16_lossy(class).replace('.', "/"), of_enum.string()?))
}

fn factory_arguments<'a>(pool: &'a Pool, constant: &Dynamic, class: &str) -> Java<Arguments<'a>> {
    let (bootstrap, mut arguments) = Arguments::of(pool, constant)?;
    if &*bootstrap.name != "invoke" || &*arguments.handle()?.member.class != class {
        return Err(Exception::unsupported("primitive type patterns and boolean labels in a switch"));
    }
    Ok(arguments)
}
