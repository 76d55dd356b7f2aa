//! Picks the points at which code that was compiled under stress deoptimizes.

use std::cell::Cell;
use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use rustc_hash::FxBuildHasher;

use super::Thread;

/// The gaps are up to 2 to the power of less than this. Bursts reach the code just after a deoptimization, and long
/// gaps reach the end of a long method. It grows as a run goes on, so that short runs are stressed and long ones end.
const GAP_SCALES: RangeInclusive<u64> = 9..=13;
const GAPS_PER_SCALE: u64 = 1000;

/// One in this many deoptimizations also invalidates every frame below it.
const INVALIDATION_PERIOD: u64 = 16;

#[derive(Default)]
pub(super) struct Stress {
    /// How many more points compiled code passes. It deoptimizes when this is negative.
    pub countdown: Cell<i64>,
    draws: Cell<u64>,
    gaps: Cell<u64>,
}

impl Stress {
    fn random_below(&self, limit: u64) -> u64 {
        let draw = self.draws.replace(self.draws.get().wrapping_add(1));
        FxBuildHasher.hash_one(FxBuildHasher.hash_one(draw)) % limit
    }

    fn restart(&self) {
        let scales =
            (GAP_SCALES.start() + self.gaps.replace(self.gaps.get() + 1) / GAPS_PER_SCALE).min(*GAP_SCALES.end());
        self.countdown.set(self.random_below(1 << self.random_below(scales)) as i64);
    }
}

impl Thread {
    /// Decides where code that was compiled with [`Options::stress`](crate::Options::stress) deoptimizes.
    pub fn stress(&self, seed: u64) {
        self.stress.draws.set(FxBuildHasher.hash_one(seed));
        self.stress.restart();
    }

    /// Picks the next point, if this deoptimization is one that the countdown asked for.
    pub(super) fn continue_stress(&self) {
        if self.stress.countdown.get() >= 0 {
            return;
        }
        self.stress.restart();
        if self.stress.random_below(INVALIDATION_PERIOD) == 0 {
            let all: Vec<_> = self.code.borrow().values().cloned().collect();
            self.patch_frames(&all);
        }
    }
}
