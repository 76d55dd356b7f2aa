//! Bytes to a [`ClassFile`]. Only this module knows the parser that does it.

mod evidence;

use std::cell::OnceCell;
use std::sync::Arc;

use exuvia::bytecode::{Code, Handler};
use exuvia::host::Constant;
use noak::MStr;
use noak::error::DecodeError;
use noak::reader::cpool::{self, ConstantPool, Index, Item, MethodKind};
use noak::reader::{Attribute, AttributeContent, attributes};

pub use self::evidence::Evidence;
use super::{
    Attributes, Bootstrap, ClassFile, Dynamic, Entry, FieldFile, Flags, HandleKind, Member, MethodFile, Name, Nesting,
    Pool, descriptor, rules,
};
use crate::exceptions::{Exception, Java};

pub const VERSIONS: std::ops::RangeInclusive<u16> = 45..=72;
const JAVA_9: u16 = 53;
const FIRST_WITH_PREVIEW: u16 = 56;
const PREVIEW: u16 = 0xFFFF;

/// Ends the name under which a support class declares the members of a JDK's class that it uses or replaces.
pub const PATCH: &str = "Patch";

/// Reads the class file that was found under `name`.
pub fn read(name: &str, bytes: &[u8]) -> Java<ClassFile> {
    read_as(name, bytes, Source::Program)
}

/// Reads a class of the library, which is known to be well formed.
pub fn read_library(name: &str, bytes: &[u8]) -> Java<ClassFile> {
    read_as(name, bytes, Source::Library)
}

/// Reads a support class, in which every `XPatch` stands for `X`.
pub fn read_support(name: &str, bytes: &[u8]) -> Java<ClassFile> {
    read_as(name, bytes, Source::Support)
}

/// The classes that a `module-info.class` provides for a service. The parser rejects most `Module` attributes.
pub fn providers(bytes: &[u8], service: &str) -> Option<Vec<Name>> {
    let class = noak::reader::Class::new(bytes).ok()?;
    let reader = Reader::new(&class, false, Source::Library);
    let tables = class.attributes().iter().flatten().filter_map(|it| reader.table(&it, "Module").ok());
    let table: Vec<u16> = tables.flatten().collect();
    // After the flags and the version come the requires, exports, opens, uses and provides.
    let mut rest = table.get(2..)?;
    let mut take = |count: usize| rest.split_off(..count);
    let mut rows = Vec::new();
    for (width, ends_in_list) in [(3, false), (2, true), (2, true), (1, false), (1, true)] {
        rows.clear();
        for _ in 0..take(1)?[0] {
            let first = take(width)?[0];
            let length = if ends_in_list { take(1)?[0] } else { 0 };
            rows.push((first, take(length.into())?));
        }
    }
    let name = |&index: &u16| reader.class_name(Index::new(index).ok()?).ok();
    rows.iter().find(|(provided, _)| name(provided).as_deref() == Some(service))?.1.iter().map(name).collect()
}

/// What a method's `LocalVariableTable` calls a local at an instruction.
pub fn local_name(bytes: &[u8], (name, descriptor): (&str, &str), bci: u32, local: u16) -> Option<Name> {
    let class = noak::reader::Class::new(bytes).ok()?;
    let reader = Reader::new(&class, false, Source::Library);
    let is = |index, text| reader.name(index).is_ok_and(|it| &*it == text);
    let method = class.methods().iter().flatten().find(|it| is(it.name(), name) && is(it.descriptor(), descriptor))?;
    let code = method.attributes().iter().flatten().find_map(|attribute| reader.content(&attribute, &["Code"]).ok()?);
    let AttributeContent::Code(code) = code? else { return None };
    let tables = code.attributes().iter().flatten().filter_map(|it| reader.table(&it, "LocalVariableTable").ok());
    let table: Vec<u16> = tables.flatten().collect();
    let &[_, _, name, ..] = table.as_chunks::<5>().0.iter().find(|&&[start, length, _, _, slot]| {
        slot == local && (start.into()..=u32::from(start) + u32::from(length)).contains(&bci)
    })?;
    reader.name(Index::new(name).ok()?).ok()
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Program,
    Library,
    Support,
}

