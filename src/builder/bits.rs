//! Numbers as bytes of a `long`, for overlapping fields, atomic flat slots and C structs.

use super::Builder;
use crate::host::{Kind, Primitive};
use crate::nodes::{Binary, NodeId, Unary};

impl Builder<'_> {
    /// A `long` that has the number's bytes from `offset` on, and zeroes elsewhere. Bytes beyond it are dropped.
    pub fn place_bits(&mut self, number: NodeId, primitive: Primitive, offset: i64) -> NodeId {
        let bits = if primitive.kind().is_floating() { self.unary(Unary::Reinterpret, number) } else { number };
        let wide = self.convert(bits, Primitive::Long);
        let own = self.with(Binary::And, wide, (u64::MAX >> (64 - 8 * primitive.size())) as i64);
        self.with(if offset < 0 { Binary::Ushr } else { Binary::Shl }, own, 8 * offset.abs())
    }

    /// The `long` that holds these numbers, each at its offset.
    pub fn pack_bits(&mut self, numbers: impl IntoIterator<Item = (NodeId, Primitive, i64)>) -> NodeId {
        numbers.into_iter().fold(self.zero(Kind::Long), |word, (number, primitive, offset)| {
            let placed = self.place_bits(number, primitive, offset);
            self.binary(Binary::Or, word, placed)
        })
    }

    /// The number in a `long` at `offset`.
    pub fn extract_bits(&mut self, word: NodeId, primitive: Primitive, offset: u32) -> NodeId {
        let shifted = self.with(Binary::Ushr, word, (8 * offset).into());
        let bits = if primitive.size() == 8 { shifted } else { self.convert(shifted, Primitive::Int) };
        if primitive.kind().is_floating() {
            self.unary(Unary::Reinterpret, bits)
        } else {
            self.convert(bits, primitive)
        }
    }
}
