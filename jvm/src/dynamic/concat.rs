//! String concatenation. The parts are measured and then written, so the text is never copied or grown.

use super::assembler::{Assembler, Opcode, slots_of};
use super::{Arguments, malformed};
use crate::classfile::descriptor::{self, OBJECT, STRING};
use crate::classfile::{Dynamic, Entry};
use crate::exceptions::Java;

const CONCATENATION: &str = "java/lang/Concatenation";
/// In a recipe, these stand for the next operand and the next constant.
const OPERAND: u16 = 1;
const CONSTANT: u16 = 2;

pub enum Part<'a> {
    Text(Vec<u16>),
    /// The type and the slot of a local.
    Local(&'a str, usize),
}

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
    let parts = recipe.chunk_by(|left, right| [left, right].iter().all(|unit| !matches!(**unit, OPERAND | CONSTANT)));
    let parts = parts.map(|part| match part {
        [OPERAND] => operands.next().map(|(ty, slot)| Part::Local(ty, slot)).ok_or_else(malformed),
        [CONSTANT] => Ok(Part::Text(constant()?.into())),
        text => Ok(Part::Text(text.into())),
    });
    code.return_text(parts.collect::<Java<_>>()?);
    Ok(())
}

impl Assembler {
    /// Returns the parts as one string. It overwrites the locals whose text it has to ask for.
    pub(super) fn return_text(&mut self, mut parts: Vec<Part>) {
        for part in &mut parts {
            if let Part::Local(ty, slot) = part
                && !matches!(*ty, "B" | "S" | "C" | "I" | "J" | STRING)
            {
                let parameter = if descriptor::primitive(ty).is_some() { *ty } else { OBJECT };
                self.load(ty, *slot);
                self.invoke(Opcode::InvokeStatic, "java/lang/String", "valueOf", &format!("({parameter}){STRING}"));
                self.store(STRING, *slot);
                *ty = STRING;
            }
        }
        self.class_op(Opcode::New, CONCATENATION);
        self.op(Opcode::Dup);
        self.invoke(Opcode::InvokeSpecial, CONCATENATION, "<init>", "()V");
        parts.iter().for_each(|part| self.show("measure", part));
        self.invoke(Opcode::InvokeVirtual, CONCATENATION, "allocate", &format!("()L{CONCATENATION};"));
        parts.iter().for_each(|part| self.show("write", part));
        self.invoke(Opcode::InvokeVirtual, CONCATENATION, "finish", &format!("(){STRING}"));
        self.ret(Some(STRING));
    }

    fn show(&mut self, method: &str, part: &Part) {
        let parameter = match *part {
            Part::Text(ref text) => {
                self.constant(Entry::String(text[..].into()));
                STRING
            }
            Part::Local(ty, slot) => {
                let parameter = if matches!(ty, "C" | STRING) { ty } else { "J" };
                self.load(ty, slot);
                self.convert(ty, parameter);
                parameter
            }
        };
        self.invoke(Opcode::InvokeVirtual, CONCATENATION, method, &format!("({parameter})L{CONCATENATION};"));
    }
}