fn read_as(name: &str, bytes: &[u8], source: Source) -> Java<ClassFile> {
    let malformed = |Malformed(problem)| Exception::ClassFormatError.with(format!("{problem} in class file {name}"));
    let class = noak::reader::Class::new(bytes).map_err(|error| malformed(error.into()))?;
    let noak::Version { major, minor } = class.version();
    let is_preview = major == *VERSIONS.end() && minor == PREVIEW;
    if !VERSIONS.contains(&major) || (major >= FIRST_WITH_PREVIEW && minor != 0 && !is_preview) {
        let newest = VERSIONS.end();
        return Err(Exception::UnsupportedClassVersionError.with(format!(
            "{name} has class file version {major}.{minor}; this VM runs {} to {newest}, and previews of {newest} only",
            VERSIONS.start()
        )));
    }
    if class.buffer_size() != bytes.len() {
        return Err(malformed(Malformed("Extra bytes at the end".into())));
    }
    let reader = Reader::new(&class, is_preview, source);
    let file = reader.class(&class).map_err(malformed)?;
    if source == Source::Program {
        rules::check(&file).map_err(Malformed).map_err(malformed)?;
    }
    if &*file.name != name {
        return Err(Exception::NoClassDefFoundError.with(format!("{name} (wrong name: {})", file.name)));
    }
    Ok(file)
}

struct Malformed(String);

impl From<DecodeError> for Malformed {
    fn from(error: DecodeError) -> Self {
        Malformed(error.to_string())
    }
}

type Read<T> = Result<T, Malformed>;

struct Reader<'a, 'input> {
    pool: &'a ConstantPool<'input>,
    is_preview: bool,
    source: Source,
    /// The names that have been made, by pool index.
    names: Vec<OnceCell<Name>>,
}

impl<'a, 'input> Reader<'a, 'input> {
    fn new(class: &'a noak::reader::Class<'input>, is_preview: bool, source: Source) -> Self {
        let last = class.pool().iter_indices().last().map_or(0, |(index, _)| index.as_u16());
        Reader { pool: class.pool(), is_preview, source, names: vec![OnceCell::new(); usize::from(last) + 1] }
    }

    fn class(&self, class: &noak::reader::Class<'input>) -> Read<ClassFile> {
        let name = self.class_name(class.this_class())?;
        let mut flags = Flags::from_bits_retain(class.access_flags().bits());
        if !self.is_preview {
            flags.set(Flags::IDENTITY, !flags.contains(Flags::INTERFACE));
        }
        if flags.contains(Flags::INTERFACE) {
            flags |= Flags::ABSTRACT; // Old compilers left it out.
        }
        let mut pool = Pool { entries: Vec::with_capacity(self.names.len()), ..Pool::default() };
        for (index, item) in self.pool.iter_indices() {
            pool.entries.resize(index.as_u16().into(), Entry::Unusable);
            pool.entries.push(self.entry(item)?);
        }
        let mut attributes = Attributes { has_lax_finals: class.version().major < JAVA_9, ..Attributes::default() };
        for attribute in class.attributes() {
            self.class_attribute(&attribute?, &name, &mut attributes, &mut pool)?;
        }
        // The library is not verified.
        attributes.evidence = (self.source == Source::Program).then(|| self.evidence(class)).transpose()?;
        Ok(ClassFile {
            name,
            flags,
            super_name: class.super_class().map(|index| self.class_name(index)).transpose()?,
            interfaces: class.interfaces().iter().map(|index| self.class_name(index?)).collect::<Read<_>>()?,
            fields: class.fields().iter().map(|field| self.field(&field?)).collect::<Read<_>>()?,
            methods: class.methods().iter().map(|method| self.method(&method?)).collect::<Read<_>>()?,
            pool: Arc::new(pool),
            other_pools: Vec::new(),
            attributes,
        })
    }

    fn class_attribute(
        &self,
        attribute: &Attribute<'input>,
        class: &str,
        into: &mut Attributes,
        pool: &mut Pool,
    ) -> Read<()> {
        if self.is_preview {
            for index in self.table(attribute, "LoadableDescriptors")? {
                let field = self.descriptor(Index::new(index)?, descriptor::is_field)?;
                into.loadable.extend(descriptor::class_name(&field).map(Name::from));
            }
        }
        match self
            .content(attribute, &["SourceFile", "Record", "BootstrapMethods", "InnerClasses", "EnclosingMethod"])?
        {
            Some(AttributeContent::SourceFile(file)) => into.source_file = Some(self.name(file.source_file())?),
            Some(AttributeContent::Record(_)) => into.is_record = true,
            Some(AttributeContent::BootstrapMethods(table)) => {
                for method in table.methods() {
                    let method = method?;
                    let arguments = method.arguments().iter().map(|index| Ok(index?.as_u16())).collect::<Read<_>>()?;
                    pool.bootstraps.push(Bootstrap { handle: method.method_ref().as_u16(), arguments });
                }
            }
            Some(AttributeContent::InnerClasses(table)) => {
                for inner in table.classes() {
                    let inner = inner?;
                    if &*self.class_name(inner.inner_class())? == class {
                        into.nesting = Some(Nesting {
                            outer: inner.outer_class().map(|index| self.class_name(index)).transpose()?,
                            simple_name: inner.inner_name().map(|index| self.name(index)).transpose()?,
                            flags: Flags::from_bits_retain(inner.inner_access_flags().bits()),
                        });
                    }
                }
            }
            Some(AttributeContent::EnclosingMethod(around)) => {
                let method = around.method().map(|index| self.name_and_type(index, descriptor::is_method));
                into.enclosing = Some((self.class_name(around.class())?, method.transpose()?));
            }
            _ => {}
        }
        Ok(())
    }

