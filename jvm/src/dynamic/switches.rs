//! Pattern switches: the index of the first label from a given one on that the selector matches, or -1 for null.

use exuvia::host::{Constant, Kind, Primitive};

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
            label @ Entry::String(_) => test_equal(code, label.clone(), OBJECT),
            label @ &Entry::Number(it) => test_equal(code, label.clone(), ["I", "J", "F", "D"][number(it).0 as usize]),
            Entry::DynamicConstant(label) => test_computed(code, ty, labels.pool, label)?,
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

fn test_equal(code: &mut Assembler, label: Entry, ty: &str) -> Vec<Branch> {
    code.constant(label);
    code.convert(ty, OBJECT);
    code.load(OBJECT, SELECTOR);
    code.invoke(Opcode::InvokeVirtual, "java/lang/Object", "equals", &format!("({OBJECT})Z"));
    vec![code.branch(Opcode::IfEq)]
}

/// A selector that is a primitive or its wrapper matches a primitive type to which it converts exactly.
fn test_primitive(code: &mut Assembler, selector: &str, to: Primitive) -> Vec<Branch> {
    use Primitive::*;
    let Some(from) = descriptor::primitive(selector).or(descriptor::unboxed(selector)) else {
        return vec![test_class(code, descriptor::names_of(to).wrapper)];
    };
    let is_always_exact = matches!(
        (from, to),
        (Byte, Short) | (Byte | Short | Char, Int | Long | Float | Double) | (Int, Long | Double) | (Float, Double)
    );
    if from == to || is_always_exact {
        return Vec::new();
    }
    let from = if from.kind() == Kind::Int { Int } else { from };
    let ty = descriptor::names_of(from).descriptor;
    code.load(selector, 0);
    code.convert(selector, ty);
    let (class, method) = ("java/lang/runtime/ExactConversionsSupport", format!("is{from:?}To{to:?}Exact"));
    code.invoke(Opcode::InvokeStatic, class, &method, &format!("({ty})Z"));
    vec![code.branch(Opcode::IfEq)]
}

/// Tests a label that is a primitive type, a `boolean`, or `EnumDesc.of(ClassDesc.of(class), name)`.
fn test_computed(code: &mut Assembler, selector: &str, pool: &Pool, label: &Dynamic) -> Java<Vec<Branch>> {
    let (bootstrap, mut arguments) = Arguments::of(pool, label)?;
    match (&*bootstrap.name, &*label.descriptor) {
        ("primitiveClass", _) => {
            Ok(test_primitive(code, selector, descriptor::primitive(&label.name).ok_or_else(malformed)?))
        }
        ("getStaticFinal", "Ljava/lang/Boolean;") => {
            Ok(test_equal(code, Entry::Number(Constant::Int((&*label.name == "TRUE").into())), "Z"))
        }
        ("invoke", "Ljava/lang/Enum$EnumDesc;") => {
            arguments.handle()?;
            let Entry::DynamicConstant(class) = arguments.next()? else { return Err(malformed()) };
            let (_, mut of_class) = Arguments::of(pool, class)?;
            of_class.handle()?;
            Ok(test_enum(code, &String::from_utf16_lossy(of_class.string()?).replace('.', "/"), arguments.string()?))
        }
        _ => Err(Exception::unsupported("dynamically computed switch labels")),
    }
}
