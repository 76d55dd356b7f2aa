//! Writing small methods in bytecode.

use exuvia::bytecode::Code;
use exuvia::host::{Constant, Kind, Primitive};

use crate::classfile::descriptor::{self, OBJECT, unboxed};
use crate::classfile::{Entry, Flags, Member, MethodFile, Pool, Tables};

/// The opcodes that generated code uses. Those for `int` start a run that goes through the other kinds.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Opcode {
    Null = 1,
    Ldc = 19,
    Iload = 21,
    Istore = 54,
    StoreReference = 83,
    Pop = 87,
    Dup = 89,
    Iadd = 96,
    Imul = 104,
    I2l = 133,
    I2f = 134,
    I2d = 135,
    L2f = 137,
    L2d = 138,
    F2d = 141,
    Lcmp = 148,
    IfEq = 153,
    IfNe = 154,
    IfIntsNe = 160,
    IfIntsGt = 163,
    IfSame = 165,
    IfNotSame = 166,
    Goto = 167,
    Ireturn = 172,
    Return = 177,
    GetStatic = 178,
    PutStatic = 179,
    GetField = 180,
    PutField = 181,
    InvokeVirtual = 182,
    InvokeSpecial = 183,
    InvokeStatic = 184,
    InvokeInterface = 185,
    New = 187,
    NewArray = 189,
    Throw = 191,
    CheckCast = 192,
    InstanceOf = 193,
    IfNull = 198,
    IfNonNull = 199,
    Wide = 196,
}

/// Enough for any generated method beyond its parameters, or those of what it calls.
const SPARE_SLOTS: u16 = 6;

/// A forward branch that has no target yet.
#[must_use]
pub struct Branch(usize);

/// Writes methods one after another, into one pool.
#[derive(Default)]
pub struct Assembler {
    pub pool: Pool,
    bytes: Vec<u8>,
    widest_call: usize,
    /// The slots up to the last that was stored to.
    stored: usize,
}

impl Assembler {
    pub fn op(&mut self, opcode: Opcode) {
        self.bytes.push(opcode as u8);
    }

    pub fn int(&mut self, value: i32) {
        self.constant(Entry::Number(Constant::Int(value)));
    }

    pub fn string(&mut self, text: &str) {
        self.constant(Entry::String(text.encode_utf16().collect()));
    }

    pub fn constant(&mut self, entry: Entry) {
        let is_wide = matches!(entry, Entry::Number(Constant::Long(_) | Constant::Double(_)));
        self.bytes.push(Opcode::Ldc as u8 + u8::from(is_wide));
        self.index(entry);
    }

    pub fn load(&mut self, ty: &str, slot: usize) {
        self.local(Opcode::Iload, ty, slot);
    }

    pub fn store(&mut self, ty: &str, slot: usize) {
        self.stored = self.stored.max(slot + descriptor::kind(ty).slots());
        self.local(Opcode::Istore, ty, slot);
    }

    pub fn ret(&mut self, ty: Option<&str>) {
        self.bytes.push(ty.map_or(Opcode::Return as u8, |ty| Opcode::Ireturn as u8 + descriptor::kind(ty) as u8));
    }

    pub fn return_int(&mut self, value: i32) {
        self.int(value);
        self.op(Opcode::Ireturn);
    }

    /// Throws the error that names a feature as unsupported.
    pub fn refuse(&mut self, feature: &str) {
        self.string(feature);
        let descriptor = "(Ljava/lang/String;)Ljava/lang/Error;";
        self.invoke(Opcode::InvokeStatic, crate::natives::NATIVE, "unsupported", descriptor);
        self.op(Opcode::Throw);
    }

    pub fn class_op(&mut self, opcode: Opcode, class: &str) {
        self.op(opcode);
        self.index(Entry::Class(class.into()));
    }

    pub fn member_op(&mut self, opcode: Opcode, entry: Entry) {
        if let Entry::Method(method) | Entry::InterfaceMethod(method) = &entry {
            self.widest_call = self.widest_call.max(descriptor::parameter_slots(&method.descriptor));
        }
        self.op(opcode);
        self.index(entry);
        if let Opcode::InvokeInterface = opcode {
            self.bytes.extend([1, 0]); // Nothing reads the count.
        }
    }

    pub fn field(&mut self, opcode: Opcode, class: &str, name: &str, ty: &str) {
        self.member_op(opcode, Entry::Field(member(class, name, ty)));
    }

