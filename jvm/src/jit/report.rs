//! Counting and logging what the compiler does.

use exuvia::host::Position;
use exuvia::{Deoptimization, Report, Task, TaskEntry};

use super::queue::Finished;
use crate::classes::MethodRef;
use crate::console::log;
use crate::stats::Stats;
use crate::vm::Vm;

impl Vm {
    pub fn stats(&self) -> Stats {
        let usage = self.heap.usage();
        Stats {
            bytes_allocated: usage.allocated,
            collections: usage.collections,
            allocation_sites: self.census.as_ref().map(|census| self.allocation_sites(census)),
            ..self.tiering.stats.borrow().clone()
        }
    }

    /// The options with which a method's compilation tells all that the VM's own options want of it.
    pub(super) fn with_reports(&self, mut options: exuvia::Options, method: MethodRef) -> exuvia::Options {
        options.dump |= self.is_dumped(method);
        options.draw |= self.is_exported(method) || self.is_on_page(method);
        options.explain |= self.options.explain;
        options
    }

    fn is_on_page(&self, method: MethodRef) -> bool {
        let has_room = || self.census.as_ref().is_some_and(|census| census.has_room_to_draw(method));
        self.options.report && (self.is_dumped(method) || has_room())
    }

    fn is_exported(&self, method: MethodRef) -> bool {
        self.graph_file.is_some() && (self.options.dump.is_empty() || self.is_dumped(method))
    }

    fn is_dumped(&self, method: MethodRef) -> bool {
        self.options.dump.iter().any(|name| name == "*" || *name == method.to_string())
    }

    pub(super) fn report(&self, Finished { job, outcome, time }: &Finished) {
        if let Some(census) = &self.census {
            let mut outcome = outcome.as_ref().map(|compiled| compiled.report.clone()).map_err(Clone::clone);
            if let (Ok(report), false) = (&mut outcome, self.is_on_page(job.method)) {
                (report.pictures, report.dumps) = Default::default();
            }
            census.add_compilation(job.method, self.title(&job.task), *time, outcome);
        }
        let mut stats = self.tiering.stats.borrow_mut();
        stats.compile_time += *time;
        let report = match outcome {
            Ok(compiled) => &compiled.report,
            Err(reason) => {
                stats.bailouts += 1;
                return self.log_task(&job.task, format_args!("bailed out: {reason}"));
            }
        };
        stats.compilations += 1;
        stats.bytecodes_compiled += report.bytecodes as u64;
        report.phases.iter().for_each(|phase| *stats.phases.entry(phase.name).or_default() += phase.time);
        let Report { bytecodes, code_address, code_size, .. } = report;
        self.perf_map.iter().for_each(|map| map.add(*code_address, *code_size, &self.title(&job.task)));
        self.log_task(&job.task, format_args!("{bytecodes} bytes of bytecode to {code_size} of code in {time:.1?}"));
        if self.options.log.inline {
            for call in &report.inlining {
                let (indent, callee) = ("  ".repeat(call.depth), self.universe.method(call.callee));
                log!("[inline] {indent}{callee} at {}: {}", self.place(call.site), call.refusal.unwrap_or("inlined"));
            }
        }
        if let Some(file) = self.graph_file.as_ref().filter(|_| self.is_exported(job.method)) {
            file.add(&self.title(&job.task), &report.pictures);
        }
        if self.is_dumped(job.method) {
            report.dumps.iter().for_each(|(phase, text)| log!("=== {} after {phase}\n{text}", self.title(&job.task)));
        }
    }

    pub(super) fn report_loop_entry(&self, method: MethodRef, bci: u32) {
        self.tiering.stats.borrow_mut().osr_entries += 1;
        if self.options.log.compile {
            log!("[compile] {method} (loop at {bci}): entered");
        }
    }

    pub(super) fn report_deoptimization(&self, event: &Deoptimization) {
        self.tiering.stats.borrow_mut().deoptimizations += 1;
        self.census.iter().for_each(|census| census.add_deoptimization(event));
        if self.options.log.deopt {
            log!("[deopt] {} at {}: {}", self.universe.method(event.method), self.place(event.position), event.reason);
        }
    }

    pub(super) fn log_task(&self, task: &Task, event: std::fmt::Arguments) {
        if self.options.log.compile {
            log!("[compile] {}: {event}", self.title(task));
        }
    }

    fn title(&self, task: &Task) -> String {
        let method = self.universe.method(task.method);
        match &task.entry {
            TaskEntry::Method => method.to_string(),
            TaskEntry::Alternate(_) => format!("{method} (alternate entry)"),
            TaskEntry::Loop(entry) => format!("{method} (loop at {})", entry.bci),
        }
    }

    fn place(&self, Position { method, bci }: Position) -> String {
        let method = self.universe.method(method);
        let line = method.line_at(bci).map(|line| format!(" (line {line})"));
        format!("{method}@{bci}{}", line.unwrap_or_default())
    }
}
