//! Conditional branches and switches. A way that the profile has never seen taken becomes a guard.

use super::Method;
use crate::builder::{Edge, Join, RARELY};
use crate::bytecode::{Comparison, Operands};
use crate::host::{ClassId, Kind, SiteProfile};
use crate::nodes::{Condition, NodeId, Reason, Speculation, TypeTest};

/// With fewer counts than this, a way that was not taken proves too little to risk a recompilation.
const ENOUGH_COUNTS: u64 = 16;

const LIKELY_SAME_CLASS: f32 = 0.95;

/// The longest pattern that a history is long enough to show.
const MAX_PERIOD: u32 = 24;

impl Method<'_, '_> {
    pub(super) fn branch(&mut self, operands: Operands, comparison: Comparison, target: u32) {
        let mut condition = self.compare(operands, comparison);
        if matches!(comparison, Comparison::Ne | Comparison::Ge | Comparison::Le) {
            condition = self.builder.not(condition);
        }
        let (counts, history) = match self.profile.sites.get(&self.bci) {
            Some(&SiteProfile::Branch { taken, not_taken, history, .. }) => {
                ([taken, not_taken].map(u64::from), history)
            }
            _ => ([0, 0], 0),
        };
        let total = counts[0] + counts[1];
        if let Some(guess) = self.unreached(counts[0].min(counts[1]), total)
            && self.builder.outcome(condition).is_none()
        {
            self.builder.guard(condition, counts[0] > 0, guess);
            condition = self.builder.int((counts[0] > 0).into());
        }
        self.builder.note_pattern(total >= u64::BITS.into() && repeats_pattern(history));
        let (taken, not_taken) = self.builder.branch(condition, probability(counts[0], total, 2));
        let (frequency, is_decided) = (self.frequency, taken.is_none() || not_taken.is_none());
        let share = |count| (!is_decided).then_some((count, total, 2));
        self.follow(taken, frequency, share(counts[0]));
        self.jump(target);
        self.follow(not_taken, frequency, share(counts[1]));
    }

    /// The comparison, or for `!=`, `>=` and `<=` its negation.
    fn compare(&mut self, operands: Operands, comparison: Comparison) -> NodeId {
        let (y, x) = match operands {
            Operands::IntAndZero => (self.builder.int(0), self.frame.pop(Kind::Int)),
            Operands::Ints => (self.frame.pop(Kind::Int), self.frame.pop(Kind::Int)),
            Operands::ReferenceAndNull => return self.builder.is_null(self.frame.pop(Kind::Reference)),
            Operands::References => {
                let (y, x) = (self.frame.pop(Kind::Reference), self.frame.pop(Kind::Reference));
                return self.same(x, y);
            }
        };
        match comparison {
            Comparison::Eq | Comparison::Ne => self.builder.equal(x, y),
            Comparison::Lt | Comparison::Ge => self.builder.compare(Condition::Less, x, y),
            Comparison::Gt | Comparison::Le => self.builder.compare(Condition::Less, y, x),
        }
    }

    /// `==`. Where the types say nothing, the profile may: that `x` has identity, or is of one value class.
    fn same(&mut self, x: NodeId, y: NodeId) -> NodeId {
        let is_open = |node| {
            let stamp = self.builder.object(node);
            stamp.may_be_value(self.host) && !stamp.exact
        };
        let known = |node| self.builder.object(node).value_class(self.host);
        if let Some((class, open)) =
            known(x).zip(Some(y)).or(known(y).zip(Some(x))).filter(|&(_, other)| is_open(other))
        {
            return self.same_as_value(x, y, class, open);
        }
        if is_open(x)
            && is_open(y)
            && let Some(types) = self.seen_types(x).filter(|types| types.others == 0 && !types.classes.is_empty())
            && let Some(guess) = self.guess(Reason::UnexpectedClass)
        {
            if types.classes.iter().all(|&(class, _)| !self.host.class(class).is_concrete_value()) {
                let is_value = self.builder.is_value(x);
                self.builder.guard(is_value, false, guess);
                return self.builder.equal(x, y);
            }
            if let [(class, _)] = types.classes[..] {
                let is_as_seen = self.builder.type_test(x, TypeTest::exactly(class).or_null());
                self.builder.guard(is_as_seen, true, guess);
            }
        }
        self.builder.substitutable(x, y)
    }

