//! The methods of a class file. Most of the library's never run, so each is decoded when it is first looked up.

use std::sync::Arc;

use exuvia::bytecode::{Code, Handler};

use super::cursor::{Cursor, Read, malformed};
use super::{Flags, Name, Pool, descriptor};

pub enum Declaration {
    Encoded(Header),
    Decoded(Box<MethodFile>),
}

/// What finds a method in the bytes of its class.
#[derive(Clone, Copy)]
pub struct Header {
    pub flags: Flags,
    name: u16,
    descriptor: u16,
    attributes: u32,
}

pub struct MethodFile {
    pub name: Name,
    pub descriptor: Name,
    pub flags: Flags,
    pub code: Option<Code>,
    pub tables: Tables,
    /// The pool of code that is not its class's own.
    pub pool: Option<Arc<Pool>>,
}

/// Where the attributes of a method's code are, in the bytes of its pool. They are read at each use.
#[derive(Clone, Copy, Default)]
pub struct Tables(Option<u32>);

impl From<MethodFile> for Declaration {
    fn from(file: MethodFile) -> Declaration {
        Declaration::Decoded(Box::new(file))
    }
}

impl Declaration {
    pub fn flags(&self) -> Flags {
        match self {
            Declaration::Encoded(header) => header.flags,
            Declaration::Decoded(file) => file.flags,
        }
    }

    pub fn is_named(&self, pool: &Pool, name: &str) -> bool {
        match self {
            Declaration::Encoded(header) => header.is_named(pool, name),
            Declaration::Decoded(file) => &*file.name == name,
        }
    }

    /// Every method is decoded, except in the library.
    pub fn decoded(&self) -> Option<&MethodFile> {
        if let Declaration::Decoded(file) = self { Some(file) } else { None }
    }

    /// Decodes a method of the library, so that it can be changed.
    pub fn decode(&mut self, pool: &Pool) -> &mut MethodFile {
        match self {
            Declaration::Encoded(header) => {
                *self = header.decode_trusted(pool).into();
                self.decode(pool)
            }
            Declaration::Decoded(file) => file,
        }
    }
}

impl Header {
    pub(super) fn read(bytes: &mut Cursor, pool: &Pool) -> Read<Header> {
        let (flags, name, descriptor) = (Flags::from_bits_retain(bytes.u16()?), bytes.u16()?, bytes.u16()?);
        let attributes = pool.offset_of(*bytes);
        bytes.attributes(|_, _| Ok(())).map(|()| Header { flags, name, descriptor, attributes })
    }

    #[inline]
    pub fn is_named(&self, pool: &Pool, name: &str) -> bool {
        pool.raw_text(self.name).is_ok_and(|text| text == name.as_bytes())
    }

    pub fn has_descriptor(&self, pool: &Pool, descriptor: &str) -> bool {
        pool.raw_text(self.descriptor).is_ok_and(|text| text == descriptor.as_bytes())
    }

    pub fn decode_trusted(&self, pool: &Pool) -> MethodFile {
        self.decode(pool).unwrap_or_else(|problem| panic!("the class library is damaged: {}", problem.0))
    }

    pub(super) fn decode(&self, pool: &Pool) -> Read<MethodFile> {
        let (name, descriptor) =
            (pool.member_name(self.name)?, pool.descriptor(self.descriptor, descriptor::is_method)?);
        let flags = if &*name == "<clinit>" { Flags::STATIC } else { self.flags };
        let (mut code, mut tables) = (None, Tables(None));
        pool.at(self.attributes).attributes(|attribute, mut content| {
            if pool.raw_text(attribute)? != b"Code" {
                return Ok(());
            }
            if code.replace(read_code(&mut content)?).is_some() {
                return malformed(format!("Multiple Code attributes in method {name}"));
            }
            tables = Tables(Some(pool.offset_of(content)));
            content.attributes(|attribute, _| pool.raw_text(attribute).map(drop))?;
            content.finish("a method's code")
        })?;
        Ok(MethodFile { name, descriptor, flags, code, tables, pool: None })
    }
}

fn read_code(content: &mut Cursor) -> Read<Code> {
    let (max_stack, max_locals, length) = (content.u16()?, content.u16()?, content.u32()?);
    if !(1..=u16::MAX.into()).contains(&length) {
        return malformed(format!("Invalid method code length {length}"));
    }
    let bytes = content.take(length as usize)?.into();
    let handlers = content.rows()?.map(|[start, end, target, class]| Handler {
        start: start.into(),
        end: end.into(),
        target: target.into(),
        catch_type: (class != 0).then_some(class),
    });
    Ok(Code { bytes, max_locals, max_stack, handlers: handlers.collect() })
}

impl Tables {
    pub fn stack_map(self, pool: &Pool) -> Option<Cursor<'_>> {
        self.named(pool, b"StackMapTable").pop()
    }

    /// The offsets at which lines start, with their numbers.
    pub fn lines(self, pool: &Pool) -> impl Iterator<Item = [u16; 2]> {
        self.named(pool, b"LineNumberTable").into_iter().filter_map(|mut table| table.rows().ok()).flatten()
    }

    /// What the source calls a local at an instruction.
    pub fn local_name(self, pool: &Pool, bci: u32, local: u16) -> Option<Name> {
        let mut rows =
            self.named(pool, b"LocalVariableTable").into_iter().filter_map(|mut it| it.rows().ok()).flatten();
        let [_, _, name, ..] = rows.find(|&[start, length, _, _, slot]| {
            slot == local && (start.into()..=u32::from(start) + u32::from(length)).contains(&bci)
        })?;
        pool.text(name).ok()
    }

    fn named<'a>(self, pool: &'a Pool, name: &[u8]) -> Vec<Cursor<'a>> {
        let mut found = Vec::new();
        let keep =
            |attribute, content| pool.raw_text(attribute).map(|it| found.extend((it == name).then_some(content)));
        // Decoding the method has checked the table.
        let _ = self.0.map(|offset| pool.at(offset).attributes(keep));
        found
    }
}
