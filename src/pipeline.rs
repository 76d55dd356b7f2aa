//! The phases, in order.

use std::sync::Arc;
use std::time::Instant;

use crate::explain::Explainer;
use crate::export::Picture;
use crate::graph::{self, Graph, Schedule};
use crate::host::{Host, Type};
use crate::parse::Parser;
use crate::runtime::{CodeBody, Linker};
use crate::scalarize::{Convention, OVERFLOW_WORDS, Sources};

use crate::{Bailout, Compiled, Options, PhaseReport, Report, Task, TaskEntry, backend, lowering, opt, pea, scalarize};

pub fn compile(linker: &Linker, task: Task, options: Options) -> Result<Compiled, Bailout> {
    let host = &*linker.host;
    let (entry, loop_entry) = match &task.entry {
        TaskEntry::Method => (Some(linker.primary_entry(task.method)?), None),
        TaskEntry::Alternate(id) => (Some(linker.entry_by_id(*id)), None),
        TaskEntry::Loop(loop_entry) => (None, Some(loop_entry)),
    };
    let convention = entry.as_ref().map(|entry| entry.convention.clone()).unwrap_or_else(|| {
        let kinds = loop_entry.into_iter().flat_map(|entry| entry.kinds());
        Arc::new(Convention::plain(host, kinds, host.signature(task.method).result.map(Type::kind)))
    });
    if convention.parameters.places.len() > OVERFLOW_WORDS {
        return Err(Bailout::TooLarge("too many slots are live at the loop"));
    }

    let sources = Sources { host, conventions: &linker.conventions, entry: &convention };
    let mut phases = Phases { host, options, report: Report::default() };
    let (mut graph, assumptions) = phases.time("parse", |report| {
        let host = host.bytecode().ok_or(Bailout::Unsupported("a method of a host without bytecode"))?;
        Parser::new(host, &linker.hierarchy, &linker.log, &linker.sizes, options, report).parse(
            task.method,
            loop_entry,
            convention.erased,
        )
    })?;
    phases.inspect(&graph)?;
    let explainer = options.explain.then(|| Explainer::new(&graph, host)).transpose()?;
    if !options.economy {
        graph = phases.run("escape", || pea::eliminate_allocations(&graph, sources))?;
    }
    graph = phases.run("reads", || opt::eliminate_reads(&graph, host, &linker.log))?;
    graph = phases.run("values", || scalarize::lower_values(&graph, sources))?;
    let (graph, metadata) = phases.time("lower", |_| lowering::lower(&graph, linker, options.stress))?;
    phases.inspect(&graph)?;
    let schedule = phases.time("schedule", |_| Schedule::late(&graph))?;
    let function = phases
        .time("translate", |_| backend::translate(&graph, &schedule, linker, &metadata, &convention, options.verify))?;
    let (block, mut sites) = phases.time("cranelift", |_| function.generate(&linker.memory))?;

    let mut report = phases.report;
    (report.code_address, report.code_size) = (block.address(), block.bytes().len());
    report.allocations.extend(explainer.into_iter().flat_map(|it| it.explain(&graph, &schedule, &mut sites)));
    if loop_entry.is_none() {
        linker.sizes.update(task.method, |size| size.machine = report.code_size);
    }
    if options.dump || options.draw {
        report.dumps.push(("machine code", backend::disassemble(block.bytes())));
    }
    let body = CodeBody { task: task.clone(), entry, convention, assumptions, block, sites, metadata };
    Ok(Compiled { task, report, body })
}

/// Times each phase, and checks and dumps its graph if the options say so.
struct Phases<'a> {
    host: &'a dyn Host,
    options: Options,
    report: Report,
}

impl Phases<'_> {
    fn time<T>(&mut self, name: &'static str, phase: impl FnOnce(&mut Report) -> T) -> T {
        let start = Instant::now();
        let result = phase(&mut self.report);
        self.report.phases.push(PhaseReport { name, time: start.elapsed() });
        result
    }

    fn run(&mut self, name: &'static str, phase: impl FnOnce() -> Result<Graph, Bailout>) -> Result<Graph, Bailout> {
        let graph = self.time(name, |_| phase())?;
        self.inspect(&graph)?;
        Ok(graph)
    }

    /// Looks at what the latest phase has made.
    fn inspect(&mut self, graph: &Graph) -> Result<(), Bailout> {
        let name = self.report.phases.last().map_or("", |phase| phase.name);
        if self.options.verify {
            graph::verify(graph).map_err(|fault| Bailout::Internal(format!("after {name}: {fault}")))?;
        }
        if self.options.dump {
            self.report.dumps.push((name, graph::print(graph, self.host)?));
        }
        if self.options.draw {
            self.report.pictures.push(Picture::new(name, graph, self.host)?);
        }
        Ok(())
    }
}
