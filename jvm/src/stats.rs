//! What a VM has done.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::AllocationSite;

/// Totals since the VM started.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    /// The bytes of all objects ever made, headers included.
    pub bytes_allocated: u64,
    /// Collections of any sort.
    pub collections: u64,
    /// Compilations that produced code.
    pub compilations: u64,
    /// How often an interpreted loop went on in compiled code.
    pub osr_entries: u64,
    /// How often a compiled frame went back to the interpreter.
    pub deoptimizations: u64,
    /// Compilations that gave up.
    pub bailouts: u64,
    /// The time spent compiling, Cranelift included.
    pub compile_time: Duration,
    /// The bytes of bytecode that were compiled, inlined ones included.
    pub bytecodes_compiled: u64,
    /// The time spent in each phase of the compiler.
    pub phases: BTreeMap<&'static str, Duration>,
    /// Where [`bytes_allocated`](Self::bytes_allocated) went, largest first, if
    /// [`Options::explain`](crate::Options::explain) is set.
    pub allocation_sites: Option<Vec<AllocationSite>>,
}

impl Stats {
    /// What `--stats` writes.
    pub fn to_json(&self) -> String {
        let phases: BTreeMap<_, _> = self.phases.iter().map(|(&name, time)| (name, time.as_nanos() as u64)).collect();
        let mut json = serde_json::json!({
            "bytes_allocated": self.bytes_allocated,
            "collections": self.collections,
            "compilations": self.compilations,
            "osr_entries": self.osr_entries,
            "deoptimizations": self.deoptimizations,
            "bailouts": self.bailouts,
            "compile_ns": self.compile_time.as_nanos() as u64,
            "bytecodes_compiled": self.bytecodes_compiled,
            "phase_ns": phases,
        });
        if let Some(sites) = &self.allocation_sites {
            json["allocation_sites"] = sites.iter().map(AllocationSite::to_json).collect();
        }
        format!("{json:#}\n")
    }
}
