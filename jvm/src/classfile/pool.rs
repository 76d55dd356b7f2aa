//! A class file's bytes, and its constant pool, each entry of which is decoded when it is first needed.

use std::borrow::Cow;
use std::sync::OnceLock;

use exuvia::bytecode::{CallKinds, Descriptors};
use exuvia::host::{Constant, Kind};

use super::cursor::{Cursor, Read, malformed};
use super::{Name, PATCH, Source, descriptor, rules};

const UTF8: u8 = 1;
const INTEGER: u8 = 3;
const FLOAT: u8 = 4;
const LONG: u8 = 5;
const DOUBLE: u8 = 6;
const CLASS: u8 = 7;
const STRING: u8 = 8;
const FIELD: u8 = 9;
const METHOD: u8 = 10;
const INTERFACE_METHOD: u8 = 11;
const NAME_AND_TYPE: u8 = 12;
const METHOD_HANDLE: u8 = 15;
const METHOD_TYPE: u8 = 16;
const DYNAMIC_CONSTANT: u8 = 17;
const CALL_SITE: u8 = 18;
const MODULE: u8 = 19;
const PACKAGE: u8 = 20;

/// The magic number and the version come first.
const POOL_START: usize = 8;

#[derive(Default)]
pub struct Pool {
    /// The whole class file. A pool that the VM generates has none.
    pub bytes: Cow<'static, [u8]>,
    pub bootstraps: Vec<Bootstrap>,
    pub(super) source: Source,
    /// Where each entry starts, or zero for an index that has none.
    offsets: Vec<u32>,
    entries: Vec<OnceLock<Box<Entry>>>,
}

#[derive(Clone)]
pub enum Entry {
    /// An index that holds nothing, or nothing that the VM reads by itself.
    Unusable,
    Text(Name),
    Number(Constant),
    String(Box<[u16]>),
    Class(Name),
    Field(Member),
    Method(Member),
    InterfaceMethod(Member),
    /// What the handle does, and the pool index of its member.
    MethodHandle(HandleKind, u16),
    MethodType(Name),
    DynamicConstant(Dynamic),
    CallSite(Dynamic),
}

#[derive(Clone)]
pub struct Member {
    pub class: Name,
    pub name: Name,
    pub descriptor: Name,
}

/// The kinds of call have their numbers in a class file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HandleKind {
    Field,
    Virtual = 5,
    Static,
    Special,
    Constructor,
    Interface,
}

#[derive(Clone)]
pub struct Dynamic {
    pub bootstrap: u16,
    pub name: Name,
    pub descriptor: Name,
}

/// Pool indices of a bootstrap method's handle and of its arguments.
#[derive(Clone)]
pub struct Bootstrap {
    pub handle: u16,
    pub arguments: Vec<u16>,
}

type Validator = fn(&str) -> bool;

impl Pool {
    /// Finds the entries, and gives the offset at which they end.
    pub(super) fn scan(bytes: Cow<'static, [u8]>, source: Source) -> Read<(Pool, u32)> {
        if u32::try_from(bytes.len()).is_err() {
            return malformed("More than 4 GB");
        }
        let mut rest = Cursor(&bytes);
        rest.take(POOL_START)?;
        let count = usize::from(rest.u16()?);
        let mut offsets = Vec::with_capacity(count);
        offsets.push(0);
        while offsets.len() < count {
            offsets.push((bytes.len() - rest.0.len()) as u32);
            let length = match rest.u8()? {
                UTF8 => rest.u16()?,
                CLASS | STRING | METHOD_TYPE | MODULE | PACKAGE => 2,
                METHOD_HANDLE => 3,
                INTEGER | FLOAT | FIELD..=NAME_AND_TYPE | DYNAMIC_CONSTANT | CALL_SITE => 4,
                LONG | DOUBLE => {
                    offsets.push(0);
                    8
                }
                tag => return malformed(format!("Unknown constant tag {tag}")),
            };
            rest.take(length.into())?;
        }
        if offsets.len() != count {
            return malformed("Invalid constant pool size");
        }
        let (end, entries) = (bytes.len() - rest.0.len(), vec![OnceLock::new(); count]);
        Ok((Pool { bytes, bootstraps: Vec::new(), source, offsets, entries }, end as u32))
    }

    /// Decodes every entry, to find one that is malformed.
    pub(super) fn check(&self) -> Read<()> {
        (1..self.entries.len() as u16).try_for_each(|index| match self.entry(index)? {
            Entry::MethodHandle(_, member) if self.member(*member).is_none() => wrong_index(*member),
            Entry::CallSite(it) | Entry::DynamicConstant(it) if usize::from(it.bootstrap) >= self.bootstraps.len() => {
                malformed(format!("No bootstrap method {}", it.bootstrap))
            }
            _ => Ok(()),
        })
    }

