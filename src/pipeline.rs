//! The phases, in order.

use std::sync::Arc;

use crate::backend::{self, Generated, Job};
use crate::explain::Explainer;
use crate::export::Picture;
use crate::graph::{self, Graph, Level, Schedule};
use crate::host::{Signature, Type};
use crate::ir::{FIRST_PHASE, Function, Phase};
use crate::lowering::{self, overlaps, threads};
use crate::parse::Parser;
use crate::runtime::{CodeBody, Entry, Linker, Metadata};
use crate::scalarize::{self, Convention, OVERFLOW_WORDS, Sources};
use crate::speculation::Assumption;
use crate::{Bailout, Compiled, Options, Report, Task, TaskEntry, opt, pea, text};

struct Step {
    name: &'static str,
    /// The level of the graph that it makes.
    level: Level,
    /// Whether a backend can do without it.
    is_optional: bool,
    applies: fn(&Compilation) -> bool,
    run: fn(&Graph, &Compilation, &mut Metadata) -> Result<Graph, Bailout>,
}

impl Step {
    const fn new(
        name: &'static str,
        level: Level,
        run: fn(&Graph, &Compilation, &mut Metadata) -> Result<Graph, Bailout>,
    ) -> Self {
        Step { name, level, is_optional: false, applies: |_| true, run }
    }

    const fn optional(self) -> Self {
        Step { is_optional: true, ..self }
    }

    const fn only_if(self, applies: fn(&Compilation) -> bool) -> Self {
        Step { applies, ..self }
    }
}

fn has_threads(it: &Compilation) -> bool {
    it.linker.host.threads().is_some()
}

const STEPS: &[Step] = &[
    Step::new("overlaps", Level::Objects, |graph, it, _| overlaps::spread_stores(graph, it.sources().host))
        .only_if(|it| it.linker.has_overlaps()),
    Step::new("volatiles", Level::Objects, |graph, it, _| threads::fence_volatiles(graph, it.sources().host))
        .only_if(has_threads),
    Step::new("escape", Level::Escaped, |graph, it, _| pea::eliminate_allocations(graph, it.sources()))
        .optional()
        .only_if(|it| !it.options.economy),
    Step::new("reads", Level::Escaped, |graph, it, _| opt::eliminate_reads(graph, it.sources().host, &it.linker.log))
        .optional(),
    Step::new("atomics", Level::Escaped, |graph, it, _| threads::make_flat_accesses_atomic(graph, it.sources().host))
        .only_if(has_threads),
    Step::new("values", Level::Words, |graph, it, _| scalarize::lower_values(graph, it.sources())),
    Step::new("safepoints", Level::Words, |graph, it, _| threads::poll_and_publish(graph, it.sources().host))
        .only_if(has_threads),
    Step::new("lower", Level::Machine, |graph, it, metadata| {
        lowering::lower(graph, it.linker, it.options.stress, metadata)
    }),
];

/// The names of the phases that make graphs, in order. Not all of them run for every host.
pub fn phases() -> impl Iterator<Item = &'static str> {
    [FIRST_PHASE].into_iter().chain(STEPS.iter().map(|step| step.name))
}

pub fn level_after(phase: &str) -> Level {
    STEPS.iter().find(|step| step.name == phase).map_or(Level::Objects, |step| step.level)
}

pub struct Compilation<'a> {
    linker: &'a Linker,
    client_phases: &'a [Arc<dyn Phase>],
    task: Task,
    options: Options,
    entry: Option<Arc<Entry>>,
    convention: Arc<Convention>,
}

impl<'a> Compilation<'a> {
    pub fn new(
        linker: &'a Linker,
        client_phases: &'a [Arc<dyn Phase>],
        task: Task,
        options: Options,
    ) -> Result<Self, Bailout> {
        let host = &*linker.host;
        let with_convention = |entry: Arc<Entry>| (entry.convention.clone(), Some(entry));
        let (convention, entry) = match &task.entry {
            TaskEntry::Method => with_convention(linker.primary_entry(task.method)?),
            TaskEntry::Alternate(id) => with_convention(linker.entry_by_id(*id)),
            TaskEntry::Loop(entry) => (
                Arc::new(Convention::plain(host, entry.kinds(), host.signature(task.method).result.map(Type::kind))),
                None,
            ),
        };
        if convention.parameters.places.len() > OVERFLOW_WORDS {
            return Err(Bailout::TooLarge("too many values are passed to it"));
        }
        Ok(Compilation { linker, client_phases, task, options, entry, convention })
    }

