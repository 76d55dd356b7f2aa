//! Bytes to a [`ClassFile`].

use std::borrow::Cow;
use std::sync::Arc;

use super::cursor::{Cursor, Malformed, Read, malformed};
use super::pool::Bootstrap;
use super::{
    Attributes, ClassFile, Declaration, Evidence, FieldFile, Flags, Header, Name, Nesting, Pool, Source, descriptor,
    rules,
};
use crate::exceptions::{Exception, Java};

const MAGIC: u32 = 0xCAFE_BABE;
pub const VERSIONS: std::ops::RangeInclusive<u16> = 45..=72;
const JAVA_9: u16 = 53;
const FIRST_WITH_PREVIEW: u16 = 56;
const PREVIEW: u16 = 0xFFFF;

/// Reads the class file that was found under `name`.
pub fn read(name: &str, bytes: Cow<'static, [u8]>, source: Source) -> Java<ClassFile> {
    let refuse = |Malformed(problem)| Exception::ClassFormatError.with(format!("{problem} in class file {name}"));
    let (major, minor) = version(Cursor(&bytes)).map_err(refuse)?;
    let is_preview = major == *VERSIONS.end() && minor == PREVIEW;
    if !VERSIONS.contains(&major) || (major >= FIRST_WITH_PREVIEW && minor != 0 && !is_preview) {
        let newest = VERSIONS.end();
        return Err(Exception::UnsupportedClassVersionError.with(format!(
            "{name} has class file version {major}.{minor}; this VM runs {} to {newest}, and previews of {newest} only",
            VERSIONS.start()
        )));
    }
    let (mut pool, end) = Pool::scan(bytes, source).map_err(refuse)?;
    let mut reader = Reader { pool: &pool, major, is_preview, bootstraps: Vec::new() };
    let mut file = reader.class(pool.at(end)).map_err(refuse)?;
    pool.bootstraps = reader.bootstraps;
    file.pool = Arc::new(pool);
    if source == Source::Program {
        file.pool.check().and_then(|()| rules::check(&file)).map_err(refuse)?;
    }
    if &*file.name != name {
        return Err(Exception::NoClassDefFoundError.with(format!("{name} (wrong name: {})", file.name)));
    }
    Ok(file)
}

/// The classes that a `module-info.class` provides for a service.
pub fn providers(bytes: Vec<u8>, service: &str) -> Read<Vec<Name>> {
    let ((pool, end), mut found) = (Pool::scan(bytes.into(), Source::Library)?, Vec::new());
    let mut rest = pool.at(end);
    // It has flags and a name, and no supertypes or members.
    rest.take(12)?;
    rest.attributes(|name, mut module| {
        if pool.raw_text(name)? != b"Module" {
            return Ok(());
        }
        // After the name, flags and version come the requires, exports, opens, uses and provides.
        module.take(6)?;
        module.table(|row| row.take(6))?;
        (0..2).try_for_each(|_| module.table(|row| row.take(4).and_then(|_| row.table(Cursor::u16))).map(drop))?;
        module.table(Cursor::u16)?;
        let provided = module.table(|row| Ok((pool.class_name(row.u16()?)?, class_names(row, &pool)?)))?;
        found.extend(provided.into_iter().filter(|(name, _)| &**name == service).flat_map(|(_, classes)| classes));
        Ok(())
    })?;
    Ok(found)
}

fn version(mut bytes: Cursor) -> Read<(u16, u16)> {
    match (bytes.u32()?, bytes.u16()?, bytes.u16()?) {
        (MAGIC, minor, major) => Ok((major, minor)),
        (magic, ..) => malformed(format!("Incompatible magic value {magic}")),
    }
}

fn class_names(bytes: &mut Cursor, pool: &Pool) -> Read<Vec<Name>> {
    bytes.table(|row| pool.class_name(row.u16()?))
}

/// An index of zero stands for nothing.
fn optional<T>(index: u16, read: impl FnOnce(u16) -> Read<T>) -> Read<Option<T>> {
    (index != 0).then(|| read(index)).transpose()
}

struct Reader<'a> {
    pool: &'a Pool,
    major: u16,
    is_preview: bool,
    bootstraps: Vec<Bootstrap>,
}

