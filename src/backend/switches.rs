//! Switches. A comparison is cheaper than a jump through a table, and is predicted better, so the frequent keys are
//! tested for first.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_frontend::Switch;

use super::translate::Translator;
use crate::nodes::NodeId;

/// This many keys are all tested for in turn.
const FEW_KEYS: usize = 5;

/// Of more, one is tested for if it has this share of what is left.
const DOMINANT_SHARE: f32 = 0.4;

impl Translator<'_> {
    pub(super) fn switch(&mut self, table: u32, key: NodeId) {
        let (arms, cases) = (&self.graph[self.block].successors, &self.graph.cases[table as usize]);
        let mut keys_of_arm = vec![0.0; arms.len()];
        cases.iter().for_each(|&(_, arm)| keys_of_arm[arm] += 1.0);
        let share = |arm: usize| arms[arm].probability / keys_of_arm[arm];
        let mut cases = cases.clone();
        cases.sort_by(|&(_, a), &(_, b)| share(a).total_cmp(&share(b)));

        let (key, mut left, has_few) = (self.value(key), 1.0, cases.len() <= FEW_KEYS);
        while let Some((case, arm)) = cases.pop_if(|&mut (_, arm)| has_few || share(arm) > left * DOMINANT_SHARE) {
            let (target, others) = (self.cranelift_block(arms[arm].block), self.function.create_block());
            let matches = self.function.ins().icmp_imm_u(IntCC::Equal, key, i64::from(case as u32));
            self.function.ins().brif(matches, target, &[], others, &[]);
            self.function.switch_to_block(others);
            left = (left - share(arm)).max(f32::EPSILON.sqrt());
        }
        let mut switch = Switch::new();
        for (case, arm) in cases {
            switch.set_entry((case as u32).into(), self.cranelift_block(arms[arm].block));
        }
        let default = self.cranelift_block(arms[arms.len() - 1].block);
        switch.emit(&mut self.function, key, default);
    }
}