    /// Adds an entry to a pool that the VM generates, and gives its index.
    pub fn add(&mut self, entry: Entry) -> u16 {
        self.entries.push(Box::new(entry).into());
        (self.entries.len() - 1) as u16
    }

    pub fn get(&self, index: u16) -> &Entry {
        self.entry(index).unwrap_or(&Entry::Unusable)
    }

    pub fn member(&self, index: u16) -> Option<&Member> {
        match self.get(index) {
            Entry::Field(member) | Entry::Method(member) | Entry::InterfaceMethod(member) => Some(member),
            _ => None,
        }
    }

    /// The bytes from an offset on.
    pub(super) fn at(&self, offset: u32) -> Cursor<'_> {
        Cursor(&self.bytes[offset as usize..])
    }

    pub(super) fn offset_of(&self, cursor: Cursor) -> u32 {
        (cursor.0.as_ptr().addr() - self.bytes.as_ptr().addr()) as u32
    }

    /// A text as the file has it, which costs nothing to compare.
    #[inline]
    pub(super) fn raw_text(&self, index: u16) -> Read<&[u8]> {
        let mut content = self.content(index, UTF8)?;
        let length = content.u16()?;
        content.take(length.into())
    }

    pub(super) fn text(&self, index: u16) -> Read<Name> {
        if let Entry::Text(text) = self.content(index, UTF8).and_then(|_| self.entry(index))? {
            return Ok(text.clone());
        }
        unreachable!("the tag decides the sort of entry")
    }

    pub(super) fn raw_class_name(&self, index: u16) -> Read<&[u8]> {
        self.raw_text(self.content(index, CLASS)?.u16()?)
    }

    pub(super) fn class_name(&self, index: u16) -> Read<Name> {
        self.checked(self.content(index, CLASS)?.u16()?, rules::is_class_name, "class name")
    }

    pub(super) fn member_name(&self, index: u16) -> Read<Name> {
        self.checked(index, rules::is_member_name, "name")
    }

    pub(super) fn descriptor(&self, index: u16, is_valid: Validator) -> Read<Name> {
        self.checked(index, is_valid, "descriptor")
    }

    pub fn name_and_type(&self, index: u16, is_valid: Validator) -> Read<[Name; 2]> {
        let mut content = self.content(index, NAME_AND_TYPE)?;
        Ok([self.member_name(content.u16()?)?, self.descriptor(content.u16()?, is_valid)?])
    }

    fn checked(&self, index: u16, is_valid: Validator, what: &str) -> Read<Name> {
        let text = self.text(index)?;
        if self.source != Source::Program || is_valid(&text) {
            return Ok(text);
        }
        malformed(format!("Illegal {what} \"{text}\""))
    }

    /// What follows the tag of an entry that must have this one.
    #[inline]
    fn content(&self, index: u16, tag: u8) -> Read<Cursor<'_>> {
        match self.offsets.get(usize::from(index)) {
            Some(&offset @ 1..) if self.bytes[offset as usize] == tag => Ok(self.at(offset + 1)),
            _ => wrong_index(index),
        }
    }

    fn entry(&self, index: u16) -> Read<&Entry> {
        let Some(cell) = self.entries.get(usize::from(index)) else { return wrong_index(index) };
        match cell.get() {
            Some(entry) => Ok(entry),
            None => self.decode(index).map(|entry| &**cell.get_or_init(|| Box::new(entry))),
        }
    }

    /// Each part of an entry must have a given tag, and none leads back to its own, so this ends.
    fn decode(&self, index: u16) -> Read<Entry> {
        let offset @ 1.. = self.offsets[usize::from(index)] else { return Ok(Entry::Unusable) };
        let mut content = self.at(offset);
        let member = |mut content: Cursor, is_valid| {
            let class = self.class_name(content.u16()?)?;
            self.name_and_type(content.u16()?, is_valid).map(|[name, descriptor]| Member { class, name, descriptor })
        };
        let dynamic = |mut content: Cursor, is_valid| {
            let bootstrap = content.u16()?;
            let pair = self.name_and_type(content.u16()?, is_valid);
            pair.map(|[name, descriptor]| Dynamic { bootstrap, name, descriptor })
        };
        let (is_field, is_method): (Validator, Validator) = (descriptor::is_field, descriptor::is_method);
        Ok(match content.u8()? {
            UTF8 => Entry::Text(self.decode_text(self.raw_text(index)?)?),
            INTEGER => Entry::Number(Constant::Int(content.u32()? as i32)),
            FLOAT => Entry::Number(Constant::Float(content.u32()?)),
            LONG => Entry::Number(Constant::Long(i64::from_be_bytes(content.array()?))),
            DOUBLE => Entry::Number(Constant::Double(u64::from_be_bytes(content.array()?))),
            CLASS => Entry::Class(self.class_name(index)?),
            STRING => Entry::String(utf16(self.raw_text(content.u16()?)?)?.into()),
            FIELD => Entry::Field(member(content, is_field)?),
            METHOD => Entry::Method(member(content, is_method)?),
            INTERFACE_METHOD => Entry::InterfaceMethod(member(content, is_method)?),
            METHOD_HANDLE => Entry::MethodHandle(HandleKind::of(content.u8()?)?, content.u16()?),
            METHOD_TYPE => Entry::MethodType(self.descriptor(content.u16()?, is_method)?),
            DYNAMIC_CONSTANT => Entry::DynamicConstant(dynamic(content, is_field)?),
            CALL_SITE => Entry::CallSite(dynamic(content, is_method)?),
            _ => Entry::Unusable,
        })
    }

    fn decode_text(&self, bytes: &[u8]) -> Read<Name> {
        Ok(match str::from_utf8(bytes) {
            Ok(text) if self.source == Source::Support && text.contains(PATCH) => text.replace(PATCH, "").into(),
            Ok(text) => text.into(),
            Err(_) => String::from_utf16_lossy(&utf16(bytes)?).into(),
        })
    }
}