    fn field(&self, field: &noak::reader::Field<'input>) -> Read<FieldFile> {
        let mut flags = Flags::from_bits_retain(field.access_flags().bits());
        flags.set(Flags::STRICT, self.is_preview && flags.contains(Flags::STRICT));
        let mut constant = None;
        for attribute in field.attributes() {
            if let Some(AttributeContent::ConstantValue(value)) = self.content(&attribute?, &["ConstantValue"])? {
                constant = flags.contains(Flags::STATIC).then_some(value.value().as_u16());
            }
        }
        let descriptor = self.descriptor(field.descriptor(), descriptor::is_field)?;
        Ok(FieldFile { name: self.name(field.name())?, descriptor, flags, constant })
    }

    fn method(&self, method: &noak::reader::Method<'input>) -> Read<MethodFile> {
        let mut file = MethodFile {
            name: self.name(method.name())?,
            descriptor: self.descriptor(method.descriptor(), descriptor::is_method)?,
            flags: Flags::from_bits_retain(method.access_flags().bits()),
            code: None,
            lines: Vec::new(),
        };
        if &*file.name == "<clinit>" {
            file.flags = Flags::STATIC;
        }
        for attribute in method.attributes() {
            let attribute = attribute?;
            if let Some(AttributeContent::Code(code)) = self.content(&attribute, &["Code"])? {
                file.code = Some(Self::code(&code, attribute.content())?);
                file.lines = self.lines(&code)?;
            }
        }
        Ok(file)
    }

    /// The parser has checked the attribute's lengths, but does not give out the bytes of the code.
    fn code(code: &attributes::Code<'input>, raw: &[u8]) -> Read<Code> {
        let [0, 0, high, low] = raw[4..8] else { return Err(Malformed("Method too long".into())) };
        let handlers = code.exception_handlers().map(|handler| Handler {
            start: handler.start().as_u32(),
            end: handler.end().as_u32(),
            target: handler.handler().as_u32(),
            catch_type: handler.catch_type().map(Index::as_u16),
        });
        Ok(Code {
            bytes: raw[8..][..u16::from_be_bytes([high, low]).into()].into(),
            max_locals: code.max_locals(),
            max_stack: code.max_stack(),
            handlers: handlers.collect(),
        })
    }

    /// The parser takes the offsets in this table for 32 bits wide, so it is read here.
    fn lines(&self, code: &attributes::Code<'input>) -> Read<Vec<(u32, u16)>> {
        let mut lines = Vec::new();
        for attribute in code.attributes() {
            let rows = self.rows(&attribute?, "LineNumberTable")?.as_chunks().0;
            lines
                .extend(rows.iter().map(|&[start, line]| (u16::from_be_bytes(start).into(), u16::from_be_bytes(line))));
        }
        Ok(lines)
    }

    /// The 16-bit numbers that follow the count in an attribute, if it has this name.
    fn table(&self, attribute: &Attribute<'input>, name: &str) -> Read<Vec<u16>> {
        Ok(self.rows(attribute, name)?.iter().copied().map(u16::from_be_bytes).collect())
    }