    fn sources(&self) -> Sources<'_> {
        Sources { host: &*self.linker.host, conventions: &self.linker.conventions, entry: &self.convention }
    }

    pub fn of_bytecode(self) -> Result<Compiled, Bailout> {
        let (linker, method, mut report) = (self.linker, self.task.method, Report::default());
        let host = linker.host.bytecode().ok_or(Bailout::Unsupported("a method of a host without bytecode"))?;
        let loop_entry = if let TaskEntry::Loop(entry) = &self.task.entry { Some(entry) } else { None };
        let (graph, assumptions) = report.time(FIRST_PHASE, 0, |report| {
            let parser = Parser::new(host, &linker.hierarchy, &linker.log, &linker.sizes, self.options, report);
            parser.parse(method, loop_entry, self.convention.erased)
        })?;
        let mut function = Function::new(host, method, graph);
        function.loop_signature = loop_entry.map(|entry| Signature {
            parameters: entry.kinds().map(Type::of_kind).collect(),
            ..host.signature(method)
        });
        self.finish(function, assumptions, report)
    }

    pub fn of_function(mut self, function: &Function) -> Result<Compiled, Bailout> {
        // Once values are words, a graph has one convention.
        let is_own_entry = matches!(self.task.entry, TaskEntry::Method) || function.graph.level < Level::Words;
        if !function.is_of(&*self.linker.host) || self.entry.is_none() || !is_own_entry {
            return Err(Bailout::Unsupported("a function for another host, or for another entry than its own"));
        }
        self.verify(function).map_err(Bailout::Invalid)?;
        // Only the result of a later phase shows that a graph lacks a checkpoint which that phase needs.
        self.options.verify |= function.is_verbatim;
        self.finish(function.clone(), Vec::new(), Report::default())
    }

    fn finish(self, function: Function, assumptions: Vec<Assumption>, mut report: Report) -> Result<Compiled, Bailout> {
        let (linker, options) = (self.linker, self.options);
        let explainer = options.explain.then(|| Explainer::new(&function.graph, &*linker.host)).transpose()?;
        let function = self.run_phases(function, &mut report)?;
        let schedule =
            Arc::new(report.time("schedule", function.graph.nodes.len(), |_| Schedule::late(&function.graph))?);
        let job = Job {
            function: &function,
            schedule: &schedule,
            linker,
            convention: &self.convention,
            verify: options.verify,
        };
        let Generated { block, mut sites, data } = options.backend.generator().generate(&job, &mut report)?;

        (report.code_address, report.code_size) = (block.address(), block.bytes().len());
        report.machine_code = block.bytes().into();
        report
            .allocations
            .extend(explainer.into_iter().flat_map(|it| it.explain(&function.graph, &schedule, &mut sites)));
        if self.entry.is_some() {
            linker.sizes.update(self.task.method, |size| size.machine = report.code_size);
        }
        if options.dump || options.draw {
            report.dumps.push(("machine code", backend::disassemble(block.bytes())));
        }
        let (Compilation { task, entry, convention, .. }, metadata) = (self, function.metadata);
        Ok(Compiled {
            report,
            body: CodeBody { task, entry, convention, assumptions, block, sites, metadata, _data: data },
        })
    }

    fn run_phases(&self, function: Function, report: &mut Report) -> Result<Function, Bailout> {
        let index = |phase| {
            phases().position(|other| other == phase).ok_or(Bailout::Unsupported("a phase that does not exist"))
        };
        let (done, last) = (index(function.phase)?, self.options.stop_after.map_or(Ok(STEPS.len()), index)?);
        let takes_any_graph = self.options.backend.generator().accepts() == Level::Objects;
        let mut function = self.after_phase(function, report)?;
        for (index, step) in STEPS.iter().enumerate().skip(done) {
            if (step.applies)(self) && (index < last || !(step.is_optional || takes_any_graph)) {
                let mut metadata = Metadata::default();
                let graph = report.time(step.name, function.graph.nodes.len(), |_| {
                    (step.run)(&function.graph, self, &mut metadata)
                })?;
                function = function.with_graph(Graph { level: step.level, ..graph });
                (function.phase, function.metadata) = (step.name, metadata.into());
                function = self.after_phase(function, report)?;
            }
        }
        Ok(function)
    }

    /// Looks at what one of our phases has made, and runs the client's that follow it.
    fn after_phase(&self, mut function: Function, report: &mut Report) -> Result<Function, Bailout> {
        let (host, ours) = (&*self.linker.host, function.phase);
        if self.options.verify {
            self.verify(&function).map_err(|error| Bailout::Internal(format!("after {ours}: {}", error.message)))?;
        }
        self.show(ours, &function, report)?;
        for phase in self.client_phases.iter().filter(|phase| phase.follows(ours)) {
            let outcome = report.time(phase.name(), function.graph.nodes.len(), |_| phase.run(&function.view(host)?));
            if let Some(new) = outcome.map_err(Bailout::Invalid)? {
                if !new.is_of(host) || (new.method, new.phase) != (function.method, ours) {
                    return Err(Bailout::Unsupported("what a phase has made of another graph"));
                }
                self.verify(&new).map_err(Bailout::Invalid)?;
                self.show(phase.name(), &new, report)?;
                function = new;
            }
        }
        Ok(function)
    }

    fn verify(&self, function: &Function) -> Result<(), crate::ir::Error> {
        graph::verify(&function.graph, &*self.linker.host)
            .and_then(|()| scalarize::check_calls(&function.graph, self.sources(), &function.metadata.calls))
            .map_err(|flaw| function.blame(flaw))
    }

    fn show(&self, phase: &'static str, function: &Function, report: &mut Report) -> Result<(), Bailout> {
        if self.options.dump || self.options.draw {
            let view = function.view(&*self.linker.host).map_err(Bailout::Invalid)?;
            report.dumps.extend(self.options.dump.then(|| (phase, text::dump(&view))));
            report.pictures.extend(self.options.draw.then(|| Picture::new(phase, &view)));
        }
        Ok(())
    }
}
