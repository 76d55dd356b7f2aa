//! The parts of a class file that only verification and access checks read.

use std::sync::atomic::AtomicBool;

use noak::reader::AttributeContent;
use noak::reader::cpool::{Index, Item};

use super::{Read, Reader};
use crate::classfile::Name;

/// A class that the VM generates has none.
pub struct Evidence {
    pub major_version: u16,
    /// The `StackMapTable` of each method, undecoded.
    pub stack_maps: Vec<Option<Box<[u8]>>>,
    /// The pool's names and types, by ascending index. Only preview files can name one in a stack map.
    pub names_and_types: Vec<(u16, [Name; 2])>,
    pub nest_host: Option<Name>,
    pub nest_members: Vec<Name>,
    pub is_verified: AtomicBool,
}

impl<'input> Reader<'_, 'input> {
    pub(super) fn evidence(&self, class: &noak::reader::Class<'input>) -> Read<Evidence> {
        let class_names = |indices: Vec<u16>| indices.into_iter().map(|index| self.class_name(Index::new(index)?));
        let (mut nest_host, mut nest_members) = (None, Vec::new());
        for attribute in class.attributes() {
            let attribute = attribute?;
            if let Some(AttributeContent::NestHost(host)) = self.content(&attribute, &["NestHost"])? {
                nest_host = Some(self.class_name(host.host_class())?);
            }
            nest_members.extend(class_names(self.table(&attribute, "NestMembers")?).collect::<Read<Vec<_>>>()?);
        }
        let mut names_and_types = Vec::new();
        for (index, item) in self.pool.iter_indices().filter(|_| self.is_preview) {
            if let Item::NameAndType(pair) = item {
                names_and_types.push((index.as_u16(), [self.name(pair.name)?, self.name(pair.descriptor)?]));
            }
        }
        Ok(Evidence {
            major_version: class.version().major,
            stack_maps: class.methods().iter().map(|method| self.stack_map(&method?)).collect::<Read<_>>()?,
            names_and_types,
            nest_host,
            nest_members,
            is_verified: AtomicBool::new(false),
        })
    }

    fn stack_map(&self, method: &noak::reader::Method<'input>) -> Read<Option<Box<[u8]>>> {
        let mut table = None;
        for attribute in method.attributes() {
            let Some(AttributeContent::Code(code)) = self.content(&attribute?, &["Code"])? else { continue };
            for attribute in code.attributes() {
                let attribute = attribute?;
                if self.pool.get(attribute.name())?.content == "StackMapTable" {
                    table = Some(attribute.content().into());
                }
            }
        }
        Ok(table)
    }
}