    /// `==` where one operand has a value class. A branch on the other's class is cheaper than fields that allow for any.
    fn same_as_value(&mut self, x: NodeId, y: NodeId, class: ClassId, open: NodeId) -> NodeId {
        let (mut join, builder) = (Join::default(), &mut *self.builder);
        let has_class = builder.type_test(open, TypeTest::exactly(class));
        builder.leave_if(&mut join, has_class, LIKELY_SAME_CLASS, |builder| builder.substitutable(x, y));
        let [x, y] = [x, y].map(|operand| builder.is_null(operand));
        let both_null = builder.and(x, y);
        builder.join(join, both_null)
    }

    pub(super) fn switch(&mut self, cases: &[(i32, u32)], default: u32) {
        let mut targets: Vec<u32> =
            cases.iter().map(|&(_, target)| target).filter(|&target| target != default).collect();
        targets.sort_unstable();
        targets.dedup();
        let arm_of = |target| targets.binary_search(&target).unwrap_or(targets.len());
        let mut counts = vec![0; targets.len() + 1];
        if let Some(SiteProfile::Switch(seen)) = self.profile.sites.get(&self.bci) {
            let seen = cases.iter().map(|&(_, target)| target).chain([default]).zip(seen);
            seen.for_each(|(target, &count)| counts[arm_of(target)] += u64::from(count));
        }
        let (total, frequency) = (counts.iter().sum(), self.frequency);
        let cases: Vec<_> = cases.iter().map(|&(key, target)| (key, arm_of(target))).collect();
        let probabilities: Vec<_> = counts.iter().map(|&count| probability(count, total, counts.len())).collect();

        let arms = self.builder.switch(self.frame.pop(Kind::Int), &cases, &probabilities);
        let is_decided = arms.iter().flatten().count() == 1;
        for ((arm, &count), &target) in arms.into_iter().zip(&counts).zip(targets.iter().chain([&default])) {
            self.follow(arm, frequency, (!is_decided).then_some((count, total, counts.len())));
            match self.unreached(count, total).filter(|_| !is_decided) {
                Some(guess) => self.builder.deoptimize(guess),
                None => self.jump(target),
            }
        }
    }

    fn unreached(&self, count: u64, total: u64) -> Option<Speculation> {
        (count == 0 && total >= ENOUGH_COUNTS).then(|| self.guess(Reason::Unreached)).flatten()
    }

    /// Continues one way out of a path that had `frequency`, given its count, the total and the number of ways.
    fn follow(&mut self, edge: Option<Edge>, frequency: f64, share: Option<(u64, u64, usize)>) {
        self.builder.resume(edge);
        self.frequency = match share {
            None => frequency,
            Some((_, 0, ways)) => frequency / ways as f64,
            // Counts include the trips of loops, which the path's own frequency does not.
            Some((count, ..)) => self.scale * count as f64,
        };
        self.parser.hottest = self.parser.hottest.max(self.frequency);
    }
}

fn probability(count: u64, total: u64, ways: usize) -> f32 {
    match total {
        0 => 1.0 / ways as f32,
        _ => (count as f32 / total as f32).clamp(RARELY / 10.0, 1.0 - RARELY / 10.0),
    }
}

/// Whether nearly every outcome is the one that came a fixed, short distance before it.
fn repeats_pattern(history: u64) -> bool {
    (1..=MAX_PERIOD).any(|period| ((history ^ history >> period) << period).count_ones() * 16 <= u64::BITS - period)
}
