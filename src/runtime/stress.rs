//! Picks the points at which code that was compiled under stress deoptimizes.

use std::cell::Cell;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Thread;

/// The gaps are up to 2 to the power of less than this. Bursts reach the code just after a deoptimization, and long
/// gaps reach the end of a long method.
const GAP_SCALES: u64 = 13;

/// One in this many deoptimizations also invalidates every frame below it.
const INVALIDATION_PERIOD: u64 = 16;

#[derive(Default)]
pub(super) struct Stress {
    /// How many more points compiled code passes. It deoptimizes when this is negative.
    pub countdown: Cell<i64>,
    draws: Cell<u64>,
}

impl Stress {
    fn random_below(&self, limit: u64) -> u64 {
        let draw = self.draws.replace(self.draws.get().wrapping_add(1));
        FxBuildHasher.hash_one(FxBuildHasher.hash_one(draw)) % limit
    }

    fn restart(&self) {
        self.countdown.set(self.random_below(1 << self.random_below(GAP_SCALES)) as i64);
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
