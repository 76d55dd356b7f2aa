//! The dominator tree, grown a leaf at a time.
//!
//! A block is made after all its forward predecessors, and back edges of reducible loops change no dominator, so a
//! block's parent is known when it is made. Skew-binary jump pointers (Myers, 1983) make queries logarithmic.

use cranelift_entity::SecondaryMap;

use super::BlockId;

#[derive(Clone, Copy, Default)]
struct Link {
    parent: BlockId,
    jump: BlockId,
    depth: u32,
}

#[derive(Default)]
pub struct Dominators {
    links: SecondaryMap<BlockId, Link>,
}

impl Dominators {
    pub fn add(&mut self, block: BlockId, parent: BlockId) {
        let above = self.links[parent];
        let once = self.links[above.jump];
        let spans_match = above.depth - once.depth == once.depth - self.links[once.jump].depth;
        self.links[block] = Link { parent, jump: if spans_match { once.jump } else { parent }, depth: above.depth + 1 };
    }

    /// Hangs a block under another parent, with the blocks that it dominates. Those were all made after it.
    pub fn reparent(&mut self, block: BlockId, parent: BlockId) {
        let later = self.links.keys().skip(block.0 as usize + 1);
        let mut below: Vec<_> = later.filter(|&other| self.dominates(block, other)).collect();
        below.sort_by_key(|&other| self.depth(other));
        self.add(block, parent);
        below.into_iter().for_each(|other| self.add(other, self.parent(other)));
    }

    /// The immediate dominator. The entry is its own.
    pub fn parent(&self, block: BlockId) -> BlockId {
        self.links[block].parent
    }

    pub fn depth(&self, block: BlockId) -> u32 {
        self.links[block].depth
    }

    fn ancestor(&self, mut block: BlockId, depth: u32) -> BlockId {
        while self.depth(block) > depth {
            let link = self.links[block];
            block = if self.depth(link.jump) >= depth { link.jump } else { link.parent };
        }
        block
    }

    /// Whether every path to `block` passes `dominator`, which may be the block itself.
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        self.ancestor(block, self.depth(dominator)) == dominator
    }

    /// The deepest block that dominates both.
    pub fn common(&self, a: BlockId, b: BlockId) -> BlockId {
        let (mut a, mut b) = (self.ancestor(a, self.depth(b)), self.ancestor(b, self.depth(a)));
        while a != b {
            let (x, y) = (self.links[a], self.links[b]);
            (a, b) = if x.jump == y.jump { (x.parent, y.parent) } else { (x.jump, y.jump) };
        }
        a
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn queries_agree_with_walking_up_the_tree(steps_back in prop::collection::vec(0u32..4, 1..60)) {
            let mut tree = Dominators::default();
            for (block, back) in (1u32..).zip(&steps_back) {
                tree.add(BlockId(block), BlockId((block - 1).saturating_sub(*back)));
            }
            // Put a new block above one in the middle, as when a loop's entry grows after its body was made.
            let (moved, last) = (BlockId(steps_back.len().div_ceil(2) as u32), steps_back.len() as u32 + 1);
            tree.add(BlockId(last), tree.parent(moved));
            tree.reparent(moved, BlockId(last));
            let path = |block| std::iter::successors(Some(block), |&b| (b != BlockId::ENTRY).then(|| tree.parent(b)));
            let blocks = || (0..=last).map(BlockId);
            for (a, b) in blocks().flat_map(|a| blocks().map(move |b| (a, b))) {
                prop_assert_eq!(tree.dominates(a, b), path(b).any(|block| block == a));
                prop_assert_eq!(Some(tree.common(a, b)), path(a).find(|&block| path(b).any(|other| other == block)));
            }
        }
    }
}