    fn rows(&self, attribute: &Attribute<'input>, name: &str) -> Read<&'input [[u8; 2]]> {
        let is_named = self.pool.get(attribute.name())?.content.as_bytes() == name.as_bytes();
        Ok(attribute.content().as_chunks().0.get(1..).filter(|_| is_named).unwrap_or_default())
    }

    fn entry(&self, item: &Item<'input>) -> Read<Entry> {
        let member = |class, name_and_type, is_valid| -> Read<Member> {
            let [name, descriptor] = self.name_and_type(name_and_type, is_valid)?;
            Ok(Member { class: self.class_name(class)?, name, descriptor })
        };
        let dynamic = |bootstrap, name_and_type, is_valid| -> Read<Dynamic> {
            let [name, descriptor] = self.name_and_type(name_and_type, is_valid)?;
            Ok(Dynamic { bootstrap, name, descriptor })
        };
        let (is_field, is_method): (Validator, Validator) = (descriptor::is_field, descriptor::is_method);
        Ok(match item {
            Item::Integer(it) => Entry::Number(Constant::Int(it.value)),
            Item::Long(it) => Entry::Number(Constant::Long(it.value)),
            Item::Float(it) => Entry::Number(Constant::Float(it.value.to_bits())),
            Item::Double(it) => Entry::Number(Constant::Double(it.value.to_bits())),
            Item::String(it) => Entry::String(utf16(self.pool.get(it.string)?.content).into()),
            Item::Class(it) => Entry::Class(self.name(it.name)?),
            Item::FieldRef(it) => Entry::Field(member(it.class, it.name_and_type, is_field)?),
            Item::MethodRef(it) => Entry::Method(member(it.class, it.name_and_type, is_method)?),
            Item::InterfaceMethodRef(it) => Entry::InterfaceMethod(member(it.class, it.name_and_type, is_method)?),
            Item::MethodHandle(it) => Entry::MethodHandle(handle_kind(it.kind), it.reference.as_u16()),
            Item::MethodType(it) => Entry::MethodType(self.descriptor(it.descriptor, is_method)?),
            Item::Dynamic(it) => Entry::DynamicConstant(dynamic(it.bootstrap_method_attr, it.name_and_type, is_field)?),
            Item::InvokeDynamic(it) => Entry::CallSite(dynamic(it.bootstrap_method_attr, it.name_and_type, is_method)?),
            Item::Utf8(_) | Item::NameAndType(_) | Item::Module(_) | Item::Package(_) => Entry::Unusable,
        })
    }

    /// Decodes an attribute, if it is one of those wanted.
    fn content(&self, attribute: &Attribute<'input>, wanted: &[&str]) -> Read<Option<AttributeContent<'input>>> {
        let name = self.pool.get(attribute.name())?.content.as_bytes();
        let is_wanted = wanted.iter().any(|wanted| wanted.as_bytes() == name);
        Ok(is_wanted.then(|| attribute.read_content(self.pool)).transpose()?)
    }

    fn name(&self, index: Index<cpool::Utf8<'input>>) -> Read<Name> {
        let text = self.pool.get(index)?.content;
        let make = || match text.to_str() {
            Some(text) if self.source == Source::Support && text.contains(PATCH) => text.replace(PATCH, "").into(),
            Some(text) => text.into(),
            None => String::from_utf16_lossy(&utf16(text)).into(),
        };
        Ok(self.names[usize::from(index.as_u16())].get_or_init(make).clone())
    }

    fn class_name(&self, index: Index<cpool::Class<'input>>) -> Read<Name> {
        self.name(self.pool.get(index)?.name)
    }

    fn descriptor(&self, index: Index<cpool::Utf8<'input>>, is_valid: Validator) -> Read<Name> {
        let text = self.name(index)?;
        if self.source != Source::Program || is_valid(&text) {
            Ok(text)
        } else {
            Err(Malformed(format!("Illegal descriptor \"{text}\"")))
        }
    }

    fn name_and_type(&self, index: Index<cpool::NameAndType<'input>>, is_valid: Validator) -> Read<[Name; 2]> {
        let pair = self.pool.get(index)?;
        Ok([self.name(pair.name)?, self.descriptor(pair.descriptor, is_valid)?])
    }
}

type Validator = fn(&str) -> bool;

fn handle_kind(kind: MethodKind) -> HandleKind {
    match kind {
        MethodKind::GetField | MethodKind::GetStatic | MethodKind::PutField | MethodKind::PutStatic => {
            HandleKind::Field
        }
        MethodKind::InvokeVirtual => HandleKind::Virtual,
        MethodKind::InvokeStatic => HandleKind::Static,
        MethodKind::InvokeSpecial => HandleKind::Special,
        MethodKind::NewInvokeSpecial => HandleKind::Constructor,
        MethodKind::InvokeInterface => HandleKind::Interface,
    }
}

/// Keeps lone surrogates, which a Java string may hold.
fn utf16(text: &MStr) -> Vec<u16> {
    if text.as_bytes().is_ascii() {
        return text.as_bytes().iter().copied().map(u16::from).collect();
    }
    let mut units = Vec::with_capacity(text.len());
    for character in text.chars() {
        match character {
            Ok(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            Err(surrogate) => units.push(surrogate as u16),
        }
    }
    units
}