impl Reader<'_> {
    /// Reads what follows the pool, and leaves that for the caller to add.
    fn class(&mut self, mut bytes: Cursor) -> Read<ClassFile> {
        let pool = self.pool;
        let (mut flags, own) = (Flags::from_bits_retain(bytes.u16()?), bytes.u16()?);
        if !self.is_preview {
            flags.set(Flags::IDENTITY, !flags.contains(Flags::INTERFACE));
        }
        if flags.contains(Flags::INTERFACE) {
            flags |= Flags::ABSTRACT; // Old compilers left it out.
        }
        let evidence = || Evidence { major_version: self.major, ..Evidence::default() };
        let mut file = ClassFile {
            name: pool.class_name(own)?,
            flags,
            super_name: optional(bytes.u16()?, |index| pool.class_name(index))?,
            interfaces: class_names(&mut bytes, pool)?,
            fields: bytes.table(|row| self.field(row))?,
            methods: bytes.table(|row| match Header::read(row, pool)? {
                header if pool.source == Source::Library => Ok(Declaration::Encoded(header)),
                header => header.decode(pool).map(Declaration::from),
            })?,
            attributes: Attributes {
                has_lax_finals: self.major < JAVA_9,
                evidence: (pool.source == Source::Program).then(evidence),
                ..Attributes::default()
            },
            ..ClassFile::default()
        };
        bytes.attributes(|name, content| self.class_attribute(name, content, own, &mut file.attributes))?;
        bytes.finish("the file").map(|()| file)
    }

    fn class_attribute(&mut self, name: u16, mut content: Cursor, own: u16, into: &mut Attributes) -> Read<()> {
        let pool = self.pool;
        match (pool.raw_text(name)?, &mut into.evidence) {
            (b"SourceFile", _) => into.source_file = Some(pool.text(content.u16()?)?),
            (b"Record", _) => into.is_record = true,
            (b"BootstrapMethods", _) => {
                let bootstrap =
                    |row: &mut Cursor| Ok(Bootstrap { handle: row.u16()?, arguments: row.table(Cursor::u16)? });
                self.bootstraps = content.table(bootstrap)?;
            }
            (b"InnerClasses", _) => {
                for [inner, outer, simple_name, flags] in content.rows()? {
                    if pool.raw_class_name(inner)? == pool.raw_class_name(own)? {
                        into.nesting = Some(Nesting {
                            outer: optional(outer, |index| pool.class_name(index))?,
                            simple_name: optional(simple_name, |index| pool.text(index))?,
                            flags: Flags::from_bits_retain(flags),
                        });
                    }
                }
            }
            (b"EnclosingMethod", _) => {
                let class = pool.class_name(content.u16()?)?;
                let method = optional(content.u16()?, |index| pool.name_and_type(index, descriptor::is_method))?;
                into.enclosing = Some((class, method));
            }
            (b"LoadableDescriptors", _) if self.is_preview => {
                let fields = content.table(|row| pool.descriptor(row.u16()?, descriptor::is_field))?;
                into.loadable =
                    fields.iter().filter_map(|field| descriptor::class_name(field)).map(Name::from).collect();
            }
            (b"PermittedSubclasses", Some(_)) => into.permitted = Some(class_names(&mut content, pool)?),
            (b"NestHost", Some(evidence)) => evidence.nest_host = Some(pool.class_name(content.u16()?)?),
            (b"NestMembers", Some(evidence)) => evidence.nest_members = class_names(&mut content, pool)?,
            _ => {}
        }
        Ok(())
    }

    fn field(&self, bytes: &mut Cursor) -> Read<FieldFile> {
        let mut flags = Flags::from_bits_retain(bytes.u16()?);
        flags.set(Flags::STRICT, self.is_preview && flags.contains(Flags::STRICT));
        let name = self.pool.member_name(bytes.u16()?)?;
        let (descriptor, mut constant) = (self.pool.descriptor(bytes.u16()?, descriptor::is_field)?, None);
        bytes.attributes(|attribute, mut content| {
            if self.pool.raw_text(attribute)? == b"ConstantValue" && flags.contains(Flags::STATIC) {
                constant = Some(content.u16()?);
            }
            Ok(())
        })?;
        Ok(FieldFile { name, descriptor, flags, constant })
    }
}
