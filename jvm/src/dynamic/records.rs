//! `toString`, `hashCode` and `equals` of records. Each component gets calls of its own, and so its own profile.

use exuvia::host::Primitive;

use super::assembler::{Assembler, Branch, Opcode};
use super::concat::Part;
use super::{Arguments, Handle, malformed};
use crate::classes::ClassRef;
use crate::classfile::Dynamic;
use crate::classfile::descriptor::{self, OBJECT};
use crate::exceptions::Java;

pub fn method(code: &mut Assembler, site: &Dynamic, class: ClassRef, arguments: &mut Arguments) -> Java<()> {
    let names = String::from_utf16_lossy(arguments.string()?);
    let mut fields = Vec::new();
    while !arguments.is_empty() {
        fields.push(arguments.handle()?);
    }
    match &*site.name {
        "toString" => to_string(code, class, names.split(';').zip(fields)),
        "hashCode" => hash_code(code, &fields),
        "equals" => equals(code, class, &fields),
        _ => return Err(malformed()),
    }
    Ok(())
}

fn to_string<'a>(code: &mut Assembler, class: ClassRef, components: impl Iterator<Item = (&'a str, Handle<'a>)>) {
    let text = |text: String| Part::Text(text.encode_utf16().collect());
    let (mut parts, mut slot) = (vec![text(format!("{}[", class.simple_name()))], 1);
    for (name, field) in components {
        let (ty, separator) = (&*field.member.descriptor, if slot == 1 { "" } else { ", " });
        get(code, 0, field);
        code.store(ty, slot);
        parts.extend([text(format!("{separator}{name}=")), Part::Local(ty, slot)]);
        slot += descriptor::kind(ty).slots();
    }
    parts.push(text("]".into()));
    code.return_text(parts);
}

fn hash_code(code: &mut Assembler, fields: &[Handle]) {
    code.int(0);
    for &field in fields {
        code.int(31);
        code.op(Opcode::Imul);
        get(code, 0, field);
        match descriptor::primitive(&field.member.descriptor).map(descriptor::names_of) {
            Some(ty) => code.invoke(Opcode::InvokeStatic, ty.wrapper, "hashCode", &format!("({})I", ty.descriptor)),
            None => {
                code.op(Opcode::Dup);
                let is_null = code.branch(Opcode::IfNull);
                code.invoke(Opcode::InvokeVirtual, "java/lang/Object", "hashCode", "()I");
                let done = code.branch(Opcode::Goto);
                code.bind([is_null]);
                code.op(Opcode::Pop);
                code.int(0);
                code.bind([done]);
            }
        }
        code.op(Opcode::Iadd);
    }
    code.op(Opcode::Ireturn);
}

fn equals(code: &mut Assembler, class: ClassRef, fields: &[Handle]) {
    code.load(OBJECT, 1);
    code.class_op(Opcode::InstanceOf, &class.name);
    let mut differs = vec![code.branch(Opcode::IfEq)];
    code.load(OBJECT, 1);
    code.class_op(Opcode::CheckCast, &class.name);
    code.store(OBJECT, 1);
    for &field in fields {
        get(code, 0, field);
        get(code, 1, field);
        differs.extend(compare(code, &field.member.descriptor));
    }
    code.return_int(1);
    code.bind(differs);
    code.return_int(0);
}

/// Compares the top two values, and gives the branches that are taken if they differ.
fn compare(code: &mut Assembler, ty: &str) -> Vec<Branch> {
    match descriptor::primitive(ty) {
        Some(Primitive::Long) => code.op(Opcode::Lcmp),
        Some(floating @ (Primitive::Float | Primitive::Double)) => {
            code.invoke(
                Opcode::InvokeStatic,
                descriptor::names_of(floating).wrapper,
                "compare",
                &format!("({ty}{ty})I"),
            );
        }
        Some(_) => return vec![code.branch(Opcode::IfIntsNe)],
        None => return compare_objects(code),
    }
    vec![code.branch(Opcode::IfNe)]
}

fn compare_objects(code: &mut Assembler) -> Vec<Branch> {
    let (left, right) = (2, 3);
    let load_both = |code: &mut Assembler| [left, right].into_iter().for_each(|slot| code.load(OBJECT, slot));
    code.store(OBJECT, right);
    code.store(OBJECT, left);
    load_both(code);
    let same = code.branch(Opcode::IfSame);
    code.load(OBJECT, left);
    let is_null = code.branch(Opcode::IfNull);
    load_both(code);
    code.invoke(Opcode::InvokeVirtual, "java/lang/Object", "equals", &format!("({OBJECT})Z"));
    let unequal = code.branch(Opcode::IfEq);
    code.bind([same]);
    vec![is_null, unequal]
}

fn get(code: &mut Assembler, record: usize, field: Handle) {
    code.load(OBJECT, record);
    code.member_op(Opcode::GetField, field.entry.clone());
}
