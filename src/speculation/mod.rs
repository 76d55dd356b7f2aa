//! What compiled code may guess, and what it may assume.
//!
//! A guess is checked by a guard, and the [`FailureLog`] remembers those that failed. An [`Assumption`] costs nothing
//! at run time: the code is invalidated when it breaks.

mod hierarchy;

pub use hierarchy::{Assumption, Hierarchy};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::host::MethodId;
use crate::nodes::{Reason, Speculation};

/// What a compilation took of its budget for inlining, and the bytes of code that it made.
#[derive(Clone, Copy, Default)]
pub struct CodeSize {
    pub weight: usize,
    pub machine: usize,
}

/// What each method came to when it was last compiled, which is a guess at what inlining it would cost.
#[derive(Default)]
pub struct CodeSizes(Mutex<FxHashMap<MethodId, CodeSize>>);

impl CodeSizes {
    pub fn update(&self, method: MethodId, change: impl FnOnce(&mut CodeSize)) {
        change(self.0.lock().entry(method).or_default());
    }

    pub fn of(&self, method: MethodId) -> CodeSize {
        self.0.lock().get(&method).copied().unwrap_or_default()
    }
}

pub struct FailureLog {
    has_interpreter: bool,
    failures: Mutex<FxHashMap<Speculation, u32>>,
}

impl FailureLog {
    pub fn new(has_interpreter: bool) -> Self {
        FailureLog { has_interpreter, failures: Mutex::default() }
    }

    /// How often a guess may fail before it is given up. Each method has finitely many, so recompilation ends.
    fn allowance(guess: Speculation) -> u32 {
        match guess.reason {
            Reason::OutOfMemory | Reason::Invalidated => 0,
            _ if guess.hoisted => 1,
            // A second try has a profile with one more class in it, or a class that has been initialized since.
            Reason::UnexpectedClass => 2,
            Reason::Unresolved => 3,
            _ => 1,
        }
    }

    pub fn allows(&self, guess: Speculation) -> bool {
        self.has_interpreter && self.failures.lock().get(&guess).is_none_or(|&count| count < Self::allowance(guess))
    }

    /// Records a failure, and says whether compiling again could do better.
    pub fn record(&self, guess: Speculation) -> bool {
        if guess.reason == Reason::Stress || !self.has_interpreter {
            return false;
        }
        let mut failures = self.failures.lock();
        let count = failures.entry(guess).or_default();
        *count = count.saturating_add(1);
        // Other guards are only made while the log allows them, or by a compilation that raced with this failure.
        let is_unavoidable = matches!(guess.reason, Reason::Unresolved | Reason::OutOfMemory | Reason::Invalidated);
        !is_unavoidable || *count <= Self::allowance(guess)
    }
}