impl HandleKind {
    fn of(number: u8) -> Read<HandleKind> {
        use HandleKind::*;
        match [Virtual, Static, Special, Constructor, Interface].into_iter().find(|&kind| kind as u8 == number) {
            Some(call) => Ok(call),
            None if (1..Virtual as u8).contains(&number) => Ok(Field),
            None => malformed(format!("Bad method handle kind {number}")),
        }
    }
}

#[cold]
fn wrong_index<T>(index: u16) -> Read<T> {
    malformed(format!("Invalid constant pool index {index}"))
}

/// Modified UTF-8 encodes each UTF-16 unit by itself, so a string may hold a lone surrogate.
fn utf16(mut bytes: &[u8]) -> Read<Vec<u16>> {
    let mut units = Vec::with_capacity(bytes.len());
    let bits = |byte: u8, count: u32| u16::from(byte) & ((1 << count) - 1);
    while !bytes.is_empty() {
        let unit;
        (unit, bytes) = match *bytes {
            [a @ 1..0x80, ref rest @ ..] => (a.into(), rest),
            [a @ 0xC0..0xE0, b @ 0x80..0xC0, ref rest @ ..] => (bits(a, 5) << 6 | bits(b, 6), rest),
            [a @ 0xE0..0xF0, b @ 0x80..0xC0, c @ 0x80..0xC0, ref rest @ ..] => {
                (bits(a, 4) << 12 | bits(b, 6) << 6 | bits(c, 6), rest)
            }
            _ => return malformed("Illegal UTF8 string in constant pool"),
        };
        units.push(unit);
    }
    Ok(units)
}

impl Descriptors for Pool {
    fn constant(&self, index: u16) -> Option<Kind> {
        match self.get(index) {
            Entry::Number(constant) => Some(number(*constant).0),
            Entry::String(_) | Entry::Class(_) | Entry::MethodHandle(..) | Entry::MethodType(_) => {
                Some(Kind::Reference)
            }
            Entry::DynamicConstant(constant) => Some(descriptor::kind(&constant.descriptor)),
            _ => None,
        }
    }

    fn field(&self, index: u16) -> Option<Kind> {
        if let Entry::Field(field) = self.get(index) { Some(descriptor::kind(&field.descriptor)) } else { None }
    }

    fn call(&self, index: u16) -> Option<CallKinds> {
        let (name, method) = match self.get(index) {
            Entry::Method(method) | Entry::InterfaceMethod(method) => (&method.name, &method.descriptor),
            Entry::CallSite(site) => (&site.name, &site.descriptor),
            _ => return None,
        };
        Some(CallKinds {
            parameters: descriptor::parameters(method).map(descriptor::kind).collect(),
            result: descriptor::result(method).map(descriptor::kind),
            is_constructor: &**name == "<init>",
        })
    }
}

/// The kind and bits of a constant that is not an object.
pub fn number(constant: Constant) -> (Kind, u64) {
    match constant {
        Constant::Int(value) => (Kind::Int, value as u64),
        Constant::Long(value) => (Kind::Long, value as u64),
        Constant::Float(bits) => (Kind::Float, bits.into()),
        Constant::Double(bits) => (Kind::Double, bits),
        Constant::Null => (Kind::Reference, 0),
        Constant::Object(..) => unreachable!("an object has no fixed bits"),
    }
}
