//! Fields that share bytes, as in a C union.

use std::ops::Range;

use super::Leaf;
use crate::host::{ClassInfo, FieldInfo, Host, Primitive, Storage};

/// Two fields share bytes that they may not.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{class}.{field} overlaps {other}, but {rule}")]
pub struct OverlapError {
    class: String,
    field: String,
    other: String,
    rule: &'static str,
}

impl Storage {
    /// The bytes of a slot that is not flat.
    pub(crate) fn size(self) -> u32 {
        if let Storage::Primitive(primitive) = self { primitive.size() } else { 8 }
    }
}

impl FieldInfo {
    /// The bytes of a field that is not flat.
    pub(crate) fn bytes(&self) -> Range<u32> {
        self.offset..self.offset + self.storage.size()
    }

    /// Whether another field of its class shares bytes with it.
    pub(crate) fn is_aliased(&self, class: &ClassInfo) -> bool {
        let meets = |other: &FieldInfo| other.offset < self.bytes().end && self.offset < other.bytes().end;
        let is_number = |field: &&FieldInfo| matches!(field.storage, Storage::Primitive(_));
        is_number(&self) && class.fields.iter().filter(is_number).filter(|other| meets(other)).count() > 1
    }

    fn reason_to_stand_alone(&self, other: &FieldInfo) -> Option<&'static str> {
        match self.storage {
            Storage::Reference | Storage::Flat(_) => Some("a reference can overlap nothing"),
            Storage::Primitive(Primitive::Boolean) => Some("a boolean holds only 0 or 1"),
            _ if self.holder != other.holder => Some("it is inherited"),
            _ if self.is_final != other.is_final => Some("only one of them is final"),
            Storage::Primitive(_) => None,
        }
    }
}

impl ClassInfo {
    /// Whether any of its own fields share bytes. Only numbers that one class declares may.
    pub(crate) fn has_overlap(&self, host: &dyn Host) -> Result<bool, OverlapError> {
        let mut spans: Vec<(Range<u32>, &FieldInfo)> = Vec::new();
        for field in &self.fields {
            let mut add = |leaf: Leaf| spans.push((leaf.offset..leaf.offset + leaf.storage.size(), field));
            Leaf { field: None, storage: field.storage, offset: field.offset }.for_each_word(host, &mut add);
        }
        spans.sort_by_key(|(bytes, _)| bytes.start);
        // A field that overlaps an earlier one overlaps the earlier one that reaches furthest.
        let (mut furthest, mut found) = (0, false);
        for index in 1..spans.len() {
            let ((earlier, other), (bytes, field)) = (&spans[furthest], &spans[index]);
            if bytes.start < earlier.end && !std::ptr::eq(*field, *other) {
                if let Some(rule) = field.reason_to_stand_alone(other).or(other.reason_to_stand_alone(field)) {
                    let [class, field, other] = [&self.name, &field.name, &other.name].map(String::clone);
                    return Err(OverlapError { class, field, other, rule });
                }
                found = true;
            }
            if bytes.end > earlier.end {
                furthest = index;
            }
        }
        Ok(found)
    }
}
