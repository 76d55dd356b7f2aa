//! Where fields go, and which values are stored flat.

use std::cmp::Reverse;
use std::ops::Range;

use exuvia::host::{HEADER_SIZE, MAX_LEAVES, Primitive, Storage};

use super::ClassRef;
use crate::heap::WORD;

/// Past these, copying a value costs more than following a pointer to it.
const MAX_FLAT_BYTES: usize = 256;
const MAX_FLAT_LEAVES: usize = 48;

/// The instance fields of a class. Offsets count from the end of the header, so they hold in a flat slot too.
#[derive(Clone, Default)]
pub struct Layout {
    /// The offset after the last field.
    pub payload: usize,
    /// Every primitive, with flat fields taken apart and their null markers included.
    pub primitives: Vec<(usize, Primitive)>,
    /// Every reference, likewise.
    pub references: Vec<usize>,
    pub flat: Option<Flat>,
    /// The padding before `payload`, which a subclass or a null marker can use.
    holes: Vec<Range<usize>>,
}

/// A value class in a field or an array.
#[derive(Clone, Copy)]
pub struct Flat {
    pub marker: usize,
    /// The bytes of a slot. Another field may follow at once.
    pub size: usize,
    alignment: usize,
}

/// What a field needs.
#[derive(Clone, Copy)]
pub enum Content {
    Primitive(Primitive),
    Reference,
    Flat(ClassRef, Flat),
}

impl Content {
    /// How references to a class are best stored.
    pub fn of(class: Option<ClassRef>) -> Content {
        class.and_then(|class| Some(Content::Flat(class, class.layout.flat?))).unwrap_or(Content::Reference)
    }

    /// Puts the widest fields of a value class behind pointers, until the compiler can keep the whole in registers.
    pub fn fit_shape(contents: &mut [Content]) {
        while contents.iter().map(|content| content.leaves()).sum::<usize>() >= MAX_LEAVES
            && let Some(widest) =
                contents.iter_mut().filter(|content| content.leaves() > 1).max_by_key(|content| content.leaves())
        {
            *widest = Content::Reference;
        }
    }

    fn leaves(self) -> usize {
        if let Content::Flat(class, _) = self { class.layout.leaves() } else { 1 }
    }

    pub fn storage(self) -> Storage {
        match self {
            Content::Primitive(primitive) => Storage::Primitive(primitive),
            Content::Reference => Storage::Reference,
            Content::Flat(class, _) => Storage::Flat(class.id),
        }
    }

    pub fn stride(self) -> usize {
        self.size().next_multiple_of(self.alignment())
    }

    pub fn references(self) -> &'static [usize] {
        match self {
            Content::Primitive(_) => &[],
            Content::Reference => &[0],
            Content::Flat(class, _) => &class.layout.references,
        }
    }

    fn size(self) -> usize {
        if let Content::Flat(_, flat) = self { flat.size } else { self.alignment() }
    }

    fn alignment(self) -> usize {
        match self {
            Content::Primitive(primitive) => primitive.size() as usize,
            Content::Reference => WORD,
            Content::Flat(_, flat) => flat.alignment,
        }
    }
}

impl Layout {
    pub fn object_size(&self) -> usize {
        HEADER_SIZE as usize + self.payload.next_multiple_of(WORD)
    }

    /// Places fields, widest first and each in the first room that fits, and gives their offsets.
    pub fn add(&mut self, fields: &[Content]) -> Vec<usize> {
        let mut order: Vec<usize> = (0..fields.len()).collect();
        order.sort_by_key(|&index| Reverse(fields[index].alignment()));
        let mut offsets = vec![0; fields.len()];
        for index in order {
            let field = fields[index];
            let offset = self.reserve(field.size(), field.alignment());
            offsets[index] = offset;
            self.references.extend(field.references().iter().map(|inner| offset + inner));
            match field {
                Content::Primitive(primitive) => self.primitives.push((offset, primitive)),
                Content::Reference => {}
                Content::Flat(class, flat) => {
                    let inner = class.layout.primitives.iter().copied().chain([(flat.marker, Primitive::Boolean)]);
                    self.primitives.extend(inner.map(|(inner, primitive)| (offset + inner, primitive)));
                }
            }
        }
        offsets
    }

    /// Its fields, with flat ones taken apart, and its own null marker.
    fn leaves(&self) -> usize {
        self.primitives.len() + self.references.len() + 1
    }

    /// Gives a complete value class its flat form, if that pays.
    pub fn flatten(&mut self) {
        if self.payload <= MAX_FLAT_BYTES && self.leaves() <= MAX_FLAT_LEAVES {
            let marker = self.holes.first().map_or(self.payload, |hole| hole.start);
            let sizes = self.primitives.iter().map(|(_, primitive)| primitive.size() as usize);
            let alignment = sizes.chain(self.references.iter().map(|_| WORD)).max().unwrap_or(1);
            self.flat = Some(Flat { marker, size: self.payload.max(marker + 1), alignment });
        }
    }

    fn reserve(&mut self, size: usize, alignment: usize) -> usize {
        let fits = |hole: &Range<usize>| hole.start.next_multiple_of(alignment) + size <= hole.end;
        let index = self.holes.iter().position(fits).unwrap_or_else(|| {
            let end = self.payload.next_multiple_of(alignment) + size;
            self.holes.push(std::mem::replace(&mut self.payload, end)..end);
            self.holes.len() - 1
        });
        let hole = self.holes[index].clone();
        let offset = hole.start.next_multiple_of(alignment);
        let rest = [hole.start..offset, offset + size..hole.end];
        self.holes.splice(index..=index, rest.into_iter().filter(|rest| !rest.is_empty()));
        offset
    }
}

#[cfg(test)]
mod tests {
    use Primitive::*;

    use super::*;

    #[test]
    fn a_stride_is_aligned_to_the_widest_field_only() {
        let stride = |fields: &[Primitive]| {
            let mut layout = Layout::default();
            layout.add(&fields.iter().copied().map(Content::Primitive).collect::<Vec<_>>());
            layout.flatten();
            layout.flat.map(|flat| flat.size.next_multiple_of(flat.alignment))
        };
        assert_eq!(stride(&[]), Some(1));
        assert_eq!(stride(&[Byte, Short]), Some(4));
        assert_eq!(stride(&[Int, Int]), Some(12));
        assert_eq!(stride(&[Int, Double]), Some(16));
        assert_eq!(stride(&[Long; 32]), Some(264));
        assert_eq!(stride(&[Long; 33]), None);
    }

    #[test]
    fn a_subclass_and_then_the_marker_fill_the_padding() {
        let mut layout = Layout::default();
        layout.add(&[Content::Primitive(Byte)]);
        assert_eq!(layout.add(&[Content::Primitive(Int), Content::Reference]), [4, 8]);
        layout.flatten();
        assert_eq!(layout.flat.map(|flat| (flat.marker, flat.size)), Some((1, 16)));
    }
}
