//! Flat arrays of a sealed type. An element is a *union*: a tag, and the fields of the member that it names.

use exuvia::host::Storage;

use super::{ClassRef, Content};
use crate::classfile::{ClassFile, FieldFile, Flags};
use crate::heap::WORD;
use crate::vm::Vm;

/// The compiler keeps no more classes and leaves apart in registers.
const MAX_MEMBERS: usize = 4;
const MAX_LEAVES: usize = 16;

/// Every element is as large as the largest member, so that must be small.
const MAX_WORDS: usize = 3;

impl Vm {
    /// The union of a sealed type whose classes are a few small values of primitives. This loads them.
    pub(super) fn union_of(&self, sealed: ClassRef) -> Option<Content> {
        let names = sealed
            .attributes
            .permitted
            .as_ref()
            .filter(|names| sealed.info.is_abstract && names.len() <= MAX_MEMBERS)?;
        let is_member = |class: &ClassRef| {
            let is_plain = class
                .info
                .fields
                .iter()
                .all(|field| field.holder == class.id && matches!(field.storage, Storage::Primitive(_)));
            class.layout.flat.is_some() && class.is_subtype_of(sealed) && is_plain
        };
        // A class that fails to load fails again where it is needed.
        let mut members: Vec<_> =
            names.iter().map(|name| self.load_quietly(name).ok().filter(is_member)).collect::<Option<_>>()?;
        members.sort_by_key(|class| class.id);
        members.dedup();
        let words = members.iter().map(|class| class.layout.payload.div_ceil(WORD)).max()?;
        if words > MAX_WORDS || members.iter().map(|class| 1 + class.info.fields.len()).sum::<usize>() > MAX_LEAVES {
            return None;
        }

        let field = |name: String, descriptor: &str| FieldFile {
            name: name.as_str().into(),
            descriptor: descriptor.into(),
            flags: Flags::FINAL,
            constant: None,
        };
        let file = ClassFile {
            name: format!("{}.union", sealed.name).as_str().into(),
            flags: Flags::FINAL,
            super_name: Some("java/lang/Object".into()),
            fields: [field("tag".into(), "B")]
                .into_iter()
                .chain((0..words).map(|word| field(format!("word{word}"), "J")))
                .collect(),
            ..ClassFile::default()
        };
        let union = self.derive(file, sealed.is_library).ok()?;
        union.members.set(members).ok()?;
        Some(Content::of(Some(union)))
    }
}