    pub fn invoke(&mut self, opcode: Opcode, class: &str, name: &str, descriptor: &str) {
        self.member_op(opcode, Entry::Method(member(class, name, descriptor)));
    }

    pub fn branch(&mut self, opcode: Opcode) -> Branch {
        self.bytes.extend([opcode as u8, 0, 0]);
        Branch(self.bytes.len() - 3)
    }

    /// Makes branches jump to the next instruction.
    pub fn bind(&mut self, branches: impl IntoIterator<Item = Branch>) {
        for Branch(at) in branches {
            let distance = i16::try_from(self.bytes.len() - at).expect("generated branches are short");
            self.bytes[at + 1..at + 3].copy_from_slice(&distance.to_be_bytes());
        }
    }

    /// Converts the top of the stack by casting, boxing, unboxing or widening.
    pub fn convert(&mut self, from: &str, to: &str) {
        match (descriptor::primitive(from), descriptor::primitive(to)) {
            _ if from == to => {}
            (Some(from), Some(to)) => self.widen(from, to),
            (Some(primitive), None) => {
                let boxed = descriptor::names_of(unboxed(to).unwrap_or(primitive));
                self.widen(primitive, boxed.primitive);
                let value_of = format!("({})L{};", boxed.descriptor, boxed.wrapper);
                self.invoke(Opcode::InvokeStatic, boxed.wrapper, "valueOf", &value_of);
            }
            (None, Some(primitive)) => {
                let boxed = descriptor::names_of(unboxed(from).unwrap_or(primitive));
                self.convert(from, &descriptor::of_class(boxed.wrapper));
                let (getter, result) = (format!("{}Value", boxed.keyword), format!("(){}", boxed.descriptor));
                self.invoke(Opcode::InvokeVirtual, boxed.wrapper, &getter, &result);
                self.widen(boxed.primitive, primitive);
            }
            (None, None) if to == OBJECT => {}
            (None, None) => self.class_op(Opcode::CheckCast, descriptor::class_name(to).expect("it is a reference")),
        }
    }

    /// Ends the method that is being written.
    pub fn finish(&mut self, name: &str, descriptor: &str, flags: Flags) -> MethodFile {
        let code = Code {
            bytes: std::mem::take(&mut self.bytes).into(),
            max_locals: descriptor::parameter_slots(descriptor).max(std::mem::take(&mut self.stored)) as u16
                + SPARE_SLOTS,
            max_stack: std::mem::take(&mut self.widest_call) as u16 + SPARE_SLOTS,
            handlers: Vec::new(),
        };
        let flags = flags | Flags::SYNTHETIC;
        let (name, descriptor) = (name.into(), descriptor.into());
        MethodFile { name, descriptor, flags, code: Some(code), tables: Tables::default(), pool: None }
    }

    fn widen(&mut self, from: Primitive, to: Primitive) {
        match (from.kind(), to.kind()) {
            (Kind::Int, Kind::Long) => self.op(Opcode::I2l),
            (Kind::Int, Kind::Float) => self.op(Opcode::I2f),
            (Kind::Int, Kind::Double) => self.op(Opcode::I2d),
            (Kind::Long, Kind::Float) => self.op(Opcode::L2f),
            (Kind::Long, Kind::Double) => self.op(Opcode::L2d),
            (Kind::Float, Kind::Double) => self.op(Opcode::F2d),
            _ => {}
        }
    }

    fn local(&mut self, for_int: Opcode, ty: &str, slot: usize) {
        let opcode = for_int as u8 + descriptor::kind(ty) as u8;
        match (slot as u16).to_be_bytes() {
            [0, slot] => self.bytes.extend([opcode, slot]),
            [high, low] => self.bytes.extend([Opcode::Wide as u8, opcode, high, low]),
        }
    }

    fn index(&mut self, entry: Entry) {
        self.bytes.extend(self.pool.add(entry).to_be_bytes());
    }
}

/// Each parameter of a method with its slot, counting from `first`.
pub fn slots_of(method: &str, first: usize) -> impl Iterator<Item = (&str, usize)> {
    descriptor::parameters(method).scan(first, |next, ty| {
        let slot = std::mem::replace(next, *next + descriptor::kind(ty).slots());
        Some((ty, slot))
    })
}

fn member(class: &str, name: &str, descriptor: &str) -> Member {
    Member { class: class.into(), name: name.into(), descriptor: descriptor.into() }
}
