//! An order of blocks in which each loop is contiguous and starts with its header: a weak topological order
//! (Bourdoncle, 1993). It serves bytecode, whose loops may have several entries, and graphs alike.

use std::ops::Range;

use smallvec::SmallVec;

use crate::Bailout;

/// Walks recurse on the nesting of loops, so it is bounded.
const MAX_DEPTH: usize = 100;

pub struct LoopOrder {
    /// The blocks that block 0 reaches.
    pub blocks: Vec<u32>,
    /// For each position, where the loop that starts there ends, or 0.
    loop_ends: Vec<u32>,
}

/// A block or a whole loop, by position in the order.
pub enum Step {
    Block(usize),
    Loop(Range<usize>),
}

impl LoopOrder {
    pub fn new<I: Iterator<Item = u32>>(count: usize, successors: impl Fn(u32) -> I) -> Result<Self, Bailout> {
        let order = reverse_postorder(count, &successors);
        let mut rank = vec![0; count];
        for (position, &block) in order.iter().enumerate() {
            rank[block as usize] = position;
        }
        if order.iter().all(|&block| successors(block).all(|next| rank[next as usize] > rank[block as usize])) {
            return Ok(LoopOrder { loop_ends: vec![0; order.len()], blocks: order });
        }
        let mut predecessors = vec![SmallVec::new(); count];
        for &block in &order {
            successors(block).for_each(|next| predecessors[next as usize].push(block));
        }
        let result = LoopOrder { blocks: Vec::with_capacity(order.len()), loop_ends: vec![0; order.len()] };
        let mut nesting = Nesting { predecessors, rank, depth: vec![0; count], result };
        nesting.arrange(&order, 0)?;
        Ok(nesting.result)
    }

    /// The blocks and outermost loops in a range of positions.
    pub fn steps(&self, mut range: Range<usize>) -> impl Iterator<Item = Step> {
        std::iter::from_fn(move || {
            let start = range.next()?;
            Some(self.loop_at(start).map_or(Step::Block(start), |body| {
                range.start = body.end;
                Step::Loop(body)
            }))
        })
    }

    /// The positions of the loop whose header is at `position`.
    pub fn loop_at(&self, position: usize) -> Option<Range<usize>> {
        Some(position..self.loop_ends[position] as usize).filter(|body| !body.is_empty())
    }
}

fn reverse_postorder<I: Iterator<Item = u32>>(count: usize, successors: impl Fn(u32) -> I) -> Vec<u32> {
    let mut order = Vec::with_capacity(count);
    let mut seen = vec![false; count];
    seen[0] = true;
    let mut stack = vec![(0, successors(0))];
    while let Some((block, rest)) = stack.last_mut() {
        match rest.find(|&next| !std::mem::replace(&mut seen[next as usize], true)) {
            Some(next) => stack.push((next, successors(next))),
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

struct Nesting {
    predecessors: Vec<SmallVec<[u32; 2]>>,
    rank: Vec<usize>,
    /// For a block that is not placed yet, the number of loops found around it.
    depth: Vec<usize>,
    result: LoopOrder,
}

impl Nesting {
    const PLACED: usize = usize::MAX;

    /// Places a region's strongly connected components, found as by Kosaraju, and then those inside each loop.
    fn arrange(&mut self, region: &[u32], depth: usize) -> Result<(), Bailout> {
        if depth > MAX_DEPTH {
            return Err(Bailout::TooLarge("loops are nested too deeply"));
        }
        for &head in region {
            if self.depth[head as usize] != depth {
                continue;
            }
            self.depth[head as usize] = Self::PLACED;
            let (mut body, mut searched, mut block) = (Vec::new(), 0, head);
            loop {
                for &before in &self.predecessors[block as usize] {
                    if self.depth[before as usize] == depth {
                        self.depth[before as usize] = depth + 1;
                        body.push(before);
                    }
                }
                let Some(&next) = body.get(searched) else { break };
                (block, searched) = (next, searched + 1);
            }
            let start = self.result.blocks.len();
            self.result.blocks.push(head);
            if !body.is_empty() || self.predecessors[head as usize].contains(&head) {
                body.sort_unstable_by_key(|&block| self.rank[block as usize]);
                self.arrange(&body, depth + 1)?;
                self.result.loop_ends[start] = self.result.blocks.len() as u32;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn an_edge_goes_back_only_to_the_header_of_a_loop_around_it(
            edges in prop::collection::vec(prop::collection::vec(0u32..12, 0..3), 12),
        ) {
            let order = LoopOrder::new(12, |block| edges[block as usize].iter().copied()).unwrap();
            let position = |block| order.blocks.iter().position(|&other| other == block).unwrap();
            for (from, &block) in order.blocks.iter().enumerate() {
                prop_assert_eq!(position(block), from);
                for to in edges[block as usize].iter().map(|&next| position(next)) {
                    prop_assert!(to > from || order.loop_at(to).is_some_and(|body| body.contains(&from)));
                }
            }
        }
    }

    #[test]
    fn nesting_past_the_limit_is_refused() {
        let count = 2 * MAX_DEPTH as u32 + 4;
        let nest =
            |block: u32| [block + 1, count - 1 - block].into_iter().filter(move |&to| to < count && to <= block + 1);
        assert!(LoopOrder::new(count as usize, nest).is_err());
    }
}
