//! String concatenation, as a chain of appends.

use super::assembler::{Assembler, Opcode, slots_of};
use super::{Arguments, malformed};
use crate::classfile::descriptor::{self, OBJECT, STRING};
use crate::classfile::{Dynamic, Entry};
use crate::exceptions::Java;

const BUILDER: &str = "java/lang/StringBuilder";
/// In a recipe, these stand for the next operand and the next constant.
const OPERAND: u16 = 1;
const CONSTANT: u16 = 2;

pub fn all(code: &mut Assembler, site: &Dynamic) -> Java<()> {
    let recipe = vec![OPERAND; descriptor::parameters(&site.descriptor).count()];
    follow(code, site, &recipe, || Err(malformed()))
}

pub fn by_recipe(code: &mut Assembler, site: &Dynamic, arguments: &mut Arguments) -> Java<()> {
    follow(code, site, arguments.string()?, || arguments.string())
}

fn follow<'a>(
    code: &mut Assembler,
    site: &Dynamic,
    recipe: &'a [u16],
    mut constant: impl FnMut() -> Java<&'a [u16]>,
) -> Java<()> {
    let mut operands = slots_of(&site.descriptor, 0);
    code.begin_text();
    for part in recipe.chunk_by(|left, right| [left, right].iter().all(|unit| !matches!(**unit, OPERAND | CONSTANT))) {
        if part == [OPERAND] {
            let (ty, slot) = operands.next().ok_or_else(malformed)?;
            code.load(ty, slot);
            code.append(ty);
        } else {
            code.constant(Entry::String(if part == [CONSTANT] { constant()? } else { part }.into()));
            code.append(STRING);
        }
    }
    code.return_text();
    Ok(())
}

impl Assembler {
    pub(super) fn begin_text(&mut self) {
        self.class_op(Opcode::New, BUILDER);
        self.op(Opcode::Dup);
        self.invoke(Opcode::InvokeSpecial, BUILDER, "<init>", "()V");
    }

    pub(super) fn append(&mut self, ty: &str) {
        let parameter = match ty {
            "B" | "S" => "I",
            _ if ty == STRING || descriptor::primitive(ty).is_some() => ty,
            _ => OBJECT,
        };
        self.invoke(Opcode::InvokeVirtual, BUILDER, "append", &format!("({parameter})L{BUILDER};"));
    }

    pub(super) fn return_text(&mut self) {
        self.invoke(Opcode::InvokeVirtual, BUILDER, "toString", &format!("(){STRING}"));
        self.ret(Some(STRING));
    }
}
