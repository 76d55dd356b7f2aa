//! How a VM wants something compiled.

use crate::Backend;
use crate::host::{ClassInfo, MethodInfo};

/// How to compile.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Skips partial escape analysis.
    pub economy: bool,
    /// What runs the graph.
    pub backend: Backend,
    /// The last of the [`phases`](crate::phases) to run. Later ones run only if the backend needs them.
    pub stop_after: Option<&'static str>,
    /// Checks the graph after each phase, and Cranelift's input.
    pub verify: bool,
    /// Fills [`Report::dumps`](crate::Report::dumps).
    pub dump: bool,
    /// Fills [`Report::pictures`](crate::Report::pictures), and puts the machine code last among the dumps.
    pub draw: bool,
    /// Fills [`Report::allocations`](crate::Report::allocations). The code is the same with and without it.
    pub explain: bool,
    /// Tells which methods must stay calls, given the class that declares each.
    pub never_inline: Option<fn(&ClassInfo, &MethodInfo) -> bool>,
    /// Lets guards, allocations and calls deoptimize for no reason, at the points that [`Thread::stress`] picks.
    /// It applies to bytecode only.
    ///
    /// [`Thread::stress`]: crate::Thread::stress
    pub stress: bool,
}
